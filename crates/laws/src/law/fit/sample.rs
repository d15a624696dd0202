//! The labelled positions that a law is fitted to.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::law::evaluate::apart;
use crate::law::{Argument, Kind, Subject};

/// The values on a cube of positions, with the last coordinate running fastest.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    pub from: i64,
    pub side: usize,
    pub dimensions: usize,
    pub values: &'a [i64],
}

pub type Point = SmallVec<[i64; 3]>;

impl Table<'_> {
    pub fn last(&self) -> i64 {
        self.from + self.side as i64 - 1
    }

    pub fn point(&self, mut index: usize) -> Point {
        let mut point = Point::from_elem(self.from, self.dimensions);
        for coordinate in point.iter_mut().rev() {
            *coordinate += (index % self.side) as i64;
            index /= self.side;
        }
        point
    }
}

/// Distinct positions in any order, each with the number that a law must give there.
#[derive(Clone, Debug)]
pub struct Examples {
    pub(super) subject: Subject,
    pub(super) kinds: Vec<Kind>,
    pub(super) sample: Sample,
}

impl Examples {
    pub fn new(subject: Subject, kinds: Vec<Kind>) -> Self {
        Self { subject, sample: Sample::new(kinds.len()), kinds }
    }

    pub fn push(&mut self, position: &[Argument], label: i64) {
        let (numbers, sequences) = apart(position);
        if self.kinds.iter().any(|kind| *kind != Kind::Int) {
            self.sample.sequences.push(sequences.into());
        }
        self.push_point(&numbers, label);
    }

    /// Adds a position that has only integers.
    pub fn push_point(&mut self, point: &[i64], label: i64) {
        self.sample.push(point, label, false);
    }

    pub fn len(&self) -> usize {
        self.sample.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Points from the nearest to the farthest. A law may have exceptions only among the early ones.
#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub dimensions: usize,
    /// A sequence stands here as its length.
    coordinates: Vec<i64>,
    /// For each point, the items of each argument. Empty if all arguments are integers.
    sequences: Vec<Arc<[Vec<i64>]>>,
    pub values: Vec<i64>,
    pub early: usize,
}

impl Sample {
    pub fn new(dimensions: usize) -> Self {
        let (coordinates, sequences, values) = Default::default();
        Self { dimensions, coordinates, sequences, values, early: 0 }
    }

    /// An early point makes all before it early.
    pub fn push(&mut self, point: &[i64], value: i64, early: bool) {
        self.coordinates.extend_from_slice(point);
        self.values.push(value);
        if early {
            self.early = self.len();
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn late(&self) -> usize {
        self.len() - self.early
    }

    pub fn point(&self, index: usize) -> &[i64] {
        &self.coordinates[index * self.dimensions..][..self.dimensions]
    }

    pub fn sequences(&self, index: usize) -> &[Vec<i64>] {
        self.sequences.get(index).map_or(&[], |sequences| sequences)
    }

    pub fn has_sequences(&self) -> bool {
        !self.sequences.is_empty()
    }

    /// The first coordinate of a point.
    pub fn n(&self, index: usize) -> i64 {
        self.coordinates[index * self.dimensions]
    }

    /// Whether each point is one integer.
    pub fn is_line(&self) -> bool {
        self.dimensions == 1 && !self.has_sequences()
    }

    /// Whether the points are consecutive integers.
    pub fn is_run(&self) -> bool {
        self.is_line()
            && self.coordinates.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    }

    /// The points at `indices`, in that order.
    pub fn picked(&self, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut part = Self::new(self.dimensions);
        for index in indices {
            part.push(self.point(index), self.values[index], index < self.early);
            part.sequences.extend(self.sequences.get(index).cloned());
        }
        part
    }

    pub fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        self.picked((0..self.len()).filter(|&index| keep(index)))
    }

    /// The label of each point of integers.
    pub fn by_point(&self) -> FxHashMap<&[i64], i64> {
        self.coordinates.chunks(self.dimensions).zip(self.values.iter().copied()).collect()
    }

    /// The least value of a coordinate, and how many values it takes.
    pub fn extent(&self, axis: usize) -> (i64, usize) {
        let mut taken = (0..self.len()).map(|index| self.point(index)[axis]).collect_vec();
        taken.sort_unstable();
        taken.dedup();
        (taken.first().copied().unwrap_or(0), taken.len())
    }

    /// The same points from the nearest. Integers are early in the first `1 / ratio` of every axis.
    pub fn ordered(&self, ratio: usize) -> Self {
        if self.has_sequences() {
            // The search keeps all the nearest, so a case of small items is not lost in a large table.
            let items = |index| self.sequences(index).iter().flatten();
            let key = |&index: &usize| (items(index).max(), items(index).count());
            return self.picked((0..self.len()).sorted_by_cached_key(key));
        }
        if self.is_run() {
            return Self { early: self.len() / ratio, ..self.clone() };
        }
        let extents = (0..self.dimensions).map(|axis| self.extent(axis)).collect_vec();
        let offsets =
            |index| self.point(index).iter().zip(&extents).map(|(x, e)| (x.abs_diff(e.0), e.1));
        let is_late =
            |index| offsets(index).any(|(offset, count)| offset >= (count / ratio).max(1) as u64);
        let key = |&index: &usize| (is_late(index), offsets(index).map(|pair| pair.0).max());
        let order = (0..self.len()).sorted_by_cached_key(key).collect_vec();
        Self { early: order.partition_point(|&index| !is_late(index)), ..self.picked(order) }
    }

    /// The value of most late points, if more than half agree.
    pub fn commonest(&self) -> i64 {
        let vote = |(leader, lead): (i64, usize), &value: &i64| match lead {
            0 => (value, 1),
            _ => (leader, if value == leader { lead + 1 } else { lead - 1 }),
        };
        self.values[self.early..].iter().fold((0, 0), vote).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_of_small_items_are_the_nearest_however_long() {
        let mut examples = Examples::new(Subject::Values, vec![Kind::Sequence]);
        let rows = [vec![9], vec![1, 2, 1], vec![2, 1], vec![1; 12]];
        (0..).zip(rows).for_each(|(label, row)| examples.push(&[Argument::Items(row)], label));
        let ordered = examples.sample.ordered(8);
        assert_eq!(ordered.values, [3, 2, 1, 0]);
        assert_eq!((ordered.sequences(0), ordered.early), (&[vec![1; 12]][..], 0));
    }
}
