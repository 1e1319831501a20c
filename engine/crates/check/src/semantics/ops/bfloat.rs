//! Operations on bfloats, as those on the floats that they are the top halves of.
//!
//! A float has over twice a bfloat's digits, so a sum, product, quotient or root may be rounded to
//! one first. Where that could change the result, `rounded` rounds to odd.

use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{Function, Inst, Traits, Ty};

use super::{Bits, Slice};
use crate::semantics::float::Ieee;
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;

const HALF: u32 = 16;

/// Which of an operation's values of 16 bits are bfloats, and not halves or integers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Bfloats {
    pub result: bool,
    pub args: [bool; 3],
}

impl Bfloats {
    /// An operand whose type does not say is of the result's kind.
    pub fn of(function: &Function, inst: &Inst) -> Self {
        let result = function.ty(inst.result()).holds_bfloats();
        let mut types = inst.sources().map(|reg| function.ty(reg));
        let is_bfloat = |ty: Ty| if ty.holds_floats() { ty.holds_bfloats() } else { result };
        Self { result, args: [(); 3].map(|()| is_bfloat(types.next().unwrap_or_default())) }
    }
}

impl<'t> Machine<'t> {
    pub(super) fn float_or_bfloat(&mut self, slice: &mut Slice<'_, 't>) -> Option<Bits<'t>> {
        let (bfloats, opcode) = (slice.operation.bfloats, slice.opcode);
        if bfloats == Bfloats::default() {
            return self.float(slice);
        }
        // Their exceptions and their first rounding would be those of floats.
        if opcode.has(Traits::STRICT) || opcode == Fmad {
            return None;
        }
        let floats = match opcode {
            Sitofp | Uitofp => 0,
            Fpowi | Fldexp => 1,
            _ => bfloats.args.len(),
        };
        let widen = |(position, &bits): (usize, &Term<'t>)| {
            let is_bfloat = position < floats && bfloats.args[position] && bits.width() == HALF;
            if is_bfloat { as_float(bits) } else { bits }
        };
        let args: Vec<_> = slice.args.iter().enumerate().map(widen).collect();
        let width = if bfloats.result { 2 * HALF } else { slice.width };
        let mut wide = Slice { args: &args, width, ..*slice };
        let mut results = self.float(&mut wide)?;
        if bfloats.result {
            let count = if opcode == Ffrexp { 1 } else { results.len() };
            for result in &mut results[..count] {
                *result = rounded_to_bfloat(Ieee::new(*result)?);
                self.keep_promises(&mut wide, Ieee::new(as_float(*result))?);
            }
        }
        slice.poison = wide.poison;
        Some(results)
    }
}

pub fn as_float(bfloat: Term<'_>) -> Term<'_> {
    bfloat.like(0).concat(bfloat)
}

/// To nearest, ties to even. A NaN keeps the top of its payload, unless that would leave none.
fn rounded_to_bfloat(float: Ieee<'_>) -> Term<'_> {
    let (low, top) = (float.bits.zext(HALF), float.bits.extract(HALF, HALF));
    let goes_up = low.sign() & (top.bit(0) | !low.zext(HALF - 1).is_zero());
    let has_payload = !float.fraction().extract(HALF, float.fraction_bits - HALF).is_zero();
    let nan = has_payload.pick(top, float.quieted().extract(HALF, HALF));
    float.is_nan().pick(nan, top + goes_up.zext(HALF))
}
