//! The stretch of a block over which the order of loads, stores, calls and branches is followed.

use std::collections::BTreeMap;

use gisel_mir::mir::{BlockId, Function, InstId, Traits};
use rustc_hash::FxHashSet;

use super::change::{Change, has_effect, is_ordered, is_timed};
use crate::semantics::{Refusal, early_flags_for, is_branch, mentions_flags};

/// It starts and ends at the same untouched instructions on both sides.
pub struct Window {
    pub block: BlockId,
    /// The ordered instructions in it that matter, on the old side and on the new.
    pub insts: [Vec<InstId>; 2],
    pub has_branches: bool,
}

/// The most untouched instructions that a window may span.
pub const SPAN: usize = 600;

/// The windows that hold the ordered instructions of a change, and also `loads`.
pub fn windows(change: &Change, loads: &[InstId]) -> Result<Vec<Window>, Refusal> {
    let mut members: BTreeMap<BlockId, FxHashSet<InstId>> = BTreeMap::new();
    // A strict operation that stands for another has raised its exceptions where it stands.
    let is_strict =
        |id: &&InstId| change.sides_with(**id).any(|side| side[**id].has(Traits::STRICT));
    let replacements =
        change.outputs.iter().filter_map(|output| change.new.def(output.new)).collect::<Vec<_>>();
    let relied_on = change.near.iter().chain(&replacements).filter(is_strict);
    for &id in change.touched.iter().chain(loads).chain(relied_on) {
        for function in change.sides_with(id).filter(|function| is_timed(function, &function[id])) {
            let Some(block) = function.block_of(id) else { continue };
            let members = members.entry(block).or_default();
            members.insert(id);
            members.extend(early_flags_for(function, id));
            if function[id].has(Traits::TERMINATOR) {
                let tail = function.insts_backwards_in(block);
                members.extend(tail.take_while(|&id| function[id].has(Traits::TERMINATOR)));
            }
        }
    }
    members.iter().map(|(&block, members)| window(change, block, members)).collect()
}

fn window(change: &Change, block: BlockId, members: &FxHashSet<InstId>) -> Result<Window, Refusal> {
    // The landmark before each member, where `None` is the start of the block.
    let mut landmarks = Vec::new();
    for &id in members {
        for function in
            change.sides_with(id).filter(|function| function.block_of(id) == Some(block))
        {
            let mut earlier =
                std::iter::successors(function.previous(id), |&id| function.previous(id));
            landmarks.push(earlier.find(|&id| change.is_landmark(id)));
        }
    }
    let precedes = |a: Option<InstId>, b: Option<InstId>| {
        b.is_some_and(|b| a.is_none_or(|a| change.old.precedes(a, b)))
    };
    let first =
        landmarks.iter().copied().reduce(|a, b| if precedes(a, b) { a } else { b }).flatten();
    let last =
        landmarks.iter().copied().reduce(|a, b| if precedes(a, b) { b } else { a }).flatten();
    let acts = |&id: &InstId| {
        let writes = |side: &Function| {
            has_effect(&side[id]) || side[id].results().any(|reg| !side.is_virtual(reg))
        };
        change.is_touched(id) && change.sides_with(id).any(writes)
    };
    let changes_state = members.iter().any(acts);
    let stretch = |function: &Function| {
        let start = first.map_or(function.insts_in(block).next(), |first| function.next(first));
        let (mut insts, mut spanned) = (Vec::new(), 0);
        for id in std::iter::successors(start, |&id| function.next(id)) {
            if change.is_landmark(id) && !members.contains(&id) {
                if precedes(last, Some(id)) {
                    break;
                }
                spanned += 1;
            }
            if spanned > SPAN {
                return Err(
                    "the step's memory accesses lie too far apart for the budget".to_string()
                );
            }
            let inst = &function[id];
            let writes_physical = inst.results().any(|reg| !function.is_virtual(reg))
                || mentions_flags(function, inst);
            let reads_what_changed = changes_state && is_ordered(function, inst);
            if members.contains(&id) || has_effect(inst) || writes_physical || reads_what_changed {
                insts.push(id);
            }
        }
        Ok(insts)
    };
    let insts = [stretch(change.old)?, stretch(change.new)?];
    let has_branches = [change.old, change.new]
        .iter()
        .zip(&insts)
        .any(|(side, ids)| ids.iter().any(|&id| is_branch(&side[id])));
    Ok(Window { block, insts, has_branches })
}
