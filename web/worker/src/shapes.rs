//! Lines of MIR without what two runs may write differently and still mean the same: the numbers of
//! their registers, and each release's spelling of types, floats and opcodes.

use gisel_mir::mir::{Function, Inst, Operand};
use gisel_mir::text::{block_header, inst_text};
use rustc_hash::FxHashMap;

pub struct Shaped {
    pub text: String,
    pub shape: String,
    /// Of its unnamed registers, in order.
    numbers: Vec<u32>,
}

impl Shaped {
    /// `plain` is the line as it is compared.
    pub fn new(text: String, plain: &str) -> Self {
        let (mut shape, mut numbers) = (String::new(), Vec::new());
        let is_boundary = |it: char| !it.is_alphanumeric() && !"_%$@.".contains(it);
        for part in plain.split_inclusive(is_boundary) {
            let (word, rest) = part.split_at(part.trim_end_matches(is_boundary).len());
            // A register may go on with a part of it, as in `%7.sub_32`.
            let (head, tail) = word.split_at(word.find('.').unwrap_or(word.len()));
            let number = |prefix: &str| head.strip_prefix(prefix)?.parse::<u32>().ok();
            if let Some(number) = number("%") {
                numbers.push(number);
                shape.extend(["%", tail]);
            } else if let Some(bits) = ["i", "f", "bf"].into_iter().find_map(number) {
                shape += &format!("s{bits}");
            } else {
                shape += word.trim_end_matches("_ZERO_UNDEF").trim_end_matches("_ZERO_POISON");
                shape += if word.contains("_ZERO_") { "_ZERO" } else { "" };
            }
            shape += rest;
        }
        Self { text, shape, numbers }
    }

    pub fn of(function: &Function, inst: &Inst) -> Self {
        let text = inst_text(function, inst);
        let Some(float) = inst.float() else { return Self::new(text.clone(), &text) };
        let mut plain = inst.clone();
        plain.operands[1] = Operand::verbatim(format!("{float:?}"));
        Self::new(text, &inst_text(function, &plain))
    }

    pub fn lines_of(function: &Function) -> Vec<Self> {
        let mut lines = Vec::new();
        for &block in function.blocks() {
            let header = block_header(function, block);
            let header = header.lines().map(str::trim).filter(|line| !line.is_empty());
            lines.extend(header.map(|line| Self::new(line.into(), line)));
            lines.extend(function.insts_in(block).map(|id| Self::of(function, &function[id])));
        }
        lines
    }
}

/// Which register of one side stands for which of the other, as far as lines have shown it.
#[derive(Default)]
pub struct Renumbering {
    forward: FxHashMap<u32, u32>,
    backward: FxHashMap<u32, u32>,
}

impl Renumbering {
    pub fn admits(&mut self, old: &Shaped, new: &Shaped) -> bool {
        let mut is_consistent = true;
        for (&old, &new) in old.numbers.iter().zip(&new.numbers) {
            match (self.forward.get(&old), self.backward.get(&new)) {
                (None, None) => {
                    self.forward.insert(old, new);
                    self.backward.insert(new, old);
                }
                (known, _) => is_consistent &= known == Some(&new),
            }
        }
        is_consistent
    }

    pub fn equates(&mut self, old: &[Shaped], new: &[Shaped]) -> bool {
        let mut pairs = old.iter().zip(new);
        old.len() == new.len()
            && pairs.all(|(old, new)| old.shape == new.shape && self.admits(old, new))
    }
}
