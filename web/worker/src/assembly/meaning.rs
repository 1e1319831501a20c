//! Finds the sentence of an instruction's family in `meanings.txt`, and puts its operands into words.

use gisel_mir::mir::{Function, Inst};

use super::operands::register;
use super::{Spelled, tables};

/// The ends of a mnemonic that only add a clause to what its stem does.
const ENDINGS: [(&str, &str); 12] = [
    ("2", ", with the upper half of each narrow vector"),
    ("b", ", for one byte"),
    ("h", ", for two bytes"),
    ("a", ", with acquire ordering"),
    ("l", ", with release ordering"),
    ("al", ", with acquire and release ordering"),
    ("ab", ", for one byte and with acquire ordering"),
    ("lb", ", for one byte and with release ordering"),
    ("alb", ", for one byte and with acquire and release ordering"),
    ("ah", ", for two bytes and with acquire ordering"),
    ("lh", ", for two bytes and with release ordering"),
    ("alh", ", for two bytes and with acquire and release ordering"),
];

pub fn of(spelled: &Spelled, function: &Function, inst: &Inst) -> Option<String> {
    let is_first = |reg| spelled.operands.first() == Some(&register(function, reg));
    let first = inst.operands.iter().filter_map(|it| it.as_reg()).find(|&reg| is_first(reg));
    let bits = first.and_then(|reg| Some(function.reg(reg).class()?.bits()));
    let mut text = sentence(spelled, bits)?;
    for (at, info) in inst.target_opcode()?.operands().iter().enumerate() {
        if let Some(result) = info.tied_to {
            let [result, source] = [result.into(), at].map(|it| register(function, inst.reg(it)));
            text += &format!(" {result} starts as {source}.");
        }
    }
    Some(text)
}

pub fn in_general(spelled: &Spelled) -> Option<String> {
    sentence(spelled, None)
}

/// `bits` is the width of the first operand, if that is a scalar.
fn sentence(spelled: &Spelled, bits: Option<u32>) -> Option<String> {
    let Spelled { mnemonic, operands } = spelled;
    if let Some(code) = mnemonic.strip_prefix("b.") {
        return Some(format!("Branches to {} if {}.", operands.first()?, operand(code)));
    }
    let (template, clause) = family(spelled)?;
    let lanes = operands.first().and_then(|it| arrangement(it));
    let mut text = template
        .replace("{sign}", if mnemonic.starts_with('u') { "unsigned" } else { "signed" })
        .replace("{lanes}", if lanes.is_some() { ", lane by lane" } else { "" });
    let mut width = lanes.or(bits.map(|bits| format!("{bits} bits")));
    for (at, it) in operands.iter().enumerate() {
        let (slot, words) = (format!("{{{at}}}"), operand(it));
        if let Some(width) = width.take() {
            text = text.replacen(&slot, &format!("{words} ({width})"), 1);
        }
        text = text.replace(&slot, &words);
    }
    let is_memory = |it: &String| it.starts_with('[');
    let moves_base = match operands.iter().position(is_memory) {
        Some(at) if operands[at].ends_with('!') => {
            ", and keeps that address as the new base".into()
        }
        Some(at) if at + 1 < operands.len() => match operand(&operands[at + 1]).as_str() {
            "zero" => ", and then moves the base past them".into(),
            step => format!(", and then adds {step} to the base"),
        },
        _ => String::new(),
    };
    Some(format!("{text}{clause}{moves_base}."))
}

/// The sentence that fits best, and a clause to end it with.
fn family(Spelled { mnemonic, operands }: &Spelled) -> Option<(&'static str, &'static str)> {
    let is_one_lane = operands.first().is_some_and(|it| it.contains("}["));
    let form = if is_one_lane { "lane".into() } else { operands.len().to_string() };
    let exact = |key: &str| tables::sentence(&format!("{key}/{form}")).or(tables::sentence(key));
    let signed =
        |stem: &str| exact(stem).or_else(|| exact(&format!("±{}", stem.strip_prefix(['s', 'u'])?)));
    signed(mnemonic).map(|it| (it, "")).or_else(|| {
        let is_memory = operands.iter().any(|it| it.starts_with('['));
        let mut endings = if is_memory { &ENDINGS[1..] } else { &ENDINGS[..1] }.iter();
        endings
            .find_map(|(ending, clause)| Some((signed(mnemonic.strip_suffix(ending)?)?, *clause)))
    })
}

/// Such as "4 lanes of 32 bits", if it is a whole vector or a list of them.
fn arrangement(operand: &str) -> Option<String> {
    let suffix = operand.trim_end_matches([' ', '}']).rsplit_once('.')?.1;
    let sizes = [('b', 8), ('h', 16), ('s', 32), ('d', 64), ('q', 128)];
    let (letter, bits) = sizes.into_iter().find(|(letter, _)| suffix.ends_with(*letter))?;
    Some(match suffix.strip_suffix(letter)?.parse::<u8>().ok()? {
        1 => format!("1 lane of {bits} bits"),
        count => format!("{count} lanes of {bits} bits"),
    })
}

fn operand(text: &str) -> String {
    if let Some(inside) = text.strip_prefix('[') {
        return match inside.trim_end_matches([']', '!']).split_once(", ") {
            Some((base, offset)) => format!("{} plus {}", operand(base), operand(offset)),
            None => operand(inside.trim_end_matches([']', '!'])),
        };
    }
    if let Some((list, lane)) = text.strip_prefix("{ ").and_then(|it| it.split_once(" }")) {
        let members = list.split(", ").filter_map(|it| Some(it.rsplit_once('.')?.0));
        return of_lane(&members.collect::<Vec<_>>().join(" and "), lane);
    }
    if let Some((value, change)) = text.split_once(", ") {
        let (name, amount) = change.split_once(" #").unwrap_or((change, ""));
        let words = tables::sentence(&format!(",{name}")).unwrap_or(name);
        let joint = if name.contains("xt") { " and shifted left" } else { "" };
        return match amount {
            "" => format!("({} {words})", operand(value)),
            _ => format!("({} {words}{joint} by {amount})", operand(value)),
        };
    }
    if let Some(symbol) = text.strip_prefix(":lo12:") {
        return format!("the low 12 bits of the address of {symbol}");
    }
    match text.rsplit_once('.').filter(|_| !text.starts_with('#')) {
        Some((register, suffix)) if suffix.ends_with(']') || arrangement(text).is_some() => {
            of_lane(register, suffix.trim_start_matches(|it| it != '['))
        }
        _ if text == "wzr" || text == "xzr" => "zero".into(),
        _ => tables::sentence(&format!("?{text}")).unwrap_or(text.trim_start_matches('#')).into(),
    }
}

/// `lane` is such as `[2]`, or is empty.
fn of_lane(registers: &str, lane: &str) -> String {
    match lane.trim_matches(['[', ']']) {
        "" => registers.into(),
        lane => format!("lane {lane} of {registers}"),
    }
}
