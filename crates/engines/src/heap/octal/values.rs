//! The values of a table, in as few bytes as they need.

use std::ops::Range;

use grundy_core::{Budget, Lease, Result};

/// Plane i holds byte i of every value. A value that does not fit adds a plane, and moves nothing.
pub(super) struct Values {
    planes: Vec<Vec<u8>>,
    /// Every bit that is set in some value.
    bits: u32,
    lease: Lease,
}

impl Values {
    pub fn new(budget: &Budget) -> Self {
        Self::from_planes(vec![Vec::new()], budget.empty_lease())
    }

    /// There must be one to four planes, all of one length, and `lease` must cover them.
    pub fn from_planes(planes: Vec<Vec<u8>>, lease: Lease) -> Self {
        let bits_of = |plane: &Vec<u8>| u32::from(plane.iter().fold(0, |bits, byte| bits | byte));
        let bits = planes.iter().rev().fold(0, |bits, plane| bits << 8 | bits_of(plane));
        Self { planes, bits, lease }
    }

    pub fn len(&self) -> usize {
        self.planes[0].len()
    }

    pub fn planes(&self) -> &[Vec<u8>] {
        &self.planes
    }

    /// A power of two above every value, and so above every xor of values.
    pub fn bound(&self) -> usize {
        (self.bits as usize + 1).next_power_of_two()
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        self.planes.iter().rev().fold(0, |value, plane| value << 8 | u32::from(plane[heap]))
    }

    /// Replaces the contents of `out` by the values of `heaps`.
    pub fn read(&self, heaps: Range<usize>, out: &mut Vec<u32>) {
        out.clear();
        out.extend(self.planes[0][heaps.clone()].iter().map(|&byte| u32::from(byte)));
        for (index, plane) in self.planes.iter().enumerate().skip(1) {
            for (value, &byte) in out.iter_mut().zip(&plane[heaps.clone()]) {
                *value |= u32::from(byte) << (8 * index);
            }
        }
    }

    /// Hands `visit` the values of `heaps` in runs that fit the cache, each with its first heap.
    pub fn for_runs(
        &self,
        heaps: Range<usize>,
        mut visit: impl FnMut(usize, &[u32]) -> Result<()>,
    ) -> Result<()> {
        const RUN: usize = 4096;
        let mut run = Vec::new();
        heaps.clone().step_by(RUN).try_for_each(|first| {
            self.read(first..heaps.end.min(first + RUN), &mut run);
            visit(first, &run)
        })
    }

    /// Makes room for `len` values of the present width.
    pub fn reserve(&mut self, len: usize) -> Result<()> {
        let additional = len.saturating_sub(self.len());
        self.planes.iter_mut().try_for_each(|plane| self.lease.reserve(plane, additional))
    }

    /// Appends all of `values`, or none.
    #[inline(always)]
    pub fn extend(&mut self, values: &[u32]) -> Result<()> {
        let bits = values.iter().fold(self.bits, |bits, value| bits | value);
        self.reserve(self.len() + values.len())?;
        while u64::from(bits) >> (8 * self.planes.len()) != 0 {
            self.widen()?;
        }
        self.bits = bits;
        for (index, plane) in self.planes.iter_mut().enumerate() {
            // A plain loop is inlined, and so gets the caller's vector instructions.
            let len = plane.len();
            plane.resize(len + values.len(), 0);
            for (byte, value) in plane[len..].iter_mut().zip(values) {
                *byte = (value >> (8 * index)) as u8;
            }
        }
        Ok(())
    }

    pub fn push(&mut self, value: u32) -> Result<()> {
        self.extend(&[value])
    }

    /// The bound and the planes stay as they are.
    pub fn truncate(&mut self, len: usize) {
        self.planes.iter_mut().for_each(|plane| plane.truncate(len));
    }

    fn widen(&mut self) -> Result<()> {
        let mut plane = Vec::new();
        self.lease.reserve(&mut plane, self.planes[0].capacity())?;
        plane.resize(self.len(), 0);
        self.planes.push(plane);
        Ok(())
    }
}
