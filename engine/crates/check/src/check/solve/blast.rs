//! Turning terms into gates, a wire for each bit.

use gisel_mir::num::Int;

use super::circuit::{Circuit, FALSE, TRUE, Wire};
use crate::semantics::term::{Node, Op, Program};

/// Lowest first.
type Word = Vec<Wire>;

/// The most gates, and the most wires in words, for an effort of one.
const GATES: usize = 60_000;
const WIRES: usize = 1_000_000;
/// How many earlier calls of a function each call is told to agree with.
const CONGRUENCES: usize = 8;

/// Values for the variables that make the program's root true. `Some(None)` if there are none,
/// and `None` if the budget runs out.
pub fn solve(program: &Program, effort: u32, steps: &mut u64) -> Option<Option<Vec<Int>>> {
    let scale = effort.isqrt() as usize;
    if program.nodes.iter().map(|node| node.width as usize).sum::<usize>() > WIRES * scale {
        return None;
    }
    let mut blaster =
        Blaster { circuit: Circuit::new(), most: GATES * scale, calls: Vec::new(), facts: TRUE };
    let mut words: Vec<Word> = Vec::with_capacity(program.nodes.len());
    for node in &program.nodes {
        let args: Vec<_> = node.args.iter().map(|&arg| &words[arg as usize][..]).collect();
        let word = blaster.word(node, &args);
        *steps = blaster.circuit.size() as u64;
        words.push(word?);
    }
    let goal = blaster.circuit.and(words[program.roots[0]][0], blaster.facts);
    let inputs: Word = program.slots.iter().flat_map(|&slot| &words[slot]).copied().collect();
    Some(blaster.circuit.solve(goal, &inputs, effort, steps)?.map(|bits| {
        let mut bits = bits.into_iter();
        let value = |width: u32| {
            let ones = (0..width).zip(&mut bits).filter(|&(_, bit)| bit);
            ones.fold(Int::zero(width), |value, (index, _)| value | Int::one_bit(width, index))
        };
        program.variables.iter().map(|variable| variable.width()).map(value).collect()
    }))
}

struct Blaster {
    circuit: Circuit,
    most: usize,
    /// The functions that are not spelled out, each call with its arguments and its result.
    calls: Vec<(Op, Word, Word)>,
    /// That equal calls have equal results.
    facts: Wire,
}

impl Blaster {
    fn word(&mut self, node: &Node, args: &[&[Wire]]) -> Option<Word> {
        let width = node.width as usize;
        self.has_room()?;
        Some(match (&node.op, args) {
            (Op::Const(value), _) => {
                (0..node.width).map(|bit| if value.bit(bit) { TRUE } else { FALSE }).collect()
            }
            (Op::Var(_), _) => self.inputs(width),
            (Op::Not, [a]) => negated(a),
            (Op::And, [a, b]) => self.zip(a, b, Circuit::and),
            (Op::Or, [a, b]) => self.zip(a, b, Circuit::or),
            (Op::Xor, [a, b]) => self.zip(a, b, Circuit::xor),
            (Op::Add, [a, b]) => self.add(a, b, FALSE).0,
            (Op::Sub, [a, b]) => self.add(a, &negated(b), TRUE).0,
            (Op::Mul, [a, b]) => self.multiply(a, b)?,
            (Op::Udiv, [a, b]) => self.divide(a, b)?.0,
            (Op::Urem, [a, b]) => self.divide(a, b)?.1,
            (Op::Shl, [a, by]) => reversed(self.shift_right(reversed(a.to_vec()), by, FALSE)?),
            (Op::Lshr, [a, by]) => self.shift_right(a.to_vec(), by, FALSE)?,
            (Op::Ashr, [a, by]) => self.shift_right(a.to_vec(), by, *a.last()?)?,
            (Op::Eq, [a, b]) => vec![self.equal(a, b)],
            (Op::Ult, [a, b]) => vec![!self.add(a, &negated(b), TRUE).1],
            (Op::Ite, [condition, yes, no]) => self.choose(condition[0], yes, no),
            (&Op::Extract(offset), [a]) => a[offset as usize..][..width].to_vec(),
            (Op::Concat, _) => args.concat(),
            (Op::Sext, [a]) => (0..width).map(|bit| a[bit.min(a.len() - 1)]).collect(),
            (op, _) => self.call(op, args, width),
        })
    }

    fn has_room(&self) -> Option<()> {
        (self.circuit.size() <= self.most).then_some(())
    }

    fn inputs(&mut self, width: usize) -> Word {
        (0..width).map(|_| self.circuit.input()).collect()
    }

