//! A game against the engine, which the terminal and the page share.

mod copy;
#[cfg(feature = "fronts")]
mod grid;
mod heap;
mod matching;
#[cfg(feature = "fronts")]
mod preview;
mod query;
mod sieve;
mod strategy;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow::{Break, Continue};

#[cfg(feature = "fronts")]
pub use grid::Grid;
use grundy_core::{
    Budget, Control, Convention, Error, Move, Outcome, Position, Result, Ruleset, message,
};
use grundy_engines::Shape;
#[cfg(feature = "fronts")]
pub use preview::{misfit, preview_spans, sample_position};
pub use query::{MoveQuery, spell};
pub use strategy::Advice;

use super::convention::refuse_goals;
use super::{Answer, Component, MoveLimit, OpenGame, SumMove, TypedSum};

/// A sum that is being played.
pub struct Match {
    sum: TypedSum,
    convention: Convention,
    /// The components before each move so far, and the one that it was made in.
    history: Vec<(Vec<Component>, usize)>,
}

/// The first moves of a component.
pub struct MoveList {
    pub moves: Vec<Move>,
    pub is_complete: bool,
}

impl Match {
    pub fn new(sum: TypedSum, convention: Convention, budget: &Budget) -> Result<Self> {
        sum.require_positions()?;
        if convention == Convention::Every {
            return Err(Error::input(message![
                "a turn in play is one move, so ",
                Control::Play(Convention::Every),
                " does not apply"
            ])
            .help(message![Control::Command("solve"), " gives a winning turn"]));
        }
        if convention == Convention::Misere {
            refuse_goals(&sum.games, Control::Play(convention))?;
        }
        let game = Self { sum, convention, history: Vec::new() };
        if let Some(goal) = game.goal(budget)? {
            return Err(Error::starts_on_goal(goal));
        }
        Ok(game)
    }

    pub fn games(&self) -> &[OpenGame] {
        &self.sum.games
    }

    pub fn components(&self) -> &[Component] {
        &self.sum.components
    }

    pub fn game_of(&self, component: usize) -> &OpenGame {
        &self.sum.games[self.sum.components[component].game]
    }

    pub fn moves_made(&self) -> usize {
        self.history.len()
    }

    pub fn moves(&self, component: usize, most: usize, budget: &Budget) -> Result<MoveList> {
        let position = &self.components()[component].position;
        first_moves(&*self.game_of(component).ruleset, position, most, budget)
    }

    /// How the game has ended for the player to move, if it has.
    pub fn ending(&self, budget: &Budget) -> Result<Option<Outcome>> {
        if self.goal(budget)?.is_some() {
            return Ok(Some(Outcome::Lose));
        }
        for component in 0..self.components().len() {
            if !self.moves(component, 0, budget)?.is_complete {
                return Ok(None);
            }
        }
        Ok(Some(Outcome::win_if(self.convention == Convention::Misere)))
    }

    /// Makes a move that [`Self::find`] or [`Self::advise`] gave.
    pub fn play(&mut self, chosen: &SumMove) {
        let game = self.components()[chosen.component].game;
        let mut parts = chosen.chosen.to.clone();
        // An emptied heap keeps its place, so that the others keep their numbers.
        if parts.is_empty() && matches!(self.sum.games[game].shape, Shape::Heap(_)) {
            parts.push(Position::int(0));
        }
        self.history.push((self.sum.components.clone(), chosen.component));
        let parts = parts.into_iter().map(|position| Component { game, position });
        self.sum.components.splice(chosen.component..=chosen.component, parts);
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) {
        if let Some((before, _)) = self.history.pop() {
            self.sum.components = before;
        }
    }

    fn solve(&mut self, limit: MoveLimit, budget: &Budget) -> Result<Answer> {
        super::solve(&mut self.sum.games, &self.sum.components, self.convention, limit, budget)
    }

    fn goal(&self, budget: &Budget) -> Result<Option<&Position>> {
        for Component { game, position } in self.components() {
            if self.games()[*game].ruleset.is_goal(position, budget)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

fn first_moves(
    ruleset: &dyn Ruleset,
    position: &Position,
    most: usize,
    budget: &Budget,
) -> Result<MoveList> {
    let (mut moves, mut lease) = (Vec::new(), budget.empty_lease());
    let walk = ruleset.moves(position, budget, &mut |next| {
        if moves.len() == most {
            return Ok(Break(()));
        }
        let parts = next.to.iter().map(|part| size_of::<Position>() + part.allocated_bytes());
        lease.grow(parts.sum())?;
        moves.push(next);
        Ok(Continue(()))
    })?;
    Ok(MoveList { moves, is_complete: walk.is_continue() })
}

/// Whether the labels name two things in either order, as `row, column, row2, column2` do.
fn names_a_pair(chosen: &Move) -> bool {
    let (first, second) = chosen.labels.split_at(chosen.labels.len() / 2);
    first.len() == second.len()
        && !first.is_empty()
        && first.iter().zip(second).all(|((a, _), (b, _))| b.strip_suffix('2') == Some(a))
}
