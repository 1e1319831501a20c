//! The instruction that is being legalized, as a draft that an action may change.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Inst, InstId, Opcode, Reg, Ty};

use super::unused_lanes;

pub struct Root {
    pub id: InstId,
    pub draft: Inst,
    /// If it is a phi, the last one of its block.
    pub(super) last_phi: InstId,
}

impl std::ops::Deref for Root {
    type Target = Inst;

    fn deref(&self) -> &Inst {
        &self.draft
    }
}

impl Root {
    /// Makes the operand at `position` a cast of what it was.
    pub fn cast_source(&mut self, e: &mut Editor, position: usize, cast: Opcode, ty: Ty) {
        let new = e.op_with(cast, ty, &[self.reg(position)], self.flags_for(e, cast));
        self.draft.set_reg(position, new);
    }

    /// Gives the result at `position` the type `ty`, and casts it back for its users.
    pub fn cast_result(&mut self, e: &mut Editor, position: usize, cast: Opcode, ty: Ty) {
        let (old, new) = self.renew_result(e, position, ty);
        e.op_with(cast, old, &[new], self.flags_for(e, cast));
    }

    fn flags_for(&self, e: &Editor, cast: Opcode) -> Flags {
        let is_of_floats = matches!(cast, Opcode::Fpext | Opcode::Fptrunc);
        if is_of_floats && e.release.widens_floats_with_flags() { self.flags } else { Flags::NONE }
    }

    /// Gives it a new result, and goes on building after it. Returns the old result and the new.
    pub fn renew_result(&mut self, e: &mut Editor, position: usize, ty: Ty) -> (Reg, Reg) {
        let (old, new) = (self.reg(position), e.new_reg(ty));
        self.draft.set_reg(position, new);
        if e.position().next == Some(self.id) {
            e.move_to(e.after(self.id));
        }
        (old, new)
    }

    /// Pads the operand at `position` to `lanes` with filler.
    pub fn pad_source(&mut self, e: &mut Editor, position: usize, lanes: u32) {
        let padded = pad(e, self.reg(position), lanes, unused_lanes);
        self.draft.set_reg(position, padded);
    }

    /// Gives the first result `lanes`, and drops the added ones for its users.
    pub fn pad_result(&mut self, e: &mut Editor, lanes: u32) {
        let ty = e.ty(self.result()).with_lanes(lanes);
        let (old, new) = self.renew_result(e, 0, ty);
        drop_padding(e, old, new);
    }

    /// Calls `each` with the position of each of a phi's values, building where that value leaves
    /// its block.
    pub fn for_incoming(
        &mut self,
        e: &mut Editor,
        mut each: impl FnMut(&mut Editor, &mut Self, usize),
    ) {
        for (index, block) in self.blocks().collect::<Vec<_>>().into_iter().enumerate() {
            let mut end = e.before_terminators(block);
            // Whatever a landing pad reads must be ready before the call that throws.
            if e.successors(block).any(|it| e.block(it).label.contains("landing-pad")) {
                let start = e.insts_in(block).find(|&it| e[it].opcode == Opcode::InvokeRegionStart);
                end.next = start.or(end.next);
            }
            e.move_to(end);
            each(e, self, 1 + 2 * index);
        }
    }

    /// Goes on building after the phis of its block.
    pub fn build_after_phis(&self, e: &mut Editor) {
        e.move_to(e.after(self.last_phi));
    }
}

pub fn pad(e: &mut Editor, value: Reg, lanes: u32, filler: fn(&mut Editor, Ty) -> Reg) -> Reg {
    let ty = e.ty(value);
    let mut elements = if ty.is_vector() { e.unmerge(ty.element(), value) } else { vec![value] };
    elements.resize(lanes as usize, filler(e, ty.element()));
    e.merge(ty.with_lanes(lanes), &elements)
}

/// Defines `result` as the first lanes of `padded`.
pub fn drop_padding(e: &mut Editor, result: Reg, padded: Reg) {
    let ty = e.ty(result);
    let elements = e.unmerge(ty.element(), padded);
    match &elements[..elements.len().min(ty.lanes() as usize)] {
        &[only] => e.copy(result, only),
        kept => e.merge(result, kept),
    };
}
