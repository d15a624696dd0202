//! Functions. A nested one becomes a function of its own, which gets the variables that it reads
//! from around it as further arguments.

use itertools::Itertools;
use ruff_python_ast as ast;
use rustc_hash::FxHashMap;

use super::arguments::Argument;
use super::options::Gatherer;
use super::scope::{Binding, Local, LocalId, ScopeId};
use super::survey::Survey;
use super::{Lowerer, locate};
use crate::fault::{Fallible, Fault};
use crate::flow;
use crate::ir::{
    Builtin, Cache, Constant, Expr, ExprKind, Function, FunctionId, Location, Role, Routine, Stmt,
    StmtKind, Target, Type, Variable, VariableId,
};

const MOST_FUNCTIONS: usize = 1000;

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Block(&'a [ast::Stmt]),
    /// Returns the expression.
    Value(&'a ast::Expr),
    /// Yields the items of the expression.
    Items(&'a ast::Expr),
    /// Yields the items of a generator expression, `map` or `filter`, whose first iterable is the argument.
    Stream(&'a ast::Expr),
}

#[derive(Clone)]
pub(super) struct Definition<'a> {
    pub name: &'a str,
    pub syntax: Option<&'a ast::Parameters>,
    /// Those that are given values: the positional ones, then `*rest`, then the keyword-only ones.
    pub parameters: Vec<&'a str>,
    /// The defaults that are computed, once the `def` has been lowered.
    pub defaults: FxHashMap<&'a str, Expr>,
    /// For a nested function, the hidden variables that hold the defaults which are no literals.
    pub kept_defaults: Vec<(&'a str, LocalId)>,
    pub body: Body<'a>,
    pub scope: ScopeId,
    pub location: Location,
    /// For a function of the prelude, the call that this copy of it serves.
    pub site: Option<Location>,
    pub standing: Option<Standing>,
    /// Whether this is called with a position, and not by the rules.
    pub is_entry: bool,
    pub is_cached: bool,
    /// The hidden variable that holds the results of a nested function that is cached.
    pub results: Option<LocalId>,
}

/// For a `def` of the module that may not run, or that another may replace.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// The hidden variable that holds the index of the definition that ran last.
    pub latest: usize,
    /// The definition of the same name before this one.
    pub earlier: Option<usize>,
}

impl<'a> Definition<'a> {
    pub fn new(
        name: &'a str,
        syntax: Option<&'a ast::Parameters>,
        body: Body<'a>,
        scope: ScopeId,
        location: Location,
    ) -> Self {
        let parameters =
            syntax.into_iter().flatten().map(|parameter| parameter.name().as_str()).collect();
        let (defaults, site, standing, is_entry, is_cached, results) = Default::default();
        Self {
            name,
            syntax,
            parameters,
            defaults,
            kept_defaults: Vec::new(),
            body,
            scope,
            location,
            site,
            standing,
            is_entry,
            is_cached,
            results,
        }
    }

    /// How many of the parameters may be given by position.
    pub fn positional(&self) -> usize {
        self.syntax.map_or(self.parameters.len(), |all| all.posonlyargs.len() + all.args.len())
    }

    /// How many of them may only be given so.
    pub fn unnamed(&self) -> usize {
        self.syntax.map_or(0, |all| all.posonlyargs.len())
    }

    /// The name of `*rest`.
    pub fn rest(&self) -> Option<&'a str> {
        Some(self.syntax?.vararg.as_ref()?.name.as_str())
    }

    pub fn default(&self, name: &str) -> Option<Argument<'a>> {
        let written = || self.syntax?.find(name)?.default().map(Argument::Syntax);
        self.defaults.get(name).cloned().map(Argument::Lowered).or_else(written)
    }

    pub fn kept_default(&self, name: &str) -> Option<LocalId> {
        self.kept_defaults.iter().find(|kept| kept.0 == name).map(|kept| kept.1)
    }

    pub fn survey(&self) -> Survey<'a> {
        match self.body {
            Body::Block(body) => Survey::of_block(body),
            Body::Value(expr) | Body::Items(expr) | Body::Stream(expr) => Survey::of_expr(expr),
        }
    }

    pub fn is_generator(&self) -> bool {
        matches!(self.body, Body::Items(_) | Body::Stream(_)) || self.survey().yields
    }
}

