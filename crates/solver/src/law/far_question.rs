//! How work is shared between computing a far position and looking for a law that covers it.

use std::ops::ControlFlow;

use grundy_core::{Budget, Control, Convention, Position, Reason, Result, Ruleset, Work, message};
use grundy_engines::Method;
use grundy_laws::law::Subject::{self, Values};

use super::answers::{Compute, MOMENT, Reached};
use super::cache::{GLANCE, LawCache, Route, fits_a_table, share};
use super::point::{Point, cells_up_to};
use super::search::unless_limited;
use crate::OpenGame;

/// What the engine is given before anything else is thought of.
const FIRST_TRY: Work = Work::millis(250);
/// Work up to this is put off only for a peek at a law, which costs a small share of it.
const SOON: Work = Work::seconds(4);
const PEEK_SHARE: usize = 32;
/// A shorter peek would prove nothing.
const LEAST_PEEK: Work = Work::millis(20);
/// Where no table tells the work ahead, it is guessed from the cells and their moves. The guess is
/// far too high if play reaches few of the cells, so the peek that it buys has a limit.
const GUESSED_CELL: Work = Work::nanos(20);
const GUESSED_MOVE: Work = Work::nanos(1);
const LONGEST_PEEK: Work = Work::millis(500);
/// What a position whose moves all lead far down is given, since it may have few descendants.
const SPARSE_TRY: Work = Work::seconds(25);
const MOST_SPARSE_MOVES: u32 = 1 << 20;
/// What a position with a sequence is given, unless it is plainly far, as a board is not.
const SEQUENCE_TRY: Work = Work::seconds(30);
const FAR_ITEM: f64 = 4096.0;
const FAR_LENGTH: usize = 200;
/// The last try at a position that looks hopeless, unless the user set a limit.
const LAST_TRY: Work = Work::seconds(2);

/// A question about a far position, for which computing and looking for a law take turns.
pub(super) struct FarQuestion<'a, 'c, T> {
    pub game: &'a mut OpenGame,
    pub cache: &'a mut LawCache,
    pub position: &'a Position,
    pub point: &'a Point,
    pub subjects: &'a [Subject],
    pub compute: &'a mut Compute<'c, T>,
}

impl<T> FarQuestion<'_, '_, T> {
    pub fn answer(mut self, whole: &Budget) -> Result<Reached<T>> {
        // The tries share what a time limit buys. Only the last may go on until the limit itself.
        let budget = &whole.or_allow(Work::MAX);
        let (point, subjects) = (self.point, self.subjects);
        if point.has_sequence() {
            return self.answer_for_sequence(whole);
        }
        let mut is_slow = match self.attempt(FIRST_TRY, budget)? {
            Ok(answer) => return Ok(Reached::Computed(answer)),
            Err(failure) => failure.is_out_of_work(),
        };
        if self.has_period(budget)? {
            return (self.compute)(self.game, whole).map(Reached::Computed);
        }
        self.cache.gauge(self.game, budget)?;
        // A law of outcomes must not take the place of a value that is wanted and is soon computed.
        let wanted = if subjects[0] == Values { &[Values] } else { subjects };
        if is_slow && self.cache.work_to(point) < SOON {
            let peek = (self.work_ahead(budget)? / PEEK_SHARE).min(LONGEST_PEEK);
            if peek >= LEAST_PEEK
                && let Some(known) = self.cache.look(self.game, point, wanted, peek, budget)?
            {
                return Ok(Reached::Law(known));
            }
            match self.attempt(SOON, budget)? {
                Ok(answer) => return Ok(Reached::Computed(answer)),
                Err(failure) => is_slow = failure.is_out_of_work(),
            }
        }
        if is_slow && falls_fast(&*self.game.ruleset, self.position, budget)? {
            if let Some(known) = self.cache.look(self.game, point, wanted, GLANCE / 8, budget)? {
                return Ok(Reached::Law(known));
            }
            if let Ok(answer) = self.attempt(SPARSE_TRY, budget)? {
                return Ok(Reached::Computed(answer));
            }
        }
        self.cache.is_blocked |= !is_slow;
        match self.cache.route(self.game, point, subjects, budget)? {
            Route::Law(known) => Ok(Reached::Law(known)),
            Route::Compute => (self.compute)(self.game, whole).map(Reached::Computed),
            Route::Hopeless(tried) => self.last_try(&tried, whole).map(Reached::Computed),
        }
    }

