//! Answers a move in one of two equal components with the same move in the other.

use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Convention, Move, Outcome, Position, Result};
use itertools::Itertools;

use super::{Advice, Match};
use crate::sum::solve_outcome;
use crate::{Component, MoveLimit, SumMove};

impl Match {
    /// The copy of the last move, if it wins. It needs no value of the pair, which may be dear.
    pub(super) fn winning_copy(&mut self, budget: &Budget) -> Result<Option<Advice>> {
        let Some(chosen) = self.copy_of_last_move(budget)? else { return Ok(None) };
        self.play(&chosen);
        let sum = &mut self.sum;
        let answer = solve_outcome(&mut sum.games, &sum.components, MoveLimit::First(0), budget);
        self.undo();
        let lost = Some(answer?).filter(|answer| answer.outcome == Outcome::Lose);
        Ok(lost.map(|answer| Advice { chosen, outcome: Outcome::Win, basis: answer.basis }))
    }

    fn copy_of_last_move(&self, budget: &Budget) -> Result<Option<SumMove>> {
        let Some((before, moved)) = self.history.last() else { return Ok(None) };
        let Component { game, position } = &before[*moved];
        if self.convention != Convention::Normal || !self.games()[*game].engine.always_ends() {
            return Ok(None);
        }
        let ruleset = &self.games()[*game].ruleset;
        let simplified = |parts: &mut dyn Iterator<Item = &Position>| {
            parts.flat_map(|part| ruleset.simplify(part.clone())).counts()
        };
        let (now, original) = (self.components(), ruleset.simplify(position.clone()));
        let left = *moved..*moved + now.len() + 1 - before.len();
        let is_twin = |index: &usize| {
            self.game_of(*index).ruleset.name() == ruleset.name()
                && ruleset.simplify(now[*index].position.clone()) == original
        };
        let Some(component) = (0..left.start).chain(left.end..now.len()).find(is_twin) else {
            return Ok(None);
        };
        let wanted = simplified(&mut now[left].iter().map(|part| &part.position));
        let mut copy = None;
        let _ = ruleset.moves(&now[component].position, budget, &mut |chosen: Move| {
            if simplified(&mut chosen.to.iter()) != wanted {
                return Ok(Continue(()));
            }
            copy = Some(SumMove { component, chosen });
            Ok(Break(()))
        })?;
        Ok(copy)
    }
}
