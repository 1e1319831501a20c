//! A machine function: arenas of registers, instructions and blocks, with their order and uses.

mod changes;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ir_pointers::IrPointers;
use super::layout::Layout;
use super::uses::{Role, UseLists};
use super::{
    Attributes, Block, BlockId, Constraint, Data, Frame, Inst, InstId, Module, Name, Opcode,
    OpcodeSet, Operand, Reg, RegData, RegName, Traits, Ty,
};
use crate::config::Release;

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub module: Arc<Module>,
    /// The release whose MIR this is.
    pub release: Release,
    pub attributes: Attributes,
    pub properties: Properties,
    pub frame: Frame,
    pub data: Data,
    /// The names that [`super::RegState::sub_register`] refers to.
    pub sub_registers: Vec<Name>,
    pub(super) ir_pointers: Option<Arc<IrPointers>>,
    regs: Vec<RegData>,
    physical_regs: FxHashMap<Name, Reg>,
    next_reg_number: u32,
    opcodes: OpcodeSet,
    insts: Vec<Entry>,
    blocks: Vec<Block>,
    layout: Layout,
    uses: UseLists,
}

#[derive(Clone, Debug)]
struct Entry {
    inst: Inst,
    first_link: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Properties {
    pub legalized: bool,
    pub reg_bank_selected: bool,
    pub selected: bool,
    pub failed_isel: bool,
    pub tracks_liveness: bool,
}

/// A place between instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub block: BlockId,
    /// The instruction after the place, or `None` at the end of the block.
    pub next: Option<InstId>,
}

impl Function {
    pub fn new(name: Name, module: Arc<Module>) -> Self {
        // MIR leaves out the quotes that IR may need.
        let global =
            module.globals.get(&name).or_else(|| module.globals.get(&*format!("\"{name}\"")));
        let mut function = Self {
            name,
            attributes: global.map(|it| it.attributes.clone()).unwrap_or_default(),
            ir_pointers: global.and_then(|it| it.ir_text.clone()).map(IrPointers::of),
            module,
            release: Release::default(),
            properties: Properties::default(),
            frame: Frame::default(),
            data: Data::default(),
            sub_registers: Vec::new(),
            regs: Vec::new(),
            physical_regs: FxHashMap::default(),
            next_reg_number: 0,
            opcodes: OpcodeSet::default(),
            insts: Vec::new(),
            blocks: Vec::new(),
            layout: Layout::default(),
            uses: UseLists::default(),
        };
        let name = RegName::Physical("noreg".into());
        function.push_reg(RegData { name, ty: Ty::NONE, constraint: None });
        function
    }
}

/// Registers.
impl Function {
    pub fn reg(&self, reg: Reg) -> &RegData {
        &self.regs[reg.index()]
    }

    pub fn regs(&self) -> impl ExactSizeIterator<Item = Reg> + use<> {
        (0..self.regs.len() as u32).map(Reg)
    }

    pub fn ty(&self, reg: Reg) -> Ty {
        self.reg(reg).ty
    }

    pub fn is_virtual(&self, reg: Reg) -> bool {
        !matches!(self.reg(reg).name, RegName::Physical(_))
    }

    /// Without its `$`. `None` for a virtual register.
    pub fn physical_name(&self, reg: Reg) -> Option<&str> {
        if let RegName::Physical(name) = &self.reg(reg).name { Some(name) } else { None }
    }

    pub fn find_physical(&self, name: &str) -> Option<Reg> {
        self.physical_regs.get(name).copied()
    }

    /// A name that no register of this function has.
    pub fn fresh_reg_name(&self) -> RegName {
        RegName::Numbered(self.next_reg_number)
    }

    /// The instruction that defines `reg`: the newest, while a pass has two for a moment.
    pub fn def(&self, reg: Reg) -> Option<InstId> {
        self.uses.def(reg)
    }

    pub fn defs(&self, reg: Reg) -> impl Iterator<Item = InstId> {
        self.uses.iter(reg, Role::Def).map(|(inst, _)| inst)
    }

    pub fn def_count(&self, reg: Reg) -> usize {
        self.uses.len(reg, Role::Def)
    }

    /// Each use as an instruction and an operand position, oldest first, without debug uses.
    pub fn uses(&self, reg: Reg) -> impl Iterator<Item = (InstId, usize)> + Clone {
        let position = |inst: InstId, link| (link - self.insts[inst.index()].first_link) as usize;
        self.uses.iter(reg, Role::Use).map(move |(inst, link)| (inst, position(inst, link)))
    }

    /// The instructions of [`Self::uses`], with neighbouring repeats dropped.
    pub fn users(&self, reg: Reg) -> impl Iterator<Item = InstId> + Clone {
        let mut last = None;
        self.uses(reg).map(|(inst, _)| inst).filter(move |&inst| last.replace(inst) != Some(inst))
    }

    pub fn debug_users(&self, reg: Reg) -> impl Iterator<Item = InstId> {
        self.uses.iter(reg, Role::DebugUse).map(|(inst, _)| inst)
    }

