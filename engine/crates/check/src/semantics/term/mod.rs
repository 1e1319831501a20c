//! Expressions over strings of bits, shared and simplified as they are built.
//!
//! Every opcode's meaning is written once, as terms. With constants for inputs they fold to
//! constants, which is the interpreter. With variables they are the checker's formulas.

mod build;
mod program;
mod simplify;

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use bitflags::bitflags;
use gisel_mir::num::Int;
pub use program::Program;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::float::FloatFn;

/// The arena that owns terms. Equal terms are one term, and operands come before their users.
#[derive(Default)]
pub struct Terms {
    nodes: RefCell<Vec<(Node, Taint)>>,
    ids: RefCell<FxHashMap<Node, u32>>,
    weight: Cell<usize>,
    work: Cell<u64>,
    work_limit: Option<u64>,
    /// The steps of solving and sampling, which have budgets of their own.
    pub search_steps: Cell<u64>,
}

/// A string of bits. One of width 1 is also a condition.
#[derive(Clone, Copy)]
pub struct Term<'t> {
    pub terms: &'t Terms,
    id: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub args: SmallVec<[u32; 3]>,
    pub width: u32,
}

/// Every operation is total: division by zero gives all ones, the remainder is then the
/// dividend, and a shift may push out every bit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Op {
    Const(Int),
    Var(Var),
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
    Eq,
    Ult,
    /// If, then, else.
    Ite,
    /// The bits from this offset up.
    Extract(u32),
    /// The low part, then the high part.
    Concat,
    Sext,
    Float(FloatFn),
    /// A function of which nothing is known but that equal operands give equal results.
    Opaque(u64),
}

/// A variable. Its key depends only on what it stands for, so it is the same in every run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Var {
    pub key: u64,
    pub taint: Taint,
}

bitflags! {
    /// What a term is made from.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Taint: u16 {
        const INPUT = 1;
        /// The input that says whether another is poison or undef.
        const DEFECT = 1 << 1;
        /// A choice that the code before a step may make.
        const OLD_CHOICE = 1 << 2;
        const NEW_CHOICE = 1 << 3;
        /// A choice that is made again at each read.
        const UNDEF = 1 << 4;
        /// Where a global or a stack object lies.
        const PLACE = 1 << 5;
        const FLOAT = 1 << 6;
        const OPAQUE = 1 << 7;
        /// An input that comes from a call or another thread, and so may hold an escaped address.
        const LATE = 1 << 8;
        /// An input that is a pointer.
        const POINTER = 1 << 9;
        /// The choice of a `G_FREEZE`, which every read must see alike.
        const FROZEN = 1 << 10;
        /// An input that is a byte of memory.
        const MEMORY = 1 << 11;
    }
}

/// Past this many nodes, counting wide ones for more, building should stop.
const CAPACITY: usize = 400_000;

/// Nor should it go on past this many requests for a term, however few of them are new.
const WORK: u64 = 8_000_000;

const STEPS_IN_A_MICROSECOND: u64 = 8;

impl Terms {
    /// For a question whose cost is not bounded by the instructions that are run.
    pub fn with_work_limit() -> Self {
        Self { work_limit: Some(WORK), ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        self.weight.get() > CAPACITY || self.work_limit.is_some_and(|limit| self.work() > limit)
    }

    /// Counts work that asks for no term.
    pub fn spend(&self, work: usize) {
        self.work.update(|spent| spent + work as u64);
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }

    /// About how long all the work on these terms has taken, by counting it.
    pub fn microseconds(&self) -> u64 {
        (self.work() + self.search_steps.get()) / STEPS_IN_A_MICROSECOND
    }

    pub fn constant(&self, value: Int) -> Term<'_> {
        let width = value.width();
        self.intern(Node { op: Op::Const(value), args: SmallVec::new(), width })
    }

