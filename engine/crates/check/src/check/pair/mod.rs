//! Whether one whole function refines another.

mod long_runs;
mod slots;

use std::rc::Rc;

use gisel_mir::analysis::verify_meaning;
use gisel_mir::mir::{Function, Inst, Opcode, Traits};

use super::claim::{Claim, Problem, Role, Shown};
use super::compare::Comparison;
use super::judge::{is_followed_to_the_end, judge};
use super::search::Effort;
use super::{Settings, Verdict};
use crate::semantics::memory::{Object, Slots};
use crate::semantics::{
    Cut, Itinerary, Machine, Path, Refusal, Side, World, is_branch, live_in_copies, walk,
};

/// What two functions were written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Mir,
    /// They were translated with all that the IR promises kept.
    Ir,
}

/// How many instructions of each side are run.
const FUEL: u32 = 50_000;
const FEW_PATHS: usize = 16;
const MANY_PATHS: usize = 128;
/// A path is cut short after so many, which leaves the budget to compare those that it made.
const SYMBOLIC_EVENTS: usize = 128;
const CONCRETE_EVENTS: usize = 2100;

/// Both get the same registers and memory, and are judged on the events that they make.
pub fn check_functions(
    old: &Function,
    new: &Function,
    language: Language,
    settings: Settings,
) -> Verdict {
    for (function, side) in [(old, "old"), (new, "new")] {
        if let Some(error) =
            function.insts().find_map(|id| verify_meaning(function, &function[id]).err())
        {
            return Verdict::unknown(format!("the {side} code is invalid MIR: {}", error.message));
        }
    }
    let (pairings, are_all) = slots::pairings(old, new);
    let mut verdicts = Vec::new();
    for slots in pairings {
        let pair = Pair { old, new, language, slots: &slots, fuel: FUEL, paths: FEW_PATHS };
        let verdict = judge_pair(pair, settings);
        if matches!(verdict, Verdict::Proved | Verdict::Tested { .. }) {
            return verdict;
        }
        verdicts.push(verdict);
    }
    // A counterexample stands only if the code is wrong whichever slot is taken for which.
    let undecided = verdicts.iter().position(|it| !it.is_wrong());
    match undecided.or(are_all.then_some(0)) {
        Some(index) => verdicts.swap_remove(index),
        None => Verdict::unknown("gisel cannot tell which stack slots stand for each other"),
    }
}

/// Whether it is all machine code, and not just generic code that has only copies.
fn is_selected(function: &Function) -> bool {
    let mut insts = function.insts().map(|id| &function[id]);
    let has_class = function.regs().any(|reg| function.reg(reg).class().is_some());
    (function.properties.selected || has_class)
        && insts.all(|it| matches!(it.opcode, Opcode::Target | Opcode::Copy))
}

/// Follows a few paths, then tests long runs, and follows many paths only if that may end in a proof.
fn judge_pair(pair: Pair, settings: Settings) -> Verdict {
    let short = judge(&pair, settings, Effort::THOROUGH);
    if !short.has_long_runs || short.verdict.is_wrong() {
        return short.verdict;
    }
    let tested = long_runs::test(pair, settings, short.verdict);
    let wide = Pair { paths: MANY_PATHS, ..pair };
    if tested.is_wrong() || !is_followed_to_the_end(&wide, settings) {
        return tested;
    }
    match judge(&wide, settings, Effort::THOROUGH).verdict {
        decided @ (Verdict::Proved | Verdict::Counterexample(_)) => decided,
        _ => tested,
    }
}

#[derive(Clone, Copy)]
struct Pair<'a> {
    old: &'a Function,
    new: &'a Function,
    language: Language,
    slots: &'a [Vec<Object>; 2],
    fuel: u32,
    paths: usize,
}

impl Problem for Pair<'_> {
    fn function(&self, side: Side) -> &Function {
        if side == Side::Old { self.old } else { self.new }
    }

    fn claim<'t>(&'t self, world: &Rc<World<'t>>) -> Result<Claim<'t>, Refusal> {
        if is_selected(self.new) {
            world.rule_out_poison();
        }
        world.declare_live_ins([live_in_copies(self.old), live_in_copies(self.new)].concat());
        let mut claim = Claim::new(world.terms);
        let mut old_paths = self.follow(Side::Old, world, &mut claim)?;
        let mut new_paths = self.follow(Side::New, world, &mut claim)?;
        for old in &mut old_paths {
            for new in new_paths.iter_mut().filter(|_| !world.terms.is_full()) {
                if old.may_go_with(new) {
                    let guard = old.taken & new.taken;
                    Comparison {
                        claim: &mut claim,
                        old: &mut old.machine,
                        new: &mut new.machine,
                        guard,
                    }
                    .compare();
                }
            }
        }
        Ok(claim)
    }
}

impl Pair<'_> {
    fn follow<'t>(
        &'t self,
        side: Side,
        world: &Rc<World<'t>>,
        claim: &mut Claim<'t>,
    ) -> Result<Vec<Path<'t>>, Refusal> {
        let function = self.function(side);
        let &start = function.blocks().first().ok_or("a function has no code")?;
        let any = |wanted: fn(&Inst) -> bool| {
            [self.old, self.new].iter().any(|it| it.insts().any(|id| wanted(&it[id])))
        };
        let returns =
            any(|it| it.opcode == Opcode::Target && it.has(Traits::BARRIER) && !is_branch(it));
        let mut machine = Machine::new(world.clone(), function, side);
        machine.slots = Slots::Listed(&self.slots[side as usize]);
        machine.is_from_ir = self.language == Language::Ir;
        machine.is_strict = any(|it| it.has(Traits::STRICT));
        let events = if world.is_symbolic() { SYMBOLIC_EVENTS } else { CONCRETE_EVENTS };
        let is_fragment = !returns && self.language == Language::Mir;
        let paths = walk(
            machine,
            Itinerary { start, fuel: self.fuel, paths: self.paths, events, is_fragment },
        );
        for path in &paths {
            claim.note(&path.machine, path.taken);
            match &path.cut {
                Some(Cut::Refused(refusal)) => return Err(refusal.clone()),
                Some(Cut::OutOfFuel) => claim.lose_track(&path.machine, path.taken),
                Some(Cut::Undefined) | None => {}
            }
        }
        if let [only] = &paths[..] {
            let regs = function.insts().flat_map(|id| function[id].results());
            let values = regs.filter_map(|reg| Some((reg, only.values.get(&reg)?.clone())));
            let (role, is_operand, is_result) = (Role::Computed, false, true);
            claim.shown.extend(values.map(|(reg, value)| Shown {
                side,
                reg,
                value,
                role,
                is_operand,
                is_result,
            }));
        }
        Ok(paths)
    }
}
