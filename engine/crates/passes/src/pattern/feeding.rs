//! A quick test that spares most matches: whether a root's operands come from the right opcodes.

use gisel_mir::mir::{Function, InstId, Opcode};

use super::rule::{Alternative, OperandTest};

const OPERANDS: usize = 4;

/// For each of the first operands, the opcode that defines it.
#[derive(Clone, Copy, Default)]
pub struct Feeding([Source; OPERANDS]);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Any,
    /// A pattern's number, which may be an extended constant or a splat.
    Literal,
    Opcode(Opcode),
}

impl Feeding {
    pub fn of(function: &Function, root: InstId) -> Self {
        let mut feeding = Self::default();
        for (source, operand) in feeding.0.iter_mut().zip(&function[root].operands) {
            if let Some(def) = operand.as_use().and_then(|reg| function.origin_def(reg)) {
                *source = Source::Opcode(function[def].opcode);
            }
        }
        feeding
    }

    pub fn admits(&self, found: Self) -> bool {
        self.0.iter().zip(found.0).all(|(wanted, found)| match (*wanted, found) {
            (Source::Opcode(wanted), Source::Opcode(found)) => wanted.admits(found),
            (Source::Opcode(_), _) => false,
            (Source::Literal, Source::Opcode(found)) => may_be_literal(found),
            _ => true,
        })
    }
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
        let source = |test: &OperandTest| match (test.def, test.literal) {
            (Some(node), _) => Source::Opcode(self.nodes[node].opcode),
            (None, Some(_)) => Source::Literal,
            (None, None) => Source::Any,
        };
        let tests = &self.root().operands;
        Feeding(std::array::from_fn(|index| tests.get(index).map_or(Source::Any, source)))
    }
}
