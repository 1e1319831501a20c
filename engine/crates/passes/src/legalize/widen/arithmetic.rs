//! Operations whose result depends on their width, and has to be corrected once they are wider.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Opcode::*, Predicate, Ty};
use gisel_mir::num::Int;

use crate::legalize::Done::Replaced;
use crate::legalize::{Applied, Root, with_constant};

/// It overflowed if the exact result does not survive a round trip through the narrow type.
pub fn sum_with_overflow(e: &mut Editor, root: &Root, wide: Ty) -> Applied {
    let [result, overflow, a, b, carry] = root.regs();
    let extend = if matches!(root.opcode, Saddo | Ssubo | Sadde | Ssube) { Sext } else { Zext };
    let [a, b] = [a, b].map(|it| e.op(extend, wide, &[it]));
    let results = [wide.into(), e.ty(overflow).into()];
    let exact = match root.opcode {
        Saddo | Uaddo => e.add(wide, a, b),
        Ssubo | Usubo => e.sub(wide, a, b),
        Sadde | Uadde => e.op2(Uadde, results, &[a, b, carry])[0],
        _ => e.op2(Usube, results, &[a, b, carry])[0],
    };
    let narrow = e.trunc(e.ty(result), exact);
    let round_trip = e.op(extend, wide, &[narrow]);
    e.compare(Predicate::Ne, overflow, exact, round_trip);
    e.trunc(result, exact);
    Some(Replaced)
}

/// The same test, and the wide product's own overflow unless it is twice as wide.
pub fn product_with_overflow(e: &mut Editor, root: &Root, wide: Ty) -> Applied {
    let [result, overflow, a, b] = root.regs();
    let (bits, flag) = (e.ty(result).element_bits(), e.ty(overflow));
    let is_signed = root.opcode == Smulo;
    let factors = [a, b].map(|it| e.op(if is_signed { Sext } else { Zext }, wide, &[it]));
    let (product, wide_overflow) = if wide.element_bits() < 2 * bits {
        let [product, overflow] = e.op2(root.opcode, [wide.into(), flag.into()], &factors);
        (product, Some(overflow))
    } else {
        (e.op(Mul, wide, &factors), None)
    };
    e.trunc(result, product);
    let round_trip = match is_signed {
        true => e.op_imm(SextInreg, wide, product, bits.into()),
        false => e.zext_in_reg(wide, product, bits),
    };
    if let Some(wide_overflow) = wide_overflow {
        let differs = e.compare(Predicate::Ne, flag, product, round_trip);
        e.or(overflow, wide_overflow, differs);
    } else {
        e.compare(Predicate::Ne, overflow, product, round_trip);
    }
    Some(Replaced)
}

/// At the top of the wide type, the value saturates just when it would have.
pub fn saturating(e: &mut Editor, root: &Root, wide: Ty) -> Applied {
    let [result, a, b] = root.regs();
    let shifts = matches!(root.opcode, Sshlsat | Ushlsat);
    let (a, b) = (e.anyext(wide, a), e.op(if shifts { Zext } else { Anyext }, wide, &[b]));
    let added =
        e.iconst(wide, i64::from(wide.element_bits()) - i64::from(e.ty(result).element_bits()));
    let operands = [e.shl(wide, a, added), if shifts { b } else { e.shl(wide, b, added) }];
    let raised = e.op_with(root.opcode, wide, &operands, root.flags);
    let is_signed = matches!(root.opcode, Saddsat | Ssubsat | Sshlsat);
    let lowered = e.op(if is_signed { Ashr } else { Lshr }, wide, &[raised, added]);
    e.trunc(result, lowered);
    Some(Replaced)
}

pub fn count(e: &mut Editor, root: &Root, wide: Ty) -> Applied {
    let [result, source] = root.regs();
    let bits = e.ty(source).element_bits();
    let added = match e.release.widens_counts_by_the_lane() {
        true => wide.element_bits() - bits,
        false => wide.bits() - e.ty(source).bits(),
    };
    let count = if root.opcode == Cttz {
        // A one just above the value stops the count there.
        let value = e.anyext(wide, source);
        let stop = e.int(wide, Int::one_bit(wide.element_bits(), bits));
        let stopped = e.or(wide, value, stop);
        e.op(CttzZeroUndef, wide, &[stopped])
    } else if matches!(root.opcode, CtlzZeroUndef | CttzZeroUndef) {
        // The count stops within the value, so that only has to be at the end that it starts from.
        let leads = root.opcode == CtlzZeroUndef;
        let clears = leads && !e.release.leaves_bits_that_are_shifted_out();
        let mut value = e.op(if clears { Zext } else { Anyext }, wide, &[source]);
        if leads {
            value = with_constant(e, Shl, value, added.into());
        }
        e.op(root.opcode, wide, &[value])
    } else {
        let value = e.op(if root.opcode == Ctls { Sext } else { Zext }, wide, &[source]);
        let count = e.op(root.opcode, wide, &[value]);
        if root.opcode == Ctpop {
            count
        } else {
            let added = e.iconst(wide, added.into());
            let is_marked = root.opcode == Ctlz && e.release.corrects_counts_without_wrap();
            e.op_with(Sub, wide, &[count, added], if is_marked { Flags::NUW } else { Flags::NONE })
        }
    };
    e.resize(Zext, result, count);
    Some(Replaced)
}

/// Reversing moves the value to the top of the wide type.
pub fn reversal(e: &mut Editor, root: &mut Root, wide: Ty) {
    root.cast_source(e, 1, Anyext, wide);
    let (result, reversed) = root.renew_result(e, 0, wide);
    let added = wide.element_bits() - e.ty(result).element_bits();
    let lowered = if root.opcode == Bswap {
        // LLVM names the amount's register itself, so that CSE leaves a copy.
        let amount = e.new_reg(wide);
        e.iconst(amount, added.into());
        e.lshr(wide, reversed, amount)
    } else {
        with_constant(e, Lshr, reversed, added.into())
    };
    e.trunc(result, lowered);
}

/// The wide result saturates too late, so it is clamped again.
pub fn saturating_conversion(e: &mut Editor, root: &mut Root, wide: Ty) {
    let (result, converted) = root.renew_result(e, 0, wide);
    let bits = e.ty(result).element_bits();
    let clamped = if root.opcode == FptosiSat {
        let most = e.int(wide, Int::signed_max(bits));
        let least = e.int(wide, Int::signed_min(bits));
        let capped = e.op(Smin, wide, &[converted, most]);
        e.op(Smax, wide, &[capped, least])
    } else {
        let most = e.int(wide, Int::low_bits(wide.element_bits(), bits));
        e.op(Umin, wide, &[converted, most])
    };
    e.trunc(result, clamped);
}
