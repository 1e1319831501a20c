//! Which kind of register an instruction wants for each of its values.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Bank, Constraint, Function, InstId, Reg};

pub trait Banks {
    /// The bank of a register that is named without its `$`.
    fn of_physical(&self, name: &str) -> Option<Bank>;

    /// Fills an empty `mapping` with where the operands of an instruction are to live. `None` if no
    /// register could hold one.
    fn map(&self, e: &Editor, id: InstId, mapping: &mut Mapping) -> Option<()>;

    /// Rewrites what a bank cannot hold as it is, such as a byte in a bank of words. The operands
    /// are in their banks by now, and those at the positions `copied` got there by a copy.
    fn fit(&self, e: &mut Editor, id: InstId, copied: &[usize]);

    /// The bank that `reg` is in so far, which a class implies.
    fn of(&self, function: &Function, reg: Reg) -> Option<Bank> {
        match function.reg(reg).constraint {
            Some(Constraint::Bank(bank)) => Some(bank),
            Some(Constraint::Class(class)) => class.bank(),
            None => self.of_physical(function.physical_name(reg)?),
        }
    }
}

/// By operand position. `None`, or nothing, where any bank will do.
pub type Mapping = Vec<Option<Wish>>;

/// A bank, and the reason for it.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    pub bank: Bank,
    /// What follows "because". `{}` stands for the name of the witness.
    pub reason: &'static str,
    /// The instruction that decided it, if that is not the one being mapped.
    pub witness: Option<InstId>,
}

impl Wish {
    pub const fn new(bank: Bank, reason: &'static str) -> Self {
        Self { bank, reason, witness: None }
    }

    pub fn witnessed_by(self, witness: InstId) -> Self {
        Self { witness: Some(witness), ..self }
    }
}
