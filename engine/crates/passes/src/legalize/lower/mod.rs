//! Writing an operation in terms of simpler ones.

mod bits;
mod float_classes;
mod floats;
mod integers;
mod vectors;

pub use bits::{count_ones, funnel_as_shifts};
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Inst, Opcode::*, Operand, Predicate, Ty, ty::I1};
pub use vectors::lane_through_stack;

use super::Done::{Changed, Replaced};
use super::{Applied, Backend, Root, memory, require};

pub(super) fn lower(e: &mut Editor, root: &mut Root, backend: &Backend) -> Applied {
    let Backend { target, table } = backend;
    match root.opcode {
        Srem | Urem => integers::remainder(e, root),
        Sdivrem | Udivrem => integers::quotient_and_remainder(e, root),
        Smulh | Umulh => integers::high_product(e, root),
        Smulfix | Umulfix => integers::fixed_point_product(e, root)?,
        Smulo | Umulo => return integers::product_with_overflow(e, root),
        Smin | Smax | Umin | Umax => integers::min_or_max(e, root),
        Scmp | Ucmp => integers::three_way(e, root),
        Saddsat | Ssubsat | Uaddsat | Usubsat => integers::saturating(e, root, table),
        Abs => integers::absolute(e, root),
        Abds | Abdu => integers::distance(e, root, table),

        SextInreg => bits::sign_extend_in_place(e, root)?,
        Fshl | Fshr => bits::funnel_as_shifts(e, root),
        Rotl | Rotr => bits::rotate(e, root, table),
        Bitreverse => bits::reverse(e, root, table)?,
        Cttz => return bits::trailing_zeros(e, root),
        opcode @ (CtlzZeroUndef | CttzZeroUndef) => {
            root.draft.opcode = if opcode == CtlzZeroUndef { Ctlz } else { Cttz };
            return Some(Changed);
        }

        Fneg | Fabs => floats::change_sign(e, root),
        Fcopysign => floats::copy_sign(e, root),
        Fptrunc => floats::float_to_bfloat(e, root)?,
        Fmad => floats::multiply_then_add(e, root),
        Lround | Llround | IntrinsicLrint | IntrinsicLlrint => floats::round_to_integer(e, root),
        Sitofp | Uitofp => floats::long_to_half(e, root),
        FptosiSat | FptouiSat => floats::saturating_conversion(e, root)?,
        IsFpclass => float_classes::test(e, root)?,

        Bitcast => vectors::bitcast(e, root)?,
        Select => vectors::select(e, root)?,
        Sext | Zext | Anyext => vectors::extend_in_halves(e, root)?,
        Trunc => vectors::truncate_in_halves(e, root)?,
        InsertSubvector => vectors::insert_subvector(e, root)?,
        VectorCompress => vectors::compress(e, root)?,
        VecreduceFadd | VecreduceFmul | VecreduceFmin | VecreduceFmax | VecreduceFminimum
        | VecreduceFmaximum | VecreduceMul | VecreduceAnd | VecreduceOr | VecreduceXor
        | VecreduceSmin | VecreduceSmax | VecreduceUmin | VecreduceUmax => {
            // A vector of one lane is a scalar.
            require(e.ty(root.reg(1)).is_scalar())?;
            root.draft.opcode = Copy;
            return Some(Changed);
        }

        Load | Sextload | Zextload => return memory::lower_load(e, root, target.costs()),
        Store => return memory::lower_store(e, root, target.costs()),
        AtomicCmpxchgWithSuccess => compare_and_exchange(e, root)?,
        Stacksave => {
            let sp = e.physical(target.abi().stack_pointer());
            e.copy(root.result(), sp);
        }
        Stackrestore => {
            let sp = e.physical(target.abi().stack_pointer());
            e.copy(sp, root.reg(0));
        }
        _ => return None,
    }
    Some(Replaced)
}

fn compare_and_exchange(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, succeeded, address, expected, new] = root.regs();
    let old = e.clone_reg(result);
    let operands = [Operand::def(old), address.into(), expected.into(), new.into()];
    e.insert(Inst::new(AtomicCmpxchg, operands).with_memory(root.memory.first()?.clone()));
    e.compare(Predicate::Eq, succeeded, old, expected);
    e.copy(result, old);
    Some(())
}

/// The type of a condition about values of type `ty`.
fn condition(ty: Ty) -> Ty {
    ty.with_element(I1)
}
