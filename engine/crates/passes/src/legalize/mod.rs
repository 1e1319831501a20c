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

pub use driver::run;
use gisel_mir::config::Release;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Function, Inst, Opcode, Reg, Ty};
pub use root::Root;

use crate::legality::{Action, Query, Table};
use crate::target::Target;

/// A target, with its table at hand.
#[derive(Clone, Copy)]
pub struct Backend<'a> {
    target: &'a dyn Target,
    table: Table<'a>,
}

/// `None` if the action does not apply to these types.
pub type Applied = Option<Done>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Done {
    /// Other instructions now define the root's results, so it is erased.
    Replaced,
    /// The root's draft takes its place, and is looked at again.
    Changed,
    /// The action has already changed the root in the function.
    Committed,
}

impl<'a> Backend<'a> {
    pub fn new(target: &'a dyn Target, release: Release) -> Self {
        Self { target, table: target.legality(release) }
    }

    /// What the legalizer would do next with `inst`.
    #[inline]
    pub fn action(&self, function: &Function, inst: &Inst) -> Action {
        let action = match inst.intrinsic() {
            _ if !inst.opcode.is_generic() => Action::Legal,
            Some(_) => Action::Custom,
            None => self.table.action(&Query::about(function, inst)),
        };
        let is_accepted = matches!(action, Action::Custom)
            && !self.lacks(function, inst, action)
            && self.target.accepts(function, inst);
        if is_accepted { Action::Legal } else { action }
    }

    /// Whether LLVM would have code for this action that gisel does not.
    fn lacks(&self, function: &Function, inst: &Inst, action: Action) -> bool {
        use Opcode::*;
        match (action, inst.opcode) {
            // The target's own code is written for the types that its own table sends there.
            (Action::Custom, opcode) if inst.intrinsic().is_none() => {
                self.table.chains_for(opcode).is_some()
                    && self.table.built_in().action(&Query::about(function, inst)) != action
            }
            (Action::Lower, ReadRegister | WriteRegister) => true,
            (Action::Bitcast(..), ExtractSubvector | InsertSubvector) => true,
            (Action::Widen(..), InsertSubvector) | (Action::Libcall, AtomicCmpxchgWithSuccess) => {
                true
            }
            (Action::Widen(..), Bitcast) => self.table.release.has_typed_scalars(),
            _ => false,
        }
    }

    fn apply(&self, e: &mut Editor, root: &mut Root, action: Action) -> Applied {
        match action {
            Action::Widen(index, ty) => widen::widen(e, root, self.target, index, ty),
            Action::Narrow(index, ty) => narrow::narrow(e, root, index, ty),
            Action::MoreElements(index, ty) => vector::more_elements(e, root, index, ty),
            Action::FewerElements(index, ty) => vector::fewer_elements(e, root, index, ty),
            Action::Bitcast(index, ty) => bitcast::bitcast(e, root, &self.table, index, ty),
            Action::Lower => lower::lower(e, root, self),
            Action::Libcall => libcall::libcall(e, root, self.target.abi()),
            Action::Custom => self.target.legalize(e, root, &self.table),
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

/// The bits of `value` as integers, unless its type is one that integer operations take.
fn as_integers(e: &mut Editor, value: Reg) -> Reg {
    let ty = e.ty(value);
    if ty.holds_floats() { e.bitcast(ty.as_integers(), value) } else { value }
}

/// Defines `result` by an integer operation, through a cast if it holds floats.
fn define_from_bits(e: &mut Editor, opcode: Opcode, result: Reg, sources: &[Reg], flags: Flags) {
    let ty = e.ty(result);
    if ty.holds_floats() {
        let bits = e.op_with(opcode, ty.as_integers(), sources, flags);
        e.bitcast(result, bits);
    } else {
        e.op_with(opcode, result, sources, flags);
    }
}

/// Filler for lanes that stay lanes and are thrown away, so that it may be poison.
fn unused_lanes(e: &mut Editor, ty: Ty) -> Reg {
    e.op(e.config.padding.opcode(), ty, &[])
}
