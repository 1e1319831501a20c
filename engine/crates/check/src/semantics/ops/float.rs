//! Float operations, one lane at a time, with the freedom that NaN and `nsz` leave.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Flags, Predicate, Traits};
use gisel_mir::num::{FloatFormat, Int};
use smallvec::smallvec;

use super::{Bits, Slice};
use crate::semantics::ieee::FloatFn;
use crate::semantics::machine::{HazardKind, Machine, Side};
use crate::semantics::term::{Op, Term};

const LICENCES: [(Flags, &str); 4] = [
    (Flags::REASSOC, "reassoc allows the value to change"),
    (Flags::ARCP, "arcp allows the value to change"),
    (Flags::CONTRACT, "contract allows the value to change"),
    (Flags::AFN, "afn allows the value to change"),
];

/// Bits read as a float.
#[derive(Clone, Copy)]
pub(super) struct Ieee<'t> {
    bits: Term<'t>,
    fraction_bits: u32,
}

impl<'t> Machine<'t> {
    pub(super) fn float(&mut self, slice: &mut Slice<'_, 't>) -> Option<Bits<'t>> {
        let opcode = without_strictness(slice.opcode);
        let floats = match opcode {
            Sitofp | Uitofp => return self.int_to_float(slice, opcode == Sitofp),
            Fpowi | Fldexp => slice.args.get(..1)?,
            Fptosi | Fptoui | FptosiSat | FptouiSat | IsFpclass | Fcmeq | Fcmge | Fcmgt
            | Lround | Llround | IntrinsicLrint | IntrinsicLlrint | FptruncOdd => slice.args,
            _ if opcode.info().flags.contains(Flags::FAST_MATH) => slice.args,
            _ => return None,
        };
        let floats: Vec<_> = floats.iter().map(|&bits| Ieee::new(bits)).collect::<Option<_>>()?;
        let licence = LICENCES.iter().find(|(flag, _)| slice.operation.flags.contains(*flag));
        self.licence = self.licence.or(licence.map(|&(_, why)| why));
        if let Some(result) = self.inspect(slice, opcode, &floats) {
            floats.iter().for_each(|&float| self.keep_promises(slice, float));
            return Some(smallvec![result]);
        }
        let args: Vec<_> = floats.iter().map(|&float| self.fast_math(slice, float)).collect();
        let mut results = self.compute(slice, opcode, &args)?;
        let first = Ieee::new(*results.first()?)?;
        let any = |test: fn(Ieee<'t>) -> Term<'t>| self.terms.any(args.iter().copied().map(test));
        let invalid = any(Ieee::is_signalling) | first.is_nan() & !any(Ieee::is_nan);
        let overflow = first.is_infinite() & !any(Ieee::is_infinite);
        self.raise(slice, invalid | overflow);
        results[0] = self.fast_math(slice, first).bits;
        Some(results)
    }

