//! Integer arithmetic, shifts, bit counts and comparisons.

use super::*;

pub fn rules(rules: &mut Rules) -> Option<()> {
    match rules.query.opcode {
        Add | Sub | And | Or | Xor => {
            arithmetic(rules.with(feature::SVE).legal_for(&SVE_VECTORS.map(Ty::as_integers)))
        }
        Mul => arithmetic(rules),
        Shl | Lshr | Ashr => shift(rules),
        Icmp => compare(rules),
        Scmp | Ucmp | Rotl | CtlzZeroUndef | CttzZeroUndef => rules.otherwise(Lower),

        Sdiv | Udiv => rules
            .legal_for(&[I32, I64])
            .libcall_for(&[I128])
            .clamp_scalar(0, S32, S64)
            .scalar_to_pow2(0, 0)
            .scalarize(0),
        Srem | Urem | Sdivrem | Udivrem => rules
            .lower_for(&[I8, I16, I32, I64, V2I32, V4I32, V2I64])
            .libcall_for(&[I128])
            .element_to_pow2(0, 0)
            .min_element(0, S32)
            .max_lanes(0, &[V4S32, V2S64])
            .scalarize(0),
        Smulo | Umulo => rules.scalar_to_pow2(0, 32).clamp_scalar(0, S32, S64).otherwise(Lower),
        Smulh | Umulh => rules.legal_for(&[I64, V16I8, V8I16, V4I32]).otherwise(Lower),
        Smulfix | Umulfix => rules.since(Llvm23).otherwise(Lower),
        Clmul => rules.legal_for(&[V8I8, V16I8]),
        Saddo | Ssubo | Uaddo | Usubo | Sadde | Ssube | Uadde | Usube => rules
            .legal_for(&[[I32, I32], [I64, I32]])
            .clamp_scalar(0, S32, S64)
            .clamp_scalar(1, S32, S64)
            .scalar_to_pow2(0, 0),
        Saddsat | Ssubsat | Uaddsat | Usubsat => rules
            .legal_for(INT_VECTORS)
            .with(feature::SVE)
            .legal_for(&SVE_VECTORS.map(Ty::as_integers))
            .clamp_lanes(0, D_VECTORS, Q_INT_VECTORS)
            .scalarize_above(0, 64)
            .lanes_to_pow2(0)
            .otherwise(Lower),

        Smin | Smax | Umin | Umax => rules
            .legal_for(NARROW_VECTORS)
            .with(feature::CSSC)
            .legal_for(&[I32, I64])
            .with(feature::CSSC)
            .min_scalar(0, S32)
            .clamp_lanes(0, D_VECTORS, Q_NARROW_VECTORS)
            .otherwise(Lower),
        Abs => rules
            .with(feature::CSSC)
            .legal_for(&[I32, I64])
            .legal_for(INT_VECTORS)
            .legal_for(&[V2P0])
            .when(
                "it is a scalar under 128 bits",
                All(&[Scalar(0), Less(ElementBits(0), N(128))]),
                Custom,
            )
            .when("it is <4 x s8>", Is(0, V4S8), Widen(0, To(V4I16)))
            .when("it is <2 x s16>", Is(0, V2S16), Widen(0, To(V2I32)))
            .clamp_lanes(0, D_VECTORS, Q_INT_VECTORS)
            .lanes_to_pow2(0)
            .otherwise(Lower),
        Abds | Abdu | Savgfloor | Savgceil | Uavgfloor | Uavgceil => {
            rules.legal_for(NARROW_VECTORS).otherwise(Lower)
        }

        Fshl | Fshr => rules.custom_for(&[[I32, I32], [I32, I64], [I64, I64]]).otherwise(Lower),
        Rotr => rules
            .legal_for(&[[I32, I64], [I64, I64]])
            .when(
                "a scalar's amount is under 64 bits",
                All(&[Scalar(0), Less(ElementBits(1), N(64))]),
                Custom,
            )
            .otherwise(Lower),
        Sbfx | Ubfx => rules.custom_for(&[[S32, S32], [S64, S64]]),
        SextInreg => rules
            .legal_for(&[I32, I64])
            .legal_for(INT_VECTORS)
            .legal_for(&[V2P0])
            .max_scalar(0, S64)
            .clamp_lanes(0, D_VECTORS, Q_INT_VECTORS)
            .otherwise(Lower),

        Ctpop => count_ones(rules),
        Ctlz | Ctls => result_as_source(
            rules
                .legal_for(&[I32, I64, V8I8, V16I8, V4I16, V8I16, V2I32, V4I32].map(|ty| [ty, ty]))
                .scalar_to_pow2(1, 32)
                .clamp_scalar(1, S32, S64)
                .since(Llvm23)
                .element_to_pow2_from(1, 8)
                .clamp_lanes(0, D_VECTORS, Q_NARROW_VECTORS)
                .lanes_to_pow2(0)
                .scalarize_above(0, 32),
        ),
        Cttz => result_as_source(
            rules
                .when("it is a vector", Vector(0), Lower)
                .scalar_to_pow2(1, 32)
                .clamp_scalar(1, S32, S64),
        )
        .with(feature::CSSC)
        .legal_for(&[S32, S64])
        .custom_for(&[S32, S64]),
        Bitreverse => rules
            .legal_for(&[I32, I64, V8I8, V16I8])
            .scalar_to_pow2(0, 32)
            .element_to_pow2_from(0, 8)
            .clamp_scalar(0, S32, S64)
            .clamp_lanes(0, D_VECTORS, Q_INT_VECTORS)
            .scalarize_above(0, 64)
            .lanes_to_pow2(0)
            .otherwise(Lower),
        Bswap => rules
            .legal_for(&[I32, I64, V4I16, V8I16, V2I32, V4I32, V2I64])
            .element_to_pow2(0, 16)
            .clamp_scalar(0, S32, S64)
            .clamp_lanes(0, &[V4S16], &[V8S16, V4S32, V2S64])
            .lanes_to_pow2(0),
        _ => return None,
    };
    Some(())
}

