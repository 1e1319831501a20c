//! Float functions spelled out in bits, in any rounding mode and with their exceptions.

use gisel_mir::mir::Opcode;
use gisel_mir::num::{FloatFormat, Int};

use super::detours::narrow_source;
use super::rounding::{DIVISION_BY_ZERO, EXPONENT_BITS, Exact, shift_keeping_trace};
use super::{FloatFn, INVALID, Ieee, Rounded, RoundingMode};
use crate::semantics::term::{Op, Taint, Term};

/// The widest operands whose products and quotients the solver is given.
const WIDEST_PRODUCT: u32 = 32;

/// `condition`, with each float function spelled out that the solver has a chance with.
pub fn spell_out(condition: Term<'_>) -> Term<'_> {
    let nearest = RoundingMode::nearest(condition.terms);
    condition.terms.rewrite(&[condition], Taint::FLOAT, |old, args| {
        let Op::Float(function) = old.op() else { return None };
        let multiplies =
            matches!(function, FloatFn::Mul | FloatFn::Div | FloatFn::Fma | FloatFn::Sqrt);
        if multiplies
            && old.width() > WIDEST_PRODUCT
            && args.iter().all(|arg| arg.as_int().is_none())
        {
            return None;
        }
        // A product of narrow operands needs only a narrow multiplier.
        let takes_any_format = matches!(function, FloatFn::Add | FloatFn::Mul | FloatFn::Fma);
        let narrowest =
            |(old, &new)| narrow_source(old).filter(|_| takes_any_format).map_or(new, spell_out);
        let args: Vec<_> = old.args().into_iter().zip(args).map(narrowest).collect();
        Some(compute(function, &args, old.width(), nearest)?.bits)
    })[0]
}

/// What [`FloatFn::evaluate`] gives, which has one NaN for all. `None` for a function that is
/// not spelled out.
pub fn compute<'t>(
    function: FloatFn,
    args: &[Term<'t>],
    width: u32,
    mode: RoundingMode<'t>,
) -> Option<Rounded<'t>> {
    let float = |position: usize| Ieee::new(*args.get(position)?);
    match function {
        FloatFn::ToInt => return Some(Rounded::exact(to_int(float(0)?, width))),
        FloatFn::Exponent => return Some(Rounded::exact(exponent(float(0)?).extend(width, true))),
        _ => {}
    }
    let format = FloatFormat::of_width(width)?;
    let unit = Unit { format, mode, zero: Ieee::new(mode.0.terms.int(width, 0))? };
    let (count, result) = match function {
        FloatFn::Add => (2, unit.sum(float(0)?, float(1)?)),
        FloatFn::Mul => (2, unit.product(float(0)?, float(1)?)),
        FloatFn::Div => (2, unit.quotient(float(0)?, float(1)?)),
        FloatFn::Fma => (3, unit.fused(float(0)?, float(1)?, float(2)?)),
        FloatFn::Sqrt => (1, unit.root(float(0)?)),
        FloatFn::Convert => (1, unit.scaled(float(0)?, mode.0.like(0))),
        FloatFn::Scale => (1, unit.scaled(float(0)?, *args.get(1)?)),
        FloatFn::Round(opcode) => (1, unit.whole(float(0)?, opcode)),
        FloatFn::FromInt => (0, unit.round(Exact::integer(args.first()?.sign(), args[0].abs()))),
        _ => return None,
    };
    let any =
        |test: fn(Ieee<'t>) -> Term<'t>| mode.0.terms.any((0..count).flat_map(float).map(test));
    let nan = Rounded::exact(unit.zero.default_nan()).raising(INVALID, any(Ieee::is_signalling));
    Some(result.unless(any(Ieee::is_nan), nan))
}

/// Arithmetic on operands that are not NaN.
struct Unit<'t> {
    format: FloatFormat,
    mode: RoundingMode<'t>,
    zero: Ieee<'t>,
}

impl<'t> Unit<'t> {
    fn round(&self, exact: Exact<'t>) -> Rounded<'t> {
        exact.round(self.format, self.mode)
    }

    fn infinity(&self, sign: Term<'t>) -> Rounded<'t> {
        Rounded::exact(self.zero.infinity(sign))
    }

    fn invalid(&self) -> Rounded<'t> {
        Rounded::exact(self.zero.default_nan()).raising(INVALID, self.mode.0.terms.truth(true))
    }

    fn sum(&self, a: Ieee<'t>, b: Ieee<'t>) -> Rounded<'t> {
        let opposed = a.bits.sign() ^ b.bits.sign();
        self.round(Exact::of(a).plus(Exact::of(b), self.format, self.mode))
            .unless(a.is_infinite(), self.infinity(a.bits.sign()))
            .unless(b.is_infinite(), self.infinity(b.bits.sign()))
            .unless(a.is_infinite() & b.is_infinite() & opposed, self.invalid())
    }

