//! Whole texts: a rule file, or one expression. The module runs first, since what it does decides
//! which functions there are.

use std::sync::Arc;

use grundy_core::{Budget, Lease};
use ruff_python_ast as ast;
use rustc_hash::FxHashMap;

use super::entry::{ENTRIES, Parameter, no_moves};
use super::function::{Body, Definition, Draft};
use super::scope::{Binding, Scope, check_order};
use super::survey::{Binder, Survey, definition, name_of};
use super::syntax::syntax_error;
use super::{Lowerer, idioms, locate, reach};
use crate::constants::{is_parameter, run_module};
use crate::fault::{Fallible, Fault};
use crate::ir::{Constant, Expr, ExprKind, Function, FunctionId, Location, Role, Stmt};
use crate::source::Source;
use crate::typing::Global;

/// Functions without types, which still read the module's variables.
pub(crate) struct Lowered {
    pub functions: Vec<Function>,
    /// The names of the module's variables.
    pub names: Vec<String>,
    /// Their values, and the memory that these take.
    pub globals: (Vec<Global>, Lease),
    /// `moves`, or the formula.
    pub main: FunctionId,
    pub goal: Option<FunctionId>,
    pub start: Option<FunctionId>,
    /// The parameters of `start`, or else of `moves`: what the user types.
    pub typed: Vec<Parameter>,
    /// Whether equal options count as one move.
    pub has_distinct_moves: bool,
}

pub(crate) fn lower_file(
    source: &Arc<Source>,
    settings: &[(String, Constant)],
    budget: &Budget,
) -> Fallible<Lowered> {
    lower_open_file(source, settings, &[], budget)
}

pub(crate) fn lower_open_file(
    source: &Arc<Source>,
    settings: &[(String, Constant)],
    open: &[String],
    budget: &Budget,
) -> Fallible<Lowered> {
    let module = parse_module(&source.text_to_parse(), source)?;
    let survey = Survey::of_block(&module);
    let mut lowerer = Lowerer { open, ..Lowerer::new(source, settings, budget, false) };
    let roots = roots(&module, &survey, settings);
    // The prover opens the file a second time.
    if let Some(setup) = reach::skipped_setup(&module, &roots).filter(|_| open.is_empty()) {
        budget.warn(format_args!(
            "{} may change what the rules read, but is skipped with the rest of \
             `if __name__ == \"__main__\":`; if the rules need it, move it out",
            source.cite(locate(setup))
        ));
    }
    let globals = lowerer.run(&module, &roots, Vec::new())?;
    let moves = lowerer.entry("moves", 1)?.ok_or_else(|| no_moves(&survey))?;
    let moves = lowerer.without_constants(moves)?;
    let parameters = lowerer.definitions[moves].parameters.clone();
    let (goal, start) = (lowerer.entry("goal", parameters.len())?, lowerer.entry("start", 1)?);
    let goal = goal.map(|goal| lowerer.shortened(goal, parameters.len()));
    if let Some(goal) = goal.map(|goal| &lowerer.definitions[goal])
        && goal.parameters.len() != parameters.len()
    {
        let written = lowerer.definitions[moves].syntax.map_or("", |all| source.text(locate(all)));
        return Err(Fault::new("`goal` must take the same arguments as `moves`")
            .help(format!("write `def goal({}):`", written.trim_matches(['(', ')'])))
            .at(goal.location));
    }
    let main = lowerer.lower_moves(moves)?;
    let typed = lowerer.parameters(start.unwrap_or(moves));
    let [goal, start] =
        [goal, start].map(|index| index.map(|index| lowerer.lower_plain_entry(index)).transpose());
    Ok(Lowered { goal: goal?, start: start?, ..lowerer.finish(globals, main, typed) })
}

/// The entries, and the parameters that are set or cost nothing to keep.
fn roots<'a>(
    module: &'a [ast::Stmt],
    survey: &Survey<'a>,
    settings: &'a [(String, Constant)],
) -> Vec<&'a str> {
    let is_function = |name: &str| {
        survey
            .bound
            .iter()
            .any(|bound| bound.0 == name && matches!(bound.1, Binder::Def(_) | Binder::Lambda(_)))
    };
    // `start = time()` is a script's own, but `goal = cache(is_over)` must not be passed over.
    let is_made_of_function = |value: &ast::Expr| match value {
        ast::Expr::Call(call) => call
            .arguments
            .args
            .iter()
            .any(|it| it.is_lambda_expr() || name_of(it).is_some_and(is_function)),
        _ => name_of(value).is_some_and(is_function),
    };
    let mut roots: Vec<&str> = ENTRIES.into_iter().filter(|name| is_function(name)).collect();
    let mut counts = FxHashMap::<&str, usize>::default();
    survey.bound.iter().for_each(|bound| *counts.entry(bound.0).or_default() += 1);
    for (name, value) in module.iter().filter_map(definition) {
        let is_entry = ENTRIES.contains(&name) && is_made_of_function(value);
        if is_entry || is_parameter(name) && counts.get(name) == Some(&1) && is_position(value) {
            roots.push(name);
        }
    }
    let aliases = survey
        .bound
        .iter()
        .filter(|bound| matches!(bound.1, Binder::Alias(it) if is_made_of_function(it)));
    roots.extend(aliases.map(|bound| bound.0).filter(|name| ENTRIES.contains(name)));
    roots.extend(settings.iter().map(|setting| setting.0.as_str()));
    roots
}

