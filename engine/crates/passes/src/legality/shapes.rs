//! The lines that change the width of a type or its lanes. Built-in tables and the user's chains
//! share them.

use gisel_mir::mir::Ty;
use gisel_mir::mir::ty::{F16, F32};

use super::code::Coder;
use super::rules::listed;
use super::{Action, Rules, Size, Test};

/// Lines that change the width of a scalar, or of a vector's elements.
impl Rules<'_> {
    pub fn min_scalar(&mut self, index: usize, least: Ty) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || {
                (ty.is_scalar() && ty.bits() < least.bits())
                    .then(|| Action::Widen(index, ty.with_element_bits(least.bits())))
            },
            || format!("widen type {index} to {least} if it is a narrower scalar"),
            |it| it.call("minScalar", format!("{index}, {}", it.name(least))),
        )
    }

    pub fn max_scalar(&mut self, index: usize, most: Ty) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || {
                (ty.is_scalar() && ty.bits() > most.bits())
                    .then(|| Action::Narrow(index, ty.with_element_bits(most.bits())))
            },
            || format!("narrow type {index} to {most} if it is a wider scalar"),
            |it| format!(".maxScalar({index}, {})", it.name(most)),
        )
    }

    pub fn clamp_scalar(&mut self, index: usize, least: Ty, most: Ty) -> &mut Self {
        self.both(
            |it| it.min_scalar(index, least),
            |it| it.max_scalar(index, most),
            |it| it.call("clampScalar", format!("{index}, {}, {}", it.name(least), it.name(most))),
        )
    }

    /// Widens a scalar that is not a power of two, to one that has at least `least` bits.
    pub fn scalar_to_pow2(&mut self, index: usize, least: u32) -> &mut Self {
        let ty = self.ty(index);
        let is_odd = ty.is_scalar() && !ty.bits().is_power_of_two();
        self.line(
            || is_odd.then(|| to_pow2(index, ty, least)),
            || format!("widen type {index} to {} if it is a scalar of another width", pow2(least)),
            |_| format!(".widenScalarToNextPow2({})", from_size(index, least)),
        )
    }

    /// As [`Self::scalar_to_pow2`], for vectors too.
    pub fn element_to_pow2(&mut self, index: usize, least: u32) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || (!ty.element_bits().is_power_of_two()).then(|| to_pow2(index, ty, least)),
            || {
                format!(
                    "widen the elements of type {index} to {} if they are no power of two",
                    pow2(least)
                )
            },
            |_| format!(".widenScalarOrEltToNextPow2({})", from_size(index, least)),
        )
    }

    /// As [`Self::element_to_pow2`], and also for a power of two below `least`.
    pub fn element_to_pow2_from(&mut self, index: usize, least: u32) -> &mut Self {
        let ty = self.ty(index);
        let fits = ty.element_bits().is_power_of_two() && ty.element_bits() >= least;
        self.line(
            || (!fits).then(|| to_pow2(index, ty, least)),
            || format!("widen the elements of type {index} to {}", pow2(least)),
            |_| format!(".widenScalarOrEltToNextPow2OrMinSize({index}, {least})"),
        )
    }

    pub fn min_element(&mut self, index: usize, least: Ty) -> &mut Self {
        self.min_element_if("", Test::All(&[]), index, least)
    }

    pub fn min_element_if(
        &mut self,
        reason: &str,
        test: Test,
        index: usize,
        least: Ty,
    ) -> &mut Self {
        let (ty, query, subtarget) = (self.ty(index), self.query, self.subtarget);
        let joint = if reason.is_empty() { "" } else { " if " };
        self.line(
            || {
                (ty.element_bits() < least.bits() && test.holds(query, subtarget))
                    .then(|| Action::Widen(index, ty.with_element_bits(least.bits())))
            },
            || format!("widen the elements of type {index} to at least {least}{joint}{reason}"),
            |it| match format!("{index}, {}", it.name(least)) {
                rest if reason.is_empty() && it.guard.is_none() => {
                    format!(".minScalarOrElt({rest})")
                }
                rest => it.with_predicate("minScalarOrEltIf", test, Some(rest)),
            },
        )
    }

    /// Widens the elements of a short vector until it fills `bits`.
    pub fn min_vector_bits(&mut self, index: usize, bits: u32) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || {
                let wider = ty.with_element_bits(bits / ty.lanes());
                // Three halves would become floats of 21 bits.
                let wider = if ty.element().is_exactly(F16) { ty.with_element(F32) } else { wider };
                (ty.is_fixed_vector() && ty.bits() < bits).then_some(Action::Widen(index, wider))
            },
            || format!("widen the elements of type {index} if it is a vector under {bits} bits"),
            |_| format!(".widenVectorEltsToVectorMinSize({index}, {bits})"),
        )
    }
}

