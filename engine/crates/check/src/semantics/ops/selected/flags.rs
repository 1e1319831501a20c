//! The condition flags, what sets them, and the branches.

use gisel_mir::mir::Opcode::{self, Uadde, Uaddo, Usube, Usubo};
use gisel_mir::mir::{Function, Inst, InstId, Marks, Operand, Traits};

use super::{Decoded, Outputs};
use crate::semantics::Reading;
use crate::semantics::event::EventKind;
use crate::semantics::machine::Machine;
use crate::semantics::registers::Physical;
use crate::semantics::term::Term;
use crate::semantics::value::Lane;

#[derive(Clone, Copy)]
pub struct Nzcv<'t> {
    pub negative: Term<'t>,
    pub zero: Term<'t>,
    pub carry: Term<'t>,
    pub overflow: Term<'t>,
}

impl<'t> Nzcv<'t> {
    pub fn from_bits(bits: Term<'t>) -> Self {
        let [overflow, carry, zero, negative] = [0, 1, 2, 3].map(|index| bits.bit(index));
        Self { negative, zero, carry, overflow }
    }

    pub fn bits(self) -> Term<'t> {
        self.overflow.concat(self.carry).concat(self.zero.concat(self.negative))
    }

    /// Those that a logical operation leaves.
    pub fn of_result(result: Term<'t>) -> Self {
        let clear = result.terms.truth(false);
        Self { negative: result.sign(), zero: result.is_zero(), carry: clear, overflow: clear }
    }

    /// The lowest bit of a condition's number negates it, except that 15 always holds too.
    fn meet(self, condition: u32) -> Term<'t> {
        let is_not_less = self.negative.equals(self.overflow);
        let holds = match condition / 2 {
            0 => self.zero,
            1 => self.carry,
            2 => self.negative,
            3 => self.overflow,
            4 => self.carry & !self.zero,
            5 => is_not_less,
            6 => is_not_less & !self.zero,
            _ => return self.zero.terms.truth(true),
        };
        if condition % 2 == 1 { !holds } else { holds }
    }
}

/// `a + b` or `a - b`, and its flags. A subtraction's carry is set unless it borrows.
pub fn sum<'t>(
    a: Term<'t>,
    b: Term<'t>,
    subtracts: bool,
    carry: Option<Term<'t>>,
) -> (Term<'t>, Nzcv<'t>) {
    let (result, carry) = match (subtracts, carry) {
        (false, None) => (a + b, (a + b).less(a, false)),
        (true, None) => (a - b, !a.less(b, false)),
        (_, Some(carry)) => {
            let [a, b] = [a, b].map(|it| it.zext(it.width() + 1));
            let exact = if subtracts { a - b - !carry } else { a + b + carry };
            (exact.zext(a.width() - 1), if subtracts { !exact.sign() } else { exact.sign() })
        }
    };
    let added_sign = if subtracts { !b.sign() } else { b.sign() };
    let overflow = a.sign().equals(added_sign) & (a.sign() ^ result.sign());
    (result, Nzcv { carry, overflow, ..Nzcv::of_result(result) })
}

