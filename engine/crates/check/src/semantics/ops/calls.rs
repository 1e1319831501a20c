//! Copies, physical registers, branches, and what the outside sees of calls and returns.

use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{Reg, Traits, Ty};

use super::{Operation, Results};
use crate::semantics::machine::{Event, Machine, register_family};
use crate::semantics::notation::holds_float;
use crate::semantics::value::{Lane, Value, reshape, total_bits};

/// The event of leaving the function.
pub const RETURN: &str = "return";

impl<'t> Machine<'t> {
    pub(super) fn transfer(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (inst, [to, from]) = (operation.inst, operation.inst.regs());
        match (operation.opcode, &operation.args[..], &operation.types[..]) {
            (Copy, [value], &[ty]) => return Some(vec![self.resize(value.clone(), ty)?]),
            (Copy, [value], []) => {
                self.float_registers.extend(holds_float(self.function, from).then_some(to));
                self.set_physical(to, value.clone());
            }
            (Copy, [], &[ty]) => return Some(vec![self.get_physical(from, ty, to)?]),
            (Copy, [], []) => {
                let value = self.held(from)?;
                self.set_physical(to, value);
            }
            (Br, ..) => self.branch(operation, Lane::defined(self.terms.truth(true)))?,
            (Brcond, [condition], _) => self.branch(operation, condition[0])?,
            (InvokeRegionStart, ..) => {}
            (Target, ..)
                if inst.has(Traits::DEBUG) || inst.mnemonic().starts_with("ADJCALLSTACK") => {}
            (Target, ..) if inst.mnemonic().starts_with("RET") => {
                let args = self.physical_args(operation);
                self.record(RETURN.into(), args);
            }
            (Target, ..) => self.library_call(operation)?,
            _ => return None,
        }
        Some(Vec::new())
    }

    fn branch(&mut self, operation: &Operation<'t>, condition: Lane<'t>) -> Option<()> {
        let target = self.destination.like(operation.inst.blocks().next()?.0.into());
        let (reached, condition) = ((!self.destination).is_zero(), self.settle(vec![condition])[0]);
        self.undefined_if(reached & condition.poison, "it branches on poison");
        self.destination = (reached & condition.bits.bit(0)).pick(target, self.destination);
        Some(())
    }

    /// Writing a part of a register clears the rest.
    fn resize(&self, mut value: Value<'t>, ty: Ty) -> Option<Value<'t>> {
        if let Some(missing @ 1..) = ty.bits().checked_sub(total_bits(&value)) {
            value.push(Lane::defined(self.terms.int(missing, 0)));
        }
        reshape(&value, ty)
    }

    pub(super) fn set_physical(&mut self, reg: Reg, value: Value<'t>) {
        self.physical.insert(register_family(self.function, reg), (reg, value));
    }

    /// What the code, or else its caller, put in a physical register.
    pub(super) fn held(&self, reg: Reg) -> Option<Value<'t>> {
        let family = register_family(self.function, reg);
        let written = self.physical.get(&family).map(|(_, value)| value.clone());
        match family.as_str() {
            "xzr" => Some(vec![Lane::defined(self.terms.int(64, 0))]),
            _ => written.or_else(|| self.world.live_in(&family).filter(|_| self.events.is_empty())),
        }
    }

    /// A register that nothing is known of is an input, named after the `copy` made of it.
    fn get_physical(&mut self, reg: Reg, ty: Ty, copy: Reg) -> Option<Value<'t>> {
        if let Some(value) = self.held(reg) {
            return self.resize(value, ty);
        }
        let name = match self.events.len() {
            0 => self.name(reg),
            calls => format!("{} after call {calls}", self.name(reg)),
        };
        Some(self.world.input(&name, ty, holds_float(self.function, copy)))
    }

    fn physical_args(&mut self, operation: &Operation<'t>) -> Vec<(Reg, Value<'t>)> {
        let physical = operation.inst.sources().filter(|&reg| !self.function.is_virtual(reg));
        let held: Vec<_> = physical.filter_map(|reg| Some((reg, self.held(reg)?))).collect();
        held.into_iter().map(|(reg, value)| (reg, self.read(value))).collect()
    }

    /// An instruction whose effect is unknown. It sees its operands and all memory, and leaves
    /// its results and all memory as new inputs.
    pub(super) fn event(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let virtuals = operation.inst.sources().filter(|&reg| self.function.is_virtual(reg));
        let mut args: Vec<_> = virtuals.zip(operation.args.iter().cloned()).collect();
        args.extend(self.physical_args(operation));
        let what = match operation.opcode {
            Memcpy | Memmove | Memset | Bzero => {
                return self.block_event(operation.opcode, args).map(|()| Vec::new());
            }
            _ => operation.describe(),
        };
        self.record(what, args);
        if operation.inst.has(Traits::CALL) {
            self.physical.clear();
        }
        let result = |(position, &ty): (usize, &Ty)| {
            let name = format!("result {position} of call {}", self.events.len());
            self.world.input(&name, ty, false)
        };
        Some(operation.types.iter().enumerate().map(result).collect())
    }

    /// A copy or fill too long to follow, which is the same event as an opcode or as a call.
    pub(super) fn block_event(
        &mut self,
        opcode: gisel_mir::mir::Opcode,
        mut args: Vec<(Reg, Value<'t>)>,
    ) -> Option<()> {
        if opcode == Bzero {
            args.insert(1.min(args.len()), (Reg::NONE, vec![Lane::defined(self.terms.int(8, 0))]));
        }
        let fills = matches!(opcode, Memset | Bzero);
        for (position, (_, value)) in args.iter_mut().enumerate() {
            let width = if fills && position == 1 { 8 } else { 64 };
            *value = vec![value.first()?.map(|bits| bits.zext(width))];
        }
        self.record(if fills { Memset } else { opcode }.name().into(), args);
        Some(())
    }

    pub fn record(&mut self, what: String, args: Vec<(Reg, Value<'t>)>) {
        self.events.push(Event { what, args, memory: std::mem::take(&mut self.memory) });
    }
}
