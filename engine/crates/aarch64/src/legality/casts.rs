//! Changes of width and of shape.

use super::*;

pub fn rules(rules: &mut Rules) -> Option<()> {
    let [to, from, _] = rules.query.types;
    let halving = [[V8S8, V8S16], [V4S16, V4S32], [V2S32, V2S64]];
    let is_whole_bytes = |ty: Ty| ty.bits() >= 8 && ty.bits().is_power_of_two();
    match rules.query.opcode {
        Zext | Sext | Anyext => rules
            .when(
                "both are scalars of 8, 16, 32 or 64 bits",
                !to.is_vector() && to.bits() < 128 && is_whole_bytes(to) && is_whole_bytes(from),
                Legal,
            )
            .legal_for(&halving.map(|[narrow, wide]| [wide, narrow]))
            .clamp_scalar(0, S64, S64)
            .lanes_to_pow2(0)
            .max_lanes(1, D_VECTORS)
            .when(
                "elements of 8 or 16 bits more than double",
                to.is_vector()
                    && matches!(from.element_bits(), 8 | 16)
                    && to.element_bits() > 2 * from.element_bits(),
                Lower,
            )
            .min_lanes(1, &[V8S8, V4S16])
            .scalarize_above(0, 64),
        Trunc => rules
            .legal_for(&halving)
            .lanes_to_pow2(0)
            .max_lanes(0, D_VECTORS)
            .min_element_if("it is a vector", to.is_vector(), 0, S8)
            .when(
                "a vector over 128 bits shrinks to half or less",
                to.is_vector() && from.bits() > 128 && 2 * to.element_bits() <= from.element_bits(),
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
            .when("the sizes differ", to.bits() != from.bits(), Unsupported)
            .legal_for(&[[P0, I64], [V2P0, V2I64]])
            .max_lanes(1, &[V2S64]),
        Opcode::Bitcast => {
            let fills_a_register =
                |ty| [S32, V2S16, V4S8, S64, S128].contains(&ty) || ALL_VECTORS.contains(&ty);
            rules
                .since(Llvm23)
                .legal_for(&[[S16, S16]])
                .when(
                    "both fill an S, D or Q register",
                    fills_a_register(to) && fills_a_register(from),
                    Legal,
                )
                .when(
                    "a vector of s1 becomes a scalar",
                    to.is_scalar() && from.is_vector() && from.element_bits() == 1,
                    Custom,
                )
                .when("only one is a vector", to.is_vector() != from.is_vector(), Lower)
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
                [S32, S64, P0].contains(&to)
                    && [S8, S16, S32].contains(&from)
                    && from.bits() < to.bits(),
                Legal,
            )
            .scalar_to_pow2(0, 0)
            .clamp_scalar(0, S32, S64)
            .scalar_to_pow2(1, 0)
            .min_scalar(1, S8)
            .when(
                "it is over half of the whole",
                is_over_half(from, to),
                Narrow(1, from.with_element_bits(to.bits() / 2)),
            ),
        Extract => rules
            .when(
                "s16, s32, s64 or p0 comes out of a wider s32, s64, s128 or p0",
                [S16, S32, S64, P0].contains(&to)
                    && [S32, S64, S128, P0].contains(&from)
                    && to.bits() < from.bits(),
                Legal,
            )
            .scalar_to_pow2(1, 0)
            .clamp_scalar(1, S32, S128)
            .scalar_to_pow2(0, 0)
            .min_scalar(0, S16)
            .when(
                "it is over half of the whole",
                is_over_half(to, from),
                Narrow(0, to.with_element_bits(from.bits() / 2)),
            ),
        _ => return None,
    };
    Some(())
}

fn is_over_half(part: Ty, whole: Ty) -> bool {
    part.is_scalar() && !whole.is_vector() && part.bits() > whole.bits() / 2
}

fn parts<'r, 'q>(rules: &'r mut Rules<'q>, whole: usize, part: usize) -> &'r mut Rules<'q> {
    let types = rules.query.types;
    rules
        .scalar_to_pow2(part, 8)
        .scalar_to_pow2(whole, 32)
        .clamp_scalar(part, S8, S64)
        .clamp_scalar(whole, S32, S128)
        .when(
            "the whole has 32, 64 or 128 bits and a part has 8, 16, 32 or 64",
            matches!(types[whole].bits(), 32 | 64 | 128)
                && matches!(types[part].bits(), 8 | 16 | 32 | 64),
            Legal,
        )
}
