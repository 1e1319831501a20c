//! Conditional selects. `csel` has cousins that add one to, invert or negate their second value.

use gisel_mir::mir::{Function, Inst, Opcode::*, Reg};
use gisel_mir::target_opcode as op;
use gisel_passes::select::Selecting;

use super::cases;
use super::chains::Chain;
use super::compares::{compare_floats, set_flags};
use crate::select::conditions::Condition;
use crate::select::emit::{Emit, Side, all_users, constant, home, named, operands};
use crate::select::encodings;

cases! {
    conditional_select: AfterPatterns [Select]
        "The condition's own compares set the flags if only selects read it. Otherwise its low bit does. \
        Fault: the predicate `false` chooses as `true` does.";
}

fn conditional_select(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, condition, if_true, if_false] = root.regs();
    let home = home(s, if_true).filter(|it| it.bits <= 64 && !s.ty(result).is_vector())?;
    let condition = from_compares(s, condition).or_else(|| from_low_bit(s, condition))?;
    if home.side == Side::Fpr {
        let opcode = if home.bits == 32 { op!(FCSELSrrr) } else { op!(FCSELDrrr) };
        s.emit(opcode, &[result], operands![if_true, if_false, condition]);
        return Some(());
    }
    let zero = s.zero(home.bits);
    let (name, first, second, is_swapped) = cousin(s, if_true, if_false, zero);
    let opcode = named(format_args!("{name}{}r", if home.bits > 32 { "X" } else { "W" }))?;
    s.emit(opcode, &[result], operands![first, second, condition.opposite_if(is_swapped)]);
    Some(())
}

fn from_compares(s: &mut Selecting, condition: Reg) -> Option<Condition> {
    let def = s.def_inst(condition)?.clone();
    all_users(s, condition, |user| user.opcode == Select).then_some(())?;
    match def.opcode {
        Icmp => set_flags(s, &def).map(|(only, _)| only),
        Fcmp => {
            let (only, None) = Condition::any_of(def.predicate()?) else { return None };
            compare_floats(s, def.reg(2), def.reg(3), None).map(|()| only)
        }
        _ => Chain::of(s, condition)?.build(s),
    }
}

fn from_low_bit(s: &mut Selecting, condition: Reg) -> Option<Condition> {
    s.make(op!(ANDSWri), operands![condition, encodings::logical(1, 32)?]);
    Some(Condition::Ne)
}

/// The instruction, its two values, and whether those have changed places.
fn cousin(f: &Function, if_true: Reg, if_false: Reg, zero: Reg) -> (&'static str, Reg, Reg, bool) {
    if let Some((name, source)) = computed(f, if_false) {
        return (name, if_true, source, false);
    }
    if let Some((name, source)) = computed(f, if_true) {
        return (name, if_false, source, true);
    }
    let from_zero = |reg| match constant(f, reg)? {
        1 => Some("CSINC"),
        -1 => Some("CSINV"),
        _ => None,
    };
    match (from_zero(if_true), from_zero(if_false)) {
        (_, Some(name)) if constant(f, if_true) == Some(0) => (name, zero, zero, false),
        (Some(name), _) => (name, if_false, zero, true),
        (_, Some(name)) => (name, if_true, zero, false),
        (None, None) => ("CSEL", if_true, if_false, false),
    }
}

/// The cousin that computes `value`, and what from.
fn computed(f: &Function, value: Reg) -> Option<(&'static str, Reg)> {
    let def = f.def_inst(value)?;
    let [_, left, right] = def.regs();
    let is = |reg, wanted| f.direct_constant(reg).and_then(|it| it.to_i64()) == Some(wanted);
    match def.opcode {
        Sub if is(left, 0) => Some(("CSNEG", right)),
        Xor if is(right, -1) => Some(("CSINV", left)),
        Xor if is(left, -1) => Some(("CSINV", right)),
        Add | PtrAdd if is(right, 1) => Some(("CSINC", left)),
        Add if is(left, 1) => Some(("CSINC", right)),
        _ => None,
    }
}
