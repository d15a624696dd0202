//! The moves within one region, turned round: for each member, the members that can move to it.

use grundy_core::{Lease, Result};

use crate::convention::intern::{between, pad};

/// A matrix serves where a word of it holds at least this many moves on average.
const MOVES_A_WORD: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// The moves are given twice: to [`Sources::add`], and then to [`Sources::fill`].
    #[default]
    Lists,
    /// A bit for each pair of members. The moves are given once, and equal ones count as one.
    Matrix,
}

/// Whether so many moves among `size` members are best kept as a matrix.
pub(super) fn is_dense(size: usize, moves: usize) -> bool {
    size >= 64 && moves / size >= size.div_ceil(64) * MOVES_A_WORD
}

#[derive(Default)]
pub(super) struct Sources {
    form: Form,
    size: usize,
    lists: Vec<u32>,
    bounds: Vec<usize>,
    /// A band for each 64 sources, with a word for each target. The moves of one source all fall
    /// in one band, which stays in the cache, where lists would be written all over the memory.
    bands: Vec<u64>,
}

impl Sources {
    pub fn reset(&mut self, form: Form, size: usize, lease: &mut Lease) -> Result<()> {
        (self.form, self.size) = (form, size);
        self.bounds.clear();
        self.bands.clear();
        if form == Form::Lists {
            return pad(lease, &mut self.bounds, size + 1, 0);
        }
        let words = size.div_ceil(64).saturating_mul(size);
        lease.reserve_table(&mut self.bands, words)?;
        self.bands.resize(words, 0);
        Ok(())
    }

    /// Says how many times [`Self::each`] will name `source` for these moves.
    pub fn add(&mut self, source: u32, targets: &[u32]) -> u32 {
        if self.form == Form::Lists {
            targets.iter().for_each(|&target| self.bounds[target as usize] += 1);
            return targets.len() as u32;
        }
        let band = &mut self.bands[source as usize / 64 * self.size..][..self.size];
        let (bit, mut new) = (1 << (source % 64), 0);
        for &target in targets {
            new += u32::from(band[target as usize] & bit == 0);
            band[target as usize] |= bit;
        }
        new
    }

    /// Makes room for the lists, once every move has been added.
    pub fn lay_out(&mut self, lease: &mut Lease) -> Result<()> {
        (1..self.bounds.len()).for_each(|place| self.bounds[place] += self.bounds[place - 1]);
        let moves = self.bounds[self.size];
        if let Some(more @ 1..) = moves.checked_sub(self.lists.len()) {
            // Each member's list is written in turn, so the pages are visited at random.
            lease.reserve_table(&mut self.lists, more)?;
            self.lists.resize(moves, 0);
        }
        Ok(())
    }

    /// The sources must come in ascending order.
    pub fn fill(&mut self, source: u32, targets: &[u32]) {
        for &target in targets {
            self.bounds[target as usize] -= 1;
            self.lists[self.bounds[target as usize]] = source;
        }
    }

    /// Visits the sources of `target` and counts them. Ranks depend on the order, so both forms
    /// go from the last to the first.
    #[inline]
    pub fn each(&self, target: u32, mut visit: impl FnMut(u32)) -> usize {
        if self.form == Form::Lists {
            let list = between(&self.lists, &self.bounds, target);
            list.iter().for_each(|&source| visit(source));
            return list.len();
        }
        let mut count = 0;
        for band in (0..self.size.div_ceil(64)).rev() {
            let mut bits = self.bands[band * self.size + target as usize].reverse_bits();
            while bits != 0 {
                visit(64 * band as u32 + 63 - bits.trailing_zeros());
                bits &= bits - 1;
                count += 1;
            }
        }
        count
    }

    #[cfg(test)]
    pub fn form(&self) -> Form {
        self.form
    }
}