    /// The operations whose results are floats.
    fn compute(
        &mut self,
        slice: &Slice<'_, 't>,
        opcode: Opcode,
        args: &[Ieee<'t>],
    ) -> Option<Bits<'t>> {
        let (terms, width) = (self.terms, slice.width);
        let call = |function, args: &[Term<'t>]| terms.apply(Op::Float(function), args, width);
        FloatFormat::of_width(width)?;
        let result = match (opcode, args) {
            // These three move bits, and leave a NaN as it is.
            (Fneg, &[a]) => return Some(smallvec![a.with_sign(!a.bits.sign())]),
            (Fabs, &[a]) => return Some(smallvec![a.with_sign(terms.truth(false))]),
            (Fcopysign, &[a, b]) => return Some(smallvec![a.with_sign(b.bits.sign())]),
            (Fadd, &[a, b]) => call(FloatFn::Add, &[a.bits, b.bits]),
            (Fsub, &[a, b]) => call(FloatFn::Add, &[a.bits, b.with_sign(!b.bits.sign())]),
            (Fmul, &[a, b]) => call(FloatFn::Mul, &[a.bits, b.bits]),
            (Fdiv, &[a, b]) => call(FloatFn::Div, &[a.bits, b.bits]),
            (Frem, &[a, b]) => call(FloatFn::Rem, &[a.bits, b.bits]),
            (Fma, &[a, b, c]) => call(FloatFn::Fma, &[a.bits, b.bits, c.bits]),
            (Fmad, &[a, b, c]) => {
                call(FloatFn::Add, &[call(FloatFn::Mul, &[a.bits, b.bits]), c.bits])
            }
            (Fsqrt, &[a]) => call(FloatFn::Sqrt, &[a.bits]),
            (Fpext | Fptrunc, &[a]) => call(FloatFn::Convert, &[a.bits]),
            (FptruncOdd, &[a]) => round_to_odd(a, call(FloatFn::Convert, &[a.bits]))?,
            (Fceil | Ffloor | IntrinsicTrunc | IntrinsicRound, &[a]) => a.rounded(opcode),
            (Frint | Fnearbyint | IntrinsicRoundeven, &[a]) => a.rounded(Frint),
            (Fldexp, &[a]) => call(FloatFn::Scale, &[a.bits, slice.args.get(1)?.extend(128, true)]),
            (Fcanonicalize, &[a]) => {
                let nan = Ieee::new(self.any_nan(width, args)?)?;
                return Some(smallvec![a.is_nan().pick(nan.quieted(), a.bits)]);
            }
            (Fminnum | Fmaxnum | FminnumIeee | FmaxnumIeee, &[a, b]) => self.extreme(opcode, a, b),
            (Fminimum | Fmaximum | Fminimumnum | Fmaximumnum, &[a, b]) => {
                self.extreme(opcode, a, b)
            }
            (Fmodf, &[a]) => {
                let whole = a.rounded(IntrinsicTrunc);
                let rest =
                    call(FloatFn::Add, &[a.bits, Ieee::new(whole)?.with_sign(!whole.sign())]);
                let rest = Ieee::new(a.is_infinite().pick(rest.like(0), rest))?;
                let parts = [rest.with_sign(a.bits.sign()), whole];
                return parts.into_iter().map(|part| self.with_any_nan(part, args)).collect();
            }
            (Ffrexp, &[a]) => {
                let exponent = terms.apply(Op::Float(FloatFn::Exponent), &[a.bits], 128);
                let significand =
                    self.with_any_nan(call(FloatFn::Scale, &[a.bits, -exponent]), args)?;
                let any = self.choose(slice.operation.types.get(1)?.element_bits());
                return Some(smallvec![significand, a.is_special().pick(any, exponent)]);
            }
            (Fsincos, &[a]) => {
                let both = [Fsin, Fcos].map(|opcode| self.library(opcode, &[a.bits]));
                return both.into_iter().map(|part| self.with_any_nan(part, args)).collect();
            }
            (Fpowi, &[a]) => self.library(opcode, &[a.bits, slice.args.get(1)?.extend(64, true)]),
            (Fpow | Fatan2, &[a, b]) => self.library(opcode, &[a.bits, b.bits]),
            (Fexp | Fexp2 | Fexp10 | Flog | Flog2 | Flog10 | Fsin | Fcos | Ftan, &[a])
            | (Fasin | Facos | Fatan | Fsinh | Fcosh | Ftanh, &[a]) => {
                self.library(opcode, &[a.bits])
            }
            _ => return None,
        };
        // Saying that NaN goes through spares the solver, which knows nothing of the function.
        let absorbs = matches!(
            opcode,
            Fpow | Fpowi
                | Fminnum
                | Fmaxnum
                | FminnumIeee
                | FmaxnumIeee
                | Fminimumnum
                | Fmaximumnum
        );
        let spreads = terms.any(args.iter().filter(|_| !absorbs).map(|arg| arg.is_nan()));
        Some(smallvec![
            self.with_any_nan(spreads.pick(Ieee::new(result)?.default_nan(), result), args)?
        ])
    }

    /// The operations that make an integer or a condition of floats.
    fn inspect(
        &mut self,
        slice: &mut Slice<'_, 't>,
        opcode: Opcode,
        args: &[Ieee<'t>],
    ) -> Option<Term<'t>> {
        let width = slice.width;
        Some(match (opcode, args) {
            (Fcmp, &[a, b]) => {
                let loud =
                    if slice.opcode == StrictFcmps { Ieee::is_nan } else { Ieee::is_signalling };
                self.raise(slice, loud(a) | loud(b));
                slice.boolean(0, a.compare(slice.operation.inst.predicate()?, b))?
            }
            (Fcmeq, &[a, b]) => a.compare(Predicate::FOeq, b).extend(width, true),
            (Fcmge, &[a, b]) => a.compare(Predicate::FOge, b).extend(width, true),
            (Fcmgt, &[a, b]) => a.compare(Predicate::FOgt, b).extend(width, true),
            (IsFpclass, &[a]) => slice.boolean(0, a.is_in_class(slice.operation.imm()?))?,
            (Fptosi | Fptoui, &[a]) => {
                let exact = to_int(a.bits, width);
                let fails = a.is_nan() | !exact.fits(width, opcode == Fptosi);
                self.raise(slice, fails);
                slice.poison = self.poison_if(fails, "the float does not fit the integer");
                exact.zext(width)
            }
            (FptosiSat | FptouiSat, &[a]) => {
                to_int(a.bits, width).saturate(width, opcode == FptosiSat)
            }
            (Lround | Llround | IntrinsicLrint | IntrinsicLlrint, &[a]) => {
                let rounding =
                    if matches!(opcode, Lround | Llround) { IntrinsicRound } else { Frint };
                let exact = to_int(a.rounded(rounding), width);
                (a.is_nan() | !exact.fits(width, true)).pick(self.choose(width), exact)
            }
            _ => return None,
        })
    }

    fn int_to_float(&mut self, slice: &mut Slice<'_, 't>, signed: bool) -> Option<Bits<'t>> {
        let (&[int], Some(_)) = (slice.args, FloatFormat::of_width(slice.width)) else {
            return None;
        };
        self.promise(slice, Flags::NNEG, || int.sign());
        let wide = int.extend(exact_width(int.width()), signed);
        let float = self.terms.apply(Op::Float(FloatFn::FromInt), &[wide], slice.width);
        if slice.opcode.has(Traits::STRICT) {
            self.raise(slice, !to_int(float, int.width()).equals(wide));
        }
        Some(smallvec![float])
    }

