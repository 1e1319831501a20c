//! Copies, branches, calls and returns.

use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{Inst, Marks, Name, Operand, Reg, Symbol, SymbolKind, Traits};

use super::libcalls::is_library_function;
use super::{Operation, Results};
use crate::semantics::Reading;
use crate::semantics::event::{EventKind, NamedRegister};
use crate::semantics::machine::Machine;
use crate::semantics::notation::reading_of;
use crate::semantics::registers::Physical;
use crate::semantics::value::{Lane, Value, reshape};

/// What a callee may promise, which would let a call be moved or left out.
const CALLEE_PROMISES: [&str; 7] =
    ["memory", "readnone", "readonly", "writeonly", "argmemonly", "willreturn", "speculatable"];

impl<'t> Machine<'t> {
    pub(super) fn transfer(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (inst, mnemonic) = (operation.inst, operation.inst.mnemonic());
        match (operation.opcode, &operation.args[..]) {
            (Copy, _) => return self.copy(operation),
            (Br, _) => self.branch(operation, Lane::defined(self.terms.truth(true)))?,
            (Brcond, [condition]) => self.branch(operation, condition[0])?,
            (Brindirect, [target]) => self.jump_to(target[0]),
            (Brjt, [table, index]) => {
                let target =
                    self.table_entry(inst.operands.get(1)?, table[0].bits, index[0].bits)?;
                self.jump_to(Lane::made_from(target, [table[0], index[0]]));
            }
            (InvokeRegionStart, _) => {}
            (Trap, _) => self.record(EventKind::Trap, Vec::new(), Vec::new()),
            _ if inst.has(Traits::DEBUG) || mnemonic.starts_with("ADJCALLSTACK") => {}
            _ if matches!(mnemonic, "RET" | "RET_ReallyLR") => {
                let operands = operation.args.iter().map(|it| ("the result", it.clone())).collect();
                let registers = self.named_registers(operation)?;
                self.record(EventKind::Return, operands, registers);
            }
            _ if matches!(mnemonic, "BL" | "BLR" | "BLRNoIP") => self.call(operation)?,
            _ if mnemonic.starts_with("TCRETURN") && operation.imm() == Some(0) => {
                self.call(operation)?;
                self.record(EventKind::TailReturn, Vec::new(), Vec::new());
            }
            _ => return None,
        }
        Some(Vec::new())
    }

    fn copy(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (function, [to, from]) = (self.function, operation.inst.regs());
        let physical = |reg| Physical::of(function, reg);
        let reading = reading_of(function, if function.is_virtual(to) { to } else { from });
        match (&operation.args[..], &operation.types[..]) {
            ([value], &[ty])
                if function.reg(to).class().is_some() && !has_subregister(operation.inst) =>
            {
                Some(vec![reshape(&self.widened(from, value.clone(), ty.bits())?, ty)?])
            }
            ([value], &[ty]) => Some(vec![reshape(&self.resize(value.clone(), ty.bits())?, ty)?]),
            ([], &[ty]) => Some(vec![reshape(&self.held_as(&physical(from)?, ty, reading)?, ty)?]),
            (source, _) => {
                let register = physical(to).filter(Physical::is_plain)?;
                let value =
                    source.first().cloned().or_else(|| Some(self.held(&physical(from)?)?.value))?;
                self.registers.write(register, value, reading);
                Some(Vec::new())
            }
        }
    }

    pub(super) fn branch(&mut self, operation: &Operation<'t>, condition: Lane<'t>) -> Option<()> {
        let target = self.destination.like(operation.inst.blocks().next()?.0.into());
        let reached = self.falls_through();
        let [condition, again] = [condition; 2].map(|lane| self.settle(vec![lane])[0]);
        self.undefined_if(reached & condition.poison, "it branches on poison");
        self.undefined_if(reached & (condition.bits ^ again.bits).bit(0), "it branches on undef");
        let is_taken = reached & self.world.placed(condition.bits.bit(0));
        self.destination = is_taken.pick(target, self.destination);
        Some(())
    }

    /// The physical registers that an instruction reads.
    pub(super) fn named_registers(
        &mut self,
        operation: &Operation<'t>,
    ) -> Option<Vec<NamedRegister<'t>>> {
        let function = self.function;
        let read = operation.inst.operands.iter().filter_map(|operand| match operand {
            Operand::Reg(reg, state) if !state.marks.intersects(Marks::DEF | Marks::UNDEF) => {
                Some(*reg)
            }
            _ => None,
        });
        let read = read.filter(|&reg| !function.is_virtual(reg) && reg != Reg::NONE);
        read.map(|reg| self.held(&Physical::of(function, reg)?)).collect()
    }

    fn call(&mut self, operation: &Operation<'t>) -> Option<()> {
        let mut registers = self.named_registers(operation)?;
        let callee: Value<'t> = match operation.inst.operands.first()? {
            Operand::Symbol(symbol) if symbol.kind == SymbolKind::External => {
                if self.library_call(operation, &symbol.name, &registers).is_some() {
                    return Some(());
                }
                // It may stand for an instruction, as those for atomic operations do.
                self.doubt(format!("gisel does not implement the meaning of {}", symbol.name));
                vec![Lane::defined(self.symbol_address(symbol, 64))]
            }
            Operand::Symbol(symbol) => {
                self.doubt_callee(symbol);
                vec![Lane::defined(self.symbol_address(symbol, 64))]
            }
            Operand::Reg(reg, _) if self.function.is_virtual(*reg) => {
                operation.args.first()?.clone()
            }
            _ => Some(&mut registers).filter(|it| !it.is_empty())?.remove(0).value,
        };
        let callee = self.settle(callee);
        self.undefined_if(callee[0].poison, "it calls poison");
        let mask = operation.inst.operands.iter().find_map(|operand| match operand {
            Operand::Verbatim(mask) => Some(Name::clone(mask)),
            _ => None,
        });
        let mask: Name = mask.unwrap_or_default();
        let virtuals = operation.args.iter().skip(operation.inst.symbol(0).is_none().into());
        let operands = virtuals.map(|it| ("an operand", it.clone()));
        let operands = [("the callee", callee)].into_iter().chain(operands).collect();
        let first_argument = registers.iter().find(|it| it.register.family == "x0").cloned();
        let callee = operation.inst.symbol(0).map(|symbol| symbol.name.clone());
        self.record(EventKind::Call { mask: mask.clone(), callee }, operands, registers);
        self.registers.pass_call(&mask, self.memory.calls);
        if let Some(kept) = first_argument.filter(|_| mask.ends_with("thisreturn")) {
            self.registers.write(kept.register, kept.value, Reading::Integer);
        }
        Some(())
    }

    fn doubt_callee(&mut self, callee: &Symbol) {
        let (name, declared) = (&callee.name, self.function.module.globals.get(&callee.name));
        let promise =
            CALLEE_PROMISES.iter().find(|key| declared.is_some_and(|it| it.attributes.has(key)));
        if let Some(promise) = promise {
            self.doubt(format!("gisel does not use what @{name} promises by '{promise}'"));
        } else if is_library_function(name) || *name == self.function.name {
            self.doubt(format!("gisel does not use what is known of @{name}"));
        }
    }
}

fn has_subregister(copy: &Inst) -> bool {
    matches!(copy.operands.get(1), Some(Operand::Reg(_, state)) if state.sub_register != 0)
}
