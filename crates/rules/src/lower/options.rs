//! A `moves` that returns its options. Where the text shows them, each becomes a move on the spot,
//! so the rules are read, and run, just as their twin with `yield` is.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr as Syntax, Operator};

use super::call::Callee;
use super::library::CHANGING_FUNCTIONS;
use super::scope::Binding;
use super::survey::{Survey, definition, name_called, name_of};
use super::{Lowerer, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{BinaryOp, Builtin, Constant, Expr, ExprKind, Routine, Stmt, StmtKind};
use crate::routine::Method;
use crate::walk::any_statement;

/// Through how many helpers an option is traced to where it is made.
const CALLS_FOLLOWED: usize = 2;

/// A variable in which `moves` gathers its options, and does nothing else with until it returns it.
#[derive(Clone, Copy)]
pub(super) struct Gatherer<'a> {
    name: &'a str,
    is_set: bool,
    /// Whether it is a set, or is returned as one.
    ends_in_set: bool,
}

enum Addition<'a> {
    One(&'a Syntax),
    All(&'a Syntax),
}

impl<'a> Gatherer<'a> {
    fn addition(self, statement: &'a ast::Stmt) -> Option<Addition<'a>> {
        let (receiver, addition) = match statement {
            ast::Stmt::AugAssign(assign) if assign.op == Operator::Add && !self.is_set => {
                (&assign.target, Addition::All(&assign.value))
            }
            _ => {
                let call = statement.as_expr_stmt()?.value.as_call_expr()?;
                let (method, argument) = (call.func.as_attribute_expr()?, only_argument(call)?);
                match (method.attr.as_str(), self.is_set) {
                    ("append", false) | ("add", true) => (&method.value, Addition::One(argument)),
                    ("extend", false) | ("update", true) => {
                        (&method.value, Addition::All(argument))
                    }
                    _ => return None,
                }
            }
        };
        (name_of(receiver) == Some(self.name)).then_some(addition)
    }
}

fn only_argument(call: &ast::ExprCall) -> Option<&Syntax> {
    call.arguments.args.first().filter(|only| call.arguments.len() == 1 && !only.is_starred_expr())
}

/// Sees whether a body uses a [`Gatherer`] only as it should.
struct Inspection<'l, 'a> {
    lowerer: &'l Lowerer<'a>,
    gatherer: Gatherer<'a>,
    is_proper: bool,
}

impl<'a> Visitor<'a> for Inspection<'_, 'a> {
    fn visit_stmt(&mut self, statement: &'a ast::Stmt) {
        match (statement, self.gatherer.addition(statement)) {
            (_, Some(Addition::One(added) | Addition::All(added))) => self.visit_expr(added),
            (ast::Stmt::Return(exit), _) => {
                let value = exit.value.as_deref();
                self.is_proper &= value.and_then(|v| Some(self.lowerer.returned_name(v)?.0))
                    == Some(self.gatherer.name);
            }
            (ast::Stmt::FunctionDef(_), _) => {
                let survey = Survey::of_block([statement]);
                self.is_proper &= !survey.mentioned.contains(&self.gatherer.name)
                    && !survey.binds(self.gatherer.name);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Syntax) {
        self.is_proper &= name_of(expr) != Some(self.gatherer.name);
        visitor::walk_expr(self, expr);
    }
}

impl<'a> Lowerer<'a> {
    fn library_call(&self, expr: &'a Syntax) -> Option<(&'static str, &'a ast::ExprCall)> {
        let call = expr.as_call_expr()?;
        let Ok(Callee::Library(name)) = self.callee(&call.func) else { return None };
        Some((name, call))
    }

    /// What is inside `list(...)` or the like, and whether that makes a set of it.
    fn converted(&self, expr: &'a Syntax) -> Option<(&'a Syntax, bool)> {
        let (name @ ("list" | "tuple" | "set" | "frozenset"), call) = self.library_call(expr)?
        else {
            return None;
        };
        Some((only_argument(call)?, name.ends_with("set")))
    }

    /// The variable that is returned, and whether a set is made of it on the way.
    fn returned_name(&self, value: &'a Syntax) -> Option<(&'a str, bool)> {
        let Some((inner, is_set)) = self.converted(value) else {
            return Some((name_of(value)?, false));
        };
        self.returned_name(inner).map(|(name, was_set)| (name, is_set || was_set))
    }

    pub(super) fn gatherer(&self, body: &'a [ast::Stmt]) -> Option<Gatherer<'a>> {
        let (name, becomes_set) =
            self.returned_name(body.last()?.as_return_stmt()?.value.as_deref()?)?;
        let mut uses = body.iter().enumerate().filter(|(_, statement)| {
            let survey = Survey::of_block([*statement]);
            survey.binds(name) || survey.mentioned.contains(&name)
        });
        let (made, empty) = definition(uses.next()?.1)?;
        let is_set = match self.library_call(empty) {
            Some((kind @ ("list" | "set"), call)) if call.arguments.is_empty() => kind == "set",
            _ => empty.as_list_expr().filter(|list| list.is_empty()).map(|_| false)?,
        };
        let gatherer = Gatherer { name, is_set, ends_in_set: is_set || becomes_set };
        let mut inspection = Inspection { lowerer: self, gatherer, is_proper: true };
        let (before, after) = body.split_at(uses.next()?.0);
        for statement in before.iter().filter(|line| definition(line).is_none_or(|it| it.0 != name))
        {
            // Nothing is gathered yet, so this may return whatever it likes.
            inspection.visit_stmt(statement);
        }
        inspection.is_proper = made == name;
        inspection.visit_body(after);
        inspection.is_proper.then_some(gatherer)
    }

    /// Whether an option of this body may be a list that is known by another name, and is changed
    /// before the last option is made. Such an option cannot be a move on the spot.
    pub(super) fn may_change_option(&self, index: usize, body: &[Stmt]) -> bool {
        let is_shared = &mut |statement: &Stmt| match &statement.kind {
            StmtKind::Move { leaves, .. } => self.may_be_shared(leaves, CALLS_FOLLOWED),
            kind => matches!(kind, StmtKind::Delegate { .. }),
        };
        // A set holds no lists.
        !self.has_distinct_moves && any_statement(body, is_shared) && self.changes_containers(index)
    }

    fn may_be_shared(&self, option: &Expr, calls: usize) -> bool {
        use Routine::{FrozenSet, List, Seal, Slice, Sort, Tuple};
        match &option.kind {
            ExprKind::Conditional { then, otherwise, .. } => {
                self.may_be_shared(then, calls) || self.may_be_shared(otherwise, calls)
            }
            ExprKind::Block(_, last) => self.may_be_shared(last, calls),
            ExprKind::Call(id, _) if let (Some(helper), 1..) = (&self.functions[*id], calls) => {
                any_statement(
                    &helper.body,
                    &mut |statement| matches!(&statement.kind, StmtKind::Return(Some(it)) if self.may_be_shared(it, calls - 1)),
                )
            }
            ExprKind::Builtin(Builtin::Other(routine), _) => !matches!(
                routine,
                FrozenSet | List | Seal | Slice | Sort | Tuple | Routine::Method(Method::Join)
            ),
            ExprKind::Variable(_) | ExprKind::Builtin(..) | ExprKind::Call(..) => true,
            kind => matches!(kind, ExprKind::And(..) | ExprKind::Or(..)),
        }
    }

    /// Whether the definition, or one that it names, may change any container but the gatherer.
    fn changes_containers(&self, index: usize) -> bool {
        let mut gatherer = self.draft.gatherer.map(|gatherer| gatherer.name);
        let (mut reached, mut done) = (vec![index], 0);
        while let Some(definition) = reached.get(done).map(|&index| &self.definitions[index]) {
            let survey = definition.survey();
            if survey.changed.iter().any(|&name| Some(name) != gatherer) {
                return true;
            }
            for name in survey.mentioned {
                match self.find(name, definition.scope) {
                    Some(Binding::Library(name)) if CHANGING_FUNCTIONS.has(name) => return true,
                    Some(Binding::Function(other) | Binding::Passed(other))
                        if !reached.contains(&other) =>
                    {
                        reached.push(other)
                    }
                    _ => {}
                }
            }
            (gatherer, done) = (None, done + 1);
        }
        false
    }

    /// The moves that a statement adds to the gatherer, if it is one that deals with it.
    pub(super) fn gather(&mut self, statement: &'a ast::Stmt) -> Option<Fallible<Vec<Stmt>>> {
        let gatherer = self.draft.gatherer?;
        match gatherer.addition(statement) {
            Some(Addition::One(option)) => {
                Some(self.in_set(gatherer.ends_in_set, |this| this.option(option)))
            }
            Some(Addition::All(options)) => {
                Some(self.in_set(gatherer.ends_in_set, |this| this.options(options)))
            }
            None => {
                definition(statement).filter(|made| made.0 == gatherer.name).map(|_| Ok(vec![]))
            }
        }
    }

    /// Lowers options, which are the members of a set if `is_set`.
    fn in_set<T>(&mut self, is_set: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.is_in_set;
        self.is_in_set |= is_set;
        self.has_distinct_moves |= is_set;
        let moves = lower(self);
        self.is_in_set = outer;
        moves
    }

    fn option(&mut self, option: &'a Syntax) -> Fallible<Vec<Stmt>> {
        match option {
            Syntax::Starred(star) => self.options(&star.value),
            _ => self.expr(option).and_then(|leaves| self.yield_item(leaves)),
        }
    }

    /// One move for each item of what `moves` returns.
    pub(super) fn options(&mut self, value: &'a Syntax) -> Fallible<Vec<Stmt>> {
        let is_set = matches!(value, Syntax::Set(_) | Syntax::SetComp(_));
        self.within(locate(value), 1, |this| this.in_set(is_set, |this| this.lower_options(value)))
    }

    fn lower_options(&mut self, value: &'a Syntax) -> Fallible<Vec<Stmt>> {
        match value {
            Syntax::NoneLiteral(_) => Ok(vec![]),
            _ if self.draft.lists_options && !value.is_if_expr() => self.yield_from(value),
            Syntax::Name(name) if self.draft.gatherer.is_some_and(|it| name.id == it.name) => {
                Ok(vec![])
            }
            Syntax::List(ast::ExprList { elts, .. })
            | Syntax::Tuple(ast::ExprTuple { elts, .. })
            | Syntax::Set(ast::ExprSet { elts, .. }) => {
                let moves = elts.iter().map(|option| self.option(option));
                moves.collect::<Fallible<Vec<_>>>().map(|moves| moves.concat())
            }
            Syntax::SetComp(set) => {
                self.comprehension(&set.elt, &set.generators, None, &mut |this, item, _| {
                    this.yield_item(item)
                })
            }
            Syntax::If(choice) => {
                let (test, then) = (self.expr(&choice.test)?, self.options(&choice.body)?);
                let otherwise = self.options(&choice.orelse)?;
                Ok(vec![self.stmt(StmtKind::If { test, then, otherwise })])
            }
            Syntax::BinOp(joined) if is_display(value, joined.op) => {
                Ok([self.options(&joined.left)?, self.options(&joined.right)?].concat())
            }
            Syntax::BinOp(one)
                if one.op != Operator::Mult && one.right.is_number_literal_expr() =>
            {
                let option = self.source.text(locate(value));
                Err(Fault::new("`moves` must give all of its options, but this is one position")
                    .help(format!("write `yield {option}`, or return a list, as `[{option}]`")))
            }
            _ if let Some((items, is_set)) = self.converted(value) => {
                self.in_set(is_set, |this| this.options(items))
            }
            _ if let Some(("list" | "tuple" | "set", call)) = self.library_call(value)
                && call.arguments.is_empty() =>
            {
                Ok(vec![])
            }
            _ => self.yield_from(value),
        }
    }
}

/// An option in a set, which cannot be a sum. It is checked in play unless the text tells.
pub(super) fn member(mut option: Expr) -> Fallible<Expr> {
    if let ExprKind::Conditional { then, otherwise, .. } = &mut option.kind {
        (**then, **otherwise) = (member((**then).clone())?, member((**otherwise).clone())?);
        return Ok(option);
    }
    let location = option.location;
    match is_list(&option) {
        Some(true) => Err(Fault::sum_in_set().at(location)),
        Some(false) => Ok(option),
        None => Ok(Expr::new(
            ExprKind::Builtin(Builtin::Other(Routine::Member), vec![option]),
            location,
        )),
    }
}

/// `None` if the text does not tell.
fn is_list(value: &Expr) -> Option<bool> {
    use Routine::{FrozenSet, Seal, Tuple};
    match &value.kind {
        ExprKind::List(_) | ExprKind::Collect(_) => Some(true),
        ExprKind::Binary(BinaryOp::Add, a, b) => is_list(a).or_else(|| is_list(b)),
        ExprKind::Binary(BinaryOp::Multiply, a, b) => {
            [a, b].into_iter().find_map(|it| is_list(it).filter(|&is| is))
        }
        ExprKind::Int(_) | ExprKind::Tuple(_) | ExprKind::Binary(..) => Some(false),
        ExprKind::Constant(constant) if let Constant::Text(_) = **constant => Some(false),
        ExprKind::Builtin(Builtin::Other(FrozenSet | Seal | Tuple), _) => Some(false),
        _ => None,
    }
}

/// Whether the text shows a container that `op` joins with another of its type.
fn is_display(value: &Syntax, op: Operator) -> bool {
    match value {
        Syntax::List(_) | Syntax::ListComp(_) => op == Operator::Add,
        Syntax::Set(_) | Syntax::SetComp(_) => op == Operator::BitOr,
        Syntax::BinOp(both) => {
            both.op == op && is_display(&both.left, op) && is_display(&both.right, op)
        }
        Syntax::If(choice) => is_display(&choice.body, op) && is_display(&choice.orelse, op),
        _ => name_called(value) == Some("list") && op == Operator::Add,
    }
}
