//! Automata as laws, where no formula fits. One is reported only once it is proved.

use grundy_core::{Budget, Convention, Result, Work};
use grundy_engines::Shape;
use grundy_laws::law::{Argument, LeapSieve, Learner, Subject, Term};
use itertools::Itertools;

use super::prover::{ProofResult, value_of};
use super::search::{LawSearch, unless_limited};

/// The most work that goes into the tables that automata are learned from, and into each proof.
const LEARNING: Work = Work::seconds(2);
const PROVING: Work = Work::seconds(1);
const MOST_TRIES: usize = 12;

impl LawSearch<'_> {
    fn may_learn(&self) -> bool {
        matches!(self.game.shape, Shape::Rules(_))
            && matches!(self.convention, Convention::Normal | Convention::Misere)
            && !self.space.has_sequence()
            && self.space.varied == 0
            && self.space.from >= 0
    }

    /// Settles the report if the law is proved.
    fn try_automaton(&mut self, term: Term, budget: &Budget) -> Result<ProofResult> {
        let law = self.law(self.report.subject, term);
        let whole = std::mem::replace(&mut self.budget, budget.clone());
        let verdict = self.prove(&law, None);
        self.budget = whole;
        if let Ok(verdict @ ProofResult::Proved(_)) = &verdict {
            self.settle(law, verdict.clone());
        }
        verdict
    }

    /// For a queen with leaps, whose automaton only a sieve reaches. Says whether one was proved.
    pub fn sieve_for_automaton(&mut self) -> Result<bool> {
        if !self.may_learn()
            || (self.dimensions(), self.report.subject) != (2, Subject::Outcomes)
            || self.convention != Convention::Normal
            || self.game.ruleset.has_start()
            || self.game.ruleset.has_goal()
        {
            return Ok(false);
        }
        let budget = self.budget.allow(self.budget.work_left().times(0.75));
        // Whatever is wrong with the rules, the table will show it at a smaller position.
        let sieve = LeapSieve::new(&*self.game.ruleset, &budget).ok().flatten();
        let Some(mut sieve) = sieve.filter(LeapSieve::has_leaps) else { return Ok(false) };
        while let Some(term) = unless_limited(sieve.next(&budget))?.flatten() {
            self.budget.note(|| format!("an automaton fits the pairs of {} heaps", sieve.heaps()));
            match self.try_automaton(term, &budget)? {
                ProofResult::Proved(_) => return Ok(true),
                ProofResult::Refuted { .. } => {}
                ProofResult::Declined(why) => self.budget.note(|| format!("no proof: {why}")),
            }
        }
        Ok(false)
    }

    /// Says whether one was proved.
    pub fn learn_automaton(&mut self) -> Result<bool> {
        let width = self.dimensions();
        if !self.can_be_proved()? {
            return Ok(false);
        }
        let (mut learner, learning) = (Learner::new(width), self.budget.allow(LEARNING));
        for _ in 0..MOST_TRIES {
            let (game, space) = (&mut *self.game, &self.space);
            let (subject, convention) = (self.report.subject, self.convention);
            let mut filter =
                self.filter.as_mut().map(|it| it.reader(&[], &learning)).transpose()?;
            let label = &mut |point: &[i64]| {
                let is_low = point.iter().any(|&x| x < space.from);
                let point = point.iter().copied().map(Argument::Int).collect_vec();
                if is_low || filter.as_mut().map_or(Ok(1), |filter| filter.at(&point))? == 0 {
                    return Ok(Some(0));
                }
                let value = value_of(game, space.typed(&point), convention, subject, &learning)?;
                Ok(subject.encode(&value).and_then(|label| label.try_into().ok()))
            };
            // The rules may fail beyond the table, which is then as far as a law can be sought.
            let Ok(Some(reader)) = learner.next(label, &learning) else { break };
            drop(filter);
            self.budget.note(|| {
                format!(
                    "an automaton of {} states fits, on {} digits",
                    reader.next.len(),
                    reader.numeration
                )
            });
            let read = Term::Read(reader, (0..width).map(Term::Coordinate).collect());
            let term = if subject == Subject::Outcomes { read.equals(1) } else { read };
            if let ProofResult::Proved(_) = self.try_automaton(term, &self.budget.allow(PROVING))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the prover follows the rules, as it shows by its verdict on a law that is constant.
    pub fn can_be_proved(&mut self) -> Result<bool> {
        if !self.may_learn() {
            return Ok(false);
        }
        let law = self.law(self.report.subject, 0.into());
        Ok(!matches!(self.prove(&law, None)?, ProofResult::Declined(_)))
    }
}
