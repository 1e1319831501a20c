//! `loadstore-opt`, which makes one wide store of several narrow ones.

mod aliasing;
mod constants;
mod pieces;

use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, InstId, MemOperand, Opcode, Reg, Ty};
use gisel_mir::trace::StepKind;

use crate::legality::{Action, Query, Table};
use crate::pass::Job;
use crate::target::Target;

pub fn run(Job { editor, target, .. }: Job) -> Result<(), Diagnostic> {
    let legality = target.legality(editor.release);
    let mut merger = Merger { e: editor, target, legality, has_merged: false };
    let blocks = merger.e.blocks().to_vec();
    for &block in &blocks {
        let is_store = |&id: &InstId| merger.e[id].opcode == Opcode::Store;
        if merger.e.insts_in(block).filter(is_store).nth(1).is_some() {
            merger.merge_constants(block);
            merger.merge_pieces(block);
        }
    }
    if merger.has_merged {
        for block in blocks {
            for id in editor.insts_backwards_in(block).collect::<Vec<_>>() {
                if editor.is_dead(id) {
                    editor.sweep(id);
                }
            }
        }
    }
    Ok(())
}

struct Merger<'a> {
    e: &'a mut Editor,
    target: &'a dyn Target,
    legality: Table<'a>,
    has_merged: bool,
}

impl Merger<'_> {
    /// Whether it is legal, or the legalizer is still to come and can deal with it.
    fn may_build(&self, opcode: Opcode, types: &[Ty]) -> bool {
        match self.legality.action(&Query::new(opcode, types)) {
            Action::Legal => true,
            Action::Unsupported => false,
            _ => !self.e.properties.legalized,
        }
    }

    /// One step, in which `build` makes a store that takes the place of `last` and the `others`.
    fn replace(
        &mut self,
        name: &str,
        last: InstId,
        stores: &[InstId],
        build: impl FnOnce(&mut Editor),
    ) {
        self.e.begin_step(StepKind::Optimize, Some(last), |_| name.into());
        self.e.note_matched(stores.iter().copied().filter(|&store| store != last));
        build(self.e.at(last));
        stores.iter().for_each(|&store| self.e.erase(store));
        self.e.drain_events();
        self.has_merged = true;
    }
}

/// A load or a store, with its address taken apart.
#[derive(Clone, Copy)]
struct Access<'a> {
    memory: &'a MemOperand,
    base: Reg,
    /// `None` if it is known only at run time.
    offset: Option<i64>,
}

impl<'a> Access<'a> {
    fn of(function: &'a Function, id: InstId) -> Option<Self> {
        let inst = &function[id];
        let is_plain = inst.opcode.is_load() || inst.opcode == Opcode::Store;
        let (memory, address) = (inst.memory.first().filter(|_| is_plain)?, inst.reg(1));
        Some(match function.def_inst(address).filter(|def| def.opcode == Opcode::PtrAdd) {
            Some(sum) => {
                let offset = function.constant(sum.reg(2)).and_then(|it| it.to_i64());
                Self { memory, base: sum.reg(1), offset }
            }
            None => Self { memory, base: address, offset: Some(0) },
        })
    }

    /// The same for a store of a scalar that is neither volatile nor atomic.
    fn of_simple_store(function: &'a Function, id: InstId) -> Option<Self> {
        let is_simple = |it: &Self| it.memory.is_simple() && it.memory.ty.is_scalar();
        Self::of(function, id).filter(|it| function[id].opcode == Opcode::Store && is_simple(it))
    }
}
