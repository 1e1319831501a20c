//! Inputs around a rule's example, for a rule whose text does not say what it matches.

use gisel_aarch64::combines::Example;
use gisel_mir::mir::{Function, InstId, Ty};
use gisel_mir::num::Int;

use super::bench::Bench;
use super::drawing::Paper;
use super::specimen::{Specimen, valid};
use super::typings::{Typing, WIDTHS};

/// The example first, and then the same at each other size at which it is valid MIR.
pub fn variants(lines: &[&str], bench: &Bench, paper: Paper) -> Vec<(Typing, Specimen)> {
    let parsed = |lines: &[&str]| {
        let text = Example::new(paper.name, lines, paper.is_legalized).mir;
        Some((valid(&text, paper.release)?, text))
    };
    let Some((example, text)) = parsed(lines) else { return Vec::new() };
    let Some((root, matched)) = bench.first_match(&example) else { return Vec::new() };
    let width = main_type(&example, root).element_bits();

    let mut found = Vec::new();
    let mut add = |function: Function, text: &str| {
        let root = counterpart(&example, root, &function)?;
        let matched = matched.iter().filter_map(|&it| counterpart(&example, it, &function));
        let (typing, matched) =
            (Typing::of(main_type(&function, root)), matched.collect::<Vec<_>>());
        found.push((typing, Specimen::seen(text, function, root, &matched)));
        Some(())
    };
    add(example.clone(), &text);
    for other in WIDTHS.into_iter().filter(|&other| other != width) {
        let lines: Option<Vec<_>> = lines.iter().map(|line| rescaled(line, width, other)).collect();
        let lines: Vec<_> = lines.iter().flatten().map(String::as_str).collect();
        if let Some((function, text)) = parsed(&lines).filter(|it| it.1 != text) {
            add(function, &text);
        }
    }
    found
}

/// The first type that is no condition.
fn main_type(function: &Function, root: InstId) -> Ty {
    let types = || function[root].operands.iter().filter_map(|it| Some(function.ty(it.as_reg()?)));
    types().find(|it| it.element_bits() > 1).or(types().next()).unwrap_or_default()
}

/// Arguments of another size take other instructions, so instructions are counted from the end.
fn counterpart(example: &Function, inst: InstId, variant: &Function) -> Option<InstId> {
    let alike = |f: &Function| -> Vec<_> {
        f.insts().filter(|&it| f[it].opcode == example[inst].opcode).collect()
    };
    let place = alike(example).into_iter().rev().position(|it| it == inst)?;
    alike(variant).into_iter().rev().nth(place)
}

/// The line with each width but 1 multiplied by `to / from`, if they all come out whole.
fn rescaled(line: &str, from: u32, to: u32) -> Option<String> {
    let mut words: Vec<_> =
        line.split_inclusive(|it: char| " ()<>,".contains(it)).map(String::from).collect();
    for index in 0..words.len() {
        let word = words[index].clone();
        let (bare, end) = word.split_at(word.trim_end_matches([' ', ')', '>']).len());
        let Some((kind @ ("s" | "i"), Ok(bits @ 2..))) =
            bare.split_at_checked(1).map(|(kind, bits)| (kind, bits.parse::<u32>()))
        else {
            continue;
        };
        let bits = (bits * to).is_multiple_of(from).then(|| bits * to / from)?;
        words[index] = format!("{kind}{bits}{end}");
        if let Some(next) = words.get_mut(index + 1).filter(|_| kind == "i")
            && let Some(number) = Int::parse(bits, next, 10)
        {
            *next = number.to_string();
        }
    }
    Some(words.concat())
}
