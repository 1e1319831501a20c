//! AArch64's side of instruction selection: its patterns by theme, their hooks, and its cases.

mod addressing;
mod cases;
mod conditions;
mod emit;
mod encodings;
pub mod example;
mod operands;

use std::sync::LazyLock;

use gisel_mir::config::{Config, Feature};
use gisel_mir::mir::{Function, Inst, Opcode, Opcode::*, Traits};
use gisel_passes::hooks;
use gisel_passes::select::{Hooks, Library, Probe, Selector, Theme};

use self::addressing::*;
use self::encodings::*;
use self::operands::*;

pub fn library() -> &'static Library {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| Library::new(&SELECTOR));
    &LIBRARY
}

/// Lists the files of `patterns/`, each with the opcodes that its patterns are rooted in.
macro_rules! themes {
    ($($registers:ident $name:ident: $($root:ident)*;)*) => {
        &[$(Theme {
            name: stringify!($name),
            text: include_str!(concat!("patterns/", stringify!($name), ".td")),
            packed: include_bytes!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".packed")),
            roots: &[$($root),*],
            is_for_vectors: themes!($registers),
        }),*]
    };
    (general) => { false };
    (vector) => { true };
}

static SELECTOR: Selector = Selector {
    prelude: include_str!("prelude.td"),
    vector_prelude: include_str!("vector_prelude.td"),
    themes: themes! {
        general values: Constant FrameIndex Sext Anyext Trunc;
        general sums: Add Sub;
        general products: Add Sub Mul Smulh Umulh Sdiv Udiv;
        general logic: And Or Xor Ptrmask;
        general shifts: Shl Lshr Ashr Rotr Fshr;
        general bits: Ctlz Ctls Cttz Ctpop Bitreverse Bswap Rotr Lshr Or Abs Smax Smin Umax Umin;
        general loads: Load Zextload Sextload;
        general stores: Store;
        general atomics: AtomicCmpxchg AtomicrmwXchg AtomicrmwAdd AtomicrmwSub AtomicrmwAnd
            AtomicrmwOr AtomicrmwXor AtomicrmwMax AtomicrmwMin AtomicrmwUmax AtomicrmwUmin;
        general control: Br Brindirect Trap Debugtrap Ubsantrap Fence Aarch64Prefetch
            Readcyclecounter;
        general system: Intrinsic;
        general extended_reductions: Zext Sext;
        vector floats: Fconstant Fadd Fsub Fmul Fdiv Fma Fneg Fabs Fsqrt Fmaximum Fminimum Fmaxnum
            Fminnum FmaxnumIeee FminnumIeee IntrinsicRound IntrinsicRoundeven IntrinsicTrunc
            Fnearbyint Frint Ffloor Fceil StrictFadd StrictFsub StrictFmul StrictFdiv StrictFma
            StrictFsqrt;
        vector conversions: Fptosi Fptoui FptosiSat FptouiSat Sitofp Uitofp Lround
            Llround IntrinsicLrint IntrinsicLlrint Fpext Fptrunc FptruncOdd ConcatVectors;
        vector vector_memory: Load Store;
        vector vector_arithmetic: Add Sub Mul Abs Smax Smin Umax Umin Saddsat Uaddsat Ssubsat
            Usubsat Savgfloor Uavgfloor Savgceil Uavgceil Abds Abdu Sdot Udot Usdot;
        vector widening: Sext Zext Anyext Add Sub Smull Umull Saddlp Uaddlp Pmull Shl Smulh Umulh ExtractSubvector;
        vector narrowing: Trunc TruncSsatS TruncSsatU TruncUsatU ConcatVectors;
        vector vector_shifts: Shl Lshr Ashr Vashr Vlshr SrshrI UrshrI SqshluI Sli Sri Add Or;
        vector vector_logic: And Or Xor Bsp Ctlz Ctls Ctpop Bitreverse Bswap Clmul;
        vector vector_compares: Icmp Xor Fcmeq Fcmge Fcmgt;
        vector permutes: Zip1 Zip2 Uzp1 Uzp2 Trn1 Trn2 Rev16 Rev32 Rev64 Ext Dup Duplane8
            Duplane16 Duplane32 Duplane64 InsertVectorElt ExtractVectorElt ConcatVectors
            ExtractSubvector Bitcast;
        vector reductions: VecreduceAdd VecreduceSmax VecreduceSmin VecreduceUmax VecreduceUmin
            VecreduceFadd VecreduceFmax VecreduceFmin VecreduceFmaximum VecreduceFminimum Saddlv
            Uaddlv Intrinsic InsertVectorElt;
        vector neon_integers: Intrinsic Saddsat Ssubsat ConcatVectors;
        vector neon_floats: Intrinsic ConcatVectors;
        vector crypto: Intrinsic;
    },
    cases: cases::THEMES,
    hooks: Hooks {
        operands: hooks![
            arithmetic_immediate,
            negated_immediate,
            shifted,
            shifted_or_rotated,
            extended,
            scaled_offset,
            unscaled_offset,
            register_offset,
            extended_offset,
            high_half,
            clear_from,
            sign_from,
            all_zeros,
            all_ones,
            left_shift_amount,
        ],
        immediates: hooks![logical, float, top_byte, signed_word, unsigned_word, sanitizer_trap],
    },
    meets,
    takes_untyped,
    refusal,
    begin: cases::give_phis_one_bank,
    lacks,
};

const SIGNED_JUMPS: &str = "ptrauth-indirect-gotos";

