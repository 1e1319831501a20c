//! What a vector instruction does to one lane of integers, whatever its width.
//!
//! An operand that is narrower than the result is extended, and one that is wider is narrowed as
//! the name says. So `SADDL` and `SADDW` are one operation, and so are `SABD` and `SABDL`.

use super::integers::{logic, of_bits};
use crate::semantics::term::Term;

/// `amount` is the immediate of a shift.
pub fn integer_lane<'t>(
    name: &str,
    args: &[Term<'t>],
    amount: Option<u32>,
    width: u32,
) -> Option<Term<'t>> {
    let by_sign = || {
        let (sign, rest) = name.split_at_checked(1).filter(|it| matches!(it.0, "S" | "U"))?;
        let lane = Signed { is_signed: sign == "S", width };
        match amount {
            Some(amount) => lane.shift_by_constant(rest, args, amount),
            None => lane.arithmetic(rest, args),
        }
    };
    match amount {
        Some(amount) => shift_by_constant(name, args, amount, width).or_else(by_sign),
        None => {
            signless(name, args, width).or_else(|| doubling(name, args, width)).or_else(by_sign)
        }
    }
}

fn signless<'t>(name: &str, args: &[Term<'t>], width: u32) -> Option<Term<'t>> {
    let mask = |holds: Term<'t>| holds.extend(width, true);
    let high_half = |wide: Term<'t>, rounds: bool| {
        (wide + wide.like(i128::from(rounds) << (width - 1))).extract(width, width)
    };
    Some(match (name, args) {
        ("ADD", &[a, b]) => a + b,
        ("SUB", &[a, b]) => a - b,
        ("MUL", &[a, b]) => a * b,
        ("MLA", &[start, a, b]) => start + a * b,
        ("MLS", &[start, a, b]) => start - a * b,
        ("NEG", &[a]) => -a,
        ("NOT", &[a]) => !a,
        ("XTN", &[a]) => a.zext(width),
        ("SHLL", &[a]) => a.like(0).concat(a),
        ("ADDHN" | "RADDHN", &[a, b]) => high_half(a + b, name == "RADDHN"),
        ("SUBHN" | "RSUBHN", &[a, b]) => high_half(a - b, name == "RSUBHN"),
        ("PMUL" | "PMULL", &[a, b]) => {
            let a = a.zext(width);
            let row = |bit: u32| b.bit(bit).pick(a << a.like(bit.into()), a.like(0));
            (0..b.width()).map(row).reduce(|sum, row| sum ^ row)?
        }
        ("BSP" | "BSL", &[choice, ones, zeros])
        | ("BIT", &[zeros, ones, choice])
        | ("BIF", &[ones, zeros, choice]) => choice & ones | !choice & zeros,
        ("EOR3", &[a, b, c]) => a ^ b ^ c,
        ("BCAX", &[a, b, c]) => a ^ b & !c,
        ("CMEQ", &[a, b]) => mask(a.equals(b)),
        ("CMTST", &[a, b]) => mask(!(a & b).is_zero()),
        ("CMGT", &[b, a]) | ("CMLT", &[a, b]) => mask(a.less(b, true)),
        ("CMGE", &[a, b]) | ("CMLE", &[b, a]) => mask(!a.less(b, true)),
        ("CMHI", &[a, b]) => mask(b.less(a, false)),
        ("CMHS", &[a, b]) => mask(!a.less(b, false)),
        ("SUQADD" | "USQADD", &[a, b]) => {
            let is_signed = name == "SUQADD";
            let exact = a.extend(width + 2, is_signed) + b.extend(width + 2, !is_signed);
            exact.saturate(width, is_signed)
        }
        (_, &[a, b]) => logic(name, a, b)?,
        (_, &[a]) => of_bits(name, a)?,
        _ => return None,
    })
}

/// The saturating operations on twice a signed product.
fn doubling<'t>(name: &str, args: &[Term<'t>], width: u32) -> Option<Term<'t>> {
    let (start, &[a, b]) = args.split_last_chunk().filter(|_| name.starts_with("SQ"))?;
    let (digits, room) = (a.width(), 2 * a.width() + 2);
    let product = (a.extend(2 * digits, true) * b.extend(2 * digits, true)).extend(room, true);
    let twice = product << product.like(1);
    let rounding = twice.like(i128::from(name.starts_with("SQR")) << (digits - 1));
    let high_half = |exact: Term<'t>| (exact + rounding).extract(digits, room - digits);
    let clamped = || twice.saturate(width, true).extend(room, true);
    let raised = |start: Term<'t>| start.extend(room, true) << twice.like(digits.into());
    let exact = match (name, start) {
        ("SQDMULH" | "SQRDMULH", []) => high_half(twice),
        ("SQRDMLAH", &[start]) => high_half(raised(start) + twice),
        ("SQRDMLSH", &[start]) => high_half(raised(start) - twice),
        ("SQDMULL", []) => twice,
        ("SQDMLAL", &[start]) => start.extend(room, true) + clamped(),
        ("SQDMLSL", &[start]) => start.extend(room, true) - clamped(),
        _ => return None,
    };
    Some(exact.saturate(width, true))
}

