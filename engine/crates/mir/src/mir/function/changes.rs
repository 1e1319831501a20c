//! Raw changes, for the parser, the editor and replay. Passes go through [`crate::edit::Editor`].

use smallvec::SmallVec;

use super::{Entry, Function, Position};
use crate::mir::uses::{Role, UseLists};
use crate::mir::{
    Block, BlockId, BlockOrder, Inst, InstId, Operand, Reg, RegData, RegName, Traits,
};

impl Function {
    /// Makes room for this many more instructions, and as many registers.
    pub fn reserve(&mut self, count: usize) {
        self.insts.reserve(count);
        self.regs.reserve(count);
        self.layout.reserve(count);
        self.uses.reserve(count);
    }

    #[inline]
    pub fn push_reg(&mut self, mut data: RegData) -> Reg {
        data.ty = data.ty.in_release(self.release);
        let reg = Reg(self.regs.len() as u32);
        match &data.name {
            RegName::Numbered(number) => {
                self.next_reg_number = self.next_reg_number.max(number.saturating_add(1));
            }
            RegName::Physical(name) => {
                std::hint::cold_path();
                self.physical_regs.insert(name.clone(), reg);
            }
            RegName::Named(_) => {}
        }
        self.uses.push_reg(!matches!(data.name, RegName::Physical(_)));
        self.regs.push(data);
        reg
    }

    pub fn reg_mut(&mut self, reg: Reg) -> &mut RegData {
        &mut self.regs[reg.index()]
    }

    /// Makes a block that is not yet in the order.
    pub fn push_block(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        BlockId(self.blocks.len() as u32 - 1)
    }

    pub fn block_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block.index()]
    }

    pub fn block_order_mut(&mut self) -> &mut BlockOrder {
        &mut self.layout.block_order
    }

    /// Makes an instruction that is not yet in a block.
    #[inline(always)]
    pub fn push_inst(&mut self, inst: Inst) -> InstId {
        let id = InstId::new(self.insts.len());
        self.opcodes.insert(inst.opcode);
        self.layout.push();
        let first_link = self.uses.allocate(id, inst.operands.len());
        self.insts.push(Entry { inst, first_link });
        id
    }

    #[inline]
    pub fn attach(&mut self, id: InstId, at: Position) {
        self.layout.insert(id, at.block, at.next);
        self.relink(id, UseLists::add);
    }

    pub fn detach(&mut self, id: InstId) {
        self.layout.remove(id);
        self.relink(id, UseLists::remove);
    }

    pub fn relocate(&mut self, id: InstId, to: Position) {
        self.layout.remove(id);
        self.layout.insert(id, to.block, to.next);
    }

    pub fn overwrite(&mut self, id: InstId, new: Inst) {
        self.modify(id, |inst| *inst = new);
    }

    /// Changes an attached instruction. Operands that stay keep their places in the use lists.
    pub fn modify(&mut self, id: InstId, change: impl FnOnce(&mut Inst)) {
        let mut old = SmallVec::<[Listing; 8]>::new();
        listings(&self[id]).for_each(|listing| old.push(listing));
        change(&mut self.insts[id.index()].inst);
        self.move_links(id, &old);
    }

    /// The commonest change, with no need to compare the other operands.
    pub fn set_reg(&mut self, id: InstId, position: usize, new: Reg) {
        let Entry { inst, first_link } = &mut self.insts[id.index()];
        let (reads, link) = (role_of_reads(inst), *first_link + position as u32);
        let Some(operand) = inst.operands.get(position) else { return };
        if let Some((old, role)) = listing(operand, reads).filter(|&(old, _)| old != new) {
            inst.set_reg(position, new);
            self.uses.remove(old, role, link);
            self.uses.add(new, role, link);
        }
    }

    fn move_links(&mut self, id: InstId, old: &[Listing]) {
        let Entry { inst, first_link } = &mut self.insts[id.index()];
        self.opcodes.insert(inst.opcode);
        let (reads, fits) = (role_of_reads(inst), inst.operands.len() <= old.len());
        let new = |position| inst.operands.get(position).and_then(|it| listing(it, reads));
        for (position, &listing) in old.iter().enumerate() {
            if let Some((reg, role)) = listing.filter(|_| !fits || new(position) != listing) {
                self.uses.remove(reg, role, *first_link + position as u32);
            }
        }
        if !fits {
            *first_link = self.uses.allocate(id, inst.operands.len());
        }
        for (position, listing) in listings(inst).enumerate() {
            if let Some((reg, role)) = listing.filter(|_| !fits || old[position] != listing) {
                self.uses.add(reg, role, *first_link + position as u32);
            }
        }
    }

    fn relink(&mut self, id: InstId, change: impl Fn(&mut UseLists, Reg, Role, u32)) {
        let Entry { inst, first_link } = &self.insts[id.index()];
        for (listing, link) in listings(inst).zip(*first_link..) {
            if let Some((reg, role)) = listing {
                change(&mut self.uses, reg, role, link);
            }
        }
    }
}

/// The list that an operand is on, if it is a virtual register.
type Listing = Option<(Reg, Role)>;

fn listings(inst: &Inst) -> impl Iterator<Item = Listing> {
    let reads = role_of_reads(inst);
    inst.operands.iter().map(move |operand| listing(operand, reads))
}

fn listing(operand: &Operand, reads: Role) -> Listing {
    match *operand {
        Operand::Reg(reg, state) => Some((reg, if state.is_def() { Role::Def } else { reads })),
        _ => None,
    }
}

fn role_of_reads(inst: &Inst) -> Role {
    if inst.has(Traits::DEBUG) { Role::DebugUse } else { Role::Use }
}
