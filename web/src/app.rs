//! Puts the page together. This is the one place where a view is handed its parts of the state.

use std::sync::Arc;

use gisel_messages::{Args, Setup};
use gisel_state::{Chapter, Content, Panel, RunResult, Stage, Workspace};
use leptos::prelude::*;
use web_sys::FileList;

use crate::asking::answers;
use crate::store::{Actions, Store};
use crate::switches::Switches;
use crate::sync::Workers;
use crate::takeaway::Takeaways;
use crate::views::sheet::Takeaway;
use crate::views::*;
use crate::{browser, events, files};

/// What several of the views below are made from.
#[derive(Clone, Copy)]
struct App {
    store: Store,
    workers: Workers,
    act: Actions,
    content: &'static Content,
    args: Signal<Args>,
    result: Signal<Option<RunResult>>,
    is_stale: Signal<bool>,
    shown_step: Signal<usize>,
    is_presenting: RwSignal<bool>,
    takeaways: Takeaways,
    take_away: Callback<Takeaway>,
}

/// `examples` is `None` if they could not be downloaded.
pub fn page(examples: Option<Vec<Chapter>>) -> impl IntoView {
    let content: &'static Content = Box::leak(Box::new(Content::new(examples.unwrap_or_default())));
    let store = Store::start(content);
    let workers = Workers::start(store);
    let takeaways = Takeaways { store, workers, sheet: RwSignal::default() };
    let app = App {
        store,
        workers,
        act: store.actions(),
        content,
        args: store.select(|it| it.document().setup.args.clone()),
        result: store.select(|it| it.run().result.clone()),
        is_stale: store.select(|it| it.run().is_stale),
        shown_step: Memo::new(move |_| workers.shown.read().step).into(),
        is_presenting: RwSignal::new(browser::query_has("present")),
        takeaways,
        take_away: Callback::new(move |what| takeaways.start(what)),
    };
    events::listen(store, app.is_presenting);
    view! {
        {if browser::is_embedded() { app.embed() } else { app.playground() }}
        {app.hover_card()}
        <div class="toast" role="status">{store.toast}</div>
    }
}

impl App {
    fn playground(self) -> AnyView {
        let Self { store, workers, act, args, content, take_away, takeaways, .. } = self;
        let (engine, is_presenting) = (workers.engine, self.is_presenting);
        let open_files = Callback::new(move |list| files::open(list, engine, act));
        events::listen_for_files(open_files);
        let drafts = Callback::new(move |()| store.peek(Workspace::drafts));
        let course = course::Course {
            solved: Callback::new(move |()| store.peek(Workspace::solved_lessons)),
            open_lesson: Callback::new(move |list| files::open_lesson(list, engine, act)),
            act,
        };
        let masthead = masthead::Masthead {
            content,
            args,
            drafts,
            course,
            is_presenting,
            engine,
            take_away,
            act,
        };
        let dialog = sheet::Dialog {
            sheet: takeaways.sheet.into(),
            toast: store.toast.into(),
            close: Callback::new(move |()| takeaways.close_sheet()),
            take_away,
            act,
        };
        view! {
            <div class="app" class:presenting=is_presenting>
                {masthead.view()}
                <main aria-busy=self.busy()>
                    {self.alerts()}
                    {self.guide()}
                    {self.strip()}
                    <div class="panes" class:stale=self.is_stale>
                        {self.source(open_files)}
                        {self.steps()}
                        {self.detail()}
                    </div>
                    {move || is_presenting.get().then(|| presenting::controls(self.transport(), is_presenting))}
                </main>
                {dialog.view()}
            </div>
        }
        .into_any()
    }

    fn embed(self) -> AnyView {
        let (engine, shared) = (self.workers.engine, self.store.select(Workspace::shared));
        let fragment = answers(
            move || self.result.read().as_ref().map(|_| shared.get()),
            move |shared| async move { engine.write_link(shared).await?.ok() },
        );
        let link = move || format!("{}{}", browser::base_url(), fragment.read());
        view! {
            <main class="embed" aria-busy=self.busy()>
                <h1 class="unseen">"GISel Playground"</h1>
                {self.alerts()}
                {self.problems()}
                {self.detail()}
                {self.lineage()}
                <footer>
                    {self.transport()}
                    <a class="button small" href=link target="_blank" rel="noopener">"Open in the playground"</a>
                </footer>
            </main>
        }
        .into_any()
    }

