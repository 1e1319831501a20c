//! The artifact combiner, which cancels casts against casts and unmerges against merges.

mod casts;
mod finder;
mod merges;

use gisel_mir::edit::Editor;
use gisel_mir::mir::{InstId, Opcode, Opcode::*, Reg, Traits};
use gisel_mir::trace::Fact;
use smallvec::SmallVec;

use super::{Applied, Done};
use crate::legality::Table;

/// A chain of copies can be a cycle.
const COPIES_FOLLOWED: usize = 1 << 12;

/// LLVM looks again at a register's old users each time that it gains one, which is quadratic.
const USERS_REVISITED: usize = 128;

pub fn combine(e: &mut Editor, table: &Table, id: InstId) -> Applied {
    // For a truncation, LLVM's builder keeps the debug location that it last had.
    let stale = (e[id].opcode == Trunc).then(|| e.debug_location());
    e.at(id);
    if let Some(location) = stale {
        e.set_debug_location(location);
    }
    let mut combiner = Combiner { e, table, id, updated: SmallVec::new() };
    let outcome = combiner.dispatch();
    combiner.revisit_users();
    outcome
}

struct Combiner<'a> {
    e: &'a mut Editor,
    table: &'a Table<'a>,
    id: InstId,
    /// The registers whose users may now combine with something.
    updated: SmallVec<[Reg; 4]>,
}

impl Combiner<'_> {
    fn dispatch(&mut self) -> Applied {
        let (opcode, result) = (self.e[self.id].opcode, self.e[self.id].result());
        match opcode {
            Anyext | Sext | Zext => self.extension(opcode),
            Trunc => self.truncation().or_else(|| {
                // A user may still see through it.
                self.updated.push(result);
                None
            }),
            UnmergeValues => self.unmerge(),
            Extract => self.extraction(),
            MergeValues | BuildVector | ConcatVectors => {
                if self
                    .e
                    .users(result)
                    .any(|user| matches!(self.e[user].opcode, UnmergeValues | Trunc))
                {
                    self.updated.push(result);
                }
                self.merge()
            }
            _ => None,
        }
    }

    fn revisit_users(&mut self) {
        let mut copies = 0;
        while let Some(reg) = self.updated.pop() {
            let users: SmallVec<[InstId; 8]> = self.e.users(reg).collect();
            for user in users {
                let opcode = self.e[user].opcode;
                if opcode.is_extend()
                    || matches!(opcode, Trunc | UnmergeValues | Extract | BuildVector)
                {
                    self.e.touch(user);
                } else if (opcode == Copy || opcode.has(Traits::HINT)) && copies < COPIES_FOLLOWED {
                    copies += 1;
                    self.updated.push(self.e[user].result());
                }
            }
        }
    }

    /// Makes the users of `old` read `new`, or defines `old` as a copy if its class forbids that.
    fn replace(&mut self, old: Reg, new: Reg) {
        if self.e.can_replace(old, new) {
            self.e.replace_uses(old, new);
            if self.e.use_count(new) <= USERS_REVISITED {
                self.updated.push(new);
            }
        } else {
            self.define(Copy, old, &[new]);
        }
    }

    fn define(&mut self, opcode: Opcode, result: Reg, sources: &[Reg]) {
        self.e.op(opcode, result, sources);
        self.updated.push(result);
    }

    /// Names the step after the root and the opcode that it met. The root is then erased.
    fn folded(&mut self, inner: Opcode, summary: &'static str) -> Applied {
        let outer = self.e[self.id].opcode;
        if let Some(step) = self.e.open_step() {
            step.name = ["fold ", outer.name(), " of ", inner.name()].concat();
            step.facts.retain(|fact| !matches!(fact, Fact::Summary(_)));
            step.facts.insert(0, Fact::Summary(summary.into()));
        }
        Some(Done::Replaced)
    }
}
