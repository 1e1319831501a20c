//! How a document is being looked at. Opening another document replaces all of it.

use gisel_messages::{Half, Pick, Rival, Settings, Setup, TypedValues};

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// It may lie past the end, while an edit shortens the run.
    pub step: usize,
    /// Part of the name of a step to go to, once the run arrives.
    pub sought: Option<String>,
    /// The pass whose whole change is on show, in place of its first step.
    pub pass: Option<String>,
    pub half: Half,
    pub rival: Rival,
    pub stage: Stage,
    pub panel: Panel,
    /// How many times the user has asked for more lines.
    pub reach: u32,
    /// The instruction whose lineage is on show. It stays while the user steps.
    pub picked: Option<Pick>,
    pub values: TypedValues,
    pub rule_search: String,
    pub rule_filter: RuleFilter,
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

/// Which rules the rule list shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleFilter {
    All,
    FiredOrOff,
    /// Those that are new, changed or gone beside the other release.
    Different,
}

/// What the right pane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Diff,
    Graph,
    Blocks,
    Values,
    Assembly,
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
const STAGES: [(Stage, &str); 7] = [
    (Stage::Diff, "diff"),
    (Stage::Graph, "graph"),
    (Stage::Blocks, "blocks"),
    (Stage::Values, "values"),
    (Stage::Assembly, "assembly"),
    (Stage::Output, "output"),
    (Stage::Versus, "switches"),
];
const RIVALS: [(Rival, &str); 2] =
    [(Rival::Defaults, "defaults"), (Rival::OtherRelease, "release")];
const FILTERS: [(RuleFilter, &str); 3] = [
    (RuleFilter::All, "all"),
    (RuleFilter::FiredOrOff, "used"),
    (RuleFilter::Different, "different"),
];
/// What precedes an input's name in the setting for its value.
const VALUE: &str = "value ";

impl Default for View {
    fn default() -> Self {
        Self {
            step: 1,
            sought: None,
            pass: None,
            half: Half::Apply,
            rival: Rival::Defaults,
            stage: Stage::Diff,
            panel: Panel::Input,
            reach: 0,
            picked: None,
            values: TypedValues::default(),
            rule_search: String::new(),
            rule_filter: RuleFilter::All,
            opcode: "G_ADD".into(),
            cursor_at: None,
        }
    }
}

impl Stage {
    /// The others are about the run as a whole.
    pub fn is_of_step(self) -> bool {
        !matches!(self, Self::Assembly | Self::Output | Self::Versus)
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
            Panel::RuleList => {
                add("search", &self.rule_search);
                add("filter", word_for(&FILTERS, self.rule_filter));
            }
            Panel::Legality => add("opcode", &self.opcode),
            Panel::Input | Panel::Rules => {}
        }
        match self.picked {
            Some(Pick::SourceLine(line)) => add("follow", &line.to_string()),
            Some(Pick::Inst { index, steps_done }) => {
                add("follow", &format!("{index}@{steps_done}"))
            }
            None => {}
        }
        if let Some(pass) = &self.pass {
            add("pass", pass);
        }
        if self.stage == Stage::Versus {
            add("versus", word_for(&RIVALS, self.rival));
        }
        if self.reach > 0 {
            add("more", &self.reach.to_string());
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
            "versus" => self.rival = named(&RIVALS, value).unwrap_or(self.rival),
            "filter" => self.rule_filter = named(&FILTERS, value).unwrap_or(self.rule_filter),
            "follow" => self.picked = pick(value),
            "pass" => self.pass = Some(value.into()),
            "more" => self.reach = value.parse::<u8>().unwrap_or(0).into(),
            "search" => self.rule_search = value.into(),
            "opcode" => self.opcode = value.into(),
            "pins" => self.values.may_pin = true,
            _ => _ = name.strip_prefix(VALUE).inspect(|name| self.set_value(name, value)),
        }
    }

    /// A new view of the steps, with the left pane as it is.
    pub(crate) fn restarted(&self) -> Self {
        let (rule_search, opcode) = (self.rule_search.clone(), self.opcode.clone());
        Self {
            panel: self.panel,
            rule_filter: self.rule_filter,
            rule_search,
            opcode,
            ..Self::default()
        }
    }

    pub(crate) fn go_to(&mut self, step: usize) {
        self.values.may_pin &= step == self.step;
        (self.step, self.sought) = (step, None);
        (self.reach, self.pass) = (0, None);
        if !self.stage.is_of_step() {
            self.stage = Stage::Diff;
        }
    }

    /// Picking what is picked already lets it go.
    pub fn toggle_pick(&mut self, pick: Option<Pick>) {
        let is_same = match (self.picked, pick) {
            (Some(Pick::Inst { index: old, .. }), Some(Pick::Inst { index, .. })) => old == index,
            (old, new) => old == new,
        };
        self.picked = pick.filter(|_| !is_same);
    }

    /// Only a diff shows a whole pass.
    pub fn choose_stage(&mut self, stage: Stage) {
        self.pass.take_if(|_| stage != Stage::Diff);
        self.stage = stage;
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
        self.rule_filter = RuleFilter::All;
    }
}

fn pick(text: &str) -> Option<Pick> {
    Some(match text.split_once('@') {
        Some((index, done)) => {
            Pick::Inst { index: index.parse().ok()?, steps_done: done.parse().ok()? }
        }
        None => Pick::SourceLine(text.parse().ok()?),
    })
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
        for pick in [Pick::SourceLine(4), Pick::Inst { index: 7, steps_done: 2 }] {
            view.toggle_pick(Some(pick));
            assert_eq!(View::with(&Setup::default(), 3, &view.settings()), view);
        }
        (view.stage, view.rival, view.reach) = (Stage::Versus, Rival::OtherRelease, 2);
        (view.pass, view.rule_filter) = (Some("legalizer".into()), RuleFilter::Different);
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
