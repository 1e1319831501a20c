//! Writes instructions as they are given. The editor's builder would fold and merge them.

use crate::mir::{
    Block, BlockId, Flags, Function, Inst, InstId, Opcode, Operand, Position, Predicate, Reg,
    RegData, RegName, Ty,
};
use crate::num::Int;

pub struct Draft {
    pub function: Function,
    /// Where the next instruction goes.
    pub place: Position,
}

impl Draft {
    pub fn new(name: &str) -> Self {
        let mut draft = Self::of(Function::new(name.into(), Default::default()));
        draft.function.properties.tracks_liveness = true;
        let entry = draft.block();
        draft.enter(entry);
        draft
    }

    pub fn of(function: Function) -> Self {
        Self { function, place: Position::default() }
    }

    /// Gives each block the successors that its branches name.
    pub fn finish(mut self) -> Function {
        let blocks = self.function.blocks().to_vec();
        for (index, &block) in blocks.iter().enumerate() {
            let next = blocks.get(index + 1).copied();
            let successors = self.function.evident_successors(block, next).into_iter();
            self.function.block_mut(block).successors = successors.map(|it| (it, None)).collect();
        }
        self.function
    }

    /// A block that branches can name before it is entered.
    pub fn block(&mut self) -> BlockId {
        self.function.push_block(Block::default())
    }

    pub fn enter(&mut self, block: BlockId) {
        self.function.block_order_mut().push(block);
        self.place = Position { block, next: None };
    }

    pub fn ty(&self, reg: Reg) -> Ty {
        self.function.ty(reg)
    }

    pub fn reg(&mut self, ty: Ty) -> Reg {
        let name = self.function.fresh_reg_name();
        self.function.push_reg(RegData { name, ty, constraint: None })
    }

    pub fn physical(&mut self, name: &str) -> Reg {
        self.function.find_physical(name).unwrap_or_else(|| {
            let name = RegName::Physical(name.into());
            self.function.push_reg(RegData { name, ty: Ty::NONE, constraint: None })
        })
    }

    pub fn push(&mut self, inst: Inst) -> InstId {
        let id = self.function.push_inst(inst);
        self.function.attach(id, self.place);
        id
    }

    /// Puts new results of these types before the operands of `inst`, and writes it.
    pub fn define(&mut self, types: &[Ty], mut inst: Inst) -> Vec<Reg> {
        let results: Vec<Reg> = types.iter().map(|&ty| self.reg(ty)).collect();
        inst.operands.insert_many(0, results.iter().map(|&reg| Operand::def(reg)));
        self.push(inst);
        results
    }

    pub fn value(&mut self, ty: Ty, inst: Inst) -> Reg {
        self.define(&[ty], inst)[0]
    }

    pub fn op(&mut self, opcode: Opcode, ty: Ty, sources: &[Reg]) -> Reg {
        self.value(ty, on(opcode, sources))
    }

    pub fn flagged(&mut self, opcode: Opcode, flags: Flags, ty: Ty, sources: &[Reg]) -> Reg {
        self.value(ty, on(opcode, sources).with_flags(flags))
    }

    /// `reg` with a constant, in `reg`'s type.
    pub fn op_with_number(&mut self, opcode: Opcode, reg: Reg, number: impl Into<i128>) -> Reg {
        let ty = self.ty(reg);
        let constant = self.number(ty, number);
        self.op(opcode, ty, &[reg, constant])
    }

    pub fn compare(&mut self, predicate: Predicate, flags: Flags, a: Reg, b: Reg) -> Reg {
        let opcode = if predicate.is_float() { Opcode::Fcmp } else { Opcode::Icmp };
        let inst = Inst::new(opcode, [Operand::Pred(predicate), a.into(), b.into()]);
        self.value(self.ty(a).with_element_bits(1), inst.with_flags(flags))
    }

    pub fn copy_to(&mut self, physical: &str, reg: Reg) -> Reg {
        let physical = self.physical(physical);
        self.push(Inst::new(Opcode::Copy, [Operand::def(physical), reg.into()]));
        physical
    }

    pub fn copy_from(&mut self, physical: &str, ty: Ty) -> Reg {
        let physical = self.physical(physical);
        self.op(Opcode::Copy, ty, &[physical])
    }

    pub fn number(&mut self, ty: Ty, number: impl Into<i128>) -> Reg {
        self.int(ty, Int::signed(ty.element_bits(), number.into()))
    }

    pub fn int(&mut self, ty: Ty, value: Int) -> Reg {
        let lane = self.value(ty.element(), Inst::new(Opcode::Constant, [Operand::int(value)]));
        self.splat(ty, lane)
    }

    pub fn splat(&mut self, ty: Ty, lane: Reg) -> Reg {
        if !ty.is_vector() {
            return lane;
        }
        self.op(Opcode::BuildVector, ty, &vec![lane; ty.lanes() as usize])
    }

    /// Truncates `reg`, or extends it by `extension`, unless it has the type already.
    pub fn resize(&mut self, extension: Opcode, ty: Ty, reg: Reg) -> Reg {
        match self.ty(reg).element_bits().cmp(&ty.element_bits()) {
            std::cmp::Ordering::Less => self.op(extension, ty, &[reg]),
            std::cmp::Ordering::Equal => reg,
            std::cmp::Ordering::Greater => self.op(Opcode::Trunc, ty, &[reg]),
        }
    }

    pub fn change(&mut self, id: InstId, change: impl FnOnce(&mut Inst)) {
        let mut inst = self.function[id].clone();
        change(&mut inst);
        self.function.overwrite(id, inst);
    }

    pub fn replace_uses(&mut self, old: Reg, new: Reg) {
        for (user, position) in self.function.uses(old).collect::<Vec<_>>() {
            self.change(user, |inst| inst.set_reg(position, new));
        }
    }
}

/// An instruction that still lacks its results.
pub fn on(opcode: Opcode, sources: &[Reg]) -> Inst {
    Inst::new(opcode, sources.iter().map(|&reg| reg.into()))
}

/// The same, with an operand that is no register at the end.
pub fn on_and(opcode: Opcode, sources: &[Reg], last: Operand) -> Inst {
    Inst::new(opcode, sources.iter().map(|&reg| reg.into()).chain([last]))
}
