//! The several minimums and maximums of floats, in terms of each other.

use gisel_mir::analysis::Values;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Opcode::*, Predicate, Reg};
use gisel_mir::num::Float;

use super::condition;
use crate::legality::Table;
use crate::legalize::Root;

const NEGATIVE_ZERO: i64 = 1 << 5;
const POSITIVE_ZERO: i64 = 1 << 6;

fn values(e: &Editor) -> Values<'_> {
    Values::new(e, e.config.subtarget.opt_level)
}

/// These differ from their neighbours only for a signalling NaN, which is made quiet first.
pub fn ignoring_nan(e: &mut Editor, root: &Root) {
    let [result, a, b] = root.regs();
    let neighbour = match root.opcode {
        Fminnum => FminnumIeee,
        Fmaxnum => FmaxnumIeee,
        Fminimumnum => Fminnum,
        _ => Fmaxnum,
    };
    let quiet = [a, b].map(|it| {
        let is_quiet = root.flags.contains(Flags::NNAN) || values(e).is_never_signalling(it);
        if is_quiet { it } else { e.op_with(Fcanonicalize, e.ty(it), &[it], root.flags) }
    });
    e.op_with(neighbour, result, &quiet, root.flags);
}

/// Takes whichever the target has, and then puts right what that does with NaN and with zeros.
pub fn keeping_nan(e: &mut Editor, root: &Root, table: &Table) -> Option<()> {
    let [result, a, b] = root.regs();
    let (ty, format) = (e.ty(result), e.float_format(result)?);
    let (ieee, plain, beyond) = match root.opcode {
        Fmaximum => (FmaxnumIeee, Fmaxnum, Predicate::FOgt),
        _ => (FminnumIeee, Fminnum, Predicate::FOlt),
    };
    let offered = [ieee, plain].into_iter().find(|&it| table.is_legal_or_custom(it, &[ty]));
    let mut extreme = match offered {
        Some(opcode) => e.op(opcode, ty, &[a, b]),
        None => {
            let picks_a = e.compare(beyond, condition(ty), a, b);
            e.select(ty, picks_a, a, b)
        }
    };
    let are_numbers = [a, b].iter().all(|&it| values(e).is_never_nan(it));
    if !root.flags.contains(Flags::NNAN) && !are_numbers {
        let is_ordered = e.compare(Predicate::FOrd, condition(ty), a, b);
        let nan = e.float_constant(ty, Float::nan(format, true, 0));
        extreme = e.select(ty, is_ordered, extreme, nan);
    }
    let is_nonzero = |&it: &Reg| {
        e.float(it).or_else(|| e.float_splat(it, false)).is_some_and(|it| !it.is_zero())
    };
    if offered != Some(ieee) && !root.flags.contains(Flags::NSZ) && ![a, b].iter().any(is_nonzero) {
        extreme = with_the_right_zero(e, root, extreme);
    }
    e.copy(result, extreme);
    Some(())
}

/// Where `extreme` is a zero, an operand that is the zero of the wanted sign takes its place.
fn with_the_right_zero(e: &mut Editor, root: &Root, extreme: Reg) -> Reg {
    let ty = e.ty(extreme);
    let wanted = if root.opcode == Fmaximum { POSITIVE_ZERO } else { NEGATIVE_ZERO };
    let zero = e.fconst(ty, 0.0);
    let is_zero = e.compare(Predicate::FOeq, condition(ty), extreme, zero);
    let preferred = root.sources().fold(extreme, |otherwise, operand| {
        let is_wanted = e.op_imm(IsFpclass, condition(ty), operand, wanted);
        e.op_with(Select, ty, &[is_wanted, operand, otherwise], root.flags)
    });
    e.op_with(Select, ty, &[is_zero, preferred, extreme], root.flags)
}