/// Whether this is a literal that `--set` could also give.
fn is_position(value: &ast::Expr) -> bool {
    match value {
        ast::Expr::NumberLiteral(number) => {
            number.value.as_int().is_some_and(|it| it.as_i64().is_some())
        }
        ast::Expr::Tuple(tuple) => tuple.iter().all(is_position),
        _ => value.is_string_literal_expr() || value.is_boolean_literal_expr(),
    }
}

/// One expression of `names`: the moves if `role` says so, or else a value.
pub(crate) fn lower_expression(
    source: &Arc<Source>,
    names: &[String],
    role: Role,
    settings: &[(String, Constant)],
    budget: &Budget,
) -> Fallible<Lowered> {
    let text = source.text_to_parse();
    if text[1..text.len() - 1].trim().is_empty() {
        return Err(Fault::new("the expression is empty"));
    }
    let syntax = ruff_python_parser::parse_expression(&text)
        .map_err(|error| syntax_error(error, source))?
        .into_expr();
    let module = parse_module(&source.definitions_to_parse(), source)?;
    let mut lowerer = Lowerer::new(source, settings, budget, true);
    let (defined, mut roots) = (Survey::of_block(&module), Survey::of_expr(&syntax).mentioned);
    roots.retain(|root| names.iter().all(|name| name != root));
    let is_only_set = |name: &str| {
        (roots.contains(&name) || defined.mentioned.contains(&name)) && !defined.binds(name)
    };
    let opening = settings.iter().filter(|setting| is_only_set(&setting.0)).map(|(name, value)| {
        let global = lowerer.declare_global(name);
        lowerer.set_global(global, lowerer.constant(value.clone()))
    });
    let opening = opening.collect();
    let globals = lowerer.run(&module, &roots, opening)?;
    let body = if role == Role::Moves { Body::Items(&syntax) } else { Body::Value(&syntax) };
    let definition = Definition::new("moves", None, body, lowerer.scope, locate(&syntax));
    let parameters = names.iter().map(String::as_str).collect();
    let index = lowerer.add_definition(Definition { parameters, ..definition })?;
    let (main, typed) = (lowerer.function(index, role)?, lowerer.parameters(index));
    Ok(lowerer.finish(globals, main, typed))
}

fn parse_module(text: &str, source: &Source) -> Fallible<Vec<ast::Stmt>> {
    let parsed = ruff_python_parser::parse_module(text);
    let module = parsed.map_err(|error| syntax_error(error, source))?.into_syntax();
    Ok(idioms::rewrite(module.body))
}

impl<'a> Lowerer<'a> {
    fn new(
        source: &'a Arc<Source>,
        settings: &'a [(String, Constant)],
        budget: &'a Budget,
        with_imports: bool,
    ) -> Self {
        let mut lowerer = Self {
            source,
            budget,
            settings,
            open: &[],
            scopes: vec![Scope::outermost(with_imports)],
            module_scope: 1,
            prelude_scope: None,
            module_names: Vec::new(),
            locals: Vec::new(),
            globals: Vec::new(),
            definitions: Vec::new(),
            functions: Vec::new(),
            lowered: FxHashMap::default(),
            specialised: Vec::new(),
            passed: FxHashMap::default(),
            has_distinct_moves: false,
            is_in_set: false,
            versions: 0,
            warned: Vec::new(),
            draft: Draft::new(Role::Plain, false),
            scope: 0,
            location: Location::default(),
        };
        lowerer.open_scope(0);
        lowerer
    }

    /// Runs `body`, and then as much of the module as `roots` depend on.
    fn run(
        &mut self,
        module: &'a [ast::Stmt],
        roots: &[&'a str],
        mut body: Vec<Stmt>,
    ) -> Fallible<(Vec<Global>, Lease)> {
        self.module_names = Survey::of_block(module).bound.iter().map(|bound| bound.0).collect();
        let needed = reach::needed(module, roots);
        check_order(&needed)?;
        self.declare(&Survey::of_block(needed.iter().copied()), true)?;
        let standing = self.definitions.iter().filter_map(|definition| definition.standing);
        body.extend(standing.map(|standing| self.set_global(standing.latest, self.int(-1))));
        body.extend(self.block(needed)?);
        let draft = std::mem::replace(&mut self.draft, Draft::new(Role::Plain, false));
        let mut functions: Vec<Function> = self.functions.iter().flatten().cloned().collect();
        functions.push(draft.finish(body, Location::default()));
        let (globals, lease) =
            run_module(&functions, self.globals.len(), self.source, self.budget)?;
        self.settle_functions(|global| match globals[global] {
            Ok(ExprKind::Int(index)) => index.try_into().ok(),
            _ => None,
        });
        Ok((globals, lease))
    }

    fn finish(
        self,
        globals: (Vec<Global>, Lease),
        main: FunctionId,
        typed: Vec<Parameter>,
    ) -> Lowered {
        let Self { functions, globals: names, has_distinct_moves, .. } = self;
        let functions = functions.into_iter().flatten().collect();
        Lowered {
            functions,
            names,
            globals,
            main,
            goal: None,
            start: None,
            typed,
            has_distinct_moves,
        }
    }

    /// The value that `--set` gives to an assignment's target.
    pub(super) fn setting(&self, target: &ast::Expr) -> Option<Expr> {
        let name = name_of(target)
            .filter(|name| matches!(self.find(name, self.scope), Some(Binding::Global(_))))?;
        let (_, value) = self.settings.iter().rfind(|(setting, _)| setting == name)?;
        Some(self.constant(value.clone()))
    }
}
