//! The conditions of `G_ICMP` and `G_FCMP`.

use std::cmp::Ordering;

use crate::num::{Float, Int};

/// A float predicate's number is the set of outcomes that make it true:
/// equal (1), greater (2), less (4) and unordered (8).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Predicate {
    FFalse, FOeq, FOgt, FOge, FOlt, FOle, FOne, FOrd,
    FUno, FUeq, FUgt, FUge, FUlt, FUle, FUne, FTrue,
    Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle,
}

use Predicate::*;

const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
const UNORDERED: u8 = 8;

impl Predicate {
    #[rustfmt::skip]
    pub const ALL: [Self; 26] = [
        FFalse, FOeq, FOgt, FOge, FOlt, FOle, FOne, FOrd,
        FUno, FUeq, FUgt, FUge, FUlt, FUle, FUne, FTrue,
        Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle,
    ];

    #[rustfmt::skip]
    pub fn name(self) -> &'static str {
        [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
            "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
            "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
        ][self as usize]
    }

    pub fn named(name: &str, float: bool) -> Option<Self> {
        let (floats, integers) = Self::ALL.split_at(Eq as usize);
        let family = if float { floats } else { integers };
        family.iter().copied().find(|it| it.name() == name)
    }

    pub fn is_float(self) -> bool {
        self as u8 <= FTrue as u8
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Eq | Ne)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Sgt | Sge | Slt | Sle)
    }

    /// The predicate that is true exactly when this one is false.
    pub fn inverse(self) -> Self {
        let all = if self.is_float() { 15 } else { EQUAL | GREATER | LESS };
        self.with_outcomes(self.outcomes() ^ all)
    }

    /// The predicate that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        let outcomes = self.outcomes();
        let mirrored = (outcomes & GREATER) << 1 | (outcomes & LESS) >> 1;
        self.with_outcomes(outcomes & (EQUAL | UNORDERED) | mirrored)
    }

    pub fn holds_for_ints(self, a: &Int, b: &Int) -> bool {
        let is_less = |a: &Int, b| a.is_less(b, self.is_signed());
        match self {
            Ult | Slt => is_less(a, b),
            Uge | Sge => !is_less(a, b),
            Ugt | Sgt => is_less(b, a),
            Ule | Sle => !is_less(b, a),
            _ => {
                let width = a.width().max(b.width());
                (a.zext(width) == b.zext(width)) == (self == Eq)
            }
        }
    }

    pub fn holds_for_floats(self, a: Float, b: Float) -> bool {
        self.accepts(a.compare(b))
    }

    /// Whether it is true of operands in this order, where `None` is unordered.
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        let outcome = match order {
            Some(Ordering::Equal) => EQUAL,
            Some(Ordering::Greater) => GREATER,
            Some(Ordering::Less) => LESS,
            None => UNORDERED,
        };
        self.outcomes() & outcome != 0
    }

    fn outcomes(self) -> u8 {
        match self {
            Eq => EQUAL,
            Ne => GREATER | LESS,
            Ugt | Sgt => GREATER,
            Uge | Sge => GREATER | EQUAL,
            Ult | Slt => LESS,
            Ule | Sle => LESS | EQUAL,
            float => float as u8,
        }
    }

    fn with_outcomes(self, outcomes: u8) -> Self {
        let same_family =
            |it: &Self| (it.is_float(), it.is_signed()) == (self.is_float(), self.is_signed());
        Self::ALL
            .into_iter()
            .filter(same_family)
            .find(|it| it.outcomes() == outcomes)
            .unwrap_or(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverse_and_swapped_keep_their_promises() {
        let orders = [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None];
        for predicate in Predicate::ALL {
            for order in orders.into_iter().filter(|order| predicate.is_float() || order.is_some())
            {
                let answer = predicate.accepts(order);
                assert_eq!(predicate.inverse().accepts(order), !answer);
                assert_eq!(predicate.swapped().accepts(order.map(Ordering::reverse)), answer);
            }
        }
    }
}
