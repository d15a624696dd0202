//! What a move leaves, as instructions.

use super::builder::{Builder, Sink};
use super::statement::Item;
use super::{Op, Register};
use crate::ir::{BinaryOp, Builtin, CompareOp, Expr, ExprKind, Routine, Type};

impl<'a> Builder<'a> {
    /// Adds all that a move leaves to its `value`, building no list where the text shows one.
    pub fn leave(&mut self, value: Register, leaves: &'a Expr) {
        match &leaves.kind {
            ExprKind::List(parts) => parts.iter().for_each(|part| self.part(value, part)),
            ExprKind::Collect(body) => self.comprehension(body, Sink::Move(value)),
            ExprKind::Builtin(Builtin::Other(Routine::List), arguments) => {
                let done = self.label();
                let (item, again) = self.each(&arguments[0], done);
                self.add_part(value, item);
                self.jump(again);
                self.bind(done);
            }
            ExprKind::Conditional { test, then, otherwise } => {
                self.either(test, &mut |this, holds| {
                    this.leave(value, if holds { then } else { otherwise })
                });
            }
            ExprKind::Binary(BinaryOp::Add, a, b) if is_list(leaves) => {
                self.leave(value, a);
                self.leave(value, b);
            }
            ExprKind::Builtin(Builtin::Other(Routine::Copies), operands)
                if let ExprKind::List(parts) = &operands[0].kind =>
            {
                let parts: Vec<Item> = parts.iter().map(|part| self.item(part)).collect();
                let times = self.integer(&operands[1]);
                self.repeated(value, &parts, times);
            }
            ExprKind::Builtin(Builtin::Other(Routine::Copies), operands)
                if let ExprKind::List(parts) = &operands[1].kind =>
            {
                let times = self.integer(&operands[0]);
                let parts: Vec<Item> = parts.iter().map(|part| self.item(part)).collect();
                self.repeated(value, &parts, times);
            }
            ExprKind::Tuple(_) => self.part(value, leaves),
            _ => {
                let leaves = self.expr(leaves);
                self.emit(Op::Leave, value, &[value, leaves]);
            }
        }
    }

    /// Two copies of a position cancel out, so only one or two of them are looked at.
    fn repeated(&mut self, value: Register, parts: &[Item], times: Register) {
        let (zero, one, end) = (self.int(0), self.int(1), self.label());
        let left = self.snapshot(times);
        let has_any = self.value(Op::Compare(CompareOp::Greater), Type::Bool, &[left, zero]);
        self.unless(has_any, end);
        let again = self.here();
        parts.iter().for_each(|part| self.add_part(value, part.clone()));
        self.emit(Op::Wrapping(BinaryOp::Subtract), left, &[left, one]);
        let parity = self.value(Op::Binary(BinaryOp::And), Type::Int, &[left, one]);
        let is_even = self.value(Op::Compare(CompareOp::Equal), Type::Bool, &[parity, zero]);
        self.unless(is_even, again);
        self.effect(Op::Repeat { parts: parts.len() }, &[left]);
        self.bind(end);
    }

    pub fn part(&mut self, value: Register, position: &'a Expr) {
        let item = match &position.kind {
            ExprKind::Tuple(items) => {
                Item::Many(self.operands(items).into_iter().map(Item::One).collect())
            }
            _ => Item::One(self.expr(position)),
        };
        self.add_part(value, item);
    }

    fn add_part(&mut self, value: Register, position: Item) {
        let mut operands = vec![value];
        match position {
            Item::Many(items) if items.len() == self.arity && self.arity > 1 => {
                operands.extend(items.into_iter().map(|item| self.pack(item)));
            }
            position => operands.push(self.pack(position)),
        }
        self.emit(Op::Part, value, &operands);
    }
}

/// Whether the text shows that this is a list.
fn is_list(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(BinaryOp::Add, a, b)
        | ExprKind::Conditional { then: a, otherwise: b, .. } => is_list(a) && is_list(b),
        ExprKind::Binary(BinaryOp::Multiply, a, b) => is_list(a) || is_list(b),
        kind => matches!(
            kind,
            ExprKind::List(_)
                | ExprKind::Collect(_)
                | ExprKind::Builtin(Builtin::Other(Routine::List | Routine::Copies), _)
        ),
    }
}
