//! Loads, stores, atomics and the stack.

use gisel_mir::mir::AtomicOrdering;

use super::*;

/// Each type that is loaded or stored whole, with its size.
const WHOLE: [(Ty, u32); 13] = [
    (S8, 8),
    (S16, 16),
    (S32, 32),
    (S64, 64),
    (P0, 64),
    (S128, 128),
    (V8S8, 64),
    (V16S8, 128),
    (V4S16, 64),
    (V8S16, 128),
    (V2S32, 64),
    (V4S32, 128),
    (V2S64, 128),
];

pub fn rules(rules: &mut Rules) -> Option<()> {
    let [ty, address, _] = rules.query.types;
    let (memory, ordering) = (rules.query.memory.ty, rules.query.memory.ordering);
    let is_atomic = ordering.is_some();
    let is_odd_size = !memory.bytes().is_power_of_two();
    let is_sve = SVE_VECTORS.contains(&ty) && ty == memory && address == P0;
    let outlines =
        rules.subtarget.has(feature::OUTLINE_ATOMICS) && !rules.subtarget.has(feature::LSE);
    let words = [[S32, P0], [S64, P0]];
    match rules.query.opcode {
        Load => vector_access(
            rules
                .when("it is an atomic s128", ty == S128 && is_atomic, Custom)
                .legal_accesses([ty, address], &WHOLE)
                .legal_accesses([ty, address], &[(S32, 8), (S32, 16), (S64, 32)])
                .when("it fills an SVE register", is_sve, Legal)
                .scalar_to_pow2(0, 8)
                .max_lanes(0, Q_VECTORS)
                .when(
                    "the size in memory is no power of two in bytes",
                    is_odd_size || !memory.bits().is_multiple_of(8),
                    Lower,
                )
                .clamp_scalar(0, S8, S64)
                .when(
                    "it extends to more than 32 bits",
                    ty.is_scalar() && ty != memory && ty.bits() > 32,
                    Narrow(0, S32),
                )
                .when("it is <4 x s8>", ty == V4S8, Action::Bitcast(0, I32)),
        ),
        Store => vector_access(
            rules
                .when("it is an atomic s128", ty == S128 && is_atomic, Custom)
                .when(
                    "a scalar under 32 bits is released",
                    ty.is_scalar() && ty.bits() < 32 && releases(ordering),
                    Widen(0, S32),
                )
                .legal_accesses([ty, address], &WHOLE)
                .legal_accesses(
                    [ty, address],
                    &[(S16, 8), (S32, 8), (S32, 16), (S64, 8), (S64, 16), (S64, 32)],
                )
                .when("it fills an SVE register", is_sve, Legal)
                .clamp_scalar(0, S8, S64)
                .min_element(0, S8)
                .when("it truncates a scalar", ty.is_scalar() && ty != memory, Lower)
                .max_lanes(0, Q_VECTORS)
                .when("the size in memory is no power of two", is_odd_size, Lower)
                .when(
                    "it is a whole <4 x s8>",
                    ty == V4S8 && memory.bits() == 32,
                    Action::Bitcast(0, I32),
                ),
        )
        .otherwise(Lower),
        opcode @ (Sextload | Zextload) => rules
            .when("it is atomic and sign-extends", opcode == Sextload && is_atomic, Lower)
            .legal_accesses(
                [ty, address],
                &[
                    (S32, 8),
                    (S32, 16),
                    (S32, 32),
                    (S64, 8),
                    (S64, 16),
                    (S64, 32),
                    (S64, 64),
                    (P0, 64),
                    (V2S32, 64),
                ],
            )
            .scalar_to_pow2(0, 0)
            .clamp_scalar(0, S32, S64)
            .when("the size in memory is no power of two", is_odd_size, Unsupported)
            .otherwise(Lower),

        IndexedStore => rules
            .legal_accesses([address, ty], &WHOLE)
            .legal_accesses([address, ty], &[(V2P0, 128), (S32, 8), (S32, 16)]),
        IndexedLoad => rules.when("it is atomic", is_atomic, Unsupported).when(
            "it fills a register",
            address == P0 && (ty == V2P0 || WHOLE.contains(&(ty, ty.bits()))),
            Legal,
        ),
        IndexedSextload | IndexedZextload => {
            rules.when("it is atomic", is_atomic, Unsupported).legal_accesses(
                [ty, address],
                &[(S16, 8), (S32, 8), (S32, 16), (S64, 8), (S64, 16), (S64, 32)],
            )
        }

        AtomicCmpxchgWithSuccess => {
            let is_plain = [S8, S16, S32, S64, S128].contains(&ty) && rules.query.types[2] == P0;
            rules.when("it has 8, 16, 32, 64 or 128 bits", is_plain, Lower)
        }
        AtomicCmpxchg if outlines => rules
            .libcall_for(&[S8, S16, S32, S64, S128].map(|ty| [ty, P0]))
            .clamp_scalar(0, S32, S64),
        AtomicCmpxchg => {
            rules.legal_for(&words).custom_for(&[[S128, P0]]).clamp_scalar(0, S32, S64)
        }
        AtomicrmwXchg | AtomicrmwAdd | AtomicrmwSub | AtomicrmwAnd | AtomicrmwOr | AtomicrmwXor
            if outlines =>
        {
            rules.libcall_for(&[S8, S16, S32, S64].map(|ty| [ty, P0])).clamp_scalar(0, S32, S64)
        }
        AtomicrmwXchg | AtomicrmwAdd | AtomicrmwSub | AtomicrmwAnd | AtomicrmwOr | AtomicrmwXor
        | AtomicrmwMin | AtomicrmwMax | AtomicrmwUmin | AtomicrmwUmax => {
            rules.legal_for(&words).clamp_scalar(0, S32, S64)
        }

        Memcpy | Memmove => rules
            .with(feature::MOPS)
            .legal_for(&[[P0, P0, S64]])
            .without(feature::MOPS)
            .otherwise(Libcall),
        MemcpyInline => rules.with(feature::MOPS).legal_for(&[[P0, P0, S64]]),
        Memset => rules
            .with(feature::MOPS)
            .legal_for(&[[P0, S64, S64]])
            .with(feature::MOPS)
            .custom_for(&[[P0, S8, S64]])
            .without(feature::MOPS)
            .otherwise(Libcall),
        MemsetInline => rules
            .with(feature::MOPS)
            .legal_for(&[[P0, S64, S64]])
            .with(feature::MOPS)
            .custom_for(&[[P0, S8, S64]]),
        Bzero => rules.without(feature::MOPS).otherwise(Libcall),

        Vaarg => rules
            .custom_for(&[S8, S16, S32, S64, P0].map(|ty| [ty, P0]))
            .clamp_scalar(0, S8, S64)
            .scalar_to_pow2(0, 8),
        Prefetch | DynStackalloc => rules.otherwise(Custom),
        Stacksave | Stackrestore => rules.otherwise(Lower),
        _ => return None,
    };
    Some(())
}

fn releases(ordering: Option<AtomicOrdering>) -> bool {
    ordering >= Some(AtomicOrdering::Release)
}

fn vector_access<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    let ty = rules.query.types[0];
    rules
        .when("it is a vector of pointers", ty.is_vector() && ty.element() == P0, Custom)
        .scalarize_if("it is <2 x s8> or <2 x s16>", ty == V2S8 || ty == V2S16, 0)
        .scalarize_above(0, 64)
}
