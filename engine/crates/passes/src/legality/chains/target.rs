//! A target whose tables the user's chains override.

use gisel_mir::config::Release;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Opcode, Ty};

use super::Chains;
use crate::legality::Table;
use crate::legalize::{Applied, Root};
use crate::target::translation::Translation;
use crate::target::{Abi, Banks, Costs, Target};

pub struct WithChains<'a, T>(pub T, pub Option<&'a Chains>);

impl<T: Target> Target for WithChains<'_, T> {
    fn legality(&self, release: Release) -> Table<'_> {
        Table { chains: self.1, ..self.0.legality(release) }
    }

    fn abi(&self) -> &dyn Abi {
        self.0.abi()
    }

    fn banks(&self) -> &dyn Banks {
        self.0.banks()
    }

    fn costs(&self) -> &dyn Costs {
        self.0.costs()
    }

    fn translation(&self) -> &dyn Translation {
        self.0.translation()
    }

    fn accepts(&self, function: &Function, inst: &Inst) -> bool {
        self.0.accepts(function, inst)
    }

    fn legalize(&self, e: &mut Editor, root: &mut Root, table: &Table) -> Applied {
        self.0.legalize(e, root, table)
    }

    fn boolean_extension(&self, ty: Ty) -> Opcode {
        self.0.boolean_extension(ty)
    }

    fn float_status(&self) -> &'static [&'static str] {
        self.0.float_status()
    }
}
