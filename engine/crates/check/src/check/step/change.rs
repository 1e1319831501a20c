//! What a step did, found by comparing the instructions that its edits name.

use gisel_mir::mir::{Function, Inst, InstId, Marks, Opcode, Operand, Reg, RegState, Traits};
use gisel_mir::trace::{Edit, Erasure, Step, StepKind};
use rustc_hash::FxHashSet;

use crate::semantics::Side;

pub struct Change<'a> {
    pub old: &'a Function,
    pub new: &'a Function,
    pub step: &'a Step,
    /// The instructions that are run, on whichever sides have them, in the order of the edits.
    pub touched: Vec<InstId>,
    touched_set: FxHashSet<InstId>,
    moved: FxHashSet<InstId>,
    /// Those that the rule matched, or that died: always worth a look, but not run for their own sake.
    pub near: FxHashSet<InstId>,
    /// What the rest of the function reads, before and after.
    pub outputs: Vec<Output>,
    /// The registers that the step takes from the rest of the function, apart from constants.
    pub operands: FxHashSet<Reg>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Output {
    pub old: Reg,
    pub new: Reg,
    /// An instruction that reads it, or else the one that defines it.
    pub reader: InstId,
}

impl<'a> Change<'a> {
    pub fn new(old: &'a Function, new: &'a Function, step: &'a Step) -> Self {
        let ids = |wanted: fn(&Edit) -> bool| -> FxHashSet<_> {
            step.edits.iter().filter(|edit| wanted(edit)).filter_map(Edit::inst).collect()
        };
        let moved = ids(|edit| matches!(edit, Edit::Move { .. }));
        let died = ids(|edit| matches!(edit, Edit::Erase { why: Erasure::Dead, .. }));
        let reused = ids(|edit| matches!(edit, Edit::Reuse { .. }));
        let near = step.matched.iter().chain(&step.root).chain(&reused).copied().collect();
        let (touched, touched_set, outputs, operands) = Default::default();
        let mut change =
            Self { old, new, step, touched, touched_set, moved, near, outputs, operands };
        let (mut seen, mut redefined) = (FxHashSet::default(), Vec::new());
        let mut observed = FxHashSet::default();
        for id in step.edits.iter().filter_map(Edit::inst).filter(|&id| seen.insert(id)) {
            let [before, after] = [old, new].map(|side| side.contains(id).then(|| &side[id]));
            let Some(inst) = after.or(before).filter(|inst| !inst.has(Traits::DEBUG)) else {
                continue;
            };
            let rewiring =
                before.zip(after).and_then(|(before, after)| change.rewiring(id, before, after));
            if let Some(pairs) = rewiring {
                change
                    .outputs
                    .extend(pairs.into_iter().filter(|it| observed.insert((it.old, it.new))));
                continue;
            }
            redefined.extend(before.into_iter().flat_map(Inst::results).map(|reg| (id, reg)));
            if died.contains(&id) && !has_effect(inst) {
                change.near.insert(id);
            } else {
                change.touched.push(id);
                change.touched_set.insert(id);
            }
        }
        for (def, reg) in redefined.into_iter().filter(|&(_, reg)| old.is_virtual(reg)) {
            let kept_reading = |&user: &InstId| {
                !change.is_touched(user)
                    && old.contains(user)
                    && old[user].sources().any(|it| it == reg)
            };
            // A result that has changed places with another is only there to fill that place.
            let place = |side: &Function| side[def].result_position(reg);
            let is_filler = new.def(reg) == Some(def) && place(old) != place(new);
            let is_kept = step.root == Some(def) && new.def(reg).is_some() && !is_filler;
            let is_unread = is_kept && old.use_count(reg) == 0;
            let reader = new.users(reg).find(kept_reading).or(is_unread.then_some(def));
            change.outputs.extend(reader.map(|reader| Output { old: reg, new: reg, reader }));
        }
        change.operands = change.find_operands();
        change
    }

    fn find_operands(&self) -> FxHashSet<Reg> {
        let own = self.touched.iter().chain(&self.near);
        let read = own.flat_map(|&id| self.sides_with(id).flat_map(move |side| side[id].sources()));
        let is_variable =
            |&reg: &Reg| self.old.def(reg).is_some_and(|def| !is_literal(self.old, def, 3));
        read.chain(self.outputs.iter().map(|output| output.new)).filter(is_variable).collect()
    }

    /// Whether an instruction that the step touched or matched computes `reg`.
    pub fn defines(&self, side: Side, reg: Reg) -> bool {
        let function = self.side(side);
        let is_own = |id| {
            self.is_touched(id) || self.near.contains(&id) && !is_ordered(function, &function[id])
        };
        function.def(reg).is_some_and(is_own)
    }

