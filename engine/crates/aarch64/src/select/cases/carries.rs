//! Sums and differences that say whether they overflowed, and that take a carry.

use gisel_mir::mir::{Inst, Opcode, Opcode::*, Reg};
use gisel_mir::target_opcode as op;
use gisel_passes::select::Selecting;

use super::cases;
use super::compares::{add_or_subtract, set_if};
use crate::select::conditions::Condition;
use crate::select::emit::{Emit, by_width, operands, word_size};

cases! {
    with_overflow: AfterPatterns [Uaddo Saddo Usubo Ssubo Uadde Sadde Usube Ssube]
        "The flags hold the overflow, and pass a carry straight on to the next instruction.";
}

fn subtracts(opcode: Opcode) -> bool {
    matches!(opcode, Usubo | Ssubo | Usube | Ssube)
}

fn with_overflow(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, overflow, left, right, carry] = root.regs();
    let (bits, subtracts) = (word_size(s, result)?, subtracts(root.opcode));
    if carry == Reg::NONE {
        add_or_subtract(s, if subtracts { Sub } else { Add }, result, left, right)?;
    } else {
        set_carry(s, carry, subtracts);
        let opcode = if subtracts {
            by_width!(bits, SBCSWr, SBCSXr)
        } else {
            by_width!(bits, ADCSWr, ADCSXr)
        };
        s.emit(opcode, &[result], operands![left, right]);
    }
    let condition = match root.opcode {
        Uaddo | Uadde => Condition::Hs,
        Usubo | Usube => Condition::Lo,
        _ => Condition::Vs,
    };
    if s.use_count(overflow) > 0 {
        set_if(s, overflow, condition);
    }
    Some(())
}

/// For a subtraction, the C flag is the opposite of a borrow.
fn set_carry(s: &mut Selecting, carry: Reg, is_borrow: bool) {
    let sets_it = |inst: &Inst| {
        let is_unsigned = matches!(inst.opcode, Uaddo | Uadde | Usubo | Usube);
        is_unsigned && inst.reg(1) == carry && subtracts(inst.opcode) == is_borrow
    };
    if let Some(previous) = s.previous(s.root).filter(|&it| sets_it(&s[it])) {
        s.keep(previous);
    } else if is_borrow {
        let zero = s.zero(32);
        s.make(op!(SUBSWrr), operands![zero, carry]);
    } else {
        s.make(op!(SUBSWri), operands![carry, 1, 0]);
    }
}
