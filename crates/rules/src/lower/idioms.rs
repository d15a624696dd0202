//! Rewrites three idioms of a module in terms of what rules have, before anything else reads it.

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use ruff_text_size::Ranged;

use super::entry::ENTRIES;
use super::helper::is_constant;
use super::scope::{Binding, imported};
use super::survey::{Survey, definition, name_called, name_of};

const CACHE: &str = "from functools import cache as __memo__\n__memo__";

pub(super) fn rewrite(module: impl IntoIterator<Item = Stmt>) -> Vec<Stmt> {
    let mut module: Vec<Stmt> = module.into_iter().flat_map(without_fallback).collect();
    for at in 0..module.len() {
        if let Some(def) = cached_by_call(&module[..at], &module[at]) {
            module[at] = Stmt::FunctionDef(def);
        }
    }
    for at in 0..module.len() {
        if let Some(user) = memoised(&module, at)
            && let Ok(cache) = ruff_python_parser::parse_module(CACHE)
            && let [import, Stmt::Expr(cache)] = &cache.syntax().body[..]
        {
            // Each call then starts from the dictionary as it is written, and the cache remembers.
            let memo = std::mem::replace(&mut module[at], import.clone());
            if let Stmt::FunctionDef(def) = &mut module[user] {
                def.body.insert(0, memo);
                decorate(def, &cache.value);
            }
        }
    }
    module
}

/// A `try` around imports that cannot fail is just those imports.
fn without_fallback(statement: Stmt) -> Vec<Stmt> {
    let is_known = |import: &Stmt| {
        let names = imported(import);
        !names.is_empty() && names.iter().all(|name| !matches!(name.1, Binding::Foreign(_)))
    };
    match statement {
        Stmt::Try(attempt) if attempt.body.iter().all(is_known) => {
            attempt.body.into_iter().chain(attempt.orelse).chain(attempt.finalbody).collect()
        }
        other => vec![other],
    }
}

fn decorate(def: &mut ast::StmtFunctionDef, decorator: &Expr) {
    let (range, node_index) = (def.range, Default::default());
    def.decorator_list.push(ast::Decorator { range, node_index, expression: decorator.clone() });
}

/// The `def` that `g = cache(f)` amounts to.
fn cached_by_call(before: &[Stmt], statement: &Stmt) -> Option<ast::StmtFunctionDef> {
    let (name, Expr::Call(call)) = definition(statement)? else { return None };
    let maker = call.func.as_call_expr().map_or(&call.func, |call| &call.func);
    let maker = name_of(maker).or_else(|| Some(maker.as_attribute_expr()?.attr.as_str()))?;
    let ("cache" | "lru_cache", [Expr::Name(function)]) = (maker, &call.arguments.args[..]) else {
        return None;
    };
    let binder = before.iter().rfind(|line| Survey::of_block([*line]).binds(&function.id))?;
    let mut def = binder.as_function_def_stmt()?.clone();
    (def.name.id, def.range) = (name.into(), statement.range());
    decorate(&mut def, &call.func);
    let mut defaults = def.parameters.iter().filter_map(|parameter| parameter.default());
    defaults.all(is_constant).then_some(())?;
    Some(def)
}

