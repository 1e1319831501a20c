//! Writing an operation in terms of simpler ones.

mod bits;
mod carries;
mod conversions;
mod counts;
mod extremes;
mod fields;
mod float_classes;
mod floats;
mod formats;
mod integers;
mod reversals;
mod rounding;
mod stack;
mod vectors;

pub use bits::funnel_as_shifts;
pub use counts::count_ones;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Inst, Opcode, Opcode::*, Operand, Predicate, Ty, ty::I1};
pub use stack::allocated;
pub use vectors::lane_through_stack;
pub(super) use vectors::splat_by_shuffle;

use super::Done::{Changed, Committed, Replaced};
use super::{Applied, Backend, Root, memory, require};
use crate::combine::rules::memory_calls::Expansion;

pub(super) fn lower(e: &mut Editor, root: &mut Root, backend: &Backend) -> Applied {
    let Backend { target, table } = backend;
    match root.opcode {
        Srem | Urem => integers::remainder(e, root),
        Sdivrem | Udivrem => integers::quotient_and_remainder(e, root),
        Smulh | Umulh => integers::high_product(e, root),
        Smulfix | Umulfix if e.release.lowers_more_operations() => {
            integers::fixed_point_product(e, root)?
        }
        Smulo | Umulo => return integers::product_with_overflow(e, root),
        Smin | Smax | Umin | Umax => integers::min_or_max(e, root),
        Scmp | Ucmp => integers::three_way(e, root),
        Saddsat | Ssubsat | Uaddsat | Usubsat => integers::saturating(e, root, table),
        Abs => integers::absolute(e, root),
        Abds | Abdu => integers::distance(e, root, table),
        Uaddo => carries::carry(e, root),
        Usubo => carries::borrow(e, root),
        Uadde => carries::carry_through(e, root),
        Usube => carries::borrow_through(e, root),
        Saddo | Ssubo => carries::overflow(e, root),
        Sadde | Ssube => carries::overflow_through(e, root),

        SextInreg => bits::sign_extend_in_place(e, root)?,
        Sshlsat | Ushlsat => bits::saturating_shift(e, root),
        Fshl | Fshr => bits::funnel(e, root, table),
        Rotl | Rotr => bits::rotate(e, root, table),
        Bswap => reversals::bytes(e, root),
        Bitreverse => reversals::bits(e, root, table),
        Ctpop => counts::count_ones(e, root, table)?,
        Ctlz => counts::leading_zeros(e, root, table),
        Cttz => return counts::trailing_zeros(e, root, table),
        Ctls => counts::leading_signs(e, root),
        CtlzZeroUndef => return rename(root, Ctlz),
        CttzZeroUndef => return rename(root, Cttz),
        MergeValues => fields::merge(e, root)?,
        UnmergeValues => fields::unmerge(e, root)?,
        Extract => fields::extract(e, root)?,
        Insert => fields::insert(e, root)?,

        Fconstant => stack::pooled_float(e, root)?,
        Fneg | Fabs => floats::change_sign(e, root),
        Fcopysign => floats::copy_sign(e, root),
        Fsub | StrictFsub => floats::subtract(e, root),
        Fmad => floats::multiply_then_add(e, root),
        Fpowi => floats::integer_power(e, root),
        Fminnum | Fmaxnum | Fminimumnum | Fmaximumnum => extremes::ignoring_nan(e, root),
        Fminimum | Fmaximum => extremes::keeping_nan(e, root, table)?,
        Frint => return rename(root, IntrinsicRoundeven),
        IntrinsicRound => rounding::nearest(e, root),
        Ffloor => rounding::down(e, root),
        Fmodf if e.release.lowers_more_operations() => rounding::fraction_and_whole(e, root)?,
        Lround | Llround | IntrinsicLrint | IntrinsicLlrint => rounding::to_integer(e, root),
        Fpext => formats::extend(e, root)?,
        Fptrunc => formats::truncate(e, root)?,
        Sitofp | Uitofp => conversions::to_float(e, root)?,
        Fptosi => conversions::to_signed(e, root)?,
        Fptoui => conversions::to_unsigned(e, root)?,
        FptosiSat | FptouiSat => conversions::saturating_conversion(e, root)?,
        IsFpclass => float_classes::test(e, root)?,

        Bitcast => vectors::bitcast(e, root)?,
        Select => vectors::select(e, root)?,
        Sext | Zext | Anyext => vectors::extend_in_halves(e, root)?,
        Trunc => vectors::truncate_in_halves(e, root)?,
        ExtractVectorElt | InsertVectorElt => return vectors::one_lane(e, root),
        ShuffleVector => vectors::shuffle(e, root)?,
        InsertSubvector if e.release.lowers_more_operations() => {
            vectors::insert_subvector(e, root)?
        }
        VectorCompress => vectors::compress(e, root)?,
        VecreduceSeqFadd | VecreduceSeqFmul => return None,
        // A vector of one lane is a scalar.
        opcode if opcode.is_reduction() => {
            require(e.ty(root.reg(1)).is_scalar())?;
            return rename(root, Copy);
        }

        Load | Sextload | Zextload => return memory::lower_load(e, root, target.costs()),
        Store => return memory::lower_store(e, root, target.costs()),
        Memcpy | MemcpyInline | Memmove | Memset | MemsetInline => {
            let length = e.constant(root.reg(2))?.to_u64()?;
            Expansion::of(e, root, target.costs(), length)?.replace(e, root.id);
            return Some(Committed);
        }
        AtomicCmpxchgWithSuccess => compare_and_exchange(e, root)?,
        AtomicrmwSub => {
            let [result, address, value] = root.regs();
            let operands = [Operand::def(result), address.into(), e.neg(e.ty(value), value).into()];
            e.insert(Inst::new(AtomicrmwAdd, operands).with_memory(root.memory.first()?.clone()));
        }
        Vaarg => stack::next_argument(e, root)?,
        DynStackalloc | Stacksave | Stackrestore => {
            let sp = e.physical(target.abi().stack_pointer());
            match root.opcode {
                Stacksave => e.copy(root.result(), sp),
                Stackrestore => e.copy(sp, root.reg(0)),
                _ => {
                    let address = stack::allocated(e, root, sp)?;
                    e.copy(sp, address);
                    e.copy(root.result(), address)
                }
            };
        }
        _ => return None,
    }
    Some(Replaced)
}

fn rename(root: &mut Root, opcode: Opcode) -> Applied {
    root.draft.opcode = opcode;
    Some(Changed)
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
