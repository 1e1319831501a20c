//! A selection pattern as the matcher runs it: fragments expanded, and one for each operand order.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use gisel_mir::config::Release;
use gisel_mir::mir::{AtomicOrdering, Flags, Name, Opcode, Predicate, RegClass, TargetOpcode, Ty};

use super::{ImmediateHook, OperandHook};

#[derive(Clone, Debug)]
pub struct Pattern {
    pub root: Node,
    /// Its size, as SelectionDAG counts it.
    pub score: i64,
    /// Its place among the patterns of its record. The order as written comes first.
    pub variant: usize,
    pub common: Arc<Common>,
}

/// What the patterns of one record share.
#[derive(Debug)]
pub struct Common {
    pub result: Output,
    /// By slot.
    pub names: Vec<Name>,
    /// Each condition, and whether it must hold or must not.
    pub requires: Vec<(Name, bool)>,
    pub ignores_copies: bool,
    pub inherits_flags: bool,
    /// The numbers of those that have it.
    pub releases: RangeInclusive<i64>,
}

/// The test of one value.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub slot: Option<usize>,
    pub ty: Option<Ty>,
    /// Its bank and size must be this class's.
    pub class: Option<RegClass>,
    pub shape: Shape,
}

#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Any,
    /// Any register, with this physical one for the constant 0.
    OrZero(Name),
    Literal(i64),
    Immediate(Arc<Immediate>),
    Complex(Arc<Complex>),
    Operation(Box<Operation>),
}

#[derive(Debug)]
pub struct Immediate {
    pub noun: Name,
    pub range: Option<RangeInclusive<i64>>,
    pub hook_name: Name,
    pub hook: Option<(ImmediateHook, u32)>,
}

#[derive(Debug)]
pub struct Complex {
    pub noun: Name,
    pub hook_name: Name,
    pub hook: (OperandHook, u32),
    pub count: usize,
    pub complexity: i64,
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub opcode: Opcode,
    pub condition: Condition,
    pub has_one_use: bool,
    /// Without the results, the predicate and the intrinsic's name.
    pub operands: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    None,
    /// With the size of its memory operand, or zero for any.
    Intrinsic(Name, u32),
    Compares(Predicate),
    Flagged(Flags),
    /// Zero bytes means as many as the value has.
    Accesses {
        bytes: u32,
        orderings: Arc<[Option<AtomicOrdering>]>,
    },
}

/// What to build.
#[derive(Clone, Debug)]
pub enum Output {
    /// An instruction with no classes of its own gives the register this one.
    Bound(usize, Option<RegClass>),
    Imm(i64),
    Physical(Name),
    SubRegister(Name),
    Inst {
        opcode: TargetOpcode,
        class: Option<RegClass>,
        operands: Vec<Output>,
    },
    Copy {
        source: Box<Output>,
        part: Option<Name>,
        class: RegClass,
    },
}

impl Output {
    /// That of the register which it defines.
    pub fn class(&self) -> Option<RegClass> {
        match *self {
            Self::Bound(_, class) | Self::Inst { class, .. } => class,
            Self::Copy { class, .. } => Some(class),
            _ => None,
        }
    }
}

impl Pattern {
    pub fn is_in(&self, release: Release) -> bool {
        let mut has_opcodes = true;
        self.root.visit(&mut |node| {
            has_opcodes &= node.operation().is_none_or(|it| it.opcode.is_in(release));
        });
        has_opcodes && self.common.releases.contains(&release.number().into())
    }

    pub fn operation(&self) -> &Operation {
        self.root.operation().expect("a root is an operation")
    }

    /// The order in which two patterns are tried: the larger first, then the more specific.
    pub fn priority(&self, other: &Self) -> Ordering {
        other
            .score
            .cmp(&self.score)
            .then_with(|| self.root.specificity(&other.root))
            .then(self.variant.min(1).cmp(&other.variant.min(1)))
    }
}

impl Node {
    pub fn operation(&self) -> Option<&Operation> {
        if let Shape::Operation(operation) = &self.shape { Some(operation) } else { None }
    }

    pub fn size(&self) -> i64 {
        match &self.shape {
            Shape::Any | Shape::OrZero(_) => 0,
            Shape::Literal(_) => 5,
            Shape::Immediate(it) => 3 + i64::from(it.range.is_some() || it.hook.is_some()),
            Shape::Complex(complex) => 3 + complex.complexity,
            Shape::Operation(operation) => {
                let has_condition = operation.has_one_use || operation.condition != Condition::None;
                let operands: i64 = operation.operands.iter().map(Self::size).sum();
                3 + i64::from(has_condition) + operands
            }
        }
    }

    /// Constants stay on the right of a commutative operation.
    pub fn is_constant(&self) -> bool {
        match &self.shape {
            Shape::Literal(_) | Shape::Immediate(_) => true,
            Shape::Complex(complex) => complex.count == 0,
            _ => false,
        }
    }

    /// Whether both match the same values, whatever they call them.
    pub fn is_like(&self, other: &Self) -> bool {
        let has_same_shape = match (&self.shape, &other.shape) {
            (Shape::Any, Shape::Any) => true,
            (Shape::Literal(a), Shape::Literal(b)) => a == b,
            (Shape::Immediate(a), Shape::Immediate(b)) => a.noun == b.noun,
            (Shape::Complex(a), Shape::Complex(b)) => a.noun == b.noun,
            (Shape::Operation(a), Shape::Operation(b)) => {
                (a.opcode, &a.condition) == (b.opcode, &b.condition)
                    && a.operands.iter().zip(&b.operands).all(|(a, b)| a.is_like(b))
            }
            _ => false,
        };
        has_same_shape && self.class == other.class
    }

    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        for operand in self.operation().map_or(&[][..], |it| &it.operands) {
            operand.visit(visitor);
        }
    }

    /// Operands are compared from the left, and the first that differ decide.
    fn specificity(&self, other: &Self) -> Ordering {
        let rank = |node: &Self| match node.shape {
            Shape::Complex(_) => 0,
            Shape::Operation(_) | Shape::Immediate(_) => 1,
            Shape::Literal(_) => 2,
            Shape::Any | Shape::OrZero(_) => 3,
        };
        let (Some(a), Some(b)) = (self.operation(), other.operation()) else {
            let is_leaf = |node: &Self| node.operation().is_none();
            return (rank(self), is_leaf(self)).cmp(&(rank(other), is_leaf(other)));
        };
        let mut operands = a.operands.iter().zip(&b.operands).map(|(a, b)| a.specificity(b));
        (b.operands.len().cmp(&a.operands.len()))
            .then_with(|| a.opcode.name().cmp(b.opcode.name()))
            .then_with(|| operands.find(|order| order.is_ne()).unwrap_or(Ordering::Equal))
    }
}
