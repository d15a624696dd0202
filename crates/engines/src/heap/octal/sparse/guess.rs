//! Guessing: each heap gets the least common value that is not among its options. That is its value
//! unless a smaller, rare one is missing too.

use std::ops::Range;

use grundy_core::{Budget, Lease, Result};

use super::Plan;
use super::window::{NO_NUMBER, PAGE, Step, Steps, TILE, Tile, Window};
use crate::heap::octal::OctalRule;
use crate::heap::octal::census::Division;
use crate::heap::octal::values::Values;

/// Heaps to which a step of at least this distance is applied at once.
const LANES: usize = 8;
/// From so many tiny steps on, a look-up for all is quicker than each on its own, though every heap
/// then waits for the one before.
const MANY_TINY_STEPS: usize = 4;
/// Steps of at least this distance land before any batch that is no longer, so all threads can
/// share them.
pub(super) const FAR: usize = 12 * TILE;

/// The moves that can reach a common value, and the sets that they read.
pub(super) struct Guesser {
    division: Division,
    longest_batch: usize,
    /// How many common values have a number.
    number_count: usize,
    window: Window,
    /// Steps below [`LANES`], below [`TILE`], below [`FAR`], and the rest that are within reach.
    tiny: Vec<Step>,
    short: Vec<Step>,
    near: Steps,
    far: Steps,
    far_count: usize,
    /// For each number, what the tiny steps to a heap with it give the next heaps, on the first page.
    tiny_options: Vec<[u32; LANES]>,
    /// Moves that the window cannot serve, with the xor of values rather than of numbers.
    loose: Vec<Step>,
    rare_heaps: usize,
    last_rare: usize,
    /// The pages that a tile of the last batch needed, on average.
    usual_pages: usize,
    /// The numbers of the tile before the batch, and then of the batch.
    numbers: Vec<u32>,
    lease: Lease,
}

/// The number of pages for the common values below `bound`.
pub(super) fn page_count(bound: usize) -> usize {
    bound.div_ceil(2 * PAGE)
}

impl Guesser {
    pub fn new(rule: &OctalRule, values: &Values, plan: Plan, budget: &Budget) -> Result<Self> {
        let (division, len) = (plan.division, values.len());
        // Pages that no recent heap is on are left out, and so are the steps that would read them.
        let recent = len.saturating_sub(plan.reach)..len;
        let numbers = recent.clone().map(|heap| number_of(division, values, heap));
        let largest = numbers.filter(|&number| number != NO_NUMBER).max().unwrap_or(0);
        let pages = largest as usize / PAGE + 1;
        let number_count = (values.bound() / 2).min(pages * PAGE);
        let window = Window::new(pages, plan.reach, 2 * plan.batch, len, budget)?;
        let mut guesser = Self {
            division,
            longest_batch: plan.batch,
            number_count,
            tiny: Vec::new(),
            short: Vec::new(),
            near: window.no_steps(),
            far: window.no_steps(),
            far_count: 0,
            tiny_options: vec![[0; LANES]; number_count.max(PAGE)],
            loose: Vec::new(),
            window,
            rare_heaps: 0,
            last_rare: 0,
            usual_pages: pages,
            numbers: Vec::new(),
            lease: budget.empty_lease(),
        };
        for &take in &rule.one {
            // If parity matters, taking an odd amount reaches a common value only from a rare one.
            guesser.add_move(take as usize, 0, division.by_parity() && take % 2 == 1)?;
        }
        values.for_runs(1..plan.rare_end, |first, run| {
            budget.check()?;
            let mut rare =
                (first..).zip(run).filter(|&(heap, &value)| !division.is_common(value, heap));
            rare.try_for_each(|(heap, &value)| guesser.add_rare_heap(rule, heap, value))
        })?;
        for heap in recent {
            guesser.window.record(heap, &[number_of(division, values, heap)]);
        }
        Ok(guesser)
    }

    pub fn division(&self) -> Division {
        self.division
    }

    /// How many non-empty heaps are rare, and the last of them.
    pub fn rare_heaps(&self) -> (usize, usize) {
        (self.rare_heaps, self.last_rare)
    }

    pub fn usual_pages(&self) -> usize {
        self.usual_pages
    }

    /// How many loads the far steps cost a tile, in units of its words for one page.
    pub fn far_work(&self) -> usize {
        self.far_count * self.usual_pages
    }

