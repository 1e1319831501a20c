//! Floating-point operations in terms of integer ones, or of other float ones.

use std::cmp::Ordering;

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Opcode::*, Reg, Ty};
use gisel_mir::num::Int;

use crate::legalize::{Root, as_integers, define_from_bits, with_constant};

/// `G_FNEG` flips the top bit, and `G_FABS` clears it.
pub fn change_sign(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let (ty, value) = (e.ty(result).as_integers(), as_integers(e, value));
    let sign = Int::signed_min(ty.element_bits());
    let (opcode, mask) = if root.opcode == Fneg { (Xor, sign) } else { (And, !sign) };
    let mask = e.int(ty, mask);
    define_from_bits(e, opcode, result, &[value, mask], Flags::NONE);
}

/// copysign(x, y) is the top bit of y, and the other bits of x.
pub fn copy_sign(e: &mut Editor, root: &Root) {
    let [result, x, y] = root.regs();
    let (ty, [x, y]) = (e.ty(x).as_integers(), [x, y].map(|it| as_integers(e, it)));
    let top_bit = e.int(ty, Int::signed_min(ty.element_bits()));
    let other_bits = e.int(ty, Int::signed_max(ty.element_bits()));
    let magnitude = e.and(ty, x, other_bits);
    // After a narrower y LLVM takes the float's type here, and then fails to legalize that.
    let sign_ty = if e.ty(y).element_bits() < ty.element_bits() { e.ty(result) } else { ty };
    let y = resized_at_the_bottom(e, y, ty);
    let sign = e.and(sign_ty, y, top_bit);
    define_from_bits(e, Or, result, &[magnitude, sign], root.flags | Flags::DISJOINT);
}

/// `value` as a `ty` with the same top bits: low bits are dropped, or zeros are put below.
fn resized_at_the_bottom(e: &mut Editor, value: Reg, ty: Ty) -> Reg {
    let (from, to) = (e.ty(value).element_bits(), ty.element_bits());
    let difference = i64::from(from.abs_diff(to));
    match from.cmp(&to) {
        Ordering::Equal => value,
        Ordering::Less => {
            let added = e.iconst(ty, difference);
            let extended = e.zext(ty, value);
            e.shl(ty, extended, added)
        }
        Ordering::Greater => {
            let kept = with_constant(e, Lshr, value, difference);
            e.trunc(ty, kept)
        }
    }
}

pub fn multiply_then_add(e: &mut Editor, root: &Root) {
    let [result, a, b, c] = root.regs();
    let product = e.op_with(Fmul, e.ty(result), &[a, b], root.flags);
    e.op_with(Fadd, result, &[product, c], root.flags);
}

/// a - b => a + -b
pub fn subtract(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let negated = e.op(Fneg, e.ty(result), &[b]);
    e.op_with(
        if root.opcode == Fsub { Fadd } else { StrictFadd },
        result,
        &[a, negated],
        root.flags,
    );
}

pub fn integer_power(e: &mut Editor, root: &Root) {
    let [result, base, exponent] = root.regs();
    let exponent = e.op(Sitofp, e.ty(result), &[exponent]);
    e.op_with(Fpow, result, &[base, exponent], root.flags);
}
