//! Constants that stand for every constant, as terms.

use std::collections::BTreeMap;

use gisel_mir::num::Int;
use gisel_mir::num::formula::{Decision, Formula, Node, Operator};

use super::World;
use super::term::Term;

/// What the input is called that stands for the unknown of this number.
pub fn unknown_name(number: usize) -> String {
    format!("constant {number}")
}

impl<'t> World<'t> {
    pub fn constant(&self, value: Int) -> Term<'t> {
        value.formula().map_or_else(|| self.terms.constant(value), |it| self.formula(it))
    }

    /// That all of `decisions` hold.
    pub fn decided(&self, decisions: &[Decision]) -> Term<'t> {
        let is_broken = |it: &Decision| self.formula(it.condition) ^ self.terms.truth(it.holds);
        !self.terms.any(decisions.iter().map(is_broken))
    }

    fn formula(&self, root: Formula) -> Term<'t> {
        let mut known = self.formulas.borrow_mut();
        // A loop in a rule's code can make a formula too deep to recurse into.
        let (mut waiting, mut missing) = (vec![root], BTreeMap::new());
        while let Some(formula) = waiting.pop() {
            if !known.contains_key(&formula) && !missing.contains_key(&formula) {
                let node = formula.node();
                waiting.extend(&node.operands);
                missing.insert(formula, node);
            }
        }
        for (formula, node) in missing {
            let operands: Vec<_> = node.operands.iter().map(|it| known[it]).collect();
            known.insert(formula, self.operation(node, &operands));
        }
        known[&root]
    }

    fn operation(&self, Node { operator, width, .. }: Node, operands: &[Term<'t>]) -> Term<'t> {
        let (a, b) = (|| operands[0], || operands[1]);
        match operator {
            Operator::Unknown(number) => self.plain_input(&unknown_name(number), width),
            Operator::Constant(value) => self.terms.constant(value),
            Operator::Not => !a(),
            Operator::And => a() & b(),
            Operator::Or => a() | b(),
            Operator::Xor => a() ^ b(),
            Operator::Add => a() + b(),
            Operator::Sub => a() - b(),
            Operator::Mul => a() * b(),
            Operator::Udiv => a() / b(),
            Operator::Urem => a() % b(),
            Operator::Shl => a() << at_most(b(), width),
            Operator::Lshr => a() >> at_most(b(), width),
            Operator::Ashr => a().ashr(at_most(b(), width)),
            Operator::Zext => a().zext(width),
            Operator::Sext => a().extend(width, true),
            Operator::CountOnes => a().count_ones().zext(width),
            Operator::LeadingZeros => a().count_zeros(true).zext(width),
            Operator::TrailingZeros => a().count_zeros(false).zext(width),
            Operator::Equal => a().equals(b()),
            Operator::UnsignedLess => a().less(b(), false),
            Operator::SignedLess => a().less(b(), true),
        }
    }
}

/// A shift's amount, in no more bits than `limit` has.
fn at_most(amount: Term<'_>, limit: u32) -> Term<'_> {
    let width = limit.ilog2() + 1;
    amount.below(limit).pick(amount.zext(width), amount.terms.int(width, limit.into()))
}
