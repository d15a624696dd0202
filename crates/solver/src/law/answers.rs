//! The plan's last method: a law answers where computing would take too long.

use std::ops::ControlFlow;
use std::sync::Arc;

use dashu_int::UBig;
use grundy_core::{
    Basis, Budget, Convention, Error, ErrorKind, Evaluation, Outcome, Position, Reason, Result,
    Ruleset, Span, Value, Visit, Work,
};
use grundy_engines::{Listing, MOST_TRIED, Method, Sink, cycle_error, tabulate_by_cell};
use grundy_laws::law::Subject::{self, Outcomes, Values};

use super::cache::{GLANCE, KnownLaw, LawCache};
use super::far_question::FarQuestion;
use super::point::{Point, cells_up_to};
use super::prover;
use super::search::unless_limited;
use crate::OpenGame;

/// A position with no more cells than this below it is always computed.
const SMALL: f64 = 1024.0;
/// For going through the moves of a huge position.
pub(super) const MOMENT: Work = Work::seconds(1);

/// How many moves of a position are run before a conjecture answers for it.
const MOVES_TRIED: usize = 32;

pub(crate) enum Reached<T> {
    Computed(T),
    Law(Arc<KnownLaw>),
}

/// How much is wanted of one position.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    Value,
    /// Who wins it on its own, with the value unless that is far dearer.
    ValueIfCheap,
    Outcome,
}

/// Answers a question with no law. After a limit it is called again, and should go on from there.
pub(super) type Compute<'a, T> = dyn FnMut(&mut OpenGame, &Budget) -> Result<T> + 'a;

impl OpenGame {
    /// The exact value under normal play, by any method of the plan.
    pub fn evaluate(&mut self, position: &Position, budget: &Budget) -> Result<Evaluation> {
        self.evaluate_for(Need::Value, position, budget)
    }

    /// The engine's [`difficulty`](grundy_engines::Engine::difficulty), unless a law may answer.
    pub(crate) fn difficulty(&self, position: &Position) -> Option<u64> {
        let is_far = || position.coordinates().is_some_and(|point| cells_up_to(&point) > SMALL);
        let has_law = self.laws.iter().any(|cache| cache.convention == Convention::Normal);
        self.engine.difficulty(position).filter(|_| !has_law || !is_far())
    }

