//! Branches and phis.

use gisel_mir::config::{OptLevel, Os};
use gisel_mir::limits;
use gisel_mir::mir::ty::I1;
use gisel_mir::mir::{BlockId, Flags, Inst, Opcode, Operand, Predicate, Reg};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;
use rustc_hash::FxHashSet;

use super::blocks::Edge;
use super::{Translator, located};
use crate::ir::odds::Chance;
use crate::ir::scope::Origin;
use crate::ir::syntax::{Instruction, Op, Value};

/// One test of a condition made of `and` and `or`, in a block of its own.
struct Test<'t> {
    condition: &'t Value,
    is_inverted: bool,
    block: BlockId,
    /// Where to go if it holds, and if not.
    targets: [Edge; 2],
}

/// The edges of two tests that stand for one, where `second` is the block of the latter. Either
/// may settle on the way out that is at `early`, and each is taken to do so half of the time.
fn halves(targets: [Edge; 2], early: usize, second: BlockId) -> [[Edge; 2]; 2] {
    let (half, other) = (targets[early].1 / 2, targets[1 - early].1);
    let (mut first, mut last, mut rest) = (targets, targets, [half, other]);
    Chance::normalize(&mut rest);
    (first[early].1, first[1 - early]) = (half, (second, half + other));
    (last[early].1, last[1 - early].1) = rest.into();
    [first, last]
}

impl<'t> Translator<'t> {
    pub(super) fn branch(&mut self, it: &'t Instruction) -> Parsed<()> {
        let Some(condition) = it.operands.first() else {
            let target = self.successor(0);
            self.set_successors(self.here(), vec![(target, None)]);
            if self.e.config.subtarget.opt_level == OptLevel::O0 {
                self.jump(target)
            } else {
                self.jump_or_fall(target)
            }
            return Ok(());
        };
        let targets = [self.edge(0), self.edge(1)];
        let whole = Test { condition, is_inverted: false, block: self.here(), targets };
        let connective = self.connective(condition).filter(|_| it.node("unpredictable").is_none());
        let mut tests = Vec::new();
        match connective {
            Some((_, a, b)) if self.are_lanes_of_one_vector(a, b) => {}
            // LLVM makes a block before it sees this, and the block's number stays used.
            Some((opcode, a, b))
                if self.is_in_this_block(condition) && self.fold_to_one_test(opcode, a, b) =>
            {
                self.extra_block();
            }
            Some((opcode, ..)) => self.split(whole, opcode, 0, &mut tests),
            None => {}
        }
        if tests.is_empty() {
            let condition = self.reg(condition)?;
            self.fork(condition, targets);
        }
        tests.iter().try_for_each(|test| self.test(test))
    }

    /// A value that is used once and is an `and` or an `or`, perhaps written as a `select`.
    fn connective(&self, value: &Value) -> Option<(Opcode, &'t Value, &'t Value)> {
        let it = self.scope.definition(value).filter(|it| self.scope.uses(it) == 1)?;
        match (&it.op, &it.operands[..]) {
            (&Op::Plain(opcode @ (Opcode::And | Opcode::Or)), [a, b]) => Some((opcode, a, b)),
            (Op::Plain(Opcode::Select), [a, b, no]) if no.int().is_some_and(Int::is_zero) => {
                Some((Opcode::And, a, b))
            }
            (Op::Plain(Opcode::Select), [a, yes, b]) if yes.int().is_some_and(Int::is_one) => {
                Some((Opcode::Or, a, b))
            }
            _ => None,
        }
    }

    fn are_lanes_of_one_vector(&self, a: &Value, b: &Value) -> bool {
        let vector = |lane| {
            let it = self
                .scope
                .definition(lane)
                .filter(|it| matches!(it.op, Op::Plain(Opcode::ExtractVectorElt)))?;
            it.operands.first()
        };
        vector(a).is_some() && vector(a) == vector(b)
    }

    /// Whether later passes make one compare of the two.
    fn fold_to_one_test(&self, opcode: Opcode, a: &Value, b: &Value) -> bool {
        let compare =
            |value| match self.scope.definition(value).filter(|_| self.is_in_this_block(value))? {
                Instruction { op: Op::Compare(predicate), operands, .. } => {
                    Some((*predicate, &operands[0], &operands[1]))
                }
                _ => None,
            };
        compare(a).zip(compare(b)).is_some_and(|((p, x, y), (q, u, v))| {
            let joins =
                p == q && p == if opcode == Opcode::And { Predicate::Eq } else { Predicate::Ne };
            (x, y) == (u, v) || (x, y) == (v, u) || joins && y == v && *y == Value::zero(&y.ty)
        })
    }

    fn is_in_this_block(&self, value: &Value) -> bool {
        !matches!(self.scope.origin(value), Some(Origin::Instruction(_, block)) if block != self.current)
    }

