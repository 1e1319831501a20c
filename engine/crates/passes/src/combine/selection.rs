//! The rules that one combiner has switched on, in the order that it tries them.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::{Name, Opcode};
use rustc_hash::FxHashSet;

use super::candidates::Ranked;
use super::known::Entry;
use super::library::{BuiltIn, Listed};
use super::{Combiner, KnownRules, groups};

pub struct Selection {
    pub combiner: &'static Combiner,
    pub(super) release: Release,
    /// Those that are on.
    pub(super) members: Vec<Member>,
    /// How many rules LLVM numbers, on or off.
    llvms_count: usize,
    /// By opcode.
    pub(super) ranked: Vec<OnceLock<Box<Ranked>>>,
}

pub(super) struct Member {
    origin: Origin,
    pub tier: Tier,
    number: Option<usize>,
    is_on: bool,
}

type Filter<'a> = Box<dyn Fn(&Member) -> bool + 'a>;

enum Origin {
    BuiltIn(&'static BuiltIn),
    Users(Box<Entry>),
}

impl Member {
    fn name(&self) -> &str {
        match &self.origin {
            Origin::BuiltIn(rule) => rule.name(),
            Origin::Users(entry) => &entry.rule.name,
        }
    }

    pub fn entry(&self) -> Option<&Entry> {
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

    fn built_in(&self) -> Option<&'static BuiltIn> {
        if let Origin::BuiltIn(rule) = self.origin { Some(rule) } else { None }
    }

    pub fn may_be_rooted_in(&self, opcode: Opcode) -> bool {
        self.built_in().is_none_or(|rule| rule.may_be_rooted_in(opcode))
    }

    pub fn is_for_poison(&self) -> bool {
        self.tier == Tier::Poison && self.built_in().is_some()
    }

    /// It cannot match in a function that lacks one of these.
    pub fn needs(&self) -> impl Iterator<Item = Opcode> {
        let named = self.built_in().into_iter().flat_map(BuiltIn::needs);
        named.chain(self.is_for_poison().then_some(Opcode::Poison))
    }
}

/// All the rules of one tier are tried before any of the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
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
        let ranked = Opcode::ALL.iter().map(|_| Default::default()).collect();
        if errors.is_empty() {
            Ok(Selection { combiner, release: self.release, members, llvms_count, ranked })
        } else {
            Err(errors)
        }
    }

    /// Each rule of a combiner, and whether it is on, even if it or a switch has a mistake.
    pub fn states(&self, combiner: &Combiner, switches: &[String]) -> Vec<(Name, bool)> {
        let (members, _) = self.switched(combiner, switches);
        members.into_iter().map(|member| (member.name().into(), member.is_on)).collect()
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
        let new = new.map(|rule| (rule.name.as_str(), None, Tier::Users, None));
        let listed = self.library.all_of(combiner, self.release).into_iter();
        let listed = listed.map(|Listed { rule, group, number }| {
            let tier = match (group, number) {
                (_, None) => Tier::Afterwards,
                (Some(groups::POISON), _) => Tier::Poison,
                _ => Tier::Llvm,
            };
            (rule.name(), Some(rule), tier, number)
        });
        // LLVM's own rule file has rules for other targets too, and its groups say which are ours.
        let reached = self.has_users_group("all_combines").then(|| {
            self.all_under(
                groups::listed(combiner.members, self.release).map(|it| -> &str { it }).collect(),
            )
        });
        let member = |(name, built_in, tier, number): (_, Option<_>, _, _)| {
            let is_on = matches!(tier, Tier::Poison | Tier::Afterwards)
                || reached.as_ref().is_none_or(|reached| reached.contains(name));
            let origin = self.users_entry(name).map(Box::new).map(Origin::Users);
            let origin = origin.or(built_in.map(Origin::BuiltIn))?;
            Some(Member { origin, tier, number, is_on })
        };
        let mut members = Vec::with_capacity(self.users_rules.len() + listed.len());
        members.extend(new.chain(listed).filter_map(member));
        members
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
        Ok(Box::new(move |member| names.contains(member.name())))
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
        self.members.iter().any(|member| member.name() == name)
    }
}
