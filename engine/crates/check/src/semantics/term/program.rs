//! Terms laid out in a line, to be evaluated many times or turned into a circuit.

use gisel_mir::num::Int;
use rustc_hash::FxHashMap;

use super::{Node, Op, Term};

pub struct Program<'t> {
    /// Operands are positions in this list, and come before their users.
    pub nodes: Vec<Node>,
    pub variables: Vec<Term<'t>>,
    /// The position of each variable.
    pub slots: Vec<usize>,
    /// The position of each root.
    pub roots: Vec<usize>,
}

impl<'t> Program<'t> {
    pub fn new(roots: &[Term<'t>]) -> Self {
        let (nodes, variables, slots) = Default::default();
        let mut program = Self { nodes, variables, slots, roots: Vec::new() };
        let mut positions = FxHashMap::default();
        for term in roots.first().map_or(Vec::new(), |root| root.terms.reachable(roots, |_| true)) {
            let mut node = term.node();
            node.args.iter_mut().for_each(|arg| *arg = positions[arg]);
            if matches!(node.op, Op::Var(_)) {
                program.variables.push(term);
                program.slots.push(program.nodes.len());
            }
            positions.insert(term.id, program.nodes.len() as u32);
            program.nodes.push(node);
        }
        program.roots = roots.iter().map(|root| positions[&root.id] as usize).collect();
        program
    }

    /// About how much work one run is.
    pub fn cost(&self) -> usize {
        let words = |node: &Node| node.width as usize / 128;
        let cost = |node: &Node| match node.op {
            Op::Mul | Op::Udiv | Op::Urem => 1 + words(node) * words(node) / 8 + 4 * words(node),
            Op::Float(_) => 8,
            _ => 1 + words(node),
        };
        self.nodes.iter().map(cost).sum()
    }

    /// The value of each root, given a value for each variable.
    pub fn run(&self, inputs: &[Int]) -> Vec<Int> {
        let mut inputs = inputs.iter();
        let mut values: Vec<Int> = Vec::with_capacity(self.nodes.len());
        for Node { op, args, width } in &self.nodes {
            let value = match op {
                Op::Var(_) => inputs.next().cloned(),
                _ => evaluate(op, args.len(), |position| &values[args[position] as usize], *width),
            };
            values.push(value.unwrap_or_else(|| Int::zero(*width)));
        }
        self.roots.iter().map(|&root| values[root].clone()).collect()
    }
}

/// `None` for a variable or an opaque function.
pub fn evaluate<'a>(
    op: &Op,
    count: usize,
    arg: impl Fn(usize) -> &'a Int,
    width: u32,
) -> Option<Int> {
    let truth = |holds: bool| Int::new(1, holds.into());
    Some(match op {
        Op::Var(_) | Op::Opaque(_) => return None,
        Op::Const(value) => value.clone(),
        Op::Not => !arg(0),
        Op::And => arg(0) & arg(1),
        Op::Or => arg(0) | arg(1),
        Op::Xor => arg(0) ^ arg(1),
        Op::Add => arg(0) + arg(1),
        Op::Sub => arg(0) - arg(1),
        Op::Mul => arg(0) * arg(1),
        Op::Udiv => arg(0).udiv(arg(1)).unwrap_or_else(|| Int::all_ones(width)),
        Op::Urem => arg(0).urem(arg(1)).unwrap_or_else(|| arg(0).clone()),
        Op::Shl => arg(0).shl(arg(1).at_most(width)),
        Op::Lshr => arg(0).lshr(arg(1).at_most(width)),
        Op::Ashr => arg(0).ashr(arg(1).at_most(width)),
        Op::Eq => truth(arg(0) == arg(1)),
        Op::Ult => truth(arg(0).unsigned_cmp(arg(1)).is_lt()),
        Op::Ite => arg(if arg(0).is_zero() { 2 } else { 1 }).clone(),
        Op::Extract(offset) => arg(0).extract(*offset, width),
        Op::Concat => arg(0).zext(width) | arg(1).zext(width).shl(arg(0).width()),
        Op::Sext => arg(0).sext(width),
        Op::Float(function) => {
            function.evaluate(&(0..count).map(arg).collect::<Vec<_>>(), width)?
        }
    })
}
