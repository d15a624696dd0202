//! A table of parts that are single words, at eight bytes an entry and one cache line a look-up.
//!
//! | Bits | Hold |
//! |---|---|
//! | 16 to 63 | The low 48 bits of the key |
//! | 13 to 15 | The weight: the work that the entry took, as a logarithm to base 4 |
//! | 12 | Whether the general table knows more |
//! | 0 to 11 | The values that are ruled out, as [`Candidates::ruled_out`] gives them |
//!
//! The key's high 16 bits are in the address: a bucket's place in its segment is those bits, XORed
//! with a mix of the other 48. So an entry and its place give back the whole key. An entry is read
//! and written at once, and any mixture of true facts is true, so threads need no locks.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use grundy_core::{Budget, Lease};

use crate::cpu::{Apart, prefetch};
use crate::search::candidates::Candidates;

const SLOTS: usize = 8;
/// One bucket for each value of the key's high bits.
const SEGMENT: usize = 1 << 16;
const SEGMENT_BYTES: usize = SEGMENT * size_of::<Bucket>();
const HAS_MORE: u64 = 1 << 12;
const FACTS: u64 = 2 * HAS_MORE - 1;
const WEIGHT: u64 = 7 << 13;

#[derive(Default)]
#[repr(align(64))]
struct Bucket([AtomicU64; SLOTS]);

pub(super) struct Packed {
    buckets: Vec<Bucket>,
    /// How many entries have been pushed out of full buckets, and how many may be before a pause.
    displaced: Apart<AtomicUsize>,
    patience: usize,
    _lease: Lease,
}

#[inline]
pub(super) fn hash(key: u64) -> u64 {
    // A product's top bits are its best. The first 16 choose the bucket, and the next the segment.
    ((key << 16).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ key >> 48 << 48).rotate_left(16)
}

/// The key of the entry in bucket `place`.
fn key_of(entry: u64, place: usize) -> u64 {
    entry >> 16 | (hash(entry >> 16) ^ place as u64) << 48
}

impl Packed {
    /// The least table, if it leaves as much memory again for the rest of the search.
    pub fn new(budget: &Budget) -> Option<Self> {
        (budget.memory_left() >= 2 * SEGMENT_BYTES).then(|| Self::with_segments(1, budget))?
    }

    fn with_segments(segments: usize, budget: &Budget) -> Option<Self> {
        let (mut buckets, mut lease) = (Vec::new(), budget.empty_lease());
        lease.reserve_table(&mut buckets, segments * SEGMENT).ok()?;
        buckets.resize_with(segments * SEGMENT, Bucket::default);
        // By then seven slots in ten are taken, and one entry in 23 is lost.
        let patience = buckets.len() / 4;
        Some(Self { buckets, displaced: Apart::default(), patience, _lease: lease })
    }

    /// Reads the whole table.
    pub fn len(&self) -> usize {
        let slots = self.buckets.iter().flat_map(|bucket| &bucket.0);
        slots.filter(|slot| slot.load(Relaxed) != 0).count()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.buckets)
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &Bucket {
        let segment = ((hash >> 32) * (self.buckets.len() / SEGMENT) as u64) >> 32;
        &self.buckets[segment as usize * SEGMENT + hash as usize % SEGMENT]
    }

