//! The division of values into rare and common (Berlekamp, Conway and Guy's sparse space).

use grundy_core::{Budget, Result, walsh_step};
use serde::Serialize;

use super::OctalRule;
use super::values::Values;

/// The rare values of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Rarity {
    /// A value is rare if it has an even number of these bits.
    pub mask: u32,
    /// Whether it is the other way round for every second heap.
    pub by_parity: bool,
    /// How many heaps have a rare value.
    pub count: u64,
    /// The last of them.
    pub last: u64,
}

/// A division in which two common heaps never make an option that is common for the heap they
/// came from. So a common value is an option only through a rare heap, or a move that does not split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Division {
    pub mask: u32,
    /// Whether rare and common change places for even heaps, and for odd ones.
    swapped: [bool; 2],
}

impl Division {
    /// The divisions by `mask` that suit `rule`. One that depends on the heap's parity needs all
    /// splits to take amounts of one parity, and swaps the heaps of the other.
    pub fn all(rule: &OctalRule, mask: u32) -> impl Iterator<Item = Self> + use<> {
        let takes = |parity| rule.splits().any(|split| split.take % 2 == parity);
        let swapped = [takes(1), takes(0)];
        let by_parity = (swapped[0] != swapped[1]).then_some(Self { mask, swapped });
        std::iter::once(Self { mask, swapped: [false; 2] }).chain(by_parity)
    }

    pub fn by_parity(self) -> bool {
        self.swapped[0] != self.swapped[1]
    }

    #[inline(always)]
    pub fn is_common(self, value: u32, heap: usize) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) != self.swapped[heap % 2]
    }

    /// The rank of a common value: the value without the mask's lowest bit, which its other bits
    /// decide. The mask must not be 0.
    #[inline(always)]
    pub fn number(self, value: u32) -> u32 {
        let below = self.lowest_bit() - 1;
        value & below | (value >> 1) & !below
    }

    /// Replaces the [`Self::number`] of each heap from `first` on by the value that is common for it.
    #[inline(always)]
    pub fn to_common_values(self, first: usize, numbers: &mut [u32]) {
        let (lowest, below) = (self.lowest_bit(), self.lowest_bit() - 1);
        let (first_parity, changes) =
            (u32::from(!self.swapped[first % 2]), u32::from(self.by_parity()));
        for (place, number) in (0_u32..).zip(numbers) {
            let value = *number & below | (*number & !below) << 1;
            // Shifts find the parity, since few processors count bits in vectors.
            let parity =
                [16, 8, 4, 2, 1].iter().fold(value & self.mask, |bits, by| bits ^ bits >> by);
            let is_rare = (parity ^ first_parity ^ place & changes) & 1;
            *number = value | (lowest * is_rare);
        }
    }

    fn lowest_bit(self) -> u32 {
        self.mask & self.mask.wrapping_neg()
    }
}

/// How often each value occurs at the start of a table, for even heaps and for odd.
pub(super) struct Census {
    len: usize,
    counts: Vec<[u64; 2]>,
    /// The end of the last stretch in which the count grew.
    seen_before: Vec<[usize; 2]>,
}

impl Census {
    pub fn take(values: &Values, len: usize, budget: &Budget) -> Result<Self> {
        let bound = values.bound();
        let _lease = budget.lease(bound.saturating_mul(80))?;
        let mut census =
            Self { len, counts: vec![[0; 2]; bound], seen_before: vec![[0; 2]; bound] };
        let stretch = 256 * bound.max(256);
        // Eight counters a value keep repeats of one value from waiting on each other.
        let mut tallies = vec![[0_u32; 8]; bound];
        for start in (0..len).step_by(stretch) {
            budget.check()?;
            let end = len.min(start + stretch);
            values.for_runs(start..end, |_, run| {
                let (eights, tail) = run.as_chunks::<8>();
                let mut tally = |(lane, &value): (usize, &u32)| tallies[value as usize][lane] += 1;
                eights.iter().for_each(|eight| eight.iter().enumerate().for_each(&mut tally));
                tail.iter().enumerate().for_each(tally);
                Ok(())
            })?;
            for (value, tally) in tallies.iter_mut().enumerate() {
                for (lane, count) in
                    std::mem::take(tally).into_iter().enumerate().filter(|&(_, count)| count > 0)
                {
                    census.counts[value][lane % 2] += u64::from(count);
                    census.seen_before[value][lane % 2] = end;
                }
            }
        }
        Ok(census)
    }

    /// The division with the fewest rare heaps, and their number. The least mask wins a tie.
    pub fn best_division(&self, rule: &OctalRule) -> (Division, usize) {
        let balances = [0, 1]
            .map(|parity| walsh_transform(self.counts.iter().map(|n| n[parity] as i64).collect()));
        let rare_heaps = |division: Division| {
            let signed = |parity: usize| {
                let balance = balances[parity][division.mask as usize];
                if division.swapped[parity] { -balance } else { balance }
            };
            (self.len as i64 + signed(0) + signed(1)) as usize / 2
        };
        let kinds: Vec<Division> = Division::all(rule, 0).collect();
        let divisions = (0..self.counts.len() as u32)
            .flat_map(|mask| kinds.iter().map(move |&kind| Division { mask, ..kind }));
        let best = divisions.min_by_key(|&division| rare_heaps(division)).unwrap_or(kinds[0]);
        (best, rare_heaps(best))
    }

    /// A heap count past which every value is common.
    pub fn rare_end(&self, division: Division) -> usize {
        let ends = (0..).zip(&self.seen_before).flat_map(|(value, ends)| {
            (0..2)
                .filter(move |&parity| !division.is_common(value, parity))
                .map(|parity| ends[parity])
        });
        ends.max().unwrap_or(0)
    }

    /// `None` if more than a quarter of the heaps are rare under every division, or none is.
    pub fn rarity(&self, rule: &OctalRule, values: &Values) -> Option<Rarity> {
        let (division, count) = self.best_division(rule);
        if count > self.len / 4 {
            return None;
        }
        let last = (0..self.rare_end(division))
            .rfind(|&heap| !division.is_common(values.get(heap), heap))?;
        Some(Rarity {
            mask: division.mask,
            by_parity: division.by_parity(),
            count: count as u64,
            last: last as u64,
        })
    }
}

/// For every mask at once: the count of values with an even number of its bits, less the others.
fn walsh_transform(mut counts: Vec<i64>) -> Vec<i64> {
    (0..counts.len().ilog2()).for_each(|bit| walsh_step(&mut counts, bit));
    counts
}
