//! Simple changes that make a wrong rule right. Each is offered only after it has been checked.

use std::ops::ControlFlow;

use gisel_mir::mir::{Flags, Ty};

use super::bench::{Bench, Patch};
use super::explorer::{Stamina, explore};
use super::finding::Standing;
use super::headline::headline;
use super::specimen::{Specimen, name_of};
use super::survey::{Subject, Survey, Trial};
use super::typings::Typing;
use super::words::{joined, type_list};

/// A patch that mends this many wrong trials is worth a whole survey.
const FIRST_TRIALS: usize = 4;
const SURVEYS: usize = 2;
const MOST_EXCLUDED_TYPES: usize = 3;

/// Each is a sentence without its full stop.
pub fn mends(subject: Subject, bench: &Bench, survey: &Survey) -> Vec<String> {
    let wrong: Vec<_> = survey.trials.iter().filter(|it| it.finding.is_wrong()).collect();
    let patched = |patch: &Patch| Bench { patch: patch.clone(), ..bench.clone() };
    let mut found = Vec::new();
    for patches in
        wrong.first().and_then(|it| it.specimen.as_deref()).map(patches).unwrap_or_default()
    {
        let is_promising = |patch: &Patch| {
            let sample = wrong.iter().step_by(wrong.len().div_ceil(FIRST_TRIALS));
            sample.copied().all(|trial| is_mended(&patched(patch), trial))
        };
        let mut promising = patches.into_iter().filter(is_promising).take(SURVEYS);
        found.extend(promising.find_map(|patch| {
            let survey = Survey::of(subject, &patched(&patch), &mut stop_if_wrong);
            offer(&describe(&patch), &survey)
        }));
    }
    found.extend(exclusion(survey));
    found
}

/// The least freezing that mends a trial that is wrong for undef inputs.
pub fn freezes(bench: &Bench, trial: &Trial) -> Option<String> {
    let mends = |patch: &Patch| is_mended(&Bench { patch: patch.clone(), ..bench.clone() }, trial);
    freezings(trial.specimen.as_deref()?).into_iter().find(mends).as_ref().map(describe)
}

