//! Atomic accesses of 128 bits, which are selected here to instructions on pairs of registers.

use gisel_mir::edit::Editor;
use gisel_mir::mir::AtomicOrdering::*;
use gisel_mir::mir::ty::{I64, S128};
use gisel_mir::mir::{Inst, InstId, Opcode, Operand, Reg, RegClass, TargetOpcode, Ty};
use gisel_mir::{reg_class, target_opcode};
use gisel_passes::legalize::Root;

use crate::subtarget::feature;

pub fn access_pair(e: &mut Editor, root: &Root) -> Option<()> {
    let [value, address] = root.regs();
    let (memory, is_load) = (root.memory.first()?.clone(), root.opcode == Opcode::Load);
    let is_ordered = e.config.subtarget.has(feature::LSE2)
        && e.config.subtarget.has(feature::RCPC3)
        && memory.ordering == Some(if is_load { Acquire } else { Release });
    let opcode = match (is_load, is_ordered) {
        (true, true) => target_opcode!(LDIAPPX),
        (true, false) => target_opcode!(LDPXi),
        (false, true) => target_opcode!(STILPX),
        (false, false) => target_opcode!(STPXi),
    };
    let halves = if is_load { vec![e.new_reg(I64), e.new_reg(I64)] } else { e.unmerge(I64, value) };
    let (base, offset) = if is_ordered { (address, None) } else { scaled_offset(e, address) };
    let pair = halves.iter().map(|&half| if is_load { Operand::def(half) } else { half.into() });
    let access =
        e.insert(Inst::target(opcode, pair.chain([base.into()]).chain(offset)).with_memory(memory));
    if is_load {
        e.merge(value, &halves);
    }
    constrain_operands(e, access);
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
        Acquire => (target_opcode!(CASPAX), target_opcode!(CMP_SWAP_128_ACQUIRE)),
        Release => (target_opcode!(CASPLX), target_opcode!(CMP_SWAP_128_RELEASE)),
        AcqRel | SeqCst => (target_opcode!(CASPALX), target_opcode!(CMP_SWAP_128)),
        Unordered | Monotonic => (target_opcode!(CASPX), target_opcode!(CMP_SWAP_128_MONOTONIC)),
    };
    let inputs = [expected, new].map(|value| {
        let halves = [e.new_reg(I64), e.new_reg(I64)];
        e.unmerge_into(&halves, value);
        halves
    });
    let old = [e.new_reg(I64), e.new_reg(I64)];
    if e.config.subtarget.has(feature::LSE) {
        let [old_pair, expected, new] =
            [(); 3].map(|()| classed(e, S128, reg_class!(xseqpairsclass)));
        for (pair, [low, high]) in [expected, new].into_iter().zip(inputs) {
            let [even, odd] = ["%subreg.sube64", "%subreg.subo64"].map(Operand::verbatim);
            e.insert(Inst::target(
                target_opcode!(REG_SEQUENCE),
                [Operand::def(pair), low.into(), even, high.into(), odd],
            ));
        }
        let operands = [Operand::def(old_pair), expected.into(), new.into(), address.into()];
        let exchange = e.insert(Inst::target(casp, operands).with_memory(memory));
        e.extract(old[0], old_pair, 0);
        e.extract(old[1], old_pair, 64);
        constrain_operands(e, exchange);
    } else {
        let status = classed(e, Ty::NONE, reg_class!(gpr32common));
        let results = [old[0], old[1], status].map(Operand::def);
        let read = [&[address], inputs.as_flattened()].concat().into_iter().map(Operand::from);
        let exchange = e.target_inst(pseudo, results.into_iter().chain(read));
        let exchange = e.insert(exchange.with_memory(memory));
        // LLVM makes the status 64 bits wide, and then has to copy the real one to it.
        let wide_status = classed(e, Ty::NONE, reg_class!(gpr64));
        e.copy(wide_status, status);
        old.into_iter().for_each(|half| _ = e.constrain(half, reg_class!(gpr64common)));
        constrain_operands(e, exchange);
    }
    e.merge(result, &old);
    Some(())
}

fn classed(e: &mut Editor, ty: Ty, class: RegClass) -> Reg {
    let reg = e.new_reg(ty);
    e.constrain(reg, class);
    reg
}

/// Gives each register the class that the instruction takes there.
fn constrain_operands(e: &mut Editor, id: InstId) {
    let operands = e[id].target_opcode().map_or(&[][..], TargetOpcode::operands);
    for (position, info) in operands.iter().enumerate() {
        let (reg, Some(class)) = (e[id].reg(position), info.class) else { continue };
        let before = e.reg(reg).constraint;
        e.constrain(reg, class);
        // With a new class a register is another to CSE, so its definition and users have changed.
        if e.reg(reg).constraint != before {
            let changed: Vec<_> = e.def(reg).into_iter().chain(e.users(reg)).collect();
            changed.into_iter().for_each(|id| e.touch(id));
        }
    }
}
