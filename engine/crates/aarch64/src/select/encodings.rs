//! How constants are written in instructions. These are the hooks of `Immediate` records.

use gisel_mir::num::{Float, FloatFormat};

use crate::immediates::{fits_fmov, is_logical};

/// For `and`, `orr` and `eor`: the run's length with its period, and how far it is rotated.
pub fn logical(value: i64, bits: u32) -> Option<i64> {
    let value = if bits == 32 { u64::from(value as u32) * 0x1_0000_0001 } else { value as u64 };
    if !is_logical(value) {
        return None;
    }
    let period = 128 / (value ^ value.rotate_left(1)).count_ones();
    let length = value.count_ones() * period / 64;
    let start = (value & !value.rotate_left(1)).trailing_zeros();
    let rotation = (period - start) % period;
    let size = (!(2 * period - 1) & 0x3f) | (length - 1);
    Some((u32::from(period == 64) << 12 | rotation << 6 | size).into())
}

/// For `fmov`: the sign, three bits of the exponent and four of the fraction.
pub fn float(value: i64, bits: u32) -> Option<i64> {
    let format = FloatFormat::of_width(bits)?;
    let value = value as u64 & u64::MAX >> (64 - bits);
    let fits = value != 0 && fits_fmov(Float::from_bits(format, value.into()));
    fits.then(|| (value >> (bits - 1) << 7 | value >> (format.fraction_bits() - 4) & 0x7f) as i64)
}

pub fn top_byte(value: i64, _: u32) -> Option<i64> {
    (value & !0xff00_0000 == 0).then_some(value >> 24)
}

pub fn unsigned_word(value: i64, _: u32) -> Option<i64> {
    u32::try_from(value).ok().map(i64::from)
}

pub fn signed_word(value: i64, _: u32) -> Option<i64> {
    i32::try_from(value).ok().map(i64::from)
}

/// The number of the breakpoint for a failed check: `U`, and then the check's own byte.
pub fn sanitizer_trap(check: i64, _: u32) -> Option<i64> {
    Some(i64::from(b'U') << 8 | check & 0xff)
}

/// The 8 bits that `movi` spreads into bytes of all zeros or all ones.
pub fn byte_mask(value: u64) -> Option<u32> {
    let bit = |byte: &u8| matches!(byte, 0 | 0xff).then_some(u32::from(byte & 1));
    value.to_be_bytes().iter().try_fold(0, |mask, byte| Some(mask << 1 | bit(byte)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logical_immediates_are_encoded_as_llc_prints_them() {
        let cases =
            [(1, 32), (0xff, 32), (-2, 32), (0x5555_5555, 32), (0xffff_ffff, 64), (-16, 64)];
        let encoded = cases.map(|(value, bits)| logical(value, bits));
        assert_eq!(encoded, [0, 7, 2014, 60, 4127, 7995].map(Some));
        assert_eq!([logical(0, 32), logical(-1, 32), logical(5, 64)], [None; 3]);
    }

    #[test]
    fn floats_are_encoded_alike_in_every_format() {
        let ones = [float(0x3c00, 16), float(0x3f80_0000, 32), float(0x3ff0 << 48, 64)];
        assert_eq!(ones, [Some(112); 3]);
        assert_eq!([float(0xc000_0000, 32), float(0, 32)], [Some(128), None]);
    }
}
