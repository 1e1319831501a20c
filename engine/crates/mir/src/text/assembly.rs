//! The numbers among the operands of inline assembly, which later releases write as words.

use crate::mir::Operand;

/// The marks of the whole, by their bits, in the order in which they are written.
const MARKS: [(i64, &str); 6] = [
    (1, "sideeffect"),
    (8, "mayload"),
    (16, "maystore"),
    (32, "isconvergent"),
    (2, "alignstack"),
    (64, "unwind"),
];
const INTEL_DIALECT: i64 = 4;

/// What a group of operands is, by the low three bits of its number.
const KINDS: [&str; 8] = ["", "reguse", "regdef", "regdef-ec", "clobber", "imm", "mem", "func"];

/// Whether an operand that starts with `word` stands for one of the numbers.
pub fn is_description(word: &str) -> bool {
    MARKS.iter().any(|(_, mark)| *mark == word)
        || matches!(word, "attdialect" | "inteldialect")
        || KINDS[1..].contains(&word)
}

/// For each operand of `INLINEASM`, its words if it is one of the numbers.
pub fn descriptions(operands: &[Operand]) -> Vec<Option<String>> {
    let mut words = vec![None; operands.len()];
    let mut position = 1;
    while let Some((number, comment)) = operands.get(position).and_then(number_and_comment) {
        if position == 1 {
            words[position] = Some(marks(number));
        } else {
            words[position] = Some(comment.unwrap_or(KINDS[number as usize & 7]).into());
            position += (number as usize & 0xffff) >> 3;
        }
        position += 1;
    }
    words
}

fn number_and_comment(operand: &Operand) -> Option<(i64, Option<&str>)> {
    match operand {
        Operand::Imm(number) => Some((*number, None)),
        Operand::Verbatim(text) => {
            let (number, comment) = text.strip_suffix("*/")?.split_once("/*")?;
            Some((number.trim().parse().ok()?, Some(comment.trim())))
        }
        _ => None,
    }
}

fn marks(number: i64) -> String {
    let dialect = if number & INTEL_DIALECT == 0 { "attdialect" } else { "inteldialect" };
    let marks = MARKS.iter().filter(|(bit, _)| number & bit != 0).map(|(_, mark)| *mark);
    marks.chain([dialect]).collect::<Vec<_>>().join(" ")
}
