//! Cram on bitboards, for the search.

use grundy_core::{Budget, Result};
use grundy_engines::search::{Options, Searchable};

use super::rim;
use crate::boards::bits::{Bits, Parts};
use crate::boards::engine::Arena;

/// Cram on the boards that fit a frame, which is at least as wide as it is high.
///
/// Cell (row, column) is bit `row * stride + column`. A spare column ends each row, so two cells
/// touch exactly when their bits are 1 or `stride` apart, and a set of cells is the same game
/// however it is shifted. A position is a connected set, shifted down to bit 0.
pub(super) struct Lattice<const W: usize> {
    rows: usize,
    stride: usize,
    first_row: Bits<W>,
    /// Each pattern of a row that is no longer than a column, turned into a column.
    upright: Vec<Bits<W>>,
}

impl<const W: usize> Lattice<W> {
    pub fn fits(rows: usize, columns: usize) -> bool {
        rows * (columns + 1) <= Bits::<W>::CAPACITY + 1 && columns + 1 < Bits::<W>::CAPACITY
    }

    pub fn new(rows: usize, columns: usize) -> Self {
        let stride = columns + 1;
        let upright = |pattern: usize| {
            (0..rows).filter(|row| pattern >> row & 1 == 1).map(|row| row * stride).collect()
        };
        Self {
            rows,
            stride,
            first_row: (0..columns).collect(),
            upright: (0..1 << rows).map(upright).collect(),
        }
    }

    /// The set of `cells`, which are numbered row by row.
    fn bits(&self, cells: &[usize]) -> Bits<W> {
        cells.iter().map(|cell| cell + cell / (self.stride - 1)).collect()
    }

    /// The connected sets of `cells` that matter, each as rows and columns.
    pub fn components(rows: usize, columns: usize, cells: &[usize]) -> Vec<Vec<(usize, usize)>> {
        let stride = columns + 1;
        let lattice = Self { rows, stride, first_row: Bits::EMPTY, upright: Vec::new() };
        let mut rest = lattice.pruned(lattice.bits(cells));
        let next = || {
            let part = (!rest.is_empty()).then(|| lattice.component(rest))?;
            rest = rest ^ part;
            Some(part.iter().map(|bit| (bit / stride, bit % stride)).collect())
        };
        std::iter::from_fn(next).collect()
    }

    #[inline]
    fn around(&self, cells: Bits<W>) -> Bits<W> {
        cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride
    }

    /// Drops the cells that cannot matter: those with no neighbour, and all but one of the dead
    /// ends at one cell, since whichever is covered, the others are cut off.
    #[inline]
    fn pruned(&self, cells: Bits<W>) -> Bits<W> {
        let (west, east) = (cells & cells << 1, cells & cells >> 1);
        let (north, south) = (cells & cells << self.stride, cells & cells >> self.stride);
        let (across, along) = (west | east, north | south);
        // The cells that have a dead end on each side.
        let on_west = (east & !(west | along)) << 1;
        let on_east = (west & !(east | along)) >> 1;
        let on_north = (south & !(north | across)) << self.stride;
        let on_south = (north & !(south | across)) >> self.stride;
        let spare = (on_east & on_west) << 1
            | (on_north & (on_west | on_east)) >> self.stride
            | (on_south & (on_west | on_east | on_north)) << self.stride;
        (across | along) & !spare
    }

    /// The connected set round the first of `cells`.
    #[inline]
    fn component(&self, cells: Bits<W>) -> Bits<W> {
        let mut reached = cells.lowest();
        loop {
            let next = (reached | self.around(reached)) & cells;
            let next = (next | self.around(next)) & cells;
            if next == cells || next == reached {
                return next;
            }
            reached = next;
        }
    }

    /// The canonical parts of `cells`, less the pairs of equal ones, which cancel.
    #[inline]
    fn split(&self, cells: Bits<W>, may_split: bool, parts: &mut Parts<W>) {
        parts.clear();
        let mut rest = self.pruned(cells);
        while !rest.is_empty() {
            let part = if may_split { self.component(rest) } else { rest };
            rest = rest ^ part;
            self.least_image(part).add_to(parts);
        }
    }

    /// The least of the part's rotations and reflections that fit the frame.
    #[inline]
    fn least_image(&self, part: Bits<W>) -> Bits<W> {
        let (flipped, columns) = self.flip(part);
        let least = least_turn(part).min(least_turn(flipped));
        let left = columns.first();
        if columns.last() - left >= self.rows {
            return least;
        }
        let (mut rest, mut leftward, mut rightward) = (part >> left, Bits::EMPTY, Bits::EMPTY);
        for row in 0..self.rows {
            let column = self.upright[rest.low_word() as usize & (self.upright.len() - 1)];
            (leftward, rightward) = (leftward << 1 | column, rightward | column << row);
            rest = rest >> self.stride;
        }
        least.min(least_turn(leftward)).min(least_turn(rightward))
    }

