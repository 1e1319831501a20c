//! Addressing modes. Each hook gets the size of the access, in bytes.

use gisel_mir::config::CodeModel;
use gisel_mir::mir::{Function, Inst, Opcode::*, Reg, Symbol};
use gisel_mir::target_opcode as op;
use gisel_passes::select::{Piece, Pieces, Probe};
use smallvec::smallvec;

use super::emit::{constant, has_one_use};
use super::has;
use super::operands::{Extension, is_worth_folding, word};

/// `[base, #offset]`, where the offset counts up to 4095 accesses. Any register will do, with 0.
pub fn scaled_offset(f: &Probe, address: Reg, bytes: u32) -> Option<Pieces> {
    if let Some(pieces) = page_offset(f, address, bytes) {
        return Some(pieces);
    }
    match constant_offset(f, address) {
        Some((from, offset)) if fits_scaled(offset, bytes) => {
            Some(smallvec![base(f, from), (offset / i64::from(bytes)).into()])
        }
        _ if unscaled_offset(f, address, bytes).is_some() => None,
        _ => Some(smallvec![base(f, address), 0.into()]),
    }
}

/// `[base, #offset]`, where the offset is from -256 to 255 bytes.
pub fn unscaled_offset(f: &Probe, address: Reg, _: u32) -> Option<Pieces> {
    let (from, offset) = constant_offset(f, address)?;
    (-256..256).contains(&offset).then(|| smallvec![from.into(), offset.into()])
}

/// `[base, xN]`, perhaps scaled.
pub fn register_offset(f: &Probe, address: Reg, bytes: u32) -> Option<Pieces> {
    let sum = &f[f.origin_with(PtrAdd, address)?];
    let [_, from, offset] = sum.regs();
    let needs_no_register = |offset: i64| {
        fits_scaled(offset, bytes)
            || is_one_addition(offset)
            || is_one_addition(offset.wrapping_neg())
    };
    if constant(f, offset).is_some_and(needs_no_register) {
        return None;
    }
    if let Some(index) = scaled_index(f, offset, bytes).filter(|_| pays(f, sum)) {
        return Some(smallvec![from.into(), index.into(), 0.into(), 1.into()]);
    }
    let is_private = sum.result() == address && has_one_use(f, address);
    is_private.then(|| smallvec![from.into(), offset.into(), 0.into(), 0.into()])
}

/// `[base, wN, sxtw]` or `uxtw`, perhaps scaled.
pub fn extended_offset(f: &Probe, address: Reg, bytes: u32) -> Option<Pieces> {
    let sum = f.origin_with(PtrAdd, address).map(|sum| &f[sum]).filter(|sum| pays(f, sum))?;
    let offset = &f[f.origin_def(sum.reg(2))?];
    let of_word = |inst: &Inst| Extension::of(f, inst).filter(|it| it.bits == 32);
    let scaled = if offset.opcode == Zext {
        let index = scaled_index(f, offset.reg(1), bytes);
        index.map(|source| Extension { source, bits: 32, is_signed: false })
    } else {
        scaled_index(f, offset.result(), bytes).and_then(|index| of_word(&f[f.origin_def(index)?]))
    };
    let index = scaled.or_else(|| of_word(offset).filter(|_| pays(f, offset)))?;
    let [is_signed, is_scaled] = [index.is_signed, scaled.is_some()].map(u32::from);
    Some(smallvec![
        sum.reg(1).into(),
        word(f, index.source, sum.result()),
        is_signed.into(),
        is_scaled.into()
    ])
}

/// A stack slot stands for its own address.
fn base(f: &Function, address: Reg) -> Piece {
    let slot = f.def_inst(address).filter(|def| def.opcode == FrameIndex);
    slot.map_or(address.into(), |slot| slot.operands[1].clone().into())
}

fn constant_offset(f: &Function, address: Reg) -> Option<(Reg, i64)> {
    let sum = f.def_inst(address).filter(|def| def.opcode == PtrAdd)?;
    Some((sum.reg(1), f.direct_constant(sum.reg(2))?.to_i64()?))
}

fn fits_scaled(offset: i64, bytes: u32) -> bool {
    offset % i64::from(bytes) == 0 && (0..4096).contains(&(offset / i64::from(bytes)))
}

/// Whether an `add` takes it, and no single `movz` would serve as well.
fn is_one_addition(offset: i64) -> bool {
    let spans_two_halfwords = offset & 0xf000 != 0 && offset & 0xff_0000 != 0;
    offset & !0xfff == 0 || offset & !0xff_f000 == 0 && spans_two_halfwords
}

/// The low twelve bits of a global's address, if they are known to be a multiple of the size.
fn page_offset(f: &Probe, address: Reg, bytes: u32) -> Option<Pieces> {
    let low = f.def_inst(address).filter(|def| def.opcode == AddLow)?;
    let page = f.def_inst(low.reg(1)).filter(|def| def.is(op!(ADRP)))?;
    let symbol = page.symbol(1).filter(|_| f.config.subtarget.code_model == CodeModel::Small)?;
    let global = f.module.globals.get(&symbol.name).filter(|global| !global.is_thread_local)?;
    let is_aligned = global.align >= bytes.into() && symbol.offset % i64::from(bytes) == 0;
    let symbol = Symbol { offset: symbol.offset, ..low.symbol(2)?.clone() };
    is_aligned.then(|| smallvec![page.result().into(), symbol.into()])
}

/// The register that `offset` is `bytes` times.
fn scaled_index(f: &Probe, offset: Reg, bytes: u32) -> Option<Reg> {
    let product = f.def_inst(offset).filter(|def| bytes > 1 && pays(f, def))?;
    let [_, left, right] = product.regs();
    match (product.opcode, constant(f, right)) {
        (Shl, Some(amount)) if amount == i64::from(bytes.ilog2()) => Some(left),
        (Mul, Some(factor)) if factor == i64::from(bytes) => Some(left),
        (Mul, None) if constant(f, left) == Some(bytes.into()) => Some(right),
        _ => None,
    }
}

/// A shift in an address is free however often it is repeated, but by 1 and 4 on some processors.
fn pays(f: &Probe, inst: &Inst) -> bool {
    let offset =
        if inst.opcode == PtrAdd { f.origin_def(inst.reg(2)).map(|it| &f[it]) } else { Some(inst) };
    let amount = offset.filter(|it| it.opcode == Shl).and_then(|shift| constant(f, shift.reg(2)));
    let is_alone = has_one_use(f, inst.result()) || f.attributes.optimize_for_size();
    match amount {
        Some(amount) if !is_alone => !matches!(amount, 1 | 4) || !has(f.config, "addr-lsl-slow-14"),
        _ => is_worth_folding(f, inst),
    }
}
