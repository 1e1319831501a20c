//! Building what a pattern says, in place of the instruction that it matched.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Inst, InstId, Marks, Opcode, Operand, Reg, RegState, Traits};
use smallvec::SmallVec;

use super::Piece;
use super::matcher::{Becomes, Bound, Match};
use super::pattern::{Output, Pattern};

type Operands = SmallVec<[Operand; 4]>;

const UNUSED: RegState = RegState::marked(Marks::DEF.union(Marks::DEAD));

pub fn build(e: &mut Editor, pattern: &Pattern, found: &Match) {
    let root = found.insts[0];
    let mut builder = Builder {
        values: SmallVec::new(),
        ends: SmallVec::new(),
        matched: &found.insts,
        root,
        inherits_flags: pattern.common.inherits_flags,
    };
    for bound in &found.values {
        bound.iter().for_each(|bound| builder.bind(e, bound));
        builder.ends.push(builder.values.len());
    }
    let result = e[root].results().next();
    let inst = builder.inst(e, &pattern.common.result, result);
    e.insert_selected(inst);
}

impl Piece {
    pub fn operand(&self, e: &mut Editor) -> Operand {
        match self {
            Self::Ready(operand) => operand.clone(),
            &Self::Made { make, from, before } => {
                let (root, there) = (e.position(), e.before(before));
                let made = make(e.move_to(there), from);
                e.move_to(root);
                made.into()
            }
        }
    }
}

/// Without marks such as `killed`, which need not hold at the new place.
fn plain(operand: &Operand) -> Operand {
    operand.as_reg().map_or_else(|| operand.clone(), Operand::from)
}

struct Builder<'a> {
    /// Those of all the slots.
    values: SmallVec<[Operand; 8]>,
    /// Where each slot's values end.
    ends: SmallVec<[usize; 8]>,
    matched: &'a [InstId],
    root: InstId,
    inherits_flags: bool,
}

impl Builder<'_> {
    fn bind(&mut self, e: &mut Editor, bound: &Bound) {
        match &bound.becomes {
            Becomes::Itself => self.values.push(plain(&bound.operand)),
            Becomes::Physical(name) => self.values.push(e.physical(name).into()),
            Becomes::Pieces(pieces) => pieces.iter().for_each(|it| self.values.push(it.operand(e))),
        }
    }

    fn slot(&self, slot: usize) -> &[Operand] {
        &self.values[slot.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[slot]]
    }

    /// Builds what `output` reads, and returns its own instruction, which is not yet inserted.
    fn inst(&self, e: &mut Editor, output: &Output, result: Option<Reg>) -> Inst {
        let result = result.or_else(|| Some(e.new_reg_of(output.class()?)));
        if let (Some(result), Some(class)) = (result, output.class()) {
            e.constrain(result, class);
        }
        let results = result.map(Operand::def).into_iter();
        let mut inst = match output {
            Output::Copy { source, part, .. } => {
                let mut source = self.operands(e, std::slice::from_ref(source), true);
                if let (Some(part), Some(whole)) = (part, source.first().and_then(Operand::as_reg))
                {
                    source[0] = e.part_of(whole, part);
                }
                Inst::new(Opcode::Copy, results.chain(source))
            }
            Output::Inst { opcode, operands, .. } => {
                let has_no_classes = opcode.operands().iter().all(|it| it.class.is_none());
                let sources = self.operands(e, operands, has_no_classes);
                let spare = opcode.operands()[..opcode.result_count()].iter().skip(1);
                let spare: Operands = spare
                    .filter_map(|it| Some(Operand::Reg(e.new_reg_of(it.class?), UNUSED)))
                    .collect();
                e.target_inst(*opcode, results.chain(spare).chain(sources))
            }
            _ => unreachable!("only instructions are built"),
        };
        if inst.has(Traits::LOADS | Traits::STORES) {
            inst.memory.reserve_exact(self.matched.iter().map(|&id| e[id].memory.len()).sum());
            self.matched.iter().for_each(|&id| inst.memory.extend_from_slice(&e[id].memory));
        }
        if self.inherits_flags {
            mark(&mut inst, &e[self.root]);
        }
        inst
    }

    /// The last operand's instructions come first, as in llc.
    fn operands(&self, e: &mut Editor, outputs: &[Output], gives_classes: bool) -> Operands {
        let mut reversed = Operands::new();
        for output in outputs.iter().rev() {
            match output {
                &Output::Bound(slot, class) => {
                    let regs = self.slot(slot).iter().filter_map(Operand::as_reg);
                    for (reg, class) in regs.zip(class.filter(|_| gives_classes)) {
                        e.constrain(reg, class);
                    }
                    self.slot(slot).iter().rev().for_each(|value| reversed.push(value.clone()));
                }
                &Output::Imm(value) => reversed.push(value.into()),
                Output::Physical(name) => reversed.push(e.physical(name).into()),
                Output::SubRegister(text) => reversed.push(Operand::verbatim(text.clone())),
                Output::Inst { .. } | Output::Copy { .. } => {
                    let inst = self.inst(e, output, None);
                    reversed.push(inst.result().into());
                    e.insert_selected(inst);
                }
            }
        }
        reversed.reverse();
        reversed
    }
}

/// It gets the root's flags, and nothing reads the status that it sets.
fn mark(inst: &mut Inst, root: &Inst) {
    inst.flags = root.flags;
    if inst.has(Traits::RAISES) && !root.has(Traits::STRICT) {
        inst.flags |= Flags::NOFPEXCEPT;
    }
    for operand in &mut inst.operands {
        if let Operand::Reg(_, state) = operand
            && state.is_implicit()
            && state.is_def()
        {
            state.marks |= Marks::DEAD;
        }
    }
}
