//! Small changes to a function that leave it valid, as a faulty pass might make.

mod operands;
mod statements;

use arbitrary::Unstructured;

use super::{Choices, Draft};
use crate::analysis::verify;
use crate::mir::{Function, Inst, InstId, Traits};
use crate::text::body_text;

pub struct Mutant {
    pub function: Function,
    /// What was done, such as `drop` or `operand`.
    pub kind: &'static str,
    /// It refines the function that it came from, on any input. Others may happen to.
    pub is_harmless: bool,
}

/// `None` if it does not apply here, and otherwise whether it is surely harmless.
type Mutation = fn(&mut Mutator) -> Option<bool>;

const MUTATIONS: [(&str, Mutation, u32); 10] = [
    ("drop", statements::drop, 5),
    ("swap", statements::swap, 4),
    ("move", statements::relocate, 4),
    ("duplicate", statements::duplicate, 3),
    ("operand", operands::other_register, 5),
    ("exchange", operands::exchange, 2),
    ("literal", operands::other_literal, 4),
    ("opcode", operands::other_opcode, 1),
    ("flag", operands::other_flags, 2),
    ("access", operands::other_access, 2),
];

/// One change. `None` if no valid one was found.
pub fn mutate(function: &Function, bytes: &mut Unstructured) -> Option<Mutant> {
    change(function, &MUTATIONS, &mut Choices::new(bytes))
}

/// One change within an instruction.
pub(super) fn vary(function: &Function, choose: &mut Choices) -> Option<Function> {
    change(function, &MUTATIONS[4..], choose).map(|mutant| mutant.function)
}

fn change(
    function: &Function,
    mutations: &[(&'static str, Mutation, u32)],
    choose: &mut Choices,
) -> Option<Mutant> {
    const TRIES: usize = 40;
    let before = body_text(function);
    (0..TRIES).find_map(|_| {
        let &(kind, mutation, _) = choose.weighted(mutations, |&(.., weight)| weight);
        let mut mutator = Mutator { draft: Draft::of(function.clone()), choose };
        let is_harmless = mutation(&mut mutator)?;
        let function = mutator.draft.finish();
        let is_new = verify(&function).is_empty() && body_text(&function) != before;
        is_new.then_some(Mutant { function, kind, is_harmless })
    })
}

struct Mutator<'m, 'a, 'b> {
    draft: Draft,
    choose: &'m mut Choices<'a, 'b>,
}

impl Mutator<'_, '_, '_> {
    /// One of the wanted instructions, and most often one with an effect if there is any.
    fn inst_where(&mut self, is_wanted: impl Fn(&Inst) -> bool) -> Option<InstId> {
        let function = &self.draft.function;
        let wanted = || function.insts().filter(|&id| is_wanted(&function[id]));
        let with_effect = self.choose.any(wanted().filter(|&id| !is_pure(&function[id])));
        with_effect.filter(|_| self.choose.percent(40)).or_else(|| self.choose.any(wanted()))
    }
}

/// Whether it only computes its results, and may do so anywhere.
fn is_pure(inst: &Inst) -> bool {
    use crate::mir::Opcode::*;
    let may_trap = matches!(inst.opcode, Sdiv | Udiv | Srem | Urem | Sdivrem | Udivrem);
    !inst.has_effect() && !inst.has(Traits::LOADS) && !may_trap
}
