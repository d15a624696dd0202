//! `moves`, `goal` and `start`: the functions that are called with a position.

use grundy_notation::closest;
use itertools::Itertools;

use super::function::Definition;
use super::scope::Binding;
use super::survey::{Binder, Survey};
use super::{Lowerer, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{BinaryOp, Expr, ExprKind, FunctionId, Role, Routine, Stmt, StmtKind};
use crate::walk::any_statement;

pub(super) const ENTRIES: [&str; 3] = ["moves", "goal", "start"];

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    /// As it is written, without quotes. That of `*heaps` is one of the whole tuple.
    pub annotation: Option<String>,
}

impl<'a> Lowerer<'a> {
    /// The function of this name, as it is called with a position. If it has `*heaps`, it takes
    /// `arity` arguments; else it takes its positional ones.
    pub(super) fn entry(&mut self, name: &'a str, arity: usize) -> Fallible<Option<usize>> {
        let definition = match self.find(name, self.module_scope) {
            Some(Binding::Function(index)) if self.definitions[index].standing.is_none() => {
                self.definitions[index].clone()
            }
            _ => return Ok(None),
        };
        let parameters = match definition.rest() {
            Some(rest) => vec![rest; arity],
            None => definition.parameters[..definition.positional()].to_vec(),
        };
        if parameters.is_empty() {
            let fault = Fault::new(format!("`{name}` must take the position as its arguments"));
            return Err(fault.help(format!("write `def {name}(n):`")).at(definition.location));
        }
        let entry = Definition { name, parameters, is_entry: true, is_cached: false, ..definition };
        self.definitions.push(entry);
        Ok(Some(self.definitions.len() - 1))
    }

    /// The entry with only its first `count` arguments, if the others have defaults.
    pub(super) fn shortened(&mut self, index: usize, count: usize) -> usize {
        let mut entry = self.definitions[index].clone();
        let others = entry.parameters.split_off(count.min(entry.parameters.len()));
        if others.is_empty() || others.iter().any(|name| entry.default(name).is_none()) {
            return index;
        }
        self.definitions.push(entry);
        self.definitions.len() - 1
    }

    /// `moves` without those arguments that have a default and that no move gives, as `S` in
    /// `moves(n, S=(1, 3, 4))`.
    pub(super) fn without_constants(&mut self, index: usize) -> Fallible<usize> {
        let definition = self.definitions[index].clone();
        let [_, .., last] = definition.parameters[..] else { return Ok(index) };
        if definition.default(last).is_none() {
            return Ok(index);
        }
        let (moves, mut sizes) = (self.function(index, Role::Moves)?, Vec::new());
        let body = self.functions[moves].as_ref().map_or(&[][..], |moves| &moves.body);
        any_statement(body, &mut |statement| {
            match &statement.kind {
                StmtKind::Move { leaves, .. } => add_sizes(leaves, &mut sizes),
                StmtKind::Delegate { .. } => sizes.push(None),
                _ => {}
            }
            false
        });
        if let Ok(&Some(size)) = sizes.iter().all_equal_value() {
            return Ok(self.shortened(index, size));
        }
        // The prover opens the file a second time.
        if !sizes.contains(&Some(definition.parameters.len())) && self.open.is_empty() {
            self.budget.warn(format_args!(
                "{}: `{last}` is a part of the position in spite of its default; if it is a \
                 constant, write `*, ` before it",
                self.source.cite(definition.location)
            ));
        }
        Ok(index)
    }

    /// Gives values to those parameters of an entry that are not among its arguments.
    pub(super) fn open_position(&mut self, definition: &Definition<'a>) -> Fallible<Vec<Stmt>> {
        let (mut statements, mut values) = (Vec::new(), Vec::new());
        let Some(syntax) = definition.syntax else { return Ok(statements) };
        if let Some(rest) = definition.rest() {
            let arguments: Vec<Expr> =
                (0..definition.parameters.len()).map(|at| self.read(at)).collect();
            let mut whole = match arguments.len() {
                1 => self.routine(Routine::Arguments, arguments),
                _ => self.node(ExprKind::Tuple(arguments)),
            };
            if definition.positional() > 0 {
                let mut items = self.unpack(whole, definition.positional(), true, &mut statements);
                whole = self.routine(Routine::Seal, items.split_off(definition.positional()));
                values.extend(syntax.iter().map(|parameter| parameter.name().as_str()).zip(items));
            }
            values.push((rest, whole));
        }
        let given = if definition.rest().is_some() {
            definition.positional()
        } else {
            definition.parameters.len()
        };
        for name in syntax.iter_non_variadic_params().skip(given).map(|it| it.name().as_str()) {
            let default = definition.default(name).ok_or_else(|| {
                Fault::new(format!("a position cannot give the keyword-only argument `{name}`"))
                    .help("give it a default, or leave the `*` out")
            })?;
            values.push((name, self.argument(default)?));
        }
        for (name, value) in values {
            let local = self.declare_local(name);
            statements.push(self.stmt(StmtKind::Assign(self.local_target(local)?, value)));
        }
        Ok(statements)
    }

