//! LLVM's generic combines, by theme. Each `.td` declares its rules, with a summary above and an
//! example below each, and the `.rs` beside it has the guards and rewrites that they name.

mod arithmetic;
mod bitfields;
mod byte_loads;
mod casts;
mod compares;
mod constants;
mod control;
mod division;
mod elements;
mod floats;
mod fma;
mod funnels;
mod indexing;
mod loads;
mod logic;
mod memory_calls;
mod merges;
mod overflow;
mod pointers;
mod poison;
mod range;
mod reciprocal;
mod saturation;
mod selects;
mod shifts;
mod shuffles;
mod undef;
mod vscale;

use super::Theme;

const IDENTITIES: Theme = Theme { text: include_str!("identities.td"), guards: &[], rewrites: &[] };

#[rustfmt::skip]
pub const THEMES: &[Theme] = &[
    arithmetic::THEME, bitfields::THEME, byte_loads::THEME, casts::THEME, compares::THEME,
    constants::THEME, control::THEME, division::THEME, elements::THEME, floats::THEME, fma::THEME,
    funnels::THEME, IDENTITIES, indexing::THEME, loads::THEME, logic::THEME, memory_calls::THEME,
    merges::THEME, overflow::THEME, pointers::THEME, poison::THEME, saturation::THEME,
    selects::THEME, shifts::THEME, shuffles::THEME, undef::THEME, vscale::THEME,
];

/// What nearly every theme needs.
pub mod prelude {
    pub use gisel_mir::edit::Editor;
    pub use gisel_mir::limits;
    pub use gisel_mir::mir::Opcode::{self, *};
    pub use gisel_mir::mir::{Flags, Inst, InstId, Operand, Predicate, Reg, Ty, ty};
    pub use gisel_mir::num::Int;

    pub(crate) use crate::combine::theme::hooks;
    pub use crate::combine::{Theme, costs};
    pub use crate::pattern::{Matcher, Rewrite};
}
