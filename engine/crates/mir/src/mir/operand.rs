//! What an instruction's operands can be.

use std::sync::Arc;

use bitflags::bitflags;

use super::{BlockId, DataAddress, DataItem, Name, Predicate, Reg, StackSlot};
use crate::num::{Float, Int};

/// Whatever is larger than a word is behind a pointer, since every instruction has room for four.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
// After a tag of one byte, the rest is moved in overlapping pieces, and the processor stalls.
#[repr(u32)]
pub enum Operand {
    Reg(Reg, RegState),
    Imm(i64),
    Int(Arc<Int>),
    Float(Arc<Float>),
    Pred(Predicate),
    Block(BlockId),
    Stack(StackSlot),
    Symbol(Arc<Symbol>),
    Data(Arc<DataAddress>),
    /// An intrinsic's name, such as `llvm.aarch64.neon.uaddv`.
    Intrinsic(Arc<Name>),
    /// A shuffle's lanes, with -1 for `undef`.
    Mask(Arc<Vec<i32>>),
    /// Text that is carried through: metadata, register masks and the like.
    Verbatim(Arc<Name>),
}

/// How a register operand is used, and the marks that it carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegState {
    pub marks: Marks,
    /// An index into the function's `sub_registers`, plus one. Zero for the whole register.
    pub sub_register: u8,
    /// The position of the result that this operand is tied to.
    pub tied_to: Option<u8>,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u16 {
        const DEF = 1;
        const IMPLICIT = 1 << 1;
        const INTERNAL = 1 << 2;
        const DEAD = 1 << 3;
        const KILLED = 1 << 4;
        const UNDEF = 1 << 5;
        const EARLY_CLOBBER = 1 << 6;
        const RENAMABLE = 1 << 7;
        const DEBUG_USE = 1 << 8;
    }
}

impl Marks {
    /// Those that MIR prints after `implicit` and `def`, in its order.
    pub const PRINTED: [(Self, &str); 6] = [
        (Self::INTERNAL, "internal"),
        (Self::DEAD, "dead"),
        (Self::KILLED, "killed"),
        (Self::UNDEF, "undef"),
        (Self::EARLY_CLOBBER, "early-clobber"),
        (Self::RENAMABLE, "renamable"),
    ];
}

impl RegState {
    pub const USE: Self = Self::marked(Marks::empty());
    pub const DEF: Self = Self::marked(Marks::DEF);
    pub const IMPLICIT_USE: Self = Self::marked(Marks::IMPLICIT);
    pub const IMPLICIT_DEF: Self = Self::marked(Marks::IMPLICIT.union(Marks::DEF));

    pub const fn marked(marks: Marks) -> Self {
        Self { marks, sub_register: 0, tied_to: None }
    }

    pub fn is_def(self) -> bool {
        self.marks.contains(Marks::DEF)
    }

    pub fn is_implicit(self) -> bool {
        self.marks.contains(Marks::IMPLICIT)
    }
}

/// `@global + 8` or `&memcpy`, with the target's flags, such as `aarch64-page`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// As written after the sigil, with any quotes.
    pub name: Name,
    pub offset: i64,
    /// As written inside `target-flags(…)`. Empty for none.
    pub target_flags: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SymbolKind {
    Global,
    External,
}

impl Operand {
    pub fn def(reg: Reg) -> Self {
        Self::Reg(reg, RegState::DEF)
    }

    pub fn int(value: Int) -> Self {
        Self::Int(Arc::new(value))
    }

    pub fn float(value: Float) -> Self {
        Self::Float(Arc::new(value))
    }

    pub fn intrinsic(name: impl Into<Name>) -> Self {
        Self::Intrinsic(Arc::new(name.into()))
    }

    pub fn mask(lanes: Vec<i32>) -> Self {
        Self::Mask(Arc::new(lanes))
    }

    pub fn verbatim(text: impl Into<Name>) -> Self {
        Self::Verbatim(Arc::new(text.into()))
    }

    pub fn symbol(kind: SymbolKind, name: impl Into<Name>) -> Self {
        Symbol { kind, name: name.into(), offset: 0, target_flags: Name::default() }.into()
    }

    pub fn as_reg(&self) -> Option<Reg> {
        match self {
            Self::Reg(reg, _) => Some(*reg),
            _ => None,
        }
    }

    /// A register that is written, other than implicitly.
    pub fn as_result(&self) -> Option<Reg> {
        self.as_marked(Marks::DEF | Marks::IMPLICIT, Marks::DEF)
    }

    fn as_marked(&self, among: Marks, marks: Marks) -> Option<Reg> {
        match *self {
            Self::Reg(reg, state) if state.marks & among == marks => Some(reg),
            _ => None,
        }
    }

    pub fn as_use(&self) -> Option<Reg> {
        self.as_marked(Marks::DEF, Marks::empty())
    }

    pub fn is_def(&self) -> bool {
        matches!(self, Self::Reg(_, state) if state.is_def())
    }

    pub fn is_implicit(&self) -> bool {
        matches!(self, Self::Reg(_, state) if state.is_implicit())
    }
}

/// A plain use.
impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg, RegState::USE)
    }
}

macro_rules! immediates {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Operand {
            fn from(value: $integer) -> Self {
                Self::Imm(value.into())
            }
        }
    )*};
}
immediates!(i32, u32, i64);

impl From<Symbol> for Operand {
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(Arc::new(symbol))
    }
}

impl From<DataItem> for Operand {
    fn from(item: DataItem) -> Self {
        Self::Data(Arc::new(DataAddress { item, offset: 0, target_flags: Name::default() }))
    }
}
