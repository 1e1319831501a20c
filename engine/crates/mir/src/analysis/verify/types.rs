//! How the types of one instruction must relate, opcode by opcode.

use super::shape::mismatch;
use crate::diag::Diagnostic;
use crate::mir::{Function, Inst, Opcode, Operand, Reg, RegName, Traits, Ty, physical_bits};

/// Returns an error that names the opcode unless the condition holds.
macro_rules! require {
    ($inst:expr, $condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(Diagnostic::error(format!("{}: {}", $inst.opcode, format_args!($($message)*))));
        }
    };
}

type Checked = Result<(), Diagnostic>;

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
        Load | Sextload | Zextload | Store => memory_access(inst, result, first)?,
        MergeValues | UnmergeValues | BuildVector | BuildVectorTrunc | ConcatVectors => {
            parts(function, inst)?;
        }
        ShuffleVector | ExtractVectorElt | InsertVectorElt | ExtractSubvector | InsertSubvector
        | SplatVector => lanes(inst, types)?,
        PtrAdd | Ptrmask => {
            require!(inst, result.holds_pointers(), "the result must be a pointer, not {result}");
            require!(inst, !second.holds_pointers(), "the second operand cannot be a pointer");
            require!(inst, result.same_shape(second), "{result} and {second} differ in lanes");
            let bits = result.element_bits();
            let fits = inst.opcode == Ptrmask
                || bits != 64
                || result.address_space() != 0
                || second.element_bits() == bits;
            require!(inst, fits, "the offset must have {bits} bits, as the pointer has");
        }
        Icmp | Fcmp | StrictFcmp | StrictFcmps => {
            require!(inst, result.same_shape(third), "{result} and {third} differ in lanes");
            if inst.predicate().is_some_and(|it| it.is_float() == (inst.opcode == Icmp)) {
                let wanted = if inst.opcode == Icmp { "an intpred" } else { "a floatpred" };
                return Err(Diagnostic::warning(format!("{} should have {wanted}", inst.opcode)));
            }
        }
        Select => {
            let fits = !first.is_vector() || first.same_shape(result);
            require!(inst, fits, "the condition {first} and the result {result} differ in lanes");
        }
        Shl | Lshr | Ashr | Rotl | Rotr => {
            require!(inst, result.same_shape(second), "{result} and {second} differ in lanes");
        }
        Scmp | Ucmp | IsFpclass => {
            require!(inst, result.same_shape(first), "{result} and {first} differ in lanes");
        }
        SextInreg | AssertSext | AssertZext => {
            let (width, bits) = (inst.imm(2).unwrap_or(0), i64::from(result.element_bits()));
            require!(inst, (1..bits).contains(&width), "the width must be from 1 to {}", bits - 1);
        }
        Extract | Insert => {
            let (whole, part) =
                if inst.opcode == Extract { (first, result) } else { (result, second) };
            let offset = inst.imm(2).or(inst.imm(3)).unwrap_or(0);
            let room = i64::from(whole.bits()) - i64::from(part.bits());
            require!(inst, room > 0, "{part} must be smaller than {whole}");
            require!(
                inst,
                (0..=room).contains(&offset),
                "{part} at bit {offset} is outside {whole}"
            );
        }
        Memcpy | MemcpyInline | Memmove | Memset | Bzero => {
            let wanted = if inst.has(Traits::LOADS) { 2 } else { 1 };
            require!(inst, inst.memory.len() == wanted, "it needs {wanted} memory operand(s)");
            require!(inst, result.is_pointer(), "the destination must be a pointer, not {result}");
        }
        Intrinsic | IntrinsicWSideEffects => {
            require!(inst, inst.intrinsic().is_some(), "the first operand must be intrinsic(@…)");
        }
        opcode if opcode.name().starts_with("G_VECREDUCE") => {
            require!(inst, result.is_scalar(), "the result must be a scalar, not {result}");
        }
        _ => {}
    }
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
    require!(inst, !wide.holds_pointers() && !narrow.holds_pointers(), "it cannot take pointers");
    require!(inst, wide.same_shape(narrow), "{wide} and {narrow} differ in lanes");
    let is_wider = wide.element_bits() > narrow.element_bits();
    require!(inst, is_wider, "the result must be {relation} than the operand");
    Ok(())
}

