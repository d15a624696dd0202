//! The laws that have been looked for in one game, and how much work its tables take.

use std::ops::ControlFlow;
use std::sync::Arc;

use dashu_int::IBig;
use grundy_core::{Basis, Budget, Convention, ErrorKind, Position, Result, Work};
use grundy_laws::law::{Law, Subject};

use super::point::{Point, cells_up_to};
use super::{LawReport, LawRequest, Status, find};
use crate::OpenGame;

/// A first look for a law, which is enough for most proofs.
pub(super) const GLANCE: Work = Work::millis(1500);
/// A search whose conjecture an answer may rest on.
const STUDY: Work = Work::seconds(8);
/// This much is computed, sooner than trust a conjecture.
const ORDINARY: Work = Work::seconds(120);
/// With no law to turn to, this much is still begun.
const HOPELESS: Work = Work::seconds(86_400);
/// No table is thought to reach further. The memory at hand would differ between machines.
const MOST_CELLS: f64 = (1_u64 << 33) as f64;
/// With no more than this below it, a sequence is computed though a law is known.
const FEW_SEQUENCES: f64 = 1e4;

/// A law, and the grounds of an answer that rests on it.
pub(crate) struct KnownLaw {
    pub law: Law,
    pub basis: Basis,
    checked_to: i64,
    /// A length of sequences at which the rules may do what no check has seen.
    unreached_length: Option<u64>,
}

pub(super) enum Route {
    Compute,
    Law(Arc<KnownLaw>),
    /// Says what was tried.
    Hopeless(String),
}

#[derive(Default)]
pub(crate) struct LawCache {
    pub convention: Convention,
    laws: Vec<Arc<KnownLaw>>,
    /// Each search made, and the work that it was offered.
    searches: Vec<(Subject, Work)>,
    /// What has fitted a table at a glance, with no proof. No answer rests on these.
    leads: Vec<Law>,
    /// The work that the engine has done, and the side of the table that it has finished.
    pub(super) computing: Work,
    side: u64,
    /// The number of moves grows as this power of the coordinates.
    branching: Option<f64>,
    /// The engine has run out of memory or of bits, so it will get no further than it has.
    pub(super) is_blocked: bool,
}

pub(super) fn fits_a_table(point: &Point) -> bool {
    !point.has_sequence() && point.cells() <= MOST_CELLS
}

/// A budget for one try, which leaves at least as much for the next.
pub(super) fn share(budget: &Budget, work: Work) -> Budget {
    budget.allow(work.min(budget.work_left() / 2))
}

impl LawCache {
    pub fn new(convention: Convention) -> Self {
        Self { convention, ..Self::default() }
    }

    /// A law in hand that should answer for `point`.
    pub(super) fn law_for(&self, point: &Point, subjects: &[Subject]) -> Option<Arc<KnownLaw>> {
        let serves = |known: &&Arc<KnownLaw>| {
            let is_beyond = match point.has_sequence() {
                true => {
                    point.cells() > FEW_SEQUENCES
                        && known
                            .unreached_length
                            .is_none_or(|length| (point.numbers.len() as u64) < length)
                }
                false => point.numbers.iter().any(|x| *x > known.checked_to.into()),
            };
            is_beyond
                && known.law.speaks_of(&point.arguments())
                && subjects.contains(&known.law.subject)
                && (matches!(known.basis, Basis::Proved(_)) || !self.is_ordinary(point))
        };
        self.laws.iter().filter(serves).min_by_key(|known| &known.basis).cloned()
    }

    /// Looks for a law of each subject in turn, until one answers for `point`. Up to a [`GLANCE`],
    /// only a proved law is kept.
    pub(super) fn look(
        &mut self,
        game: &mut OpenGame,
        point: &Point,
        subjects: &[Subject],
        work: Work,
        budget: &Budget,
    ) -> Result<Option<Arc<KnownLaw>>> {
        let mut order = subjects.to_vec();
        // What looked promising at a glance is studied first.
        order.sort_by_key(|&subject| self.lead(subject).is_none());
        for subject in order {
            if self.law_for(point, subjects).is_none() {
                self.search(game, point, subject, work, budget)?;
            }
        }
        Ok(self.law_for(point, subjects))
    }

    /// The latest law of `subject` that fitted at a glance, and was not proved.
    pub(super) fn lead(&self, subject: Subject) -> Option<&Law> {
        self.leads.iter().rfind(|law| law.subject == subject)
    }

    /// Looks for the laws of `subjects`, as far as `point` calls for.
    pub(super) fn route(
        &mut self,
        game: &mut OpenGame,
        point: &Point,
        subjects: &[Subject],
        budget: &Budget,
    ) -> Result<Route> {
        if let Some(known) = self.look(game, point, subjects, GLANCE, budget)? {
            return Ok(Route::Law(known));
        }
        self.gauge(game, budget)?;
        if self.is_ordinary(point) {
            return Ok(Route::Compute);
        }
        Ok(match self.study(game, point, subjects, budget)? {
            Some(known) => Route::Law(known),
            None if self.is_hopeless(point) => Route::Hopeless(self.tried()),
            None => Route::Compute,
        })
    }

    /// Whether `point` is sooner computed than answered from a conjecture.
    pub(super) fn is_ordinary(&self, point: &Point) -> bool {
        self.work_to(point) <= ORDINARY
    }

    pub(super) fn is_hopeless(&self, point: &Point) -> bool {
        self.work_to(point) > HOPELESS
    }

