//! From Python's syntax to the tree, before types are known.

mod arguments;
mod builtin;
mod call;
mod entry;
mod expression;
mod function;
mod helper;
mod idioms;
mod library;
mod memo;
mod module;
mod options;
mod reach;
mod scope;
mod statement;
mod stream;
mod survey;
mod syntax;
mod text;
mod unroll;

use std::sync::Arc;

pub(crate) use entry::Parameter;
use function::{Definition, Draft};
use grundy_core::Budget;
pub(crate) use module::{Lowered, lower_expression, lower_file, lower_open_file};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;
use scope::{Binding, Local, Scope, ScopeId};

use super::fault::{Fallible, Fault};
use super::ir::{
    Builtin, CompareOp, Constant, Expr, ExprKind, Function, FunctionId, Location, Role, Routine,
    Stmt, StmtKind, Target, UnaryOp, VariableId,
};
use super::source::Source;

/// Every later pass recurses over the tree, so its depth is bounded.
const MAX_DEPTH: usize = 200;

/// Parameters, and the functions that they stand for.
type Passed<'a> = Vec<(&'a str, Binding)>;

struct Lowerer<'a> {
    source: &'a Arc<Source>,
    budget: &'a Budget,
    settings: &'a [(String, Constant)],
    /// The parameters that are left open.
    open: &'a [String],
    scopes: Vec<Scope<'a>>,
    module_scope: ScopeId,
    prelude_scope: Option<ScopeId>,
    /// The module's names, those that the rules never reach included.
    module_names: Vec<&'a str>,
    locals: Vec<Local<'a>>,
    globals: Vec<String>,
    definitions: Vec<Definition<'a>>,
    /// `None` while the function is being lowered.
    functions: Vec<Option<Function>>,
    lowered: FxHashMap<(usize, Role), FunctionId>,
    /// For a definition and the functions that it is passed, its version.
    specialised: Vec<((usize, Passed<'a>), usize)>,
    /// What the function that is written at some place stands for.
    passed: FxHashMap<(ScopeId, TextSize), Binding>,
    /// Whether `moves` returns a set, in which equal options are one.
    has_distinct_moves: bool,
    /// Whether the moves at this place are the members of such a set.
    is_in_set: bool,
    /// How many versions the bodies of loops over functions have.
    versions: usize,
    warned: Vec<Location>,
    draft: Draft<'a>,
    scope: ScopeId,
    /// What new nodes point at.
    location: Location,
}

fn locate(node: impl Ranged) -> Location {
    Location { start: node.start().into(), end: node.end().into() }
}

impl<'a> Lowerer<'a> {
    /// Lowers something at `location` that is `levels` deeper in the tree.
    fn within<T>(
        &mut self,
        location: Location,
        levels: usize,
        lower: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let location = self.place(location);
        if self.draft.depth + levels > MAX_DEPTH {
            let fault = Fault::new(format!("this is nested more than {MAX_DEPTH} deep"));
            return Err(fault
                .help("split it up with variables, loops or helpers")
                .outside_subset()
                .at(location));
        }
        let outer = std::mem::replace(&mut self.location, location);
        self.draft.depth += levels;
        let result = lower(self).map_err(|fault| fault.at(location))?;
        self.draft.depth -= levels;
        self.location = outer;
        Ok(result)
    }

    /// The prelude's text is not the user's, so all of a function in it points at the call.
    fn place(&self, location: Location) -> Location {
        self.draft.site.unwrap_or(location)
    }

    fn warn(&mut self, message: &str) {
        if !self.warned.contains(&self.location) {
            self.warned.push(self.location);
            self.budget.warn(format_args!("{}: {message}", self.source.cite(self.location)));
        }
    }

    fn node(&self, kind: ExprKind) -> Expr {
        Expr::new(kind, self.location)
    }

    fn stmt(&self, kind: StmtKind) -> Stmt {
        Stmt { kind, location: self.location }
    }

    fn int(&self, value: i64) -> Expr {
        self.node(ExprKind::Int(value))
    }

    fn boolean(&self, value: bool) -> Expr {
        self.node(ExprKind::Bool(value))
    }

    fn constant(&self, constant: Constant) -> Expr {
        Expr::constant(constant, self.location)
    }

    fn text(&self, text: &str) -> Expr {
        self.constant(Constant::Text(text.into()))
    }

    fn read(&self, variable: VariableId) -> Expr {
        self.node(ExprKind::Variable(variable))
    }

    fn not(&self, operand: Expr) -> Expr {
        self.node(ExprKind::Unary(UnaryOp::Not, Box::new(operand)))
    }

    fn builtin(&self, builtin: Builtin, arguments: Vec<Expr>) -> Expr {
        self.node(ExprKind::Builtin(builtin, arguments))
    }

    fn routine(&self, routine: Routine, arguments: Vec<Expr>) -> Expr {
        self.builtin(Builtin::Other(routine), arguments)
    }

    fn fail(&self, message: &str) -> Expr {
        self.routine(Routine::Fail, vec![self.text(message)])
    }

    fn after(&self, statements: Vec<Stmt>, value: Expr) -> Expr {
        self.node(ExprKind::Block(statements, Box::new(value)))
    }

    /// Like [`Self::after`], but with no block unless there are statements.
    fn after_any(&self, statements: Vec<Stmt>, value: Expr) -> Expr {
        if statements.is_empty() { value } else { self.after(statements, value) }
    }

    fn compared(&self, op: CompareOp, left: Expr, right: Expr) -> Expr {
        self.node(ExprKind::Compare(op, Box::new(left), Box::new(right)))
    }

    fn choice(&self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        let [test, then, otherwise] = [test, then, otherwise].map(Box::new);
        self.node(ExprKind::Conditional { test, then, otherwise })
    }

    fn set_global(&self, global: usize, value: Expr) -> Stmt {
        self.stmt(StmtKind::Assign(Target::Store(Routine::SetGlobal(global), vec![]), value))
    }

    fn set(&self, variable: VariableId, value: Expr) -> Stmt {
        self.stmt(StmtKind::Assign(Target::Variable(variable), value))
    }

    fn when(&self, test: Expr, then: Vec<Stmt>) -> Stmt {
        self.stmt(StmtKind::If { test, then, otherwise: vec![] })
    }

    /// Adds a statement that puts `value` in a temporary, and gives an expression that reads it.
    fn keep(&mut self, value: Expr, statements: &mut Vec<Stmt>) -> Expr {
        let temporary = self.draft.variable("");
        statements.push(self.set(temporary, value));
        self.read(temporary)
    }
}
