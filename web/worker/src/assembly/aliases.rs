//! The shorter spellings that assemblers prefer for some operands, such as `cmp` and `lsl`.

use gisel_mir::mir::{Function, Inst};

use super::Spelled;
use super::operands::{condition, register};

/// An instruction, the operand that goes if it is the zero register, and the alias.
const WITH_ZERO: [(&str, usize, &str); 14] = [
    ("subs", 0, "cmp"),
    ("adds", 0, "cmn"),
    ("ands", 0, "tst"),
    ("sub", 1, "neg"),
    ("subs", 1, "negs"),
    ("sbc", 1, "ngc"),
    ("sbcs", 1, "ngcs"),
    ("orn", 1, "mvn"),
    ("madd", 3, "mul"),
    ("msub", 3, "mneg"),
    ("smaddl", 3, "smull"),
    ("umaddl", 3, "umull"),
    ("smsubl", 3, "smnegl"),
    ("umsubl", 3, "umnegl"),
];

pub fn preferred(spelled: Spelled, function: &Function, inst: &Inst) -> Spelled {
    let Spelled { mnemonic, mut operands } = spelled;
    // A later pass puts the zero register in place of a result that nothing reads.
    let is_unread = function.is_virtual(inst.result()) && function.use_count(inst.result()) == 0;
    let is_zero = |at: usize| {
        operands.get(at).is_some_and(|it| it == "wzr" || it == "xzr") || (at == 0 && is_unread)
    };
    let are_twins = operands.len() > 2 && operands[1] == operands[2];
    let (alias, dropped) = match mnemonic.as_str() {
        "orr" if is_zero(1) && !operands[2].contains(',') => ("mov", 1..2),
        "extr" if are_twins => ("ror", 1..2),
        "csinc" if are_twins && is_zero(1) => ("cset", 1..3),
        "csinv" if are_twins && is_zero(1) => ("csetm", 1..3),
        "csinc" if are_twins => ("cinc", 1..2),
        "csinv" if are_twins => ("cinv", 1..2),
        "csneg" if are_twins => ("cneg", 1..2),
        name => match WITH_ZERO.iter().find(|(it, at, _)| *it == name && is_zero(*at)) {
            Some(&(_, at, alias)) => (alias, at..at + 1),
            None => return Spelled { mnemonic, operands },
        },
    };
    if mnemonic.starts_with("cs") {
        // These say when the other value is taken.
        operands[3] = condition(inst.imm(3).unwrap_or(0) ^ 1).into();
    }
    operands.drain(dropped);
    Spelled { mnemonic: alias.into(), operands }
}

/// `UBFM`, `SBFM` and `BFM` are only ever written by their aliases.
pub fn bit_field(function: &Function, inst: &Inst) -> Option<Spelled> {
    let (kind, size) = inst.mnemonic().split_once("BFM")?;
    let width = [("Wri", 32), ("Xri", 64)].into_iter().find(|it| it.0 == size)?.1;
    let source = if kind.is_empty() { 2 } else { 1 };
    let field = |at| inst.imm(source + at).filter(|value| (0..width).contains(value));
    let (rotation, top) = (field(1)?, field(2)?);
    let (mnemonic, immediates) = match (kind, rotation, top) {
        ("U", ..) if top == width - 1 => ("lsr", vec![rotation]),
        ("S", ..) if top == width - 1 => ("asr", vec![rotation]),
        ("U", ..) if top + 1 == rotation => ("lsl", vec![width - rotation]),
        ("S", 0, 7) => ("sxtb", vec![]),
        ("S", 0, 15) => ("sxth", vec![]),
        ("S", 0, 31) => ("sxtw", vec![]),
        ("U", 0, 7) if width == 32 => ("uxtb", vec![]),
        ("U", 0, 15) if width == 32 => ("uxth", vec![]),
        ("U", ..) if top < rotation => ("ubfiz", vec![width - rotation, top + 1]),
        ("S", ..) if top < rotation => ("sbfiz", vec![width - rotation, top + 1]),
        _ if top < rotation => ("bfi", vec![width - rotation, top + 1]),
        ("U", ..) => ("ubfx", vec![rotation, top - rotation + 1]),
        ("S", ..) => ("sbfx", vec![rotation, top - rotation + 1]),
        _ => ("bfxil", vec![rotation, top - rotation + 1]),
    };
    let registers = [0, source].map(|at| register(function, inst.reg(at)));
    let operands = registers.into_iter().chain(immediates.iter().map(|it| format!("#{it}")));
    Some(Spelled { mnemonic: mnemonic.into(), operands: operands.collect() })
}
