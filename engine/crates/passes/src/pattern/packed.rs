//! Compiled rules as bytes. A build script packs the built-in ones, since compiling those that a
//! program needs is a twentieth of its run, and a third of a small one.
//!
//! The bytes are read only by the build that wrote them, so they have no version.

use gisel_mir::diag::Span;
use gisel_mir::mir::Name;
use serde::{Deserialize, Serialize};

use super::Host;
use super::rule::{Action, Alternative, Guard, Node, Place, Plan, Rule};
use super::scripts::{Code, script};

#[derive(Serialize, Deserialize)]
struct PackedRule {
    name: Name,
    span: Span,
    name_span: Span,
    alternatives: Vec<PackedAlternative>,
}

#[derive(Serialize, Deserialize)]
struct PackedAlternative {
    nodes: Vec<Node>,
    guards: Vec<PackedGuard>,
    action: PackedAction,
    matched_in_cxx: bool,
}

/// C++ is kept as its text, and Rust as its name.
#[derive(Serialize, Deserialize)]
enum PackedGuard {
    Cxx(String),
    OneUse(Place),
    Rust(Name),
}

#[derive(Serialize, Deserialize)]
enum PackedAction {
    Build(Plan),
    Rust(Name),
}

/// `None` for a rule that applies C++, or that another stands for.
pub fn pack(rule: &Rule) -> Option<Vec<u8>> {
    let Rule { name, span, name_span, alternatives, obstacle: None } = rule else { return None };
    let alternatives = alternatives.iter().map(PackedAlternative::of).collect::<Option<_>>()?;
    let packed =
        PackedRule { name: name.clone(), span: *span, name_span: *name_span, alternatives };
    postcard::to_allocvec(&packed).ok()
}

/// `None` if `host` lacks a function that the rule names.
pub fn unpack(bytes: &[u8], host: &Host) -> Option<Rule> {
    let PackedRule { name, span, name_span, alternatives } = postcard::from_bytes(bytes).ok()?;
    let alternatives = alternatives.into_iter().map(|it| it.linked(host)).collect::<Option<_>>()?;
    Some(Rule { name, span, name_span, alternatives, obstacle: None })
}

impl PackedAlternative {
    fn of(Alternative { nodes, guards, action, matched_in_cxx }: &Alternative) -> Option<Self> {
        let guard = |guard: &Guard| match guard {
            Guard::Cxx(script) => Some(PackedGuard::Cxx(script.guards.first()?.text().into())),
            &Guard::OneUse(place) => Some(PackedGuard::OneUse(place)),
            Guard::Rust(name, _) => Some(PackedGuard::Rust(name.clone())),
            Guard::BuiltIn(_) => None,
        };
        let action = match action {
            Action::Build(plan) => PackedAction::Build(plan.clone()),
            Action::Rust(name, _) => PackedAction::Rust(name.clone()),
            Action::Cxx(_) | Action::BuiltIn(_) | Action::Unknown => return None,
        };
        let guards = guards.iter().map(guard).collect::<Option<_>>()?;
        Some(Self { nodes: nodes.clone(), guards, action, matched_in_cxx: *matched_in_cxx })
    }

    fn linked(self, host: &Host) -> Option<Alternative> {
        let Self { nodes, guards, action, matched_in_cxx } = self;
        let guard = |guard| match guard {
            PackedGuard::Cxx(text) => {
                let code = Code { text: &text, span: Span::default() };
                script(host, &nodes, &[], &[code], &[]).ok().map(Guard::Cxx)
            }
            PackedGuard::OneUse(place) => Some(Guard::OneUse(place)),
            PackedGuard::Rust(name) => (host.guard)(&name).map(|it| Guard::Rust(name, it)),
        };
        let guards = guards.into_iter().map(guard).collect::<Option<_>>()?;
        let action = match action {
            PackedAction::Build(plan) => Action::Build(plan),
            PackedAction::Rust(name) => (host.rewrite)(&name).map(|it| Action::Rust(name, it))?,
        };
        Some(Alternative { nodes, guards, action, matched_in_cxx })
    }
}
