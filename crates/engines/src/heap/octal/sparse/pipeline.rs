//! The order of work: one thread guesses a batch of heaps while the others check the batch before.
//! A refuted guess gives way to the rare value, and all guesses after it are dropped.

use std::ops::Range;
use std::sync::{Mutex, PoisonError, RwLock};

use grundy_core::{Error, Result};

use super::check::{Checker, Claim, Refutation};
use super::guess::{FAR, Guesser};
use super::lock;
use super::window::{TILE, Tile};
use crate::heap::octal::census::Division;
use crate::heap::octal::order::Order;
use crate::heap::octal::pool::Rounds;
use crate::heap::octal::values::Values;

/// Values that one task checks.
const TASK_VALUES: usize = 16;
/// The least [`Guesser::far_work`] that is worth a round of its own.
const SHARED_FAR_WORK: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    /// Each task applies the far steps to one tile of the batch.
    Far,
    /// The first task guesses the batch, and the others check the one before.
    GuessAndCheck,
}

pub(super) struct Pipeline<'a> {
    work: Order<'a>,
    values: &'a mut Values,
    /// The table is right up to here, and holds one batch of guesses beyond.
    checked: &'a mut usize,
    division: Division,
    guesser: RwLock<&'a mut Guesser>,
    checker: RwLock<&'a mut Checker>,
    round: Round,
    batch: Range<usize>,
    /// Where to stop, which is brought forward to a heap that has no guess.
    end: usize,
    /// The largest value among the guesses in the table.
    largest: u32,
    far_options: [Mutex<Vec<Tile>>; FAR / TILE],
    shares_far: bool,
    guesses: Mutex<Vec<u32>>,
    /// The guesses in the table, until the first task that checks them puts them in the bitmaps.
    unrecorded: Mutex<Vec<u32>>,
    refutation: Refutation,
    failure: Mutex<Option<Error>>,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        work: Order<'a>,
        values: &'a mut Values,
        checked: &'a mut usize,
        guesser: &'a mut Guesser,
        checker: &'a mut Checker,
    ) -> Self {
        Self {
            work,
            batch: values.len()..values.len(),
            end: work.len,
            values,
            checked,
            division: guesser.division(),
            guesser: RwLock::new(guesser),
            checker: RwLock::new(checker),
            round: Round::GuessAndCheck,
            largest: 0,
            far_options: Default::default(),
            shares_far: false,
            guesses: Mutex::default(),
            unrecorded: Mutex::default(),
            refutation: Refutation::default(),
            failure: Mutex::default(),
        }
    }

    /// As many as were offered, but no more than there are tasks for guessing and checking.
    pub fn threads(&self) -> usize {
        self.work.threads.min(1 + self.values.bound().div_ceil(TASK_VALUES))
    }

    fn guesser(&mut self) -> &mut Guesser {
        self.guesser.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces the guess for `heap` by its true, rare `value`.
    fn roll_back(&mut self, heap: usize, value: u32) -> Result<()> {
        let bitmaps = &mut self.checker.get_mut().unwrap_or_else(PoisonError::into_inner).bitmaps;
        bitmaps.forget(self.values, heap..self.values.len());
        bitmaps.record(heap, &[value]);
        self.values.truncate(heap);
        self.values.push(value)?;
        let rule = self.work.rule;
        self.guesser().forget(heap);
        self.guesser().add_rare_heap(rule, heap, value)?;
        (*self.checked, self.end, self.largest) = (heap + 1, self.work.len, 0);
        Ok(())
    }

    /// Moves the guesses into the table, to be checked next.
    #[inline(always)]
    fn advance(&mut self) -> Result<()> {
        *self.checked = self.values.len();
        let mut guesses = lock(&self.guesses);
        if self.batch.is_empty() {
            guesses.clear();
        } else if guesses.len() < self.batch.len() {
            self.end = self.batch.start + guesses.len();
        }
        self.values.extend(&guesses)?;
        self.largest = guesses.iter().copied().fold(0, u32::max);
        std::mem::swap(&mut *guesses, &mut lock(&self.unrecorded));
        Ok(())
    }

    fn plan_batch(&mut self) {
        let (start, end, threads) = (self.values.len(), self.end, self.work.threads);
        let guesser = self.guesser();
        let shares_far = threads > 1 && guesser.far_work() >= SHARED_FAR_WORK;
        let size = guesser.batch_size(start).min(if shares_far { FAR } else { usize::MAX });
        let batch = start..end.min(start + size);
        guesser.prepare(batch.end);
        (self.shares_far, self.batch) = (shares_far && !batch.is_empty(), batch);
    }

    #[inline(always)]
    fn apply_far_steps(&self, tile: usize) {
        let guesser = self.guesser.read().unwrap_or_else(PoisonError::into_inner);
        let mut options = lock(&self.far_options[tile]);
        options.resize(guesser.usual_pages(), [0; TILE]);
        guesser.far_options(self.batch.start + tile * TILE, &mut options);
    }

    #[inline(always)]
    fn guess(&self) {
        let far_options = |tile: usize, options: &mut [Tile]| {
            if !self.shares_far {
                return 0;
            }
            let ready = lock(&self.far_options[tile]);
            options[..ready.len()].copy_from_slice(&ready);
            ready.len()
        };
        if !self.batch.is_empty() {
            let mut guesser = self.guesser.write().unwrap_or_else(PoisonError::into_inner);
            guesser.guess(self.values, self.batch.clone(), &far_options, &mut lock(&self.guesses));
        }
    }

    /// Done beside the next guess rather than before it, since guessing is the longer task.
    #[inline(always)]
    fn record(&self) {
        let mut guesses = lock(&self.unrecorded);
        if !guesses.is_empty() {
            let mut checker = self.checker.write().unwrap_or_else(PoisonError::into_inner);
            checker.bitmaps.record(*self.checked, &guesses);
            guesses.clear();
        }
    }

    #[inline(always)]
    fn check(&self, task: usize) {
        self.record();
        let checker = self.checker.read().unwrap_or_else(PoisonError::into_inner);
        let claim = Claim {
            work: self.work,
            values: self.values,
            division: self.division,
            heaps: *self.checked..self.values.len(),
            refutation: &self.refutation,
        };
        let first = (task * TASK_VALUES) as u32;
        if let Err(error) =
            checker.check(&claim, first..self.largest.min(first + TASK_VALUES as u32))
        {
            *lock(&self.failure) = Some(error);
        }
    }
}

