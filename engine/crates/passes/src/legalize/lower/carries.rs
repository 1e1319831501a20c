//! Sums and differences that report a carry or an overflow, from plain ones and comparisons.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode::*, Predicate::*};

use crate::legalize::Root;

/// A sum that carried is less than an operand.
pub fn carry(e: &mut Editor, root: &Root) {
    let [result, carry, a, b] = root.regs();
    let sum = e.clone_reg(result);
    e.add(sum, a, b);
    e.compare(Ult, carry, sum, b);
    e.copy(result, sum);
}

pub fn borrow(e: &mut Editor, root: &Root) {
    let [result, borrow, a, b] = root.regs();
    e.sub(result, a, b);
    e.compare(Ult, borrow, a, b);
}

/// Either the operands carry, or the incoming carry takes their sum round to zero.
pub fn carry_through(e: &mut Editor, root: &Root) {
    let [result, carry_out, a, b, carry_in] = root.regs();
    let (ty, flag, total) = (e.ty(result), e.ty(carry_out), e.clone_reg(result));
    let sum = e.add(ty, a, b);
    let own = e.compare(Ult, flag, sum, a);
    let one_or_none = e.zext(ty, carry_in);
    e.add(total, sum, one_or_none);
    let zero = e.iconst(ty, 0);
    let is_zero = e.compare(Eq, flag, total, zero);
    let passed_on = e.and(flag, is_zero, carry_in);
    e.or(carry_out, own, passed_on);
    e.copy(result, total);
}

/// Either the operands borrow, or they are equal and pass the incoming borrow on.
pub fn borrow_through(e: &mut Editor, root: &Root) {
    let [result, borrow_out, a, b, borrow_in] = root.regs();
    let (ty, flag) = (e.ty(result), e.ty(borrow_out));
    let difference = e.sub(ty, a, b);
    let own = e.compare(Ugt, flag, difference, a);
    let one_or_none = e.zext(ty, borrow_in);
    e.sub(result, difference, one_or_none);
    let zero = e.iconst(ty, 0);
    let is_zero = e.compare(Eq, flag, difference, zero);
    let passed_on = e.and(flag, is_zero, borrow_in);
    e.or(borrow_out, own, passed_on);
}

/// It overflowed if the result went one way, and the operands say that it should go the other.
pub fn overflow(e: &mut Editor, root: &Root) {
    let [result, overflow, a, b] = root.regs();
    let (ty, flag, wrapped) = (e.ty(result), e.ty(overflow), e.clone_reg(result));
    let adds = root.opcode == Saddo;
    e.op(if adds { Add } else { Sub }, wrapped, &[a, b]);
    let zero = e.iconst(ty, 0);
    if !adds && e.release.compares_operands_for_overflow() {
        let should_be_negative = e.compare(Slt, flag, a, b);
        let is_negative = e.compare(Slt, flag, wrapped, zero);
        e.xor(overflow, should_be_negative, is_negative);
    } else {
        let fell = e.compare(Slt, flag, wrapped, a);
        let should_fall = e.compare(if adds { Slt } else { Sgt }, flag, b, zero);
        e.xor(overflow, should_fall, fell);
    }
    e.copy(result, wrapped);
}

/// A sum overflowed if its sign differs from both operands'. A difference did if the first
/// operand's sign differs from both the second's and its own.
pub fn overflow_through(e: &mut Editor, root: &Root) {
    let [result, overflow, a, b, carry_in] = root.regs();
    let ty = e.ty(result);
    let (wrapped, odd_one, others) = if root.opcode == Sadde {
        let sum = e.add(ty, a, b);
        let one_or_none = e.zext(ty, carry_in);
        let total = e.add(ty, sum, one_or_none);
        (total, total, [a, b])
    } else {
        let one_or_none = e.zext(ty, carry_in);
        let taken = e.add(ty, b, one_or_none);
        let difference = e.sub(ty, a, taken);
        (difference, a, [b, difference])
    };
    e.copy(result, wrapped);
    let differences = others.map(|other| e.xor(ty, odd_one, other));
    let from_both = e.op(And, ty, &differences);
    let zero = e.iconst(ty, 0);
    e.compare(Slt, overflow, from_both, zero);
}
