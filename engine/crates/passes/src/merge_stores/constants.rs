//! Constants that are stored side by side, at rising addresses, are one wider constant.

use gisel_mir::mir::{BlockId, Function, InstId, Opcode, Reg, Traits, Ty};
use gisel_mir::num::Int;

use super::aliasing::may_overlap;
use super::{Access, Merger};
use crate::legality::{Action, Query};

/// A run ends once this many other accesses stand within it, since each is compared with each of
/// its stores. LLVM has no such limit.
const MOST_BYSTANDERS: usize = 64;

/// Stores of one size to adjacent addresses, as they are found going up a block.
#[derive(Default)]
struct Run {
    /// The last in the block, which has the highest address, comes first.
    stores: Vec<InstId>,
    base: Reg,
    lowest: i64,
    /// The other accesses, each with how many of the stores follow it.
    bystanders: Vec<(InstId, usize)>,
}

impl Run {
    fn take(&mut self, f: &Function, id: InstId) -> bool {
        let ty = f.ty(f[id].reg(0));
        let is_whole = |it: &Access| ty.is_scalar() && it.memory.ty.bits() == ty.bits();
        let Some(Access { base, offset, .. }) = Access::of_simple_store(f, id).filter(is_whole)
        else {
            return false;
        };
        let size = i64::from(ty.bytes());
        let fits = match (self.stores.first(), offset) {
            // Fault: LLVM takes the last store's offset for 0 if it is no constant.
            (last, None) => last.is_none(),
            // LLVM does not expect a run to reach below its base.
            (None, Some(offset)) => offset >= size,
            (Some(&last), Some(offset)) => {
                let is_below = self.lowest.checked_sub(size) == Some(offset);
                base == self.base && is_below && f.ty(f[last].reg(0)).bits() == ty.bits()
            }
        };
        if fits {
            self.stores.push(id);
            (self.base, self.lowest) = (base, offset.unwrap_or_default());
        }
        fits
    }

    /// The stores that LLVM lets sink to the last one, from the lowest address up.
    ///
    /// Fault: it checks only those from the topmost bystander up, and does not notice the gap that
    /// leaving one out makes.
    fn movable(&self, f: &Function) -> Vec<InstId> {
        let unchecked = self.bystanders.last().map_or(0, |&(_, later)| later - 1);
        let can_sink = |&(index, &store): &(usize, &InstId)| {
            index < unchecked || self.bystanders.iter().all(|it| !may_overlap(f, store, it.0))
        };
        self.stores.iter().enumerate().rev().filter(can_sink).map(|(_, &store)| store).collect()
    }
}

impl Merger<'_> {
    pub(super) fn merge_constants(&mut self, block: BlockId) {
        let mut run = Run::default();
        for id in self.e.insts_backwards_in(block).collect::<Vec<_>>() {
            let (f, inst) = (&**self.e, &self.e[id]);
            let is_store = inst.opcode == Opcode::Store;
            if is_store && run.take(f, id) || run.stores.is_empty() {
                continue;
            }
            let is_barrier = !is_store && (inst.has(Traits::EFFECT) || inst.has_ordered_memory());
            if !is_barrier && !inst.has(Traits::LOADS | Traits::STORES) {
                continue;
            }
            let is_full = run.bystanders.len() == MOST_BYSTANDERS;
            if is_barrier || is_full || run.stores.iter().any(|&store| may_overlap(f, store, id)) {
                self.merge_run(&std::mem::take(&mut run));
            } else {
                run.bystanders.push((id, run.stores.len()));
            }
        }
        self.merge_run(&run);
    }

    fn merge_run(&mut self, run: &Run) {
        let stores = run.movable(self.e);
        let mut rest = &stores[..];
        while let Some(count) = self.widest_group(rest) {
            let group;
            (group, rest) = rest.split_at(count);
            self.merge_group(group);
        }
    }

    /// How many of these stores, from the first, one store can stand for.
    fn widest_group(&self, stores: &[InstId]) -> Option<usize> {
        let [value, address] = self.e[*stores.first()?].regs().map(|reg| self.e.ty(reg));
        let can_store = |&count: &usize| {
            let wide = Ty::scalar(value.bits() * count as u32);
            let query = Query::new(Opcode::Store, &[wide, address]).with_memory(wide, None);
            self.target.costs().holds_integer(wide.bits())
                && self.legality.action(&query) == Action::Legal
        };
        [16, 8, 4, 2].into_iter().filter(|&count| count <= stores.len()).find(can_store)
    }

    fn merge_group(&mut self, stores: &[InstId]) -> Option<()> {
        let e = &*self.e;
        let values: Vec<Int> =
            stores.iter().map(|&it| e.constant(e[it].reg(0))).collect::<Option<_>>()?;
        let (first, bits) = (&e[stores[0]], values[0].width());
        let wide = Ty::scalar(bits * stores.len() as u32);
        let placed = values.iter().zip(0..);
        let value = placed.fold(Int::zero(wide.bits()), |all, (it, at)| all.insert(at * bits, it));
        let (address, memory) = (first.reg(1), first.memory.first()?.part(0, wide));
        self.may_build(Opcode::Constant, &[wide]).then_some(())?;
        self.replace("merge constant stores", *stores.last()?, stores, |e| {
            e.summarize(|_| {
                let count = stores.len();
                format!("{count} constants of {bits} bits go to adjacent addresses, so one store of {wide} writes them all.")
            });
            let value = e.int(wide, value);
            e.store(value, address, memory);
        });
        Some(())
    }
}
