//! The lines that a table is written in. The first line that holds for the query answers it.

use gisel_mir::config::{Feature, Release, Subtarget};
use gisel_mir::mir::Ty;
use gisel_mir::mir::ty::{F16, F32};

use super::{Action, Query};

/// A query on its way down one opcode's rules.
pub struct Rules<'a> {
    pub query: &'a Query,
    pub subtarget: &'a Subtarget,
    pub release: Release,
    answer: Option<Action>,
    /// Whether the next line is of another release.
    skips: bool,
    /// A feature that the next line depends on, and whether it must be on.
    guard: Option<(Feature, bool)>,
    /// `None` unless the lines are being written down.
    lines: Option<Vec<Line>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub answered: bool,
}

/// The first types of a query: one, or several in an array.
pub trait Signature {
    fn types(&self) -> &[Ty];
}

impl Signature for Ty {
    fn types(&self) -> &[Ty] {
        std::slice::from_ref(self)
    }
}

impl<const N: usize> Signature for [Ty; N] {
    fn types(&self) -> &[Ty] {
        self
    }
}

impl<'a> Rules<'a> {
    pub(super) fn new(
        query: &'a Query,
        subtarget: &'a Subtarget,
        release: Release,
        explaining: bool,
    ) -> Self {
        Self {
            query,
            subtarget,
            release,
            answer: None,
            skips: false,
            guard: None,
            lines: explaining.then(Vec::new),
        }
    }

    pub(super) fn finish(self) -> (Action, Vec<Line>) {
        (
            self.answer.unwrap_or(Action::Unsupported).in_release(self.release),
            self.lines.unwrap_or_default(),
        )
    }

    /// Marks the next line as one that `first` added.
    pub fn since(&mut self, first: Release) -> &mut Self {
        self.skips = self.release < first;
        self
    }

    /// Marks the next line as one that `last` was the last release to have.
    pub fn until(&mut self, last: Release) -> &mut Self {
        self.skips = self.release > last;
        self
    }

    /// Makes the next line hold only on targets with `feature`.
    pub fn with(&mut self, feature: Feature) -> &mut Self {
        self.guard = Some((feature, true));
        self
    }

    /// Makes the next line hold only on targets that lack `feature`.
    pub fn without(&mut self, feature: Feature) -> &mut Self {
        self.guard = Some((feature, false));
        self
    }

    #[inline]
    fn line(
        &mut self,
        test: impl FnOnce() -> Option<Action>,
        text: impl Fn() -> String,
    ) -> &mut Self {
        let guard = self.guard.take();
        if std::mem::take(&mut self.skips) {
            return self;
        }
        let is_open = self.answer.is_none();
        if is_open && guard.is_none_or(|(feature, on)| self.subtarget.has(feature) == on) {
            self.answer = test();
        }
        if self.lines.is_some() {
            self.write_down(&text, guard, is_open && self.answer.is_some());
        }
        self
    }

    #[cold]
    fn write_down(
        &mut self,
        text: &dyn Fn() -> String,
        guard: Option<(Feature, bool)>,
        answered: bool,
    ) {
        let mut text = text();
        if let Some((feature, on)) = guard {
            text = format!("{} {}: {text}", if on { "with" } else { "without" }, feature.name);
        }
        self.lines.get_or_insert_default().push(Line { text, answered });
    }

    fn ty(&self, index: usize) -> Ty {
        self.query.types[index]
    }

    /// Two lines that share their marks.
    fn both(
        &mut self,
        first: impl FnOnce(&mut Self) -> &mut Self,
        second: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let marks = (self.skips, self.guard);
        first(self);
        (self.skips, self.guard) = marks;
        second(self)
    }
}

