//! Floats as CPython has them, and the functions of `math` that take or give them.

use std::cmp::Ordering;

use super::gauge::Gauge;
use super::integer;
use super::value::Value;
use crate::fault::{Fallible, Fault};
use crate::ir::BinaryOp;
use crate::routine::Math;

impl Value {
    pub(super) fn as_float(&self) -> Option<f64> {
        if let Self::Float(number) = *self { Some(number) } else { self.as_int().map(|n| n as f64) }
    }

    pub(super) fn float(&self) -> Fallible<f64> {
        self.as_float().ok_or_else(|| self.expected("a number"))
    }

    /// The integer that equals this value.
    pub(super) fn as_whole(&self) -> Option<i64> {
        match *self {
            Self::Float(number) if number.fract() == 0.0 => truncate(number).ok(),
            _ => self.as_int(),
        }
    }
}

/// `None` unless both are numbers, and then their exact order, which nan does not have.
pub(super) fn compare_numbers(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    let exact = |value: &Value, rounded: f64| value.as_int().map_or(rounded as i128, i128::from);
    let (x, y) = (a.as_float()?, b.as_float()?);
    Some(x.partial_cmp(&y).map(|order| order.then(exact(a, x).cmp(&exact(b, y)))))
}

pub(crate) fn truncate(number: f64) -> Fallible<i64> {
    if !number.is_finite() {
        return Err(Fault::new(format!("{} cannot become an integer", show(number))));
    }
    integer::fit((number as i128).try_into().ok())
}

fn by_zero() -> Fault {
    Fault::new("division by zero")
}

/// `None` for an operator that floats do not have.
pub(super) fn binary(op: BinaryOp, x: f64, y: f64) -> Fallible<Option<f64>> {
    Ok(Some(match op {
        BinaryOp::Add => x + y,
        BinaryOp::Subtract => x - y,
        BinaryOp::Multiply => x * y,
        BinaryOp::FloorDivide | BinaryOp::Modulo if y == 0.0 => return Err(by_zero()),
        BinaryOp::FloorDivide | BinaryOp::Modulo => {
            let truncated = x % y;
            let wraps = truncated != 0.0 && (truncated < 0.0) != (y < 0.0);
            // This is a whole number but for rounding.
            let quotient = (x - truncated) / y - f64::from(u8::from(wraps));
            match op {
                BinaryOp::Modulo => (if wraps { truncated + y } else { truncated }).copysign(y),
                _ if quotient == 0.0 => quotient.copysign(x / y),
                _ if quotient - quotient.floor() > 0.5 => quotient.ceil(),
                _ => quotient.floor(),
            }
        }
        BinaryOp::Power if x == 0.0 && y < 0.0 && y.is_finite() => return Err(by_zero()),
        BinaryOp::Power => checked("a power", x.powf(y), &[x, y])?,
        _ => return Ok(None),
    }))
}

/// `a / b`. The quotient of two integers is rounded once, however large they are.
pub(super) fn divide(a: &Value, b: &Value) -> Fallible<f64> {
    let (x, y) = (a.float()?, b.float()?);
    match a.as_int().zip(b.as_int()) {
        _ if y == 0.0 => Err(by_zero()),
        Some((a, b)) if a != 0 && x.abs().max(y.abs()) >= 2_f64.powi(53) => {
            let [a, b] = [a, b].map(|n| u128::from(n.unsigned_abs()));
            let shift = a.leading_zeros();
            // The lowest bit stands for all that the division drops.
            let scaled = ((a << shift) / b) | u128::from(!(a << shift).is_multiple_of(b));
            Ok((scaled as f64 / (1_u128 << shift) as f64).copysign(x * y))
        }
        _ => Ok(x / y),
    }
}

/// Python raises an error where C would make nan or an infinity out of ordinary numbers.
fn checked(what: &str, result: f64, arguments: &[f64]) -> Fallible<f64> {
    let is_undefined = result.is_nan() && !arguments.iter().any(|x| x.is_nan());
    if is_undefined || result.is_infinite() && arguments.iter().all(|x| x.is_finite()) {
        let arguments = itertools::join(arguments.iter().map(|&x| show(x)), " and ");
        return Err(Fault::new(format!("{what} of {arguments} has no finite real value")));
    }
    Ok(result)
}

