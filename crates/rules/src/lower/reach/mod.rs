//! Picks the statements of a module that the rules depend on. The others are never looked at, so a
//! script may also hold a solver, read its input and print.
//!
//! A statement is needed if it binds a name that is needed, or may change the object that such a
//! name holds. In doubt it is kept.

mod sharing;

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

use super::helper::is_constant;
use super::library::{self, BUILTINS};
use super::survey::{Binder, Survey, definition, is_main_guard, name_called, name_of};

/// The built-ins whose results can never change, nor hold anything that can.
const IMMUTABLE: &str = "abs all any bool chr float frozenset int len ord pow range round str";
/// The functions of the library that give an iterator, other than those of `itertools`.
const LAZY: &str = "enumerate filter iter map reversed zip";

/// Modules that, like `print`, change nothing that they are given.
const HARMLESS: &str = "decimal fractions json logging matplotlib pprint statistics time typing";

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// A name, and the statement of the module that it is local to, if any.
type Variable<'a> = (Option<usize>, &'a str);

/// Something that the rules may depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need<'a> {
    /// What a name of the module is bound to.
    Name(&'a str),
    /// That the variable's own object is not changed.
    Object(Variable<'a>),
    /// That nothing is changed through the variable, at any depth.
    Contents(Variable<'a>),
    /// That the code of a statement does not run: its own, or that of the functions it defines.
    Code(usize),
    /// That nothing is called through a name.
    Calls(&'a str),
    Statement(usize),
}

/// The statements that `roots` depend on, with every import, and the checks of what they read.
pub(super) fn needed<'a>(module: &'a [Stmt], roots: &[&'a str]) -> Vec<&'a Stmt> {
    needed_among(&module.iter().collect::<Vec<_>>(), roots)
}

/// A statement under `if __name__ == "__main__":` that would change what `roots` read, if it ran.
pub(super) fn skipped_setup<'a>(module: &'a [Stmt], roots: &[&'a str]) -> Option<&'a Stmt> {
    let guarded = |statement: &'a Stmt| {
        statement.as_if_stmt().filter(|_| is_main_guard(statement)).map(|guard| &guard.body[..])
    };
    let skipped: Vec<&Stmt> = module.iter().filter_map(guarded).flatten().collect();
    if skipped.is_empty() {
        return None;
    }
    let script: Vec<&Stmt> = module.iter().chain(skipped.iter().copied()).collect();
    let is_setup = |&statement: &&Stmt| {
        skipped.iter().any(|&other| std::ptr::eq(other, statement))
            && !(is_check(statement) || is_import(statement))
    };
    needed_among(&script, roots).into_iter().find(is_setup)
}

/// The place of the first statement that may read a name when it runs, or else the end.
pub(super) fn first_use(module: &[&Stmt], name: &str) -> usize {
    let surveys = module.iter().map(|&statement| Survey::of_block([statement]));
    let mut rest: Vec<_> = surveys.enumerate().collect();
    let (mut readers, mut first) = (vec![name], module.len());
    while let Some(name) = readers.pop() {
        for (at, survey) in rest.extract_if(.., |(_, it)| it.mentioned.contains(&name)) {
            readers.extend(survey.bound.iter().map(|bound| bound.0));
            if !only_defines(module[at]) {
                first = first.min(at);
            }
        }
    }
    first
}

/// Whether all that a function depends on has happened before any statement can call it. The module
/// then cannot tell how often it runs.
pub(super) fn is_settled_when_called(module: &[Stmt], function: &str) -> bool {
    let first = first_use(&module.iter().collect::<Vec<_>>(), function);
    let later = module[first..].as_ptr_range();
    let is_late = |statement: &Stmt| {
        later.contains(&std::ptr::from_ref(statement))
            && !(is_check(statement) || is_import(statement))
    };
    later.is_empty() || !needed(module, &[function]).into_iter().any(is_late)
}

fn only_defines(statement: &Stmt) -> bool {
    let parameters = match definition(statement) {
        Some((_, Expr::Lambda(lambda))) => lambda.parameters.as_deref(),
        _ if let Stmt::FunctionDef(def) = statement => Some(&*def.parameters),
        _ => return false,
    };
    parameters.into_iter().flatten().filter_map(|it| it.default()).all(is_constant)
}

fn is_import(statement: &Stmt) -> bool {
    statement.is_import_stmt() || statement.is_import_from_stmt()
}

fn needed_among<'a>(module: &[&'a Stmt], roots: &[&'a str]) -> Vec<&'a Stmt> {
    let surveys: Vec<Survey> =
        module.iter().map(|&statement| Survey::of_block([statement])).collect();
    let mut links = Links::new(module, &surveys);
    // A container holds no more than its text shows if its changes are watched, and there are none.
    let read = links.follow(module, &surveys, roots);
    links.flat.retain(|name| read.contains(&Need::Name(name)));
    let mut needs = links.follow(module, &surveys, roots);
    if needs.iter().any(|need| matches!(need, Need::Code(_))) {
        links.flat.clear();
        needs = links.follow(module, &surveys, roots);
    }
    let is_known = |&name: &&str| {
        BUILTINS.has(name)
            || needs.contains(&Need::Name(name)) && !links.functions.contains_key(name)
    };
    let kept = module.iter().zip(&surveys).enumerate().flat_map(|(index, (&statement, survey))| {
        let is_kept = needs.contains(&Need::Statement(index))
            || is_check(statement) && survey.mentioned.iter().all(is_known);
        if is_kept { vec![statement] } else { survey.imports.clone() }
    });
    kept.collect()
}

fn is_check(statement: &Stmt) -> bool {
    match statement {
        Stmt::If(check) => {
            check.elif_else_clauses.is_empty() && check.body.iter().all(Stmt::is_raise_stmt)
        }
        _ => statement.is_assert_stmt(),
    }
}

struct Links<'a> {
    implied: FxHashMap<Need<'a>, Vec<Need<'a>>>,
    /// The module's functions, each with its statements.
    functions: FxHashMap<&'a str, Vec<(usize, &'a ast::StmtFunctionDef)>>,
    /// Every name that a statement of the module binds, other than by an import.
    bound: FxHashSet<&'a str>,
    /// The names from modules that we do not know, whose functions may change their arguments.
    /// With `*` among them, that is any name that has no other meaning.
    foreign: FxHashSet<&'a str>,
    /// What the library calls each module and function that is imported from it.
    imported: FxHashMap<&'a str, &'a str>,
    /// The names of `defaultdict`s, which gain a key when it is read.
    growing: FxHashSet<&'a str>,
    /// The names that only ever hold numbers, strings and tuples of them.
    immutable: FxHashSet<&'a str>,
    /// The names that are only bound to a new container of such things.
    flat: FxHashSet<&'a str>,
    /// The names that may hold an iterator, which any use changes.
    iterators: FxHashSet<&'a str>,
    /// The statement that is being read, the names in it that are the module's, and the function
    /// and the class around this place.
    index: usize,
    globals: FxHashSet<&'a str>,
    function: Option<&'a str>,
    class: Option<&'a str>,
    /// What the latest call calls. Any other mention of a function passes it on.
    callee: Option<&'a Expr>,
}

impl<'a> Links<'a> {
    fn new(module: &[&'a Stmt], surveys: &[Survey<'a>]) -> Self {
        let (implied, functions, foreign, immutable, flat, iterators, globals) = Default::default();
        let mut links = Self {
            implied,
            functions,
            bound: surveys.iter().flat_map(|survey| &survey.bound).map(|bound| bound.0).collect(),
            foreign,
            imported: FxHashMap::default(),
            growing: FxHashSet::default(),
            callee: None,
            immutable,
            flat,
            iterators,
            index: 0,
            globals,
            function: None,
            class: None,
        };
        let mut others = FxHashSet::default();
        for (index, (statement, survey)) in module.iter().zip(surveys).enumerate() {
            survey.imports.iter().for_each(|import| links.note_import(import));
            let value = definition(statement).map(|(_, value)| value);
            let is_immutable = value.is_some_and(|value| links.is_immutable(value));
            for &(name, binder) in &survey.bound {
                if let Binder::Def(def) = binder {
                    links.functions.entry(name).or_default().push((index, def));
                }
                let is_first = !others.contains(name) && !links.immutable.contains(name);
                if is_first && value.is_some_and(|value| links.is_flat(value)) {
                    links.flat.insert(name);
                } else {
                    links.flat.remove(name);
                }
                if is_immutable && !others.contains(name) {
                    links.immutable.insert(name);
                } else {
                    links.immutable.remove(name);
                    others.insert(name);
                }
                if value.is_some_and(|value| links.is_lazy(value)) {
                    links.iterators.insert(name);
                }
                let called = value.and_then(Expr::as_call_expr);
                if called.is_some_and(|call| links.library_name(&call.func) == "defaultdict") {
                    links.growing.insert(name);
                }
            }
        }
        for name in surveys.iter().flat_map(|survey| &survey.assigned_globals) {
            links.immutable.remove(name);
        }
        links
    }

    /// All that `roots` imply.
    fn follow(
        &mut self,
        module: &[&'a Stmt],
        surveys: &[Survey<'a>],
        roots: &[&'a str],
    ) -> FxHashSet<Need<'a>> {
        let mut pending: Vec<Need> = roots.iter().copied().map(Need::Name).collect();
        self.implied.clear();
        for (index, (statement, survey)) in module.iter().zip(surveys).enumerate() {
            self.add_statement(index, statement, survey);
            // These could change anything, or are mistakes in any case.
            if survey.mentioned.iter().any(|&name| name == "exec" || name == "globals") {
                pending.push(Need::Code(index));
            }
            if survey.yields
                || matches!(statement, Stmt::Return(_) | Stmt::Break(_) | Stmt::Continue(_))
            {
                pending.push(Need::Statement(index));
            }
        }
        let mut needs = FxHashSet::default();
        while let Some(need) = pending.pop() {
            if needs.insert(need) {
                pending.extend(self.implied.remove(&need).into_iter().flatten());
                if let Need::Object(variable) = need {
                    pending.push(Need::Contents(variable));
                }
            }
        }
        needs
    }

    fn note_import(&mut self, statement: &'a Stmt) {
        let (module, aliases) = match statement {
            Stmt::Import(import) => (None, &import.names),
            Stmt::ImportFrom(import) => (import.module.as_ref(), &import.names),
            _ => return,
        };
        for alias in aliases {
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            if library::module(module.unwrap_or(&alias.name)).is_some() {
                self.imported.insert(name, &alias.name);
            } else if is_among(
                module.unwrap_or(&alias.name).split('.').next().unwrap_or(""),
                HARMLESS,
            ) {
                self.imported.insert(name, "print");
            } else {
                self.foreign.extend(name.split('.').next());
            }
        }
    }

    /// The name of a function, a method or a module, whatever it was imported as.
    fn library_name(&self, function: &'a Expr) -> &'a str {
        match function {
            Expr::Attribute(method) => &method.attr,
            _ => name_of(function).map_or("", |name| self.imported.get(name).unwrap_or(&name)),
        }
    }

    fn is_immutable(&self, value: &Expr) -> bool {
        match value {
            Expr::Name(name) => self.immutable.contains(name.id.as_str()),
            Expr::UnaryOp(unary) => self.is_immutable(&unary.operand),
            Expr::BinOp(binary) => {
                self.is_immutable(&binary.left) && self.is_immutable(&binary.right)
            }
            Expr::Tuple(tuple) => tuple.iter().all(|item| self.is_immutable(item)),
            _ => {
                value.is_literal_expr()
                    || name_called(value).is_some_and(|f| is_among(f, IMMUTABLE))
            }
        }
    }

    fn is_flat(&self, value: &Expr) -> bool {
        match value {
            Expr::List(list) => list.iter().all(|item| self.is_immutable(item)),
            Expr::Dict(dict) => dict.iter().all(|item| self.is_immutable(&item.value)),
            _ => matches!(value, Expr::Set(_) | Expr::SetComp(_)),
        }
    }

    fn is_lazy(&self, value: &'a Expr) -> bool {
        let Expr::Call(call) = value else { return value.is_generator_expr() };
        let name = self.library_name(&call.func);
        is_among(name, LAZY)
            || library::module("itertools").is_some_and(|all| all.has(name))
            || self
                .functions
                .get(name)
                .into_iter()
                .flatten()
                .any(|(_, def)| Survey::of_block(&def.body).yields)
    }

    fn link(&mut self, need: Need<'a>, implied: Need<'a>) {
        self.implied.entry(need).or_default().push(implied);
    }

    fn add_statement(&mut self, index: usize, statement: &'a Stmt, survey: &Survey<'a>) {
        let (whole, code) = (Need::Statement(index), Need::Code(index));
        let bound = survey.bound.iter().map(|bound| bound.0);
        (self.index, self.class) =
            (index, statement.as_class_def_stmt().map(|class| class.name.as_str()));
        self.globals = bound.clone().chain(survey.mentioned.iter().copied()).collect();
        let is_lambda = definition(statement).is_some_and(|(_, value)| value.is_lambda_expr());
        let runs = match statement {
            // A decorator of the script's own may call the function.
            Stmt::FunctionDef(def) => def.decorator_list.iter().any(|decorator| {
                let called = name_called(&decorator.expression).or(name_of(&decorator.expression));
                called.is_some_and(|name| self.functions.contains_key(name))
            }),
            _ => !(is_lambda || statement.is_class_def_stmt()),
        };
        if runs {
            self.link(code, whole);
        }
        for &(name, binder) in &survey.bound {
            self.link(Need::Name(name), whole);
            let is_function = matches!(binder, Binder::Def(_) | Binder::Lambda(_));
            // A cache gives the same object to every caller.
            let is_cached = matches!(binder, Binder::Def(def) if !def.decorator_list.is_empty());
            if is_cached || !is_function && !self.immutable.contains(name) {
                self.link(Need::Name(name), Need::Object((None, name)));
            }
            let is_code = is_function || matches!(binder, Binder::Alias(_));
            if is_code || statement.is_class_def_stmt() || self.may_hold_code(statement) {
                self.link(code, Need::Calls(name));
            }
        }
        for &name in &survey.assigned_globals {
            self.link(Need::Name(name), code);
            self.link(Need::Name(name), Need::Object((None, name)));
        }
        for &name in &survey.mentioned {
            self.link(whole, Need::Name(name));
            self.link(Need::Calls(name), code);
            if self.iterators.contains(name) || runs && self.growing.contains(name) {
                self.link(Need::Name(name), code);
            }
        }
        self.visit_stmt(statement);
    }

    /// Whether this may bind an instance of a class, or a closure.
    fn may_hold_code(&self, statement: &Stmt) -> bool {
        definition(statement).is_some_and(|(_, value)| {
            value.is_call_expr() && name_called(value).is_none_or(|f| !BUILTINS.has(f))
        })
    }
}
