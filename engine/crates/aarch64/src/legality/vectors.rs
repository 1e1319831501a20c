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
        ConcatVectors => rules.legal_for(&[[V16S8, V8S8], [V8S16, V4S16], [V4S32, V2S32]]).when(
            "it has at most 128 bits and each part at most 64",
            is_fixed && ty.bits() <= 128 && source.bits() <= 64,
            Action::Bitcast(0, Ty::vector(ty.lanes() / lanes, Ty::scalar(source.bits()))),
        ),
        ExtractSubvector => {
            rules.legal_for(&[[V8S8, V16S8], [V4S16, V8S16], [V2S32, V4S32]]).element_to_pow2(0, 0)
        }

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
            .when("all are the same NEON vector", ty == source && INT_VECTORS.contains(&ty), Legal)
            .when("it is shorter than the result", lanes < ty.lanes(), MoreElements(1, ty))
            .lanes_to_pow2(0)
            .when("it is shorter than the sources", ty.lanes() < lanes, MoreElements(0, source))
            .element_to_pow2_from(0, 8)
            .clamp_lanes(0, &[V8S8, V4S16, V4S32], Q_INT_VECTORS)
            .scalarize_above(0, 64)
            .when(
                "it holds pointers",
                ty.holds_pointers(),
                Action::Bitcast(0, ty.with_element(S64)),
            ),
        _ => return reductions(rules),
    };
    Some(())
}

fn reductions(rules: &mut Rules) -> Option<()> {
    let source = rules.query.types[1];
    let least = floats::least_float(rules);
    let narrow = [V8S8, V16S8, V4S16, V8S16, V2S32, V4S32].map(|ty| [ty.element(), ty]);
    let q_floats = &[V8S16, V4S32, V2S64];
    match rules.query.opcode {
        opcode @ (VecreduceFadd | VecreduceFmin | VecreduceFmax | VecreduceFminimum
        | VecreduceFmaximum) => {
            rules
                .legal_for(&[[S32, V2S32], [S32, V4S32], [S64, V2S64]])
                .with(feature::FULLFP16)
                .legal_for(&[[S16, V4S16], [S16, V8S16]])
                .min_element(0, least)
                .max_lanes(1, q_floats);
            if opcode == VecreduceFadd {
                rules.lanes_to_pow2(1);
            }
            rules.scalarize(1).otherwise(Lower)
        }
        VecreduceFmul => rules
            .min_element(0, least)
            .max_lanes(1, q_floats)
            .max_lanes(1, &[V4S16, V2S32])
            .scalarize(1)
            .otherwise(Lower),
        VecreduceSeqFadd | VecreduceSeqFmul => rules.scalarize(2).otherwise(Lower),
        VecreduceAdd => rules
            .legal_for(&narrow)
            .legal_for(&[[S64, V2S64]])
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
