//! Merges, unmerges, extractions and insertions, as shifts and masks or lane by lane.

use std::ops::Range;

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode::*, Reg, Ty};
use gisel_mir::num::Int;

use crate::legalize::{Root, require, with_constant};

/// Whether its bits may be read as an integer, which those of some pointers may not.
fn has_bits(e: &Editor, ty: Ty) -> bool {
    !ty.holds_pointers() || !e.module.is_non_integral(ty.address_space())
}

pub fn merge(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, first] = root.regs();
    let (ty, step) = (e.ty(result), i64::from(e.ty(first).bits()));
    require(has_bits(e, ty))?;
    let (wide, last) = (Ty::scalar(ty.bits()), root.sources().count() as i64 - 1);
    let mut packed = e.zext(wide, first);
    for (index, part) in (1..).zip(root.sources().skip(1)) {
        let extended = e.zext(wide, part);
        let next = if index == last && wide == ty { result } else { e.new_reg(wide) };
        let placed = with_constant(e, Shl, extended, index * step);
        packed = e.or(next, packed, placed);
    }
    if packed != result {
        e.cast(result, packed);
    }
    Some(())
}

pub fn unmerge(e: &mut Editor, root: &Root) -> Option<()> {
    let (part, mut source) = (e.ty(root.result()), root.sources().next()?);
    let whole = e.ty(source);
    require(!part.is_pointer() && has_bits(e, whole))?;
    if whole.is_vector() && whole.holds_pointers() {
        source = e.ptrtoint(whole.as_integers(), source);
    }
    if !whole.is_scalar() || whole.holds_floats() {
        source = e.cast(Ty::scalar(whole.bits()), source);
    }
    for (index, result) in (0..).zip(root.results()) {
        let lowered = from_bit(e, source, index * part.bits());
        e.trunc(result, lowered);
    }
    Some(())
}

fn from_bit(e: &mut Editor, value: Reg, offset: u32) -> Reg {
    if offset == 0 { value } else { with_constant(e, Lshr, value, offset.into()) }
}

/// The lanes of `whole` that a `field` at `offset` is, unless it cuts through one.
fn lanes_of(whole: Ty, field: Ty, offset: u32) -> Option<Range<usize>> {
    let (each, end) = (whole.element_bits(), offset.checked_add(field.bits())?);
    let is_aligned = offset.is_multiple_of(each) && end.is_multiple_of(each);
    require(whole.is_vector() && is_aligned && end <= whole.bits())?;
    Some((offset / each) as usize..(end / each) as usize)
}

fn as_scalar(e: &mut Editor, value: Reg) -> Reg {
    let ty = e.ty(value);
    if ty.is_scalar() { value } else { e.cast(Ty::scalar(ty.bits()), value) }
}

pub fn extract(e: &mut Editor, root: &Root) -> Option<()> {
    let ([result, source], offset) = (root.regs(), u32::try_from(root.imm(2)?).ok()?);
    let (field, whole) = (e.ty(result), e.ty(source));
    if let Some(lanes) = lanes_of(whole, field, offset) {
        match &e.unmerge(whole.element(), source)[lanes] {
            &[only] => e.copy(result, only),
            several => e.merge(result, several),
        };
        return Some(());
    }
    let casts_pointers = e.release.extracts_from_pointers() && has_bits(e, field);
    let is_plain = |ty: Ty| ty.is_scalar() || ty.is_pointer() && casts_pointers;
    require(is_plain(field) && has_bits(e, whole))?;
    require(is_plain(whole) || whole.is_vector() && field == whole.element())?;
    let bits = as_scalar(e, source);
    let lowered = from_bit(e, bits, offset);
    if field.is_pointer() {
        let address = e.trunc(Ty::scalar(field.bits()), lowered);
        e.inttoptr(result, address);
    } else {
        e.trunc(result, lowered);
    }
    Some(())
}

pub fn insert(e: &mut Editor, root: &Root) -> Option<()> {
    let ([result, old, new], offset) = (root.regs(), u32::try_from(root.imm(3)?).ok()?);
    let (whole, field) = (e.ty(old), e.ty(new));
    let is_element = whole.is_vector() && field == whole.element();
    let may_cast = has_bits(e, whole) && has_bits(e, field);
    if let Some(lanes) = lanes_of(whole, field, offset) {
        require(is_element || may_cast)?;
        let mut elements = e.unmerge(whole.element(), old);
        let inserted = match lanes.len() {
            1 if field.is_pointer() != whole.holds_pointers() => vec![e.cast(whole.element(), new)],
            1 => vec![new],
            _ => e.unmerge(whole.element(), new),
        };
        elements.splice(lanes, inserted);
        e.merge(result, &elements);
        return Some(());
    }
    require(may_cast && !field.is_vector() && (is_element || !whole.is_vector()))?;
    let [old, new] = [old, new].map(|it| as_scalar(e, it));
    let ty = e.ty(old);
    let mut placed = e.zext(ty, new);
    if offset != 0 {
        placed = with_constant(e, Shl, placed, offset.into());
    }
    let around = e.int(ty, !Int::low_bits(ty.bits(), field.bits()).shl(offset));
    let kept = e.and(ty, old, around);
    let joined = e.or(ty, kept, placed);
    e.cast(result, joined);
    Some(())
}
