//! The stack's guard: storing it on entry, and checking it before each return.

use gisel_mir::config::Os;
use gisel_mir::edit::Dst;
use gisel_mir::mir::ty::{I1, I64, P0, S64};
use gisel_mir::mir::{
    Access, BlockId, Inst, InstId, MemOperand, Opcode, Operand, Pointee, Position, Predicate, Reg,
    StackSlot, SymbolKind,
};
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;
use smol_str::format_smolstr;

use super::{Translator, invalid};
use crate::ir::lower::GUARD;
use crate::ir::odds::Chance;
use crate::ir::syntax::{Instruction, Value};

#[derive(Default)]
pub struct Guard {
    slot: Option<StackSlot>,
    /// The block that every failed check leads to.
    failure: Option<BlockId>,
}

impl Translator<'_> {
    pub(super) fn load_secret(&mut self, into: Dst) -> Reg {
        let reg = self.e.dst_reg(into);
        self.e.constrain(reg, self.target.translation().pointer_classes().guard);
        let access = Access::LOAD | Access::DEREFERENCEABLE | Access::INVARIANT;
        let memory = MemOperand::new(access, P0, Pointee::Ir(format_smolstr!("@{GUARD}")), 8);
        let is_declared =
            self.scope.body.history.checks_guard || self.module().globals.contains_key(GUARD);
        let mut load = Inst::target(target_opcode!(LOAD_STACK_GUARD), [Operand::def(reg)]);
        load.memory.extend(is_declared.then_some(memory));
        self.e.insert(load);
        reg
    }

    /// `llvm.stackprotector`. It loads the secret anew, so that no copy of it is ever spilled.
    pub(super) fn store_guard(&mut self, secret: &Value, address: &Value) -> Parsed<()> {
        let Some(slot) = address.local().and_then(|name| self.static_slot(name)) else {
            return invalid("the guard must go in an alloca of the first block");
        };
        self.guard.slot = Some(slot);
        let secret = match self.e.config.subtarget.guard_offset {
            Some(_) => self.reg(secret)?,
            None => self.load_secret(P0.into()),
        };
        let memory = MemOperand::new(Access::STORE | Access::VOLATILE, P0, Pointee::Stack(slot), 8);
        let address = self.reg(address)?;
        self.e.store(secret, address, memory);
        Ok(())
    }

    /// Moves the return that ends this block to one of its own, which a check leads to.
    pub(super) fn check_guard(&mut self, exit: &Instruction) {
        let Some(slot) = self.guard.slot else { return };
        self.begin_step(self.scope.body.source(exit.span), || "check the stack's guard".into());
        let (block, success) = (self.here(), self.extra_block());
        self.place_after(block, success);
        let failure = self.guard.failure.unwrap_or_else(|| self.failure_block(block));
        for inst in self.leaving_code(block) {
            self.e.relocate(inst, Position { block: success, next: None });
        }

        self.append_to(block);
        let address = self.e.frame_index(P0, slot);
        let memory = MemOperand::new(Access::LOAD | Access::VOLATILE, I64, Pointee::Stack(slot), 8);
        let stored = self.e.load(Opcode::Load, I64, address, memory);
        let secret = self.load_secret(S64.into());
        let is_broken = self.e.compare(Predicate::Ne, I1, secret, stored);
        let rarely = Chance::of(1, 1 << 20);
        let edges = [(success, Chance::ALWAYS - rarely), (failure, rarely)];
        self.set_successors(block, edges.map(|(to, chance)| (to, Some(chance.0))).into());
        self.jump_if(is_broken, failure);
        self.jump(success);
    }

    /// The return or tail call, with the copies before it: no physical register may live across.
    fn leaving_code(&self, block: BlockId) -> Vec<InstId> {
        let is_copy = |inst: &Inst| match inst.opcode {
            Opcode::Copy => !self.e.is_virtual(inst.reg(0)) || self.e.is_virtual(inst.reg(1)),
            Opcode::Trunc | Opcode::Zext | Opcode::Anyext | Opcode::Sext => true,
            Opcode::MergeValues | Opcode::UnmergeValues | Opcode::ConcatVectors => true,
            Opcode::BuildVector | Opcode::Extract => true,
            _ => inst.is(target_opcode!(IMPLICIT_DEF)) || inst.is(target_opcode!(DBG_VALUE)),
        };
        let mut backwards = self.e.insts_backwards_in(block);
        let mut code = Vec::from_iter(backwards.next());
        let is_own = |&inst: &InstId| Some(inst) != self.prologue.0 && is_copy(&self.e[inst]);
        code.extend(backwards.take_while(is_own));
        code.reverse();
        code
    }

    fn failure_block(&mut self, after: BlockId) -> BlockId {
        let failure = self.extra_block();
        self.place_after(after, failure);
        self.append_to(failure);
        self.call_runtime(Operand::symbol(SymbolKind::External, "__stack_chk_fail"), &[]);
        if self.e.config.subtarget.os == Os::Windows {
            self.e.insert(Inst::new(Opcode::Trap, []));
        }
        *self.guard.failure.insert(failure)
    }
}
