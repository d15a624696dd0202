//! Names, and what they stand for.

use grundy_notation::closest;
use itertools::Itertools;
use ruff_python_ast::{self as ast, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use super::function::{Body, Definition, Standing};
use super::helper::is_constant;
use super::library::{self, BUILTINS, MISSING, MODULES, Names};
use super::survey::{Binder, Survey, definition, name_of};
use super::{Lowerer, locate, reach};
use crate::fault::{Fallible, Fault};
use crate::ir::Location;

pub(super) type ScopeId = usize;
/// A local variable of the text; an index into [`Lowerer::locals`].
pub(super) type LocalId = usize;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binding {
    Local(LocalId),
    Global(usize),
    /// An index into [`Lowerer::definitions`].
    Function(usize),
    Library(&'static str),
    /// A parameter that was passed `None` or a function without a name, such as `table.get`. That is
    /// the body of the definition with this index.
    Passed(usize),
    /// A module's members.
    Module(Names),
    /// Something that rules do not have, and where it is imported.
    Foreign(Location),
}

pub(super) struct Local<'a> {
    pub name: &'a str,
    /// Whether it can change in the middle of an expression.
    pub is_volatile: bool,
    /// Whether a nested function assigns it. It is then kept in a one-item list, which they share.
    pub is_shared: bool,
}

pub(super) struct Scope<'a> {
    names: FxHashMap<&'a str, Binding>,
    parent: Option<ScopeId>,
}

impl<'a> Scope<'a> {
    /// The built-ins, and if asked the modules too, with their members.
    pub fn outermost(with_imports: bool) -> Self {
        let mut names = FxHashMap::default();
        let mut add =
            |(spelling, name)| _ = names.entry(spelling).or_insert(Binding::Library(name));
        BUILTINS.iter().for_each(&mut add);
        let modules = MODULES.into_iter().filter(|_| with_imports);
        modules.clone().flat_map(|(_, members)| members.iter()).for_each(add);
        for (module, members) in modules {
            names.entry(module).or_insert(Binding::Module(members));
        }
        Self { names, parent: None }
    }
}

impl<'a> Lowerer<'a> {
    /// Enters a new scope inside `parent`.
    pub(super) fn open_scope(&mut self, parent: ScopeId) {
        self.scopes.push(Scope { names: FxHashMap::default(), parent: Some(parent) });
        self.scope = self.scopes.len() - 1;
    }

    pub(super) fn prelude_scope(&mut self) -> ScopeId {
        *self.prelude_scope.get_or_insert_with(|| {
            let mut scope = Scope::outermost(true);
            let names = library::prelude().map(|def| def.name.as_str());
            scope.names.extend(names.map(|name| (name, Binding::Library(name))));
            self.scopes.push(scope);
            self.scopes.len() - 1
        })
    }

    pub(super) fn bind(&mut self, name: &'a str, binding: Binding) {
        self.scopes[self.scope].names.insert(name, binding);
    }

    pub(super) fn declare_local(&mut self, name: &'a str) -> LocalId {
        let local = self.locals.len();
        self.bind(name, Binding::Local(local));
        let name = if self.draft.site.is_some() { "" } else { name };
        self.locals.push(Local { name, is_volatile: false, is_shared: false });
        self.draft.add_slot(local, name, false);
        local
    }

    pub(super) fn hidden_global(&mut self) -> usize {
        self.globals.push(String::new());
        self.globals.len() - 1
    }

    pub(super) fn declare_global(&mut self, name: &'a str) -> usize {
        self.bind(name, Binding::Global(self.globals.len()));
        self.globals.push(name.into());
        self.globals.len() - 1
    }

