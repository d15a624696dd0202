//! Expressions, but for calls and comprehensions.

use ruff_python_ast::{self as ast, CmpOp, Expr as Syntax, Operator};

use super::arguments::Argument;
use super::scope::Binding;
use super::{Lowerer, library, locate};
use crate::fault::{Fallible, Fault};
use crate::ir::{
    BinaryOp, Builtin, CompareOp, Constant, Expr, ExprKind, Location, Routine, StmtKind, UnaryOp,
};
use crate::routine::Class;

impl<'a> Lowerer<'a> {
    pub(super) fn expr(&mut self, expr: &'a Syntax) -> Fallible<Expr> {
        self.within(locate(expr), 1, |this| this.expression(expr))
    }

    /// `None` stands in for an expression that is left out.
    pub(super) fn optional(&mut self, expr: Option<&'a Syntax>) -> Fallible<Expr> {
        expr.map_or(Ok(self.constant(Constant::None)), |expr| self.expr(expr))
    }

    fn boxed(&mut self, expr: &'a Syntax) -> Fallible<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn expression(&mut self, expr: &'a Syntax) -> Fallible<Expr> {
        let kind = match expr {
            _ if let Some(first) = self.first_iterable(expr) => {
                return self
                    .first_value(expr, first)
                    .and_then(|first| self.lazy_stream(expr, first));
            }
            Syntax::NumberLiteral(number) => return self.number(&number.value, 1),
            Syntax::BooleanLiteral(boolean) => ExprKind::Bool(boolean.value),
            Syntax::NoneLiteral(_) => return Ok(self.constant(Constant::None)),
            Syntax::StringLiteral(text) => return Ok(self.text(text.value.to_str())),
            Syntax::FString(text) => return self.formatted(text),
            Syntax::Name(_) | Syntax::Attribute(_) => return self.name(expr),
            Syntax::Dict(dict) => return self.dict_display(dict),
            Syntax::DictComp(dict) => return self.dict_comprehension(dict),
            Syntax::UnaryOp(unary) => return self.unary(unary),
            Syntax::BinOp(binary) => return self.binary(binary),
            Syntax::BoolOp(chain) => return self.logical(chain.op, &chain.values),
            Syntax::Compare(chain) if let Some(test) = self.test_of_type(chain)? => {
                return Ok(test);
            }
            Syntax::Compare(chain) => {
                let left = self.expr(&chain.left)?;
                return self.comparison(left, &chain.ops, &chain.comparators);
            }
            Syntax::If(ast::ExprIf { test, body, orelse, .. }) => ExprKind::Conditional {
                test: self.boxed(test)?,
                then: self.boxed(body)?,
                otherwise: self.boxed(orelse)?,
            },
            Syntax::Named(named) => {
                let mut statements = Vec::new();
                let value = self.expr(&named.value)?;
                let (value, target) =
                    (self.keep(value, &mut statements), self.target(&named.target)?);
                statements.push(self.stmt(StmtKind::Assign(target, value.clone())));
                return Ok(self.after(statements, value));
            }
            Syntax::List(list) => return self.display(&list.elts),
            Syntax::Tuple(tuple) => return self.display(&tuple.elts).map(|list| self.seal(list)),
            Syntax::Set(set) => {
                return self.display(&set.elts).map(|list| self.routine(Routine::Set, vec![list]));
            }
            Syntax::ListComp(list) => return self.list_comprehension(&list.elt, &list.generators),
            Syntax::SetComp(set) => {
                return self
                    .list_comprehension(&set.elt, &set.generators)
                    .map(|list| self.routine(Routine::Set, vec![list]));
            }
            Syntax::Subscript(subscript) => {
                let is_slice = subscript.slice.is_slice_expr();
                ExprKind::Builtin(
                    if is_slice { Builtin::Other(Routine::Slice) } else { Builtin::Index },
                    self.subscript(subscript)?,
                )
            }
            Syntax::Call(call) => return self.call(call),
            other => return Err(unsupported(other)),
        };
        Ok(self.node(kind))
    }

