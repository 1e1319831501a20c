//! What a register holds: lanes of bits, each of which may be poison.

use gisel_mir::mir::Ty;

use super::term::{Term, Terms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lane<'t> {
    pub bits: Term<'t>,
    pub poison: Term<'t>,
}

/// A scalar has one lane. No value has none.
pub type Value<'t> = Vec<Lane<'t>>;

impl<'t> Lane<'t> {
    pub fn defined(bits: Term<'t>) -> Self {
        Self { bits, poison: bits.terms.truth(false) }
    }

    pub fn poison(terms: &'t Terms, width: u32) -> Self {
        Self { bits: terms.int(width, 0), poison: terms.truth(true) }
    }

    pub fn map(self, change: impl FnOnce(Term<'t>) -> Term<'t>) -> Self {
        Self { bits: change(self.bits), ..self }
    }

    pub fn poisoned_if(self, condition: Term<'t>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    /// `yes` if `condition` holds, and otherwise `no`. The other one's poison does not matter.
    pub fn pick(condition: Term<'t>, yes: Self, no: Self) -> Self {
        Self {
            bits: condition.pick(yes.bits, no.bits),
            poison: condition.pick(yes.poison, no.poison),
        }
    }

    /// Whether `new` may stand where this stood.
    pub fn allows(self, new: Self) -> Term<'t> {
        self.poison | !new.poison & self.bits.equals(new.bits)
    }
}

pub fn total_bits(lanes: &[Lane]) -> u32 {
    lanes.iter().map(|lane| lane.bits.width()).sum()
}

/// Lays `lanes` end to end and cuts `count` lanes of `width` bits, starting at bit `offset`.
/// Each is poison if any that it overlaps is. `None` if the bits run out.
pub fn recut<'t>(lanes: &[Lane<'t>], mut offset: u32, count: u32, width: u32) -> Option<Value<'t>> {
    let mut rest = lanes;
    let mut cut = || {
        let (mut parts, mut missing) = (Vec::new(), width);
        let mut poison = rest.first()?.bits.terms.truth(false);
        while missing > 0 {
            let lane = rest.first()?;
            let Some(left @ 1..) = lane.bits.width().checked_sub(offset) else {
                (rest, offset) = (&rest[1..], offset - lane.bits.width());
                continue;
            };
            let taken = left.min(missing);
            parts.push(lane.bits.extract(offset, taken));
            poison = poison | lane.poison;
            (offset, missing) = (offset + taken, missing - taken);
        }
        Some(Lane { bits: Term::join(&parts)?, poison })
    };
    (0..count).map(|_| cut()).collect()
}

/// The low bits of `lanes` as a value of type `ty`.
pub fn reshape<'t>(lanes: &[Lane<'t>], ty: Ty) -> Option<Value<'t>> {
    recut(lanes, 0, ty.lanes(), ty.element_bits())
}
