//! How llc wants the types and numbers of one instruction to relate, opcode by opcode.

use std::ops::RangeInclusive;

use super::shape::mismatch;
use super::{Checked, memory, vectors};
use crate::diag::Diagnostic;
use crate::mir::{DataItem, Function, Inst, Opcode, Operand, RegName, Ty, physical_bits};

pub fn check(function: &Function, inst: &Inst) -> Checked {
    use Opcode::*;
    let types = inst.regs::<4>().map(|reg| function.ty(reg));
    let [result, first, second, third] = types;
    match inst.opcode {
        Copy => copy(function, inst)?,
        Phi => phi(function, inst)?,
        Constant | Fconstant => constant(inst, result)?,
        Anyext | Sext | Zext | Fpext | StrictFpext => resize(inst, result, first, "wider")?,
        Trunc | Fptrunc | StrictFptrunc | TruncSsatS | TruncSsatU | TruncUsatU => {
            resize(inst, first, result, "narrower")?;
        }
        Bitcast | Ptrtoint | Inttoptr | AddrspaceCast => cast(inst, result, first)?,
        Load | Sextload | Zextload | Fpextload | Store | Fptruncstore => {
            memory::access(inst, result, first)?
        }
        Memcpy | MemcpyInline | Memmove | Memset | MemsetInline | Bzero => {
            memory::range(inst, result, first)?
        }
        MergeValues | UnmergeValues | BuildVector | BuildVectorTrunc | ConcatVectors => {
            vectors::parts(function, inst)?;
        }
        ShuffleVector => vectors::shuffle(inst, result, first)?,
        ExtractVectorElt => vectors::lane(inst, first, result, second)?,
        InsertVectorElt => vectors::lane(inst, first, second, third)?,
        ExtractSubvector => vectors::subvector(inst, first, result, 2)?,
        InsertSubvector => vectors::subvector(inst, first, second, 3)?,
        SplatVector | StepVector => vectors::scalable(inst, result, first)?,
        Extract => field(inst, first, result, 2)?,
        Insert => field(inst, result, second, 3)?,
        PtrAdd | Ptrmask => pointer_arithmetic(inst, result, second)?,
        Icmp | Fcmp | StrictFcmp | StrictFcmps => same_lanes(inst, result, third)?,
        Select if first.is_vector() => {
            let fits = first.same_shape(result);
            require!(inst, fits, "the condition {first} and the result {result} differ in lanes");
        }
        Shl | Lshr | Ashr | Rotl | Rotr if result.is_vector() != second.is_vector() => {
            same_lanes(inst, result, second)?;
        }
        Smin | Smax | Umin | Umax => no_pointers(inst, &[result])?,
        Scmp | Ucmp => {
            no_pointers(inst, &[result, first])?;
            same_lanes(inst, result, first)?;
            require!(inst, result.element_bits() > 1, "the result needs two bits, to hold -1");
        }
        IsFpclass => {
            no_pointers(inst, &[result, first])?;
            same_lanes(inst, result, first)?;
            number(inst, 2, "the set of classes", 0..=1023)?;
        }
        Lround | Llround => {
            require!(inst, !result.is_pointer() && !first.is_pointer(), "it cannot take pointers");
            same_lanes(inst, result, first)?;
        }
        Bswap => {
            let bits = result.element_bits();
            require!(inst, bits.is_multiple_of(16), "it needs a multiple of 16 bits, not {bits}");
        }
        Sbfx | Ubfx => require!(inst, !result.is_vector(), "it cannot take vectors"),
        SextInreg | AssertSext | AssertZext => {
            number(inst, 2, "the width", 1..=i64::from(result.element_bits()) - 1)?;
        }
        AssertAlign => require!(inst, inst.imm(2) > Some(0), "the alignment must be at least 1"),
        Vscale => require!(inst, inst.int().is_some_and(|it| !it.is_zero()), "it cannot take 0"),
        Ubsantrap => number(inst, 0, "the code", -128..=127)?,
        Prefetch => {
            pointer(inst, "the address", result)?;
            number(inst, 1, "the choice of read or write", 0..=1)?;
            number(inst, 2, "the locality", 0..=3)?;
            number(inst, 3, "the choice of cache", 0..=1)?;
        }
        DynStackalloc => {
            pointer(inst, "the result", result)?;
            require!(inst, first.is_scalar(), "the size must be a scalar, not {first}");
        }
        PtrauthGlobalValue => {
            require!(inst, first.is_pointer(), "the first operand must be a pointer in a register");
        }
        ConstantPool => table(inst, result, "%const.")?,
        JumpTable | Brjt => {
            table(inst, result, "%jump-table.")?;
            require!(inst, !second.is_pointer(), "the index cannot be a pointer");
        }
        Intrinsic
        | IntrinsicWSideEffects
        | IntrinsicConvergent
        | IntrinsicConvergentWSideEffects => {
            require!(inst, inst.intrinsic().is_some(), "the first operand must be intrinsic(@…)");
        }
        VecreduceSeqFadd | VecreduceSeqFmul => {
            require!(inst, result.is_scalar(), "the result must be a scalar, not {result}");
            require!(inst, first.is_scalar(), "the start must be a scalar, not {first}");
            require!(inst, second.is_vector(), "the second operand must be a vector, not {second}");
        }
        opcode if opcode.is_reduction() => {
            require!(inst, result.is_scalar(), "the result must be a scalar, not {result}");
        }
        _ => {}
    }
    Ok(())
}

pub fn same_lanes(inst: &Inst, a: Ty, b: Ty) -> Checked {
    require!(inst, a.same_shape(b), "{a} and {b} differ in lanes");
    Ok(())
}

