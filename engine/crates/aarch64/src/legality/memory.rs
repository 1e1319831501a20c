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

const IS_ATOMIC: Test = OrderedFrom(AtomicOrdering::Unordered);
const IS_ODD_SIZE: Test = Not(&PowerOfTwo(MemoryBytes));
const IS_SVE: Test = All(&[In(0, &SVE_VECTORS), InMemory(0), Is(1, P0)]);
const IS_OUTLINED: Test = All(&[Has(feature::OUTLINE_ATOMICS), Not(&Has(feature::LSE)), Is(1, P0)]);

pub fn rules(rules: &mut Rules) -> Option<()> {
    let words = [[S32, P0], [S64, P0]];
    match rules.query.opcode {
        Load => vector_access(
            rules
                .when("it is an atomic s128", All(&[Is(0, S128), IS_ATOMIC]), Custom)
                .legal_accesses(0, &WHOLE)
                .legal_accesses(0, &[(S32, 8), (S32, 16), (S64, 32)])
                .when("it fills an SVE register", IS_SVE, Legal)
                .scalar_to_pow2(0, 8)
                .max_lanes(0, Q_VECTORS)
                .when(
                    "the size in memory is no power of two in bytes",
                    Any(&[Less(MemoryBits, N(8)), Not(&PowerOfTwo(MemoryBits))]),
                    Lower,
                )
                .clamp_scalar(0, S8, S64)
                .when(
                    "it extends to more than 32 bits",
                    All(&[Scalar(0), Not(&InMemory(0)), Less(N(32), Bits(0))]),
                    Narrow(0, To(S32)),
                )
                .when("it is <4 x s8>", Is(0, V4S8), Action::Bitcast(0, To(I32))),
        ),
        Store => vector_access(
            rules
                .when("it is an atomic s128", All(&[Is(0, S128), IS_ATOMIC]), Custom)
                .when(
                    "a scalar under 32 bits is released",
                    All(&[
                        Scalar(0),
                        Less(ElementBits(0), N(32)),
                        OrderedFrom(AtomicOrdering::Release),
                    ]),
                    Widen(0, To(S32)),
                )
                .legal_accesses(0, &WHOLE)
                .legal_accesses(0, &[(S16, 8), (S32, 8), (S32, 16), (S64, 8), (S64, 16), (S64, 32)])
                .when("it fills an SVE register", IS_SVE, Legal)
                .clamp_scalar(0, S8, S64)
                .min_element(0, S8)
                .when("it truncates a scalar", All(&[Scalar(0), Not(&InMemory(0))]), Lower)
                .max_lanes(0, Q_VECTORS)
                .when("the size in memory is no power of two", IS_ODD_SIZE, Lower)
                .when(
                    "it is a whole <4 x s8>",
                    All(&[Is(0, V4S8), Equal(MemoryBits, N(32))]),
                    Action::Bitcast(0, To(I32)),
                ),
        )
        .otherwise(Lower),
        opcode @ (Sextload | Zextload) => {
            if opcode == Sextload {
                rules.when("it is atomic", IS_ATOMIC, Lower);
            }
            rules
                .legal_accesses(
                    0,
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
                .when("the size in memory is no power of two", IS_ODD_SIZE, Unsupported)
                .otherwise(Lower)
        }

        IndexedStore => {
            rules.legal_accesses(1, &WHOLE).legal_accesses(1, &[(V2P0, 128), (S32, 8), (S32, 16)])
        }
        IndexedLoad => rules.when("it is atomic", IS_ATOMIC, Unsupported).when(
            "it fills a register",
            All(&[Is(1, P0), Any(&[Is(0, V2P0), In(0, &WHOLE.map(|(ty, _)| ty))])]),
            Legal,
        ),
        IndexedSextload | IndexedZextload => rules
            .when("it is atomic", IS_ATOMIC, Unsupported)
            .legal_accesses(0, &[(S16, 8), (S32, 8), (S32, 16), (S64, 8), (S64, 16), (S64, 32)]),

        AtomicCmpxchgWithSuccess => {
            let is_plain = All(&[In(0, &[S8, S16, S32, S64, S128]), Is(2, P0)]);
            rules.when("it has 8, 16, 32, 64 or 128 bits", is_plain, Lower)
        }
        AtomicCmpxchg => rules
            .when(
                "atomics are outlined",
                All(&[IS_OUTLINED, In(0, &[S8, S16, S32, S64, S128])]),
                Libcall,
            )
            .legal_for(&words)
            .custom_for(&[[S128, P0]])
            .clamp_scalar(0, S32, S64),
        AtomicrmwXchg | AtomicrmwAdd | AtomicrmwSub | AtomicrmwAnd | AtomicrmwOr | AtomicrmwXor => {
            rules
                .when(
                    "atomics are outlined",
                    All(&[IS_OUTLINED, In(0, &[S8, S16, S32, S64])]),
                    Libcall,
                )
                .legal_for(&words)
                .clamp_scalar(0, S32, S64)
        }
        AtomicrmwMin | AtomicrmwMax | AtomicrmwUmin | AtomicrmwUmax => {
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

fn vector_access<'r, 'q>(rules: &'r mut Rules<'q>) -> &'r mut Rules<'q> {
    rules
        .when("it is a vector of pointers", All(&[Vector(0), Holds(0, P0)]), Custom)
        .scalarize_if("it is <2 x s8> or <2 x s16>", In(0, &[V2S8, V2S16]), 0)
        .scalarize_above(0, 64)
}
