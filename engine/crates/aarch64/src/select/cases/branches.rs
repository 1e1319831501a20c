//! Conditional branches. `cbz` and `tbz` test a register themselves, and leave the flags alone.

use gisel_mir::mir::{DataItem, Function, Inst, Opcode::*, Operand, Predicate, Reg};
use gisel_mir::{reg_class, target_opcode as op};
use gisel_passes::select::Selecting;

use super::cases;
use super::compares::set_flags;
use super::copies::resized;
use crate::select::conditions::Condition;
use crate::select::emit::{Emit, by_width, constant, gpr, has_one_use, operands, word_size};

cases! {
    branch_on_bit: AfterPatterns [Brcond]
        "The condition comes down to one bit of a register, which the branch tests itself.";
    branch_on_zero: AfterPatterns [Brcond]
        "The branch tests a register for zero itself.";
    branch_on_flags: AfterPatterns [Brcond]
        "The compare sets the flags just before the branch. \
        Fault: under load hardening, a plain condition is tested with the mask 3.";
    branch_by_table: AfterPatterns [Brjt]
        "The table holds each block's distance, which is added to a base for an indirect branch.";
}

/// Hardening against speculation follows the flags, so it needs every branch to read them.
fn may_skip_flags(f: &Function) -> Option<()> {
    (!f.attributes.has("speculative_load_hardening")).then_some(())
}

fn branch_on_bit(s: &mut Selecting, root: &Inst) -> Option<()> {
    may_skip_flags(s)?;
    let mut test = BitTest::of(s, root.reg(0))?;
    // A chain of instructions can be a cycle.
    for _ in 0..s.inst_capacity() {
        let Some(earlier) = test.further_back(s) else { break };
        test = earlier;
    }
    let bits = if test.bit < 32 { 32 } else { 64 };
    let value = resized(s, test.value, gpr(bits));
    let opcode =
        if test.is_set { by_width!(bits, TBNZW, TBNZX) } else { by_width!(bits, TBZW, TBZX) };
    s.emit(opcode, &[], [value.into(), test.bit.into(), root.operands[1].clone()]);
    Some(())
}

#[derive(Clone, Copy)]
struct BitTest {
    value: Reg,
    bit: u32,
    is_set: bool,
    /// The value is zero-extended on its way to the branch.
    is_extended: bool,
}

impl BitTest {
    fn of(f: &Function, condition: Reg) -> Option<Self> {
        let test = |value, bit, is_set| Some(Self { value, bit, is_set, is_extended: false });
        let compare = match f.def_inst(condition) {
            Some(def) if def.opcode == Icmp => def,
            Some(def) if def.opcode == Fcmp => return None,
            _ => return test(condition, 0, true),
        };
        if let Some((value, is_nonzero)) = zero_test(f, compare) {
            let and = &f[f.origin_with(And, value)?];
            return test(and.reg(1), f.constant(and.reg(2))?.exact_log2()?, is_nonzero);
        }
        let [_, _, left, right] = compare.regs();
        let sign = word_size(f, left).filter(|_| f.origin_with(And, left).is_none())? - 1;
        match (compare.predicate()?, constant(f, right)?) {
            (Predicate::Sgt, -1) | (Predicate::Sge, 0) => test(left, sign, false),
            (Predicate::Slt, 0) => test(left, sign, true),
            _ => None,
        }
    }

    /// The same test on what its value is made from, if that leaves an instruction unused.
    fn further_back(self, f: &Function) -> Option<Self> {
        let def = f
            .origin_def(self.value)
            .map(|def| &f[def])
            .filter(|def| has_one_use(f, def.result()))?;
        let [_, mut value, mut other] = def.regs();
        if matches!(def.opcode, Anyext | Zext | Trunc) {
            let is_extended = self.is_extended || def.opcode == Zext;
            let is_in_source = self.bit < f.ty(value).bits();
            return (is_in_source && has_one_use(f, value)).then_some(Self {
                value,
                is_extended,
                ..self
            });
        }
        if matches!(def.opcode, And | Xor) && f.constant(other).is_none() {
            std::mem::swap(&mut value, &mut other);
        }
        let (number, bits) = (f.constant(other)?, f.ty(value).bits());
        let mask = if self.is_extended { number.zext(64) } else { number.sext(64) };
        let (is_in_mask, amount) = (mask.bit(self.bit), number.at_most(64));
        let at = |bit| Self { value, bit, ..self };
        match def.opcode {
            And if is_in_mask => Some(at(self.bit)),
            Xor => Some(Self { is_set: self.is_set != is_in_mask, ..at(self.bit) }),
            Shl => self.bit.checked_sub(amount).filter(|&bit| bit < bits).map(at),
            Lshr => Some(self.bit + amount).filter(|&bit| bit < bits).map(at),
            Ashr => Some(at((self.bit + amount).min(bits - 1))),
            _ => None,
        }
    }
}

/// The register that a compare tests for zero, and whether it is true of any other value.
fn zero_test(f: &Function, compare: &Inst) -> Option<(Reg, bool)> {
    let [_, _, left, right] = compare.regs();
    let predicate = compare.predicate().filter(|it| it.is_equality())?;
    let (value, other) = if constant(f, right).is_some() { (left, right) } else { (right, left) };
    (constant(f, other) == Some(0)).then_some((value, predicate == Predicate::Ne))
}

fn branch_on_zero(s: &mut Selecting, root: &Inst) -> Option<()> {
    may_skip_flags(s)?;
    let (value, is_nonzero) = zero_test(s, s.def_inst(root.reg(0))?)?;
    let bits = word_size(s, value)?;
    let opcode =
        if is_nonzero { by_width!(bits, CBNZW, CBNZX) } else { by_width!(bits, CBZW, CBZX) };
    s.emit(opcode, &[], [value.into(), root.operands[1].clone()]);
    Some(())
}

fn branch_on_flags(s: &mut Selecting, root: &Inst) -> Option<()> {
    let compare = s.def_inst(root.reg(0)).filter(|def| matches!(def.opcode, Icmp | Fcmp)).cloned();
    let (first, second) = match compare {
        Some(compare) => set_flags(s, &compare)?,
        None => {
            // llc does not encode this mask, so it tests the low two bits.
            s.make(op!(ANDSWri), operands![root.reg(0), 1]);
            (Condition::Ne, None)
        }
    };
    for condition in [first].into_iter().chain(second) {
        s.emit(op!(Bcc), &[], [condition.into(), root.operands[1].clone()]);
    }
    Some(())
}

fn branch_by_table(s: &mut Selecting, root: &Inst) -> Option<()> {
    let ([table, _, index], Operand::Data(address)) = (root.regs(), &root.operands[1]) else {
        return None;
    };
    let DataItem::JumpTable(number) = address.item else { return None };
    (!s.attributes.has("aarch64-jump-table-hardening")).then_some(())?;
    let [target, scratch] =
        [reg_class!(gpr64), reg_class!(gpr64sp)].map(|class| s.new_reg_of(class));
    s.emit(op!(JumpTableDest32), &[target, scratch], operands![table, index, address.item]);
    s.emit(op!(JUMP_TABLE_DEBUG_INFO), &[], operands![number]);
    s.emit(op!(BR), &[], operands![target]);
    Some(())
}
