//! Folds constants, and drops the checks that types make needless.

use crate::ir::{
    BinaryOp, Builtin, CompareOp, Constant, DictKind, Expr, ExprKind, Routine, Type, UnaryOp,
};
use crate::routine::Class;
use crate::runtime::{integer, truncate};

const MOST_REPEATS: i64 = 64;

/// One step of folding, for a node whose children are typed.
pub(super) fn simplify(kind: &mut ExprKind) -> Option<ExprKind> {
    match kind {
        ExprKind::Unary(UnaryOp::Negate, operand) => {
            operand.as_int()?.checked_neg().map(ExprKind::Int)
        }
        ExprKind::Unary(UnaryOp::Invert, operand) => Some(ExprKind::Int(!operand.as_int()?)),
        ExprKind::Binary(op, a, b) => match (&a.kind, &b.kind) {
            (&ExprKind::Int(a), &ExprKind::Int(b)) => {
                integer::binary(*op, a, b).ok().map(ExprKind::Int)
            }
            (ExprKind::List(items), &ExprKind::Int(times @ 1..=MOST_REPEATS))
            | (&ExprKind::Int(times @ 1..=MOST_REPEATS), ExprKind::List(items))
                if *op == BinaryOp::Multiply
                    && items.len() <= 2
                    && items.iter().all(is_arithmetic) =>
            {
                Some(ExprKind::List(
                    std::iter::repeat_n(items, times as usize).flatten().cloned().collect(),
                ))
            }
            _ => None,
        },
        ExprKind::Builtin(builtin, arguments) => simplify_builtin(*builtin, arguments),
        _ => None,
    }
}

fn simplify_builtin(builtin: Builtin, arguments: &mut Vec<Expr>) -> Option<ExprKind> {
    match (builtin, &arguments[..]) {
        // Only a list or a set changes in place, and an integer can do no more than repeat a list.
        (Builtin::Other(Routine::Update(op)), [a, b])
            if a.ty != Type::Any || b.ty != Type::Any && op != BinaryOp::Multiply =>
        {
            let (b, a) = (arguments.pop()?, arguments.pop()?);
            Some(ExprKind::Binary(op, Box::new(a), Box::new(b)))
        }
        (Builtin::Other(Routine::Bound | Routine::Captured | Routine::Member), [value])
            if value.ty != Type::Any =>
        {
            Some(value.kind.clone())
        }
        // A fraction is cut off at once, so it need not be a float.
        (Builtin::Other(Routine::Int), [power])
            if let ExprKind::Binary(_, base, exponent) = &power.kind
                && may_be_fraction(&power.kind)
                && base.as_int().is_some_and(|base| base > 1)
                && is_arithmetic(exponent) =>
        {
            let typed = |kind, ty| Box::new(Expr { ty, ..Expr::new(kind, power.location) });
            let zero = typed(ExprKind::Int(0), Type::Int);
            let test = typed(
                ExprKind::Compare(CompareOp::Less, exponent.clone(), zero.clone()),
                Type::Bool,
            );
            Some(ExprKind::Conditional { test, then: zero, otherwise: Box::new(power.clone()) })
        }
        (Builtin::Other(Routine::Int), [value]) if value.ty == Type::Int => {
            Some(value.kind.clone())
        }
        (Builtin::Other(Routine::Int), [Expr { kind: ExprKind::Constant(constant), .. }])
            if let Constant::Float(bits) = **constant =>
        {
            truncate(f64::from_bits(bits)).ok().map(ExprKind::Int)
        }
        (Builtin::Other(Routine::Plus), [value]) if value.ty != Type::Any => {
            let zero = Expr::new(ExprKind::Int(0), value.location);
            Some(ExprKind::Binary(BinaryOp::Add, Box::new(zero), Box::new(arguments.pop()?)))
        }
        (
            Builtin::Other(test @ (Routine::IsInstance(wanted) | Routine::HasType(wanted))),
            [value],
        ) if value.ty != Type::Any && matches!(value.kind, ExprKind::Variable(_)) => {
            let class = if value.ty == Type::Int { Class::Int } else { Class::Bool };
            Some(ExprKind::Bool(class == wanted || test == Routine::IsInstance(class.base())))
        }
        (Builtin::Len, [whole]) => Some(ExprKind::Int(constant_sequence(whole)?.len() as i64)),
        (Builtin::Index, [whole, index]) => {
            match constant_sequence(whole)?.get(usize::try_from(index.as_int()?).ok()?)? {
                Constant::Int(item) => Some(ExprKind::Int(*item)),
                _ => None,
            }
        }
        _ => None,
    }
}

fn constant_sequence(expr: &Expr) -> Option<&[Constant]> {
    match &expr.kind {
        ExprKind::Constant(constant)
            if let Constant::Tuple(items) | Constant::List(items) = &**constant =>
        {
            Some(items)
        }
        _ => None,
    }
}

/// Whether evaluating this several times is the same as evaluating it once.
fn is_arithmetic(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Variable(_) => true,
        ExprKind::Unary(_, operand) => is_arithmetic(operand),
        ExprKind::Binary(_, a, b) => expr.ty == Type::Int && is_arithmetic(a) && is_arithmetic(b),
        ExprKind::Tuple(items) => items.iter().all(is_arithmetic),
        _ => false,
    }
}

/// Whether this is like `2 ** (k - 1)`, whose exponent may well be negative.
pub(super) fn may_be_fraction(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Binary(BinaryOp::Power, _, exponent)
        if matches!(exponent.kind, ExprKind::Binary(BinaryOp::Subtract, ..) | ExprKind::Int(..0)))
}

/// Whether this node can give a float when its operands hold none.
pub(super) fn makes_float(kind: &ExprKind) -> bool {
    match kind {
        ExprKind::Constant(constant) => holds_float(constant),
        ExprKind::Builtin(Builtin::Other(routine @ Routine::Math(_)), _) => {
            routine.result() == Type::Any
        }
        _ => matches!(kind, ExprKind::Builtin(Builtin::Other(Routine::Divide | Routine::Power), _)),
    }
}

fn holds_float(constant: &Constant) -> bool {
    match constant {
        Constant::Float(_) => true,
        Constant::Tuple(items)
        | Constant::List(items)
        | Constant::Set(items)
        | Constant::FrozenSet(items)
        | Constant::Deque(items, _) => items.iter().any(holds_float),
        Constant::Dict(entries, kind) => {
            entries.iter().any(|(key, value)| holds_float(key) || holds_float(value))
                || matches!(kind, DictKind::Default(made) if holds_float(made))
        }
        Constant::None
        | Constant::Int(_)
        | Constant::Bool(_)
        | Constant::Text(_)
        | Constant::Range { .. } => false,
    }
}

/// In rules with floats, the form of an operation that otherwise gives only integers.
pub(super) fn admit_floats(kind: &mut ExprKind) -> Option<ExprKind> {
    let (routine, operands) = match kind {
        ExprKind::Binary(BinaryOp::Power, a, b) if b.as_int().is_none_or(i64::is_negative) => {
            (Routine::Power, vec![(**a).clone(), (**b).clone()])
        }
        ExprKind::Builtin(Builtin::DivMod, both) if both.iter().any(|it| it.ty == Type::Any) => {
            (Routine::DivMod, std::mem::take(both))
        }
        _ => return None,
    };
    Some(ExprKind::Builtin(Builtin::Other(routine), operands))
}