impl<'t> Machine<'t> {
    pub(super) fn flags(&mut self) -> Option<Nzcv<'t>> {
        let value = self.held(&Physical::flags())?.value;
        Some(Nzcv::from_bits(self.bits_of(&value)?))
    }

    /// Whether the flags meet the condition that is the last immediate.
    pub(super) fn condition(&mut self, decoded: &Decoded) -> Option<Term<'t>> {
        let condition = self.field(decoded, decoded.imms.len().checked_sub(1)?, 16)?;
        Some(self.flags()?.meet(condition))
    }

    pub(super) fn set_flags(&mut self, decoded: &Decoded, flags: Nzcv<'t>) {
        let is_dead = flag_marks(self.function, decoded.inst).any(|it| it.contains(Marks::DEAD));
        // Later passes may put anything in flags that are marked as dead.
        let bits = if is_dead && self.world.has_choices() { self.choose(4) } else { flags.bits() };
        self.write_flags(bits);
    }

    /// A conditional comparison sets the flags to its next to last immediate if it is not made.
    pub(super) fn set_flags_if(&mut self, decoded: &Decoded, flags: Nzcv<'t>) -> Outputs<'t> {
        let otherwise = self.field(decoded, decoded.imms.len().checked_sub(2)?, 16)?;
        let bits = self.condition(decoded)?.pick(flags.bits(), self.terms.int(4, otherwise.into()));
        self.set_flags(decoded, Nzcv::from_bits(bits));
        Some(Vec::new())
    }

    fn write_flags(&mut self, bits: Term<'t>) {
        self.registers.write(Physical::flags(), vec![Lane::defined(bits)], Reading::Flags);
        self.flags_set.extend(self.current().map(|id| (id, bits)));
    }

    /// Does what [`early_flags_for`] says of an instruction, given its carry out.
    pub(in crate::semantics) fn set_early_flags(&mut self, id: InstId, carry_out: Lane<'t>) {
        let function = self.function;
        let later = std::iter::successors(function.next(id), |&id| function.next(id));
        if neighbour(function, later).and_then(|it| early_flags_for(function, it)) != Some(id) {
            return;
        }
        let carry = self.bits_of(&[carry_out]).unwrap_or(carry_out.bits).bit(0);
        let carry = if matches!(function[id].opcode, Usubo | Usube) { !carry } else { carry };
        let flags = Nzcv { carry, ..Nzcv::from_bits(self.choose(4)) };
        self.write_flags(flags.bits());
    }

    pub(super) fn control(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let is_taken = match (decoded.inst.mnemonic(), &decoded.regs[..]) {
            ("B", []) => self.terms.truth(true),
            ("Bcc", []) => self.condition(decoded)?,
            ("CBZW" | "CBZX", [value]) => value.is_zero(),
            ("CBNZW" | "CBNZX", [value]) => !value.is_zero(),
            ("TBZW" | "TBZX", [value]) => !value.bit(self.field(decoded, 0, value.width())?),
            ("TBNZW" | "TBNZX", [value]) => value.bit(self.field(decoded, 0, value.width())?),
            ("BR", &[target]) => {
                self.jump_to(Lane::defined(target));
                return Some(Vec::new());
            }
            ("BRK", []) if decoded.imms == [1] => {
                self.record(EventKind::Trap, Vec::new(), Vec::new());
                return Some(Vec::new());
            }
            ("JUMP_TABLE_DEBUG_INFO", []) => return Some(Vec::new()),
            _ => return None,
        };
        self.branch(decoded.operation, Lane::defined(is_taken))?;
        Some(Vec::new())
    }
}

/// The marks of each operand that is `$nzcv`.
fn flag_marks(function: &Function, inst: &Inst) -> impl Iterator<Item = Marks> {
    inst.operands.iter().filter_map(|operand| match *operand {
        Operand::Reg(reg, state) if function.physical_name(reg) == Some("nzcv") => {
            Some(state.marks)
        }
        _ => None,
    })
}

pub fn mentions_flags(function: &Function, inst: &Inst) -> bool {
    flag_marks(function, inst).next().is_some()
}

fn reads_flags(function: &Function, inst: &Inst) -> bool {
    flag_marks(function, inst).any(|marks| !marks.contains(Marks::DEF))
}

/// The first of `insts` that does more than copy, if there are few copies.
fn neighbour(function: &Function, insts: impl Iterator<Item = InstId>) -> Option<InstId> {
    let real = insts.filter(|&id| !function[id].has(Traits::DEBUG));
    real.take(8).find(|&id| function[id].opcode != Opcode::Copy)
}

/// The generic instruction whose carry `reader` takes from the flags.
///
/// Selection goes upwards, so an `ADCS` is there before the sum that it follows is selected. Such
/// a sum is taken to set the carry flag, and its own step is then held to that.
pub fn early_flags_for(function: &Function, reader: InstId) -> Option<InstId> {
    reads_flags(function, &function[reader]).then_some(())?;
    let earlier = std::iter::successors(function.previous(reader), |&id| function.previous(id));
    neighbour(function, earlier)
        .filter(|&id| matches!(function[id].opcode, Uaddo | Uadde | Usubo | Usube))
}

/// Whether the flags that `id` leaves may be read.
pub fn are_flags_live_after(function: &Function, id: InstId) -> bool {
    for next in std::iter::successors(function.next(id), |&id| function.next(id)) {
        let inst = &function[next];
        if reads_flags(function, inst) {
            return early_flags_for(function, next).is_none_or(|it| !function.precedes(id, it));
        }
        if mentions_flags(function, inst) || inst.has(Traits::CALL) {
            return false;
        }
    }
    let successors = function.block_of(id).into_iter().flat_map(|it| function.successors(it));
    let mut live_ins = successors.flat_map(|block| &function.block(block).live_ins);
    live_ins.any(|it| function.physical_name(it.0) == Some("nzcv"))
}
