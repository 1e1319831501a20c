//! Cutting a value into pieces that registers hold, and joining them again.

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::ty::{I32, I64};
use gisel_mir::mir::{Opcode, Reg, Ty};

use super::Argument;

/// The type that registers hold a value in, and how many of them it takes.
pub fn piece_type(argument: &Argument, ty: Ty) -> (Ty, u32) {
    let (lanes, bits) = (ty.lanes(), ty.element_bits());
    let is_lane = matches!(bits, 8 | 16 | 32 | 64);
    let is_register = |lanes: u32, bits: u32| matches!(lanes * bits, 64 | 128);
    let element = if ty.holds_pointers() { Ty::integer(bits) } else { ty.element() };
    let is_half = argument.is_float && bits == 16;
    if argument.is_lone_lane && is_lane && bits < 64 && !is_half {
        return (Ty::vector(64 / bits, element), 1);
    }
    if ty.is_vector() {
        if is_lane && is_register(lanes, bits) {
            return (ty, 1);
        }
        // A short vector of integers gains width, and any other gains lanes.
        let wider = [8, 16, 32, 64].into_iter().find(|&it| it > bits && is_register(lanes, it));
        if let Some(wider) = wider.filter(|_| !argument.is_float) {
            return (ty.with_element_bits(wider), 1);
        }
        let longer =
            if lanes.is_power_of_two() { 64 / bits.min(64) } else { lanes.next_power_of_two() };
        if is_lane && longer > lanes && is_register(longer, bits) {
            return (Ty::vector(longer, element), 1);
        }
        if is_lane && lanes.is_power_of_two() {
            return (Ty::vector(128 / bits, element), ty.bits() / 128);
        }
    }
    match bits {
        _ if argument.is_float || ty.is_pointer() => (ty.element(), lanes),
        ..=32 => (I32, lanes),
        _ => (I64, lanes * bits.div_ceil(64)),
    }
}

pub fn split(e: &mut Editor, value: Reg, extend: Opcode, piece: Ty, count: u32) -> Vec<Reg> {
    let ty = e.ty(value);
    if count == 1 {
        // LLVM names this result itself, so that CSE leaves a copy.
        return vec![fill(e, value, extend, piece, |e| e.new_reg(piece).into())];
    }
    if ty.lanes() == count && !piece.is_vector() && ty.element_bits() < piece.bits() {
        let lanes = e.unmerge(ty.element(), value);
        return lanes.into_iter().map(|lane| e.anyext(piece, lane)).collect();
    }
    let whole = ty.with_element(Ty::scalar(piece.bits() * count / ty.lanes()));
    let extend = if ty.is_vector() { Opcode::Anyext } else { extend };
    let value = if whole.bits() > ty.bits() { e.op(extend, whole, &[value]) } else { value };
    let pieces: Vec<Reg> = (0..count).map(|_| e.new_reg(piece)).collect();
    e.unmerge_into(&pieces, value);
    pieces
}

/// `value` as one `piece`. `dst` says where it goes if it must be extended.
pub fn fill(
    e: &mut Editor,
    value: Reg,
    extend: Opcode,
    piece: Ty,
    dst: impl FnOnce(&mut Editor) -> Dst,
) -> Reg {
    match e.ty(value) {
        ty if ty.bits() == piece.bits() => value,
        ty if ty.lanes() < piece.lanes() => padded(e, value, piece),
        _ => {
            let dst = dst(e);
            e.op(extend, dst, &[value])
        }
    }
}

/// `value`'s lanes, then undefined ones.
fn padded(e: &mut Editor, value: Reg, to: Ty) -> Reg {
    let ty = e.ty(value);
    let mut lanes = if ty.is_vector() { e.unmerge(ty.element(), value) } else { vec![value] };
    lanes.resize(to.lanes() as usize, e.undef(ty.element()));
    e.merge(ty.with_lanes(to.lanes()), &lanes)
}

/// Defines `argument` from pieces that are not just of its own type.
pub fn join(e: &mut Editor, argument: &Argument, pieces: &[Reg]) {
    let (result, ty, piece) = (argument.reg, e.ty(argument.reg), e.ty(pieces[0]));
    match *pieces {
        [only] if piece.bits() == ty.bits() => _ = e.cast(result, only),
        [mut only] if piece.same_shape(ty) => {
            if argument.extend != Opcode::Anyext {
                let hint = if argument.extend == Opcode::Sext {
                    Opcode::AssertSext
                } else {
                    Opcode::AssertZext
                };
                only = e.op_imm(hint, piece, only, ty.element_bits().into());
            }
            e.trunc(result, only);
        }
        _ if piece.is_vector() => join_vectors(e, result, pieces),
        _ if pieces.len() as u32 > ty.lanes() && ty.is_vector() => {
            let lane = |pieces| {
                let lane = e.new_reg(ty.element());
                join(e, &Argument { reg: lane, ..argument.clone() }, pieces);
                lane
            };
            let lanes: Vec<Reg> =
                pieces.chunks(pieces.len() / ty.lanes() as usize).map(lane).collect();
            e.merge(result, &lanes);
        }
        _ => {
            let lane = match pieces.len() as u32 / ty.lanes() {
                1 => piece,
                count => Ty::scalar(piece.bits() * count),
            };
            let joined = ty.with_element(lane);
            if joined.bits() > ty.bits() {
                let wide = e.merge(joined, pieces);
                e.trunc(result, wide);
            } else {
                if ty.holds_pointers() {
                    pieces.iter().for_each(|&lane| e.change_reg(lane, |reg| reg.ty = ty.element()));
                }
                e.merge(result, pieces);
            }
        }
    }
}

fn join_vectors(e: &mut Editor, result: Reg, pieces: &[Reg]) {
    let (ty, held) = (e.ty(result), e.ty(pieces[0]));
    let is_cast = !ty.holds_pointers() || e.release.casts_pointer_vector_arguments();
    let piece = if is_cast { ty.with_lanes(held.bits() / ty.element_bits()) } else { held };
    let pieces: Vec<Reg> =
        pieces.iter().map(|&it| if piece == held { it } else { e.bitcast(piece, it) }).collect();
    if pieces.len() > 1 {
        e.merge(result, &pieces);
    } else if piece.lanes() >= 2 * ty.lanes() {
        let unused = (1..piece.lanes() / ty.lanes()).map(|_| e.new_reg(ty));
        let results: Vec<Reg> = std::iter::once(result).chain(unused).collect();
        e.unmerge_into(&results, pieces[0]);
    } else {
        let lanes = e.unmerge(ty.element(), pieces[0]);
        e.merge(result, &lanes[..ty.lanes() as usize]);
    }
}
