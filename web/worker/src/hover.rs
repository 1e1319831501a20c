//! What to say about a register or an opcode.

use gisel_mir::analysis::Values;
use gisel_mir::config::OptLevel;
use gisel_mir::mir::{Function, Opcode, Reg, Traits};
use gisel_mir::text::inst_text;

use super::Hover;

const MOST_USERS: usize = 4;
const MOST_BITS: u32 = 128;

pub fn opcode(word: &str) -> Option<Hover> {
    let opcode = Opcode::named(word)?;
    let info = opcode.info();
    let mut details = vec![("Meaning".into(), info.summary.into())];
    if !info.flags.is_empty() {
        details.push(("Flags".into(), info.flags.to_string()));
    }
    if opcode.has(Traits::PROPOSAL) {
        details.push(("Proposal".into(), "LLVM 22 does not have this opcode".into()));
    }
    Some(Hover { title: info.name.into(), details })
}

pub fn register(function: &Function, word: &str, opt_level: OptLevel) -> Option<Hover> {
    let reg = function
        .regs()
        .find(|&reg| function.def(reg).is_some() && function.reg(reg).name.to_string() == word)?;
    let text = |id| inst_text(function, &function[id]);
    let mut users: Vec<String> = function.users(reg).take(MOST_USERS).map(text).collect();
    users.extend(function.users(reg).nth(MOST_USERS).map(|_| "…".into()));
    let uses = match function.use_count(reg) {
        0 => ("Uses".into(), "none".into()),
        1 => ("1 use".into(), users.join("\n")),
        count => (format!("{count} uses"), users.join("\n")),
    };
    let mut details = vec![("Definition".into(), text(function.def(reg)?)), uses];
    let ty = function.ty(reg);
    if ty.is_some() {
        let values = Values::new(function, opt_level);
        details.push(("Known bits".into(), known_bits(&values, reg, ty.element_bits())));
        details.push(("Sign bits".into(), values.sign_bits(reg).to_string()));
    }
    Some(Hover { title: if ty.is_some() { format!("{word}: {ty}") } else { word.into() }, details })
}

/// Highest first, in bytes.
fn known_bits(values: &Values, reg: Reg, width: u32) -> String {
    let known = values.known_bits(reg);
    if known.zero.is_zero() && known.one.is_zero() {
        return "none".into();
    }
    let mut text = String::from(if width > MOST_BITS { "… " } else { "" });
    for bit in (0..width.min(MOST_BITS)).rev() {
        text.push(if known.one.bit(bit) {
            '1'
        } else if known.zero.bit(bit) {
            '0'
        } else {
            '?'
        });
        text.extend((bit % 8 == 0 && bit > 0).then_some(' '));
    }
    text
}
