//! Checking: every rare value below a guess must be an option.
//!
//! One witness is enough, and moves that have been witnesses of a value tend to be so again. So
//! each value keeps a list of them, and a heap that the list fails has all its moves searched.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::{Budget, Lease, Result};

use super::bitmaps::{BLOCK, Bitmaps, Bits, Group};
use super::{Plan, VALUE_LIMIT, lock, witness};
use crate::heap::octal::census::Division;
use crate::heap::octal::order::Order;
use crate::heap::octal::values::Values;

/// A list that grows this long has probably gone stale, and starts afresh.
const MOST_GROUPS: usize = 2048;
/// A group that still has room is nearly always among so many latest.
const OPEN_GROUPS: usize = 32;

/// The witnesses of one value, roughly in the order in which they were found.
struct Witnesses {
    groups: Vec<Group>,
    /// The heaps of a block that a new witness has lately served, on average, in 64ths.
    usual_service: u32,
    lease: Lease,
}

impl Witnesses {
    /// Keeps a witness that served so many `heaps` of a block, unless that is below the average.
    fn offer(&mut self, new: Group, heaps: u32) -> Result<()> {
        self.usual_service = (7 * self.usual_service + 64 * heaps) / 8;
        if 64 * heaps < self.usual_service {
            return Ok(());
        }
        if self.groups.iter_mut().rev().take(OPEN_GROUPS).any(|group| group.absorb(&new)) {
            return Ok(());
        }
        if self.groups.len() == MOST_GROUPS {
            self.groups.clear();
        }
        self.lease.push(&mut self.groups, new)
    }
}

/// The first guess that is known to be wrong, with the least rare value that its heap lacks.
pub(super) struct Refutation(AtomicU64);

impl Default for Refutation {
    fn default() -> Self {
        Self(AtomicU64::new(u64::MAX))
    }
}

impl Refutation {
    fn key(heap: usize, value: u32) -> u64 {
        heap as u64 * VALUE_LIMIT as u64 + u64::from(value)
    }

    /// The heap and its true value.
    pub fn take(&mut self) -> Option<(usize, u32)> {
        let key = std::mem::take(self).0.into_inner();
        (key != u64::MAX)
            .then_some(((key / VALUE_LIMIT as u64) as usize, (key % VALUE_LIMIT as u64) as u32))
    }
}

/// Guesses at the end of a table, all before which are right.
pub(super) struct Claim<'a> {
    pub work: Order<'a>,
    pub values: &'a Values,
    pub division: Division,
    pub heaps: Range<usize>,
    pub refutation: &'a Refutation,
}

pub(super) struct Checker {
    pub bitmaps: Bitmaps,
    batch: usize,
    witnesses: Vec<Mutex<Witnesses>>,
}

impl Checker {
    pub fn new(values: &Values, plan: Plan, budget: &Budget) -> Result<Self> {
        let none = |_| {
            Mutex::new(Witnesses {
                groups: Vec::new(),
                usual_service: 0,
                lease: budget.empty_lease(),
            })
        };
        let bitmaps = Bitmaps::new(values, plan.witness_reach, plan.batch + 8, budget)?;
        Ok(Self { bitmaps, batch: plan.batch, witnesses: (0..values.bound()).map(none).collect() })
    }

    /// Whether this can go on checking the table under a new plan.
    pub fn suits(&self, values: &Values, plan: Plan) -> bool {
        self.witnesses.len() == values.bound() && plan.batch <= self.batch
    }

    /// Checks that each of `values` is an option wherever it is rare and below the guess, or else
    /// records the refutation.
    #[inline(always)]
    pub fn check(&self, claim: &Claim<'_>, values: Range<u32>) -> Result<()> {
        // Each block, with its heaps whose guess is above the value.
        let starts = (claim.heaps.start / 8 * 8..claim.heaps.end).step_by(BLOCK);
        let mut blocks: Vec<_> =
            starts.map(|start| (start, heaps_of_block(start, &claim.heaps))).collect();
        for value in 0..values.end {
            for &mut (start, ref mut above) in &mut blocks {
                self.bitmaps.clear_own(value, start, above);
                if value < values.start {
                    continue;
                }
                let rare_at =
                    |parity: usize| u64::from(!claim.division.is_common(value, parity)) << parity;
                let rare = u64::MAX / 3 * (rare_at(0) | rare_at(1));
                if rare != 0 {
                    let mut open = *above;
                    open.iter_mut().for_each(|word| *word &= rare);
                    self.check_block(claim, value, start, open)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check_block(
        &self,
        claim: &Claim<'_>,
        value: u32,
        start: usize,
        mut open: Bits,
    ) -> Result<()> {
        let mut witnesses = lock(&self.witnesses[value as usize]);
        self.bitmaps.sieve(claim.work.cpu, &witnesses.groups, start, &mut open);
        while let Some(word) = open.iter().position(|&word| word != 0) {
            let heap = start + 64 * word + open[word].trailing_zeros() as usize;
            open[word] &= open[word] - 1;
            let key = Refutation::key(heap, value);
            if key > claim.refutation.0.load(Relaxed) {
                break;
            }
            let Some(witness) = witness::find(claim.work, claim.values, heap, value)? else {
                claim.refutation.0.fetch_min(key, Relaxed);
                break;
            };
            // Then its part is no guess, and every heap that is still to be checked has the move.
            if 2 * witness.distance < claim.heaps.start
                && let Some(group) = self.bitmaps.group(value, witness)
            {
                let mut unserved = Bits::default().map(|word| !word);
                self.bitmaps.sieve(claim.work.cpu, &[group], start, &mut unserved);
                open.iter_mut().zip(unserved).for_each(|(open, unserved)| *open &= unserved);
                witnesses.offer(group, unserved.iter().map(|word| word.count_zeros()).sum())?;
            }
        }
        Ok(())
    }
}

/// The bits of `heaps` in the block at `start`.
#[inline(always)]
fn heaps_of_block(start: usize, heaps: &Range<usize>) -> Bits {
    let (from, to) = (heaps.start.saturating_sub(start), BLOCK.min(heaps.end - start));
    let below =
        |end: usize, word: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word) as u32);
    std::array::from_fn(|word| below(to, word) & !below(from, word))
}
