//! What a function asks about its own frame and those of its callers.

use gisel_mir::config::Os;
use gisel_mir::mir::{Inst, Operand, Reg, StackSlot, Ty};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::cases;
use crate::select::emit::{Emit, operands};
use crate::select::has;

cases! {
    start_arguments: AfterPatterns [Vastart]
        "The list says where the unnamed arguments are: on the stack, and in the saved registers.";
    frame_address: AfterPatterns [Intrinsic]
        "Each frame starts with the address of its caller's.";
    return_address: AfterPatterns [Intrinsic]
        "It is in the link register, or after a frame's first word. Its signature is stripped.";
}

fn start_arguments(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (list, memory) = (root.reg(0), root.memory.first()?);
    // llc leaves Windows' list to SelectionDAG.
    (s.config.subtarget.os != Os::Windows).then_some(())?;
    // MIR does not keep these, and llc then takes the first stack object for all three.
    let first = StackSlot { is_fixed: false, index: 0 };
    s.frame
        .get(first)
        .filter(|_| s.frame.var_args.is_none())
        .or(s.frame.var_args.and_then(|it| s.frame.get(it.stack)))?;
    let areas = s.frame.var_args.map_or([(first, 0); 3], |it| {
        [(it.stack, 0), (it.gpr, it.gpr_size), (it.fpr, it.fpr_size)]
    });
    let end_of = |s: &mut Selecting, (slot, size): (StackSlot, u32)| {
        s.make_in(reg_class!(gpr64), op!(ADDXri), [Operand::Stack(slot), size.into(), 0.into()])
    };
    if s.config.subtarget.os == Os::Darwin {
        // Only under `win64cc` are any registers saved, and then they come first.
        let [(on_stack, _), (saved, saved_bytes), _] = areas;
        let start = end_of(s, (if saved_bytes > 0 { saved } else { on_stack }, 0));
        let store = s.emit(op!(STRXui), &[], operands![start, list, 0]);
        s.with_memory_of(store, root);
        return Some(());
    }
    let mut offset = 0;
    let mut append = |s: &mut Selecting, value: Reg, bytes: u32| {
        let opcode = if bytes == 8 { op!(STRXui) } else { op!(STRWui) };
        let store = s.emit(opcode, &[], operands![value, list, offset / bytes]);
        let field = memory.part(offset.into(), Ty::scalar(bytes * 8));
        s.change_quietly(store, |inst| inst.memory.push(field));
        offset += bytes;
    };
    for area in areas {
        let end = end_of(s, area);
        append(s, end, 8);
    }
    for (_, size) in &areas[1..] {
        let back = s.make(op!(MOVi32imm), operands![-i64::from(*size)]);
        append(s, back, 4);
    }
    Some(())
}

fn frame_address(s: &mut Selecting, root: &Inst) -> Option<()> {
    let depth = depth_of(root, "llvm.frameaddress")?;
    let frame = frame_at(s, depth);
    s.constrain(root.result(), reg_class!(gpr64));
    s.plain_copy(root.result(), frame);
    Some(())
}

fn return_address(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (depth, result, lr) =
        (depth_of(root, "llvm.returnaddress")?, root.result(), s.physical("lr"));
    s.constrain(result, reg_class!(gpr64));
    let can_strip = has(&s.config, "pauth");
    let signed = if depth == 0 {
        let on_entry = link_register_on_entry(s, lr);
        if !can_strip {
            s.plain_copy(lr, on_entry);
        }
        on_entry
    } else {
        let frame = frame_at(s, depth);
        let signed = if can_strip { s.new_reg_of(reg_class!(gpr64)) } else { lr };
        s.emit(op!(LDRXui), &[signed], operands![frame, 1]);
        signed
    };
    if can_strip {
        s.emit(op!(XPACI), &[result], operands![signed]);
    } else {
        s.emit(op!(XPACLRI), &[], []);
        s.plain_copy(result, lr);
    }
    Some(())
}

fn depth_of(root: &Inst, intrinsic: &str) -> Option<i64> {
    const DEEPEST: i64 = 4096;
    root.imm(2).filter(|depth| root.intrinsic() == Some(intrinsic) && (0..=DEEPEST).contains(depth))
}

fn frame_at(s: &mut Selecting, depth: i64) -> Reg {
    let own = s.physical("fp");
    (0..depth)
        .fold(own, |frame, _| s.make_in(reg_class!(gpr64sp), op!(LDRXui), operands![frame, 0]))
}

/// Calls overwrite it, so it is copied before anything else.
fn link_register_on_entry(s: &mut Selecting, lr: Reg) -> Reg {
    let (entry, here) = (s.blocks()[0], s.position());
    let start = s.after_phis(entry);
    let is_the_copy = |inst: &Inst| inst.reg(1) == lr && s.reg(inst.result()).class().is_some();
    if let Some(copy) = start.next.map(|first| &s[first]).filter(|it| is_the_copy(it)) {
        return copy.result();
    }
    if s.block(entry).live_ins.iter().all(|(reg, _)| *reg != lr) {
        s.change_block(entry, |block| block.live_ins.push((lr, Default::default())));
    }
    let copy = s.move_to(start).copy_in(reg_class!(gpr64), lr);
    s.move_to(here);
    copy
}
