//! The engine's choice of a move.

use std::cmp::Reverse;

use grundy_core::{Basis, Budget, Error, ErrorKind, Outcome, Result, Work};

use super::{Match, first_moves};
use crate::{MoveLimit, SumMove};

/// Bounds both the moves compared in a lost position, and the replies counted for each.
const MOST_COMPARED: usize = 200;
const WORK_TO_RESIST: Work = Work::millis(300);
/// The moves of one component that are tried one by one, where the solver names none.
const MOST_TRIED: usize = 100_000;

/// A best move, and what it is worth to the player who makes it.
pub struct Advice {
    pub chosen: SumMove,
    pub outcome: Outcome,
    pub basis: Basis,
}

impl Match {
    /// Never gives away a win or a draw: if time is too short to find the move, this fails.
    pub fn advise(&mut self, budget: &Budget) -> Result<Advice> {
        if self.ending(budget)?.is_some() {
            return Err(Error::input("the game is over"));
        }
        if let Some(advice) = self.winning_copy(budget)? {
            return Ok(advice);
        }
        let answer = self.solve(MoveLimit::First(1), budget)?;
        let chosen = match (answer.moves.into_iter().next(), answer.outcome) {
            (Some(winning), _) => winning,
            (None, Outcome::Win) => self.move_that_leaves(Outcome::Lose, budget)?,
            (None, Outcome::Lose) => self.resist(budget)?,
            (None, draw) => self.move_that_leaves(draw, budget)?,
        };
        Ok(Advice { chosen, outcome: answer.outcome, basis: answer.basis })
    }

    fn move_that_leaves(&mut self, wanted: Outcome, budget: &Budget) -> Result<SumMove> {
        for component in 0..self.components().len() {
            for chosen in self.moves(component, MOST_TRIED, budget)?.moves {
                let candidate = SumMove { component, chosen };
                self.play(&candidate);
                let outcome = self.outcome(budget);
                self.undo();
                if outcome? == wanted {
                    return Ok(candidate);
                }
            }
        }
        Err(Error::new(ErrorKind::Time, "the moves are too many to find the best one")
            .help("play a smaller position"))
    }

    fn outcome(&mut self, budget: &Budget) -> Result<Outcome> {
        match self.ending(budget)? {
            Some(outcome) => Ok(outcome),
            None => Ok(self.solve(MoveLimit::First(0), budget)?.outcome),
        }
    }

    /// Every move loses, so give the opponent the most ways to go wrong.
    fn resist(&self, budget: &Budget) -> Result<SumMove> {
        let mut candidates = Vec::new();
        for component in 0..self.components().len() {
            if candidates.len() < MOST_COMPARED {
                let moves = self.moves(component, MOST_COMPARED, budget)?.moves;
                let before = moves.len();
                candidates.extend(
                    moves.into_iter().map(|chosen| (SumMove { component, chosen }, before)),
                );
            }
        }
        let brief = budget.allow(WORK_TO_RESIST);
        let best = candidates.into_iter().min_by_key(|(candidate, before)| {
            let replies = self.replies(candidate, &brief).unwrap_or(None);
            Reverse(replies.map(|replies| replies as isize - *before as isize))
        });
        best.map(|(chosen, _)| chosen).ok_or_else(|| Error::input("the game is over"))
    }

    /// How many moves there are in what `candidate` leaves; none if one of them reaches a goal.
    fn replies(&self, candidate: &SumMove, budget: &Budget) -> Result<Option<usize>> {
        budget.check()?;
        let ruleset = &*self.game_of(candidate.component).ruleset;
        let mut count = 0;
        for part in &candidate.chosen.to {
            let replies = first_moves(ruleset, part, MOST_COMPARED, budget)?.moves;
            for position in replies.iter().flat_map(|reply| &reply.to) {
                if ruleset.is_goal(position, budget)? {
                    return Ok(None);
                }
            }
            count += replies.len();
        }
        Ok(Some(count))
    }
}
