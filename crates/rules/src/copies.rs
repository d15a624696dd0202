//! Finds each `[x] * m` that only ever becomes parts of a move, by way of variables, helpers and
//! lists of options. Nothing can see that such a list is kept short, as [`Routine::Copies`] does.

use super::ir::{
    BinaryOp, Builtin, Expr, ExprKind, Function, FunctionId, Routine, Stmt, StmtKind, Target,
    VariableId,
};
use super::routine::Method;
use super::walk::Child;

/// All that is done with a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// Nothing, so far.
    Unknown,
    /// It is what a move leaves, inside so many containers.
    Left(usize),
    /// Anything else.
    Seen,
}

impl Use {
    fn of_items(self) -> Self {
        match self {
            Self::Left(depth) => depth.checked_sub(1).map_or(Self::Seen, Self::Left),
            other => other,
        }
    }

    fn of_container(self) -> Self {
        if let Self::Left(depth) = self { Self::Left(depth + 1) } else { self }
    }
}

struct Tracer {
    /// For each function, the use of each variable and then of the result.
    uses: Vec<Vec<Use>>,
    /// For each function and variable, whether it may hold a list that was made elsewhere.
    is_borrowed: Vec<Vec<bool>>,
    current: FunctionId,
    /// The use of the list that the comprehension around this place makes.
    collected: Use,
    changed: bool,
    rewrites: bool,
}

pub(crate) fn shorten(functions: &mut [Function]) {
    let uses = |function: &Function| {
        // A cache hands its results to callers of all versions.
        let first = if function.cache.is_some() { Use::Seen } else { Use::Unknown };
        let mut uses = vec![first; function.variables.len() + 1];
        function.mirrors.iter().for_each(|mirror| uses[mirror.0] = Use::Seen);
        uses
    };
    let is_borrowed =
        |function: &Function| (0..function.variables.len()).map(|it| it < function.arity).collect();
    let mut tracer = Tracer {
        uses: functions.iter().map(uses).collect(),
        is_borrowed: functions.iter().map(is_borrowed).collect(),
        current: 0,
        collected: Use::Seen,
        changed: false,
        rewrites: false,
    };
    while tracer.trace(functions) {}
    // A loop counts the items even if it never reads its variable.
    let unread = tracer.uses.iter_mut().flatten().filter(|known| **known == Use::Unknown);
    unread.for_each(|known| *known = Use::Seen);
    while tracer.trace(functions) {}
    tracer.rewrites = true;
    tracer.trace(functions);
}

impl Tracer {
    /// Gives whether anything was learnt.
    fn trace(&mut self, functions: &mut [Function]) -> bool {
        for (id, function) in functions.iter_mut().enumerate() {
            self.current = id;
            self.block(&mut function.body);
        }
        std::mem::take(&mut self.changed)
    }

    fn note(&mut self, function: FunctionId, place: usize, new: Use) {
        let known = &mut self.uses[function][place];
        if new != Use::Unknown && ![new, Use::Seen].contains(known) {
            *known = if *known == Use::Unknown { new } else { Use::Seen };
            self.changed = true;
        }
    }

    fn result(&self) -> Use {
        self.uses[self.current].last().copied().unwrap_or(Use::Seen)
    }

    /// Backwards, as uses flow.
    fn block(&mut self, body: &mut [Stmt]) {
        body.iter_mut().rev().for_each(|statement| self.statement(&mut statement.kind));
    }

    fn seen(&mut self, children: Vec<Child>) {
        for child in children {
            match child {
                Child::Expr(expr) => self.expr(expr, Use::Seen),
                Child::Block(body) => self.block(body),
            }
        }
    }

    fn statement(&mut self, statement: &mut StmtKind) {
        match statement {
            StmtKind::Move { leaves, .. } => self.expr(leaves, Use::Left(0)),
            StmtKind::Delegate { function, arguments, .. } => self.call(*function, arguments),
            StmtKind::Return(Some(value)) => self.expr(value, self.result()),
            StmtKind::Yield(item) => self.expr(item, self.result().of_items()),
            StmtKind::Emit(item) => self.expr(item, self.collected.of_items()),
            StmtKind::Assign(target, value) => {
                let used = self.target(target, Some(value));
                self.expr(value, used);
            }
            // `[*items]`.
            StmtKind::For { target: Target::Variable(variable), iterable, body, otherwise }
                if let ([Stmt { kind: StmtKind::Emit(item), .. }], []) =
                    (&body[..], &otherwise[..])
                    && matches!(item.kind, ExprKind::Variable(read) if read == *variable) =>
            {
                self.expr(iterable, self.collected);
            }
            StmtKind::For { target, iterable, body, otherwise } => {
                self.block(otherwise);
                self.block(body);
                let used = self.target(target, None);
                self.expr(iterable, used.of_container());
            }
            other => self.seen(other.children()),
        }
    }

