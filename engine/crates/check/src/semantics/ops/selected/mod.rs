//! What AArch64's machine instructions mean, by the Arm architecture's own account.
//!
//! An instruction is known by its name, whose parts say the operation, the size and the form:
//! `ADD`, `W` and `rs`. Each file takes a family, and answers `None` for any other name.
//! Registers hold bits and never poison, so what is poison to generic code is any value here.

mod addresses;
mod atomics;
mod flags;
mod floats;
mod immediates;
mod integers;
mod intrinsics;
mod lanes;
mod memory;
mod moves;
mod names;
mod parts;
mod structures;
mod vectors;

pub use flags::{are_flags_live_after, early_flags_for, mentions_flags};
pub use floats::processor_nan;
use gisel_mir::mir::{Inst, Marks, Operand, Reg};
pub use parts::{clears_the_rest, type_of};

use super::{Operation, Results};
use crate::semantics::Reading;
use crate::semantics::machine::Machine;
use crate::semantics::registers::Physical;
use crate::semantics::term::Term;
use crate::semantics::value::{Lane, Value, low_part, reshape, total_bits};

/// An instruction with its explicit operands sorted by kind.
struct Decoded<'a, 't> {
    operation: &'a Operation<'t>,
    inst: &'t Inst,
    /// Its name up to the first small letter, and from there: `ADDW` and `rs`.
    head: &'t str,
    form: &'t str,
    /// What it reads, each as wide as its register. A stack slot stands for its address.
    regs: Vec<Term<'t>>,
    imms: Vec<i64>,
    /// How wide each result's register is.
    widths: Vec<u32>,
    /// Whether its first source is the old contents of its result.
    is_tied: bool,
}

/// The lanes of each result.
type Outputs<'t> = Option<Vec<Vec<Term<'t>>>>;

impl<'t> Machine<'t> {
    pub(super) fn selected(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let decoded = self.decode_operands(operation)?;
        let families = [
            Self::register_parts,
            Self::control,
            Self::address,
            Self::general,
            Self::load_or_store,
            Self::structure,
            Self::atomic,
            Self::scalar_float,
            Self::vector_constant,
            Self::move_lanes,
            Self::vector,
        ];
        // A family may judge an immediate before it finds that the instruction is not its own.
        let hazards = self.hazards.len();
        let outputs = families.into_iter().find_map(|family| {
            self.hazards.truncate(hazards);
            family(self, &decoded)
        });
        let Some(outputs) = outputs else {
            self.hazards.truncate(hazards);
            return None;
        };
        (outputs.len() == decoded.widths.len()).then_some(())?;
        let mut results = Vec::new();
        for ((reg, lanes), &width) in decoded.inst.results().zip(outputs).zip(&decoded.widths) {
            let value = self.zero_filled(lanes, width)?;
            match self.function.ty(reg) {
                _ if !self.function.is_virtual(reg) => self.write_whole(reg, value)?,
                ty if !ty.is_some() => results.push(value),
                ty => results.push(reshape(&value, ty)?),
            }
        }
        Some(results)
    }