pub(super) fn math(function: Math, arguments: &[&Value], gauge: &mut Gauge) -> Fallible<Value> {
    let first = arguments[0];
    if let (Math::Float, Value::Text(_)) = (function, first) {
        let number = first.string(gauge)?.trim().parse().map(Value::Float);
        return number.map_err(|_| Fault::new(format!("{} is not a number", first.brief())));
    }
    if let (Math::Hypot, Value::List(sides)) = (function, first) {
        gauge.spend(sides.len())?;
        let sides: Fallible<Vec<f64>> = sides.items().iter().map(Value::float).collect();
        return Ok(Value::Float(length(&sides?)));
    }
    let x = first.float()?;
    let y = arguments.get(1).map_or(Ok(std::f64::consts::E), |second| second.float())?;
    let whole = |rounded: f64| first.as_int().map_or_else(|| truncate(rounded), Ok).map(Value::Int);
    let name = function.signature().name;
    let result = match function {
        Math::Floor => return whole(x.floor()),
        Math::Ceil => return whole(x.ceil()),
        Math::Trunc => return whole(x),
        Math::Round => return whole(x.round_ties_even()),
        Math::RoundTo => return round_to(first, arguments[1].int()?),
        Math::IsFinite => return Ok(Value::boolean(x.is_finite())),
        Math::IsInfinite => return Ok(Value::boolean(x.is_infinite())),
        Math::IsNan => return Ok(Value::boolean(x.is_nan())),
        Math::IsInteger => return Ok(Value::boolean(x.fract() == 0.0)),
        Math::Float => x,
        Math::Magnitude | Math::Hypot => x.abs(),
        Math::Sqrt => x.sqrt(),
        Math::Cbrt => x.cbrt(),
        Math::Exp => x.exp(),
        Math::Log if arguments.len() == 1 => x.ln(),
        Math::Log => x.ln() / checked(name, y.ln(), &[y])?,
        Math::Log2 => x.log2(),
        Math::Log10 => x.log10(),
        Math::Pow => x.powf(y),
        Math::Remainder => x % y,
        Math::CopySign => x.copysign(y),
        Math::Sin => x.sin(),
        Math::Cos => x.cos(),
        Math::Tan => x.tan(),
        Math::Atan => x.atan(),
        Math::Atan2 => x.atan2(y),
    };
    checked(name, result, &[x, y][..arguments.len()]).map(Value::Float)
}

/// The length of a vector. CPython rounds it only once, so this keeps what each step rounds away.
fn length(sides: &[f64]) -> f64 {
    let longest = sides.iter().fold(0.0, |longest, side| side.abs().max(longest));
    if longest.is_infinite() {
        return longest;
    }
    // A power of two, so that scaling by it is exact.
    let unit = f64::from_bits(longest.to_bits() & f64::INFINITY.to_bits()).max(f64::MIN_POSITIVE);
    let (mut sum, mut lost) = (0.0_f64, 0.0);
    for side in sides.iter().map(|side| side / unit) {
        let square = side * side;
        let (large, small) = (sum.max(square), sum.min(square));
        sum += square;
        lost += side.mul_add(side, -square) + (large - sum + small);
    }
    let root = sum.sqrt();
    if root == 0.0 { 0.0 } else { unit * (root + (root.mul_add(-root, sum) + lost) / (2.0 * root)) }
}

/// `round(number, digits)`.
fn round_to(number: &Value, digits: i64) -> Fallible<Value> {
    match (number, usize::try_from(digits)) {
        (&Value::Float(x), Ok(digits)) => {
            Ok(Value::Float(format!("{x:.*}", digits.min(400)).parse().unwrap_or(x)))
        }
        (Value::Float(_), _) => {
            Err(Fault::unsupported("rounding a float to tens", "make it an integer first"))
        }
        _ => {
            let (n, unit) = (i128::from(number.int()?), 10_i128.pow(-digits.clamp(-20, 0) as u32));
            let (units, twice_rest) = (n.div_euclid(unit), 2 * n.rem_euclid(unit));
            let rounded = (units + i128::from(twice_rest + (units & 1) > unit)) * unit;
            integer::fit(rounded.try_into().ok()).map(Value::Int)
        }
    }
}

/// `repr(number)`. Rust picks the same digits, and turns to an exponent at the same sizes.
pub(super) fn show(number: f64) -> String {
    with_signed_exponent(&format!("{number:?}"))
}

pub(super) fn with_signed_exponent(text: &str) -> String {
    match text.split_once('e') {
        Some((digits, exponent)) => format!("{digits}e{:+03}", exponent.parse().unwrap_or(0)),
        None => text.to_lowercase(),
    }
}
