//! The value of one heap, without visiting most of its moves one by one.

use grundy_core::{Budget, Lease, Result};

use super::watch::{Row, SLOTS, Watch};
use crate::cpu::Cpu;
use crate::heap::octal::values::Values;
use crate::heap::octal::{OctalRule, plain};

/// The method handles values below this.
pub const VALUE_LIMIT: usize = 1 << 16;
/// Splits that are visited one by one, for each value below the bound.
const SAMPLES_PER_VALUE: usize = 2;
/// Neighbouring splits in a sample.
const SAMPLE_RUN: usize = 32;
/// Splits that the kernel scans before its slots are refilled.
const STRETCH: usize = 2048;
/// Values whose flags are read at once.
const CHUNK: usize = u64::BITS as usize;

/// The first heaps of a table in reverse, so that both parts of a split run forwards in memory.
pub(super) struct Mirror {
    planes: [Vec<u8>; 2],
    _lease: Lease,
}

impl Mirror {
    pub fn new(values: &Values, len: usize, budget: &Budget) -> Result<Self> {
        let _lease = budget.lease(2 * len)?;
        let reversed = |plane: &Vec<u8>| plane[..len].iter().rev().copied().collect();
        let planes =
            [0, 1].map(|index| values.planes().get(index).map_or_else(|| vec![0; len], reversed));
        Ok(Self { planes, _lease })
    }
}

/// Consecutive splits: the larger part grows from `large`, and the smaller is at `small` in the mirror.
#[derive(Clone, Copy)]
struct Stretch {
    large: usize,
    small: usize,
    len: usize,
}

/// A thread's working memory.
pub(super) struct Scratch {
    /// 1 for each value that is not yet known to be an option.
    missing: Box<[u8; VALUE_LIMIT]>,
    stretches: Vec<Stretch>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { missing: Box::new([0; VALUE_LIMIT]), stretches: Vec::new() }
    }
}

/// What the search reads.
pub(super) struct Known<'a> {
    pub rule: &'a OctalRule,
    pub values: &'a Values,
    pub mirror: &'a Mirror,
    pub cpu: Cpu,
}

