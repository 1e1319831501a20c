//! Loads and stores whose value is not the size of its register, that are ordered, or that move
//! their address on.

use gisel_mir::mir::{AtomicOrdering, Inst, Opcode::*, Operand, TargetOpcode};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;
use smallvec::smallvec;

use super::cases;
use super::copies::settle;
use crate::select::addressing::scaled_offset;
use crate::select::emit::{Emit, Home, Side, constant, home, named, operands, sub_register};
use crate::select::has;

cases! {
    ordered_access: AfterPatterns [Load Zextload Store]
        "An access that acquires or releases has an instruction of its own, with no offset.";
    any_access: AfterPatterns [Load Zextload Store]
        "The bank and the size in memory choose the instruction, whatever the type.";
    indexed_access: AfterPatterns [IndexedLoad IndexedSextload IndexedZextload IndexedStore]
        "The access also adds a constant to its address, before or after. \
        Fault: LLVM 22 stores the whole value, where less was asked for.";
    block_operation: AfterPatterns [Memcpy MemcpyInline Memmove Memset MemsetInline]
        "With MOPS, the processor copies or fills memory itself, and uses up its three operands.";
}

fn ordered_access(s: &mut Selecting, root: &Inst) -> Option<()> {
    let ([mut value, address], memory) = (root.regs(), root.memory.first()?);
    let ordering = memory.ordering.filter(|&it| it > AtomicOrdering::Monotonic)?;
    let size = ["B", "H", "W", "X"].get(memory.ty.bytes().ilog2() as usize)?;
    let built = if root.opcode == Store {
        if s.ty(value).bits() == 64 && memory.ty.bits() != 64 {
            let low = s.part_of(value, "sub_32");
            value = s.copy_in(reg_class!(gpr32), low);
        }
        s.emit(named(format_args!("STLR{size}"))?, &[], operands![value, address])
    } else {
        let is_weaker = ordering == AtomicOrdering::Acquire && has(&s.config, "rcpc");
        let opcode = named(format_args!("{}{size}", if is_weaker { "LDAPR" } else { "LDAR" }))?;
        return load_into(s, root, opcode, vec![address.into()]);
    };
    s.with_memory_of(built, root);
    Some(())
}

/// `LDRBBui`, `STRQpost` and the like.
fn access(verb: &str, Home { side, bits }: Home, form: &str) -> Option<TargetOpcode> {
    let sizes =
        if side == Side::Gpr { &["BB", "HH", "W", "X"][..] } else { &["B", "H", "S", "D", "Q"] };
    let size = sizes
        .get(bits.checked_ilog2()?.checked_sub(3)? as usize)
        .filter(|_| bits.is_power_of_two())?;
    named(format_args!("{verb}{size}{form}"))
}

fn any_access(s: &mut Selecting, root: &Inst) -> Option<()> {
    let ([value, address], size) = (root.regs(), root.memory.first()?.ty);
    let (held, is_store) = (home(s, value).filter(|_| !size.is_scalable())?, root.opcode == Store);
    let moved = held.with_bits(size.bytes() * 8);
    let opcode = access(if is_store { "STR" } else { "LDR" }, moved, "ui")?;
    let pieces = scaled_offset(&s.probe(), address, size.bytes())
        .unwrap_or_else(|| smallvec![address.into(), 0.into()]);
    let mut sources: Vec<_> = pieces.iter().map(|piece| piece.operand(s)).collect();
    if !is_store {
        return load_into(s, root, opcode, sources);
    }
    let value = if constant(s, value) == Some(0) && held.side == Side::Gpr {
        s.zero(moved.bits)
    } else if held.class()? != moved.class()? {
        let low = s.part_of(value, moved.part()?);
        s.copy_in(moved.class()?, low)
    } else {
        value
    };
    sources.insert(0, value.into());
    let mut store = s.target_inst(opcode, sources);
    store.memory.clone_from(&root.memory);
    s.insert_selected(store);
    Some(())
}

