//! Seeded random values, of the kinds on which code goes wrong.

use gisel_mir::num::{Float, FloatFormat, Int};

#[derive(Default)]
pub struct Dice {
    state: u64,
}

const FORMATS: [FloatFormat; 4] =
    [FloatFormat::Half, FloatFormat::Single, FloatFormat::Double, FloatFormat::Quad];

impl Dice {
    pub fn edge(&mut self, width: u32) -> Int {
        match self.below(8) {
            0 | 1 => Int::signed_min(width),
            2 => Int::signed_max(width),
            3 => Int::new(width, (width - 1).into()),
            small => Int::signed(width, small as i128 - 5),
        }
    }

    pub fn pointer(&mut self, width: u32) -> Int {
        let offset = [0, 0, 0, 4, 8, 16][self.below(6)];
        Int::new(width, 0x10000 * (1 + self.below(3) as u128) + offset)
    }

    /// A value that may be near one of `constants`, or one of those drawn `earlier`.
    pub fn any(&mut self, width: u32, constants: &[Int], earlier: &[Int]) -> Int {
        let nudge = self.nudge(width);
        match (self.below(12), FloatFormat::of_width(width)) {
            (0 | 1, _) => self.edge(width),
            (2, _) if !constants.is_empty() => {
                constants[self.below(constants.len())].sext(width) + nudge
            }
            (3, _) => self.recent(width, earlier).unwrap_or_else(|| self.edge(width)) + nudge,
            (4, _) => self.one_bit(width) + nudge,
            (5, _) => Int::new(width, self.below(width as usize + 2) as u128),
            (6 | 7, Some(format)) => self.float(format).bitcast(),
            (8, _) => self.bits(width).ashr(self.below(width as usize) as u32),
            _ => self.bits(width),
        }
    }

    /// A float, or an integer to be made one, at or next to a tie or a boundary of some format.
    pub fn near_rounding(&mut self, width: u32, earlier: &[Int]) -> Int {
        let target = FORMATS[self.below(FORMATS.len())];
        let Some(format) = FloatFormat::of_width(width).filter(|_| self.below(8) > 0) else {
            let top = self.below(width as usize) as u32;
            let tie = Int::one_bit(width, top.saturating_sub(target.fraction_bits() + 1));
            return (Int::one_bit(width, top) | tie) + self.nudge(width);
        };
        let fraction_bits = format.fraction_bits();
        let unit = Int::one_bit(width, fraction_bits);
        let float = |value: f64| Float::from_f64(format, value).bitcast();
        let centre = match self.below(6) {
            // Halfway between two floats of a narrower format.
            0 | 1 if target.fraction_bits() < fraction_bits => {
                let below = self.float(target).convert(format).bitcast();
                below | Int::one_bit(width, fraction_bits - target.fraction_bits() - 1)
            }
            // Where integers of some width end, or halfway between two.
            2 => {
                float(2f64.powi([0, 7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64][self.below(13)]))
            }
            3 => float(self.below(1 << 12) as f64 + 0.5),
            // About half of the last place of an earlier operand, so that a sum is a tie.
            4 if let Some(other) = self.recent(width, earlier) => {
                let places = Int::new(width, (fraction_bits + self.below(3) as u32).into());
                (other & -&unit) - places * unit
            }
            // Few bits, so that a product is exact or a tie.
            _ => {
                float(1.0)
                    + self.one_bit(fraction_bits).zext(width)
                    + self.one_bit(fraction_bits).zext(width)
            }
        };
        let sign = if self.below(4) == 0 { Int::signed_min(width) } else { Int::zero(width) };
        (centre + self.nudge(width)) ^ sign
    }

    fn float(&mut self, format: FloatFormat) -> Float {
        let magnitude = match self.below(11) {
            0 => Float::infinity(format),
            1 => Float::nan(format, true, 0),
            2 => Float::nan(format, self.below(2) == 0, self.word().into()),
            3 => Float::from_bits(format, Float::infinity(format).bits() - 1),
            4 => Float::from_f64(format, 1.0),
            5 => Float::from_f64(format, self.below(12) as f64 / 2.0),
            6 => Float::from_bits(format, 1),
            7 => Float::from_bits(format, (1 << format.fraction_bits()) - self.below(2) as u128),
            _ => Float::from_f64(format, self.below(1 << 20) as f64 / 997.0),
        };
        if self.below(2) == 0 { magnitude } else { magnitude.negated() }
    }

    fn recent(&mut self, width: u32, earlier: &[Int]) -> Option<Int> {
        let alike = earlier.iter().rev().filter(|it| it.width() == width);
        alike.take(1 + self.below(3)).last().cloned()
    }

    fn nudge(&mut self, width: u32) -> Int {
        Int::signed(width, [0, 0, 1, -1][self.below(4)])
    }

    fn one_bit(&mut self, width: u32) -> Int {
        Int::one_bit(width, self.below(width as usize) as u32)
    }

    fn bits(&mut self, width: u32) -> Int {
        let chunk = Int::new(127, u128::from(self.word()) << 64 | u128::from(self.word()));
        chunk.repeat(width)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// SplitMix64.
    fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
