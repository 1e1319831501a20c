//! Float arithmetic, comparisons and conversions.

use super::{Family, family, is_float, is_integer};
use crate::generate::Generator;
use crate::generate::draft::{on, on_and};
use crate::mir::Opcode::{self, *};
use crate::mir::ty::{S1, S32};
use crate::mir::{Flags, Operand, Predicate, Reg, Ty};

pub const FAMILIES: &[Family] = &[
    family(14, &[Fadd, Fadd, Fsub, Fsub, Fmul, Fmul, Fdiv], is_float, arithmetic),
    family(8, &[Fminnum, Fmaxnum, Fminimum, Fmaximum], is_float, arithmetic),
    family(9, &[Fneg, Fneg, Fneg, Fabs, Fsqrt], is_float, arithmetic),
    family(6, &[Fceil, Ffloor, Frint, IntrinsicTrunc, IntrinsicRound], is_float, arithmetic),
    family(5, &[Fma], is_float, arithmetic),
    family(1, &[Fnearbyint, IntrinsicRoundeven, Fcanonicalize, Frem, Fsin], is_float, arithmetic)
        .open(),
    family(0, &[Fcos, Ftan, Fasin, Facos, Fatan, Fsinh, Fcosh, Ftanh], is_float, arithmetic),
    family(0, &[Fexp, Fexp2, Fexp10, Flog, Flog2, Flog10, Fpow, Fatan2], is_float, arithmetic),
    family(0, &[Fminimumnum, Fmaximumnum, FminnumIeee, FmaxnumIeee], is_float, arithmetic),
    family(0, &[Fmad, Fmodf, Fsincos, StrictFadd, StrictFsub, StrictFmul], is_float, arithmetic),
    family(0, &[StrictFdiv, StrictFrem, StrictFma, StrictFsqrt], is_float, arithmetic),
    family(2, &[Fcopysign], is_float, with_other_type),
    family(0, &[Fpowi, Fldexp, StrictFldexp], is_float, with_other_type),
    family(0, &[Fconstant], |ty| is_float(ty) && ty.is_scalar(), constant),
    family(2, &[Fcmp], is_float, compare),
    family(1, &[IsFpclass], is_float, classify),
    family(3, &[Fpext, Fptrunc], |ty| is_float(ty) && ty.element_bits() > 16, resize),
    family(5, &[Sitofp, Uitofp, FptosiSat, FptouiSat], is_float, convert),
    family(2, &[Fptosi, Fptoui], is_float, convert).open(),
    family(0, &[Lround, Llround, IntrinsicLrint, IntrinsicLlrint], is_float, round),
];

fn arithmetic(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let info = opcode.info();
    let mut operands: Vec<Reg> = info.operands.iter().map(|_| g.float(ty)).collect();
    if g.profile.is_defined && matches!(opcode, Fminnum | Fmaxnum) {
        operands = operands.into_iter().map(|reg| without_nan(g, reg)).collect();
    }
    emit_floats(g, opcode, &vec![ty; info.results.len()], &operands);
}

/// The bits of a NaN are a free choice, so a defined function never lets one be seen.
fn emit_floats(g: &mut Generator, opcode: Opcode, results: &[Ty], operands: &[Reg]) {
    if !g.profile.is_defined {
        return g.emit(results, on(opcode, operands));
    }
    for result in g.draft.define(results, on(opcode, operands)) {
        let number = without_nan(g, result);
        g.offer(number);
    }
}

fn without_nan(g: &mut Generator, reg: Reg) -> Reg {
    let ty = g.draft.ty(reg);
    let is_number = g.draft.compare(Predicate::FOrd, Flags::NONE, reg, reg);
    let stand_in = g.draft.number(ty, 7);
    g.draft.op(Select, ty, &[is_number, reg, stand_in])
}

fn with_other_type(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let other = match opcode {
        Fpowi => S32,
        Fcopysign if g.profile.is_defined || !g.choose.percent(25) => ty,
        Fcopysign => g.ty_beside(ty, 32, is_float),
        _ => ty.with_element(S32),
    };
    let operands = [g.float(ty), g.value(other)];
    emit_floats(g, opcode, &[ty], &operands);
}

fn constant(g: &mut Generator, _: Opcode, ty: Ty) {
    g.float_constant(ty).into_iter().for_each(|constant| g.offer(constant));
}

fn compare(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let test = g.comparison(opcode, ty);
    g.offer(test);
}

fn classify(g: &mut Generator, opcode: Opcode, ty: Ty) {
    const NAN: u32 = 3;
    const FINITE: u32 = 504;
    const INFINITE: u32 = 516;
    let (value, any) = (g.value(ty), g.choose.below(1024));
    let classes = Operand::Imm(g.choose.pick(&[NAN, FINITE, INFINITE, any]).into());
    g.emit(&[ty.with_element(S1)], on_and(opcode, &[value], classes));
}

fn resize(g: &mut Generator, opcode: Opcode, wide: Ty) {
    let bits = wide.element_bits();
    let narrow = g.ty_beside(wide, bits / 2, |it| is_float(it) && it.element_bits() < bits);
    let (result, source) = if opcode == Fpext { (wide, narrow) } else { (narrow, wide) };
    let value = g.float(source);
    emit_floats(g, opcode, &[result], &[value]);
}

fn convert(g: &mut Generator, opcode: Opcode, float: Ty) {
    let is_alike = g.profile.derives_values && g.choose.percent(70);
    let integer = if is_alike { float } else { g.ty_beside(float, 32, is_integer) };
    let (result, source) = match opcode {
        Sitofp | Uitofp => (float, g.value(integer)),
        _ => (integer, g.float(float)),
    };
    g.emit(&[result], on(opcode, &[source]));
}

fn round(g: &mut Generator, opcode: Opcode, float: Ty) {
    let integer = float.with_element_bits(g.choose.pick(&[32, 64]));
    g.apply(opcode, &[integer], &[float]);
}
