//! Branches, phis, bounded loops, early returns and calls.

use super::{Family, family, is_any};
use crate::generate::Generator;
use crate::generate::draft::on_and;
use crate::mir::Opcode::{self, *};
use crate::mir::ty::{P0, S1, S32, S64};
use crate::mir::{BlockId, Flags, Inst, Operand, Predicate, Reg, Ty};

pub const FAMILIES: &[Family] = &[
    family(8, &[Phi], is_any, branch),
    family(2, &[Phi], is_any, counted_loop),
    family(1, &[Brcond], is_any, early_return),
    family(12, &[Target], is_any, call).in_world(),
];

const MAX_DEPTH: u32 = 2;

impl Generator<'_, '_> {
    fn jump(&mut self, to: BlockId) {
        self.draft.push(Inst::new(Br, [Operand::Block(to)]));
    }

    fn fork(&mut self, condition: Reg, if_true: BlockId, if_false: BlockId) {
        self.draft.push(on_and(Brcond, &[condition], Operand::Block(if_true)));
        self.jump(if_false);
    }

    fn branch_condition(&mut self) -> Reg {
        if self.profile.derives_values { self.condition(S32) } else { self.value(S1) }
    }

    /// The statements of an arm or of a loop.
    fn body(&mut self) {
        self.depth += 1;
        let has_room = self.profile.derives_values && self.depth <= MAX_DEPTH;
        for _ in 0..if has_room { self.choose.within(1..=2) } else { 0 } {
            self.statement();
        }
        self.depth -= 1;
    }

    /// What an arm hands to a phi, and the block that it ends in.
    fn incoming(&mut self, ty: Ty, is_object: bool) -> [Operand; 2] {
        let value = if is_object { self.object() } else { self.value(ty) };
        [value.into(), Operand::Block(self.draft.place.block)]
    }

    fn arm(&mut self, block: BlockId, join: BlockId, ty: Ty, is_object: bool) -> [Operand; 2] {
        let outer = self.scope.clone();
        self.draft.enter(block);
        self.body();
        let incoming = self.incoming(ty, is_object);
        self.jump(join);
        self.scope = outer;
        incoming
    }
}

/// An `if`, with or without an `else`, and the phi after it.
fn branch(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let is_object = g.profile.derives_values && g.choose.percent(20);
    let skipped = (!g.choose.percent(40)).then(|| g.incoming(ty, is_object));
    let (condition, then, join) = (g.branch_condition(), g.draft.block(), g.draft.block());
    let otherwise = if skipped.is_some() { join } else { g.draft.block() };
    g.fork(condition, then, otherwise);
    let first = g.arm(then, join, ty, is_object);
    let second = skipped.unwrap_or_else(|| g.arm(otherwise, join, ty, is_object));
    g.draft.enter(join);
    let phi = Inst::new(opcode, [first, second].concat());
    if is_object {
        let object = g.draft.value(P0, phi);
        g.scope.objects.push(object);
    } else {
        let value = g.draft.value(ty, phi);
        g.offer(value);
    }
}

/// Runs its body from one to four times, and carries a value round.
fn counted_loop(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let last_round = if g.choose.percent(50) {
        let any = g.value(S32);
        g.draft.op_with_number(And, any, 3)
    } else {
        g.draft.number(S32, g.choose.below(4))
    };
    let starts = [g.draft.number(S32, 0), g.value(ty)];
    let (before, head, exit) = (g.draft.place.block, g.draft.block(), g.draft.block());
    g.jump(head);
    g.draft.enter(head);
    let [round, carried] = starts.map(|start| {
        g.draft.value(g.draft.ty(start), on_and(opcode, &[start], Operand::Block(before)))
    });
    g.scope.values.extend([round, carried]);
    g.body();
    let nexts = [g.draft.op_with_number(Add, round, 1), g.value(ty)];
    let goes_on = g.draft.compare(Predicate::Ult, Flags::NONE, round, last_round);
    g.fork(goes_on, head, exit);
    let back = Operand::Block(g.draft.place.block);
    let phis: Vec<_> = g.draft.function.insts_in(head).take(2).collect();
    for (phi, next) in phis.into_iter().zip(nexts) {
        g.draft.change(phi, |phi| phi.operands.extend([next.into(), back.clone()]));
    }
    g.draft.enter(exit);
    g.offer(nexts[1]);
}

fn early_return(g: &mut Generator, _: Opcode, _: Ty) {
    let (condition, leaving, staying) = (g.branch_condition(), g.draft.block(), g.draft.block());
    g.fork(condition, leaving, staying);
    let outer = g.scope.clone();
    g.draft.enter(leaving);
    g.scope.results.clear();
    g.body();
    g.leave();
    g.scope = outer;
    g.draft.enter(staying);
}

/// A callee may read and write any object that it can reach.
fn call(g: &mut Generator, _: Opcode, _: Ty) {
    let [a, b] = [55, 25].map(|objects| argument(g, objects));
    match g.choose.below(8) {
        0..3 => _ = g.draft.call("see", &[("x0", a), ("x1", b)], None, None),
        3 | 4 => {
            let result = g.draft.call("give", &[("x0", a), ("x1", b)], None, Some(S64));
            result.into_iter().for_each(|value| g.offer(value));
        }
        5 | 6 => g.scope.objects.extend(g.draft.call("pass", &[("x0", a)], None, Some(P0))),
        _ => {
            let float = g.value(S64);
            g.draft.call("spill", &[("x0", a), ("d0", float)], Some(b), None);
        }
    }
}

fn argument(g: &mut Generator, percent_of_objects: u32) -> Reg {
    if !g.choose.percent(percent_of_objects) {
        return g.value(S64);
    }
    let object = g.object();
    if g.choose.percent(15) { g.draft.op(Ptrtoint, S64, &[object]) } else { object }
}
