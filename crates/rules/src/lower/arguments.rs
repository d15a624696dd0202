//! The arguments of a call, and the order in which they are evaluated.

use ruff_python_ast::{self as ast, Expr as Syntax, Operator};

use super::Lowerer;
use super::scope::Binding;
use crate::fault::{Fallible, Fault};
use crate::ir::{Builtin, Expr, ExprKind, Stmt};

#[derive(Clone)]
pub(super) enum Argument<'a> {
    Syntax(&'a Syntax),
    Lowered(Expr),
    /// A generator expression, `map` or `filter`, with its first iterable.
    Stream(&'a Syntax, Expr),
    /// The items after a star.
    Spread(Expr),
}

impl Argument<'_> {
    pub fn is_starred(&self) -> bool {
        matches!(self, Self::Syntax(Syntax::Starred(_)) | Self::Spread(_))
    }
}

/// The arguments of a call that are not yet used.
#[derive(Clone)]
pub(super) struct Arguments<'a> {
    pub function: &'a str,
    pub positional: Vec<Argument<'a>>,
    pub keywords: Vec<(&'a str, Argument<'a>)>,
}

impl<'a> Arguments<'a> {
    pub fn new(function: &'a str, positional: Vec<Argument<'a>>) -> Self {
        Self { function, positional, keywords: Vec::new() }
    }

    pub fn of(call: &'a ast::ExprCall) -> Fallible<Self> {
        let keywords = call.arguments.keywords.iter().map(|keyword| match &keyword.arg {
            Some(name) => Ok((name.as_str(), Argument::Syntax(&keyword.value))),
            None => Err(Fault::unsupported("`**` in a call", "write the arguments out")),
        });
        let positional = call.arguments.args.iter().map(Argument::Syntax).collect();
        Ok(Self { function: "", positional, keywords: keywords.collect::<Fallible<_>>()? })
    }

    pub fn has_star(&self) -> bool {
        self.positional.iter().any(Argument::is_starred)
    }

