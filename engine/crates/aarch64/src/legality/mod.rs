//! What is legal on AArch64. The order of the lines is behaviour.
//!
//! Types are those of the newest release: `I32` is plain `s32` in one without typed scalars.

mod casts;
mod floats;
mod integers;
mod memory;
mod vectors;

use gisel_mir::config::Release::{self, Llvm22, Llvm23};
use gisel_mir::config::Subtarget;
use gisel_mir::mir::ty::*;
use gisel_mir::mir::{Opcode, Opcode::*, Traits};
use gisel_passes::legality::Action::{
    self, Custom, FewerElements, Legal, Libcall, Lower, MoreElements, Narrow, Unsupported, Widen,
};
use gisel_passes::legality::{NewType::*, Rules, Size, Size::*, Table, Test, Test::*};

use crate::subtarget::feature;

pub fn legality(subtarget: Subtarget, release: Release) -> Table<'static> {
    Table { subtarget, release, rules, chains: None, answers: None }
}

/// The vectors that fill a D register, and those that fill a Q register.
const D_VECTORS: &[Ty] = &[V8S8, V4S16, V2S32];
const Q_VECTORS: &[Ty] = &[V16S8, V8S16, V4S32, V2S64, V2P0];
/// Both, but for pointers.
const INT_VECTORS: &[Ty] = &[V8I8, V16I8, V4I16, V8I16, V2I32, V4I32, V2I64];
const ALL_VECTORS: &[Ty] = &[V8S8, V16S8, V4S16, V8S16, V2S32, V4S32, V2S64, V2P0];
const Q_INT_VECTORS: &[Ty] = &[V16S8, V8S16, V4S32, V2S64];
/// Many instructions have no form for 64-bit lanes.
const NARROW_VECTORS: &[Ty] = &[V8I8, V16I8, V4I16, V8I16, V2I32, V4I32];
const Q_NARROW_VECTORS: &[Ty] = &[V16S8, V8S16, V4S32];
const SVE_VECTORS: [Ty; 4] = [
    Ty::scalable_vector(16, S8),
    Ty::scalable_vector(8, S16),
    Ty::scalable_vector(4, S32),
    Ty::scalable_vector(2, S64),
];

fn rules(rules: &mut Rules) {
    // LLVM has no table at all for other targets.
    let has_table = rules.subtarget.has(feature::FP) && rules.subtarget.has(feature::NEON);
    let themes =
        [integers::rules, memory::rules, values, casts::rules, floats::rules, vectors::rules];
    let is_too_new =
        rules.query.opcode.has(Traits::SINCE_23) && !rules.query.opcode.is_in(rules.release);
    if !has_table || is_too_new || themes.iter().all(|theme| theme(rules).is_none()) {
        without_rules(rules);
    }
}

fn without_rules(rules: &mut Rules) {
    if rules.query.opcode == Opcode::Trunc {
        rules.until(Llvm22).when("both types are scalars", All(&[Scalar(0), Scalar(1)]), Legal);
    } else if !rules.query.types[0].is_some() {
        rules.until(Llvm22).otherwise(Legal);
    }
}

/// Constants, addresses and control flow.
fn values(rules: &mut Rules) -> Option<()> {
    match rules.query.opcode {
        opcode if opcode.is_undef_or_poison() || matches!(opcode, Freeze | ConstantFoldBarrier) => {
            rules
                .legal_for(&[P0, S8, S16, S32, S64])
                .since(Llvm23)
                .legal_for(&[S128])
                .legal_for(ALL_VECTORS)
                .legal_for(&[V2S8, V4S8, V2S16])
                .scalar_to_pow2(0, 0)
                .clamp_scalar(0, S8, S64)
                .lanes_to_pow2(0)
                .min_vector_bits(0, 64)
                .clamp_lanes(0, D_VECTORS, Q_VECTORS)
                .scalarize_above(0, 64)
        }
        Constant => {
            rules.legal_for(&[P0, S8, S16, S32, S64]).scalar_to_pow2(0, 0).clamp_scalar(0, S8, S64)
        }
        Phi => rules
            .legal_for(&[P0, S16, S32, S64])
            .legal_for(ALL_VECTORS)
            .scalar_to_pow2(0, 0)
            .lanes_to_pow2(0)
            .scalarize_above(0, 64)
            .clamp_scalar(0, S16, S64)
            .clamp_lanes(0, D_VECTORS, Q_VECTORS)
            .since(Llvm23)
            .element_to_pow2_from(0, 8),
        Select => rules
            .legal_for(&[[S32, S32], [S64, S32], [P0, S32]])
            .scalar_to_pow2(0, 0)
            .clamp_scalar(0, S32, S64)
            .clamp_scalar(1, S32, S32)
            .scalarize_above(0, 64)
            .when(
                "it is a vector with narrower elements than the result",
                All(&[Vector(0), Vector(1), Less(ElementBits(1), ElementBits(0))]),
                Widen(1, WithElementBits(ElementBits(0))),
            )
            .when("the result is a vector", Vector(0), Lower),

        Br | Trap | Debugtrap | Ubsantrap => rules.otherwise(Legal),
        Fence | InvokeRegionStart => rules.otherwise(Legal),
        Brcond => rules.legal_for(&[S32]).clamp_scalar(0, S32, S32),
        Brjt => rules.legal_for(&[[P0, S64]]),
        Brindirect | FrameIndex | BlockAddr | JumpTable | Vastart => rules.legal_for(&[P0]),
        GlobalValue => {
            rules.when("the code model is small", SmallCodeModel, Custom).legal_for(&[P0])
        }
        PtrauthGlobalValue => rules.legal_for(&[[P0, P0]]),
        PtrAdd => rules
            .legal_for(&[[P0, I64], [V2P0, V2I64]])
            .min_element(1, S64)
            .when(
                "its elements are wider than 64 bits",
                Less(N(64), ElementBits(1)),
                Narrow(1, WithElementBits(N(64))),
            )
            .max_lanes(0, &[V2P0]),
        Ptrmask => rules.legal_for(&[[P0, S64]]),
        _ => return None,
    };
    Some(())
}
