//! What an instruction is run on: seeded values, most of them at some edge.

use gisel_mir::mir::Traits;
use gisel_mir::num::{Float, FloatFormat};

use super::Subject;

/// The bytes from which a run takes its operands, and in which it leaves its results.
#[derive(Clone, PartialEq, Eq)]
pub struct State(pub [u8; Self::SIZE]);

impl State {
    /// Each register has this many bytes: first four sources, and at `RESULTS` three results.
    pub const SLOT: usize = 64;
    /// The flags are the top of the word here, as `MRS` gives them.
    pub const FLAGS: usize = 256;
    /// What a load or a store can reach, with its base in the middle.
    pub const MEMORY: std::ops::Range<usize> = 272..432;
    pub const RESULTS: usize = 448;
    pub const SIZE: usize = 640;
    /// Where it lies under qemu.
    pub const ADDRESS: u64 = 0x1000_0000;

    pub fn draw(subject: &Subject, dice: &mut Dice) -> Self {
        let (mut state, name) = (Self([0; Self::SIZE]), subject.opcode.name());
        let named =
            [("8", 8), ("16", 16), ("32", 32), ("64", 64), ("Hr", 16), ("Sr", 32), ("Dr", 64)];
        let named: Vec<_> = named.iter().filter(|it| name.contains(it.0)).map(|it| it.1).collect();
        let width = dice.pick(if named.is_empty() { &[16, 32, 64] } else { &named });
        for (slot, class) in subject.sources.iter().enumerate() {
            let bytes = &mut state.0[slot * Self::SLOT..][..class.bits() as usize / 8];
            let is_float = name.starts_with('F');
            let own = if class.bits() <= 64 && dice.below(2) == 0 { class.bits() } else { width };
            dice.fill(bytes, own.min(class.bits()), is_float);
        }
        // Equal operands are rare by chance, and conditions turn on them.
        if dice.below(6) == 0
            && subject.sources.get(1).is_some_and(|it| it.bits() == subject.sources[0].bits())
        {
            state.0.copy_within(..Self::SLOT, Self::SLOT);
        }
        state.0[Self::FLAGS + 3] = (dice.below(16) << 4) as u8;
        if subject.opcode.traits().intersects(Traits::LOADS | Traits::STORES) {
            state.aim_at_memory(subject, dice);
        }
        state
    }

    fn aim_at_memory(&mut self, subject: &Subject, dice: &mut Dice) {
        let (name, middle) = (subject.opcode.name(), Self::MEMORY.start + Self::MEMORY.len() / 2);
        self.0[Self::MEMORY].fill_with(|| dice.below(256) as u8);
        let base = subject.sources.iter().position(|it| it.name() == "gpr64sp").unwrap_or(0);
        // A compare-and-swap should often find what it expects.
        if dice.below(3) == 0 {
            let expected = if name.starts_with("CMP_SWAP") { Self::SLOT } else { 0 };
            self.0.copy_within(expected..expected + 8, middle);
        }
        self.set(base, Self::ADDRESS + middle as u64);
        if name.contains("ro") {
            let least = if subject.immediates[0] == 1 { -4 } else { 0 };
            self.set(base + 1, (least + dice.below(5) as i64) as u64);
        }
    }

    fn set(&mut self, slot: usize, value: u64) {
        self.0[slot * Self::SLOT..][..8].copy_from_slice(&value.to_le_bytes());
    }
}

/// Each sixteen bytes that are not zero, as a number after its offset.
impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let numbers = self.0.as_chunks().0.iter().map(|&bytes| u128::from_le_bytes(bytes));
        let mut shown = (0..).step_by(16).zip(numbers).filter(|it| it.1 != 0);
        shown.try_for_each(|(offset, number)| write!(f, "{offset}:{number:x} "))
    }
}

/// SplitMix64.
pub struct Dice(u64);

impl Dice {
    pub fn seeded(name: &str) -> Self {
        Self(name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(131) ^ u64::from(byte)))
    }

    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        self.word() % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// It may not be one that the instruction can encode.
    pub fn immediate(&mut self, name: &str, traits: Traits) -> i64 {
        match self.below(4) {
            // These must be aligned.
            _ if name.starts_with("LDAPUR") || name.starts_with("STLUR") => {
                self.pick(&[-16, 0, 32])
            }
            _ if traits.intersects(Traits::LOADS | Traits::STORES) => {
                let is_lane = name.as_bytes()[2].is_ascii_digit();
                if is_lane { self.below(16) as i64 } else { self.below(7) as i64 - 3 }
            }
            0 => self.pick(&[0, 0, 1, 8, 12, 16, 24, 31, 32, 48, 63, 64, 264, 272, -1, -128]),
            1 => self.below(8) as i64,
            _ => {
                let bound = self.pick(&[16, 32, 64, 256, 1 << 13, 1 << 16]);
                self.below(bound) as i64
            }
        }
    }

    fn fill(&mut self, bytes: &mut [u8], width: u32, is_float: bool) {
        for lane in bytes.chunks_mut(width as usize / 8) {
            let value = match FloatFormat::of_width(width).filter(|_| is_float && self.below(8) > 0)
            {
                Some(format) => self.float(format),
                None => self.integer(width),
            };
            lane.copy_from_slice(&value.to_le_bytes()[..lane.len()]);
        }
    }

    fn integer(&mut self, width: u32) -> u64 {
        let nudge = self.pick(&[0, 0, 1, u64::MAX]);
        match self.below(8) {
            0 => nudge,
            1 => nudge.wrapping_add(1 << (width - 1)),
            2 => nudge.wrapping_add(1 << self.below(width.into())),
            3 => self.below(2 * u64::from(width) + 5).wrapping_sub(u64::from(width) + 2),
            4 => ((self.word() as i64) >> self.below(64)) as u64,
            _ => self.word(),
        }
    }

    fn float(&mut self, format: FloatFormat) -> u64 {
        let infinity = Float::infinity(format).bits() as u64;
        let number = |value: f64| Float::from_f64(format, value).bits() as u64;
        let magnitude = match self.below(10) {
            0 => 0,
            1 => infinity - self.below(2),
            2 => infinity + 1 + self.below((1 << format.fraction_bits()) - 1),
            3 => self.below(2 << format.fraction_bits()),
            4 | 5 => number(self.below(12) as f64 / 2.0),
            6 => number(2f64.powi(self.pick(&[7, 15, 16, 31, 32, 63, 64]))) - self.below(2),
            _ => number(self.below(1 << 20) as f64 / 997.0),
        };
        magnitude | self.below(2) << (format.width() - 1)
    }
}
