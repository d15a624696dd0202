//! The whole way from a text to code: lower it, run its module, fold the constants, and type it.

use std::sync::Arc;

use grundy_core::{Budget, Lease, Result};

use super::code::{Code, Entry};
use super::copies;
use super::fault::{Fallible, Fault};
use super::ir::{Expr, Location, Program, StmtKind, Type};
use super::lower::{Lowered, Parameter};
use super::runtime::{Compiler, Machine};
use super::source::Source;
use super::typing::Typer;
use super::walk::any_statement;

const MAX_SOURCE_BYTES: usize = 200_000;
/// Python's syntax tree may be as deep as its text is long, and is walked by recursion. Only the
/// pages that are touched take memory.
const STACK_A_BYTE: usize = 1280;
const LEAST_STACK: usize = 8 << 20;

/// Whether this build can compile for this processor.
pub fn can_compile() -> bool {
    #[cfg(feature = "compiler")]
    return super::native::is_supported();
    #[cfg(not(feature = "compiler"))]
    false
}

/// A text that is ready to run.
pub(crate) struct Unit {
    pub code: Code,
    compiler: Option<Box<dyn Compiler>>,
    pub program: Program,
    pub main: Entry,
    pub goal: Option<Entry>,
    pub start: Option<Entry>,
    pub typed: Vec<Parameter>,
    /// The module's variables that functions can read.
    pub constants: Vec<(String, Expr)>,
    pub has_distinct_moves: bool,
    pub is_stateless: bool,
    /// What the constants took when the module had run.
    pub constant_bytes: usize,
    _constants_lease: Lease,
}

impl Unit {
    pub fn build(
        source: Source,
        budget: &Budget,
        lower: impl FnOnce(&Arc<Source>) -> Fallible<Lowered>,
    ) -> Result<Self> {
        let source = Arc::new(source);
        if source.whole().len() > MAX_SOURCE_BYTES {
            return Err(source.report(
                Fault::new(format!("rules may have {MAX_SOURCE_BYTES} bytes at most"))
                    .outside_subset(),
            ));
        }
        let build = || Self::finish(lower(&source)?, &source);
        let stack = LEAST_STACK + STACK_A_BYTE * source.whole().len();
        // Under a cap on the address space, a stack that cannot be had would be a panic.
        if stack > 4 * LEAST_STACK {
            let mut room = Vec::<u8>::new();
            room.try_reserve_exact(stack).map_err(|_| budget.out_of_memory())?;
            drop(std::hint::black_box(room));
        }
        stacker::grow(stack, build).map_err(|fault| source.report(fault))
    }

    /// With `compiles`, each procedure becomes machine code when it is first called.
    pub fn machine<'a>(&'a self, compiles: bool, budget: &'a Budget) -> Machine<'a> {
        Machine::new(&self.code, self.compiler.as_deref().filter(|_| compiles), budget)
    }

    fn finish(lowered: Lowered, source: &Arc<Source>) -> Fallible<Self> {
        let (globals, lease) = lowered.globals;
        let entries = [Some(lowered.main), lowered.goal, lowered.start];
        let mut typer = Typer::new(&lowered.functions, Some(&globals));
        let for_integers = entries.map(|entry| entry.map(|entry| typer.entry(entry, Type::Int)));
        let functions = typer.finish()?;
        let [moves, goal, start] = for_integers;
        let program = Program { functions, moves: moves.unwrap_or_default(), goal, start };
        let general = entries.map(|entry| entry.map(|entry| typer.entry(entry, Type::Any)));
        let entry = |index: usize| {
            let tuple_hint = tuple_hint(&program, source);
            Some(Entry { for_integers: for_integers[index]?, general: general[index]?, tuple_hint })
        };
        let (main, goal, start) = (entry(0).ok_or_else(Fault::stop)?, entry(1), entry(2));
        let arity = program.functions[program.moves].arity;
        let mut functions = typer.finish()?;
        copies::shorten(&mut functions);
        let code = Code::new(&functions, Arc::clone(source), arity);
        #[cfg(feature = "compiler")]
        let compiler = Some(Box::new(super::native::Native::new(&code, goal.is_some())) as _);
        #[cfg(not(feature = "compiler"))]
        let compiler = None;
        let named = lowered.names.into_iter().zip(&globals);
        let constants = named
            .filter_map(|(name, value)| {
                Some((name, Expr::new(value.clone().ok()?, Location::default())))
            })
            .collect();
        Ok(Self {
            is_stateless: code.is_stateless(),
            constant_bytes: lease.bytes(),
            code,
            compiler,
            program,
            main,
            goal,
            start,
            typed: lowered.typed,
            constants,
            has_distinct_moves: lowered.has_distinct_moves,
            _constants_lease: lease,
        })
    }
}

/// Advice for rules of one integer that yield a tuple of integers.
fn tuple_hint(program: &Program, source: &Source) -> Option<String> {
    let mut hint = None;
    any_statement(&program.functions[program.moves].body, &mut |statement| {
        if let StmtKind::Move { leaves, .. } = &statement.kind
            && leaves.coordinates().is_some_and(|coordinates| coordinates.len() > 1)
        {
            let (place, text) = (source.cite(leaves.location), source.text(leaves.location));
            let items = leaves.items().unwrap_or_default();
            let is_enclosed =
                items.first().is_some_and(|first| first.location.start > leaves.location.start);
            let bare = text
                .strip_prefix('(')
                .and_then(|text| text.strip_suffix(')'))
                .filter(|_| is_enclosed)
                .unwrap_or(text);
            hint = Some(format!(
                "{place} yields a tuple, which is one position; a sum is a list: `yield [{bare}]`"
            ));
        }
        hint.is_some()
    });
    hint
}
