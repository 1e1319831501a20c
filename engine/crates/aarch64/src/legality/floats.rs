//! Floating-point arithmetic, comparisons and conversions.

use super::*;

const FP16: gisel_mir::config::Feature = feature::FULLFP16;
const FLOATS: &[Ty] = &[F32, F64, V2F32, V4F32, V2F64];
const HALVES: &[Ty] = &[F16, V4F16, V8F16];
const SHORT_FLOATS: &[Ty] = &[F16, BF16, V4F16, V4BF16, V8F16, V8BF16];
const Q_FLOATS: &[Ty] = &[V8S16, V4S32, V2S64];
/// The conversions that take one instruction, in either direction: an integer, and a float.
const CONVERSIONS: [[Ty; 2]; 7] = [
    [I32, F32],
    [I64, F32],
    [I32, F64],
    [I64, F64],
    [V2I32, V2F32],
    [V4I32, V4F32],
    [V2I64, V2F64],
];
const HALF_CONVERSIONS: [[Ty; 2]; 4] = [[I32, F16], [I64, F16], [V4I16, V4F16], [V8I16, V8F16]];

const TO_BFLOAT: &[[Ty; 2]] = &[[BF16, F32], [V4BF16, V4F32]];

/// Widens the floats that the target cannot compute with.
pub fn widen_short<'r, 'q>(rules: &'r mut Rules<'q>, index: usize) -> &'r mut Rules<'q> {
    let widened = Widen(index, WithElement(F32));
    rules
        .until(Llvm22)
        .without(FP16)
        .min_element(index, S32)
        .until(Llvm22)
        .min_element(index, S16)
        .since(Llvm23)
        .without(FP16)
        .when("its elements are f16", Halves(index), widened)
        .since(Llvm23)
        .when("its elements are bf16", Bfloats(index), widened)
}

/// Whether a vector's elements go from one size to another.
const fn converts(to: u32, from: u32) -> [Test<'static>; 3] {
    [Vector(1), Equal(ElementBits(0), N(to)), Equal(ElementBits(1), N(from))]
}