    fn number(&self, number: &ast::Number, sign: i128) -> Fallible<Expr> {
        let magnitude = match number {
            ast::Number::Int(magnitude) => magnitude,
            ast::Number::Float(magnitude) => {
                return Ok(self.constant(Constant::Float((sign as f64 * magnitude).to_bits())));
            }
            ast::Number::Complex { .. } => {
                return Err(Fault::unsupported("complex numbers", "write a point as a tuple"));
            }
        };
        let value = magnitude
            .as_u64()
            .and_then(|magnitude| i64::try_from(sign * i128::from(magnitude)).ok());
        value.map(|value| self.int(value)).ok_or_else(Fault::overflow)
    }

    fn name(&mut self, syntax: &'a Syntax) -> Fallible<Expr> {
        match self.binding(syntax)? {
            Some(Binding::Local(local)) => self.read_local(local),
            Some(Binding::Global(index)) => {
                let open = self.open.iter().position(|open| *open == self.globals[index]);
                Ok(self.routine(open.map_or(Routine::Global(index), Routine::Parameter), vec![]))
            }
            Some(Binding::Library(name)) if let Some(value) = library::constant(name) => {
                Ok(self.constant(value))
            }
            _ if self.is_none(syntax) => Ok(self.constant(Constant::None)),
            Some(_) => Err(function_as_value()),
            None => {
                Err(Fault::unsupported("attributes", "call a method with (), as in n.bit_count()"))
            }
        }
    }

    fn binary(&mut self, binary: &'a ast::ExprBinOp) -> Fallible<Expr> {
        self.check_caret(binary);
        let (left, right) = (self.expr(&binary.left)?, self.expr(&binary.right)?);
        Ok(match binary_op(binary.op)? {
            None => self.routine(Routine::Divide, vec![left, right]),
            Some(BinaryOp::Power) => self.power(left, right),
            Some(BinaryOp::Modulo) if binary.left.is_string_literal_expr() => {
                self.routine(Routine::Interpolate, vec![left, right])
            }
            Some(op) => self.node(ExprKind::Binary(op, Box::new(left), Box::new(right))),
        })
    }

    /// An exponent with a minus sign asks for a float.
    pub(super) fn power(&self, base: Expr, exponent: Expr) -> Expr {
        match exponent.kind {
            ExprKind::Int(..0) | ExprKind::Unary(UnaryOp::Negate, _) => {
                self.routine(Routine::Power, vec![base, exponent])
            }
            _ => self.node(ExprKind::Binary(BinaryOp::Power, Box::new(base), Box::new(exponent))),
        }
    }

    /// `type(x) == int`, and `key is None` for a parameter that stands for a function.
    fn test_of_type(&mut self, test: &'a ast::ExprCompare) -> Fallible<Option<Expr>> {
        let ([op], [right]) = (&test.ops[..], &test.comparators[..]) else { return Ok(None) };
        let classes = match (op, right) {
            (CmpOp::Is | CmpOp::IsNot | CmpOp::Eq | CmpOp::NotEq, _) => std::slice::from_ref(right),
            (
                CmpOp::In | CmpOp::NotIn,
                Syntax::Tuple(ast::ExprTuple { elts, .. })
                | Syntax::List(ast::ExprList { elts, .. })
                | Syntax::Set(ast::ExprSet { elts, .. }),
            ) => elts,
            _ => return Ok(None),
        };
        let holds = match &*test.left {
            left if right.is_none_literal_expr()
                && left.is_name_expr()
                && self.is_function(left) =>
            {
                self.boolean(self.is_none(left))
            }
            Syntax::Call(call)
                if let (Ok(Some(Binding::Library("type"))), [value]) =
                    (self.binding(&call.func), &call.arguments.args[..]) =>
            {
                let value = self.expr(value)?;
                self.has_class(value, classes, Routine::HasType)?
            }
            _ => return Ok(None),
        };
        Ok(Some(if matches!(op, CmpOp::Is | CmpOp::Eq | CmpOp::In) {
            holds
        } else {
            self.not(holds)
        }))
    }

