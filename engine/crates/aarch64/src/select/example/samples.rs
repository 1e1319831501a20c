//! What an example has where a pattern takes any constant of a kind, or whatever a hook folds.
//! The first sample is a plain one, and the others lie at the edges.

use gisel_mir::mir::ty::{I32, I64, P0};
use gisel_mir::mir::{Opcode, Opcode::*, Ty};
use gisel_passes::select::pattern::{Complex, Node, Shape};

use super::body::{Body, Value};

/// How many samples differ, at most.
pub const SAMPLES: usize = 6;

const INTEGERS: [i64; 4] = [1, 0xff, -2, 0x7fff_ffff];
/// 1 in each format, and 2^31 as a float.
const FLOATS: [i64; 4] = [0x3c00, 0x3f80_0000, 0x4f00_0000, 0x3ff0 << 48];

pub fn number(node: &Node, sample: usize) -> Option<i64> {
    let immediate = match &node.shape {
        Shape::Literal(value) => return Some(*value),
        Shape::Immediate(immediate) => immediate,
        _ => return None,
    };
    let ends = immediate.range.iter().flat_map(|range| [*range.end(), *range.start()]);
    let all = [3].into_iter().chain(ends).chain(INTEGERS).chain(FLOATS).chain([0]);
    let fitting: Vec<_> = all.filter(|&it| immediate.encode(it).is_some()).collect();
    fitting.get(sample.checked_rem(fitting.len())?).copied()
}

/// Code that a hook folds.
pub fn folded(body: &mut Body, complex: &Complex, ty: Ty, sample: usize) -> Option<Value> {
    let (given, top) = (i64::from(complex.hook.1), i64::from(ty.element_bits()) - 1);
    let pick = |choices: &[i64]| choices[sample % choices.len()];
    let shifts = [(Lshr, 3), (Shl, 1), (Ashr, top), (Shl, top), (Ashr, 1), (Rotr, 5)];
    match &*complex.hook_name {
        "arithmetic_immediate" => Some(body.constant(ty, pick(&[40, 0, 0xfff, 0x1000, 0xfff000]))),
        "negated_immediate" => Some(body.constant(ty, -pick(&[40, 1, 0xfff, 0x1000, 0xfff000]))),
        "shifted" => of_input(body, ty, shifts[sample % 5]),
        "shifted_or_rotated" => of_input(body, ty, shifts[sample % 6]),
        "extended" => extended(body, ty, sample),
        "clear_from" => of_input(body, ty, (And, (1 << (given - pick(&[1, 0]))) - 1)),
        "sign_from" => of_input(body, ty, (Ashr, top + 1 - given + pick(&[1, 0]))),
        "scaled_offset" => of_input(body, P0, (PtrAdd, given * pick(&[3, 0, 4095]))),
        "unscaled_offset" => of_input(body, P0, (PtrAdd, pick(&[-3, -256, -1]))),
        "register_offset" => indexed(body, None, (sample % 2 == 1).then_some(given)),
        "extended_offset" => {
            let extension = if sample % 4 < 2 { Sext } else { Zext };
            indexed(body, Some(extension), (sample % 2 == 1).then_some(given))
        }
        "high_half" => high_half(body, ty),
        "all_zeros" => body.repeated(ty, 0),
        "all_ones" => body.repeated(ty, -1),
        "left_shift_amount" => body.repeated(ty, pick(&[3, 0, top])),
        _ => None,
    }
}

fn of_input(body: &mut Body, ty: Ty, operation: (Opcode, i64)) -> Option<Value> {
    let input = body.input(ty, false)?;
    Some(with_constant(body, &input, operation))
}

fn with_constant(body: &mut Body, value: &Value, (opcode, number): (Opcode, i64)) -> Value {
    let constant = body.constant(if opcode == And { value.ty } else { I64 }, number);
    body.define(value.ty, false, &format!("{opcode} {}, {}", value.name, constant.name))
}

fn extended(body: &mut Body, ty: Ty, sample: usize) -> Option<Value> {
    let (input, bits) = (body.input(ty, false)?, [8, 16][sample / 2 % 2]);
    let extension = match sample % 2 {
        0 => with_constant(body, &input, (And, (1 << bits) - 1)),
        _ => body.define(ty, false, &format!("G_SEXT_INREG {}, {bits}", input.name)),
    };
    Some(if sample < 4 { extension } else { with_constant(body, &extension, (Shl, 4)) })
}

/// A base and an index, which may be an extended word and may count accesses of `bytes`.
fn indexed(body: &mut Body, extension: Option<Opcode>, bytes: Option<i64>) -> Option<Value> {
    let base = body.input(P0, false)?;
    let mut index = body.input(if extension.is_some() { I32 } else { I64 }, false)?;
    if let Some(extension) = extension {
        index = body.define(I64, false, &format!("{extension} {}", index.name));
    }
    if let Some(bytes) = bytes.filter(|&bytes| bytes > 1) {
        index = with_constant(body, &index, (Shl, bytes.ilog2().into()));
    }
    Some(body.define(P0, false, &format!("G_PTR_ADD {}, {}", base.name, index.name)))
}

fn high_half(body: &mut Body, ty: Ty) -> Option<Value> {
    let whole = body.input(ty.with_lanes(ty.lanes() * 2), true)?;
    Some(if ty.is_vector() && body.release.has_typed_scalars() {
        body.define(ty, true, &format!("G_EXTRACT_SUBVECTOR {}, {}", whole.name, ty.lanes()))
    } else {
        body.upper_part(ty, &whole)
    })
}
