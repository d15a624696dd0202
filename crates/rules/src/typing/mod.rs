//! Gives each function a version for each list of argument types, and folds constants.
//!
//! A variable is `Int` or `Bool` when everything assigned to it is. Types only ever widen, so
//! typing every function over and over comes to rest.
//!
//! Most operators can give only integers, whatever their operands. That is given up as soon as a
//! function that is reached can make a float, so rules without floats pay nothing for them.

mod fold;
mod form;

use fold::{admit_floats, makes_float, may_be_fraction, simplify};
use form::Form;

use super::fault::{Fallible, Fault, Mistake};
use super::ir::{
    BinaryOp, Builtin, Expr, ExprKind, Function, FunctionId, Role, Routine, Stmt, StmtKind, Target,
    Type, UnaryOp,
};
use super::walk::Child;

/// Past this many versions in all, further calls get one that takes anything.
const MOST_VERSIONS: usize = 200;

impl Type {
    pub(crate) fn join(self, other: Self) -> Self {
        if self == other { self } else { Self::Any }
    }
}

/// The value of a variable of the module, or why functions cannot use it.
pub(crate) type Global = Result<ExprKind, Mistake>;

struct Version {
    original: FunctionId,
    arguments: Vec<Type>,
    /// `None` while nothing is assigned.
    variables: Vec<Option<Type>>,
    result: Option<Type>,
}

pub(crate) struct Typer<'a> {
    originals: &'a [Function],
    /// The module's variables, unless it is the module that is about to run.
    globals: Option<&'a [Global]>,
    versions: Vec<Version>,
    current: FunctionId,
    changed: bool,
    has_floats: bool,
}

impl<'a> Typer<'a> {
    pub fn new(originals: &'a [Function], globals: Option<&'a [Global]>) -> Self {
        Self {
            originals,
            globals,
            versions: Vec::new(),
            current: 0,
            changed: false,
            has_floats: false,
        }
    }

    /// The version of `original` whose arguments all have the type `ty`.
    pub fn entry(&mut self, original: FunctionId, ty: Type) -> FunctionId {
        self.version(original, vec![ty; self.originals[original].arity])
    }

    fn version(&mut self, original: FunctionId, mut arguments: Vec<Type>) -> FunctionId {
        let find = |arguments: &[Type]| {
            self.versions
                .iter()
                .position(|version| version.original == original && version.arguments == arguments)
        };
        if find(&arguments).is_none() && self.versions.len() >= MOST_VERSIONS {
            arguments.fill(Type::Any);
        }
        find(&arguments).unwrap_or_else(|| {
            let function = &self.originals[original];
            let mut variables: Vec<Option<Type>> = arguments.iter().copied().map(Some).collect();
            variables.resize(function.variables.len(), None);
            let mirrors = function.mirrors.iter().map(|(_, mirror)| mirror);
            function
                .unassigned
                .iter()
                .chain(mirrors)
                .for_each(|&variable| variables[variable] = Some(Type::Any));
            let result = (function.role != Role::Plain).then_some(Type::Any);
            self.versions.push(Version { original, arguments, variables, result });
            self.versions.len() - 1
        })
    }

    pub fn finish(&mut self) -> Fallible<Vec<Function>> {
        loop {
            let had_floats = self.has_floats;
            self.changed = false;
            let mut functions = Vec::new();
            while functions.len() < self.versions.len() {
                self.current = functions.len();
                functions.push(self.function()?);
            }
            if !self.changed && had_floats == self.has_floats {
                return Ok(functions);
            }
        }
    }

    fn function(&mut self) -> Fallible<Function> {
        let mut function = self.originals[self.versions[self.current].original].clone();
        self.block(&mut function.body)?;
        let version = &self.versions[self.current];
        for (variable, ty) in function.variables.iter_mut().zip(&version.variables) {
            variable.ty = ty.unwrap_or(Type::Int);
        }
        function.result = version.result.unwrap_or(Type::Int);
        Ok(function)
    }

    fn widen(changed: &mut bool, known: &mut Option<Type>, ty: Type) {
        let wider = Some(known.map_or(ty, |known| known.join(ty)));
        *changed |= std::mem::replace(known, wider) != wider;
    }

    fn block(&mut self, body: &mut [Stmt]) -> Fallible<()> {
        body.iter_mut().try_for_each(|statement| self.statement(statement))
    }

    fn child(&mut self, child: Child) -> Fallible<()> {
        match child {
            Child::Expr(expr) => self.expr(expr),
            Child::Block(body) => self.block(body),
        }
    }

    fn statement(&mut self, statement: &mut Stmt) -> Fallible<()> {
        match &mut statement.kind {
            StmtKind::Assign(target, value) => {
                self.expr(value)?;
                self.assign(target, &Form::of(value))
            }
            StmtKind::For { target, iterable, body, otherwise } => {
                self.expr(iterable)?;
                self.assign(target, &Form::of_items(iterable))?;
                self.block(body)?;
                self.block(otherwise)
            }
            StmtKind::Return(value) => {
                let ty = value
                    .as_mut()
                    .map_or(Ok(Type::Any), |value| self.expr(value).map(|()| value.ty))?;
                Self::widen(&mut self.changed, &mut self.versions[self.current].result, ty);
                Ok(())
            }
            StmtKind::Delegate { function, arguments, .. } => {
                self.call(function, arguments).map(drop)
            }
            other => other.children().into_iter().try_for_each(|child| self.child(child)),
        }
    }

