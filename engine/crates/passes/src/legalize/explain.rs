//! What the trace and the error messages say about the legalizer's steps.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::edit::Editor;
use gisel_mir::limits;
use gisel_mir::mir::{InstId, Opcode, Traits};
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Edit, Fact, StepKind, TableAnswer};
use rustc_hash::FxHashMap;

use super::Backend;
use super::driver::Stop;
use crate::combine::Miss;
use crate::legality::{Action, Form, Query};

const SEARCH: &str =
    "Looking for these bits elsewhere built or found a value, but the artifact stays.";
const ACTIONS_REMEMBERED: usize = 32;

/// Opens the steps, and remembers which action each artifact comes from.
#[derive(Default)]
pub struct Narrator {
    /// The action that the open step is, or follows from.
    current: Option<usize>,
    /// For each instruction, the latest action that built or changed it.
    causes: Vec<Option<usize>>,
    /// The latest actions, which are those that go round in a circle if the budget runs out.
    recent: VecDeque<(Action, Opcode)>,
    /// The title and the table's answer for each query. Wording them is slow, and queries repeat.
    worded: FxHashMap<Query, (String, Arc<TableAnswer>)>,
}

impl Narrator {
    pub fn begin_action(&mut self, e: &mut Editor, backend: &Backend, id: InstId, action: Action) {
        self.recent.truncate(ACTIONS_REMEMBERED - 1);
        self.recent.push_front((action, e[id].opcode));
        if !e.is_tracing() {
            return;
        }
        let (title, answer) = match e[id].intrinsic() {
            Some(intrinsic) => (format!("{} {intrinsic}", action.name()), None),
            None => {
                let word =
                    |query: &Query| (title(query, action, e.release), answer(backend, query));
                let (title, answer) =
                    self.worded.entry(Query::about(e, &e[id])).or_insert_with_key(word).clone();
                (title, Some(answer))
            }
        };
        self.current = e.begin_step(StepKind::Legalize, Some(id), |_| title);
        e.note(|_| Fact::Summary(summary(action).into()));
        answer.into_iter().for_each(|answer| e.note(|_| Fact::Answer(answer)));
    }

    pub fn begin_artifact(&mut self, e: &mut Editor, id: InstId) {
        let title = |e: &Editor| ["look through ", e[id].opcode.name()].concat();
        if e.begin_step(StepKind::Artifact, Some(id), title).is_some() {
            let sources: Vec<_> = e[id].sources().filter_map(|reg| e.origin_def(reg)).collect();
            let cause = |id: &InstId| self.causes.get(id.index()).copied().flatten();
            self.current = sources.iter().chain([&id]).filter_map(cause).max();
            if let Some(step) = e.open_step() {
                (step.parent, step.matched) = (self.current, sources);
                step.facts.push(Fact::Summary(SEARCH.into()));
                step.matched.dedup();
            }
        }
    }

    /// A search that came to nothing is no step, unless it left something behind.
    pub fn forget_idle_search(e: &mut Editor) {
        if let Some(step) = e.open_step() {
            step.edits.retain(|edit| !matches!(edit, Edit::Reuse { .. }));
        }
    }

    /// The action that the latest edits follow from. A step without edits is none, being dropped.
    pub fn cause_of_edits(&self, e: &mut Editor) -> Option<usize> {
        e.open_step().filter(|step| !step.edits.is_empty()).and(self.current)
    }

    pub fn blame(&mut self, id: InstId, cause: Option<usize>) {
        if cause.is_some() {
            self.causes.resize(self.causes.len().max(id.index() + 1), None);
            self.causes[id.index()] = cause;
        }
    }

