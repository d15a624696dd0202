//! Statements and assignment targets.

use ruff_python_ast::{self as ast, Stmt as Syntax};

use super::arguments::{Argument, Arguments};
use super::call::Callee;
use super::expression::binary_op;
use super::options::member;
use super::scope::Binding;
use super::survey::{Survey, definition, is_main_guard};
use super::{Lowerer, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{Builtin, Expr, Role, Routine, Stmt, StmtKind, Target};

impl<'a> Lowerer<'a> {
    pub(super) fn block(
        &mut self,
        body: impl IntoIterator<Item = &'a Syntax>,
    ) -> Fallible<Vec<Stmt>> {
        let mut statements = Vec::new();
        for statement in body {
            statements.extend(self.within(locate(statement), 1, |this| this.statement(statement))?);
        }
        Ok(statements)
    }

    fn statement(&mut self, statement: &'a Syntax) -> Fallible<Vec<Stmt>> {
        let kind = match statement {
            _ if is_main_guard(statement) => return Ok(vec![]),
            _ if let Some(moves) = self.gather(statement) => return moves,
            _ if let Some((name, value)) = definition(statement)
                && let Binding::Function(_) | Binding::Library(_) = self.resolve(name)? =>
            {
                return if value.is_lambda_expr() { self.define(name, value) } else { Ok(vec![]) };
            }
            Syntax::Pass(_) | Syntax::Import(_) | Syntax::ImportFrom(_) | Syntax::Global(_) => {
                return Ok(vec![]);
            }
            Syntax::Nonlocal(outer) => {
                outer.names.iter().try_for_each(|name| self.check_shared(name))?;
                return Ok(vec![]);
            }
            Syntax::FunctionDef(def) if !def.is_async => {
                return self.define(def.name.as_str(), def);
            }
            Syntax::Raise(raise) => StmtKind::Evaluate(self.raise(raise.exc.as_deref())),
            Syntax::Assign(assign) => return self.assignment(&assign.targets, &assign.value),
            Syntax::AnnAssign(ast::StmtAnnAssign { target, value, .. }) => {
                return value.as_ref().map_or(Ok(vec![]), |value| {
                    self.assignment(std::slice::from_ref(target), value)
                });
            }
            Syntax::AugAssign(assign) => return self.augmented(assign),
            Syntax::Expr(ast::StmtExpr { value, .. }) => return self.expression_statement(value),
            Syntax::If(branch) => {
                return self.conditional(&branch.test, &branch.body, &branch.elif_else_clauses);
            }
            Syntax::For(repeat) if !repeat.is_async => return self.for_loop(repeat),
            Syntax::While(repeat) => {
                let (test, body) = (self.expr(&repeat.test)?, self.loop_body(&repeat.body, 1)?);
                StmtKind::While { test, body, otherwise: self.block(&repeat.orelse)? }
            }
            Syntax::Break(_) | Syntax::Continue(_) => {
                let loops = *self
                    .draft
                    .loops
                    .last()
                    .ok_or_else(|| Fault::new("this is not inside a loop"))?;
                if statement.is_break_stmt() { StmtKind::Break(loops) } else { StmtKind::Continue }
            }
            Syntax::Return(ast::StmtReturn { value, .. }) => {
                return self.return_statement(value.as_deref());
            }
            Syntax::Assert(assert) => {
                let otherwise =
                    vec![self.stmt(StmtKind::Evaluate(self.fail("this assertion failed")))];
                StmtKind::If { test: self.expr(&assert.test)?, then: vec![], otherwise }
            }
            Syntax::Delete(delete) => {
                return delete.targets.iter().map(|target| self.delete(target)).collect();
            }
            other => return Err(unsupported(other)),
        };
        Ok(vec![self.stmt(kind)])
    }

    /// The error shows the line and its variables, so only a literal message is worth repeating.
    fn raise(&self, exception: Option<&ast::Expr>) -> Expr {
        let call = exception.and_then(ast::Expr::as_call_expr);
        let words = call.and_then(|call| call.arguments.args.first()?.as_string_literal_expr());
        let class = call.map(|call| &*call.func).or(exception);
        let class = class.map_or("an error", |class| self.source.text(locate(class)));
        self.fail(&match words.map(|words| words.value.to_str()) {
            Some(words) if self.draft.site.is_some() => words.into(),
            Some(words) => format!("the rules raise {class}: {words}"),
            None => format!("the rules raise {class}"),
        })
    }

    fn expression_statement(&mut self, value: &'a ast::Expr) -> Fallible<Vec<Stmt>> {
        if self.draft.role == Role::Plain
            && matches!(value, ast::Expr::Yield(_) | ast::Expr::YieldFrom(_))
        {
            return Err(Fault::new("this `yield` is outside a generator")
                .help("yield moves inside `def moves(n):`"));
        }
        match value {
            ast::Expr::StringLiteral(_) | ast::Expr::EllipsisLiteral(_) => Ok(vec![]),
            ast::Expr::Yield(ast::ExprYield { value, .. }) => {
                let value = self.optional(value.as_deref())?;
                self.yield_item(value)
            }
            ast::Expr::YieldFrom(from) => self.yield_from(&from.value),
            _ => {
                if self.draft.role == Role::Moves && self.generator_call(value).is_some() {
                    self.warn("this call only makes a generator, and yields no moves; write `yield from` before it");
                }
                self.expr(value).map(|value| vec![self.stmt(StmtKind::Evaluate(value))])
            }
        }
    }

    pub(super) fn yield_item(&self, value: Expr) -> Fallible<Vec<Stmt>> {
        Ok(vec![self.stmt(match self.draft.role {
            Role::Moves => {
                let leaves = if self.is_in_set { member(value)? } else { value };
                StmtKind::Move { leaves, labels: Vec::new() }
            }
            _ => StmtKind::Yield(value),
        })])
    }

    /// The definition, if this is a call of a generator function.
    fn generator_call(&self, expr: &'a ast::Expr) -> Option<(usize, &'a ast::ExprCall)> {
        let call = expr.as_call_expr()?;
        let Ok(Callee::Helper(index)) = self.callee(&call.func) else { return None };
        let definition = &self.definitions[index];
        (definition.is_generator() && definition.standing.is_none()).then_some((index, call))
    }

    pub(super) fn yield_from(&mut self, items: &'a ast::Expr) -> Fallible<Vec<Stmt>> {
        let mut each = |this: &mut Self, item, _| this.yield_item(item);
        match items {
            _ if let (Role::Moves, Some((index, call))) =
                (self.draft.role, self.generator_call(items)) =>
            {
                let arguments = Arguments::of(call)?;
                let (mut statements, function, arguments) =
                    self.prepare_call(index, Role::Moves, arguments)?;
                statements.push(self.stmt(StmtKind::Delegate {
                    function,
                    arguments,
                    labels: Vec::new(),
                }));
                Ok(statements)
            }
            // Nothing runs between two moves, so they need not all be listed first.
            ast::Expr::ListComp(list)
                if self.draft.role == Role::Moves && !self.draft.lists_options =>
            {
                self.comprehension(&list.elt, &list.generators, None, &mut each)
            }
            _ => self.each(Argument::Syntax(items), &mut each),
        }
    }

    fn return_statement(&mut self, value: Option<&'a ast::Expr>) -> Fallible<Vec<Stmt>> {
        if self.scope == self.module_scope {
            return Err(Fault::new("this `return` is outside a function"));
        }
        let mut statements = match value {
            None => vec![],
            Some(value) if self.draft.role == Role::Plain => {
                return self
                    .expr(value)
                    .map(|value| vec![self.stmt(StmtKind::Return(Some(value)))]);
            }
            Some(value) if is_nothing(value) => vec![],
            Some(value) if self.draft.is_generator => {
                self.warn(
                    "a generator ignores the value after `return`; write `yield` if it is a move",
                );
                self.expr(value).map(|value| vec![self.stmt(StmtKind::Evaluate(value))])?
            }
            Some(value) => self.options(value)?,
        };
        statements.push(self.stmt(StmtKind::Return(None)));
        Ok(statements)
    }

    fn conditional(
        &mut self,
        test: &'a ast::Expr,
        then: &'a [Syntax],
        clauses: &'a [ast::ElifElseClause],
    ) -> Fallible<Vec<Stmt>> {
        let (test, then) = (self.expr(test)?, self.block(then)?);
        let otherwise = match clauses {
            [] => vec![],
            [ast::ElifElseClause { test: None, body, .. }, ..] => self.block(body)?,
            [clause @ ast::ElifElseClause { test: Some(test), body, .. }, rest @ ..] => {
                self.within(locate(clause), 1, |this| this.conditional(test, body, rest))?
            }
        };
        Ok(vec![self.stmt(StmtKind::If { test, then, otherwise })])
    }

    fn loop_body(&mut self, body: &'a [Syntax], loops: usize) -> Fallible<Vec<Stmt>> {
        self.draft.loops.push(loops);
        let body = self.block(body);
        self.draft.loops.pop();
        body
    }

    fn for_loop(&mut self, repeat: &'a ast::StmtFor) -> Fallible<Vec<Stmt>> {
        if self.first_iterable(&repeat.iter).is_none() {
            let functions = self.functions_of(&repeat.target, &repeat.iter);
            if let Some(it) = functions.filter(|it| Survey::of_block(&repeat.body).binds(it.name)) {
                let what = format!("assigning to `{}`, which is a function", it.name);
                return Err(Fault::unsupported(what, "use another name"));
            }
            let iterable = self.iterable(&repeat.target, &repeat.iter)?;
            let (target, body) = self.loop_over(&repeat.target, functions, &mut |this| {
                this.loop_body(&repeat.body, 1)
            })?;
            let otherwise = self.block(&repeat.orelse)?;
            return Ok(vec![self.stmt(StmtKind::For { target, iterable, body, otherwise })]);
        }
        let mut statements =
            self.each(Argument::Syntax(&repeat.iter), &mut |this, item, loops| {
                let target = this.target(&repeat.target)?;
                Ok([
                    vec![this.stmt(StmtKind::Assign(target, item))],
                    this.loop_body(&repeat.body, loops)?,
                ]
                .concat())
            })?;
        if let Some(Stmt { kind: StmtKind::For { otherwise, .. }, .. }) = statements.last_mut() {
            *otherwise = self.block(&repeat.orelse)?;
        }
        Ok(statements)
    }

    fn assignment(
        &mut self,
        targets: &'a [ast::Expr],
        value: &'a ast::Expr,
    ) -> Fallible<Vec<Stmt>> {
        if let [target] = targets
            && let Some(setting) = self.setting(target)
        {
            return self
                .target(target)
                .map(|target| vec![self.stmt(StmtKind::Assign(target, setting))]);
        }
        let (mut statements, mut value) = (Vec::new(), self.expr(value)?);
        if targets.len() > 1 {
            value = self.keep(value, &mut statements);
        }
        for syntax in targets {
            let target = self.target(syntax)?;
            statements.push(self.stmt(StmtKind::Assign(target, value.clone())));
            let names =
                syntax.as_tuple_expr().map_or(std::slice::from_ref(syntax), |tuple| &tuple.elts);
            for name in names {
                if let Some(setting) = self.setting(name) {
                    let target = self.target(name)?;
                    statements.push(self.stmt(StmtKind::Assign(target, setting)));
                }
            }
        }
        Ok(statements)
    }

    fn augmented(&mut self, assign: &'a ast::StmtAugAssign) -> Fallible<Vec<Stmt>> {
        let (mut statements, op) = (Vec::new(), binary_op(assign.op)?);
        let (target, old) = match self.target(&assign.target)? {
            Target::Store(store, arguments) if assign.target.is_subscript_expr() => {
                let arguments: Vec<Expr> = arguments
                    .into_iter()
                    .map(|argument| self.keep(argument, &mut statements))
                    .collect();
                let load = if store == Routine::SetItem {
                    Builtin::Index
                } else {
                    Builtin::Other(Routine::Slice)
                };
                (Target::Store(store, arguments.clone()), self.builtin(load, arguments))
            }
            target => (target, self.expr(&assign.target)?),
        };
        let operands = vec![old, self.expr(&assign.value)?];
        let new = self.routine(op.map_or(Routine::Divide, Routine::Update), operands);
        statements.push(self.stmt(StmtKind::Assign(target, new)));
        Ok(statements)
    }

    fn delete(&mut self, target: &'a ast::Expr) -> Fallible<Stmt> {
        let ast::Expr::Subscript(subscript) = target else {
            return Err(Fault::unsupported("deleting a variable", "leave the `del` out"));
        };
        let routine = if subscript.slice.is_slice_expr() {
            Routine::DeleteSlice
        } else {
            Routine::DeleteItem
        };
        let arguments = self.subscript(subscript)?;
        Ok(self.stmt(StmtKind::Evaluate(self.routine(routine, arguments))))
    }

    pub(super) fn target(&mut self, target: &'a ast::Expr) -> Fallible<Target> {
        self.within(locate(target), 1, |this| match target {
            ast::Expr::Name(name) => match this.resolve(name.id.as_str())? {
                Binding::Local(local) => this.local_target(local),
                Binding::Global(index) => Ok(Target::Store(Routine::SetGlobal(index), vec![])),
                _ => Err(Fault::new("cannot assign to this name")),
            },
            ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::List(ast::ExprList { elts, .. }) => {
                if elts.iter().filter(|item| item.is_starred_expr()).count() > 1 {
                    return Err(Fault::new("only one target may have a star"));
                }
                let targets = elts.iter().map(|item| {
                    this.target(item.as_starred_expr().map_or(item, |star| &star.value))
                });
                Ok(Target::Unpack {
                    targets: targets.collect::<Fallible<_>>()?,
                    star: elts.iter().position(ast::Expr::is_starred_expr),
                })
            }
            ast::Expr::Subscript(subscript) => {
                let routine = if subscript.slice.is_slice_expr() {
                    Routine::SetSlice
                } else {
                    Routine::SetItem
                };
                Ok(Target::Store(routine, this.subscript(subscript)?))
            }
            _ => Err(Fault::unsupported(
                "assigning to this",
                "assign to a variable, or to an item of a list",
            )),
        })
    }
}

fn is_nothing(value: &ast::Expr) -> bool {
    match value {
        ast::Expr::List(ast::ExprList { elts, .. })
        | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => elts.is_empty(),
        other => other.is_none_literal_expr(),
    }
}

fn unsupported(statement: &Syntax) -> Fault {
    let (what, help) = match statement {
        Syntax::ClassDef(_) => ("classes", "hold a position in integers, strings and tuples"),
        Syntax::Try(_) => ("`try`", "test for the case with `if`"),
        Syntax::Match(_) => ("`match`", "write `if` and `elif`"),
        _ => {
            ("this statement", "use assignment, `for`, `while`, `if`, `yield` and helper functions")
        }
    };
    Fault::unsupported(what, help)
}
