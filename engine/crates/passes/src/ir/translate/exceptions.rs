//! Calls that may unwind, and the blocks that they unwind to.

use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::{Inst, Name, Opcode, Operand, Ty};
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;

use super::{Translator, refuse};
use crate::ir::syntax::{Call, Instruction, Kind, Value};

pub fn refuse_resume<T>() -> Parsed<T> {
    let message = "GlobalISel cannot translate resume, which an earlier pass makes a call";
    let help = "without -start-before=irtranslator, gisel runs that pass";
    Err(Diagnostic::warning(message).with_help(help).into())
}

impl<'t> Translator<'t> {
    /// The table of the unwinder names the code between two labels. They have no names until then.
    fn label_for_unwinder(&mut self) {
        let symbol = Operand::verbatim("<mcsymbol >");
        self.e.insert(Inst::target(target_opcode!(EH_LABEL), [symbol]));
    }

    pub(super) fn invoke(&mut self, it: &'t Instruction, call: &'t Call) -> Parsed<()> {
        if it.callee().is_some_and(|name| name.starts_with("llvm."))
            || call.bundle("deopt").is_some()
        {
            return refuse("an invoke of an intrinsic or with deopt, as GlobalISel does not", None);
        }
        self.e.insert(Inst::new(Opcode::InvokeRegionStart, []));
        self.label_for_unwinder();
        self.call(it, call, &[])?;
        self.label_for_unwinder();
        self.link(self.here(), &[self.edge(0), self.edge(1)]);
        self.jump(self.successor(0));
        Ok(())
    }

    pub(super) fn landing_pad(&mut self, it: &Instruction) -> Parsed<()> {
        for clause in it.operands.iter().rev() {
            match &clause.kind {
                Kind::Members(types) => types.iter().for_each(|it| _ = self.type_number(it)),
                _ if clause.ty.is_aggregate() => {}
                _ => _ = self.type_number(clause),
            }
        }
        let leaves = it.ty.leaves();
        let [(pointer, _), _] = leaves[..] else {
            return refuse("a landing pad that gives other than a pointer and a number", None);
        };
        self.label_for_unwinder();
        // Nothing reads this.
        self.e.undef(Ty::scalar(8 * it.ty.size() as u32));
        let registers =
            self.target.translation().exception_registers().map(|it| self.e.physical(it));
        let live_ins = registers.map(|it| (it, Name::default()));
        self.e.change_block(self.here(), |block| block.live_ins.extend(live_ins));
        let results = self.results(it);
        self.e.copy(results[0], registers[0]);
        let selector = self.e.copy(pointer.ty(), registers[1]);
        self.e.cast(results[1], selector);
        Ok(())
    }

    /// The number that the unwinder gives a landing pad for an exception of this type.
    pub(super) fn type_number(&mut self, type_info: &Value) -> i64 {
        let next = self.caught_types.len() as i64 + 1;
        *self.caught_types.entry(type_info.clone()).or_insert(next)
    }
}
