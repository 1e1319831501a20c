//! Where instructions stand: blocks and their successors, phis, and definitions before uses.

use std::cell::Cell;

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::Checked;
use crate::analysis::Dominators;
use crate::diag::Diagnostic;
use crate::mir::{BlockId, Function, Inst, InstId, Opcode, Operand, Reg, Traits};

pub struct Flow<'a> {
    function: &'a Function,
    dominators: Dominators,
    edges: FxHashSet<(BlockId, BlockId)>,
    /// By block, as are those below.
    predecessors: Vec<SmallVec<[BlockId; 4]>>,
    next: Vec<Option<BlockId>>,
    marks: BlockSet,
}

/// A set that is cleared in constant time: its members are the blocks marked in this round.
struct BlockSet {
    round: Cell<u32>,
    marks: Vec<Cell<u32>>,
}

impl BlockSet {
    fn clear(&self) {
        self.round.update(|round| round + 1);
    }

    /// Whether it is new.
    fn insert(&self, block: BlockId) -> bool {
        self.marks[block.index()].replace(self.round.get()) != self.round.get()
    }

    fn contains(&self, block: BlockId) -> bool {
        self.marks[block.index()] == self.round
    }
}

impl<'a> Flow<'a> {
    pub fn new(function: &'a Function) -> Self {
        let count = function.block_capacity();
        let mut flow = Self {
            function,
            dominators: Dominators::new(function),
            edges: FxHashSet::with_capacity_and_hasher(2 * count, FxBuildHasher),
            predecessors: vec![SmallVec::new(); count],
            next: vec![None; count],
            marks: BlockSet { round: Cell::new(0), marks: vec![Cell::new(0); count] },
        };
        for (index, &block) in function.blocks().iter().enumerate() {
            flow.next[block.index()] = function.blocks().get(index + 1).copied();
            for successor in function.successors(block) {
                flow.edges.insert((block, successor));
                flow.predecessors[successor.index()].push(block);
            }
        }
        flow
    }

    /// A block has no place of its own, so its error is at its last instruction.
    pub fn check_block(&self, block: BlockId) -> Checked {
        let function = self.function;
        let mut code = function.insts_backwards_in(block).map(|id| &function[id]);
        let last = code.find(|inst| !inst.has(Traits::DEBUG));
        let fail = |successor: BlockId, problem: &str| {
            let message = format!("bb.{} has bb.{} as a successor {problem}", block.0, successor.0);
            let error = Diagnostic::error(message).with_help("mend its 'successors:' line");
            Err(error.at(last.and_then(|inst| inst.span)))
        };
        let falls_through = last.is_none_or(|inst| !inst.has(Traits::TERMINATOR));
        // A target instruction that the engine does not know may be a branch.
        let is_generic = last.is_none_or(|inst| inst.opcode != Opcode::Target);
        self.marks.clear();
        for successor in function.successors(block) {
            if !self.marks.insert(successor) {
                return fail(successor, "twice");
            }
            let label = &function.block(successor).label;
            let needs_no_branch = || {
                self.next[block.index()] == Some(successor)
                    || label.contains("landing-pad")
                    || label.contains("inlineasm-br-indirect-target")
            };
            if falls_through && is_generic && !needs_no_branch() {
                return fail(successor, "but no branch to it");
            }
        }
        Ok(())
    }

    pub fn check_inst(&self, id: InstId) -> Checked {
        let (inst, block) = (&self.function[id], self.block_of(id));
        self.order(id, inst)?;
        if inst.opcode == Opcode::Phi {
            self.incoming(inst, block)?;
        }
        if !self.has_plain_definitions(id, inst) {
            self.definitions(id)?;
        }
        self.branch(inst, block)
    }

    fn block_of(&self, id: InstId) -> BlockId {
        self.function.block_of(id).unwrap_or_default()
    }

    fn order(&self, id: InstId, inst: &Inst) -> Checked {
        let Some(previous) = self.function.previous(id).map(|it| &self.function[it]) else {
            return Ok(());
        };
        if inst.has(Traits::PHI) && !previous.has(Traits::PHI) {
            let error = Diagnostic::error("a phi comes after an instruction that is not one");
            return Err(error.with_help("phis go at the top of their block"));
        }
        let has_ended =
            previous.has(Traits::TERMINATOR) && previous.opcode != Opcode::InvokeRegionStart;
        if has_ended && inst.opcode != Opcode::Target && !inst.has(Traits::TERMINATOR) {
            let message = format!("{} comes after its block has ended", inst.opcode);
            let help = "move it up, or start a new block with a label such as 'bb.1:'";
            return Err(Diagnostic::error(message).with_help(help));
        }
        Ok(())
    }

