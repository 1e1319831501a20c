//! Reductions of vectors that are too short or too long.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::I64;
use gisel_mir::mir::{Opcode, Opcode::*, Reg, Ty};
use gisel_mir::num::Int;

use crate::legalize::Done::{Changed, Committed, Replaced};
use crate::legalize::parts::split_evenly;
use crate::legalize::{Applied, Root, require, root};

/// The operation with which a reduction combines two lanes.
pub fn combining(reduction: Opcode) -> Option<Opcode> {
    Some(match reduction {
        VecreduceFadd | VecreduceSeqFadd => Fadd,
        VecreduceFmul | VecreduceSeqFmul => Fmul,
        VecreduceFmax => Fmaxnum,
        VecreduceFmin => Fminnum,
        VecreduceFmaximum => Fmaximum,
        VecreduceFminimum => Fminimum,
        VecreduceAdd => Add,
        VecreduceMul => Mul,
        VecreduceAnd => And,
        VecreduceOr => Or,
        VecreduceXor => Xor,
        VecreduceSmax => Smax,
        VecreduceSmin => Smin,
        VecreduceUmax => Umax,
        VecreduceUmin => Umin,
        _ => return None,
    })
}

/// Adds lanes that leave the result as it is.
pub fn pad(e: &mut Editor, root: &mut Root, padded: Ty) -> Applied {
    let (combine, source, element) = (combining(root.opcode)?, root.reg(1), padded.element());
    require(root.sources().count() == 1)?;
    let mut vector = root::pad(e, source, padded.lanes(), |e, ty| e.undef(ty));
    let neutral = match combine {
        Add | Or | Xor | Umax => e.iconst(element, 0),
        Mul => e.iconst(element, 1),
        And | Umin => e.iconst(element, -1),
        Smax => e.int(element, Int::signed_min(element.bits())),
        Smin => e.int(element, Int::signed_max(element.bits())),
        Fadd => e.fconst(element, -0.0),
        Fmul => e.fconst(element, 1.0),
        _ => return None,
    };
    for lane in e.ty(source).lanes()..padded.lanes() {
        let index = e.iconst(I64, lane.into());
        vector = e.insert_element(padded, vector, neutral, index);
    }
    root.draft.set_reg(1, vector);
    Some(Changed)
}

pub fn split(e: &mut Editor, root: &Root, piece: Ty) -> Applied {
    let (result, vector, combine) =
        (root.result(), root.sources().last()?, combining(root.opcode)?);
    let (ty, lanes) = (e.ty(result), e.ty(vector).lanes());
    require(lanes.is_multiple_of(piece.lanes()))?;
    let pieces = split_evenly(e, vector, piece);
    let in_order = |e: &mut Editor, values: &[Reg]| {
        values.iter().copied().reduce(|a, b| e.op(combine, ty, &[a, b]))
    };
    if !piece.is_vector() {
        require(piece == ty)?;
        let total = match root.opcode {
            VecreduceSeqFadd | VecreduceSeqFmul => {
                in_order(e, &[&[root.reg(1)], &pieces[..]].concat())?
            }
            _ if lanes.is_power_of_two() => as_tree(e, combine, pieces),
            _ => in_order(e, &pieces)?,
        };
        e.copy(result, total);
        return Some(Replaced);
    }
    require(root.sources().count() == 1)?;
    let totals: Vec<Reg> = pieces.into_iter().map(|it| e.op(root.opcode, ty, &[it])).collect();
    if lanes.is_power_of_two() {
        // Combining whole pieces first is cheaper, and leaves the totals above dead.
        let pieces = split_evenly(e, vector, piece);
        let combined = as_tree(e, combine, pieces);
        e.set_reg(root.id, 1, combined);
        return Some(Committed);
    }
    let (&last, others) = totals.split_last()?;
    let others = in_order(e, others)?;
    e.op(combine, result, &[others, last]);
    Some(Replaced)
}

/// Combines neighbours until one is left. The number of `values` is a power of two.
fn as_tree(e: &mut Editor, combine: Opcode, mut values: Vec<Reg>) -> Reg {
    while values.len() > 1 {
        values = values.chunks(2).map(|pair| e.op(combine, e.ty(pair[0]), pair)).collect();
    }
    values[0]
}