fn arithmetic<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    rules
        .legal_for(&[I32, I64])
        .legal_for(INT_VECTORS)
        .scalar_to_pow2(0, 0)
        .clamp_scalar(0, S32, S64)
        .max_lanes(0, Q_INT_VECTORS)
        .min_element_if("there are 2", LanesUpTo(0, 2), 0, S32)
        .min_element_if("there are at most 4", LanesUpTo(0, 4), 0, S16)
        .min_element_if("there are at most 16", LanesUpTo(0, 16), 0, S8)
        .scalarize_above(0, 64)
        .lanes_to_pow2(0)
}

fn shift<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    rules
        .custom_for(&[[S32, S32]])
        .legal_for(&[[I32, I64], [I64, I64]])
        .when("both are the same NEON vector", All(&[Same(0, 1), In(0, INT_VECTORS)]), Legal)
        .since(Llvm23)
        .scalar_to_pow2(1, 0)
        .scalar_to_pow2(0, 0)
        .clamp_scalar(1, S32, S64)
        .clamp_scalar(0, S32, S64)
        .clamp_lanes(0, D_VECTORS, Q_INT_VECTORS)
        .lanes_to_pow2(0)
        .when(
            "it is narrower than a shifted element",
            Less(Bits(1), ElementBits(0)),
            Widen(1, WithElementBits(ElementBits(0))),
        )
        .scalarize_above(0, 64)
        .when(
            "its elements are the narrower",
            All(&[Vector(0), Less(ElementBits(1), ElementBits(0))]),
            Widen(1, WithElementBits(ElementBits(0))),
        )
        .when(
            "its elements are the wider",
            All(&[Vector(0), Less(ElementBits(0), ElementBits(1))]),
            Narrow(1, Like(0)),
        )
}

fn compare<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    let rules = rules
        .legal_for(&[[I32, I32], [I32, I64], [I32, P0]])
        .element_to_pow2(1, 0)
        .since(Llvm23)
        .min_element(1, S8)
        .clamp_scalar(1, S32, S64)
        .clamp_scalar(0, S32, S32)
        .scalarize_above(1, 64);
    mask_as_operands(rules)
        .min_element_if("it is <2 x s16>", Is(1, V2S16), 1, S32)
        .min_element_if("pointers are compared", All(&[Vector(1), Pointers(1)]), 0, S64)
        .lanes_to_pow2(1)
        .clamp_lanes(1, D_VECTORS, Q_VECTORS)
        .when("the result is a vector", Vector(0), Custom)
}

/// A vector comparison gives a mask as wide as its operands.
pub fn mask_as_operands<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    rules.when(
        "it is a vector with narrower elements than the operands",
        All(&[Vector(0), Not(&Pointers(1)), Less(ElementBits(0), ElementBits(1))]),
        Widen(0, WithElementBits(ElementBits(1))),
    )
}

fn count_ones<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    rules
        .with(feature::CSSC)
        .legal_for(&[[I32, I32], [I64, I64]])
        .legal_for(&[[V8I8, V8I8], [V16I8, V16I8]])
        .custom_for(&[S32, S64, S128, V4S16, V8S16, V2S32, V4S32, V2S64].map(|ty| [ty, ty]))
        .clamp_scalar(0, S32, S128)
        .scalar_to_pow2(0, 0)
        .since(Llvm23)
        .element_to_pow2_from(0, 8)
        .when(
            "it is narrower than the result",
            Less(ElementBits(1), ElementBits(0)),
            Widen(1, WithElementBits(ElementBits(0))),
        )
        .when(
            "it is wider than the result",
            Less(ElementBits(0), ElementBits(1)),
            Narrow(1, Like(0)),
        )
        .clamp_lanes(0, D_VECTORS, Q_INT_VECTORS)
        .lanes_to_pow2(0)
        .scalarize_above(0, 64)
}

fn result_as_source<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    let matching = WithElementBits(ElementBits(1));
    rules
        .when("it is narrower than the source", Less(Bits(0), ElementBits(1)), Widen(0, matching))
        .when("it is wider than the source", Less(ElementBits(1), Bits(0)), Narrow(0, matching))
}
