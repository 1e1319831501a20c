//! The one way to change a function.
//!
//! Use lists, CSE, the passes' worklists and the trace all follow from the changes made here.
//! [`Editor`] reads like the function that it holds, and also builds: see `builder` and `shapes`.

mod builder;
mod cse;
mod debug_values;
pub mod fold;
mod recording;
mod selected;
mod shapes;
mod worklist;

use std::sync::Arc;

pub use builder::Dst;
pub use cse::{CseScope, Table as CseTable};
use smallvec::SmallVec;
pub use worklist::Worklist;

use crate::config::Config;
use crate::diag::Span;
use crate::mir::{
    Bank, Block, BlockId, Constraint, DataItem, Function, Inst, InstId, Name, Opcode, Operand,
    Position, Properties, Reg, RegData, RegName, StackObject, StackSlot, Ty, VarArgs,
};
use crate::trace::{Edit, Erasure, Trace};

pub struct Editor {
    pub config: Config,
    function: Function,
    position: Position,
    debug_location: Option<Arc<Name>>,
    /// The `pcsections` and `mmra` clauses that new instructions get.
    inherited: Vec<Name>,
    provenance: Provenance,
    cse: cse::Table,
    /// False within [`Self::unshared`].
    is_sharing: bool,
    events: Vec<Event>,
    /// Whether this pass wants [`Event::LostUse`], which would be most of the events.
    reports_lost_uses: bool,
    trace: Option<Trace>,
}

/// What each new instruction takes from the IR instruction that it is translated from.
#[derive(Clone, Default)]
pub struct Provenance {
    pub span: Option<Span>,
    pub annotation: Option<Name>,
}

/// What LLVM's change observers hear, in order. A pass drains these after each of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Created(InstId, Opcode),
    Changed(InstId, Opcode),
    Erased(InstId),
    /// An instruction that read this register was changed or erased. A pass must ask for these.
    LostUse(Reg),
}

impl std::ops::Deref for Editor {
    type Target = Function;

    fn deref(&self) -> &Function {
        &self.function
    }
}

impl Editor {
    pub fn new(mut function: Function, config: Config, tracing: bool) -> Self {
        function.release = config.release;
        let trace = || Trace { input: function.clone(), passes: Vec::new(), steps: Vec::new() };
        Self {
            config,
            trace: tracing.then(trace),
            function,
            position: Position::default(),
            debug_location: None,
            inherited: Vec::new(),
            provenance: Provenance::default(),
            cse: cse::Table::default(),
            is_sharing: true,
            events: Vec::new(),
            reports_lost_uses: false,
        }
    }

    pub fn finish(self) -> (Function, Option<Trace>) {
        (self.function, self.trace)
    }

    /// Makes room for this many more instructions, and as many registers.
    pub fn reserve(&mut self, count: usize) {
        self.function.reserve(count);
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn drain_events(&mut self) -> std::vec::Drain<'_, Event> {
        self.events.drain(..)
    }

    /// It holds until the next pass begins.
    pub fn report_lost_uses(&mut self) {
        self.reports_lost_uses = true;
    }

    pub fn properties_mut(&mut self) -> &mut Properties {
        &mut self.function.properties
    }
}

/// Where new instructions go.
impl Editor {
    /// Builds before `id`, with its debug location.
    #[inline]
    pub fn at(&mut self, id: InstId) -> &mut Self {
        let inst = &self.function[id];
        if self.debug_location.is_some() || inst.debug_location.is_some() {
            self.debug_location = inst.debug_location.clone();
        }
        if !self.inherited.is_empty() || !inst.annotations().is_empty() {
            self.inherit_clauses(id);
        }
        self.move_to(self.before(id))
    }

    #[cold]
    fn inherit_clauses(&mut self, inst: InstId) {
        let is_inherited = |it: &&Name| it.starts_with("pcsections") || it.starts_with("mmra");
        self.inherited = self[inst].annotations().iter().filter(is_inherited).cloned().collect();
    }

