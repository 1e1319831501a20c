//! Asks the workers about the document as it changes, and hands their answers to the state.

use std::sync::Arc;
use std::time::Duration;

use gisel_messages::{Evaluation, Focus, Reference, Release, Setup, Source, StepView, TypedValues};
use gisel_state::{RunResult, Stage, Verdicts, Workspace};
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::asking::{follow, follow_at_once};
use crate::client::Client;
use crate::module::Module;
use crate::store::Store;
use crate::{authoring, browser};

/// An edit ends a run that has taken this long, since its result is no longer wanted.
const OBSOLETE_AFTER: Duration = Duration::from_secs(4);
/// The checker waits for the user to pause this long, since it may share a core with the page.
const PAUSE_BEFORE_CHECKING: Duration = Duration::from_millis(250);
/// Copying an input of this many bytes to the worker is worth a task of its own.
const LARGE_INPUT: usize = 1 << 20;
const STEPS_PER_CHECK: usize = 8;
/// Redrawing for each batch of a long trace would get in the way of stepping.
const MILLISECONDS_BETWEEN_BADGES: f64 = 500.0;

/// The workers, and those of their answers that several views show.
#[derive(Clone, Copy)]
pub struct Workers {
    pub engine: Client,
    /// A second worker, so that checking never delays typing or stepping.
    checker: Client,
    /// A third, for what the user asks of the checker, so that it does not wait behind the badges.
    pub tools: Client,
    /// These two live only while they play an author's lesson, and while they hunt.
    pub understudy: Client,
    pub hunter: Client,
    pub prover: Client,
    pub reference: RwSignal<Reference>,
    /// The step that the engine last answered for. Views follow it, so that all change in one frame.
    pub shown: RwSignal<StepView>,
    pub verdicts: RwSignal<Verdicts>,
    /// The release that `reference` was asked for.
    reference_is_of: StoredValue<Option<Release>>,
    retry: Trigger,
    module: Module,
    store: Store,
}

impl Workers {
    pub fn start(store: Store) -> Self {
        let module = Module::new();
        let workers = Self {
            engine: Client::new(module),
            checker: Client::new(module),
            tools: Client::new(module),
            understudy: Client::new(module),
            hunter: Client::new(module),
            prover: Client::new(module),
            reference: RwSignal::default(),
            shown: RwSignal::default(),
            verdicts: RwSignal::default(),
            reference_is_of: StoredValue::default(),
            retry: Trigger::new(),
            module,
            store,
        };
        workers.follow_texts_to_read();
        workers.follow_document();
        workers.follow_result();
        workers
    }

    /// Asks again for all that a worker stopped on.
    pub fn retry(self) {
        self.retry.notify();
    }

    fn follow_texts_to_read(self) {
        let Self { store, engine, retry, .. } = self;
        let link = store.select(|it| it.awaited_link().map(String::from));
        let awaited_link = move || {
            retry.track();
            link.get()
        };
        follow(awaited_link, move |fragment| async move {
            if let Some(read) = engine.read_link(fragment.clone()).await {
                store.actions().change(|workspace| workspace.link_read(&fragment, read));
            }
        });
        let awaits_course = store.select(Workspace::awaits_course);
        follow(move || awaits_course.get().then_some(()), move |()| store.actions().fetch_course());
        let lesson = store.select(Workspace::awaited_lesson);
        follow(
            move || lesson.get(),
            move |packed| async move {
                let read = authoring::unpack(&packed).await;
                store.actions().change(|workspace| workspace.lesson_read(&packed, read));
            },
        );
        let head = store.select(|it| it.awaited_run_line().map(String::from));
        let awaited_head = move || {
            retry.track();
            head.get()
        };
        follow(awaited_head, move |head| async move {
            if let Some(read) = engine.read_run_line(head.clone()).await {
                store.update(|workspace| workspace.run_line_read(&head, read));
            }
        });
    }

    fn follow_document(self) {
        let to_run = self.store.select(Workspace::to_run);
        let question = move || {
            self.retry.track();
            to_run.get().inspect(|_| self.engine.abandon_after(OBSOLETE_AFTER))
        };
        follow_at_once(question, move |(number, setup)| self.run(number, setup));
        let is_ir = self.store.select(|it| it.run().is_ir);
        Effect::new(move || {
            let language = if is_ir.get() { "ir" } else { "mir" };
            self.store.input_editor.read_value().set_language(language);
        });
    }

    fn follow_result(self) {
        let result = self.store.select(|it| it.run().result.clone());
        let focus = self.store.select(|it| {
            let view = it.view();
            (it.focus(), (view.stage == Stage::Values).then(|| view.values.clone()))
        });
        follow_at_once(move || Some((result.get(), focus.get())), move |it| self.show(it.0, it.1));
        let to_judge = move || {
            let result = result.get();
            let timeline = result.as_ref().map(|it| it.timeline.clone());
            self.verdicts.set(Verdicts::new(timeline.unwrap_or_default()));
            result
        };
        follow(to_judge, move |result| self.judge(result));
    }

