//! `G_IS_FPCLASS` as comparisons of a float's bits.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode::*, Predicate, Predicate::*, Reg, Ty};
use gisel_mir::num::Int;

use crate::legalize::{Root, with_constant};

/// The bits of the instruction's mask, as LangRef numbers them.
const SIGNALLING: i64 = 1;
const QUIET: i64 = 1 << 1;
const NEGATIVE: i64 = 0b1111 << 2;
const POSITIVE: i64 = 0b1111 << 6;
const INFINITE: i64 = 1 << 2 | 1 << 9;
const NORMAL: i64 = 1 << 3 | 1 << 8;
const SUBNORMAL: i64 = 1 << 4 | 1 << 7;
const ZERO: i64 = 1 << 5 | 1 << 6;
const FINITE: i64 = NORMAL | SUBNORMAL | ZERO;
const NAN: i64 = SIGNALLING | QUIET;

pub fn test(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    let classes = root.imm(2)?;
    if classes == 0 || classes == FINITE | INFINITE | NAN {
        e.iconst(result, (classes != 0).into());
        return Some(());
    }
    let (format, ty, flag) = (e.float_format(value)?, e.ty(value).as_integers(), e.ty(result));
    let (width, fraction_bits) = (format.width(), format.fraction_bits());
    let exponent = Int::signed_max(width) ^ Int::low_bits(width, fraction_bits);
    let bits = e.cast(ty, value);
    let sign_bit = e.int(ty, Int::signed_min(width));
    let magnitude_mask = e.int(ty, Int::signed_max(width));
    // LLVM builds this twice, as infinity and as the exponent's mask.
    let [infinity, _] = [(); 2].map(|()| e.int(ty, exponent.clone()));
    let zero = e.iconst(ty, 0);
    let magnitude = e.and(ty, bits, magnitude_mask);
    let is_negative = e.compare(Ne, flag, bits, magnitude);
    let any = e.iconst(flag, 0);
    let mut tests = Tests { e, ty, flag, classes, is_negative, any };

    let finite = classes & FINITE;
    if [FINITE, FINITE & POSITIVE, FINITE & NEGATIVE].contains(&finite) {
        let sides = tests.take(FINITE)?;
        tests.add_on(sides, Ult, if sides == Sides::Positive { bits } else { magnitude }, infinity);
    }
    if tests.classes & (ZERO | SUBNORMAL) == ZERO | SUBNORMAL {
        tests.take(ZERO | SUBNORMAL);
        let exponent = tests.e.and(ty, bits, infinity);
        tests.add(Eq, exponent, zero);
    }
    match tests.take(ZERO) {
        Some(Sides::Positive) => tests.add(Eq, bits, zero),
        Some(Sides::Both) => tests.add(Eq, magnitude, zero),
        Some(Sides::Negative) => tests.add(Eq, bits, sign_bit),
        None => {}
    }
    if let Some(sides) = tests.take(SUBNORMAL) {
        let less_one =
            with_constant(tests.e, Sub, if sides == Sides::Positive { bits } else { magnitude }, 1);
        let fraction = tests.constant(Int::low_bits(width, fraction_bits));
        tests.add_on(sides, Ult, less_one, fraction);
    }
    match tests.take(INFINITE) {
        Some(Sides::Positive) => tests.add(Eq, bits, infinity),
        Some(Sides::Both) => tests.add(Eq, magnitude, infinity),
        Some(Sides::Negative) => {
            let negative_infinity = tests.constant(&exponent | Int::signed_min(width));
            tests.add(Eq, bits, negative_infinity);
        }
        None => {}
    }
    if classes & NAN != 0 {
        let least_quiet = tests.constant(&exponent | Int::one_bit(width, fraction_bits - 1));
        match classes & NAN {
            NAN => tests.add(Ugt, magnitude, infinity),
            QUIET => tests.add(Uge, magnitude, least_quiet),
            _ => {
                let is_nan = tests.e.compare(Ugt, flag, magnitude, infinity);
                let is_not_quiet = tests.e.compare(Ult, flag, magnitude, least_quiet);
                let both = tests.e.and(flag, is_nan, is_not_quiet);
                tests.include(both);
            }
        }
    }
    if let Some(sides) = tests.take(NORMAL) {
        let least = Int::one_bit(width, fraction_bits);
        let least_normal = tests.constant(least.clone());
        let above_least = tests.e.sub(ty, magnitude, least_normal);
        let range = tests.constant(exponent - least);
        if sides == Sides::Positive {
            let is_normal = tests.e.compare(Ult, flag, above_least, range);
            let is_positive = tests.e.not(flag, is_negative);
            let both = tests.e.and(flag, is_normal, is_positive);
            tests.include(both);
        } else {
            tests.add_on(sides, Ult, above_least, range);
        }
    }
    tests.e.copy(result, tests.any);
    Some(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sides {
    Positive,
    Negative,
    Both,
}

struct Tests<'a> {
    e: &'a mut Editor,
    ty: Ty,
    flag: Ty,
    /// Those that no test covers yet.
    classes: i64,
    is_negative: Reg,
    /// Whether any test so far holds.
    any: Reg,
}

impl Tests<'_> {
    /// Marks `class` as covered, and says with which signs it was asked for.
    fn take(&mut self, class: i64) -> Option<Sides> {
        let asked = self.classes & class;
        self.classes &= !class;
        match (asked & POSITIVE != 0, asked & NEGATIVE != 0) {
            (true, true) => Some(Sides::Both),
            (true, false) => Some(Sides::Positive),
            (false, true) => Some(Sides::Negative),
            (false, false) => None,
        }
    }

    fn constant(&mut self, value: Int) -> Reg {
        self.e.int(self.ty, value)
    }

    fn include(&mut self, test: Reg) {
        self.any = self.e.or(self.flag, self.any, test);
    }

    fn add(&mut self, predicate: Predicate, a: Reg, b: Reg) {
        self.add_on(Sides::Both, predicate, a, b);
    }

    /// For the negative side alone, the comparison is of magnitudes and the sign is tested too.
    fn add_on(&mut self, sides: Sides, predicate: Predicate, a: Reg, b: Reg) {
        let mut test = self.e.compare(predicate, self.flag, a, b);
        if sides == Sides::Negative {
            test = self.e.and(self.flag, test, self.is_negative);
        }
        self.include(test);
    }
}
