//! Which of the new code's stack slots stands for which of the old code's.
//!
//! A function may put its slots anywhere, so their numbers say nothing. It matters only for those
//! whose addresses are used for more than loading and storing.

use gisel_mir::mir::{Function, Opcode, Operand, Reg};
use rustc_hash::FxHashSet;

use crate::semantics::memory::Object;

/// With more slots than this on a side, not every way to pair them is tried.
const PERMUTED: usize = 4;

/// For each old slot that is on show, the new slot that stands for it.
type Pairing = Vec<(u32, u32)>;

/// The objects of each side, for each way to pair them that is worth trying, and whether no other
/// way could do better. There is at least one.
pub fn pairings(old: &Function, new: &Function) -> (Vec<[Vec<Object>; 2]>, bool) {
    let shown = [shown_slots(old), shown_slots(new)];
    let fits = |&(ours, theirs): &(u32, u32)| {
        let (ours, theirs) =
            (&old.frame.objects[ours as usize], &new.frame.objects[theirs as usize]);
        theirs.size >= ours.size && theirs.align >= ours.align
    };
    let by_use: Pairing = shown[0].iter().copied().zip(shown[1].iter().copied()).collect();
    let by_number: Pairing =
        shown[0].iter().filter(|it| shown[1].contains(it)).map(|&it| (it, it)).collect();
    let is_small = shown.iter().all(|slots| slots.len() <= PERMUTED);
    let are_all = is_small || by_use == by_number;
    let others = if is_small { every_pairing(&shown[0], &shown[1]) } else { Vec::new() };
    let mut found: Vec<Pairing> = Vec::new();
    for mut pairing in [by_use, by_number].into_iter().chain(others) {
        pairing.retain(fits);
        if !found.iter().any(|known| pairing.iter().all(|it| known.contains(it))) {
            found.push(pairing);
        }
    }
    (found.iter().map(|pairing| objects(old, new, pairing)).collect(), are_all)
}

fn every_pairing(old: &[u32], new: &[u32]) -> Vec<Pairing> {
    let Some((&first, rest)) = old.split_first().filter(|_| !new.is_empty()) else {
        return vec![Vec::new()];
    };
    let with = |&partner: &u32| {
        let others: Vec<_> = new.iter().copied().filter(|&it| it != partner).collect();
        every_pairing(rest, &others)
            .into_iter()
            .map(move |rest| [vec![(first, partner)], rest].concat())
    };
    let without = if old.len() > new.len() { every_pairing(rest, new) } else { Vec::new() };
    new.iter().flat_map(with).chain(without).collect()
}

fn objects(old: &Function, new: &Function, pairing: &Pairing) -> [Vec<Object>; 2] {
    let [mut ours, mut theirs] = [old, new].map(|function| {
        (0..).map_while(|index| Object::slot(&function.frame, index)).collect::<Vec<_>>()
    });
    theirs.iter_mut().for_each(|object| object.name = format!("the new {}", object.name));
    for &(old, new) in pairing {
        // The old code could have put its slot where the new code's is, which may be larger.
        theirs[new as usize].name = ours[old as usize].name.clone();
        ours[old as usize] = theirs[new as usize].clone();
    }
    [ours, theirs]
}

/// The slots whose addresses the outside may come to see, in the order in which it may.
fn shown_slots(function: &Function) -> Vec<u32> {
    let mut shown = Vec::new();
    let mut seen = FxHashSet::default();
    for inst in function.insts().map(|id| &function[id]) {
        let shown_regs = match inst.opcode {
            _ if inst.memory.iter().any(|memory| !memory.is_unordered()) => {
                inst.sources().collect()
            }
            Opcode::Store => vec![inst.reg(0)],
            Opcode::Copy if !function.is_virtual(inst.result()) => vec![inst.reg(1)],
            opcode
                if passes_on(opcode) || opcode.is_load() || opcode.name().starts_with("G_MEM") =>
            {
                Vec::new()
            }
            _ => inst.sources().collect(),
        };
        let mut waiting: Vec<Reg> = shown_regs.into_iter().rev().collect();
        while let Some(reg) = waiting.pop() {
            let Some(def) = function.def(reg).filter(|_| seen.insert(reg)).map(|id| &function[id])
            else {
                continue;
            };
            match def.operands.get(1) {
                Some(Operand::Stack(slot)) if !slot.is_fixed && !shown.contains(&slot.index) => {
                    shown.push(slot.index)
                }
                _ if passes_on(def.opcode) => waiting.extend(def.sources().rev()),
                _ => {}
            }
        }
    }
    shown.retain(|&index| (index as usize) < function.frame.objects.len());
    shown
}

fn passes_on(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Copy | Opcode::PtrAdd | Opcode::Select | Opcode::Phi)
}
