//! C++'s integers on a 64-bit host: promotions, conversions, and what is undefined.
//!
//! Every operation on them is [`Integer::to`], [`Integer::unary`] or [`Integer::binary`].

use std::fmt;

use gisel_mir::mir::{Opcode, Predicate};
use gisel_mir::num::Int;
use gisel_mir::num::formula::Formula;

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
    /// That of as many bits as its kind has.
    formula: Option<Formula>,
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

/// `None` is a division by zero.
type Operation = fn(&Int, &Int) -> Option<Int>;

/// LLVM's number for `ICMP_EQ`.
const FIRST_INTEGER_PREDICATE: usize = 32;

impl Integer {
    /// `value`, wrapped to the kind.
    pub fn new(kind: IntKind, value: i128) -> Self {
        let wrapped = match kind {
            IntKind::BOOL => i128::from(value != 0),
            _ => (value.wrapping_sub(kind.min()) & ((1 << kind.bits) - 1)) + kind.min(),
        };
        Self { bits: wrapped as u64, formula: None, kind, meaning: Meaning::Plain }
    }

    /// The low bits of `value`, which has at least as many as the kind.
    pub fn of_int(kind: IntKind, value: &Int) -> Self {
        if kind == IntKind::BOOL {
            return Self::of_truth(!value.is_zero());
        }
        let value = value.trunc(kind.bits.into());
        Self { formula: value.formula(), ..Self::new(kind, value.untraced().low_u128() as i128) }
    }

    fn of_truth(holds: bool) -> Self {
        Self::new(IntKind::BOOL, holds.into())
    }

    pub(crate) fn meaning(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    fn as_int(self) -> Int {
        Int::new(self.kind.bits.into(), self.bits.into()).with_formula(self.formula)
    }

    /// The number, whatever it stands for.
    pub(crate) fn raw(self) -> i128 {
        self.as_int().extended(128, self.kind.is_signed).low_u128() as i128
    }

    /// Its bits. Unlike [`Self::get`], this keeps an unknown number unknown.
    pub(crate) fn bits(self) -> Result<Int> {
        match self.meaning {
            Meaning::Unset => Err(error("this reads a variable that was never given a value")),
            Meaning::Scalable => Err(error("this takes a scalable size for a fixed one")),
            _ => Ok(self.as_int()),
        }
    }

    pub fn get(self) -> Result<i128> {
        self.bits().map(|_| self.raw())
    }

    pub fn to(self, kind: IntKind) -> Self {
        if kind == self.kind {
            return self;
        }
        Self::of_int(kind, &self.as_int().extended(64, self.kind.is_signed)).meaning(self.meaning)
    }

    pub(crate) fn unary(self, operator: &str) -> Result<Self> {
        let kind = self.kind.promoted();
        let value = self.to(kind).bits()?;
        match operator {
            "-" => Self::exactly(kind, &value, &value, |value, _| Some(-value)),
            "~" => Ok(Self::of_int(kind, &!value)),
            _ => Ok(Self::of_int(kind, &value)),
        }
    }

    pub(crate) fn binary(self, operator: &str, other: Self) -> Result<Self> {
        let is_scalable = [self, other].map(|it| it.meaning == Meaning::Scalable);
        if is_scalable.contains(&true) && matches!(operator, "==" | "!=") {
            let is_same = is_scalable == [true; 2] && self.bits == other.bits;
            return Ok(Self::of_truth(is_same == (operator == "==")));
        }
        if matches!(operator, "<<" | ">>") {
            return self.shifted(operator, other);
        }
        let kind = self.kind.common(other.kind);
        let (a, b) = (&self.to(kind).bits()?, &other.to(kind).bits()?);
        let exactly = |operate| Self::exactly(kind, a, b, operate);
        let truth = |holds: bool| Ok(Self::of_truth(holds));
        match operator {
            "+" => exactly(|a, b| Some(a + b)),
            "-" => exactly(|a, b| Some(a - b)),
            "*" => exactly(|a, b| Some(a * b)),
            "/" if kind.is_signed => exactly(Int::sdiv),
            "%" if kind.is_signed => exactly(Int::sdiv).and_then(|_| exactly(Int::srem)),
            "/" => exactly(Int::udiv),
            "%" => exactly(Int::urem),
            "&" => Ok(Self::of_int(kind, &(a & b))),
            "|" => Ok(Self::of_int(kind, &(a | b))),
            "^" => Ok(Self::of_int(kind, &(a ^ b))),
            "==" => truth(a == b),
            "!=" => truth(a != b),
            "<" => truth(a.is_less(b, kind.is_signed)),
            "<=" => truth(!b.is_less(a, kind.is_signed)),
            ">" => truth(b.is_less(a, kind.is_signed)),
            _ => truth(!a.is_less(b, kind.is_signed)),
        }
    }

    fn shifted(self, operator: &str, by: Self) -> Result<Self> {
        let kind = self.kind.promoted();
        let (value, amount) = (self.to(kind).bits()?, by.to(IntKind::UINT64).bits()?);
        require(amount.is_less(&Int::new(64, kind.bits.into()), false), || {
            format!("this shifts a {}-bit integer by {by}, which is undefined", kind.bits)
        })?;
        let shifted = match operator {
            "<<" => value.shl_by(&amount),
            _ if kind.is_signed => value.ashr_by(&amount),
            _ => value.lshr_by(&amount),
        };
        Ok(Self::of_int(kind, &shifted))
    }

    /// An unsigned result wraps, and a signed one must fit.
    fn exactly(kind: IntKind, a: &Int, b: &Int, operate: Operation) -> Result<Self> {
        let width = u32::from(kind.bits);
        let room = if kind.is_signed { 2 * width } else { width };
        let value = operate(&a.sext(room), &b.sext(room));
        let value = value.ok_or_else(|| error("this divides by zero"))?;
        require(value.fits(width, true), || {
            format!("{value} overflows a signed {width}-bit integer, which is undefined")
        })?;
        Ok(Self::of_int(kind, &value))
    }

    /// Opcodes count from 1, since code uses 0 for none. The numbers are not LLVM's.
    pub(crate) fn of_opcode(opcode: Opcode) -> Self {
        Self::new(IntKind::UNSIGNED, opcode as i128 + 1).meaning(Meaning::Opcode)
    }

    pub(crate) fn opcode(self) -> Option<Opcode> {
        let number = (self.meaning == Meaning::Opcode).then(|| self.raw())?;
        Opcode::ALL.get(usize::try_from(number - 1).ok()?).copied()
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
        let it = Self { formula: None, ..*self };
        match (it.meaning, it.opcode(), it.predicate()) {
            (Meaning::Unset, ..) => f.write_str("unset"),
            _ if it.kind == IntKind::BOOL => write!(f, "{}", it.bits != 0),
            (Meaning::Scalable, ..) => write!(f, "vscale x {}", it.raw()),
            (_, Some(opcode), _) => f.write_str(opcode.name()),
            (Meaning::Predicate, _, Some(predicate)) => f.write_str(predicate.name()),
            _ => write!(f, "{}", it.raw()),
        }
    }
}
