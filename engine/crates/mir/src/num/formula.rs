//! Numbers that stand for every number.
//!
//! A traced number has a value, on which code runs as usual, and a formula that says how it came
//! from some unknowns. Whatever the code finds out about it goes into the journal as a decision.
//! All values of the unknowns for which those decisions hold would take the code the same way.
//!
//! A question that has no formula decides the number's whole value. So one that is overlooked
//! makes a run speak for fewer values, and never for more.

use std::cell::RefCell;
use std::num::NonZeroU32;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Int;

/// It means something only while its [`Journal`] is open. Operands are less than their users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(NonZeroU32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub operator: Operator,
    pub operands: SmallVec<[Formula; 2]>,
    pub width: u32,
}

/// Both operands have one width, except that the amount of a shift may have any.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Operator {
    Unknown(usize),
    Constant(Int),
    Not,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    Udiv,
    Urem,
    Shl,
    Lshr,
    Ashr,
    /// These two also truncate.
    Zext,
    Sext,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    Equal,
    UnsignedLess,
    SignedLess,
}

/// A condition, and what it was found to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decision {
    pub condition: Formula,
    pub holds: bool,
}

#[derive(Default)]
struct Pages {
    nodes: Vec<Node>,
    formulas: FxHashMap<Node, Formula>,
    decisions: Vec<Decision>,
    decided: FxHashSet<Decision>,
}

thread_local! {
    // Numbers are copied through all of the engine, and cannot each carry a reference.
    static PAGES: RefCell<Pages> = RefCell::default();
}

/// Keeps the formulas and decisions of this thread, until it is dropped.
pub struct Journal {
    outer: Pages,
}

impl Journal {
    pub fn open() -> Self {
        Self { outer: PAGES.take() }
    }

    /// `value`, standing for the unknown of this number.
    pub fn unknown(&self, number: usize, value: &Int) -> Int {
        value.with_formula(Some(Formula::new(Operator::Unknown(number), [], value.width())))
    }

    /// Forgets the decisions, and keeps the formulas.
    pub fn start_run(&self) {
        PAGES.with_borrow_mut(|pages| {
            pages.decisions.clear();
            pages.decided.clear();
        });
    }

    /// What has been found out since the run started.
    pub fn decisions(&self) -> Vec<Decision> {
        PAGES.with_borrow(|pages| pages.decisions.clone())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        PAGES.set(std::mem::take(&mut self.outer));
    }
}

impl Formula {
    pub(super) fn new(
        operator: Operator,
        operands: impl IntoIterator<Item = Self>,
        width: u32,
    ) -> Self {
        let node = Node { operator, operands: operands.into_iter().collect(), width };
        PAGES.with_borrow_mut(|Pages { nodes, formulas, .. }| {
            *formulas.entry(node).or_insert_with_key(|node| {
                let formula = Self(NonZeroU32::MIN.saturating_add(nodes.len() as u32));
                nodes.push(node.clone());
                formula
            })
        })
    }

    pub fn node(self) -> Node {
        PAGES.with_borrow(|pages| pages.nodes[self.0.get() as usize - 1].clone())
    }

    /// Writes down whether this condition holds, and passes that on.
    pub(super) fn decide(self, holds: bool) -> bool {
        let decision = Decision { condition: self, holds };
        PAGES.with_borrow_mut(|pages| {
            if pages.decided.insert(decision) {
                pages.decisions.push(decision);
            }
        });
        holds
    }
}
