//! Integer arithmetic.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode::*, Predicate, ty::S1};
use gisel_mir::num::Int;

use super::condition;
use crate::legality::Table;
use crate::legalize::{Applied, Done, Root, with_constant};

/// a % b => a - a / b * b
pub fn remainder(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let ty = e.ty(result);
    let quotient = e.op(if root.opcode == Srem { Sdiv } else { Udiv }, ty, &[a, b]);
    let product = e.mul(ty, quotient, b);
    e.sub(result, a, product);
}

pub fn quotient_and_remainder(e: &mut Editor, root: &Root) {
    let [quotient, remainder, a, b] = root.regs();
    let (divide, reduce) = if root.opcode == Sdivrem { (Sdiv, Srem) } else { (Udiv, Urem) };
    e.op(divide, quotient, &[a, b]);
    e.op(reduce, remainder, &[a, b]);
}

/// Multiplies at twice the width, and keeps the top.
pub fn high_product(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let (extend, shift) = if root.opcode == Smulh { (Sext, Ashr) } else { (Zext, Lshr) };
    let bits = e.ty(result).element_bits();
    let wide = e.ty(result).with_element_bits(2 * bits);
    let factors = [a, b].map(|it| e.op(extend, wide, &[it]));
    let product = e.op(Mul, wide, &factors);
    let high = with_constant(e, shift, product, bits.into());
    e.trunc(result, high);
}

/// Multiplies at twice the width, and drops the extra bits of the fraction.
pub fn fixed_point_product(e: &mut Editor, root: &Root) -> Option<()> {
    let ([result, a, b], scale) = (root.regs(), root.imm(3)?);
    if scale == 0 {
        e.mul(result, a, b);
        return Some(());
    }
    let (extend, shift) = if root.opcode == Smulfix { (Sext, Ashr) } else { (Zext, Lshr) };
    let wide = e.ty(result).with_element_bits(2 * e.ty(result).element_bits());
    let scale = e.iconst(wide, scale);
    let factors = [a, b].map(|it| e.op(extend, wide, &[it]));
    let product = e.op(Mul, wide, &factors);
    let scaled = e.op(shift, wide, &[product, scale]);
    e.trunc(result, scaled);
    Some(())
}

/// It overflowed if the high half is more than an extension of the low.
pub fn product_with_overflow(e: &mut Editor, root: &Root) -> Applied {
    let [low, overflow, a, b] = root.regs();
    let (ty, is_signed) = (e.ty(low), root.opcode == Smulo);
    e.change(root.id, |inst| {
        inst.opcode = Mul;
        inst.operands.remove(1);
    });
    let high = e.op(if is_signed { Smulh } else { Umulh }, ty, &[a, b]);
    let zero = e.iconst(ty, 0);
    e.move_to(e.after(root.id));
    let extension =
        if is_signed { with_constant(e, Ashr, low, i64::from(ty.bits()) - 1) } else { zero };
    e.compare(Predicate::Ne, overflow, high, extension);
    Some(Done::Committed)
}

pub fn min_or_max(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let predicate = match root.opcode {
        Smin => Predicate::Slt,
        Smax => Predicate::Sgt,
        Umin => Predicate::Ult,
        _ => Predicate::Ugt,
    };
    let picks_a = e.compare(predicate, condition(e.ty(result)), a, b);
    e.select(result, picks_a, a, b);
}

pub fn three_way(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let ty = e.ty(result);
    let greater = if root.opcode == Scmp { Predicate::Sgt } else { Predicate::Ugt };
    let zero = e.iconst(ty, 0);
    let [is_greater, is_less] =
        [greater, greater.swapped()].map(|it| e.compare(it, ty.with_element_bits(1), a, b));
    if ty.is_vector() {
        let [less, greater] = [is_less, is_greater].map(|it| e.sext(ty, it));
        e.sub(result, less, greater);
    } else {
        let one = e.iconst(ty, 1);
        let unless_less = e.select(ty, is_greater, one, zero);
        let minus_one = e.iconst(ty, -1);
        e.select(result, is_less, minus_one, unless_less);
    }
}

pub fn saturating(e: &mut Editor, root: &Root, table: &Table) {
    let clamps: &[_] =
        if matches!(root.opcode, Saddsat | Ssubsat) { &[Smin, Smax] } else { &[Umin] };
    if clamps.iter().all(|&it| table.is_legal_or_custom(it, &[e.ty(root.result())])) {
        saturate_by_clamping(e, root);
    } else {
        saturate_on_overflow(e, root);
    }
}

/// Clamps the second operand to what the first has room for.
fn saturate_by_clamping(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let ty = e.ty(result);
    let adds = matches!(root.opcode, Saddsat | Uaddsat);
    let clamped = if matches!(root.opcode, Uaddsat | Usubsat) {
        let room = if adds { e.not(ty, a) } else { a };
        e.op(Umin, ty, &[room, b])
    } else {
        let limits =
            [Int::signed_max, Int::signed_min].map(|limit| e.int(ty, limit(ty.element_bits())));
        let pivot = e.iconst(ty, if adds { 0 } else { -1 });
        let [from_max, from_min] = [(Smax, limits[0]), (Smin, limits[1])].map(|(side, limit)| {
            let near = e.op(side, ty, &[a, pivot]);
            if adds { e.sub(ty, limit, near) } else { e.sub(ty, near, limit) }
        });
        let (least, most) = if adds { (from_min, from_max) } else { (from_max, from_min) };
        let raised = e.op(Smax, ty, &[least, b]);
        e.op(Smin, ty, &[raised, most])
    };
    e.op(if adds { Add } else { Sub }, result, &[a, clamped]);
}

fn saturate_on_overflow(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let ty = e.ty(result);
    let checked = match root.opcode {
        Saddsat => Saddo,
        Ssubsat => Ssubo,
        Uaddsat => Uaddo,
        _ => Usubo,
    };
    let [wrapped, overflow] = e.op2(checked, [ty.into(), ty.with_element_bits(1).into()], &[a, b]);
    let limit = match checked {
        Uaddo => e.iconst(ty, -1),
        Usubo => e.iconst(ty, 0),
        // A result that wrapped has the wrong sign, which tells which limit it passed.
        _ => {
            let sign = with_constant(e, Ashr, wrapped, i64::from(ty.element_bits()) - 1);
            let least = e.int(ty, Int::signed_min(ty.element_bits()));
            e.add(ty, sign, least)
        }
    };
    e.select(result, overflow, limit, wrapped);
}

/// |x| => (x + sign) ^ sign
pub fn absolute(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let ty = e.ty(result);
    let sign = with_constant(e, Ashr, value, i64::from(ty.element_bits()) - 1);
    let sum = e.add(ty, value, sign);
    e.xor(result, sum, sign);
}

pub fn distance(e: &mut Editor, root: &Root, table: &Table) {
    let [result, a, b] = root.regs();
    let ty = e.ty(result);
    let (max, min, greater) = match root.opcode {
        Abds => (Smax, Smin, Predicate::Sgt),
        _ => (Umax, Umin, Predicate::Ugt),
    };
    if table.is_legal(max, &[ty]) && table.is_legal(min, &[ty]) {
        let [larger, smaller] = [max, min].map(|it| e.op(it, ty, &[a, b]));
        e.sub(result, larger, smaller);
    } else {
        let (forth, back) = (e.sub(ty, a, b), e.sub(ty, b, a));
        // LLVM gives even a vector comparison this type, and then fails to legalize it.
        let is_greater = e.compare(greater, S1, a, b);
        e.select(result, is_greater, forth, back);
    }
}
