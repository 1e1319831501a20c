//! Building vectors, reaching their lanes, shuffles and reductions.

use super::*;

pub fn rules(rules: &mut Rules) -> Option<()> {
    let is_sve = |vector, lane| [In(vector, &SVE_VECTORS), AtMost(ElementBits(vector), Bits(lane))];
    match rules.query.opcode {
        BuildVector => rules
            .when("it is a NEON vector", All(&[In(0, ALL_VECTORS), LaneOf(1, 0)]), Legal)
            .clamp_lanes(0, &[V4S32], &[V4S32, V2S64])
            .min_element(0, S8)
            .min_vector_bits(0, 64)
            .element_to_pow2(0, 0),
        BuildVectorTrunc | VectorCompress => rules.otherwise(Lower),
        SplatVector => {
            rules.with(feature::SVE).legal_for(&[[SVE_VECTORS[2], S32], [SVE_VECTORS[3], S64]])
        }
        ConcatVectors => rules
            .legal_for(&[[V16S8, V8S8], [V8S16, V4S16], [V4S32, V2S32]])
            .since(Llvm23)
            .when(
                "its elements are under 8 bits",
                All(&[FixedVector(0), Less(ElementBits(0), N(8))]),
                Custom,
            )
            .since(Llvm23)
            .when("its elements are no power of two", Not(&PowerOfTwo(ElementBits(0))), Unsupported)
            .when(
                "it has at most 128 bits and each part at most 64",
                All(&[FixedVector(1), AtMost(Bits(0), N(128)), AtMost(Bits(1), N(64))]),
                Action::Bitcast(0, Reshaped(Bits(1), Quotient(&Lanes(0), &Lanes(1)))),
            ),
        ExtractSubvector => {
            rules.legal_for(&[[V8S8, V16S8], [V4S16, V8S16], [V2S32, V4S32]]).element_to_pow2(0, 0)
        }
        InsertSubvector => rules.since(Llvm23).otherwise(Lower),

        ExtractVectorElt => rules
            .with(feature::SVE)
            .when("it is from an SVE register", All(&is_sve(1, 0)), Legal)
            .when(
                "the result is not of the element's type",
                All(&[FixedVector(1), Not(&LaneOf(0, 1))]),
                Unsupported,
            )
            .min_scalar(2, S64)
            .when(
                "it is from a NEON vector or <2 x s16>",
                Any(&[In(1, ALL_VECTORS), Is(1, V2S16)]),
                Custom,
            )
            .min_element_if("the vector has 2", LanesUpTo(1, 2), 0, S64)
            .min_element_if("the vector has at most 4", LanesUpTo(1, 4), 0, S32)
            .min_element_if("the vector has at most 8", LanesUpTo(1, 8), 0, S16)
            .min_element(0, S8)
            .lanes_to_pow2(1)
            .max_lanes(1, Q_VECTORS)
            .scalarize_above(1, 64),
        InsertVectorElt => rules
            .legal_for(ALL_VECTORS)
            .with(feature::SVE)
            .when("it is into an SVE register", All(&is_sve(0, 1)), Legal)
            .lanes_to_pow2(0)
            .min_vector_bits(0, 64)
            .clamp_lanes(0, D_VECTORS, Q_VECTORS)
            .scalarize_above(0, 64),
        ShuffleVector => rules
            .when(
                "all are the same NEON vector",
                All(&[Same(0, 1), In(0, &[V8S8, V16S8, V4S16, V8S16, V2S32, V4S32, V2S64])]),
                Legal,
            )
            .when("it is shorter than the result", Less(Bits(1), Bits(0)), MoreElements(1, Like(0)))
            .lanes_to_pow2(0)
            .when(
                "it is shorter than the sources",
                Less(Bits(0), Bits(1)),
                MoreElements(0, Like(1)),
            )
            .element_to_pow2_from(0, 8)
            .clamp_lanes(0, &[V8S8, V4S16, V4S32], Q_INT_VECTORS)
            .scalarize_above(0, 64)
            .when("it holds pointers", Pointers(0), Action::Bitcast(0, WithElement(I64))),
        _ => return reductions(rules),
    };
    Some(())
}

fn reductions(rules: &mut Rules) -> Option<()> {
    let narrow = [V8I8, V16I8, V4I16, V8I16, V2I32, V4I32].map(|ty| [ty.element(), ty]);
    let q_floats = &[V8S16, V4S32, V2S64];
    match rules.query.opcode {
        opcode @ (VecreduceFadd | VecreduceFmin | VecreduceFmax | VecreduceFminimum
        | VecreduceFmaximum) => {
            rules
                .legal_for(&[[F32, V2F32], [F32, V4F32], [F64, V2F64]])
                .with(feature::FULLFP16)
                .legal_for(&[[F16, V4F16], [F16, V8F16]]);
            floats::widen_short(rules, 0).max_lanes(1, q_floats);
            if opcode == VecreduceFadd {
                rules.lanes_to_pow2(1);
            }
            rules.scalarize(1).otherwise(Lower)
        }
        VecreduceFmul => floats::widen_short(rules, 0)
            .max_lanes(1, q_floats)
            .max_lanes(1, &[V4S16, V2S32])
            .scalarize(1)
            .otherwise(Lower),
        VecreduceSeqFadd | VecreduceSeqFmul => rules.scalarize(2).otherwise(Lower),
        VecreduceAdd => rules
            .legal_for(&narrow)
            .legal_for(&[[I64, V2I64]])
            .lanes_to_pow2(1)
            .max_lanes(1, Q_INT_VECTORS)
            .min_vector_bits(1, 64)
            .scalarize(1),
        VecreduceMul => rules.max_lanes(1, D_VECTORS).scalarize(1).otherwise(Lower),
        VecreduceSmin | VecreduceSmax | VecreduceUmin | VecreduceUmax => rules
            .legal_for(&narrow)
            .when(
                "it has an odd number of elements other than s8",
                All(&[FixedVector(1), Not(&Holds(1, S8)), Odd(Lanes(1))]),
                MoreElements(1, WithPowerOfTwoLanes),
            )
            .max_lanes(1, Q_INT_VECTORS)
            .scalarize(1)
            .otherwise(Lower),
        VecreduceAnd | VecreduceOr | VecreduceXor => rules
            .when(
                "it has over 64 bits and halves evenly",
                All(&[FixedVector(1), PowerOfTwo(Lanes(1)), Less(N(64), Bits(1))]),
                FewerElements(1, WithLanes(Quotient(&Lanes(1), &N(2)))),
            )
            .scalarize(1)
            .otherwise(Lower),
        _ => return None,
    };
    Some(())
}