    /// Turns a tree of one connective into a chain of tests.
    fn split(&mut self, test: Test<'t>, opcode: Opcode, depth: usize, tests: &mut Vec<Test<'t>>) {
        let negated =
            self.scope.definition(test.condition).and_then(|it| match (&it.op, &it.operands[..]) {
                (Op::Plain(Opcode::Xor), [value, ones] | [ones, value])
                    if ones.int().is_some_and(Int::is_one) =>
                {
                    Some(value)
                        .filter(|value| self.scope.uses(it) == 1 && self.is_in_this_block(value))
                }
                _ => None,
            });
        let is_same = |found| (found == opcode) != test.is_inverted;
        let parts = self.connective(test.condition).filter(|&(found, a, b)| {
            is_same(found) && [test.condition, a, b].into_iter().all(|it| self.is_in_this_block(it))
        });
        match (negated, parts) {
            _ if depth > limits::NESTING => tests.push(test),
            (Some(condition), _) => {
                self.split(
                    Test { condition, is_inverted: !test.is_inverted, ..test },
                    opcode,
                    depth + 1,
                    tests,
                );
            }
            (None, Some((_, first, second))) => {
                let block = self.extra_block();
                self.place_after(test.block, block);
                let [targets, later] =
                    halves(test.targets, usize::from(opcode == Opcode::And), block);
                self.split(Test { condition: first, targets, ..test }, opcode, depth + 1, tests);
                let second = Test { condition: second, block, targets: later, ..test };
                self.split(second, opcode, depth + 1, tests);
            }
            (None, None) => tests.push(test),
        }
    }

    /// A compare is done again where it is tested.
    fn test(&mut self, test: &Test) -> Parsed<()> {
        self.append_to(test.block);
        let yes = Value::of_int(Int::one(1));
        let (predicate, left, right) = match self.scope.definition(test.condition) {
            Some(Instruction { op: Op::Compare(predicate), operands, .. }) => {
                (*predicate, &operands[0], &operands[1])
            }
            _ => (Predicate::Eq, test.condition, &yes),
        };
        let predicate = if test.is_inverted { predicate.inverse() } else { predicate };
        let mut condition = self.reg(left)?;
        if predicate != Predicate::Eq || *right != yes {
            let right = self.reg(right)?;
            condition = self.e.compare(predicate, I1, condition, right);
        }
        self.fork(condition, test.targets);
        Ok(())
    }

    pub(super) fn indirect_branch(&mut self, it: &Instruction) -> Parsed<()> {
        let address = self.reg(&it.operands[0])?;
        self.e.insert(Inst::new(Opcode::Brindirect, [address.into()]));
        let (mut targets, mut seen) = (
            Vec::from_iter((0..it.labels.len()).map(|it| self.successor(it))),
            FxHashSet::default(),
        );
        targets.retain(|&it| seen.insert(it));
        let share = Chance::ALWAYS / targets.len().max(1) as u32;
        self.set_successors(
            self.here(),
            targets.into_iter().map(|it| (it, Some(share.0))).collect(),
        );
        Ok(())
    }

    pub(super) fn unreachable(&mut self) {
        let os = self.e.config.subtarget.os;
        let before = self.scope.blocks[self.current].code().rev().nth(1);
        let has_stopped = before.is_some_and(|it| {
            let is_trap =
                it.callee().is_some_and(|name| name == "llvm.trap" || name == "llvm.ubsantrap");
            is_trap || os == Os::Darwin && self.scope.call_has(it, "noreturn")
        });
        if matches!(os, Os::Darwin | Os::Windows) && !has_stopped && !self.e.attributes.has("naked")
        {
            self.e.insert(Inst::new(Opcode::Trap, []));
        }
    }

    /// Its operands wait until every block has been translated.
    pub(super) fn phi(&mut self, it: &'t Instruction) {
        let flags = if self.is_literal { it.flags } else { Flags::NONE };
        let phis =
            self.results(it).into_iter().map(|reg| Inst::new(Opcode::Phi, [Operand::def(reg)]));
        let phis = phis.map(|phi| self.e.insert(phi.with_flags(flags))).collect();
        self.phis.push((it, phis));
    }

    pub(super) fn finish_phis(&mut self) -> Parsed<()> {
        // LLVM clears the location of a phi's constants only if its last instruction had one.
        let keeps_location = self.e.debug_location().is_none();
        for (it, phis) in std::mem::take(&mut self.phis) {
            self.prologue_location = self.location_of(it).filter(|_| keeps_location);
            let Some(block) = phis.first().and_then(|&phi| self.e.block_of(phi)) else { continue };
            let source = self.scope.body.source(it.span);
            self.begin_step(source, || format!("operands of %{}", it.name));
            let mut incoming: Vec<(Vec<Reg>, BlockId)> = Vec::new();
            let mut seen = FxHashSet::default();
            for (value, (label, _)) in it.operands.iter().zip(&it.labels) {
                let regs = self.regs(value).map_err(|error| located(error, source))?;
                let from = self.scope.block_named(label).filter(|&it| seen.insert(it));
                let edges = from.and_then(|from| self.layout.edges.get(&(from, block)));
                incoming.extend(edges.into_iter().flatten().map(|&from| (regs.clone(), from)));
            }
            for (member, phi) in phis.into_iter().enumerate() {
                let pairs = incoming
                    .iter()
                    .flat_map(|(regs, from)| [regs[member].into(), Operand::Block(*from)]);
                self.e.change(phi, |phi| phi.operands.extend(pairs));
            }
        }
        Ok(())
    }
}
