//! A short way through the operands that make up most of what llc prints: `%7`, `%7(s32)`,
//! `%7:_(p0)`, `%bb.7` and `i32 7`. Anything else, and anything wrong, is left untouched for `operand`.

use super::BodyParser;
use crate::limits;
use crate::mir::{Operand, Predicate, Reg, Ty};
use crate::num::Int;
use crate::text::cursor::short_number;

impl BodyParser<'_> {
    #[inline]
    pub(super) fn usual_register(&mut self) -> Option<Reg> {
        let (number, rest) = short_number(self.cursor.bytes().strip_prefix(b"%")?)?;
        let (ty, rest) = match rest {
            [b':', b'_', b'(', rest @ ..] | [b'(', rest @ ..] => self.usual_type(rest)?,
            _ => (Ty::NONE, rest),
        };
        if !matches!(rest, [b',' | b'\n', ..] | [b' ', b'=', ..] | [b' ', b':', b':', ..]) {
            return None;
        }
        let reg = self.numbered_reg(number);
        if ty.is_some() {
            let known = &mut self.function.reg_mut(reg).ty;
            if known.is_some() && *known != ty {
                return None;
            }
            *known = ty;
        }
        self.cursor.advance_to(rest);
        Some(reg)
    }

    /// A block, a predicate or a small constant.
    #[inline]
    pub(super) fn usual_constant(&mut self) -> Option<Operand> {
        let (operand, rest) = match self.cursor.bytes() {
            [b'%', b'b', b'b', b'.', rest @ ..] => {
                let (number, rest) = short_number(rest)?;
                (Operand::Block(self.blocks.get(number)?), rest)
            }
            bytes if let Some(rest) = bytes.strip_prefix(b"intpred(") => {
                let (name, rest) = rest.split_at(rest.iter().take(4).position(|&it| it == b')')?);
                (Operand::Pred(Predicate::named(str::from_utf8(name).ok()?, false)?), &rest[1..])
            }
            [b'i', rest @ ..] => {
                let (width @ 1..=64, rest) = short_number(rest)? else { return None };
                let (value, rest) = short_number(rest.strip_prefix(b" ")?)?;
                (Operand::Int(Int::new(width, value.into())), rest)
            }
            _ => return None,
        };
        matches!(rest, [b',' | b'\n', ..]).then(|| self.cursor.advance_to(rest))?;
        Some(operand)
    }

    /// A scalar or a pointer, and what follows the `)` after it.
    #[inline]
    pub(super) fn usual_type<'t>(&self, text: &'t [u8]) -> Option<(Ty, &'t [u8])> {
        let (kind, digits) = text.split_first()?;
        let (number, rest) = short_number(digits)?;
        let ty = match (kind, number) {
            (b's', 1..=limits::SCALAR_BITS) => Ty::scalar(number),
            (b'i', 1..=limits::SCALAR_BITS) => {
                Ty::integer(number).in_release(self.function.release)
            }
            (b'p', 0) => super::ty::pointer(0, &self.function.module),
            _ => return None,
        };
        Some((ty, rest.strip_prefix(b")")?))
    }
}