fn shift_by_constant<'t>(
    name: &str,
    args: &[Term<'t>],
    amount: u32,
    width: u32,
) -> Option<Term<'t>> {
    let a = *args.last()?;
    let (by, ones) = (a.like(amount.into()), a.like(-1));
    Some(match (name, args) {
        ("SHL", [_]) => a << by,
        ("SLI", &[old, _]) => a << by | old & !(ones << by),
        ("SRI", &[old, _]) => a >> by | old & !(ones >> by),
        ("SHRN", [_]) => (a >> by).zext(width),
        ("RSHRN", [_]) => Signed { is_signed: false, width }.rounded(a, by).zext(width),
        _ => return None,
    })
}

/// An operation that comes in a signed and an unsigned kind.
#[derive(Clone, Copy)]
struct Signed {
    is_signed: bool,
    /// That of the result.
    width: u32,
}

impl Signed {
    /// `name` is without its `S` or `U`.
    fn arithmetic<'t>(self, name: &str, args: &[Term<'t>]) -> Option<Term<'t>> {
        let Self { is_signed, width } = self;
        let full = |a: Term<'t>| a.extend(width, is_signed);
        let distance =
            |a: Term<'t>, b| (a.larger(b, is_signed) - a.smaller(b, is_signed)).zext(width);
        let exact = |a| self.exact(a);
        Some(match (name, args) {
            ("MAX", &[a, b]) => a.larger(b, is_signed),
            ("MIN", &[a, b]) => a.smaller(b, is_signed),
            ("ABD" | "ABDL", &[a, b]) => distance(a, b),
            ("ABA" | "ABAL", &[start, a, b]) => start + distance(a, b),
            ("ADDL" | "ADDW", &[a, b]) => full(a) + full(b),
            ("SUBL" | "SUBW", &[a, b]) => full(a) - full(b),
            ("MULL", &[a, b]) => full(a) * full(b),
            ("MLAL", &[start, a, b]) => start + full(a) * full(b),
            ("MLSL", &[start, a, b]) => start - full(a) * full(b),
            ("HADD", &[a, b]) => (exact(a) + exact(b)).extract(1, width),
            ("RHADD", &[a, b]) => (exact(a) + exact(b) + a.like(1)).extract(1, width),
            ("HSUB", &[a, b]) => (exact(a) - exact(b)).extract(1, width),
            ("QADD", &[a, b]) => (exact(a) + exact(b)).saturate(width, is_signed),
            ("QSUB", &[a, b]) => (exact(a) - exact(b)).saturate(width, is_signed),
            ("QABS", &[a]) => exact(a).abs().saturate(width, true),
            ("QNEG", &[a]) => (-exact(a)).saturate(width, true),
            ("QXTN", &[a]) => exact(a).saturate(width, is_signed),
            ("QXTUN", &[a]) => exact(a).saturate(width, false),
            // The amount is the low byte, and a negative one shifts right.
            ("SHL" | "RSHL" | "QSHL" | "QRSHL", &[a, by]) => {
                let by = by.zext(8);
                let left = if name.starts_with('Q') { self.saturated_left(a, by) } else { a << by };
                let right =
                    if name.contains('R') { self.rounded(a, -by) } else { self.right(a, -by) };
                by.sign().pick(right.zext(width), left)
            }
            _ => return None,
        })
    }

    fn shift_by_constant<'t>(self, name: &str, args: &[Term<'t>], amount: u32) -> Option<Term<'t>> {
        let Self { is_signed, width } = self;
        let a = *args.last()?;
        let by = a.like(amount.into());
        Some(match (name, args) {
            ("SHLL", [_]) => a.extend(width, is_signed) << by,
            ("SHR", [_]) => self.right(a, by),
            ("RSHR", [_]) => self.rounded(a, by).zext(width),
            ("SRA", &[start, _]) => start + self.right(a, by),
            ("RSRA", &[start, _]) => start + self.rounded(a, by),
            ("QSHL", [_]) => self.saturated_left(a, by),
            ("QSHLU", [_]) => (a.extend(2 * width + 1, true) << by).saturate(width, false),
            ("QSHRN", [_]) => self.exact(self.right(a, by)).saturate(width, is_signed),
            ("QSHRUN", [_]) => self.exact(self.right(a, by)).saturate(width, false),
            ("QRSHRN", [_]) => self.rounded(a, by).saturate(width, is_signed),
            ("QRSHRUN", [_]) => self.rounded(a, by).saturate(width, false),
            _ => return None,
        })
    }

    /// As a signed number, with room for a sum.
    fn exact(self, a: Term<'_>) -> Term<'_> {
        a.extend(a.width() + 2, self.is_signed)
    }

    fn right<'t>(self, a: Term<'t>, by: Term<'t>) -> Term<'t> {
        if self.is_signed { a.ashr(by) } else { a >> by }
    }

    /// `a` shifted right by one or more, plus the last bit that fell out, as [`Self::exact`] is.
    fn rounded<'t>(self, a: Term<'t>, by: Term<'t>) -> Term<'t> {
        let nearly = self.exact(a).ashr(by - by.like(1));
        (nearly + nearly.like(1)).ashr(by.like(1))
    }

    fn saturated_left<'t>(self, a: Term<'t>, by: Term<'t>) -> Term<'t> {
        let most = if self.is_signed { a.like(-1) >> a.like(1) } else { a.like(-1) };
        let bound = if self.is_signed { a.sign().pick(!most, most) } else { most };
        self.right(a << by, by).equals(a).pick(a << by, bound)
    }
}
