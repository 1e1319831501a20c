//! Doing the same work on the same bits under another type.

use gisel_mir::config::Filler;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode::*, Reg, Ty};

use super::Done::{Changed, Replaced};
use super::{Applied, Root, require};
use crate::legality::Table;

pub fn bitcast(e: &mut Editor, root: &mut Root, table: &Table, ty: Ty) -> Applied {
    match root.opcode {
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
            let [a, b] = [1, 2]
                .map(|at| e.cast(e.ty(root.reg(at)).with_element(ty.element()), root.reg(at)));
            let shuffled = e.shuffle(ty, a, b, root.mask());
            e.cast(root.result(), shuffled);
            Some(Replaced)
        }
        _ => None,
    }
}

/// One lane of padding that is poison would poison the whole scalar.
fn as_lane(e: &mut Editor, part: Reg, lane: Ty) -> Reg {
    let may_be_padded = e.config.padding == Filler::Poison && !e.is_undef_or_poison(part);
    let part = if may_be_padded { e.freeze(e.ty(part), part) } else { part };
    e.bitcast(lane, part)
}
