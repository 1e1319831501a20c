//! Types, as LLVM 22 and later releases write them.

use crate::limits;
use crate::mir::{Module, ScalarKind, Ty};
use crate::text::{Cursor, Parsed};

pub fn ty(cursor: &mut Cursor, module: &Module) -> Parsed<Ty> {
    if !cursor.eat(b'<') {
        return element(cursor, module);
    }
    let is_scalable = cursor.eat_word("vscale");
    if is_scalable {
        cursor.expect_word("x")?;
    }
    let start = *cursor;
    let lanes: u64 = cursor.number()?;
    let lanes = match u32::try_from(lanes) {
        Ok(0) => return start.fail("a vector needs at least one lane"),
        Ok(lanes @ 1..=limits::LANES) => lanes,
        _ => return start.fail(format!("{lanes} lanes are over the limit of {}", limits::LANES)),
    };
    cursor.expect_word("x")?;
    let element = element(cursor, module)?;
    cursor.expect(b'>')?;
    Ok(if is_scalable { Ty::scalable_vector(lanes, element) } else { Ty::vector(lanes, element) })
}

fn element(cursor: &mut Cursor, module: &Module) -> Parsed<Ty> {
    let start = *cursor;
    let kind = cursor.take_while(|byte| byte.is_ascii_lowercase());
    if !cursor.peek().is_ascii_digit() {
        return start.expected("a type such as s32, p0 or <4 x s32>");
    }
    match (kind, cursor.number().unwrap_or(u32::MAX)) {
        ("p", space @ ..0x100_0000) => Ok(pointer(space, module)),
        (prefix, bits) if let Some(kind) = ScalarKind::named(prefix) => {
            let ty = Ty::of_kind(kind, scalar_width(&start, bits)?);
            if ty.holds_floats()
                && bits != 80
                && ty.float_format().map(|it| it.width()) != Some(bits)
            {
                return start.fail(format!("there is no float type {ty}"));
            }
            Ok(ty)
        }
        _ => start.expected("a type such as s32, p0 or <4 x s32>"),
    }
}

pub fn pointer(space: u32, module: &Module) -> Ty {
    Ty::pointer(space, module.pointer_bits(space).unwrap_or(64).clamp(1, limits::SCALAR_BITS))
}

pub fn scalar_width(place: &Cursor, bits: u32) -> Parsed<u32> {
    match bits {
        0 => place.fail("a scalar needs at least one bit"),
        1..=limits::SCALAR_BITS => Ok(bits),
        _ => place.fail(format!("this width is over the limit of {} bits", limits::SCALAR_BITS)),
    }
}
