//! Atomic accesses of 128 bits, which are selected here to instructions on pairs of registers.

use gisel_mir::edit::Editor;
use gisel_mir::mir::AtomicOrdering::*;
use gisel_mir::mir::ty::{S64, S128};
use gisel_mir::mir::{Inst, Marks, Opcode, Operand, Reg, RegState, Ty};
use gisel_passes::legalize::Root;

use super::constrain;
use crate::subtarget::feature;

pub fn access_pair(e: &mut Editor, root: &Root) -> Option<()> {
    let [value, address] = root.regs();
    let (memory, is_load) = (root.memory.first()?.clone(), root.opcode == Opcode::Load);
    let is_ordered = e.config.subtarget.has(feature::LSE2)
        && e.config.subtarget.has(feature::RCPC3)
        && memory.ordering == Some(if is_load { Acquire } else { Release });
    let mnemonic = match (is_load, is_ordered) {
        (true, true) => "LDIAPPX",
        (true, false) => "LDPXi",
        (false, true) => "STILPX",
        (false, false) => "STPXi",
    };
    let halves = if is_load { vec![e.new_reg(S64), e.new_reg(S64)] } else { e.unmerge(S64, value) };
    let (base, offset) = if is_ordered { (address, None) } else { scaled_offset(e, address) };
    let pair = halves.iter().map(|&half| if is_load { Operand::def(half) } else { half.into() });
    e.insert(Inst::target(mnemonic, pair.chain([base.into()]).chain(offset)).with_memory(memory));
    if is_load {
        e.merge(value, &halves);
    }
    halves.iter().for_each(|&half| constrain_and_revisit(e, half, "gpr64"));
    constrain_and_revisit(e, base, "gpr64sp");
    Some(())
}

/// A base, and an offset from it in units of 8 bytes that fits in 7 bits.
fn scaled_offset(e: &Editor, address: Reg) -> (Reg, Option<Operand>) {
    let sum = e.def_inst(address).filter(|def| def.opcode == Opcode::PtrAdd);
    let parts = sum.and_then(|sum| Some((sum.reg(1), e.direct_constant(sum.reg(2))?.to_i64()?)));
    let fits = |&(_, offset): &(Reg, i64)| offset % 8 == 0 && (-512..512).contains(&offset);
    let (base, offset) = parts.filter(fits).unwrap_or((address, 0));
    (base, Some(Operand::Imm(offset / 8)))
}

pub fn exchange_pair(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, address, expected, new] = root.regs();
    let memory = root.memory.first()?.clone();
    let (casp, pseudo) = match memory.merged_ordering()? {
        Acquire => ("CASPAX", "CMP_SWAP_128_ACQUIRE"),
        Release => ("CASPLX", "CMP_SWAP_128_RELEASE"),
        AcqRel | SeqCst => ("CASPALX", "CMP_SWAP_128"),
        Unordered | Monotonic => ("CASPX", "CMP_SWAP_128_MONOTONIC"),
    };
    let inputs = [expected, new].map(|value| {
        let halves = [e.new_reg(S64), e.new_reg(S64)];
        e.unmerge_into(&halves, value);
        halves
    });
    let old = [e.new_reg(S64), e.new_reg(S64)];
    if e.config.subtarget.has(feature::LSE) {
        let [old_pair, expected, new] = [(); 3].map(|()| classed(e, S128, "xseqpairsclass"));
        for (pair, [low, high]) in [expected, new].into_iter().zip(inputs) {
            let [even, odd] =
                ["%subreg.sube64", "%subreg.subo64"].map(|it| Operand::Verbatim(it.into()));
            e.insert(Inst::target(
                "REG_SEQUENCE",
                [Operand::def(pair), low.into(), even, high.into(), odd],
            ));
        }
        let operands = [Operand::def(old_pair), expected.into(), new.into(), address.into()];
        e.insert(Inst::target(casp, operands).with_memory(memory));
        e.extract(old[0], old_pair, 0);
        e.extract(old[1], old_pair, 64);
        constrain_and_revisit(e, address, "gpr64sp");
    } else {
        let status = classed(e, Ty::NONE, "gpr32common");
        let clobbered = [old[0], old[1], status]
            .map(|it| Operand::Reg(it, RegState::marked(Marks::DEF | Marks::EARLY_CLOBBER)));
        let read = [&[address], inputs.as_flattened()].concat();
        e.insert(
            Inst::target(pseudo, clobbered.into_iter().chain(read.iter().map(|&it| it.into())))
                .with_memory(memory),
        );
        // LLVM makes the status 64 bits wide, and then has to copy the real one to it.
        let wide_status = classed(e, Ty::NONE, "gpr64");
        e.copy(wide_status, status);
        old.into_iter().for_each(|half| constrain(e, half, "gpr64common"));
        read.into_iter().for_each(|reg| constrain_and_revisit(e, reg, "gpr64"));
    }
    e.merge(result, &old);
    Some(())
}

fn classed(e: &mut Editor, ty: Ty, class: &str) -> Reg {
    let reg = e.new_reg(ty);
    constrain(e, reg, class);
    reg
}

/// With a new class a register is another to CSE, so its definition and its users have changed.
fn constrain_and_revisit(e: &mut Editor, reg: Reg, class: &str) {
    let before = e.reg(reg).class.clone();
    constrain(e, reg, class);
    if e.reg(reg).class != before {
        e.def(reg)
            .into_iter()
            .chain(e.users(reg))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| e.touch(id));
    }
}
