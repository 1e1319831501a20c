//! Floating-point arithmetic, comparisons and conversions.

use super::*;

const FP16: gisel_mir::config::Feature = feature::FULLFP16;
const FLOATS: &[Ty] = &[S32, S64, V2S32, V4S32, V2S64];
const HALVES: &[Ty] = &[S16, V4S16, V8S16];
const Q_FLOATS: &[Ty] = &[V8S16, V4S32, V2S64];
/// The conversions that take one instruction, between integers and floats in either direction.
const CONVERSIONS: &[[Ty; 2]] = &[
    [S32, S32],
    [S64, S32],
    [S32, S64],
    [S64, S64],
    [V2S32, V2S32],
    [V4S32, V4S32],
    [V2S64, V2S64],
];

/// The narrowest float that the target computes with.
pub fn least_float(rules: &Rules) -> Ty {
    if rules.subtarget.has(FP16) { S16 } else { S32 }
}

pub fn rules(rules: &mut Rules) -> Option<()> {
    let [ty, source, _] = rules.query.types;
    let least = least_float(rules);
    let converts =
        |to, from| source.is_vector() && (ty.element_bits(), source.element_bits()) == (to, from);
    match rules.query.opcode {
        Fconstant => rules.legal_for(&[S16, S32, S64, S128]).clamp_scalar(0, least, S128),
        Fadd | Fsub | Fmul | Fdiv | Fma | Fsqrt | Fmaxnum | Fminnum | Fmaximum | Fminimum
        | Fceil | Ffloor | Frint | Fnearbyint | IntrinsicTrunc | IntrinsicRound
        | IntrinsicRoundeven => rules
            .legal_for(FLOATS)
            .with(FP16)
            .legal_for(HALVES)
            .libcall_for(&[S128])
            .scalarize_above(0, 64)
            .min_element(0, least)
            .clamp_lanes(0, &[V4S16], Q_FLOATS)
            .lanes_to_pow2(0),
        Fabs | Fneg => rules
            .legal_for(FLOATS)
            .with(FP16)
            .legal_for(HALVES)
            .scalarize_above(0, 64)
            .when("it is wider than 64 bits", ty.element_bits() > 64, Lower)
            .clamp_lanes(0, &[V4S16], Q_FLOATS)
            .lanes_to_pow2(0)
            .lower_for(HALVES),
        Fcopysign => rules
            .when(
                "it is a scalar",
                ty.is_scalar(),
                MoreElements(0, ty.with_lanes(if ty == S16 { 4 } else { 2 })),
            )
            .otherwise(Lower),
        Fmad | IsFpclass => rules.otherwise(Lower),

        Frem => rules.libcall_for(&[S32, S64, S128]).min_scalar(0, S32).scalarize(0),
        Fcos | Fsin | Ftan | Facos | Fasin | Fatan | Fatan2 | Fcosh | Fsinh | Ftanh | Fpow
        | Flog | Flog2 | Flog10 | Fexp | Fexp2 | Fexp10 | Fmodf => {
            rules.scalarize(0).min_scalar(0, S32).libcall_for(&[S32, S64, S128])
        }
        Fpowi | Fldexp => rules.scalarize(0).min_scalar(0, S32).libcall_for(&[
            [S32, S32],
            [S64, S32],
            [S128, S32],
        ]),
        GetFpenv | SetFpenv | ResetFpenv | GetFpmode | SetFpmode | ResetFpmode => {
            rules.otherwise(Libcall)
        }

        Fcmp => integers::mask_as_operands(
            rules
                .legal_for(&[
                    [S32, S32],
                    [S32, S64],
                    [V2S32, V2S32],
                    [V4S32, V4S32],
                    [V2S64, V2S64],
                ])
                .with(FP16)
                .legal_for(&[[S32, S16], [V4S16, V4S16], [V8S16, V8S16]])
                .element_to_pow2(1, 0)
                .clamp_scalar(0, S32, S32)
                .min_element(1, least)
                .scalarize_above(1, 64),
        )
        .clamp_lanes(1, &[V4S16], Q_FLOATS)
        .lanes_to_pow2(1)
        .libcall_for(&[[S32, S128]]),

        Fptrunc => rules
            .legal_for(&[[S16, S32], [S16, S64], [S32, S64], [V4S16, V4S32], [V2S32, V2S64]])
            .libcall_for(&[[S16, S128], [S32, S128], [S64, S128]])
            .lanes_to_pow2(1)
            .when("a vector of doubles becomes halves", converts(16, 64), Custom)
            .clamp_lanes(1, &[V4S32], &[V4S32, V2S64])
            .scalarize(0),
        Fpext => rules
            .legal_for(&[[S32, S16], [S64, S16], [S64, S32], [V4S32, V4S16], [V2S64, V2S32]])
            .libcall_for(&[[S128, S64], [S128, S32], [S128, S16]])
            .lanes_to_pow2(0)
            .min_element_if("a vector of halves becomes doubles", converts(64, 16), 1, S32)
            .clamp_lanes(0, &[V4S32], &[V4S32, V2S64])
            .scalarize(0),
        Lround | IntrinsicLrint => rules
            .legal_for(&[[S32, S32], [S32, S64], [S64, S32], [S64, S64]])
            .with(FP16)
            .legal_for(&[[S32, S16], [S64, S16]])
            .min_scalar(1, S32)
            .libcall_for(&[[S64, S128]])
            .otherwise(Lower),
        Llround | IntrinsicLlrint => rules
            .legal_for(&[[S64, S32], [S64, S64]])
            .with(FP16)
            .legal_for(&[[S64, S16]])
            .min_scalar(0, S64)
            .min_scalar(1, S32)
            .libcall_for(&[[S64, S128]])
            .otherwise(Lower),

        Fptosi | Fptoui => {
            to_integer(rules)
                .lanes_to_pow2(0)
                .element_to_pow2(0, 0)
                .min_scalar(0, S32)
                .element_to_pow2_from(1, least.bits());
            equal_widths(rules, |bits| bits <= 64)
                .clamp_lanes(0, &[V4S16], Q_FLOATS)
                .libcall_for(&[[S32, S128], [S64, S128], [S128, S128], [S128, S32], [S128, S64]])
        }
        FptosiSat | FptouiSat => {
            to_integer(rules.with(FP16).legal_for(&[[S16, S16]]))
                .when(
                    "either is a scalar over 64 bits",
                    [ty, source].iter().any(|it| it.is_scalar() && it.bits() > 64),
                    Lower,
                )
                .lanes_to_pow2(0)
                .scalar_to_pow2(0, 32)
                .min_scalar(0, S32)
                .element_to_pow2_from(1, least.bits());
            equal_widths(rules, |bits| matches!(bits, 16 | 32 | 64))
                .element_to_pow2(0, 0)
                .clamp_lanes(0, &[V4S16], Q_FLOATS)
        }
        Sitofp | Uitofp => {
            rules
                .legal_for(CONVERSIONS)
                .with(FP16)
                .legal_for(&[[S16, S32], [S16, S64], [V4S16, V4S16], [V8S16, V8S16]])
                .scalarize_above(1, 64)
                .scalarize_above(0, 64)
                .lanes_to_pow2(1)
                .element_to_pow2(1, 0)
                .min_scalar(1, S32)
                .when("a vector of s64 becomes halves", converts(16, 64), Lower)
                .element_to_pow2_from(0, least.bits())
                .scalarize_if(
                    "going from s64 through doubles would round twice",
                    converts(32, 64),
                    0,
                );
            equal_widths(rules, |bits| bits <= 64).clamp_lanes(0, &[V4S16], Q_FLOATS).libcall_for(
                &[[S16, S128], [S32, S128], [S64, S128], [S128, S128], [S128, S32], [S128, S64]],
            )
        }
        _ => return None,
    };
    Some(())
}

fn to_integer<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    let [result, source, _] = rules.query.types;
    rules
        .legal_for(CONVERSIONS)
        .with(FP16)
        .legal_for(&[[S32, S16], [S64, S16], [V4S16, V4S16], [V8S16, V8S16]])
        .scalarize_above(0, 64)
        .scalarize_above(1, 64)
        .when(
            "a half becomes more than 64 bits",
            source == S16 && result.bits() > 64,
            Narrow(0, S64),
        )
}

/// Widens the narrower side of a conversion to match the other, if that has a usable width.
fn equal_widths<'r, 'q>(rules: &'r mut Rules<'q>, usable: fn(u32) -> bool) -> &'r mut Rules<'q> {
    let [result, source, _] = rules.query.types;
    let (to, from) = (result.element_bits(), source.element_bits());
    rules
        .when(
            "its elements are narrower than the result's",
            from < to && usable(to),
            Widen(1, source.with_element_bits(to)),
        )
        .when(
            "its elements are narrower than the source's",
            to < from && usable(from),
            Widen(0, result.with_element_bits(from)),
        )
}
