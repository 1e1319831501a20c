//! A tree of `and` and `or` over compares, as a chain of conditional compares.
//!
//! `ccmp` compares only if the condition so far holds, and otherwise sets flags that fail: it is an
//! `and`. An `or` is that with both sides and the result negated. A compare is negated for free,
//! but a subtree only afterwards, by inverting its condition, so such a subtree must come first.

use gisel_mir::mir::{Function, Inst, Opcode::*, Reg};
use gisel_passes::select::Selecting;

use super::compares::{compare_floats, float_letter, integer_condition, subtract_for_flags};
use crate::select::conditions::Condition;
use crate::select::emit::{Emit, by_width, constant, has_one_use, named, operands, word_size};

const DEEPEST: u32 = 6;

pub struct Chain {
    shape: Shape,
    /// Whether it can be built negated, with nothing to do afterwards.
    negates: bool,
    must_be_first: bool,
}

enum Shape {
    Compare(Inst),
    Join { is_or: bool, sides: Box<[Chain; 2]> },
}

impl Chain {
    pub fn of(f: &Function, condition: Reg) -> Option<Self> {
        Self::below(f, condition, false, 0)
    }

    fn below(f: &Function, value: Reg, is_under_or: bool, depth: u32) -> Option<Self> {
        let def = f.def_inst(value).filter(|_| has_one_use(f, value))?;
        let is_or = match def.opcode {
            Icmp if word_size(f, def.reg(2)).is_none() => return None,
            Fcmp if float_letter(f, def.reg(2)).is_none() => return None,
            Icmp | Fcmp => {
                return Some(Self {
                    shape: Shape::Compare(def.clone()),
                    negates: true,
                    must_be_first: false,
                });
            }
            And | Or if depth <= DEEPEST => def.opcode == Or,
            _ => return None,
        };
        let side = |position| Self::below(f, def.reg(position), is_or, depth + 1);
        let (left, right) = (side(1)?, side(2)?);
        if left.must_be_first && right.must_be_first || is_or && !left.negates && !right.negates {
            return None;
        }
        let negates = is_or && is_under_or && left.negates && right.negates;
        let must_be_first =
            if is_or { !negates } else { left.must_be_first || right.must_be_first };
        Some(Self {
            shape: Shape::Join { is_or, sides: Box::new([left, right]) },
            negates,
            must_be_first,
        })
    }

    /// Returns the condition under which it is true.
    pub fn build(&self, s: &mut Selecting) -> Option<Condition> {
        self.build_after(s, None, false)
    }

    fn build_after(
        &self,
        s: &mut Selecting,
        so_far: Option<Condition>,
        is_negated: bool,
    ) -> Option<Condition> {
        let (is_or, [mut last, mut first]) = match &self.shape {
            Shape::Compare(compare) => return link(s, compare, so_far, is_negated),
            Shape::Join { is_or, sides } => (*is_or, sides.each_ref()),
        };
        if last.must_be_first {
            std::mem::swap(&mut first, &mut last);
        }
        if is_or && !last.negates {
            std::mem::swap(&mut first, &mut last);
        }
        let after_first = first.build_after(s, so_far, is_or && first.negates)?;
        let after_first = after_first.opposite_if(is_or && !first.negates);
        let after_last = last.build_after(s, Some(after_first), is_or)?;
        Some(after_last.opposite_if(is_or && !is_negated))
    }
}

fn link(
    s: &mut Selecting,
    compare: &Inst,
    mut so_far: Option<Condition>,
    is_negated: bool,
) -> Option<Condition> {
    let ([_, _, left, right], given) = (compare.regs(), compare.predicate()?);
    let predicate = if is_negated { given.inverse() } else { given };
    let (own, extra) = match predicate.is_float() {
        true => Condition::all_of(predicate),
        false => (integer_condition(s, predicate, right), None),
    };
    for condition in extra.into_iter().chain([own]) {
        match so_far {
            Some(so_far) => compare_if(s, compare, so_far, condition)?,
            None if predicate.is_float() => {
                compare_floats(s, left, right, extra.map(|_| predicate))?
            }
            None => subtract_for_flags(s, left, right)?,
        }
        so_far = Some(condition);
    }
    so_far
}

/// Compares if `so_far` holds, and otherwise makes `wanted` fail.
fn compare_if(
    s: &mut Selecting,
    compare: &Inst,
    so_far: Condition,
    wanted: Condition,
) -> Option<()> {
    let [_, _, left, right] = compare.regs();
    let bits = s.ty(left).bits();
    let (opcode, right) = match constant(s, right) {
        _ if compare.opcode == Fcmp => {
            (named(format_args!("FCCMP{}rr", float_letter(s, left)?))?, right.into())
        }
        Some(small @ 0..=31) => (by_width!(bits, CCMPWi, CCMPXi), small.into()),
        Some(small @ -31..0) => (by_width!(bits, CCMNWi, CCMNXi), (-small).into()),
        _ => (by_width!(bits, CCMPWr, CCMPXr), gisel_mir::mir::Operand::from(right)),
    };
    s.emit(opcode, &[], operands![left, right, wanted.opposite().satisfying_flags(), so_far]);
    Some(())
}
