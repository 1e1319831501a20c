//! Where addresses come from: arguments, globals and stack slots, and the ways between them.

use super::draft::on;
use super::world::{CELL, OBJECT_BYTES, TABLE, VARIABLES};
use super::{Draft, Generator};
use crate::mir::Opcode::*;
use crate::mir::ty::{P0, S32, S64};
use crate::mir::{
    Access, Flags, Inst, MemOperand, Operand, Pointee, Reg, StackObject, StackSlot, SymbolKind, Ty,
};

pub fn memory(access: Access, ty: Ty, align: u32) -> MemOperand {
    MemOperand::new(access, ty, Pointee::Unknown, align.into())
}

pub fn aligned_memory(access: Access, ty: Ty) -> MemOperand {
    memory(access, ty, ty.bytes().next_power_of_two())
}

#[derive(Clone, Copy)]
pub struct Address {
    pub reg: Reg,
    pub align: u32,
}

impl Draft {
    pub fn global(&mut self, name: &str) -> Reg {
        self.value(P0, Inst::new(GlobalValue, [Operand::symbol(SymbolKind::Global, name)]))
    }

    /// The address of a new stack object.
    pub(super) fn slot(&mut self, object: StackObject, is_fixed: bool) -> Reg {
        let objects = self.function.frame.list_mut(is_fixed);
        let known = objects.iter().position(|it| is_fixed && it.offset == object.offset);
        let index = known.unwrap_or_else(|| {
            objects.push(object);
            objects.len() - 1
        });
        let slot = StackSlot { is_fixed, index: index as u32 };
        self.value(P0, Inst::new(FrameIndex, [Operand::Stack(slot)]))
    }

    fn store(&mut self, value: Reg, address: Reg) {
        let memory = aligned_memory(Access::STORE, self.ty(value));
        self.push(on(Store, &[value, address]).with_memory(memory));
    }

    pub(super) fn load(&mut self, ty: Ty, address: Reg) -> Reg {
        self.value(ty, on(Load, &[address]).with_memory(aligned_memory(Access::LOAD, ty)))
    }
}

impl Generator<'_, '_> {
    /// A pointer to the start of an object, which may be another pointer's object too.
    pub(super) fn object(&mut self) -> Reg {
        let known = self.scope.objects.len() as u32;
        if known > 0 && !self.choose.percent(70 / known) {
            return self.choose.pick(&self.scope.objects);
        }
        let object = if known > 0 && self.choose.percent(45) {
            self.roundabout_object()
        } else {
            self.new_object()
        };
        self.scope.objects.push(object);
        object
    }

    fn new_object(&mut self) -> Reg {
        match self.choose.below(if self.profile.has_world { 8 } else { 1 }) {
            0..4 => self.filled_slot(),
            4 | 5 => self.draft.argument(self.choose.pick(&["x3", "x4"]), P0),
            _ => self.draft.global(self.choose.pick(&VARIABLES)),
        }
    }

    /// Reaches a known object by a way that hides which it is.
    fn roundabout_object(&mut self) -> Reg {
        let known = self.choose.pick(&self.scope.objects);
        match self.choose.below(if self.profile.has_world { 7 } else { 5 }) {
            0 | 1 => {
                let (other, condition) = (self.object(), self.condition(S32));
                self.draft.op(Select, P0, &[condition, known, other])
            }
            2 => {
                let number = self.draft.op(Ptrtoint, S64, &[known]);
                self.draft.op(Inttoptr, P0, &[number])
            }
            // As code that is not optimized keeps its variables.
            3 | 4 => {
                let home = self.draft.slot(StackObject::new(8, 8), false);
                self.draft.store(known, home);
                self.draft.load(P0, home)
            }
            _ => {
                let cell = self.draft.global(CELL);
                self.draft.load(P0, cell)
            }
        }
    }

    fn filled_slot(&mut self) -> Reg {
        let bytes = OBJECT_BYTES.into();
        let slot = self.draft.slot(StackObject::new(bytes, bytes), false);
        if self.profile.is_defined || self.choose.percent(70) {
            for offset in (0..OBJECT_BYTES).step_by(8) {
                let (value, address) = (self.value(S64), self.offset(slot, offset));
                self.draft.store(value, address);
            }
        }
        slot
    }

    /// Lets a callee find an object, though no argument leads to it.
    pub(super) fn publish(&mut self) {
        let (object, cell) = (self.object(), self.draft.global(CELL));
        self.draft.store(object, cell);
    }

    fn offset(&mut self, object: Reg, offset: u32) -> Reg {
        if offset == 0 && !self.choose.percent(10) {
            return object;
        }
        let offset = self.draft.number(S64, offset);
        self.step_within(object, offset)
    }

    fn step_within(&mut self, object: Reg, offset: Reg) -> Reg {
        let flags = if self.choose.percent(30) { Flags::POINTER } else { Flags::NONE };
        self.draft.flagged(PtrAdd, flags, P0, &[object, offset])
    }

    /// Room for `bytes`. An atomic access needs it to be aligned.
    pub(super) fn address(&mut self, bytes: u32, access: Access, is_atomic: bool) -> Address {
        if bytes > OBJECT_BYTES || !self.profile.derives_values {
            let reg = self.draft.argument(&format!("x{}", self.choose.below(8)), P0);
            let align = if is_atomic { bytes } else { 1 << self.choose.below(6) };
            return Address { reg, align };
        }
        let may_be_constant = self.profile.has_world && !access.contains(Access::STORE);
        let is_constant = may_be_constant && !is_atomic && self.choose.percent(6);
        let object = if is_constant { self.draft.global(TABLE) } else { self.object() };
        let step = bytes.next_power_of_two();
        if self.choose.percent(15) {
            let index = self.value(S64);
            let offset = self.draft.op_with_number(And, index, OBJECT_BYTES - step);
            return Address { reg: self.step_within(object, offset), align: step };
        }
        let offset = match self.choose.below(10) {
            0..5 => 0,
            5 if !is_atomic => self.choose.below(OBJECT_BYTES - bytes + 1),
            _ => step * self.choose.below(OBJECT_BYTES / step),
        };
        Address { reg: self.offset(object, offset), align: 1 << (offset | step).trailing_zeros() }
    }
}
