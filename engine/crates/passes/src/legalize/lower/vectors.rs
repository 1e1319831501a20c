//! Vector operations in terms of their pieces, of masks, or of memory.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{I64, S1, S32};
use gisel_mir::mir::{Access, Flags, Opcode::*, Predicate, Reg, Ty};
use rustc_hash::FxHashMap;

use crate::legalize::Done::Replaced;
use crate::legalize::memory::{Temporary, anywhere};
use crate::legalize::parts::split_evenly;
use crate::legalize::root::pad;
use crate::legalize::{Applied, Root, as_integers, define_from_bits, require, unused_lanes};

/// Casts piece by piece, where a piece is one element of the type that has fewer.
pub fn bitcast(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, source] = root.regs();
    let (to, from) = (e.ty(result), e.ty(source));
    let pieces = match (to.is_vector(), from.is_vector()) {
        (true, true) => {
            let count = to.lanes().min(from.lanes());
            require(to.lanes().is_multiple_of(count) && from.lanes().is_multiple_of(count))?;
            let pieces = e.unmerge(from.with_lanes(from.lanes() / count), source);
            pieces.into_iter().map(|it| e.bitcast(to.with_lanes(to.lanes() / count), it)).collect()
        }
        (true, false) => e.unmerge(to.element(), source),
        (false, true) => e.unmerge(from.element(), source),
        (false, false) => return None,
    };
    e.merge(result, &pieces);
    Some(())
}

/// mask ? a : b => (a & mask) | (b & ~mask)
pub fn select(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, mut mask, mut a, mut b] = root.regs();
    let has_pointers = e.ty(result).holds_pointers();
    let ty = e.ty(result).as_integers();
    if has_pointers {
        [a, b] = [a, b].map(|it| e.ptrtoint(ty, it));
    }
    if e.ty(mask).is_scalar() {
        if e.ty(mask) != S1 {
            mask = e.op_imm(SextInreg, e.ty(mask), mask, 1);
        }
        let lane = e.resize(Sext, ty.element(), mask);
        mask = if ty.is_vector() { splat_by_shuffle(e, ty, lane) } else { lane };
    }
    require(e.ty(mask).same_shape(ty) && e.ty(mask).bits() == ty.bits())?;
    let ([a, b], mask_ty) = ([a, b].map(|it| as_integers(e, it)), e.ty(mask));
    let inverse = e.not(mask_ty, mask);
    let (a, b) = (e.and(mask_ty, a, mask), e.and(mask_ty, b, inverse));
    if has_pointers {
        let picked = e.or(ty, a, b);
        e.inttoptr(result, picked);
    } else {
        define_from_bits(e, Or, result, &[a, b], Flags::NONE);
    }
    Some(())
}

pub fn splat_by_shuffle(e: &mut Editor, ty: Ty, lane: Reg) -> Reg {
    let (blank, zero) = (unused_lanes(e, ty), e.iconst(I64, 0));
    let first = e.insert_element(ty, blank, lane, zero);
    e.shuffle(ty, first, blank, &vec![0; ty.lanes() as usize])
}

/// Extracts each lane that the mask names.
pub fn shuffle(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, a, b] = root.regs();
    let (element, lanes) = (e.ty(result).element(), e.ty(a).lanes() as i32);
    require(e.ty(result).is_vector() && e.ty(a).is_vector())?;
    let mut built = FxHashMap::default();
    let pick = |&lane: &i32| {
        *built.entry(lane).or_insert_with(|| {
            if lane < 0 {
                return e.undef(element);
            }
            let index = e.iconst(S32, (lane % lanes).into());
            e.extract_element(element, if lane < lanes { a } else { b }, index)
        })
    };
    let elements: Vec<Reg> = root.mask().iter().map(pick).collect();
    e.op(BuildVector, result, &elements);
    Some(())
}

/// Doubles the elements once, and extends each half of that the rest of the way.
pub fn extend_in_halves(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, source] = root.regs();
    let (to, from) = (e.ty(result), e.ty(source));
    require(to.is_vector() && to.bits().is_power_of_two())?;
    require(from.bits().is_power_of_two() && 2 * from.bits() < to.bits())?;
    let doubled = from.with_element_bits(2 * from.element_bits());
    let middle = e.op(root.opcode, doubled, &[source]);
    let halves = e.unmerge(half_of(doubled), middle);
    let halves: Vec<Reg> =
        halves.into_iter().map(|it| e.op(root.opcode, half_of(to), &[it])).collect();
    e.merge(result, &halves);
    Some(())
}

