//! AArch64's own generic opcodes.

use super::{Family, family, uniform};
use crate::generate::Generator;
use crate::generate::draft::{on, on_and};
use crate::mir::Opcode::{self, *};
use crate::mir::ty::S32;
use crate::mir::{Operand, Ty};

pub const FAMILIES: &[Family] = &[
    family(8, &[Zip1, Zip2, Uzp1, Uzp2, Trn1, Trn2, Rev64, Bsp], is_native, uniform),
    family(1, &[Ext], is_native, window),
    family(2, &[Vashr, Vlshr], is_native, shift),
    family(1, &[Dup], is_native, |g, opcode, ty| g.apply(opcode, &[ty], &[S32])),
    family(1, &[Saddlp, Uaddlp], |ty| is_native(ty) && ty.element_bits() > 8, add_pairs),
    family(1, &[Smull, Umull], |ty| is_native(ty) && ty.bits() == 128, multiply_long),
];

fn is_native(ty: Ty) -> bool {
    ty.is_vector() && matches!((ty.bits(), ty.element_bits()), (64, 8 | 16 | 32) | (128, 16 | 32))
}

fn window(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let operands = [g.value(ty), g.value(ty), g.draft.number(S32, ty.element_bits() / 8)];
    g.emit(&[ty], on(opcode, &operands));
}

fn shift(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let (value, amount) = (g.value(ty), g.choose.within(1..=ty.element_bits() - 1));
    g.emit(&[ty], on_and(opcode, &[value], Operand::Imm(amount.into())));
}

fn add_pairs(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let source = Ty::vector(2 * ty.lanes(), Ty::scalar(ty.element_bits() / 2));
    g.apply(opcode, &[ty], &[source]);
}

fn multiply_long(g: &mut Generator, opcode: Opcode, ty: Ty) {
    g.apply(opcode, &[ty], &[ty.with_element_bits(ty.element_bits() / 2); 2]);
}
