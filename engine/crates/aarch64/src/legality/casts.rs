//! Changes of width and of shape.

use super::*;

pub fn rules(rules: &mut Rules) -> Option<()> {
    let halving = [[V8S8, V8S16], [V4S16, V4S32], [V2S32, V2S64]];
    match rules.query.opcode {
        Zext | Sext | Anyext => rules
            .when(
                "both are scalars of 8, 16, 32 or 64 bits",
                All(&[In(0, &[S8, S16, S32, S64]), In(1, &[S8, S16, S32, S64])]),
                Legal,
            )
            .legal_for(&halving.map(|[narrow, wide]| [wide, narrow]))
            .clamp_scalar(0, S64, S64)
            .lanes_to_pow2(0)
            .max_lanes(1, D_VECTORS)
            .when(
                "elements of 8 or 16 bits more than double",
                All(&[
                    Vector(0),
                    Among(ElementBits(1), &[8, 16]),
                    Less(Twice(&ElementBits(1)), ElementBits(0)),
                ]),
                Lower,
            )
            .min_lanes(1, &[V8S8, V4S16])
            .scalarize_above(0, 64),
        Trunc => rules
            .legal_for(&halving)
            .lanes_to_pow2(0)
            .max_lanes(0, D_VECTORS)
            .min_element_if("it is a vector", Vector(0), 0, S8)
            .when(
                "a vector over 128 bits shrinks to half or less",
                All(&[
                    FixedVector(0),
                    Less(N(128), Bits(1)),
                    AtMost(Twice(&ElementBits(0)), ElementBits(1)),
                ]),
                Lower,
            )
            .min_lanes(0, &[V8S8, V4S16])
            .otherwise(Legal),
        TruncSsatS | TruncSsatU | TruncUsatU => {
            rules.legal_for(&halving.map(|types| types.map(Ty::as_integers)))
        }
        Ptrtoint => rules
            .legal_for(&[[I64, P0], [V2I64, V2P0]])
            .scalar_to_pow2(0, 64)
            .clamp_scalar(0, S64, S64)
            .max_lanes(0, &[V2S64]),
        Inttoptr => rules
            .when("the sizes differ", Not(&Equal(Bits(0), Bits(1))), Unsupported)
            .legal_for(&[[P0, I64], [V2P0, V2I64]])
            .max_lanes(1, &[V2S64]),
        Opcode::Bitcast => {
            const FILLS_A_REGISTER: &[Ty] = &[
                S32, V2S16, V4S8, S64, V8S8, V4S16, V2S32, S128, V16S8, V8S16, V4S32, V2S64, V2P0,
            ];
            rules
                .since(Llvm23)
                .legal_for(&[[S16, S16]])
                .when(
                    "both fill an S, D or Q register",
                    All(&[In(0, FILLS_A_REGISTER), In(1, FILLS_A_REGISTER)]),
                    Legal,
                )
                .when(
                    "a vector of s1 becomes a scalar",
                    All(&[Scalar(0), Vector(1), Holds(1, S1)]),
                    Custom,
                )
                .when(
                    "only one is a vector",
                    Any(&[All(&[Vector(0), Not(&Vector(1))]), All(&[Vector(1), Not(&Vector(0))])]),
                    Lower,
                )
                .lanes_to_pow2(0)
                .clamp_lanes(0, D_VECTORS, Q_NARROW_VECTORS)
                .since(Llvm23)
                .max_lanes(0, &[V2S64])
                .otherwise(Lower)
        }

        MergeValues => parts(rules, 0, 1),
        UnmergeValues => parts(rules, 1, 0),
        Insert => rules
            .when(
                "s8, s16 or s32 goes into a wider s32, s64 or p0",
                All(&[In(0, &[S32, S64, P0]), In(1, &[S8, S16, S32]), Less(Bits(1), Bits(0))]),
                Legal,
            )
            .scalar_to_pow2(0, 0)
            .clamp_scalar(0, S32, S64)
            .scalar_to_pow2(1, 0)
            .min_scalar(1, S8)
            .when(
                "it is over half of the whole",
                All(&[Scalar(1), Not(&Vector(0)), Less(Bits(0), Twice(&Bits(1)))]),
                Narrow(1, WithElementBits(Quotient(&Bits(0), &N(2)))),
            ),
        Extract => rules
            .when(
                "s16, s32, s64 or p0 comes out of a wider s32, s64, s128 or p0",
                All(&[
                    In(0, &[S16, S32, S64, P0]),
                    In(1, &[S32, S64, S128, P0]),
                    Less(Bits(0), Bits(1)),
                ]),
                Legal,
            )
            .scalar_to_pow2(1, 0)
            .clamp_scalar(1, S32, S128)
            .scalar_to_pow2(0, 0)
            .min_scalar(0, S16)
            .when(
                "it is over half of the whole",
                All(&[Scalar(0), Not(&Vector(1)), Less(Bits(1), Twice(&Bits(0)))]),
                Narrow(0, WithElementBits(Quotient(&Bits(1), &N(2)))),
            ),
        _ => return None,
    };
    Some(())
}

fn parts<'r, 'q>(rules: &'r mut Rules<'q>, whole: usize, part: usize) -> &'r mut Rules<'q> {
    rules
        .scalar_to_pow2(part, 8)
        .scalar_to_pow2(whole, 32)
        .clamp_scalar(part, S8, S64)
        .clamp_scalar(whole, S32, S128)
        .when(
            "the whole has 32, 64 or 128 bits and a part has 8, 16, 32 or 64",
            All(&[Among(Bits(whole), &[32, 64, 128]), Among(Bits(part), &[8, 16, 32, 64])]),
            Legal,
        )
}
