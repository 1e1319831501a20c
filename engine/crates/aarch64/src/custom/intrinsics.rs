//! The intrinsics that become opcodes. All others are legal as they are.

use gisel_mir::config::Os;
use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{S64, V2I64, V4I32};
use gisel_mir::mir::{
    Access, Flags, Function, Inst, MemOperand, Opcode, Opcode::*, Operand, Pointee, Reg, Ty,
};
use gisel_passes::legalize::Done::{Committed, Replaced};
use gisel_passes::legalize::{Applied, Root};

use super::fill_from_register;

#[derive(Clone, Copy)]
pub enum Rewrite {
    /// This opcode, on the same operands.
    Into(Opcode),
    /// A shift by an immediate, and then a saturating truncation.
    ShiftAndNarrow(Opcode, Opcode),
    /// A reduction whose result should be one element, extended afterwards.
    ExtendElement(Opcode),
    /// A widening sum, which leaves its result in the first lane of a vector.
    FirstLane(Opcode),
    ShiftToUnsigned,
    CopyList,
    Zero,
    TaggedFill,
    Prefetch,
    InstructionPrefetch,
    RangePrefetch,
    Unselectable,
}

pub fn rewrite_of(function: &Function, inst: &Inst) -> Option<Rewrite> {
    use Rewrite::*;
    let (name, ty) = (inst.intrinsic()?, function.ty(inst.result()));
    let Some(neon) = name.strip_prefix("llvm.aarch64.neon.") else {
        return Some(match name {
            "llvm.va_copy" => CopyList,
            "llvm.get.dynamic.area.offset" => Zero,
            "llvm.aarch64.mops.memset.tag" if function.ty(inst.reg(3)) != S64 => TaggedFill,
            "llvm.aarch64.prefetch" => Prefetch,
            "llvm.aarch64.prefetch.ir" => InstructionPrefetch,
            "llvm.aarch64.range.prefetch" => RangePrefetch,
            "llvm.vector.reverse" => Unselectable,
            _ => return None,
        });
    };
    let is_more_generic = function.release.has_more_generic_intrinsics();
    let is_extended = ty != function.ty(inst.reg(2)).element();
    Some(match neon {
        "saddv" | "smaxv" | "sminv" if is_extended => ExtendElement(Sext),
        "uaddv" | "umaxv" | "uminv" if is_extended => ExtendElement(Zext),
        "saddlv" => FirstLane(Saddlv),
        "uaddlv" => FirstLane(Uaddlv),
        "sqshlu" => ShiftToUnsigned,
        "sqshrn" if ty.is_vector() => ShiftAndNarrow(Vashr, TruncSsatS),
        "sqshrun" if ty.is_vector() => ShiftAndNarrow(Vashr, TruncSsatU),
        "sqrshrn" if ty.is_vector() => ShiftAndNarrow(SrshrI, TruncSsatS),
        "sqrshrun" if ty.is_vector() => ShiftAndNarrow(SrshrI, TruncSsatU),
        "uqshrn" if ty.is_vector() => ShiftAndNarrow(Vlshr, TruncUsatU),
        "uqrshrn" if ty.is_vector() => ShiftAndNarrow(UrshrI, TruncUsatU),
        "sqadd" | "sqsub" | "uqadd" | "uqsub" if !ty.is_vector() => return None,
        "pmul" if is_more_generic => Into(Clmul),
        "cls" if is_more_generic => Into(Ctls),
        "fcvtzs" if is_more_generic => Into(FptosiSat),
        "fcvtzu" if is_more_generic => Into(FptouiSat),
        _ => Into(NEON_OPCODES.iter().find(|it| it.0 == neon)?.1),
    })
}

