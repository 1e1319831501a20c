//! The output beside that of the defaults, or of the other release.

use gisel::{Options, Pass, Request};
use gisel_aarch64::combines::known_rules;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::partings;
use super::responder::first_error;
use super::shapes::{Renumbering, Shaped};
use super::traced_run::TracedRun;
use super::{
    Choice, Comparison, Line, Mark, Responder, Rival, Row, RunReport, Setup, rows, switches,
};

const SPELLING: &str = "A line is not marked if only the numbers of its registers or the spelling \
    of its types differ.";

/// What to call each run in a sentence: the rival, and the user's.
pub type Names = [String; 2];

impl Responder {
    pub fn compare(
        &mut self,
        setup: Setup,
        rival: Rival,
        reach: u32,
    ) -> Result<Comparison, String> {
        let (run, mut found) = (self.run_of(&setup)?, Vec::new());
        let releases = [setup.args.other_release(), setup.args.release()];
        let (request, names) = match rival {
            Rival::Defaults => {
                (as_in_llvm(run), ["the defaults", "your options and rules"].map(String::from))
            }
            Rival::OtherRelease => {
                let mut request = run.request.clone();
                request.options.llvm = releases[0];
                switches::drop_unknown(&known_rules(&request.rules, releases[0]), &mut request);
                (request, releases.map(|it| format!("LLVM {}", it.word())))
            }
        };
        let name = Some(run.output.name.as_str());
        let mut other = TracedRun::new(request, name, false, &mut RunReport::default(), &mut found)
            .ok_or_else(|| format!("it cannot run with {}: {}", names[0], first_error(found)))?;
        let [old, new] = [&other, &*run].map(|it| Shaped::lines_of(&it.output));
        let pairs = aligned(&old, &new);
        let mut notes = caveats(&other, run, rival, &names);
        let partings = partings::between(&mut other, run, &names);
        if pairs.iter().all(Pair::is_same) {
            notes.push(match rival {
                _ if !notes.is_empty() => "Apart from that, no line differs.".into(),
                _ if !partings.is_empty() => "The output is the same in the end.".into(),
                Rival::OtherRelease => {
                    format!("{} takes the same steps, and gives the same output.", names[0])
                }
                Rival::Defaults => format!(
                    "The output is the same as with LLVM {}'s defaults, for these passes and this \
                    target. Switch a rule off, write one, or choose Proposals, and the difference \
                    shows here.",
                    releases[1].word()
                ),
            });
            return Ok(Comparison { rows: Vec::new(), notes, partings });
        }
        if pairs.iter().any(|pair| pair.is_same() && pair.old != pair.new) {
            notes.push(SPELLING.into());
        }
        Ok(Comparison { rows: draw(&pairs, reach), notes, partings })
    }
}

/// The same release, passes and target, with nothing that LLVM lacks.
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
fn caveats(other: &TracedRun, run: &TracedRun, rival: Rival, names: &Names) -> Vec<String> {
    let mut notes = Vec::new();
    if other.request.input != run.request.input {
        notes.push("LLVM has no G_POISON, so it is given G_IMPLICIT_DEF.".into());
    }
    let opcodes = other.output.insts().map(|id| other.output[id].opcode);
    let mut proposed =
        opcodes.filter(|it| !it.is_in(other.config.release) && rival == Rival::Defaults);
    notes.extend(
        proposed.next().map(|it| format!("LLVM has no {it}, so llc would not get this far.")),
    );
    match [other.failure(), run.failure()] {
        [Some(old), Some(new)] if old == new => notes.push(format!("Both runs stop: {old}.")),
        failures => {
            let named = names.iter().zip(failures);
            notes.extend(
                named.filter_map(|(name, why)| {
                    Some(format!("With {name}, the run stops: {}.", why?))
                }),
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
fn aligned<'a>(old: &'a [Shaped], new: &'a [Shaped]) -> Vec<Pair<'a>> {
    let [old_shapes, new_shapes] =
        [old, new].map(|lines| lines.iter().map(|it| it.shape.as_str()).collect::<Vec<_>>());
    let (mut renumbering, mut pairs) = (Renumbering::default(), Vec::new());
    for operation in capture_diff_slices(Algorithm::Patience, &old_shapes, &new_shapes) {
        for change in operation.iter_changes(&old_shapes, &new_shapes) {
            let left = change.old_index().map(|at| &old[at]);
            let right = change.new_index().map(|at| &new[at]);
            let pair = Pair { old: left.map(|it| &*it.text), new: right.map(|it| &*it.text) };
            let is_rewired = change.tag() == ChangeTag::Equal
                && left.zip(right).is_some_and(|(left, right)| !renumbering.admits(left, right));
            match is_rewired {
                true => pairs.extend([Pair { new: None, ..pair }, Pair { old: None, ..pair }]),
                false => pairs.push(pair),
            }
        }
    }
    pairs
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
        let shaped = |line: &str| Shaped::new(line.into(), line);
        let [old, new] = [old, new].map(|text| text.lines().map(shaped).collect::<Vec<_>>());
        let pairs = aligned(&old, &new).into_iter().filter(|pair| !pair.is_same());
        pairs.filter_map(|pair| Some(pair.old.or(pair.new)?.into())).collect()
    }

    #[test]
    fn a_changed_line_does_not_mark_those_that_read_it() {
        let old = "%1 = SHL %x\n%2 = NEG %1\n%3 = ADD %2, %1";
        let new = "%7 = MUL %x\n%8 = NEG %7\n%9 = ADD %8, %7";
        assert_eq!(marked(old, new), ["%1 = SHL %x", "%7 = MUL %x"]);
    }

    #[test]
    fn the_spelling_of_a_type_is_no_difference_and_its_width_is() {
        let new = "%1:_(<2 x f32>) = A %i8\n%2:_(bf16) = B\n%3:_(i64) = C";
        let old = "%1:_(<2 x s32>) = A %i8\n%2:_(s16) = B\n%3:_(s32) = C";
        assert_eq!(marked(old, new), ["%3:_(s32) = C", "%3:_(i64) = C"]);
        assert_eq!(marked("A %i8", "A %s8").len(), 2);
    }

    #[test]
    fn swapped_operands_are_a_difference() {
        let [old, new] = ["%1, %2", "%2, %1"].map(|it| format!("%1 = A\n%2 = B\n%3 = SUB {it}"));
        assert_eq!(marked(&old, &new), ["%3 = SUB %1, %2", "%3 = SUB %2, %1"]);
    }
}