    /// Builds at `position`, keeping the current debug location.
    pub fn move_to(&mut self, position: Position) -> &mut Self {
        self.position = position;
        self
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn debug_location(&self) -> Option<Arc<Name>> {
        self.debug_location.clone()
    }

    pub fn set_debug_location(&mut self, location: Option<Arc<Name>>) {
        self.debug_location = location;
    }

    pub fn provenance(&self) -> Provenance {
        self.provenance.clone()
    }

    pub fn set_provenance(&mut self, provenance: Provenance) {
        self.provenance = provenance;
    }

    /// A table that shares what the current one does, and knows no instruction yet.
    pub fn empty_cse(&self) -> CseTable {
        self.cse.emptied()
    }

    /// Builds with another CSE table, until they are swapped back.
    pub fn swap_cse(&mut self, other: &mut CseTable) {
        std::mem::swap(&mut self.cse, other);
    }
}

/// Instructions.
impl Editor {
    /// Inserts exactly this instruction, with no folding and no CSE.
    pub fn insert(&mut self, mut inst: Inst) -> InstId {
        if inst.debug_location.is_none() {
            inst.debug_location = self.debug_location.clone();
        }
        if inst.annotations().is_empty() {
            self.inherited.iter().for_each(|clause| inst.annotate(clause.clone()));
        }
        inst.span = inst.span.or(self.provenance.span);
        if let Some(annotation) = &self.provenance.annotation {
            inst.annotate(annotation.clone());
        }
        inst.memory.iter_mut().for_each(|it| it.ty = it.ty.in_release(self.release));
        let opcode = inst.opcode;
        let id = self.function.push_inst(inst);
        self.function.attach(id, self.position);
        self.record(|it| Edit::Insert { id, at: it.position, inst: Box::new(it[id].clone()) });
        self.cse.note_new(id, opcode);
        self.events.push(Event::Created(id, opcode));
        id
    }

    /// Erases an instruction that a rule or action has replaced. Erasing twice does nothing.
    pub fn erase(&mut self, id: InstId) {
        self.erase_because(id, Erasure::Replaced);
    }

    /// Erases an instruction that nothing uses any more.
    pub fn erase_dead(&mut self, id: InstId) {
        self.salvage_debug_values(id);
        self.discard(id);
    }

    /// The same, and debug information that names its result loses track of the value.
    pub fn discard(&mut self, id: InstId) {
        self.erase_because(id, Erasure::Dead);
    }

    fn erase_because(&mut self, id: InstId, why: Erasure) {
        if !self.contains(id) {
            return;
        }
        self.step_past(id);
        self.events.push(Event::Erased(id));
        self.note_lost_uses(id);
        self.cse.forget(id);
        self.record(|it| Edit::Erase { id, from: it.after(id), why });
        self.function.detach(id);
    }

    /// Changes an instruction in place.
    pub fn change(&mut self, id: InstId, change: impl FnOnce(&mut Inst)) {
        self.note_lost_uses(id);
        self.change_quietly(id, change);
        self.touch(id);
    }

    /// Changes an instruction without an event, for a change in stages that ends with
    /// [`Self::touch`], and where LLVM tells no observer.
    pub fn change_quietly(&mut self, id: InstId, change: impl FnOnce(&mut Inst)) {
        if !self.contains(id) {
            return change(&mut self[id].clone());
        }
        self.change_by(id, |function| function.modify(id, change));
    }

    /// The same for one register.
    pub fn set_reg_quietly(&mut self, id: InstId, position: usize, reg: Reg) {
        if self.contains(id) {
            self.change_by(id, |function| function.set_reg(id, position, reg));
        }
    }

    fn change_by(&mut self, id: InstId, change: impl FnOnce(&mut Function)) {
        let before = self.is_tracing().then(|| Box::new(self[id].clone()));
        change(&mut self.function);
        if let Some(before) = before {
            self.record(|it| Edit::Change { id, before, after: Box::new(it[id].clone()) });
        }
    }

