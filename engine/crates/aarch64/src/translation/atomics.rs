//! Which atomic operations the machine has, and what stands in for the rest.

use gisel_mir::config::{OptLevel, Subtarget};
use gisel_mir::feature;
use gisel_mir::mir::{AtomicOrdering, Opcode};
use gisel_passes::target::translation::{Atomic, Exclusive, Expansion};

use crate::subtarget::feature::{LSE, LSE2, OUTLINE_ATOMICS, RCPC3};

pub fn expansion(subtarget: &Subtarget, atomic: &Atomic) -> Expansion {
    use Opcode::*;
    let Atomic { opcode, ty, ordering } = *atomic;
    let is_pair = ty.bits() == 128;
    let has = |feature| subtarget.has(feature);
    let has_pair_swap = is_pair && has(feature!("lse128"));
    // Without the optimiser a spill may come between two exclusives, and then they never succeed.
    let avoids_exclusives = subtarget.opt_level == OptLevel::O0 || has(LSE);
    let is_native =
        match opcode {
            Load | Store if !is_pair => true,
            Load | Store if has(LSE2) => {
                let own =
                    if opcode == Load { AtomicOrdering::Acquire } else { AtomicOrdering::Release };
                return match () {
                    () if ordering <= AtomicOrdering::Monotonic => Expansion::None,
                    () if has(RCPC3) && ordering == own => Expansion::None,
                    () if opcode == Store && has_pair_swap => Expansion::Exchange,
                    () => Expansion::Fenced,
                };
            }
            Store => return Expansion::Exchange,
            AtomicCmpxchgWithSuccess => is_pair || avoids_exclusives || has(OUTLINE_ATOMICS),
            AtomicrmwXchg | AtomicrmwOr | AtomicrmwAnd if is_pair => has_pair_swap,
            _ if is_pair => false,
            AtomicrmwXchg | AtomicrmwAdd | AtomicrmwSub | AtomicrmwAnd | AtomicrmwOr
            | AtomicrmwXor => has(LSE) || has(OUTLINE_ATOMICS),
            AtomicrmwMin | AtomicrmwMax | AtomicrmwUmin | AtomicrmwUmax => has(LSE),
            AtomicrmwFadd | AtomicrmwFmax | AtomicrmwFmin | AtomicrmwFmaximum
            | AtomicrmwFminimum => has(feature!("lsfe")),
            _ => false,
        };
    // Arithmetic on a quad is a call, which may not come between them either.
    let computes = !matches!(opcode, Load | AtomicrmwXchg);
    let calls = computes && is_pair && ty.holds_floats() && !ty.is_vector();
    match () {
        () if is_native => Expansion::None,
        () if avoids_exclusives || calls => Expansion::CompareExchange,
        () => Expansion::Exclusives,
    }
}

pub fn exclusive(step: Exclusive, is_ordered: bool, is_pair: bool) -> &'static str {
    let names = match step {
        Exclusive::Load => [["aarch64.ldxr", "aarch64.ldaxr"], ["aarch64.ldxp", "aarch64.ldaxp"]],
        Exclusive::Store => [["aarch64.stxr", "aarch64.stlxr"], ["aarch64.stxp", "aarch64.stlxp"]],
        Exclusive::Clear => return "aarch64.clrex",
    };
    names[usize::from(is_pair)][usize::from(is_ordered)]
}
