//! What the translator asks of a machine, apart from its calling conventions.

use gisel_mir::config::Release;
use gisel_mir::mir::{Access, AtomicOrdering, Name, Opcode, RegClass, Ty};
use gisel_mir::text::llvm::Type;

pub trait Translation {
    /// The memory that a call of one of its intrinsics touches. `name` follows `llvm.`.
    fn intrinsic_access(&self, name: &str, call: &IntrinsicCall) -> Option<IntrinsicAccess>;

    fn atomic_expansion(&self, atomic: &Atomic) -> Expansion;

    /// The intrinsic, after `llvm.`, that starts an exclusive access, completes it or gives it up.
    fn exclusive(&self, step: Exclusive, is_ordered: bool, is_pair: bool) -> &'static str;

    /// What a constraint of inline assembly asks for. `code` is one letter, or a few, or `{x3}`.
    fn constraint(&self, code: &str) -> Constraint;

    /// Where a constraint that asks for a register puts a value. A clobber has [`Ty::NONE`].
    fn assembly_place(&self, code: &str, ty: Ty, release: Release) -> Option<Place>;

    /// Where a landing pad finds the exception and the number of its type.
    fn exception_registers(&self) -> [&'static str; 2];

    /// The class of a pointer that may be in any register, and that of the stack's guard.
    fn pointer_classes(&self) -> PointerClasses;

    /// The fewest entries that are worth a jump table, and the most that one may have.
    fn jump_table_entries(&self, is_minsize: bool) -> (usize, u64);
}

pub struct PointerClasses {
    pub any: RegClass,
    pub guard: RegClass,
}

pub struct IntrinsicCall<'a> {
    pub result: &'a Type,
    pub arguments: &'a [&'a Type],
    /// What an argument's `elementtype` names.
    pub element: Option<&'a Type>,
}

pub struct IntrinsicAccess {
    /// Which argument is the address.
    pub pointer: usize,
    pub access: Access,
    pub ty: Ty,
    /// `None` for what the argument's `align` says.
    pub align: Option<u64>,
}

pub struct Atomic {
    /// A load, a store, a compare-and-exchange or one of `G_ATOMICRMW_*`.
    pub opcode: Opcode,
    pub ty: Ty,
    pub ordering: AtomicOrdering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// Later passes take it as it is.
    None,
    /// The same access, relaxed, between fences.
    Fenced,
    /// For a store, an exchange whose result is not used.
    Exchange,
    /// A loop of an exclusive load and store.
    Exclusives,
    /// A compare-and-exchange, in a loop unless it only loads.
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exclusive {
    Load,
    Store,
    Clear,
}

/// Of several that an operand allows, the last in this order is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constraint {
    /// One that GlobalISel does not lower.
    Other,
    Register,
    Class,
    /// With LLVM's number for it.
    Memory(u32),
}

pub enum Place {
    Class(RegClass),
    Register {
        /// Without its `$`.
        name: Name,
        /// The smallest class that has it, if it can hold a value.
        class: Option<RegClass>,
    },
}
