//! The operations on `APInt` that all others are written in.

use gisel_mir::limits::SCALAR_BITS;
use gisel_mir::mir::Predicate;
use gisel_mir::num::Int;

use super::Native;
use crate::{Call, IntKind, Result, Section, Value, error, require};

pub const SECTION: Section<Native> = Section {
    title: "APInt and KnownBits",
    header: include_str!("ap_int.h"),
    calls: &[
        ("APInt::APInt()", |_| Ok(Int::zero(1).into())),
        ("APInt::APInt(unsigned, uint64_t, bool = false, bool = false)", new),
        ("unsigned APInt::getBitWidth()", |c| Ok(this(c)?.width().into())),
        ("uint64_t APInt::getZExtValue()", |c| word(&this(c)?, IntKind::UINT64)),
        ("int64_t APInt::getSExtValue()", |c| word(&this(c)?, IntKind::INT64)),
        ("unsigned APInt::popcount()", |c| count(&this(c)?.population())),
        ("unsigned APInt::countl_zero()", |c| count(&this(c)?.zeros_above())),
        ("unsigned APInt::countr_zero()", |c| count(&this(c)?.zeros_below())),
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
                arithmetic(c, a.clone(), c.arg(1).bits()?.zext(a.width()))
            },
        ),
        (
            "APInt {operator+ operator- operator* operator& operator| operator^}(uint64_t, APInt)",
            |c| {
                let b = c.ap_int(1)?;
                arithmetic(c, c.arg(0).bits()?.zext(b.width()), b)
            },
        ),
        ("bool APInt::{operator== operator!= eq ne ult ule ugt uge slt sle sgt sge}(APInt)", |c| {
            compare(predicate(c.name), &this(c)?, &c.ap_int(0)?)
        }),
        ("bool APInt::{operator== operator!= ult ule ugt uge}(uint64_t)", |c| {
            compare_with_word(c.name, &this(c)?, &c.arg(0).bits()?)
        }),
        ("bool APInt::{slt sle sgt sge}(int64_t)", |c| {
            compare_with_word(c.name, &this(c)?, &c.arg(0).bits()?)
        }),
        ("bool {operator== operator!=}(uint64_t, APInt)", |c| {
            compare_with_word(c.name, &c.ap_int(1)?, &c.arg(0).bits()?)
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
    let (width, word, is_signed) = (width(c)?, c.arg(1).bits()?, c.truth(2)?);
    require(c.truth(3)? || word.fits(width, is_signed), || {
        let kind = if is_signed { "a signed" } else { "an unsigned" };
        format!("{} does not fit in {kind} APInt of {width} bits", word.extended(65, is_signed))
    })?;
    Ok(word.extended(width, is_signed).into())
}

fn word(value: &Int, kind: IntKind) -> Result<Value> {
    require(value.fits(64, kind.is_signed), || "this APInt does not fit in 64 bits".into())?;
    Ok(Value::of_bits(kind, &value.extended(64, kind.is_signed)))
}

pub(super) fn count(count: &Int) -> Result<Value> {
    Ok(Value::of_bits(IntKind::UNSIGNED, count))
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
    let (value, amount) = (this(c)?, c.arg(0).bits()?);
    require(!Int::new(32, value.width().into()).is_less(&amount, false), || {
        let amount = amount.zext(64);
        format!("this shifts an APInt of {} bits by {amount}", value.width())
    })?;
    Ok(Value::from(match c.name {
        "shl" => value.shl_by(&amount),
        "lshr" => value.lshr_by(&amount),
        _ => value.ashr_by(&amount),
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
fn compare_with_word(name: &str, value: &Int, word: &Int) -> Result<Value> {
    let (predicate, width) = (predicate(name), value.width().max(64));
    let [value, word] = [value, word].map(|it| it.extended(width, predicate.is_signed()));
    compare(predicate, &value, &word)
}
