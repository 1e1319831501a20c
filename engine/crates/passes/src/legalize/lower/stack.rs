//! Operations on the stack pointer, on a list of arguments, and on constants in memory.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{I64, P0, S64};
use gisel_mir::mir::{
    Access, DataItem, Flags, MemOperand, Opcode::*, Pointee, PooledConstant, Reg,
};

use crate::legalize::Root;
use crate::legalize::memory::anywhere;

/// The address of `G_DYN_STACKALLOC`'s memory, on a stack that grows down from `sp`.
pub fn allocated(e: &mut Editor, root: &Root, sp: Reg) -> Option<Reg> {
    let ([result, size], align) = (root.regs(), root.imm(2)?);
    let ty = e.ty(result);
    let old = e.copy(ty, sp);
    let old = e.ptrtoint(I64, old);
    let mut new = e.sub(I64, old, size);
    if align > 1 {
        let mask = e.iconst(I64, -align);
        new = e.and(I64, new, mask);
    }
    Some(e.inttoptr(ty, new))
}

/// The list is a pointer to the next argument, and the arguments lie side by side.
pub fn next_argument(e: &mut Editor, root: &Root) -> Option<()> {
    let ([result, list], align) = (root.regs(), root.imm(2)?);
    let advance = |e: &mut Editor, address: Reg, bytes| {
        let bytes = e.iconst(S64, bytes);
        e.ptr_add(P0, address, bytes)
    };
    let mut address = e.load(Load, P0, list, anywhere(Access::LOAD, P0));
    if align > 1 {
        let past = advance(e, address, align - 1);
        let mask = e.new_reg(S64);
        e.iconst(mask, -align);
        address = e.op(Ptrmask, P0, &[past, mask]);
    }
    let ty = e.ty(result);
    let natural = ty.bytes().next_power_of_two();
    let natural = if ty.is_vector() { natural } else { natural.min(16) };
    let next = advance(e, address, ty.bytes().next_multiple_of(natural).into());
    e.store(next, list, anywhere(Access::STORE, P0));
    let memory = MemOperand { base_align: natural.into(), ..anywhere(Access::LOAD, ty) };
    e.load(Load, result, address, memory);
    Some(())
}

pub fn pooled_float(e: &mut Editor, root: &Root) -> Option<()> {
    let (result, float) = (root.result(), root.float()?);
    let value = format!("{} {}", float.format().name(), float.literal(e.release)).into();
    let (ty, align) = (e.ty(result), u64::from(float.format().width() / 8));
    let entry = match e.data.constants.iter().position(|it| it.value == value) {
        Some(index) => DataItem::Constant(index as u32).into(),
        None => {
            e.pool_constant(PooledConstant { value, align: Some(align), is_target_specific: false })
        }
    };
    let address = e.value(ConstantPool, P0.into(), &[entry], Flags::NONE);
    let pool = Pointee::Pseudo("constant-pool".into());
    e.load(Load, result, address, MemOperand::new(Access::LOAD, ty, pool, align));
    Some(())
}
