//! Whether a rule that is right for values and poison is right for undef inputs too.

use gisel_check::check::Verdict;

use super::ProofRow;
use super::bench::Bench;
use super::explorer::{Stamina, explore};
use super::finding::Standing;
use super::mends::freezes;
use super::survey::{Survey, Trial};
use super::words::type_list;

/// Undef makes a claim far harder, and a fault of this kind shows at any width but the least.
const WIDTH: u32 = 4;
const MOST_INPUTS: usize = 8;

pub fn row(bench: &Bench, survey: &Survey) -> ProofRow {
    let row = |text: &str, remark: &str| ProofRow::new("undef", text, remark);
    if bench.undef_inputs {
        return row("inputs may be undef in all of the above", "");
    }
    let bench = Bench { undef_inputs: true, ..bench.clone() };
    let (trials, mut weakest) = (smallest_right(survey), Standing::Proved);
    for trial in &trials {
        let Some(specimen) = &trial.specimen else { continue };
        let ty = trial.typing.main();
        let finding =
            explore(&bench, specimen, ty.element_bits(), &mut Stamina::default(), None).finding;
        if let Some((Verdict::Counterexample(found), _)) = &finding.weakest {
            let mend = freezes(&bench, trial).map(|it| format!("; {it}, which mends it at {ty}"));
            let remark = found.explanation.clone() + &mend.unwrap_or_default();
            return row(&format!("wrong for undef inputs at {ty}"), &remark);
        }
        weakest = weakest.max(finding.standing()).max(trial.finding.standing());
    }
    match type_list(trials.iter().map(|it| it.typing.main())) {
        types if types.is_empty() => row("not tried", ""),
        types => row(
            &format!("{} for undef inputs at {types}, and not tried at others", weakest.words()),
            "",
        ),
    }
}

/// For each sketch, the trial nearest to [`WIDTH`] in which the rule held.
fn smallest_right(survey: &Survey) -> Vec<&Trial> {
    let has_held =
        |it: &&Trial| matches!(it.finding.standing(), Standing::Proved | Standing::Tested);
    let mut held: Vec<_> = survey.trials.iter().filter(has_held).collect();
    held.sort_by_key(|it| {
        let bits = it.typing.main().bits();
        (it.typing.is_mixed, bits < WIDTH, bits.abs_diff(WIDTH))
    });
    let sketch = |trial: &Trial| trial.sketch.as_ref().map(std::rc::Rc::as_ptr);
    let mut found: Vec<&Trial> = Vec::new();
    for trial in held {
        if found.len() < MOST_INPUTS && found.iter().all(|it| sketch(it) != sketch(trial)) {
            found.push(trial);
        }
    }
    found
}
