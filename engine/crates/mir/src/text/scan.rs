//! Searching a large file many bytes at a time, for what `memchr` cannot describe.

use std::ops::{Range, RangeInclusive};

use wide::u8x32;

const LANES: usize = 32;

/// Bytes at successive offsets. A test gives all ones in each lane where it holds, and else zero.
pub type Lanes = u8x32;

#[inline(always)]
pub fn is(lanes: Lanes, byte: u8) -> Lanes {
    lanes.simd_eq(Lanes::splat(byte))
}

#[inline(always)]
pub fn is_outside(lanes: Lanes, range: RangeInclusive<u8>) -> Lanes {
    let above_start = lanes - Lanes::splat(*range.start());
    !is(above_start.saturating_sub(Lanes::splat(range.end() - range.start())), 0)
}

/// The offsets at which `test` holds of a byte and the two after it. Zeros follow the last.
#[inline]
pub fn offsets(bytes: &[u8], test: impl Fn([Lanes; 3]) -> Lanes) -> impl Iterator<Item = usize> {
    let (mut next_chunk, mut found) = (0, 0u32);
    std::iter::from_fn(move || {
        while found == 0 {
            let rest = bytes.get(next_chunk..).filter(|rest| !rest.is_empty())?;
            found = match rest.first_chunk() {
                Some(chunk) => test(shifted(chunk)).to_bitmask(),
                None => test(shifted(&padded(rest))).to_bitmask() & lanes_within(rest),
            };
            next_chunk += LANES;
        }
        let offset = next_chunk - LANES + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(offset)
    })
}

#[inline(always)]
fn shifted(chunk: &[u8; LANES + 2]) -> [Lanes; 3] {
    let from = |start: usize| Lanes::from(*chunk[start..].first_chunk().expect("two to spare"));
    [from(0), from(1), from(2)]
}

#[cold]
fn padded(end: &[u8]) -> [u8; LANES + 2] {
    std::array::from_fn(|at| end.get(at).copied().unwrap_or(0))
}

fn lanes_within(end: &[u8]) -> u32 {
    u32::MAX >> LANES.saturating_sub(end.len())
}

/// The lines of a part of `text`, each with its offset and without its line end.
pub fn lines_of(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut start = range.start;
    let mut ends = offsets(text[range.clone()].as_bytes(), |[byte, ..]| is(byte, b'\n'));
    std::iter::from_fn(move || {
        let end = ends.next().map_or(range.end, |end| range.start + end);
        let line = (start, text.get(start..end)?);
        start = end + 1;
        Some(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_is_found_wherever_it_lies() {
        for length in 3..100 {
            for at in 0..=length - 3 {
                let mut bytes = vec![b'a'; length];
                bytes[at..at + 3].copy_from_slice(b"bb.");
                let found = offsets(&bytes, |[a, b, c]| is(a, b'b') & is(b, b'b') & is(c, b'.'));
                assert_eq!(Vec::from_iter(found), [at]);
                assert_eq!(offsets(&bytes, |[a, ..]| !is(a, b'.')).count(), length - 1);
            }
        }
    }

    #[test]
    fn lines_are_those_between_line_ends() {
        let text = "x\n\né\n".repeat(20);
        for end in (2..=text.len()).filter(|&end| text.is_char_boundary(end)) {
            let lines = lines_of(&text, 2..end).map(|(_, line)| line);
            assert!(lines.eq(text[2..end].split('\n')), "up to {end}");
        }
    }
}
