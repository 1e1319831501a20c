//! The selections that no pattern can state: they compute their operands, look far, or set flags.

mod addresses;
mod bitfields;
mod branches;
mod carries;
mod chains;
mod compares;
mod constants;
pub mod copies;
mod extensions;
mod frames;
mod lanes;
mod memory;
mod preparations;
mod selects;
mod structured;
mod vector_constants;

pub use copies::give_phis_one_bank;
use gisel_passes::select::Case;

/// Lists functions under their own names, each with its turn, its roots and its summary.
macro_rules! cases {
    ($($name:ident: $turn:ident [$($root:ident)*] $summary:literal;)*) => {
        pub const CASES: &[gisel_passes::select::Case] = &[$(gisel_passes::select::Case {
            name: stringify!($name),
            summary: $summary,
            turn: gisel_passes::select::Turn::$turn,
            roots: &[$(gisel_mir::mir::Opcode::$root),*],
            select: $name,
        }),*];
    };
}
use cases;

pub const THEMES: &[(&str, &[Case])] = &[
    ("preparations", preparations::CASES),
    ("constants", constants::CASES),
    ("vector_constants", vector_constants::CASES),
    ("bitfields", bitfields::CASES),
    ("extensions", extensions::CASES),
    ("copies", copies::CASES),
    ("compares", compares::CASES),
    ("selects", selects::CASES),
    ("branches", branches::CASES),
    ("carries", carries::CASES),
    ("addresses", addresses::CASES),
    ("frames", frames::CASES),
    ("memory", memory::CASES),
    ("lanes", lanes::CASES),
    ("structured", structured::CASES),
];
