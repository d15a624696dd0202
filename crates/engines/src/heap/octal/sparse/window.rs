//! The kernel that finds the common options of a tile of heaps.
//!
//! Common values are numbered in ascending order, in such a way that the number of an xor is the
//! xor of the numbers. A set of them is a word for each page of 32 numbers.

use grundy_core::{Budget, Lease, Result};

/// Heaps whose words for one page fill ten AVX2 registers, which leaves enough for permuting them.
pub(super) const TILE: usize = 80;
pub(super) const PAGE: usize = u32::BITS as usize;
/// The number of a rare value, or of the empty heap. No xor brings it onto a page.
pub(super) const NO_NUMBER: u32 = 1 << 30;

/// One page of a set for each heap of a tile.
pub(super) type Tile = [u32; TILE];

/// A move that takes heap n to the common value numbered number(n - `distance`) ^ `xor`.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub distance: usize,
    pub xor: u32,
}

/// Steps into one page whose xors permute a word's bits alike.
#[derive(Clone)]
struct Class {
    permutation: u32,
    /// Where each step reads, from the word on page 0 that lies a whole reach back.
    offsets: Vec<u32>,
}

/// Steps of at least [`TILE`], laid out for [`Window::options`]: for each page, its classes in
/// Gray-code order, so that neighbours differ by few swaps.
pub(super) struct Steps(Vec<Vec<Class>>);

/// For each page and each recent heap, the set that holds just that heap's value if it is common.
pub(super) struct Window {
    words: Vec<u32>,
    /// Words for one page.
    stride: usize,
    /// The first word is that of heap `origin - reach`, so the window starts with zeros to spare.
    origin: usize,
    /// The longest step.
    reach: usize,
    /// How far behind the latest tile another may start.
    slack: usize,
    _lease: Lease,
}

impl Window {
    /// An empty window for tiles from `start` on.
    pub fn new(
        pages: usize,
        reach: usize,
        slack: usize,
        start: usize,
        budget: &Budget,
    ) -> Result<Self> {
        // An odd number of cache lines puts the pages into different cache sets.
        let stride = ((reach + reach / 2 + 2 * slack + 2 * TILE).div_ceil(16) | 1) * 16;
        let _lease = budget.lease(size_of::<u32>() * pages * stride)?;
        Ok(Self { words: vec![0; pages * stride], stride, origin: start, reach, slack, _lease })
    }

    /// The reach that a window of about `bytes` can have.
    pub fn reach_within(pages: usize, bytes: usize) -> usize {
        bytes / (6 * pages)
    }

    pub fn reach(&self) -> usize {
        self.reach
    }

    pub fn no_steps(&self) -> Steps {
        Steps(vec![Vec::new(); self.words.len() / self.stride])
    }

    /// `step` must be within reach.
    pub fn add_step(&self, steps: &mut Steps, step: Step, lease: &mut Lease) -> Result<()> {
        let gray_rank = |code: u32| (0..PAGE.ilog2()).fold(0, |rank, shift| rank ^ code >> shift);
        let permutation = step.xor % PAGE as u32;
        let pages = steps.0.len();
        for (page, classes) in steps.0.iter_mut().enumerate() {
            let source = page ^ (step.xor as usize / PAGE);
            if source >= pages {
                continue;
            }
            let place = classes
                .partition_point(|class| gray_rank(class.permutation) < gray_rank(permutation));
            if classes.get(place).is_none_or(|class| class.permutation != permutation) {
                classes.insert(place, Class { permutation, offsets: Vec::new() });
            }
            let offset = source * self.stride + self.reach - step.distance;
            lease.push(&mut classes[place].offsets, offset as u32)?;
        }
        Ok(())
    }

    /// Records the numbers of the heaps from `first` on.
    #[inline(always)]
    pub fn record(&mut self, first: usize, numbers: &[u32]) {
        let (words, stride) = (&mut self.words[first + self.reach - self.origin..], self.stride);
        for (place, &number) in numbers.iter().enumerate() {
            if number != NO_NUMBER {
                words[number as usize / PAGE * stride + place] = 1 << (number as usize % PAGE);
            }
        }
    }

    /// Forgets the heaps from `first` on, which are at most the slack and a tile.
    pub fn forget(&mut self, first: usize) {
        let from = first + self.reach - self.origin;
        let to = self.stride.min(from + self.slack + TILE);
        self.words.chunks_exact_mut(self.stride).for_each(|page| page[from..to].fill(0));
    }

    /// Makes room for tiles that start before `end`, by dropping heaps that are out of reach.
    pub fn slide_to(&mut self, end: usize) {
        if end + TILE + self.reach - self.origin <= self.stride {
            return;
        }
        let dropped = end - self.slack - self.origin;
        for page in self.words.chunks_exact_mut(self.stride) {
            page.copy_within(dropped.., 0);
            page[self.stride - dropped..].fill(0);
        }
        self.origin += dropped;
    }

    /// Adds to `options` what `steps` give, on one page, to the tile of heaps from `start` on.
    #[inline(always)]
    pub fn options(&self, steps: &Steps, page: usize, start: usize, options: &mut Tile) {
        let words = &self.words[start - self.origin..];
        // As in Horner's rule, the sum so far is permuted to suit the next class, so that a step
        // costs only a load and an OR.
        let (mut sum, mut permutation) = ([0; TILE], 0);
        for class in &steps.0[page] {
            permute(&mut sum, permutation ^ class.permutation);
            permutation = class.permutation;
            for &offset in &class.offsets {
                let sets = &words[offset as usize..offset as usize + TILE];
                for heap in 0..TILE {
                    sum[heap] |= sets[heap];
                }
            }
        }
        permute(&mut sum, permutation);
        for heap in 0..TILE {
            options[heap] |= sum[heap];
        }
    }
}

/// Moves bit i of each word to i ^ `xor`.
#[inline(always)]
fn permute(words: &mut Tile, mut xor: u32) {
    const LOWER_HALVES: [u32; 5] =
        [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];
    while xor != 0 {
        let (width, lower) =
            (1 << xor.trailing_zeros(), LOWER_HALVES[xor.trailing_zeros() as usize]);
        for word in words.iter_mut() {
            *word = (*word & lower) << width | (*word >> width) & lower;
        }
        xor ^= width;
    }
}
