//! The rules that one combiner has switched on, in the order that it tries them.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::book::Entry;
use super::{Combiner, RuleBook, groups};
use crate::diag::{Diagnostic, Source};
use crate::mir::Opcode;
use crate::pattern::Alternative;

pub struct Selection {
    pub combiner: &'static Combiner,
    members: Vec<Member>,
    /// By opcode: the member and the alternative of each pattern to try.
    candidates: Vec<OnceLock<Vec<(usize, usize)>>>,
}

struct Member {
    entry: Entry,
    tier: Tier,
    number: Option<usize>,
    is_on: bool,
}

/// All the rules of one tier are tried before any of the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Users,
    Poison,
    Llvm,
    Afterwards,
}

impl RuleBook {
    /// Each switch turns rules off, or on if it starts with `!`, as in llc. The errors are of
    /// switches that name nothing, and of rules that are on but cannot run.
    pub fn select(
        &self,
        combiner: &'static Combiner,
        switches: &[String],
    ) -> Result<Selection, Vec<Diagnostic>> {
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
        members.retain(|member| member.is_on);
        errors.extend(members.iter().filter_map(|member| member.entry.rule.obstacle.clone()));
        let candidates = Opcode::ALL.iter().map(|_| OnceLock::new()).collect();
        if errors.is_empty() {
            Ok(Selection { combiner, members, candidates })
        } else {
            Err(errors)
        }
    }

    fn members_of(&self, combiner: &Combiner) -> Vec<Member> {
        let new = self.users_rules.iter().filter(|rule| self.library.entry(&rule.name).is_none());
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
            Some(Member { entry: self.entry(name)?, tier, number, is_on: true })
        };
        new.chain(numbered).chain(afterwards).filter_map(member).collect()
    }

    fn named_by<'a>(
        &'a self,
        name: &'a str,
    ) -> Result<Box<dyn Fn(&Member) -> bool + 'a>, Diagnostic> {
        if name == "*" {
            return Ok(Box::new(|member| member.tier != Tier::Afterwards));
        }
        let (first, last) = name.split_once('-').unwrap_or((name, name));
        if let (Ok(first), Ok(last)) = (first.parse::<usize>(), last.parse()) {
            if first > last {
                return Err(Diagnostic::error(format!("the range {name} ends before it starts"))
                    .about(Source::Options));
            }
            return Ok(Box::new(move |member| {
                member.number.is_some_and(|it| (first..=last).contains(&it))
            }));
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
        Ok(Box::new(move |member| names.contains(member.entry.rule.name.as_str())))
    }
}

impl Selection {
    /// The rules that are on.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.members.iter().map(|member| &member.entry)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.entries().any(|entry| entry.rule.name == name)
    }

    /// The patterns to try on an instruction, in order.
    pub fn candidates(&self, opcode: Opcode) -> impl Iterator<Item = (&Entry, &Alternative)> {
        let at = |&(member, alternative): &(usize, usize)| {
            let entry = &self.members[member].entry;
            (entry, &entry.rule.alternatives[alternative])
        };
        let ranked = self.candidates[opcode as usize].get_or_init(|| {
            let mut found = Vec::new();
            for (member, Member { entry, .. }) in self.members.iter().enumerate() {
                let alternatives = entry.rule.alternatives.iter().enumerate();
                found.extend(
                    alternatives
                        .filter(|(_, it)| it.root().opcode == opcode)
                        .map(|(at, _)| (member, at)),
                );
            }
            found.sort_by_cached_key(|it| (self.members[it.0].tier, at(it).1.rank()));
            found
        });
        ranked.iter().map(at)
    }
}
