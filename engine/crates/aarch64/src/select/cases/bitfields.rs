//! What `ubfm`, `sbfm` and `bfm` do. Each rotates right by one number, and keeps bits up to another.

use gisel_mir::mir::{Function, Inst, Opcode, Opcode::*, Reg};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::cases;
use super::lanes::take_lane;
use crate::select::emit::{Emit, Side, by_width, constant, has_one_use, home, operands, word_size};

cases! {
    shift_left_by_constant: BeforePatterns [Shl]
        "A shift left is a field of the low bits, rotated to its place.";
    join_fields: BeforePatterns [Or]
        "One value shifted left, over the low bits of another, is a field inserted into that one.";
    extract_field: AfterPatterns [Ubfx Sbfx]
        "A field at a known place is one instruction.";
    extract_bits: AfterPatterns [Extract]
        "A part of a register is a field, or one half of a pair.";
    insert_bits: AfterPatterns [Insert]
        "A part is put into a register as a field.";
    join_words: AfterPatterns [MergeValues]
        "The high word is put above the low one as a field.";
}

fn shift_left_by_constant(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, value, amount] = root.regs();
    let bits = i64::from(word_size(s, result)?);
    let amount = constant(s, amount)? & (bits - 1);
    let sources = operands![value, (bits - amount) % bits, bits - 1 - amount];
    s.emit(by_width!(bits, UBFMWri, UBFMXri), &[result], sources);
    Some(())
}

fn join_fields(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, left, right] = root.regs();
    let bits = i64::from(word_size(s, result)?);
    let fields = |shifted, masked| {
        let (high, amount) = by_constant(s, Shl, shifted).filter(|it| (0..bits).contains(&it.1))?;
        let (low, mask) = by_constant(s, And, masked)?;
        (mask as u64 == (1 << amount) - 1).then_some((low, high, amount))
    };
    let (low, high, amount) = fields(left, right).or_else(|| fields(right, left))?;
    let sources = operands![low, high, bits - amount, bits - 1 - amount];
    s.emit(by_width!(bits, BFMWri, BFMXri), &[result], sources);
    Some(())
}

/// The operands of an operation with a constant, which nothing else uses.
fn by_constant(f: &Function, opcode: Opcode, reg: Reg) -> Option<(Reg, i64)> {
    let [_, left, right] =
        f.def_inst(reg).filter(|def| def.opcode == opcode && has_one_use(f, reg))?.regs();
    let with = |value, other| Some((value, f.direct_constant(other)?.to_i64()?));
    with(left, right).or_else(|| with(right, left).filter(|_| opcode == And))
}

fn extract_field(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, value, start, length] = root.regs();
    let (bits, start, length) = (word_size(s, result)?, constant(s, start)?, constant(s, length)?);
    let opcode = match root.opcode {
        Sbfx => by_width!(bits, SBFMWri, SBFMXri),
        _ => by_width!(bits, UBFMWri, UBFMXri),
    };
    s.emit(opcode, &[result], operands![value, start, start.wrapping_add(length).wrapping_sub(1)]);
    Some(())
}

fn extract_bits(s: &mut Selecting, root: &Inst) -> Option<()> {
    let ([result, whole], start) = (root.regs(), root.imm(2)?);
    let (length, from) = (s.ty(result).bits(), home(s, whole)?);
    if from.bits == 128 {
        (length == 64 && start % 64 == 0).then_some(())?;
        if from.side == Side::Fpr {
            return take_lane(s, result, whole, start as u32 / 64);
        }
        let half = s.part_of(whole, if start == 0 { "sube64" } else { "subo64" });
        s.constrain(result, reg_class!(gpr64));
        s.plain_copy(result, half);
        return Some(());
    }
    (from.side == Side::Gpr && from.bits <= 64 && length <= 32).then_some(())?;
    let sources = operands![whole, start, start + i64::from(length) - 1];
    if from.bits < 64 {
        s.emit(op!(UBFMWri), &[result], sources);
    } else {
        let field = s.make(op!(UBFMXri), sources);
        let low = s.part_of(field, "sub_32");
        s.constrain(result, reg_class!(gpr32));
        s.plain_copy(result, low);
    }
    Some(())
}

fn insert_bits(s: &mut Selecting, root: &Inst) -> Option<()> {
    let ([result, whole, mut part], start) = (root.regs(), root.imm(3)?);
    let (bits, length) = (i64::from(word_size(s, result)?), s.ty(part).bits());
    (length <= 32).then_some(())?;
    if bits == 64 {
        s.constrain(part, reg_class!(gpr32));
        part = s.as_low_part(reg_class!(gpr64), part, "sub_32");
    }
    let sources = operands![whole, part, (bits - start) % bits, length - 1];
    s.emit(by_width!(bits, BFMWri, BFMXri), &[result], sources);
    Some(())
}

fn join_words(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, low, high] = root.regs();
    (word_size(s, result) == Some(64) && s.ty(low).bits() == 32).then_some(())?;
    let [low, high] = [low, high].map(|word| s.as_low_part(reg_class!(gpr64), word, "sub_32"));
    s.emit(op!(BFMXri), &[result], operands![low, high, 32, 31]);
    Some(())
}