/// A load clears the rest of its register, so a wider result needs no more code.
fn load_into(
    s: &mut Selecting,
    root: &Inst,
    opcode: TargetOpcode,
    address: Vec<Operand>,
) -> Option<()> {
    let (result, class) = (root.result(), opcode.operands()[0].class?);
    let held = home(s, result)?;
    let is_wider = held.bits > class.bits();
    let loaded = if is_wider { s.new_reg_of(class) } else { result };
    let mut load = s.target_inst(opcode, [Operand::def(loaded)].into_iter().chain(address));
    load.memory.clone_from(&root.memory);
    s.insert_selected(load);
    if is_wider {
        s.constrain(result, held.widest_class()?);
        s.emit(
            op!(SUBREG_TO_REG),
            &[result],
            [loaded.into(), sub_register(held.with_bits(class.bits()).part()?)],
        );
    }
    Some(())
}

fn indexed_access(s: &mut Selecting, root: &Inst) -> Option<()> {
    let ([first, second, base, offset], size) = (root.regs(), root.memory.first()?.ty.bits());
    let (offset, form) =
        (s.direct_constant(offset)?.to_i64()?, if root.imm(4)? == 0 { "post" } else { "pre" });
    if root.opcode == IndexedStore {
        let (moved_on, mut value) = (first, second);
        let held = home(s, value)?;
        let size = if s.release.truncates_indexed_stores() { size } else { s.ty(value).bits() };
        let moved = held.with_bits(size);
        if held.class()? != moved.class()? {
            let low = s.part_of(value, moved.part()?);
            value = s.copy_in(moved.class()?, low);
        }
        let store =
            s.emit(access("STR", moved, form)?, &[moved_on], operands![value, base, offset]);
        s.with_memory_of(store, root);
        return Some(());
    }
    let (result, moved_on) = (first, second);
    let held = home(s, result)?;
    let opcode = match (root.opcode, size, held.bits > 32) {
        (IndexedSextload, 32, _) => named(format_args!("LDRSW{form}"))?,
        (IndexedSextload, _, is_x) => named(format_args!(
            "LDRS{}{}{form}",
            if size == 8 { "B" } else { "H" },
            if is_x { "X" } else { "W" }
        ))?,
        _ => access("LDR", held.with_bits(size), form)?,
    };
    let class = opcode.operands()[1].class?;
    let loaded = if size < held.bits { s.new_reg_of(class) } else { result };
    let load = s.emit(opcode, &[moved_on, loaded], operands![base, offset]);
    s.with_memory_of(load, root);
    if loaded == result {
        return Some(());
    }
    if class.bits() < held.bits {
        s.constrain(result, held.class()?);
        s.emit(
            op!(SUBREG_TO_REG),
            &[result],
            [loaded.into(), sub_register(held.with_bits(class.bits()).part()?)],
        );
        return Some(());
    }
    let copy = s.plain_copy(result, loaded);
    settle(s, copy)
}

fn block_operation(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [common, any] = [reg_class!(gpr64common), reg_class!(gpr64)];
    let is_fill = matches!(root.opcode, Memset | MemsetInline);
    let [to, from, size] = root.regs();
    let [to, from, size] = [(to, common), (from, if is_fill { any } else { common }), (size, any)]
        .map(|(reg, class)| {
            let copy = s.clone_reg(reg);
            s.constrain(copy, class);
            s.plain_copy(copy, reg);
            copy
        });
    let [end, rest] = [common, any].map(|class| s.new_reg_of(class));
    if is_fill {
        s.emit(op!(MOPSMemorySetPseudo), &[end, rest], operands![to, size, from]);
    } else {
        let opcode = if root.opcode == Memmove {
            op!(MOPSMemoryMovePseudo)
        } else {
            op!(MOPSMemoryCopyPseudo)
        };
        let source_end = s.new_reg_of(common);
        s.emit(opcode, &[end, source_end, rest], operands![to, from, size]);
    }
    Some(())
}
