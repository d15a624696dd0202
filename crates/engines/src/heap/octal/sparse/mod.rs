//! The sparse-space method. A heap costs time in proportion to the number of rare heaps.
//!
//! A common value can be an option only through the few moves that leave one heap or split off a
//! rare one, so those alone give a guess. Checking it needs one witness for each smaller rare value.
//! No guess stays in the table unchecked.

mod bitmaps;
mod check;
mod guess;
mod pipeline;
mod window;
mod witness;

use std::sync::{Mutex, MutexGuard, PoisonError};

use bitmaps::Bitmaps;
use check::Checker;
use grundy_core::{Budget, Result};
use guess::{FAR, Guesser, page_count};
use pipeline::Pipeline;
use window::{TILE, Window};

use super::census::Division;
use super::order::Order;
use super::values::Values;
use super::{OctalRule, pool};

/// The method handles values below this.
pub(super) const VALUE_LIMIT: usize = 1 << 14;
/// A batch of this many heaps makes the cost of a round negligible.
const LONGEST_BATCH: usize = 100 * TILE;

/// The shortest table that the method can extend. Past it, no move takes a whole heap.
pub(super) fn least_len(rule: &OctalRule) -> usize {
    TILE + rule.largest_amount() + 1
}

/// How to go about a table. Any division and any reaches give the same values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// Its mask is not 0, and is below the table's bound.
    pub division: Division,
    /// Every heap of the table from here on is common.
    pub rare_end: usize,
    /// The most heaps that are guessed before they are checked. At least [`FAR`].
    pub batch: usize,
    /// The longest distance at which a rare heap is quick to use. At least a batch.
    pub reach: usize,
    /// The longest distance at which a witness is remembered.
    pub witness_reach: usize,
}

impl Plan {
    /// A plan whose window and bitmaps take about `bytes` each, at most.
    pub fn new(division: Division, rare_end: usize, bound: usize, bytes: usize) -> Self {
        let most_reach = Window::reach_within(page_count(bound), bytes);
        let batch = (most_reach / 4).clamp(FAR, LONGEST_BATCH);
        let reach = (4 * rare_end).min(most_reach).max(2 * batch);
        let witness_reach = Bitmaps::reach_within(bound, bytes).clamp(1 << 10, 1 << 16);
        Self { division, rare_end, batch, reach, witness_reach }
    }
}

/// The estimated cost of a heap.
pub(super) fn nanos_per_heap(rule: &OctalRule, rare_heaps: usize, bound: usize) -> usize {
    bound / 4 + (rare_heaps * rule.split_count() + rule.one.len()) * page_count(bound) / 32
}

/// All that the method keeps between calls.
pub(super) struct Sparse {
    guesser: Guesser,
    checker: Checker,
}

impl Sparse {
    /// Keeps the witnesses of `earlier`, which must have extended the table to its present end.
    pub fn new(
        rule: &OctalRule,
        values: &Values,
        plan: Plan,
        earlier: Option<Self>,
        budget: &Budget,
    ) -> Result<Self> {
        let checker = match earlier.map(|earlier| earlier.checker) {
            Some(checker) if checker.suits(values, plan) => checker,
            _ => Checker::new(values, plan, budget)?,
        };
        Ok(Self { guesser: Guesser::new(rule, values, plan, budget)?, checker })
    }

    pub fn division(&self) -> Division {
        self.guesser.division()
    }

    /// How many non-empty heaps are rare, and the last of them.
    pub fn rare_heaps(&self) -> (usize, usize) {
        self.guesser.rare_heaps()
    }

    /// Extends the table. Stops short at a heap whose value may be past the pages of the recent
    /// heaps, which needs another method. After an error, `self` is of no more use.
    pub fn extend(&mut self, work: Order<'_>, values: &mut Values) -> Result<()> {
        let mut checked = values.len();
        let pipeline =
            Pipeline::new(work, values, &mut checked, &mut self.guesser, &mut self.checker);
        let threads = pipeline.threads();
        let result = pool::run(pipeline, threads);
        values.truncate(checked);
        result
    }
}

/// A panic in a task ends the work anyway, so poison needs no handling.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
