//! Cram on boards of one word, several moves at a time.

use grundy_core::{Budget, Result};
use grundy_engines::search::{Batch, Options, Searchable};

use super::images::{Images, SQUARE};
use super::lanes::{LANES, Lanes};
use super::rim;
use crate::boards::engine::Arena;

/// A part has at least four cells.
const MOST_PARTS: usize = 16;
/// As many as on 8 by 8.
const MOST_MOVES: usize = 112;
const ONE: Lanes = Lanes::all(1);
/// The least part, whose value is 1.
const DOMINO: u64 = 0b11;

/// Cram on the boards that fit a frame of up to 64 cells, which is at least as wide as it is high.
///
/// Cell (row, column) is bit `row * stride + column`. A position is a connected set that touches
/// the top row and the left column.
pub(super) struct Compact {
    rows: usize,
    columns: usize,
    stride: usize,
    /// The cells that are not in the last column.
    inner: u64,
}

/// What is left of some boards, lane by lane.
struct Pieces {
    /// The first `count` hold one canonical part of each board, or 0.
    layers: [Lanes; MOST_PARTS],
    count: usize,
    /// The value of the regions that have room for just one move.
    sums: [u32; LANES],
}

impl Pieces {
    const EMPTY: Self = Self { layers: [Lanes::ZERO; MOST_PARTS], count: 0, sums: [0; LANES] };
}

impl Compact {
    pub fn fits(rows: usize, columns: usize) -> bool {
        rows * columns.max(SQUARE) <= 64 && columns < 64
    }

    pub fn new(rows: usize, columns: usize) -> Self {
        let stride = columns.max(SQUARE);
        let inner = (0..64).filter(|cell| (cell + 1) % stride != 0).map(|cell| 1 << cell).sum();
        Self { rows, columns, stride, inner }
    }

    #[inline(always)]
    fn down(&self) -> Lanes {
        Lanes::all(self.stride as u64)
    }

    /// The cells with a neighbour to the east, and those with one to the south.
    #[inline(always)]
    fn edges(&self, cells: Lanes) -> (Lanes, Lanes) {
        (cells & cells >> ONE & Lanes::all(self.inner), cells & cells >> self.down())
    }

    /// The cells that have a neighbour.
    #[inline(always)]
    fn linked(&self, cells: Lanes) -> Lanes {
        let (east, south) = self.edges(cells);
        east | east << ONE | south | south << self.down()
    }

    /// The cells that matter, and apart from them one cell of each region with room for one move.
    ///
    /// The hub lemma: call a cell with a dead end beside it a hub. One dead end at a hub is as good as several, since
    /// whichever is covered, the others are cut off. A cell with only hubs round it is just one more
    /// dead end to each: covering it with a hub leaves what the hub's own dead end would, less a cell
    /// that again has only hubs round it.
    #[inline(always)]
    fn pruned(&self, cells: Lanes) -> (Lanes, Lanes) {
        let down = self.down();
        let (east, south) = self.edges(cells);
        let (west, north) = (east << ONE, south << down);
        let through = west & east | north & south | (west | east) & (north | south);
        // The cells that have a dead end on each side.
        let (on_west, on_east) = ((east & !through) << ONE, (west & !through) >> ONE);
        let (on_north, on_south) = ((south & !through) << down, (north & !through) >> down);
        let hubs = (on_west | on_east | on_north | on_south) & through;
        let core = self.linked(hubs | self.linked(through & !hubs));
        let ends = (core & on_west) >> ONE
            | (core & on_east & !on_west) << ONE
            | (core & on_north & !(on_west | on_east)) >> down
            | (core & on_south & !(on_west | on_east | on_north)) << down;
        (core | ends, hubs & !core | (on_west | on_north) & !through)
    }

    /// The connected set round the first of `cells`.
    #[inline(always)]
    fn component(&self, cells: Lanes) -> Lanes {
        let (down, (east, _)) = (self.down(), self.edges(cells));
        let two_east = east & east >> ONE;
        let mut reached = cells & (Lanes::ZERO - cells);
        loop {
            let mut next = reached;
            for _ in 0..2 {
                // A carry runs to the end of its row of cells.
                next = next | ((next & east) + east) ^ east;
                next = next | next << down & cells;
                next = next | next >> ONE & east;
                next = next | next >> Lanes::all(2) & two_east;
                next = next | (next << down | next >> down) & cells;
            }
            let border = (next & east) << ONE | next >> ONE & east | next << down | next >> down;
            if (border & cells & !next).is_zero() {
                return next;
            }
            reached = next;
        }
    }

    /// Takes each of `boards` apart into canonical parts, less those that are known to add up to 0.
    #[inline(always)]
    fn split(&self, boards: Lanes, pieces: &mut Pieces) {
        let (mut rest, ones) = self.pruned(boards);
        pieces.sums = ones.count().0.map(|count| count as u32 % 2);
        pieces.count = 0;
        while !rest.is_zero() {
            let parts = self.component(rest);
            rest = rest ^ parts;
            let images = if self.stride == SQUARE {
                Images::in_square(parts)
            } else {
                Images::in_strip(parts, self.rows, self.stride)
            };
            pieces.layers[pieces.count] = images.least & !self.mirrored(&images);
            pieces.count += 1;
        }
    }