/// If this statement makes a dictionary that does for one helper just what `@cache` would, the
/// place of that helper.
fn memoised(module: &[Stmt], at: usize) -> Option<usize> {
    let (name, value) = definition(&module[at])?;
    match value {
        Expr::Dict(dict) => dict
            .iter()
            .all(|item| item.key.as_ref().is_some_and(is_constant) && is_constant(&item.value)),
        _ => name_called(value) == Some("dict") && value.as_call_expr()?.arguments.is_empty(),
    }
    .then_some(())?;
    let mut users = (0..module.len()).filter(|&other| {
        let survey = Survey::of_block([&module[other]]);
        other != at && (survey.binds(name) || survey.mentioned.contains(&name))
    });
    let user = users.next().filter(|_| users.next().is_none())?;
    let def = module[user].as_function_def_stmt()?;
    let (whole, survey) = (Survey::of_block([&module[user]]), Survey::of_block(&def.body));
    let arguments: Vec<&str> = def.parameters.iter().map(|it| it.name().as_str()).collect();
    let mut memo = Memo { name, arguments, alias: None, stores: 0, uses: 0 };
    let bindings = |name| survey.bound.iter().filter(|bound| bound.0 == name).count();
    let mut keys = def.body.iter().filter_map(definition);
    memo.alias = keys.find(|key| memo.is_key(key.1) && bindings(key.0) == 1).map(|key| key.0);
    memo.block(&def.body, None);
    let is_plain = def.decorator_list.is_empty()
        && !ENTRIES.contains(&def.name.as_str())
        && !survey.yields
        && survey.globals.is_empty()
        && survey.shared.is_empty()
        && memo.arguments.iter().all(|argument| !survey.binds(argument));
    let uses = whole.mentioned.iter().filter(|mentioned| **mentioned == name).count();
    (is_plain && memo.stores > 0 && memo.uses == uses).then_some(user)
}

/// Counts the uses of a dictionary after which a helper at once returns its entry for the
/// arguments. If there are no others, a later call gives what the first one gave.
struct Memo<'a> {
    name: &'a str,
    arguments: Vec<&'a str>,
    /// A variable that holds the key.
    alias: Option<&'a str>,
    stores: usize,
    uses: usize,
}

impl Memo<'_> {
    fn is_key(&self, key: &Expr) -> bool {
        let items = key.as_tuple_expr().map_or(std::slice::from_ref(key), |tuple| &tuple.elts);
        // `k` and `(k,)` would be two keys.
        let is_whole = key.is_tuple_expr() != (items.len() == 1);
        is_whole && items.iter().map(name_of).eq(self.arguments.iter().copied().map(Some))
            || self.alias.is_some() && name_of(key) == self.alias
    }

    fn is_entry(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Subscript(it) if name_of(&it.value) == Some(self.name) && self.is_key(&it.slice))
    }

    /// `after` is the statement that runs when the block ends.
    fn block(&mut self, body: &[Stmt], after: Option<&Stmt>) {
        for (at, statement) in body.iter().enumerate() {
            let next = body.get(at + 1).or(after);
            match statement {
                Stmt::Return(_) => {
                    self.uses +=
                        usize::from(returned(statement).is_some_and(|it| self.is_entry(it)))
                }
                Stmt::Assign(assign) if assign.targets.iter().any(|it| self.is_entry(it)) => {
                    let is_stored = |result: &Expr| {
                        let mut names = assign.targets.iter().chain([&*assign.value]);
                        self.is_entry(result)
                            || (result.is_name_expr() || result.is_literal_expr())
                                && names.any(|it| ComparableExpr::from(it) == result.into())
                    };
                    let is_proper = usize::from(next.and_then(returned).is_some_and(is_stored));
                    (self.stores, self.uses) = (self.stores + is_proper, self.uses + is_proper);
                }
                Stmt::If(branch) => {
                    if let Expr::Compare(test) = &*branch.test
                        && let ([op], [memo]) = (&test.ops[..], &test.comparators[..])
                        && name_of(memo) == Some(self.name)
                        && self.is_key(&test.left)
                    {
                        let if_found = match (op, &branch.elif_else_clauses[..]) {
                            (CmpOp::In, _) => branch.body.first(),
                            (CmpOp::NotIn, []) => next,
                            _ => None,
                        };
                        let result = if_found.and_then(returned);
                        self.uses += usize::from(result.is_some_and(|it| self.is_entry(it)));
                    }
                    self.block(&branch.body, next);
                    branch.elif_else_clauses.iter().for_each(|it| self.block(&it.body, next));
                }
                Stmt::For(ast::StmtFor { body, .. }) | Stmt::While(ast::StmtWhile { body, .. }) => {
                    self.block(body, None)
                }
                _ => {}
            }
        }
    }
}

fn returned(statement: &Stmt) -> Option<&Expr> {
    statement.as_return_stmt()?.value.as_deref()
}
