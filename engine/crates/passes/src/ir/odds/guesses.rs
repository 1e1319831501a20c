//! What the condition of a branch suggests, where nothing else is known.

use gisel_mir::edit::fold;
use gisel_mir::mir::{Opcode, Predicate};
use gisel_mir::num::Int;
use gisel_mir::text::llvm::Type;
use rustc_hash::FxHashSet;

use super::Chance;
use super::loops::Loops;
use crate::ir::scope::{Origin, Scope};
use crate::ir::syntax::{Instruction, Op, Value};

/// What they return says only whether two things are equal, which they seldom are.
const COMPARISONS: [&str; 6] = ["strcmp", "strncmp", "strcasecmp", "strncasecmp", "memcmp", "bcmp"];

fn condition<'t>(scope: &Scope<'t>, block: usize) -> Option<(Predicate, &'t Value, &'t Value)> {
    let branch = Some(scope.blocks[block].terminator()).filter(|it| matches!(it.op, Op::Branch))?;
    match scope.definition(branch.operands.first()?)? {
        Instruction { op: Op::Compare(predicate), operands, .. } => {
            Some((*predicate, &operands[0], &operands[1]))
        }
        _ => None,
    }
}

/// How likely the condition that ends `block` is to hold.
pub fn of_condition(scope: &Scope, block: usize) -> Option<Chance> {
    use Predicate::*;
    let (predicate, left, right) = condition(scope, block)?;
    let is_likely = match predicate {
        // A NaN is very rare.
        FOrd => return Some(Chance::of((1 << 20) - 1, 1 << 20)),
        FUno => return Some(Chance::of(1, 1 << 20)),
        FUeq => false,
        FOeq | FOne | FUne => true,
        Eq | Ne if matches!(left.ty, Type::Pointer(_)) => predicate == Ne,
        _ => against_constant(scope, predicate, left, right)?,
    };
    Some(Chance::of(if is_likely { 20 } else { 12 }, 32))
}

/// A number is taken to be positive: zero and below tend to mean an error.
fn against_constant(
    scope: &Scope,
    predicate: Predicate,
    left: &Value,
    right: &Value,
) -> Option<bool> {
    use Predicate::*;
    let (constant, source) = (hoisted(scope, right)?, scope.definition(left));
    let tests_one_bit = source.is_some_and(|it| {
        matches!(it.op, Op::Plain(Opcode::And))
            && hoisted(scope, &it.operands[1]).and_then(Int::exact_log2).is_some()
    });
    let callee = source.filter(|it| !it.is_terminator()).and_then(Instruction::callee);
    match predicate {
        _ if tests_one_bit => None,
        _ if callee.is_some_and(|name| COMPARISONS.contains(&&**name)) => {
            matches!(predicate, Eq | Ne).then_some(predicate == Ne)
        }
        Eq | Slt if constant.is_zero() => Some(false),
        Ne | Sgt if constant.is_zero() => Some(true),
        _ if constant.is_one() => (predicate == Slt).then_some(false),
        Eq | Ne | Sgt if constant.is_all_ones() => Some(predicate != Eq),
        _ => None,
    }
}

/// A constant, perhaps behind the cast with which constant hoisting marks one.
fn hoisted<'a>(scope: &Scope<'a>, value: &'a Value) -> Option<&'a Int> {
    match scope.definition(value) {
        Some(Instruction { op: Op::Plain(Opcode::Bitcast), operands, .. }) => operands[0].int(),
        _ => value.int(),
    }
}

/// The successors that reset a loop's counter, so that the next turn cannot go to them again:
/// the first arm of `if (++n == LIMIT) n = 0`.
pub fn self_defeating(scope: &Scope, loops: &Loops, block: usize) -> Vec<usize> {
    let mut found = Vec::new();
    let (Some(a_loop), Some((predicate, mut counter, limit))) =
        (loops.natural(block), condition(scope, block))
    else {
        return found;
    };
    let within = |value: &Value| match scope.origin(value)? {
        Origin::Instruction(it, block) if loops.contains(a_loop, block) => Some(it),
        _ => None,
    };
    let mut steps = Vec::new();
    while let Some(Instruction { op: Op::Plain(opcode), operands, .. }) = within(counter)
        && let [from, by] = &operands[..]
        && let Some(by) = by.int().filter(|_| steps.len() < gisel_mir::limits::NESTING)
    {
        steps.push((*opcode, by));
        counter = from;
    }
    let holds_from = |start: &Int| {
        let step =
            |value: Int, &(opcode, by): &(Opcode, &Int)| fold::ints(opcode, value, by.clone());
        let value = steps.iter().rev().try_fold(start.clone(), step)?;
        Some(predicate.holds_for_ints(&value, limit.int()?))
    };
    let mut pending = Vec::from_iter(within(counter).filter(|it| it.is_phi()));
    let mut seen = FxHashSet::default();
    while let Some(phi) = pending.pop() {
        let entries = phi.operands.iter().zip(&phi.labels);
        let is_new = seen.insert(&phi.name);
        for (value, (label, _)) in entries.take_while(|_| is_new) {
            let Some(source) = scope.block_named(label).filter(|&it| loops.contains(a_loop, it))
            else {
                continue;
            };
            pending.extend(scope.definition(value).filter(|it| it.is_phi()));
            let not_taken = value.int().and_then(holds_from).map(usize::from);
            found
                .extend(not_taken.map(|it| scope.successors[block][it]).filter(|&it| it == source));
        }
    }
    found
}