    /// All ones where the second player wins by answering each domino with its image under a half
    /// turn. That needs a part that the turn keeps, in which no cell or domino is its own image.
    #[inline(always)]
    fn mirrored(&self, &Images { placed, turned, last, .. }: &Images) -> Lanes {
        // The turn swaps the cells whose numbers add up to `last`.
        let own_image = |places: Lanes, twice: Lanes| places >> (twice >> ONE) & !twice;
        let (east, south) = self.edges(placed);
        let fixed = own_image(placed, last)
            | own_image(east, last - ONE)
            | own_image(south, last - self.down());
        (placed ^ turned | fixed & ONE).zeros()
    }

    /// It only orders the moves, so rows may run into each other.
    #[inline(always)]
    fn may_split(cells: u64, along: usize, across: usize) -> u64 {
        rim::may_split(along, across, |offset| match offset {
            0.. => cells.unbounded_shr(offset as u32),
            _ => cells.unbounded_shl(-offset as u32),
        })
    }
}

impl Searchable for Compact {
    type Part = u64;

    const HEAD_START: u64 = 70;
    const COMMON: u32 = super::COMMON;
    const ALWAYS_ENDS: bool = true;

    #[inline]
    fn word(&part: &u64) -> Option<u64> {
        Some(part)
    }

    #[inline(always)]
    fn expand(&self, &cells: &u64, options: &mut impl Options<u64>, _: &Budget) -> Result<()> {
        let (across, down) = (cells & cells >> 1 & self.inner, cells & cells >> self.stride);
        let splits_across = Self::may_split(cells, 1, self.stride);
        let splits_down = Self::may_split(cells, self.stride, 1);
        // Moves that split the board go first: the table is likeliest to know the small parts.
        let kinds = [
            across & splits_across,
            down & splits_down,
            across & !splits_across,
            down & !splits_down,
        ];
        let dominoes = [DOMINO, 1 | 1 << self.stride];
        let (mut boards, mut count) = ([0; MOST_MOVES], 0);
        for (kind, mut places) in kinds.into_iter().enumerate() {
            while places != 0 {
                boards[count] = cells ^ dominoes[kind % 2] << places.trailing_zeros();
                (places, count) = (places & (places - 1), count + 1);
            }
        }
        let mut pieces = Pieces::EMPTY;
        let (mut parts, mut owners) = ([0; LANES * MOST_PARTS], [0; LANES * MOST_PARTS]);
        for (first, &batch) in (0..count).step_by(LANES).zip(boards.as_chunks().0) {
            self.split(Lanes(batch), &mut pieces);
            let mut listed = 0;
            for lane in 0..LANES {
                for layer in &pieces.layers[..pieces.count] {
                    (parts[listed], owners[listed]) = (layer.0[lane], lane as u8);
                    listed += usize::from(layer.0[lane] != 0);
                }
            }
            let sums = &pieces.sums[..LANES.min(count - first)];
            let batch = Batch { parts: &parts[..listed], owners: &owners[..listed], sums };
            if options.add_batch(batch)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Long straight runs of cells are what keeps a board in one piece. The weights were fitted to
    /// the work on random boards of 32 to 41 cells.
    #[inline(always)]
    fn difficulty(&self, &cells: &u64) -> u64 {
        let (stride, len) = (self.stride, u64::count_ones);
        let (across, down) = (cells & cells >> 1 & self.inner, cells & cells >> stride);
        let (three_across, three_down) = (across & across << 1, down & down << stride);
        let (four_across, four_down) =
            (three_across & three_across >> 1, three_down & three_down >> stride);
        let (five_across, five_down) =
            (four_across & four_across >> 1, four_down & four_down >> stride);
        let squares = across & across >> stride;
        let runs = 14 * (len(across) + len(down))
            + 43 * (len(three_across) + len(three_down))
            + 9 * (len(four_across) + len(four_down))
            + 6 * (len(five_across) + len(five_down) + len(three_across & three_down))
            + 14 * len(five_across & five_across >> 4);
        let blocks = len(squares & squares >> 1) + len(squares & squares >> stride);
        runs.saturating_sub(5 * len(cells) + 25 * len(squares) + 10 * blocks).into()
    }
}

impl Arena for Compact {
    fn parts(&self, cells: &[usize]) -> Vec<u64> {
        let bit = |cell: &usize| 1 << (cell / self.columns * self.stride + cell % self.columns);
        let mut pieces = Pieces::EMPTY;
        self.split(Lanes::all(cells.iter().map(bit).sum()), &mut pieces);
        let layers = pieces.layers[..pieces.count].iter().map(|layer| layer.0[0]);
        let mut parts = Vec::from_iter((pieces.sums[0] == 1).then_some(DOMINO));
        for part in layers.filter(|&part| part != 0) {
            // Equal parts cancel.
            match parts.iter().position(|&other| other == part) {
                Some(twin) => _ = parts.swap_remove(twin),
                None => parts.push(part),
            }
        }
        parts
    }
}
