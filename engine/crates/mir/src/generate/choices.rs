//! Choices read from bytes. Once the bytes run out, each choice falls to its first answer.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;

use crate::num::{Float, FloatFormat, Int};

/// Enough bytes for one function, the same on every machine. Each `stream` gives other ones.
pub fn seeded(stream: &str, seed: u64) -> Vec<u8> {
    // SplitMix64, by Steele, Lea and Flood.
    const STEP: u64 = 0x9E37_79B9_7F4A_7C15;
    let mix = |state: u64| {
        let state = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let state = (state ^ state >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        state ^ state >> 31
    };
    let start = stream.bytes().fold(mix(seed), |state, byte| mix(state ^ u64::from(byte)));
    let words = (1..=1024).map(|index| mix(start.wrapping_add(STEP.wrapping_mul(index))));
    words.flat_map(u64::to_le_bytes).collect()
}

pub struct Choices<'a, 'b>(&'a mut Unstructured<'b>);

impl<'a, 'b> Choices<'a, 'b> {
    pub fn new(bytes: &'a mut Unstructured<'b>) -> Self {
        Self(bytes)
    }

    pub fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn below(&mut self, count: u32) -> u32 {
        // `int_in_range` would read one byte for a range of 100, and favour the low answers.
        u32::from(self.0.arbitrary::<u16>().unwrap_or(0)) % count
    }

    pub fn percent(&mut self, rate: u32) -> bool {
        self.below(100) + rate >= 100
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }

    pub fn any<T: Copy>(&mut self, options: impl IntoIterator<Item = T>) -> Option<T> {
        let options: Vec<T> = options.into_iter().collect();
        (!options.is_empty()).then(|| self.pick(&options))
    }

    /// Some option must have a weight.
    pub fn weighted<'o, T>(&mut self, options: &'o [T], weight: impl Fn(&T) -> u32) -> &'o T {
        let repeated = |option| std::iter::repeat_n(option, weight(option) as usize);
        self.pick(&options.iter().flat_map(repeated).collect::<Vec<_>>())
    }

    /// Most often an edge case or a small number.
    pub fn int(&mut self, width: u32) -> Int {
        let power = self.below(width);
        match self.below(18) {
            0 | 1 => Int::zero(width),
            2 | 3 => Int::one(width),
            4 | 5 => Int::all_ones(width),
            6 => Int::new(width, 2),
            7 => Int::signed_min(width),
            8 => Int::signed_max(width),
            9 | 10 => Int::one_bit(width, power),
            11 => Int::low_bits(width, power),
            12 => Int::high_bits(width, width - power),
            13 => Int::one_bit(width, power).insert(0, &Int::one(1)),
            14 | 15 => Int::signed(width, i128::from(self.below(33)) - 16),
            _ => Int::signed(width, self.0.arbitrary().unwrap_or(0)),
        }
    }

    /// On the other side of a condition that `old` meets, with luck.
    pub fn int_near(&mut self, old: &Int) -> Int {
        let width = old.width();
        let (value, bits) = (old.sext(width.max(128)).low_u128() as i128, i128::from(width));
        let near = [value.wrapping_add(1), value.wrapping_sub(1), value.wrapping_neg(), value << 1];
        match self.below(5) {
            0 | 1 => Int::signed(width, self.pick(&near)),
            2 => Int::signed(width, self.pick(&[bits - 1, bits, bits / 2, 4, 8])),
            _ => self.int(width),
        }
    }

    pub fn float(&mut self, format: FloatFormat) -> Float {
        const VALUES: [f64; 9] = [0.0, -0.0, 1.0, -1.0, 2.0, 0.5, 3.0, 255.0, f64::INFINITY];
        if self.percent(10) {
            return Float::nan(format, true, 0);
        }
        Float::from_f64(format, self.pick(&VALUES))
    }
}
