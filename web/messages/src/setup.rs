//! What the page asks to have run. Options travel as command-line words, which never change meaning.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    pub input: String,
    pub rules: String,
    pub args: Args,
    pub function: Option<String>,
}

/// Words such as `-run-pass=legalizer`, each a whole option.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Args(pub Vec<String>);

pub struct PassInfo {
    /// llc's name for it.
    pub name: &'static str,
    pub title: &'static str,
    /// The label of its switch. The translator has none, since the input decides whether it runs.
    pub chip: &'static str,
    /// Whether it runs when no pass is named: with optimization, and at `-O0`.
    is_default: [bool; 2],
}

/// The options of the "Proposals" preset, each with its value there.
pub const PROPOSALS: [(&str, &str); 4] = [
    ("--rule-flags=", "explicit"),
    ("--cse-flags=", "intersect"),
    ("--padding=", "poison"),
    ("--ir-poison=", "poison"),
];

const RUN_PASS: &str = "-run-pass=";
const FEATURES: &str = "-mattr=";

/// In the order in which they run. The build script copies them from the engine.
pub const PASSES: &[PassInfo] = &include!(concat!(env!("OUT_DIR"), "/passes.rs"));

impl PassInfo {
    pub fn title_of(name: &str) -> &'static str {
        PASSES.iter().find(|pass| pass.name == name).map_or("", |pass| pass.title)
    }
}

impl Args {
    pub fn from_line(line: &str) -> Self {
        Self(line.split_whitespace().map(String::from).collect())
    }

    pub fn line(&self) -> String {
        self.0.join(" ")
    }

    /// `option` is spelled with its dashes, and with its `=` if it has one.
    pub fn get(&self, option: &str) -> Option<&str> {
        self.0.iter().rev().find_map(|word| word.strip_prefix(option))
    }

    /// An empty value removes the option.
    pub fn set(&mut self, option: &str, value: &str) {
        self.0.retain(|word| !word.starts_with(option));
        self.0.extend((!value.is_empty()).then(|| format!("{option}{value}")));
    }

    /// The passes that these options ask for, without the translator. The page must know them while
    /// nothing can run.
    pub fn passes(&self) -> Vec<&'static str> {
        let place = |option| PASSES.iter().position(|pass| Some(pass.name) == self.get(option));
        let after = |option| Some(place(option)? + 1);
        let start = place("-start-before=").or(after("-start-after=")).unwrap_or(0);
        let stop = place("-stop-before=").or(after("-stop-after=")).unwrap_or(PASSES.len());
        let (named, is_o0) = (self.list(RUN_PASS), self.get("-O") == Some("0"));
        let is_wanted = |pass: &&PassInfo| match named.is_empty() {
            true => pass.is_default[usize::from(is_o0)],
            false => named.contains(&pass.name) && !pass.chip.is_empty(),
        };
        PASSES[..stop].iter().skip(start).filter(is_wanted).map(|pass| pass.name).collect()
    }

    pub fn choose_passes(&mut self, names: &[&str]) {
        self.0.retain(|word| !word.starts_with("-start-") && !word.starts_with("-stop-"));
        self.set(RUN_PASS, &if names.is_empty() { "none".into() } else { names.join(",") });
    }

    /// Adds `others`, each in place of the same option. Features and rule switches add up.
    pub fn overlay(&mut self, others: &Self) {
        for word in &others.0 {
            let option = word.split_inclusive('=').next().unwrap_or(word);
            match option {
                RUN_PASS => self.choose_passes(&others.list(RUN_PASS)),
                FEATURES => {
                    let (mut features, added) = (self.list(FEATURES), others.list(FEATURES));
                    features.retain(|feature| !added.contains(feature));
                    let features = [features, added].concat().join(",");
                    self.set(FEATURES, &features);
                }
                _ if Self::is_rule_switch(word) => self.0.push(word.clone()),
                _ => {
                    let option = if word.starts_with("-O") { "-O" } else { option };
                    self.0.retain(|own| !own.starts_with(option));
                    self.0.push(word.clone());
                }
            }
        }
    }

    pub fn is_rule_switch(word: &str) -> bool {
        word.contains("-disable-rule=") || word.contains("-only-enable-rule=")
    }

    /// The items of an option that takes a list, however many times it is given.
    pub fn list(&self, option: &str) -> Vec<&str> {
        let values = self.0.iter().filter_map(|word| word.strip_prefix(option));
        values.flat_map(|value| value.split(',')).collect()
    }
}
