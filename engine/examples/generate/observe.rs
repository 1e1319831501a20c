//! Makes a run show what hardware would hide. Each change picks one of the behaviours that the
//! function was allowed, or only reports to `tests/tools/world.c`, and none asks the checker.

use gisel_mir::generate::{Draft, on};
use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::ty::{P0, S1, S64};
use gisel_mir::mir::{Access, Flags, Frame, Function, Inst, InstId, Operand, Predicate, Reg};

pub const DECLARATIONS: &str = "\
@first = external global i8, align 16
@second = external global i8, align 16
@alias_of_first = external global i8, align 16
@table = external global i8, align 16
@cell = external global ptr, align 16
@weak = extern_weak global i64
@slots = external global i8, align 16
@stacked = external global i8, align 16
declare void @see()
declare void @give()
declare void @pass()
declare void @spill()
declare void @event()
declare void @aligned()
declare void @next_round()
";

/// As in `world.c`.
const SLOT_STRIDE: u32 = 48;

pub fn observable(function: Function, name: &str, checks_alignment: bool) -> Function {
    let mut draft = Draft::of(function);
    for id in draft.function.insts().collect::<Vec<_>>() {
        let inst = draft.function[id].clone();
        draft.place = draft.function.before(id);
        if goes_back(&draft.function, id) {
            draft.place = draft.function.before_terminators(draft.place.block);
            draft.call("next_round", &[], None, None);
        }
        if checks_alignment {
            check_alignment(&mut draft, &inst);
        }
        draft.place = draft.function.after(id);
        fix_slot(&mut draft, id);
        report_event(&mut draft, &inst);
        spoil_if_poison(&mut draft, id);
    }
    draft.function.name = name.into();
    draft.function.frame = Frame::default();
    draft.finish()
}

fn goes_back(function: &Function, id: InstId) -> bool {
    let rank = |block| function.blocks().iter().position(|&it| Some(it) == block);
    let is_behind = |to| rank(Some(to)) <= rank(function.block_of(id));
    matches!(function[id].opcode, Br | Brcond) && function[id].blocks().any(is_behind)
}

/// Gives a slot one address on both sides, so that what a callee logs does not depend on frames.
fn fix_slot(draft: &mut Draft, id: InstId) {
    let inst = &draft.function[id];
    let Some(&Operand::Stack(slot)) = inst.operands.get(1) else { return };
    let (area, offset) = match draft.function.frame.get(slot) {
        Some(object) if slot.is_fixed => ("stacked", object.offset),
        _ => ("slots", (slot.index * SLOT_STRIDE).into()),
    };
    let result = inst.result();
    let [area, offset] = [draft.global(area), draft.number(S64, offset)];
    let address = draft.op(PtrAdd, P0, &[area, offset]);
    draft.function.detach(id);
    draft.replace_uses(result, address);
}

/// The pointer of an access to one place. Those that pass a call's arguments are left alone.
fn address(function: &Function, inst: &Inst) -> Option<Reg> {
    let address = inst.reg(if inst.opcode == Store { 1 } else { inst.result_count() });
    let source = function.def_inst(address)?.reg(1);
    (inst.memory.len() == 1 && Some(source) != function.find_physical("sp")).then_some(address)
}

fn check_alignment(draft: &mut Draft, inst: &Inst) {
    if let Some(address) = address(&draft.function, inst) {
        let align = draft.number(S64, inst.memory[0].align());
        draft.call("aligned", &[("x0", address), ("x1", align)], None, None);
    }
}

/// A volatile or atomic access, or a fence.
fn report_event(draft: &mut Draft, inst: &Inst) {
    let (address, bytes, kind) = match (address(&draft.function, inst), inst.memory.first()) {
        (Some(address), Some(memory)) if !memory.is_simple() => {
            let access = memory.access & (Access::LOAD | Access::STORE | Access::VOLATILE);
            let ordering = memory.ordering.map_or(0, |it| it as i64);
            (address, memory.ty.bytes(), i64::from(access.bits()) << 8 | ordering)
        }
        _ if inst.opcode == Fence => (draft.number(P0, 0), 0, inst.imm(0).unwrap_or(0)),
        _ => return,
    };
    let [bytes, kind] = [bytes.into(), kind].map(|number| draft.number(S64, number));
    draft.call("event", &[("x0", address), ("x1", bytes), ("x2", kind)], None, None);
}

/// Poison may become any value, so where a flag does not hold, the result has its bits flipped.
fn spoil_if_poison(draft: &mut Draft, id: InstId) {
    let inst = draft.function[id].clone();
    let (result, ty) = (inst.result(), draft.ty(inst.result()));
    let users: Vec<_> = draft.function.uses(result).collect();
    draft.change(id, |inst| inst.flags = Flags::NONE);
    let broken: Vec<Reg> = inst.flags.iter().filter_map(|it| is_broken(draft, &inst, it)).collect();
    let either = |a, b| draft.op(Or, ty.with_element(S1), &[a, b]);
    let Some(is_poison) = broken.into_iter().reduce(either) else { return };
    let flipped = draft.op_with_number(Xor, result, -1);
    let shown = draft.op(Select, ty, &[is_poison, flipped, result]);
    for (user, position) in users {
        draft.change(user, |inst| inst.set_reg(position, shown));
    }
}

fn is_broken(draft: &mut Draft, inst: &Inst, flag: Flags) -> Option<Reg> {
    let [result, a, b, c] = inst.regs();
    let ty = draft.ty(result);
    let by_sign = |signed: Opcode, unsigned| if flag == Flags::NSW { signed } else { unsigned };
    let overflows = |draft: &mut Draft, opcode| {
        ty.is_scalar().then(|| draft.define(&[ty, S1], on(opcode, &[a, b]))[1])
    };
    // The operation cannot be undone.
    let loses = |draft: &mut Draft, inverse, operands: &[Reg]| {
        let back = draft.op(inverse, draft.ty(a), operands);
        Some(draft.compare(Predicate::Ne, Flags::NONE, back, a))
    };
    let against_zero = |draft: &mut Draft, predicate, reg| {
        let zero = draft.number(draft.ty(reg), 0);
        Some(draft.compare(predicate, Flags::NONE, reg, zero))
    };
    match inst.opcode {
        Add => overflows(draft, by_sign(Saddo, Uaddo)),
        Sub => overflows(draft, by_sign(Ssubo, Usubo)),
        Mul => overflows(draft, by_sign(Smulo, Umulo)),
        Shl => loses(draft, by_sign(Ashr, Lshr), &[result, b]),
        Trunc => loses(draft, by_sign(Sext, Zext), &[result]),
        Lshr | Ashr => loses(draft, Shl, &[result, b]),
        Sdiv | Udiv => loses(draft, Mul, &[result, b]),
        Or => {
            let shared = draft.op(And, ty, &[a, b]);
            against_zero(draft, Predicate::Ne, shared)
        }
        Zext | Uitofp => against_zero(draft, Predicate::Slt, a),
        Icmp if !draft.ty(b).holds_pointers() => {
            let signs = draft.op(Xor, draft.ty(b), &[b, c]);
            against_zero(draft, Predicate::Slt, signs)
        }
        Fcmp if flag == Flags::NNAN => Some(draft.compare(Predicate::FUno, Flags::NONE, b, c)),
        Fadd | Fsub | Fmul | Fdiv | Fma | Fsqrt if flag == Flags::NNAN => {
            Some(draft.compare(Predicate::FUno, Flags::NONE, result, result))
        }
        _ => None,
    }
}