pub fn no_pointers(inst: &Inst, types: &[Ty]) -> Checked {
    require!(inst, !types.iter().any(|ty| ty.holds_pointers()), "it cannot take pointers");
    Ok(())
}

pub fn pointer(inst: &Inst, role: &str, ty: Ty) -> Checked {
    require!(inst, ty.is_pointer(), "{role} must be a pointer, not {ty}");
    Ok(())
}

pub fn number(inst: &Inst, position: usize, role: &str, range: RangeInclusive<i64>) -> Checked {
    let is_within = inst.imm(position).is_some_and(|number| range.contains(&number));
    require!(inst, is_within, "{role} must be from {} to {}", range.start(), range.end());
    Ok(())
}

fn copy(function: &Function, inst: &Inst) -> Checked {
    let [to, from] = inst.regs().map(|reg| function.reg(reg));
    if to.ty.is_some() && from.ty.is_some() && to.ty != from.ty {
        return Err(mismatch(function, inst.opcode, inst.reg(0), inst.reg(1)));
    }
    let is_partial = |it: &Operand| matches!(it, Operand::Reg(_, state) if state.sub_register != 0);
    let [to_bits, from_bits] = [to, from].map(|reg| match &reg.name {
        RegName::Physical(name) => physical_bits(name).unwrap_or(0),
        _ if reg.ty.is_scalable() || reg.constraint.is_some() => 0,
        _ => reg.ty.bits(),
    });
    let is_known = to_bits != 0 && from_bits != 0 && (to.ty.is_some() || from.ty.is_some());
    require!(
        inst,
        to_bits == from_bits || !is_known || inst.operands.iter().any(is_partial),
        "both sides must be the same size, but {} has {to_bits} bits and {} has {from_bits}",
        to.name,
        from.name
    );
    Ok(())
}

fn phi(function: &Function, inst: &Inst) -> Checked {
    let (pairs, odd) = inst.operands[1..].as_chunks();
    let is_pair = |pair: &[Operand; 2]| matches!(pair, [Operand::Reg(..), Operand::Block(_)]);
    require!(inst, odd.is_empty() && pairs.iter().all(is_pair), "each value needs its %bb.N");
    match inst.sources().find(|&reg| function.ty(reg) != function.ty(inst.result())) {
        Some(other) => Err(mismatch(function, inst.opcode, inst.result(), other)),
        None => Ok(()),
    }
}

fn constant(inst: &Inst, result: Ty) -> Checked {
    require!(inst, !result.is_vector(), "a vector is made of constants with G_BUILD_VECTOR");
    let width = inst.int().map(|it| it.width()).or(inst.float().map(|it| it.format().width()));
    let bits = result.bits();
    require!(inst, width.is_none_or(|it| it == bits), "the constant must have {bits} bits");
    Ok(())
}

fn resize(inst: &Inst, wide: Ty, narrow: Ty, relation: &str) -> Checked {
    no_pointers(inst, &[wide, narrow])?;
    same_lanes(inst, wide, narrow)?;
    let is_wider = wide.element_bits() > narrow.element_bits();
    require!(inst, is_wider, "the result must be {relation} than the operand");
    Ok(())
}

fn cast(inst: &Inst, to: Ty, from: Ty) -> Checked {
    let pointers = (from.holds_pointers(), to.holds_pointers());
    let is_valid = match inst.opcode {
        Opcode::Bitcast => {
            let same_size = (to.bits(), to.is_scalable()) == (from.bits(), from.is_scalable());
            !to.is_exactly(from) && same_size && to.is_pointer() == from.is_pointer()
        }
        Opcode::Ptrtoint => to.same_shape(from) && pointers == (true, false),
        Opcode::Inttoptr => to.same_shape(from) && pointers == (false, true),
        _ => to.same_shape(from) && pointers == (true, true) && to != from,
    };
    require!(inst, is_valid, "it cannot turn {from} into {to}");
    Ok(())
}

/// llc looks only at where the field ends, so a negative offset can pass.
fn field(inst: &Inst, whole: Ty, part: Ty, position: usize) -> Checked {
    require!(inst, !whole.is_scalable() && !part.is_scalable(), "it cannot take scalable vectors");
    let offset = inst.imm(position).unwrap_or(0);
    let room = i64::from(whole.bits()) - i64::from(part.bits());
    let is_smaller = room > 0 || room < 0 && offset < 0 && inst.opcode == Opcode::Extract;
    require!(inst, is_smaller, "{part} must be smaller than {whole}");
    require!(inst, offset <= room, "{part} at bit {offset} is outside {whole}");
    Ok(())
}

fn pointer_arithmetic(inst: &Inst, pointer: Ty, amount: Ty) -> Checked {
    require!(inst, pointer.holds_pointers(), "the result must be a pointer, not {pointer}");
    require!(inst, !amount.holds_pointers(), "the second operand cannot be a pointer");
    if inst.opcode == Opcode::Ptrmask {
        return same_lanes(inst, pointer, amount);
    }
    // These two spaces have 32 bits by a data layout that MIR need not spell out.
    let is_width_known = !matches!(pointer.address_space(), 270 | 271);
    let bits = pointer.element_bits();
    let fits = amount.element_bits() == bits || !is_width_known;
    require!(inst, fits, "the offset must have {bits} bits, as the pointer has");
    Ok(())
}

fn table(inst: &Inst, address: Ty, prefix: &str) -> Checked {
    let is_named = match &inst.operands[1] {
        Operand::Data(it) => {
            matches!(it.item, DataItem::Constant(_)) == (inst.opcode == Opcode::ConstantPool)
        }
        // A bare body does not declare its tables.
        Operand::Verbatim(text) => text.contains(prefix),
        _ => false,
    };
    require!(inst, is_named, "it needs an operand such as {prefix}0");
    pointer(inst, "the address", address)
}
