//! Primes and factors of machine integers.

use std::cell::RefCell;

use crate::{Budget, Result};

/// As Miller-Rabin witnesses, these decide every 64-bit number (Sorenson and Webster).
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
/// Up to here, the least prime factors of the numbers asked about are kept in a table.
pub const TABLE_LIMIT: u64 = 1 << 22;

thread_local! {
    static SIEVE: RefCell<Sieve> = RefCell::default();
}

#[derive(Default)]
struct Sieve {
    /// The least prime factor of each composite number, and 0 for the rest.
    least_factor: Vec<u16>,
    primes: Vec<u32>,
    /// The trial divisions spent on numbers past the table.
    trials: u64,
}

impl Sieve {
    fn cover(&mut self, limit: u64) -> &Self {
        if limit as usize >= self.least_factor.len() {
            *self = Self::below((limit as usize + 1).next_power_of_two());
        }
        self
    }

    /// The table grows to hold `n` only once doing without it has cost as much.
    fn least_factor(&mut self, n: u64) -> u64 {
        if n as usize >= self.least_factor.len() && self.trials < n {
            let factor = (2..=n.isqrt()).find(|&divisor| n.is_multiple_of(divisor));
            self.trials += factor.unwrap_or(n.isqrt());
            return factor.unwrap_or(n);
        }
        match self.cover(n).least_factor[n as usize] {
            0 => n,
            factor => factor.into(),
        }
    }

    fn below(end: usize) -> Self {
        let mut sieve = Self { least_factor: vec![0; end], ..Self::default() };
        for number in 2..end {
            if sieve.least_factor[number] == 0 {
                sieve.primes.push(number as u32);
                for multiple in (number.saturating_mul(number)..end).step_by(number) {
                    if sieve.least_factor[multiple] == 0 {
                        sieve.least_factor[multiple] = number as u16;
                    }
                }
            }
        }
        sieve
    }
}

pub fn primes_below(end: usize) -> Vec<u32> {
    Sieve::below(end).primes
}

/// Lends the primes up to `limit`, as far as they lie below [`TABLE_LIMIT`].
pub fn with_small_primes<T>(limit: u64, read: impl FnOnce(&[u32]) -> T) -> T {
    SIEVE.with_borrow_mut(|sieve| {
        let primes = &sieve.cover(limit.min(TABLE_LIMIT - 1)).primes;
        read(&primes[..primes.partition_point(|&prime| u64::from(prime) <= limit)])
    })
}

/// The least prime factor of a number from 2 to below [`TABLE_LIMIT`].
fn least_factor(n: u64) -> u64 {
    SIEVE.with_borrow_mut(|sieve| sieve.least_factor(n))
}

pub fn is_prime(n: i64) -> bool {
    match u64::try_from(n) {
        Err(_) | Ok(0 | 1) => false,
        Ok(n) if n < TABLE_LIMIT => least_factor(n) == n,
        Ok(n) => {
            SMALL_PRIMES.iter().all(|p| n % p != 0) && SMALL_PRIMES.iter().all(|&p| passes(n, p))
        }
    }
}

fn passes(n: u64, witness: u64) -> bool {
    let twos = (n - 1).trailing_zeros();
    let first = residue_power(witness, (n - 1) >> twos, n);
    let squares = std::iter::successors(Some(first), |&x| Some(residue_product(x, x, n)));
    first == 1 || squares.take(twos as usize).any(|x| x == n - 1)
}

/// Ascending and repeated; none for a number below 2.
pub fn prime_factors(n: i64, budget: &Budget) -> Result<Vec<u64>> {
    let mut meter = budget.meter();
    factorise(n, &mut |steps| meter.spend(steps))
}

/// [`prime_factors`] for a caller who counts the steps in `spend`.
pub fn factorise<E>(n: i64, spend: &mut impl FnMut(usize) -> Result<(), E>) -> Result<Vec<u64>, E> {
    let mut factors = Vec::new();
    let mut pending = vec![n.max(1) as u64];
    while let Some(n) = pending.pop() {
        match (n > 1).then(|| some_factor(n, spend)).transpose()? {
            Some(factor) if factor == n => factors.push(n),
            Some(factor) => pending.extend([factor, n / factor]),
            None => {}
        }
    }
    factors.sort_unstable();
    Ok(factors)
}

/// A factor above 1, which is `n` only if that is prime. Large numbers take Pollard's rho method.
fn some_factor<E>(n: u64, spend: &mut impl FnMut(usize) -> Result<(), E>) -> Result<u64, E> {
    if n < TABLE_LIMIT {
        return Ok(least_factor(n));
    }
    if let Some(prime) = SMALL_PRIMES.into_iter().find(|&prime| n.is_multiple_of(prime)) {
        return Ok(prime);
    }
    spend(1000)?;
    if is_prime(n as i64) {
        return Ok(n);
    }
    let (mut slow, mut fast, mut shift) = (2, 2, 1);
    loop {
        spend(64)?;
        let next = |x| (residue_product(x, x, n) + shift) % n;
        (slow, fast) = (next(slow), next(next(fast)));
        match unsigned_gcd(slow.abs_diff(fast), n) {
            1 => {}
            factor if factor < n => return Ok(factor),
            _ => (slow, fast, shift) = (2, 2, shift + 1),
        }
    }
}

fn residue_product(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

pub fn residue_power(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut result = 1 % modulus;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result = residue_product(result, base, modulus);
        }
        base = residue_product(base, base, modulus);
        exponent /= 2;
    }
    result
}

pub fn unsigned_gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_factors_are_the_same_before_and_after_the_table_grows() {
        let mut sieve = Sieve::default();
        assert_eq!((sieve.least_factor(2039 * 2039), sieve.least_factor.len()), (2039, 0));
        for n in (2..3000).rev() {
            assert_eq!(Some(sieve.least_factor(n)), (2..=n).find(|divisor| n % divisor == 0));
        }
        assert!(!sieve.least_factor.is_empty());
    }

    #[test]
    fn large_numbers_are_factored() {
        let budget = Budget::default();
        let by_trial = |n: i64| n > 1 && (2..=n.isqrt()).all(|d| n % d != 0);
        let mut random = fastrand::Rng::with_seed(3);
        let hard = [3_215_031_751, 2053 * 2053, 1_000_003 * 1_000_003, 3_825_123_056_546_413_051];
        for n in hard.into_iter().chain((0..60).map(|_| random.i64(2..1 << 40))) {
            let factors = prime_factors(n, &budget).unwrap();
            assert_eq!(factors.iter().product::<u64>(), n as u64);
            assert!(factors.iter().all(|&factor| by_trial(factor as i64)), "{n}");
        }
    }
}
