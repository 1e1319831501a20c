//! What AArch64 answers to the passes, the rules that only it has, and its pipeline.

mod banks;
mod calls;
pub mod combines;
mod costs;
mod custom;
pub mod explorer;
mod globals;
pub mod immediates;
mod legality;
mod lowering;
pub mod pipeline;
mod post_select;
pub mod select;
pub mod subtarget;
mod translation;

use gisel_mir::config::{Release, Subtarget};
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Opcode, Ty};
use gisel_passes::legality::Table;
use gisel_passes::legalize::{Applied, Root};
use gisel_passes::target::translation::Translation;
use gisel_passes::target::{Abi, Banks, Costs, Target};

#[derive(Clone, Copy, Debug)]
pub struct AArch64(pub Subtarget);

impl Target for AArch64 {
    fn abi(&self) -> &dyn Abi {
        self
    }

    fn banks(&self) -> &dyn Banks {
        self
    }

    fn costs(&self) -> &dyn Costs {
        self
    }

    fn translation(&self) -> &dyn Translation {
        self
    }

    fn legality(&self, release: Release) -> Table<'_> {
        legality::legality(self.0, release)
    }

    fn accepts(&self, function: &Function, inst: &Inst) -> bool {
        custom::accepts(function, &self.0, inst)
    }

    fn legalize(&self, e: &mut Editor, root: &mut Root, table: &Table) -> Applied {
        custom::legalize(e, root, table)
    }

    fn boolean_extension(&self, ty: Ty) -> Opcode {
        if ty.is_vector() { Opcode::Sext } else { Opcode::Zext }
    }

    fn float_status(&self) -> &'static [&'static str] {
        &["fpcr", "fpsr"]
    }
}
