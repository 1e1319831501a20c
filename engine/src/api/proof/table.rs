//! A survey in a few lines: how each type stands, and what was varied.

use gisel_mir::mir::{Operand, Ty};
use gisel_passes::pattern::Knowledge;

use super::ProofRow;
use super::finding::Standing;
use super::headline::label;
use super::sketch::Origin;
use super::specimen::{OperandTest, name_of};
use super::survey::{Survey, Trial};
use super::words::{counted, distinct, joined, type_list};

const MORE_SKETCHES: &str = "its code asks about more kinds of input than were tried";

/// The worst first. A type has the standing of its worst plain typing, and mixes are counted apart.
pub fn rows(survey: &Survey) -> Vec<ProofRow> {
    let (mixed, plain): (Vec<&Trial>, Vec<&Trial>) = survey
        .trials
        .iter()
        .filter(|it| !it.is_skipped_as_wrong())
        .partition(|it| it.typing.is_mixed);
    let worst = |ty: Ty| {
        let own = plain.iter().rev().filter(|it| it.typing.main() == ty);
        own.max_by_key(|it| it.finding.standing()).copied()
    };
    let worst: Vec<_> =
        distinct(plain.iter().map(|it| it.typing.main())).into_iter().filter_map(worst).collect();
    let mut rows = Vec::new();
    for standing in distinct(survey.trials.iter().map(|it| it.finding.standing())) {
        let having = |trials: &[&'_ Trial]| -> Vec<Trial> {
            trials
                .iter()
                .filter(|it| it.finding.standing() == standing)
                .map(|&it| it.clone())
                .collect()
        };
        let (plain, mixed) = (having(&worst), having(&mixed));
        // A mistake's message has the numbers of its own input, so the first stands for all.
        let key = |it: &Trial| (standing != Standing::Crashes).then(|| it.finding.reason());
        for reason in distinct(plain.iter().chain(&mixed).map(key)) {
            let [plain, mixed] = [&plain, &mixed]
                .map(|trials| trials.iter().filter(|it| key(it) == reason).collect::<Vec<_>>());
            rows.extend(row(standing, &plain, &mixed).map(|row| (standing, row)));
        }
    }
    if survey.has_more_sketches {
        rows.push((
            Standing::Unreached,
            ProofRow::new(Standing::Unreached.words(), "", MORE_SKETCHES),
        ));
    }
    rows.sort_by_key(|&(standing, _)| std::cmp::Reverse(standing));
    rows.into_iter().map(|(_, row)| row).collect()
}

fn row(standing: Standing, plain: &[&Trial], mixed: &[&Trial]) -> Option<ProofRow> {
    let mixed = if standing == Standing::Idle { &[] } else { mixed };
    let first = plain.first().or(mixed.first())?;
    let types = (!plain.is_empty()).then(|| type_list(plain.iter().map(|it| it.typing.main())));
    let mixes = (!mixed.is_empty()).then(|| {
        let count = counted(mixed.len(), "mix of types", "mixes of types");
        match plain.is_empty() && standing != Standing::Proved {
            true => format!("{count}, such as {}", label(first)),
            false => count,
        }
    });
    let types = types.into_iter().chain(mixes).collect::<Vec<_>>().join(", and ");
    Some(ProofRow::new(standing.words(), &types, &first.finding.reason()))
}

/// What a row's verdict ranges over, wherever the rule fired.
pub fn scope(survey: &Survey) -> Vec<ProofRow> {
    let fired: Vec<_> = survey.trials.iter().filter(|it| it.finding.runs > 0).collect();
    let specimens = || fired.iter().filter_map(|it| it.specimen.as_deref());
    let is_whole = fired.iter().any(|it| it.finding.is_complete());
    let every = if is_whole { "every" } else { "some" };
    let listed = |lead: &str, items: Vec<String>| match items.is_empty() {
        true => "none".into(),
        false => format!("{every} {lead} {}", joined(items)),
    };
    let constants = specimens().flat_map(|it| {
        let names = it
            .constants
            .iter()
            .filter_map(|&inst| name_of(&it.function, it.function[inst].result()));
        names.filter_map(|name| {
            Some(name.split('_').next()?.to_owned()).filter(|stem| is_plain(name, stem))
        })
    });
    let constants = distinct(constants.map(|name| format!("%{name}")));
    let flagged = distinct(
        specimens()
            .flat_map(|it| it.flags.iter().map(|flag| it.function[flag.0].opcode.to_string())),
    );
    let kinds: [(&str, OperandTest); 3] = [
        ("predicate", |it| matches!(it, Operand::Pred(_))),
        ("immediate", |it| matches!(it, Operand::Imm(_))),
        ("mask", |it| matches!(it, Operand::Mask(_))),
    ];
    let chosen = kinds.iter().filter(|kind| specimens().any(|it| it.chooses(kind.1)));
    let chosen =
        joined(chosen.map(|kind| format!("{}{}", kind.0, if is_whole { "" } else { "s" })));
    let (values, sets) = if is_whole { ("value of", "set on") } else { ("values of", "sets on") };
    let mut scope = vec![
        ProofRow::new("constants", &listed(values, constants), ""),
        ProofRow::new("flags", &listed(sets, flagged), ""),
    ];
    scope.extend(
        (!chosen.is_empty()).then(|| ProofRow::new("operands", &format!("{every} {chosen}"), "")),
    );
    let grown = fired.iter().filter_map(|it| it.sketch.as_deref()).flat_map(|it| it.grown());
    let grown = joined(distinct(grown.map(|it| it.opcode.to_string())));
    scope.extend((!grown.is_empty()).then(|| ProofRow::new("also fed by", &grown, "")));
    scope.extend(assumptions(&fired));
    scope
}

/// Whether it is the constant `stem` or a lane of it, and no part of an assumption.
fn is_plain(name: &str, stem: &str) -> bool {
    name[stem.len()..].bytes().all(|it| it == b'_' || it.is_ascii_digit())
}

fn assumptions(fired: &[&Trial]) -> Option<ProofRow> {
    let values = fired.iter().filter_map(|it| it.sketch.as_deref()).flat_map(|it| &it.values);
    let known = values.flat_map(|value| {
        let known = if let Origin::Input(known) = &value.origin { &known[..] } else { &[] };
        known.iter().map(|knowledge| match knowledge {
            Knowledge::NeverPoison => format!("%{} may be known not to be poison", value.name),
            Knowledge::NeverNan => format!("%{} may be known not to be NaN", value.name),
            Knowledge::PowerOfTwo => format!("%{} may be known to be a power of two", value.name),
            Knowledge::SignBits => format!("any sign bits of %{} may be known", value.name),
            Knowledge::KnownBits => format!("any bits of %{} may be known", value.name),
        })
    });
    let known = joined(distinct(known));
    (!known.is_empty()).then(|| ProofRow::new("assumed", &known, ""))
}
