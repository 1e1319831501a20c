//! Physical registers that are read before anything has set them, which llc's verifier refuses.

use crate::diag::Diagnostic;
use crate::mir::{Function, Inst, Marks, Operand, Reg, Traits};

/// A set of general and vector registers, whatever part of each is meant. Those from `$x16` on are
/// left out, since a system may reserve them.
type Units = u64;

/// A warning on the first such read, if the function says that it tracks liveness.
pub fn first_unset_read(function: &Function) -> Option<Diagnostic> {
    if !function.properties.tracks_liveness || function.properties.failed_isel {
        return None;
    }
    let by_reg: Vec<Units> =
        function.regs().map(|reg| function.physical_name(reg).map_or(0, units_of)).collect();
    let units = |reg: Reg| by_reg[reg.index()];
    function.blocks().iter().find_map(|&block| {
        let live_ins = function.block(block).live_ins.iter();
        let mut set = live_ins.fold(0, |set, (reg, _)| set | units(*reg));
        let insts = function.insts_in(block).map(|id| &function[id]);
        let is_physical = |it: &Operand| it.as_reg().is_some_and(|reg| units(reg) != 0);
        let physical =
            insts.filter(|it| !it.opcode.is_generic() && it.operands.iter().any(is_physical));
        for inst in physical.filter(|inst| !inst.has(Traits::DEBUG)) {
            let is_unset = |reg: &Reg| {
                let wanted = units(*reg);
                wanted != 0 && wanted & set == 0
            };
            if let Some(reg) = reads(inst).find(is_unset) {
                let name = &function.reg(reg).name;
                let warning = Diagnostic::warning(format!("{name} is read before it is set"));
                return Some(
                    warning.with_help("list it under the block's 'liveins:'").at(inst.span),
                );
            }
            let written = inst.operands.iter().filter(|it| it.is_def()).filter_map(Operand::as_reg);
            set = written.fold(set, |set, reg| set | units(reg));
        }
        None
    })
}

fn reads(inst: &Inst) -> impl Iterator<Item = Reg> {
    inst.operands.iter().filter_map(|operand| match *operand {
        Operand::Reg(reg, state) if !state.marks.intersects(Marks::DEF | Marks::UNDEF) => Some(reg),
        _ => None,
    })
}

fn units_of(name: &str) -> Units {
    let unit = |part: &str| {
        let (kind, number) = part.split_at_checked(1)?;
        match (kind, number.parse::<u32>().ok()?) {
            ("w" | "x", number @ ..=15) => Some(1 << number),
            ("b" | "h" | "s" | "d" | "q" | "z", number @ ..=31) => Some(1 << (32 + number)),
            _ => None,
        }
    };
    name.split('_').filter_map(unit).fold(0, |all, unit: Units| all | unit)
}
