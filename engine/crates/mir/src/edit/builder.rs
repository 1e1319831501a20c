//! Building an instruction as LLVM's builder does: fold it, reuse its twin, or insert it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::cse::Key;
use super::fold::{self, Folded};
use super::{CseScope, Editor};
use crate::config::CseFlags;
use crate::mir::{Flags, Inst, InstId, Name, Opcode, Operand, Reg, Ty};
use crate::trace::{Edit, Fact};

/// Where a result goes: into a new register of a type, or into an existing one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dst {
    Ty(Ty),
    Reg(Reg),
}

impl From<Ty> for Dst {
    fn from(ty: Ty) -> Self {
        Self::Ty(ty)
    }
}

impl From<Reg> for Dst {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl Editor {
    /// Builds any instruction. What comes back defines the results, and may be a constant, an
    /// older instruction, or a copy of one.
    pub fn build(
        &mut self,
        opcode: Opcode,
        results: &[Dst],
        operands: &[Operand],
        flags: Flags,
    ) -> InstId {
        if !self.is_sharing {
            return self.build_anew(opcode, results, operands, flags);
        }
        if self.cse.scope != CseScope::Off
            && let [result] = *results
            && let Some(folded) = fold::while_building(self, opcode, self.dst_ty(result), operands)
        {
            let reg = match folded {
                Folded::Int(value) => self.int(result, value),
                Folded::Float(value) => self.float_constant(result, value),
                Folded::Lanes(lanes) => self.constant_vector(result, &lanes),
            };
            if let Some(def) = self.def(reg) {
                return def;
            }
        }
        if !self.cse.scope.covers(opcode) {
            return self.build_anew(opcode, results, operands, flags);
        }
        // Reusing a twin would take a copy for each of these results, which is no gain.
        if results.len() > 1 && results.iter().any(|result| matches!(result, Dst::Reg(_))) {
            let id = self.build_anew(opcode, results, operands, flags);
            self.cse.forget(id);
            return id;
        }
        let key = Key { block: self.position.block, opcode, flags, results, operands };
        let twin = match self.cse.find(&self.function, &key) {
            Ok(twin) => twin,
            Err(hash) => {
                let id = self.build_anew(opcode, results, operands, flags);
                self.cse.add(id, hash);
                return id;
            }
        };
        self.reuse(twin, flags);
        match *results {
            [Dst::Reg(reg)] => self.build_anew(
                Opcode::Copy,
                &[reg.into()],
                &[self[twin].result().into()],
                Flags::NONE,
            ),
            _ => {
                if self.debug_location.is_some() {
                    let location = self.merged_location(twin);
                    self.change(twin, |inst| inst.debug_location = location);
                }
                twin
            }
        }
    }

    /// Builds an instruction with no folding and no CSE.
    pub fn build_anew(
        &mut self,
        opcode: Opcode,
        results: &[Dst],
        operands: &[Operand],
        flags: Flags,
    ) -> InstId {
        let mut inst = Inst::new(opcode, []).with_flags(flags);
        inst.operands.reserve_exact(results.len() + operands.len());
        for &result in results {
            inst.operands.push(Operand::def(self.dst_reg(result)));
        }
        for operand in operands {
            inst.operands.push(operand.clone());
        }
        if !matches!(opcode, Opcode::Constant | Opcode::Fconstant) {
            return self.insert(inst);
        }
        // A new constant has no debug location, since CSE shares it between source lines.
        let location = self.debug_location.take();
        let constant = self.insert(inst);
        self.debug_location = location;
        constant
    }

    /// Builds with no folding and no CSE, as LLVM does where it makes a plain builder of its own.
    pub fn unshared<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let was_sharing = std::mem::replace(&mut self.is_sharing, false);
        let built = build(self);
        self.is_sharing = was_sharing;
        built
    }

    /// An operation on registers with one result.
    pub fn op(&mut self, opcode: Opcode, dst: impl Into<Dst>, sources: &[Reg]) -> Reg {
        self.op_on_regs(opcode, dst.into(), sources, Flags::NONE)
    }

    pub fn op_with(
        &mut self,
        opcode: Opcode,
        dst: impl Into<Dst>,
        sources: &[Reg],
        flags: Flags,
    ) -> Reg {
        self.op_on_regs(opcode, dst.into(), sources, flags)
    }

    fn op_on_regs(&mut self, opcode: Opcode, dst: Dst, sources: &[Reg], flags: Flags) -> Reg {
        self.value(opcode, dst, &uses(sources), flags)
    }

    /// An operation on registers with two results, such as `G_UADDO`.
    pub fn op2(&mut self, opcode: Opcode, results: [Dst; 2], sources: &[Reg]) -> [Reg; 2] {
        let id = self.build(opcode, &results, &uses(sources), Flags::NONE);
        self[id].regs()
    }

    /// An operation on any operands with one result.
    pub fn value(&mut self, opcode: Opcode, dst: Dst, operands: &[Operand], flags: Flags) -> Reg {
        let id = self.build(opcode, &[dst], operands, flags);
        self[id].result()
    }

    pub fn dst_ty(&self, dst: Dst) -> Ty {
        match dst {
            Dst::Ty(ty) => ty.in_release(self.release),
            Dst::Reg(reg) => self.ty(reg),
        }
    }

    pub fn dst_reg(&mut self, dst: Dst) -> Reg {
        match dst {
            Dst::Ty(ty) => self.new_reg(ty),
            Dst::Reg(reg) => reg,
        }
    }

    /// Gives `kept` the flags that it has once it also stands for a twin with `incoming` flags.
    pub fn merge_flags(&mut self, kept: InstId, incoming: Flags) {
        let existing = self[kept].flags;
        let result = match self.config.cse_flags {
            CseFlags::Union => existing | incoming,
            CseFlags::Separate | CseFlags::Intersect => existing & incoming,
        };
        self.record(|_| Edit::Reuse { id: kept });
        if !(existing | incoming).is_empty() {
            self.note(|_| Fact::FlagsMerged { inst: kept, existing, incoming, result });
        }
        if result != existing {
            self.change_quietly(kept, |inst| inst.flags = result);
        }
    }

    /// Makes `twin` available at the building position.
    fn reuse(&mut self, twin: InstId, flags: Flags) {
        self.merge_flags(twin, flags);
        self.step_past(twin);
        if self.position.next.is_some_and(|next| self.precedes(next, twin)) {
            let location = self.merged_location(twin);
            if location != self[twin].debug_location {
                self.change_quietly(twin, |inst| inst.debug_location = location);
            }
            self.relocate(twin, self.position);
        }
    }

    /// What the current debug location and `twin`'s have in common.
    fn merged_location(&self, twin: InstId) -> Option<Arc<Name>> {
        let (ours, theirs) = (self.debug_location.as_ref()?, self[twin].debug_location.as_ref()?);
        if ours == theirs {
            return Some(ours.clone());
        }
        self.module.locations.merged(ours, theirs).map(Arc::new)
    }
}

pub(super) fn uses(regs: &[Reg]) -> SmallVec<[Operand; 3]> {
    let mut operands = SmallVec::with_capacity(regs.len());
    regs.iter().for_each(|&reg| operands.push(reg.into()));
    operands
}
