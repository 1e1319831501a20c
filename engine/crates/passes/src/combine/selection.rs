//! The rules that one combiner has switched on, in the order that it tries them.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::{Function, InstId, Name, Opcode};
use rustc_hash::FxHashSet;

use super::known::Entry;
use super::library::BuiltIn;
use super::{Combiner, KnownRules, groups};
use crate::pattern::{Alternative, Feeding};

pub struct Selection {
    pub combiner: &'static Combiner,
    release: Release,
    /// Those that are on.
    members: Vec<Member>,
    /// How many rules LLVM numbers, on or off.
    llvms_count: usize,
    /// By opcode, without the poison rules and with them.
    candidates: Vec<[OnceLock<Patterns>; 2]>,
}

struct Member {
    name: Name,
    origin: Origin,
    tier: Tier,
    number: Option<usize>,
    is_on: bool,
}

/// One pattern of a rule.
struct Candidate {
    entry: Entry,
    alternative: usize,
    /// Kept here, since it rules most candidates out.
    feeding: Feeding,
}

type Patterns = Vec<Candidate>;
type Filter<'a> = Box<dyn Fn(&Member) -> bool + 'a>;

enum Origin {
    BuiltIn(&'static BuiltIn),
    Users(Entry),
}

impl Member {
    fn entry(&self) -> Option<&Entry> {
        match &self.origin {
            Origin::BuiltIn(rule) => rule.entry(),
            Origin::Users(entry) => Some(entry),
        }
    }

    fn llvms_number(&self) -> Option<usize> {
        self.number.filter(|_| self.tier == Tier::Llvm)
    }

    fn obstacle(&self) -> Option<Diagnostic> {
        if let Origin::Users(entry) = &self.origin { entry.rule.obstacle.clone() } else { None }
    }

    /// Its patterns, with their numbers, that are rooted in `opcode`.
    fn patterns_on(&self, opcode: Opcode) -> impl Iterator<Item = (usize, &Alternative)> {
        let is_ruled_out =
            matches!(self.origin, Origin::BuiltIn(it) if !it.may_be_rooted_in(opcode));
        let entry = if is_ruled_out { None } else { self.entry() };
        let patterns = entry.into_iter().flat_map(|it| &it.rule.alternatives).enumerate();
        patterns.filter(move |(_, it)| it.root().opcode == opcode)
    }
}

/// All the rules of one tier are tried before any of the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Users,
    Poison,
    Llvm,
    Afterwards,
}

impl KnownRules {
    /// Each switch turns rules off, or on if it starts with `!`, as in llc. The errors are of
    /// switches that name nothing, and of rules that are on but cannot run.
    pub fn select(
        &self,
        combiner: &'static Combiner,
        switches: &[String],
    ) -> Result<Selection, Vec<Diagnostic>> {
        let (mut members, mut errors) = self.switched(combiner, switches);
        let llvms_count = members.iter().filter_map(Member::llvms_number).count();
        members.retain(|member| member.is_on);
        errors.extend(members.iter().filter_map(Member::obstacle));
        let candidates = Opcode::ALL.iter().map(|_| Default::default()).collect();
        if errors.is_empty() {
            Ok(Selection { combiner, release: self.release, members, llvms_count, candidates })
        } else {
            Err(errors)
        }
    }

    /// Each rule of a combiner, and whether it is on, even if it or a switch has a mistake.
    pub fn states(&self, combiner: &Combiner, switches: &[String]) -> Vec<(Name, bool)> {
        let (members, _) = self.switched(combiner, switches);
        members.into_iter().map(|member| (member.name, member.is_on)).collect()
    }

    fn switched(&self, combiner: &Combiner, switches: &[String]) -> (Vec<Member>, Vec<Diagnostic>) {
        let mut members = self.members_of(combiner);
        let mut errors = Vec::new();
        for switch in switches {
            let (is_on, name) =
                switch.strip_prefix('!').map_or((false, &**switch), |it| (true, it));
            match self.named_by(name.trim()) {
                Ok(is_named) => {
                    members.iter_mut().filter(|it| is_named(it)).for_each(|it| it.is_on = is_on)
                }
                Err(error) => errors.push(error),
            }
        }
        (members, errors)
    }

