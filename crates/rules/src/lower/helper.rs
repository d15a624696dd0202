//! Calls of functions that are written in Python. One that is passed a function gets a version of
//! its own, in which the parameter stands for that function.

use ruff_python_ast::Expr as Syntax;

use super::arguments::{Argument, Arguments};
use super::function::{Body, Definition};
use super::scope::Binding;
use super::{Lowerer, Passed, library, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{
    Builtin, CompareOp, Constant, Expr, ExprKind, FunctionId, Role, Routine, Stmt, StmtKind, Target,
};

impl<'a> Lowerer<'a> {
    /// A call as an expression.
    pub(super) fn call_helper(&mut self, index: usize, arguments: Arguments<'a>) -> Fallible<Expr> {
        let definition = self.definitions[index].clone();
        let role = if definition.is_generator() { Role::Generator } else { Role::Plain };
        let (before, function, values) = self.prepare_call(index, role, arguments.clone())?;
        let call = self.after_any(before, self.node(ExprKind::Call(function, values)));
        let Some(standing) = definition.standing else { return Ok(call) };
        let otherwise = match standing.earlier {
            Some(earlier) => {
                self.within(self.location, 1, |this| this.call_helper(earlier, arguments))?
            }
            None => self.fail(&format!("the `def` of `{}` has not run", definition.name)),
        };
        let latest = self.routine(Routine::Global(standing.latest), vec![]);
        let test = self.compared(CompareOp::Equal, latest, self.int(index as i64));
        Ok(self.choice(test, call, otherwise))
    }

    /// Calls the prelude's function of this name.
    pub(super) fn call_prelude(&mut self, name: &str, arguments: Arguments<'a>) -> Fallible<Expr> {
        let def = library::prelude().find(|def| &def.name == name).expect("the prelude has it");
        let (scope, body) = (self.prelude_scope(), Body::Block(&def.body));
        let name = def.name.trim_start_matches('_');
        let definition = Definition::new(name, Some(&def.parameters), body, scope, self.location);
        self.definitions.push(Definition { site: Some(self.location), ..definition });
        self.call_helper(self.definitions.len() - 1, arguments)
    }

    /// The statements to run first, the function, and all of its arguments.
    pub(super) fn prepare_call(
        &mut self,
        index: usize,
        role: Role,
        mut given: Arguments<'a>,
    ) -> Fallible<(Vec<Stmt>, FunctionId, Vec<Expr>)> {
        let definition = self.definitions[index].clone();
        given.function = definition.name;
        let early = if given.has_star() { 1 } else { given.positional.len().max(1) };
        let mut before = self.in_order(&mut given, early)?;
        self.spread(&definition, &mut given, &mut before)?;
        let called = definition.survey().called;
        let (mut arguments, mut passed) = (Vec::new(), Vec::new());
        for (place, &name) in definition.parameters.iter().enumerate() {
            let argument = if Some(name) == definition.rest() {
                let rest = self.list_of(std::mem::take(&mut given.positional))?;
                Some(Argument::Lowered(self.seal(rest)))
            } else if place >= definition.positional() {
                given.keyword(name)
            } else {
                given.take(if place < definition.unnamed() { "" } else { name })
            };
            // A default belongs to the scope of the `def`.
            let scope = if argument.is_some() { self.scope } else { definition.scope };
            let argument = argument.map_or_else(|| self.default(&definition, name, &given), Ok)?;
            let outer = std::mem::replace(&mut self.scope, scope);
            match argument {
                Argument::Syntax(function)
                    if self.is_function(function)
                        || function.is_none_literal_expr() && called.contains(&name) =>
                {
                    passed.push((name, self.pass(function)?));
                }
                _ => arguments.push(self.argument(argument)?),
            }
            self.scope = outer;
        }
        given.finish()?;
        let index = if passed.is_empty() { index } else { self.specialise(index, passed)? };
        arguments.extend(self.captured_arguments(index, role)?);
        Ok((before, self.function(index, role)?, arguments))
    }

    fn default(
        &mut self,
        definition: &Definition<'a>,
        name: &str,
        given: &Arguments<'a>,
    ) -> Fallible<Argument<'a>> {
        let default = definition.default(name).ok_or_else(|| given.missing(name))?;
        let outer = std::mem::replace(&mut self.scope, definition.scope);
        let is_function = matches!(default, Argument::Syntax(it) if self.is_function(it));
        self.scope = outer;
        match definition.kept_default(name).filter(|_| !is_function) {
            Some(local) => self.read_local(local).map(Argument::Lowered),
            None => Ok(default),
        }
    }

    /// Replaces the arguments from the first star on by one for each parameter that they may fill.
    fn spread(
        &mut self,
        definition: &Definition<'a>,
        given: &mut Arguments<'a>,
        before: &mut Vec<Stmt>,
    ) -> Fallible<()> {
        let first = given.positional.iter().position(Argument::is_starred);
        let Some(first) =
            first.filter(|&first| first < definition.positional() || definition.rest().is_none())
        else {
            return Ok(());
        };
        let is_open = |name: &&&str| given.keywords.iter().all(|keyword| keyword.0 != **name);
        let open =
            definition.parameters[..definition.positional()].iter().skip(first).take_while(is_open);
        let open: Vec<&str> = open.copied().collect();
        let all = self.list_of(given.positional.split_off(first))?;
        let required = open.iter().take_while(|name| definition.default(name).is_none()).count();
        let has_more = definition.rest().is_some() || required < open.len();
        let mut items = self.unpack(all, required, has_more, before);
        let more = items.split_off(required).pop();
        given.positional.extend(items.into_iter().map(Argument::Lowered));
        let Some(more) = more else { return Ok(()) };
        let count = self.builtin(Builtin::Len, vec![more.clone()]);
        let exceeds = |this: &Self, place: usize| {
            this.compared(CompareOp::Greater, count.clone(), this.int(place as i64))
        };
        for (place, name) in open[required..].iter().enumerate() {
            let default = self.default(definition, name, given)?;
            let default = self.argument(default)?;
            let item = self.builtin(Builtin::Index, vec![more.clone(), self.int(place as i64)]);
            given.positional.push(Argument::Lowered(self.choice(
                exceeds(self, place),
                item,
                default,
            )));
        }
        let used = open.len() - required;
        if definition.rest().is_some() && first + open.len() == definition.positional() {
            let none = self.constant(Constant::None);
            let rest =
                self.routine(Routine::Slice, vec![more, self.int(used as i64), none.clone(), none]);
            given.positional.push(Argument::Spread(rest));
        } else {
            let fail = self.fail(&format!("{}() is given too many arguments", definition.name));
            before.push(self.when(exceeds(self, used), vec![self.stmt(StmtKind::Evaluate(fail))]));
        }
        Ok(())
    }

    /// Unpacks `whole` into `count` temporaries, and if it `has_more` into one for the rest.
    pub(super) fn unpack(
        &mut self,
        whole: Expr,
        count: usize,
        has_more: bool,
        before: &mut Vec<Stmt>,
    ) -> Vec<Expr> {
        let items: Vec<_> =
            (0..count + usize::from(has_more)).map(|_| self.draft.variable("")).collect();
        let (targets, star) =
            (items.iter().copied().map(Target::Variable).collect(), has_more.then_some(count));
        before.push(self.stmt(StmtKind::Assign(Target::Unpack { targets, star }, whole)));
        items.into_iter().map(|item| self.read(item)).collect()
    }

    /// The version of a definition in which these parameters stand for these functions.
    fn specialise(&mut self, index: usize, passed: Passed<'a>) -> Fallible<usize> {
        let key = (index, passed);
        if let Some((_, known)) = self.specialised.iter().find(|known| known.0 == key) {
            return Ok(*known);
        }
        let (mut definition, outer) = (self.definitions[index].clone(), self.scope);
        self.open_scope(definition.scope);
        for &(name, binding) in &key.1 {
            if definition.survey().binds(name) {
                let what = format!("assigning to `{name}`, which is a function");
                return Err(Fault::unsupported(what, "give the parameter a default instead"));
            }
            self.bind(name, binding);
            definition.parameters.retain(|parameter| *parameter != name);
        }
        definition.scope = std::mem::replace(&mut self.scope, outer);
        self.definitions.push(definition);
        let version = self.definitions.len() - 1;
        // Results cannot be told apart by what a passed function reads from around it.
        if self.captures(version).0 != self.captures(index).0 {
            self.definitions[version].is_cached = false;
        }
        self.specialised.push((key, version));
        Ok(version)
    }

    /// What a `def` does where it stands. Its defaults are evaluated there, as Python does.
    pub(super) fn define(
        &mut self,
        name: &str,
        syntax: impl ruff_text_size::Ranged,
    ) -> Fallible<Vec<Stmt>> {
        let Binding::Function(latest) = self.resolve(name)? else { return Ok(Vec::new()) };
        let earlier = |&index: &usize| self.definitions[index].standing?.earlier;
        let location = locate(syntax);
        let mut all = std::iter::successors(Some(latest), earlier);
        let index =
            all.find(|&index| self.definitions[index].location == location).unwrap_or(latest);
        let (definition, mut statements) = (self.definitions[index].clone(), Vec::new());
        for parameter in
            definition.syntax.into_iter().flat_map(|all| all.iter_non_variadic_params())
        {
            let is_computed =
                |default: &&'a Syntax| !is_constant(default) && !self.is_function(default);
            let Some(default) = parameter.default().filter(is_computed) else { continue };
            let default = self.expr(default)?;
            if let Some(local) = definition.kept_default(parameter.name()) {
                statements.push(self.stmt(StmtKind::Assign(self.local_target(local)?, default)));
                continue;
            }
            let global = self.hidden_global();
            statements.push(self.set_global(global, default));
            let default = self.routine(Routine::Global(global), vec![]);
            self.definitions[index].defaults.insert(parameter.name().as_str(), default);
        }
        if let Some(standing) = definition.standing {
            statements.push(self.set_global(standing.latest, self.int(index as i64)));
        }
        if let Some(results) = definition.results {
            let empty = self.routine(Routine::Dict, vec![]);
            statements.push(self.stmt(StmtKind::Assign(self.local_target(results)?, empty)));
        }
        Ok(statements)
    }
}

/// Whether this is a literal that nothing can change.
pub(super) fn is_constant(syntax: &Syntax) -> bool {
    match syntax {
        Syntax::Tuple(tuple) => tuple.iter().all(is_constant),
        Syntax::UnaryOp(unary) => unary.operand.is_number_literal_expr(),
        _ => syntax.is_literal_expr(),
    }
}