    /// Reports an instruction as changed, so that the pass looks at it again.
    pub fn touch(&mut self, id: InstId) {
        if self.contains(id) {
            self.cse.note_changed(id, self[id].opcode);
            self.events.push(Event::Changed(id, self[id].opcode));
        }
    }

    /// Reports an instruction as changed, and its operands as having lost a use.
    pub fn revisit(&mut self, id: InstId) {
        self.note_lost_uses(id);
        self.touch(id);
    }

    pub fn set_reg(&mut self, id: InstId, position: usize, reg: Reg) {
        self.note_lost_uses(id);
        self.set_reg_quietly(id, position, reg);
        self.touch(id);
    }

    pub fn relocate(&mut self, id: InstId, to: Position) {
        if self.contains(id) && to.next != Some(id) {
            self.step_past(id);
            self.record(|it| Edit::Move { id, from: it.after(id), to });
            self.function.relocate(id, to);
        }
    }

    /// Makes everything that reads `old` read `new`. Types and classes are the caller's concern.
    pub fn replace_uses(&mut self, old: Reg, new: Reg) {
        if old == new {
            return;
        }
        let mut users = SmallVec::<[InstId; 8]>::new();
        self.users(old).chain(self.debug_users(old)).for_each(|user| users.push(user));
        for user in users {
            if self[user].sources().any(|source| source == old) {
                self.note_lost_uses(user);
                self.change_by(user, |function| substitute(function, user, old, new));
                self.touch(user);
            }
        }
    }

    /// Replaces the uses of `old`, or where banks or classes clash, defines it as a copy.
    pub fn replace_reg(&mut self, old: Reg, new: Reg) {
        let (from, to) = (self.reg(old).clone(), self.reg(new));
        let types_clash = from.ty.is_some() && to.ty.is_some() && from.ty != to.ty;
        let classes_clash = from.constraint.is_some()
            && to.constraint.is_some()
            && from.constraint != to.constraint;
        if types_clash || classes_clash || !self.is_virtual(old) || !self.is_virtual(new) {
            self.copy(old, new);
            return;
        }
        if from.constraint.is_some() && to.constraint.is_none() {
            self.change_reg(new, |reg| reg.constraint = from.constraint);
        }
        // Of `s32` and `i32`, the replaced register's type stays.
        if from.ty.is_some() && self.ty(new).is_some() && !from.ty.is_exactly(self.ty(new)) {
            self.change_reg(new, |reg| reg.ty = from.ty);
        }
        self.replace_uses(old, new);
    }

    /// Reports that an instruction is about to stop reading its operands.
    #[inline]
    pub fn note_lost_uses(&mut self, id: InstId) {
        if !self.reports_lost_uses {
            return;
        }
        for operand in &self.function[id].operands {
            if let Operand::Reg(reg, state) = *operand
                && !state.is_def()
                && !state.is_implicit()
                && self.function.is_virtual(reg)
            {
                self.events.push(Event::LostUse(reg));
            }
        }
    }

    /// Keeps the building position valid when the instruction after it goes away.
    fn step_past(&mut self, id: InstId) {
        if self.position.next == Some(id) {
            self.position = self.after(id);
        }
    }
}

fn substitute(function: &mut Function, user: InstId, old: Reg, new: Reg) {
    let mut start = 0;
    let is_old = |operand: &Operand| operand.as_use() == Some(old);
    while let Some(skipped) = function[user].operands[start..].iter().position(is_old) {
        function.set_reg(user, start + skipped, new);
        start += skipped + 1;
    }
}

/// Registers, blocks, the stack and data.
impl Editor {
    pub fn new_reg(&mut self, ty: Ty) -> Reg {
        self.add_reg(RegData { name: self.fresh_reg_name(), ty, constraint: None })
    }

