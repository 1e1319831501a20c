//! Float operations, one lane at a time, with the freedom that NaN and `nsz` leave.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Flags, Predicate, Traits};
use gisel_mir::num::FloatFormat;
use smallvec::smallvec;

use super::selected::processor_nan;
use super::{Bits, Slice};
use crate::semantics::float::{
    FloatFn, INEXACT, INVALID, Ieee, Rounded, RoundingMode, circuits, narrow_source,
};
use crate::semantics::machine::{Machine, Side};
use crate::semantics::term::{Op, Term};
use crate::semantics::value::{LICENCES, Lane};
use crate::semantics::world::key_of;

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
        if !matches!(opcode, Fneg | Fabs | Fcopysign | IsFpclass) && self.may_flush_subnormals() {
            return None;
        }
        if let Some(flag) = LICENCES.into_iter().find(|&flag| slice.operation.flags.contains(flag))
        {
            self.doubt(format!("{flag} allows the value to change"));
        }
        if let Some(result) = self.inspect(slice, opcode, &floats) {
            floats.iter().for_each(|&float| self.keep_promises(slice, float));
            return Some(smallvec![result]);
        }
        let args: Vec<_> = floats.iter().map(|&float| self.fast_math(slice, float)).collect();
        let mut results = self.compute(slice, opcode, &args)?;
        let first = Ieee::new(*results.first()?)?;
        results[0] = self.fast_math(slice, first).bits;
        Some(results)
    }

    pub(super) fn may_flush_subnormals(&self) -> bool {
        let modes = ["denormal-fp-math", "denormal-fp-math-f32"]
            .map(|key| self.function.attributes.get(key));
        modes.into_iter().flatten().flat_map(|modes| modes.split(',')).any(|mode| mode != "ieee")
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
        let mut numbers: Vec<_> = args.iter().map(|arg| self.world.as_number(arg.bits)).collect();
        let result = match (opcode, args) {
            // These three move bits, and leave a NaN as it is.
            (Fneg, &[a]) => return Some(smallvec![a.with_sign(!a.bits.sign())]),
            (Fabs, &[a]) => return Some(smallvec![a.with_sign(terms.truth(false))]),
            (Fcopysign, &[a, b]) => return Some(smallvec![a.with_sign(b.bits.sign())]),
            (Fadd, &[_, _]) => self.rounded(slice, FloatFn::Add, numbers)?,
            (Fsub, &[_, _]) => {
                numbers[1] = Ieee::new(numbers[1])?.negated().bits;
                self.rounded(slice, FloatFn::Add, numbers)?
            }
            (Fmul, &[_, _]) => self.rounded(slice, FloatFn::Mul, numbers)?,
            (Fdiv, &[_, _]) => self.rounded(slice, FloatFn::Div, numbers)?,
            (Fma, &[_, _, _]) => self.rounded(slice, FloatFn::Fma, numbers)?,
            (Fsqrt, &[_]) => self.rounded(slice, FloatFn::Sqrt, numbers)?,
            (Fpext | Fptrunc, &[_]) => self.rounded(slice, FloatFn::Convert, numbers)?,
            (Fldexp, &[_]) => {
                numbers.push(slice.args.get(1)?.extend(128, true));
                self.rounded(slice, FloatFn::Scale, numbers)?
            }
            (Frem, &[a, b]) => {
                let is_number = !a.is_nan() & !b.is_nan();
                self.raise(slice, INVALID, is_number & (a.is_infinite() | b.is_zero()));
                call(FloatFn::Rem, &numbers)
            }
            (Fmad, &[_, _, _]) => {
                call(FloatFn::Add, &[call(FloatFn::Mul, &numbers[..2]), numbers[2]])
            }
            (FptruncOdd, &[a]) => round_to_odd(a, call(FloatFn::Convert, &numbers))?,
            (Fceil | Ffloor | IntrinsicTrunc | IntrinsicRound, &[_]) => {
                call(FloatFn::Round(opcode), &numbers)
            }
            (Frint | Fnearbyint | IntrinsicRoundeven, &[_]) => {
                call(FloatFn::Round(Frint), &numbers)
            }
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
            (Fsincos, &[_]) => {
                let both = [Fsin, Fcos].map(|opcode| self.library(opcode, &numbers));
                return both.into_iter().map(|part| self.with_any_nan(part, args)).collect();
            }
            (Fpowi, &[_]) => {
                self.library(opcode, &[numbers[0], slice.args.get(1)?.extend(64, true)])
            }
            (Fpow | Fatan2, &[_, _]) => self.library(opcode, &numbers),
            (Fexp | Fexp2 | Fexp10 | Flog | Flog2 | Flog10 | Fsin | Fcos | Ftan, &[_])
            | (Fasin | Facos | Fatan | Fsinh | Fcosh | Ftanh, &[_]) => {
                self.library(opcode, &numbers)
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
        let is_detour = opcode == Fptrunc
            && args[0].bits.width() > width
            && matches!(result.op(), Op::Float(it) if it != FloatFn::Convert);
        let sources = if is_detour {
            result.args().into_iter().flat_map(Ieee::new).collect()
        } else {
            args.to_vec()
        };
        let spreads = terms.any(sources.iter().filter(|_| !absorbs).map(|source| source.is_nan()));
        self.raise(slice, INVALID, terms.any(args.iter().map(|arg| arg.is_signalling())));
        let free =
            self.with_any_nan(spreads.pick(Ieee::new(result)?.default_nan(), result), args)?;
        if matches!(result.op(), Op::Float(_)) {
            self.world.numbers.borrow_mut().insert(free, result);
        }
        Some(smallvec![free])
    }

    /// A function whose result is rounded. Outside strict code that is to nearest, and no one sees
    /// the exceptions.
    fn rounded(
        &mut self,
        slice: &Slice<'_, 't>,
        function: FloatFn,
        mut args: Vec<Term<'t>>,
    ) -> Option<Term<'t>> {
        if function == FloatFn::Convert && args[0].width() == slice.width {
            return Some(args[0]);
        }
        if slice.operation.bfloats.result
            && matches!(function, FloatFn::Convert | FloatFn::FromInt | FloatFn::Fma)
        {
            let mode = RoundingMode::towards_zero(self.terms);
            let Rounded { bits, exceptions } =
                circuits::compute(function, &args, slice.width, mode)?;
            return Some(bits | exceptions.bit(INEXACT).zext(slice.width));
        }
        let nearest = self.terms.apply(Op::Float(function), &args, slice.width);
        if !self.is_in_float_environment(slice) {
            return Some(nearest);
        }
        if function.commutes() {
            args.sort_unstable();
        }
        let name = match self.memory.calls {
            0 => "rounding mode".into(),
            calls => format!("rounding mode after call {calls}"),
        };
        let mode = RoundingMode(self.world.plain_input(&name, 2));
        self.doubt_if(
            !mode.is_nearest(),
            "the two differ only in a rounding mode that may not be in use",
        );
        let Rounded { bits, exceptions } = circuits::compute(function, &args, slice.width, mode)?;
        self.raise_all(slice, exceptions);
        Some(mode.is_nearest().pick(nearest, bits))
    }

    fn is_in_float_environment(&self, slice: &Slice<'_, 't>) -> bool {
        slice.opcode.has(Traits::STRICT) || self.is_strict && slice.operation.inst.has(Traits::CALL)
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
                self.raise(slice, INVALID, loud(a) | loud(b));
                let [a, b] = self.narrowest([a, b]);
                slice.boolean(0, a.compare(slice.operation.inst.predicate()?, b))?
            }
            (Fcmeq, &[a, b]) => a.compare(Predicate::FOeq, b).extend(width, true),
            (Fcmge, &[a, b]) => a.compare(Predicate::FOge, b).extend(width, true),
            (Fcmgt, &[a, b]) => a.compare(Predicate::FOgt, b).extend(width, true),
            (IsFpclass, &[a]) => slice.boolean(0, a.is_in_class(slice.operation.imm()?))?,
            (Fptosi | Fptoui, &[a]) => {
                let exact = to_int(self.world.as_number(a.bits), width);
                let fails = a.is_nan() | !exact.fits(width, opcode == Fptosi);
                self.raise(slice, INVALID, fails);
                if self.is_in_float_environment(slice) {
                    self.raise(slice, INEXACT, !fails & !a.rounded(IntrinsicTrunc).equals(a.bits));
                }
                slice.poison = self.poison_if(fails, "the float does not fit the integer");
                exact.zext(width)
            }
            (FptosiSat | FptouiSat, &[a]) => {
                to_int(self.world.as_number(a.bits), width).saturate(width, opcode == FptosiSat)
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
        Some(smallvec![self.rounded(slice, FloatFn::FromInt, vec![wide])?])
    }

    /// No C library has functions on halves, so those mean the function on floats.
    fn library(&mut self, opcode: Opcode, args: &[Term<'t>]) -> Term<'t> {
        self.doubt("the last bits of a library function's result are not specified");
        let (terms, width) = (self.terms, args[0].width());
        let convert = |bits: Term<'t>, width| match bits.width() == width {
            true => bits,
            false => terms.apply(Op::Float(FloatFn::Convert), &[bits], width),
        };
        // Here they are worked out in doubles, which cannot tell two results of 128 bits apart.
        if width > 64 && self.world.has_choices() {
            self.opaque.push(format!("{opcode} on s128"));
            return terms.apply(Op::Opaque(key_of(opcode.name())), args, width);
        }
        let widened: Vec<_> = args.iter().map(|&arg| convert(arg, arg.width().max(32))).collect();
        convert(terms.apply(Op::Float(FloatFn::Library(opcode)), &widened, width.max(32)), width)
    }

    fn extreme(&mut self, opcode: Opcode, a: Ieee<'t>, b: Ieee<'t>) -> Term<'t> {
        let smallest = matches!(opcode, Fminnum | FminnumIeee | Fminimum | Fminimumnum);
        let [first, second] = self.narrowest(if smallest { [a, b] } else { [b, a] });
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

    /// Two floats that are ordered as these are. Extending both changes nothing in that.
    fn narrowest(&self, floats: [Ieee<'t>; 2]) -> [Ieee<'t>; 2] {
        match floats.map(|it| Ieee::new(narrow_source(self.world.as_number(it.bits))?)) {
            [Some(a), Some(b)] if a.fraction_bits == b.fraction_bits => [a, b],
            _ => floats,
        }
    }

    fn with_any_nan(&mut self, result: Term<'t>, args: &[Ieee<'t>]) -> Option<Term<'t>> {
        Some(Ieee::new(result)?.is_nan().pick(self.any_nan(result.width(), args)?, result))
    }

    /// A NaN of either sign, whose payload is the default or an operand's, quieted or not. A
    /// machine instruction has no such choice.
    fn any_nan(&mut self, width: u32, args: &[Ieee<'t>]) -> Option<Term<'t>> {
        let inst = self.current().map(|id| &self.function[id]);
        let is_free = self.has_plain_floats && self.side == Side::New;
        if !is_free && inst.is_some_and(|it| it.opcode == Target && !it.has(Traits::CALL)) {
            return Some(processor_nan(Ieee::new(self.terms.int(width, 0))?, args));
        }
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

    pub(super) fn keep_promises(&mut self, slice: &mut Slice<'_, 't>, float: Ieee<'t>) {
        self.promise(slice, Flags::NNAN, || float.is_nan());
        self.promise(slice, Flags::NINF, || float.is_infinite());
    }

    fn raise(&mut self, slice: &Slice<'_, 't>, exception: u32, when: Term<'t>) {
        if self.is_in_float_environment(slice) {
            self.raise_all(slice, Rounded::exact(when).raising(exception, when).exceptions);
        }
    }

    fn raise_all(&mut self, slice: &Slice<'_, 't>, exceptions: Term<'t>) {
        if slice.operation.flags.contains(Flags::NOFPEXCEPT) {
            return;
        }
        // What undef operands raised does not change afterwards.
        let exceptions = self.settle(vec![Lane::defined(exceptions)])[0].bits;
        self.exceptions.raise(exceptions, slice.opcode.has(Traits::STRICT));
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