impl Rounds for Pipeline<'_> {
    type Scratch = ();

    fn next_round(&mut self, (): &mut ()) -> Result<Option<usize>> {
        if self.round == Round::GuessAndCheck {
            lock(&self.failure).take().map_or(Ok(()), Err)?;
            match self.refutation.take() {
                Some((heap, value)) => self.roll_back(heap, value)?,
                None => self.work.cpu.run(
                    #[inline(always)]
                    || self.advance(),
                )?,
            }
            if *self.checked >= self.end {
                return Ok(None);
            }
            self.work.budget.check()?;
            self.plan_batch();
            if self.shares_far {
                self.round = Round::Far;
                return Ok(Some(self.batch.len().div_ceil(TILE)));
            }
        }
        self.round = Round::GuessAndCheck;
        Ok(Some(1 + (self.largest as usize).div_ceil(TASK_VALUES).max(1)))
    }

    fn task(&self, index: usize, (): &mut ()) {
        let cpu = self.work.cpu;
        match (self.round, index) {
            (Round::Far, tile) => cpu.run(
                #[inline(always)]
                || self.apply_far_steps(tile),
            ),
            (Round::GuessAndCheck, 0) => cpu.run(
                #[inline(always)]
                || self.guess(),
            ),
            (Round::GuessAndCheck, _) => cpu.run(
                #[inline(always)]
                || self.check(index - 1),
            ),
        }
    }
}