    fn product(&self, a: Ieee<'t>, b: Ieee<'t>) -> Rounded<'t> {
        let (exact, is_infinite) =
            (Exact::of(a).times(Exact::of(b)), a.is_infinite() | b.is_infinite());
        self.round(exact)
            .unless(is_infinite, self.infinity(exact.sign))
            .unless(is_infinite & (a.is_zero() | b.is_zero()), self.invalid())
    }

    fn fused(&self, a: Ieee<'t>, b: Ieee<'t>, c: Ieee<'t>) -> Rounded<'t> {
        let product = Exact::of(a).times(Exact::of(b));
        let opposed = c.is_infinite() & (product.sign ^ c.bits.sign());
        let is_infinite = a.is_infinite() | b.is_infinite();
        self.round(product.plus(Exact::of(c), self.format, self.mode))
            .unless(c.is_infinite(), self.infinity(c.bits.sign()))
            .unless(is_infinite, self.infinity(product.sign))
            .unless(is_infinite & (a.is_zero() | b.is_zero() | opposed), self.invalid())
    }

    fn quotient(&self, a: Ieee<'t>, b: Ieee<'t>) -> Rounded<'t> {
        let (divisor, sign) = (Exact::of(b).normalized(), a.bits.sign() ^ b.bits.sign());
        let precision = divisor.significand.width();
        let dividend = Exact::of(a).normalized().padded(2 * precision + 2);
        let (digits, remainder) = dividend.significand.divide(divisor.significand, false);
        let exact = Exact {
            sign,
            significand: (!remainder.is_zero()).concat(digits.zext(precision + 3)),
            exponent: dividend.exponent - divisor.exponent - divisor.exponent.like(1),
        };
        self.round(exact)
            .unless(b.is_infinite(), Rounded::exact(self.zero.with_sign(sign)))
            .unless(b.is_zero(), self.infinity(sign).raising(DIVISION_BY_ZERO, b.is_zero()))
            .unless(a.is_infinite(), self.infinity(sign))
            .unless(a.is_zero() & b.is_zero() | a.is_infinite() & b.is_infinite(), self.invalid())
    }

    fn root(&self, a: Ieee<'t>) -> Rounded<'t> {
        let digits = a.fraction_bits + 4;
        let Exact { sign, significand, exponent } =
            Exact::of(a).normalized().padded(2 * digits - 1);
        // An odd exponent gives one to the significand, so that it can be halved.
        let mut remainder = significand.zext(2 * digits) << exponent.bit(0);
        let mut root = remainder.like(0);
        for digit in (0..digits).rev() {
            let square = sign.terms.constant(Int::one_bit(2 * digits, 2 * digit));
            let (trial, halved) = (root | square, root >> root.like(1));
            let fits = !remainder.less(trial, false);
            remainder = fits.pick(remainder - trial, remainder);
            root = fits.pick(halved | square, halved);
        }
        let exact = Exact {
            sign,
            significand: (!remainder.is_zero()).concat(root.zext(digits)),
            exponent: exponent.ashr(exponent.like(1)) - exponent.like(1),
        };
        self.round(exact)
            .unless(a.is_infinite(), self.infinity(sign))
            .unless(sign & !a.is_zero(), self.invalid())
    }

    /// `a * 2^by` in the unit's format.
    fn scaled(&self, a: Ieee<'t>, by: Term<'t>) -> Rounded<'t> {
        const SCALE_BITS: u32 = EXPONENT_BITS - 2;
        let by = by.extend(by.width().max(SCALE_BITS), true).saturate(SCALE_BITS, true);
        let exact = Exact::of(a);
        self.round(Exact { exponent: exact.exponent + by.extend(EXPONENT_BITS, true), ..exact })
            .unless(a.is_infinite(), self.infinity(exact.sign))
    }

    fn whole(&self, a: Ieee<'t>, opcode: Opcode) -> Rounded<'t> {
        let (exact, precision) = (Exact::of(a), a.fraction_bits + 1);
        let quarters = exact.padded(precision + 2).significand;
        let quarters = shift_keeping_trace(quarters, -exact.exponent);
        let in_mode = |mode| RoundingMode(self.mode.0.like(mode)).rounds_up(exact.sign, quarters);
        let grows = match opcode {
            Opcode::IntrinsicRound => quarters.bit(1),
            Opcode::Fceil => in_mode(1),
            Opcode::Ffloor => in_mode(2),
            Opcode::IntrinsicTrunc => in_mode(3),
            _ => in_mode(0),
        };
        let magnitude = quarters.extract(2, precision) + grows;
        self.round(Exact::integer(exact.sign, magnitude))
            .unless(!exact.exponent.sign(), Rounded::exact(a.bits))
    }
}

