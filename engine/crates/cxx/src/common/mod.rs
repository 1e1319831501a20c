//! The built-ins that need no function to work on: the standard library, `LLT`, `APInt` and so on.

mod ap_float;
mod ap_int;
mod containers;
mod llt;
mod numbers;

use std::sync::LazyLock;

use gisel_mir::mir::{Flags, Opcode, Predicate};

use crate::{Call, Entry, Listing, Program, Result, Section, Value};

type Native = fn(&mut Call) -> Result<Value>;

static SECTIONS: [Section<Native>; 6] = [
    containers::SECTION,
    numbers::SECTION,
    llt::SECTION,
    ap_int::SECTION,
    ap_float::SECTION,
    Section { title: "ConstantRange", header: include_str!("ranges.h"), calls: &[] },
];

pub(crate) static COMMON: LazyLock<Program> =
    LazyLock::new(|| Program::of_sections(&SECTIONS, true));

pub(crate) fn call(entry: Entry, call: &mut Call) -> Result<Value> {
    SECTIONS[entry.section].calls[entry.index].1(call)
}

pub fn common_listing() -> Vec<Listing> {
    SECTIONS.iter().map(Section::listing).collect()
}

/// An opcode, a predicate or an instruction's flag.
pub(crate) fn constant(name: &str) -> Option<Value> {
    let predicate = |name: &str, is_float| Predicate::named(&name.to_lowercase(), is_float);
    match name.split_once('_') {
        Some(("ICMP", name)) => predicate(name, false).map(Value::from),
        Some(("FCMP", name)) => predicate(name, true).map(Value::from),
        _ => Opcode::named(name).map(Value::from).or_else(|| {
            let (flag, ..) = Flags::NAMES.iter().find(|flag| flag.2 == name)?;
            Some(flag_bits(*flag).into())
        }),
    }
}

/// LLVM has two flags of bundles, which gisel lacks, after these first two.
const FRAME_FLAGS: u32 = 0b11;

/// Flags as LLVM numbers them.
pub fn flag_bits(flags: Flags) -> u32 {
    flags.bits() & FRAME_FLAGS | (flags.bits() & !FRAME_FLAGS) << 2
}

pub fn flags_of_bits(bits: u32) -> Flags {
    Flags::from_bits_truncate(bits & FRAME_FLAGS | bits >> 2 & !FRAME_FLAGS)
}
