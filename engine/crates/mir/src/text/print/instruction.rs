//! Instructions and their operands.

use super::Printer;
use crate::mir::{
    Access, Function, Inst, Marks, MemOperand, Opcode, Operand, Pointee, Reg, RegName, RegState,
    ScalarKind, StackSlot, SymbolKind, Ty, ty,
};
use crate::text::assembly;
use crate::text::literal::respelled;

impl Printer<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst) {
        let function = self.function;
        let repeated = repeated_types(function, inst);
        let shows_type = |position: usize| position >= 32 || repeated >> position & 1 == 0;

        let (results, operands) = inst.operands.split_at(inst.result_count());
        self.list(results.iter().enumerate(), |printer, (position, result)| {
            if let Operand::Reg(reg, state) = *result {
                let shows_type = shows_type(position) || printer.style.is_readable_by_llc;
                printer.register(reg, state, true, shows_type);
            }
        });
        if !results.is_empty() {
            self.text(" = ");
        }
        if !inst.flags.is_empty() {
            inst.flags.mir_names().for_each(|flag| _ = self.text(flag).text(" "));
        }
        self.text(match inst.opcode {
            Opcode::Target => inst.mnemonic(),
            Opcode::Poison if self.style.for_llc => Opcode::ImplicitDef.name(),
            opcode => opcode.name_in(function.release),
        });

