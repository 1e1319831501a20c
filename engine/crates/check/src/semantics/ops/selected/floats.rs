//! Float instructions. Their arithmetic is that of the generic opcodes, but their NaN is not free.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Flags, Predicate, Traits, Ty};
use gisel_mir::num::{Float, FloatFormat};

use super::flags::Nzcv;
use super::immediates::small_float;
use super::names::letter_bits;
use super::{Decoded, Operation, Outputs, scalar};
use crate::semantics::float::{INVALID, Ieee, Rounded};
use crate::semantics::machine::Machine;
use crate::semantics::ops::Bfloats;
use crate::semantics::term::Term;
use crate::semantics::value::Lane;

impl<'t> Machine<'t> {
    /// Those whose names end in their registers' letters, such as `FADDSrr` and `FCVTZSUWDr`.
    pub(super) fn scalar_float(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (head, regs, operation) = (decoded.head, &decoded.regs[..], decoded.operation);
        if matches!(head, "FMOVH0" | "FMOVS0" | "FMOVD0") {
            return scalar(self.terms.int(*decoded.widths.first()?, 0));
        }
        matches!(decoded.form, "i" | "r" | "ri" | "rr" | "rrr").then_some(())?;
        let stem = head.strip_suffix(['H', 'S', 'D', 'W', 'X'])?;
        if matches!(stem, "FCMP" | "FCMPE" | "FCCMP" | "FCCMPE") {
            return self.compare_floats(decoded, stem);
        }
        let &width = decoded.widths.first()?;
        let is_two_sizes = |name: &str| {
            let letter = stem.strip_prefix(name).and_then(|it| it.parse().ok());
            letter.and_then(letter_bits).is_some()
        };
        scalar(match (stem, regs) {
            ("FMOV", []) => self.terms.constant(small_float(self.field(decoded, 0, 256)?, width)?),
            (_, &[bits]) if stem == "FMOV" || is_two_sizes("FMOV") => bits.zext(width),
            ("FCSEL", &[a, b]) => self.condition(decoded)?.pick(a, b),
            _ if is_two_sizes("FCVT") => self.float_lane(operation, "FCVT", regs, None, width)?,
            _ if let Some((name @ ("SCVTF" | "UCVTF"), kind)) = stem.split_at_checked(5) => {
                self.convert_general(decoded, name, kind)?
            }
            _ if stem.starts_with("FCVT") => {
                let (name, kind) = stem.split_at_checked(6)?;
                self.convert_general(decoded, name, kind)?
            }
            _ => self.float_lane(operation, stem, regs, None, width)?,
        })
    }

