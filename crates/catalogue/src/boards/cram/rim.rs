//! Which dominoes may split a board, as the cells round them tell.

use std::ops::{BitAnd, BitOr, Not};

/// The cells at which a domino, reaching `along`, has neighbours that are not joined round its rim.
/// No other domino can split a connected set. `ahead` gives the cells that have a cell so many bits on.
#[inline(always)]
pub(super) fn may_split<T>(along: usize, across: usize, ahead: impl Fn(isize) -> T) -> T
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>,
{
    let at = |steps_along: isize, steps_across: isize| {
        ahead(steps_along * along as isize + steps_across * across as isize)
    };
    // Each neighbour that is not joined to the one before it, clockwise, starts an arc.
    let [first, second, others @ ..] = [
        at(0, -1) & !(at(-1, 0) & at(-1, -1)),
        at(1, -1) & !at(0, -1),
        at(2, 0) & !(at(1, -1) & at(2, -1)),
        at(1, 1) & !(at(2, 0) & at(2, 1)),
        at(0, 1) & !at(1, 1),
        at(-1, 0) & !(at(0, 1) & at(-1, 1)),
    ];
    let count = |(one, two): (T, T), start: T| (one | start, two | one & start);
    others.into_iter().fold((first | second, first & second), count).1
}