    /// The use of what is assigned.
    fn target(&mut self, target: &mut Target, value: Option<&Expr>) -> Use {
        match target {
            &mut Target::Variable(variable) => {
                let is_borrowed = &mut self.is_borrowed[self.current][variable];
                let is_own = value.is_some_and(|value| is_own(value, variable));
                self.changed |= !is_own && !std::mem::replace(is_borrowed, true);
                return self.uses[self.current][variable];
            }
            Target::Unpack { targets, .. } => {
                targets.iter_mut().for_each(|target| _ = self.target(target, None))
            }
            Target::Store(_, operands) => self.seen(operands.iter_mut().map(Child::Expr).collect()),
        }
        Use::Seen
    }

    fn call(&mut self, function: FunctionId, arguments: &mut [Expr]) {
        for (place, argument) in arguments.iter_mut().enumerate() {
            self.expr(argument, self.uses[function][place]);
        }
    }

    /// The use of the list that a variable holds, by whichever name.
    fn held(&self, variable: VariableId) -> Use {
        match self.is_borrowed[self.current][variable] {
            true => Use::Seen,
            false => self.uses[self.current][variable],
        }
    }

    fn expr(&mut self, expr: &mut Expr, used: Use) {
        match &mut expr.kind {
            &mut ExprKind::Variable(variable) => self.note(self.current, variable, used),
            ExprKind::Call(function, arguments) => {
                self.note(*function, self.uses[*function].len() - 1, used);
                self.call(*function, arguments);
            }
            ExprKind::Binary(BinaryOp::Add, a, b) => {
                self.expr(a, used);
                self.expr(b, used);
            }
            ExprKind::Conditional { test, then, otherwise } => {
                self.expr(test, Use::Seen);
                self.expr(then, used);
                self.expr(otherwise, used);
            }
            ExprKind::Block(body, last) => {
                self.expr(last, used);
                self.block(body);
            }
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                items.iter_mut().for_each(|item| self.expr(item, used.of_items()));
            }
            ExprKind::Collect(body) => {
                let outer = std::mem::replace(&mut self.collected, used);
                self.block(body);
                self.collected = outer;
            }
            ExprKind::Builtin(
                Builtin::Other(Routine::Bound | Routine::Captured | Routine::List),
                operands,
            ) => self.expr(&mut operands[0], used),
            ExprKind::Builtin(Builtin::Other(routine), operands)
                if let Routine::Update(BinaryOp::Add)
                | Routine::Method(Method::Append | Method::Extend) = *routine
                    && let ExprKind::Variable(list) = operands[0].kind =>
            {
                if let Routine::Update(_) = routine {
                    self.note(self.current, list, used);
                }
                let (held, is_one) = (self.held(list), *routine == Routine::Method(Method::Append));
                self.expr(&mut operands[1], if is_one { held.of_items() } else { held });
            }
            other => self.seen(other.children()),
        }
        if self.rewrites
            && used == Use::Left(0)
            && let ExprKind::Binary(BinaryOp::Multiply, a, b) = &expr.kind
            && [a, b].iter().any(|side| matches!(side.kind, ExprKind::List(_)))
        {
            let operands = vec![(**a).clone(), (**b).clone()];
            expr.kind = ExprKind::Builtin(Builtin::Other(Routine::Copies), operands);
        }
    }
}

/// Whether this value for the variable is new, or is the one that it had.
fn is_own(value: &Expr, variable: VariableId) -> bool {
    match &value.kind {
        ExprKind::Builtin(Builtin::Other(Routine::Update(_)), operands) => {
            matches!(operands[0].kind, ExprKind::Variable(old) if old == variable)
        }
        kind => matches!(
            kind,
            ExprKind::List(_)
                | ExprKind::Collect(_)
                | ExprKind::Binary(..)
                | ExprKind::Builtin(Builtin::Other(Routine::List | Routine::Copies), _)
        ),
    }
}