/// A function while it is lowered.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub role: Role,
    pub is_generator: bool,
    /// Whether this, or a generator that it makes, reads what it captures later than its call.
    is_late: bool,
    pub site: Option<Location>,
    pub gatherer: Option<Gatherer<'a>>,
    /// Whether a list of options is built in full before any of them is a move.
    pub lists_options: bool,
    arity: usize,
    variables: Vec<Variable>,
    slots: FxHashMap<LocalId, Slot>,
    mirrors: Vec<(VariableId, VariableId)>,
    /// For each loop of the text around this place, how many loops of the tree it became.
    pub loops: Vec<usize>,
    /// How deeply the tree is nested at this place.
    pub depth: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    variable: VariableId,
    /// Whether the variable belongs to a function around this one.
    is_captured: bool,
}

impl Draft<'_> {
    pub fn new(role: Role, is_generator: bool) -> Self {
        let (variables, slots, mirrors, loops) = Default::default();
        Self {
            role,
            is_generator,
            is_late: false,
            site: None,
            gatherer: None,
            lists_options: false,
            arity: 0,
            variables,
            slots,
            mirrors,
            loops,
            depth: 0,
        }
    }

    pub fn variable(&mut self, name: &str) -> VariableId {
        self.variables.push(Variable { name: name.into(), ty: Type::Any });
        self.variables.len() - 1
    }

    pub fn add_slot(&mut self, local: LocalId, name: &str, is_captured: bool) {
        let variable = self.variable(name);
        self.slots.insert(local, Slot { variable, is_captured });
    }

    pub fn argument_names(&self) -> Vec<&str> {
        self.variables[..self.arity]
            .iter()
            .map(|variable| variable.name.as_str())
            .filter(|name| !name.is_empty())
            .collect()
    }

    /// Code that runs later than its call gets mirrors of what it captures.
    fn holds_mirror(&self, slot: Slot) -> bool {
        slot.is_captured && self.is_late
    }

    fn mirror(&mut self, variable: VariableId) -> VariableId {
        let known = self.mirrors.iter().find(|&&(of, _)| of == variable).map(|&(_, mirror)| mirror);
        known.unwrap_or_else(|| {
            let mirror = self.variable("");
            self.mirrors.push((variable, mirror));
            mirror
        })
    }

    pub fn finish(self, body: Vec<Stmt>, location: Location) -> Function {
        let Self { role, arity, variables, mirrors, .. } = self;
        let (result, unassigned) = (Type::Any, Vec::new());
        let mut function = Function {
            arity,
            variables,
            body,
            role,
            result,
            assigns_arguments: false,
            unassigned,
            mirrors,
            cache: None,
            location,
        };
        flow::follow(&mut function);
        function
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn add_definition(&mut self, definition: Definition<'a>) -> Fallible<usize> {
        if let Some(name) = definition.parameters.iter().duplicates().next() {
            let fault = Fault::new(format!("two arguments of this function are called `{name}`"));
            return Err(fault.at(definition.location));
        }
        if let Some(keywords) = definition.syntax.and_then(|syntax| syntax.kwarg.as_deref()) {
            return Err(Fault::unsupported("**kwargs", "name each argument").at(locate(keywords)));
        }
        self.definitions.push(definition);
        Ok(self.definitions.len() - 1)
    }

    /// The function that a definition becomes in `role`.
    pub(super) fn function(&mut self, index: usize, role: Role) -> Fallible<FunctionId> {
        if let Some(&known) = self.lowered.get(&(index, role)) {
            return Ok(known);
        }
        let (id, definition) = (self.functions.len(), self.definitions[index].clone());
        if id == MOST_FUNCTIONS {
            return Err(Fault::new(format!("the rules have more than {MOST_FUNCTIONS} functions")));
        }
        self.functions.push(None);
        self.lowered.insert((index, role), id);
        let outer_draft =
            std::mem::replace(&mut self.draft, Draft::new(role, definition.is_generator()));
        let outer_place = (self.scope, self.location);
        self.location = definition.location;
        self.draft.site = definition.site;
        // One function is lowered inside another, as deep as the calls go.
        let body =
            stacker::maybe_grow(4 << 20, 16 << 20, || self.function_body(index, &definition))
                .map_err(|fault| fault.at(definition.location))?;
        if definition.is_cached && role != Role::Plain {
            self.warn("a cache would give a generator that is used up, so it is left out");
        }
        (self.scope, self.location) = outer_place;
        let draft = std::mem::replace(&mut self.draft, outer_draft);
        let cache = Cache {
            id,
            keys: definition.parameters.len(),
            is_nested: definition.results.is_some(),
        };
        let cache = (definition.is_cached && role == Role::Plain).then_some(cache);
        self.functions[id] = Some(Function { cache, ..draft.finish(body, definition.location) });
        Ok(id)
    }

    fn function_body(&mut self, index: usize, definition: &Definition<'a>) -> Fallible<Vec<Stmt>> {
        self.open_scope(definition.scope);
        for name in &definition.parameters {
            self.declare_local(name);
        }
        let (captures, is_late) = self.captures(index);
        self.draft.is_late = is_late_in(self.draft.role, is_late);
        for local in captures {
            let Local { name, is_shared, .. } = self.locals[local];
            let name = if self.draft.is_late || is_shared { "" } else { name };
            self.draft.add_slot(local, name, true);
        }
        self.draft.arity = self.draft.variables.len();
        let mut opening =
            if definition.is_entry { self.open_position(definition)? } else { Vec::new() };
        if !matches!(definition.body, Body::Stream(_)) {
            let survey = definition.survey();
            self.declare(&survey, false)?;
            opening.extend(survey.shared.iter().filter_map(|name| self.share(name)));
        }
        let untouched = self.draft.clone();
        let mut body = self.statements(definition.body)?;
        if self.draft.role == Role::Moves && self.may_change_option(index, &body) {
            self.draft = Draft { lists_options: true, ..untouched };
            body = self.statements(definition.body)?;
        }
        body.splice(..0, opening);
        Ok(body)
    }

    fn statements(&mut self, body: Body<'a>) -> Fallible<Vec<Stmt>> {
        let returns_options = self.draft.role == Role::Moves && !self.draft.is_generator;
        let mut body = match body {
            Body::Block(body) => {
                self.draft.gatherer =
                    self.gatherer(body).filter(|_| returns_options && !self.draft.lists_options);
                self.block(body)
            }
            Body::Value(value) if returns_options => self.options(value),
            Body::Value(value) => {
                self.expr(value).map(|value| vec![self.stmt(StmtKind::Return(Some(value)))])
            }
            Body::Items(items) => self.yield_from(items),
            Body::Stream(stream) => {
                let first = self.read(0);
                self.stream(stream, first, &mut |this, item, _| this.yield_item(item))
            }
        }?;
        body.pop_if(|last| returns_options && matches!(last.kind, StmtKind::Return(None)));
        Ok(body)
    }

    /// The variables around a definition that it, or a nested function that it calls, may read;
    /// and whether any of them makes a generator. The results of a cached function come first.
    pub(super) fn captures(&self, index: usize) -> (Vec<LocalId>, bool) {
        let mut is_late = false;
        let (mut captures, mut reached, mut done) = (Vec::new(), vec![index], 0);
        while let Some(definition) = reached.get(done).map(|&index| &self.definitions[index]) {
            done += 1;
            let survey = definition.survey();
            is_late |= survey.kept_streams > 0 || survey.yields;
            captures.extend(definition.results);
            captures.extend(definition.kept_defaults.iter().map(|kept| kept.1));
            let is_own = |name: &&str| {
                let binds = !matches!(definition.body, Body::Stream(_)) && survey.binds(name);
                binds || survey.globals.contains(name) || definition.parameters.contains(name)
            };
            for name in survey.mentioned.iter().filter(|name| !is_own(name)) {
                match self.find(name, definition.scope) {
                    Some(Binding::Local(local)) => captures.push(local),
                    Some(Binding::Function(other) | Binding::Passed(other))
                        if !reached.contains(&other) && !self.is_outermost(other) =>
                    {
                        reached.push(other)
                    }
                    _ => {}
                }
            }
        }
        (captures.into_iter().unique().collect(), is_late)
    }

    pub(super) fn is_outermost(&self, definition: usize) -> bool {
        self.definitions[definition].scope == self.module_scope
    }

    fn slot(&self, local: LocalId) -> Fallible<Slot> {
        let name = self.locals[local].name;
        let fault =
            || Fault::unsupported(format!("reaching `{name}` from here"), "pass it as an argument");
        self.draft.slots.get(&local).copied().ok_or_else(fault)
    }

    /// The local variable, which may have no value.
    fn peek(&self, slot: Slot) -> Expr {
        if self.draft.holds_mirror(slot) {
            self.builtin(Builtin::Index, vec![self.read(slot.variable), self.int(0)])
        } else {
            self.routine(Routine::Captured, vec![self.read(slot.variable)])
        }
    }

    /// Moves a variable of this function into a list, where nested functions can assign it.
    fn share(&mut self, name: &str) -> Option<Stmt> {
        let Binding::Local(local) = self.find(name, self.scope)? else { return None };
        let slot = self.slot(local).ok();
        let old = slot.filter(|slot| !slot.is_captured && !self.locals[local].is_shared)?;
        (self.locals[local].is_shared, self.locals[local].is_volatile) = (true, true);
        self.draft.add_slot(local, "", false);
        let list = self.node(ExprKind::List(vec![self.peek(old)]));
        Some(self.set(self.draft.slots[&local].variable, list))
    }

    pub(super) fn check_shared(&self, name: &str) -> Fallible<()> {
        match self.find(name, self.scope) {
            Some(Binding::Local(local))
                if self.locals[local].is_shared && self.slot(local)?.is_captured =>
            {
                Ok(())
            }
            _ => Err(Fault::new(format!("no function around this one has a variable `{name}`"))),
        }
    }

    /// The list that holds a shared variable, and the place in it.
    fn shared_item(&self, slot: Slot) -> Vec<Expr> {
        let list = if slot.is_captured { self.peek(slot) } else { self.read(slot.variable) };
        vec![list, self.int(0)]
    }

    pub(super) fn read_local(&self, local: LocalId) -> Fallible<Expr> {
        let slot = self.slot(local)?;
        if self.locals[local].is_shared {
            let item = self.builtin(Builtin::Index, self.shared_item(slot));
            return Ok(self.routine(Routine::Bound, vec![item]));
        }
        Ok(match slot.is_captured {
            true => self.routine(Routine::Bound, vec![self.peek(slot)]),
            // A block copies its value, which a later `:=` in the same expression then leaves alone.
            false if self.locals[local].is_volatile => {
                self.after(Vec::new(), self.read(slot.variable))
            }
            false => self.read(slot.variable),
        })
    }

    pub(super) fn local_target(&self, local: LocalId) -> Fallible<Target> {
        match self.slot(local) {
            Ok(slot) if self.locals[local].is_shared => {
                Ok(Target::Store(Routine::SetItem, self.shared_item(slot)))
            }
            Ok(Slot { variable, is_captured: false }) => Ok(Target::Variable(variable)),
            _ => Err(Fault::unsupported(
                "`:=` in a generator that runs later",
                "use a list comprehension",
            )),
        }
    }

    /// What a call of the definition passes for the variables that it captures.
    pub(super) fn captured_arguments(&mut self, index: usize, role: Role) -> Fallible<Vec<Expr>> {
        let (captures, is_late) = self.captures(index);
        let argument = |local| {
            let slot = self.slot(local)?;
            Ok(match is_late_in(role, is_late) {
                true if self.draft.holds_mirror(slot) => self.read(slot.variable),
                true => {
                    let mirror = self.draft.mirror(slot.variable);
                    self.read(mirror)
                }
                false => self.peek(slot),
            })
        };
        captures.into_iter().map(argument).collect()
    }

    /// A lambda or a comprehension that is lowered in place has new variables each time it runs,
    /// which the generators that it made before must not see. This gives them new mirrors.
    pub(super) fn renew(&self, locals: &[LocalId]) -> Vec<Stmt> {
        let is_renewed =
            |variable| locals.iter().any(|local| self.draft.slots[local].variable == variable);
        let mirrors = self.draft.mirrors.iter().filter(|mirror| is_renewed(mirror.0));
        let empty = self.node(ExprKind::List(vec![self.constant(Constant::None)]));
        mirrors.map(|mirror| self.set(mirror.1, empty.clone())).collect()
    }
}

/// Whether a function in this role reads what it captures through mirrors.
fn is_late_in(role: Role, makes_generator: bool) -> bool {
    role == Role::Generator || role == Role::Plain && makes_generator
}