    /// The cells upside down, and the columns that hold any.
    #[inline]
    fn flip(&self, mut cells: Bits<W>) -> (Bits<W>, Bits<W>) {
        let (mut flipped, mut columns) = (Bits::EMPTY, Bits::EMPTY);
        for _ in 0..self.rows {
            let row = cells & self.first_row;
            (flipped, columns) = (flipped << self.stride | row, columns | row);
            cells = cells >> self.stride;
        }
        (flipped, columns)
    }

    /// Shifts a position back into the frame, so that none of its rows wraps round.
    #[inline]
    fn framed(&self, position: Bits<W>) -> Bits<W> {
        // Columns that wrapped lie after a gap, at the right-hand end of the rows.
        let mut rest = position;
        let mut columns = Bits::EMPTY;
        for _ in 0..self.rows {
            (columns, rest) = (columns | rest, rest >> self.stride);
        }
        let gaps = !columns & (self.first_row | Bits::one(self.stride - 1));
        position << (self.stride - 1 - gaps.last())
    }

    /// Whether the second player wins by answering each domino with its image under a half turn.
    /// That needs a symmetric position in which no cell or domino is its own image.
    #[inline]
    fn is_mirrored(&self, position: Bits<W>) -> bool {
        let last = position.last();
        let straddles = |gap: usize| {
            last >= gap && (last - gap).is_multiple_of(2) && position.contains((last - gap) / 2)
        };
        position.reversed() >> (Bits::<W>::CAPACITY - 1 - last) == position
            && !(straddles(0) || straddles(1) || straddles(self.stride))
    }
}

#[inline]
fn may_split<const W: usize>(cells: Bits<W>, along: usize, across: usize) -> Bits<W> {
    rim::may_split(along, across, |offset| match offset {
        _ if offset.unsigned_abs() >= Bits::<W>::CAPACITY => Bits::EMPTY,
        0.. => cells >> offset.unsigned_abs(),
        _ => cells << offset.unsigned_abs(),
    })
}

/// The lesser of a part and its half turn, both shifted down to bit 0.
#[inline]
fn least_turn<const W: usize>(part: Bits<W>) -> Bits<W> {
    let turned = part.reversed();
    (part >> part.first()).min(turned >> turned.first())
}

impl<const W: usize> Searchable for Lattice<W> {
    type Part = Bits<W>;

    const HEAD_START: u64 = 8;
    const COMMON: u32 = super::COMMON;

    fn expand(
        &self,
        &part: &Bits<W>,
        expansion: &mut impl Options<Bits<W>>,
        _: &Budget,
    ) -> Result<()> {
        let cells = self.framed(part);
        let mut parts = Parts::new();
        let directions = [(1, self.stride), (self.stride, 1)].map(|(along, across)| {
            (along, cells & cells >> along, may_split(cells, along, across))
        });
        // Moves that split the board go first: the table is likeliest to know the small parts.
        for splits in [true, false] {
            for (along, dominoes, splitting) in directions {
                let domino = Bits::one(0) | Bits::one(along);
                for cell in (dominoes & if splits { splitting } else { !splitting }).iter() {
                    self.split(cells ^ domino << cell, splits, &mut parts);
                    if expansion.add(parts.iter().copied())?.is_break() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// Long straight runs of cells are what keeps a board in one piece. The weights were fitted to
    /// the work on boards of 28 to 45 cells.
    #[inline]
    fn difficulty(&self, &cells: &Bits<W>) -> u64 {
        let (across, down) = (cells & cells >> 1, cells & cells >> self.stride);
        let (three_across, three_down) = (across & across << 1, down & down << self.stride);
        let five_across = three_across & three_across >> 2;
        let nine_across = five_across & five_across >> 4;
        let squares = across & across >> self.stride;
        let runs = 8 * (three_across.len() + three_down.len()) + 4 * nine_across.len();
        (runs + 2 * (across.len() + down.len()) + (three_across & three_down).len()
            - 3 * squares.len()) as u64
    }

    #[inline]
    fn bound(&self, &part: &Bits<W>) -> Option<u32> {
        // A value is at most the length of the longest play.
        Some(if self.is_mirrored(part) { 0 } else { part.len() as u32 / 2 })
    }
}

impl<const W: usize> Arena for Lattice<W> {
    fn parts(&self, cells: &[usize]) -> Vec<Bits<W>> {
        let mut parts = Parts::new();
        self.split(self.bits(cells), true, &mut parts);
        parts.into_vec()
    }
}