    /// A conversion to or from a general register: `U` for a whole number, `S` for a scaled one.
    fn convert_general(
        &mut self,
        decoded: &Decoded<'_, 't>,
        name: &str,
        kind: &str,
    ) -> Option<Term<'t>> {
        let scale = match kind {
            "UW" | "UX" => None,
            "SW" => Some(self.encoded(*decoded.imms.first()?, 1..33) as u32),
            "SX" => Some(self.encoded(*decoded.imms.first()?, 1..65) as u32),
            _ => return None,
        };
        self.float_lane(decoded.operation, name, &decoded.regs, scale, decoded.widths[0])
    }

    fn compare_floats(&mut self, decoded: &Decoded<'_, 't>, stem: &str) -> Outputs<'t> {
        let a = Ieee::new(*decoded.regs.first()?).filter(|_| !self.may_flush_subnormals())?;
        let b = Ieee::new(decoded.regs.get(1).copied().unwrap_or(a.bits.like(0)))?;
        let flags = Nzcv {
            negative: a.compare(Predicate::FOlt, b),
            zero: a.compare(Predicate::FOeq, b),
            carry: !a.compare(Predicate::FOlt, b),
            overflow: a.is_nan() | b.is_nan(),
        };
        let is_conditional = stem.starts_with("FCCMP");
        if self.is_watched(decoded.operation) {
            let is_loud = if stem.ends_with('E') { Ieee::is_nan } else { Ieee::is_signalling };
            let is_made =
                if is_conditional { self.condition(decoded)? } else { self.terms.truth(true) };
            let raised =
                Rounded::exact(a.bits).raising(INVALID, is_made & (is_loud(a) | is_loud(b)));
            self.exceptions.raise(raised.exceptions, true);
        }
        if is_conditional {
            return self.set_flags_if(decoded, flags);
        }
        self.set_flags(decoded, flags);
        Some(Vec::new())
    }

    /// Whether it matters which exceptions the instruction raises.
    fn is_watched(&self, operation: &Operation) -> bool {
        let inst = operation.inst;
        self.is_strict && inst.has(Traits::RAISES) && !inst.flags.contains(Flags::NOFPEXCEPT)
    }

    /// One lane of `width` bits. `scale` is the number of fraction bits of a fixed-point value.
    pub(super) fn float_lane(
        &mut self,
        operation: &Operation<'t>,
        name: &str,
        args: &[Term<'t>],
        scale: Option<u32>,
        width: u32,
    ) -> Option<Term<'t>> {
        let mut apply = |opcode, args: &[Term<'t>]| self.as_opcode(operation, opcode, args, width);
        let negated = |bits: Term<'t>| Some(Ieee::new(bits)?.negated().bits);
        let absolute = |bits: Term<'t>| Some(Ieee::new(bits)?.magnitude().zext(bits.width()));
        match (name, args) {
            ("FNEG", &[a]) => negated(a),
            ("FABS", &[a]) => absolute(a),
            ("FABD", _) => absolute(apply(Fsub, args)?),
            ("FNMUL", _) => negated(apply(Fmul, args)?),
            ("FMADD", &[a, b, c]) | ("FMLA", &[c, a, b]) => apply(Fma, &[a, b, c]),
            ("FMSUB", &[a, b, c]) | ("FMLS", &[c, a, b]) => apply(Fma, &[negated(a)?, b, c]),
            ("FNMADD", &[a, b, c]) => apply(Fma, &[negated(a)?, b, negated(c)?]),
            ("FNMSUB", &[a, b, c]) => apply(Fma, &[a, b, negated(c)?]),
            ("FCMLE", &[a, b]) => apply(Fcmge, &[b, a]),
            ("FCMLT", &[a, b]) => apply(Fcmgt, &[b, a]),
            ("FACGE", &[a, b]) => apply(Fcmge, &[absolute(a)?, absolute(b)?]),
            ("FACGT", &[a, b]) => apply(Fcmgt, &[absolute(a)?, absolute(b)?]),
            ("FCVT" | "FCVTL" | "FCVTN", &[a]) => {
                apply(if a.width() < width { Fpext } else { Fptrunc }, args)
            }
            ("FMULX", &[a, b]) => {
                let product = apply(Fmul, args)?;
                let two = Ieee::new(self.power_of_two(1, width)?)?.with_sign(a.sign() ^ b.sign());
                Some(is_zero_times_infinity(Ieee::new(a)?, Ieee::new(b)?).pick(two, product))
            }
            ("SCVTF" | "UCVTF", &[a]) => self.float_from_fixed(operation, name, a, scale, width),
            (_, &[a])
                if let Some(rest @ [_, b'S' | b'U']) =
                    name.strip_prefix("FCVT").map(str::as_bytes) =>
            {
                let whole = self.fixed_from_float(operation, rest[0], a, scale)?;
                let is_signed = rest[1] == b'S';
                if self.is_watched(operation) {
                    self.as_opcode(
                        operation,
                        if is_signed { Fptosi } else { Fptoui },
                        &[whole],
                        width,
                    )?;
                }
                let quiet = Operation {
                    flags: Flags::NOFPEXCEPT,
                    types: Vec::new(),
                    args: Vec::new(),
                    ..*operation
                };
                self.as_opcode(
                    &quiet,
                    if is_signed { FptosiSat } else { FptouiSat },
                    &[whole],
                    width,
                )
            }
            _ => apply(opcode_of(name)?, args),
        }
    }

    /// A float that is to be cut to an integer, once it has been scaled and rounded.
    fn fixed_from_float(
        &mut self,
        operation: &Operation<'t>,
        rounding: u8,
        mut float: Term<'t>,
        scale: Option<u32>,
    ) -> Option<Term<'t>> {
        if let Some(scale) = scale {
            // A half has no room for the product, which is exact.
            let width = float.width().max(32);
            if float.width() < width {
                float = self.as_opcode(operation, Fpext, &[float], width)?;
            }
            let factor = self.power_of_two(scale as i32, width)?;
            float = self.as_opcode(operation, Fmul, &[float, factor], width)?;
        }
        match rounding {
            b'Z' => Some(float),
            _ => self.as_opcode(operation, rounding_of(rounding.into())?, &[float], float.width()),
        }
    }

    fn float_from_fixed(
        &mut self,
        operation: &Operation<'t>,
        name: &str,
        int: Term<'t>,
        scale: Option<u32>,
        width: u32,
    ) -> Option<Term<'t>> {
        let opcode = if name == "SCVTF" { Sitofp } else { Uitofp };
        let Some(scale) = scale else { return self.as_opcode(operation, opcode, &[int], width) };
        // It is rounded once. Scaling is exact but in a half, which is worked out in a quad.
        let roomy = if width == 16 { 128 } else { width };
        let whole = self.as_opcode(operation, opcode, &[int], roomy)?;
        let factor = self.power_of_two(-(scale as i32), roomy)?;
        let scaled = self.as_opcode(operation, Fmul, &[whole, factor], roomy)?;
        if roomy == width {
            Some(scaled)
        } else {
            self.as_opcode(operation, Fptrunc, &[scaled], width)
        }
    }

    fn power_of_two(&self, exponent: i32, width: u32) -> Option<Term<'t>> {
        let float = Float::from_f64(FloatFormat::of_width(width)?, 2f64.powi(exponent));
        Some(self.terms.constant(float.bitcast()))
    }

    /// What a generic opcode gives, or in strict code its strict twin.
    fn as_opcode(
        &mut self,
        operation: &Operation<'t>,
        opcode: Opcode,
        args: &[Term<'t>],
        width: u32,
    ) -> Option<Term<'t>> {
        let strict = || Opcode::named(&opcode.name().replace("G_", "G_STRICT_"));
        let is_watched = self.is_watched(operation) && !operation.flags.contains(Flags::NOFPEXCEPT);
        let opcode = match self.is_strict.then(strict).flatten() {
            Some(twin) => twin,
            None if is_watched => return None,
            None => opcode,
        };
        let (flags, types) = (operation.inst.flags & Flags::NOFPEXCEPT, vec![Ty::scalar(width)]);
        let (inst, bfloats) = (operation.inst, Bfloats::default());
        let plain = Operation { opcode, flags, inst, types, args: Vec::new(), bfloats };
        let lanes: Vec<_> = args.iter().copied().map(Lane::defined).collect();
        Some(self.one_lane(&plain, opcode, &lanes)?.first()?.bits)
    }
}

