//! Reversals of bytes and of bits.

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Opcode::*, Reg, Ty, ty::I8};
use gisel_mir::num::Int;

use super::counts::in_each_byte;
use crate::legality::Table;
use crate::legalize::{Root, with_constant};

/// Exchanges the outermost bytes, which need no mask, and then each pair further in.
pub fn bytes(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let (ty, count) = (e.ty(value), e.ty(value).element().bytes());
    let distance = |pair: u32| i64::from(8 * (count - 1 - 2 * pair));
    let across = e.iconst(ty, distance(0));
    let (raised, lowered) = (e.shl(ty, value, across), e.lshr(ty, value, across));
    let mut swapped = e.or(ty, lowered, raised);
    for pair in 1..count / 2 {
        let low_byte = Int::low_bits(ty.element_bits(), 8).shl(8 * pair);
        let low_byte = match e.release.masks_high_bytes_exactly() {
            true => low_byte,
            // LLVM computes this in an `int`, which goes wrong from the fourth pair on.
            false => {
                Int::signed(64, 0xff_i32.wrapping_shl(8 * pair).into()).zext(ty.element_bits())
            }
        };
        let (mask, across) = (e.int(ty, low_byte), e.iconst(ty, distance(pair)));
        let low = e.and(ty, value, mask);
        let raised = e.shl(ty, low, across);
        swapped = e.or(ty, swapped, raised);
        let lowered = e.lshr(ty, value, across);
        let high = e.and(ty, lowered, mask);
        swapped = e.or(ty, swapped, high);
    }
    if let Some(last) = e.def(swapped).filter(|_| e.use_count(swapped) == 0) {
        e.change_quietly(last, |inst| inst.set_reg(0, result));
    } else {
        e.copy(result, swapped);
    }
}

/// Reverses the bytes, and then the bits of each.
pub fn bits(e: &mut Editor, root: &Root, table: &Table) {
    let [result, value] = root.regs();
    let ty = e.ty(result);
    if ty.element_bits() < 8 {
        return bit_by_bit(e, result, value);
    }
    let swapped = e.op(Bswap, ty, &[value]);
    let bytes = Ty::vector(ty.bytes(), I8);
    if ty.is_vector() && ty.bits().is_multiple_of(8) && table.is_legal(Bitreverse, &[bytes]) {
        let swapped = e.bitcast(bytes, swapped);
        let reversed = e.op(Bitreverse, bytes, &[swapped]);
        e.bitcast(result, reversed);
    } else {
        let nibbles = exchange(e, ty.into(), swapped, 4, 0xf0);
        let pairs = exchange(e, ty.into(), nibbles, 2, 0xcc);
        exchange(e, result.into(), pairs, 1, 0xaa);
    }
}

/// Exchanges neighbouring runs of `bits`. `upper` marks the upper run of each pair in a byte.
fn exchange(e: &mut Editor, result: Dst, value: Reg, bits: i64, upper: u8) -> Reg {
    let ty = e.ty(value);
    let (distance, upper) = (e.iconst(ty, bits), in_each_byte(e, ty, upper));
    let high = e.and(ty, value, upper);
    let lowered = e.lshr(ty, high, distance);
    let raised = e.shl(ty, value, distance);
    let raised = e.and(ty, raised, upper);
    e.or(result, lowered, raised)
}

fn bit_by_bit(e: &mut Editor, result: Reg, value: Reg) {
    let (ty, top) = (e.ty(value), i64::from(e.ty(value).element_bits()) - 1);
    let mut reversed = None;
    for from in 0..=top {
        let to = top - from;
        let moved = with_constant(e, if from < to { Shl } else { Lshr }, value, (to - from).abs());
        let bit = with_constant(e, And, moved, 1 << to);
        reversed = Some(reversed.map_or(bit, |so_far| e.or(ty, so_far, bit)));
    }
    e.copy(result, reversed.unwrap_or(value));
}
