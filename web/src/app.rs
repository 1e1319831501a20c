//! The page's state, and the changes to it that several views make.

use std::time::Duration;

use gisel_messages::{
    Args, Half, Judgement, Problem, Reference, Setup, StepRow, StepView, Timeline, Verdict,
};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser;
use crate::client::Client;
use crate::content::{Bookmark, Content, Scene};
use crate::editor::Editor;
use crate::history::Keeper;
use crate::views::Sheet;

/// A handle that is cheap to pass around and to capture.
pub type App = &'static State;

pub struct State {
    pub engine: Client,
    /// A second worker, so that checking never delays typing or stepping.
    pub checker: Client,
    /// A third, for what the user asks of the checker, so that it does not wait behind the badges.
    pub tools: Client,
    pub input_editor: StoredValue<Editor, LocalStorage>,
    pub rules_editor: StoredValue<Editor, LocalStorage>,
    pub content: Content,
    pub keeper: Keeper,

    // What is asked for.
    pub setup: RwSignal<Setup>,
    /// It may lie past the end for a moment, while an edit shortens the run.
    pub wanted_step: RwSignal<usize>,
    /// A step to go to by name, once the run arrives.
    pub sought_step: StoredValue<Option<String>>,
    pub half: RwSignal<Half>,
    pub view: RwSignal<Stage>,
    pub tab: RwSignal<Tab>,
    pub reach: RwSignal<u32>,
    pub values: RwSignal<Vec<(String, String)>>,
    pub cursor: RwSignal<(u32, String)>,
    /// An instruction of the diff, whose attempts are on show.
    pub picked: RwSignal<Option<usize>>,
    pub rule_search: RwSignal<String>,
    pub guide: RwSignal<Option<Bookmark>>,

    // What the workers answered.
    pub reference: RwSignal<Reference>,
    pub problems: RwSignal<Vec<Problem>>,
    pub functions: RwSignal<Vec<String>>,
    pub function: RwSignal<String>,
    pub is_ir: RwSignal<bool>,
    pub is_running: RwSignal<bool>,
    /// Whether what is on show belongs to an earlier text.
    pub is_stale: RwSignal<bool>,
    pub timeline: RwSignal<Timeline>,
    /// The setup that gave the timeline.
    pub ran: RwSignal<Option<Setup>>,
    /// How many timelines there have been.
    pub runs: StoredValue<u32>,
    pub step: Memo<usize>,
    pub shown: RwSignal<StepView>,
    /// The step that the engine last answered for. Views follow it, so that all change in one frame.
    pub shown_step: Memo<usize>,
    pub judgements: RwSignal<Vec<Option<Judgement>>>,

    // What is being said.
    pub alert: RwSignal<Option<String>>,
    pub toast: RwSignal<String>,
    pub sheet: RwSignal<Option<Sheet>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Input,
    Rules,
    RuleList,
    Legality,
}

/// What the right pane shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Diff,
    Graph,
    Blocks,
    Values,
    Output,
    Switches,
}

impl State {
    pub fn create(content: Content) -> App {
        let (wanted_step, timeline) = (RwSignal::new(1), RwSignal::new(Timeline::default()));
        let shown = RwSignal::new(StepView::default());
        Box::leak(Box::new(Self {
            engine: Client::new("engine_loader.js"),
            checker: Client::new("checker_loader.js"),
            tools: Client::new("checker_loader.js"),
            input_editor: StoredValue::new_local(Editor::new("Input", "mir", false)),
            rules_editor: StoredValue::new_local(Editor::new("Rules", "tablegen", false)),
            content,
            keeper: Keeper::default(),
            setup: RwSignal::default(),
            wanted_step,
            sought_step: StoredValue::default(),
            half: RwSignal::default(),
            view: RwSignal::new(Stage::Diff),
            tab: RwSignal::new(Tab::Input),
            reach: RwSignal::default(),
            values: RwSignal::default(),
            cursor: RwSignal::default(),
            picked: RwSignal::default(),
            rule_search: RwSignal::default(),
            guide: RwSignal::default(),
            reference: RwSignal::default(),
            problems: RwSignal::default(),
            functions: RwSignal::default(),
            function: RwSignal::default(),
            is_ir: RwSignal::default(),
            is_running: RwSignal::new(true),
            is_stale: RwSignal::default(),
            timeline,
            ran: RwSignal::default(),
            runs: StoredValue::default(),
            step: Memo::new(move |_| wanted_step.get().min(timeline.read().steps.len())),
            shown,
            shown_step: Memo::new(move |_| shown.read().step),
            judgements: RwSignal::default(),
            alert: RwSignal::default(),
            toast: RwSignal::default(),
            sheet: RwSignal::default(),
        }))
    }

