//! The rules that one combiner has switched on, in the order that it tries them.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::{Function, Name, Opcode};
use rustc_hash::FxHashSet;

use super::known::Entry;
use super::library::BuiltIn;
use super::{Combiner, KnownRules, groups};
use crate::pattern::Alternative;

pub struct Selection {
    pub combiner: &'static Combiner,
    members: Vec<Member>,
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

/// The rule and the number of each pattern to try.
type Patterns = Vec<(Entry, usize)>;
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
        members.retain(|member| member.is_on);
        errors.extend(members.iter().filter_map(Member::obstacle));
        let candidates = Opcode::ALL.iter().map(|_| Default::default()).collect();
        if errors.is_empty() {
            Ok(Selection { combiner, members, candidates })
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
        let new = self.users_rules.iter().filter(|rule| self.library.get(&rule.name).is_none());
        let new = new.map(|rule| (rule.name.as_str(), Tier::Users, None));
        let numbered = combiner.numbered().into_iter().zip(0..).map(|((name, group), number)| {
            (
                name,
                if group == Some(groups::POISON) { Tier::Poison } else { Tier::Llvm },
                Some(number),
            )
        });
        let afterwards =
            combiner.afterwards.split_ascii_whitespace().map(|name| (name, Tier::Afterwards, None));
        let member = |(name, tier, number)| {
            let origin = self.users_entry(name).map(Origin::Users);
            let origin = origin.or(self.library.get(name).map(Origin::BuiltIn))?;
            Some(Member { name: name.into(), origin, tier, number, is_on: true })
        };
        new.chain(numbered).chain(afterwards).filter_map(member).collect()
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
        let (mut names, mut pending) = (FxHashSet::default(), vec![name]);
        while let Some(name) = pending.pop() {
            if names.insert(name) {
                pending.extend(self.members(name).into_iter().flatten());
            }
        }
        Ok(Box::new(move |member| names.contains(member.name.as_str())))
    }
}

/// What a switch such as `7` or `10-12` names.
pub fn rule_numbers(switch: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = switch.split_once('-').unwrap_or((switch, switch));
    Some(first.parse().ok()?..=last.parse().ok()?)
}

impl Selection {
    pub fn is_on(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.name == name)
    }

    /// The patterns to try on an instruction, in order.
    pub fn candidates(&self, opcode: Opcode) -> impl Iterator<Item = (&Entry, &Alternative)> {
        self.ranked(opcode, true)
    }

    /// The same, without those that need poison if `function` has none.
    pub fn candidates_in(
        &self,
        function: &Function,
        opcode: Opcode,
    ) -> impl Iterator<Item = (&Entry, &Alternative)> + use<'_> {
        self.ranked(opcode, function.may_hold_poison())
    }

    fn ranked(
        &self,
        opcode: Opcode,
        with_poison: bool,
    ) -> impl Iterator<Item = (&Entry, &Alternative)> {
        let needs_poison =
            |it: &Member| it.tier == Tier::Poison && matches!(it.origin, Origin::BuiltIn(_));
        let ranked = self.candidates[opcode as usize][usize::from(with_poison)].get_or_init(|| {
            let mut found = Vec::new();
            for member in self.members.iter().filter(|it| with_poison || !needs_poison(it)) {
                let patterns = member.patterns_on(opcode);
                found.extend(patterns.map(|(at, it)| ((member.tier, it.rank()), member, at)));
            }
            found.sort_by(|a, b| a.0.cmp(&b.0));
            found
                .into_iter()
                .filter_map(|(_, member, at)| Some((member.entry()?.clone(), at)))
                .collect()
        });
        ranked.iter().map(|(entry, at)| (entry, &entry.rule.alternatives[*at]))
    }
}
