//! Putting vectors together and taking them apart. Lane instructions work on whole Q registers.

use gisel_mir::mir::{Inst, Reg};
use gisel_mir::num::Int;
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::cases;
use super::structured::tuple;
use super::vector_constants::{Lane, load};
use crate::select::emit::{Emit, Side, constant, fpr, home, is_on, named, operands, sub_register};

cases! {
    first_lane_alone: AfterPatterns [BuildVector]
        "The other lanes are undefined, so the scalar's register already holds the vector.";
    lane_by_lane: AfterPatterns [BuildVector]
        "The first lane is the scalar's own register, and the others are inserted one by one.";
    join_halves: AfterPatterns [MergeValues]
        "A 128-bit integer is a vector of two lanes.";
    split: AfterPatterns [UnmergeValues]
        "The first part is a subregister, and each other is copied out of its lane.";
    extract_lane: AfterPatterns [ExtractVectorElt]
        "The first lane is a subregister, and any other is copied out. \
        Fault: an index out of range becomes an immediate that has no encoding.";
    table_lookup: AfterPatterns [ShuffleVector]
        "No single instruction does this shuffle, so a table of byte numbers is loaded for tbl.";
}

fn first_lane_alone(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, first] = root.regs();
    let (whole, lane) = (home(s, result)?, home(s, first)?);
    let is_alone = root.sources().skip(1).all(|reg| s.is_undef_or_poison(reg));
    let (class, part) =
        (whole.class()?, lane.part().filter(|_| is_alone && whole.side == lane.side)?);
    s.constrain(result, class);
    s.emit(op!(SUBREG_TO_REG), &[result], [first.into(), sub_register(part)]);
    Some(())
}

fn lane_by_lane(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, first] = root.regs();
    let (whole, lane) = (fpr(s.ty(result).bits()), home(s, first).filter(|it| it.bits <= 64)?);
    let class = whole.class()?;
    let mut vector = s.in_q(first, lane.bits)?;
    for (value, index) in root.sources().zip(0..).skip(1) {
        if !s.is_undef_or_poison(value) {
            vector = put_lane(s, None, vector, value, index)?;
        }
    }
    s.constrain(result, class);
    let built = if whole.bits == 128 { vector.into() } else { s.part_of(vector, whole.part()?) };
    s.plain_copy(result, built);
    Some(())
}

fn put_lane(
    s: &mut Selecting,
    result: Option<Reg>,
    vector: Reg,
    value: Reg,
    index: u32,
) -> Option<Reg> {
    let from = home(s, value)?;
    let (bits, result) = (from.bits, result.unwrap_or_else(|| s.new_reg_of(reg_class!(fpr128))));
    if from.side == Side::Gpr {
        s.emit(named(format_args!("INSvi{bits}gpr"))?, &[result], operands![vector, index, value]);
    } else {
        let source = s.in_q(value, bits)?;
        s.emit(
            named(format_args!("INSvi{bits}lane"))?,
            &[result],
            operands![vector, index, source, 0],
        );
    }
    Some(result)
}

fn join_halves(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, low, high] = root.regs();
    (s.ty(result).bits() == 128 && s.ty(low).bits() == 64).then_some(())?;
    let undefined = s.make_in(reg_class!(fpr128), op!(IMPLICIT_DEF), []);
    let half = put_lane(s, None, undefined, low, 0)?;
    put_lane(s, Some(result), half, high, 1).map(drop)
}

/// `result` says how wide a lane is.
pub fn take_lane(s: &mut Selecting, result: Reg, vector: Reg, index: u32) -> Option<()> {
    let lane = home(s, result)?;
    let (class, part) = (lane.widest_class()?, fpr(lane.bits).part()?);
    let whole = fpr(s.ty(vector).bits());
    whole.class()?;
    if index == 0 {
        let low = s.part_of(vector, part);
        s.plain_copy(result, low);
    } else {
        let vector = s.in_q(vector, whole.bits)?;
        s.emit(named(format_args!("DUPi{}", lane.bits))?, &[result], operands![vector, index]);
    }
    s.constrain(result, class);
    Some(())
}

fn extract_lane(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, vector, index] = root.regs();
    (is_on(s, result, Side::Fpr) && !s.ty(vector).is_scalable()).then_some(())?;
    take_lane(s, result, vector, u32::try_from(constant(s, index)?).ok()?)
}

fn split(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (first, whole) = (root.result(), root.sources().next()?);
    let lane = home(s, first).filter(|it| it.side == Side::Fpr && is_on(s, whole, Side::Fpr))?;
    let (class, part, bits) = (lane.class()?, lane.part()?, s.ty(whole).bits());
    fpr(bits).class()?;
    if s.ty(first).is_vector() {
        return root
            .results()
            .zip(0..)
            .try_for_each(|(half, index)| take_lane(s, half, whole, index));
    }
    // llc widens the vector anew for each lane but the first.
    let others = root.results().skip(1);
    let widened: Vec<Reg> = others.clone().map(|_| s.in_q(whole, bits)).collect::<Option<_>>()?;
    let low = s.part_of(*widened.first()?, part);
    s.constrain(first, class);
    s.plain_copy(first, low);
    for ((result, vector), index) in others.zip(widened).zip(1..) {
        s.emit(named(format_args!("DUPi{}", lane.bits))?, &[result], operands![vector, index]);
    }
    Some(())
}

fn table_lookup(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, left, right] = root.regs();
    let ty = s.ty(result);
    (matches!(ty.bits(), 64 | 128)
        && s.ty(left).is_fixed_vector()
        && s.ty(left).bits() == ty.bits())
    .then_some(())?;
    let skips = s.release.looks_up_nothing_for_undefined_lanes();
    let is_zero = || s.splat_bits(right, false).is_some_and(|bits| bits.is_zero());
    let is_unread = root.mask().iter().all(|&lane| lane < ty.lanes() as i32);
    let needs_left_alone = skips && (s.is_undef_or_poison(right) || is_zero() || is_unread);
    let is_skipped = |lane: i32| skips && lane < 0 || needs_left_alone && lane >= ty.lanes() as i32;
    let size = ty.element_bits() / 8;
    // A number that is out of range gives zero.
    let number =
        |lane: i32, byte| if is_skipped(lane) { 255 } else { lane.max(0) as u32 * size + byte };
    let numbers =
        root.mask().iter().flat_map(|&lane| (0..size).map(move |byte| number(lane, byte)));
    let table: Vec<_> = numbers.map(|it| Lane::Int(Int::new(8, it.into()))).collect();
    let table = load(s, &table, 8)?;
    if ty.bits() == 128 && needs_left_alone {
        s.emit(op!(TBLv16i8One), &[result], operands![left, table]);
        return Some(());
    }
    if ty.bits() == 128 {
        let both = tuple(s, &[left, right], 128)?;
        s.emit(op!(TBLv16i8Two), &[result], operands![both, table]);
        return Some(());
    }
    let (low, high) = (s.in_q(left, 64)?, s.in_q(right, 64)?);
    let both = s.make(op!(INSvi64lane), operands![low, 1, high, 0]);
    let table = s.in_q(table, 64)?;
    let found = s.make(op!(TBLv16i8One), operands![both, table]);
    let half = s.part_of(found, "dsub");
    s.constrain(result, reg_class!(fpr64));
    s.plain_copy(result, half);
    Some(())
}
