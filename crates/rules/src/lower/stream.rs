//! Comprehensions, generator expressions, `map` and `filter`, and the built-ins that consume them.
//! All become loops in place; only a stream that is kept for later becomes a generator.

use ruff_python_ast::{self as ast, Expr as Syntax};

use super::arguments::{Argument, Arguments};
use super::call::Callee;
use super::function::{Body, Definition};
use super::survey::Survey;
use super::unroll::{Functions, LoopBody};
use super::{Lowerer, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{Builtin, CompareOp, Constant, Expr, ExprKind, Routine, Stmt, StmtKind, Target};
use crate::routine::Method;

/// Builds what is done with one item, which sits inside so many loops.
pub(super) type Consumer<'a, 'c> =
    dyn FnMut(&mut Lowerer<'a>, Expr, usize) -> Fallible<Vec<Stmt>> + 'c;

impl<'a> Lowerer<'a> {
    /// For a stream, the iterable that Python evaluates at once.
    pub(super) fn first_iterable(&self, expr: &'a Syntax) -> Option<&'a Syntax> {
        match expr {
            Syntax::Generator(generator) => generator.generators.first().map(|clause| &clause.iter),
            Syntax::Call(call)
                if matches!(self.callee(&call.func), Ok(Callee::Library("map" | "filter"))) =>
            {
                call.arguments
                    .args
                    .get(1)
                    .filter(|items| call.arguments.len() == 2 && !items.is_starred_expr())
            }
            _ => None,
        }
    }

    /// The value of a stream's [`Self::first_iterable`].
    pub(super) fn first_value(&mut self, stream: &'a Syntax, first: &'a Syntax) -> Fallible<Expr> {
        match stream {
            Syntax::Generator(generator) => self.iterable(&generator.generators[0].target, first),
            _ => self.expr(first),
        }
    }

    /// Loops over the items; the outermost loop is the last statement.
    pub(super) fn each(
        &mut self,
        items: Argument<'a>,
        consume: &mut Consumer<'a, '_>,
    ) -> Fallible<Vec<Stmt>> {
        if let Argument::Stream(stream, first) = items {
            return self.stream(stream, first, consume);
        }
        if let Argument::Syntax(stream) = items
            && let Some(first) = self.first_iterable(stream)
        {
            let first = self.first_value(stream, first)?;
            return self.stream(stream, first, consume);
        }
        let (iterable, item) = (self.argument(items)?, self.draft.variable(""));
        let body = consume(self, self.read(item), 1)?;
        Ok(vec![self.stmt(StmtKind::For {
            target: Target::Variable(item),
            iterable,
            body,
            otherwise: vec![],
        })])
    }

    pub(super) fn stream(
        &mut self,
        stream: &'a Syntax,
        first: Expr,
        consume: &mut Consumer<'a, '_>,
    ) -> Fallible<Vec<Stmt>> {
        let call = match stream {
            Syntax::Generator(generator) => {
                return self.comprehension(
                    &generator.elt,
                    &generator.generators,
                    Some(first),
                    consume,
                );
            }
            Syntax::Call(call) => call,
            _ => return self.each(Argument::Lowered(first), consume),
        };
        let (is_map, function) =
            (matches!(self.callee(&call.func)?, Callee::Library("map")), &call.arguments.args[0]);
        self.each(Argument::Lowered(first), &mut |this, item, loops| {
            let image = this.apply(Some(function), item.clone())?;
            if is_map {
                return consume(this, image, loops);
            }
            consume(this, item, loops).map(|body| vec![this.when(image, body)])
        })
    }

    /// A stream as a value.
    pub(super) fn lazy_stream(&mut self, stream: &'a Syntax, first: Expr) -> Fallible<Expr> {
        let (body, location) = (Body::Stream(stream), self.place(locate(stream)));
        let definition = Definition::new("a generator", None, body, self.scope, location);
        self.definitions.push(Definition {
            parameters: vec![""],
            site: self.draft.site,
            ..definition
        });
        self.call_helper(
            self.definitions.len() - 1,
            Arguments::new("", vec![Argument::Lowered(first)]),
        )
    }

    pub(super) fn comprehension(
        &mut self,
        item: &'a Syntax,
        clauses: &'a [ast::Comprehension],
        first: Option<Expr>,
        consume: &mut Consumer<'a, '_>,
    ) -> Fallible<Vec<Stmt>> {
        self.loops(clauses, first, &|this| this.expr(item), consume)
    }

    /// The loops of a comprehension, around what is done with each item that `make` gives.
    fn loops(
        &mut self,
        clauses: &'a [ast::Comprehension],
        first: Option<Expr>,
        make: &dyn Fn(&mut Self) -> Fallible<Expr>,
        consume: &mut Consumer<'a, '_>,
    ) -> Fallible<Vec<Stmt>> {
        let nesting = clauses.iter().map(|clause| 1 + clause.ifs.len()).sum();
        self.within(self.location, nesting, |this| {
            let ast::Comprehension { target, iter, .. } = &clauses[0];
            let first = (
                first.map_or_else(|| this.iterable(target, iter), Ok)?,
                this.functions_of(target, iter),
            );
            let outer = this.scope;
            this.open_scope(outer);
            let mut names: Vec<&str> = clauses
                .iter()
                .flat_map(|clause| Survey::of_expr(&clause.target).bound)
                .map(|(name, _)| name)
                .collect();
            names.sort_unstable();
            names.dedup();
            let locals: Vec<_> = names.into_iter().map(|name| this.declare_local(name)).collect();
            let mut body = this.clauses(clauses, Some(first), &mut |this| {
                let item = make(this)?;
                let inner = std::mem::replace(&mut this.scope, outer);
                consume(this, item, clauses.len()).inspect(|_| this.scope = inner)
            })?;
            this.scope = outer;
            body.splice(..0, this.renew(&locals));
            Ok(body)
        })
    }

    /// The first clause's iterable is given, since it belongs to the scope around the others.
    fn clauses(
        &mut self,
        clauses: &'a [ast::Comprehension],
        first: Option<(Expr, Option<Functions<'a>>)>,
        innermost: &mut LoopBody<'a, '_>,
    ) -> Fallible<Vec<Stmt>> {
        let [ast::Comprehension { target, iter, ifs, .. }, rest @ ..] = clauses else {
            return innermost(self);
        };
        let (iterable, functions) = match first {
            Some(first) => first,
            None => (self.iterable(target, iter)?, self.functions_of(target, iter)),
        };
        let (target, body) = self.loop_over(target, functions, &mut |this| {
            let tests = ifs.iter().map(|test| this.expr(test)).collect::<Fallible<Vec<_>>>()?;
            let body = this.clauses(rest, None, innermost)?;
            Ok(tests.into_iter().rfold(body, |body, test| vec![this.when(test, body)]))
        })?;
        Ok(vec![self.stmt(StmtKind::For { target, iterable, body, otherwise: vec![] })])
    }

    fn emit(&mut self, item: Expr, _loops: usize) -> Fallible<Vec<Stmt>> {
        Ok(vec![self.stmt(StmtKind::Emit(item))])
    }

    pub(super) fn list_comprehension(
        &mut self,
        item: &'a Syntax,
        clauses: &'a [ast::Comprehension],
    ) -> Fallible<Expr> {
        self.comprehension(item, clauses, None, &mut Self::emit)
            .map(|body| self.node(ExprKind::Collect(body)))
    }

    pub(super) fn dict_comprehension(&mut self, dict: &'a ast::ExprDictComp) -> Fallible<Expr> {
        let key = dict
            .key
            .as_deref()
            .ok_or_else(|| Fault::unsupported("`**` in a comprehension", "write a loop"))?;
        let pair = |this: &mut Self| {
            let pair = vec![this.expr(key)?, this.expr(&dict.value)?];
            Ok(this.node(ExprKind::Tuple(pair)))
        };
        let body = self.loops(&dict.generators, None, &pair, &mut Self::emit)?;
        Ok(self.routine(Routine::Dict, vec![self.node(ExprKind::Collect(body))]))
    }

    pub(super) fn dict_display(&mut self, dict: &'a ast::ExprDict) -> Fallible<Expr> {
        let mut pairs = Vec::new();
        for ast::DictItem { key, value } in dict {
            let key = key.as_ref().map(|key| self.expr(key)).transpose()?;
            let value = self.expr(value)?;
            pairs.push(match key {
                Some(key) => Argument::Lowered(self.node(ExprKind::Tuple(vec![key, value]))),
                None => Argument::Spread(self.routine(Routine::Method(Method::Items), vec![value])),
            });
        }
        self.list_of(pairs).map(|pairs| self.routine(Routine::Dict, vec![pairs]))
    }

    /// The items for something that reads them all at once: a stream becomes a list.
    pub(super) fn eager(&mut self, items: Argument<'a>) -> Fallible<Expr> {
        match items {
            Argument::Syntax(stream) | Argument::Stream(stream, _)
                if self.first_iterable(stream).is_some() =>
            {
                self.each(items, &mut Self::emit).map(|body| self.node(ExprKind::Collect(body)))
            }
            _ => self.argument(items),
        }
    }

    /// A list of the items that nothing else refers to.
    pub(super) fn new_list(&mut self, items: Argument<'a>) -> Fallible<Expr> {
        let items = self.eager(items)?;
        Ok(match items.kind {
            ExprKind::Collect(_)
            | ExprKind::List(_)
            | ExprKind::Builtin(Builtin::Other(Routine::Sort | Routine::List), _) => items,
            _ => self.routine(Routine::List, vec![items]),
        })
    }

    /// The tuple of a new list.
    pub(super) fn seal(&self, list: Expr) -> Expr {
        match list.kind {
            ExprKind::List(items) => self.node(ExprKind::Tuple(items)),
            ExprKind::Builtin(Builtin::Other(Routine::List), items) => {
                self.routine(Routine::Tuple, items)
            }
            _ => self.routine(Routine::Seal, vec![list]),
        }
    }

    /// A new list of `items`, some of which may have a star.
    pub(super) fn list_of(&mut self, items: Vec<Argument<'a>>) -> Fallible<Expr> {
        if !items.iter().any(Argument::is_starred) {
            let items =
                items.into_iter().map(|item| self.argument(item)).collect::<Fallible<_>>()?;
            return Ok(self.node(ExprKind::List(items)));
        }
        let mut body = Vec::new();
        for item in items {
            body.extend(match item {
                Argument::Syntax(Syntax::Starred(star)) => {
                    self.each(Argument::Syntax(&star.value), &mut Self::emit)?
                }
                Argument::Spread(items) => self.each(Argument::Lowered(items), &mut Self::emit)?,
                _ => self.argument(item).and_then(|item| self.emit(item, 0))?,
            });
        }
        Ok(self.node(ExprKind::Collect(body)))
    }

    /// Combines the items, from `first` on, as `sum` does.
    pub(super) fn fold(
        &mut self,
        items: Argument<'a>,
        first: Expr,
        combine: fn(Expr, Expr) -> ExprKind,
    ) -> Fallible<Expr> {
        let total = self.draft.variable("");
        let mut statements = vec![self.set(total, first)];
        statements.extend(self.each(items, &mut |this, item, _| {
            Ok(vec![this.set(total, this.node(combine(this.read(total), item)))])
        })?);
        Ok(self.after(statements, self.read(total)))
    }

    /// `any` if `sought` is true, and `all` if it is false.
    pub(super) fn seek(&mut self, items: Argument<'a>, sought: bool) -> Fallible<Expr> {
        let answer = self.draft.variable("");
        let mut statements = vec![self.set(answer, self.boolean(!sought))];
        statements.extend(self.each(items, &mut |this, item, loops| {
            let found =
                vec![this.set(answer, this.boolean(sought)), this.stmt(StmtKind::Break(loops))];
            Ok(vec![this.when(if sought { item } else { this.not(item) }, found)])
        })?);
        Ok(self.after(statements, self.read(answer)))
    }

    /// `min` or `max` of one iterable. An item replaces the best so far if its key is `better`.
    pub(super) fn extreme(
        &mut self,
        items: Argument<'a>,
        better: CompareOp,
        arguments: &mut Arguments<'a>,
    ) -> Fallible<Expr> {
        let [found, best, best_key] = [(); 3].map(|()| self.draft.variable(""));
        let mut statements = vec![
            self.set(found, self.boolean(false)),
            self.set(best, self.int(0)),
            self.set(best_key, self.int(0)),
        ];
        let default = match arguments.keyword("default") {
            Some(default) => {
                self.argument(default).map(|default| self.keep(default, &mut statements))?
            }
            None => self.fail("there is no item to take the least or greatest of; give a default="),
        };
        let key = arguments.function("key")?;
        statements.extend(self.each(items, &mut |this, item, _| {
            let mut body = Vec::new();
            let item = this.keep(item, &mut body);
            let key = this.apply(key, item.clone())?;
            let key = this.keep(key, &mut body);
            let beats = this.compared(better, key.clone(), this.read(best_key));
            let test =
                this.node(ExprKind::Or(Box::new(this.not(this.read(found))), Box::new(beats)));
            body.push(this.when(
                test,
                vec![
                    this.set(found, this.boolean(true)),
                    this.set(best, item),
                    this.set(best_key, key),
                ],
            ));
            Ok(body)
        })?);
        Ok(self.after(statements, self.choice(self.read(found), self.read(best), default)))
    }

    /// Sorts `list` in place, by the `key=` and `reverse=` of `arguments`, and gives it.
    pub(super) fn sort(&mut self, list: Expr, arguments: &mut Arguments<'a>) -> Fallible<Expr> {
        let descending = arguments
            .keyword("reverse")
            .map_or(Ok(self.boolean(false)), |reverse| self.argument(reverse))?;
        let Some(key) = arguments.function("key")? else {
            return Ok(
                self.routine(Routine::Sort, vec![list, self.constant(Constant::None), descending])
            );
        };
        let mut statements = Vec::new();
        let list = self.keep(list, &mut statements);
        let keys = self.each(Argument::Lowered(list.clone()), &mut |this, item, _| {
            this.apply(Some(key), item).and_then(|key| this.emit(key, 1))
        })?;
        let sort =
            self.routine(Routine::Sort, vec![list, self.node(ExprKind::Collect(keys)), descending]);
        Ok(self.after(statements, sort))
    }

    /// Calls a function that was given as an argument. `None` is the identity.
    fn apply(&mut self, function: Option<&'a Syntax>, item: Expr) -> Fallible<Expr> {
        let Some(function) = function.filter(|function| !self.is_none(function)) else {
            return Ok(item);
        };
        self.within(locate(function), 1, |this| {
            let parameters =
                function.as_lambda_expr().and_then(|lambda| lambda.parameters.as_ref());
            let (Syntax::Lambda(lambda), Some([parameter])) =
                (function, parameters.filter(|all| all.len() == 1).map(|all| &all.args[..]))
            else {
                return this.dispatch(function, Arguments::new("", vec![Argument::Lowered(item)]));
            };
            let outer = this.scope;
            this.open_scope(outer);
            let local = this.declare_local(parameter.name().as_str());
            let bind = this.stmt(StmtKind::Assign(this.local_target(local)?, item));
            let value = this.expr(&lambda.body)?;
            this.scope = outer;
            Ok(this.after([this.renew(&[local]), vec![bind]].concat(), value))
        })
    }
}
