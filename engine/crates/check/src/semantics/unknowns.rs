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

#[cfg(test)]
mod tests {
    use gisel_mir::mir::Predicate;
    use gisel_mir::num::formula::Journal;

    use super::*;
    use crate::semantics::Mode;
    use crate::semantics::term::{Program, Terms};

    const WIDTH: u32 = 3;

    type Operation = fn(&Int, &Int) -> Int;

    fn number(value: impl Into<u128>) -> Int {
        Int::new(8, value.into())
    }

    const OPERATIONS: [Operation; 22] = [
        |a, b| (a + b) * !a - (a ^ b),
        |a, b| a.shl_by(&b.zext(9).shl(1)),
        |a, b| a.ashr_by(b) | a.lshr_by(b),
        |a, b| a.sext(7).insert(2, b).reverse_bits(),
        |a, b| a.rotate_left(b.at_most(2)),
        |a, b| a.sdiv(b).unwrap_or(a.abs()),
        |a, b| a.srem(b).or(b.urem(a)).unwrap_or(a.repeat(3)),
        |a, b| a.smin(b) & a.umax(b),
        |a, b| a + b.zext(5),
        |a, b| a.population() + b.zeros_above() * a.zeros_below(),
        |a, b| number(a.sign_bits() + 4 * b.trailing_ones()),
        |a, b| number(a.active_bits() + 4 * b.count_ones()),
        |a, _| number(a.exact_log2().unwrap_or(9)),
        |a, b| number(a.is_mask() ^ b.is_signed_min()),
        |a, b| number(a.is_one() ^ b.is_all_ones()),
        |a, b| number(a.fits(2, true) ^ b.bit(1)),
        |a, b| number(a.signed_cmp(b).is_le()),
        |a, b| number(Predicate::Sge.holds_for_ints(a, b) ^ Predicate::Ne.holds_for_ints(a, b)),
        |a, b| number(a.is_less(&b.zext(6), true)),
        |a, _| number(a.to_i64().unwrap_or(0) as u8),
        |a, _| number(a.sext(200).to_u64().is_some()),
        |a, b| a.sext(200).shl(150).ashr(148).trunc(9) - b.zext(9),
    ];

    /// One run must speak for every point on its path, the point itself among them.
    #[test]
    fn a_traced_run_predicts_the_others_on_its_path() {
        let points = || {
            (0..1 << (2 * WIDTH)).map(|both| [both, both >> WIDTH].map(|it| Int::new(WIDTH, it)))
        };
        for (index, operation) in OPERATIONS.iter().enumerate() {
            for first in points() {
                let (journal, terms) = (Journal::open(), Terms::default());
                let result =
                    operation(&journal.unknown(0, &first[0]), &journal.unknown(1, &first[1]));
                let world = World::new(&terms, Mode::Symbolic { undef_inputs: false }, false, &[]);
                let [a, b] = [0, 1].map(|it| world.plain_input(&unknown_name(it), WIDTH));
                let program = Program::new(&[
                    world.decided(&journal.decisions()),
                    world.constant(result),
                    a,
                    b,
                ]);
                for point in points() {
                    let values = program.run(&point);
                    assert!(values[0].is_one() || point != first, "{index} at {first:?}");
                    let is_right = values[1] == operation(&point[0], &point[1]);
                    assert!(is_right || values[0].is_zero(), "{index} from {first:?} at {point:?}");
                }
            }
        }
    }
}
