//! Values as people type and read them: `-1`, `0x80`, `1.5`, `poison`, `<1, undef>`.

use gisel_mir::mir::{Flags, Function, Inst, Opcode, Reg, Ty};
use gisel_mir::num::{Float, FloatFormat, Int};
use serde::{Deserialize, Serialize};

use super::term::Taint;
use super::value::Lane;

/// An input or a register, and its value in the notation that the interpreter reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedValue {
    pub name: String,
    pub value: String,
}

/// What a value's bits are shown as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Integer,
    Float,
    Bfloat,
    /// `nZCv`, with a capital for each flag that is set.
    Flags,
}

impl Reading {
    fn format(self, width: u32) -> Option<FloatFormat> {
        match self {
            Self::Integer | Self::Flags => None,
            Self::Float => FloatFormat::of_width(width),
            Self::Bfloat => (width == 16).then_some(FloatFormat::BFloat),
        }
    }
}

/// One lane as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Bits(Int),
    Undef,
    Poison,
}

/// Reads a value of type `ty`. One lane stands for all.
pub fn parse(text: &str, ty: Ty) -> Result<Vec<Literal>, String> {
    let inner = text.trim().trim_start_matches('<').trim_end_matches('>');
    let count = inner.split(',').count() as u32;
    if count > 1
        && ty.is_scalar()
        && matches!(ty.bits(), 64 | 128)
        && ty.bits().is_multiple_of(8 * count)
    {
        return joined(&parse(text, Ty::vector(count, Ty::scalar(ty.bits() / count)))?, ty.bits());
    }
    let lanes = inner.split(',').map(|lane| parse_lane(lane.trim(), ty));
    let (lanes, wanted) = (lanes.collect::<Result<Vec<_>, _>>()?, ty.lanes() as usize);
    match &lanes[..] {
        [one] => Ok(vec![one.clone(); wanted]),
        _ if lanes.len() == wanted => Ok(lanes),
        _ => Err(format!("{} lanes do not make a value of type {ty}", lanes.len())),
    }
}

/// A vector register has no type once code is selected, so lanes may stand for its bits.
fn joined(lanes: &[Literal], width: u32) -> Result<Vec<Literal>, String> {
    let append = |high: Int, lane: &Literal| match lane {
        Literal::Bits(bits) => Ok(high.shl(bits.width()) | bits.zext(width)),
        _ => Err("a lane of a scalar cannot be poison or undef".to_string()),
    };
    Ok(vec![Literal::Bits(lanes.iter().rev().try_fold(Int::zero(width), append)?)])
}

fn parse_lane(text: &str, ty: Ty) -> Result<Literal, String> {
    let width = ty.element_bits();
    let bits = match text {
        "poison" => return Ok(Literal::Poison),
        "undef" => return Ok(Literal::Undef),
        "" | "false" => Some(Int::zero(width)),
        "true" => Some(Int::one(width)),
        _ if text.eq_ignore_ascii_case("nzcv") => {
            let bits =
                text.chars().fold(0, |bits, letter| 2 * bits + u128::from(letter.is_uppercase()));
            Some(Int::new(width, bits))
        }
        _ => match text.strip_prefix("nan(").and_then(|rest| rest.strip_suffix(')')) {
            Some(bits) => parse_int(bits, width),
            None if text.contains(['.', 'e', 'n', 'N']) && !text.contains('x') => {
                let float = ty.float_format().zip(text.parse().ok());
                float.map(|(format, value)| Float::from_f64(format, value).bitcast())
            }
            None => parse_int(text, width),
        },
    };
    bits.map(Literal::Bits).ok_or_else(|| {
        format!("'{text}' is not a value of {width} bits; try 5, -1, 0xff, 1.5, poison or undef")
    })
}

fn parse_int(text: &str, width: u32) -> Option<Int> {
    let (negative, digits) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |rest| (16, rest));
    let digits = Some(digits).filter(|it| it.len() <= width as usize + 32 && !it.contains('-'))?;
    let magnitude = Int::parse(4 * digits.len() as u32 + width + 1, digits, radix)?;
    let value = if negative { -magnitude } else { magnitude };
    let needed = if negative { value.significant_bits() } else { value.active_bits() };
    (needed <= width).then(|| value.trunc(width))
}

impl Literal {
    /// What a lane has come to, once every input is known.
    pub fn of(lane: Lane) -> Self {
        match lane.bits.as_int() {
            _ if lane.poison.is_always() => Self::Poison,
            Some(bits) if !lane.poison.has(Taint::UNDEF) => Self::Bits(bits),
            _ => Self::Undef,
        }
    }

