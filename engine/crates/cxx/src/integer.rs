//! C++'s integers on a 64-bit host: promotions, conversions, and what is undefined.
//!
//! Every operation on them is [`Integer::to`], [`Integer::unary`] or [`Integer::binary`].

use std::fmt;

use gisel_mir::mir::{Opcode, Predicate};

use crate::{Result, error, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntKind {
    pub bits: u8,
    pub is_signed: bool,
}

impl IntKind {
    pub const BOOL: Self = Self::unsigned(1);
    pub const INT: Self = Self::signed(32);
    pub const UNSIGNED: Self = Self::unsigned(32);
    pub const INT64: Self = Self::signed(64);
    pub const UINT64: Self = Self::unsigned(64);

    pub const fn signed(bits: u8) -> Self {
        Self { bits, is_signed: true }
    }

    pub const fn unsigned(bits: u8) -> Self {
        Self { bits, is_signed: false }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "bool" => Self::BOOL,
            "int8_t" => Self::signed(8),
            "uint8_t" => Self::unsigned(8),
            "int16_t" => Self::signed(16),
            "uint16_t" => Self::unsigned(16),
            "int32_t" => Self::INT,
            "uint32_t" => Self::UNSIGNED,
            "int64_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" => Self::INT64,
            "uint64_t" | "size_t" | "TypeSize" | "uintptr_t" => Self::UINT64,
            _ => return None,
        })
    }

    pub fn min(self) -> i128 {
        if self.is_signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    pub(crate) fn holds(self, value: i128) -> bool {
        (self.min()..=self.max()).contains(&value)
    }

    fn promoted(self) -> Self {
        if self.bits < 32 { Self::INT } else { self }
    }

    /// The usual arithmetic conversions.
    pub(crate) fn common(self, other: Self) -> Self {
        let (a, b) = (self.promoted(), other.promoted());
        std::cmp::max_by_key(a, b, |kind| (kind.bits, !kind.is_signed))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Integer {
    /// Extended to 64 bits as its kind says.
    bits: u64,
    pub kind: IntKind,
    pub(crate) meaning: Meaning,
}

/// What a number stands for. Conversions keep this, and arithmetic does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Plain,
    Opcode,
    Predicate,
    /// A `TypeSize` that is multiplied by `vscale`.
    Scalable,
    /// The variable has not been given a value.
    Unset,
}

/// LLVM's number for `ICMP_EQ`.
const FIRST_INTEGER_PREDICATE: usize = 32;

impl Integer {
    /// `value`, wrapped to the kind.
    pub fn new(kind: IntKind, value: i128) -> Self {
        let wrapped = match kind {
            IntKind::BOOL => i128::from(value != 0),
            _ => (value.wrapping_sub(kind.min()) & ((1 << kind.bits) - 1)) + kind.min(),
        };
        Self { bits: wrapped as u64, kind, meaning: Meaning::Plain }
    }

    pub(crate) fn meaning(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    /// The number, whatever it stands for.
    pub(crate) fn raw(self) -> i128 {
        if self.kind.is_signed { (self.bits as i64).into() } else { self.bits.into() }
    }

    pub fn get(self) -> Result<i128> {
        match self.meaning {
            Meaning::Unset => Err(error("this reads a variable that was never given a value")),
            Meaning::Scalable => Err(error("this takes a scalable size for a fixed one")),
            _ => Ok(self.raw()),
        }
    }

    pub fn to(self, kind: IntKind) -> Self {
        Self::new(kind, self.raw()).meaning(self.meaning)
    }

    pub(crate) fn unary(self, operator: &str) -> Result<Self> {
        let (value, kind) = (self.get()?, self.kind.promoted());
        match operator {
            "-" => Self::exactly(kind, -value),
            "~" => Ok(Self::new(kind, !value)),
            _ => Ok(Self::new(kind, value)),
        }
    }

    pub(crate) fn binary(self, operator: &str, other: Self) -> Result<Self> {
        let is_scalable = [self, other].map(|it| it.meaning == Meaning::Scalable);
        if is_scalable.contains(&true) && matches!(operator, "==" | "!=") {
            let is_same = is_scalable == [true; 2] && self.bits == other.bits;
            return Ok(Self::new(IntKind::BOOL, (is_same == (operator == "==")).into()));
        }
        if matches!(operator, "<<" | ">>") {
            return self.shifted(operator, other.get()?);
        }
        let kind = self.kind.common(other.kind);
        let (a, b) = (self.to(kind).get()?, other.to(kind).get()?);
        let truth = |holds: bool| Ok(Self::new(IntKind::BOOL, holds.into()));
        match operator {
            "+" => Self::exactly(kind, a + b),
            "-" => Self::exactly(kind, a - b),
            "*" => Self::exactly(kind, a.wrapping_mul(b)),
            "/" | "%" if b == 0 => Err(error("this divides by zero")),
            "/" => Self::exactly(kind, a / b),
            "%" => Self::exactly(kind, a / b).map(|_| Self::new(kind, a % b)),
            "&" => Ok(Self::new(kind, a & b)),
            "|" => Ok(Self::new(kind, a | b)),
            "^" => Ok(Self::new(kind, a ^ b)),
            "==" => truth(a == b),
            "!=" => truth(a != b),
            "<" => truth(a < b),
            "<=" => truth(a <= b),
            ">" => truth(a > b),
            _ => truth(a >= b),
        }
    }

    fn shifted(self, operator: &str, amount: i128) -> Result<Self> {
        let (value, kind) = (self.get()?, self.kind.promoted());
        require((0..kind.bits.into()).contains(&amount), || {
            format!("this shifts a {}-bit integer by {amount}, which is undefined", kind.bits)
        })?;
        Ok(Self::new(kind, if operator == "<<" { value << amount } else { value >> amount }))
    }

    /// An unsigned result wraps, and a signed one must fit.
    fn exactly(kind: IntKind, value: i128) -> Result<Self> {
        require(!kind.is_signed || kind.holds(value), || {
            format!("{value} overflows a signed {}-bit integer, which is undefined", kind.bits)
        })?;
        Ok(Self::new(kind, value))
    }

    /// Opcodes count from 1, since code uses 0 for none. The numbers are not LLVM's.
    pub(crate) fn of_opcode(opcode: Opcode) -> Self {
        Self::new(IntKind::UNSIGNED, opcode as i128 + 1).meaning(Meaning::Opcode)
    }

    pub(crate) fn opcode(self) -> Option<Opcode> {
        let index = usize::try_from(self.raw() - 1).ok()?;
        Opcode::ALL.get(index).copied().filter(|_| self.meaning == Meaning::Opcode)
    }

    pub(crate) fn of_predicate(predicate: Predicate) -> Self {
        let gap = FIRST_INTEGER_PREDICATE - Predicate::Eq as usize;
        let number = predicate as usize + if predicate.is_float() { 0 } else { gap };
        Self::new(IntKind::UNSIGNED, number as i128).meaning(Meaning::Predicate)
    }

    pub(crate) fn predicate(self) -> Option<Predicate> {
        Predicate::ALL.into_iter().find(|&it| Self::of_predicate(it).raw() == self.raw())
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.meaning, self.opcode(), self.predicate()) {
            (Meaning::Unset, ..) => f.write_str("unset"),
            _ if self.kind == IntKind::BOOL => write!(f, "{}", self.bits != 0),
            (Meaning::Scalable, ..) => write!(f, "vscale x {}", self.raw()),
            (_, Some(opcode), _) => f.write_str(opcode.name()),
            (Meaning::Predicate, _, Some(predicate)) => f.write_str(predicate.name()),
            _ => write!(f, "{}", self.raw()),
        }
    }
}
