//! Runs of consecutive integers, which may wrap around, and the comparisons that test for them.

use gisel_mir::mir::Predicate::{self, *};
use gisel_mir::num::Int;

#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub start: Int,
    /// Two bits wider than the values, so that it can count all of them and be added to.
    len: Int,
}

impl Range {
    /// The `x` for which `x predicate c` holds.
    pub fn satisfying(predicate: Predicate, c: &Int) -> Self {
        let width = c.width();
        let least = if predicate.is_signed() { Int::signed_min(width) } else { Int::zero(width) };
        let (below, one) = ((c - &least).zext(width + 2), Int::one(width + 2));
        match predicate {
            Eq => Self { start: c.clone(), len: one },
            Ult | Slt => Self { start: least, len: below },
            Ule | Sle => Self { start: least, len: below + one },
            _ => Self::satisfying(predicate.inverse(), c).complement(),
        }
    }

    fn all(&self) -> Int {
        Int::one_bit(self.len.width(), self.start.width())
    }

    fn end(&self) -> Int {
        &self.start + self.len.trunc(self.start.width())
    }

    fn last(&self) -> Int {
        self.end() - Int::one(self.start.width())
    }

    pub fn complement(&self) -> Self {
        Self { start: self.end(), len: self.all() - &self.len }
    }

    /// The `x` for which `x + offset` is in this range.
    pub fn before_adding(self, offset: &Int) -> Self {
        Self { start: self.start - offset, ..self }
    }

    /// The values of both, if they are one run.
    pub fn union(&self, other: &Self) -> Option<Self> {
        let continued = |first: &Self, second: &Self| {
            let gap = (&second.start - &first.start).zext(first.len.width());
            let len = if second.len.is_zero() { first.len.clone() } else { &gap + &second.len };
            let touches = second.len.is_zero() || gap.unsigned_cmp(&first.len).is_le();
            touches.then(|| Self {
                start: first.start.clone(),
                len: len.umax(&first.len).umin(&first.all()),
            })
        };
        continued(self, other).or_else(|| continued(other, self))
    }

    /// The lower range and the one bit in which the two differ, if clearing it maps one onto it.
    pub fn twin_but_for_a_bit(&self, other: &Self) -> Option<(Self, Int)> {
        let wraps = |range: &Self| range.last().unsigned_cmp(&range.start).is_lt();
        let bit = &self.start ^ &other.start;
        let are_twins = bit.exact_log2().is_some()
            && self.len == other.len
            && bit == self.last() ^ other.last();
        let lower = if self.start.unsigned_cmp(&other.start).is_lt() { self } else { other };
        (are_twins && !wraps(self) && !wraps(other)).then(|| (lower.clone(), bit))
    }

    /// `(predicate, offset, c)` such that `x + offset predicate c` tests for this range.
    pub fn as_comparison(&self) -> (Predicate, Int, Int) {
        let (start, end, zero) = (self.start.clone(), self.end(), Int::zero(self.start.width()));
        let (predicate, c) = match () {
            () if self.len.is_zero() => (Ult, zero.clone()),
            () if self.len == self.all() => (Uge, zero.clone()),
            () if self.len.is_one() => (Eq, start),
            () if self.complement().len.is_one() => (Ne, end),
            () if start.is_signed_min() => (Slt, end),
            () if start.is_zero() => (Ult, end),
            () if end.is_signed_min() => (Sge, start),
            () if end.is_zero() => (Uge, start),
            () => return (Ult, -&start, end - start),
        };
        (predicate, zero, c)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_union_tests_for_either_comparison() {
        let values = || (0..8).map(|value| Int::new(3, value));
        let predicates = || Predicate::ALL.into_iter().filter(|it| !it.is_float());
        let tests = || predicates().flat_map(|predicate| values().map(move |c| (predicate, c)));
        for ((p, c), (q, d)) in tests().flat_map(|a| tests().map(move |b| (a.clone(), b))) {
            let Some(union) = Range::satisfying(p, &c).union(&Range::satisfying(q, &d)) else {
                continue;
            };
            let (predicate, offset, bound) = union.as_comparison();
            for x in values() {
                let either = p.holds_for_ints(&x, &c) || q.holds_for_ints(&x, &d);
                assert_eq!(predicate.holds_for_ints(&(&x + &offset), &bound), either);
            }
        }
    }
}
