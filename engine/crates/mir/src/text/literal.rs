//! Integer, float and string constants, which MIR and IR write alike.

use std::borrow::Cow;

use super::cursor::{Cursor, Parsed, is_word_byte};
use crate::limits;
use crate::num::{Float, FloatFormat, Int};

pub fn int_literal(cursor: &mut Cursor, width: u32) -> Parsed<Int> {
    let value = cursor.keyword(|word| match word {
        "true" => Some(Int::one(width)),
        "false" => Some(Int::zero(width)),
        // Reading decimal digits is quadratic, and no more than these can matter.
        _ if word.len() > limits::SCALAR_BITS as usize => None,
        _ => match word.trim_start_matches(['u', 's']).strip_prefix("0x") {
            Some(digits) => Int::parse(width, digits, 16),
            None => Int::parse(width, word, 10),
        },
    });
    value.map_or_else(|| cursor.expected("an integer"), Ok)
}

/// Reads LLVM 22's spellings, and the later `+inf`, `-qnan`, `+snan(0x1)` and `f0x…`.
pub fn float_literal(cursor: &mut Cursor, format: FloatFormat) -> Parsed<Float> {
    let start = *cursor;
    let word = cursor.take_while(|byte| is_word_byte(byte) || byte == b'+');
    let magnitude = word.trim_start_matches(['+', '-']);
    let value = match magnitude {
        "inf" => Some(Float::infinity(format)),
        "qnan" | "nan" | "snan" => {
            let mut payload = Some(u128::from(magnitude == "snan"));
            if cursor.eat(b'(') {
                payload = cursor.word().strip_prefix("0x").and_then(hexadecimal);
                cursor.expect(b')')?;
            }
            payload.map(|payload| Float::nan(format, magnitude != "snan", payload))
        }
        _ => from_digits(magnitude, format),
    };
    match value {
        Some(value) => Ok(if word.starts_with('-') { value.negated() } else { value }),
        None => start.expected(&format!("a {} constant", format.name())),
    }
}

/// The bytes of a quoted text, in which `\5C` and `\\` stand for one.
pub fn unescaped(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text.trim_matches('"'));
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let code = escaped.get(..2).and_then(|code| u8::from_str_radix(code, 16).ok());
        bytes.extend(plain.bytes().chain([code.unwrap_or(b'\\')]));
        rest = match code {
            Some(_) => &escaped[2..],
            None => escaped.strip_prefix('\\').unwrap_or(escaped),
        };
    }
    bytes.extend(rest.bytes());
    bytes
}

/// A name after its sigil, quoted and escaped as LLVM prints it.
pub fn respelled(name: &str) -> Cow<'_, str> {
    if !name.bytes().any(|byte| matches!(byte, b'"' | b'$')) {
        return name.into();
    }
    let spell = |byte: u8| match byte {
        b'\\' => "\\\\".into(),
        b' '..=b'~' if byte != b'"' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", unescaped(name).into_iter().map(spell).collect::<String>()).into()
}

fn from_digits(word: &str, format: FloatFormat) -> Option<Float> {
    let bits =
        |digits, of| Some(Float::from_bits(of, hexadecimal(digits)?)).filter(|_| of == format);
    match word.split_at_checked(3) {
        Some(("f0x", digits)) => bits(digits, format),
        Some(("0xH", digits)) => bits(digits, FloatFormat::Half),
        Some(("0xR", digits)) => bits(digits, FloatFormat::BFloat),
        // The low half is written first.
        Some(("0xL", digits)) => bits(digits, FloatFormat::Quad)
            .map(|swapped| Float::from_bits(format, swapped.bits().rotate_left(64))),
        _ => match word.strip_prefix("0x") {
            Some(digits) => {
                let double = u64::try_from(hexadecimal(digits)?).ok()?;
                Float::from_bits(FloatFormat::Double, double.into()).convert_exactly(format)
            }
            None if word.starts_with(|first: char| first.is_ascii_digit()) => {
                Float::from_decimal(format, word)
            }
            None => None,
        },
    }
}

fn hexadecimal(digits: &str) -> Option<u128> {
    u128::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(text: &str, format: FloatFormat) -> Option<u128> {
        float_literal(&mut Cursor::by_lines(text, 0..text.len()), format).ok().map(Float::bits)
    }

    #[test]
    fn reads_floats_of_every_release() {
        use FloatFormat::*;
        assert_eq!(bits("-1.500000e+00", Single), Some(0xbfc0_0000));
        assert_eq!(bits("0x7FF4000000000000", Single), Some(0x7fa0_0000));
        assert_eq!(bits("+snan(0x1)", Half), Some(0x7c01));
        assert_eq!(bits("-inf", Half), Some(0xfc00));
        assert_eq!(bits("0xL00000000000000003FFF000000000000", Quad), Some(0x3fff << 112));
        assert_eq!(bits("0x3FB999999999999A", Single), None);
    }
}
