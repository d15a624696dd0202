//! The kernel that looks for eight values at once among the xors of two rows of values.

use crate::cpu::Cpu;
#[cfg(target_arch = "x86_64")]
use crate::cpu::Level;

pub(super) const SLOTS: usize = 8;

/// The low and the high bytes of some 16-bit values, of one length.
pub(super) type Row<'a> = [&'a [u8]; 2];

/// Up to eight values, as a table for each nibble. An entry has the bits of the slots whose value
/// has that nibble, so the AND of a number's entries has the slots that hold exactly that number.
pub(super) struct Watch {
    tables: [[u8; 16]; 4],
    /// How many nibbles can be other than 0.
    nibbles: usize,
}

impl Watch {
    /// For values, and rows, below `bound`.
    pub fn new(bound: usize) -> Self {
        Self { tables: [[0; 16]; 4], nibbles: (bound.ilog2().div_ceil(4) as usize).max(2) }
    }

    #[inline(always)]
    pub fn clear(&mut self, slots: u8) {
        self.tables.as_flattened_mut().iter_mut().for_each(|entry| *entry &= !slots);
    }

    /// Puts `value` into an empty slot.
    #[inline(always)]
    pub fn put(&mut self, slot: usize, value: usize) {
        for (nibble, table) in self.tables.iter_mut().enumerate() {
            table[(value >> (4 * nibble)) % 16] |= 1 << slot;
        }
    }

    /// The slots whose value is `left[i] ^ right[i]` for some i. Ignores the high bytes if the
    /// bound is at most 256.
    #[inline(always)]
    pub fn sighted(&self, cpu: Cpu, left: Row<'_>, right: Row<'_>) -> u8 {
        match self.nibbles {
            2 => self.sighted_by::<2>(cpu, left, right),
            3 => self.sighted_by::<3>(cpu, left, right),
            _ => self.sighted_by::<4>(cpu, left, right),
        }
    }

    #[inline(always)]
    fn sighted_by<const NIBBLES: usize>(&self, cpu: Cpu, left: Row<'_>, right: Row<'_>) -> u8 {
        match cpu.level() {
            // SAFETY: a `Cpu` of this level proves that the processor has AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 if left[0].len() >= 32 => unsafe {
                x86::avx2::<NIBBLES>(&self.tables, left, right)
            },
            // SAFETY: a `Cpu` of this level proves that the processor has AVX-512 F and BW.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if left[0].len() >= 64 => unsafe {
                x86::avx512::<NIBBLES>(&self.tables, left, right)
            },
            _ => (0..left[0].len()).fold(0, |sighted, at| {
                let nibble =
                    |n: usize| ((left[n / 2][at] ^ right[n / 2][at]) >> (4 * (n % 2))) % 16;
                sighted
                    | (0..NIBBLES)
                        .fold(!0, |slots, n| slots & self.tables[n][usize::from(nibble(n))])
            }),
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::Row;

    #[inline(always)]
    fn last<const WIDTH: usize>(row: &[u8]) -> &[u8; WIDTH] {
        row.last_chunk().expect("a whole vector")
    }

    /// Defines the kernel for one width of vector. The rows must hold at least one vector.
    macro_rules! kernel {
        ($name:ident, $features:literal, $vector:ty, $broadcast:ident, $splat:ident,
         $and:ident, $or:ident, $xor:ident, $shift:ident, $look_up:ident) => {
            #[inline]
            #[target_feature(enable = $features)]
            pub fn $name<const NIBBLES: usize>(
                tables: &[[u8; 16]; 4],
                left: Row<'_>,
                right: Row<'_>,
            ) -> u8 {
                const WIDTH: usize = size_of::<$vector>();
                let table = |nibble: usize| $broadcast(bytemuck::cast(tables[nibble]));
                let tables = [table(0), table(1), table(2), table(3)];
                let load = |bytes: &[u8; WIDTH]| {
                    // SAFETY: the sizes agree, and any bytes are a valid vector.
                    unsafe { transmute::<[u8; WIDTH], $vector>(*bytes) }
                };
                let slots = |[left_low, left_high, right_low, right_high]: [&[u8; WIDTH]; 4]| {
                    let low = $xor(load(left_low), load(right_low));
                    let high = $xor(load(left_high), load(right_high));
                    let lower = |bytes| $and(bytes, $splat(15));
                    let upper = |bytes| lower($shift::<4>(bytes));
                    let slots =
                        $and($look_up(tables[0], lower(low)), $look_up(tables[1], upper(low)));
                    match NIBBLES {
                        2 => slots,
                        3 => $and(slots, $look_up(tables[2], high)),
                        _ => $and(
                            slots,
                            $and(
                                $look_up(tables[2], lower(high)),
                                $look_up(tables[3], upper(high)),
                            ),
                        ),
                    }
                };
                let len = left[0].len();
                let [[a, b], [c, d]] = [left, right];
                let (a, b, c, d) = (&a[..len], &b[..len], &c[..len], &d[..len]);
                // The last vector may overlap the one before, which does no harm.
                let mut sighted = slots([last(a), last(b), last(c), last(d)]);
                let (a, b, c, d) =
                    (a.as_chunks().0, b.as_chunks().0, c.as_chunks().0, d.as_chunks().0);
                for at in 0..a.len() {
                    sighted = $or(sighted, slots([&a[at], &b[at], &c[at], &d[at]]));
                }
                // SAFETY: the sizes agree, and any bytes are valid words.
                let words = unsafe { transmute::<$vector, [u64; WIDTH / 8]>(sighted) };
                let word = words.into_iter().fold(0, |all, word| all | word);
                [32, 16, 8].into_iter().fold(word, |word, half| word | word >> half) as u8
            }
        };
    }

    kernel! {
        avx2, "avx2", __m256i, _mm256_broadcastsi128_si256, _mm256_set1_epi8,
        _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_srli_epi16, _mm256_shuffle_epi8
    }
    kernel! {
        avx512, "avx512f,avx512bw", __m512i, _mm512_broadcast_i32x4, _mm512_set1_epi8,
        _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_srli_epi16, _mm512_shuffle_epi8
    }
}
