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
pub(crate) mod memory_calls;
mod merges;
mod overflow;
mod pointers;
mod poison;
mod range;
pub(crate) mod reciprocal;
mod saturation;
mod selects;
mod shifts;
mod shuffles;
mod undef;
mod vscale;

use gisel_tablegen::rule_file;

use super::RuleSource;

const AVERAGES: RuleSource =
    RuleSource { file: rule_file!("averages.td"), guards: &[], rewrites: &[] };
const IDENTITIES: RuleSource =
    RuleSource { file: rule_file!("identities.td"), guards: &[], rewrites: &[] };

#[rustfmt::skip]
pub const SOURCES: &[RuleSource] = &[
    arithmetic::SOURCE, AVERAGES, bitfields::SOURCE, byte_loads::SOURCE, casts::SOURCE,
    compares::SOURCE, constants::SOURCE, control::SOURCE, division::SOURCE, elements::SOURCE, floats::SOURCE, fma::SOURCE,
    funnels::SOURCE, IDENTITIES, indexing::SOURCE, loads::SOURCE, logic::SOURCE, memory_calls::SOURCE,
    merges::SOURCE, overflow::SOURCE, pointers::SOURCE, poison::SOURCE, saturation::SOURCE,
    selects::SOURCE, shifts::SOURCE, shuffles::SOURCE, undef::SOURCE, vscale::SOURCE,
];

/// What nearly every theme needs.
pub mod prelude {
    pub use gisel_mir::edit::Editor;
    pub use gisel_mir::limits;
    pub use gisel_mir::mir::Opcode::{self, *};
    pub use gisel_mir::mir::{Flags, Inst, InstId, Operand, Predicate, Reg, Ty, ty};
    pub use gisel_mir::num::Int;
    pub use gisel_tablegen::rule_file;

    pub use crate::combine::{RuleSource, costs};
    pub use crate::hooks;
    pub use crate::pattern::{Matcher, Rewrite};
}