/// Truncates each half to at most twice the final width, and joins them for the last step.
pub fn truncate_in_halves(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, source] = root.regs();
    let (to, from) = (e.ty(result), e.ty(source));
    require(to.is_vector() && to.bits().is_power_of_two() && from.bits().is_power_of_two())?;
    let is_far = 2 * to.element_bits() < from.element_bits();
    let middle = if is_far { to.with_element_bits(2 * to.element_bits()) } else { to };
    let halves = split_evenly(e, source, half_of(from));
    let halves: Vec<Reg> = halves.into_iter().map(|it| e.trunc(half_of(middle), it)).collect();
    let joined = e.merge(middle, &halves);
    e.op(if is_far { Trunc } else { Copy }, result, &[joined]);
    Some(())
}

fn half_of(vector: Ty) -> Ty {
    vector.with_lanes(vector.lanes() / 2)
}

/// Joins the part with the other half of the vector, or if it is no half, shuffles it in.
pub fn insert_subvector(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, vector, part] = root.regs();
    let (lanes, count) = (e.ty(vector).lanes() as i32, e.ty(part).lanes() as i32);
    let start = i32::try_from(root.imm(3)?).ok()?;
    if lanes == 2 * count {
        let other = e.op_imm(ExtractSubvector, e.ty(part), vector, (count - start).into());
        e.op(ConcatVectors, result, &if start == 0 { [part, other] } else { [other, part] });
    } else {
        let padded = pad(e, part, lanes as u32, unused_lanes);
        let origin =
            |lane| if (start..start + count).contains(&lane) { lanes + lane - start } else { lane };
        e.shuffle(result, vector, padded, &(0..lanes).map(origin).collect::<Vec<_>>());
    }
    Some(())
}

/// Reads or writes a lane among all of them apart, if the index says which, or else on the stack.
pub fn one_lane(e: &mut Editor, root: &Root) -> Applied {
    let [result, vector, element] = root.regs();
    let (ty, index) = (e.ty(vector), root.sources().last()?);
    let lane = e.direct_constant(index).map(|it| it.at_most(ty.lanes()));
    let Some(lane) = lane.filter(|&it| it < ty.lanes()) else {
        return lane_through_stack(e, root);
    };
    let mut elements = split_evenly(e, vector, ty.element());
    if root.opcode == InsertVectorElt {
        elements[lane as usize] = element;
        e.merge(result, &elements);
    } else {
        e.copy(result, elements[lane as usize]);
    }
    Some(Replaced)
}

/// Reads or writes the lane at an index that is not a constant, in a copy on the stack.
pub fn lane_through_stack(e: &mut Editor, root: &Root) -> Applied {
    let [result, vector, element] = root.regs();
    let (ty, index) = (e.ty(vector), root.sources().last()?);
    require(ty.element_bits().is_multiple_of(8))?;
    let copy = Temporary::new(e, ty);
    copy.store(e, vector);
    let address = copy.lane_address(e, ty, index);
    if root.opcode == InsertVectorElt {
        e.store(element, address, anywhere(Access::STORE, ty.element()));
        // LLVM forgets here which object it reads.
        e.load(Load, result, copy.address, anywhere(Access::LOAD, ty));
    } else {
        e.load(Load, result, address, anywhere(Access::LOAD, ty.element()));
    }
    Some(Replaced)
}

/// Writes every lane to the stack, moving on only past those that are selected.
pub fn compress(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, vector, mask, rest] = root.regs();
    let (ty, mask_ty) = (e.ty(vector), e.ty(mask));
    let element = ty.element();
    require(element.bits().is_multiple_of(8))?;
    let access = |access| anywhere(access, element);
    let output = Temporary::new(e, ty);
    let mut position = e.iconst(S32, 0);

    // The last write may land on a lane that `rest` should fill, so that lane is saved.
    let has_rest = !e.def_inst(rest)?.opcode.is_undef_or_poison();
    let saved = has_rest.then(|| {
        output.store(e, rest);
        if let Some(value) = e.constant_or_splat(rest) {
            return e.int(element, value);
        }
        let ones = e.zext(mask_ty.with_element_bits(32), mask);
        let count = e.op(VecreduceAdd, S32, &[ones]);
        let address = output.lane_address(e, ty, count);
        e.load(Load, element, address, access(Access::LOAD))
    });

    let mut value = Reg::NONE;
    for lane in 0..ty.lanes() {
        let index = e.iconst(S32, lane.into());
        value = e.extract_element(element, vector, index);
        let address = output.lane_address(e, ty, position);
        e.store(value, address, access(Access::STORE));
        let selected = e.extract_element(mask_ty.element(), mask, index);
        let selected = if mask_ty.element() == S1 { selected } else { e.trunc(S1, selected) };
        let step = e.zext(S32, selected);
        position = e.add(S32, position, step);
    }
    if let Some(saved) = saved {
        let last = e.iconst(S32, i64::from(ty.lanes()) - 1);
        let is_full = e.compare(Predicate::Ugt, S1, position, last);
        let position = e.op(Umin, S32, &[position, last]);
        let address = output.lane_address(e, ty, position);
        let value = e.select(element, is_full, value, saved);
        e.store(value, address, access(Access::STORE));
    }
    output.load(e, result);
    Some(())
}
