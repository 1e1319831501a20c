//! Keeps the editors, the state and the workers in step with each other.

use std::time::Duration;

use gisel_messages::{Focus, Judgement, Outcome, Setup, Verdict};
use gisel_messages::{Severity, Source};
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::closure::Closure;

use crate::app::{App, Stage};
use crate::browser;
use crate::client::{Client, follow};

/// An edit ends a run that has taken this long, since its result is no longer wanted.
const OBSOLETE_AFTER: Duration = Duration::from_secs(4);
/// The checker waits for the user to pause this long, since it may share a core with the page.
const PAUSE_BEFORE_CHECKING: Duration = Duration::from_millis(250);
/// Copying an input of this many bytes to the worker is worth a task of its own.
const LARGE_INPUT: usize = 1 << 20;
const STEPS_PER_CHECK: usize = 8;
/// Redrawing for each batch of a long trace would get in the way of stepping.
const MILLISECONDS_BETWEEN_BADGES: f64 = 500.0;

type Inputs = Vec<(String, String)>;

pub fn start(app: App) {
    listen_to_editors(app);
    let setup = move || {
        app.engine.abandon_after(OBSOLETE_AFTER);
        Some(app.setup.get())
    };
    follow(setup, move |setup| run(app, setup));
    follow(move || focus(app), move |focus| show(app, focus));
    follow(move || app.ran.get(), move |setup| judge(app, setup));
    Effect::new(move || {
        app.input_editor.read_value().set_language(if app.is_ir.get() { "ir" } else { "mir" });
    });
}

fn listen_to_editors(app: App) {
    let on_input = move |is_new_file: bool| {
        let input = app.input_editor.read_value().text();
        if is_new_file {
            app.leave();
            app.guide.update(|guide| *guide = guide.filter(|at| at.is_lesson));
            app.wanted_step.set(1);
            follow_run_line(app, &input);
        }
        app.edit(|setup| setup.input = input);
    };
    let on_rules =
        move |_: bool| app.edit(|setup| setup.rules = app.rules_editor.read_value().text());
    let on_cursor = move |line: u32, text: String| app.cursor.set((line, text));
    let (input, rules) = (app.input_editor.get_value(), app.rules_editor.get_value());
    input.on_edit(Closure::<dyn Fn(bool)>::new(on_input).into_js_value());
    input.on_cursor(Closure::<dyn Fn(u32, String)>::new(on_cursor).into_js_value());
    rules.on_edit(Closure::<dyn Fn(bool)>::new(on_rules).into_js_value());
}

pub fn follow_run_line(app: App, input: &str) {
    // lit reads them anywhere, but tests have them at the top.
    const HEAD: usize = 1 << 16;
    let head = input[..input.floor_char_boundary(HEAD)].to_string();
    spawn_local(async move {
        let run_line = app.unless_left(app.engine.read_run_line(head)).await;
        let Some((args, note)) = run_line.flatten() else { return };
        app.say(note);
        if let Some(args) = args {
            app.edit(|setup| setup.args = args);
        }
    });
}

async fn run(app: App, setup: Setup) {
    app.is_running.set(true);
    if setup.input.len() > LARGE_INPUT {
        browser::sleep(Duration::ZERO).await;
    }
    let outcome = app.engine.run(setup.clone()).await;
    let is_latest = setup == *app.setup.read_untracked();
    app.is_running.set(!is_latest);
    let Some(Outcome { functions, function, problems, is_ir, timeline }) = outcome else {
        return app.is_stale.set(true);
    };
    app.engine.fault.set(None);
    app.is_stale.set(timeline.is_none());
    if app.is_ir.get_untracked() != is_ir {
        app.is_ir.set(is_ir);
    }
    if !functions.is_empty() {
        app.functions.set(functions);
        app.function.set(function);
    }
    if is_latest {
        app.problems.set(problems);
        mark_problems(app);
    }
    if let Some(timeline) = timeline {
        if is_latest && let Some(name) = app.sought_step.write_value().take() {
            let found = timeline.steps.iter().position(|step| step.name.contains(&name));
            app.wanted_step.set(found.map_or(timeline.steps.len(), |index| index + 1));
        }
        app.judgements.set(vec![None; timeline.steps.len()]);
        app.picked.set(None);
        app.timeline.set(timeline);
        *app.runs.write_value() += 1;
        app.ran.set(Some(setup));
    }
    if app.reference.read_untracked().opcodes.is_empty() {
        spawn_local(load_reference(app));
    }
}

