//! The instructions that name blocks, or leave the function.

use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::Parser;
use crate::ir::syntax::{Instruction, Op, Value};

impl Parser<'_, '_> {
    fn block_name(&mut self, it: &mut Instruction) -> Parsed<()> {
        let start = self.cursor.offset();
        self.cursor.expect(b'%')?;
        it.labels.push((self.cursor.name()?.into(), self.cursor.span_from(start)));
        Ok(())
    }

    /// `label %name`.
    fn target(&mut self, it: &mut Instruction) -> Parsed<()> {
        self.cursor.expect_word("label")?;
        self.block_name(it)
    }

    fn next_target(&mut self, it: &mut Instruction) -> Parsed<()> {
        self.cursor.expect(b',')?;
        self.target(it)
    }

    pub(super) fn phi(&mut self, it: &mut Instruction) -> Parsed<()> {
        it.ty = self.ty()?;
        it.op = Op::Phi(self.cursor.offset() as u32);
        let mut has_more = self.cursor.peek() == b'[';
        while has_more {
            self.cursor.expect(b'[')?;
            it.operands.push(self.value(&it.ty)?);
            self.cursor.expect(b',')?;
            self.block_name(it)?;
            self.cursor.expect(b']')?;
            has_more = self.comma();
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, it: &mut Instruction) -> Parsed<()> {
        it.op = Op::Branch;
        if self.cursor.peek_word() == "label" {
            return self.target(it);
        }
        self.cursor.expect_word("i1")?;
        it.operands.push(self.value(&Type::Int(1))?);
        self.next_target(it)?;
        self.next_target(it)
    }

    pub(super) fn switch(&mut self, it: &mut Instruction) -> Parsed<()> {
        it.op = Op::Switch;
        self.operands(1, it)?;
        self.next_target(it)?;
        self.cursor.expect(b'[')?;
        while !self.cursor.eat(b']') {
            let (start, case): (_, Value) = (self.cursor, self.typed_value()?);
            if case.int().is_none() || case.ty != it.operands[0].ty {
                return start.expected("an integer of the condition's type");
            }
            it.operands.push(case);
            self.next_target(it)?;
        }
        Ok(())
    }

    pub(super) fn indirect_branch(&mut self, it: &mut Instruction) -> Parsed<()> {
        it.op = Op::IndirectBranch;
        self.operands(1, it)?;
        self.cursor.expect(b',')?;
        self.cursor.expect(b'[')?;
        while !self.cursor.eat(b']') {
            if it.labels.is_empty() { self.target(it)? } else { self.next_target(it)? }
        }
        Ok(())
    }

    pub(super) fn exit(&mut self, is_resume: bool, it: &mut Instruction) -> Parsed<()> {
        it.op = if is_resume { Op::Resume } else { Op::Return };
        let count = usize::from(is_resume || !self.cursor.eat_word("void"));
        self.operands(count, it)
    }

    pub(super) fn invoke(&mut self, it: &mut Instruction) -> Parsed<()> {
        self.call("", it)?;
        self.cursor.expect_word("to")?;
        self.target(it)?;
        self.cursor.expect_word("unwind")?;
        self.target(it)
    }

    pub(super) fn landing_pad(&mut self, it: &mut Instruction) -> Parsed<()> {
        (it.op, it.ty) = (Op::LandingPad, self.ty()?);
        let is_cleanup = self.cursor.eat_word("cleanup");
        while self.cursor.eat_word("catch") || self.cursor.eat_word("filter") {
            it.operands.push(self.typed_value()?);
        }
        match is_cleanup || !it.operands.is_empty() {
            true => Ok(()),
            false => self.cursor.expected("'cleanup', 'catch' or 'filter'"),
        }
    }
}