pub fn stop_if_wrong(survey: &Survey) -> ControlFlow<()> {
    if survey.has(Standing::Wrong) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

fn is_mended(bench: &Bench, Trial { specimen, typing, .. }: &Trial) -> bool {
    specimen.as_ref().is_some_and(|specimen| {
        let width = typing.main().element_bits();
        let finding = explore(bench, specimen, width, &mut Stamina::default(), None).finding;
        matches!(finding.standing(), Standing::Proved | Standing::Tested)
    })
}

fn offer(change: &str, survey: &Survey) -> Option<String> {
    let is_doubtful = |it: &Trial| {
        matches!(it.finding.standing(), Standing::Wrong | Standing::Unknown)
            || it.is_skipped_as_wrong()
    };
    let is_right = survey.has_fired() && !survey.trials.iter().any(is_doubtful);
    is_right.then(|| format!("{change}: it is then {}", headline(survey).1))
}

/// The kinds of patch, each with its least first.
fn patches(specimen: &Specimen) -> Vec<Vec<Patch>> {
    let function = &specimen.function;
    let single = Flags::MAKES_POISON | Flags::FAST_MATH;
    let sets = [Flags::WRAP, Flags::NNAN | Flags::NINF, Flags::FAST_MATH, single];
    let dropping = single.iter().chain(sets).map(|dropped| Patch { dropped, ..Patch::default() });
    let requiring = specimen.flags.iter().filter_map(|&(inst, flag)| {
        let name = name_of(function, function[inst].result())?;
        Some(Patch { required: Some((name.into(), flag)), ..Patch::default() })
    });
    vec![dropping.collect(), freezings(specimen), requiring.collect()]
}

fn freezings(specimen: &Specimen) -> Vec<Patch> {
    let names = specimen.inputs.iter().filter_map(|&reg| name_of(&specimen.function, reg));
    let names: Vec<_> = names.map(str::to_owned).collect();
    let pairs = (0..names.len()).flat_map(|last| (0..last).map(move |first| [first, last]));
    let pairs = pairs.map(|pair| pair.map(|it| names[it].clone()).to_vec());
    let sets = names.iter().map(|name| vec![name.clone()]).chain(pairs).chain([names.clone()]);
    sets.map(|frozen| Patch { frozen, ..Patch::default() }).collect()
}

fn describe(Patch { dropped, frozen, required }: &Patch) -> String {
    match required {
        Some((name, flag)) => format!("match only where %{name} has {flag}"),
        None if dropped.is_empty() => {
            format!("freeze {}", joined(frozen.iter().map(|name| format!("%{name}"))))
        }
        None if dropped.contains(Flags::FAST_MATH | Flags::WRAP) => {
            "give what it builds no flags".into()
        }
        None => {
            format!("drop {} from what it builds", joined(dropped.mir_names().map(String::from)))
        }
    }
}

/// What to leave out, in words and as a test of a typing.
type Exclusion = (String, Box<dyn Fn(&Typing) -> bool>);

/// The survey has already checked the types that would be left.
fn exclusion(survey: &Survey) -> Option<String> {
    let wrong = || survey.trials.iter().filter(|it| it.finding.is_wrong());
    let all =
        exclusions(wrong().filter(|it| !it.typing.is_mixed).map(|it| it.typing.main()).collect());
    let pairs = (0..all.len()).flat_map(|last| (0..last).map(move |first| vec![first, last]));
    (0..all.len()).map(|it| vec![it]).chain(pairs).find_map(|picked| {
        let is_left = |trial: &&Trial| !picked.iter().any(|&it| all[it].1(&trial.typing));
        let trials = survey.trials.iter().filter(is_left).cloned().collect();
        let change = format!("exclude {}", joined(picked.iter().map(|&it| all[it].0.clone())));
        offer(&change, &Survey { trials, ..*survey })
    })
}

fn exclusions(mut wrong: Vec<Ty>) -> Vec<Exclusion> {
    fn integers(typing: &Typing) -> impl Iterator<Item = u32> {
        typing.free.iter().filter(|it| it.is_integer).map(|it| it.ty.element_bits())
    }
    let has =
        |test: fn(Ty) -> bool| move |typing: &Typing| typing.free.iter().any(|it| test(it.ty));
    let named = |words: &str, test: Box<dyn Fn(&Typing) -> bool>| (words.to_owned(), test);
    let is_odd = |it: &Typing| !it.main().element_bits().is_power_of_two();
    let is_narrower = |it: &Typing| integers(it).any(|bits| bits < it.main().element_bits());
    let differs = |it: &Typing| integers(it).any(|bits| bits != it.main().element_bits());
    let is_wide_condition = |typing: &Typing| {
        typing.is_mixed && typing.free.iter().any(|it| it.is_condition && it.ty.element_bits() > 1)
    };
    let mut all = vec![
        named("vectors", Box::new(has(Ty::is_vector))),
        named("pointers", Box::new(has(Ty::holds_pointers))),
        named("widths that are no power of two", Box::new(is_odd)),
        named("conditions of more than one bit", Box::new(is_wide_condition)),
        named("operands narrower than the result", Box::new(is_narrower)),
        named("operands of unlike widths", Box::new(differs)),
    ];
    wrong.sort_by_key(|it| (it.lanes(), it.bits()));
    wrong.dedup();
    if (1..=MOST_EXCLUDED_TYPES).contains(&wrong.len()) {
        let words = type_list(wrong.iter().copied());
        let place = if wrong.iter().all(|it| it.is_scalar()) { 0 } else { 2 };
        all.insert(place, (words, Box::new(move |it| wrong.contains(&it.main()))));
    }
    all
}