    /// A new register with the type and the bank or class of `model`.
    pub fn clone_reg(&mut self, model: Reg) -> Reg {
        self.add_reg(RegData { name: self.fresh_reg_name(), ..self.reg(model).clone() })
    }

    pub fn new_reg_in(&mut self, bank: Bank, ty: Ty) -> Reg {
        let (name, ty) = (self.fresh_reg_name(), ty.in_release(self.release));
        self.add_reg(RegData { name, ty, constraint: Some(Constraint::Bank(bank)) })
    }

    /// The physical register of this name, given without its `$`.
    pub fn physical(&mut self, name: &str) -> Reg {
        self.find_physical(name).unwrap_or_else(|| {
            self.add_reg(RegData {
                name: RegName::Physical(name.into()),
                ty: Ty::NONE,
                constraint: None,
            })
        })
    }

    fn add_reg(&mut self, data: RegData) -> Reg {
        let reg = self.function.push_reg(data);
        self.record(|it| Edit::Reg { reg, before: None, after: Box::new(it.reg(reg).clone()) });
        reg
    }

    /// Changes a register's type, bank or class.
    pub fn change_reg(&mut self, reg: Reg, change: impl FnOnce(&mut RegData)) {
        let before = self.is_tracing().then(|| Box::new(self.reg(reg).clone()));
        let release = self.release;
        let data = self.function.reg_mut(reg);
        change(data);
        data.ty = data.ty.in_release(release);
        self.record(|it| Edit::Reg { reg, before, after: Box::new(it.reg(reg).clone()) });
    }

    /// Makes a block that has a number but no place yet.
    pub fn new_block(&mut self, block: Block) -> BlockId {
        let id = self.function.push_block(block);
        self.record(|it| Edit::Block { id, before: None, after: Box::new(it.block(id).clone()) });
        id
    }

    /// Puts a new block after `previous`, or last.
    pub fn place_block(&mut self, id: BlockId, previous: Option<BlockId>) {
        self.function.block_order_mut().insert(id, previous);
        self.record(|_| Edit::PlaceBlock { id, previous });
    }

    pub fn change_block(&mut self, id: BlockId, change: impl FnOnce(&mut Block)) {
        let before = self.is_tracing().then(|| Box::new(self.block(id).clone()));
        change(self.function.block_mut(id));
        self.record(|it| Edit::Block { id, before, after: Box::new(it.block(id).clone()) });
    }

    pub fn new_stack_object(&mut self, object: StackObject, is_fixed: bool) -> StackSlot {
        let index = self.function.frame.list_mut(is_fixed).len() as u32;
        let slot = StackSlot { is_fixed, index };
        self.record(|_| Edit::Stack { slot, before: None, after: Box::new(object.clone()) });
        self.function.frame.list_mut(is_fixed).push(object);
        slot
    }

    /// Returns the operand that names it.
    pub fn new_jump_table(&mut self, blocks: Vec<BlockId>) -> Operand {
        let item = DataItem::JumpTable(self.data.jump_tables.len() as u32);
        self.record(|_| Edit::JumpTable { blocks: blocks.as_slice().into() });
        self.function.data.jump_tables.push(blocks);
        item.into()
    }

    pub fn set_var_args(&mut self, var_args: VarArgs) {
        self.function.frame.var_args = Some(var_args);
    }

    pub fn align_stack_object(&mut self, slot: StackSlot, align: u64) {
        self.change_stack_object(slot, |object| object.align = align);
    }

    pub fn change_stack_object(&mut self, slot: StackSlot, change: impl FnOnce(&mut StackObject)) {
        let objects = self.function.frame.list_mut(slot.is_fixed);
        if let Some(object) = objects.get_mut(slot.index as usize) {
            let before = Some(Box::new(object.clone()));
            change(object);
            let after = Box::new(object.clone());
            self.record(|_| Edit::Stack { slot, before, after });
        }
    }
}