    #[inline]
    pub fn warm(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    /// What is known of `key`, and whether the general table knows more.
    #[inline(always)]
    pub fn get(&self, key: u64, hash: u64) -> (Candidates, bool) {
        let mut state = 0;
        // Backwards, so that a free slot never hides the entry of a key whose low bits are all 0.
        for slot in self.bucket(hash).0.iter().rev() {
            let difference = slot.load(Relaxed) ^ key << 16;
            state = select_unpredictable(difference < 1 << 16, difference, state);
        }
        (Candidates::all_but(state as u16), state & HAS_MORE != 0)
    }

    /// Records `known`, unless the table is due for [`Self::make_room`].
    #[inline]
    pub fn learn(&self, key: u64, hash: u64, known: Candidates, work: u64) -> bool {
        let weight = u64::from((work | 1).ilog2().div_ceil(2).min(7)) << 13;
        let has_more = if known.is_small() { 0 } else { HAS_MORE };
        self.store(key << 16 | weight | has_more | u64::from(known.ruled_out()), hash)
    }

    /// Merges `entry` with that of the same key, or else puts it in place of the lightest.
    #[inline]
    fn store(&self, entry: u64, hash: u64) -> bool {
        let slots = &self.bucket(hash).0;
        // The first slot that is the key's own or free. They fill in order, so none comes after that.
        let mut fitting = 0_u32;
        for (index, slot) in slots.iter().enumerate() {
            let old = slot.load(Relaxed);
            fitting |= u32::from((old == 0) | (old ^ entry < 1 << 16)) << index;
        }
        if let Some(slot) = slots.get(fitting.trailing_zeros() as usize) {
            // Another thread may have taken the slot meanwhile, and its facts are about another key.
            let old = slot.load(Relaxed);
            let old = select_unpredictable(old ^ entry < 1 << 16, old, 0);
            let weight = (old & WEIGHT).max(entry & WEIGHT);
            slot.store(entry & !WEIGHT | old & FACTS | weight, Relaxed);
            return true;
        }
        if self.displaced.0.fetch_add(1, Relaxed) >= self.patience {
            return false;
        }
        // Ties fall by the hash, or else one slot would take every newcomer and the rest go stale.
        let rank = |&index: &usize| {
            slots[index].load(Relaxed) & WEIGHT | ((index as u64 ^ hash >> 32) % SLOTS as u64)
        };
        slots[(0..SLOTS).min_by_key(rank).unwrap_or(0)].store(entry, Relaxed);
        true
    }

    pub fn is_crowded(&self) -> bool {
        self.displaced.0.load(Relaxed) > self.patience
    }

    /// Grows if the budget allows. Otherwise goes on displacing entries, and gives the capacity.
    pub fn make_room(&mut self, budget: &Budget) -> Option<usize> {
        let segments = self.buckets.len() / SEGMENT;
        // The old table lives until the new one is filled, so the last step takes all that it can.
        let affordable = budget.memory_left() / 8 * 7 / SEGMENT_BYTES;
        let wanted = if affordable < 5 * segments { affordable } else { 2 * segments };
        let worthwhile = wanted > segments + segments / 4;
        let Some(larger) = worthwhile.then(|| Self::with_segments(wanted, budget)).flatten() else {
            let capacity = self.buckets.len() * SLOTS;
            (self.displaced, self.patience) = (Apart::default(), capacity / 2);
            return Some(capacity);
        };
        for (place, bucket) in self.buckets.iter().enumerate() {
            for entry in bucket.0.iter().map(|slot| slot.load(Relaxed)).take_while(|&it| it != 0) {
                larger.store(entry, hash(key_of(entry, place)));
            }
        }
        *self = larger;
        None
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_a_map_while_it_grows_and_when_it_cannot() {
        let mut random = fastrand::Rng::with_seed(1);
        // The second limit allows one step of growth, to a size that is no power of two.
        for (memory, segments) in [(2 * SEGMENT_BYTES, 1), (5 * SEGMENT_BYTES, 3)] {
            let budget = Budget::default().with_memory_limit(memory);
            let (mut table, mut map) = (Packed::new(&budget).unwrap(), HashMap::new());
            // Many keys differ only in the bits that the address holds.
            let mut key = || random.u64(..) & 0xffff_0000_0000_001f;
            for round in 0..600_000 {
                let (key, work) = (key(), if round % 100 == 0 { 1000 } else { 1 });
                let known = Candidates::ANY.without(round % 11);
                while !table.learn(key, hash(key), known, work) {
                    assert!(table.is_crowded());
                    table.make_room(&budget);
                }
                let (all, most) = map.entry(key).or_insert((known, work));
                (*all, *most) = (all.intersect(known), work.max(*most));
            }
            assert_eq!(table.bytes(), segments * SEGMENT_BYTES);
            let stored = |key| table.get(key, hash(key)).0;
            for (&key, &(known, work)) in &map {
                assert_eq!(stored(key).intersect(known), known);
                assert!(work == 1 || stored(key) != Candidates::ANY);
            }
            let absent = (0..200_000).map(|_| key()).filter(|key| !map.contains_key(key));
            assert!(absent.map(stored).all(|known| known == Candidates::ANY));
            assert!(table.len() > map.len() * 3 / 4);
        }
    }
}