fn exponent(a: Ieee<'_>) -> Term<'_> {
    let Exact { significand, exponent, .. } = Exact::of(a).normalized();
    a.is_zero().pick(exponent.like(0), exponent + exponent.like(significand.width().into()))
}

fn to_int(a: Ieee<'_>, width: u32) -> Term<'_> {
    let (exact, terms) = (Exact::of(a), a.bits.terms);
    let digits = exact.significand.zext(width);
    let magnitude = exact.exponent.sign().pick(digits >> -exact.exponent, digits << exact.exponent);
    let fits = exponent(a).less(exact.exponent.like(width.into()), true) & !a.is_infinite();
    let magnitude = fits.pick(magnitude, terms.constant(Int::signed_max(width)));
    a.is_nan().pick(magnitude.like(0), exact.sign.pick(-magnitude, magnitude))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::solve::Sampler;
    use crate::semantics::term::{Program, Terms, Var};

    /// The circuits and the evaluator are written apart, so each checks the other.
    #[test]
    fn circuits_agree_with_evaluation() {
        use FloatFn::*;
        let roundings = [Opcode::Fceil, Opcode::Ffloor, Opcode::IntrinsicTrunc];
        let roundings = roundings.into_iter().chain([Opcode::IntrinsicRound, Opcode::Frint]);
        for w in [16, 32, 64, 128] {
            let mut cases = vec![
                (Add, vec![w, w], w),
                (Mul, vec![w, w], w),
                (Div, vec![w, w], w),
                (Fma, vec![w, w, w], w),
                (Sqrt, vec![w], w),
                (Scale, vec![w, 128], w),
                (FromInt, vec![128], w),
                (ToInt, vec![w], 128),
                (Exponent, vec![w], 128),
            ];
            cases.extend([16, 32, 64, 128].map(|from| (Convert, vec![from], w)));
            cases.extend(roundings.clone().map(|opcode| (Round(opcode), vec![w], w)));
            for (function, operands, width) in cases {
                let terms = Terms::default();
                let variable = |(&width, key)| terms.var(Var { key, taint: Taint::INPUT }, width);
                let args: Vec<_> = operands.iter().zip(0..).map(variable).collect();
                let circuit = compute(function, &args, width, RoundingMode::nearest(&terms));
                let node = terms.apply(Op::Float(function), &args, width);
                let program = Program::new(&[node, circuit.unwrap().bits]);
                let mut sampler = Sampler::new(&program);
                for _ in 0..400 {
                    let inputs = sampler.next(&program);
                    let results = program.run(&inputs);
                    assert_eq!(results[0], results[1], "{function:?} to {width} of {inputs:?}");
                }
            }
        }
    }

    #[test]
    fn modes_and_exceptions_are_those_of_ieee_754() {
        use FloatFn::*;
        let (tiny, third) = (f32::from_bits(1), 1.0f32 / 3.0);
        let below = |value: f32| f32::from_bits(value.to_bits() - 1);
        for (function, a, b, mode, result, exceptions) in [
            (Div, 1.0, 3.0, 0, third, 0b10000),
            (Div, 1.0, 3.0, 2, below(third), 0b10000),
            (Div, -1.0, 3.0, 1, -below(third), 0b10000),
            (Div, 1.0, -0.0, 0, f32::NEG_INFINITY, 0b00010),
            (Div, 0.0, 0.0, 0, f32::from_bits(0x7fc0_0000), 0b00001),
            (Add, 1.0, -1.0, 2, -0.0, 0),
            (Add, 1.0, tiny, 1, 1.0 + f32::EPSILON, 0b10000),
            (Add, f32::MAX, f32::MAX, 0, f32::INFINITY, 0b10100),
            (Add, f32::MAX, f32::MAX, 3, f32::MAX, 0b10100),
            (Mul, tiny, 0.25, 0, 0.0, 0b11000),
            (Mul, tiny, 2.0, 0, 2.0 * tiny, 0),
        ] {
            let terms = Terms::default();
            let float = |value: f32| terms.int(32, value.to_bits().into());
            let mode = RoundingMode(terms.int(2, mode));
            let found = compute(function, &[float(a), float(b)], 32, mode).unwrap();
            assert_eq!(found.bits.as_int(), float(result).as_int(), "{function:?} {a} {b}");
            assert_eq!(found.exceptions.as_int(), Some(Int::new(5, exceptions)), "{a} {b}");
        }
    }
}
