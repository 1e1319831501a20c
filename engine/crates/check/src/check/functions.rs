//! Whether one whole function refines another.

use std::rc::Rc;

use gisel_mir::mir::Function;

use super::claim::{Claim, Problem, Role, Shown};
use super::search::Effort;
use super::{Settings, Verdict, confirm};
use crate::semantics::{Cut, Machine, Path, Refusal, Side, World, live_in_copies, walk};

/// Both get the same registers and memory, and are judged on what they return, store and call.
pub fn check_functions(old: &Function, new: &Function, settings: Settings) -> Verdict {
    confirm::judge(&Functions { old, new }, settings, Effort::THOROUGH)
}

struct Functions<'a> {
    old: &'a Function,
    new: &'a Function,
}

impl Problem for Functions<'_> {
    fn function(&self, side: Side) -> &Function {
        if side == Side::Old { self.old } else { self.new }
    }

    fn claim<'t>(&'t self, world: &Rc<World<'t>>) -> Result<Claim<'t>, Refusal> {
        world.declare_live_ins([live_in_copies(self.old), live_in_copies(self.new)].concat());
        let mut claim = Claim::new(world.terms);
        let mut old_paths = self.follow(Side::Old, world, &mut claim)?;
        let mut new_paths = self.follow(Side::New, world, &mut claim)?;
        for old in &mut old_paths {
            for new in &mut new_paths {
                let guard = old.taken & new.taken;
                if !guard.is_never() {
                    claim.compare(&mut old.machine, &mut new.machine, guard);
                }
            }
        }
        Ok(claim)
    }
}

impl Functions<'_> {
    /// The paths of one side that were followed to their ends.
    fn follow<'t>(
        &'t self,
        side: Side,
        world: &Rc<World<'t>>,
        claim: &mut Claim<'t>,
    ) -> Result<Vec<Path<'t>>, Refusal> {
        let function = self.function(side);
        let &entry = function.blocks().first().ok_or("a function has no code")?;
        let mut paths = walk(Machine::new(world.clone(), function, side), entry);
        for path in &paths {
            claim.note(&path.machine, path.taken);
            match &path.cut {
                Some(Cut::Refused(refusal)) => return Err(refusal.clone()),
                Some(Cut::OutOfFuel) => {
                    claim.unfollowed = claim.unfollowed | path.taken;
                    // Whatever the old code does later may excuse the new.
                    claim.excused = claim.excused | path.taken;
                }
                None => {}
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
        paths.retain(|path| path.cut.is_none());
        Ok(paths)
    }
}