    /// Puts what a body binds in the current scope.
    pub(super) fn declare(&mut self, survey: &Survey<'a>, is_module: bool) -> Fallible<()> {
        for (name, binding) in survey.imports.iter().flat_map(|import| imported(import)) {
            self.bind(name, binding);
        }
        for &name in &survey.globals {
            self.find(name, self.module_scope).inspect(|&binding| self.bind(name, binding));
        }
        let assigned = survey.assigned_globals.iter().filter(|_| is_module);
        let bound =
            survey.bound.iter().copied().chain(assigned.map(|&name| (name, Binder::Assignment)));
        let bound: Vec<_> = bound.collect();
        let mut counts = FxHashMap::<&str, usize>::default();
        let names = bound.iter().map(|bound| bound.0).chain(survey.conditional.iter().copied());
        names.for_each(|name| *counts.entry(name).or_default() += 1);
        for (name, binder) in bound {
            let earlier = self.scopes[self.scope].names.get(name).copied();
            let is_certain = counts[name] == 1;
            let mut definition = match (binder, earlier) {
                (Binder::Def(def), _) => {
                    let body = Body::Block(&def.body);
                    let definition =
                        Definition::new(name, Some(&def.parameters), body, self.scope, locate(def));
                    Definition { is_cached: self.is_cached(def)?, ..definition }
                }
                (Binder::Lambda(lambda), _) => {
                    let (parameters, body) =
                        (lambda.parameters.as_deref(), Body::Value(&lambda.body));
                    Definition::new(name, parameters, body, self.scope, locate(lambda))
                }
                (_, Some(Binding::Function(index))) => {
                    return Err(bound_twice(name).at(self.definitions[index].location));
                }
                (Binder::Alias(other), None)
                    if is_certain && let Some(function) = self.aliased(other, survey) =>
                {
                    self.bind(name, function);
                    continue;
                }
                _ => {
                    self.declare_variable(
                        name,
                        earlier,
                        matches!(binder, Binder::Walrus),
                        is_module,
                    );
                    continue;
                }
            };
            definition.standing = match earlier {
                Some(Binding::Function(index))
                    if let Some(standing) = self.definitions[index].standing =>
                {
                    Some(Standing { earlier: Some(index), ..standing })
                }
                Some(Binding::Local(_) | Binding::Global(_) | Binding::Function(_)) => {
                    return Err(bound_twice(name).at(definition.location));
                }
                // Until its `def` runs, the name of a built-in or an import means that.
                _ if is_module && (!is_certain || self.find(name, self.scope).is_some()) => {
                    Some(Standing { latest: self.hidden_global(), earlier: None })
                }
                _ => None,
            };
            definition.results =
                (definition.is_cached && !is_module).then(|| self.declare_local(""));
            let parameters = definition.syntax.into_iter().flatten().filter(|_| !is_module);
            for parameter in parameters.filter(|it| it.default().is_some_and(|it| !is_constant(it)))
            {
                definition.kept_defaults.push((parameter.name().as_str(), self.declare_local("")));
            }
            let index = self.add_definition(definition)?;
            self.bind(name, Binding::Function(index));
        }
        Ok(())
    }

    /// The function that `other` names, unless the body binds that name later.
    fn aliased(&self, other: &'a ast::Expr, survey: &Survey) -> Option<Binding> {
        let is_later =
            |name| survey.binds(name) && !self.scopes[self.scope].names.contains_key(name);
        match self.binding(other).ok()?.filter(|_| !name_of(other).is_some_and(is_later))? {
            Binding::Library(name) if library::constant(name).is_some() => None,
            function @ (Binding::Function(_) | Binding::Library(_)) => Some(function),
            _ => None,
        }
    }

    fn is_cached(&self, def: &'a ast::StmtFunctionDef) -> Fallible<bool> {
        for decorator in &def.decorator_list {
            let expression = &decorator.expression;
            let function = expression.as_call_expr().map_or(expression, |call| &call.func);
            let binding = self.binding(function).map_err(|fault| fault.at(locate(function)))?;
            if !matches!(binding, Some(Binding::Library("cache" | "lru_cache"))) {
                let help = "leave it out, or write @cache from functools";
                return Err(Fault::unsupported("this decorator", help).at(locate(decorator)));
            }
        }
        Ok(!def.decorator_list.is_empty())
    }

    /// Binds each name of a function that the module may or may not define to the one that it did.
    /// `latest` gives the value of a hidden variable.
    pub(super) fn settle_functions(&mut self, latest: impl Fn(usize) -> Option<usize>) {
        let mut standing = Vec::new();
        for binding in self.scopes[self.module_scope].names.values_mut() {
            if let Binding::Function(index) = binding
                && let Some(defined) =
                    self.definitions[*index].standing.and_then(|it| latest(it.latest))
            {
                *index = defined;
                standing.push(defined);
            }
        }
        standing.into_iter().for_each(|index| self.definitions[index].standing = None);
    }

    fn declare_variable(
        &mut self,
        name: &'a str,
        earlier: Option<Binding>,
        is_walrus: bool,
        is_module: bool,
    ) {
        let local = match earlier {
            Some(Binding::Global(_)) => return,
            Some(Binding::Local(local)) => local,
            _ if is_module => {
                self.declare_global(name);
                return;
            }
            _ => self.declare_local(name),
        };
        self.locals[local].is_volatile |= is_walrus;
    }