    /// The size for a batch from `start` on. It is small while rare heaps keep coming, since each
    /// of those wastes up to two batches.
    pub fn batch_size(&self, start: usize) -> usize {
        ((start - self.last_rare) / 4).clamp(TILE, self.longest_batch) / TILE * TILE
    }

    pub fn add_rare_heap(&mut self, rule: &OctalRule, heap: usize, value: u32) -> Result<()> {
        (self.rare_heaps, self.last_rare) = (self.rare_heaps + 1, heap);
        rule.splits().try_for_each(|split| self.add_move(heap + split.take, value, false))
    }

    fn add_move(&mut self, distance: usize, value: u32, loose: bool) -> Result<()> {
        let step = Step { distance, xor: self.division.number(value) };
        match distance {
            _ if loose || distance > self.window.reach() => {
                self.lease.push(&mut self.loose, Step { distance, xor: value })
            }
            ..LANES => {
                for (number, options) in (0..).zip(&mut self.tiny_options) {
                    options[distance - 1] |= bit_on_page(number ^ step.xor, 0);
                }
                self.lease.push(&mut self.tiny, step)
            }
            LANES..TILE => self.lease.push(&mut self.short, step),
            TILE..FAR => self.window.add_step(&mut self.near, step, &mut self.lease),
            FAR.. => {
                self.far_count += 1;
                self.window.add_step(&mut self.far, step, &mut self.lease)
            }
        }
    }

    /// Drops the guesses from heap `first` on.
    pub fn forget(&mut self, first: usize) {
        self.window.forget(first);
    }

    /// Makes room for a batch that ends at `end`.
    pub fn prepare(&mut self, end: usize) {
        self.window.slide_to(end);
    }

    /// Fills the first pages of options that the far steps give the tile from `start` on.
    #[inline(always)]
    pub fn far_options(&self, start: usize, pages: &mut [Tile]) {
        for (page, options) in pages.iter_mut().enumerate() {
            options.fill(0);
            self.window.options(&self.far, page, start, options);
        }
    }

    /// Guesses `heaps`, which follow the table, into `guesses`. Stops before a heap that has every
    /// numbered value as an option. `far_options` may give the result of
    /// [`Self::far_options`] for the tile with that index, and says for how many pages.
    #[inline(always)]
    pub fn guess(
        &mut self,
        values: &Values,
        heaps: Range<usize>,
        far_options: &dyn Fn(usize, &mut [Tile]) -> usize,
        guesses: &mut Vec<u32>,
    ) {
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers.clear();
        numbers.extend(
            (heaps.start - TILE..heaps.start).map(|heap| number_of(self.division, values, heap)),
        );
        let mut options = vec![[0; TILE]; self.number_count.div_ceil(PAGE)];
        let mut pages_used = 0;
        for (index, start) in heaps.clone().step_by(TILE).enumerate() {
            options.fill([0; TILE]);
            let far_pages = far_options(index, &mut options);
            self.loose_options(values, start, &mut options);
            let mut tile = [NO_NUMBER; 2 * TILE];
            tile[..TILE].copy_from_slice(&numbers[index * TILE..]);
            let (guessed, pages) = self.guess_tile(start, far_pages, &mut options, &mut tile);
            let guessed = &tile[TILE..][..guessed.min(heaps.end - start)];
            self.window.record(start, guessed);
            numbers.extend_from_slice(guessed);
            pages_used += pages;
            if guessed.len() < TILE {
                break;
            }
        }
        self.usual_pages = pages_used.div_ceil(heaps.len().div_ceil(TILE));
        guesses.clear();
        guesses.extend_from_slice(&numbers[TILE..]);
        self.division.to_common_values(heaps.start, guesses);
        self.numbers = numbers;
    }

    /// Adds the options of loose moves. Those that land past the table have no common value.
    fn loose_options(&self, values: &Values, start: usize, options: &mut [Tile]) {
        for step in &self.loose {
            for heap in
                start.max(step.distance + 1)..(start + TILE).min(values.len() + step.distance)
            {
                let value = values.get(heap - step.distance) ^ step.xor;
                let number = self.division.number(value) as usize;
                if let Some(options) = options.get_mut(number / PAGE) {
                    options[heap - start] |=
                        u32::from(self.division.is_common(value, heap)) << (number % PAGE);
                }
            }
        }
    }

