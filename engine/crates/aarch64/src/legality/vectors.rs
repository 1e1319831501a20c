//! Building vectors, reaching their lanes, shuffles and reductions.

use super::*;

pub fn rules(rules: &mut Rules) -> Option<()> {
    let [ty, source, _] = rules.query.types;
    let lanes = source.lanes();
    let is_fixed = source.is_fixed_vector();
    let is_sve = |vector: Ty, element: Ty| {
        SVE_VECTORS.contains(&vector) && element.bits() >= vector.element_bits()
    };
    match rules.query.opcode {
        BuildVector => rules
            .when("it is a NEON vector", ALL_VECTORS.contains(&ty) && source == ty.element(), Legal)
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
                ty.is_fixed_vector() && ty.element_bits() < 8,
                Custom,
            )
            .since(Llvm23)
            .when(
                "its elements are no power of two",
                !ty.element_bits().is_power_of_two(),
                Unsupported,
            )
            .when(
                "it has at most 128 bits and each part at most 64",
                is_fixed && ty.bits() <= 128 && source.bits() <= 64,
                Action::Bitcast(
                    0,
                    ty.with_element_bits(source.bits()).with_lanes(ty.lanes() / lanes),
                ),
            ),
        ExtractSubvector => {
            rules.legal_for(&[[V8S8, V16S8], [V4S16, V8S16], [V2S32, V4S32]]).element_to_pow2(0, 0)
        }
        InsertSubvector => rules.since(Llvm23).otherwise(Lower),

        ExtractVectorElt => rules
            .with(feature::SVE)
            .when("it is from an SVE register", is_sve(source, ty), Legal)
            .when(
                "the result is not of the element's type",
                is_fixed && ty != source.element(),
                Unsupported,
            )
            .min_scalar(2, S64)
            .when(
                "it is from a NEON vector or <2 x s16>",
                ALL_VECTORS.contains(&source) || source == V2S16,
                Custom,
            )
            .min_element_if("the vector has 2", is_fixed && lanes <= 2, 0, S64)
            .min_element_if("the vector has at most 4", is_fixed && lanes <= 4, 0, S32)
            .min_element_if("the vector has at most 8", is_fixed && lanes <= 8, 0, S16)
            .min_element(0, S8)
            .lanes_to_pow2(1)
            .max_lanes(1, Q_VECTORS)
            .scalarize_above(1, 64),
        InsertVectorElt => rules
            .legal_for(ALL_VECTORS)
            .with(feature::SVE)
            .when("it is into an SVE register", is_sve(ty, source), Legal)
            .lanes_to_pow2(0)
            .min_vector_bits(0, 64)
            .clamp_lanes(0, D_VECTORS, Q_VECTORS)
            .scalarize_above(0, 64),
        ShuffleVector => rules
            .when(
                "all are the same NEON vector",
                ty == source && INT_VECTORS.contains(&ty.untyped()),
                Legal,
            )
            .when("it is shorter than the result", lanes < ty.lanes(), MoreElements(1, ty))
            .lanes_to_pow2(0)
            .when("it is shorter than the sources", ty.lanes() < lanes, MoreElements(0, source))
            .element_to_pow2_from(0, 8)
            .clamp_lanes(0, &[V8S8, V4S16, V4S32], Q_INT_VECTORS)
            .scalarize_above(0, 64)
            .when(
                "it holds pointers",
                ty.holds_pointers(),
                Action::Bitcast(0, ty.with_element(I64)),
            ),
        _ => return reductions(rules),
    };
    Some(())
}

fn reductions(rules: &mut Rules) -> Option<()> {
    let source = rules.query.types[1];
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
                source.is_vector() && source.element() != S8 && source.lanes() % 2 == 1,
                MoreElements(1, source.with_lanes(source.lanes().next_power_of_two())),
            )
            .max_lanes(1, Q_INT_VECTORS)
            .scalarize(1)
            .otherwise(Lower),
        VecreduceAnd | VecreduceOr | VecreduceXor => rules
            .when(
                "it has over 64 bits and halves evenly",
                source.is_vector() && source.lanes().is_power_of_two() && source.bits() > 64,
                FewerElements(1, source.with_lanes(source.lanes() / 2)),
            )
            .scalarize(1)
            .otherwise(Lower),
        _ => return None,
    };
    Some(())
}
