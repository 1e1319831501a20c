//! Doing the same work on the same bits under another type.

use gisel_mir::config::Filler;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode::*, Reg, Ty};
use gisel_mir::num::Int;

use super::Done::{Changed, Replaced};
use super::{Applied, Root, require, with_constant};
use crate::legality::Table;

pub fn bitcast(e: &mut Editor, root: &mut Root, table: &Table, index: usize, ty: Ty) -> Applied {
    require(index == usize::from(root.opcode == ExtractVectorElt))?;
    match root.opcode {
        And | Or | Xor | Select => {
            let first = if root.opcode == Select { 2 } else { 1 };
            require(root.opcode != Select || !e.ty(root.reg(1)).is_vector())?;
            (first..first + 2).for_each(|at| root.cast_source(e, at, Bitcast, ty));
            root.cast_result(e, 0, Bitcast, ty);
            Some(Changed)
        }
        ExtractVectorElt if ty.lanes() > e.ty(root.reg(1)).lanes() => {
            from_narrower_lanes(e, root, ty)
        }
        ExtractVectorElt | InsertVectorElt => within_wider_lane(e, root, ty),
        opcode @ (Load | Store) => {
            let memory = root.draft.memory.first_mut().filter(|it| it.ty.bits() == ty.bits())?;
            (memory.ty, memory.range) = (ty, None);
            match opcode {
                Load => root.cast_result(e, 0, Bitcast, ty),
                _ => root.cast_source(e, 0, Bitcast, ty),
            }
            Some(Changed)
        }
        ConcatVectors => {
            require(table.is_legal(BuildVector, &[ty, ty.element()]))?;
            let lanes: Vec<Reg> =
                root.sources().map(|part| as_lane(e, part, ty.element())).collect();
            let vector = e.op(BuildVector, ty, &lanes);
            e.bitcast(root.result(), vector);
            Some(Replaced)
        }
        ShuffleVector => {
            require(ty.same_shape(e.ty(root.result())))?;
            let [a, b] = [1, 2]
                .map(|at| e.cast(e.ty(root.reg(at)).with_element(ty.element()), root.reg(at)));
            let shuffled = e.shuffle(ty, a, b, root.mask());
            e.cast(root.result(), shuffled);
            Some(Replaced)
        }
        _ => None,
    }
}

/// Reads the several lanes of a `ty` that make up the one that is wanted.
fn from_narrower_lanes(e: &mut Editor, root: &Root, ty: Ty) -> Applied {
    let [result, vector, index] = root.regs();
    require(ty.lanes().is_multiple_of(e.ty(vector).lanes()))?;
    let count = ty.lanes() / e.ty(vector).lanes();
    let cast = e.bitcast(ty, vector);
    let first = with_constant(e, Mul, index, count.into());
    let read = |step: u32| {
        let index = with_constant(e, Add, first, step.into());
        e.extract_element(ty.element(), cast, index)
    };
    let parts: Vec<Reg> = (0..count).map(read).collect();
    let joined = e.op(BuildVector, ty.with_lanes(count), &parts);
    e.bitcast(result, joined);
    Some(Replaced)
}

/// Reads or writes the lane as a bit field of a lane of a `ty`, or of the `ty` if it is a scalar.
fn within_wider_lane(e: &mut Editor, root: &Root, ty: Ty) -> Applied {
    let [result, vector, element] = root.regs();
    let (index, bits, word_ty) =
        (root.sources().last()?, e.ty(vector).element_bits(), ty.element());
    let per_word = word_ty.bits() / bits;
    require(word_ty.bits().is_multiple_of(bits) && per_word > 1 && per_word.is_power_of_two())?;
    let cast = e.bitcast(ty, vector);
    let word_index = with_constant(e, Lshr, index, per_word.ilog2().into());
    let word = if ty.is_vector() { e.extract_element(word_ty, cast, word_index) } else { cast };
    let place = with_constant(e, And, index, (per_word - 1).into());
    let offset = with_constant(e, Shl, place, bits.ilog2().into());
    if root.opcode == ExtractVectorElt {
        let lowered = e.lshr(word_ty, word, offset);
        e.trunc(result, lowered);
        return Some(Replaced);
    }
    let extended = e.zext(word_ty, element);
    let placed = e.shl(word_ty, extended, offset);
    let mask = e.int(word_ty, Int::low_bits(word_ty.bits(), bits));
    let mask = e.shl(word_ty, mask, offset);
    let around = e.not(word_ty, mask);
    let kept = e.and(word_ty, word, around);
    let word = e.or(word_ty, kept, placed);
    let whole = if ty.is_vector() { e.insert_element(ty, cast, word, word_index) } else { word };
    e.bitcast(result, whole);
    Some(Replaced)
}

/// One lane of padding that is poison would poison the whole scalar.
fn as_lane(e: &mut Editor, part: Reg, lane: Ty) -> Reg {
    let may_be_padded = e.config.padding == Filler::Poison && !e.is_undef_or_poison(part);
    let part = if may_be_padded { e.freeze(e.ty(part), part) } else { part };
    e.bitcast(lane, part)
}