    /// Ends the trace with a step that says why, and gives the error.
    pub fn stop(&self, e: &mut Editor, backend: &Backend, id: InstId, stop: Stop) -> Diagnostic {
        let asked = Query::about(e, &e[id]);
        let query = asked.text(e.release);
        let action = backend.action(e, &e[id]);
        let what = match stop {
            Stop::Unable if e[id].opcode.has(Traits::UNRELEASED) => {
                "gisel does not implement legalizing an opcode that no release has"
            }
            Stop::Unable => "unable to legalize instruction",
            Stop::Unsound => "a legality chain asks for a type that its action cannot give",
            Stop::Missing if action == Action::Custom => {
                "gisel does not implement this custom action"
            }
            Stop::Missing => "gisel does not implement this action for this opcode",
            Stop::Scalable => "gisel does not implement legalizing scalable vectors",
            Stop::TooWide => "the width of a product or a shift is over the legalizer's limit",
            Stop::Budget => "the legalizer ran out of its step budget",
        };
        let why = match (stop, action) {
            (Stop::Unable, _) if e[id].intrinsic().is_some() => {
                "the target cannot select this intrinsic".into()
            }
            (Stop::Unsound, _) => {
                let rule = asked.misfit(action).unwrap_or_default();
                format!("it answers {query} with \"{action}\", but {rule}")
            }
            (Stop::Missing, Action::Custom) => {
                format!(
                    "it runs only the target's own custom code, which is not written for {query}"
                )
            }
            (Stop::TooWide, _) => format!("the limit is {} bits", limits::PRODUCT_BITS),
            (Stop::Budget, _) => {
                let names = self
                    .recent
                    .iter()
                    .map(|(action, opcode)| format!("{} {opcode}", action.name()));
                let names = Vec::from_iter(names.collect::<BTreeSet<_>>());
                format!("its last actions were: {}", names.join(", "))
            }
            (_, Action::Unsupported) => format!("no rule of the legality table covers {query}"),
            (Stop::Unable, action) => {
                format!("the table answers {query} with \"{action}\", which does not apply here")
            }
            (_, action) => format!("the table answers {query} with \"{action}\""),
        };
        e.begin_step(StepKind::Failure, Some(id), |_| format!("{what}: {query}"));
        e.note(|_| Fact::Summary(why.clone().into()));
        if e[id].intrinsic().is_none() {
            e.note(|_| Fact::Answer(answer(backend, &asked)));
        }
        let text = inst_text(e, &e[id]);
        let error = Diagnostic::error(format!("{what}: {text} (in function: {})", e.name));
        let line = backend.table.chains_for(asked.opcode).and_then(|it| it.place_of_answer(&asked));
        match line.filter(|_| matches!(stop, Stop::Unsound | Stop::Missing)) {
            Some(line) => error.about(Source::Rules).at(line).with_help(why),
            None => error.at(e[id].span).with_help(why),
        }
    }
}

/// What the table says of an instruction, and which of its lines says so.
pub fn answer_for(e: &Editor, backend: &Backend, id: InstId) -> Miss {
    let (action, lines) = backend.table.explain(&Query::about(e, &e[id]), Form::Words);
    let reason = match lines.into_iter().find(|line| line.answered) {
        Some(line) => format!("{action}, by the line: {}", line.text),
        None => format!("{action}, since no line holds"),
    };
    Miss { instruction: inst_text(e, &e[id]), reason: Some(reason) }
}

fn answer(backend: &Backend, query: &Query) -> Arc<TableAnswer> {
    let lines = backend
        .table
        .explain(query, Form::Words)
        .1
        .into_iter()
        .map(|line| (line.text, line.answered));
    Arc::new(TableAnswer { query: query.text(backend.table.release), lines: lines.collect() })
}

/// `widen G_ADD s8 to s32`
fn title(&Query { opcode, types, .. }: &Query, action: Action, release: Release) -> String {
    let (name, opcode) = (action.name(), opcode.name_in(release));
    match action.change() {
        Some((index, ty)) => format!("{name} {opcode} {} to {ty}", types[index]),
        None if types[0].is_some() => format!("{name} {opcode} {}", types[0]),
        None => format!("{name} {opcode}"),
    }
}

fn summary(action: Action) -> &'static str {
    match action {
        Action::Widen(..) => {
            "Works in a wider type, extending what goes in and truncating what comes out."
        }
        Action::Narrow(..) => "Works on narrower parts of the value, and joins the results.",
        Action::MoreElements(..) => {
            "Pads the vector with more elements, and drops them afterwards."
        }
        Action::FewerElements(..) => {
            "Works on shorter pieces of the vector, and joins the results."
        }
        Action::Bitcast(..) => "Works on the same bits as another type.",
        Action::Lower => "Rewrites the operation in terms of simpler ones.",
        Action::Libcall => "Calls a function of the run-time library.",
        Action::Custom => "Rewrites it in a way of the target's own.",
        Action::Legal | Action::Unsupported => "",
    }
}
