//! The legalizer: rewrites each instruction, one action at a time, until the target can take it.
//!
//! An action leaves *artifacts* around what it rewrote: extensions, truncations, merges and
//! unmerges that connect the new types to the old. Most of them cancel in pairs.
//!
//! The order in which an action builds its instructions is behaviour, since it decides the order
//! of the worklist and which of two equal instructions survives CSE.

mod artifacts;
mod bitcast;
mod driver;
mod explain;
mod libcall;
pub mod lower;
pub mod memory;
mod narrow;
mod parts;
mod root;
mod vector;
mod widen;

pub use driver::legalize;
use gisel_mir::config::Target;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Opcode, Reg, Ty};
pub use libcall::{Libcall, Passed};
pub use root::Root;

use crate::legality::{Action, Query, Table};

/// What a target brings to the legalizer.
#[derive(Clone, Copy)]
pub struct Backend {
    pub table: Table,
    /// Whether the custom action would leave this instruction as it is.
    pub accepts: fn(&Function, &Target, &Inst) -> bool,
    /// The custom action, which also gets every intrinsic that is not accepted.
    pub custom: fn(&mut Editor, &mut Root) -> Outcome,
    pub call: fn(&mut Editor, &Libcall),
}

/// `None` if the action does not apply to these types.
pub type Outcome = Option<Done>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Done {
    /// Other instructions now define the root's results, so it is erased.
    Replaced,
    /// The root's draft takes its place, and is looked at again.
    Changed,
    /// The action has already changed the root in the function.
    Committed,
}

impl Backend {
    /// What the legalizer would do next with `inst`.
    pub fn action(&self, function: &Function, inst: &Inst) -> Action {
        let action = match inst.intrinsic() {
            _ if !inst.opcode.is_generic() => Action::Legal,
            Some(_) => Action::Custom,
            None => self.table.action(&Query::about(function, inst)),
        };
        match action {
            Action::Custom if (self.accepts)(function, &self.table.target, inst) => Action::Legal,
            action => action,
        }
    }

    fn apply(&self, e: &mut Editor, root: &mut Root, action: Action) -> Outcome {
        match action {
            Action::Widen(index, ty) => widen::widen(e, root, index, ty),
            Action::Narrow(index, ty) => narrow::narrow(e, root, index, ty),
            Action::MoreElements(index, ty) => vector::more_elements(e, root, index, ty),
            Action::FewerElements(_, ty) => vector::fewer_elements(e, root, ty),
            Action::Bitcast(_, ty) => bitcast::bitcast(e, root, &self.table, ty),
            Action::Lower => lower::lower(e, root, &self.table),
            Action::Libcall => libcall::libcall(e, root, self),
            Action::Custom => (self.custom)(e, root),
            Action::Legal | Action::Unsupported => None,
        }
    }
}

/// Gives up on the action, with `?`, unless `condition` holds.
pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// `value` combined with a constant of its own type.
fn with_constant(e: &mut Editor, opcode: Opcode, value: Reg, constant: i64) -> Reg {
    let ty = e.ty(value);
    let constant = e.iconst(ty, constant);
    e.op(opcode, ty, &[value, constant])
}

/// Filler for lanes that stay lanes and are thrown away, so that it may be poison.
fn unused_lanes(e: &mut Editor, ty: Ty) -> Reg {
    e.op(e.config.padding.opcode(), ty, &[])
}

/// How a boolean of this type is extended: a true scalar is 1, and a true lane is all ones.
fn boolean_extension(ty: Ty) -> Opcode {
    if ty.is_vector() { Opcode::Sext } else { Opcode::Zext }
}
