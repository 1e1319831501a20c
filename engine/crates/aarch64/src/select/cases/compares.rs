//! Setting the flags from a compare, and turning them into 0 or 1.

use gisel_mir::mir::{Flags, Function, Inst, Opcode, Opcode::*, Operand, Predicate, Reg};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::{OperandHook, Selecting};

use super::cases;
use crate::select::conditions::Condition;
use crate::select::emit::{Emit, by_width, constant, gpr, has_one_use, named, operands, word_size};
use crate::select::{encodings, operands as folds};

cases! {
    add_compare: BeforePatterns [Add]
        "Adding the result of a compare is a conditional increment.";
    compare: AfterPatterns [Icmp Fcmp]
        "The compare sets the flags, and a conditional increment of zero reads them. \
        Fault: the predicate `true` gives 0.";
}

fn compare(s: &mut Selecting, root: &Inst) -> Option<()> {
    let result = Some(root.result()).filter(|&reg| word_size(s, reg) == Some(32))?;
    match set_flags(s, root)? {
        (only, None) => set_if(s, result, only),
        (first, Some(second)) => {
            let [first, second] = [first, second].map(|condition| {
                let holds = s.new_reg_of(reg_class!(gpr32));
                set_if(s, holds, condition);
                holds
            });
            s.emit(op!(ORRWrr), &[result], operands![first, second]);
        }
    }
    Some(())
}

pub fn set_if(s: &mut Selecting, result: Reg, condition: Condition) {
    let zero = s.zero(32);
    s.emit(op!(CSINCWr), &[result], operands![zero, zero, condition.opposite()]);
}

fn add_compare(s: &mut Selecting, root: &Inst) -> Option<()> {
    let [result, left, right] = root.regs();
    let bits = word_size(s, result)?;
    let compare_in = |mut reg: Reg| {
        has_one_use(s, reg).then_some(())?;
        if bits == 64 {
            reg = s
                .def_inst(reg)
                .filter(|def| def.opcode == Zext && has_one_use(s, def.reg(1)))?
                .reg(1);
        }
        let compare = &s[s.origin_with(Icmp, reg)?];
        (bits == 32 || s.ty(compare.reg(2)).bits() == 64).then(|| compare.clone())
    };
    let (other, compare) =
        compare_in(right).map(|it| (left, it)).or_else(|| Some((right, compare_in(left)?)))?;
    let (condition, _) = set_flags(s, &compare)?;
    s.emit(
        by_width!(bits, CSINCWr, CSINCXr),
        &[result],
        operands![other, other, condition.opposite()],
    );
    Some(())
}

/// Builds a `G_ICMP` or `G_FCMP`. It holds where either of the conditions does.
pub fn set_flags(s: &mut Selecting, compare: &Inst) -> Option<(Condition, Option<Condition>)> {
    let ([_, _, left, right], predicate) = (compare.regs(), compare.predicate()?);
    if compare.opcode == Fcmp {
        compare_floats(s, left, right, Some(predicate))?;
        return Some(Condition::any_of(predicate));
    }
    let predicate = compare_integers(s, left, right, predicate)?;
    Some((integer_condition(s, predicate, right), None))
}

/// Against zero, the sign alone tells.
pub fn integer_condition(f: &Function, predicate: Predicate, right: Reg) -> Condition {
    match (predicate, constant(f, right)) {
        (Predicate::Slt, Some(0)) => Condition::Mi,
        (Predicate::Sge, Some(0)) => Condition::Pl,
        _ => Condition::any_of(predicate).0,
    }
}

/// Returns the predicate that the flags are to be tested for.
fn compare_integers(
    s: &mut Selecting,
    left: Reg,
    right: Reg,
    predicate: Predicate,
) -> Option<Predicate> {
    let class = gpr(word_size(s, left)?).class()?;
    let negated = |reg| {
        let sub = &s[s.origin_with(Sub, reg)?];
        let is_exact = predicate.is_signed() && sub.flags.contains(Flags::NSW);
        ((predicate.is_equality() || is_exact) && constant(s, sub.reg(1)) == Some(0))
            .then(|| sub.reg(2))
    };
    // Comparing x with -y is comparing x + y with zero.
    let terms = negated(right).map(|y| (left, y, predicate));
    if let Some((x, y, predicate)) =
        terms.or_else(|| Some((negated(left)?, right, predicate.swapped())))
    {
        let unused = s.new_reg_of(class);
        return add_or_subtract(s, Add, unused, x, y).map(|()| predicate);
    }
    let reads_no_carry = predicate.is_equality() || predicate.is_signed();
    match s.origin_with(And, left).filter(|_| reads_no_carry && constant(s, right) == Some(0)) {
        Some(and) => {
            let [_, value, mask] = s[and].regs();
            test_bits(s, value, mask)?;
        }
        None => subtract_for_flags(s, left, right)?,
    }
    Some(predicate)
}

