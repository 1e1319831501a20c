//! The parts of an instruction's name that say sizes.

/// The width that a register's letter stands for.
pub fn letter_bits(letter: char) -> Option<u32> {
    Some(match letter.to_ascii_uppercase() {
        'B' => 8,
        'H' => 16,
        'S' | 'W' => 32,
        'D' | 'X' => 64,
        'Q' => 128,
        _ => return None,
    })
}

/// How a vector register is cut into lanes.
#[derive(Clone, Copy)]
pub struct Arrangement {
    pub lanes: u32,
    pub width: u32,
}

impl Arrangement {
    /// Reads `v4i32`, `v4f32` or `v4s`, and returns what follows it.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let (lanes, rest) = number(text.strip_prefix('v')?)?;
        let (letter, rest) = rest.split_at_checked(1)?;
        let (width, rest) = match letter {
            "i" | "f" => number(rest)?,
            _ => (letter_bits(letter.chars().next()?)?, rest),
        };
        let exists = matches!(width, 8 | 16 | 32 | 64) && lanes * width <= 128;
        exists.then_some((Self { lanes, width }, rest))
    }
}

/// The number that `text` starts with, and what follows it.
pub fn number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
