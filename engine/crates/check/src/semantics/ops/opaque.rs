//! Instructions that have no meaning here. One is known only to do the same as its like.

use gisel_mir::mir::{Operand, Traits, Ty};

use super::{Operation, Results};
use crate::semantics::Reading;
use crate::semantics::event::EventKind;
use crate::semantics::machine::Machine;
use crate::semantics::registers::Physical;
use crate::semantics::term::{Op, Taint, Term};
use crate::semantics::value::{Lane, Value};
use crate::semantics::world::key_of;

/// The most lanes of results times lanes of operands.
const OPERANDS: usize = 1 << 16;

impl<'t> Machine<'t> {
    pub(super) fn opaque(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (function, inst) = (self.function, operation.inst);
        let defined = inst.operands.iter().filter(|it| it.is_def()).filter_map(Operand::as_reg);
        let defined = defined.filter(|&reg| !function.is_virtual(reg));
        let defined: Vec<_> =
            defined.map(|reg| Physical::of(function, reg)).collect::<Option<_>>()?;
        let types = defined.iter().map(|register| Ty::scalar(register.bits));
        let types: Vec<_> = operation.types.iter().copied().chain(types).collect();

        let acts = Traits::LOADS | Traits::STORES | Traits::EFFECT | Traits::CALL | Traits::STRICT;
        let mut results =
            match inst.has(acts | Traits::TERMINATOR) || defined.iter().any(|it| !it.is_plain()) {
                true => self.unknown_effect(operation, &types)?,
                false => self.unknown_function(operation, &types)?,
            };
        for (register, value) in defined.into_iter().zip(results.split_off(operation.types.len())) {
            self.registers.write(register, value, Reading::Integer);
        }
        Some(results)
    }

    /// It sees its operands and all memory, and leaves its results and all memory as new inputs.
    fn unknown_effect(&mut self, operation: &Operation<'t>, types: &[Ty]) -> Results<'t> {
        let operands = operation.args.iter().map(|value| ("an operand", value.clone())).collect();
        let registers = self.named_registers(operation)?;
        self.record(EventKind::Opaque(self.describe(operation)), operands, registers);
        if operation.inst.has(Traits::CALL) {
            self.registers.pass_call("", self.memory.calls);
        }
        let result = |(position, &ty): (usize, &Ty)| {
            let name = format!("result {position} of call {}", self.memory.calls);
            self.world.named(&name, ty, Reading::Integer, Taint::DEFECT | Taint::LATE)
        };
        Some(types.iter().enumerate().map(result).collect())
    }

    fn unknown_function(&mut self, operation: &Operation<'t>, types: &[Ty]) -> Results<'t> {
        let registers = self.named_registers(operation)?.into_iter().flat_map(|it| it.value);
        let lanes = operation.args.iter().flatten().copied().chain(registers);
        let args: Vec<Term> = lanes.flat_map(|lane| [lane.bits, lane.poison]).collect();
        if args.len() * types.iter().map(|ty| ty.lanes() as usize).sum::<usize>() > OPERANDS {
            return None;
        }
        let (what, terms) = (self.describe(operation), self.terms);
        let result = |(position, ty): (usize, &Ty)| -> Value<'t> {
            let part = |lane: u32, width: u32| {
                terms.apply(Op::Opaque(key_of((&what, position, lane, width))), &args, width)
            };
            let lane = |lane: u32| Lane::new(part(lane, ty.element_bits()), part(!lane, 1));
            (0..ty.lanes()).map(lane).collect()
        };
        let results: Vec<_> = types.iter().enumerate().map(result).collect();
        let name = operation.inst.intrinsic().unwrap_or(operation.inst.mnemonic());
        self.opaque.push(name.into());
        Some(results)
    }

    /// The mnemonic, and then all else that tells it from another, apart from the values that it reads.
    fn describe(&self, operation: &Operation<'t>) -> String {
        let inst = operation.inst;
        let operand = |operand: &Operand| match operand {
            Operand::Reg(reg, _) if self.function.is_virtual(*reg) => {
                self.function.ty(*reg).to_string()
            }
            Operand::Reg(reg, _) => self.name(*reg),
            Operand::Stack(slot) => format!("{:?}", self.function.frame.get(*slot).zip(Some(slot))),
            _ => format!("{operand:?}"),
        };
        let operands: Vec<_> = inst.operands.iter().map(operand).collect();
        let name = inst.intrinsic().unwrap_or(inst.mnemonic());
        format!("{name} {} {operands:?} {:?}", inst.flags, inst.memory)
    }
}