    fn decode_operands<'a>(&mut self, operation: &'a Operation<'t>) -> Option<Decoded<'a, 't>> {
        let inst = operation.inst;
        let (name, infos) = inst.target_opcode().map(|it| (it.name(), it.operands()))?;
        let (head, form) = name.split_at(name.find(char::is_lowercase).unwrap_or(name.len()));
        let (mut regs, mut imms, mut widths) = (Vec::new(), Vec::new(), Vec::new());
        let mut values = operation.args.iter();
        let explicit = inst.operands.iter().take_while(|it| !it.is_implicit());
        for (position, operand) in explicit.enumerate() {
            let wanted = infos.get(position).and_then(|it| it.class).map(|class| class.bits());
            match *operand {
                Operand::Reg(reg, state) if state.is_def() => {
                    widths.push(wanted.or_else(|| self.register_bits(reg))?);
                }
                Operand::Reg(reg, state) => {
                    let value = match self.function.is_virtual(reg) {
                        true => values.next()?.clone(),
                        false => self.read_physical(reg, state.marks)?,
                    };
                    let value = match state.sub_register {
                        0 => self.widened(reg, value, self.register_bits(reg)?)?,
                        _ => value,
                    };
                    let bits = self.bits_of(&value)?;
                    regs.push(Some(bits).filter(|it| wanted.is_none_or(|n| n == it.width()))?);
                }
                Operand::Stack(slot) => regs.push(self.stack_address(slot)?),
                Operand::Imm(value) => imms.push(value),
                Operand::Int(ref value) => imms.push(value.sext(64).to_i64()?),
                _ => {}
            }
        }
        let is_tied = infos.get(widths.len()).is_some_and(|it| it.tied_to.is_some());
        Some(Decoded { operation, inst, head, form, regs, imms, widths, is_tied })
    }

    fn read_physical(&mut self, reg: Reg, marks: Marks) -> Option<Value<'t>> {
        let register = Physical::of(self.function, reg)?;
        match marks.contains(Marks::UNDEF) {
            true => Some(vec![Lane::defined(self.undef(register.bits))]),
            false => Some(self.held(&register)?.value),
        }
    }

    /// To write a part of a register is to clear the rest.
    fn write_whole(&mut self, reg: Reg, value: Value<'t>) -> Option<()> {
        let register = Physical::of(self.function, reg).filter(Physical::is_plain)?;
        let bits = if register.family.starts_with('q') { 128 } else { 64 };
        let value = self.zero_filled(value.iter().map(|lane| lane.bits).collect(), bits)?;
        if register.family != "xzr" {
            self.registers.write(register, value, Reading::Integer);
        }
        Some(())
    }

    /// The bits that a register holds when generic code has left `value` in it.
    fn bits_of(&mut self, value: &[Lane<'t>]) -> Option<Term<'t>> {
        let bits = |lane: &Lane<'t>| match lane.poison.is_never() {
            true => lane.bits,
            false => lane.poison.pick(self.choose(lane.bits.width()), lane.bits),
        };
        Term::join(&value.iter().map(bits).collect::<Vec<_>>())
    }

    /// `width` bits: those of `lanes`, and then zeros.
    fn zero_filled(&self, lanes: Vec<Term<'t>>, width: u32) -> Option<Value<'t>> {
        let mut value: Value = lanes.into_iter().map(Lane::defined).collect();
        match (width.checked_sub(total_bits(&value)), &value[..]) {
            (Some(1..), &[only]) => value = vec![only.map(|bits| bits.zext(width))],
            (Some(missing @ 1..), _) => value.push(Lane::defined(self.terms.int(missing, 0))),
            _ => {}
        }
        low_part(&value, width)
    }

    /// An immediate that the instruction has room for only if it is in `range`.
    fn encoded(&mut self, value: i64, range: std::ops::Range<i64>) -> i64 {
        self.require_encoding(range.contains(&value));
        value.min(range.end - 1).max(range.start)
    }

    /// [`Self::encoded`], for the immediate at `position` that counts from zero up to `end`.
    fn field(&mut self, decoded: &Decoded, position: usize, end: u32) -> Option<u32> {
        Some(self.encoded(*decoded.imms.get(position)?, 0..end.into()) as u32)
    }

    fn require_encoding(&mut self, exists: bool) {
        self.undefined_if(self.terms.truth(!exists), "its immediate cannot be encoded");
    }
}

/// One result of one lane.
fn scalar(bits: Term<'_>) -> Outputs<'_> {
    Some(vec![vec![bits]])
}

/// The lanes of `width` bits that `bits` holds, lowest first.
fn split(bits: Term<'_>, width: u32) -> Vec<Term<'_>> {
    (0..bits.width() / width).map(|lane| bits.extract(lane * width, width)).collect()
}
