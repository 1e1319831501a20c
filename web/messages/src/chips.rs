//! The flags on one line of MIR or IR, read and changed as text, so that it works on a line that
//! does not parse yet.

use std::ops::Range;

use gisel_mir::mir::{Flags, Opcode};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagLine {
    line: String,
    opcode: Opcode,
    flags: Flags,
    /// Where the flags stand, with the space after each.
    written: Range<usize>,
}

impl FlagLine {
    pub fn read(line: &str) -> Option<Self> {
        let code = line.split([';', '#']).next()?;
        let start = code.find('=').map_or(0, |equals| equals + 1);
        let start = code.len() - code[start..].trim_start().len();
        let (opcode, flags, written) = match ir_opcode(first_word(&code[start..])) {
            Some(opcode) => {
                let start = after_word(code, start);
                let (flags, end) = read_flags(code, start);
                (opcode, flags, start..end)
            }
            None => {
                let (flags, end) = read_flags(code, start);
                (Opcode::named(first_word(&code[end..]))?, flags, start..end)
            }
        };
        Some(Self { line: line.into(), opcode, flags, written })
    }

    /// The opcode's name and meaning.
    pub fn opcode(&self) -> (&'static str, &'static str) {
        (self.opcode.name(), self.opcode.info().summary)
    }

    /// The flags that the opcode takes or the line has, and whether each is set.
    pub fn chips(&self) -> Vec<(&'static str, bool)> {
        let offered = self.opcode.info().flags | self.flags;
        let offered = Flags::NAMES.iter().filter(|(flag, ..)| offered.contains(*flag));
        offered.map(|&(flag, name, _)| (name, self.flags.contains(flag))).collect()
    }

    /// The line with one flag switched.
    pub fn toggled(&self, name: &str) -> String {
        let flags = self.flags ^ Flags::from_mir_name(name).unwrap_or_default();
        let space = if flags.is_empty() { "" } else { " " };
        let (head, tail) = (&self.line[..self.written.start], &self.line[self.written.end..]);
        format!("{head}{flags}{space}{tail}")
    }
}

fn ir_opcode(word: &str) -> Option<Opcode> {
    let is_lowercase = word.bytes().all(|byte| byte.is_ascii_lowercase());
    is_lowercase.then(|| Opcode::named(&format!("G_{}", word.to_ascii_uppercase())))?
}

fn read_flags(code: &str, mut at: usize) -> (Flags, usize) {
    let flag =
        |word| if word == "fast" { Some(Flags::FAST_MATH) } else { Flags::from_mir_name(word) };
    let mut flags = Flags::NONE;
    while let Some(found) = flag(first_word(&code[at..])) {
        flags |= found;
        at = after_word(code, at);
    }
    (flags, at)
}

fn first_word(text: &str) -> &str {
    text.split(char::is_whitespace).next().unwrap_or_default()
}

fn after_word(code: &str, at: usize) -> usize {
    code.len() - code[at + first_word(&code[at..]).len()..].trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toggled(line: &str, flag: &str) -> String {
        FlagLine::read(line).unwrap().toggled(flag)
    }

    #[test]
    fn offers_only_what_the_opcode_takes() {
        let chips = FlagLine::read("  %r:_(s8) = nsw G_ADD %a, %b").unwrap().chips();
        assert_eq!(chips, [("nuw", false), ("nsw", true)]);
        assert_eq!(FlagLine::read("; %r = G_ADD %a, %b"), None);
    }

    #[test]
    fn keeps_the_rest_of_the_line() {
        assert_eq!(toggled(" %é = nsw G_ADD %a ; b=c", "nuw"), " %é = nuw nsw G_ADD %a ; b=c");
        assert_eq!(toggled("%r = disjoint  G_OR %a, %b", "disjoint"), "%r = G_OR %a, %b");
    }

    #[test]
    fn flags_follow_the_opcode_in_ir() {
        assert_eq!(toggled("  %r = add i32 %a, %b", "nsw"), "  %r = add nsw i32 %a, %b");
    }
}
