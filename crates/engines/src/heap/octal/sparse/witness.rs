//! The search for a move to a given value.

use std::ops::Range;

use grundy_core::Result;

use crate::cpu::Cpu;
#[cfg(target_arch = "x86_64")]
use crate::cpu::Level;
use crate::heap::octal::order::Order;
use crate::heap::octal::values::Values;

/// Parts of one kind of split that are tried before the next kind has its turn.
const TURN: usize = 2048;

/// A move from heap n to the value g(n - `distance`) ^ `xor`. It leaves one heap, or splits off a
/// part whose value is `xor`. Every heap over twice the distance has it.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub distance: usize,
    pub xor: u32,
}

/// Finds a move from `heap` to `value` that leaves something, or shows that there is none.
#[inline(always)]
pub(super) fn find(
    Order { rule, cpu, budget, .. }: Order<'_>,
    values: &Values,
    heap: usize,
    value: u32,
) -> Result<Option<Witness>> {
    let mut takes = rule.one.iter().map(|&take| take as usize);
    if let Some(distance) = takes.find(|&take| take < heap && values.get(heap - take) == value) {
        return Ok(Some(Witness { distance, xor: 0 }));
    }
    let mut meter = budget.meter();
    for first in (1..=heap / 2).step_by(TURN) {
        for split in rule.splits() {
            meter.tick()?;
            let parts = first..(first + TURN).min(split.half(heap) + 1);
            if !parts.is_empty()
                && let Some(part) = first_part(cpu, values, split.rest(heap), parts, value)
            {
                return Ok(Some(Witness { distance: part + split.take, xor: values.get(part) }));
            }
        }
    }
    Ok(None)
}

/// The first of `parts` for which g(part) ^ g(`rest` - part) is `value`.
#[inline(always)]
fn first_part(
    cpu: Cpu,
    values: &Values,
    rest: usize,
    mut parts: Range<usize>,
    value: u32,
) -> Option<usize> {
    let bytes = value.to_le_bytes();
    parts.start = match (cpu.level(), values.planes()) {
        // SAFETY: a `Cpu` of these levels proves that the processor has AVX2.
        #[cfg(target_arch = "x86_64")]
        (Level::Avx2 | Level::Avx512, [lows]) => unsafe {
            x86::skip([(lows, bytes[0])], rest, parts.clone())
        },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        (Level::Avx2 | Level::Avx512, [lows, highs]) => unsafe {
            x86::skip([(lows, bytes[0]), (highs, bytes[1])], rest, parts.clone())
        },
        (_, planes) => skip(planes, bytes, rest, parts.clone()),
    };
    parts.find(|&part| values.get(part) ^ values.get(rest - part) == value)
}

/// Passes over `parts`, a word at a time, while no split gives each plane its byte.
fn skip(planes: &[Vec<u8>], bytes: [u8; 4], rest: usize, mut parts: Range<usize>) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    while parts.len() >= 8 {
        let differences = planes.iter().zip(bytes).fold(0, |differences, (plane, byte)| {
            let eight = |at: usize| bytemuck::pod_read_unaligned::<u64>(&plane[at..at + 8]);
            let options = eight(parts.start) ^ eight(rest - parts.start - 7).swap_bytes();
            differences | options ^ (ONES * u64::from(byte))
        });
        let has_zero_byte = differences.wrapping_sub(ONES) & !differences & ONES << 7 != 0;
        if has_zero_byte {
            break;
        }
        parts.start += 8;
    }
    parts.start
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::ops::Range;

    use bytemuck::cast;

    /// Splits compared at once.
    const LANES: usize = 64;

    /// The first of `parts` whose split gives each plane its byte, or else the first that is too
    /// near the end to be compared.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn skip<const PLANES: usize>(
        planes: [(&[u8], u8); PLANES],
        rest: usize,
        parts: Range<usize>,
    ) -> usize {
        let backwards: __m256i = cast::<[u8; 32], _>(std::array::from_fn(|at| 15 - at as u8 % 16));
        let reversed = |bytes| {
            _mm256_permute4x64_epi64::<0b01_00_11_10>(_mm256_shuffle_epi8(bytes, backwards))
        };
        let runs = parts.len() / LANES;
        let mut rows = [(&[][..], &[][..], _mm256_setzero_si256()); PLANES];
        for (row, (plane, byte)) in rows.iter_mut().zip(planes) {
            let small = plane[parts.start..].as_chunks::<LANES>().0;
            let large = plane[..=rest - parts.start].as_rchunks::<LANES>().1;
            *row = (&small[..runs], &large[large.len() - runs..], _mm256_set1_epi8(byte as i8));
        }
        for run in 0..runs {
            let mut differences = [_mm256_setzero_si256(); 2];
            for (small, large, wanted) in rows {
                let [small, large]: [[__m256i; 2]; 2] =
                    [cast(small[run]), cast(large[runs - 1 - run])];
                for half in 0..2 {
                    let option = _mm256_xor_si256(small[half], reversed(large[1 - half]));
                    differences[half] =
                        _mm256_or_si256(differences[half], _mm256_xor_si256(option, wanted));
                }
            }
            let equal =
                |half| _mm256_movemask_epi8(_mm256_cmpeq_epi8(half, _mm256_setzero_si256())) as u32;
            let found = u64::from(equal(differences[0])) | u64::from(equal(differences[1])) << 32;
            if found != 0 {
                return parts.start + run * LANES + found.trailing_zeros() as usize;
            }
        }
        parts.start + runs * LANES
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use super::*;

    #[test]
    fn every_kernel_finds_the_first_part() {
        let mut random = fastrand::Rng::with_seed(5);
        for bound in [200, 700] {
            let table: Vec<u32> = (0..1500).map(|_| random.u32(..bound)).collect();
            let mut values = Values::new(&Budget::default());
            values.extend(&table).unwrap();
            for _ in 0..300 {
                let (rest, value) = (random.usize(2..table.len()), random.u32(..bound));
                let parts = random.usize(1..=rest / 2)..rest / 2 + 1;
                let first = parts.clone().find(|&part| table[part] ^ table[rest - part] == value);
                for cpu in Cpu::available() {
                    assert_eq!(first_part(cpu, &values, rest, parts.clone(), value), first);
                }
            }
        }
    }
}
