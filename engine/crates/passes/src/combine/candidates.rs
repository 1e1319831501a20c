//! The patterns to try on an instruction, ranked when its opcode first turns up.

use std::sync::OnceLock;

use gisel_mir::mir::{Function, InstId, Opcode, OpcodeSet};

use super::known::Entry;
use super::selection::{Member, Selection};
use crate::pattern::{Alternative, Context, Feeding, Matcher, Rewrite, RewriteFn};

/// The patterns on one opcode, each list in the order that they are tried.
#[derive(Default)]
pub(super) struct Ranked {
    /// For the first function that asked, and those like it. Most runs have one small function,
    /// and compiling the rules that cannot match in it would be most of their time.
    first: OnceLock<Partial>,
    without_poison: OnceLock<Vec<Candidate>>,
    all: OnceLock<Vec<Candidate>>,
}

struct Partial {
    candidates: Vec<Candidate>,
    /// Each rule that is left out needs one of these.
    missing: OpcodeSet,
}

/// One pattern of a rule.
struct Candidate {
    entry: Entry,
    alternative: usize,
    /// Kept here, since it rules most candidates out.
    feeding: Feeding,
    /// What it and the candidates after it ask of the operands.
    asked: Feeding,
    /// Set if this function is all that there is to the pattern.
    hook: Option<RewriteFn>,
}

impl Selection {
    /// The patterns to try on an instruction, in order.
    pub fn candidates(&self, opcode: Opcode) -> impl Iterator<Item = (&Entry, &Alternative)> {
        self.all_on(opcode).iter().map(|it| (&it.entry, it.pattern()))
    }

    /// The list, which holds until the function has one of the opcodes that are added to `unfit`.
    #[inline(never)]
    fn for_root(&self, function: &Function, root: InstId, unfit: &mut OpcodeSet) -> &[Candidate] {
        let opcode = function[root].opcode;
        let ranked = self.ranked_on(opcode);
        let first = ranked.first.get_or_init(|| self.partial(opcode, function.opcodes()));
        if first.missing.is_disjoint(function.opcodes()) {
            unfit.insert_all(&first.missing);
            &first.candidates
        } else if function.may_hold_poison() {
            self.all_on(opcode)
        } else {
            unfit.insert(Opcode::Poison);
            ranked.without_poison.get_or_init(|| self.rank(opcode, |it| !it.is_for_poison()))
        }
    }

    fn ranked_on(&self, opcode: Opcode) -> &Ranked {
        self.ranked[opcode as usize].get_or_init(Box::default)
    }

    fn all_on(&self, opcode: Opcode) -> &[Candidate] {
        self.ranked_on(opcode).all.get_or_init(|| self.rank(opcode, |_| true))
    }

    fn partial(&self, opcode: Opcode, present: &OpcodeSet) -> Partial {
        let mut missing = OpcodeSet::default();
        let candidates = self.rank(opcode, |member| {
            let absent = member.needs().find(|&needed| !present.contains(needed));
            absent.inspect(|&needed| missing.insert(needed)).is_none()
        });
        Partial { candidates, missing }
    }

    fn rank(&self, opcode: Opcode, mut is_wanted: impl FnMut(&Member) -> bool) -> Vec<Candidate> {
        let members = self.members.iter().filter(|it| it.may_be_rooted_in(opcode) && is_wanted(it));
        let mut found = Vec::new();
        for (tier, entry) in members.filter_map(|member| Some((member.tier, member.entry()?))) {
            let patterns = entry.rule.alternatives.iter().enumerate();
            for (at, pattern) in patterns.filter(|(_, it)| it.root().opcode == opcode) {
                found.push(((tier, pattern.rank(self.release)), entry, at));
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        let mut ranked =
            Vec::from_iter(found.into_iter().map(|(_, it, at)| Candidate::new(it, at)));
        let mut asked = Feeding::default();
        for candidate in ranked.iter_mut().rev() {
            asked = asked.union(candidate.feeding);
            candidate.asked = asked;
        }
        ranked
    }
}

/// A selection's lists for one pass over a function, which asks for the same few again and again.
pub(super) struct Shortlists<'s> {
    selection: &'s Selection,
    /// The lists hold until the function has one of these.
    unfit: OpcodeSet,
    by_opcode: [Option<&'s [Candidate]>; Opcode::ALL.len()],
}

impl<'s> Shortlists<'s> {
    pub fn new(selection: &'s Selection) -> Self {
        Self { selection, unfit: OpcodeSet::default(), by_opcode: [None; _] }
    }

    /// To be called after each change.
    pub fn refresh(&mut self, function: &Function) {
        if !self.unfit.is_disjoint(function.opcodes()) {
            *self = Self::new(self.selection);
        }
    }

    /// The first rule that matches `root`, and what it would do.
    #[inline]
    pub fn first_match(
        &mut self,
        f: &Function,
        context: &Context,
        root: InstId,
    ) -> Option<(&'s Entry, Rewrite)> {
        let known = &mut self.by_opcode[f[root].opcode as usize];
        match *known.get_or_insert_with(|| self.selection.for_root(f, root, &mut self.unfit)) {
            [] => None,
            candidates => first_among(candidates, &Matcher::new(f, context, root)),
        }
    }
}

fn first_among<'s>(candidates: &'s [Candidate], cx: &Matcher) -> Option<(&'s Entry, Rewrite)> {
    let mut found = None;
    for candidate in candidates {
        let look = || Feeding::of(cx.f, cx.root, candidate.asked);
        let rewrite = match candidate.hook {
            Some(hook) => hook(cx),
            None if !candidate.feeding.admits(*found.get_or_insert_with(look)) => continue,
            None => candidate.pattern().try_on(cx.f, cx.context, cx.root),
        };
        if let Some(rewrite) = rewrite {
            return Some((&candidate.entry, rewrite));
        }
    }
    None
}

impl Candidate {
    fn new(entry: &Entry, alternative: usize) -> Self {
        let pattern = &entry.rule.alternatives[alternative];
        let (feeding, hook) = (pattern.feeding(), pattern.sole_hook());
        Self { entry: entry.clone(), alternative, feeding, asked: feeding, hook }
    }

    fn pattern(&self) -> &Alternative {
        &self.entry.rule.alternatives[self.alternative]
    }
}
