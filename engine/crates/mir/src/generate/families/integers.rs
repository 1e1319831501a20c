//! Integer arithmetic, comparisons, selects and casts.

use super::{Family, family, has_several_bits, is_any, is_integer, uniform};
use crate::generate::Generator;
use crate::generate::draft::{on, on_and};
use crate::mir::Opcode::{self, *};
use crate::mir::ty::{P0, S1, S32, S64};
use crate::mir::{Flags, Operand, Reg, Ty};

pub const FAMILIES: &[Family] = &[
    family(36, &[Add, Add, Add, Sub, Sub, Sub, Mul, And, And, Or, Or, Xor], is_integer, binary),
    family(3, &[Smin, Smax, Umin, Umax, Umulh, Smulh], is_integer, binary),
    family(3, &[Uaddsat, Saddsat, Usubsat, Ssubsat], is_integer, binary),
    family(1, &[Abds, Abdu], |ty| ty.is_scalar(), binary).open(),
    family(0, &[Uavgfloor, Uavgceil, Savgfloor, Savgceil], is_integer, binary),
    family(6, &[Sdiv, Udiv, Srem, Urem], is_integer, division),
    family(0, &[Sdivrem, Udivrem], is_integer, uniform),
    family(12, &[Shl, Shl, Lshr, Ashr], is_integer, shift),
    family(3, &[Rotl, Rotr, Fshl, Fshr], is_integer, shift),
    family(1, &[Sshlsat, Ushlsat], is_integer, uniform).open(),
    family(1, &[Sbfx, Ubfx], |ty| ty == S32 || ty == S64, bit_field),
    family(4, &[Abs, Ctpop, Ctlz, Cttz, Bitreverse], is_integer, uniform),
    family(1, &[CtlzZeroUndef, CttzZeroUndef], is_integer, uniform).open(),
    family(0, &[Ctls, Clmul], is_integer, uniform),
    family(0, &[Smulfix, Umulfix], has_several_bits, fixed_point),
    family(1, &[Bswap], |ty| is_integer(ty) && ty.element_bits().is_multiple_of(16), uniform),
    family(2, &[Freeze], is_any, uniform),
    family(0, &[ImplicitDef, ConstantFoldBarrier], is_any, uniform),
    family(0, &[Constant], |ty| ty.is_scalar(), constant),
    family(2, &[SextInreg], has_several_bits, extend_in_place),
    family(11, &[Sext, Zext, Trunc], has_several_bits, resize),
    family(2, &[Anyext], has_several_bits, resize).open(),
    family(0, &[TruncSsatS, TruncSsatU, TruncUsatU], has_several_bits, resize),
    family(4, &[Icmp], is_any, compare),
    family(1, &[Scmp, Ucmp], is_integer, three_way),
    family(12, &[Select], is_any, select),
    family(3, &[Uaddo, Saddo, Usubo, Ssubo, Umulo, Smulo], is_integer, with_overflow),
    family(1, &[Uadde, Sadde, Usube, Ssube], is_integer, with_overflow).open(),
    family(
        5,
        &[Add, Sub, Mul, Shl, Lshr, Or],
        |ty| is_integer(ty) && ty.element_bits() >= 8,
        kept_promise,
    ),
    family(0, &[PtrAdd, Ptrtoint, Inttoptr, Ptrmask], is_integer, pointer),
];

fn binary(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let operands = g.operands(ty);
    g.emit(&[ty], on(opcode, &operands));
}

fn constant(g: &mut Generator, _: Opcode, ty: Ty) {
    let constant = g.constant(ty);
    g.offer(constant);
}

fn division(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let mut operands = g.operands(ty);
    if g.profile.is_defined {
        if ty.element_bits() == 1 {
            return binary(g, And, ty);
        }
        // An odd divisor is not zero, and an odd dividend is not the least integer.
        operands = operands.map(|reg| g.draft.op_with_number(Or, reg, 1));
    }
    g.emit(&[ty], on(opcode, &operands));
}