    pub fn keyword(&mut self, name: &str) -> Option<Argument<'a>> {
        let index = self.keywords.iter().position(|keyword| keyword.0 == name)?;
        Some(self.keywords.remove(index).1)
    }

    /// The next positional argument, or else the keyword.
    pub fn take(&mut self, name: &str) -> Option<Argument<'a>> {
        if self.positional.is_empty() {
            self.keyword(name)
        } else {
            Some(self.positional.remove(0))
        }
    }

    pub fn require(&mut self, name: &str) -> Fallible<Argument<'a>> {
        self.take(name).ok_or_else(|| self.missing(name))
    }

    pub fn take_all(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.function, Vec::new()))
    }

    /// An argument that is a function.
    pub fn function(&mut self, name: &str) -> Fallible<Option<&'a Syntax>> {
        match self.keyword(name) {
            Some(Argument::Syntax(function)) => Ok(Some(function)),
            Some(_) => Err(Fault::unsupported(
                format!("this value of `{name}=`"),
                "name a function, or write a lambda",
            )),
            None => Ok(None),
        }
    }

    pub fn missing(&self, name: &str) -> Fault {
        Fault::new(format!("{}() is missing its argument `{name}`", self.function))
    }

    pub fn finish(self) -> Fallible<()> {
        match self.keywords.first() {
            Some((keyword, _)) => {
                Err(Fault::new(format!("{}() does not take `{keyword}=` here", self.function)))
            }
            None if self.positional.is_empty() => Ok(()),
            None => Err(Fault::new(format!("{}() is given too many arguments", self.function))),
        }
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Argument<'a>> {
        self.positional.iter_mut().chain(self.keywords.iter_mut().map(|keyword| &mut keyword.1))
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn argument(&mut self, argument: Argument<'a>) -> Fallible<Expr> {
        match argument {
            Argument::Syntax(Syntax::Starred(_)) | Argument::Spread(_) => {
                Err(Fault::unsupported("`*` in this call", "unpack into variables first"))
            }
            Argument::Syntax(syntax) => self.expr(syntax),
            Argument::Lowered(expr) => Ok(expr),
            Argument::Stream(stream, first) => self.lazy_stream(stream, first),
        }
    }

    /// Python evaluates all arguments in the order of the text, and only then calls. The tree may
    /// put them in another order, or start on the first `early` of them before it has the rest. If
    /// that could show, this gives statements that evaluate them beforehand.
    pub(super) fn in_order(
        &mut self,
        arguments: &mut Arguments<'a>,
        early: usize,
    ) -> Fallible<Vec<Stmt>> {
        let mut before = Vec::new();
        let may_show = |argument: &mut Argument<'a>| match argument {
            Argument::Syntax(syntax) => !self.is_inert(syntax),
            _ => false,
        };
        if arguments.all().skip(early).any(may_show) {
            for argument in arguments.all() {
                if let Argument::Syntax(syntax) = *argument
                    && !syntax.is_literal_expr()
                    && !self.is_function(syntax)
                    && !matches!(syntax, Syntax::Tuple(items) if items.iter().all(|item| self.is_function(item)))
                {
                    *argument = self.evaluate(syntax, &mut before)?;
                }
            }
        }
        Ok(before)
    }

    /// Evaluates every argument, so that they mean the same in any scope.
    pub(super) fn evaluate_all(&mut self, arguments: &mut Arguments<'a>) -> Fallible<Vec<Stmt>> {
        let mut before = Vec::new();
        for argument in arguments.all() {
            *argument = match argument.clone() {
                Argument::Syntax(star @ Syntax::Starred(_)) => self.evaluate(star, &mut before)?,
                ready @ (Argument::Spread(_) | Argument::Lowered(_)) => ready,
                other => {
                    Argument::Lowered(self.argument(other).map(|it| self.keep(it, &mut before))?)
                }
            };
        }
        Ok(before)
    }

    fn evaluate(&mut self, syntax: &'a Syntax, before: &mut Vec<Stmt>) -> Fallible<Argument<'a>> {
        if let Syntax::Starred(star) = syntax {
            let items = self.new_list(Argument::Syntax(&star.value))?;
            return Ok(Argument::Spread(self.keep(items, before)));
        }
        let first = self.first_iterable(syntax);
        let mut value = match first {
            Some(first) => self.first_value(syntax, first)?,
            None => self.expr(syntax)?,
        };
        // A loop over a range that is written out allocates nothing.
        if let ExprKind::Builtin(Builtin::Range, bounds) = &mut value.kind {
            for bound in bounds.iter_mut().filter(|bound| bound.as_int().is_none()) {
                *bound = self.keep(bound.clone(), before);
            }
        } else {
            value = self.keep(value, before);
        }
        Ok(if first.is_some() { Argument::Stream(syntax, value) } else { Argument::Lowered(value) })
    }

    /// Whether this changes nothing, and has a value that no other argument can change.
    fn is_inert(&self, syntax: &'a Syntax) -> bool {
        match syntax {
            Syntax::Name(name) => !matches!(
                self.find(name.id.as_str(), self.scope),
                Some(Binding::Local(local)) if self.locals[local].is_volatile
            ),
            Syntax::UnaryOp(unary) => {
                unary.op == ast::UnaryOp::USub && self.is_inert(&unary.operand)
            }
            Syntax::BinOp(ast::ExprBinOp { left, op, right, .. }) => {
                *op != Operator::Mult && right.is_number_literal_expr() && self.is_inert(left)
            }
            Syntax::Tuple(ast::ExprTuple { elts, .. })
            | Syntax::List(ast::ExprList { elts, .. }) => {
                elts.iter().all(|item| self.is_inert(item))
            }
            _ => syntax.is_literal_expr() || self.is_function(syntax),
        }
    }
}