    pub(super) fn lower_moves(&mut self, index: usize) -> Fallible<FunctionId> {
        let moves = self.function(index, Role::Moves)?;
        let makes_moves = self.functions[moves].as_ref().is_some_and(|function| {
            any_statement(&function.body, &mut |statement| {
                matches!(statement.kind, StmtKind::Move { .. } | StmtKind::Delegate { .. })
            })
        });
        if !makes_moves && !self.definitions[index].is_generator() {
            let fault = Fault::new("`moves` never yields a move").help(
                "write `yield` before each position that a move leaves, or return a list of them",
            );
            return Err(fault.at(self.definitions[index].location));
        }
        Ok(moves)
    }

    pub(super) fn lower_plain_entry(&mut self, index: usize) -> Fallible<FunctionId> {
        let definition = &self.definitions[index];
        if definition.is_generator() {
            let fault =
                Fault::new(format!("`{}` must return its answer, not yield it", definition.name));
            return Err(fault.help("write `return`").at(definition.location));
        }
        self.function(index, Role::Plain)
    }

    pub(super) fn parameters(&self, index: usize) -> Vec<Parameter> {
        let definition = &self.definitions[index];
        let text = |annotation| self.source.text(locate(annotation)).trim_matches(['"', '\'']);
        let annotation = |name: &str| match &definition.syntax?.vararg {
            Some(rest) => Some(format!("tuple[{}, ...]", rest.annotation().map_or("int", text))),
            None => definition.syntax?.find(name)?.annotation().map(|it| text(it).to_owned()),
        };
        let parameter =
            |&name: &&str| Parameter { name: name.into(), annotation: annotation(name) };
        definition.parameters.iter().map(parameter).collect()
    }
}

/// Adds how many coordinates each position has that a move leaves, where the text shows it.
fn add_sizes(leaves: &Expr, sizes: &mut Vec<Option<usize>>) {
    match &leaves.kind {
        ExprKind::List(parts) => parts.iter().for_each(|part| add_sizes(part, sizes)),
        ExprKind::Conditional { then, otherwise, .. } => {
            [then, otherwise].into_iter().for_each(|either| add_sizes(either, sizes))
        }
        ExprKind::Tuple(items) if items.len() > 1 => sizes.push(Some(items.len())),
        // Only these two operators can give a tuple.
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Multiply, ..) => sizes.push(None),
        ExprKind::Int(_) | ExprKind::Binary(..) => sizes.push(Some(1)),
        _ => sizes.push(None),
    }
}

/// The error for a module, of which this is the survey, that defines no `moves`.
pub(super) fn no_moves(module: &Survey) -> Fault {
    let fault = Fault::new("there is no function `moves`");
    if module.bound.iter().any(|bound| matches!(bound, ("moves", Binder::Assignment))) {
        return fault.help("`moves` is assigned as a variable; write `def moves(n):` instead");
    }
    let functions = module.bound.iter().filter_map(|&(name, binder)| match binder {
        Binder::Def(def) => Some((name, locate(def))),
        Binder::Lambda(lambda) => Some((name, locate(lambda))),
        _ => None,
    });
    let mut functions = functions.collect::<Vec<_>>().into_iter();
    let names = || functions.clone().map(|function| function.0);
    let meant = closest("moves", names())
        .or_else(|| names().find(|name| ["move", "option"].iter().any(|word| name.contains(word))));
    match functions.find(|function| Some(function.0) == meant) {
        Some(("moves", location)) => fault.help("this `def` never runs").at(location),
        Some((name, location)) => fault.help(format!("rename `{name}` to `moves`")).at(location),
        None => {
            fault.help("write `def moves(n):`, and in it `yield` each position that a move leaves")
        }
    }
}