fn shift(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let mut operands = g.values(ty, opcode.info().operands.len() - 1);
    let is_own_width = !g.profile.is_defined && g.choose.percent(20);
    let amount_ty =
        if is_own_width { ty.with_element_bits(g.choose.pick(&[8, 32, 64])) } else { ty };
    let bits = ty.element_bits();
    let amount = if g.choose.percent(if g.profile.derives_values { 70 } else { 40 }) {
        g.draft.number(amount_ty, g.choose.below(bits))
    } else if g.profile.is_defined && matches!(opcode, Shl | Lshr | Ashr) {
        let amount = g.value(ty);
        g.draft.op_with_number(And, amount, (1 << bits.ilog2()) - 1)
    } else {
        g.value(amount_ty)
    };
    operands.push(amount);
    g.emit(&[ty], on(opcode, &operands));
}

fn bit_field(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let offset = g.choose.below(ty.bits());
    let width = g.choose.within(1..=ty.bits() - offset);
    let operands = [g.value(ty), g.draft.number(ty, offset), g.draft.number(ty, width)];
    g.emit(&[ty], on(opcode, &operands));
}

fn extend_in_place(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let (value, width) = (g.value(ty), g.choose.within(1..=ty.element_bits() - 1));
    g.emit(&[ty], on_and(opcode, &[value], Operand::Imm(width.into())));
}

fn resize(g: &mut Generator, opcode: Opcode, wide: Ty) {
    let bits = wide.element_bits();
    let narrow = g.ty_beside(wide, bits / 2, |it| it.element_bits() < bits);
    let (result, source) = if opcode.is_extend() { (wide, narrow) } else { (narrow, wide) };
    g.apply(opcode, &[result], &[source]);
}

fn compare(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let mut test = g.comparison(opcode, ty);
    if g.profile.derives_values && is_integer(ty) {
        test = g.resized(test, ty);
    }
    g.offer(test);
}

fn three_way(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let result = g.ty_beside(ty, 8, has_several_bits);
    g.apply(opcode, &[result], &[ty, ty]);
}

fn select(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let condition = match g.choose.below(10) {
        0..6 => g.condition(ty),
        6 | 7 => g.condition(S32),
        8 if !g.profile.is_defined => g.value(ty.with_element(S1)),
        _ => g.value(S1),
    };
    let [x, y] = g.operands(ty);
    g.emit(&[ty], on(opcode, &[condition, x, y]));
}

fn with_overflow(g: &mut Generator, opcode: Opcode, ty: Ty) {
    // Few vectors of these can be legalized.
    let ty = if g.choose.percent(60) { ty.element() } else { ty };
    let carry = ty.with_element(S1);
    let mut operands = g.operands(ty).to_vec();
    if opcode.info().operands.len() == 3 {
        operands.push(g.value(carry));
    }
    g.emit(&[ty, carry], on(opcode, &operands));
}

/// An instruction with flags that hold for any input, since its operands are cut to suit.
fn kept_promise(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let bits = ty.element_bits();
    let small = |g: &mut Generator| -> Reg {
        let value = g.value(ty);
        g.draft.op_with_number(Lshr, value, bits / 2 + 1)
    };
    let raised = |g: &mut Generator| -> Reg {
        let value = g.value(ty);
        g.draft.op_with_number(Shl, value, bits / 2)
    };
    let (operands, flags) = match opcode {
        Sub => ([small(g), small(g)], Flags::NSW),
        Shl => ([small(g), g.draft.number(ty, 2)], Flags::WRAP),
        Lshr => ([raised(g), g.draft.number(ty, 2)], Flags::EXACT),
        Or => ([raised(g), small(g)], Flags::DISJOINT),
        _ => ([small(g), small(g)], Flags::WRAP),
    };
    g.emit(&[ty], on(opcode, &operands).with_flags(flags));
}

fn pointer(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let (address, index) = (ty.with_element(P0), ty.with_element(S64));
    let integer = g.choose.pick(&[ty, index]);
    match opcode {
        Ptrtoint => g.apply(opcode, &[integer], &[address]),
        Inttoptr => g.apply(opcode, &[address], &[integer]),
        _ => g.apply(opcode, &[address], &[address, index]),
    }
}

fn fixed_point(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let factors = [g.value(ty), g.value(ty)];
    let scale = g.choose.pick(&[0, 1, ty.element_bits() / 2, ty.element_bits() - 1]);
    g.emit(&[ty], on_and(opcode, &factors, Operand::Imm(scale.into())));
}
