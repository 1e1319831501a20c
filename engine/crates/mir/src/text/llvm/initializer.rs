//! What follows a global's type: the bytes of a constant, or the target of an alias.

use std::sync::Arc;

use super::{Outline, Type};
use crate::mir::Name;
use crate::num::Int;
use crate::text::{Cursor, float_literal, int_literal, unescaped};

/// A larger constant is not kept.
const MOST_BYTES: u64 = 1024;

/// A constant's value as written. Only the checker has it read.
#[derive(Clone, Debug)]
pub struct Initializer {
    text: Box<str>,
    ty: Type,
    is_big_endian: bool,
}

impl Initializer {
    /// The bytes of an entry of a constant pool, such as `double 1.5`, and its type's alignment.
    pub fn of_pool(entry: &str, is_big_endian: bool) -> Option<(Arc<[Option<u8>]>, u64)> {
        let mut cursor = Cursor::free_form(entry, 0..entry.len());
        let ty = Outline::read(entry, 0..0).parse_type(&mut cursor).ok()?;
        let align = Some(ty.align()).filter(|_| ty.size() <= MOST_BYTES)?;
        Some((Self { text: cursor.rest().into(), ty, is_big_endian }.bytes()?, align))
    }

    /// Padding, addresses and undef are bytes that are not known.
    pub fn bytes(&self) -> Option<Arc<[Option<u8>]>> {
        let mut bytes = vec![None; self.ty.size() as usize];
        let mut cursor = Cursor::free_form(&self.text, 0..self.text.len());
        self.constant(&mut cursor, &self.ty, &mut bytes)?;
        Some(bytes.into())
    }

    fn constant(&self, cursor: &mut Cursor, ty: &Type, bytes: &mut [Option<u8>]) -> Option<()> {
        if cursor.eat_word("zeroinitializer") || cursor.eat_word("null") {
            bytes.fill(Some(0));
        } else if cursor.eat_word("c") {
            let text = unescaped(cursor.quoted().ok()?);
            bytes.iter_mut().zip(text).for_each(|(byte, value)| *byte = Some(value));
        } else if cursor.eat_word("splat") {
            let lane = ty.element();
            cursor.eat(b'(');
            skip_type(cursor)?;
            let size =
                Some(lane.size()).filter(|&size| u64::from(lane.ty().bits()) == 8 * size)? as usize;
            let (first, others) = bytes.split_at_mut_checked(size)?;
            self.constant(cursor, lane, first)?;
            others.chunks_exact_mut(size).for_each(|other| other.copy_from_slice(first));
            cursor.eat(b')');
        } else if let Some(close) = open_bracket(cursor) {
            self.members(cursor, ty, bytes, close)?;
        } else if let Some(value) = number(cursor, ty).filter(|it| it.width().is_multiple_of(8)) {
            let in_order = if self.is_big_endian { value.swap_bytes() } else { value };
            for (byte, offset) in bytes.iter_mut().zip((0..in_order.width()).step_by(8)) {
                *byte = Some(in_order.extract(offset, 8).low_u128() as u8);
            }
        } else {
            _ = cursor.verbatim(b",]}>");
        }
        Some(())
    }

    fn members(
        &self,
        cursor: &mut Cursor,
        ty: &Type,
        bytes: &mut [Option<u8>],
        close: &str,
    ) -> Option<()> {
        // The lanes of a vector are packed, and only whole ones lie as an array's elements do.
        let lane = ty.element();
        if matches!(ty, Type::Vector { .. }) && u64::from(lane.ty().bits()) != 8 * lane.size() {
            return None;
        }
        for (member, offset) in (0..).map_while(|index| ty.member(index)) {
            cursor.eat(b',');
            skip_type(cursor)?;
            let own = bytes.get_mut(offset as usize..)?.get_mut(..member.size() as usize)?;
            self.constant(cursor, member, own)?;
        }
        cursor.eat_str(close).then_some(())
    }
}

/// A member repeats the type that the whole has given it.
fn skip_type(cursor: &mut Cursor) -> Option<()> {
    cursor.eat(b'%');
    cursor.skip_item().ok()?;
    if cursor.eat_word("addrspace") {
        cursor.skip_item().ok()?;
    }
    Some(())
}

impl<'a> Outline<'a> {
    pub(super) fn initializer(&self, cursor: Cursor<'a>, ty: Type) -> Option<Initializer> {
        let is_big_endian = self.is_big_endian();
        (ty.size() <= MOST_BYTES).then(|| Initializer {
            text: cursor.rest().into(),
            ty,
            is_big_endian,
        })
    }

    fn is_big_endian(&self) -> bool {
        self.data_layout.is_some_and(|it| it.starts_with('E'))
            || self.triple.is_some_and(|it| it.contains("_be"))
    }

    /// Reads `, ptr @g`, or a `getelementptr` of `@g` in its place.
    pub(super) fn aliasee(&self, mut cursor: Cursor<'a>) -> Option<(Name, i64)> {
        let global = |cursor: &mut Cursor<'a>| {
            cursor.expect(b'@').and_then(|()| cursor.name()).ok().map(Name::new)
        };
        cursor.expect(b',').ok()?;
        if Self::is_at_type(&cursor) {
            self.parse_type(&mut cursor).ok()?;
        }
        if !cursor.eat_word("getelementptr") {
            return Some((global(&mut cursor)?, 0));
        }
        cursor.verbatim(b"(").ok();
        cursor.expect(b'(').ok()?;
        let whole = Type::Array(u64::MAX, self.parse_type(&mut cursor).ok()?.into());
        cursor.expect(b',').and_then(|()| self.parse_type(&mut cursor)).ok()?;
        let (name, mut ty, mut offset) = (global(&mut cursor)?, &whole, 0u64);
        while cursor.eat(b',') {
            self.parse_type(&mut cursor).ok()?;
            let (member, further) = ty.member(cursor.number().ok()?)?;
            (ty, offset) = (member, offset.checked_add(further)?);
        }
        Some((name, offset.try_into().ok()?))
    }
}

/// Takes an opening bracket, and returns the one that closes it.
pub fn open_bracket(cursor: &mut Cursor) -> Option<&'static str> {
    let brackets = [("<{", "}>"), ("<", ">"), ("[", "]"), ("{", "}")];
    brackets.into_iter().find(|(open, _)| cursor.eat_str(open)).map(|(_, close)| close)
}

fn number(cursor: &mut Cursor, ty: &Type) -> Option<Int> {
    match *ty {
        Type::Int(bits) => int_literal(cursor, bits).ok(),
        Type::Float(format) => float_literal(cursor, format).ok().map(|it| it.bitcast()),
        _ => None,
    }
}
