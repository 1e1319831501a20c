//! What the user's rules, switches and proposals changed in the final output.

use gisel::{Options, Pass, Request};
use gisel_mir::mir::Traits;
use gisel_mir::text::body_text;
use rustc_hash::FxHashMap;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::responder::first_error;
use super::traced_run::TracedRun;
use super::{Comparison, Line, Mark, Responder, Row, RunReport, Setup, rows};

const SAME: &str = "The output is the same as with LLVM 22's defaults, for these passes and this \
    target. Switch a rule off, write one, or choose Proposals, and the difference shows here.";

impl Responder {
    pub fn compare_with_defaults(
        &mut self,
        setup: Setup,
        reach: u32,
    ) -> Result<Comparison, String> {
        let (run, mut found) = (&*self.run_of(&setup)?, Vec::new());
        let (request, name) = (as_in_llvm(run), Some(run.output.name.as_str()));
        let plain = TracedRun::new(request, name, &mut RunReport::default(), &mut found)
            .ok_or_else(|| format!("the defaults cannot run: {}", first_error(found)))?;
        let [old, new] = [&plain, run].map(|it| body_text(&it.output));
        let pairs = aligned(&old, &new);
        let mut notes = caveats(&plain, run);
        if pairs.iter().all(Pair::is_same) {
            let note = if notes.is_empty() { SAME } else { "Apart from that, no line differs." };
            notes.push(note.into());
            return Ok(Comparison { rows: Vec::new(), notes });
        }
        if pairs.iter().any(|pair| pair.is_same() && pair.old != pair.new) {
            notes.push("A line is not marked if only the numbers of its registers differ.".into());
        }
        Ok(Comparison { rows: draw(&pairs, reach), notes })
    }
}

/// The same passes and target, with nothing that LLVM 22 lacks.
fn as_in_llvm(run: &TracedRun) -> Request {
    let Options { rule_flags, cse_flags, padding, ir_poison, .. } = Options::default();
    let mut options = run.request.options.clone();
    (options.rule_flags, options.cse_flags) = (rule_flags, cse_flags);
    (options.padding, options.ir_poison) = (padding, ir_poison);
    options.rule_switches.clear();
    options.passes.retain(|&pass| pass != Pass::Cse);
    Request::new(run.request.input.replace("G_POISON", "G_IMPLICIT_DEF"), options)
}

/// What the lines alone would not tell.
fn caveats(plain: &TracedRun, run: &TracedRun) -> Vec<String> {
    let mut notes = Vec::new();
    if plain.request.input != run.request.input {
        notes.push("LLVM 22 has no G_POISON, so it is given G_IMPLICIT_DEF.".into());
    }
    let opcodes = plain.output.insts().map(|id| plain.output[id].opcode);
    let proposed = opcodes.filter(|opcode| opcode.has(Traits::PROPOSAL)).take(1);
    notes.extend(proposed.map(|it| format!("LLVM 22 has no {it}, so llc would not get this far.")));
    match (plain.failure(), run.failure()) {
        (Some(old), Some(new)) if old == new => notes.push(format!("Both runs stop: {old}.")),
        (old, new) => {
            notes.extend(old.map(|why| format!("With the defaults, the run stops: {why}.")));
            notes.extend(
                new.map(|why| format!("With your options and rules, the run stops: {why}.")),
            );
        }
    }
    notes
}

/// A line that both sides have, or one that only one has.
struct Pair<'a> {
    old: Option<&'a str>,
    new: Option<&'a str>,
}

impl Pair<'_> {
    fn is_same(&self) -> bool {
        self.old.is_some() && self.new.is_some()
    }
}

