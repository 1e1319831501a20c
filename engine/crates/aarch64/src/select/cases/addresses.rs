//! The addresses of globals, blocks and tables, by code model and object format.

use std::sync::Arc;

use gisel_mir::config::{CodeModel, Os};
use gisel_mir::mir::{DataAddress, Inst, Operand, Reg, RegState, Symbol, SymbolKind};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::cases;
use crate::globals::{Reference, reference};
use crate::select::SIGNED_JUMPS;
use crate::select::emit::{Emit, operands};

cases! {
    page_and_offset: AfterPatterns [AddLow]
        "No load or store took the offset in, so it joins its page again as one pseudo-instruction.";
    thread_local: AfterPatterns [GlobalValue]
        "On Darwin, a thread's variable has a descriptor whose function finds it.";
    global_address: AfterPatterns [GlobalValue]
        "A global that may be far away or replaced is found through the loader's table.";
    local_address: AfterPatterns [BlockAddr JumpTable ConstantPool]
        "What belongs to the function is found by its distance, unless the code model is large.";
}

pub const PAGE: &str = "aarch64-page";
pub const PAGE_OFFSET: &str = "aarch64-pageoff, aarch64-nc";

/// An address, with the flags that say which part of it an instruction takes.
pub fn flagged(address: &Operand, flags: &str) -> Operand {
    let target_flags = flags.into();
    match address {
        Operand::Symbol(symbol) => Symbol { target_flags, ..(**symbol).clone() }.into(),
        Operand::Data(data) => {
            Operand::Data(Arc::new(DataAddress { target_flags, ..(**data).clone() }))
        }
        Operand::Verbatim(text) => Operand::verbatim(format!("target-flags({flags}) {text}")),
        other => other.clone(),
    }
}

fn page_and_offset(s: &mut Selecting, root: &Inst) -> Option<()> {
    let low = root.operands.get(2)?.clone();
    match s.def_inst(root.reg(1)).filter(|def| def.is(op!(ADRP))).map(|it| it.operands[1].clone()) {
        Some(page) => s.emit(op!(MOVaddr), &[root.result()], [page, low]),
        None => s.emit(op!(ADDXri), &[root.result()], [root.reg(1).into(), low, 0.into()]),
    };
    Some(())
}

fn global_address(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (symbol, subtarget) = (root.symbol(1)?, s.config.subtarget);
    let global = s.module.globals.get(&symbol.name).filter(|_| symbol.kind == SymbolKind::Global);
    if global.is_some_and(|global| global.is_thread_local) {
        return None;
    }
    let flags = match global {
        Some(global) if reference(&subtarget, global) != Reference::Indirect => {
            return local_address(s, root);
        }
        Some(global) if global.is_dll_import => "aarch64-got, aarch64-dllimport",
        Some(_) if subtarget.os == Os::Windows => "aarch64-coffstub, aarch64-got",
        _ => "aarch64-got",
    };
    let is_signed = s.module.flags.get("ptrauth-elf-got") == Some(&1)
        && matches!(subtarget.os, Os::Linux | Os::Unknown);
    let load = if is_signed { op!(LOADgotAUTH) } else { op!(LOADgot) };
    s.emit(load, &[root.result()], [flagged(&root.operands[1], flags)]);
    Some(())
}

fn local_address(s: &mut Selecting, root: &Inst) -> Option<()> {
    use gisel_mir::mir::Opcode::{BlockAddr, ConstantPool, GlobalValue, JumpTable};
    let (result, address, subtarget) = (root.result(), root.operands.get(1)?, s.config.subtarget);
    let is_absolute = subtarget.code_model == CodeModel::Large && !subtarget.position_independent;
    let paged = match root.opcode {
        BlockAddr if s.attributes.has(SIGNED_JUMPS) => return None,
        GlobalValue | BlockAddr if is_absolute => return by_halfwords(s, result, address),
        GlobalValue if subtarget.code_model == CodeModel::Tiny => {
            s.emit(op!(ADR), &[result], [address.clone()]);
            return Some(());
        }
        BlockAddr => op!(MOVaddrBA),
        JumpTable => op!(MOVaddrJT),
        ConstantPool => return None,
        _ => op!(MOVaddr),
    };
    s.emit(paged, &[result], [flagged(address, PAGE), flagged(address, PAGE_OFFSET)]);
    Some(())
}

fn by_halfwords(s: &mut Selecting, result: Reg, address: &Operand) -> Option<()> {
    let part = |flags| flagged(address, flags);
    let mut so_far = s.make(op!(MOVZXi), [part("aarch64-g0, aarch64-nc"), 0.into()]);
    for (flags, shift) in [("aarch64-g1, aarch64-nc", 16), ("aarch64-g2, aarch64-nc", 32)] {
        so_far = s.make(op!(MOVKXi), [so_far.into(), part(flags), shift.into()]);
    }
    s.emit(op!(MOVKXi), &[result], [so_far.into(), part("aarch64-g3"), 48.into()]);
    Some(())
}

fn thread_local(s: &mut Selecting, root: &Inst) -> Option<()> {
    s.module.globals.get(&root.symbol(1)?.name).filter(|global| global.is_thread_local)?;
    (s.config.subtarget.os == Os::Darwin).then_some(())?;
    let common = reg_class!(gpr64common);
    let descriptor = s.make_in(common, op!(LOADgot), [flagged(&root.operands[1], "aarch64-tls")]);
    let finder = s.make_in(common, op!(LDRXui), operands![descriptor, 0]);
    let (x0, lr, sp) = (s.physical("x0"), s.physical("lr"), s.physical("sp"));
    s.plain_copy(x0, descriptor);
    let preserved = Operand::verbatim("csr_darwin_aarch64_tls");
    let implicit = [
        (lr, RegState::IMPLICIT_DEF),
        (sp, RegState::IMPLICIT_USE),
        (x0, RegState::IMPLICIT_USE),
        (x0, RegState::IMPLICIT_DEF),
    ];
    let implicit = implicit.map(|(reg, state)| Operand::Reg(reg, state));
    let call = if s.attributes.has("ptrauth-calls") { op!(BLRAAZ) } else { op!(BLR) };
    s.insert(Inst::target(call, [finder.into(), preserved].into_iter().chain(implicit)));
    s.constrain(root.result(), reg_class!(gpr64));
    s.plain_copy(root.result(), x0);
    Some(())
}