fn opcode_of(name: &str) -> Option<Opcode> {
    Some(match name {
        "FADD" => Fadd,
        "FSUB" => Fsub,
        "FMUL" => Fmul,
        "FDIV" => Fdiv,
        "FSQRT" => Fsqrt,
        "FMAX" => Fmaximum,
        "FMIN" => Fminimum,
        "FMAXNM" => FmaxnumIeee,
        "FMINNM" => FminnumIeee,
        "FCMEQ" => Fcmeq,
        "FCMGE" => Fcmge,
        "FCMGT" => Fcmgt,
        "FCVTXN" => FptruncOdd,
        _ => rounding_of(name.strip_prefix("FRINT")?.parse().ok()?)?,
    })
}

fn rounding_of(letter: char) -> Option<Opcode> {
    Some(match letter {
        'A' => IntrinsicRound,
        'N' => IntrinsicRoundeven,
        'M' => Ffloor,
        'P' => Fceil,
        'Z' => IntrinsicTrunc,
        'X' => Frint,
        'I' => Fnearbyint,
        _ => return None,
    })
}

fn is_zero_times_infinity<'t>(a: Ieee<'t>, b: Ieee<'t>) -> Term<'t> {
    a.is_zero() & b.is_infinite() | a.is_infinite() & b.is_zero()
}

/// The NaN of `width` bits that the processor gives: its first signalling operand, or else its
/// first quiet one, quieted, or else the default. Of a product and a sum, the addend is first.
pub fn processor_nan<'t>(zero: Ieee<'t>, args: &[Ieee<'t>]) -> Term<'t> {
    let inherited = |arg: &Ieee<'t>| {
        let at_top = zero.fraction().concat(arg.fraction());
        let payload = at_top.extract(arg.fraction_bits, zero.fraction_bits);
        payload.concat(zero.exponent()).concat(arg.bits.sign()) | zero.default_nan()
    };
    let (ordered, is_invalid) = match *args {
        [a, b, addend] => (vec![addend, a, b], is_zero_times_infinity(a, b)),
        _ => (args.to_vec(), zero.bits.terms.truth(false)),
    };
    let first = |test: fn(Ieee<'t>) -> Term<'t>, otherwise| {
        ordered.iter().rev().fold(otherwise, |later, arg| test(*arg).pick(inherited(arg), later))
    };
    let quiet = is_invalid.pick(zero.default_nan(), first(Ieee::is_nan, zero.default_nan()));
    first(Ieee::is_signalling, quiet)
}
