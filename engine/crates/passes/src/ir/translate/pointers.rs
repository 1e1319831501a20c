//! Address arithmetic, and how a memory operand names an address.

use gisel_mir::mir::{Flags, Opcode, Pointee, Reg};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;
use smol_str::format_smolstr;

use super::{Translator, invalid};
use crate::ir::pointers::{Step, steps};
use crate::ir::syntax::{Instruction, Kind, Value};

impl<'t> Translator<'t> {
    pub(super) fn element_pointer(
        &mut self,
        it: &Instruction,
        ty: &Type,
        constant: Option<Reg>,
    ) -> Parsed<()> {
        let (pointer, mut base) = (it.ty.ty(), self.reg(&it.operands[0])?);
        let fits = |value: &Value| !value.ty.ty().is_vector() || value.ty.ty().same_shape(pointer);
        if !pointer.holds_pointers() || !it.operands.iter().all(fits) {
            return invalid("getelementptr needs a pointer, and vectors of one length");
        }
        let is_unmoved = it.operands[0].ty == it.ty
            && it.operands[1..].iter().all(|it| *it == Value::zero(&it.ty));
        if is_unmoved
            && constant.is_none()
            && !self.is_literal
            && self.e.release.shares_unmoved_pointers()
        {
            self.alias(it, vec![base]);
            return Ok(());
        }
        let offset_ty = pointer.as_integers();
        if self.e.ty(base) != pointer {
            base = self.e.splat_of(pointer, base);
        }
        // Going forwards without signed overflow cannot wrap either.
        let flags_for = |offset| {
            it.flags
                | if it.flags.contains(Flags::NUSW) && offset >= 0 {
                    Flags::NUW
                } else {
                    Flags::NONE
                }
        };
        let scale_flags = it.flags & Flags::NUW
            | if it.flags.contains(Flags::NUSW) { Flags::NSW } else { Flags::NONE };

        let mut pending = 0i64;
        for step in steps(ty, &it.operands[1..])? {
            let (index, size) = match step {
                Step::Bytes(bytes) => {
                    pending = pending.wrapping_add(bytes);
                    continue;
                }
                Step::Scaled(index, size) => (index, size),
            };
            if pending != 0 {
                let offset = self.e.iconst(offset_ty, pending);
                base = self.e.op_with(
                    Opcode::PtrAdd,
                    pointer,
                    &[base, offset],
                    flags_for(std::mem::take(&mut pending)),
                );
            }
            let mut offset = self.reg(index)?;
            if self.e.ty(offset) != offset_ty {
                if !self.e.ty(offset).same_shape(offset_ty) {
                    offset = self.e.splat_of(offset_ty.with_element(self.e.ty(offset)), offset);
                }
                offset = self.e.resize(Opcode::Sext, offset_ty, offset);
            }
            if size != 1 {
                let size = self.e.iconst(offset_ty, size as i64);
                offset = self.e.op_with(Opcode::Mul, offset_ty, &[offset, size], scale_flags);
            }
            base = self.e.op_with(Opcode::PtrAdd, pointer, &[base, offset], it.flags);
        }
        let offset = (pending != 0).then(|| self.e.iconst(offset_ty, pending));
        let result = constant.map_or_else(|| self.result(it), Ok)?;
        match offset {
            Some(offset) => {
                self.e.op_with(Opcode::PtrAdd, result, &[base, offset], flags_for(pending))
            }
            None => self.e.copy(result, base),
        };
        Ok(())
    }

    /// How a memory operand names this address.
    pub(super) fn pointee(&self, pointer: &Value) -> Pointee {
        Pointee::Ir(match &pointer.kind {
            Kind::Local(name) => format_smolstr!("%ir.{}", self.printed(name)),
            Kind::Global(name) => format_smolstr!("@{name}"),
            _ => format_smolstr!("`{} {pointer}`", pointer.ty),
        })
    }

    pub(super) fn is_constant_memory(&self, pointer: &Value) -> bool {
        self.optimizes && self.scope.is_into_constant(pointer)
    }
}