fn mark_problems(app: App) {
    for (editor, source) in [(app.input_editor, Source::Input), (app.rules_editor, Source::Rules)] {
        let editor = editor.get_value();
        for problem in app.problems.read_untracked().iter().filter(|it| it.source == source) {
            let Some(place) = problem.place else { continue };
            let severity = match problem.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "info",
            };
            let help = problem.help.as_deref().unwrap_or_default();
            editor.add_problem(
                place.from,
                place.to,
                severity,
                format!("{}\n{help}", problem.message).trim_end(),
            );
        }
        editor.show_problems();
    }
}

async fn load_reference(app: App) {
    let Some(reference) = app.engine.reference().await else { return };
    let (labels, details) = reference.opcodes.iter().cloned().unzip();
    app.input_editor.read_value().set_completions(labels, details);
    let (labels, details) = reference.opcodes.iter().chain(&reference.rule_words).cloned().unzip();
    app.rules_editor.read_value().set_completions(labels, details);
    app.reference.set(reference);
}

fn focus(app: App) -> Option<(Focus, Option<Inputs>)> {
    app.ran.read().as_ref()?;
    let inputs = (app.view.get() == Stage::Values).then(|| app.values.get());
    Some((Focus { step: app.step.get(), half: app.half.get(), reach: app.reach.get() }, inputs))
}

async fn show(app: App, (focus, inputs): (Focus, Option<Inputs>)) {
    let evaluated = match inputs.and_then(|inputs| Some((inputs, app.ran.get_untracked()?))) {
        Some((inputs, setup)) => app.tools.evaluate(setup, focus, inputs).await.flatten(),
        None => None,
    };
    let view = if evaluated.is_some() { evaluated } else { app.engine.show(focus).await.flatten() };
    if let Some(view) = view {
        let lines = if app.is_stale.get_untracked() { &[][..] } else { &view.source_lines };
        app.input_editor.read_value().light(lines);
        app.shown.set(view);
    }
}

/// Judges every step, starting each batch from the one on show, until the run is replaced.
async fn judge(app: App, setup: Setup) {
    let run = app.runs.get_value();
    let (mut has_run, mut shown_at, mut last_step) = (false, 0.0, None);
    while app.runs.get_value() == run {
        let step = Some(app.step.get_untracked());
        if std::mem::replace(&mut last_step, step) != step {
            browser::sleep(PAUSE_BEFORE_CHECKING).await;
            continue;
        }
        let steps = unjudged(app);
        if steps.is_empty() {
            return app.judgements.notify();
        }
        has_run = has_run || app.checker.run(setup.clone()).await.is_some();
        let judged = if has_run { app.checker.judge(steps.clone()).await } else { None };
        if app.runs.get_value() != run {
            return;
        }
        app.judgements.update_untracked(|all| match judged {
            Some(judged) => {
                steps.iter().zip(judged).for_each(|(step, it)| all[step - 1] = Some(it))
            }
            None if has_run => {
                steps.iter().for_each(|step| all[step - 1] = Some(lost(app.checker)))
            }
            None => all.iter_mut().for_each(|it| _ = it.get_or_insert_with(|| lost(app.checker))),
        });
        if steps.contains(&app.step.get_untracked())
            || Date::now() - shown_at > MILLISECONDS_BETWEEN_BADGES
        {
            app.judgements.notify();
            shown_at = Date::now();
        }
        has_run &= app.checker.fault.write().take().is_none();
    }
}

fn unjudged(app: App) -> Vec<usize> {
    let (judgements, timeline) = (app.judgements.read_untracked(), app.timeline.read_untracked());
    let current = app.step.get_untracked().max(1);
    let order = (current..=judgements.len()).chain(1..current);
    let is_awaited =
        |step: &usize| judgements[step - 1].is_none() && timeline.steps[step - 1].role.is_judged();
    order.filter(is_awaited).take(STEPS_PER_CHECK).collect()
}

pub fn lost(worker: Client) -> Judgement {
    let reason = worker.fault.get_untracked().unwrap_or_default();
    Judgement {
        verdict: Verdict::Unknown,
        explanation: format!("The checker stopped: {reason}."),
        inputs: Vec::new(),
    }
}
