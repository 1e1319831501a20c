//! `gisel check --rule`: its progress and its answer.

use std::io::{IsTerminal, Write as _};

use gisel::{Diagnostic, Link, Request, RuleProof};

use crate::command_line::CommandLine;
use crate::verdicts::details;

#[derive(Default)]
pub struct Answers {
    pub text: String,
    pub is_wrong: bool,
    /// A rule that cannot be checked is an error, and the others are still checked.
    pub errors: Vec<Diagnostic>,
}

pub fn check(line: &CommandLine, request: &Request, rules: &[&str]) -> Answers {
    let (types, mut answers) = (line.values("type").collect::<Vec<_>>(), Answers::default());
    for &rule in rules {
        let proof = gisel::prove_rule(request, rule, &types, |so_far| {
            let (done, planned) = so_far.progress;
            show_progress(&format!("{rule}: {done} of {planned} typings, {}", so_far.headline));
        });
        show_progress("");
        let text = proof.and_then(|proof| {
            answers.is_wrong |= proof.counterexample.is_some();
            match (line.flag("markdown"), line.flag("rule")) {
                (Some(_), _) => as_markdown(&proof, rule, line.base()).map_err(|error| vec![error]),
                (_, Some(_)) => Ok(as_text(&proof)),
                _ => Ok(format!("{rule}: {}", as_text(&proof))),
            }
        });
        match text {
            Ok(text) => answers.text += &text,
            Err(errors) => answers.errors.extend(errors),
        }
    }
    answers
}

/// One line that is rewritten, and only on a terminal.
fn show_progress(line: &str) {
    let mut stderr = std::io::stderr();
    if stderr.is_terminal() {
        _ = write!(stderr, "\r\x1b[K{line:.79}");
    }
}

fn as_text(proof: &RuleProof) -> String {
    let case = proof.counterexample.as_ref();
    let mut text = format!("{}\n", proof.headline);
    text.extend(case.map(|case| details(&case.verdict)));
    text.extend(proof.rows.iter().map(|row| format!("  {row}\n")));
    text.extend(proof.mends.iter().map(|mend| format!("  {:12} {mend}\n", "to mend it")));
    text.extend(case.map(|case| case.request.input.as_str()));
    text
}

fn as_markdown(proof: &RuleProof, rule: &str, base: &str) -> Result<String, Diagnostic> {
    let link = Link::new(proof.request.clone()).encode()?;
    Ok(proof.markdown(rule, &format!("{base}{link}")))
}
