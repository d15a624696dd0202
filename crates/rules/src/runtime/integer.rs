//! Python's integer arithmetic, within 64 bits.

use grundy_core::primes::{residue_power, unsigned_gcd};

use crate::fault::{Fallible, Fault};
use crate::ir::BinaryOp;

#[inline]
pub(crate) fn binary(op: BinaryOp, a: i64, b: i64) -> Fallible<i64> {
    fit(match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::FloorDivide | BinaryOp::Modulo if b == 0 => {
            return Err(Fault::new("division by zero"));
        }
        BinaryOp::FloorDivide => a.checked_div(b).map(|q| q - i64::from(a % b != 0 && (a ^ b) < 0)),
        BinaryOp::Modulo => {
            let remainder = a.wrapping_rem(b);
            Some(if remainder != 0 && (remainder ^ b) < 0 { remainder + b } else { remainder })
        }
        BinaryOp::Power => return power(a, b),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if b < 0 => {
            return Err(Fault::new("a shift by a negative count"));
        }
        BinaryOp::ShiftLeft => (i128::from(a) << b.min(64)).try_into().ok(),
        BinaryOp::ShiftRight => Some(a >> b.min(63)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        BinaryOp::Xor => Some(a ^ b),
    })
}

#[inline]
pub(super) fn fit(result: Option<i64>) -> Fallible<i64> {
    result.ok_or_else(Fault::overflow)
}

fn power(base: i64, exponent: i64) -> Fallible<i64> {
    if exponent < 0 {
        return Err(Fault::unsupported(
            "this negative power of an integer",
            "write a float as the base, as in 2.0 ** k, or divide with //",
        ));
    }
    // Past 64 only the parity of the exponent matters, since any base but 0 and ±1 overflows.
    fit(base.checked_pow(exponent.min(64 + exponent % 2) as u32))
}

pub(super) fn power_modulo(base: i64, exponent: i64, modulus: i64) -> Fallible<i64> {
    if modulus == 0 {
        return Err(Fault::new("the modulus of pow() is zero"));
    }
    let size = modulus.unsigned_abs();
    let mut base = i128::from(base).rem_euclid(size.into()) as u64;
    if exponent < 0 {
        base = inverse(base, size)
            .ok_or_else(|| Fault::new("the base has no inverse for this modulus"))?;
    }
    let result = residue_power(base, exponent.unsigned_abs(), size) as i64;
    Ok(if modulus < 0 && result != 0 { result + modulus } else { result })
}

/// By the extended Euclidean algorithm.
fn inverse(value: u64, modulus: u64) -> Option<u64> {
    let (mut a, mut b) = (i128::from(modulus), i128::from(value));
    let (mut x, mut y) = (0, 1);
    while b != 0 {
        (x, y) = (y, x - a / b * y);
        (a, b) = (b, a % b);
    }
    (a == 1).then(|| x.rem_euclid(modulus.into()) as u64)
}

pub(super) fn gcd(a: i64, b: i64) -> Fallible<i64> {
    fit(unsigned_gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok())
}

pub(super) fn lcm(a: i64, b: i64) -> Fallible<i64> {
    let divisor = gcd(a, b)?.max(1);
    fit((a / divisor).checked_mul(b).and_then(i64::checked_abs))
}

pub(super) fn comb(n: i64, k: i64) -> Fallible<i64> {
    let (n, k) = (natural(n, "comb")?, natural(k, "comb")?);
    if k > n {
        return Ok(0);
    }
    (0..k.min(n - k)).try_fold(1, |ways, taken| {
        fit((i128::from(ways) * i128::from(n - taken) / i128::from(taken + 1)).try_into().ok())
    })
}

pub(super) fn natural(value: i64, function: &str) -> Fallible<u64> {
    value
        .try_into()
        .map_err(|_| Fault::new(format!("{function}() cannot take the negative number {value}")))
}
