//! `for f in (sub, floordiv)`. Functions are no values, so the loop runs over their places, and
//! has a version of its body for each.

use ruff_python_ast::{self as ast, Expr as Syntax};

use super::Lowerer;
use super::call::Callee;
use super::scope::ScopeId;
use super::survey::name_of;
use crate::fault::{Fallible, Fault};
use crate::ir::{CompareOp, Expr, ExprKind, Stmt, Target};

/// Nested loops multiply their versions.
const MOST_VERSIONS: usize = 1000;

pub(super) type LoopBody<'a, 'b> = dyn FnMut(&mut Lowerer<'a>) -> Fallible<Vec<Stmt>> + 'b;

/// A loop's variable, and the functions that it stands for in turn.
#[derive(Clone, Copy)]
pub(super) struct Functions<'a> {
    pub name: &'a str,
    items: &'a [Syntax],
    /// Where they are written.
    scope: ScopeId,
}

impl<'a> Lowerer<'a> {
    pub(super) fn functions_of(
        &self,
        target: &'a Syntax,
        iterable: &'a Syntax,
    ) -> Option<Functions<'a>> {
        let (Syntax::Tuple(ast::ExprTuple { elts: items, .. })
        | Syntax::List(ast::ExprList { elts: items, .. })) = iterable
        else {
            return None;
        };
        // The others hold values, which would have to be those from before the loop.
        let is_plain = |item| {
            matches!(
                self.callee(item),
                Ok(Callee::Helper(_)
                    | Callee::Library(_)
                    | Callee::Lambda(_)
                    | Callee::Method(None, _))
            )
        };
        let functions = Functions { name: name_of(target)?, items, scope: self.scope };
        (!items.is_empty() && items.iter().all(is_plain)).then_some(functions)
    }

    /// What a loop runs over.
    pub(super) fn iterable(&mut self, target: &'a Syntax, iterable: &'a Syntax) -> Fallible<Expr> {
        let Some(functions) = self.functions_of(target, iterable) else {
            return self.expr(iterable);
        };
        let places = (0..functions.items.len()).map(|place| self.int(place as i64));
        Ok(self.node(ExprKind::Tuple(places.collect())))
    }

    /// The target and the body of a loop over [`Self::iterable`].
    pub(super) fn loop_over(
        &mut self,
        target: &'a Syntax,
        functions: Option<Functions<'a>>,
        body: &mut LoopBody<'a, '_>,
    ) -> Fallible<(Target, Vec<Stmt>)> {
        let Some(Functions { name, items, scope }) = functions else {
            return Ok((self.target(target)?, body(self)?));
        };
        self.versions += items.len();
        if self.versions > MOST_VERSIONS {
            let message =
                format!("the loops over functions have more than {MOST_VERSIONS} cases in all");
            return Err(Fault::new(message).outside_subset());
        }
        let (outer, variable, mut versions) = (self.scope, self.draft.variable(""), Vec::new());
        for (place, item) in items.iter().enumerate() {
            self.scope = scope;
            let function = self.pass(item)?;
            self.open_scope(outer);
            self.bind(name, function);
            let (own, known) = (self.scope, self.definitions.len());
            let version = body(self)?;
            // It may run when the variable has moved on to another function.
            if let Some(late) = self.definitions[known..]
                .iter()
                .find(|it| self.is_inside(it.scope, own) && it.survey().mentioned.contains(&name))
            {
                let what =
                    format!("the function `{name}` of a loop in a lambda or a kept generator");
                return Err(
                    Fault::unsupported(what, "write a list comprehension").at(late.location)
                );
            }
            let test = self.compared(CompareOp::Equal, self.read(variable), self.int(place as i64));
            versions.push(self.when(test, version));
        }
        self.scope = outer;
        Ok((Target::Variable(variable), versions))
    }
}