impl Known<'_> {
    /// The mex over the moves of `heap` that leave only heaps of the table.
    pub fn mex(&self, heap: usize, scratch: &mut Scratch) -> u32 {
        let bound = self.values.bound();
        scratch.missing[..CHUNK].fill(0);
        scratch.missing[..bound].fill(1);
        scratch.missing[0] = u8::from(!plain::takes_whole(self.rule, heap));
        for left in self.rule.one.iter().map(|&take| heap.saturating_sub(take as usize)) {
            if (1..self.values.len()).contains(&left) {
                scratch.missing[self.values.get(left) as usize] = 0;
            }
        }
        self.list_stretches(heap, &mut scratch.stretches);
        self.cpu.run(
            #[inline(always)]
            || {
                self.sample(scratch);
                self.search(&scratch.missing[..bound.max(CHUNK)], &scratch.stretches) as u32
            },
        )
    }

    fn list_stretches(&self, heap: usize, stretches: &mut Vec<Stretch>) {
        stretches.clear();
        for split in self.rule.splits() {
            let (rest, half) = (split.rest(heap), split.half(heap));
            let (large, small) = (rest - half, self.mirror.planes[0].len() - 1 - half);
            let len = half.min(self.values.len().saturating_sub(large));
            let stretch =
                |at| Stretch { large: large + at, small: small + at, len: STRETCH.min(len - at) };
            stretches.extend((0..len).step_by(STRETCH).map(stretch));
        }
    }

    #[inline(always)]
    fn rows(&self, Stretch { large, small, len }: Stretch) -> (Row<'_>, Row<'_>) {
        let [low, high] = &self.mirror.planes;
        let small = [&low[small..small + len], &high[small..small + len]];
        let planes = self.values.planes();
        // A table of one plane has no high bytes, and its mirror has zeros to lend.
        (
            [
                &planes[0][large..large + len],
                planes.get(1).map_or(small[1], |high| &high[large..large + len]),
            ],
            small,
        )
    }

    /// Strikes out the values of a few splits, spread evenly, which leaves few missing.
    #[inline(always)]
    fn sample(&self, Scratch { missing, stretches }: &mut Scratch) {
        let splits: usize = stretches.iter().map(|stretch| stretch.len).sum();
        let runs = (SAMPLES_PER_VALUE * self.values.bound()).div_ceil(SAMPLE_RUN);
        // An odd gap keeps the runs out of step with any pattern of even length.
        let gap = (splits / runs).max(SAMPLE_RUN) | 1;
        let mut strike = |options: &[[u16; SAMPLE_RUN]]| {
            for run in options {
                run.iter().for_each(|&option| missing[usize::from(option)] = 0);
            }
        };
        // Runs are gathered before any is struck out, so that their cache misses overlap.
        let (mut options, mut filled, mut at) = ([[0; SAMPLE_RUN]; 64], 0, 0);
        for &stretch in stretches.iter() {
            let (large, small) = self.rows(stretch);
            while at + SAMPLE_RUN <= stretch.len {
                let run = at..at + SAMPLE_RUN;
                let (a, b, c, d) = (
                    &large[0][run.clone()],
                    &small[0][run.clone()],
                    &large[1][run.clone()],
                    &small[1][run],
                );
                for (i, option) in options[filled].iter_mut().enumerate() {
                    *option = u16::from(a[i] ^ b[i]) | u16::from(c[i] ^ d[i]) << 8;
                }
                (filled, at) = (filled + 1, at + gap);
                if filled == options.len() {
                    strike(&options);
                    filled = 0;
                }
            }
            at = at.saturating_sub(stretch.len);
        }
        strike(&options[..filled]);
    }

    /// Goes round and round the stretches, watching for the eight least values still missing. The
    /// first to stay unseen for a whole lap is the mex.
    #[inline(always)]
    fn search(&self, missing: &[u8], stretches: &[Stretch]) -> usize {
        let mut watch = Watch::new(self.values.bound());
        let mut waiting = Missing { bytes: missing, end: 0, bits: 0 };
        // Each slot's value, above the step at which it came.
        let mut slots = [0_u64; SLOTS];
        let (mut vacant, mut step, mut lap) = (u8::MAX, 0, stretches.iter().cycle());
        loop {
            watch.clear(vacant);
            while vacant != 0 {
                let slot = vacant.trailing_zeros() as usize;
                vacant &= vacant - 1;
                let value = waiting.next().inspect(|&value| watch.put(slot, value));
                slots[slot] = (value.unwrap_or(self.values.bound()) as u64) << 32 | step as u64;
            }
            let least = slots.into_iter().fold(u64::MAX, u64::min);
            let (value, since) = ((least >> 32) as usize, least as u32 as usize);
            let goes_on = step < since + stretches.len() && value < self.values.bound();
            let Some(&stretch) = lap.next().filter(|_| goes_on) else { return value };
            let (large, small) = self.rows(stretch);
            vacant = watch.sighted(self.cpu, large, small);
            step += 1;
        }
    }
}

/// The places of the bytes that are 1, in order. The others are 0.
struct Missing<'a> {
    /// A whole number of [`CHUNK`]s.
    bytes: &'a [u8],
    /// The end of the chunk that `bits` is left of.
    end: usize,
    bits: u64,
}

impl Iterator for Missing<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            let chunk: &[u8; CHUNK] = self.bytes[self.end..].first_chunk()?;
            // The product gathers the low bits of eight bytes in its top byte.
            let gather =
                |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            self.bits =
                chunk.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight));
            self.end += CHUNK;
        }
        let place = self.end - CHUNK + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(place)
    }
}
