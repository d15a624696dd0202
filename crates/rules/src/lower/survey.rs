//! What a body of Python binds and mentions, found before it is lowered.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::FxHashSet;

use super::library::is_changer;

/// The built-ins that read their first argument to its end, or as far as they ever will.
const CONSUMERS: [&str; 11] =
    ["all", "any", "dict", "frozenset", "list", "max", "min", "set", "sorted", "sum", "tuple"];

/// How a name is bound.
#[derive(Clone, Copy)]
pub(super) enum Binder<'a> {
    Assignment,
    /// By `:=`, in the middle of an expression.
    Walrus,
    /// To another name or an attribute, which may be a function.
    Alias(&'a Expr),
    Def(&'a ast::StmtFunctionDef),
    Lambda(&'a ast::ExprLambda),
}

#[derive(Default)]
pub(super) struct Survey<'a> {
    /// The names of this scope, but not of the functions and comprehensions in it.
    pub bound: Vec<(&'a str, Binder<'a>)>,
    /// Those of them that are bound inside an `if` or a loop.
    pub conditional: Vec<&'a str>,
    /// The names that this scope declares `global`.
    pub globals: Vec<&'a str>,
    /// The names that this scope declares `nonlocal`.
    nonlocals: Vec<&'a str>,
    /// Those, and the ones that functions in it declare so and do not find on the way here.
    pub shared: Vec<&'a str>,
    /// The variables of the module that functions assign, however deep.
    pub assigned_globals: Vec<&'a str>,
    pub imports: Vec<&'a Stmt>,
    /// Every name that is read, however deep, unless an inner scope has its own.
    pub mentioned: Vec<&'a str>,
    /// The names that are called, or are given as `key=`.
    pub called: Vec<&'a str>,
    /// For each place that may change a container, the variable of this scope that holds it, or "".
    pub changed: Vec<&'a str>,
    pub yields: bool,
    /// How many generator expressions, `map`s and `filter`s may run later than they are made.
    pub kept_streams: isize,
    blocks: usize,
}

impl<'a> Survey<'a> {
    pub fn of_block(body: impl IntoIterator<Item = &'a Stmt>) -> Self {
        let mut survey = Self::default();
        body.into_iter().for_each(|statement| survey.visit_stmt(statement));
        survey
    }

    pub fn of_expr(expr: &'a Expr) -> Self {
        let mut survey = Self::default();
        survey.visit_expr(expr);
        survey
    }

    pub fn binds(&self, name: &str) -> bool {
        self.bound.iter().any(|bound| bound.0 == name)
    }

    fn bind(&mut self, name: &'a str, binder: Binder<'a>) {
        if self.globals.contains(&name) {
            self.assigned_globals.push(name);
            return self.mentioned.push(name);
        }
        if self.nonlocals.contains(&name) {
            return;
        }
        self.bound.push((name, binder));
        self.conditional.extend((self.blocks > 0).then_some(name));
    }

    /// Takes over what an inner scope needs from this one.
    fn enclose(&mut self, inner: &Self, own: impl IntoIterator<Item = &'a str>) {
        let own: FxHashSet<&str> = own.into_iter().collect();
        let is_free = |name: &&&str| !own.contains(**name);
        self.mentioned.extend(inner.mentioned.iter().filter(is_free));
        self.called.extend(inner.called.iter().filter(is_free));
        self.shared.extend(inner.shared.iter().filter(is_free));
        self.assigned_globals.extend(&inner.assigned_globals);
        self.changed.extend(inner.changed.first().map(|_| ""));
        self.kept_streams += inner.kept_streams;
    }

    fn function(&mut self, parameters: Option<&'a ast::Parameters>, body: Self) {
        parameters.inspect(|parameters| self.visit_parameters(parameters));
        let parameters =
            parameters.into_iter().flatten().map(|parameter| parameter.name().as_str());
        self.enclose(&body, body.bound.iter().map(|bound| bound.0).chain(parameters));
    }

    fn comprehension(&mut self, items: &[&'a Expr], clauses: &'a [ast::Comprehension]) {
        let (mut targets, mut inner) = (Self::default(), Self::default());
        for (index, clause) in clauses.iter().enumerate() {
            if index == 0 { &mut *self } else { &mut inner }.visit_expr(&clause.iter);
            targets.visit_expr(&clause.target);
            clause.ifs.iter().for_each(|test| inner.visit_expr(test));
        }
        items.iter().for_each(|item| inner.visit_expr(item));
        inner.mentioned.append(&mut targets.mentioned);
        // A `:=` in a comprehension assigns in the scope around it.
        inner.bound.iter().for_each(|&(name, binder)| self.bind(name, binder));
        self.enclose(&inner, targets.bound.iter().map(|bound| bound.0));
    }

    fn consume(&mut self, items: &Expr) {
        self.kept_streams -= isize::from(is_stream(items));
    }
}

pub(super) fn name_of(expr: &Expr) -> Option<&str> {
    expr.as_name_expr().map(|name| name.id.as_str())
}

/// The name that an expression calls, if it is such a call.
pub(super) fn name_called(expr: &Expr) -> Option<&str> {
    name_of(&expr.as_call_expr()?.func)
}

fn is_stream(expr: &Expr) -> bool {
    expr.is_generator_expr() || matches!(name_called(expr), Some("map" | "filter"))
}

/// Of `+=` and the like with a number, only `*=` means something to a container.
pub(super) fn may_change_in_place(assign: &ast::StmtAugAssign) -> bool {
    assign.op == ast::Operator::Mult || !assign.value.is_number_literal_expr()
}

/// The name and the value of `name = value`.
pub(super) fn definition(statement: &Stmt) -> Option<(&str, &Expr)> {
    match statement {
        Stmt::Assign(assign) if let [target] = &assign.targets[..] => {
            Some((name_of(target)?, &assign.value))
        }
        Stmt::AnnAssign(assign) => name_of(&assign.target).zip(assign.value.as_deref()),
        _ => None,
    }
}

/// `if __name__ == "__main__":`, which does not run when a file is used as rules.
pub(super) fn is_main_guard(statement: &Stmt) -> bool {
    let Stmt::If(ast::StmtIf { test, elif_else_clauses, .. }) = statement else { return false };
    let Expr::Compare(ast::ExprCompare { left, ops, comparators, .. }) = &**test else {
        return false;
    };
    elif_else_clauses.is_empty()
        && ops[..] == [ast::CmpOp::Eq]
        && [left, &comparators[0]].into_iter().any(|side| name_of(side) == Some("__name__"))
}

impl<'a> Visitor<'a> for Survey<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(def) => {
                self.bind(def.name.as_str(), Binder::Def(def));
                def.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.function(Some(&def.parameters), Self::of_block(&def.body));
            }
            Stmt::ClassDef(class) => {
                self.bind(class.name.as_str(), Binder::Assignment);
                self.enclose(&Self::of_block(&class.body), []);
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.imports.push(statement),
            Stmt::Global(global) => {
                self.globals.extend(global.names.iter().map(|name| name.as_str()))
            }
            Stmt::Nonlocal(outer) => {
                for list in [&mut self.nonlocals, &mut self.shared, &mut self.mentioned] {
                    list.extend(outer.names.iter().map(|name| name.as_str()));
                }
            }
            // An exception is never built, since nothing can catch it.
            Stmt::Raise(_) => {}
            Stmt::Assert(assert) => self.visit_expr(&assert.test),
            _ if is_main_guard(statement) => {}
            _ if let Some((name, value)) = definition(statement) => {
                self.visit_expr(value);
                self.bind(
                    name,
                    match value {
                        Expr::Lambda(lambda) => Binder::Lambda(lambda),
                        Expr::Name(_) | Expr::Attribute(_) => Binder::Alias(value),
                        _ => Binder::Assignment,
                    },
                );
            }
            _ => {
                match statement {
                    Stmt::For(repeat) => self.consume(&repeat.iter),
                    Stmt::AugAssign(assign) => {
                        let name = name_of(&assign.target);
                        self.mentioned.extend(name);
                        self.changed.extend(name.filter(|_| may_change_in_place(assign)));
                    }
                    _ => {}
                }
                visitor::walk_stmt(self, statement);
            }
        }
    }

    fn visit_body(&mut self, body: &'a [Stmt]) {
        self.blocks += 1;
        visitor::walk_body(self, body);
        self.blocks -= 1;
    }

    fn visit_pattern(&mut self, pattern: &'a ast::Pattern) {
        if let ast::Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | ast::Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | ast::Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.bind(name.as_str(), Binder::Assignment);
        }
        visitor::walk_pattern(self, pattern);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.kept_streams += isize::from(is_stream(expr));
        let changed = match expr {
            Expr::Attribute(method) if is_changer(&method.attr) => Some(&method.value),
            Expr::Subscript(item) if !item.ctx.is_load() => Some(&item.value),
            _ => None,
        };
        self.changed.extend(changed.map(|container| name_of(container).unwrap_or("")));
        match expr {
            Expr::Name(name) if name.ctx.is_load() => self.mentioned.push(name.id.as_str()),
            Expr::Name(name) => self.bind(name.id.as_str(), Binder::Assignment),
            Expr::Named(named) if let Some(name) = name_of(&named.target) => {
                self.bind(name, Binder::Walrus);
                self.visit_expr(&named.value);
            }
            Expr::Lambda(lambda) => {
                self.function(lambda.parameters.as_deref(), Self::of_expr(&lambda.body));
            }
            Expr::Generator(ast::ExprGenerator { elt, generators, .. })
            | Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. }) => {
                self.comprehension(&[elt], generators);
            }
            Expr::DictComp(ast::ExprDictComp { key, value, generators, .. }) => {
                let items: Vec<&Expr> = key.as_deref().into_iter().chain([&**value]).collect();
                self.comprehension(&items, generators);
            }
            Expr::Call(ast::ExprCall { func, arguments, .. }) => {
                self.called.extend(name_of(func));
                self.called
                    .extend(arguments.find_keyword("key").and_then(|key| name_of(&key.value)));
                if name_of(func).is_some_and(|name| CONSUMERS.contains(&name))
                    || func.as_attribute_expr().is_some_and(|method| &method.attr == "join")
                {
                    arguments.args.first().inspect(|items| self.consume(items));
                }
                visitor::walk_expr(self, expr);
            }
            _ => {
                self.yields |= matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_));
                visitor::walk_expr(self, expr);
            }
        }
    }
}