fn meets(probe: &Probe, condition: &str) -> Option<bool> {
    let subtarget = &probe.config.subtarget;
    match condition {
        "big-endian" => Some(subtarget.big_endian),
        "optimizing" => Some(!probe.attributes.has("optnone")),
        SIGNED_JUMPS => Some(probe.attributes.has(SIGNED_JUMPS)),
        "optsize" => Some(probe.attributes.optimize_for_size()),
        feature => Feature::named(feature).map(|it| subtarget.has(it)),
    }
}

/// Mostly those that move bits, whose patterns in LLVM are for integers and floats alike.
fn takes_untyped(opcode: Opcode) -> bool {
    let permutes = matches!(opcode, Zip1 | Zip2 | Uzp1 | Uzp2 | Trn1 | Trn2 | Ext | Bsp | Dup);
    let reverses = matches!(opcode, Rev16 | Rev32 | Rev64 | Bswap);
    let repeats = matches!(opcode, Duplane8 | Duplane16 | Duplane32 | Duplane64);
    let moves_lanes = matches!(opcode, InsertVectorElt | ExtractVectorElt | ConcatVectors);
    let shifts = matches!(opcode, Shl | Lshr | Ashr | Vashr | Vlshr | Rotr | Fshr);
    let is_other = matches!(opcode, Constant | Fconstant | Trunc | Bitcast | Intrinsic);
    let accesses = opcode.has(Traits::LOADS);
    permutes || reverses || repeats || moves_lanes || shifts || is_other || accesses
}

fn has(config: &Config, feature: &str) -> bool {
    Feature::named(feature).is_some_and(|it| config.subtarget.has(it))
}

/// llc has patterns for intrinsics whose names begin so, and for no others.
const SELECTABLE: [&str; 6] = [
    "llvm.aarch64.",
    "llvm.frameaddress",
    "llvm.hwasan.",
    "llvm.returnaddress",
    "llvm.swift.",
    "llvm.thread.pointer",
];
/// Those among them that it is known to have none for.
const UNSELECTABLE: [&str; 3] =
    ["llvm.aarch64.cls", "llvm.aarch64.neon.sqdmulh.lane", "llvm.aarch64.neon.sqrdmulh.lane"];

fn may_be_selectable(intrinsic: &str) -> bool {
    let is_among = |starts: &[&str]| starts.iter().any(|start| intrinsic.starts_with(start));
    is_among(&SELECTABLE) && !is_among(&UNSELECTABLE)
}

fn refusal(config: &Config) -> Option<&'static str> {
    has(config, "strict-align").then_some("llc's selector gives up on a target with +strict-align")
}

fn lacks(f: &Function, inst: &Inst) -> Option<String> {
    let is_scalable = inst.results().chain(inst.sources()).any(|reg| f.ty(reg).is_scalable());
    let signs_pointers = inst.intrinsic().is_some_and(|name| name.starts_with("llvm.ptrauth."));
    match (inst.opcode, inst.intrinsic()) {
        _ if is_scalable || inst.opcode == Vscale => Some("selection of scalable vectors".into()),
        _ if signs_pointers || inst.opcode == PtrauthGlobalValue => {
            Some("pointer authentication".into())
        }
        (BlockAddr | Brindirect, _) if f.attributes.has(SIGNED_JUMPS) => {
            Some("pointer authentication".into())
        }
        (Brjt, _) => Some("hardened jump tables".into()),
        (_, Some(name)) if may_be_selectable(name) => {
            Some(format!("selection of @{name} on these operands"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use gisel_mir::config::Release;
    use gisel_passes::select::BuiltIn;

    use super::*;

    #[test]
    fn each_theme_lists_the_roots_of_its_patterns() {
        let is_right = |(index, theme): &(usize, &Theme)| {
            let roots: BTreeSet<_> =
                library().rules(*index).iter().flat_map(|it| it.roots()).collect();
            assert_eq!(roots, theme.roots.iter().copied().collect(), "in {}", theme.name);
        };
        let is_wrong =
            |theme: &(usize, &Theme)| std::panic::catch_unwind(|| is_right(theme)).is_err();
        let wrong: Vec<_> = library().themes().filter(is_wrong).map(|it| it.1.name).collect();
        assert_eq!(wrong, [""; 0]);
    }

    /// What a build without `packed-patterns` has.
    fn compiling_library() -> &'static Library {
        let themes = SELECTOR.themes.iter().map(|theme| Theme { packed: &[], ..*theme });
        let selector = Selector { themes: themes.collect::<Vec<_>>().leak(), ..SELECTOR };
        Box::leak(Box::new(Library::new(Box::leak(Box::new(selector)))))
    }

    #[test]
    fn unpacked_patterns_are_those_of_the_text_in_the_same_order() {
        let ranked = |library: &'static Library, root, has_vectors| -> Vec<String> {
            let show = |it: &BuiltIn| {
                let releases = [Release::Llvm22, Release::Llvm23].map(|release| it.is_in(release));
                format!("{} at {:?} in {releases:?}: {:?}", it.name, it.span(), it.pattern())
            };
            library.ranked_on(root, has_vectors).iter().map(show).collect()
        };
        let compiling = compiling_library();
        assert!(ranked(compiling, Add, true).len() > ranked(compiling, Add, false).len());
        for &root in Opcode::ALL {
            for has_vectors in [false, true] {
                assert_eq!(
                    ranked(library(), root, has_vectors),
                    ranked(compiling, root, has_vectors)
                );
            }
        }
    }
}
