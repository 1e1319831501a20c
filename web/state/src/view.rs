//! How a document is being looked at. Opening another document replaces all of it.

use gisel_messages::{Half, Settings, Setup, TypedValues};

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// It may lie past the end, while an edit shortens the run.
    pub step: usize,
    /// Part of the name of a step to go to, once the run arrives.
    pub sought: Option<String>,
    pub half: Half,
    pub stage: Stage,
    pub panel: Panel,
    /// How many times the user has asked for more lines.
    pub reach: u32,
    /// An instruction of the diff, whose attempts are on show.
    pub picked: Option<usize>,
    pub values: TypedValues,
    pub rule_search: String,
    /// The opcode of the legality grid.
    pub opcode: String,
    /// Part of the line of the input that the cursor starts on.
    pub cursor_at: Option<String>,
}

/// What the left pane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Input,
    Rules,
    RuleList,
    Legality,
}

/// What the right pane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Diff,
    Graph,
    Blocks,
    Values,
    Output,
    Versus,
}

// Links, drafts and lessons hold these words, so none may change.
const HALVES: [(Half, &str); 2] = [(Half::Match, "match"), (Half::Apply, "apply")];
const PANELS: [(Panel, &str); 4] = [
    (Panel::Input, "input"),
    (Panel::Rules, "rules"),
    (Panel::RuleList, "rule-list"),
    (Panel::Legality, "legality"),
];
const STAGES: [(Stage, &str); 6] = [
    (Stage::Diff, "diff"),
    (Stage::Graph, "graph"),
    (Stage::Blocks, "blocks"),
    (Stage::Values, "values"),
    (Stage::Output, "output"),
    (Stage::Versus, "switches"),
];
/// What precedes an input's name in the setting for its value.
const VALUE: &str = "value ";

impl Default for View {
    fn default() -> Self {
        Self {
            step: 1,
            sought: None,
            half: Half::Apply,
            stage: Stage::Diff,
            panel: Panel::Input,
            reach: 0,
            picked: None,
            values: TypedValues::default(),
            rule_search: String::new(),
            opcode: "G_ADD".into(),
            cursor_at: None,
        }
    }
}

impl Stage {
    /// The others are about the run as a whole.
    pub fn is_of_step(self) -> bool {
        !matches!(self, Self::Output | Self::Versus)
    }
}

impl View {
    /// The view that a link or a draft holds. One with no settings opens on its rules, if any.
    pub(crate) fn with(setup: &Setup, step: usize, settings: &Settings) -> Self {
        let panel = if setup.rules.is_empty() { Panel::Input } else { Panel::Rules };
        let mut view = Self { step, panel, ..Self::default() };
        settings.iter().for_each(|(name, value)| view.set(name, value));
        view
    }

    /// All that is on show, besides the step.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::new();
        let mut add = |name: &str, value: &str| settings.push((name.into(), value.into()));
        add("view", word_for(&STAGES, self.stage));
        add("half", word_for(&HALVES, self.half));
        add("tab", word_for(&PANELS, self.panel));
        match self.panel {
            Panel::RuleList => add("search", &self.rule_search),
            Panel::Legality => add("opcode", &self.opcode),
            Panel::Input | Panel::Rules => {}
        }
        for (name, value) in &self.values.typed {
            add(&format!("{VALUE}{name}"), value);
        }
        if self.values.may_pin {
            add("pins", "on");
        }
        settings
    }

    /// A setting that only a later release knows changes nothing.
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        match name {
            "view" => self.stage = named(&STAGES, value).unwrap_or(self.stage),
            "half" => self.half = named(&HALVES, value).unwrap_or(self.half),
            "tab" => self.panel = named(&PANELS, value).unwrap_or(self.panel),
            "search" => self.rule_search = value.into(),
            "opcode" => self.opcode = value.into(),
            "pins" => self.values.may_pin = true,
            _ => _ = name.strip_prefix(VALUE).inspect(|name| self.set_value(name, value)),
        }
    }

    /// A new view of the steps, with the left pane as it is.
    pub(crate) fn restarted(&self) -> Self {
        let (rule_search, opcode) = (self.rule_search.clone(), self.opcode.clone());
        Self { panel: self.panel, rule_search, opcode, ..Self::default() }
    }

    pub(crate) fn go_to(&mut self, step: usize) {
        self.values.may_pin &= step == self.step;
        (self.step, self.sought) = (step, None);
        (self.reach, self.picked) = (0, None);
        if !self.stage.is_of_step() {
            self.stage = Stage::Diff;
        }
    }

    pub fn set_value(&mut self, name: &str, value: &str) {
        self.values.typed.retain(|(other, _)| other != name);
        self.values.typed.push((name.into(), value.into()));
    }

    /// Shows the step run on the inputs of its counterexample.
    pub fn replay(&mut self, inputs: Vec<(String, String)>) {
        self.values = TypedValues { typed: inputs, may_pin: true };
        (self.half, self.stage) = (Half::Apply, Stage::Values);
    }

    pub fn show_in_rule_list(&mut self, rule: String) {
        (self.rule_search, self.panel) = (rule, Panel::RuleList);
    }
}

fn word_for<T: PartialEq>(words: &[(T, &'static str)], value: T) -> &'static str {
    words.iter().find(|(it, _)| *it == value).map_or("", |(_, word)| word)
}

fn named<T: Copy>(words: &[(T, &str)], word: &str) -> Option<T> {
    words.iter().find(|(_, it)| *it == word).map(|(value, _)| *value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_hold_what_is_on_show() {
        let mut view = View { step: 3, ..View::default() };
        view.replay(vec![("%x".into(), "poison".into())]);
        view.show_in_rule_list("mul".into());
        view.half = Half::Match;
        assert_eq!(View::with(&Setup::default(), 3, &view.settings()), view);
    }

    #[test]
    fn a_counterexample_pins_registers_at_its_own_step_alone() {
        let mut view = View::default();
        view.replay(vec![("%a".into(), "200".into())]);
        view.go_to(1);
        assert!(view.values.may_pin);
        view.go_to(2);
        assert!(!view.values.may_pin);
    }
}
