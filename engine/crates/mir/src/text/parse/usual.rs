//! A short way through the operands that make up most of what llc prints: `%7`, `%7(s32)`,
//! `%7:_(p0)`, `implicit $x0`, `%bb.7` and `i32 7`. Anything else, and anything wrong, is left
//! untouched for `operand`.

use super::BodyParser;
use crate::limits;
use crate::mir::{Inst, Operand, Predicate, Reg, RegState, Ty};
use crate::num::Int;
use crate::text::cursor::short_number;

impl BodyParser<'_> {
    #[inline]
    pub(super) fn usual_result(&mut self) -> Option<Reg> {
        let text = self.cursor.bytes();
        let (reg, rest) = self.usual_register(text).or_else(|| self.known_physical(text))?;
        if !matches!(rest, [b',', ..] | [b' ', b'=', ..]) {
            return None;
        }
        self.cursor.advance_to(rest);
        Some(reg)
    }

    /// Takes as many as follow one another, and says whether there were any.
    #[inline]
    pub(super) fn usual_operands(&mut self, inst: &mut Inst) -> bool {
        let (mut text, mut end) = (self.cursor.bytes(), None);
        loop {
            let rest = if let Some((reg, rest)) = self.usual_register(text) {
                inst.operands.push(reg.into());
                rest
            } else if let Some((operand, rest @ [b',' | b'\n', ..])) =
                self.other_usual_operand(text)
            {
                inst.operands.push(operand);
                rest
            } else {
                break;
            };
            end = Some(rest);
            let [b',', b' ', next @ ..] = rest else { break };
            text = next;
        }
        end.inspect(|rest| self.cursor.advance_to(rest)).is_some()
    }

    #[inline(always)]
    fn usual_register<'t>(&mut self, text: &'t [u8]) -> Option<(Reg, &'t [u8])> {
        let (number, rest) = short_number(text.strip_prefix(b"%")?)?;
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
        Some((reg, rest))
    }

    /// One that the function has named before.
    fn known_physical<'t>(&self, text: &'t [u8]) -> Option<(Reg, &'t [u8])> {
        let text = text.strip_prefix(b"$")?;
        let (name, rest) = text.split_at(text.iter().position(|it| !it.is_ascii_alphanumeric())?);
        Some((self.function.find_physical(str::from_utf8(name).ok()?)?, rest))
    }

    /// A physical register, a block, a predicate or a small constant.
    #[inline]
    fn other_usual_operand<'t>(&self, text: &'t [u8]) -> Option<(Operand, &'t [u8])> {
        Some(match text {
            [b'%', b'b', b'b', b'.', rest @ ..] => {
                let (number, rest) = short_number(rest)?;
                (Operand::Block(self.blocks.get(number)?), rest)
            }
            _ if let Some(rest) = text.strip_prefix(b"intpred(") => {
                let (name, rest) = rest.split_at(rest.iter().take(4).position(|&it| it == b')')?);
                (Operand::Pred(Predicate::named(str::from_utf8(name).ok()?, false)?), &rest[1..])
            }
            [b'$', ..] => self.known_physical(text).map(|(reg, rest)| (reg.into(), rest))?,
            _ if let Some(rest) = text.strip_prefix(b"implicit") => {
                let (state, rest) = match rest.strip_prefix(b"-def") {
                    Some(rest) => (RegState::IMPLICIT_DEF, rest),
                    None => (RegState::IMPLICIT_USE, rest),
                };
                let (reg, rest) = self.known_physical(rest.strip_prefix(b" ")?)?;
                (Operand::Reg(reg, state), rest)
            }
            [b'i', rest @ ..] => {
                let (width @ 1..=64, rest) = short_number(rest)? else { return None };
                let (value, rest) = short_number(rest.strip_prefix(b" ")?)?;
                (Operand::int(Int::new(width, value.into())), rest)
            }
            _ => return None,
        })
    }

    /// A scalar or a pointer, and what follows the `)` after it.
    #[inline(always)]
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
