//! The instructions that make an address, or go through one.

use gisel_mir::mir::{AtomicOrdering, Opcode};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::{Type, address_space};

use super::Parser;
use super::instruction::{opcode_named, with_element};
use crate::ir::refuse;
use crate::ir::syntax::{Instruction, MemoryAccess, Op};

impl Parser<'_, '_> {
    pub(super) fn element_pointer(&mut self, it: &mut Instruction) -> Parsed<()> {
        it.op = Op::ElementPointer(self.memory_type()?);
        self.cursor.expect(b',')?;
        self.operands(1, it)?;
        while self.comma() {
            it.operands.push(self.typed_value()?);
        }
        let types = || it.operands.iter().map(|operand| &operand.ty);
        let shape = types().find(|ty| matches!(ty, Type::Vector { .. })).unwrap_or(&Type::Void);
        it.ty = with_element(shape, it.operands[0].ty.element().clone());
        Ok(())
    }

    pub(super) fn alloca(&mut self, it: &mut Instruction) -> Parsed<()> {
        if self.cursor.peek_word() == "inalloca" {
            return refuse("inalloca", self.cursor.next_span());
        }
        let is_swift_error = self.cursor.eat_word("swifterror");
        let (ty, mut align) = (self.memory_type()?, None);
        it.ty = Type::Pointer(0);
        while self.comma() {
            if self.cursor.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.cursor.peek_word() == "addrspace" {
                it.ty = Type::Pointer(address_space(&mut self.cursor)?);
            } else {
                it.operands.push(self.typed_value()?);
            }
        }
        it.op = Op::Alloca { ty, align, is_swift_error };
        Ok(())
    }

    pub(super) fn memory(&mut self, mut opcode: Opcode, it: &mut Instruction) -> Parsed<()> {
        let mut access = MemoryAccess::default();
        let is_plain = matches!(opcode, Opcode::Load | Opcode::Store);
        access.is_atomic = !is_plain || self.cursor.eat_word("atomic");
        access.is_weak = opcode == Opcode::AtomicCmpxchgWithSuccess && self.cursor.eat_word("weak");
        access.is_volatile = self.cursor.eat_word("volatile");
        match opcode {
            Opcode::Fence => {}
            Opcode::Load => {
                it.ty = self.ty()?;
                self.cursor.expect(b',')?;
                self.operands(1, it)?;
            }
            Opcode::Store => self.operands(2, it).map(|()| it.operands.reverse())?,
            Opcode::AtomicCmpxchgWithSuccess => {
                self.operands(3, it)?;
                it.ty = Type::structure(vec![it.operands[1].ty.clone(), Type::Int(1)], false);
            }
            _ => {
                let found = self.cursor.keyword(|word| opcode_named(&format!("atomicrmw_{word}")));
                opcode =
                    found.map_or_else(|| self.cursor.expected("an operation such as add"), Ok)?;
                self.operands(2, it)?;
                it.ty = it.operands[1].ty.clone();
            }
        }
        let start = self.cursor.offset();
        if self.cursor.eat_word("syncscope") {
            self.cursor.skip_item()?;
            access.sync_scope = self.cursor.text_from(start).into();
        }
        access.ordering = self.cursor.keyword(AtomicOrdering::named);
        access.failure_ordering = self.cursor.keyword(AtomicOrdering::named);
        if self.comma_before(|next| next.eat_word("align")) {
            access.align = Some(self.alignment()?);
        }
        it.op = Op::Memory(opcode, access);
        Ok(())
    }
}
