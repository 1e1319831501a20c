//! Memory operands: `(volatile load (s32) from %ir.p + 4, align 2, !tbaa !0)`.

use std::sync::Arc;

use super::BodyParser;
use super::ty::{scalar_width, ty};
use crate::mir::{Access, AtomicOrdering, MemOperand, Pointee, Ty};
use crate::text::Parsed;

/// The metadata that is carried through.
const ALIASING: [&str; 5] =
    ["!tbaa ", "!alias.scope ", "!noalias ", "!noalias.addrspace ", "!mem.cache_hint "];

impl BodyParser<'_> {
    pub(super) fn memory_operand(&mut self) -> Parsed<MemOperand> {
        self.cursor.expect(b'(')?;
        let mut memory = MemOperand::default();
        self.access(&mut memory)?;
        let start = self.cursor.offset();
        if self.cursor.eat_word("syncscope") {
            self.cursor.skip_item()?;
            memory.sync_scope = self.cursor.text_from(start).into();
        }
        if self.cursor.peek() != b'(' {
            memory.ordering = self.cursor.keyword(AtomicOrdering::named);
            memory.failure_ordering = self.cursor.keyword(AtomicOrdering::named);
        }
        memory.ty = self.memory_type()?;
        memory.base_align = u64::from(memory.ty.bytes()).next_power_of_two();
        if ["from", "into", "on"].iter().any(|word| self.cursor.eat_word(word)) {
            memory.base = self.pointee()?;
            memory.offset = self.offset()?;
        }
        while self.cursor.eat(b',') {
            self.memory_clause(&mut memory)?;
        }
        self.cursor.expect(b')')?;
        Ok(memory)
    }

    fn access(&mut self, memory: &mut MemOperand) -> Parsed<()> {
        let named = |word| Access::NAMES.iter().find(|it| it.1 == word).map(|it| it.0);
        loop {
            if self.cursor.peek() == b'"' {
                let gap = if memory.target_flags.is_empty() { "" } else { " " };
                let flags = [&memory.target_flags, gap, self.cursor.quoted()?];
                memory.target_flags = flags.into_iter().collect();
            } else if self.cursor.peek() != b'('
                && let Some(access) = self.cursor.keyword(named)
            {
                memory.access |= access;
            } else if memory.access.intersects(Access::LOAD | Access::STORE) {
                return Ok(());
            } else {
                return self.cursor.expected("'load' or 'store'");
            }
        }
    }

    fn memory_type(&mut self) -> Parsed<Ty> {
        let start = self.cursor;
        if let [b'(', inside @ ..] = self.cursor.bytes()
            && let Some((ty, rest)) = self.usual_type(inside)
        {
            self.cursor.advance_to(rest);
            Ok(ty)
        } else if self.cursor.eat(b'(') {
            let ty = ty(&mut self.cursor, &self.function.module)?;
            self.cursor.expect(b')').map(|()| ty.in_release(self.function.release))
        } else if self.cursor.eat_word("unknown-size") {
            Ok(Ty::NONE)
        } else if self.cursor.peek().is_ascii_digit() {
            // Before LLVM 13 the size was a number of bytes.
            let bytes: u32 = self.cursor.number()?;
            scalar_width(&start, bytes.saturating_mul(8)).map(Ty::scalar)
        } else {
            self.cursor.expected("the type accessed, such as (s32)")
        }
    }

    fn pointee(&mut self) -> Parsed<Pointee> {
        let (start, rest) = (self.cursor.offset(), self.cursor.rest());
        if rest.starts_with("%stack.") || rest.starts_with("%fixed-stack.") {
            return self.stack_slot().map(Pointee::Stack);
        }
        if self.cursor.eat_str("%ir.") || self.cursor.eat(b'@') {
            self.cursor.name()?;
        } else if self.cursor.peek() == b'`' {
            self.cursor.skip_item()?;
        } else if self.cursor.eat_word("unknown-address") {
            return Ok(Pointee::Unknown);
        } else if self.cursor.peek().is_ascii_lowercase() {
            return Ok(Pointee::Pseudo(self.cursor.verbatim(b",)+-")?.into()));
        } else {
            return self.cursor.expected("what is accessed, such as %ir.p or %stack.0");
        }
        Ok(Pointee::Ir(self.cursor.text_from(start).into()))
    }

    fn memory_clause(&mut self, memory: &mut MemOperand) -> Parsed<()> {
        if self.cursor.eat_word("align") || self.cursor.eat_word("basealign") {
            let start = self.cursor;
            memory.base_align = self.cursor.number()?;
            if !memory.base_align.is_power_of_two() {
                return start.fail("an alignment must be a power of two");
            }
        } else if self.cursor.eat_word("addrspace") {
            memory.address_space = self.cursor.number()?;
        } else if self.cursor.eat_word("!range") {
            if !matches!(self.cursor.rest().as_bytes(), [b'!', b'0'..=b'9' | b'{', ..] | [b'<', ..])
            {
                return self.cursor.expected("a metadata node such as !0");
            }
            let node = self.cursor.verbatim(b",)")?;
            memory.range = Some(Arc::new(self.function.module.range(node)));
        } else if ALIASING.iter().any(|kind| self.cursor.rest().starts_with(kind)) {
            let parts = [&memory.aliasing, ", ", self.cursor.verbatim(b",)")?];
            memory.aliasing = parts.into_iter().collect();
        } else {
            return self.cursor.expected("'align', 'addrspace' or metadata such as '!tbaa'");
        }
        Ok(())
    }
}