/// Lines that change how many elements a vector has.
impl Rules<'_> {
    pub fn lanes_to_pow2(&mut self, index: usize) -> &mut Self {
        let ty = self.ty(index);
        let is_odd = ty.is_fixed_vector() && !ty.lanes().is_power_of_two();
        self.line(
            || {
                is_odd.then(|| {
                    Action::MoreElements(index, ty.with_lanes(ty.lanes().next_power_of_two()))
                })
            },
            || format!("add elements to type {index} until their number is a power of two"),
            |_| format!(".moreElementsToNextPow2({index})"),
        )
    }

    /// Pads a vector that has the elements of one of `least`, and fewer.
    pub fn min_lanes(&mut self, index: usize, least: &[Ty]) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || {
                with_elements_of(ty, least)
                    .filter(|it| ty.lanes() < it.lanes())
                    .map(|it| Action::MoreElements(index, it))
            },
            || format!("add elements to type {index} to reach {}", listed(least, Ty::untyped)),
            |it| for_each_element(it, "clampMinNumElements", index, least),
        )
    }

    /// Splits a vector that has the elements of one of `most`, and more.
    pub fn max_lanes(&mut self, index: usize, most: &[Ty]) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || {
                with_elements_of(ty, most)
                    .filter(|it| ty.lanes() > it.lanes())
                    .map(|it| Action::FewerElements(index, it))
            },
            || format!("split type {index} if it is longer than {}", listed(most, Ty::untyped)),
            |it| for_each_element(it, "clampMaxNumElements", index, most),
        )
    }

    pub fn clamp_lanes(&mut self, index: usize, least: &[Ty], most: &[Ty]) -> &mut Self {
        self.both(
            |it| it.min_lanes(index, least),
            |it| it.max_lanes(index, most),
            |it| clamps(it, index, least, most),
        )
    }

    pub fn scalarize(&mut self, index: usize) -> &mut Self {
        self.scalarize_if("it is a vector", Test::All(&[]), index)
    }

    /// Scalarizes a vector whose elements have more than `bits`.
    pub fn scalarize_above(&mut self, index: usize, bits: u32) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || {
                (ty.is_vector() && ty.element_bits() > bits)
                    .then(|| Action::FewerElements(index, ty.element()))
            },
            || format!("scalarize type {index} if its elements are wider than {bits} bits"),
            |it| {
                let test = Test::Less(Size::N(bits), Size::ElementBits(index));
                it.with_predicate("scalarizeIf", test, Some(index.to_string()))
            },
        )
    }

    pub fn scalarize_if(&mut self, reason: &str, test: Test, index: usize) -> &mut Self {
        let (ty, query, subtarget) = (self.ty(index), self.query, self.subtarget);
        self.line(
            || {
                (ty.is_vector() && test.holds(query, subtarget))
                    .then(|| Action::FewerElements(index, ty.element()))
            },
            || format!("scalarize type {index} if {reason}"),
            |it| match test {
                Test::All([]) => format!(".scalarize({index})"),
                _ => it.with_predicate("scalarizeIf", test, Some(index.to_string())),
            },
        )
    }
}

/// `ty` with the lanes of the one in `list` that has its elements.
fn with_elements_of(ty: Ty, list: &[Ty]) -> Option<Ty> {
    let found = list.iter().find(|it| it.element() == ty.element());
    Some(ty.with_lanes(found.filter(|_| ty.is_fixed_vector())?.lanes()))
}

fn to_pow2(index: usize, ty: Ty, least: u32) -> Action {
    Action::Widen(index, ty.with_element_bits(ty.element_bits().next_power_of_two().max(least)))
}

fn pow2(least: u32) -> String {
    match least {
        0 => "a power of two".into(),
        _ => format!("a power of two from {least} up"),
    }
}

/// A call of `method` for each vector of a list.
fn for_each_element(coder: &Coder, method: &str, index: usize, list: &[Ty]) -> String {
    let call =
        |ty: &Ty| format!(".{method}({index}, {}, {})", coder.name(ty.element()), ty.lanes());
    Vec::from_iter(list.iter().map(call)).join("\n")
}

/// `clampNumElements` for each element that both lists have, and a call of its own for the others.
fn clamps(coder: &Coder, index: usize, least: &[Ty], most: &[Ty]) -> String {
    let partner =
        |list: &[Ty], of: &Ty| list.iter().copied().find(|it| it.element() == of.element());
    let lower = least.iter().map(|low| match partner(most, low) {
        Some(high) => {
            format!(".clampNumElements({index}, {}, {})", coder.name(*low), coder.name(high))
        }
        None => for_each_element(coder, "clampMinNumElements", index, &[*low]),
    });
    let others = most.iter().filter(|high| partner(least, high).is_none());
    let upper = others.map(|&high| for_each_element(coder, "clampMaxNumElements", index, &[high]));
    Vec::from_iter(lower.chain(upper)).join("\n")
}

/// The arguments of a method whose least size is optional.
fn from_size(index: usize, least: u32) -> String {
    if least == 0 { index.to_string() } else { format!("{index}, {least}") }
}