    /// No C library has functions on halves, so those mean the function on floats.
    fn library(&mut self, opcode: Opcode, args: &[Term<'t>]) -> Term<'t> {
        self.licence = Some("the last bits of a library function's result are not specified");
        let (terms, width) = (self.terms, args[0].width());
        let convert = |bits: Term<'t>, width| match bits.width() == width {
            true => bits,
            false => terms.apply(Op::Float(FloatFn::Convert), &[bits], width),
        };
        let widened: Vec<_> = args.iter().map(|&arg| convert(arg, arg.width().max(32))).collect();
        convert(terms.apply(Op::Float(FloatFn::Library(opcode)), &widened, width.max(32)), width)
    }

    fn extreme(&mut self, opcode: Opcode, a: Ieee<'t>, b: Ieee<'t>) -> Term<'t> {
        let smallest = matches!(opcode, Fminnum | FminnumIeee | Fminimum | Fminimumnum);
        let (first, second) = if smallest { (a, b) } else { (b, a) };
        let ordered = first.rank().less(second.rank(), true).pick(a.bits, b.bits);
        let number = a.is_nan().pick(b.bits, b.is_nan().pick(a.bits, ordered));
        let signalling = a.is_signalling() | b.is_signalling();
        let gives_nan = match opcode {
            Fminimum | Fmaximum => a.is_nan() | b.is_nan(),
            FminnumIeee | FmaxnumIeee => signalling,
            Fminnum | Fmaxnum => signalling & self.choose(1),
            _ => self.terms.truth(false),
        };
        gives_nan.pick(a.default_nan(), number)
    }