    fn visible(&self, from: ScopeId) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(&self.scopes[from]), |scope| {
            scope.parent.map(|parent| &self.scopes[parent])
        })
    }

    pub(super) fn is_inside(&self, scope: ScopeId, outer: ScopeId) -> bool {
        self.visible(scope).any(|it| std::ptr::eq(it, &self.scopes[outer]))
    }

    pub(super) fn find(&self, name: &str, from: ScopeId) -> Option<Binding> {
        self.visible(from).find_map(|scope| scope.names.get(name).copied())
    }

    pub(super) fn resolve(&self, name: &str) -> Fallible<Binding> {
        match self.find(name, self.scope) {
            Some(Binding::Foreign(import)) => {
                let modules = MODULES.map(|module| module.0).join(", ");
                let help = format!(
                    "rules have the everyday parts of {modules}; they cannot touch files, the network or the clock"
                );
                let note = format!("it is imported at {}", self.source.cite(import));
                Err(Fault::unsupported(format!("`{name}`"), help).note(note))
            }
            found => found.ok_or_else(|| self.unknown(name)),
        }
    }

    /// What a name, or a member of a module, stands for. Any other expression gives `None`.
    pub(super) fn binding(&self, syntax: &ast::Expr) -> Fallible<Option<Binding>> {
        let ast::Expr::Attribute(ast::ExprAttribute { value, attr, .. }) = syntax else {
            return name_of(syntax).map(|name| self.resolve(name)).transpose();
        };
        let members = match name_of(value).map(|name| self.resolve(name)).transpose()? {
            Some(Binding::Module(members)) => members,
            // With everything imported, `bisect` and `copy` are both modules and functions.
            Some(Binding::Library(name)) if let Some(members) = library::module(name) => members,
            _ => return Ok(None),
        };
        members.find(attr).map(|name| Some(Binding::Library(name))).ok_or_else(|| {
            let help =
                format!("this module offers {}", members.iter().map(|member| member.0).join(", "));
            Fault::unsupported(format!("`{attr}`"), help)
        })
    }

    fn unknown(&self, name: &str) -> Fault {
        if let Some((_, help)) = MISSING.iter().find(|(names, _)| names.has(name)) {
            return Fault::unsupported(format!("`{name}`"), *help);
        }
        let mut fault = Fault::new(format!("the name `{name}` is not defined"));
        if let Some(Binding::Foreign(star)) = self.find("*", self.scope) {
            let star = self.source.cite(star);
            fault = fault.note(format!("rules have nothing of the module that {star} imports"));
        }
        let mut known: Vec<&str> =
            self.visible(self.scope).flat_map(|scope| scope.names.keys().copied()).collect();
        known.retain(|&name| name != "*");
        known.sort_unstable();
        known.extend(&self.module_names);
        known.extend(["True", "False", "None", "yield", "return"]);
        if let Some((module, _)) = MODULES.iter().find(|(_, members)| members.has(name)) {
            fault.help(format!("add `from {module} import {name}`"))
        } else if MODULES.iter().any(|&(module, _)| module == name) {
            fault.help(format!("add `import {name}`"))
        } else if let Some(meant) = closest(name, known) {
            fault.help(format!("did you mean `{meant}`?"))
        } else {
            let variables = self.draft.argument_names().join("`, `");
            if variables.is_empty() {
                fault
            } else {
                fault.help(format!("the arguments here are `{variables}`"))
            }
        }
    }
}

/// The names that an import binds. What rules do not have is only an error where it is used.
pub(super) fn imported(statement: &Stmt) -> Vec<(&str, Binding)> {
    let mut names = Vec::new();
    match statement {
        Stmt::Import(import) => {
            for alias in &import.names {
                let top = alias.name.split('.').next().unwrap_or_default();
                let (name, module) = match &alias.asname {
                    Some(name) => (name.as_str(), alias.name.as_str()),
                    None => (top, top),
                };
                let foreign = Binding::Foreign(locate(alias));
                names.push((name, library::module(module).map_or(foreign, Binding::Module)));
            }
        }
        Stmt::ImportFrom(import) => {
            let module = import.module.as_ref().filter(|_| import.level == 0);
            let members = module.and_then(|name| library::module(name));
            for alias in &import.names {
                if let ("*", Some(members)) = (alias.name.as_str(), members) {
                    names.extend(members.iter().map(|it| (it.0, Binding::Library(it.1))));
                    continue;
                }
                let member = members.and_then(|members| members.find(&alias.name));
                let binding = member.map_or(Binding::Foreign(locate(alias)), Binding::Library);
                names.push((alias.asname.as_ref().unwrap_or(&alias.name).as_str(), binding));
            }
        }
        _ => {}
    }
    names
}

/// The module binds its imports and its other names for functions before all else, so none of them
/// may replace a meaning that an earlier statement gives or uses.
pub(super) fn check_order(module: &[&Stmt]) -> Fallible<()> {
    let mut bound = FxHashSet::default();
    let mut library: FxHashSet<&str> = BUILTINS.iter().map(|name| name.0).collect();
    for (at, &statement) in module.iter().enumerate() {
        if let Some((name, ast::Expr::Name(_) | ast::Expr::Attribute(_))) = definition(statement)
            && library.contains(name)
            && !bound.contains(name)
            && reach::first_use(&module[..at], name) < at
        {
            return Err(bound_twice(name).at(locate(statement)));
        }
        library.extend(imported(statement).iter().map(|name| name.0));
        if let Some((name, _)) = imported(statement).iter().find(|name| bound.contains(name.0)) {
            let what = format!("an import that replaces the earlier `{name}`");
            let help = "move the import to the top to keep that one, or else delete that one";
            return Err(Fault::unsupported(what, help).at(locate(statement)));
        }
        bound.extend(Survey::of_block([statement]).bound.iter().map(|bound| bound.0));
    }
    Ok(())
}

fn bound_twice(name: &str) -> Fault {
    Fault::unsupported(
        format!("giving the name of the function `{name}` a second meaning"),
        "rename one of the two",
    )
}
