//! A quick test that spares most matches: whether a root's operands come from the right opcodes.

use gisel_mir::mir::{Function, Inst, InstId, Opcode};
use gisel_mir::num::Int;

use super::rule::{Alternative, OperandTest};

const OPERANDS: usize = 4;

/// For each of the first operands, 32 marks for what defines it. Several opcodes share a mark, so
/// a pattern that is admitted may yet not match.
#[derive(Clone, Copy, Default)]
pub struct Feeding(u128);

/// Marks for a pattern's number, which may be an extended constant or a splat: 0, 1, -1 and others.
const LITERALS: u32 = 0b1111 << OPCODE_MARKS;
const OPCODE_MARKS: u32 = 28;

impl Feeding {
    /// It looks only at the operands that `asked` has marks for.
    pub fn of(function: &Function, root: InstId, asked: Self) -> Self {
        let root = &function[root];
        let marks = |index: usize| {
            let asked = Some((asked.0 >> (32 * index)) as u32).filter(|&marks| marks != 0)?;
            let def = &function[function.origin_def(root.operands.get(index)?.as_use()?)?];
            Some(mark(def.opcode) | if asked & LITERALS == 0 { 0 } else { literals_of(def) })
        };
        Self(
            (0..OPERANDS)
                .fold(0, |all, index| all | place(index, marks(index).unwrap_or(LITERALS))),
        )
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn admits(&self, found: Self) -> bool {
        self.0 & !found.0 == 0
    }
}

fn place(operand: usize, marks: u32) -> u128 {
    u128::from(marks) << (32 * operand)
}

/// Poison will do for undef, so they have one mark.
fn mark(opcode: Opcode) -> u32 {
    let opcode = if opcode.is_undef_or_poison() { Opcode::ImplicitDef } else { opcode };
    1 << (opcode as u32 % OPCODE_MARKS)
}

fn literal_mark(value: i64) -> u32 {
    let place = if (-1..=1).contains(&value) { value + 1 } else { 3 };
    1 << (OPCODE_MARKS + place as u32)
}

/// The numbers that `def` may give. A pattern's number is cut to the width of the value.
fn literals_of(def: &Inst) -> u32 {
    if !may_be_literal(def.opcode) {
        return 0;
    }
    let constant = def.int().filter(|it| def.opcode == Opcode::Constant && !it.is_traced());
    let value = constant.filter(|it| it.width() > 1).and_then(Int::to_i64);
    value.map_or(LITERALS, |value| literal_mark(value) | literal_mark(2))
}

/// What `Function::constant` and `Function::splat` look through, and where they end.
fn may_be_literal(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Constant | Fconstant | Copy | Inttoptr | Trunc | Sext | Zext | Anyext)
        || matches!(opcode, BuildVector | BuildVectorTrunc | ConcatVectors)
}

impl Alternative {
    /// What its root's operands must come from.
    pub fn feeding(&self) -> Feeding {
        let marks = |test: &OperandTest| match (test.def, test.literal) {
            (Some(node), _) => mark(self.nodes[node].opcode),
            (None, Some(literal)) => literal_mark(literal),
            (None, None) => 0,
        };
        let tests = self.root().operands.iter().take(OPERANDS).enumerate();
        Feeding(tests.fold(0, |all, (index, test)| all | place(index, marks(test))))
    }
}
