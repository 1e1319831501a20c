//! A survey in one line, whose first word says how far the rule can be trusted.

use gisel_mir::mir::Ty;

use super::Strength;
use super::finding::Standing;
use super::survey::{Survey, Trial};
use super::typings::FreeType;
use super::words::{distinct, joined, type_list};

/// The first word speaks for every type up to this width. The rest of the line tells of wider ones.
const DECISIVE_BITS: u32 = 32;

const PARTS: [(Standing, &str); 5] = [
    (Standing::Proved, "proved for"),
    (Standing::Tested, "only tested for"),
    (Standing::Unreached, "not reached at"),
    (Standing::Unknown, "not judged at"),
    (Standing::Crashes, "some inputs would stop llc at"),
];

pub fn headline(survey: &Survey) -> (Strength, String) {
    if let Some(trial) = survey.smallest_wrong() {
        return (Strength::Counterexample, format!("counterexample for {}", label(trial)));
    }
    let types = by_type(survey);
    let list = |wanted| type_list(types.iter().filter(|it| it.1 == wanted).map(|it| it.0));
    let has = |wanted| types.iter().any(|it| it.1 == wanted);
    let first = match decisive(&types) {
        Standing::Unreached if has(Standing::Tested) => Standing::Tested,
        standing => standing,
    };
    let (strength, lead) = match first {
        Standing::Proved => (Strength::Proved, format!("proved for {}", list(first))),
        Standing::Tested => (Strength::Tested, format!("tested for {}", list(first))),
        Standing::Unknown => {
            let trial = survey.trials.iter().find(|it| it.finding.standing() == first);
            let reason = trial.map(|it| it.finding.reason()).unwrap_or_default();
            (Strength::Unknown, format!("unknown for {}: {reason}", list(first)))
        }
        Standing::Crashes => {
            (Strength::Unknown, format!("unknown: some inputs would stop llc at {}", list(first)))
        }
        _ => (Strength::Unknown, format!("unknown: not reached at {}", list(Standing::Unreached))),
    };
    let others = PARTS.iter().filter(|&&(standing, _)| standing != first && has(standing));
    let others = others.map(|&(standing, words)| format!("{words} {}", list(standing)));
    let has_bad_mixes = !has(Standing::Crashes) && survey.has(Standing::Crashes);
    let mixes = has_bad_mixes.then(|| "some mixes of types would stop llc".into());
    (strength, [lead].into_iter().chain(others).chain(mixes).collect::<Vec<_>>().join("; "))
}

/// How each main type stands, unless the rule never fires at it.
fn by_type(survey: &Survey) -> Vec<(Ty, Standing)> {
    let standing = |ty: Ty| {
        let own = || survey.trials.iter().filter(move |it| it.typing.main() == ty);
        // The table counts the mixes that were left out, and those that llc could not take.
        let counted = own().map(|it| match it.finding.standing() {
            Standing::Unreached | Standing::Crashes if it.typing.is_mixed => Standing::Idle,
            standing => standing,
        });
        match counted.max()? {
            Standing::Idle => None,
            Standing::Proved if survey.has_more_sketches => Some((ty, Standing::Tested)),
            Standing::Unreached if own().any(|it| it.finding.runs > 0) => {
                Some((ty, Standing::Tested))
            }
            standing => Some((ty, standing)),
        }
    };
    distinct(survey.trials.iter().map(|it| it.typing.main()))
        .into_iter()
        .filter_map(standing)
        .collect()
}

/// The worst among the narrow scalars, or if there are none among the narrowest types.
fn decisive(types: &[(Ty, Standing)]) -> Standing {
    let has_scalars = types.iter().any(|it| it.0.is_scalar());
    let alike = || types.iter().filter(move |it| it.0.is_scalar() || !has_scalars);
    let widest = alike().map(|it| it.0.bits()).min().unwrap_or(0).max(DECISIVE_BITS);
    let narrow = || alike().filter(move |it| it.0.bits() <= widest);
    // Code is seldom written with the narrowest types in mind, and llc's assertions say so there.
    let is_excused = |it: &&(Ty, Standing)| it.1 == Standing::Crashes && it.0.bits() < widest;
    let worst = narrow().filter(|it| !is_excused(it)).map(|it| it.1).max();
    worst.or(narrow().map(|it| it.1).max()).unwrap_or(Standing::Unreached)
}

/// "s8", or "s8, where %c is s2".
pub fn label(Trial { typing, .. }: &Trial) -> String {
    let main = typing.main();
    let is_telling = |it: &&FreeType| {
        it.ty != main && (it.is_integer || it.ty.element_bits() > 1) && !it.ty.holds_pointers()
    };
    let others = typing.free.iter().filter(is_telling);
    match joined(others.map(|it| format!("%{} is {}", it.register, it.ty))) {
        others if others.is_empty() => main.to_string(),
        others => format!("{main}, where {others}"),
    }
}
