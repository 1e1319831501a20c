//! The flags on one line of MIR or IR, read and changed as text, so that it works on a line that
//! does not parse yet.

use std::ops::Range;

use gisel_mir::mir::{Flags, Opcode};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlagLine {
    line: String,
    opcode: (&'static str, &'static str),
    flags: Flags,
    /// The flags that the instruction takes.
    offered: Flags,
    /// Where the flags stand, with the space after each.
    written: Range<usize>,
}

impl FlagLine {
    pub fn read(line: &str) -> Option<Self> {
        let code = line.split([';', '#']).next()?;
        let start = code.find('=').map_or(0, |equals| equals + 1);
        let start = code.len() - code[start..].trim_start().len();
        let is_tail_marker = ["tail", "musttail", "notail"].contains(&first_word(&code[start..]));
        let start = if is_tail_marker { after_word(code, start) } else { start };
        let word = first_word(&code[start..]);
        // In IR the flags follow the opcode, and in MIR they precede it.
        let in_ir = ir_opcode(word);
        let start = if in_ir.is_some() { after_word(code, start) } else { start };
        let (flags, end) = read_flags(code, start);
        let rest = &code[end..];
        let (opcode, offered) = match in_ir {
            Some(opcode) => (opcode, ir_flags(word, rest)),
            None => {
                let info = Opcode::named(first_word(rest))?.info();
                ((info.name, info.summary), info.flags)
            }
        };
        Some(Self { line: line.into(), opcode, flags, offered, written: start..end })
    }

    /// The opcode's name and meaning.
    pub fn opcode(&self) -> (&'static str, &'static str) {
        self.opcode
    }

    /// The flags that the opcode takes or the line has, and whether each is set.
    pub fn chips(&self) -> Vec<(&'static str, bool)> {
        let offered = self.offered | self.flags;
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

/// Whether a line of MIR or IR is more than a comment, a label, a key of the YAML or a bracket.
pub fn may_hold_instruction(line: &str) -> bool {
    let word = first_word(line.trim_start());
    let starts_well = word.starts_with(|it: char| it.is_ascii_alphabetic() || "%$".contains(it));
    starts_well && !word.ends_with(':') && !word.starts_with("bb.") && word != "target"
}

/// The name and meaning of what an IR opcode becomes.
fn ir_opcode(word: &str) -> Option<(&'static str, &'static str)> {
    let opcode = match word {
        "call" => return Some(("call", "A call of a function or an intrinsic")),
        "getelementptr" => Opcode::PtrAdd,
        _ if word.bytes().all(|byte| byte.is_ascii_lowercase()) => {
            Opcode::named(&format!("G_{}", word.to_ascii_uppercase()))?
        }
        _ => return None,
    };
    Some((opcode.name(), opcode.info().summary))
}

/// The flags that IR allows on an opcode, given what follows them.
fn ir_flags(opcode: &str, rest: &str) -> Flags {
    let if_float = |ty: Option<&str>| match ty.is_some_and(is_float) {
        true => Flags::FAST_MATH,
        false => Flags::NONE,
    };
    match opcode {
        "add" | "sub" | "mul" | "shl" | "trunc" => Flags::WRAP,
        "udiv" | "sdiv" | "lshr" | "ashr" => Flags::EXACT,
        "or" => Flags::DISJOINT,
        "zext" | "uitofp" => Flags::NNEG,
        "icmp" => Flags::SAMESIGN,
        "getelementptr" => Flags::POINTER,
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fneg" | "fcmp" | "fpext" | "fptrunc" => {
            Flags::FAST_MATH
        }
        "select" => if_float(rest.split(',').nth(1)),
        "phi" | "call" => if_float(rest.split(['%', '@']).next()),
        _ => Flags::NONE,
    }
}

fn is_float(ty: &str) -> bool {
    let mut words = ty.split(|it: char| it.is_whitespace() || "<>[]{},".contains(it));
    words.any(|word| ["half", "bfloat", "float", "double", "fp128"].contains(&word))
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
    fn offers_in_ir_what_the_type_allows() {
        for (line, first) in [
            ("%r = select i1 %c, i32 %a, i32 %float", None),
            ("%r = phi i64 [ 0, %double ], [ %n, %b ]", None),
            ("%r = call i32 @f(float %x)", None),
            ("%r = sitofp i32 %a to float", None),
            ("%r = select i1 %c, <2 x float> %a, <2 x float> %b", Some("nnan")),
            ("%r = phi double [ 0.0, %a ]", Some("nnan")),
            ("%r = tail call noundef float @llvm.sqrt.f32(float %x)", Some("nnan")),
            ("%r = getelementptr i8, ptr %p, i64 1", Some("nuw")),
        ] {
            let chips = FlagLine::read(line).unwrap().chips();
            assert_eq!(chips.first().map(|(name, _)| *name), first, "{line}");
        }
        assert_eq!(toggled("%r = tail call float @f()", "nsz"), "%r = tail call nsz float @f()");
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
