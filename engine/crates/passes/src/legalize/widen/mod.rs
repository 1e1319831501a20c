//! Doing an operation in a wider type.

mod arithmetic;
mod parts;

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Opcode, Opcode::*, Operand, Ty};

use super::Done::{Changed, Replaced};
use super::{Applied, Root, require};
use crate::target::Target;

pub fn widen(
    e: &mut Editor,
    root: &mut Root,
    target: &dyn Target,
    index: usize,
    wide: Ty,
) -> Applied {
    let ty = e.ty(root.reg(0));
    // Most opcodes need only a way to extend some operands, and a way to narrow the result again.
    let (extend, sources, narrow): (Opcode, &[usize], Option<Opcode>) = match (root.opcode, index) {
        (opcode, _) if opcode.is_undef_or_poison() => (Anyext, &[], Some(Trunc)),
        (Load | Sextload | Zextload | Fpextload, _) => (Anyext, &[], Some(Trunc)),
        (Add | Sub | Mul | And | Or | Xor | ShuffleVector, _) => (Anyext, &[1, 2], Some(Trunc)),
        (Sdiv | Srem | Smin | Smax | Abds, _) => (Sext, &[1, 2], Some(Trunc)),
        (Udiv | Urem | Umin | Umax | Abdu, _) => (Zext, &[1, 2], Some(Trunc)),
        (Freeze | ConstantFoldBarrier | Shl | SextInreg | Sbfx | Ubfx, 0) => {
            (Anyext, &[1], Some(Trunc))
        }
        (Insert, 0) if !wide.is_vector() => (Anyext, &[1], Some(Trunc)),
        (Abs | Ashr, 0) => (Sext, &[1], Some(Trunc)),
        (Lshr, 0) => (Zext, &[1], Some(Trunc)),
        (Shl | Lshr | Ashr | Rotl | Rotr | Ptrmask, 1) | (ExtractVectorElt, 2) => {
            (Zext, &[2], None)
        }
        (InsertVectorElt, 2) => (Zext, &[3], None),
        (Sbfx | Ubfx, _) => (Zext, &[2, 3], None),
        (PtrAdd | Fpowi | Fldexp | StrictFldexp, 1) => (Sext, &[2], None),
        (Select | AtomicCmpxchg, 0) => (Anyext, &[2, 3], Some(Trunc)),
        (AtomicCmpxchgWithSuccess, 0) => (Anyext, &[3, 4], Some(Trunc)),
        (Select, _) => (target.boolean_extension(e.ty(root.reg(1))), &[1], None),
        (Brcond, _) => (Zext, &[0], None),
        (
            AtomicrmwXchg | AtomicrmwAdd | AtomicrmwSub | AtomicrmwAnd | AtomicrmwOr | AtomicrmwXor,
            _,
        )
        | (AtomicrmwMin | AtomicrmwMax | AtomicrmwUmin | AtomicrmwUmax, _) => {
            (Anyext, &[2], Some(Trunc))
        }

        (Ctlz | CtlzZeroUndef | Cttz | CttzZeroUndef | Ctls | Ctpop, 0)
        | (Icmp | Fcmp | IsFpclass | Ptrtoint | Fptosi | Fptoui, 0)
        | (Lround | Llround | IntrinsicLrint | IntrinsicLlrint, 0) => (Anyext, &[], Some(Trunc)),
        (Icmp, _) => (if root.predicate()?.is_signed() { Sext } else { Zext }, &[2, 3], None),
        (Fcmp, _) => (Fpext, &[2, 3], None),
        (Fpext | Fptosi | Fptoui | FptosiSat | FptouiSat | IsFpclass, 1)
        | (Lround | Llround | IntrinsicLrint | IntrinsicLlrint, _) => (Fpext, &[1], None),
        (Sitofp | Uitofp, 0) => (Fpext, &[], Some(Fptrunc)),
        (Sitofp, _) => (Sext, &[1], None),
        (Uitofp | Inttoptr, 1) => (Zext, &[1], None),
        (Fma | Fmad, _) => (Fpext, &[1, 2, 3], Some(Fptrunc)),
        (Fadd | Fsub | Fmul | Fdiv | Frem | Fpow | Fatan2 | Fminnum | Fmaxnum, _)
        | (Fminimum | Fmaximum | FminnumIeee | FmaxnumIeee | Fminimumnum | Fmaximumnum, _) => {
            (Fpext, &[1, 2], Some(Fptrunc))
        }
        (Fceil | Ffloor | Frint | Fnearbyint | Fneg | Fabs | Fcanonicalize, _)
        | (IntrinsicTrunc | IntrinsicRound | IntrinsicRoundeven, _)
        | (Fcos | Fsin | Ftan | Facos | Fasin | Fatan | Fcosh | Fsinh | Ftanh | Fsqrt, _)
        | (Flog | Flog2 | Flog10 | Fexp | Fexp2 | Fexp10 | Fpowi | Fldexp, _) => {
            (Fpext, &[1], Some(Fptrunc))
        }
        (Ffrexp, 0) => (Fpext, &[2], Some(Fptrunc)),
        (Fptruncstore, 0) => (Fpext, &[0], None),

        (Extract, 1) if e.ty(root.reg(1)).is_scalar() => (Anyext, &[1], None),
        (Store, 0) => {
            if ty.is_vector() {
                root.draft.memory[0] = root.memory.first()?.retyped(ty);
            }
            (if ty.bits() == 1 { Zext } else { Anyext }, &[0], None)
        }
        (opcode @ (Constant | Vscale), _) => {
            let (value, bits) = (root.int()?, wide.bits());
            let is_signed = opcode == Vscale || ty.bits().is_multiple_of(8);
            let value = if is_signed { value.sext(bits) } else { value.zext(bits) };
            root.draft.operands[1] = Operand::int(value);
            (Anyext, &[], Some(Trunc))
        }
        _ => return irregular(e, root, target, index, wide),
    };
    for &position in sources {
        root.cast_source(e, position, extend, wide);
    }
    if let Some(narrow) = narrow {
        root.cast_result(e, 0, narrow, wide);
    }
    Some(Changed)
}

