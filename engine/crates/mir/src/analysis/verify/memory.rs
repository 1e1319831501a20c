//! Memory operands, and the instructions that need them.

use super::Checked;
use super::types::{number, pointer};
use crate::diag::Diagnostic;
use crate::mir::{Access, AtomicOrdering, Inst, MemOperand, Opcode, Pointee, Traits, Ty};

/// No memory operand may say that an instruction does what its opcode never does.
pub fn check_operands(inst: &Inst) -> Checked {
    for memory in &inst.memory {
        let may_load = inst.has(Traits::LOADS) || !memory.access.contains(Access::LOAD);
        require!(inst, may_load, "it reads no memory, but has a 'load' operand");
        let may_store = inst.has(Traits::STORES) || !memory.access.contains(Access::STORE);
        require!(inst, may_store, "it writes no memory, but has a 'store' operand");
    }
    Ok(())
}

/// A load or a store of `value`.
pub fn access(inst: &Inst, value: Ty, address: Ty) -> Checked {
    use AtomicOrdering::*;
    pointer(inst, "the address", address)?;
    let (verb, barred) =
        if inst.has(Traits::STORES) { ("store", Acquire) } else { ("load", Release) };
    let [memory] = &inst.memory[..] else {
        let error = Diagnostic::error(format!("{} needs one memory operand", inst.opcode));
        return Err(error.with_help(format!("end the line with ':: ({verb} ({value}))'")));
    };
    let accessed = memory.ty;
    require!(inst, accessed.is_some(), "the size of the {verb} must be known");
    // A scalable vector may be any multiple of its least size.
    if accessed.is_scalable() || !value.is_scalable() {
        if matches!(
            inst.opcode,
            Opcode::Sextload | Opcode::Zextload | Opcode::Fpextload | Opcode::Fptruncstore
        ) {
            require!(inst, accessed.bits() < value.bits(), "{value} must be wider than {accessed}");
        }
        require!(inst, accessed.bytes() <= value.bytes(), "{accessed} does not fit in {value}");
    }
    if let Some(ordering) = memory.ordering {
        let is_possible = ordering != barred && ordering != AcqRel;
        require!(inst, is_possible, "a {verb} cannot be {}", ordering.name());
    }
    let bound = memory.range.as_ref().and_then(|range| range.intervals.first());
    if let Some((low, _)) = bound.filter(|_| inst.opcode == Opcode::Load) {
        let fits = accessed.element() == Ty::scalar(low.width())
            && accessed.is_scalar() == value.is_scalar()
            && (!value.is_vector() || accessed.lanes() == value.lanes());
        require!(inst, fits, "a range of i{} does not suit this load", low.width());
    }
    Ok(())
}

/// `G_MEMCPY` and its kin.
pub fn range(inst: &Inst, destination: Ty, source: Ty) -> Checked {
    let wanted = if inst.has(Traits::LOADS) { 2 } else { 1 };
    require!(inst, inst.memory.len() == wanted, "it needs {wanted} memory operand(s)");
    side(inst, "the destination", destination, &inst.memory[0], Access::STORE)?;
    if let [written, read] = &inst.memory[..] {
        side(inst, "the source", source, read, Access::LOAD)?;
        let size = |memory: &MemOperand| (memory.ty.bytes(), memory.ty.is_scalable());
        require!(inst, size(written) == size(read), "its memory operands differ in size");
    }
    match inst.opcode {
        Opcode::MemcpyInline | Opcode::MemsetInline => Ok(()),
        Opcode::Bzero => number(inst, 2, "the mark of a tail call", 0..=1),
        _ => number(inst, 3, "the mark of a tail call", 0..=1),
    }
}

fn side(inst: &Inst, role: &str, address: Ty, memory: &MemOperand, access: Access) -> Checked {
    pointer(inst, role, address)?;
    let verb = if access == Access::STORE { "store" } else { "load" };
    let is_one_way = memory.access & (Access::LOAD | Access::STORE) == access;
    require!(inst, is_one_way, "the memory operand of {role} must be a {verb} alone");
    // llc takes the space from an IR value, whose type is not known here.
    let is_stated = !matches!(memory.base, Pointee::Ir(_));
    let (space, stated) = (address.address_space(), memory.address_space);
    let agrees = space == stated || !is_stated && stated == 0;
    require!(inst, agrees, "{role} is {address}, but its memory operand has addrspace {stated}");
    Ok(())
}