    fn branch(&self, inst: &Inst, block: BlockId) -> Checked {
        if matches!(inst.opcode, Opcode::Br | Opcode::Brcond)
            && let Some(to) = inst.blocks().find(|&to| !self.edges.contains(&(block, to)))
        {
            let message = format!("bb.{} is not among the successors of bb.{}", to.0, block.0);
            return Err(Diagnostic::warning(message).with_help("add it to the 'successors:' line"));
        }
        Ok(())
    }

    /// A phi names each block that leads to its own, and no other.
    #[inline(never)]
    fn incoming(&self, phi: &Inst, block: BlockId) -> Checked {
        if let Some(from) = phi.blocks().find(|&from| !self.edges.contains(&(from, block))) {
            let message = format!("G_PHI: bb.{} does not lead to bb.{}", from.0, block.0);
            return Err(Diagnostic::error(message));
        }
        self.marks.clear();
        phi.blocks().for_each(|from| _ = self.marks.insert(from));
        let is_named = |from: BlockId| self.marks.contains(from);
        let missing = self.predecessors[block.index()].iter().find(|&&from| !is_named(from));
        // The translator leaves its phis empty when it gives up.
        let is_whole = !self.function.properties.failed_isel;
        if let Some(from) = missing.filter(|_| is_whole && self.dominators.is_reached(block)) {
            let message = format!("G_PHI: it has no value for bb.{}, which leads here", from.0);
            return Err(Diagnostic::error(message));
        }
        Ok(())
    }

    /// The usual case, with nothing to look into: each source is defined above, and each result once.
    fn has_plain_definitions(&self, id: InstId, inst: &Inst) -> bool {
        let function = self.function;
        let is_above = |def| def != id && self.dominators.dominates(function, def, id);
        let is_plain = |operand: &Operand| match *operand {
            Operand::Reg(reg, state) if state.is_def() => function.def_count(reg) <= 1,
            Operand::Reg(reg, _) => function.def(reg).map_or(!function.is_virtual(reg), is_above),
            _ => true,
        };
        !inst.has(Traits::PHI) && inst.operands.iter().all(is_plain)
    }

    /// llc minds a use without its definition only where the function tracks liveness.
    #[inline(never)]
    fn definitions(&self, id: InstId) -> Checked {
        let (function, inst) = (self.function, &self.function[id]);
        let is_generic = |&reg: &Reg| {
            function.is_virtual(reg)
                && (function.ty(reg).is_some() || function.reg(reg).constraint.is_none())
        };
        let mut warning = None;
        let operands = if inst.has(Traits::DEBUG) { &[] } else { &inst.operands[..] };
        for (position, operand) in operands.iter().enumerate() {
            if let Some(reg) = operand.as_use()
                && let Some((problem, llc_minds)) = self.problem_with_use(id, position, reg)
                && is_generic(&reg)
            {
                let message = format!("{} {problem}", function.reg(reg).name);
                if llc_minds && function.properties.tracks_liveness {
                    return Err(Diagnostic::error(message));
                }
                warning.get_or_insert(message);
            }
        }
        if let Some(message) = warning {
            return Err(Diagnostic::warning(message));
        }
        let is_repeated = |&reg: &Reg| function.def_count(reg) > 1 && function.def(reg) == Some(id);
        if let Some(reg) = inst.results().filter(is_repeated).find(is_generic) {
            let message = format!("{} is defined more than once", function.reg(reg).name);
            let help = "passes expect SSA form; give this result a new name";
            return Err(Diagnostic::warning(message).with_help(help));
        }
        Ok(())
    }

    /// What is wrong, and whether llc would see it. It misses the order within the first block.
    fn problem_with_use(&self, id: InstId, position: usize, reg: Reg) -> Option<(&str, bool)> {
        const TOO_EARLY: &str = "is used where its definition may not have run";
        let (function, inst) = (self.function, &self.function[id]);
        let Some(def) = function.def(reg) else { return Some(("is never defined", true)) };
        if function.def_count(reg) > 1 {
            return None;
        }
        if inst.has(Traits::PHI) {
            let &Operand::Block(from) = inst.operands.get(position + 1)? else { return None };
            let arrives = self.dominators.block_dominates(self.block_of(def), from);
            return (!arrives).then_some((TOO_EARLY, true));
        }
        if def != id && self.dominators.dominates(function, def, id) {
            return None;
        }
        let block = self.block_of(id);
        let llc_minds = function.blocks()[0] != block && self.dominators.is_reached(block);
        Some((if def == id { "is defined by itself" } else { TOO_EARLY }, llc_minds))
    }
}
