//! One instruction: `results = flags OPCODE operands, clauses :: memory`.

use std::sync::Arc;

use super::BodyParser;
use crate::diag::Diagnostic;
use crate::mir::{
    BlockId, Flags, Inst, Marks, Name, Opcode, Operand, Position, Reg, Slot, TargetOpcode, Traits,
};
use crate::target_opcode;
use crate::text::{Parsed, assembly};

/// What may follow the operands, besides `debug-location`.
const CLAUSES: [&str; 8] = [
    "pre-instr-symbol",
    "post-instr-symbol",
    "heap-alloc-marker",
    "pcsections",
    "mmra",
    "cfi-type",
    "deactivation-symbol",
    "debug-instr-number",
];

impl<'a> BodyParser<'a> {
    pub(super) fn instruction(&mut self, block: BlockId) -> Parsed<()> {
        let start = self.cursor.offset();
        let mut inst = Inst::new(Opcode::Target, []);
        if self.is_at_register() {
            loop {
                self.result(&mut inst)?;
                if !self.cursor.eat(b',') {
                    break;
                }
            }
            self.cursor.expect(b'=')?;
        }
        while self.cursor.peek().is_ascii_lowercase()
            && let Some(flag) = self.cursor.keyword(Flags::from_mir_name)
        {
            inst.flags |= flag;
        }
        self.opcode(&mut inst)?;
        self.operands(&mut inst)?;
        if self.cursor.eat_str("::") {
            inst.memory.reserve_exact(1);
            inst.memory.push(self.memory_operand()?);
            while self.cursor.eat(b',') {
                inst.memory.push(self.memory_operand()?);
            }
        }
        if self.cursor.peek() == b'{' {
            return self.cursor.fail("gisel does not implement instruction bundles");
        }

        let span = self.cursor.span_from(start);
        inst.span = Some(self.source.locate(span));
        let written = inst.operands.iter().take_while(|it| it.is_def());
        let lacks_type = written.filter_map(Operand::as_reg).any(|reg| self.lacks_type(reg));
        let id = self.function.push_inst(inst);
        self.function.attach(id, Position { block, next: None });
        if lacks_type {
            self.untyped.push((id, span));
        }
        Ok(())
    }

    #[inline]
    fn result(&mut self, inst: &mut Inst) -> Parsed<()> {
        match self.usual_result() {
            Some(reg) => inst.operands.push(Operand::def(reg)),
            None => inst.operands.push(self.register(Marks::DEF)?),
        }
        Ok(())
    }

    fn opcode(&mut self, inst: &mut Inst) -> Parsed<()> {
        let word = self.cursor.peek_word();
        match Opcode::named(word).filter(|it| it.is_in(self.function.release)) {
            Some(opcode) => inst.opcode = opcode,
            None => self.other_opcode(word, inst)?,
        }
        self.cursor.advance(word.len());
        Ok(())
    }

    /// One of the target's or of another release, at the cursor.
    #[inline(never)]
    fn other_opcode(&mut self, word: &'a str, inst: &mut Inst) -> Parsed<()> {
        let start = self.cursor;
        if let Some(opcode) = Opcode::named(word) {
            if !opcode.has(Traits::PROPOSAL) && self.unknown_mnemonics.insert(word) {
                let release = self.function.release.number();
                let message = format!("LLVM {release} has no {word}, so no pass knows it");
                self.report(Diagnostic::warning(message).at(start.next_span()));
            }
            inst.opcode = opcode;
            return Ok(());
        }
        if word.is_empty() {
            return start.expected("an instruction");
        }
        if let Some(opcode) = TargetOpcode::named(word) {
            inst.set_target(opcode);
            return Ok(());
        }
        if word.starts_with(char::is_uppercase) && !word.starts_with("G_") {
            if self.has_room_for_warning() && self.unknown_mnemonics.insert(word) {
                self.report(unknown_mnemonic(word).at(start.next_span()));
            }
            inst.set_unknown(word);
            return Ok(());
        }
        self.cursor.advance(word.len());
        let is_before_opcode = self.cursor.peek_word().starts_with("G_");
        let kind = if is_before_opcode { "flag" } else { "opcode" };
        let opcodes = Opcode::ALL.iter().map(|opcode| opcode.name());
        let known = opcodes.chain(Flags::all().mir_names());
        let error = Diagnostic::error(format!("unknown {kind} {word}")).at(start.next_span());
        Err(error.suggesting(word, known).into())
    }

