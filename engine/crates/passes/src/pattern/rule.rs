//! A rule as the matcher runs it, with fragments expanded and every name resolved to a place.

use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::{Flags, Name, Opcode, Ty};
use serde::{Deserialize, Serialize};

use super::cxx::Script;
use super::{GuardFn, RewriteFn};

pub struct Rule {
    pub name: Name,
    /// The whole `def`.
    pub span: Span,
    pub name_span: Span,
    /// One for each choice among its fragments' patterns and its opcodes.
    pub alternatives: Vec<Alternative>,
    /// Why it cannot run, which is an error only once it is enabled.
    pub obstacle: Option<Diagnostic>,
}

#[derive(Clone)]
pub struct Alternative {
    /// The root, then the instructions that feed it, each after its user.
    pub nodes: Vec<Node>,
    pub guards: Vec<Guard>,
    pub action: Action,
    /// LLVM finds the match in C++, so only the root's opcode counts towards its rank.
    pub matched_in_cxx: bool,
}

impl Rule {
    /// Whether some of its code is not run, and the built-in rule of its name stands for that.
    pub fn has_stand_in(&self) -> bool {
        self.alternatives.iter().any(|alternative| {
            matches!(alternative.action, Action::BuiltIn(_))
                || alternative.guards.iter().any(|guard| matches!(guard, Guard::BuiltIn(_)))
        })
    }
}

/// Not `usize::MAX`, since a 64-bit build script packs rules for wasm.
pub const UNLIMITED: usize = u32::MAX as usize;

/// One instruction to match.
#[derive(Clone, Serialize, Deserialize)]
pub struct Node {
    pub opcode: Opcode,
    pub name: Option<Name>,
    pub required: Flags,
    pub forbidden: Flags,
    /// Results first.
    pub operands: Vec<OperandTest>,
    /// The least and the most operands that the instruction may have.
    pub arity: (usize, usize),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct OperandTest {
    pub name: Option<Name>,
    /// Where its name first appeared, if not here.
    pub same_as: Option<Place>,
    pub literal: Option<i64>,
    pub ty: Option<Ty>,
    /// The node that must define it.
    pub def: Option<usize>,
    /// It stands for all the remaining operands.
    pub is_variadic: bool,
}

/// An operand of a matched instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub node: usize,
    pub operand: usize,
}

#[derive(Clone)]
pub enum Guard {
    Cxx(Arc<Script>),
    OneUse(Place),
    Rust(Name, GuardFn),
    /// C++ that stands for the conditions of this built-in rule.
    BuiltIn(&'static Rule),
}

#[derive(Clone)]
pub enum Action {
    Build(Plan),
    Rust(Name, RewriteFn),
    /// The code of both the match and the apply, which share the match data.
    Cxx(Arc<Script>),
    /// C++ that stands for what this built-in rule does.
    BuiltIn(&'static Rule),
    /// C++ that cannot run. See [`Rule::obstacle`].
    Unknown,
}

/// An apply pattern. The root is erased after its last step.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Plan {
    /// The types of the new registers.
    pub temporaries: Vec<TypeOf>,
    pub steps: Vec<PlanStep>,
    /// LLVM applies the rule in C++, so it folds, shares instructions and inherits no flags.
    pub applied_in_cxx: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum PlanStep {
    Build { opcode: Opcode, results: Vec<Value>, operands: Vec<Value>, flags: FlagRecipe },
    Replace { old: Place, new: Value },
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    Matched(Place),
    /// The operands from this one on.
    Remaining(Place),
    Temporary(usize),
    /// A register that holds this constant.
    Constant(TypeOf, i64),
    /// The value of a `G_CONSTANT` or `G_FCONSTANT` itself.
    Literal(TypeOf, i64),
    Immediate(i64),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TypeOf {
    Fixed(Ty),
    Operand(Place),
}

/// Copy, then set, then clear.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FlagRecipe {
    pub copied_from: Vec<usize>,
    pub set: Flags,
    pub cleared: Flags,
}

impl Rule {
    /// What a `wip_match_opcode` with a Rust apply compiles to.
    pub fn on_opcodes(name: &str, opcodes: &[Opcode], hook: &str, rewrite: RewriteFn) -> Self {
        let alternative = |&opcode| {
            let root = super::tree::any_opcode(opcode, Some("r".into()));
            Alternative {
                nodes: vec![root],
                guards: Vec::new(),
                action: Action::Rust(hook.into(), rewrite),
                matched_in_cxx: true,
            }
        };
        let (span, name_span, obstacle) = Default::default();
        Self {
            name: name.into(),
            span,
            name_span,
            alternatives: opcodes.iter().map(alternative).collect(),
            obstacle,
        }
    }

    /// Whether it is wholly a pattern, perhaps with guards, so that its text says all it does.
    pub fn is_pattern(&self) -> bool {
        self.alternatives.iter().all(|it| matches!(it.action, Action::Build(_)))
    }

    /// Whether it is a pattern that is marked to inherit no flags, whatever the policy is.
    pub fn is_applied_in_cxx(&self) -> bool {
        let mut actions = self.alternatives.iter().map(|alternative| &alternative.action);
        actions.any(|action| matches!(action, Action::Build(plan) if plan.applied_in_cxx))
    }
}

impl Alternative {
    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    /// Its Rust function, if it tests nothing else but the root's opcode.
    pub fn sole_hook(&self) -> Option<RewriteFn> {
        let ([root], &Action::Rust(_, hook)) = (&self.nodes[..], &self.action) else { return None };
        let takes_any_operands = root.operands.is_empty() && root.arity == (0, UNLIMITED);
        let takes_any_flags = (root.required | root.forbidden).is_empty();
        (takes_any_operands && takes_any_flags && self.guards.is_empty()).then_some(hook)
    }
}

/// Where `name` first appears among `nodes`.
pub fn place_of(nodes: &[Node], name: &str) -> Option<Place> {
    nodes.iter().enumerate().find_map(|(node, Node { operands, .. })| {
        let is_first = |it: &OperandTest| it.name.as_deref() == Some(name) && it.same_as.is_none();
        Some(Place { node, operand: operands.iter().position(is_first)? })
    })
}

pub fn node_named(nodes: &[Node], name: &str) -> Option<usize> {
    nodes.iter().position(|node| node.name.as_deref() == Some(name))
}

impl Plan {
    /// What the new instructions read, in order.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.steps
            .iter()
            .flat_map(|step| match step {
                PlanStep::Build { operands, .. } => &operands[..],
                PlanStep::Replace { new, .. } => std::slice::from_ref(new),
            })
            .copied()
    }
}
