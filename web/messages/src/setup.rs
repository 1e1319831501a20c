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

pub struct Pass {
    /// llc's name for it.
    pub name: &'static str,
    pub title: &'static str,
    /// The label of its switch. The translator has none, since the input decides whether it runs.
    pub chip: &'static str,
}

/// In the order in which they run.
pub const PASSES: [Pass; 6] = [
    Pass { name: "irtranslator", title: "IR translator", chip: "" },
    Pass { name: "cse", title: "CSE (a proposal)", chip: "CSE" },
    Pass { name: "aarch64-O0-prelegalizer-combiner", title: "O0 combiner", chip: "O0" },
    Pass { name: "aarch64-prelegalizer-combiner", title: "Prelegalizer combiner", chip: "Combine" },
    Pass { name: "legalizer", title: "Legalizer", chip: "Legalize" },
    Pass {
        name: "aarch64-postlegalizer-combiner",
        title: "Postlegalizer combiner",
        chip: "Post-combine",
    },
];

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

    pub fn choose_passes(&mut self, names: &[&str]) {
        self.0.retain(|word| !word.starts_with("-start-") && !word.starts_with("-stop-"));
        self.set("-run-pass=", &if names.is_empty() { "none".into() } else { names.join(",") });
    }

    /// The items of an option that takes a list, however many times it is given.
    pub fn list(&self, option: &str) -> Vec<&str> {
        let values = self.0.iter().filter_map(|word| word.strip_prefix(option));
        values.flat_map(|value| value.split(',')).collect()
    }
}
