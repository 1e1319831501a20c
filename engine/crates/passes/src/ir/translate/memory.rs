//! The stack, loads, stores and atomics.

use std::sync::Arc;

use gisel_mir::config::{OptLevel, Os};
use gisel_mir::mir::ty::I64;
use gisel_mir::mir::{
    Access, AtomicOrdering, Flags, Inst, MemOperand, Name, Opcode, Operand, StackObject, StackSlot,
    Ty,
};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::blocks::bare;
use super::{Translator, invalid};
use crate::ir::pointers::StackRules;
use crate::ir::refuse;
use crate::ir::scope::{Origin, Place};
use crate::ir::syntax::{Instruction, MemoryAccess, Op, Value};

impl<'t> Translator<'t> {
    pub(super) fn stack_rules(&self) -> StackRules<'t> {
        StackRules { abi: self.target.abi(), release: self.e.release }
    }

    pub(super) fn preferred_align(&self, ty: &Type) -> u64 {
        self.stack_rules().preferred_align(ty)
    }

    /// The stack object of an `alloca` of constant size in the entry block.
    pub(super) fn static_slot(&mut self, name: &str) -> Option<StackSlot> {
        let origin = self.scope.locals[self.scope.index_of(name)?].origin;
        let Origin::Instruction(it, 0) = origin else { return None };
        let Op::Alloca { ty, align, is_swift_error: false } = &it.op else { return None };
        let count = it.operands.first().map_or(Some(1), |count| count.int()?.to_u64())?;
        let align = align.unwrap_or_else(|| self.preferred_align(ty));
        let object = StackObject {
            name: object_name(it),
            ..StackObject::new(ty.size().wrapping_mul(count).max(1), align)
        };
        Some(
            *self.allocas.entry(&it.name).or_insert_with(|| self.e.new_stack_object(object, false)),
        )
    }

    pub(super) fn alloca(&mut self, it: &Instruction, ty: &Type, align: Option<u64>) -> Parsed<()> {
        if let Some(slot) = self.static_slot(&it.name) {
            return self.result(it).map(|result| _ = self.e.frame_index(result, slot));
        }
        if self.e.config.subtarget.os == Os::Windows {
            return refuse("a dynamic alloca on Windows, as GlobalISel does not", None);
        }
        let count = self.reg(it.operands.first().unwrap_or(&Value::of_int(Int::one(32))))?;
        if !self.e.ty(count).is_scalar() {
            return invalid("the number of elements must be an integer");
        }
        let count =
            if self.e.ty(count) == I64 { count } else { self.e.resize(Opcode::Zext, I64, count) };
        let (bytes, each) = (self.e.new_reg(I64), self.int(Int::new(64, ty.size().into()))?);
        self.e.mul(bytes, count, each);
        let stack_align = self.target.abi().stack_align();
        let slack = self.e.iconst(I64, stack_align as i64 - 1);
        let padded = self.e.op_with(Opcode::Add, I64, &[bytes, slack], Flags::NUW);
        let mask = self.e.iconst(I64, -(stack_align as i64));
        let size = self.e.and(I64, padded, mask);
        let align = Some(align.unwrap_or(1).max(self.preferred_align(ty)))
            .filter(|&it| it > stack_align)
            .unwrap_or(1);
        let result = self.result(it)?;
        self.e.value(
            Opcode::DynStackalloc,
            result.into(),
            &[size.into(), Operand::Imm(align as i64)],
            Flags::NONE,
        );
        self.e.new_stack_object(
            StackObject { name: object_name(it), size: None, align, ..StackObject::default() },
            false,
        );
        Ok(())
    }

    /// An access to `pointer`, with what the instruction's metadata says of aliasing.
    pub(super) fn memory_operand(
        &self,
        it: &Instruction,
        pointer: &Value,
        access: Access,
        ty: Ty,
        align: u64,
    ) -> MemOperand {
        let clause = |kind| it.node(kind).map(|node| format!(", !{kind} {node}"));
        MemOperand {
            aliasing: ["tbaa", "alias.scope", "noalias", "noalias.addrspace"]
                .into_iter()
                .filter_map(clause)
                .collect(),
            address_space: pointer.ty.ty().address_space(),
            ..MemOperand::new(access, ty, self.pointee(pointer), align)
        }
    }

    pub(super) fn memory(
        &mut self,
        it: &Instruction,
        opcode: Opcode,
        how: &MemoryAccess,
    ) -> Parsed<()> {
        let Some((pointer, values)) = it.operands.split_first() else {
            self.fence(how);
            return Ok(());
        };
        if !matches!(pointer.ty, Type::Pointer(_)) {
            return invalid(format!("the address must be a pointer, not {}", pointer.ty));
        }
        let ty = values.first().map_or(&it.ty, |value| &value.ty);
        let is_plain = matches!(opcode, Opcode::Load | Opcode::Store);
        let align =
            how.align.unwrap_or(if is_plain { ty.align() } else { ty.size().next_power_of_two() });
        let mut access = match opcode {
            Opcode::Load => self.load_access(it, pointer, align),
            Opcode::Store => Access::STORE,
            _ => Access::LOAD | Access::STORE,
        };
        access.set(Access::VOLATILE, how.is_volatile);
        access.set(Access::NON_TEMPORAL, it.node("nontemporal").is_some());
        let whole = MemOperand {
            ordering: how.ordering,
            failure_ordering: how.failure_ordering,
            sync_scope: how.sync_scope.clone(),
            ..self.memory_operand(it, pointer, access, ty.ty(), align)
        };
        if is_plain {
            return self.load_or_store(it, ty, &whole);
        }
        let results = self.results(it).into_iter().map(Operand::def);
        let sources = self.each_reg(&it.operands)?.into_iter().map(Operand::from);
        self.e.insert(Inst::new(opcode, results.chain(sources)).with_memory(whole));
        Ok(())
    }

    fn load_access(&self, it: &Instruction, pointer: &Value, align: u64) -> Access {
        let size = if it.ty.is_aggregate() { it.ty.size() } else { it.ty.ty().bytes().into() };
        let mut access = Access::LOAD;
        let is_marked = self.e.release.marks_loads_by_their_result()
            && !self.is_literal
            && it.node("dereferenceable").is_some();
        access.set(
            Access::DEREFERENCEABLE,
            is_marked || self.is_dereferenceable(pointer, size, align),
        );
        access.set(
            Access::INVARIANT,
            it.node("invariant.load").is_some() || self.is_constant_memory(pointer),
        );
        access
    }

    fn is_dereferenceable(&self, pointer: &Value, size: u64, align: u64) -> bool {
        let is_refined = self.e.release.refines_dereferenceable();
        // Without a dominator tree, LLVM sees only that these blocks have run before this one.
        let has_run = |block| {
            block == 0 || block == self.current || self.scope.predecessors[self.current] == [block]
        };
        let place = Place { block: self.current, index: self.current_index };
        let holds = |origin: Origin| match origin {
            Origin::Instruction(Instruction { op: Op::Alloca { .. }, operands, .. }, _) => {
                is_refined || operands.iter().all(|count| count.int().is_some_and(Int::is_one))
            }
            Origin::Instruction(_, block) if !has_run(block) => false,
            _ => !is_refined || self.scope.is_not_freed(origin, place),
        };
        let is_asked = !is_refined || self.e.config.subtarget.opt_level != OptLevel::O0;
        is_asked && self.scope.is_dereferenceable(pointer, (size, align), self.stack_rules(), holds)
    }

    /// An aggregate takes an access for each member.
    fn load_or_store(&mut self, it: &Instruction, ty: &Type, whole: &MemOperand) -> Parsed<()> {
        let leaves = ty.leaves();
        if leaves.is_empty() {
            return Ok(());
        }
        let regs = match it.operands.get(1) {
            Some(stored) => self.regs(stored)?,
            None => self.results(it),
        };
        let base = self.reg(&it.operands[0])?;
        let range = it
            .node("range")
            .filter(|_| leaves.len() == 1)
            .map(|node| Arc::new(self.module().range(node)));
        for (reg, (leaf, offset)) in regs.into_iter().zip(leaves) {
            let address = self.e.object_offset(base, offset as i64);
            let base_align = 1 << (whole.base_align | offset).trailing_zeros();
            let memory = MemOperand {
                ty: leaf.ty(),
                offset: offset as i64,
                base_align,
                range: range.clone(),
                ..whole.clone()
            };
            if whole.access.contains(Access::LOAD) {
                self.e.load(Opcode::Load, reg, address, memory);
            } else {
                self.e.store(reg, address, memory);
            }
        }
        Ok(())
    }

    fn fence(&mut self, how: &MemoryAccess) {
        // LLVM's numbers for orderings and for scopes.
        let ordering = match how.ordering {
            Some(AtomicOrdering::Acquire) => 4,
            Some(AtomicOrdering::Release) => 5,
            Some(AtomicOrdering::AcqRel) => 6,
            _ => 7,
        };
        let scope = self.scope.file.number_of_scope(&how.sync_scope) as i64;
        self.e.insert(Inst::new(Opcode::Fence, [ordering, scope].map(Operand::Imm)));
    }
}

fn object_name(alloca: &Instruction) -> Name {
    bare(&alloca.name).unwrap_or_default().into()
}
