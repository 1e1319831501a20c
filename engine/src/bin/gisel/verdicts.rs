//! Verdicts, and runs of the interpreter, as text.

use std::fmt::Write;

use gisel::{CheckedStep, Execution, NamedValue, Verdict};

use crate::{Status, messages};

pub fn step_as_text(step: &CheckedStep) -> String {
    let CheckedStep { function, number, name, verdict, .. } = step;
    format!("{} {function} step {number} {name}\n{}", verdict.word(), details(verdict))
}

pub fn verdict_as_text(verdict: &Verdict) -> String {
    format!("{}\n{}", verdict.word(), details(verdict))
}

/// How many steps got each verdict.
#[derive(Default)]
pub struct Tally {
    proved: usize,
    tested: usize,
    pub wrong: usize,
    unjudged: usize,
    translations: usize,
}

impl Tally {
    /// Whether the exit status alone would say more than was checked.
    pub fn leaves_doubt(&self) -> bool {
        self.tested + self.unjudged > 0 || self.proved + self.wrong == 0
    }

    pub fn add(&mut self, step: &CheckedStep) {
        *match step.verdict {
            Verdict::Proved => &mut self.proved,
            Verdict::Tested { .. } => &mut self.tested,
            Verdict::Counterexample(_) => &mut self.wrong,
            Verdict::Unknown { .. } => &mut self.unjudged,
        } += 1;
        self.translations += usize::from(step.pass == "irtranslator");
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { proved, tested, wrong, unjudged, translations } = *self;
        let counts = [
            (proved, "proved"),
            (tested, "only tested"),
            (wrong, "wrong"),
            (unjudged, "not judged"),
        ];
        let parts =
            counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}"));
        let parts = parts.collect::<Vec<_>>().join(", ");
        match proved + tested + wrong + unjudged {
            0 => f.write_str("no step was taken, so nothing was checked"),
            1 => write!(f, "1 step: {parts}"),
            steps => write!(f, "{steps} steps: {parts}"),
        }?;
        if translations > 0 {
            write!(f, " ({translations} of them the translator's)")?;
        }
        Ok(())
    }
}

pub fn details(verdict: &Verdict) -> String {
    let mut text = verdict.detail().map_or(String::new(), |detail| format!("  {detail}\n"));
    if let Verdict::Counterexample(found) = verdict {
        for (heading, rows) in
            [("given", &found.inputs), ("before", &found.before), ("after", &found.after)]
        {
            for (index, row) in rows.iter().enumerate() {
                let heading = if index == 0 { heading } else { "" };
                _ = writeln!(text, "    {heading:7} {} = {}", row.name, row.value);
            }
        }
    }
    text
}

pub fn read_input(text: &str) -> Result<NamedValue, Status> {
    let (name, value) = text.split_once('=').ok_or_else(|| {
        messages::usage(&format!("'{text}' is not an input"), Some("write --interpret=%x=5"))
    })?;
    Ok(NamedValue { name: name.trim().into(), value: value.trim().into() })
}

pub fn runs_as_text(runs: &[(String, Execution)], given: &[NamedValue]) -> Result<String, Status> {
    let fields = || runs.iter().flat_map(|(_, run)| &run.inputs);
    if let Some((name, error)) = fields().find_map(|it| Some((&it.name, it.error.as_ref()?))) {
        return Err(messages::usage(&format!("{name}: {error}"), None));
    }
    let is_register = |input: &&NamedValue| input.name.starts_with(['%', '$']);
    if let Some(unread) =
        given.iter().filter(is_register).find(|input| fields().all(|it| it.name != input.name))
    {
        let help = "--interpret alone lists the registers";
        return Err(messages::usage(
            &format!("no run reads or defines {}", unread.name),
            Some(help),
        ));
    }
    let mut text = String::new();
    for (function, run) in runs {
        _ = writeln!(text, "{function} {}", run.outcome);
        let others = run.inputs.iter().filter(|input| !input.name.starts_with('%'));
        others.for_each(|input| _ = writeln!(text, "  {} = {}", input.name, input.value));
        for row in &run.values {
            let note = row.note.as_ref().map_or(String::new(), |why| format!(", because {why}"));
            _ = writeln!(text, "  {} = {}{note}", row.name, row.value);
        }
    }
    Ok(text)
}
