//! Inputs to try: edge cases first, then seeded random ones that keep coming back to the edges.

use gisel_mir::num::Int;

use super::dice::Dice;
use crate::semantics::term::{Op, Program, Taint};

pub struct Sampler {
    dice: Dice,
    /// The program's constants, near which its behaviour is likely to change.
    constants: Vec<Int>,
    has_floats: bool,
    drawn: usize,
}

/// This many samples are made of edge cases alone, and of no poison.
const EDGE_SAMPLES: usize = 12;

impl Sampler {
    pub fn new(program: &Program) -> Self {
        let constants = program.nodes.iter().filter_map(|node| match &node.op {
            Op::Const(value) if value.width() > 1 => Some(value.clone()),
            _ => None,
        });
        let has_floats = program.nodes.iter().any(|node| matches!(node.op, Op::Float(_)));
        Self { dice: Dice::default(), constants: constants.collect(), has_floats, drawn: 0 }
    }

    pub fn next(&mut self, program: &Program) -> Vec<Int> {
        let (dice, mut values) = (&mut self.dice, Vec::with_capacity(program.variables.len()));
        let defects = program.variables.iter().filter(|it| it.has(Taint::DEFECT)).count();
        for variable in &program.variables {
            let width = variable.width();
            values.push(match self.drawn {
                0 => Int::zero(width),
                _ if variable.has(Taint::DEFECT) => {
                    Int::new(1, (self.drawn >= EDGE_SAMPLES && dice.below(3 * defects) == 0).into())
                }
                // Most pointers should be fit to load from, and some should alias.
                _ if variable.has(Taint::POINTER) && self.drawn % 4 != 3 => dice.pointer(width),
                1 => Int::one(width),
                2 => Int::all_ones(width),
                3..EDGE_SAMPLES => dice.edge(width),
                _ if self.has_floats && dice.below(2) == 0 => dice.near_rounding(width, &values),
                _ => dice.any(width, &self.constants, &values),
            });
        }
        self.drawn += 1;
        values
    }
}