fn irregular(
    e: &mut Editor,
    root: &mut Root,
    target: &dyn Target,
    index: usize,
    wide: Ty,
) -> Applied {
    let vector = e.ty(root.reg(1)).with_element(wide.element());
    match (root.opcode, index) {
        (Phi, _) => {
            root.for_incoming(e, |e, root, position| root.cast_source(e, position, Anyext, wide));
            root.build_after_phis(e);
            root.cast_result(e, 0, Trunc, wide);
        }
        (opcode @ (Sdivrem | Udivrem), _) => {
            let extend = if opcode == Sdivrem { Sext } else { Zext };
            root.cast_source(e, 2, extend, wide);
            root.cast_source(e, 3, extend, wide);
            root.cast_result(e, 0, Trunc, wide);
            root.cast_result(e, 1, Trunc, wide);
        }
        (Fmodf, _) => {
            root.cast_source(e, 2, Fpext, wide);
            root.cast_result(e, 1, Fptrunc, wide);
            root.cast_result(e, 0, Fptrunc, wide);
        }
        (BuildVector, 0) => {
            for position in 1..root.operands.len() {
                root.cast_source(e, position, Anyext, wide.element());
            }
            root.cast_result(e, 0, Trunc, wide);
        }
        (BuildVector, _) => {
            (1..root.operands.len()).for_each(|at| root.cast_source(e, at, Anyext, wide));
            root.draft.opcode = BuildVectorTrunc;
        }
        (InsertVectorElt, _) => {
            root.cast_source(e, 1, Anyext, vector);
            root.cast_source(e, 2, Anyext, wide.element());
            root.cast_result(e, 0, Trunc, vector);
        }
        (Extract, 1) => {
            let (old, offset) = (e.ty(root.reg(1)), root.imm(2)?);
            require(old.is_vector() && e.ty(root.result()) == old.element())?;
            require(offset % i64::from(old.element_bits()) == 0)?;
            root.cast_source(e, 1, Anyext, wide);
            root.draft.operands[2] = Operand::Imm(offset * i64::from(wide.bits() / old.bits()));
            root.cast_result(e, 0, Trunc, wide.element());
        }
        (Smulo | Umulo | Ffrexp | AtomicCmpxchgWithSuccess, 1) => {
            root.cast_result(e, 1, Trunc, wide);
        }
        (Fconstant, _) => {
            // Extending it as a float would change its bits, so it becomes an integer.
            let bits = e.new_reg(wide);
            e.build_anew(
                Constant,
                &[bits.into()],
                &[Operand::int(root.float()?.bitcast().zext(wide.bits()))],
                Flags::NONE,
            );
            e.trunc(root.result(), bits);
            return Some(Replaced);
        }
        (Saddsat | Ssubsat | Uaddsat | Usubsat | Sshlsat | Ushlsat, _) => {
            return arithmetic::saturating(e, root, wide);
        }
        (ExtractVectorElt, 0) | (VecreduceAdd, 1) => {
            root.cast_source(e, 1, Anyext, vector);
            root.cast_result(e, 0, Trunc, wide.element());
        }
        (
            VecreduceFadd | VecreduceFmul | VecreduceFmin | VecreduceFmax | VecreduceFminimum
            | VecreduceFmaximum,
            0,
        ) => {
            root.cast_source(e, 1, Fpext, vector);
            root.cast_result(e, 0, Fptrunc, wide);
        }

        (Saddo | Ssubo | Uaddo | Usubo | Sadde | Ssube | Uadde | Usube, 1) => {
            if root.operands.len() == 5 {
                root.cast_source(e, 4, target.boolean_extension(wide), wide);
            }
            root.cast_result(e, 1, Trunc, wide);
        }
        (Saddo | Ssubo | Uaddo | Usubo | Sadde | Ssube | Uadde | Usube, _) => {
            return arithmetic::sum_with_overflow(e, root, wide);
        }
        (Smulo | Umulo, _) => return arithmetic::product_with_overflow(e, root, wide),
        (Ctlz | CtlzZeroUndef | Cttz | CttzZeroUndef | Ctls | Ctpop, _) => {
            return arithmetic::count(e, root, wide);
        }
        (Bswap | Bitreverse, _) => arithmetic::reversal(e, root, wide),
        (FptosiSat | FptouiSat, _) => arithmetic::saturating_conversion(e, root, wide),

        (MergeValues, 1) => return parts::merge(e, root, wide),
        (UnmergeValues, 0) => return parts::unmerge(e, root, wide),
        (opcode, _) => {
            require(opcode == Extract && index == 0)?;
            return parts::extract(e, root, wide);
        }
    }
    Some(Changed)
}