    fn busy(self) -> Signal<&'static str> {
        let (is_settled, fault) =
            (self.store.select(Workspace::is_settled), self.workers.engine.fault);
        Signal::derive(move || parts::truth(!is_settled.get() && fault.read().is_none()))
    }

    fn alerts(self) -> AnyView {
        let Self { store, workers, act, take_away, .. } = self;
        alerts::Alerts {
            alert: store.select(|it| it.alert().map(String::from)),
            engine_fault: workers.engine.fault.into(),
            lacks_examples: self.content.examples.is_empty(),
            is_refused: store.select(Workspace::is_refused),
            refused_count: store.select(Workspace::refused_count),
            retry: Callback::new(move |()| workers.retry()),
            take_away,
            act,
        }
        .view()
    }

    fn guide(self) -> AnyView {
        let Self { store, workers, act, result, .. } = self;
        let guide = guide::Guide {
            content: self.content,
            at: store.select(Workspace::guide),
            result,
            is_result_current: store.select(|it| it.is_settled() && !it.run().is_stale),
            verdicts: workers.verdicts.into(),
            engine: workers.engine,
            understudy: workers.understudy,
            take_away: self.take_away,
            act,
        };
        guide.view()
    }

    fn strip(self) -> AnyView {
        let Self { store, workers, act, args, result, .. } = self;
        let (shown, verdicts) = (workers.shown.into(), workers.verdicts.into());
        let is_ir = store.select(|it| it.run().is_ir);
        strip::Strip { args, is_ir, result, shown, verdicts, act }.view()
    }

    fn lineage(self) -> AnyView {
        let Self { store, workers, act, result, .. } = self;
        let (shown, input_editor) = (workers.shown.into(), store.input_editor);
        lineage::LineagePanel { result, shown, input_editor, act }.view()
    }

    fn source(self, open_files: Callback<FileList>) -> AnyView {
        let Self { store, workers, act, args, result, .. } = self;
        let Workers { engine, reference, .. } = workers;
        let panel = store.select(|it| it.view().panel);
        let is_on_show = move |wanted| Signal::from(Memo::new(move |_| panel.get() == wanted));
        let own_rules = store.select(|it| it.run().own_rules.clone());
        let rules_and_options = store.select(|it| {
            let Setup { rules, args, .. } = &*it.document().setup;
            Arc::new(Setup { rules: rules.clone(), args: args.clone(), ..Setup::default() })
        });
        let has_switches =
            store.select(|it| matches!(it.view().panel, Panel::Rules | Panel::RuleList));
        let switches = Switches::new(rules_and_options, has_switches, engine, act);
        let checker = rule_check::RuleChecker::new(rules_and_options, workers.prover, act);
        let input = input::InputPanel {
            editor: store.input_editor,
            cursor: store.cursor.into(),
            picked: store.select(|it| it.view().picked),
            attempts: self.attempts(),
            act,
        };
        let rules = rules::RulesPanel {
            editor: store.rules_editor,
            is_on_show: is_on_show(Panel::Rules),
            is_blank: store.select(|it| it.document().setup.rules.trim().is_empty()),
            own_rules,
            result,
            is_stale: self.is_stale,
            switches,
            checker,
            hunter: hunt::Hunter { rules_and_options, worker: workers.hunter, act },
            engine,
            act,
        };
        let list = rule_list::RuleList {
            search: store.select(|it| it.view().rule_search.clone()),
            filter: store.select(|it| it.view().rule_filter),
            args,
            own_rules,
            result,
            rules_editor: store.rules_editor,
            switches,
            checker,
            engine,
            act,
        };
        let legality = legality::LegalityPanel {
            is_on_show: is_on_show(Panel::Legality),
            reference: reference.into(),
            opcode: store.select(|it| it.view().opcode.clone()),
            args,
            rules_and_options,
            rules_editor: store.rules_editor,
            result,
            engine,
            act,
        };
        let is_ir = store.select(|it| it.run().is_ir);
        let pane = source::SourcePane { panel, is_ir, own_rules, open_files, act };
        let bodies: [(_, source::Body); 4] = [
            (Panel::Input, Box::new(move || input.view())),
            (Panel::Rules, Box::new(move || rules.view())),
            (Panel::RuleList, Box::new(move || list.view())),
            (Panel::Legality, Box::new(move || legality.view())),
        ];
        pane.view(bodies, self.problems())
    }

    fn problems(self) -> AnyView {
        let Store { input_editor, rules_editor, .. } = self.store;
        let problems = self.store.select(|it| it.run().problems.clone());
        problems::Problems { problems, input_editor, rules_editor, act: self.act }.view()
    }

    fn attempts(self) -> attempts::TriedOn {
        let Self { result, is_stale, act, .. } = self;
        attempts::TriedOn { result, is_stale, engine: self.workers.engine, act }
    }

    fn steps(self) -> AnyView {
        let Self { store, act, args, result, shown_step, .. } = self;
        let verdicts = self.workers.verdicts.into();
        let has_guide = store.select(|it| it.guide().is_some());
        let list = step_list::StepList {
            result,
            shown_step,
            shown_scope: Memo::new(move |_| self.workers.shown.read().scope).into(),
            verdicts,
            document: store.select(Workspace::document_number),
            has_neighbours: Memo::new(move |_| {
                (has_guide.get(), self.workers.shown.read().lineage.is_some())
            })
            .into(),
            act,
        };
        let pane = steps::StepsPane {
            functions: store.select(|it| it.run().functions.clone()),
            function: store.select(|it| it.run().function.clone()),
            dumps: store.select(|it| it.run().dumps.clone()),
            args,
            shown_step,
            verdicts,
            act,
        };
        pane.view(list.view(), self.lineage(), self.transport())
    }

    fn transport(self) -> AnyView {
        let step = self.store.select(Workspace::step);
        steps::transport(step, self.store.select(|it| it.run().step_count()), self.act)
    }

    fn detail(self) -> AnyView {
        let Self { store, workers, act, result, shown_step, take_away, .. } = self;
        let Workers { engine, tools, .. } = workers;
        let (shown, reference) = (workers.shown.into(), workers.reference.into());
        let (stage, half) = (store.select(|it| it.view().stage), store.select(|it| it.view().half));
        let (step, picked) = (store.select(Workspace::step), store.select(|it| it.view().picked));
        let (reach, values) =
            (store.select(|it| it.view().reach), store.select(|it| it.view().values.clone()));
        let diff = move || diff::of_step(shown, picked, act);
        let graph = graph::GraphStage { result, step, half, engine };
        let rival = store.select(|it| it.view().rival);
        let versus = versus::Versus {
            result,
            is_stale: self.is_stale,
            args: self.args,
            rival,
            reach,
            tools,
            act,
        };
        let body = Callback::new(move |stage| match stage {
            Stage::Diff | Stage::Assembly => diff(),
            Stage::Graph => graph.view(false),
            Stage::Blocks => graph.view(true),
            Stage::Values => (values::inputs(shown, values, act), diff()).into_any(),
            Stage::Output => output::output(result, engine, act),
            Stage::Versus => versus.view(),
        });
        let facts = facts::FactsPanel {
            result,
            is_settled: store.select(Workspace::is_settled),
            is_ir: store.select(|it| it.run().is_ir),
            shown,
            shown_step,
            stage,
            half,
            picked,
            verdicts: workers.verdicts.into(),
            own_rules: store.select(|it| it.run().own_rules.clone()),
            rules_editor: store.rules_editor,
            attempts: self.attempts(),
            engine,
            take_away,
            act,
        };
        let pane = detail::DetailPane { result, shown, stage, half, reference, act };
        pane.view(body, Callback::new(move |()| facts.view()))
    }

    fn hover_card(self) -> AnyView {
        let Self { store, workers, is_stale, .. } = self;
        let (shown, engine) = (workers.shown.into(), workers.engine);
        hover::HoverCard { shown, is_stale, input_editor: store.input_editor, engine }.view()
    }
}