    async fn run(self, number: u32, setup: Arc<Setup>) {
        if setup.input.len() > LARGE_INPUT {
            browser::sleep(Duration::ZERO).await;
        }
        let report = self.engine.run(Setup::clone(&setup)).await;
        let release = setup.args.release();
        let has_answered = report.is_some();
        let has_steps = report.as_ref().is_some_and(|it| it.timeline.is_some());
        self.store.update(|workspace| workspace.ran(number, setup, report));
        if !has_steps {
            self.module.download_rest();
        }
        if !has_answered {
            return;
        }
        self.engine.fault.set(None);
        if self.store.peek(Workspace::is_settled) {
            let problems = self.store.peek(|it| it.run().problems.clone());
            self.store.input_editor.get_value().mark(&problems, Source::Input);
            self.store.rules_editor.get_value().mark(&problems, Source::Rules);
        }
        if !has_steps {
            self.need_reference(release);
        }
    }

    /// It is slow to make, so it is asked for after the step that the user waits for.
    fn need_reference(self, release: Release) {
        if self.reference_is_of.try_update_value(|it| it.replace(release)) != Some(Some(release)) {
            spawn_local(self.load_reference(release));
        }
    }

    async fn load_reference(self, release: Release) {
        let Some(mut reference) = self.engine.reference(release).await else {
            return self.reference_is_of.set_value(None);
        };
        let machine = std::mem::take(&mut reference.machine_opcodes);
        let opcodes = reference.opcodes.iter().chain(&machine);
        let (labels, details) = opcodes.clone().cloned().unzip();
        self.store.input_editor.read_value().set_words(labels, details);
        let (labels, details) = opcodes.chain(&reference.rule_words).cloned().unzip();
        self.store.rules_editor.read_value().set_words(labels, details);
        self.reference.set(reference);
    }

    async fn show(self, result: Option<RunResult>, (focus, values): (Focus, Option<TypedValues>)) {
        let release = result.as_ref().map(|it| it.setup.args.release());
        let view = match (result, values) {
            (None, _) => Some(StepView::default()),
            (Some(_), None) => self.engine.show(focus).await.flatten(),
            (Some(result), Some(values)) => self.evaluate(&result.setup, focus, values).await,
        };
        let Some(view) = view else { return };
        let is_stale = self.store.peek(|it| it.run().is_stale);
        if let Some(release) = release.filter(|_| !is_stale) {
            self.need_reference(release);
        }
        self.store.input_editor.read_value().light(if is_stale { &[] } else { &view.source_lines });
        self.shown.set(view);
    }

    async fn evaluate(self, setup: &Setup, focus: Focus, values: TypedValues) -> Option<StepView> {
        if let Some(view) = self.tools.evaluate(setup.clone(), focus, values).await {
            return view;
        }
        let error = Some(format!("The interpreter stopped: {}.", self.tools.last_fault()));
        let evaluation = Some(Evaluation { error, ..Evaluation::default() });
        Some(StepView { evaluation, ..self.engine.show(focus).await?? })
    }

    /// Judges every step, starting each batch from the one on show, until the run is replaced.
    async fn judge(self, result: RunResult) {
        let is_current = || self.store.peek(|it| it.run().result.as_ref() == Some(&result));
        let (mut has_run, mut drawn_at, mut last_step) = (false, 0.0, None);
        while is_current() {
            let on_show = self.store.peek(Workspace::step);
            if last_step.replace(on_show) != Some(on_show) {
                browser::sleep(PAUSE_BEFORE_CHECKING).await;
                continue;
            }
            let awaited = |most| {
                let verdicts = self.verdicts.read_untracked();
                verdicts.awaited(on_show).take(most).collect::<Vec<_>>()
            };
            let steps = awaited(STEPS_PER_CHECK);
            if steps.is_empty() {
                self.module.download_rest();
                return self.verdicts.notify();
            }
            has_run = has_run || self.checker.run(Setup::clone(&result.setup)).await.is_some();
            let judged = if has_run { self.checker.judge(steps.clone()).await } else { None };
            if !is_current() {
                return;
            }
            match judged {
                Some(judged) => self.verdicts.write_untracked().record(&steps, judged),
                None => {
                    let lost = if has_run { steps.clone() } else { awaited(usize::MAX) };
                    self.verdicts.write_untracked().give_up(&lost, &self.checker.last_fault());
                    has_run = false;
                }
            }
            if steps.contains(&on_show) || Date::now() - drawn_at > MILLISECONDS_BETWEEN_BADGES {
                self.verdicts.notify();
                drawn_at = Date::now();
            }
        }
    }
}
