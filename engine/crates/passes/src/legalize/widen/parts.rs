//! Merges, unmerges and extractions whose parts are too narrow.

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Flags, Opcode::*, Reg, Ty};

use crate::legalize::Done::Replaced;
use crate::legalize::parts::{common_multiple, common_part, cut_to};
use crate::legalize::{Applied, Root, require, with_constant};

pub fn merge(e: &mut Editor, root: &Root, wide: Ty) -> Applied {
    let [result, first] = root.regs();
    let (ty, part) = (e.ty(result), e.ty(first));
    require(!ty.is_vector())?;
    if wide.bits() >= ty.bits() {
        let count = root.sources().count() as u32;
        let mut packed = e.zext(wide, first);
        for (index, source) in (1..).zip(root.sources().skip(1)) {
            let extended = e.zext(wide, source);
            let is_final = wide == ty && index + 1 == count;
            let next = if is_final { result } else { e.new_reg(wide) };
            let placed = with_constant(e, Shl, extended, (index * (ty.bits() / count)).into());
            packed = e.or(next, packed, placed);
        }
        if wide.bits() > ty.bits() {
            e.trunc(result, packed);
        } else if ty.is_pointer() {
            e.inttoptr(result, packed);
        }
        return Some(Replaced);
    }
    let unit = common_part(part, wide);
    let (count, per_word) = (ty.bits().div_ceil(wide.bits()), wide.bits() / unit.bits());
    let mut units: Vec<Reg> = root.sources().flat_map(|source| cut_to(e, source, unit)).collect();
    // This is the high part of a scalar, so it is never poison.
    units.resize((count * per_word) as usize, e.undef(unit));
    let words: Vec<Reg> = units.chunks(per_word as usize).map(|run| e.merge(wide, run)).collect();
    if count * wide.bits() == ty.bits() {
        e.merge(result, &words);
    } else {
        let whole = e.merge(wide.with_element_bits(count * wide.bits()), &words);
        e.trunc(result, whole);
    }
    Some(Replaced)
}

pub fn unmerge(e: &mut Editor, root: &Root, wide: Ty) -> Applied {
    let results: Vec<Reg> = root.results().collect();
    let source = root.sources().next()?;
    let (part, whole) = (e.ty(root.result()), e.ty(source));
    require(part.is_scalar() && !whole.is_vector())?;
    if wide.bits() >= whole.bits() {
        let source = as_integer(e, source)?;
        let source = if wide.bits() > whole.bits() { e.anyext(wide, source) } else { source };
        for (index, &result) in (0..).zip(&results) {
            let offset = i64::from(index * part.bits());
            let lowered = if offset == 0 { source } else { with_constant(e, Lshr, source, offset) };
            e.trunc(result, lowered);
        }
        return Some(Replaced);
    }
    let covering = common_multiple(whole, wide);
    require(covering == whole || !whole.is_pointer())?;
    let source = if covering == whole { source } else { e.anyext(covering, source) };
    let words = e.unmerge(wide, source);
    let unit = common_part(wide, part);
    if unit == part {
        let mut results = results.into_iter().map(Dst::Reg).chain(std::iter::repeat(part.into()));
        for word in words {
            let results: Vec<Dst> =
                results.by_ref().take((wide.bits() / part.bits()) as usize).collect();
            e.build_anew(UnmergeValues, &results, &[word.into()], Flags::NONE);
        }
    } else {
        let units: Vec<Reg> = words.into_iter().flat_map(|word| cut_to(e, word, unit)).collect();
        for (&result, run) in results.iter().zip(units.chunks((part.bits() / unit.bits()) as usize))
        {
            e.merge(result, run);
        }
    }
    Some(Replaced)
}

pub fn extract(e: &mut Editor, root: &Root, wide: Ty) -> Applied {
    let [result, source] = root.regs();
    require(e.ty(result).is_scalar() && !e.ty(source).is_vector())?;
    let source = as_integer(e, source)?;
    let lowered = match root.imm(2)? {
        0 => e.resize(Anyext, wide, source),
        offset => {
            let is_narrower = e.ty(source).bits() < wide.bits();
            let source = if is_narrower { e.anyext(wide, source) } else { source };
            with_constant(e, Lshr, source, offset)
        }
    };
    e.trunc(result, lowered);
    Some(Replaced)
}

fn as_integer(e: &mut Editor, value: Reg) -> Option<Reg> {
    match e.ty(value) {
        ty if !ty.is_pointer() => Some(value),
        ty if e.module.is_non_integral(ty.address_space()) => None,
        ty => Some(e.ptrtoint(Ty::scalar(ty.bits()), value)),
    }
}