    fn unary(&mut self, unary: &'a ast::ExprUnaryOp) -> Fallible<Expr> {
        let op = match (unary.op, &*unary.operand) {
            (ast::UnaryOp::USub, Syntax::NumberLiteral(number)) => {
                return self.number(&number.value, -1);
            }
            (ast::UnaryOp::UAdd, operand) => {
                return self
                    .expr(operand)
                    .map(|operand| self.routine(Routine::Plus, vec![operand]));
            }
            (ast::UnaryOp::USub, _) => UnaryOp::Negate,
            (ast::UnaryOp::Invert, _) => UnaryOp::Invert,
            (ast::UnaryOp::Not, _) => UnaryOp::Not,
        };
        self.boxed(&unary.operand).map(|operand| self.node(ExprKind::Unary(op, operand)))
    }

    /// Warns of `10^9`, also in `10^9 + 7` and `5 * 10^8`, where the literals are not the operands.
    fn check_caret(&mut self, binary: &ast::ExprBinOp) {
        let (left, right) = (locate(&*binary.left), locate(&*binary.right));
        if self.draft.site.is_some()
            || self.source.text(Location { start: left.end, end: right.start }).trim() != "^"
        {
            return;
        }
        let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
        let base = self.source.text(left).rsplit(is_boundary).next().unwrap_or_default();
        let exponent = self.source.text(right).split(is_boundary).next().unwrap_or_default();
        if base.parse::<u64>().is_ok() && exponent.parse::<u64>().is_ok() {
            self.warn(&format!("`{base}^{exponent}` is an xor, as in Python; write `{base}**{exponent}` for a power"));
        }
    }

    fn logical(&mut self, op: ast::BoolOp, values: &'a [Syntax]) -> Fallible<Expr> {
        let [first, rest @ ..] = values else { return Ok(self.constant(Constant::None)) };
        if rest.is_empty() {
            return self.expr(first);
        }
        let (first, rest) =
            (self.boxed(first)?, self.within(self.location, 1, |this| this.logical(op, rest))?);
        Ok(self.node(if op == ast::BoolOp::And { ExprKind::And } else { ExprKind::Or }(
            first,
            Box::new(rest),
        )))
    }

    /// `a < b < c` becomes `a < b and b < c`, with `b` evaluated once.
    fn comparison(&mut self, left: Expr, ops: &[CmpOp], operands: &'a [Syntax]) -> Fallible<Expr> {
        let mut right = self.expr(&operands[0])?;
        if ops.len() == 1 {
            return self.compare(ops[0], left, right);
        }
        let mut again = right.clone();
        if !is_repeatable(&right) {
            let mut statements = Vec::new();
            again = self.keep(right, &mut statements);
            right = self.after(statements, again.clone());
        }
        let first = self.compare(ops[0], left, right)?;
        let rest = self
            .within(self.location, 1, |this| this.comparison(again, &ops[1..], &operands[1..]))?;
        Ok(self.node(ExprKind::And(Box::new(first), Box::new(rest))))
    }

    pub(super) fn compare(&mut self, op: CmpOp, left: Expr, right: Expr) -> Fallible<Expr> {
        let op = match op {
            CmpOp::Eq => CompareOp::Equal,
            CmpOp::NotEq => CompareOp::NotEqual,
            CmpOp::Lt => CompareOp::Less,
            CmpOp::LtE => CompareOp::LessOrEqual,
            CmpOp::Gt => CompareOp::Greater,
            CmpOp::GtE => CompareOp::GreaterOrEqual,
            CmpOp::In => CompareOp::In,
            CmpOp::NotIn => CompareOp::NotIn,
            CmpOp::Is | CmpOp::IsNot => {
                let same = self.identity(left, right)?;
                return Ok(if op == CmpOp::Is { same } else { self.not(same) });
            }
        };
        Ok(self.compared(op, left, right))
    }

