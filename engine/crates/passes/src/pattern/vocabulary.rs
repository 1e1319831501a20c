//! The names that rule files use without defining them.

use gisel_mir::mir::{Flags, Opcode, ScalarKind, Traits, Ty, ty};

const KEYWORDS: &[&str] = &[
    "defs",
    "root",
    "match",
    "apply",
    "combine",
    "empty_action",
    "pattern",
    "outs",
    "ins",
    "gi_mo",
    "gi_imm",
    "wip_match_opcode",
    "not",
    "MIFlags",
    "MIFlag",
    "GIReplaceReg",
    "GIEraseRoot",
    "GIHasOneUse",
];

const CLASSES: &[&str] =
    &["GICombineRule", "GICombineGroup", "GICombinePatFrag", "GITypeOf", "GIVariadic"];

const COMMON_TYPES: &[&str] = &["i1", "i8", "i16", "i32", "i64", "i128", "f16", "f32", "f64"];

/// The flags that LLVM 22's TableGen has names for.
pub const LLVM_22_FLAGS: Flags = Flags::FAST_MATH
    .union(Flags::WRAP)
    .union(Flags::EXACT)
    .union(Flags::NNEG)
    .union(Flags::INBOUNDS);

pub fn is_known(name: &str) -> bool {
    Opcode::named(name).is_some()
        || KEYWORDS.contains(&name)
        || flag(name).is_some()
        || value_type(name).is_some()
        || is_intrinsic(name)
        || is_match_data(name)
}

/// What an editor may offer to complete.
pub fn words() -> impl Iterator<Item = &'static str> {
    let opcodes = Opcode::ALL.iter().filter(|it| **it != Opcode::Target && !it.has(Traits::DEBUG));
    let fixed = KEYWORDS.iter().chain(CLASSES).chain(COMMON_TYPES).copied();
    fixed.chain(Flags::NAMES.iter().map(|flag| flag.2)).chain(opcodes.map(|it| it.name()))
}

pub fn flag(name: &str) -> Option<Flags> {
    Flags::NAMES.iter().find(|flag| flag.2 == name).map(|flag| flag.0)
}

pub fn is_intrinsic(name: &str) -> bool {
    name.starts_with("int_")
}

/// `build_fn_matchinfo` and its kin, which LLVM's own rule file defines.
pub fn is_match_data(name: &str) -> bool {
    name.ends_with("_matchinfo")
}

/// The C++ type of the match data that LLVM's many rules share.
pub fn match_data_type(name: &str) -> Option<&'static str> {
    Some(match name.strip_suffix("_matchinfo")? {
        "build_fn" => "BuildFnTy",
        "unsigned" => "unsigned",
        "int64" => "int64_t",
        "register" => "Register",
        "register_vector" => "SmallVector<Register>",
        "apint" => "APInt",
        "constantfp" => "ConstantFP *",
        "instruction_steps" => "InstructionStepsMatchInfo",
        _ => return None,
    })
}

/// `i32`, `f16`, `v4i32` or `nxv2f64`.
pub fn value_type(name: &str) -> Option<Ty> {
    let split = name.rfind(['i', 'f'])?;
    let (shape, bits) = (name[..split].trim_end_matches('b'), name[split + 1..].parse().ok()?);
    let kind = match name.as_bytes()[split] {
        b'i' => ScalarKind::Integer,
        _ if name[..split].ends_with('b') => ScalarKind::Bfloat,
        _ => ScalarKind::Ieee,
    };
    let element = Ty::of_kind(kind, bits);
    let lanes = |digits: &str| digits.parse().ok().filter(|lanes| (1..=2048).contains(lanes));
    match shape.split_once('v') {
        _ if !(bits.is_power_of_two() && bits <= ty::S128.bits()) => None,
        None if shape.is_empty() => Some(element),
        Some(("", count)) => Some(Ty::vector(lanes(count)?, element)),
        Some(("nx", count)) => Some(Ty::scalable_vector(lanes(count)?, element)),
        _ => None,
    }
}
