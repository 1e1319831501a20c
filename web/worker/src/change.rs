//! The function before and after some steps, lined up. Their edits say what changed, so no text is compared.

use gisel_mir::mir::{BlockId, Function, InstId};
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Edit, Erasure, Step, StepKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Half, Mark};

pub struct Change<'a> {
    pub before: &'a Function,
    pub after: &'a Function,
    /// One step or a whole pass. The input has none, and is the same on both sides.
    pub steps: &'a [Step],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Header(BlockId),
    Inst(InstId),
}

/// An item, with its mark on each side where it stands.
#[derive(Clone, Copy)]
pub struct Aligned {
    pub item: Item,
    pub before: Option<Mark>,
    pub after: Option<Mark>,
}

impl Aligned {
    pub fn is_plain(&self) -> bool {
        [self.before, self.after].iter().flatten().all(|&mark| mark == Mark::Same)
    }
}

impl Change<'_> {
    pub fn aligned(&self, half: Half) -> Vec<Aligned> {
        if half == Half::Apply {
            return self.applied();
        }
        let matched = self.matched();
        let mark = |item| match item {
            Item::Inst(id) => matched.get(&id).copied().unwrap_or_default(),
            Item::Header(_) => Mark::Same,
        };
        items(self.before)
            .map(|item| Aligned { item, before: Some(mark(item)), after: None })
            .collect()
    }

    pub fn matched(&self) -> FxHashMap<InstId, Mark> {
        let [step] = self.steps else { return FxHashMap::default() };
        let dead = step.edits.iter().filter_map(|edit| match edit {
            Edit::Erase { id, .. } if step.kind == StepKind::DeadCode => Some(id),
            _ => None,
        });
        let others = step.matched.iter().chain(dead).map(|&id| (id, Mark::Matched));
        others.chain(step.root.map(|root| (root, Mark::Root))).collect()
    }

    fn applied(&self) -> Vec<Aligned> {
        let edited = self.edited();
        let placed = self.steps.iter().flat_map(|step| &step.edits).filter_map(|edit| match edit {
            Edit::PlaceBlock { id, .. } => Some(*id),
            _ => None,
        });
        let placed: FxHashSet<BlockId> = placed.collect();
        let marks = |item| match item {
            Item::Inst(id) => edited.get(&id).copied().unwrap_or_default(),
            Item::Header(id) if placed.contains(&id) => (Mark::Same, Mark::Built),
            Item::Header(_) => Default::default(),
        };
        let old = items(self.before).map(|item| (item, marks(item).0));
        let new = items(self.after).map(|item| (item, marks(item).1));
        let (mut old, mut new, mut aligned) = (old.peekable(), new.peekable(), Vec::new());
        let leaves =
            |it: &(Item, Mark)| matches!(it.1, Mark::Erased | Mark::Dead | Mark::MovedFrom);
        let arrives = |it: &(Item, Mark)| matches!(it.1, Mark::Built | Mark::MovedTo);
        loop {
            aligned.push(if let Some((item, mark)) = old.next_if(leaves) {
                Aligned { item, before: Some(mark), after: None }
            } else if let Some((item, mark)) = new.next_if(arrives) {
                Aligned { item, before: None, after: Some(mark) }
            } else if let Some((item, mark)) = old.next() {
                Aligned {
                    item,
                    before: Some(mark),
                    after: new.next_if(|it| it.0 == item).map(|it| it.1),
                }
            } else if let Some((item, _)) = new.next() {
                Aligned { item, before: None, after: Some(Mark::MovedTo) }
            } else {
                return aligned;
            });
        }
    }

    /// The marks of each edited instruction, before and after.
    fn edited(&self) -> FxHashMap<InstId, (Mark, Mark)> {
        let (mut marks, mut retyped) = (FxHashMap::default(), FxHashSet::default());
        for edit in self.steps.iter().flat_map(|step| &step.edits) {
            if let Edit::Reg { reg, before: Some(_), .. } = edit {
                retyped.insert(*reg);
            }
            let Some(id) = edit.inst() else { continue };
            let so_far: &mut (Mark, Mark) = marks.entry(id).or_default();
            *so_far = match edit {
                Edit::Insert { .. } => (Mark::Same, Mark::Built),
                Edit::Erase { why: Erasure::Dead, .. } => (Mark::Dead, Mark::Same),
                Edit::Erase { .. } => (Mark::Erased, Mark::Same),
                _ if matches!(so_far.1, Mark::Built | Mark::MovedTo) => continue,
                Edit::Move { .. } => (Mark::MovedFrom, Mark::MovedTo),
                Edit::Reuse { .. } if self.steps.len() == 1 => (so_far.0, Mark::Reused),
                Edit::Change { .. } if self.before[id] != self.after[id] => (Mark::Old, Mark::New),
                _ => continue,
            };
        }
        // A register's type, bank or class is written in instructions that were not edited.
        let (before, after) = (self.before, self.after);
        for id in retyped.into_iter().flat_map(|reg| after.defs(reg).chain(after.users(reg))) {
            let so_far = marks.entry(id).or_default();
            let differs = || inst_text(before, &before[id]) != inst_text(after, &after[id]);
            if so_far.1 == Mark::Same && before.contains(id) && differs() {
                *so_far = (Mark::Old, Mark::New);
            }
        }
        marks
    }
}

fn items(function: &Function) -> impl Iterator<Item = Item> {
    function.blocks().iter().flat_map(|&block| {
        std::iter::once(Item::Header(block)).chain(function.insts_in(block).map(Item::Inst))
    })
}
