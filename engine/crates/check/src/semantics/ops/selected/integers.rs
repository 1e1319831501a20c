//! The instructions on general registers.

use super::flags::{Nzcv, sum};
use super::immediates::logical_mask;
use super::parts::insert;
use super::{Decoded, Outputs, scalar, split};
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;

impl<'t> Machine<'t> {
    pub(super) fn general(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let Some(stem) = decoded.head.strip_suffix(['W', 'X']) else {
            return scalar(self.of_one_size(decoded)?);
        };
        let width = if decoded.head.ends_with('W') { 32 } else { 64 };
        let (result, flags) = match (stem, &decoded.regs[..]) {
            ("ADD" | "ADDS" | "SUB" | "SUBS", &[a, ..]) => {
                let b = self.second_operand(decoded, width, false)?;
                if stem == "ADD" && width == 64 {
                    self.add_to_address(a, b);
                }
                sum(a, b, stem.starts_with("SUB"), None)
            }
            ("ADC" | "ADCS" | "SBC" | "SBCS", &[a, b]) => {
                sum(a, b, stem.starts_with("SBC"), Some(self.flags()?.carry))
            }
            ("AND" | "ANDS" | "BIC" | "BICS" | "ORR" | "ORN" | "EOR" | "EON", &[a, ..]) => {
                let result = logic(&stem[..3], a, self.second_operand(decoded, width, true)?)?;
                (result, Nzcv::of_result(result))
            }
            ("CCMP" | "CCMN", &[a, ..]) => {
                let b = match decoded.regs.get(1) {
                    Some(&b) => b,
                    None => a.like(self.field(decoded, 0, 32)?.into()),
                };
                return self.set_flags_if(decoded, sum(a, b, stem == "CCMP", None).1);
            }
            _ => return scalar(self.without_flags(decoded, stem, width)?),
        };
        if stem.len() == 4 {
            self.set_flags(decoded, flags);
        }
        scalar(result)
    }