    fn show(&self, reading: Reading) -> String {
        match self {
            Self::Poison => "poison".into(),
            Self::Undef => "undef".into(),
            Self::Bits(bits) if reading == Reading::Flags => {
                let letter = |(letter, bit): (char, u32)| {
                    if bits.bit(bit) { letter.to_ascii_uppercase() } else { letter }
                };
                "nzcv".chars().zip([3, 2, 1, 0]).map(letter).collect()
            }
            Self::Bits(bits) => match reading.format(bits.width()) {
                Some(format) => show_float(Float::from_bits(format, bits.low_u128())),
                None => show_int(bits),
            },
        }
    }
}

pub fn show(lanes: impl IntoIterator<Item = Literal>, reading: Reading) -> String {
    let lanes: Vec<_> = lanes.into_iter().map(|lane| lane.show(reading)).collect();
    if lanes.len() == 1 { lanes.concat() } else { format!("<{}>", lanes.join(", ")) }
}

/// Decimal while that is short, and then hexadecimal, where patterns of bits show.
pub fn show_int(bits: &Int) -> String {
    match bits.to_i64() {
        _ if bits.width() == 1 => u8::from(bits.is_one()).to_string(),
        Some(small @ -9999..=9999) => small.to_string(),
        _ => format!("0x{bits:X}"),
    }
}

fn show_float(value: Float) -> String {
    let double = value.to_f64();
    let exact = |text: &String| {
        text.parse().is_ok_and(|read| Float::from_f64(value.format(), read) == value)
    };
    if value.is_nan() {
        return format!("nan(0x{:X})", value.bits());
    }
    let spellings = [format!("{:?}", double as f32), format!("{double:?}")];
    spellings.into_iter().find(exact).unwrap_or_else(|| format!("0x{:X}", value.bits()))
}

pub fn reading_of(function: &Function, reg: Reg) -> Reading {
    match function.ty(reg) {
        ty if ty.holds_bfloats() => Reading::Bfloat,
        ty if ty.holds_floats() || !ty.holds_integers() && is_among_floats(function, reg) => {
            Reading::Float
        }
        _ => Reading::Integer,
    }
}

/// `s32` does not say whether a register holds a float, so this looks at its neighbours.
fn is_among_floats(function: &Function, reg: Reg) -> bool {
    let is_made_as_float = |reg| {
        function
            .def(reg)
            .is_some_and(|def| gives_float(function[def].opcode) || float_sides(&function[def])[0])
    };
    let def = function.def(reg).map(|def| &function[def]);
    let passes_on = def.filter(|def| matches!(def.opcode, Opcode::Select | Opcode::Copy));
    is_made_as_float(reg)
        || passes_on.is_some_and(|def| def.sources().any(is_made_as_float))
        || function
            .users(reg)
            .take(8)
            .any(|user| takes_float(function[user].opcode) || float_sides(&function[user])[1])
}

/// Whether a machine instruction gives floats, and whether it takes them.
fn float_sides(inst: &Inst) -> [bool; 2] {
    let name = inst.target_opcode().map_or("", |it| it.name());
    let is_to_integer = name.starts_with("FCVT")
        && name.get(5..6).is_some_and(|it| matches!(it, "S" | "U"))
        && !name.starts_with("FCVTHS")
        && !name.starts_with("FCVTDS");
    match name {
        _ if name.contains("CVTF") => [true, false],
        _ if is_to_integer || name.starts_with("FCM") || name.starts_with("FAC") => [false, true],
        _ => [name.starts_with('F') && name != "FAKE_USE"; 2],
    }
}

pub fn gives_float(opcode: Opcode) -> bool {
    use Opcode::*;
    match opcode {
        Sitofp | Uitofp => true,
        Select | Phi | Fcmp | StrictFcmp | StrictFcmps | StrictFptosi | StrictFptoui => false,
        _ => opcode.info().flags.contains(Flags::FAST_MATH),
    }
}

pub fn takes_float(opcode: Opcode) -> bool {
    use Opcode::*;
    match opcode {
        Fptosi | Fptoui | FptosiSat | FptouiSat | IsFpclass => true,
        Select | Phi | StrictSitofp | StrictUitofp => false,
        _ => opcode.info().flags.contains(Flags::FAST_MATH),
    }
}

#[cfg(test)]
mod tests {
    use gisel_mir::mir::ty::{S8, S32, V2S32};

    use super::*;

    #[test]
    fn what_is_shown_reads_back() {
        for (text, ty, as_float) in [
            ("-1", S8, false),
            ("0x80000000", S32, false),
            ("<poison, 7>", V2S32, false),
            ("<-0.0, 0.1>", V2S32, true),
            ("nan(0x7FA00000)", S32, true),
            ("-inf", S32, true),
        ] {
            assert_eq!(
                show(
                    parse(text, ty).unwrap(),
                    if as_float { Reading::Float } else { Reading::Integer }
                ),
                text
            );
        }
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        for text in ["256", "-129", "--1", "1.5", "<1, 2>", "x"] {
            assert!(parse(text, S8).is_err(), "{text}");
        }
    }
}
