//! The step at which two runs of one function part.

use std::ops::Range;

use gisel_mir::mir::Function;
use gisel_mir::trace::Edit;

use super::shapes::{Renumbering, Shaped};
use super::traced_run::TracedRun;
use super::versus::Names;
use super::{Parting, PassInfo};

/// The first parting and, if a pass ends alike in spite of it, the one that lasts.
pub fn between(rival: &mut TracedRun, own: &mut TracedRun, names: &Names) -> Vec<Parting> {
    let (mut partings, mut lasting, mut rival_done) = (Vec::new(), None, 0);
    for index in 0..own.trace.passes.len() {
        let (pass, steps) = (own.trace.passes[index].name, own.trace.passes[index].steps.clone());
        // The defaults have no CSE pass.
        let twin =
            rival.trace.passes.iter().find(|it| it.name == pass && it.steps.start >= rival_done);
        let rivals = twin.map_or(rival_done..rival_done, |it| it.steps.clone());
        rival_done = rivals.end;
        if lasting.is_none() {
            lasting = first_difference((rival, rivals.clone()), (own, steps.clone())).map(|at| {
                let taken = [(&*rival, &rivals), (&*own, &steps)].map(|(run, steps)| {
                    let step = run.trace.steps[steps.clone()].get(at);
                    step.map_or("the pass has ended".into(), |it| format!("it is {}", it.name))
                });
                let step = (steps.start + at + 1).min(steps.end);
                (step, describe(step, pass, names, taken))
            });
            if partings.is_empty() {
                let first = lasting.iter();
                partings.extend(first.map(|(step, it)| Parting {
                    sentence: format!("They first part {it}"),
                    step: *step,
                }));
            }
        }
        if lasting.is_some() {
            let old = Shaped::lines_of(rival.function_at(rivals.end));
            let new = Shaped::lines_of(own.function_at(steps.end));
            lasting.take_if(|_| Renumbering::default().equates(&old, &new));
        }
    }
    if let Some((step, it)) = lasting.filter(|(step, _)| *step != partings[0].step) {
        partings
            .push(Parting { sentence: format!("They meet again, and part for good {it}"), step });
    }
    partings
}

fn describe(step: usize, pass: &str, [rival, own]: &Names, [theirs, ours]: [String; 2]) -> String {
    let place = format!("at step {step} ({})", PassInfo::title_of(pass));
    match theirs == ours {
        true => format!("{place}. With both {ours}, but it does something else."),
        false => format!("{place}. With {rival} {theirs}, and with {own} {ours}."),
    }
}

type Stretch<'a> = (&'a mut TracedRun, Range<usize>);

/// How many steps of a pass do the same in both runs, unless all do.
fn first_difference((rival, theirs): Stretch, (own, ours): Stretch) -> Option<usize> {
    let mut renumbering = Renumbering::default();
    let mut is_alike = |(their, our)| renumbering.equates(&effect(rival, their), &effect(own, our));
    let alike = theirs.clone().zip(ours.clone()).take_while(|&pair| is_alike(pair)).count();
    (alike < theirs.len().max(ours.len())).then_some(alike)
}

/// The lines that a step takes away and those that it leaves, whatever it is called.
fn effect(run: &mut TracedRun, index: usize) -> Vec<Shaped> {
    let change = run.change(index + 1);
    let step = &change.steps[0];
    let edited = step.edits.iter().filter(|edit| !matches!(edit, Edit::Reuse { .. }));
    let touched = step.root.into_iter().chain(edited.filter_map(Edit::inst));
    let sides = touched.flat_map(|id| [change.before, change.after].map(|function| (function, id)));
    let line = |(function, id): (&Function, _)| match function.contains(id) {
        true => Shaped::of(function, &function[id]),
        false => Shaped::new(String::new(), ""),
    };
    sides.map(line).collect()
}