/// Lines that name their action.
impl Rules<'_> {
    pub fn otherwise(&mut self, action: Action) -> &mut Self {
        self.line(|| Some(action), || format!("{} for any type", action.name()))
    }

    /// `reason` says in words what `holds` tests.
    pub fn when(&mut self, reason: &str, holds: bool, action: Action) -> &mut Self {
        let text = || match action.change() {
            Some((index, _)) => format!("{} (type {index}) if {reason}", action.name()),
            None => format!("{} if {reason}", action.name()),
        };
        self.line(|| holds.then_some(action), text)
    }

    pub fn for_types<S: Signature>(&mut self, action: Action, list: &[S]) -> &mut Self {
        let (types, release) = (&self.query.types, self.release);
        let test = || list.iter().any(|it| types.starts_with(it.types())).then_some(action);
        self.line(test, || {
            format!("{} for {}", action.name(), listed(list, |ty| ty.in_release(release)))
        })
    }

    pub fn legal_for<S: Signature>(&mut self, list: &[S]) -> &mut Self {
        self.for_types(Action::Legal, list)
    }

    pub fn custom_for<S: Signature>(&mut self, list: &[S]) -> &mut Self {
        self.for_types(Action::Custom, list)
    }

    pub fn libcall_for<S: Signature>(&mut self, list: &[S]) -> &mut Self {
        self.for_types(Action::Libcall, list)
    }

    pub fn lower_for<S: Signature>(&mut self, list: &[S]) -> &mut Self {
        self.for_types(Action::Lower, list)
    }

    /// Legal for each value type with that many bits in memory, if `address` is a plain pointer.
    pub fn legal_accesses(&mut self, [value, address]: [Ty; 2], list: &[(Ty, u32)]) -> &mut Self {
        let access = (value, self.query.memory.ty.bits());
        let is_plain = address.is_pointer() && address.address_space() == 0;
        let text = || {
            let each = list.iter().map(|&(ty, bits)| match ty.bits() == bits {
                true => ty.to_string(),
                false => format!("{ty} with {bits} bits in memory"),
            });
            format!("legal for {}", each.collect::<Vec<_>>().join(", "))
        };
        self.line(|| (is_plain && list.contains(&access)).then_some(Action::Legal), text)
    }
}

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
        )
    }

    pub fn clamp_scalar(&mut self, index: usize, least: Ty, most: Ty) -> &mut Self {
        self.both(|it| it.min_scalar(index, least), |it| it.max_scalar(index, most))
    }

    /// Widens a scalar that is not a power of two, to one that has at least `least` bits.
    pub fn scalar_to_pow2(&mut self, index: usize, least: u32) -> &mut Self {
        let ty = self.ty(index);
        let is_odd = ty.is_scalar() && !ty.bits().is_power_of_two();
        self.line(
            || is_odd.then(|| to_pow2(index, ty, least)),
            || format!("widen type {index} to {} if it is a scalar of another width", pow2(least)),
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
        )
    }

    /// As [`Self::element_to_pow2`], and also for a power of two below `least`.
    pub fn element_to_pow2_from(&mut self, index: usize, least: u32) -> &mut Self {
        let ty = self.ty(index);
        let fits = ty.element_bits().is_power_of_two() && ty.element_bits() >= least;
        self.line(
            || (!fits).then(|| to_pow2(index, ty, least)),
            || format!("widen the elements of type {index} to {}", pow2(least)),
        )
    }

    pub fn min_element(&mut self, index: usize, least: Ty) -> &mut Self {
        self.min_element_if("", true, index, least)
    }

    pub fn min_element_if(
        &mut self,
        reason: &str,
        holds: bool,
        index: usize,
        least: Ty,
    ) -> &mut Self {
        let ty = self.ty(index);
        let joint = if reason.is_empty() { "" } else { " if " };
        self.line(
            || {
                (holds && ty.element_bits() < least.bits())
                    .then(|| Action::Widen(index, ty.with_element_bits(least.bits())))
            },
            || format!("widen the elements of type {index} to at least {least}{joint}{reason}"),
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
        )
    }

    pub fn clamp_lanes(&mut self, index: usize, least: &[Ty], most: &[Ty]) -> &mut Self {
        self.both(|it| it.min_lanes(index, least), |it| it.max_lanes(index, most))
    }

    pub fn scalarize(&mut self, index: usize) -> &mut Self {
        self.scalarize_if("it is a vector", true, index)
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
        )
    }

    pub fn scalarize_if(&mut self, reason: &str, holds: bool, index: usize) -> &mut Self {
        let ty = self.ty(index);
        self.line(
            || (holds && ty.is_vector()).then(|| Action::FewerElements(index, ty.element())),
            || format!("scalarize type {index} if {reason}"),
        )
    }
}

/// `ty` with the lanes of the one in `list` whose elements are of its size.
fn with_elements_of(ty: Ty, list: &[Ty]) -> Option<Ty> {
    let found = list.iter().find(|it| it.element() == ty.element().untyped());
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

/// Each once, as `shown` spells its types.
fn listed<S: Signature>(list: &[S], shown: impl Fn(Ty) -> Ty) -> String {
    let mut each: Vec<String> = Vec::new();
    for signature in list {
        let names: Vec<_> = signature.types().iter().map(|&ty| shown(ty).to_string()).collect();
        let text =
            if names.len() == 1 { names.concat() } else { format!("({})", names.join(", ")) };
        if !each.contains(&text) {
            each.push(text);
        }
    }
    each.join(", ")
}