    /// `left is right`.
    fn identity(&mut self, left: Expr, right: Expr) -> Fallible<Expr> {
        let is_none =
            |it: &Expr| matches!(&it.kind, ExprKind::Constant(it) if **it == Constant::None);
        match &right.kind {
            _ if is_none(&right) => Ok(self.routine(Routine::IsNone, vec![left])),
            _ if is_none(&left) => self.identity(right, left),
            ExprKind::Bool(_) => {
                let mut before = Vec::new();
                let left = self.keep(left, &mut before);
                let is_boolean = self.routine(Routine::HasType(Class::Bool), vec![left.clone()]);
                let is_equal = self.compared(CompareOp::Equal, left, right);
                Ok(self.after(
                    before,
                    self.node(ExprKind::And(Box::new(is_boolean), Box::new(is_equal))),
                ))
            }
            _ => Err(Fault::unsupported(
                "`is` with anything but None, True and False",
                "compare with == or !=",
            )),
        }
    }

    /// The sequence, and then the index or the three bounds of the slice.
    pub(super) fn subscript(&mut self, subscript: &'a ast::ExprSubscript) -> Fallible<Vec<Expr>> {
        let whole = self.expr(&subscript.value)?;
        let Syntax::Slice(slice) = &*subscript.slice else {
            return Ok(vec![whole, self.expr(&subscript.slice)?]);
        };
        let bounds =
            [&slice.lower, &slice.upper, &slice.step].map(|bound| self.optional(bound.as_deref()));
        std::iter::once(Ok(whole)).chain(bounds).collect()
    }

    fn display(&mut self, items: &'a [Syntax]) -> Fallible<Expr> {
        self.list_of(items.iter().map(Argument::Syntax).collect())
    }
}

fn unsupported(expr: &Syntax) -> Fault {
    match expr {
        Syntax::Lambda(_) => function_as_value(),
        Syntax::Yield(_) | Syntax::YieldFrom(_) => {
            Fault::unsupported("`yield` inside an expression", "put it in a statement of its own")
        }
        _ => Fault::unsupported(
            "this expression",
            "see docs/rules.md for the values that rules have",
        ),
    }
}

/// Whether evaluating this twice in a row is the same as evaluating it once.
pub(super) fn is_repeatable(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_)
        | ExprKind::Variable(_)
        | ExprKind::Builtin(Builtin::Other(Routine::Global(_)), _) => true,
        ExprKind::Unary(_, operand) => is_repeatable(operand),
        ExprKind::Binary(_, a, b) => is_repeatable(a) && is_repeatable(b),
        _ => false,
    }
}

fn function_as_value() -> Fault {
    Fault::unsupported("functions as values", "call it, or pass it straight to another function")
}

/// `None` for `/`, which is no operator of integers.
pub(super) fn binary_op(op: Operator) -> Fallible<Option<BinaryOp>> {
    Ok(Some(match op {
        Operator::Add => BinaryOp::Add,
        Operator::Sub => BinaryOp::Subtract,
        Operator::Mult => BinaryOp::Multiply,
        Operator::FloorDiv => BinaryOp::FloorDivide,
        Operator::Mod => BinaryOp::Modulo,
        Operator::Pow => BinaryOp::Power,
        Operator::LShift => BinaryOp::ShiftLeft,
        Operator::RShift => BinaryOp::ShiftRight,
        Operator::BitAnd => BinaryOp::And,
        Operator::BitOr => BinaryOp::Or,
        Operator::BitXor => BinaryOp::Xor,
        Operator::Div => return Ok(None),
        Operator::MatMult => return Err(Fault::unsupported("`@`", "write `*` to multiply")),
    }))
}
