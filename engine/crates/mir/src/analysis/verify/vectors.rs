//! The instructions that build values from parts and lanes, or take them apart.

use super::Checked;
use crate::diag::Diagnostic;
use crate::mir::{Function, Inst, Opcode, Ty};

pub fn parts(function: &Function, inst: &Inst) -> Checked {
    use Opcode::*;
    let (whole, part, count) = match inst.opcode {
        UnmergeValues => (inst.reg(inst.result_count()), inst.result(), inst.result_count()),
        _ => (inst.result(), inst.reg(1), inst.operands.len() - 1),
    };
    let (whole, part, count) = (function.ty(whole), function.ty(part), count as u64);
    let both_vectors =
        whole.is_vector() && part.is_vector() && whole.is_scalable() == part.is_scalable();
    let is_valid = match inst.opcode {
        MergeValues => !whole.is_vector() && !part.is_vector(),
        BuildVector => whole.is_vector() && whole.element() == part,
        BuildVectorTrunc => {
            whole.is_vector() && !part.is_vector() && part.bits() > whole.element_bits()
        }
        ConcatVectors => both_vectors && count > 1,
        _ if part.is_vector() => {
            both_vectors && (whole.element() == part.element() || whole.holds_pointers())
        }
        _ => !whole.is_scalable(),
    };
    require!(inst, is_valid, "{part} cannot be the parts of {whole}");
    let size =
        |ty: Ty| u64::from(if inst.opcode == ConcatVectors { ty.lanes() } else { ty.bits() });
    match inst.opcode {
        BuildVector => one_for_each_lane(inst, whole),
        BuildVectorTrunc => Ok(()),
        _ => {
            let fills = count * size(part) == size(whole);
            require!(inst, fills, "{count} times {part} is not the size of {whole}");
            Ok(())
        }
    }
}

pub fn one_for_each_lane(inst: &Inst, vector: Ty) -> Checked {
    let (lanes, count) = (vector.lanes() as usize, inst.operands.len() - 1);
    require!(inst, count == lanes, "{vector} needs {lanes} operands, not {count}");
    Ok(())
}

pub fn shuffle(inst: &Inst, result: Ty, source: Ty) -> Checked {
    require!(inst, result.element() == source.element(), "{result} cannot come from {source}");
    require!(inst, source.is_vector(), "it takes vectors, not {source}");
    require!(inst, result.is_vector(), "it gives a vector, not {result}");
    let (mask, lanes) = (inst.mask(), result.lanes());
    require!(inst, mask.len() == lanes as usize, "the mask must have {lanes} entries");
    let outside = mask.iter().find(|&&lane| i64::from(lane) >= 2 * i64::from(source.lanes()));
    require!(inst, outside.is_none(), "there is no lane {}", outside.unwrap_or(&0));
    Ok(())
}

pub fn lane(inst: &Inst, vector: Ty, element: Ty, index: Ty) -> Checked {
    require!(inst, vector.is_vector(), "the first operand must be a vector, not {vector}");
    require!(inst, !element.is_vector(), "a lane cannot be {element}");
    let fits = index.bits() == 64 && !index.is_scalable();
    require!(inst, fits, "the index must be s64, not {index}");
    Ok(())
}

pub fn subvector(inst: &Inst, whole: Ty, part: Ty, position: usize) -> Checked {
    let is_part = whole.is_vector()
        && part.is_vector()
        && whole.element() == part.element()
        && whole.is_scalable() == part.is_scalable();
    require!(inst, is_part, "{part} cannot be a part of {whole}");
    let (start, lanes) = (inst.imm(position).unwrap_or(0), i64::from(part.lanes()));
    require!(inst, start % lanes == 0, "the first lane must be a multiple of {lanes}, not {start}");
    let last_start = i64::from(whole.lanes()) - lanes;
    require!(inst, (0..=last_start).contains(&start), "{part} at lane {start} is outside {whole}");
    Ok(())
}

/// `G_SPLAT_VECTOR` and `G_STEP_VECTOR`.
pub fn scalable(inst: &Inst, result: Ty, source: Ty) -> Checked {
    require!(inst, result.is_scalable(), "the result must be a scalable vector");
    let bits = result.element_bits();
    if let Some(step) = inst.int() {
        require!(inst, !step.is_zero() && !step.is_negative(), "the step must be above 0");
        require!(inst, !result.holds_pointers(), "it cannot give pointers");
        require!(inst, step.width() == bits, "the step must have {bits} bits");
    } else {
        let fits = !source.is_vector() && source.bits() >= bits;
        require!(inst, fits, "{source} cannot fill a lane of {result}");
    }
    Ok(())
}
