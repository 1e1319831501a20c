//! What the passes ask of a machine. A value answers for one function's subtarget.

mod abi;
mod banks;
mod costs;
pub mod translation;

pub use abi::{Abi, Argument, Call, Entry, Purpose, Received, Site};
pub use banks::{Banks, Mapping, Wish};
pub use costs::{Costs, Fusing, MemoryCall};
use gisel_mir::config::Release;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Opcode, Ty};

use crate::legality::Table;
use crate::legalize::{Applied, Root};

pub trait Target {
    fn abi(&self) -> &dyn Abi;

    fn banks(&self) -> &dyn Banks;

    fn costs(&self) -> &dyn Costs;

    fn translation(&self) -> &dyn translation::Translation;

    fn legality(&self, release: Release) -> Table<'_>;

    /// Whether the custom action would leave this instruction as it is.
    fn accepts(&self, function: &Function, inst: &Inst) -> bool;

    /// The custom action, which also gets every intrinsic that is not accepted.
    fn legalize(&self, e: &mut Editor, root: &mut Root, table: &Table) -> Applied;

    /// How a boolean of this type is extended: `Zext` where true is 1, and `Sext` where it is -1.
    fn boolean_extension(&self, ty: Ty) -> Opcode;

    /// The registers that hold the rounding mode and the exception flags.
    fn float_status(&self) -> &'static [&'static str];
}
