//! Changes of width in general registers, where every value under 32 bits takes a whole W register.

use gisel_mir::mir::{Inst, Opcode, Opcode::*, Operand};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::cases;
use super::copies::same_bits;
use super::lanes::take_lane;
use crate::select::emit::{
    Emit, Side, by_width, home, is_on, named, operands, sub_register, word_size,
};

cases! {
    signed_lane: BeforePatterns [Sext]
        "A lane is extended as it is moved to a general register.";
    unsigned_lane: AfterPatterns [Zext Anyext]
        "A lane is extended as it is moved to a general register.";
    loaded_zeros: AfterPatterns [Zext]
        "A narrow load has already cleared the rest of its register.";
    zero_extend_word: AfterPatterns [Zext]
        "Any write of a W register clears the upper half, so a move is enough.";
    extend: AfterPatterns [Sext Zext SextInreg]
        "An extension keeps a field of the low bits.";
    any_high_bits: AfterPatterns [Anyext]
        "The high bits may be anything, so this is a copy.";
    truncate: AfterPatterns [Trunc Ptrtoint]
        "The low bits are already in place, so this is a copy.";
}

fn signed_lane(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (vector, lane, lane_bits) = lane_in_q(s, root)?;
    let opcode = named(format_args!("SMOVvi{lane_bits}to{}", s.ty(root.result()).bits()))?;
    s.emit(opcode, &[root.result()], [vector, lane]);
    Some(())
}

fn unsigned_lane(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (vector, lane, lane_bits) = lane_in_q(s, root)?;
    let (opcode, result) = (named(format_args!("UMOVvi{lane_bits}"))?, root.result());
    if s.ty(result).bits() == 32 {
        s.emit(opcode, &[result], [vector, lane]);
    } else {
        let word = s.make(opcode, [vector, lane]);
        s.constrain(result, reg_class!(gpr64));
        s.emit(op!(SUBREG_TO_REG), &[result], [word.into(), sub_register("sub_32")]);
    }
    Some(())
}

/// The vector and the lane that the root extends, with the size of a lane.
fn lane_in_q(s: &mut Selecting, root: &Inst) -> Option<(Operand, Operand, u32)> {
    let ty = s.ty(root.result());
    let extract = s.origin_with(ExtractVectorElt, root.reg(1))?;
    let [_, vector, lane] = s[extract].regs();
    let (lane, whole) = (s.direct_constant(lane)?.to_i64()?, s.ty(vector));
    let fits = ty.is_scalar()
        && matches!(ty.bits(), 32 | 64)
        && matches!(whole.element_bits(), 8 | 16 | 32);
    (fits && !whole.is_scalable()).then_some(())?;
    Some((s.in_q(vector, whole.bits())?.into(), lane.into(), whole.element_bits()))
}

fn loaded_zeros(s: &mut Selecting, root: &Inst) -> Option<()> {
    let source = Some(root.reg(1)).filter(|&reg| is_on(s, reg, Side::Gpr))?;
    let bytes = s[s.origin_with(Load, source)?].memory.first()?.ty.bytes();
    (bytes < 4 && s.ty(source).bytes() == bytes).then_some(())?;
    same_bits(s, root)
}

fn zero_extend_word(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, source] = root.regs();
    (word_size(s, source) == Some(32) && word_size(s, result) == Some(64)).then_some(())?;
    let zero = s.zero(32);
    let moved = s.make(op!(ORRWrs), operands![zero, source, 0]);
    s.constrain(result, reg_class!(gpr64));
    s.emit(op!(SUBREG_TO_REG), &[result], [moved.into(), sub_register("sub_32")]);
    Some(())
}

fn extend(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, mut source] = root.regs();
    let to = home(s, result)
        .filter(|to| to.side == Side::Gpr && to.bits <= 64 && !s.ty(result).is_vector())?;
    let length = root.imm(2).unwrap_or(s.ty(source).bits().into());
    if to.bits > 32 && root.opcode != SextInreg {
        s.constrain(source, reg_class!(gpr32))?;
        source = s.as_low_part(reg_class!(gpr64), source, "sub_32");
    }
    let opcode = match root.opcode {
        Zext => by_width!(to.bits, UBFMWri, UBFMXri),
        _ => by_width!(to.bits, SBFMWri, SBFMXri),
    };
    s.emit(opcode, &[result], operands![source, 0, length - 1]);
    Some(())
}

fn any_high_bits(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, source] = root.regs();
    let is_general = is_on(s, result, Side::Gpr) && is_on(s, source, Side::Gpr);
    (is_general && s.ty(result).bits() <= 64).then_some(())?;
    same_bits(s, root)
}

fn truncate(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, source] = root.regs();
    let (to, from) = (home(s, result)?, home(s, source)?);
    match (to.side, from.side) {
        (Side::Gpr, Side::Gpr) if from.bits <= 64 => {
            let [narrow, wide] = [to.class()?, from.class()?];
            s.constrain(source, wide)?;
            s.constrain(result, narrow)?;
            let kept = if narrow == wide { source.into() } else { s.part_of(source, "sub_32") };
            s.plain_copy(result, kept);
            Some(())
        }
        (Side::Fpr, Side::Fpr) if root.opcode == Opcode::Ptrtoint => same_bits(s, root),
        (Side::Fpr, Side::Fpr) if from.bits == 128 && s.ty(source).is_scalar() => {
            take_lane(s, result, source, 0)
        }
        _ => None,
    }
}
