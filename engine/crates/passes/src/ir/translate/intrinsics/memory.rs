//! The intrinsics that copy or fill memory, or speak of the stack.

use gisel_mir::config::Os;
use gisel_mir::mir::ty::{I64, S8};
use gisel_mir::mir::{Access, Inst, Opcode, Operand, Position, Reg, Ty};
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;

use super::Translator;
use crate::ir::syntax::{Call, Instruction, Value};
use crate::ir::translate::blocks::ENTRY;

impl<'t> Translator<'t> {
    pub(super) fn lifetime(&mut self, name: &str, pointer: &'t Value) {
        let object =
            self.scope.underlying(pointer).local().filter(|_| self.optimizes || self.is_literal);
        if let Some(slot) = object.and_then(|name| self.static_slot(name)) {
            let marker = if name.ends_with("start") {
                target_opcode!(LIFETIME_START)
            } else {
                target_opcode!(LIFETIME_END)
            };
            self.e.insert(Inst::target(marker, [Operand::Stack(slot)]));
        }
    }

    pub(super) fn memory_call(&mut self, it: &Instruction, call: &Call, name: &str) -> Parsed<()> {
        let (destination, source, size) = (&it.operands[0], &it.operands[1], &it.operands[2]);
        if source.is_undef_or_poison() && !self.is_literal {
            return Ok(());
        }
        let opcode = Opcode::named(&format!("G_{}", name.replace('.', "_").to_ascii_uppercase()))
            .unwrap_or(Opcode::Memcpy);
        let mut regs: Vec<Reg> = self.each_reg(&it.operands[..3])?;
        if self.e.ty(regs[2]).is_scalar() && self.e.ty(regs[2]) != I64 {
            regs[2] = self.e.resize(Opcode::Zext, I64, regs[2]);
        }
        let is_tail = (!name.ends_with("inline"))
            .then(|| Operand::Imm(matches!(&*call.tail, "tail" | "musttail").into()));
        let mut inst = Inst::new(opcode, regs.into_iter().map(Operand::from).chain(is_tail));
        let is_volatile = it.operands.last().and_then(Value::int).is_some_and(|it| it.is_one());
        let volatile = if is_volatile { Access::VOLATILE } else { Access::empty() };
        let align = |position: usize| call.arguments[position].align.unwrap_or(1);
        inst.memory.push(self.memory_operand(
            it,
            destination,
            Access::STORE | volatile,
            S8,
            align(0),
        ));
        if !name.starts_with("memset") {
            let mut access = Access::LOAD | volatile;
            access.set(
                Access::INVARIANT | Access::DEREFERENCEABLE,
                size.int().is_some() && self.is_constant_memory(source),
            );
            inst.memory.push(self.memory_operand(it, source, access, S8, align(1)));
        }
        self.e.insert(inst);
        Ok(())
    }

    pub(super) fn start_variable_arguments(
        &mut self,
        it: &Instruction,
        list: &'t Value,
    ) -> Parsed<()> {
        let ty = Ty::scalar(self.target.abi().va_list_bits());
        let align = self.scope.known_alignment(list, self.stack_rules());
        let memory = self.memory_operand(it, list, Access::STORE, ty, align);
        let list = self.reg(list)?;
        self.e.insert(Inst::new(Opcode::Vastart, [list.into()]).with_memory(memory));
        Ok(())
    }

    /// `llvm.localescape`: a symbol for the offset of each of some stack objects.
    pub(super) fn escape(&mut self, objects: &[Value]) {
        let position = self.e.position();
        for (object, number) in objects.iter().zip(0..) {
            let Some(slot) = object.local().and_then(|name| self.static_slot(name)) else {
                continue;
            };
            let prefix = if self.e.config.subtarget.os == Os::Darwin { "L" } else { ".L" };
            let symbol = format!("<mcsymbol {prefix}{}$frame_escape_{number}>", self.e.name);
            let operands = [Operand::verbatim(symbol), Operand::Stack(slot)];
            let first = self.e.insts_in(ENTRY).next();
            self.e.move_to(Position { block: ENTRY, next: first });
            let escape = self.e.insert(Inst::target(target_opcode!(LOCAL_ESCAPE), operands));
            self.prologue.0.get_or_insert(escape);
        }
        self.e.move_to(position);
    }
}