    fn operands(&mut self, inst: &mut Inst) -> Parsed<()> {
        if inst.is(target_opcode!(CFI_INSTRUCTION)) {
            inst.operands.push(Operand::verbatim(self.cursor.verbatim(b"")?));
        }
        let is_assembly = inst.is_assembly();
        while !matches!(self.cursor.peek(), b'\n' | b':' | b'{') {
            if !self.usual_operands(inst) {
                self.operand_or_clause(inst, is_assembly)?;
            }
            if !self.cursor.eat(b',') && !matches!(self.cursor.peek(), b'\n' | b':' | b'{') {
                return self.cursor.expected("',' before the next operand");
            }
        }
        if !is_assembly && inst.operands.iter().any(Operand::is_implicit) {
            inst.operands.sort_by_key(Operand::is_implicit);
        }
        Ok(())
    }

    #[inline(never)]
    fn operand_or_clause(&mut self, inst: &mut Inst, is_assembly: bool) -> Parsed<()> {
        let is_word = self.cursor.peek().is_ascii_lowercase();
        if is_word && self.cursor.eat_word("debug-location") {
            inst.debug_location = Some(Arc::new(self.debug_location()?));
        } else if is_word && CLAUSES.contains(&self.cursor.peek_word()) {
            inst.annotate(self.cursor.verbatim(b",:")?.into());
        } else if is_assembly && assembly::is_description(self.cursor.peek_word()) {
            inst.operands.push(Operand::verbatim(self.cursor.verbatim(b",")?));
        } else {
            inst.operands.push(self.operand()?);
        }
        Ok(())
    }

    fn debug_location(&mut self) -> Parsed<Name> {
        let text = self.cursor.verbatim(b",:")?;
        let number = text.strip_prefix('!').and_then(|digits| digits.parse().ok());
        let loose = number.and_then(|number| self.function.module.locations.spelt_out(number));
        Ok(loose.unwrap_or_else(|| text.into()))
    }

    fn lacks_type(&self, reg: Reg) -> bool {
        let data = self.function.reg(reg);
        !data.ty.is_some() && data.class().is_none() && self.function.is_virtual(reg)
    }

    /// llc prints a type once for all the operands that share it, even among results.
    pub(super) fn infer_types(&mut self) {
        for (id, span) in std::mem::take(&mut self.untyped) {
            let inst = &self.function[id];
            let regs = inst.operands.iter().map(|operand| operand.as_reg().unwrap_or_default());
            let slots: Vec<(Slot, Reg)> = inst.opcode.slots().zip(regs).collect();
            for reg in inst.results().filter(|&reg| self.lacks_type(reg)).collect::<Vec<_>>() {
                let slot = slots.iter().find(|it| it.1 == reg && it.0.type_index().is_some());
                let twins = slots.iter().filter(|it| slot.is_some_and(|slot| slot.0 == it.0));
                match twins.map(|it| self.function.ty(it.1)).find(|ty| ty.is_some()) {
                    Some(ty) => self.function.reg_mut(reg).ty = ty,
                    None => {
                        let name = &self.function.reg(reg).name;
                        let error = Diagnostic::error(format!("{name} has no type")).at(span);
                        self.report(error.with_help(format!("write it as in {name}:_(s32)")));
                    }
                }
            }
        }
    }
}

/// It is only a warning, since the instruction may be of another release of LLVM.
fn unknown_mnemonic(word: &str) -> Diagnostic {
    let warning = Diagnostic::warning(format!("unknown opcode {word}; it is left as it is"));
    if let Some(generic) = Opcode::named(&format!("G_{}", word.to_uppercase())) {
        return warning.with_help(format!("did you mean {generic}?"));
    }
    let generic = Opcode::ALL.iter().filter(|&&it| it != Opcode::Target).map(|it| it.name());
    warning.suggesting(word, generic.chain(TargetOpcode::all().map(TargetOpcode::name)))
}
