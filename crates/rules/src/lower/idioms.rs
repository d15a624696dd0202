//! Rewrites a few idioms of a module in terms of what rules have, before anything else reads it.

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::helper::is_constant;
use super::memo;
use super::scope::{Binding, imported};
use super::survey::{Survey, definition, name_of};

pub(super) fn rewrite(module: impl IntoIterator<Item = Stmt>) -> Vec<Stmt> {
    let mut module: Vec<Stmt> = module.into_iter().flat_map(without_fallback).collect();
    for at in 0..module.len() {
        if let Some(def) = cached_by_call(&module[..at], &module[at]) {
            module[at] = Stmt::FunctionDef(def);
        }
    }
    memo::rewrite(&mut module);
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

pub(super) fn decorate(def: &mut ast::StmtFunctionDef, decorator: &Expr) {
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