/// One more step shifts the number of every register made after it. So lines are matched without
/// their numbers, and count as the same while the numbers stand for each other one to one.
fn aligned<'a>(old: &'a str, new: &'a str) -> Vec<Pair<'a>> {
    let lines = |text| str::lines(text).map(str::trim).filter(|it| !it.is_empty()).collect();
    let [old, new]: [Vec<&str>; 2] = [old, new].map(lines);
    let [(old_shapes, old_numbers), (new_shapes, new_numbers)]: [(Vec<_>, Vec<_>); 2] =
        [&old, &new].map(|lines| lines.iter().map(|line| shape_and_numbers(line)).unzip());
    let (mut renumbering, mut pairs) = (Renumbering::default(), Vec::new());
    for operation in capture_diff_slices(Algorithm::Patience, &old_shapes, &new_shapes) {
        for change in operation.iter_changes(&old_shapes, &new_shapes) {
            let (left, right) = (change.old_index(), change.new_index());
            let pair = Pair { old: left.map(|at| old[at]), new: right.map(|at| new[at]) };
            let is_rewired = change.tag() == ChangeTag::Equal
                && left.zip(right).is_some_and(|(left, right)| {
                    !renumbering.admits(&old_numbers[left], &new_numbers[right])
                });
            match is_rewired {
                true => pairs.extend([Pair { new: None, ..pair }, Pair { old: None, ..pair }]),
                false => pairs.push(pair),
            }
        }
    }
    pairs
}

/// The line without the numbers of its unnamed registers, and those numbers.
fn shape_and_numbers(line: &str) -> (String, Vec<&str>) {
    let (mut shape, mut numbers) = (String::new(), Vec::new());
    for part in line.split_inclusive('%') {
        let digits = part.bytes().take_while(u8::is_ascii_digit).count();
        let (number, rest) = part.split_at(if shape.is_empty() { 0 } else { digits });
        numbers.extend(Some(number).filter(|number| !number.is_empty()));
        shape.push_str(rest);
    }
    (shape, numbers)
}

/// Which register of one side stands for which of the other, as far as lines have shown it.
#[derive(Default)]
struct Renumbering<'a> {
    forward: FxHashMap<&'a str, &'a str>,
    backward: FxHashMap<&'a str, &'a str>,
}

impl<'a> Renumbering<'a> {
    fn admits(&mut self, old: &[&'a str], new: &[&'a str]) -> bool {
        let mut is_consistent = true;
        for (&old, &new) in old.iter().zip(new) {
            match (self.forward.get(old), self.backward.get(new)) {
                (None, None) => {
                    self.forward.insert(old, new);
                    self.backward.insert(new, old);
                }
                (known, _) => is_consistent &= known == Some(&new),
            }
        }
        is_consistent
    }
}

fn draw(pairs: &[Pair], reach: u32) -> Vec<Row> {
    rows::fold(pairs, reach, Pair::is_same, |pair| {
        let line = |text: Option<&str>, changed| {
            let mark = if pair.is_same() { Mark::Same } else { changed };
            Some(Line { text: text?.into(), mark, ..Line::default() })
        };
        (line(pair.old, Mark::Old), line(pair.new, Mark::New))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(old: &str, new: &str) -> Vec<String> {
        let pairs = aligned(old, new).into_iter().filter(|pair| !pair.is_same());
        pairs.filter_map(|pair| Some(pair.old.or(pair.new)?.into())).collect()
    }

    #[test]
    fn a_changed_line_does_not_mark_those_that_read_it() {
        let old = "%1 = SHL %x\n%2 = NEG %1\n%3 = ADD %2, %1";
        let new = "%7 = MUL %x\n%8 = NEG %7\n%9 = ADD %8, %7";
        assert_eq!(marked(old, new), ["%1 = SHL %x", "%7 = MUL %x"]);
    }

    #[test]
    fn swapped_operands_are_a_difference() {
        let [old, new] = ["%1, %2", "%2, %1"].map(|it| format!("%1 = A\n%2 = B\n%3 = SUB {it}"));
        assert_eq!(marked(&old, &new), ["%3 = SUB %1, %2", "%3 = SUB %2, %1"]);
    }
}
