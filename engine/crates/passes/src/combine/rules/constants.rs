//! Folding operations on constants.

use gisel_mir::edit::fold::{self, Folded};
use gisel_mir::num::{Float, FloatFormat, Rounding};

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("constants.td"),
    guards: hooks![result_is_float],
    rewrites: hooks![
        constant_fold_binop,
        constant_fold_cast_op,
        integer_of_truncate,
        constant_fold_fp_binop,
        constant_fold_fma,
        fold_float_function,
        constant_fold_unary_int_op,
    ],
};

pub fn result_is_float(cx: &Matcher) -> Option<()> {
    cx.finds(cx.float_format(cx.inst().result()), "a result with a float's width").map(drop)
}

fn becomes(cx: &Matcher, value: Int) -> Option<Rewrite> {
    let r = cx.inst().result();
    cx.replace(move |b| b.int(r, value))
}

fn becomes_float(cx: &Matcher, value: Float) -> Option<Rewrite> {
    let r = cx.inst().result();
    cx.replace(move |b| b.float_constant(r, value))
}

fn constant_fold_binop(cx: &Matcher) -> Option<Rewrite> {
    let [_, x, y] = cx.regs();
    cx.def_among(&[Constant, Fconstant], y)?;
    cx.def_among(&[Constant, Fconstant], x)?;
    becomes(
        cx,
        cx.unless(fold::int_binary(cx, cx.inst().opcode, x, y), || "it divides by zero".into())?,
    )
}

fn constant_fold_unary_int_op(cx: &Matcher) -> Option<Rewrite> {
    let [r, x] = cx.regs();
    match cx.finds(fold::int_unary(cx, cx.inst().opcode, cx.ty(r), x), "a constant operand")? {
        Folded::Lanes(lanes) => cx.replace(move |b| b.constant_vector(r, &lanes)),
        Folded::Int(value) => becomes(cx, value),
        Folded::Float(value) => becomes_float(cx, value),
    }
}

fn constant_fold_cast_op(cx: &Matcher) -> Option<Rewrite> {
    let [r, x] = cx.regs();
    let (value, width) = (cx.direct_constant(x)?, cx.ty(r).element_bits());
    becomes(cx, if cx.inst().opcode == Sext { value.sext(width) } else { value.zext(width) })
}

fn integer_of_truncate(cx: &Matcher) -> Option<Rewrite> {
    let ty = cx.ty(cx.inst().result());
    cx.may_build_constant(ty)?;
    becomes(cx, cx.named_int("k")?.trunc(ty.element_bits()))
}

fn constant_fold_fp_binop(cx: &Matcher) -> Option<Rewrite> {
    let [_, x, y] = cx.regs();
    cx.direct_float(y)?;
    cx.direct_float(x)?;
    becomes_float(cx, cx.finds(fold::float_binary(cx, cx.inst().opcode, x, y), "one format")?)
}

fn constant_fold_fma(cx: &Matcher) -> Option<Rewrite> {
    let [_, x, y, z] = cx.regs();
    let (x, y, z) = (cx.direct_float(x)?, cx.direct_float(y)?, cx.direct_float(z)?);
    cx.needs(x.format() == y.format() && y.format() == z.format(), "one format")?;
    becomes_float(cx, x.mul_add(y, z))
}

fn fold_float_function(cx: &Matcher) -> Option<Rewrite> {
    let [r, c] = cx.regs();
    let x = cx.direct_float(cx.origin(c))?;
    // llc takes an invalid result from its host's libm. This is the NaN that x86-64 gives.
    let in_double = |function: fn(f64) -> f64| {
        let wide = x.convert(FloatFormat::Double);
        let invalid = Float::nan(FloatFormat::Double, true, 0).negated();
        let result = match function(wide.to_f64()) {
            _ if x.is_nan() => wide,
            result if result.is_nan() => invalid,
            result => Float::from_f64(FloatFormat::Double, result),
        };
        result.convert(x.format())
    };
    becomes_float(
        cx,
        match cx.inst().opcode {
            Fneg => x.negated(),
            Fabs => x.abs(),
            Fceil => x.round_to_integral(Rounding::TowardPositive),
            Ffloor => x.round_to_integral(Rounding::TowardNegative),
            IntrinsicTrunc => x.round_to_integral(Rounding::TowardZero),
            IntrinsicRound => x.round_to_integral(Rounding::NearestTiesToAway),
            IntrinsicRoundeven | Frint | Fnearbyint => {
                x.round_to_integral(Rounding::NearestTiesToEven)
            }
            Fsqrt => in_double(f64::sqrt),
            Flog2 => in_double(f64::log2),
            _ => x.convert(cx.finds(cx.float_format(r), "a result with a float's width")?),
        },
    )
}
