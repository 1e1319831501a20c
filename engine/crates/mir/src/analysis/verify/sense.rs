//! What llc lets through although it has no meaning, of instructions that llc takes.

use super::types::{no_pointers, number, pointer, same_lanes};
use super::{Checked, shape, vectors};
use crate::diag::Diagnostic;
use crate::mir::{Function, Inst, Opcode, Operand, Slot, Traits, Ty};

pub fn check(function: &Function, inst: &Inst) -> Checked {
    if inst.opcode == Opcode::Target {
        return Ok(());
    }
    shape::kinds_that_llc_ignores(function, inst)?;
    let types = inst.regs::<4>().map(|reg| function.ty(reg));
    if is_lanewise(inst.opcode) {
        lanewise(inst, types)?;
    }
    particular(inst, types)
}

/// Whether each lane of its results is a number computed from that lane of its operands.
/// The ranges are runs of the opcode table.
fn is_lanewise(opcode: Opcode) -> bool {
    use Opcode::*;
    let is_integer = (Add..=Savgceil).contains(&opcode)
        || (Shl..=Rotl).contains(&opcode)
        || (Uaddo..=Udivfixsat).contains(&opcode)
        || (Cttz..=Clmulr).contains(&opcode)
        || matches!(opcode, Abs | SextInreg | Sbfx | Ubfx);
    let is_special = opcode.is_reduction() || opcode.has(Traits::LOADS | Traits::STORES);
    is_integer || !opcode.float_types().is_empty() && !is_special && opcode != Fconstant
}

fn lanewise(inst: &Inst, types: [Ty; 4]) -> Checked {
    no_pointers(inst, &types)?;
    for (position, ty) in types.into_iter().enumerate().filter(|(_, ty)| ty.is_some()) {
        // One exponent serves all the lanes.
        if inst.opcode != Opcode::Fpowi || position != 2 || ty.is_vector() {
            same_lanes(inst, types[0], ty)?;
        }
    }
    let is_float =
        |slot: &Slot| slot.type_index().is_some_and(|it| inst.opcode.float_types().contains(&it));
    for (_, ty) in inst.opcode.slots().zip(types).filter(|(slot, _)| is_float(slot)) {
        let bits = ty.element_bits();
        require!(inst, matches!(bits, 16 | 32 | 64 | 80 | 128), "no float has {bits} bits");
    }
    Ok(())
}

fn particular(inst: &Inst, [result, first, second, third]: [Ty; 4]) -> Checked {
    use Opcode::*;
    match inst.opcode {
        Icmp | Fcmp | StrictFcmp | StrictFcmps => {
            no_pointers(inst, &[result])?;
            let wanted = if inst.opcode == Icmp { "an intpred" } else { "a floatpred" };
            if inst.predicate().is_some_and(|it| it.is_float() == (inst.opcode == Icmp)) {
                return Err(Diagnostic::error(format!("{} should have {wanted}", inst.opcode)));
            }
        }
        Select => require!(inst, !first.holds_pointers(), "the condition cannot be {first}"),
        Brcond => require!(inst, result.is_scalar(), "the condition cannot be {result}"),
        Fconstant | Vscale => require!(inst, result.is_scalar(), "it cannot give {result}"),
        PtrAdd => same_lanes(inst, result, second)?,
        Extract | Insert => {
            let offset = inst.imm(2).or(inst.imm(3)).unwrap_or(0);
            require!(inst, offset >= 0, "the offset cannot be negative");
        }
        AssertAlign => {
            let is_power = inst.imm(2).is_some_and(|align| align.count_ones() == 1);
            require!(inst, is_power, "the alignment must be a power of two");
        }
        Smulfix | Umulfix | Smulfixsat | Umulfixsat | Sdivfix | Udivfix | Sdivfixsat
        | Udivfixsat => number(inst, 3, "the scale", 0..=result.element_bits().into())?,
        BuildVectorTrunc => vectors::one_for_each_lane(inst, result)?,
        ConcatVectors => {
            let fits = result.element_bits() == first.element_bits();
            require!(inst, fits, "{first} cannot be the parts of {result}");
        }
        ExtractVectorElt => lane(inst, first, result, second)?,
        InsertVectorElt => lane(inst, first, second, third)?,
        VectorCompress => {
            require!(inst, result.is_vector(), "it takes vectors, not {result}");
            same_lanes(inst, result, second)?;
        }
        FrameIndex => {
            require!(inst, matches!(inst.operands[1], Operand::Stack(_)), "it needs a %stack.N");
            pointer(inst, "the result", result)?;
        }
        GlobalValue => require!(inst, inst.symbol(1).is_some(), "it needs a global, as in @g"),
        Memcpy | MemcpyInline | Memmove | Memset | MemsetInline => {
            require!(inst, second.is_scalar(), "the length must be a scalar, not {second}");
        }
        Bzero => require!(inst, first.is_scalar(), "the length must be a scalar, not {first}"),
        AtomicCmpxchgWithSuccess | IndexedLoad | IndexedSextload | IndexedZextload => {
            access(inst, second)?;
        }
        IndexedStore => access(inst, result)?,
        opcode if opcode.name().starts_with("G_ATOMIC") => access(inst, first)?,
        opcode if opcode.is_reduction() => no_pointers(inst, &[first, second])?,
        _ => {}
    }
    Ok(())
}

/// AArch64 moves a narrow lane in a wider register.
fn lane(inst: &Inst, vector: Ty, element: Ty, index: Ty) -> Checked {
    require!(inst, element.bits() >= vector.element_bits(), "{element} is no lane of {vector}");
    require!(inst, index.is_scalar(), "the index must be s64, not {index}");
    Ok(())
}

fn access(inst: &Inst, address: Ty) -> Checked {
    let is_atomic = inst.has(Traits::LOADS) && inst.has(Traits::STORES);
    require!(inst, !is_atomic || inst.memory.len() == 1, "it needs one memory operand");
    pointer(inst, "the address", address)
}
