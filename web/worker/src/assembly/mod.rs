//! A machine instruction as assembly, with a sentence on what it does. Registers stay virtual.

mod aliases;
mod meaning;
mod operands;
mod tables;

use gisel_mir::mir::{Function, Inst, Opcode};

use super::Assembly;
use tables::Entry;

const NO_SENTENCE: &str = "The playground has no sentence for this instruction.";
const UNKNOWN: &str = "The playground knows neither how this is spelled nor what it does.";

/// One line of assembly. A shift or an extension is part of the operand before it.
struct Spelled {
    mnemonic: String,
    operands: Vec<String>,
}

/// `None` for a generic instruction.
pub fn of(function: &Function, inst: &Inst) -> Option<Assembly> {
    if !matches!(inst.opcode, Opcode::Target | Opcode::Copy) {
        return None;
    }
    let fill = |template| operands::fill(template, function, inst);
    let spelled = match tables::entry(inst.mnemonic()) {
        Some(Entry::Pseudo { spelling, meaning }) => {
            let spelling = fill(spelling).replace("; ", "\n");
            return Some(Assembly { spelling, meaning: fill(meaning) });
        }
        Some(Entry::Real { mnemonic, operands }) => {
            let operands = split(operands).into_iter().map(fill).collect();
            Some(Spelled { mnemonic: fill(mnemonic), operands })
        }
        None => aliases::bit_field(function, inst),
    };
    let Some(spelled) = spelled.map(|it| aliases::preferred(it, function, inst)) else {
        return Some(Assembly { spelling: String::new(), meaning: UNKNOWN.into() });
    };
    let meaning = meaning::of(&spelled, function, inst).unwrap_or_else(|| NO_SENTENCE.into());
    let spelling = format!("{} {}", spelled.mnemonic, spelled.operands.join(", "));
    Some(Assembly { spelling: spelling.trim_end().into(), meaning })
}

/// What an instruction does, in general words. `None` if there is no sentence for it.
pub fn in_general(name: &str) -> Option<Assembly> {
    let (spelling, meaning) = match tables::entry(name) {
        None => (
            String::new(),
            format!("{}.", tables::sentence(name).filter(|_| name.contains("BFM"))?),
        ),
        Some(Entry::Pseudo { spelling, meaning }) => {
            (operands::named(spelling), operands::named(meaning))
        }
        Some(Entry::Real { mnemonic, operands }) => {
            let operands: Vec<_> = split(operands).into_iter().map(operands::named).collect();
            let spelled = Spelled { mnemonic: operands::named(mnemonic), operands };
            let meaning = meaning::in_general(&spelled)?;
            (format!("{} {}", spelled.mnemonic, spelled.operands.join(", ")), meaning)
        }
    };
    Some(Assembly { spelling, meaning })
}

/// At the commas that are in no brackets.
fn split(operands: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_between = |character| {
        match character {
            '[' | '{' => depth += 1,
            ']' | '}' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    operands.split(is_between).map(str::trim).filter(|it| !it.is_empty()).collect()
}
