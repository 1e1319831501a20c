//! Branches and phis.

use gisel_mir::config::{OptLevel, Os};
use gisel_mir::limits;
use gisel_mir::mir::ty::S1;
use gisel_mir::mir::{Block, BlockId, Flags, Inst, Opcode, Operand, Predicate, Reg};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;

use super::{Origin, Translator, located, machine_block};
use crate::ir::syntax::{Instruction, Op, Value};

/// One test of a condition made of `and` and `or`, in a block of its own.
struct Test<'t> {
    condition: &'t Value,
    is_inverted: bool,
    block: BlockId,
    /// Where to go if it holds, and if not.
    targets: [BlockId; 2],
}

impl<'t> Translator<'t> {
    pub(super) fn here(&self) -> BlockId {
        self.e.position().block
    }

    pub(super) fn block_after(&self, block: BlockId) -> Option<BlockId> {
        self.following.get(&block).copied()
    }

    /// A further machine block for the current IR block, with no place yet.
    pub(super) fn extra_block(&mut self) -> BlockId {
        let label = self.e.block(machine_block(self.current)).label.clone();
        self.e.new_block(Block { label, ..Block::default() })
    }

    pub(super) fn place_after(&mut self, previous: BlockId, block: BlockId) {
        self.e.place_block(block, Some(previous));
        if let Some(next) = self.following.insert(previous, block) {
            self.following.insert(block, next);
        }
    }

    pub(super) fn link(&mut self, from: BlockId, to: BlockId) {
        if self.e.successors(from).all(|successor| successor != to) {
            self.e.change_block(from, |block| block.successors.push((to, None)));
            self.edges.entry((self.current, to)).or_default().push(from);
        }
    }

    pub(super) fn jump(&mut self, to: BlockId) {
        self.link(self.here(), to);
        self.e.insert(Inst::new(Opcode::Br, [Operand::Block(to)]));
    }

    pub(super) fn jump_or_fall(&mut self, to: BlockId) {
        if self.block_after(self.here()) == Some(to) {
            self.link(self.here(), to)
        } else {
            self.jump(to)
        }
    }

    pub(super) fn jump_if(&mut self, condition: Reg, to: BlockId) {
        self.link(self.here(), to);
        self.e.insert(Inst::new(Opcode::Brcond, [condition.into(), Operand::Block(to)]));
    }

    pub(super) fn branch(&mut self, it: &'t Instruction) -> Parsed<()> {
        let first = machine_block(self.successor(it, 0));
        let Some(condition) = it.operands.first() else {
            if self.e.config.subtarget.opt_level == OptLevel::O0 {
                self.jump(first)
            } else {
                self.jump_or_fall(first)
            }
            return Ok(());
        };
        let targets = [first, machine_block(self.successor(it, 1))];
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
            self.jump_if(condition, targets[0]);
            self.jump(targets[1]);
        }
        tests.iter().try_for_each(|test| self.test(test))
    }

    /// A value that is used once and is an `and` or an `or`, perhaps written as a `select`.
    fn connective(&self, value: &Value) -> Option<(Opcode, &'t Value, &'t Value)> {
        let it = self.definition(value).filter(|it| self.locals[&*it.name].uses == 1)?;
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
                .definition(lane)
                .filter(|it| matches!(it.op, Op::Plain(Opcode::ExtractVectorElt)))?;
            it.operands.first()
        };
        vector(a).is_some() && vector(a) == vector(b)
    }

    /// Whether later passes make one compare of the two.
    fn fold_to_one_test(&self, opcode: Opcode, a: &Value, b: &Value) -> bool {
        let compare =
            |value| match self.definition(value).filter(|_| self.is_in_this_block(value))? {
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
        !matches!(self.origin(value), Some(Origin::Instruction(_, block)) if block != self.current)
    }

    /// Turns a tree of one connective into a chain of tests.
    fn split(&mut self, test: Test<'t>, opcode: Opcode, depth: usize, tests: &mut Vec<Test<'t>>) {
        let negated =
            self.definition(test.condition).and_then(|it| match (&it.op, &it.operands[..]) {
                (Op::Plain(Opcode::Xor), [value, ones] | [ones, value])
                    if ones.int().is_some_and(Int::is_one) =>
                {
                    Some(value).filter(|value| {
                        self.locals[&*it.name].uses == 1 && self.is_in_this_block(value)
                    })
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
                let mut targets = test.targets;
                targets[usize::from(opcode == Opcode::Or)] = block;
                self.split(Test { condition: first, targets, ..test }, opcode, depth + 1, tests);
                self.split(Test { condition: second, block, ..test }, opcode, depth + 1, tests);
            }
            (None, None) => tests.push(test),
        }
    }

    /// A compare is done again where it is tested.
    fn test(&mut self, test: &Test) -> Parsed<()> {
        self.append_to(test.block);
        let yes = Value::of_int(Int::one(1));
        let (predicate, left, right) = match self.definition(test.condition) {
            Some(Instruction { op: Op::Compare(predicate), operands, .. }) => {
                (*predicate, &operands[0], &operands[1])
            }
            _ => (Predicate::Eq, test.condition, &yes),
        };
        let predicate = if test.is_inverted { predicate.inverse() } else { predicate };
        let mut condition = self.reg(left)?;
        if predicate != Predicate::Eq || *right != yes {
            let right = self.reg(right)?;
            condition = self.e.compare(predicate, S1, condition, right);
        }
        self.jump_if(condition, test.targets[0]);
        self.jump(test.targets[1]);
        Ok(())
    }

    pub(super) fn unreachable(&mut self) {
        let os = self.e.config.subtarget.os;
        let before = self.blocks[self.current].instructions.iter().rev().nth(1);
        let has_stopped = before.is_some_and(|it| {
            let is_trap =
                it.callee().is_some_and(|name| name == "llvm.trap" || name == "llvm.ubsantrap");
            is_trap || os == Os::Darwin && self.call_has(it, "noreturn")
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
        for (it, phis) in std::mem::take(&mut self.phis) {
            let Some(block) = phis.first().and_then(|&phi| self.e.block_of(phi)) else { continue };
            self.begin_step(it.span, || format!("operands of %{}", it.name));
            let mut incoming: Vec<(Vec<Reg>, BlockId)> = Vec::new();
            let mut seen = rustc_hash::FxHashSet::default();
            for (position, value) in it.operands.iter().enumerate() {
                let regs = self.regs(value).map_err(|error| located(error, it.span))?;
                let source = self.successor(it, position);
                let edges = self.edges.get(&(source, block)).filter(|_| seen.insert(source));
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