    /// How many operands read `reg`, without debug uses.
    pub fn use_count(&self, reg: Reg) -> usize {
        self.uses.len(reg, Role::Use)
    }

    /// The one instruction that reads `reg`, however many times it does.
    pub fn only_user(&self, reg: Reg) -> Option<InstId> {
        let mut users = self.users(reg);
        users.next().filter(|_| users.next().is_none())
    }

    /// Every opcode that is in it, and those that have been.
    pub fn opcodes(&self) -> &OpcodeSet {
        &self.opcodes
    }

    /// False only if there is no `G_POISON` in it.
    pub fn may_hold_poison(&self) -> bool {
        self.opcodes.contains(Opcode::Poison)
    }

    /// Whether nothing reads its results and it does nothing else.
    #[inline]
    pub fn is_dead(&self, id: InstId) -> bool {
        let is_kept = |operand: &Operand| match *operand {
            Operand::Reg(reg, state) => state.is_def() && !self.uses.is_unread(reg),
            _ => false,
        };
        let inst = &self[id];
        !inst.operands.iter().any(is_kept) && !inst.has_effect()
    }

    /// Whether every use of `old` may read `new`: the types agree, and no bank or class is lost.
    pub fn can_replace(&self, old: Reg, new: Reg) -> bool {
        let (from, to) = (self.reg(old), self.reg(new));
        let is_met = |wanted: Constraint| to.constraint.is_some_and(|it| wanted.covers(it));
        self.is_virtual(old)
            && self.is_virtual(new)
            && from.ty == to.ty
            && from.constraint.is_none_or(is_met)
    }
}

/// Order.
impl Function {
    pub fn blocks(&self) -> &[BlockId] {
        self.layout.block_order.as_slice()
    }

    pub fn block(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }

    /// One more than the largest block index.
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    /// One more than the largest instruction index, erased ones included.
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.block(block).successors.iter().map(|&(successor, _)| successor)
    }

    /// The blocks that its branches name, and `next` if control can fall through to it.
    pub fn evident_successors(&self, block: BlockId, next: Option<BlockId>) -> Vec<BlockId> {
        let mut code = self.insts_backwards_in(block).map(|inst| &self[inst]);
        let last = code.find(|inst| !inst.has(Traits::DEBUG));
        let falls_into = next.filter(|_| last.is_none_or(|last| !last.has(Traits::BARRIER)));
        let branches = self.insts_in(block).filter(|&inst| !self[inst].has(Traits::PHI));
        let mut seen = FxHashSet::default();
        let named = branches.flat_map(|inst| self[inst].blocks());
        named.chain(falls_into).filter(|&successor| seen.insert(successor)).collect()
    }

    pub fn insts_in(&self, block: BlockId) -> impl Iterator<Item = InstId> + Clone {
        std::iter::successors(self.layout.first(block), |&inst| self.next(inst))
    }

    pub fn insts_backwards_in(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self.layout.last(block), |&inst| self.previous(inst))
    }

    pub fn insts(&self) -> impl Iterator<Item = InstId> {
        self.blocks().iter().flat_map(|&block| self.insts_in(block))
    }

    /// `None` once it is erased.
    pub fn block_of(&self, inst: InstId) -> Option<BlockId> {
        self.layout.block_of(inst)
    }

    pub fn contains(&self, inst: InstId) -> bool {
        self.block_of(inst).is_some()
    }

    pub fn next(&self, inst: InstId) -> Option<InstId> {
        self.layout.next(inst)
    }

    pub fn previous(&self, inst: InstId) -> Option<InstId> {
        self.layout.previous(inst)
    }

    /// Whether `a` stands strictly before `b` in the same block.
    pub fn precedes(&self, a: InstId, b: InstId) -> bool {
        self.block_of(a) == self.block_of(b) && self.layout.sequence(a) < self.layout.sequence(b)
    }

    /// A key that sorts instructions by block number, then by their order in the block.
    pub fn rank(&self, inst: InstId) -> (Option<BlockId>, u64) {
        (self.block_of(inst), self.layout.sequence(inst))
    }

    pub fn before(&self, inst: InstId) -> Position {
        Position { block: self.block_of(inst).unwrap_or_default(), next: Some(inst) }
    }

    pub fn after(&self, inst: InstId) -> Position {
        Position { next: self.next(inst), ..self.before(inst) }
    }

    pub fn after_phis(&self, block: BlockId) -> Position {
        Position { block, next: self.insts_in(block).find(|&inst| !self[inst].has(Traits::PHI)) }
    }

    pub fn before_terminators(&self, block: BlockId) -> Position {
        let tail = self.insts_backwards_in(block);
        let tail = tail.take_while(|&inst| self[inst].has(Traits::TERMINATOR | Traits::DEBUG));
        Position { block, next: tail.filter(|&inst| self[inst].has(Traits::TERMINATOR)).last() }
    }
}

/// An erased instruction can still be read, as it last was.
impl std::ops::Index<InstId> for Function {
    type Output = Inst;

    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id.index()].inst
    }
}