    fn work_ahead(&self, budget: &Budget) -> Result<Work> {
        // The prover knows no other conventions, so there a guess buys no peek.
        let may_prove = matches!(self.cache.convention, Convention::Normal | Convention::Misere);
        if self.cache.has_table() || !may_prove {
            return Ok(self.cache.work_to(self.point));
        }
        let (brief, mut moves) = (budget.allow(LEAST_PEEK / 4), 0);
        // A fault in the rules is for the computing to report.
        let _ = self.game.ruleset.moves(self.position, &brief, &mut |_| {
            moves += 1;
            brief.spend(Work::nanos(100)).map(ControlFlow::Continue)
        });
        budget.check()?;
        // An engine for the rules' shape does not go through the moves.
        let is_shaped = self.game.uses(Method::ShapeTable, self.cache.convention);
        let cell = GUESSED_CELL + GUESSED_MOVE * if is_shaped { 0 } else { moves };
        Ok(cell.times(self.point.cells()))
    }

    /// No table tells how much work a sequence takes, so none is given up as hopeless.
    fn answer_for_sequence(mut self, whole: &Budget) -> Result<Reached<T>> {
        let (budget, numbers) = (&whole.or_allow(Work::MAX), &self.point.numbers);
        let is_far = numbers.len() > FAR_LENGTH
            || numbers.chunks(1).any(|item| cells_up_to(item) > FAR_ITEM);
        if let Ok(answer) = self.attempt(if is_far { FIRST_TRY } else { SEQUENCE_TRY }, budget)? {
            return Ok(Reached::Computed(answer));
        }
        match self.cache.study(self.game, self.point, self.subjects, budget)? {
            Some(known) => Ok(Reached::Law(known)),
            None => (self.compute)(self.game, whole).map(Reached::Computed),
        }
    }

    /// A try that fails for want of work, of memory or of bits leaves room for a law.
    fn attempt(&mut self, work: Work, budget: &Budget) -> Result<Result<T>> {
        let step = share(budget, work);
        let result = (self.compute)(self.game, &step);
        if fits_a_table(self.point) {
            self.cache.computing += step.spent();
        }
        match result {
            Err(error)
                if error.is_limit() && !budget.is_out_of_time() || error.is(Reason::Overflow) =>
            {
                budget.note(|| format!("computing gave no answer after {}", step.spent()));
                Ok(Err(error))
            }
            other => other.map(Ok),
        }
    }

    /// An engine that has a period is quicker than any law.
    fn has_period(&mut self, budget: &Budget) -> Result<bool> {
        let engine = &mut self.game.engine;
        match engine.computed_heaps().checked_sub(1) {
            Some(last) if self.cache.convention == Convention::Normal => {
                Ok(unless_limited(engine.prove_period(last, budget))?.flatten().is_some())
            }
            _ => Ok(false),
        }
    }

    fn last_try(&mut self, tried: &str, budget: &Budget) -> Result<T> {
        let position = self.position;
        (self.compute)(self.game, &budget.allow_unless_limited(LAST_TRY)).map_err(|error| {
            if !error.is_limit() {
                return error;
            }
            error.reached_instead(format!("{position} is too far to compute, and {tried}")).help(
                message![
                    "ask about a smaller position, or give the work longer with ",
                    Control::TimeLimit
                ],
            )
        })
    }
}

/// Whether every move is soon seen to leave positions of at most three quarters the size.
fn falls_fast(ruleset: &dyn Ruleset, position: &Position, budget: &Budget) -> Result<bool> {
    let size = |position: &Position| {
        position.coordinates().map_or(f64::INFINITY, |point| cells_up_to(&point))
    };
    let (bound, mut moves) = (0.75 * size(position), 0);
    let walk = ruleset.moves(position, &budget.allow(MOMENT), &mut |chosen| {
        moves += 1;
        let falls = moves <= MOST_SPARSE_MOVES && chosen.to.iter().all(|part| size(part) < bound);
        Ok(if falls { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    budget.check()?;
    Ok(walk.is_ok_and(|flow| flow.is_continue()))
}