    fn with_any_nan(&mut self, result: Term<'t>, args: &[Ieee<'t>]) -> Option<Term<'t>> {
        Some(Ieee::new(result)?.is_nan().pick(self.any_nan(result.width(), args)?, result))
    }

    /// A NaN of either sign, whose payload is the default or an operand's, quieted or not.
    fn any_nan(&mut self, width: u32, args: &[Ieee<'t>]) -> Option<Term<'t>> {
        let chosen = Ieee::new(self.choose(width))?;
        let (fraction, quiet) =
            (chosen.fraction(), chosen.default_nan().zext(chosen.fraction_bits));
        let inherited = args.iter().map(|arg| {
            let payload = match chosen.fraction_bits.checked_sub(arg.fraction_bits) {
                Some(more) => {
                    arg.fraction().zext(chosen.fraction_bits) << fraction.like(more.into())
                }
                None => {
                    arg.bits.extract(arg.fraction_bits - chosen.fraction_bits, chosen.fraction_bits)
                }
            };
            arg.is_nan() & (fraction.equals(payload) | fraction.equals(payload | quiet))
        });
        let allowed = chosen.is_nan() & (fraction.equals(quiet) | self.terms.any(inherited));
        Some(allowed.pick(chosen.bits, chosen.default_nan()))
    }

    /// An operand or a result under the operation's flags.
    pub(super) fn fast_math(&mut self, slice: &mut Slice<'_, 't>, float: Ieee<'t>) -> Ieee<'t> {
        self.keep_promises(slice, float);
        if !slice.operation.flags.contains(Flags::NSZ) {
            return float;
        }
        Ieee { bits: float.is_zero().pick(float.with_sign(self.choose(1)), float.bits), ..float }
    }

    fn keep_promises(&mut self, slice: &mut Slice<'_, 't>, float: Ieee<'t>) {
        self.promise(slice, Flags::NNAN, || float.is_nan());
        self.promise(slice, Flags::NINF, || float.is_infinite());
    }

    fn raise(&mut self, slice: &Slice<'_, 't>, when: Term<'t>) {
        let strict =
            slice.opcode.has(Traits::STRICT) && !slice.operation.flags.contains(Flags::NOFPEXCEPT);
        // A library function raises its exceptions whether or not anyone asked.
        if strict || slice.operation.inst.has(Traits::CALL) && self.side == Side::New {
            self.hazard(HazardKind::Effect, when, "raised a floating-point exception");
        }
    }
}

fn without_strictness(opcode: Opcode) -> Opcode {
    match opcode {
        StrictFcmps => Fcmp,
        _ if opcode.has(Traits::STRICT) => {
            Opcode::named(&opcode.name().replace("STRICT_", "")).unwrap_or(opcode)
        }
        Sitof => Sitofp,
        Uitof => Uitofp,
        _ => opcode,
    }
}

/// A signed width that holds every integer of `width` bits and more, the same for most widths.
fn exact_width(width: u32) -> u32 {
    (width + 2).max(128)
}

fn to_int(float: Term<'_>, width: u32) -> Term<'_> {
    float.terms.apply(Op::Float(FloatFn::ToInt), &[float], exact_width(width))
}

/// Of the two floats around an inexact value, the one whose last bit is set.
fn round_to_odd<'t>(exact: Ieee<'t>, nearest: Term<'t>) -> Option<Term<'t>> {
    let back = nearest.terms.apply(Op::Float(FloatFn::Convert), &[nearest], exact.bits.width());
    let (back, wanted) = (Ieee::new(back)?.magnitude(), exact.magnitude());
    let towards_zero = nearest - wanted.less(back, false);
    Some((exact.is_nan() | back.equals(wanted)).pick(nearest, towards_zero | nearest.like(1)))
}

impl<'t> Ieee<'t> {
    pub(super) fn new(bits: Term<'t>) -> Option<Self> {
        Some(Self { bits, fraction_bits: FloatFormat::of_width(bits.width())?.fraction_bits() })
    }

    pub(super) fn bits(self) -> Term<'t> {
        self.bits
    }

    fn magnitude(self) -> Term<'t> {
        self.bits.zext(self.bits.width() - 1)
    }

    fn fraction(self) -> Term<'t> {
        self.bits.zext(self.fraction_bits)
    }

    fn exponent(self) -> Term<'t> {
        self.bits.extract(self.fraction_bits, self.bits.width() - 1 - self.fraction_bits)
    }

    fn with_sign(self, sign: Term<'t>) -> Term<'t> {
        self.magnitude().concat(sign)
    }

    fn is_zero(self) -> Term<'t> {
        self.magnitude().is_zero()
    }

    /// Whether it is infinite or NaN.
    fn is_special(self) -> Term<'t> {
        (!self.exponent()).is_zero()
    }

    fn is_infinite(self) -> Term<'t> {
        self.is_special() & self.fraction().is_zero()
    }

    fn is_nan(self) -> Term<'t> {
        self.is_special() & !self.fraction().is_zero()
    }

    fn is_signalling(self) -> Term<'t> {
        self.is_nan() & !self.fraction().sign()
    }

    fn quieted(self) -> Term<'t> {
        self.bits | self.default_nan()
    }

    fn default_nan(self) -> Term<'t> {
        let width = self.bits.width();
        self.bits.terms.constant(Int::high_bits(width, width - self.fraction_bits).lshr(1))
    }

    fn rounded(self, opcode: Opcode) -> Term<'t> {
        self.bits.terms.apply(Op::Float(FloatFn::Round(opcode)), &[self.bits], self.bits.width())
    }

    /// A signed integer that orders numbers, with -0 before +0.
    fn rank(self) -> Term<'t> {
        self.bits.sign().pick(!self.magnitude(), self.magnitude()).concat(self.bits.sign())
    }

    fn compare(self, predicate: Predicate, other: Self) -> Term<'t> {
        let unordered = self.is_nan() | other.is_nan();
        let equal = self.bits.equals(other.bits) | self.is_zero() & other.is_zero();
        let less = self.rank().less(other.rank(), true);
        let wants = |outcome: u8| self.bits.terms.truth(predicate as u8 & outcome != 0);
        // A predicate's number has a bit each for equal, greater, less and unordered.
        unordered.pick(wants(8), equal.pick(wants(1), less.pick(wants(4), wants(2))))
    }

    /// `classes` has a bit each for the two kinds of NaN, then for -inf up to +inf.
    fn is_in_class(self, classes: i64) -> Term<'t> {
        let wants = |bit: u32| self.bits.terms.truth(classes >> bit & 1 == 1);
        let by_sign = |negative: u32| self.bits.sign().pick(wants(negative), wants(11 - negative));
        let tiny = self.is_zero().pick(by_sign(5), by_sign(4));
        let finite = self.exponent().is_zero().pick(tiny, by_sign(3));
        let nan = self.is_signalling().pick(wants(0), wants(1));
        self.is_nan().pick(nan, self.is_special().pick(by_sign(2), finite))
    }
}
