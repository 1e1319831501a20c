//! The few conditions that built-in rules write in C++, tested without the interpreter.
//!
//! Loading its library takes several times as long as a small run. The rules keep their C++ so that
//! people can copy and edit them, and the interpreter still runs it whenever a reason is wanted.

use gisel_mir::mir::{Name, Opcode, Reg};

use crate::pattern::Matcher;

/// Each name is that of a register in the pattern.
#[derive(Debug, PartialEq)]
pub enum Condition {
    OneUse(Name),
    SameType(Name, Name, bool),
    HoldsNoPointers(Name),
    NeverPoison(Name),
    NeverUndefOrPoison(Name),
    IsFloat(Name, f64),
    MayBuild(Opcode, Vec<Name>),
}

/// `None` unless the code returns a conjunction of such conditions.
pub fn read(code: &str) -> Option<Vec<Condition>> {
    let code: String = code.split_whitespace().collect();
    within(&code, "return", ";")?.split("&&").map(condition).collect()
}

fn condition(text: &str) -> Option<Condition> {
    use Condition::*;
    let of_register = |start, end| register(within(text, start, end)?);
    let comparison = |operator, holds| {
        let (a, b) = text.split_once(operator)?;
        Some(SameType(type_of(a)?, type_of(b)?, holds))
    };
    let no_pointers = || type_of(within(text, "!", ".getScalarType().isPointer()")?);
    let float = || {
        let (name, value) = within(text, "Helper.matchConstantFPOp(", ")")?.split_once(',')?;
        Some(IsFloat(operand(name)?, value.parse().ok()?))
    };
    let legal = || {
        let query = within(text, "Helper.isLegalOrBeforeLegalizer({TargetOpcode::", "}})")?;
        let (opcode, types) = query.split_once(",{")?;
        Some(MayBuild(
            Opcode::named(opcode)?,
            types.split(',').map(type_of).collect::<Option<_>>()?,
        ))
    };
    (of_register("MRI.hasOneNonDBGUse(", ")").map(OneUse))
        .or_else(|| of_register("isGuaranteedNotToBePoison(", ",MRI)").map(NeverPoison))
        .or_else(|| {
            of_register("isGuaranteedNotToBeUndefOrPoison(", ",MRI)").map(NeverUndefOrPoison)
        })
        .or_else(|| comparison("==", true))
        .or_else(|| comparison("!=", false))
        .or_else(|| no_pointers().map(HoldsNoPointers))
        .or_else(float)
        .or_else(legal)
}

fn within<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    text.strip_prefix(start)?.strip_suffix(end)
}

fn operand(text: &str) -> Option<Name> {
    let is_word = |name: &&str| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    within(text, "${", "}").filter(is_word).map(Name::from)
}

fn register(text: &str) -> Option<Name> {
    operand(text.strip_suffix(".getReg()")?)
}

fn type_of(text: &str) -> Option<Name> {
    register(within(text, "MRI.getType(", ")")?)
}

impl Condition {
    pub fn holds(&self, cx: &Matcher) -> bool {
        let reg = |name: &Name| -> Reg { cx.named([name])[0] };
        let ty = |name: &Name| cx.ty(reg(name));
        match self {
            Self::OneUse(name) => cx.use_count(reg(name)) == 1,
            Self::SameType(a, b, holds) => (ty(a) == ty(b)) == *holds,
            Self::HoldsNoPointers(name) => !ty(name).holds_pointers(),
            Self::NeverPoison(name) => cx.values().is_never_poison(reg(name)),
            Self::NeverUndefOrPoison(name) => cx.values().is_never_undef_or_poison(reg(name)),
            Self::IsFloat(name, wanted) => {
                cx.float_or_splat(reg(name)).is_some_and(|value| value.is_exactly(*wanted))
            }
            Self::MayBuild(opcode, names) => {
                let types: Vec<_> = names.iter().map(ty).collect();
                cx.may_build(*opcode, &types).is_some()
            }
        }
    }
}

#[cfg(test)]
#[test]
fn anything_more_is_left_to_the_interpreter() {
    let one_use = "MRI.hasOneNonDBGUse(${x}.getReg())";
    assert_eq!(read(&format!("return {one_use};")), Some(vec![Condition::OneUse("x".into())]));
    for code in [format!("!{one_use}"), format!("{one_use} || {one_use}"), "true".into()] {
        assert_eq!(read(&format!("return {code};")), None, "{code}");
    }
}
