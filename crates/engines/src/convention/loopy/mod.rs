//! Games with cycles, where endless play is a draw.

mod graph;
mod labels;
mod sources;

use std::sync::Arc;

use graph::{Graph, Standing};
use grundy_core::{Budget, Position, Result, Ruleset, Value};
use labels::{Label, Labels};

use super::positions::Positions;
use crate::Shape;

/// How much nearer a move to a losing sum brings the end. Less is nearer.
///
/// A winner who always makes a least move ends the game. Regions can be left only finitely often.
/// Within them, whatever the opponent does can be answered so as to lower the total of the values,
/// or else to restore it and lower the total of the ranks. None of this depends on where the
/// analysis started, so it holds when each position is solved afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advance {
    /// Play can never return to the position.
    Irreversible,
    /// The changes in the value and the rank.
    Within(i64, i64),
}

/// Finds the generalised values of one game by retrograde analysis.
pub struct Retrograde {
    graph: Graph,
    labels: Labels,
    is_sound: bool,
}

impl Retrograde {
    pub fn new(ruleset: &Arc<dyn Ruleset>, shape: &Shape, budget: &Budget) -> Self {
        Self {
            graph: Graph::new(Positions::new(ruleset, shape, budget)),
            labels: Labels::new(budget),
            is_sound: true,
        }
    }

    /// Goes on under the limits of another question.
    pub fn resumed(mut self, budget: &Budget) -> Self {
        self.graph.positions.budget = budget.clone();
        self
    }

    /// Whether it may be asked again, as it may unless an error has left positions unlabelled.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    pub fn value(&mut self, position: &Position) -> Result<Value> {
        let node = self.node(position)? as usize;
        Ok(match (self.graph.standings[node], self.labels.labels[node]) {
            (Standing::Goal, _) => Value::Goal,
            (Standing::Threat, _) => Value::Threat,
            (_, Label::Finite { value, .. }) => Value::of(value),
            (_, Label::Infinite(list)) => Value::Infinite(
                self.labels.option_values.get(list).iter().map(|&value| value.into()).collect(),
            ),
            (_, Label::Member(_)) => unreachable!("every node is labelled"),
        })
    }

    pub fn advance(&mut self, from: &Position, to: &[Position]) -> Result<Advance> {
        let [to] = to else { return Ok(Advance::Irreversible) };
        let (from, to) = (self.node(from)? as usize, self.node(to)? as usize);
        if self.labels.regions[from] != self.labels.regions[to] {
            return Ok(Advance::Irreversible);
        }
        let [before, after] = [from, to].map(|node| match self.labels.labels[node] {
            Label::Finite { value, rank } => (i64::from(value), i64::from(rank)),
            _ => (0, 0),
        });
        Ok(Advance::Within(after.0 - before.0, after.1 - before.1))
    }

    /// The node of `position`, with all that it can reach labelled.
    fn node(&mut self, position: &Position) -> Result<u32> {
        let budget = self.graph.positions.budget.clone();
        let mut meter = budget.meter();
        let labelled = self.graph.extend(position).and_then(|(node, added)| {
            self.graph.each_region(added, &mut |nodes| {
                self.labels.label(&self.graph, nodes, &mut meter)
            })?;
            Ok(node)
        });
        self.is_sound &= labelled.is_ok();
        labelled.map_err(|error| self.graph.positions.stopped(error))
    }
}
