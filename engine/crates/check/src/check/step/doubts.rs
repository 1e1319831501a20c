//! Why a difference that a step shows may be no fault. With such a reason it is `unknown`.

use gisel_mir::config::{FpContract, Subtarget};
use gisel_mir::mir::{Constraint, InstId, MemOperand, ObjectKind, Opcode, Pointee, Traits};
use gisel_mir::trace::StepKind;

use super::change::Change;
use super::region::Region;

impl Region<'_> {
    pub(super) fn reason_to_doubt(&self, target: Subtarget) -> Option<&'static str> {
        let change = self.change;
        let touches = |wanted: fn(Opcode) -> bool| {
            let mut touched = change.touched.iter();
            touched.any(|&id| change.sides_with(id).any(|side| wanted(side[id].opcode)))
        };
        let fuses = || touches(|it| matches!(it, Opcode::Fma | Opcode::Fmad));
        Some(if target.fp_contract == FpContract::Fast && fuses() {
            "-fp-contract=fast allows the value to change"
        } else if touches(|it| it == Opcode::Phi) || self.reads_rewired_phi() {
            "the step changes a phi, and may rely on how its values are related"
        } else if self.invariant_loads > 1 {
            "the step may rely on invariant loads being equal"
        } else if change.step.kind == StepKind::Optimize && self.passes_other_object() {
            "the step may rely on the IR's word that two objects are apart"
        } else if change.is_selection() && repeats_a_choice(change) {
            "the step repeats an instruction with a free choice, which may fall alike in both"
        } else if change.is_selection() && extends_load_of_other_bank(change) {
            "it counts on the zeros that a load leaves in a register of the other bank"
        } else {
            return None;
        })
    }

    /// Such a phi reads one register on an earlier trip of the old code, and another in the new.
    fn reads_rewired_phi(&self) -> bool {
        let Change { old, new, .. } = self.change;
        let mut kept = self.insts.iter().filter(|it| old.contains(it.1) && new.contains(it.1));
        kept.any(|&(_, id)| old[id].has(Traits::PHI) && old[id].operands != new[id].operands)
    }

    /// Whether its accesses are to an `alloca` or a `noalias` argument, and also to something else.
    fn passes_other_object(&self) -> bool {
        let old = self.change.old;
        let insts = self.windows.iter().flat_map(|window| &window.insts[0]);
        let object = |memory: &MemOperand| match &memory.base {
            Pointee::Ir(pointer) => old.ir_object(pointer),
            _ => None,
        };
        let objects: Vec<_> = insts.flat_map(|&id| &old[id].memory).filter_map(object).collect();
        objects.iter().any(|it| it.1 == ObjectKind::Own)
            && objects.iter().any(|it| *it != objects[0])
    }
}

/// Whether the step folds into one user what others still read, and that chooses bits or a NaN.
fn repeats_a_choice(change: &Change) -> bool {
    let Change { old, new, .. } = change;
    let chooses = |id: InstId| {
        let inst = &new[id];
        let is_narrow = |it: &MemOperand| it.ty.bits() < new.ty(inst.result()).bits();
        match inst.opcode {
            Opcode::Load => inst.memory.iter().any(|it| it.is_simple() && is_narrow(it)),
            Opcode::Anyext => new.users(inst.result()).any(|it| new[it].opcode == Opcode::PtrAdd),
            Opcode::Fptrunc | Opcode::Fpext | Opcode::Fmul | Opcode::Fma => true,
            _ => false,
        }
    };
    // An operand that the root has twice may be folded in one place and read in the other.
    let root = change.step.root.filter(|&id| old.contains(id));
    let sources: Vec<_> = root.into_iter().flat_map(|id| old[id].sources()).collect();
    let twice = sources.windows(2).filter(|it| it[0] == it[1]).filter_map(|it| old.def(it[0]));
    let mut kept = change.near.iter().copied().chain(twice).filter(|&id| new.contains(id));
    kept.any(|id| chooses(id) && new.use_count(new[id].result()) > 0)
}

/// The selector leaves out the extension after a load, also where a copy lies between them.
fn extends_load_of_other_bank(change: &Change) -> bool {
    let old = change.old;
    let root = change.step.root.filter(|&id| old.contains(id) && old[id].opcode == Opcode::Zext);
    let Some(narrow) = root.map(|id| old[id].reg(1)) else { return false };
    let bank = |reg| old.reg(reg).constraint.and_then(Constraint::bank);
    let origin = old.origin(narrow);
    old.def_inst(origin).is_some_and(|def| def.opcode == Opcode::Load)
        && bank(origin) != bank(narrow)
}