    fn assign(&mut self, target: &mut Target, form: &Form) -> Fallible<()> {
        match (target, form) {
            (Target::Variable(variable), _) => {
                Self::widen(
                    &mut self.changed,
                    &mut self.versions[self.current].variables[*variable],
                    form.ty(),
                );
                Ok(())
            }
            (Target::Unpack { targets, star: None }, Form::Tuple(forms))
                if forms.len() == targets.len() =>
            {
                targets
                    .iter_mut()
                    .zip(forms)
                    .try_for_each(|(target, form)| self.assign(target, form))
            }
            (Target::Unpack { targets, .. }, _) => {
                targets.iter_mut().try_for_each(|target| self.assign(target, &Form::ANY))
            }
            (Target::Store(_, arguments), _) => {
                arguments.iter_mut().try_for_each(|argument| self.expr(argument))
            }
        }
    }

    /// Points a call at the version for its arguments, and gives the type of its result.
    fn call(&mut self, function: &mut FunctionId, arguments: &mut [Expr]) -> Fallible<Type> {
        arguments.iter_mut().try_for_each(|argument| self.expr(argument))?;
        *function = self.version(*function, arguments.iter().map(|argument| argument.ty).collect());
        Ok(self.versions[*function].result.unwrap_or(Type::Int))
    }

    fn expr(&mut self, expr: &mut Expr) -> Fallible<()> {
        if let ExprKind::Call(function, arguments) = &mut expr.kind {
            expr.ty = self.call(function, arguments)?;
            return Ok(());
        }
        let had_floats = self.has_floats;
        expr.kind.children().into_iter().try_for_each(|child| self.child(child))?;
        if let (ExprKind::Builtin(Builtin::Other(Routine::Global(index)), _), Some(globals)) =
            (&expr.kind, self.globals)
        {
            expr.kind = globals[*index]
                .clone()
                .map_err(|mistake| Fault::from(mistake).at(expr.location))?;
            expr.kind.children().into_iter().try_for_each(|child| self.child(child))?;
        }
        while let Some(simpler) = simplify(&mut expr.kind) {
            expr.kind = simpler;
        }
        // The module runs only once, so it can afford floats on suspicion.
        if (self.has_floats || self.globals.is_none() && may_be_fraction(&expr.kind))
            && let Some(wider) = admit_floats(&mut expr.kind)
        {
            expr.kind = wider;
        }
        // Nothing is left of the float in `int(1e9)`.
        self.has_floats =
            had_floats || self.has_floats && expr.as_int().is_none() || makes_float(&expr.kind);
        expr.ty = self.type_of(&expr.kind);
        Ok(())
    }

    fn type_of(&self, kind: &ExprKind) -> Type {
        let may_be_float = |operand: &Expr| self.has_floats && operand.ty == Type::Any;
        match kind {
            ExprKind::Unary(UnaryOp::Negate, operand) if may_be_float(operand) => Type::Any,
            ExprKind::Builtin(Builtin::Abs, operand) if may_be_float(&operand[0]) => Type::Any,
            ExprKind::Binary(op, a, b)
                if !op.is_bitwise() && (may_be_float(a) || may_be_float(b)) =>
            {
                Type::Any
            }
            ExprKind::Int(_) | ExprKind::Unary(UnaryOp::Negate | UnaryOp::Invert, _) => Type::Int,
            ExprKind::Bool(_) | ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Compare(..) => {
                Type::Bool
            }
            ExprKind::Variable(variable) => {
                self.versions[self.current].variables[*variable].unwrap_or(Type::Int)
            }
            ExprKind::Binary(op, a, b) => binary_type(*op, a.ty, b.ty),
            ExprKind::And(a, b)
            | ExprKind::Or(a, b)
            | ExprKind::Conditional { then: a, otherwise: b, .. } => a.ty.join(b.ty),
            ExprKind::Builtin(builtin, arguments) => builtin_type(*builtin, arguments),
            ExprKind::Block(_, last) => last.ty,
            _ => Type::Any,
        }
    }
}

/// The type of the result, if there is one and no operand is a float.
fn binary_type(op: BinaryOp, a: Type, b: Type) -> Type {
    let has = |ty: Type| a == ty || b == ty;
    match op {
        _ if op.is_bitwise() && !has(Type::Int) => a.join(b),
        BinaryOp::Multiply if has(Type::Any) => Type::Any,
        BinaryOp::Add | BinaryOp::Subtract if a == Type::Any && b == Type::Any => Type::Any,
        _ => Type::Int,
    }
}

fn builtin_type(builtin: Builtin, arguments: &[Expr]) -> Type {
    match builtin {
        Builtin::Isqrt
        | Builtin::Gcd
        | Builtin::Abs
        | Builtin::BitCount
        | Builtin::BitLength
        | Builtin::Len => Type::Int,
        Builtin::IsPrime => Type::Bool,
        Builtin::Min | Builtin::Max => arguments[0].ty.join(arguments[1].ty),
        Builtin::Index => match &arguments[0].kind {
            ExprKind::Builtin(Builtin::DivMod, _) => Type::Int,
            _ => Form::of_items(&arguments[0]).ty(),
        },
        Builtin::Other(routine) => routine.result(),
        _ => Type::Any,
    }
}
