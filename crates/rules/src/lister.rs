//! Hands the moves of running rules to a visitor.

use std::ops::Range;

use grundy_core::{Move, Position, Result, Visit};
use rustc_hash::FxHashSet;

use super::fault::{Fallible, Fault};
use super::runtime::{Gauge, Listener, Machine, Value, position_of};

/// Picks moves by what they leave, in which pairs of equal parts may be left out.
pub type Filter<'a> = dyn FnMut(&[Position]) -> Result<bool> + 'a;

pub(crate) struct Lister<'l> {
    parts: Vec<Position>,
    /// Runs of the parts, each with how many more copies of it follow.
    repeats: Vec<(Range<usize>, usize)>,
    /// The options so far, if they come from a set. That holds no sums.
    listed: Option<FxHashSet<Position>>,
    is_wanted: &'l mut Filter<'l>,
    visit: &'l mut Visit<'l>,
}

impl<'l> Lister<'l> {
    pub fn new(is_distinct: bool, is_wanted: &'l mut Filter<'l>, visit: &'l mut Visit<'l>) -> Self {
        let listed = is_distinct.then(FxHashSet::default);
        Self { parts: Vec::new(), repeats: Vec::new(), listed, is_wanted, visit }
    }

    /// The move that leaves the parts, with every copy of them.
    fn next_move(&mut self, gauge: &mut Gauge) -> Fallible<Option<Move>> {
        let is_new = match (&mut self.listed, &self.parts[..], &self.repeats[..]) {
            (Some(listed), [only], []) => listed.insert(only.clone()),
            _ => true,
        };
        if !(is_new && (self.is_wanted)(&self.parts)?) {
            return Ok(None);
        }
        for (run, more) in self.repeats.drain(..).rev() {
            let copied = self.parts[run.clone()].to_vec();
            // The move holds its own vector of them.
            let bytes: usize =
                copied.iter().map(|part| 2 * size_of::<Position>() + part.allocated_bytes()).sum();
            gauge.hold(bytes.saturating_mul(more))?;
            let copies = copied.iter().cycle().take(copied.len() * more);
            self.parts.splice(run.end..run.end, copies.cloned());
        }
        Ok(Some(Move::to(self.parts.drain(..))))
    }
}

impl Listener for Lister<'_> {
    fn part(&mut self, machine: &mut Machine, arguments: &[Value]) -> Fallible<Option<u32>> {
        machine.gauge.hold(2 * size_of::<Position>())?;
        self.parts.push(position_of(arguments, &mut machine.gauge)?);
        Ok(None)
    }

    fn repeat(&mut self, parts: usize, more: usize) {
        self.repeats.push((self.parts.len() - parts..self.parts.len(), more));
    }

    fn finish(
        &mut self,
        _: Option<u32>,
        labels: &[(&str, i64)],
        gauge: &mut Gauge,
    ) -> Fallible<()> {
        let found = self.next_move(gauge)?;
        self.parts.clear();
        self.repeats.clear();
        if self.listed.is_none() {
            gauge.release();
        }
        gauge.spend(16)?;
        let Some(mut found) = found else { return Ok(()) };
        for (index, &(name, value)) in labels.iter().enumerate() {
            // Of two variables with one name, the inner one is the one in sight.
            if labels[index + 1..].iter().all(|&(later, _)| later != name) {
                found = found.with(name.to_owned(), value);
            }
        }
        if (self.visit)(found)?.is_break() { Err(Fault::stop()) } else { Ok(()) }
    }
}
