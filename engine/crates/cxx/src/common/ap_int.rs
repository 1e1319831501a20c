//! The operations on `APInt` that all others are written in.

use gisel_mir::limits::SCALAR_BITS;
use gisel_mir::mir::Predicate;
use gisel_mir::num::Int;

use super::Native;
use crate::{Call, Result, Section, Value, error, require};

pub const SECTION: Section<Native> = Section {
    title: "APInt and KnownBits",
    header: include_str!("ap_int.h"),
    calls: &[
        ("APInt::APInt()", |_| Ok(Int::zero(1).into())),
        ("APInt::APInt(unsigned, uint64_t, bool = false, bool = false)", new),
        ("unsigned APInt::getBitWidth()", |c| Ok(this(c)?.width().into())),
        ("uint64_t APInt::getZExtValue()", |c| word(this(c)?.to_u64())),
        ("int64_t APInt::getSExtValue()", |c| word(this(c)?.to_i64())),
        ("unsigned APInt::popcount()", |c| Ok(this(c)?.count_ones().into())),
        ("unsigned APInt::countl_zero()", |c| Ok(this(c)?.leading_zeros().into())),
        ("unsigned APInt::countr_zero()", |c| Ok(this(c)?.trailing_zeros().into())),
        ("APInt APInt::zextOrTrunc(unsigned)", |c| Ok(this(c)?.zext(width(c)?).into())),
        ("APInt APInt::sextOrTrunc(unsigned)", |c| Ok(this(c)?.sext(width(c)?).into())),
        ("APInt APInt::reverseBits()", |c| Ok(this(c)?.reverse_bits().into())),
        ("APInt APInt::byteSwap()", |c| {
            let value = this(c)?;
            require(value.width() >= 16 && value.width() % 8 == 0, || {
                format!("the bytes of an i{} cannot be swapped", value.width())
            })?;
            Ok(value.swap_bytes().into())
        }),
        ("APInt APInt::operator~()", |c| Ok((!this(c)?).into())),
        ("APInt APInt::{shl lshr ashr}(unsigned)", shift),
        ("APInt APInt::{udiv urem sdiv srem}(APInt)", |c| arithmetic(c, this(c)?, c.ap_int(0)?)),
        (
            "APInt {operator+ operator- operator* operator& operator| operator^}(APInt, APInt)",
            |c| arithmetic(c, c.ap_int(0)?, c.ap_int(1)?),
        ),
        (
            "APInt {operator+ operator- operator* operator& operator| operator^}(APInt, uint64_t)",
            |c| {
                let a = c.ap_int(0)?;
                arithmetic(c, a.clone(), Int::new(a.width(), c.int(1)? as u128))
            },
        ),
        (
            "APInt {operator+ operator- operator* operator& operator| operator^}(uint64_t, APInt)",
            |c| {
                let b = c.ap_int(1)?;
                arithmetic(c, Int::new(b.width(), c.int(0)? as u128), b)
            },
        ),
        ("bool APInt::{operator== operator!= eq ne ult ule ugt uge slt sle sgt sge}(APInt)", |c| {
            compare(predicate(c.name), &this(c)?, &c.ap_int(0)?)
        }),
        ("bool APInt::{operator== operator!= ult ule ugt uge}(uint64_t)", |c| {
            compare_with_word(c.name, &this(c)?, c.int(0)?)
        }),
        ("bool APInt::{slt sle sgt sge}(int64_t)", |c| {
            compare_with_word(c.name, &this(c)?, c.int(0)?)
        }),
        ("bool {operator== operator!=}(uint64_t, APInt)", |c| {
            compare_with_word(c.name, &c.ap_int(1)?, c.int(0)?)
        }),
        ("bool ICmpInst::compare(APInt, APInt, Predicate)", |c| {
            compare(c.arg(2).predicate()?, &c.ap_int(0)?, &c.ap_int(1)?)
        }),
    ],
};

fn this(c: &Call) -> Result<Int> {
    c.this()?.ap_int()
}

fn width(c: &Call) -> Result<u32> {
    // Overflow is looked for at twice a type's width.
    const WIDEST: u32 = 2 * SCALAR_BITS;
    let width = c.unsigned(0)?;
    require((1..=WIDEST).contains(&width), || format!("an APInt cannot have {width} bits"))?;
    Ok(width)
}

fn new(c: &mut Call) -> Result<Value> {
    let (width, bits, is_signed) = (width(c)?, c.int(1)? as u64, c.truth(2)?);
    let number = if is_signed { i128::from(bits as i64) } else { i128::from(bits) };
    let word = Int::new(64, bits.into());
    let needed = if is_signed { word.significant_bits() } else { word.active_bits() };
    require(needed <= width || c.truth(3)?, || {
        let kind = if is_signed { "a signed" } else { "an unsigned" };
        format!("{number} does not fit in {kind} APInt of {width} bits")
    })?;
    Ok(Int::signed(width, number).into())
}

fn word(value: Option<impl Into<Value>>) -> Result<Value> {
    value.map(Into::into).ok_or_else(|| error("this APInt does not fit in 64 bits"))
}

fn same_width(a: &Int, b: &Int) -> Result<()> {
    require(a.width() == b.width(), || {
        format!("these APInts have unlike widths, {} and {}", a.width(), b.width())
    })
}

fn arithmetic(c: &mut Call, a: Int, b: Int) -> Result<Value> {
    same_width(&a, &b)?;
    c.machine.spend((a.width() as usize / 1024).pow(2))?;
    let result = match c.name.trim_start_matches("operator") {
        "+" => Some(a + b),
        "-" => Some(a - b),
        "*" => Some(a * b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "udiv" => a.udiv(&b),
        "urem" => a.urem(&b),
        "sdiv" => a.sdiv(&b),
        _ => a.srem(&b),
    };
    result.map(Value::from).ok_or_else(|| error("this divides by zero"))
}

fn shift(c: &mut Call) -> Result<Value> {
    let (value, amount) = (this(c)?, c.unsigned(0)?);
    require(amount <= value.width(), || {
        format!("this shifts an APInt of {} bits by {amount}", value.width())
    })?;
    Ok(Value::from(match c.name {
        "shl" => value.shl(amount),
        "lshr" => value.lshr(amount),
        _ => value.ashr(amount),
    }))
}

fn predicate(name: &str) -> Predicate {
    let operator = if name == "operator==" { Predicate::Eq } else { Predicate::Ne };
    Predicate::named(name, false).unwrap_or(operator)
}

fn compare(predicate: Predicate, a: &Int, b: &Int) -> Result<Value> {
    same_width(a, b)?;
    Ok(predicate.holds_for_ints(a, b).into())
}

/// Compares the numbers, so that no bit of either is lost.
fn compare_with_word(name: &str, value: &Int, word: i128) -> Result<Value> {
    let (predicate, width) = (predicate(name), value.width().max(64));
    let value = if predicate.is_signed() { value.sext(width) } else { value.zext(width) };
    compare(predicate, &value, &Int::signed(width, word))
}