    /// An immediate, or a register that may be shifted or extended.
    fn second_operand(
        &mut self,
        decoded: &Decoded<'_, 't>,
        width: u32,
        is_logical: bool,
    ) -> Option<Term<'t>> {
        let constant = |value: u32| self.terms.int(width, value.into());
        Some(match (decoded.form, decoded.regs.get(1)) {
            ("rr", Some(&b)) => b,
            ("ri", None) if is_logical => {
                let mask = logical_mask(self.field(decoded, 0, 1 << 13)?, width);
                self.require_encoding(mask.is_some());
                mask.map_or(constant(0), |mask| self.terms.constant(mask))
            }
            ("ri", None) => {
                let value = match decoded.imms[..] {
                    [_] => self.page_offset(decoded.inst.operands.get(2)?)?.zext(width),
                    _ => constant(self.field(decoded, 0, 1 << 12)?),
                };
                let &shift = decoded.imms.last()?;
                self.require_encoding(shift == 0 || shift == 12);
                value << constant(shift as u32 & 12)
            }
            ("rs", Some(&b)) => {
                let shifter = self.field(decoded, 0, if is_logical { 4 << 6 } else { 3 << 6 })?;
                self.require_encoding(shifter & 63 < width);
                let name = ["LSL", "LSR", "ASR", "ROR"][shifter as usize >> 6];
                shift(name, b, constant(shifter % width))?
            }
            ("rx" | "rx64", Some(&b)) => {
                let extender = self.field(decoded, 0, 64)?;
                let (is_signed, size, amount) = (extender >= 32, extender >> 3 & 3, extender & 7);
                let takes_long = width == 64 && size == 3;
                self.require_encoding(amount <= 4 && takes_long == (b.width() == 64));
                b.zext(b.width().min(8 << size)).extend(width, is_signed) << constant(amount)
            }
            _ => return None,
        })
    }

    fn without_flags(
        &mut self,
        decoded: &Decoded<'_, 't>,
        stem: &str,
        width: u32,
    ) -> Option<Term<'t>> {
        let is_signed = stem.starts_with('S');
        Some(match (stem, &decoded.regs[..]) {
            ("CSEL", &[a, b]) => self.condition(decoded)?.pick(a, b),
            ("CSINC", &[a, b]) => self.condition(decoded)?.pick(a, b + b.like(1)),
            ("CSINV", &[a, b]) => self.condition(decoded)?.pick(a, !b),
            ("CSNEG", &[a, b]) => self.condition(decoded)?.pick(a, -b),
            ("MADD", &[a, b, start]) => start + a * b,
            ("MSUB", &[a, b, start]) => start - a * b,
            ("SDIV" | "UDIV", &[a, b]) => b.is_zero().pick(b, a.divide(b, is_signed).0),
            ("LSLV" | "LSRV" | "ASRV" | "RORV", &[a, by]) => {
                shift(&stem[..3], a, by.zext(width.ilog2()))?
            }
            ("EXTR", &[high, low]) => {
                low.concat(high).extract(self.field(decoded, 0, width)?, width)
            }
            ("SBFM" | "UBFM" | "BFM", _) => self.bit_field_move(decoded, stem, width)?,
            ("MOVZ" | "MOVN" | "MOVK", _) => self.move_halfword(decoded, stem, width)?,
            ("SMAX" | "UMAX" | "SMIN" | "UMIN", &[a, ..]) => {
                let range = if is_signed { -128..128 } else { 0..256 };
                let b = match decoded.regs.get(1) {
                    Some(&b) => b,
                    None => a.like(self.encoded(*decoded.imms.first()?, range).into()),
                };
                if stem.ends_with("MAX") { a.larger(b, is_signed) } else { a.smaller(b, is_signed) }
            }
            ("REV", &[a]) => a.reverse(8),
            ("REV16" | "REV32", &[a]) => {
                let groups = split(a, stem[3..].parse().ok()?);
                Term::join(&groups.iter().map(|group| group.reverse(8)).collect::<Vec<_>>())?
            }
            (_, &[a]) if decoded.form == "r" => of_bits(stem, a)?,
            _ => return None,
        })
    }

    fn of_one_size(&mut self, decoded: &Decoded<'_, 't>) -> Option<Term<'t>> {
        let is_signed = decoded.head.starts_with('S');
        let product = |a: Term<'t>, b: Term<'t>| {
            a.extend(2 * a.width(), is_signed) * b.extend(2 * b.width(), is_signed)
        };
        Some(match (decoded.inst.mnemonic(), &decoded.regs[..]) {
            ("MOVi32imm", []) => self.terms.int(32, (*decoded.imms.first()?).into()),
            ("MOVi64imm", []) => self.terms.int(64, (*decoded.imms.first()?).into()),
            ("SMADDLrrr" | "UMADDLrrr", &[a, b, start]) => start + product(a, b),
            ("SMSUBLrrr" | "UMSUBLrrr", &[a, b, start]) => start - product(a, b),
            ("SMULHrr" | "UMULHrr", &[a, b]) => product(a, b).extract(64, 64),
            _ => return None,
        })
    }

    /// The field ends at the second immediate. It goes to the bottom if the rotation, which is the
    /// first, lies within it, and otherwise it goes up from the bottom.
    fn bit_field_move(
        &mut self,
        decoded: &Decoded<'_, 't>,
        stem: &str,
        width: u32,
    ) -> Option<Term<'t>> {
        let (rotation, last) = (self.field(decoded, 0, width)?, self.field(decoded, 1, width)?);
        let (from, to) = if rotation <= last { (rotation, 0) } else { (0, width - rotation) };
        let field = decoded.regs.last()?.extract(from, last + 1 - from);
        match stem {
            "BFM" => insert(decoded.regs[0], field, (to, field.width())),
            _ => Some(field.extend(width, stem == "SBFM") << self.terms.int(width, to.into())),
        }
    }

    fn move_halfword(
        &mut self,
        decoded: &Decoded<'_, 't>,
        stem: &str,
        width: u32,
    ) -> Option<Term<'t>> {
        let half = match decoded.imms[..] {
            [_] => self.address_halfword(decoded.inst.operands.get(1 + decoded.regs.len())?)?,
            _ => self.terms.int(16, self.field(decoded, 0, 1 << 16)?.into()),
        };
        let shift = self.field(decoded, decoded.imms.len() - 1, width - 15)?;
        self.require_encoding(shift.is_multiple_of(16));
        let old = decoded.regs.first().copied().unwrap_or(self.terms.int(width, 0));
        insert(old, half, (shift, 16)).map(|moved| if stem == "MOVN" { !moved } else { moved })
    }
}

/// The bitwise operations, which vectors have too.
pub fn logic<'t>(name: &str, a: Term<'t>, b: Term<'t>) -> Option<Term<'t>> {
    Some(match name {
        "AND" => a & b,
        "BIC" => a & !b,
        "ORR" => a | b,
        "ORN" => a | !b,
        "EOR" => a ^ b,
        "EON" => a ^ !b,
        _ => return None,
    })
}

/// The operations on one value's bits, which vectors have too.
pub fn of_bits<'t>(name: &str, a: Term<'t>) -> Option<Term<'t>> {
    let result = match name {
        "ABS" => a.abs(),
        "RBIT" => a.reverse(1),
        "CNT" => a.count_ones(),
        "CLZ" => a.count_zeros(true),
        "CTZ" => a.count_zeros(false),
        "CLS" => (a.extract(1, a.width() - 1) ^ a).count_zeros(true),
        _ => return None,
    };
    Some(result.zext(a.width()))
}

fn shift<'t>(name: &str, a: Term<'t>, by: Term<'t>) -> Option<Term<'t>> {
    Some(match name {
        "LSL" => a << by,
        "LSR" => a >> by,
        "ASR" => a.ashr(by),
        "ROR" => (a.concat(a) >> by).zext(a.width()),
        _ => return None,
    })
}
