//! Lanes, parts, fields and reductions.

use super::{Family, family, has_several_bits, is_any, is_float, is_integer};
use crate::generate::Generator;
use crate::generate::draft::{on, on_and};
use crate::mir::Opcode::{self, *};
use crate::mir::ty::{S1, S64};
use crate::mir::{Operand, Ty};

pub const FAMILIES: &[Family] = &[
    family(8, &[InsertVectorElt, ExtractVectorElt], Ty::is_vector, lane),
    family(5, &[ShuffleVector], Ty::is_vector, shuffle),
    family(2, &[BuildVector], Ty::is_vector, build),
    family(2, &[ConcatVectors], Ty::is_vector, concatenate).open(),
    family(2, &[MergeValues], |ty| ty.is_scalar(), merge),
    family(3, &[UnmergeValues], is_any, unmerge),
    family(2, &[Bitcast], is_integer_vector, bitcast),
    family(0, &[Extract, Insert], |ty| ty.is_scalar() && has_several_bits(ty), field),
    family(0, &[InsertSubvector, ExtractSubvector], |ty| ty.lanes() >= 4, subvector),
    family(0, &[VectorCompress], |ty| is_integer_vector(ty) && ty.lanes() <= 8, compress),
    family(2, &[VecreduceAdd, VecreduceAdd, VecreduceOr, VecreduceXor], is_integer_vector, reduce),
    family(1, &[VecreduceAnd, VecreduceSmax, VecreduceUmin], is_integer_vector, reduce),
    family(1, &[VecreduceMul, VecreduceSmin, VecreduceUmax], is_integer_vector, reduce).open(),
    family(1, &[VecreduceFadd, VecreduceFmax], is_float_vector, reduce).open(),
    family(0, &[VecreduceFmul, VecreduceFmin, VecreduceSeqFadd], is_float_vector, reduce),
    family(0, &[VecreduceFminimum, VecreduceFmaximum, VecreduceSeqFmul], is_float_vector, reduce),
];

fn is_integer_vector(ty: Ty) -> bool {
    ty.is_vector() && is_integer(ty)
}

fn is_float_vector(ty: Ty) -> bool {
    ty.is_vector() && is_float(ty)
}

fn lane(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let index = if !g.choose.percent(30) {
        g.draft.number(S64, g.choose.below(ty.lanes()))
    } else if g.profile.is_defined {
        let any = g.value(S64);
        g.draft.op_with_number(And, any, (1 << ty.lanes().ilog2()) - 1)
    } else {
        g.value(S64)
    };
    let vector = g.value(ty);
    if opcode == ExtractVectorElt {
        return g.emit(&[ty.element()], on(opcode, &[vector, index]));
    }
    let element = g.value(ty.element());
    g.emit(&[ty], on(opcode, &[vector, element, index]));
}

fn shuffle(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let other = g.ty_where(|it| it.is_vector() && it.element() == ty.element());
    let result = other.filter(|_| g.choose.percent(40)).unwrap_or(ty);
    let reach = ty.lanes() * g.choose.pick(&[2, 2, 1]);
    let undef = u32::from(!g.profile.is_defined);
    let mask = (0..result.lanes()).map(|_| g.choose.below(reach + undef) as i32 - undef as i32);
    let mask = Operand::mask(mask.collect());
    let operands = g.operands(ty);
    g.emit(&[result], on_and(opcode, &operands, mask));
}

fn build(g: &mut Generator, opcode: Opcode, ty: Ty) {
    g.apply(opcode, &[ty], &vec![ty.element(); ty.lanes() as usize]);
}

/// How many of `part` make a whole. Where values feed one another, they must not grow without end.
fn count(g: &mut Generator, part: Ty) -> u32 {
    let is_small = !g.profile.derives_values && part.lanes() <= 8;
    if is_small { g.choose.pick(&[2, 2, 3, 4, 8]) } else { 2 }
}

fn concatenate(g: &mut Generator, opcode: Opcode, part: Ty) {
    let count = count(g, part);
    g.apply(opcode, &[part.with_lanes(part.lanes() * count)], &vec![part; count as usize]);
}

/// A defined function has to be compiled, so its wholes are no wider than a pair of registers.
fn whole_of(g: &mut Generator, part: Ty) -> (Ty, Ty, u32) {
    let is_plain = part.is_scalar() && matches!(part.bits(), 16 | 32 | 64);
    let part = if g.profile.is_defined && !is_plain { S64 } else { part };
    let count = count(g, part);
    let whole = if part.is_scalar() {
        Ty::scalar(part.bits() * count)
    } else {
        Ty::vector(part.lanes() * count, part)
    };
    (whole, part, count)
}

fn merge(g: &mut Generator, opcode: Opcode, part: Ty) {
    let (whole, part, count) = whole_of(g, part);
    g.apply(opcode, &[whole], &vec![part; count as usize]);
}

fn unmerge(g: &mut Generator, opcode: Opcode, part: Ty) {
    let (whole, part, count) = whole_of(g, part);
    g.apply(opcode, &vec![part; count as usize], &[whole]);
}

fn bitcast(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let bits = ty.bits();
    let narrowest = if g.profile.is_defined { 8 } else { 1 };
    let divides = |&width: &u32| bits.is_multiple_of(width) && bits / width <= 32;
    let widths = [narrowest, 8, 16, 32, 64, bits].into_iter().filter(divides);
    let width = g.choose.any(widths.filter(|&it| it != ty.element_bits())).unwrap_or(bits);
    let other = Ty::vector(bits / width, Ty::scalar(width));
    let (result, source) = g.choose.pick(&[(ty, other), (other, ty)]);
    g.apply(opcode, &[result], &[source]);
}

fn field(g: &mut Generator, opcode: Opcode, whole: Ty) {
    let part = g.ty_beside(whole, 1, |it| it.bits() < whole.bits());
    let offset = Operand::Imm((g.choose.below(whole.bits() - part.bits() + 1) / 8 * 8).into());
    let value = g.value(whole);
    if opcode == Extract {
        return g.emit(&[part], on_and(opcode, &[value], offset));
    }
    let inserted = g.value(part);
    g.emit(&[whole], on_and(opcode, &[value, inserted], offset));
}

fn compress(g: &mut Generator, opcode: Opcode, ty: Ty) {
    g.apply(opcode, &[ty], &[ty, ty.with_element(S1), ty]);
}

fn reduce(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let start_and_vector = [ty.element(), ty];
    g.apply(opcode, &[ty.element()], &start_and_vector[2 - opcode.info().operands.len()..]);
}

fn subvector(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let part = ty.with_lanes(g.choose.pick(&[2, ty.lanes() / 2]));
    let start = Operand::Imm((part.lanes() * g.choose.below(ty.lanes() / part.lanes())).into());
    let (result, sources) = match opcode {
        InsertSubvector => (ty, vec![g.value(ty), g.value(part)]),
        _ => (part, vec![g.value(ty)]),
    };
    g.emit(&[result], on_and(opcode, &sources, start));
}