pub fn subtract_for_flags(s: &mut Selecting, left: Reg, right: Reg) -> Option<()> {
    let class = gpr(word_size(s, left)?).class()?;
    let unused = s.new_reg_of(class);
    add_or_subtract(s, Sub, unused, left, right)
}

/// `adds` or `subs`, in the first form that takes `right` in.
pub fn add_or_subtract(
    s: &mut Selecting,
    opcode: Opcode,
    result: Reg,
    left: Reg,
    right: Reg,
) -> Option<()> {
    let [own, opposite] = if opcode == Add { ["ADDS", "SUBS"] } else { ["SUBS", "ADDS"] };
    let forms: [(_, _, OperandHook); 4] = [
        (own, "ri", folds::arithmetic_immediate),
        (opposite, "ri", folds::negated_immediate),
        (own, "rx", folds::extended),
        (own, "rs", folds::shifted),
    ];
    in_first_form(s, &forms, [result, left, right])
}

fn test_bits(s: &mut Selecting, left: Reg, right: Reg) -> Option<()> {
    let mask: OperandHook = |f, reg, bits| {
        Some([encodings::logical(constant(f, reg)?, bits)?.into()].into_iter().collect())
    };
    let class = gpr(word_size(s, left)?).class()?;
    let unused = s.new_reg_of(class);
    in_first_form(
        s,
        &[("ANDS", "ri", mask), ("ANDS", "rs", folds::shifted_or_rotated)],
        [unused, left, right],
    )
}

/// Where no form fits, it is the first one's instruction on two registers.
fn in_first_form(
    s: &mut Selecting,
    forms: &[(&str, &str, OperandHook)],
    [result, left, right]: [Reg; 3],
) -> Option<()> {
    let bits = word_size(s, left)?;
    let fitting = forms
        .iter()
        .find_map(|&(name, form, hook)| Some((name, form, hook(&s.probe(), right, bits)?)));
    let (name, form, pieces) =
        fitting.unwrap_or_else(|| (forms[0].0, "rr", [right.into()].into_iter().collect()));
    let opcode = named(format_args!("{name}{}{form}", if bits == 64 { "X" } else { "W" }))?;
    let folded: Vec<_> = pieces.iter().map(|piece| piece.operand(s)).collect();
    let inst = s.target_inst(opcode, [Operand::def(result), left.into()].into_iter().chain(folded));
    s.insert_selected(inst);
    Some(())
}

/// With a predicate that does not tell its operands apart, a zero on the left is folded too.
pub fn compare_floats(
    s: &mut Selecting,
    left: Reg,
    right: Reg,
    predicate: Option<Predicate>,
) -> Option<()> {
    let letter = float_letter(s, left)?;
    let is_zero = |reg| s.direct_float(reg).is_some_and(|it| it.bits() == 0);
    use Predicate::{FOeq, FOne, FUeq, FUne};
    let is_symmetric = matches!(predicate, Some(FOeq | FOne | FUeq | FUne));
    let alone =
        if is_zero(right) { Some(left) } else { (is_symmetric && is_zero(left)).then_some(right) };
    let built = match alone {
        Some(value) => s.emit(named(format_args!("FCMP{letter}ri"))?, &[], operands![value]),
        None => s.emit(named(format_args!("FCMP{letter}rr"))?, &[], operands![left, right]),
    };
    s.change_quietly(built, |inst| inst.flags = Flags::NOFPEXCEPT);
    Some(())
}

pub fn float_letter(f: &Function, reg: Reg) -> Option<&'static str> {
    match Some(f.ty(reg)).filter(|ty| !ty.is_vector())?.bits() {
        16 => Some("H"),
        32 => Some("S"),
        64 => Some("D"),
        _ => None,
    }
}
