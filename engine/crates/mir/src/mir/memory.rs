//! What an instruction says about the memory that it touches.

use std::sync::Arc;

use bitflags::bitflags;

use super::{Name, StackSlot, Ty};
use crate::num::Int;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemOperand {
    pub access: Access,
    /// What is read or written. [`Ty::NONE`] for an unknown size.
    pub ty: Ty,
    pub base: Pointee,
    pub offset: i64,
    /// The alignment of `base`, in bytes. [`Self::align`] is that of the access.
    pub base_align: u64,
    pub address_space: u32,
    pub ordering: Option<AtomicOrdering>,
    /// The ordering of a compare-and-exchange that fails.
    pub failure_ordering: Option<AtomicOrdering>,
    /// As written, or empty: `syncscope("singlethread")`.
    pub sync_scope: Name,
    /// As written, or empty: `"aarch64-suppress-pair"`.
    pub target_flags: Name,
    /// As written, or empty: `, !tbaa !3, !noalias !4`.
    pub aliasing: Name,
    pub range: Option<Arc<ValueRange>>,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        const LOAD = 1;
        const STORE = 1 << 1;
        const VOLATILE = 1 << 2;
        const NON_TEMPORAL = 1 << 3;
        const DEREFERENCEABLE = 1 << 4;
        const INVARIANT = 1 << 5;
    }
}

impl Access {
    /// In the order that MIR prints them.
    pub const NAMES: [(Self, &str); 6] = [
        (Self::VOLATILE, "volatile"),
        (Self::NON_TEMPORAL, "non-temporal"),
        (Self::DEREFERENCEABLE, "dereferenceable"),
        (Self::INVARIANT, "invariant"),
        (Self::LOAD, "load"),
        (Self::STORE, "store"),
    ];
}

/// What an address is known to point into.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pointee {
    #[default]
    Unknown,
    Stack(StackSlot),
    /// An IR value as written: `%ir.p`, `@g`, or a constant in backquotes.
    Ir(Name),
    /// One of LLVM's pseudo values as written: `stack`, `got`, `constant-pool`.
    Pseudo(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AtomicOrdering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// `!range` metadata: the loaded value lies in one of these half-open intervals, which may wrap.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ValueRange {
    /// The node as written, such as `!7`.
    pub node: Name,
    pub intervals: Vec<(Int, Int)>,
}

impl MemOperand {
    pub fn new(access: Access, ty: Ty, base: Pointee, base_align: u64) -> Self {
        Self { access, ty, base, base_align, ..Self::default() }
    }

    pub fn align(&self) -> u64 {
        1 << (self.base_align.max(1) | self.offset as u64).trailing_zeros()
    }

    pub fn is_atomic(&self) -> bool {
        self.ordering.is_some()
    }

    /// One ordering that is as strong as those of both success and failure.
    pub fn merged_ordering(&self) -> Option<AtomicOrdering> {
        match (self.ordering?, self.failure_ordering) {
            (AtomicOrdering::Release, Some(AtomicOrdering::Acquire)) => {
                Some(AtomicOrdering::AcqRel)
            }
            _ => self.ordering.max(self.failure_ordering),
        }
    }

    pub fn is_volatile(&self) -> bool {
        self.access.contains(Access::VOLATILE)
    }

    /// Neither atomic nor volatile.
    pub fn is_simple(&self) -> bool {
        !self.is_atomic() && !self.is_volatile()
    }

    /// Whether other accesses may move across it.
    pub fn is_unordered(&self) -> bool {
        self.ordering <= Some(AtomicOrdering::Unordered) && !self.is_volatile()
    }

    /// The access to the part of type `ty` that is `offset` bytes in. The range no longer holds.
    pub fn part(&self, offset: i64, ty: Ty) -> Self {
        let mut part = Self { ty, range: None, ..self.clone() };
        part.offset = self.offset.wrapping_add(offset);
        if self.base == Pointee::Unknown {
            part.base_align = 1 << (self.base_align.max(1) | offset as u64).trailing_zeros();
        }
        part
    }

    /// The same address read as another type, without what metadata said of the old access.
    pub fn retyped(&self, ty: Ty) -> Self {
        Self { ty, range: None, aliasing: Name::default(), ..self.clone() }
    }
}

impl AtomicOrdering {
    const ALL: [Self; 6] = [
        Self::Unordered,
        Self::Monotonic,
        Self::Acquire,
        Self::Release,
        Self::AcqRel,
        Self::SeqCst,
    ];

    pub fn name(self) -> &'static str {
        ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ordering| ordering.name() == name)
    }
}