    /// Lends the game with no law in its plan, as the tables behind a law need.
    pub(crate) fn without_laws<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_laws_apart(|game, _| work(game))
    }

    fn with_laws_apart<T>(&mut self, work: impl FnOnce(&mut Self, &mut [LawCache]) -> T) -> T {
        let mut laws = std::mem::take(&mut self.laws);
        let result = work(self, &mut laws);
        self.laws = laws;
        result
    }

    /// The cache for `convention` and the point of `position`, if a law might answer there.
    fn far_point(
        &self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Option<(usize, Point)> {
        let cache = self.laws.iter().position(|cache| cache.convention == convention)?;
        let point = self.point(position, budget)?;
        (point.cells() > SMALL || self.ruleset.has_start()).then_some((cache, point))
    }

    pub(crate) fn is_far(
        &self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> bool {
        self.far_point(position, convention, budget).is_some()
    }

    /// Gives `compute` its chances. Then, if the plan for `convention` has [`Method::Law`], finds
    /// a law of one of `subjects` that covers `position`.
    pub(crate) fn reach<T>(
        &mut self,
        position: &Position,
        convention: Convention,
        subjects: &[Subject],
        budget: &Budget,
        compute: &mut Compute<'_, T>,
    ) -> Result<Reached<T>> {
        let Some((cache, point)) = self.far_point(position, convention, budget) else {
            return compute(self, budget).map(Reached::Computed);
        };
        if let Some(known) = self.laws[cache].law_for(&point, subjects) {
            return Ok(Reached::Law(known));
        }
        self.with_laws_apart(|game, laws| {
            let cache = &mut laws[cache];
            FarQuestion { game, cache, position, point: &point, subjects, compute }.answer(budget)
        })
    }

    /// What `known` says of `position`, if it covers it.
    pub(crate) fn read_off(
        &self,
        known: &KnownLaw,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<Value>> {
        let arguments = self.point(position, budget).map(|point| point.arguments());
        let Some(arguments) = arguments.filter(|arguments| known.law.speaks_of(arguments)) else {
            return Ok(None);
        };
        known.law.subject.decode(known.law.on(&arguments, budget)?).map(Some).ok_or_else(|| {
            Error::new(ErrorKind::Time, format!("{position} is too far to compute in any time"))
                .reached(|| "the law that fits smaller positions gives no value there".into())
        })
    }

    /// The value by `known` where that covers the position, and otherwise by computing.
    fn by_law(&mut self, known: &KnownLaw, position: &Position, budget: &Budget) -> Result<Value> {
        match self.read_off(known, position, budget)? {
            Some(value) => Ok(value),
            None => Ok(self.engine.evaluate(position, budget)?.value),
        }
    }

    pub(crate) fn evaluate_for(
        &mut self,
        need: Need,
        position: &Position,
        budget: &Budget,
    ) -> Result<Evaluation> {
        let compute = &mut |game: &mut Self, budget: &Budget| match need {
            Need::Value => game.engine.evaluate(position, budget),
            Need::ValueIfCheap => game.engine.evaluate_alone(position, budget),
            Need::Outcome => game.engine.outcome(position, budget),
        };
        let subjects: &[Subject] = match need {
            Need::Value => &[Values],
            Need::ValueIfCheap => &[Values, Outcomes],
            Need::Outcome => &[Outcomes, Values],
        };
        if self.laws.is_empty() {
            return compute(self, budget);
        }
        match self.reach(position, Convention::Normal, subjects, budget, compute)? {
            Reached::Computed(evaluation) => Ok(evaluation),
            Reached::Law(known) => {
                if known.basis.is_conjectured() {
                    try_the_rules(&*self.ruleset, position, budget)?;
                }
                // A position is lost exactly if its value is 0.
                let value = match self.by_law(&known, position, budget)? {
                    Value::Unknown(Outcome::Lose) => Value::of(0_u8),
                    value => value,
                };
                Ok(Evaluation { value, basis: known.basis.clone() })
            }
        }
    }

    /// Visits the moves that leave the value `target` under normal play, until `visit` breaks.
    pub(crate) fn moves_to(
        &mut self,
        position: &Position,
        target: &UBig,
        budget: &Budget,
        visit: &mut Visit<'_>,
    ) -> Result<Listing> {
        let ruleset = Arc::clone(&self.ruleset);
        let Some(known) = self.law_for_moves(position, budget)? else {
            return self.engine.moves_to(&*ruleset, position, target, budget, visit);
        };
        let mut has_visited = false;
        let mut noting = |chosen| {
            has_visited = true;
            visit(chosen)
        };
        let brief = budget.allow(MOMENT * 2);
        let by_automata = prover::moves_to(
            self,
            (&known.law, Convention::Normal),
            position,
            target,
            &brief,
            &mut noting,
        );
        match unless_limited(by_automata)? {
            Some(Listing::Complete) => Ok(Listing::Complete),
            _ if has_visited => Ok(Listing::Partial),
            _ if self.uses(Method::MovesByLaw, Convention::Normal) => {
                self.engine.moves_to(&*ruleset, position, target, budget, visit)
            }
            _ if ruleset.has_start() => Ok(Listing::Partial),
            _ => match self.try_moves(&known, position, target, &budget.allow(MOMENT), visit) {
                // The rules cannot be run on a position past 64 bits, or on all of a huge one.
                Err(error) if error.kind() != ErrorKind::Cancelled => Ok(Listing::Partial),
                listing => listing,
            },
        }
    }

    fn law_for_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<Arc<KnownLaw>>> {
        let normal = |cache: &LawCache| cache.convention == Convention::Normal;
        let is_far = position.as_int().is_some_and(|heap| *heap > MOST_TRIED.into());
        if is_far && self.uses(Method::MovesByLaw, Convention::Normal) {
            let mut cache = self.law_of_moves.take().unwrap_or_default();
            let point = Point::of_integers(position.coordinates().unwrap_or_default());
            let known = cache.look(self, &point, &[Values], GLANCE, budget);
            self.law_of_moves = Some(cache);
            return known;
        }
        let cache = self.laws.iter().find(|cache| normal(cache));
        Ok(cache
            .and_then(|cache| cache.law_for(&self.point(position, budget)?, &[Values, Outcomes])))
    }

    /// Tries each move by the law. Where that cannot tell, the listing is partial.
    fn try_moves(
        &mut self,
        known: &KnownLaw,
        position: &Position,
        target: &UBig,
        budget: &Budget,
        visit: &mut Visit<'_>,
    ) -> Result<Listing> {
        let mut listing = Listing::Complete;
        let _ = Arc::clone(&self.ruleset).moves(position, budget, &mut |chosen| {
            let (mut sum, mut unknown) = (UBig::ZERO, 0);
            for part in &chosen.to {
                budget.count(Work::nanos(300));
                match self.by_law(known, part, budget)? {
                    Value::Finite(value) => sum ^= value,
                    Value::Unknown(outcome) => unknown += usize::from(outcome != Outcome::Lose),
                    _ => return Ok(ControlFlow::Continue(())),
                }
            }
            if unknown > 1 || unknown == 1 && sum != *target {
                listing = Listing::Partial;
            }
            if unknown == 0 && sum == *target {
                visit(chosen)
            } else {
                Ok(ControlFlow::Continue(()))
            }
        })?;
        Ok(listing)
    }

    /// The table of a game without `start` under normal play, which may turn to a law midway.
    pub(crate) fn tabulate_positions(
        &mut self,
        spans: &[Span],
        budget: &Budget,
        sink: &mut dyn Sink,
    ) -> Result<Basis> {
        if self.laws.is_empty() {
            return self.engine.tabulate(spans, budget, sink);
        }
        let corner = Position::from_coordinates(spans.iter().map(|span| span.last.clone()));
        let mut sink = Resumed::new(sink);
        let compute = &mut |game: &mut Self, budget: &Budget| match sink.rest(spans) {
            Some(rest) => game.engine.tabulate(&rest, budget, &mut sink),
            None => Ok(Basis::Computed),
        };
        let known = match self.reach(&corner, Convention::Normal, &[Values], budget, compute)? {
            Reached::Computed(basis) => return Ok(basis),
            Reached::Law(known) => known,
        };
        if let Some(rest) = sink.rest(spans) {
            let by_law =
                |position| self.by_law(&known, &position, budget).map(Evaluation::computed);
            tabulate_by_cell(&rest, budget, &mut sink, by_law)?;
        }
        Ok(known.basis.clone())
    }
}

/// Refuses to guess at a position whose first moves show the rules to be broken.
fn try_the_rules(ruleset: &dyn Ruleset, position: &Position, budget: &Budget) -> Result<()> {
    let mut moves_left = MOVES_TRIED;
    let walk = ruleset.moves(position, &budget.allow(MOMENT / 100), &mut |chosen| {
        if chosen.to.contains(position) {
            return Err(cycle_error(&[position.to_string()]));
        }
        moves_left -= 1;
        Ok(if moves_left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    });
    match walk {
        Err(error)
            if !error.is_limit()
                && !error.is(Reason::Overflow)
                && position.coordinates::<i64>().is_some() =>
        {
            Err(error)
        }
        _ => Ok(()),
    }
}

/// Passes on the cells that an earlier, interrupted try has not sent.
pub(crate) struct Resumed<'a> {
    sink: &'a mut dyn Sink,
    sent: u64,
    skipped: u64,
}

impl<'a> Resumed<'a> {
    pub fn new(sink: &'a mut dyn Sink) -> Self {
        Self { sink, sent: 0, skipped: 0 }
    }

    /// The rows of `spans` that are not finished, if there are any.
    pub fn rest(&mut self, spans: &[Span]) -> Option<Vec<Span>> {
        let row =
            u64::try_from(spans[1..].iter().map(Span::count).product::<UBig>()).unwrap_or(u64::MAX);
        let mut rest = spans.to_vec();
        rest[0].first += self.sent / row;
        self.skipped = self.sent % row;
        (rest[0].first <= rest[0].last).then_some(rest)
    }
}

impl Sink for Resumed<'_> {
    fn one(&mut self, value: &Value) -> Result<()> {
        if self.skipped > 0 {
            self.skipped -= 1;
            return Ok(());
        }
        self.sink.one(value).map(|()| self.sent += 1)
    }

    fn run(&mut self, values: &[u32]) -> Result<()> {
        let (old, new) = values.split_at(values.len().min(self.skipped as usize));
        self.skipped -= old.len() as u64;
        self.sink.run(new).map(|()| self.sent += new.len() as u64)
    }
}
