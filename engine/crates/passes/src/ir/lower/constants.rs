//! `llvm.is.constant` and `llvm.objectsize` get their answers, and branches on those are settled.

use gisel_mir::edit::fold;
use gisel_mir::mir::{Linkage, Name, Opcode};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Draft};
use crate::ir::scope::{Origin, Place, Scope};
use crate::ir::syntax::{Instruction, Kind, Op, Value};

type Known<'a> = FxHashMap<&'a Name, Int>;

pub fn fold(draft: &mut Draft, _: &Context) -> Parsed<()> {
    let (scope, mut known) = (draft.scope, Known::default());
    if !scope.file.has_constant_intrinsics {
        return Ok(());
    }
    let mut lost_edges: FxHashMap<usize, FxHashSet<usize>> = FxHashMap::default();
    for &block in &scope.order {
        for (index, it) in scope.blocks[block].instructions.iter().enumerate() {
            let place = Place { block, index };
            let answer = answer(scope, it, &known).inspect(|answer| {
                let summary = format!("Its answer is {}.", Value::of_int(answer.clone()));
                draft.record("lower-constant-intrinsics", it, summary);
            });
            if let Some(value) = answer.or_else(|| consequence(it, &known)) {
                draft.replace(place, String::new());
                draft.substitute(it, Value::of_int(value.clone()).to_string());
                known.insert(&it.name, value);
            } else if let (Op::Branch, [condition]) = (&it.op, &it.operands[..])
                && let Some(holds) = condition.local().and_then(|name| known.get(name))
                && it.labels[0].0 != it.labels[1].0
            {
                let taken = usize::from(holds.is_zero());
                draft.replace(place, format!("br label %{}", it.labels[taken].0));
                lost_edges.entry(scope.successors[block][1 - taken]).or_default().insert(block);
            }
        }
    }
    for (block, sources) in lost_edges {
        draft.remove_edges(block, |source| sources.contains(&source));
    }
    Ok(())
}

fn answer(scope: &Scope, it: &Instruction, known: &Known) -> Option<Int> {
    let Type::Int(bits) = it.ty else { return None };
    let is_set = |flag: &Value| flag.int().is_some_and(Int::is_one);
    match &it.operands[..] {
        [value] if it.calls_intrinsic("is.constant") => {
            let holds =
                is_plain_constant(value) || value.local().is_some_and(|it| known.contains_key(it));
            Some(Int::new(bits, holds.into()))
        }
        [pointer, wants_least, null_is_unknown, ..] if it.calls_intrinsic("objectsize") => {
            let size = match pointer.kind {
                Kind::Zero if !is_set(null_is_unknown) => Some(0),
                _ => bytes_left(scope, pointer),
            };
            let unknown =
                || if is_set(wants_least) { Int::zero(bits) } else { Int::all_ones(bits) };
            Some(size.map_or_else(unknown, |size| Int::new(bits, size.into())))
        }
        _ => None,
    }
}

/// An address is not one, since only the linker knows it.
fn is_plain_constant(value: &Value) -> bool {
    match &value.kind {
        Kind::Int(_) | Kind::Float(_) | Kind::Zero | Kind::Undef | Kind::Poison => true,
        Kind::Members(members) => members.iter().all(is_plain_constant),
        _ => false,
    }
}

/// From `pointer` to the end of its object, where both are known here.
fn bytes_left(scope: &Scope, pointer: &Value) -> Option<u64> {
    let (object, offset) = scope.base_and_offset(pointer);
    let size = match (&object.kind, scope.origin(object)) {
        (Kind::Undef | Kind::Poison, _) => 0,
        (Kind::Global(name), _) => {
            let global = scope.file.module.globals.get(name)?;
            global.size.filter(|_| !global.is_declaration && global.linkage != Linkage::Weak)?
        }
        (_, Some(Origin::Parameter(it))) => it.attributes.pointee.as_ref()?.size(),
        (_, Some(Origin::Instruction(it, _))) => allocated_bytes(scope, it)?,
        _ => return None,
    };
    Some(u64::try_from(offset).map_or(0, |offset| size.saturating_sub(offset)))
}

/// What an `alloca` takes, or a call that is marked `allocsize`.
fn allocated_bytes(scope: &Scope, it: &Instruction) -> Option<u64> {
    let factor = |position: usize| it.operands.get(position)?.int()?.to_u64();
    match &it.op {
        Op::Alloca { ty, .. } if it.operands.is_empty() => Some(ty.size()),
        Op::Alloca { ty, .. } => ty.size().checked_mul(factor(0)?),
        Op::Call(call) => {
            let declared =
                || scope.file.module.globals.get(it.callee()?)?.attributes.get("allocsize");
            let positions = call.attributes.get("allocsize").or_else(declared)?;
            let mut positions = positions.trim_matches(['(', ')']).split(',');
            positions.try_fold(1u64, |size, it| size.checked_mul(factor(it.trim().parse().ok()?)?))
        }
        _ => None,
    }
}

/// The value of an instruction that reads an answer, and otherwise only constants.
fn consequence(it: &Instruction, known: &Known) -> Option<Int> {
    let Type::Int(bits) = it.ty else { return None };
    let answered = |value: &Value| known.get(value.local()?);
    it.operands.iter().find_map(answered)?;
    let operand = |position: usize| {
        let value = it.operands.get(position)?;
        answered(value).or(value.int())
    };
    match it.op {
        Op::Compare(predicate) => {
            Some(Int::new(1, predicate.holds_for_ints(operand(0)?, operand(1)?).into()))
        }
        Op::Plain(Opcode::Select) => operand(1 + usize::from(operand(0)?.is_zero())).cloned(),
        Op::Plain(Opcode::Zext | Opcode::Trunc) => Some(operand(0)?.zext(bits)),
        Op::Plain(Opcode::Sext) => Some(operand(0)?.sext(bits)),
        Op::Plain(opcode) => fold::ints(opcode, operand(0)?.clone(), operand(1)?.clone()),
        _ => None,
    }
}