pub fn rules(rules: &mut Rules) -> Option<()> {
    match rules.query.opcode {
        Fconstant => rules
            .legal_for(&[S16, S32, S64, S128])
            .until(Llvm22)
            .without(FP16)
            .min_scalar(0, S32)
            .until(Llvm22)
            .clamp_scalar(0, S16, S128),
        Fadd | Fsub | Fmul | Fdiv | Fma | Fsqrt | Fmaxnum | Fminnum | Fmaximum | Fminimum
        | Fceil | Ffloor | Frint | Fnearbyint | IntrinsicTrunc | IntrinsicRound
        | IntrinsicRoundeven => {
            rules
                .legal_for(FLOATS)
                .with(FP16)
                .legal_for(HALVES)
                .libcall_for(&[F128])
                .scalarize_above(0, 64);
            widen_short(rules, 0).clamp_lanes(0, &[V4S16], Q_FLOATS).lanes_to_pow2(0)
        }
        Fabs | Fneg => rules
            .legal_for(FLOATS)
            .with(FP16)
            .legal_for(SHORT_FLOATS)
            .scalarize_above(0, 64)
            .when("it is wider than 64 bits", Less(N(64), ElementBits(0)), Lower)
            .clamp_lanes(0, &[V4S16], Q_FLOATS)
            .lanes_to_pow2(0)
            .lower_for(SHORT_FLOATS),
        Fcopysign => rules
            .when("it is a scalar of 16 bits", Is(0, S16), MoreElements(0, WithLanes(N(4))))
            .when("it is a scalar", Scalar(0), MoreElements(0, WithLanes(N(2))))
            .otherwise(Lower),
        Fmad | IsFpclass => rules.otherwise(Lower),

        Frem | Fcos | Fsin | Ftan | Facos | Fasin | Fatan | Fatan2 | Fcosh | Fsinh | Ftanh
        | Fpow | Flog | Flog2 | Flog10 | Fexp | Fexp2 | Fexp10 | Fmodf => {
            one_call_each(rules.libcall_for(&[F32, F64, F128]))
        }
        Fpowi | Fldexp => one_call_each(rules.libcall_for(&[[F32, I32], [F64, I32], [F128, I32]])),
        GetFpenv | SetFpenv | ResetFpenv | GetFpmode | SetFpmode | ResetFpmode => {
            rules.otherwise(Libcall)
        }

        Fcmp => {
            rules
                .legal_for(&[
                    [I32, F32],
                    [I32, F64],
                    [V2I32, V2F32],
                    [V4I32, V4F32],
                    [V2I64, V2F64],
                ])
                .with(FP16)
                .legal_for(&[[I32, F16], [V4I16, V4F16], [V8I16, V8F16]])
                .element_to_pow2(1, 0)
                .clamp_scalar(0, S32, S32);
            integers::mask_as_operands(widen_short(rules, 1).scalarize_above(1, 64))
                .clamp_lanes(1, &[V4S16], Q_FLOATS)
                .lanes_to_pow2(1)
                .libcall_for(&[[S32, S128]])
        }

        Fptrunc => rules
            .legal_for(&[[F16, F32], [F16, F64], [F32, F64], [V4F16, V4F32], [V2F32, V2F64]])
            .since(Llvm23)
            .with(feature::BF16)
            .legal_for(TO_BFLOAT)
            .libcall_for(&[[F16, F128], [F32, F128], [F64, F128]])
            .lanes_to_pow2(1)
            .when("a vector of doubles becomes 16-bit floats", All(&converts(16, 64)), Custom)
            .since(Llvm23)
            .custom_for(&[[S16, S64]])
            .since(Llvm23)
            .lower_for(TO_BFLOAT)
            .clamp_lanes(1, &[V4S32], &[V4S32, V2S64])
            .scalarize(0),
        Fpext => rules
            .legal_for(&[[F32, F16], [F64, F16], [F64, F32], [V4F32, V4F16], [V2F64, V2F32]])
            .since(Llvm23)
            .legal_for(&[[F32, BF16], [V4F32, V4BF16]])
            .libcall_for(&[[F128, F64], [F128, F32], [F128, F16]])
            .lanes_to_pow2(0)
            .when(
                "a vector of 16-bit floats becomes doubles",
                All(&converts(64, 16)),
                Widen(1, WithElement(F32)),
            )
            .clamp_lanes(0, &[V4S32], &[V4S32, V2S64])
            .scalarize(0),
        Lround | IntrinsicLrint => rules
            .legal_for(&[[I32, F32], [I32, F64], [I64, F32], [I64, F64]])
            .with(FP16)
            .legal_for(&[[I32, F16], [I64, F16]])
            .min_scalar(1, S32)
            .libcall_for(&[[S64, S128]])
            .otherwise(Lower),
        Llround | IntrinsicLlrint => rules
            .legal_for(&[[I64, F32], [I64, F64]])
            .with(FP16)
            .legal_for(&[[I64, F16]])
            .min_scalar(0, S64)
            .min_scalar(1, S32)
            .libcall_for(&[[S64, S128]])
            .otherwise(Lower),

        Fptosi | Fptoui => {
            to_integer(rules).lanes_to_pow2(0).element_to_pow2(0, 0).min_scalar(0, S32);
            widen_short(rules, 1);
            equal_widths(rules, |bits| AtMost(bits, N(64)))
                .clamp_lanes(0, &[V4S16], Q_FLOATS)
                .libcall_for(&[[I32, F128], [I64, F128], [I128, F128], [I128, F32], [I128, F64]])
        }
        FptosiSat | FptouiSat => {
            to_integer(rules.with(FP16).legal_for(&[[I16, F16]]))
                .when(
                    "either is a scalar over 64 bits",
                    Any(&[
                        All(&[Scalar(0), Less(N(64), ElementBits(0))]),
                        All(&[Scalar(1), Less(N(64), ElementBits(1))]),
                    ]),
                    Lower,
                )
                .lanes_to_pow2(0)
                .scalar_to_pow2(0, 32)
                .min_scalar(0, S32);
            widen_short(rules, 1);
            equal_widths(rules, |bits| Among(bits, &[16, 32, 64]))
                .element_to_pow2(0, 0)
                .clamp_lanes(0, &[V4S16], Q_FLOATS)
        }
        Sitofp | Uitofp => {
            let reversed = |[integer, float]: [Ty; 2]| [float, integer];
            rules
                .legal_for(&CONVERSIONS.map(reversed))
                .with(FP16)
                .legal_for(&HALF_CONVERSIONS.map(reversed))
                .since(Llvm23)
                .when("the result holds bf16", Bfloats(0), Unsupported)
                .scalarize_above(1, 64)
                .scalarize_above(0, 64)
                .lanes_to_pow2(1)
                .element_to_pow2(1, 0)
                .min_scalar(1, S32)
                .when("a vector of s64 becomes halves", All(&converts(16, 64)), Lower)
                .without(FP16)
                .min_element(0, S32)
                .element_to_pow2_from(0, 16)
                .scalarize_if(
                    "going from s64 through doubles would round twice",
                    All(&converts(32, 64)),
                    0,
                );
            equal_widths(rules, |bits| AtMost(bits, N(64)))
                .clamp_lanes(0, &[V4S16], Q_FLOATS)
                .libcall_for(&[
                    [F16, I128],
                    [F32, I128],
                    [F64, I128],
                    [F128, I128],
                    [F128, I32],
                    [F128, I64],
                ])
        }
        _ => return None,
    };
    Some(())
}

fn one_call_each<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    rules.for_types(Widen(0, F32), &[F16, BF16]).scalarize(0)
}

fn to_integer<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    rules
        .legal_for(&CONVERSIONS)
        .with(FP16)
        .legal_for(&HALF_CONVERSIONS)
        .scalarize_above(0, 64)
        .scalarize_above(1, 64)
        .when(
            "a half becomes more than 64 bits",
            All(&[Is(1, F16), Less(N(64), ElementBits(0))]),
            Narrow(0, To(I64)),
        )
}

/// Widens the narrower side of a conversion to match the other, if that has a usable width.
fn equal_widths<'r, 'q>(
    rules: &'r mut Rules<'q>,
    usable: fn(Size<'static>) -> Test<'static>,
) -> &'r mut Rules<'q> {
    let (to, from) = (ElementBits(0), ElementBits(1));
    rules
        .when(
            "its elements are narrower than the result's",
            All(&[Less(from, to), usable(to)]),
            Widen(1, WithElementBits(to)),
        )
        .when(
            "its elements are narrower than the source's",
            All(&[Less(to, from), usable(from)]),
            Widen(0, WithElementBits(from)),
        )
}
