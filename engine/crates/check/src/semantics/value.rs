//! What a register holds: lanes of bits, each of which may be poison.

use gisel_mir::mir::{Flags, Ty};

use super::term::{Op, Taint, Term, Terms};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lane<'t> {
    pub bits: Term<'t>,
    pub poison: Term<'t>,
    /// Which of [`LICENCES`] the operations behind it had, a bit for each. `None` for none.
    pub licences: Option<Term<'t>>,
}

/// The flags that allow a later rewrite to change a value.
pub const LICENCES: [Flags; 4] = [Flags::REASSOC, Flags::ARCP, Flags::CONTRACT, Flags::AFN];

/// A scalar has one lane. No value has none.
pub type Value<'t> = Vec<Lane<'t>>;

impl<'t> Lane<'t> {
    pub fn defined(bits: Term<'t>) -> Self {
        Self::new(bits, bits.terms.truth(false))
    }

    pub fn new(bits: Term<'t>, poison: Term<'t>) -> Self {
        Self { bits, poison, licences: None }
    }

    /// `bits`, with the poison and the licences of all that they were computed from.
    pub fn made_from(bits: Term<'t>, sources: impl IntoIterator<Item = Self>) -> Self {
        let inherit =
            |lane: Self, source: Self| lane.poisoned_if(source.poison).licensed(source.licences);
        sources.into_iter().fold(Self::defined(bits), inherit)
    }

    pub fn licensed(self, more: Option<Term<'t>>) -> Self {
        Self { licences: self.licences.into_iter().chain(more).reduce(|a, b| a | b), ..self }
    }

    /// Whether it is undef itself, and not only computed from it.
    pub fn is_undef(self) -> bool {
        let is_slice = matches!(self.bits.op(), Op::Var(_) | Op::Extract(_))
            && self.bits.args().iter().all(|it| it.as_var().is_some());
        is_slice && self.bits.has(Taint::UNDEF) && self.poison.is_never()
    }

    /// [`Self::licences`], with zero for none.
    pub fn licence_bits(self) -> Term<'t> {
        self.licences.unwrap_or_else(|| self.bits.terms.int(LICENCES.len() as u32, 0))
    }

    pub fn poison(terms: &'t Terms, width: u32) -> Self {
        Self::new(terms.int(width, 0), terms.truth(true))
    }

    pub fn has(self, taint: Taint) -> bool {
        self.bits.has(taint) || self.poison.has(taint)
    }

    pub fn map(self, change: impl FnOnce(Term<'t>) -> Term<'t>) -> Self {
        Self { bits: change(self.bits), ..self }
    }

    pub fn poisoned_if(self, condition: Term<'t>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    /// What is there after a device or another thread has flipped these bits.
    pub fn changed_by(self, flipped: Term<'t>) -> Self {
        Self { bits: self.bits ^ flipped, poison: self.poison & flipped.is_zero(), ..self }
    }

    /// `yes` if `condition` holds, and otherwise `no`. The other one's poison does not matter.
    pub fn pick(condition: Term<'t>, yes: Self, no: Self) -> Self {
        Self {
            bits: condition.pick(yes.bits, no.bits),
            poison: condition.pick(yes.poison, no.poison),
            licences: (yes.licences.or(no.licences))
                .map(|_| condition.pick(yes.licence_bits(), no.licence_bits())),
        }
    }

    /// Whether `new` may stand where this stood.
    pub fn allows(self, new: Self) -> Term<'t> {
        self.poison | !new.poison & self.bits.equals(new.bits)
    }
}

/// The licences among `flags`, as [`Lane::licences`] holds them.
pub fn licences_in(terms: &Terms, flags: Flags) -> Option<Term<'_>> {
    let bits = LICENCES.iter().zip(0..).filter(|(flag, _)| flags.contains(**flag));
    let bits: i128 = bits.map(|(_, position)| 1 << position).sum();
    (bits != 0).then(|| terms.int(LICENCES.len() as u32, bits))
}

pub fn total_bits(lanes: &[Lane]) -> u32 {
    lanes.iter().map(|lane| lane.bits.width()).sum()
}

/// Lays `lanes` end to end and cuts `count` lanes of `width` bits, starting at bit `offset`.
/// Each is poison if any that it overlaps is. `None` if the bits run out.
pub fn recut<'t>(lanes: &[Lane<'t>], mut offset: u32, count: u32, width: u32) -> Option<Value<'t>> {
    let mut rest = lanes;
    let mut cut = || {
        let (mut parts, mut sources, mut missing) = (Vec::new(), Vec::new(), width);
        while missing > 0 {
            let lane = rest.first()?;
            let Some(left @ 1..) = lane.bits.width().checked_sub(offset) else {
                (rest, offset) = (&rest[1..], offset - lane.bits.width());
                continue;
            };
            let taken = left.min(missing);
            parts.push(lane.bits.extract(offset, taken));
            sources.push(*lane);
            (offset, missing) = (offset + taken, missing - taken);
        }
        Some(Lane::made_from(Term::join(&parts)?, sources))
    };
    (0..count).map(|_| cut()).collect()
}

/// The low `bits` of `lanes`, in the lanes that hold them.
pub fn low_part<'t>(lanes: &[Lane<'t>], bits: u32) -> Option<Value<'t>> {
    let mut left = bits;
    let kept = lanes.iter().map_while(|lane| {
        let width = lane.bits.width().min(left);
        left -= width;
        (width > 0).then(|| lane.map(|bits| bits.zext(width)))
    });
    Some(kept.collect()).filter(|_| left == 0)
}

/// The bits of `lanes`, cut where `pattern` is. `None` if they run out.
pub fn cut_like<'t>(lanes: &[Lane<'t>], pattern: &[Lane<'t>]) -> Option<Value<'t>> {
    let (mut cut, mut offset) = (Vec::new(), 0);
    for alike in pattern.chunk_by(|a, b| a.bits.width() == b.bits.width()) {
        cut.extend(recut(lanes, offset, alike.len() as u32, alike[0].bits.width())?);
        offset += total_bits(alike);
    }
    Some(cut)
}

/// The low bits of `lanes` as a value of type `ty`.
pub fn reshape<'t>(lanes: &[Lane<'t>], ty: Ty) -> Option<Value<'t>> {
    recut(lanes, 0, ty.lanes(), ty.element_bits())
}