    /// Fills the second half of `numbers`, whose first half is the tile before. Works on a page
    /// only once a heap has filled those before it. Gives the heaps guessed and the pages used.
    #[inline(always)]
    fn guess_tile(
        &self,
        start: usize,
        far_pages: usize,
        options: &mut [Tile],
        numbers: &mut [u32; 2 * TILE],
    ) -> (usize, usize) {
        let mut guessed = 0;
        for page in 0..options.len() {
            if page >= far_pages {
                self.window.options(&self.far, page, start, &mut options[page]);
            }
            self.window.options(&self.near, page, start, &mut options[page]);
            guessed = match page {
                0 if self.tiny.len() >= MANY_TINY_STEPS => self.hand_on(&options[0], numbers),
                // The same call as the next, but compiled for exactly one page.
                0 => self.guess_within(&mut options[..1], numbers, 0),
                _ => self.guess_within(&mut options[..=page], numbers, guessed),
            };
            if guessed == TILE {
                return (TILE, page + 1);
            }
        }
        (guessed, options.len())
    }

    /// What the short steps give the heaps from `run` on, on one page.
    #[inline(always)]
    fn short_options(&self, numbers: &[u32; 2 * TILE], run: usize, page: usize) -> [u32; LANES] {
        let mut sum = [0; LANES];
        for step in &self.short {
            let left = &numbers[TILE + run - step.distance..][..LANES];
            for lane in 0..LANES {
                sum[lane] |= bit_on_page(left[lane] ^ step.xor, page);
            }
        }
        sum
    }

    /// As [`Self::guess_within`] for the first page, but each heap hands the options of all tiny
    /// steps on to the next heaps at once.
    #[inline(always)]
    fn hand_on(&self, options: &Tile, numbers: &mut [u32; 2 * TILE]) -> usize {
        let next = |handed: [u32; LANES], own: &[u32; LANES]| -> [u32; LANES] {
            std::array::from_fn(|lane| handed.get(lane + 1).map_or(0, |handed| handed | own[lane]))
        };
        let mut handed = numbers[TILE - LANES..TILE].iter().fold([0; LANES], |handed, &number| {
            next(handed, self.tiny_options.get(number as usize).unwrap_or(&[0; LANES]))
        });
        let (tiny_options, limit) = (&self.tiny_options[..PAGE], self.number_count.min(PAGE));
        for run in (0..TILE).step_by(LANES) {
            let short = self.short_options(numbers, run, 0);
            for lane in 0..LANES {
                let number = (options[run + lane] | short[lane] | handed[0]).trailing_ones();
                if number as usize >= limit {
                    return run + lane;
                }
                numbers[TILE + run + lane] = number;
                handed = next(handed, &tiny_options[number as usize]);
            }
        }
        TILE
    }

    /// Guesses the heaps of a tile from `from` on, up to the first that fills all of `options`.
    #[inline(always)]
    fn guess_within(
        &self,
        options: &mut [Tile],
        numbers: &mut [u32; 2 * TILE],
        from: usize,
    ) -> usize {
        let pages = options.len();
        for run in (from / LANES..TILE / LANES).map(|run| run * LANES) {
            for (page, options) in options.iter_mut().enumerate() {
                let sum = self.short_options(numbers, run, page);
                for lane in 0..LANES {
                    options[run + lane] |= sum[lane];
                }
            }
            for heap in run.max(from)..run + LANES {
                let free = (0..pages).find_map(
                    #[inline(always)]
                    |page| {
                        let option = |step: &Step| {
                            bit_on_page(numbers[TILE + heap - step.distance] ^ step.xor, page)
                        };
                        let taken = self
                            .tiny
                            .iter()
                            .fold(options[page][heap], |taken, step| taken | option(step));
                        (taken != u32::MAX).then(|| (page * PAGE) as u32 + taken.trailing_ones())
                    },
                );
                match free {
                    Some(number) if (number as usize) < self.number_count => {
                        numbers[TILE + heap] = number
                    }
                    _ => return heap,
                }
            }
        }
        TILE
    }
}

#[inline(always)]
fn bit_on_page(number: u32, page: usize) -> u32 {
    1_u32.checked_shl(number ^ (page * PAGE) as u32).unwrap_or(0)
}

fn number_of(division: Division, values: &Values, heap: usize) -> u32 {
    let value = values.get(heap);
    if heap > 0 && division.is_common(value, heap) { division.number(value) } else { NO_NUMBER }
}