    pub fn step_count(&self) -> usize {
        self.timeline.read().steps.len()
    }

    pub fn current_row(&self) -> Option<StepRow> {
        self.timeline.read().row(self.shown_step.get()).cloned()
    }

    /// Whether a step is of a kind that gets a verdict.
    pub fn is_judged(&self, step: usize) -> bool {
        self.timeline.read().row(step).is_some_and(|row| row.role.is_judged())
    }

    /// The verdict of each step that gets one, as far as it is known.
    pub fn verdicts(&self) -> Vec<Option<Verdict>> {
        let (timeline, judgements) = (self.timeline.read(), self.judgements.read());
        let judged =
            timeline.steps.iter().zip(judgements.iter()).filter(|(row, _)| row.role.is_judged());
        judged.map(|(_, judgement)| judgement.as_ref().map(|it| it.verdict)).collect()
    }

    pub fn judgement(&self, step: usize) -> Option<Judgement> {
        self.judgements.read().get(step.checked_sub(1)?)?.clone().filter(|_| self.is_judged(step))
    }

    pub fn go_to(&self, step: usize) {
        self.wanted_step.set(step.min(self.timeline.read_untracked().steps.len()));
        self.reach.set(0);
        self.picked.set(None);
        if matches!(self.view.get_untracked(), Stage::Output | Stage::Switches) {
            self.view.set(Stage::Diff);
        }
    }

    pub fn move_by(&self, steps: isize) {
        self.go_to(self.step.get_untracked().saturating_add_signed(steps));
    }

    /// Shows other work. The caller says where it belongs in the history.
    pub fn load(&self, mut setup: Setup, step: usize) {
        for (editor, text) in
            [(self.input_editor, &mut setup.input), (self.rules_editor, &mut setup.rules)]
        {
            // The editor has only one kind of line end, and the engine's offsets must be its own.
            if text.contains('\r') {
                *text = text.replace("\r\n", "\n").replace('\r', "\n");
            }
            editor.get_value().load(text);
        }
        self.setup.set(setup);
        self.wanted_step.set(step);
        self.sought_step.set_value(None);
        self.reach.set(0);
        self.picked.set(None);
        self.values.set(Vec::new());
    }

    /// Loads a scene's texts and flags over `base`, and shows what it names.
    pub fn stage(&self, scene: &Scene, base: Setup) {
        let Scene { input, rules, flags, .. } = scene.clone();
        let args = flags.map_or(base.args, |flags| Args::from_line(&flags));
        let (input, rules) = (input.unwrap_or(base.input), rules.unwrap_or(base.rules));
        let number = match scene.step.as_deref().unwrap_or("1") {
            "last" => Some(u32::MAX as usize),
            step => step.parse().ok(),
        };
        self.load(Setup { input, rules, args, function: None }, number.unwrap_or(1));
        self.sought_step.set_value(scene.step.clone().filter(|_| number.is_none()));
        self.half.set(if scene.half.as_deref() == Some("match") {
            Half::Match
        } else {
            Half::Apply
        });
        self.view.set(match scene.view.as_deref() {
            Some("graph") => Stage::Graph,
            Some("blocks") => Stage::Blocks,
            Some("values") => Stage::Values,
            Some("output") => Stage::Output,
            Some("switches") => Stage::Switches,
            _ => Stage::Diff,
        });
        self.tab.set(match scene.tab.as_deref() {
            Some("rules") => Tab::Rules,
            Some("rule-list") => Tab::RuleList,
            Some("legality") => Tab::Legality,
            _ => Tab::Input,
        });
        let input = self.setup.read_untracked().input.clone();
        if let Some(index) =
            scene.line.as_ref().and_then(|text| input.lines().position(|it| it.contains(text)))
        {
            self.input_editor.get_value().move_to(index as u32 + 1, 1, false);
        }
    }

    /// A change that the user made, which their draft keeps.
    pub fn edit(&'static self, change: impl FnOnce(&mut Setup)) {
        self.setup.update(change);
        self.mark_edited();
    }

    pub fn set_option(&'static self, option: &str, value: &str) {
        self.edit(|setup| setup.args.set(option, value));
    }

    pub fn say(&'static self, message: impl Into<String>) {
        let message = message.into();
        self.toast.set(message.clone());
        let clear = move || {
            if *self.toast.read_untracked() == message {
                self.toast.set(String::new());
            }
        };
        set_timeout(clear, Duration::from_secs(5));
    }

    pub fn copy(&'static self, text: String) {
        spawn_local(async move {
            let refused = "The browser would not copy. Select the text and copy it yourself.";
            self.say(if browser::copy(&text).await { "Copied." } else { refused });
        });
    }
}