#[rustfmt::skip]
const NEON_OPCODES: &[(&str, Opcode)] = &[
    ("smax", Smax), ("smin", Smin), ("umax", Umax), ("umin", Umin), ("abs", Abs),
    ("fmax", Fmaximum), ("fmin", Fminimum), ("fmaxnm", Fmaxnum), ("fminnm", Fminnum),
    ("smull", Smull), ("umull", Umull), ("pmull", Pmull), ("pmull64", Pmull),
    ("sabd", Abds), ("uabd", Abdu), ("saddlp", Saddlp), ("uaddlp", Uaddlp),
    ("shadd", Savgfloor), ("srhadd", Savgceil), ("uhadd", Uavgfloor), ("urhadd", Uavgceil),
    ("sqadd", Saddsat), ("sqsub", Ssubsat), ("uqadd", Uaddsat), ("uqsub", Usubsat),
    ("sqxtn", TruncSsatS), ("sqxtun", TruncSsatU), ("uqxtn", TruncUsatU),
    ("sdot", Sdot), ("udot", Udot), ("usdot", Usdot), ("vsli", Sli), ("vsri", Sri),
];

pub fn legalize(e: &mut Editor, root: &mut Root) -> Applied {
    let [result, first, second, third] = root.regs();
    let arguments = root.operands.get(root.result_count() + 1..)?;
    match rewrite_of(e, root)? {
        Rewrite::Into(opcode) => _ = e.value(opcode, result.into(), arguments, Flags::NONE),
        Rewrite::ShiftAndNarrow(shift, narrow) => {
            let shifted = e.value(shift, e.ty(second).into(), arguments, Flags::NONE);
            e.op(narrow, result, &[shifted]);
        }
        Rewrite::ShiftToUnsigned => {
            _ = e.op_imm(SqshluI, result, second, e.constant_or_splat(third)?.to_i64()?)
        }
        Rewrite::ExtendElement(extend) => {
            let (result, element) = root.renew_result(e, 0, e.ty(second).element());
            e.set_reg(root.id, 0, element);
            e.resize(extend, result, element);
            return Some(Committed);
        }
        Rewrite::FirstLane(opcode) => {
            let ty = e.ty(result);
            let vector = if ty.is_scalar() && ty.bits() <= 32 { V4I32 } else { V2I64 };
            let sums = e.op(opcode, vector, &[second]);
            let sum = e.extract_lane(vector.element(), sums, 0);
            e.op(if ty.element_bits() < 32 { Trunc } else { Copy }, result, &[sum]);
        }
        Rewrite::CopyList => copy_list(e, first, second),
        Rewrite::Zero => _ = e.iconst(result, 0),
        Rewrite::TaggedFill => return fill_from_register(e, root, 3),
        Rewrite::Prefetch => {
            prefetch(e, first, [root.imm(2)?, root.imm(3)?, root.imm(4)?, root.imm(5)?])
        }
        Rewrite::InstructionPrefetch => {
            _ = e.insert(Inst::new(Aarch64Prefetch, [Operand::Imm(24), first.into()]))
        }
        Rewrite::RangePrefetch => {
            let kind = Operand::Imm(root.imm(3)? << 2 | root.imm(2)?);
            e.insert(Inst::new(Aarch64RangePrefetch, [kind, first.into(), root.reg(4).into()]));
        }
        Rewrite::Unselectable => return None,
    }
    Some(Replaced)
}

/// A `va_list` is a pointer on Apple's systems and on Windows, and a structure elsewhere.
fn copy_list(e: &mut Editor, to: Reg, from: Reg) {
    let target = e.config.subtarget;
    let pointer = if target.ilp32 { 4 } else { 8 };
    let bytes =
        if matches!(target.os, Os::Darwin | Os::Windows) { pointer } else { 3 * pointer + 8 };
    let ty = Ty::scalar(8 * bytes);
    let memory = |access| MemOperand::new(access, ty, Pointee::Unknown, pointer.into());
    let list = e.load(Load, ty, from, memory(Access::LOAD));
    e.store(list, to, memory(Access::STORE));
}

/// Packs the kind of prefetch as `PRFM` encodes it.
pub fn prefetch(e: &mut Editor, address: Reg, [is_write, level, is_stream, is_data]: [i64; 4]) {
    let kind = is_write << 4 | i64::from(is_data == 0) << 3 | level << 1 | is_stream;
    e.insert(Inst::new(Aarch64Prefetch, [Operand::Imm(kind), address.into()]));
}
