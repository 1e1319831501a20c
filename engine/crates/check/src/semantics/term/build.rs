//! The vocabulary in which meanings are written.

use std::ops;

use gisel_mir::num::Int;

use super::{Op, Term};

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident;)*) => {$(
        impl ops::$trait for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(Op::$op, other)
            }
        }
    )*};
}

operators! {
    BitAnd bitand And; BitOr bitor Or; BitXor bitxor Xor;
    Add add Add; Sub sub Sub; Mul mul Mul; Div div Udiv; Rem rem Urem;
    Shl shl Shl; Shr shr Lshr;
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.terms.apply(Op::Not, &[self], self.width())
    }
}

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.like(0) - self
    }
}

/// Arithmetic. The operators `/`, `%` and `>>` are unsigned.
impl Term<'_> {
    /// A second operand of another width is resized, so that no ill-typed input can panic.
    fn binary(self, op: Op, other: Self) -> Self {
        let width = if matches!(op, Op::Eq | Op::Ult) { 1 } else { self.width() };
        self.terms.apply(op, &[self, other.zext(self.width())], width)
    }

    /// A constant of the same width.
    pub fn like(self, value: i128) -> Self {
        self.terms.int(self.width(), value)
    }

    pub fn ashr(self, amount: Self) -> Self {
        self.binary(Op::Ashr, amount)
    }

    pub fn abs(self) -> Self {
        self.sign().pick(-self, self)
    }

    /// The quotient and the remainder.
    pub fn divide(self, divisor: Self, signed: bool) -> (Self, Self) {
        if !signed {
            return (self / divisor, self % divisor);
        }
        let (quotient, remainder) = self.abs().divide(divisor.abs(), false);
        (
            (self.sign() ^ divisor.sign()).pick(-quotient, quotient),
            self.sign().pick(-remainder, remainder),
        )
    }

    pub fn smaller(self, other: Self, signed: bool) -> Self {
        self.less(other, signed).pick(self, other)
    }

    pub fn larger(self, other: Self, signed: bool) -> Self {
        self.less(other, signed).pick(other, self)
    }

    /// This signed value in `width` bits, clamped to their signed or unsigned range.
    pub fn saturate(self, width: u32, signed: bool) -> Self {
        let (least, most) = match signed {
            true => (Int::signed_min(width), Int::signed_max(width)),
            false => (Int::zero(width), Int::all_ones(width)),
        };
        let bound = self.sign().pick(self.terms.constant(least), self.terms.constant(most));
        self.fits(width, signed).pick(self.zext(width), bound)
    }

    pub fn count_ones(self) -> Self {
        if self.width() == 1 {
            return self;
        }
        let ((low, high), width) = (self.halves(1), self.count_width());
        low.count_ones().zext(width) + high.count_ones()
    }

    /// The zeros at the top, or else at the bottom.
    pub fn count_zeros(self, leading: bool) -> Self {
        if self.width() == 1 {
            return !self;
        }
        let ((low, high), width) = (self.halves(1), self.count_width());
        let (near, far) = if leading { (high, low) } else { (low, high) };
        let through =
            far.count_zeros(leading).zext(width) + self.terms.int(32, near.width().into());
        near.is_zero().pick(through, near.count_zeros(leading))
    }

    fn count_width(self) -> u32 {
        self.width().ilog2() + 1
    }
}

/// Conditions.
impl Term<'_> {
    pub fn equals(self, other: Self) -> Self {
        self.binary(Op::Eq, other)
    }

    pub fn is_zero(self) -> Self {
        self.equals(self.like(0))
    }

    pub fn less(self, other: Self, signed: bool) -> Self {
        let below = self.binary(Op::Ult, other);
        if signed { below ^ self.sign() ^ other.sign() } else { below }
    }

    /// Whether it is less than `bound`, which need not fit its width.
    pub fn below(self, bound: u32) -> Self {
        let wide = self.zext(self.width().max(32));
        wide.less(wide.like(bound.into()), false)
    }

    pub fn sign(self) -> Self {
        self.bit(self.width() - 1)
    }

    /// Whether it survives being cut to `width` bits and extended again.
    pub fn fits(self, width: u32, signed: bool) -> Self {
        self.zext(width).extend(self.width(), signed).equals(self)
    }

    /// `yes` if this condition holds, and otherwise `no`.
    pub fn pick(self, yes: Self, no: Self) -> Self {
        self.terms.apply(Op::Ite, &[self, yes, no.zext(yes.width())], yes.width())
    }
}

/// Moving bits.
impl<'t> Term<'t> {
    pub fn bit(self, index: u32) -> Self {
        self.extract(index, 1)
    }

    /// The `width` bits from `offset` up. Past the top there are zeros.
    pub fn extract(self, offset: u32, width: u32) -> Self {
        let whole = self.zext(self.width().max(offset + width));
        self.terms.apply(Op::Extract(offset), &[whole], width)
    }

    /// This, with `high` above it.
    pub fn concat(self, high: Self) -> Self {
        self.terms.apply(Op::Concat, &[self, high], self.width() + high.width())
    }

    /// Joins parts, lowest first.
    pub fn join(parts: &[Self]) -> Option<Self> {
        let (low, high) = parts.split_at(parts.len() / 2);
        match parts {
            [] | [_] => parts.first().copied(),
            _ => Some(Self::join(low)?.concat(Self::join(high)?)),
        }
    }

    /// Zero-extends or truncates.
    pub fn zext(self, width: u32) -> Self {
        match width.checked_sub(self.width()) {
            Some(0) => self,
            Some(more) => self.concat(self.terms.int(more, 0)),
            None => self.extract(0, width),
        }
    }

    /// Extends or truncates.
    pub fn extend(self, width: u32, signed: bool) -> Self {
        if signed && width > self.width() {
            self.terms.apply(Op::Sext, &[self], width)
        } else {
            self.zext(width)
        }
    }

    /// Reverses the order of its groups of `group` bits.
    pub fn reverse(self, group: u32) -> Self {
        if self.width() < 2 * group {
            return self;
        }
        let (low, high) = self.halves(group);
        high.reverse(group).concat(low.reverse(group))
    }

    fn halves(self, group: u32) -> (Self, Self) {
        let half = self.width() / group / 2 * group;
        (self.extract(0, half), self.extract(half, self.width() - half))
    }

    /// `self - other`, in which a term that both add a constant to cancels.
    pub fn distance_from(self, other: Self) -> Self {
        let ((ours, added), (theirs, taken)) = (self.split_offset(), other.split_offset());
        let zero = self.like(0);
        ours.unwrap_or(zero) - theirs.unwrap_or(zero) + self.terms.constant(added - taken)
    }

    /// The same value as a term plus a constant. The term is `None` if it is all constant.
    pub fn split_offset(self) -> (Option<Self>, Int) {
        if let Some(value) = self.as_int() {
            return (None, value);
        }
        if let (Op::Add, &[a, b]) = (self.op(), &self.args()[..]) {
            for (base, offset) in [(a, b), (b, a)] {
                if let Some(offset) = offset.as_int() {
                    return (Some(base), offset);
                }
            }
        }
        (Some(self), Int::zero(self.width()))
    }
}
