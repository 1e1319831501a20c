//! `regbankselect`, which decides what kind of register each value lives in.
//!
//! Definitions come before their uses. A value goes where the first instruction to name it wants
//! it, and an instruction that wants it elsewhere gets a copy. This is LLVM's fast mode, which is
//! what llc runs at every `-O` level.

use gisel_mir::analysis::reverse_post_order;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Bank, Constraint, Function, Inst, InstId, Opcode, Reg, Traits, Ty};
use gisel_mir::target_opcode;
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Fact, StepKind};
use smallvec::SmallVec;

use crate::pass::Job;
use crate::target::{Banks, Mapping, Wish};

pub fn run(Job { editor, target, .. }: Job) -> Result<(), Diagnostic> {
    let banks = target.banks();
    let (mut insts, mut mapping) = (Vec::new(), Mapping::new());
    for block in reverse_post_order(editor) {
        insts.extend(editor.insts_in(block));
        for id in insts.drain(..) {
            if editor.contains(id) && !is_settled(editor, id) {
                mapping.clear();
                choose(editor, banks, id, &mut mapping).ok_or_else(|| fail(editor, id))?;
                apply(editor, banks, id, &mapping);
                editor.drain_events();
            }
        }
    }
    Ok(())
}

/// Whether it is selected already, and so has classes.
fn is_settled(function: &Function, id: InstId) -> bool {
    let inst = &function[id];
    inst.opcode == Opcode::Target && !passes_values_on(inst) && !inst.has(Traits::DEBUG)
}

fn passes_values_on(inst: &Inst) -> bool {
    inst.has(Traits::PHI | Traits::HINT) || inst.is(target_opcode!(REG_SEQUENCE))
}

fn choose(e: &Editor, banks: &dyn Banks, id: InstId, mapping: &mut Mapping) -> Option<()> {
    // What computes nothing follows the first of its values that has a bank.
    let inst = &e[id];
    let mut regs = inst.operands.iter().filter_map(|operand| operand.as_reg());
    let follows = || regs.find_map(|reg| Some((reg, banks.of(e, reg)?)));
    match passes_values_on(inst).then(follows).flatten() {
        Some((reg, bank)) => {
            let reason = "the first value that it passes on is there";
            mapping.push(Some(Wish { bank, reason, witness: e.def(reg) }));
            Some(())
        }
        None => banks.map(e, id, mapping),
    }
}

/// An operand that is not yet where its instruction wants it.
struct Move {
    position: usize,
    reg: Reg,
    /// `None` if it has no bank yet, so that no copy is needed.
    from: Option<Bank>,
    wish: Wish,
}

fn apply(e: &mut Editor, banks: &dyn Banks, id: InstId, mapping: &Mapping) {
    let (inst, mut moves) = (&e[id], SmallVec::<[Move; 2]>::new());
    for (position, (operand, wish)) in inst.operands.iter().zip(mapping).enumerate() {
        let (Some(reg), &Some(wish)) = (operand.as_reg(), wish) else { continue };
        let data = e.reg(reg);
        let from = data.constraint.and_then(Constraint::bank);
        // Debug information must cost no copy.
        let is_content = from.is_some_and(|from| from == wish.bank || inst.has(Traits::DEBUG));
        if data.ty.is_some() && !is_content {
            moves.push(Move { position, reg, from, wish });
        }
    }
    e.begin_step(StepKind::Bank, Some(id), |e| title(e, id, mapping));
    explain(e, id, &moves);
    let mut copied = Vec::new();
    for &Move { position, reg, from, wish } in &moves {
        if from.is_none() {
            e.change_reg(reg, |data| data.constraint = Some(Constraint::Bank(wish.bank)));
        } else {
            // LLVM makes an integer as wide as a register, and corrects that only if the old type says otherwise.
            let (old, integer) = (e.ty(reg), Ty::integer(e.ty(reg).bits().max(32)));
            let new = e.new_reg_in(wish.bank, if old == integer { integer } else { old });
            copy_across(e, id, position, new);
            copied.push(position);
        }
    }
    if e.is_tracing() && !moves.is_empty() {
        // Its line reads differently now, and a step shows the lines that it changes.
        e.change_quietly(id, |_| {});
    }
    banks.fit(e, id, &copied);
}

/// Gives the operand at `position` the register `new`, and copies between that and the old one.
/// A phi never needs this, since it follows its values.
fn copy_across(e: &mut Editor, id: InstId, position: usize, new: Reg) {
    let old = e[id].reg(position);
    e.at(id).set_debug_location(None);
    if e[id].operands[position].is_def() {
        e.move_to(e.after(id)).copy(old, new);
    } else {
        e.copy(new, old);
    }
    e.set_reg_quietly(id, position, new);
}

/// `G_FADD in fpr`, by the bank of its first value.
fn title(function: &Function, id: InstId, mapping: &Mapping) -> String {
    let bank = mapping.iter().flatten().next().map_or("no bank", |wish| wish.bank.name());
    format!("{} in {bank}", function[id].mnemonic())
}

fn explain(e: &mut Editor, id: InstId, moves: &[Move]) {
    if !e.is_tracing() || moves.is_empty() {
        return;
    }
    let mut sentences: Vec<_> = moves.iter().map(|it| it.sentence(e, id)).collect();
    sentences.dedup();
    e.summarize(|_| sentences.join(" "));
    e.note_matched(moves.iter().filter_map(|it| it.wish.witness).filter(|&it| it != id));
    e.note(|_| {
        Fact::Guard(match moves.iter().filter(|it| it.from.is_some()).count() {
            0 => "it costs no copy between banks".into(),
            1 => "it costs one copy between banks".into(),
            copies => format!("it costs {copies} copies between banks"),
        })
    });
}

impl Move {
    fn sentence(&self, function: &Function, id: InstId) -> String {
        let (name, bank) = (&function.reg(self.reg).name, self.wish.bank.name());
        let witness = &function[self.wish.witness.unwrap_or(id)];
        let reason =
            self.wish.reason.replace("{}", witness.intrinsic().unwrap_or(witness.mnemonic()));
        match self.from.map(Bank::name) {
            None => format!("{name} lives in {bank}, because {reason}."),
            Some(from) if function[id].operands[self.position].is_def() => {
                format!("{name} is made in {bank}, because {reason}, and then copied to {from}.")
            }
            Some(from) => format!("{name} is copied from {from} to {bank}, because {reason}."),
        }
    }
}

fn fail(e: &mut Editor, id: InstId) -> Diagnostic {
    const WHY: &str = "no register is wide enough for one of its values";
    e.begin_step(StepKind::Failure, Some(id), |_| "unable to map instruction".into());
    e.note(|_| Fact::Summary(WHY.into()));
    let text = inst_text(e, &e[id]);
    Diagnostic::error(format!("unable to map instruction: {text} (in function: {})", e.name))
        .at(e[id].span)
        .with_help(WHY)
}
