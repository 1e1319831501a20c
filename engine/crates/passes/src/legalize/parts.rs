//! Cutting a value into parts, and putting parts together again.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode, Reg, Ty};

use super::unused_lanes;

/// Cuts `value` into equal parts. Unlike [`Editor::unmerge`], this never reuses an older unmerge.
pub fn split_evenly(e: &mut Editor, value: Reg, part: Ty) -> Vec<Reg> {
    let count = e.ty(value).bits() / part.bits();
    let parts: Vec<Reg> = (0..count).map(|_| e.new_reg(part)).collect();
    e.unmerge_into(&parts, value);
    parts
}

/// The types of the parts of `whole`: as many of `part` as fit, then one for what is left.
pub fn part_types(whole: Ty, part: Ty) -> impl Iterator<Item = Ty> {
    let left = whole.bits() % part.bits();
    let last = (left != 0).then(|| match part.is_vector() {
        true => whole.with_lanes(left / whole.element_bits()),
        false => Ty::integer(left),
    });
    std::iter::repeat_n(part, (whole.bits() / part.bits()) as usize).chain(last)
}

/// Cuts `value` into parts with the types of [`part_types`].
pub fn split(e: &mut Editor, value: Reg, part: Ty) -> Vec<Reg> {
    let whole = e.ty(value);
    let left = whole.lanes() % part.lanes();
    if whole.bits().is_multiple_of(part.bits()) {
        split_evenly(e, value, part)
    } else if !part.is_vector() {
        let offsets = (0..).step_by(part.bits() as usize);
        part_types(whole, part)
            .zip(offsets)
            .map(|(ty, offset)| e.extract(ty, value, offset))
            .collect()
    } else if left > 1 && part.lanes().is_multiple_of(left) {
        let pieces = split_evenly(e, value, whole.with_lanes(left));
        regroup(e, &pieces, part.lanes() / left)
    } else {
        split_lanes(e, value, part.lanes())
    }
}

/// Cuts a vector into pieces of `lanes`, of which the last may be shorter.
pub fn split_lanes(e: &mut Editor, vector: Reg, lanes: u32) -> Vec<Reg> {
    let ty = e.ty(vector);
    if ty.lanes().is_multiple_of(lanes) {
        return split_evenly(e, vector, ty.with_lanes(lanes));
    }
    let elements = split_evenly(e, vector, ty.element());
    regroup(e, &elements, lanes)
}

/// Joins each run of `count` pieces into a vector.
pub fn regroup(e: &mut Editor, pieces: &[Reg], count: u32) -> Vec<Reg> {
    let join = |run: &[Reg]| match e.ty(run[0]) {
        _ if run.len() == 1 => run[0],
        ty => e.merge(ty.with_lanes(ty.lanes() * run.len() as u32), run),
    };
    pieces.chunks(count as usize).map(join).collect()
}

/// Defines `result` from what [`split`] or [`split_lanes`] would give for it.
pub fn join(e: &mut Editor, result: Reg, parts: &[Reg]) {
    let (whole, first, last) = (e.ty(result), e.ty(parts[0]), e.ty(parts[parts.len() - 1]));
    if first == last {
        e.merge(result, parts);
    } else if whole.is_vector() {
        let mut elements = Vec::new();
        for &part in parts {
            match e.ty(part).is_vector() {
                true => elements.extend(split_evenly(e, part, whole.element())),
                false => elements.push(part),
            }
        }
        e.merge(result, &elements);
    } else {
        let unit = common_part(common_part(whole, last), first);
        let units: Vec<Reg> = parts.iter().flat_map(|&part| cut_to(e, part, unit)).collect();
        let parts = cover(e, (&units, unit), whole, last, Opcode::Anyext);
        join_covering(e, result, &parts);
    }
}

/// `value` in parts of type `unit`, which may be its own type.
pub fn cut_to(e: &mut Editor, value: Reg, unit: Ty) -> Vec<Reg> {
    if e.ty(value) == unit { vec![value] } else { e.unmerge(unit, value) }
}

/// Regroups `units`, of type `unit`, as parts of type `part`, enough to make a multiple of `whole`. The bits past
/// the last unit are those that `extend` would add.
pub fn cover(
    e: &mut Editor,
    (units, unit): (&[Reg], Ty),
    whole: Ty,
    part: Ty,
    extend: Opcode,
) -> Vec<Reg> {
    let top = units[units.len() - 1];

    let count = (common_multiple(whole, part).bits() / part.bits()) as usize;
    let per_part = (part.bits() / unit.bits()) as usize;
    let blank = |e: &mut Editor, ty: Ty| match extend {
        Opcode::Zext => e.iconst(ty, 0),
        _ if whole.is_vector() => unused_lanes(e, ty),
        _ => e.undef(ty),
    };
    let filler = match extend {
        _ if units.len() >= count * per_part => top,
        Opcode::Sext => {
            let amount = e.iconst(Ty::integer(64), i64::from(unit.bits()) - 1);
            e.ashr(unit, top, amount)
        }
        _ => blank(e, unit),
    };
    let assemble = |e: &mut Editor, run: &[Reg]| {
        let mut run = run.to_vec();
        run.resize(per_part, filler);
        if per_part == 1 { run[0] } else { e.merge(part, &run) }
    };
    let mut parts: Vec<Reg> =
        units.chunks(per_part).take(count).map(|run| assemble(e, run)).collect();
    if parts.len() < count {
        let rest = if extend == Opcode::Sext { assemble(e, &[]) } else { blank(e, part) };
        parts.resize(count, rest);
    }
    parts
}

/// Defines `result` as the low end of what [`cover`] gave.
pub fn join_covering(e: &mut Editor, result: Reg, parts: &[Reg]) {
    let ty = e.ty(result);
    let covering = common_multiple(ty, e.ty(parts[0]));
    if covering == ty {
        e.merge(result, parts);
        return;
    }
    let all = e.merge(covering, parts);
    if covering.is_vector() {
        let mut results = vec![result];
        results.resize_with((covering.bits() / ty.bits()) as usize, || e.new_reg(ty));
        e.unmerge_into(&results, all);
    } else {
        e.trunc(result, all);
    }
}

/// The largest type that divides both, with the elements of `ty` if it can.
pub fn common_part(ty: Ty, other: Ty) -> Ty {
    let bits = gcd(ty.bits(), other.bits());
    match (ty.is_vector(), other.is_vector()) {
        _ if ty.bits() == other.bits() => ty,
        (true, true) if bits >= ty.element_bits() => ty.with_lanes(bits / ty.element_bits()),
        (true, true) => Ty::integer(bits),
        _ if ty.element_bits() == other.element_bits() => ty.element(),
        _ => Ty::integer(gcd(ty.element_bits(), other.element_bits())),
    }
}

/// The smallest type that both divide, with the elements of `ty` if it can.
pub fn common_multiple(ty: Ty, other: Ty) -> Ty {
    let bits = (ty.bits() / gcd(ty.bits(), other.bits())).saturating_mul(other.bits());
    match () {
        () if bits == ty.bits() => ty,
        () if ty.is_vector() || other.is_vector() => ty.with_lanes(bits / ty.element_bits()),
        () if bits == other.bits() => other,
        () => Ty::integer(bits),
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a.max(1) } else { gcd(b, a % b) }
}