    pub(super) fn tried(&self) -> String {
        format!("no law was found in a table up to {}", self.side.saturating_sub(1))
    }

    /// Looks hard enough that a conjecture may answer. A long time limit buys a longer study.
    pub(super) fn study(
        &mut self,
        game: &mut OpenGame,
        point: &Point,
        subjects: &[Subject],
        budget: &Budget,
    ) -> Result<Option<Arc<KnownLaw>>> {
        let bought = budget.time_limit().map_or(Work::ZERO, Work::bought_by) / 4;
        // The values of sequences seldom have a law, so who wins is asked first.
        let mut subjects = subjects.to_vec();
        subjects.sort_by_key(|&subject| point.has_sequence() && subject == Subject::Values);
        self.look(game, point, &subjects, STUDY.max(bought / subjects.len()), budget)
    }

    fn search(
        &mut self,
        game: &mut OpenGame,
        point: &Point,
        subject: Subject,
        work: Work,
        budget: &Budget,
    ) -> Result<()> {
        let is_study = work > GLANCE;
        // Many small questions must not each pay for a slightly longer look.
        let enough = if work < GLANCE { work / 4 } else { work };
        if self.searches.iter().any(|done| done.0 == subject && done.1 >= enough) {
            return Ok(());
        }
        let convention = self.convention;
        let mut look = |from: Option<IBig>, work: Work| -> Result<LawReport> {
            let outcomes = subject == Subject::Outcomes;
            let alphabet = point.alphabet.clone();
            let request =
                LawRequest { outcomes, from, alphabet, convention, ..LawRequest::default() };
            let step = share(budget, work);
            let found = find(game, &request, &step);
            budget.note(|| format!("a look for a law took {}", step.spent()));
            // What a search has when the user's limit ends it would differ from run to run.
            budget.check()?;
            match found {
                // The fault may lie at a position that the question never reaches.
                Err(error) if error.kind() == ErrorKind::Input || error.is_limit() => {
                    Ok(LawReport::default())
                }
                report => report,
            }
        };
        // The edges of a grid and empty heaps often have rules of their own, and may be no positions at all.
        let has_edges = point.numbers.len() > 1 && point.alphabet.is_none() && is_study;
        let looks = match (has_edges, point.has_sequence()) {
            (false, _) => vec![(None, work)],
            (true, false) => vec![(None, work), (Some(IBig::ONE), work / 2)],
            (true, true) if point.numbers.contains(&IBig::ZERO) => vec![(None, work)],
            (true, true) => vec![(None, work / 8), (Some(IBig::ONE), work / 2), (None, work)],
        };
        let mut report = LawReport::default();
        for (from, work) in looks {
            report = look(from, work)?;
            self.computing += report.computing;
            if report.status != Status::None {
                break;
            }
        }
        // A peek's table is too small to stand for all the work that the engine has done.
        if work >= GLANCE || self.has_table() {
            self.side = self.side.max(report.checked_to.map_or(0, |last| last.unsigned_abs() + 1));
        }
        self.searches.push((subject, work));
        let (basis, checked_to) = (report.basis(), report.checked_to.unwrap_or(0));
        match report.law_for_answers() {
            Some(law) if report.status == Status::Proved || is_study => {
                let unreached_length = report.unreached_length;
                self.laws.push(Arc::new(KnownLaw { law, basis, checked_to, unreached_length }));
            }
            lead => self.leads.extend(lead),
        }
        Ok(())
    }

    /// Learns what the engine has finished, and how the moves multiply.
    pub(super) fn gauge(&mut self, game: &OpenGame, budget: &Budget) -> Result<()> {
        let dimensions = game.ruleset.coordinates().len();
        if dimensions == 1 && self.convention == Convention::Normal {
            self.side = self.side.max(game.engine.computed_heaps());
        }
        if self.branching.is_none() && self.side >= 32 {
            let budget = budget.allow(Work::millis(100));
            let moves_near = |size: u64| -> Result<f64> {
                let mut moves = 1.0;
                for coordinate in size - 6..size {
                    let typed = Position::from_coordinates(vec![coordinate; dimensions]);
                    for part in game.ruleset.start(typed, &budget)? {
                        let _ = game.ruleset.moves(&part, &budget, &mut |_| {
                            moves += 1.0;
                            Ok(ControlFlow::Continue(()))
                        })?;
                    }
                }
                Ok(moves)
            };
            let size = self.side.min(256);
            let ratio = moves_near(size).and_then(|far| Ok(far / moves_near(size / 4)?));
            self.branching = Some(ratio.map_or(1.0, |ratio| ratio.log(4.0).max(0.0)));
        }
        budget.check()
    }

    /// Whether any table is finished, to tell the work of a larger one by.
    pub(super) fn has_table(&self) -> bool {
        self.side > 0
    }

    /// About how much work a table up to `point` would take; with no table to go by, none at all.
    pub(super) fn work_to(&self, point: &Point) -> Work {
        let side = self.side as f64;
        let (cells, done) = (point.cells(), side.powi(point.numbers.len() as i32));
        if !fits_a_table(point) || self.is_blocked && cells > done {
            return Work::MAX;
        }
        if !self.has_table() {
            return Work::ZERO;
        }
        let farthest = point.numbers.chunks(1).map(cells_up_to).fold(side, f64::max);
        self.computing.times(cells / done * (farthest / side).powf(self.branching.unwrap_or(1.0)))
    }
}