    fn zip(&mut self, a: &[Wire], b: &[Wire], gate: fn(&mut Circuit, Wire, Wire) -> Wire) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(&mut self.circuit, a, b)).collect()
    }

    fn choose(&mut self, condition: Wire, yes: &[Wire], no: &[Wire]) -> Word {
        yes.iter().zip(no).map(|(&yes, &no)| self.circuit.mux(condition, yes, no)).collect()
    }

    fn any(&mut self, wires: &[Wire]) -> Wire {
        wires.iter().fold(FALSE, |any, &wire| self.circuit.or(any, wire))
    }

    fn equal(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let differences = self.zip(a, b, Circuit::xor);
        !self.any(&differences)
    }

    /// The sum and the carry out. Exchanging the operands gives the very same gates.
    fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Word, Wire) {
        let bit = |(&a, &b): (&Wire, &Wire)| {
            let differ = self.circuit.xor(a, b);
            let sum = self.circuit.xor(differ, carry);
            carry = self.circuit.mux(differ, carry, a.min(b));
            sum
        };
        (a.iter().zip(b).map(bit).collect(), carry)
    }

    fn multiply(&mut self, a: &[Wire], b: &[Wire]) -> Option<Word> {
        // An order that depends on the low bits alone, so that wider products share gates.
        let (rows, factor) = (a.min(b), a.max(b));
        let mut product = vec![FALSE; a.len()];
        for (shift, &bit) in rows.iter().enumerate().filter(|&(_, &bit)| bit != FALSE) {
            self.has_room()?;
            let row: Word =
                factor[..a.len() - shift].iter().map(|&it| self.circuit.and(it, bit)).collect();
            let (sum, _) = self.add(&product[shift..], &row, FALSE);
            product[shift..].copy_from_slice(&sum);
        }
        Some(product)
    }

    /// Long division. After `n` digits the remainder has only `n` bits.
    fn divide(&mut self, a: &[Wire], b: &[Wire]) -> Option<(Word, Word)> {
        let (mut quotient, mut remainder) = (Word::new(), Word::new());
        for &digit in a.iter().rev() {
            self.has_room()?;
            remainder.insert(0, digit);
            let (low, high) = b.split_at(remainder.len());
            let (difference, at_least) = self.add(&remainder, &negated(low), TRUE);
            let too_large = self.any(&reversed(high.to_vec()));
            let goes = self.circuit.and(at_least, !too_large);
            remainder = self.choose(goes, &difference, &remainder);
            quotient.push(goes);
        }
        Some((reversed(quotient), remainder))
    }

    fn shift_right(&mut self, mut word: Word, by: &[Wire], fill: Wire) -> Option<Word> {
        for (stage, &bit) in by.iter().enumerate().filter(|&(_, &bit)| bit != FALSE) {
            self.has_room()?;
            let distance = 1 << stage.min(30);
            let moved =
                (0..word.len()).map(|index| word.get(index + distance).copied().unwrap_or(fill));
            word = self.choose(bit, &moved.collect::<Word>(), &word);
        }
        Some(word)
    }

    fn call(&mut self, op: &Op, args: &[&[Wire]], width: usize) -> Word {
        let mut args = args.to_vec();
        if op.commutes() {
            args.sort_unstable();
        }
        let args = args.concat();
        let calls = std::mem::take(&mut self.calls);
        let earlier = calls
            .iter()
            .filter(|call| call.0 == *op && call.1.len() == args.len() && call.2.len() == width);
        let same = earlier.clone().find(|call| call.1 == args).map(|call| call.2.clone());
        let result = same.unwrap_or_else(|| {
            let result = self.inputs(width);
            for (_, other_args, other_result) in earlier.rev().take(CONGRUENCES) {
                let (same_args, same_result) =
                    (self.equal(&args, other_args), self.equal(&result, other_result));
                let agrees = self.circuit.or(!same_args, same_result);
                self.facts = self.circuit.and(self.facts, agrees);
            }
            result
        });
        self.calls = calls;
        self.calls.push((op.clone(), args, result.clone()));
        result
    }
}

fn negated(word: &[Wire]) -> Word {
    word.iter().map(|&wire| !wire).collect()
}

fn reversed(mut word: Word) -> Word {
    word.reverse();
    word
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::semantics::term::{Taint, Term, Terms, Var};

    /// The gates and the evaluator are written apart, so each checks the other.
    #[test]
    fn gates_agree_with_evaluation() {
        let terms = Terms::default();
        let [a, b] = [0, 1].map(|key| terms.var(Var { key, taint: Taint::INPUT }, 3));
        let operations: [for<'t> fn(Term<'t>, Term<'t>) -> Term<'t>; 11] = [
            |a, b| a + b,
            |a, b| a - b,
            |a, b| a * b,
            |a, b| a / b,
            |a, b| a % b,
            |a, b| a << b,
            |a, b| a >> b,
            |a, b| a.ashr(b),
            |a, b| a.smaller(b, true),
            |a, b| a.divide(b, true).1,
            |a, b| a.extend(5, true).concat(b).extract(3, 3),
        ];
        for operation in operations {
            let wrong = (0..64).map(|both| {
                let (x, y) = (a.like(both / 8), b.like(both % 8));
                a.equals(x) & b.equals(y) & !operation(a, b).equals(operation(x, y))
            });
            assert_eq!(solve(&Program::new(&[terms.any(wrong)]), 1, &mut 0), Some(None));
        }
    }
}