    /// If the instruction only reads other registers in place of replaced ones, those pairs.
    /// Judging the pairs costs the same however many readers there are, and hides nothing.
    fn rewiring(&self, id: InstId, before: &Inst, after: &Inst) -> Option<Vec<Output>> {
        let same_kind = (before.mnemonic(), before.flags, &before.memory, before.operands.len())
            == (after.mnemonic(), after.flags, &after.memory, after.operands.len());
        if !same_kind || self.moved.contains(&id) && is_timed(self.new, after) {
            return None;
        }
        let differing = before.operands.iter().zip(&after.operands).filter(|(a, b)| a != b);
        let pairs = differing.map(|(a, b)| {
            let (&Operand::Reg(old, state), &Operand::Reg(new, new_state)) = (a, b) else {
                return None;
            };
            let part =
                |state: RegState| (state.sub_register, state.marks & (Marks::DEF | Marks::UNDEF));
            if state.is_def() || part(state) != part(new_state) {
                return None;
            }
            let was_root = self.new.use_count(old) == 0 && self.old.def(old) == self.step.root;
            let was_replaced = was_root || is_ordered(self.new, after) || after.has(Traits::PHI);
            let is_replacement =
                was_replaced && self.step.root != Some(id) || self.only_moves_values(old);
            let class_bits = |side: &Function, reg| side.reg(reg).class().map(|class| class.bits());
            let is_alike = self.old.ty(old) == self.new.ty(new)
                || class_bits(self.old, old)
                    .is_some_and(|bits| Some(bits) == class_bits(self.new, new));
            (self.old.is_virtual(old) && self.new.is_virtual(new) && is_alike && is_replacement)
                .then_some(Output { old, new, reader: id })
        });
        pairs.collect()
    }

    /// Whether the step is of a kind that puts for `reg` only a register with the same value.
    fn only_moves_values(&self, reg: Reg) -> bool {
        match self.step.kind {
            StepKind::Localize | StepKind::Bank => true,
            StepKind::Select | StepKind::Optimize => self.new.def(reg).is_none(),
            _ => false,
        }
    }

    /// Whether all that the step leaves is machine code.
    pub fn is_selection(&self) -> bool {
        let mut left = self.touched.iter().filter(|&&id| self.new.contains(id));
        matches!(self.step.kind, StepKind::Select | StepKind::Optimize)
            && left.all(|&id| matches!(self.new[id].opcode, Opcode::Target | Opcode::Copy))
    }

    /// A condition that the step computes, on which control goes to a dead end without `reg`
    /// having been read. A rule may count on that, as when an overflow leads to a trap.
    pub fn unread_if(&self, reg: Reg) -> Option<Reg> {
        let (old, home) = (self.old, self.old.block_of(self.step.root?)?);
        let mut tail = old.insts_backwards_in(home).take(2).map(|id| &old[id]);
        let branch = tail.find(|inst| inst.opcode == Opcode::Brcond)?;
        let (condition, exit) = (branch.reg(0), branch.blocks().next()?);
        let is_beyond =
            |user| old.block_of(user).is_some_and(|block| block != home && block != exit);
        let applies = old.def(condition) == self.step.root && old.successors(exit).next().is_none();
        (applies && old.users(reg).all(is_beyond)).then_some(condition)
    }

    pub fn side(&self, side: Side) -> &'a Function {
        if side == Side::Old { self.old } else { self.new }
    }

    /// The sides that have this instruction.
    pub fn sides_with(&self, id: InstId) -> impl Iterator<Item = &'a Function> + use<'a> {
        [self.old, self.new].into_iter().filter(move |function| function.contains(id))
    }

    pub fn is_touched(&self, id: InstId) -> bool {
        self.touched_set.contains(&id)
    }

    /// Whether both sides have it in the same place.
    pub fn is_landmark(&self, id: InstId) -> bool {
        self.old.contains(id) && self.new.contains(id) && !self.moved.contains(&id)
    }
}

/// Whether it matters where the instruction stands among others of its kind.
pub fn is_ordered(function: &Function, inst: &Inst) -> bool {
    let mut regs = inst.operands.iter().filter_map(Operand::as_reg);
    let is_fixed = |reg| matches!(function.physical_name(reg), Some("wzr" | "xzr" | "fpcr"));
    regs.any(|reg| !function.is_virtual(reg) && reg != Reg::NONE && !is_fixed(reg))
        || inst.has(
            Traits::LOADS | Traits::STORES | Traits::EFFECT | Traits::CALL | Traits::TERMINATOR,
        )
}

/// Whether it matters where the instruction stands among events.
pub fn is_timed(function: &Function, inst: &Inst) -> bool {
    use Opcode::*;
    let may_be_undefined = matches!(inst.opcode, Sdiv | Udiv | Srem | Urem | Sdivrem | Udivrem);
    let may_raise = inst.has(Traits::RAISES) && inst.has_effect();
    may_be_undefined || may_raise || inst.has(Traits::STRICT) || is_ordered(function, inst)
}

/// Whether it does more than give its results.
pub fn has_effect(inst: &Inst) -> bool {
    let acts = Traits::STORES | Traits::EFFECT | Traits::CALL | Traits::TERMINATOR | Traits::STRICT;
    inst.has(acts) || inst.memory.iter().any(|memory| !memory.is_unordered())
}

/// Whether it is a constant or undef, perhaps put together from parts.
pub fn is_literal(function: &Function, id: InstId, depth: u32) -> bool {
    use Opcode::*;
    let inst = &function[id];
    match inst.opcode {
        Constant | Fconstant | ImplicitDef | Poison | FrameIndex | GlobalValue => true,
        Copy | Trunc | Zext | Sext | Anyext | BuildVector | Dup | Inttoptr if depth > 0 => inst
            .sources()
            .all(|reg| function.def(reg).is_some_and(|def| is_literal(function, def, depth - 1))),
        _ => false,
    }
}
