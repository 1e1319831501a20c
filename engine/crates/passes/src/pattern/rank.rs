//! Which of two patterns on the same opcode LLVM tries first.

use gisel_mir::config::Release;
use gisel_mir::mir::Opcode;

use super::rule::*;

/// Sorts before the rank of a pattern that is tried later.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    root_operands: usize,
    marks: Vec<Mark>,
}

/// What is compared, operand by operand. Among the tests, an earlier variant goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Count(std::cmp::Reverse<usize>),
    Opcode(&'static str),
    SameOperand,
    Instruction,
    Literal,
    Constant,
    Type,
    RecordedType,
}

impl Alternative {
    pub fn rank(&self, release: Release) -> Rank {
        let mut rank = Rank::default();
        if !self.matched_in_cxx {
            rank.root_operands = self.root().operands.len();
            self.mark_operands(0, &mut rank.marks);
            // With an apply in code, the guards are a part of that code, and not of the match.
            let is_in_table =
                matches!(self.action, Action::Build(Plan { applied_in_cxx: false, .. }));
            let counts = is_in_table && release.ranks_guarded_patterns_first();
            let guards = if counts { self.guards.len() } else { 0 };
            rank.marks.push(Mark::Count(std::cmp::Reverse(guards)));
        }
        rank
    }

    fn mark_operands(&self, node: usize, marks: &mut Vec<Mark>) {
        for (operand, test) in self.nodes[node].operands.iter().enumerate() {
            let is_recorded = self.records_type(Place { node, operand });
            let tests = [test.same_as.is_some(), test.literal.is_some(), test.ty.is_some()];
            let count = tests.into_iter().chain([test.def.is_some(), is_recorded]);
            marks.push(Mark::Count(std::cmp::Reverse(count.filter(|&it| it).count())));
            let kinds = [Mark::SameOperand, Mark::Literal, Mark::Type].into_iter().zip(tests);
            marks.extend(kinds.filter(|&(_, is_tested)| is_tested).map(|(kind, _)| kind));
            if let Some(def) = test.def {
                let Node { opcode, operands, .. } = &self.nodes[def];
                marks.push(if *opcode == Opcode::Constant {
                    Mark::Constant
                } else {
                    Mark::Instruction
                });
                marks.push(Mark::Count(std::cmp::Reverse(operands.len())));
                marks.push(Mark::Opcode(opcode.name()));
                self.mark_operands(def, marks);
            }
            marks.extend(is_recorded.then_some(Mark::RecordedType));
        }
    }

    /// Whether the apply takes a type from this operand.
    fn records_type(&self, place: Place) -> bool {
        let Action::Build(plan @ Plan { applied_in_cxx: false, .. }) = &self.action else {
            return false;
        };
        let wanted = TypeOf::Operand(place);
        plan.temporaries.contains(&wanted)
            || plan.operands().any(
                |it| matches!(it, Value::Constant(ty, _) | Value::Literal(ty, _) if ty == wanted),
            )
    }
}
