//! The answer to "is this rule right?", as data and as text.

use std::fmt;

use gisel_check::check::Verdict;
use serde::{Deserialize, Serialize};

use crate::api::Request;

/// What is known of a rule.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleProof {
    pub strength: Strength,
    /// One line, which starts with the word for the strength and names the types that it is about.
    pub headline: String,
    /// How each type stands, worst first, and then what was varied.
    pub rows: Vec<ProofRow>,
    /// The smallest input on which a real run of the rule is wrong.
    pub counterexample: Option<RuleCase>,
    /// A request in which the rule fires: the counterexample's, if there is one.
    pub request: Request,
    /// Changes with which the rule was checked again, and had no counterexample.
    pub mends: Vec<String>,
    /// How many typings have been tried, and how many are planned so far.
    pub progress: (usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Strength {
    /// For every constant, flag and predicate, at the types that the headline names as proved.
    Proved,
    /// No counterexample was found, but some inputs of at most 32 bits were left out.
    Tested,
    Counterexample,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProofRow {
    /// "only tested", or "constants".
    pub heading: String,
    /// "s64, s128", or "every value of %c".
    pub text: String,
    /// Why, or nothing.
    pub remark: String,
}

/// One input on which a rule fired.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleCase {
    /// Its types: "s32, where %c is s8".
    pub label: String,
    /// A request that takes the step.
    pub request: Request,
    /// The weakest over all that was tried at these types.
    pub verdict: Verdict,
}

impl RuleCase {
    /// Lines that say which types these cases are about.
    pub fn coverage(cases: &[Self]) -> String {
        let labels = super::words::distinct(cases.iter().map(|case| case.label.as_str()));
        format!("types tried: {}\nNothing else was tried.", labels.join("; "))
    }
}

impl ProofRow {
    pub(super) fn new(heading: &str, text: &str, remark: &str) -> Self {
        Self { heading: heading.into(), text: text.into(), remark: remark.into() }
    }
}

impl fmt::Display for ProofRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { heading, text, remark } = self;
        let colon = if text.is_empty() || remark.is_empty() { "" } else { ": " };
        write!(f, "{heading:12} {text}{colon}{remark}")
    }
}

impl RuleProof {
    /// A comment for a review. `link` opens the rule in the playground.
    pub fn markdown(&self, rule: &str, link: &str) -> String {
        let cell = |text: &str| {
            if text.is_empty() { String::new() } else { quoted(&text.replace('|', "\\|")) }
        };
        let row = |it: &ProofRow| {
            format!("| {} | {} | {} |\n", it.heading, cell(&it.text), cell(&it.remark))
        };
        let table: String = self.rows.iter().map(row).collect();
        let mut parts = vec![format!("{}: {}", quoted(rule), quoted(&self.headline))];
        if let Some(RuleCase { request, verdict, .. }) = &self.counterexample {
            parts.extend(verdict.detail().map(|detail| fenced("text", &detail)));
            parts.push(fenced("yaml", &request.input));
        }
        parts.push(format!("| | Covers | Why |\n|---|---|---|\n{}", table.trim_end()));
        parts.extend(self.mends.iter().map(|mend| format!("To mend it: {}", quoted(mend))));
        parts.push(format!("[Open this rule in GISel Playground](<{link}>)\n"));
        parts.join("\n\n")
    }
}

/// More backticks than any run of them in `text`.
fn ticks(text: &str, least: usize) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// As code within a line, where Markdown leaves the user's names and `<2 x s32>` alone.
fn quoted(text: &str) -> String {
    let (ticks, space) = (ticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{space}{}{space}{ticks}", text.replace(['\n', '\r'], " "))
}

pub fn fenced(language: &str, text: &str) -> String {
    let fence = ticks(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}
