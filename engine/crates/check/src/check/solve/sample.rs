//! Inputs to try: edge cases first, then seeded random ones that keep coming back to the edges.

use gisel_mir::num::{Float, FloatFormat, Int};

use crate::semantics::term::{Op, Program, Taint};

#[derive(Default)]
pub struct Sampler {
    state: u64,
    drawn: usize,
}

/// This many samples are made of edge cases alone, and of no poison.
const EDGE_SAMPLES: usize = 12;

/// The constants in a program, near which its behaviour is likely to change.
pub fn constants(program: &Program) -> Vec<Int> {
    let constant = |op: &Op| if let Op::Const(value) = op { Some(value.clone()) } else { None };
    program.nodes.iter().filter_map(|node| constant(&node.op)).filter(|it| it.width() > 1).collect()
}

impl Sampler {
    pub fn next(&mut self, program: &Program, constants: &[Int]) -> Vec<Int> {
        let mut values: Vec<Int> = Vec::with_capacity(program.variables.len());
        let defects = program.variables.iter().filter(|it| it.has(Taint::DEFECT)).count();
        for variable in &program.variables {
            let width = variable.width();
            values.push(match self.drawn {
                0 => Int::zero(width),
                _ if variable.has(Taint::DEFECT) => {
                    Int::new(1, (self.drawn >= EDGE_SAMPLES && self.below(3 * defects) == 0).into())
                }
                1 => Int::one(width),
                2 => Int::all_ones(width),
                3..EDGE_SAMPLES => self.edge(width),
                _ => self.any(width, constants, &values),
            });
        }
        self.drawn += 1;
        values
    }

    fn edge(&mut self, width: u32) -> Int {
        match self.below(8) {
            0 | 1 => Int::signed_min(width),
            2 => Int::signed_max(width),
            3 => Int::new(width, (width - 1).into()),
            small => Int::signed(width, small as i128 - 5),
        }
    }

    fn any(&mut self, width: u32, constants: &[Int], earlier: &[Int]) -> Int {
        let nudge = Int::signed(width, [0, 0, 1, -1][self.below(4)]);
        match (self.below(12), FloatFormat::of_width(width)) {
            (0 | 1, _) => self.edge(width),
            (2, _) if !constants.is_empty() => {
                constants[self.below(constants.len())].sext(width) + nudge
            }
            (3, _) => {
                match earlier.iter().rev().filter(|it| it.width() == width).nth(self.below(3)) {
                    Some(other) => other + nudge,
                    None => self.edge(width),
                }
            }
            (4, _) => Int::one_bit(width, self.below(width as usize) as u32) + nudge,
            (5, _) => Int::new(width, self.below(width as usize + 2) as u128),
            (6 | 7, Some(format)) => self.float(format).bitcast(),
            (8, _) => self.bits(width).ashr(self.below(width as usize) as u32),
            _ => self.bits(width),
        }
    }

    fn float(&mut self, format: FloatFormat) -> Float {
        let magnitude = match self.below(9) {
            0 => Float::infinity(format),
            1 => Float::nan(format, true, 0),
            2 => Float::nan(format, self.below(2) == 0, self.word().into()),
            3 => Float::from_bits(format, Float::infinity(format).bits() - 1),
            4 => Float::from_f64(format, 1.0),
            6 => Float::from_bits(format, 1),
            5 => Float::from_f64(format, self.below(12) as f64 / 2.0),
            _ => Float::from_f64(format, self.below(1 << 20) as f64 / 997.0),
        };
        if self.below(2) == 0 { magnitude } else { magnitude.negated() }
    }

    fn bits(&mut self, width: u32) -> Int {
        let chunk = Int::new(127, u128::from(self.word()) << 64 | u128::from(self.word()));
        chunk.repeat(width)
    }

    fn below(&mut self, bound: usize) -> usize {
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
