//! `aarch64-post-select-optimize`, which tidies what selecting one instruction at a time leaves.

use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{BlockId, Inst, InstId, Marks, Opcode, Operand, Reg, RegClass, TargetOpcode};
use gisel_mir::trace::StepKind;
use gisel_mir::{reg_class, target_opcode};
use gisel_passes::pass::Job;

pub fn run(Job { editor, .. }: Job) -> Result<(), Diagnostic> {
    for block in editor.blocks().to_vec() {
        drop_unread_flags(editor, block);
        let copies = editor.insts_in(block).filter(|&id| editor[id].opcode == Opcode::Copy);
        for id in copies.collect::<Vec<_>>() {
            if editor[id].opcode == Opcode::Copy && editor.contains(id) {
                fold_copy(editor, id).or_else(|| move_lane_directly(editor, id));
            }
        }
        editor.drain_events();
    }
    Ok(())
}

fn drop_unread_flags(e: &mut Editor, block: BlockId) {
    let Some(nzcv) = e.find_physical("nzcv") else { return };
    let mut are_read =
        e.successors(block).any(|next| e.block(next).live_ins.iter().any(|it| it.0 == nzcv));
    let mut next = e.insts_backwards_in(block).next();
    while let Some(id) = next {
        next = e.previous(id);
        let operands = &e[id].operands;
        let written = operands.iter().position(|it| it.is_def() && it.as_reg() == Some(nzcv));
        let is_clobbered = written.is_some() || e[id].has(gisel_mir::mir::Traits::CALL);
        let reads = e[id].sources().any(|reg| reg == nzcv);
        if let Some(position) = written.filter(|_| !are_read) {
            drop_flags(e, id, position);
        }
        are_read = reads || are_read && !is_clobbered;
    }
}

/// `ADDWri` for `ADDSWri`, and so on.
fn without_flags(inst: &Inst) -> Option<TargetOpcode> {
    let (operation, form) = inst.mnemonic().split_at_checked(3)?;
    let form = form.strip_prefix('S')?;
    let has_twin = match operation {
        "ADD" | "SUB" => matches!(form.get(1..)?, "rr" | "rs" | "ri"),
        _ => matches!(operation, "ADC" | "SBC"),
    };
    has_twin.then(|| TargetOpcode::named(&[operation, form].concat()))?
}

fn drop_flags(e: &mut Editor, id: InstId, position: usize) {
    let Some(twin) = without_flags(&e[id]) else {
        if let Operand::Reg(nzcv, mut state) = e[id].operands[position]
            && !state.marks.contains(Marks::DEAD)
        {
            begin(e, id, "mark unread flags");
            e.summarize(|e| format!("Nothing reads the flags that {} sets.", e[id].mnemonic()));
            state.marks |= Marks::DEAD;
            e.change_quietly(id, |inst| inst.operands[position] = Operand::Reg(nzcv, state));
        }
        return;
    };
    begin(e, id, "drop unread flags");
    e.summarize(|e| {
        format!(
            "Nothing reads the flags that {} sets, so {} will do.",
            e[id].mnemonic(),
            twin.name()
        )
    });
    e.change_quietly(id, |inst| {
        inst.operands.remove(position);
        inst.set_target(twin);
    });
    // Register 31 is zero where flags are set, and may be the stack pointer where they are not.
    let result = e[id].result();
    if let Some(class) = twin.operands()[0].class.filter(|_| e.is_virtual(result)) {
        e.constrain(result, class);
    }
}

/// The two registers of a copy of one whole virtual register to another, with their classes.
fn copied(e: &Editor, id: InstId) -> Option<[(Reg, RegClass); 2]> {
    let side = |position| match *e[id].operands.get(position)? {
        Operand::Reg(reg, state) if state.sub_register == 0 => Some((reg, e.reg(reg).class()?)),
        _ => None,
    };
    Some([side(0)?, side(1)?])
}

/// A copy between a class and its subclass is not needed if the value is in the subclass all along.
fn fold_copy(e: &mut Editor, id: InstId) -> Option<()> {
    let [(to, wanted), (from, given)] = copied(e, id)?;
    let narrower = wanted.common_subclass(given).filter(|_| wanted != given)?;
    let may_narrow = narrower == wanted && e.use_count(from) == 1 && is_roomy(wanted);
    (narrower == given || may_narrow).then_some(())?;
    begin(e, id, "fold copy");
    e.summarize(|e| {
        let ([to, from], class) = ([to, from].map(|reg| &e.reg(reg).name), narrower.name());
        format!("A register of {class} will do for both {from} and {to}, so they are one.")
    });
    e.constrain(from, narrower);
    e.erase(id);
    e.replace_uses(to, from);
    Some(())
}

/// Whether it has nearly all the registers of its kind, so that allocation loses little by it.
fn is_roomy(class: RegClass) -> bool {
    const ROOMY: &str = "
        gpr32 gpr32sp gpr32common gpr64 gpr64sp gpr64common gpr64noip gpr64common_and_gpr64noip";
    ROOMY.split_ascii_whitespace().any(|name| name == class.name())
}

/// A lane that goes to a general register need not stop in a scalar one on the way.
fn move_lane_directly(e: &mut Editor, id: InstId) -> Option<()> {
    const FORMS: [(RegClass, RegClass, TargetOpcode, TargetOpcode); 2] = [
        (reg_class!(gpr32), reg_class!(fpr32), target_opcode!(DUPi32), target_opcode!(UMOVvi32)),
        (reg_class!(gpr64), reg_class!(fpr64), target_opcode!(DUPi64), target_opcode!(UMOVvi64)),
    ];
    let [(to, general), (from, float)] = copied(e, id)?;
    let dup = e.def(from).filter(|_| e.use_count(from) == 1)?;
    let (.., umov) =
        FORMS.into_iter().find(|it| (it.0, it.1) == (general, float) && e[dup].is(it.2))?;
    // If it may be copied back, a later pass does better by dropping both copies.
    let mut copies =
        e.users(to).filter(|&user| e[user].opcode == Opcode::Copy).map(|it| e[it].result());
    let may_return = copies.any(|reg| !e.is_virtual(reg) || e.reg(reg).class() == Some(float));
    drop(copies);
    (!may_return).then_some(())?;
    begin(e, id, "move lane directly");
    e.summarize(|e| format!("{} takes the lane straight to {}.", umov.name(), e.reg(to).name));
    e.note_matched([dup]);
    let operands = [Operand::def(to), e[dup].reg(1).into(), e[dup].operands.get(2)?.clone()];
    e.at(id).insert(Inst::target(umov, operands));
    e.erase(id);
    e.erase(dup);
    Some(())
}

fn begin(e: &mut Editor, root: InstId, name: &str) {
    e.begin_step(StepKind::Optimize, Some(root), |_| name.into());
}