        if inst.is_assembly() && function.release.names_assembly_operands() {
            self.assembly_operands(operands);
        } else {
            for (position, operand) in operands.iter().enumerate() {
                _ = if position == 0 { self.text(" ") } else { self.text(", ") };
                let shows_type = shows_type(results.len() + position);
                match *operand {
                    Operand::Reg(reg, state) => _ = self.register(reg, state, false, shows_type),
                    _ => self.operand(operand, shows_type),
                }
            }
        }
        let mut separator = if operands.is_empty() { " " } else { ", " };
        for annotation in inst.annotations() {
            self.text(std::mem::replace(&mut separator, ", ")).text(annotation);
        }
        if let Some(location) = &inst.debug_location {
            self.text(separator).text("debug-location ").text(location);
        }
        if !inst.memory.is_empty() {
            self.text(" :: ").list(&inst.memory, Self::memory_operand);
        }
    }

    /// With words in place of the numbers that describe the others.
    #[cold]
    fn assembly_operands(&mut self, operands: &[Operand]) {
        let words = assembly::descriptions(operands);
        for (position, operand) in operands.iter().enumerate() {
            self.text(if position == 0 { " " } else { ", " });
            match words.get(position) {
                Some(Some(words)) => _ = self.text(words),
                _ => self.operand(operand, true),
            }
        }
    }

    #[inline(never)]
    pub(super) fn operand(&mut self, operand: &Operand, shows_type: bool) {
        match operand {
            Operand::Reg(reg, state) => self.register(*reg, *state, false, shows_type),
            Operand::Imm(value) => self.number(*value),
            Operand::Int(value) if value.width() == 1 => self.text("i1 ").display(value.is_one()),
            Operand::Int(value) => match value.to_i64() {
                Some(small) => self.text("i").short(value.width()).text(" ").number(small),
                None => self.text("i").short(value.width()).text(" ").display(value),
            },
            Operand::Float(value) => {
                let literal = match self.style.is_readable_by_llc {
                    true => value.readable_literal(self.function.release),
                    false => value.literal(self.function.release),
                };
                self.text(value.format().name()).text(" ").text(&literal)
            }
            Operand::Pred(predicate) => {
                let kind = if predicate.is_float() { "floatpred(" } else { "intpred(" };
                self.text(kind).text(predicate.name()).text(")")
            }
            Operand::Block(block) => self.text("%bb.").short(block.0),
            Operand::Stack(slot) => self.stack_slot(*slot),
            Operand::Symbol(symbol) => {
                self.target_flags(&symbol.target_flags);
                let sigil = if symbol.kind == SymbolKind::Global { "@" } else { "&" };
                self.text(sigil).text(&respelled(&symbol.name)).offset(symbol.offset)
            }
            Operand::Data(address) => self
                .target_flags(&address.target_flags)
                .display(address.item)
                .offset(address.offset),
            Operand::Intrinsic(name) => self.text("intrinsic(@").text(name).text(")"),
            Operand::Mask(mask) => {
                self.text("shufflemask(").list(mask.iter(), |printer, &lane| {
                    if lane < 0 {
                        printer.text("undef")
                    } else {
                        printer.number(lane)
                    };
                });
                self.text(")")
            }
            Operand::Verbatim(text) => self.text(text),
        };
    }

    fn register(
        &mut self,
        reg: Reg,
        state: RegState,
        is_result: bool,
        shows_type: bool,
    ) -> &mut Self {
        let function = self.function;
        if state.marks != if is_result { Marks::DEF } else { Marks::empty() } {
            self.marks(state, is_result);
        }
        self.reg_name(reg);
        if let Some(index) = state.sub_register.checked_sub(1) {
            self.text(".").text(&function.sub_registers[usize::from(index)]);
        }
        let data = function.reg(reg);
        if function.is_virtual(reg) && (is_result || function.def(reg).is_none()) {
            match data.constraint {
                Some(constraint) => self.text(":").text(constraint.name()),
                None => self.text(":_"),
            };
        }
        if let Some(result) = state.tied_to {
            self.text("(tied-def ").number(result).text(")");
        }
        if shows_type && data.ty.is_some() { self.bracketed(data.ty) } else { self }
    }

    #[inline(never)]
    fn marks(&mut self, state: RegState, is_result: bool) {
        match (state.is_implicit(), state.is_def()) {
            (true, true) => self.text("implicit-def "),
            (true, false) => self.text("implicit "),
            (false, true) if !is_result => self.text("def "),
            (false, _) => self,
        };
        for (_, name) in Marks::PRINTED.iter().filter(|(mark, _)| state.marks.contains(*mark)) {
            self.text(name).text(" ");
        }
    }

    #[inline]
    pub(super) fn reg_name(&mut self, reg: Reg) -> &mut Self {
        let function = self.function;
        match &function.reg(reg).name {
            RegName::Numbered(number) => self.text("%").short(*number),
            RegName::Named(name) => self.text("%").text(name),
            RegName::Physical(name) => self.text("$").text(name),
        }
    }

    #[inline]
    fn bracketed(&mut self, ty: Ty) -> &mut Self {
        match ty {
            _ if ty.is_exactly(ty::P0) => self.text("(p0)"),
            _ if ty.is_exactly(ty::S64) => self.text("(s64)"),
            _ if ty.is_exactly(ty::S32) => self.text("(s32)"),
            _ => self.text("(").ty(ty).text(")"),
        }
    }

    fn ty(&mut self, ty: Ty) -> &mut Self {
        let ty = ty.in_release(self.function.release);
        match ty.scalar_kind() {
            Some(ScalarKind::Untyped) if ty.is_scalar() => self.text("s").short(ty.bits()),
            Some(kind) if ty.is_scalar() => self.text(kind.prefix()).short(ty.bits()),
            _ if ty.is_pointer() => self.text("p").short(ty.address_space()),
            _ if ty.is_fixed_vector() => {
                self.text("<").number(ty.lanes()).text(" x ").ty(ty.element()).text(">")
            }
            _ => self.display(ty),
        }
    }

    fn target_flags(&mut self, flags: &str) -> &mut Self {
        if flags.is_empty() { self } else { self.text("target-flags(").text(flags).text(") ") }
    }

    fn offset(&mut self, offset: i64) -> &mut Self {
        match offset {
            0 => self,
            _ => self.text(if offset < 0 { " - " } else { " + " }).number(offset.unsigned_abs()),
        }
    }

    fn stack_slot(&mut self, slot: StackSlot) -> &mut Self {
        let frame = &self.function.frame;
        let kind = if slot.is_fixed { "%fixed-stack." } else { "%stack." };
        self.text(kind).number(frame.printed_id(slot));
        match frame.get(slot).filter(|object| !object.name.is_empty()) {
            Some(object) => self.text(".").text(&object.name),
            None => self,
        }
    }

    fn memory_operand(&mut self, memory: &MemOperand) {
        self.text("(");
        let access = Access::NAMES.iter().filter(|(access, _)| memory.access.contains(*access));
        let mut target_flags = &*memory.target_flags;
        for &(access, name) in access {
            if access.intersects(Access::LOAD | Access::STORE) {
                self.word(std::mem::take(&mut target_flags));
            }
            self.word(name);
        }
        self.word(&memory.sync_scope);
        for ordering in [memory.ordering, memory.failure_ordering].into_iter().flatten() {
            self.word(ordering.name());
        }
        if memory.ty.is_some() {
            self.bracketed(memory.ty);
        } else {
            self.text("unknown-size");
        }
        self.pointee(memory);
        if !memory.ty.is_some() || memory.align() != u64::from(memory.ty.bytes()) {
            self.text(", align ").number(memory.align());
        }
        if memory.align() != memory.base_align.max(1) {
            self.text(", basealign ").number(memory.base_align);
        }
        self.text(&memory.aliasing);
        if let Some(range) = &memory.range {
            self.text(", !range ").text(&range.node);
        }
        if memory.address_space != 0 {
            self.text(", addrspace ").number(memory.address_space);
        }
        self.text(")");
    }

    fn word(&mut self, word: &str) {
        if !word.is_empty() {
            self.text(word).text(" ");
        }
    }

    fn pointee(&mut self, memory: &MemOperand) {
        if memory.base == Pointee::Unknown && memory.offset == 0 {
            return;
        }
        self.text(
            match (memory.access.contains(Access::LOAD), memory.access.contains(Access::STORE)) {
                (true, true) => " on ",
                (true, false) => " from ",
                (false, _) => " into ",
            },
        );
        match &memory.base {
            Pointee::Unknown => self.text("unknown-address"),
            Pointee::Stack(slot) => self.stack_slot(*slot),
            Pointee::Ir(text) if let Some(name) = text.strip_prefix("%ir.") => {
                self.text("%ir.").text(&respelled(name))
            }
            Pointee::Ir(text) if let Some(name) = text.strip_prefix('@') => {
                self.text("@").text(&respelled(name))
            }
            Pointee::Ir(text) | Pointee::Pseudo(text) => self.text(text),
        }
        .offset(memory.offset);
    }
}

/// Operands that must share a type show it once. This has a bit for the position of each other.
fn repeated_types(function: &Function, inst: &Inst) -> u32 {
    if inst.opcode == Opcode::Target || inst.opcode.is_variadic() {
        return 0;
    }
    let (mut repeated, mut shown) = (0, [false; 3]);
    for (position, slot) in inst.opcode.slots().enumerate() {
        if let Some(index) = slot.type_index()
            && function.ty(inst.reg(position)).is_some()
        {
            repeated |= u32::from(std::mem::replace(&mut shown[index], true)) << position;
        }
    }
    repeated
}
