//! The addresses of globals, of stack that is allocated at run time, and of variable arguments.

use gisel_mir::config::Subtarget;
use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{P0, S64};
use gisel_mir::mir::{
    Access, Flags, Function, Inst, MemOperand, Opcode::*, Operand, Reg, Symbol, SymbolKind,
};
use gisel_mir::{reg_class, target_opcode};
use gisel_passes::legalize::memory::anywhere;
use gisel_passes::legalize::{Root, lower};

use crate::globals::{Reference, reference};

/// How the global is referred to, if that is by its page and its offset in the page.
pub fn page_relative(function: &Function, subtarget: &Subtarget, inst: &Inst) -> Option<Reference> {
    let symbol = inst.symbol(1).filter(|it| it.kind == SymbolKind::Global)?;
    let global = function.module.globals.get(&symbol.name).filter(|it| !it.is_thread_local)?;
    Some(reference(subtarget, global)).filter(|&it| it != Reference::Indirect)
}

/// With the two halves apart, a load or a store can take the low one as its offset.
pub fn global(e: &mut Editor, root: &Root) -> Option<()> {
    let symbol = root.symbol(1)?;
    let is_tagged = page_relative(e, &e.config.subtarget, root)? == Reference::Tagged;
    let flagged = |flags: &str, offset| {
        Operand::from(Symbol { target_flags: flags.into(), offset, ..symbol.clone() })
    };
    let selected = |e: &mut Editor, opcode, operands: &[Operand]| {
        let result = e.new_reg(P0);
        e.constrain(result, reg_class!(gpr64));
        e.insert(Inst::target(
            opcode,
            [Operand::def(result)].into_iter().chain(operands.iter().cloned()),
        ));
        result
    };
    let (page, low) = match is_tagged {
        true => (
            "aarch64-page, aarch64-nc, aarch64-tagged",
            "aarch64-pageoff, aarch64-nc, aarch64-tagged",
        ),
        false => ("aarch64-page", "aarch64-pageoff, aarch64-nc"),
    };
    let mut page = selected(e, target_opcode!(ADRP), &[flagged(page, symbol.offset)]);
    if is_tagged {
        // The 4 GiB keep a global that lies before the code from borrowing from its tag.
        let tag = flagged("aarch64-g3, aarch64-prel", 1 << 32);
        page = selected(e, target_opcode!(MOVKXi), &[page.into(), tag, Operand::Imm(48)]);
    }
    e.value(AddLow, root.result().into(), &[page.into(), flagged(low, symbol.offset)], Flags::NONE);
    Some(())
}

pub fn allocate(e: &mut Editor, root: &Root) -> Option<()> {
    let (result, sp) = (root.result(), e.physical("sp"));
    let new = lower::allocated(e, root, sp)?;
    if e.attributes.get("probe-stack") == Some("inline-asm") {
        e.copy(result, new);
        e.constrain(new, reg_class!(gpr64common));
        let probe = e.target_inst(target_opcode!(PROBED_STACKALLOC_DYN), [new.into()]);
        e.insert(probe);
    } else {
        e.copy(sp, new);
        e.copy(result, new);
    }
    Some(())
}

/// The list is a pointer to the next argument, and each takes a multiple of 8 bytes.
pub fn next_argument(e: &mut Editor, root: &Root) -> Option<()> {
    let ([result, list], align) = (root.regs(), root.imm(2)?.max(8));
    let advance = |e: &mut Editor, address: Reg, bytes| {
        let bytes = e.iconst(S64, bytes);
        e.ptr_add(P0, address, bytes)
    };
    let mut address = e.load(Load, P0, list, anywhere(Access::LOAD, P0));
    if align > 8 {
        let past = advance(e, address, align - 1);
        let mask = e.new_reg(S64);
        e.iconst(mask, -align);
        address = e.op(Ptrmask, P0, &[past, mask]);
    }
    let memory = MemOperand { base_align: align as u64, ..anywhere(Access::LOAD, e.ty(result)) };
    e.load(Load, result, address, memory);
    let next = advance(e, address, 8);
    e.store(next, list, anywhere(Access::STORE, P0));
    Some(())
}
