//! The lines that a table is written in. The first line that holds for the query answers it.

use gisel_mir::config::{Feature, Release, Subtarget};
use gisel_mir::mir::Ty;

use super::code::{Coder, braced};
use super::{Action, NewType, Query, Test};

/// A query on its way down one opcode's rules.
pub struct Rules<'a> {
    pub query: &'a Query,
    pub subtarget: &'a Subtarget,
    pub release: Release,
    pub(super) answer: Option<Action>,
    /// Whether the next line is of another release.
    skips: bool,
    /// A feature that the next line depends on, and whether it must be on.
    guard: Option<(Feature, bool)>,
    /// `None` unless the lines are being written down.
    form: Option<Form>,
    lines: Vec<Line>,
}

/// How a built-in table's lines are written down. The user's own are always quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Words,
    /// As the calls of a `getActionDefinitionsBuilder` chain.
    Chain,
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
        form: Option<Form>,
    ) -> Self {
        Self {
            query,
            subtarget,
            release,
            answer: None,
            skips: false,
            guard: None,
            form,
            lines: Vec::new(),
        }
    }

    pub(super) fn finish(self) -> (Action, Vec<Line>) {
        (
            self.answer.unwrap_or(Action::Unsupported).map(|_, ty| ty.in_release(self.release)),
            self.lines,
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
    pub(super) fn line(
        &mut self,
        test: impl FnOnce() -> Option<Action>,
        words: impl Fn() -> String,
        code: impl Fn(&Coder) -> String,
    ) -> &mut Self {
        let guard = self.guard.take();
        if std::mem::take(&mut self.skips) {
            return self;
        }
        let is_open = self.answer.is_none();
        if is_open && guard.is_none_or(|(feature, on)| self.subtarget.has(feature) == on) {
            self.answer = test();
        }
        if self.form.is_some() {
            self.write_down(&words, &code, guard, is_open && self.answer.is_some());
        }
        self
    }

    #[cold]
    fn write_down(
        &mut self,
        words: &dyn Fn() -> String,
        code: &dyn Fn(&Coder) -> String,
        guard: Option<(Feature, bool)>,
        answered: bool,
    ) {
        let text = match (self.form, guard) {
            (Some(Form::Chain), _) => code(&Coder { release: self.release, guard }),
            (_, None) => words(),
            (_, Some((feature, true))) => format!("with {}: {}", feature.name, words()),
            (_, Some((feature, false))) => format!("without {}: {}", feature.name, words()),
        };
        self.lines.push(Line { text, answered });
    }

    pub(super) fn ty(&self, index: usize) -> Ty {
        self.query.types[index]
    }

    /// Two lines that share their marks, and that C++ writes as one.
    pub(super) fn both(
        &mut self,
        first: impl FnOnce(&mut Self) -> &mut Self,
        second: impl FnOnce(&mut Self) -> &mut Self,
        code: impl Fn(&Coder) -> String,
    ) -> &mut Self {
        let (marks @ (skips, guard), earlier) = ((self.skips, self.guard), self.lines.len());
        first(self);
        (self.skips, self.guard) = marks;
        second(self);
        if self.form == Some(Form::Chain) && !skips {
            let answered = self.lines.drain(earlier..).any(|line| line.answered);
            self.lines.push(Line { text: code(&Coder { release: self.release, guard }), answered });
        }
        self
    }
}

/// Lines that name their action.
impl Rules<'_> {
    pub fn otherwise(&mut self, action: Action) -> &mut Self {
        self.line(
            || Some(action),
            || format!("{} for any type", action.name()),
            |it| it.always(action),
        )
    }

    /// `reason` says in words what `test` asks.
    pub fn when(&mut self, reason: &str, test: Test, action: Action<NewType>) -> &mut Self {
        let (query, subtarget) = (self.query, self.subtarget);
        let words = || match action.change() {
            Some((index, _)) => format!("{} (type {index}) if {reason}", action.name()),
            None => format!("{} if {reason}", action.name()),
        };
        let code = |coder: &Coder| match coder.conditional(test, action) {
            long if long.contains('\n') => format!("// {}\n{long}", words()),
            short => short,
        };
        let answer = || action.map(|index, new| new.of(query, index));
        self.line(|| test.holds(query, subtarget).then(answer), words, code)
    }

    pub fn for_types<S: Signature>(&mut self, action: Action, list: &[S]) -> &mut Self {
        let (query, release) = (self.query, self.release);
        self.line(
            || list.iter().any(|it| query.types.starts_with(it.types())).then_some(action),
            || format!("{} for {}", action.name(), listed(list, |ty| ty.in_release(release))),
            |coder| coder.listed(action, &Vec::from_iter(list.iter().map(S::types))),
        )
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

    /// Legal for each type at `value` with that many bits in memory, if the other is a plain pointer.
    pub fn legal_accesses(&mut self, value: usize, list: &[(Ty, u32)]) -> &mut Self {
        let (access, address) = ((self.ty(value), self.query.memory.ty.bits()), self.ty(1 - value));
        let is_plain = address.is_pointer() && address.address_space() == 0;
        let words = || {
            let each = list.iter().map(|&(ty, bits)| match ty.bits() == bits {
                true => ty.to_string(),
                false => format!("{ty} with {bits} bits in memory"),
            });
            format!("legal for {}", each.collect::<Vec<_>>().join(", "))
        };
        let code = |coder: &Coder| {
            let each = list
                .iter()
                .map(|&(ty, bits)| format!("{{{}, p0, {}, 8}}", coder.name(ty), Ty::scalar(bits)));
            match value {
                0 => coder.call("legalForTypesWithMemDesc", braced(each)),
                _ => format!(".legalIf(typePairAndMemDescInSet(1, 0, 0, {}))", braced(each)),
            }
        };
        self.line(|| (is_plain && list.contains(&access)).then_some(Action::Legal), words, code)
    }
}

/// Each once, as `shown` spells its types.
pub(super) fn listed<S: Signature>(list: &[S], shown: impl Fn(Ty) -> Ty) -> String {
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
