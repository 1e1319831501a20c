//! Doing an operation on narrower parts of a scalar.

mod arithmetic;
mod fields;
mod shifts;

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Opcode::*, Operand, Reg, Ty};
use gisel_mir::num::Int;

use super::Done::{Changed, Replaced};
use super::parts::{
    common_part, cover, cut_to, join, join_covering, part_types, split, split_evenly,
};
use super::{Applied, Root, memory, require, vector};

pub fn narrow(e: &mut Editor, root: &mut Root, index: usize, part: Ty) -> Applied {
    let result = root.reg(0);
    let ty = e.ty(result);
    match (root.opcode, index) {
        (Shl | Lshr | Ashr | PtrAdd | Ptrmask | Inttoptr, 1)
        | (ExtractVectorElt | InsertVectorElt, 2) => {
            root.cast_source(e, root.operands.len() - 1, Trunc, part);
            return Some(Changed);
        }
        (Fldexp | StrictFldexp, 1) => {
            // An exponent that does not fit does what the nearest one that fits does.
            let (exponent, bits) = (root.reg(2), part.element_bits());
            let wide = e.ty(exponent);
            let limits = [(Smax, Int::signed_min(bits)), (Smin, Int::signed_max(bits))];
            let clamped = limits.into_iter().fold(exponent, |so_far, (clamp, limit)| {
                let limit = e.int(wide, limit);
                e.op(clamp, wide, &[so_far, limit])
            });
            root.draft.set_reg(2, e.trunc(part, clamped));
            return Some(Changed);
        }
        (opcode @ (Fptosi | Fptoui | FptosiSat | FptouiSat), 0) => {
            // Every finite half fits.
            let (extend, least) = if opcode == Fptosi { (Sext, 17) } else { (Zext, 16) };
            require(e.ty(root.reg(1)).element_bits() == 16 && part.element_bits() >= least)?;
            root.cast_result(e, 0, extend, part);
            return Some(Changed);
        }
        (Fpext, 0) => {
            root.cast_result(e, 0, Fpext, part);
            return Some(Changed);
        }
        (Ctlz | CtlzZeroUndef | Cttz | CttzZeroUndef | Ctls | Ctpop | Ptrtoint | Fcmp, 0) => {
            root.cast_result(e, 0, Zext, part);
            return Some(Changed);
        }
        (Ctlz | CtlzZeroUndef | Cttz | CttzZeroUndef | Ctls | Ctpop, _) => {
            return arithmetic::count(e, root, part);
        }
        (Trunc, 1) => {
            require(e.ty(root.reg(1)).bits() == 2 * part.bits())?;
            let low = e.unmerge(part, root.reg(1))[0];
            e.resize(Anyext, result, low);
            return Some(Replaced);
        }
        (opcode, 0) if opcode.is_undef_or_poison() && !ty.bits().is_multiple_of(part.bits()) => {
            let low = e.op(opcode, ty.with_element(part.element()), &[]);
            e.anyext(result, low);
            return Some(Replaced);
        }
        (Icmp, _) => return arithmetic::compare(e, root, part),
        (Extract, 1) => return fields::extract(e, root, part),
        (_, 1..) => return None,
        _ => require(!ty.is_vector())?,
    }

    let divides = ty.bits().is_multiple_of(part.bits());
    let parts: Vec<Reg> = match root.opcode {
        Add | Sub | Saddo | Ssubo | Uaddo | Usubo | Sadde | Ssube | Uadde | Usube => {
            arithmetic::sum(e, root, part)
        }
        Mul | Umulh if divides => arithmetic::product(e, root, part),
        Shl | Lshr | Ashr => shifts::shift(e, root, part)?,
        SextInreg => return fields::sign_extend_in_place(e, root, part),
        Insert => return fields::insert(e, root, part),
        Load | Sextload | Zextload | Fpextload | Store | Fptruncstore => {
            return memory::narrow(e, root, part);
        }
        Vscale => {
            let one = Operand::int(Int::one(part.bits()));
            let scale = e.value(Vscale, part.into(), &[one], Flags::NONE);
            let (scale, factor) = (e.zext(ty, scale), e.int(ty, root.int()?.clone()));
            e.mul(result, scale, factor);
            return Some(Replaced);
        }
        Phi if divides => vector::split_phi(e, root, part),

        opcode if opcode.is_undef_or_poison() => {
            part_types(ty, part).map(|ty| e.op(opcode, ty, &[])).collect()
        }
        Constant => {
            let (value, offsets) = (root.int()?, (0..).step_by(part.bits() as usize));
            part_types(ty, part)
                .zip(offsets)
                .map(|(ty, at)| e.int(ty, value.extract(at, ty.bits())))
                .collect()
        }
        opcode @ (Freeze | ConstantFoldBarrier) if divides => {
            e.unmerge(part, root.reg(1)).into_iter().map(|it| e.op(opcode, part, &[it])).collect()
        }
        opcode @ (Bswap | Bitreverse) if divides => split_evenly(e, root.reg(1), part)
            .into_iter()
            .rev()
            .map(|it| e.op(opcode, part, &[it]))
            .collect(),
        opcode @ (And | Or | Xor) => {
            let [a, b] = [1, 2].map(|at| split(e, root.reg(at), part));
            a.into_iter().zip(b).map(|(a, b)| e.op(opcode, e.ty(a), &[a, b])).collect()
        }
        Select => {
            let [a, b] = [2, 3].map(|at| split(e, root.reg(at), part));
            a.into_iter().zip(b).map(|(a, b)| e.select(e.ty(a), root.reg(1), a, b)).collect()
        }
        extend @ (Sext | Zext | Anyext) => {
            let unit = common_part(common_part(e.ty(root.reg(1)), part), ty);
            let units = cut_to(e, root.reg(1), unit);
            let parts = cover(e, (&units, unit), ty, part, extend);
            join_covering(e, result, &parts);
            return Some(Replaced);
        }
        _ => return None,
    };
    join(e, result, &parts);
    Some(Replaced)
}
