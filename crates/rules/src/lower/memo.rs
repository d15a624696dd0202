//! Finds each dictionary that does for one helper just what `@cache` would, and writes that instead.

use std::cell::Cell;

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};

use super::entry::ENTRIES;
use super::helper::is_constant;
use super::idioms::decorate;
use super::reach;
use super::survey::{Survey, definition, is_main_guard, name_called, name_of};

const CACHE: &str = "from functools import cache as __memo__\n__memo__";

pub(super) fn rewrite(module: &mut Vec<Stmt>) {
    for at in 0..module.len() {
        let found = of_module(module, at).or_else(|| of_default(module, at));
        if let Some(cached) = found.and_then(|(rest, user, memo)| cached(rest, user, memo)) {
            *module = cached;
        }
    }
}

/// The module without a dictionary, the place of its only user, and the statement that makes it.
type Taken = (Vec<Stmt>, usize, Stmt);

fn is_plain_dict(value: &Expr) -> bool {
    match value {
        Expr::Dict(dict) => dict
            .iter()
            .all(|item| item.key.as_ref().is_some_and(is_constant) && is_constant(&item.value)),
        Expr::Call(call) => name_called(value) == Some("dict") && call.arguments.is_empty(),
        _ => false,
    }
}

/// `memo = {}` before a helper.
fn of_module(module: &[Stmt], at: usize) -> Option<Taken> {
    let (name, _) = definition(&module[at]).filter(|made| is_plain_dict(made.1))?;
    let mut users = (0..module.len()).filter(|&other| {
        let survey = Survey::of_block([&module[other]]);
        other != at && (survey.binds(name) || survey.mentioned.contains(&name))
    });
    let user = users.next().filter(|_| users.next().is_none())?;
    let (mut rest, (range, node_index)) = (module.to_vec(), Default::default());
    let memo = std::mem::replace(&mut rest[at], Stmt::Pass(ast::StmtPass { range, node_index }));
    Some((rest, user, memo))
}

/// `memo={}` as the last parameter of a helper, which nothing but the helper itself passes.
fn of_default(module: &[Stmt], at: usize) -> Option<Taken> {
    let def = module[at].as_function_def_stmt()?;
    let (last, place) = (def.parameters.args.last()?, def.parameters.len() - 1);
    let value = last.default().filter(|value| is_plain_dict(value))?;
    let (helper, name) = (def.name.as_str(), last.name().as_str());
    let mut rest = module.to_vec();
    let calls =
        Calls { helper, name, place, without_memo: Cell::new(0), is_inside: Cell::new(false) };
    for (index, statement) in rest.iter_mut().enumerate() {
        calls.is_inside.set(index == at);
        calls.visit_stmt(statement);
    }
    let mentions = Survey::of_block(module).mentioned.iter().filter(|it| **it == helper).count();
    (def.parameters.index(name)? == place && calls.without_memo.get() == mentions).then_some(())?;
    rest[at].as_function_def_stmt_mut()?.parameters.args.pop();
    let (range, ctx, node_index) = (last.range, ast::ExprContext::Store, Default::default);
    let target = ast::ExprName { id: name.into(), ctx, range, node_index: node_index() };
    let (targets, value) = ([target.into()].into(), Box::new(value.clone()));
    Some((rest, at, ast::StmtAssign { targets, value, range, node_index: node_index() }.into()))
}

/// Takes the dictionary out of a helper's calls of itself, and counts the calls that then give none.
struct Calls<'a> {
    helper: &'a str,
    /// The parameter, and its place.
    name: &'a str,
    place: usize,
    is_inside: Cell<bool>,
    without_memo: Cell<usize>,
}

impl Transformer for Calls<'_> {
    fn visit_stmt(&self, statement: &mut Stmt) {
        // A survey does not look into these either.
        if !(statement.is_raise_stmt() || is_main_guard(statement)) {
            transformer::walk_stmt(self, statement);
        }
    }

    fn visit_expr(&self, expr: &mut Expr) {
        if name_called(expr) == Some(self.helper)
            && let Expr::Call(ast::ExprCall { arguments, .. }) = expr
            && !arguments.args.iter().any(Expr::is_starred_expr)
        {
            let is_memo = |it: &Expr| self.is_inside.get() && name_of(it) == Some(self.name);
            if arguments
                .args
                .get(self.place..)
                .is_some_and(|last| matches!(last, [it] if is_memo(it)))
            {
                arguments.args = arguments.args[..self.place].into();
            }
            let is_kept = |it: &&ast::Keyword| {
                !(it.arg.as_ref().is_some_and(|name| name == self.name) && is_memo(&it.value))
            };
            arguments.keywords = arguments.keywords.iter().filter(is_kept).cloned().collect();
            let is_without = arguments.find_argument_value(self.name, self.place).is_none();
            self.without_memo.update(|count| count + usize::from(is_without));
        }
        transformer::walk_expr(self, expr);
    }
}

/// The module with its helper at `user` under `@cache`, if that changes nothing.
fn cached(mut module: Vec<Stmt>, user: usize, made: Stmt) -> Option<Vec<Stmt>> {
    if !acts_as_cache(&module[user], definition(&made)?.0) {
        return None;
    }
    let cache = ruff_python_parser::parse_module(CACHE).ok()?;
    let [import, Stmt::Expr(cache)] = &cache.syntax().body[..] else { return None };
    let def = module[user].as_function_def_stmt_mut()?;
    // Each call then starts from the dictionary as it is written, and the cache remembers.
    def.body.insert(0, made);
    decorate(def, &cache.value);
    let helper = def.name.clone();
    module.push(import.clone());
    reach::is_settled_when_called(&module, &helper).then_some(module)
}

fn acts_as_cache(user: &Stmt, name: &str) -> bool {
    let Stmt::FunctionDef(def) = user else { return false };
    let (whole, survey) = (Survey::of_block([user]), Survey::of_block(&def.body));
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
    is_plain && memo.stores > 0 && memo.uses == uses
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