fn cast(inst: &Inst, to: Ty, from: Ty) -> Checked {
    let is_valid = match inst.opcode {
        Opcode::Bitcast => {
            to != from && to.bits() == from.bits() && to.is_pointer() == from.is_pointer()
        }
        Opcode::Ptrtoint => to.same_shape(from) && from.holds_pointers() && !to.holds_pointers(),
        Opcode::Inttoptr => to.same_shape(from) && to.holds_pointers() && !from.holds_pointers(),
        _ => to.same_shape(from) && to.holds_pointers() && from.holds_pointers(),
    };
    require!(inst, is_valid, "it cannot turn {from} into {to}");
    Ok(())
}

fn memory_access(inst: &Inst, value: Ty, address: Ty) -> Checked {
    require!(inst, address.is_pointer(), "the address must be a pointer, not {address}");
    let [memory] = &inst.memory[..] else {
        let verb = if inst.opcode == Opcode::Store { "store" } else { "load" };
        let error = Diagnostic::error(format!("{} needs one memory operand", inst.opcode));
        return Err(error.with_help(format!("end the line with ':: ({verb} ({value}))'")));
    };
    let accessed = memory.ty;
    if matches!(inst.opcode, Opcode::Sextload | Opcode::Zextload) {
        require!(inst, accessed.bits() < value.bits(), "{value} must be wider than {accessed}");
    }
    require!(inst, accessed.bytes() <= value.bytes(), "{accessed} does not fit in {value}");
    Ok(())
}

fn parts(function: &Function, inst: &Inst) -> Checked {
    use Opcode::*;
    let size = |regs: &mut dyn Iterator<Item = Reg>| regs.count() as u64;
    let (whole, part, count) = match inst.opcode {
        UnmergeValues => (inst.reg(inst.result_count()), inst.result(), size(&mut inst.results())),
        _ => (inst.result(), inst.reg(1), size(&mut inst.sources())),
    };
    let (whole, part) = (function.ty(whole), function.ty(part));
    let is_valid = match inst.opcode {
        MergeValues => !whole.is_vector() && !part.is_vector(),
        BuildVector => whole.is_vector() && whole.element() == part,
        BuildVectorTrunc => {
            whole.is_vector() && !part.is_vector() && part.bits() > whole.element_bits()
        }
        ConcatVectors => {
            part.is_vector() && whole.element_bits() == part.element_bits() && count > 1
        }
        _ => whole.is_vector() || !part.is_vector(),
    };
    require!(inst, is_valid, "{part} cannot be the parts of {whole}");
    if matches!(inst.opcode, BuildVector | BuildVectorTrunc) {
        let lanes = whole.lanes();
        require!(inst, count == u64::from(lanes), "{whole} needs {lanes} operands, not {count}");
    } else {
        let fills = count * u64::from(part.bits()) == u64::from(whole.bits());
        require!(inst, fills, "{count} times {part} is not the size of {whole}");
    }
    Ok(())
}

fn lanes(inst: &Inst, [result, first, second, third]: [Ty; 4]) -> Checked {
    use Opcode::*;
    match inst.opcode {
        ShuffleVector => {
            let (mask, sources) = (inst.mask(), 2 * i64::from(first.lanes()));
            require!(
                inst,
                result.element() == first.element(),
                "{result} cannot come from {first}"
            );
            let lanes = result.lanes();
            require!(inst, mask.len() == lanes as usize, "the mask must have {lanes} entries");
            let outside = mask.iter().find(|&&lane| i64::from(lane) >= sources);
            require!(inst, outside.is_none(), "there is no lane {}", outside.unwrap_or(&0));
        }
        ExtractVectorElt | InsertVectorElt => {
            let (element, index) =
                if inst.opcode == InsertVectorElt { (second, third) } else { (result, second) };
            require!(inst, first.is_vector(), "the first operand must be a vector, not {first}");
            require!(inst, !element.is_vector(), "a lane cannot be {element}");
            require!(
                inst,
                index.is_scalar() && index.bits() == 64,
                "the index must be s64, not {index}"
            );
        }
        ExtractSubvector | InsertSubvector => {
            let (whole, part) =
                if inst.opcode == InsertSubvector { (first, second) } else { (first, result) };
            let is_part =
                whole.is_vector() && part.is_vector() && whole.element() == part.element();
            require!(inst, is_part, "{part} cannot be a part of {whole}");
            let start = inst.imm(2).or(inst.imm(3)).unwrap_or(0);
            let room = i64::from(whole.lanes()) - i64::from(part.lanes());
            let fits = (0..=room).contains(&start) || whole.is_scalable() && !part.is_scalable();
            require!(inst, fits, "{part} at lane {start} is outside {whole}");
        }
        _ => require!(inst, result.is_scalable(), "the result must be a scalable vector"),
    }
    Ok(())
}