    pub fn int(&self, width: u32, value: i128) -> Term<'_> {
        self.constant(Int::signed(width, value))
    }

    pub fn truth(&self, value: bool) -> Term<'_> {
        self.int(1, value.into())
    }

    pub fn var(&self, var: Var, width: u32) -> Term<'_> {
        self.intern(Node { op: Op::Var(var), args: SmallVec::new(), width })
    }

    pub fn any<'t>(&'t self, conditions: impl IntoIterator<Item = Term<'t>>) -> Term<'t> {
        conditions.into_iter().fold(self.truth(false), |any, next| any | next)
    }

    /// Builds any operation, as simply as it can.
    pub fn apply<'t>(&'t self, op: Op, args: &[Term<'t>], width: u32) -> Term<'t> {
        if let Some(values) = args.iter().map(|arg| arg.as_int()).collect::<Option<Vec<_>>>() {
            let operand = |position: usize| &values[position];
            if let Some(value) = program::evaluate(&op, values.len(), operand, width) {
                return self.constant(value);
            }
        }
        simplify::simplify(&op, args, width).unwrap_or_else(|| {
            let mut args: SmallVec<_> = args.iter().map(|arg| arg.id).collect();
            if op.commutes() {
                args.sort_unstable();
            }
            self.intern(Node { op, args, width })
        })
    }

    /// `roots` with each variable that has some of `taint` replaced as `replace` says.
    pub fn substitute<'t>(
        &'t self,
        roots: &[Term<'t>],
        taint: Taint,
        mut replace: impl FnMut(Term<'t>, Var) -> Term<'t>,
    ) -> Vec<Term<'t>> {
        self.rewrite(roots, taint, |term, _| Some(replace(term, term.as_var()?)))
    }

    /// Builds again the parts of `roots` that have some of `taint`, operands first. Given a part
    /// and its new operands, `replace` may name a term to stand for it.
    pub fn rewrite<'t>(
        &'t self,
        roots: &[Term<'t>],
        taint: Taint,
        mut replace: impl FnMut(Term<'t>, &[Term<'t>]) -> Option<Term<'t>>,
    ) -> Vec<Term<'t>> {
        let mut rebuilt: FxHashMap<u32, Term<'t>> = FxHashMap::default();
        for term in self.reachable(roots, |term| term.has(taint)) {
            let node = term.node();
            let new = |id: &u32| rebuilt.get(id).copied().unwrap_or(self.term(*id));
            let args: SmallVec<[_; 3]> = node.args.iter().map(new).collect();
            let new =
                replace(term, &args).unwrap_or_else(|| self.apply(node.op, &args, node.width));
            rebuilt.insert(term.id, new);
        }
        roots.iter().map(|root| rebuilt.get(&root.id).copied().unwrap_or(*root)).collect()
    }

    /// The variables of `roots` that have some of `taint`, oldest first.
    pub fn variables<'t>(&'t self, roots: &[Term<'t>], taint: Taint) -> Vec<Term<'t>> {
        let mut found = self.reachable(roots, |term| term.has(taint));
        found.retain(|term| term.as_var().is_some());
        found
    }

    /// The parts of `roots` that can be reached through `wanted` ones, operands first.
    pub fn reachable<'t>(
        &'t self,
        roots: &[Term<'t>],
        wanted: impl Fn(Term) -> bool,
    ) -> Vec<Term<'t>> {
        let (mut seen, mut found) = (rustc_hash::FxHashSet::default(), Vec::new());
        let mut waiting = roots.to_vec();
        while let Some(term) = waiting.pop() {
            if wanted(term) && seen.insert(term.id) {
                found.push(term);
                waiting.extend(term.args());
            }
        }
        found.sort_unstable_by_key(|term| term.id);
        found
    }

    fn term(&self, id: u32) -> Term<'_> {
        Term { terms: self, id }
    }

    fn intern(&self, node: Node) -> Term<'_> {
        self.spend(1);
        let mut ids = self.ids.borrow_mut();
        if let Some(&id) = ids.get(&node) {
            return self.term(id);
        }
        let mut nodes = self.nodes.borrow_mut();
        let own = match &node.op {
            Op::Var(var) => var.taint,
            Op::Float(_) => Taint::FLOAT,
            Op::Opaque(_) => Taint::OPAQUE,
            _ => Taint::empty(),
        };
        let taint = node.args.iter().fold(own, |taint, &arg| taint | nodes[arg as usize].1);
        let id = nodes.len() as u32;
        self.weight.set(self.weight.get() + 1 + node.width as usize / 512);
        ids.insert(node.clone(), id);
        nodes.push((node, taint));
        self.term(id)
    }
}

impl Op {
    pub fn commutes(&self) -> bool {
        match self {
            Self::Float(function) => function.commutes(),
            _ => {
                matches!(self, Self::And | Self::Or | Self::Xor | Self::Add | Self::Mul | Self::Eq)
            }
        }
    }
}

impl<'t> Term<'t> {
    fn read<T>(self, read: impl FnOnce(&Node) -> T) -> T {
        read(&self.terms.nodes.borrow()[self.id as usize].0)
    }

    fn node(self) -> Node {
        self.read(Node::clone)
    }

    pub fn op(self) -> Op {
        self.read(|node| node.op.clone())
    }

    pub fn args(self) -> SmallVec<[Self; 3]> {
        self.read(|node| node.args.iter().map(|&id| self.terms.term(id)).collect())
    }

    pub fn width(self) -> u32 {
        self.read(|node| node.width)
    }

    /// Whether it has any of `taint`.
    pub fn has(self, taint: Taint) -> bool {
        self.terms.nodes.borrow()[self.id as usize].1.intersects(taint)
    }

    pub fn as_int(self) -> Option<Int> {
        self.read(|node| if let Op::Const(value) = &node.op { Some(value.clone()) } else { None })
    }

    pub fn as_var(self) -> Option<Var> {
        self.read(|node| if let Op::Var(var) = node.op { Some(var) } else { None })
    }

    /// Whether it is the constant zero, which as a condition never holds.
    pub fn is_never(self) -> bool {
        self.read(|node| matches!(&node.op, Op::Const(value) if value.is_zero()))
    }

    /// Whether it is the constant with every bit set, which as a condition always holds.
    pub fn is_always(self) -> bool {
        self.read(|node| matches!(&node.op, Op::Const(value) if value.is_all_ones()))
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

/// By age, which gives the operands of a commutative function one order.
impl Ord for Term<'_> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.id.cmp(&other.id)
    }
}

impl PartialOrd for Term<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