    fn members_of(&self, combiner: &Combiner) -> Vec<Member> {
        let new = self.users_rules.iter().filter(|rule| self.built_in(&rule.name).is_none());
        let new = new.map(|rule| (rule.name.as_str(), Tier::Users, None));
        let listed = self.library.all_of(combiner, self.release).into_iter();
        let listed = listed.map(|((name, group), number)| match (group, number) {
            (_, None) => (name, Tier::Afterwards, number),
            (Some(groups::POISON), _) => (name, Tier::Poison, number),
            _ => (name, Tier::Llvm, number),
        });
        // LLVM's own rule file has rules for other targets too, and its groups say which are ours.
        let reached = self.has_users_group("all_combines").then(|| {
            self.all_under(
                groups::listed(combiner.members, self.release).map(|it| -> &str { it }).collect(),
            )
        });
        let member = |(name, tier, number)| {
            let is_on = matches!(tier, Tier::Poison | Tier::Afterwards)
                || reached.as_ref().is_none_or(|reached| reached.contains(name));
            let origin = self.users_entry(name).map(Origin::Users);
            let origin = origin.or(self.built_in(name).map(Origin::BuiltIn))?;
            Some(Member { name: name.into(), origin, tier, number, is_on })
        };
        new.chain(listed).filter_map(member).collect()
    }

    fn named_by<'a>(&'a self, name: &'a str) -> Result<Filter<'a>, Diagnostic> {
        if name == "*" {
            return Ok(Box::new(|member| member.tier != Tier::Afterwards));
        }
        if let Some(numbers) = rule_numbers(name) {
            if numbers.is_empty() {
                return Err(Diagnostic::error(format!("the range {name} ends before it starts"))
                    .about(Source::Options));
            }
            return Ok(Box::new(move |it| it.number.is_some_and(|it| numbers.contains(&it))));
        }
        if self.entry(name).is_none() && self.members(name).is_none() {
            return Err(self.unknown(name));
        }
        let names = self.all_under(vec![name]);
        Ok(Box::new(move |member| names.contains(member.name.as_str())))
    }

    /// These rules and groups, and all that the groups hold.
    fn all_under<'a>(&'a self, mut pending: Vec<&'a str>) -> FxHashSet<&'a str> {
        let mut names = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if names.insert(name) {
                pending.extend(self.members(name).into_iter().flatten());
            }
        }
        names
    }
}

/// What a switch such as `7` or `10-12` names.
pub fn rule_numbers(switch: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = switch.split_once('-').unwrap_or((switch, switch));
    Some(first.parse().ok()?..=last.parse().ok()?)
}

impl Selection {
    /// The rules of LLVM's that are off, and those that are on, by number.
    pub fn numbers(&self) -> (Vec<usize>, Vec<usize>) {
        let on: Vec<_> = self.members.iter().filter_map(Member::llvms_number).collect();
        let off = (0..self.llvms_count).filter(|number| !on.contains(number)).collect();
        (off, on)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.name == name)
    }

    /// The patterns to try on an instruction, in order.
    pub fn candidates(&self, opcode: Opcode) -> impl Iterator<Item = (&Entry, &Alternative)> {
        self.ranked(opcode, true).iter().map(Candidate::parts)
    }

    /// Those that can match `root`, as far as the opcodes around it tell.
    pub fn candidates_for(
        &self,
        function: &Function,
        root: InstId,
    ) -> impl Iterator<Item = (&Entry, &Alternative)> + use<'_> {
        let ranked = self.ranked(function[root].opcode, function.may_hold_poison());
        let found =
            if ranked.is_empty() { Feeding::default() } else { Feeding::of(function, root) };
        ranked.iter().filter(move |it| it.feeding.admits(found)).map(Candidate::parts)
    }

    fn ranked(&self, opcode: Opcode, with_poison: bool) -> &[Candidate] {
        let needs_poison =
            |it: &Member| it.tier == Tier::Poison && matches!(it.origin, Origin::BuiltIn(_));
        self.candidates[opcode as usize][usize::from(with_poison)].get_or_init(|| {
            let mut found = Vec::new();
            for member in self.members.iter().filter(|it| with_poison || !needs_poison(it)) {
                let patterns = member.patterns_on(opcode);
                found.extend(
                    patterns.map(|(at, it)| ((member.tier, it.rank(self.release)), member, at)),
                );
            }
            found.sort_by(|a, b| a.0.cmp(&b.0));
            found.into_iter().filter_map(|(_, member, at)| Candidate::new(member, at)).collect()
        })
    }
}

impl Candidate {
    fn new(member: &Member, alternative: usize) -> Option<Self> {
        let entry = member.entry()?.clone();
        let feeding = entry.rule.alternatives[alternative].feeding();
        Some(Self { entry, alternative, feeding })
    }

    fn parts(&self) -> (&Entry, &Alternative) {
        (&self.entry, &self.entry.rule.alternatives[self.alternative])
    }
}
