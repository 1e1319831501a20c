//! What goes into a bug report: a lit test, Markdown, or a smaller input.

use gisel::Request;
use gisel::unstable::{self, fenced};
use gisel_mir::diag::Severity;

use super::responder::{first_error, sentence, trace};
use super::traced_run::TracedRun;
use super::{Args, Export, ExportKind, Focus, Goal, Line, Mark, PROPOSALS};
use super::{Reduction, Responder, Row, RunReport, Setup};

/// GitHub takes no more characters in an issue.
const LONGEST_ISSUE: usize = 65_536;

impl Responder {
    pub fn export(
        &mut self,
        setup: Setup,
        kind: ExportKind,
        step: usize,
        link: String,
    ) -> Result<Export, String> {
        let run = self.run_of(&setup)?;
        let (request, is_ir) = (shown_alone(run), run.is_ir);
        if kind == ExportKind::LitTest {
            return lit_test(&request);
        }
        let file = LlcFile::of(&request, is_ir)?;
        let text = self.markdown(&request, step, &file, &link).unwrap_or_default();
        let note = "This is too long for a GitHub issue. Reduce the input first.";
        let notes = Vec::from_iter((text.len() > LONGEST_ISSUE).then(|| note.into()));
        Ok(Export { text, notes, file: "issue.md".into() })
    }

    pub fn reduce(&mut self, setup: Setup, goal: Goal) -> Result<Reduction, String> {
        let (Goal::Fires(step) | Goal::Wrong(step)) = &goal;
        let (run, wrong) = (self.run_of(&setup)?, matches!(goal, Goal::Wrong(_)));
        let report = gisel::reduce(&run.request, setup.function.as_deref(), Some(step), wrong);
        let input = report.output.ok_or_else(|| first_error(report.diagnostics))?;
        let (reduced, mut found) = (Setup { input, ..setup }, Vec::new());
        let rerun = trace(&reduced, &mut RunReport::default(), &mut found);
        let size = |run: &mut TracedRun| run.function_at(run.translation_steps()).insts().count();
        let after = size(&mut rerun.ok_or_else(|| first_error(found))?);
        Ok(Reduction { input: reduced.input, before: size(run), after })
    }

    /// The user's text goes only into code blocks, where Markdown leaves it alone.
    fn markdown(
        &mut self,
        request: &Request,
        step: usize,
        file: &LlcFile,
        link: &str,
    ) -> Option<String> {
        let mut parts =
            vec![format!("**Input** (`{}`)", file.name), fenced(file.language, &file.text)];
        if request.input.contains("G_POISON") && !file.text.contains("G_POISON") {
            parts.push(
                "llc has no `G_POISON`, so this file has `G_IMPLICIT_DEF` in its place.".into(),
            );
        }
        if !request.rules.trim().is_empty() {
            parts.extend([
                "**Added rules**, which llc does not have".into(),
                fenced("tablegen", &request.rules),
            ]);
        }
        let run = self.run.as_mut()?;
        if let Some(row) =
            step.checked_sub(1).and_then(|index| run.timeline(&[]).steps.into_iter().nth(index))
        {
            let (count, pass) = (run.trace.steps.len(), run.trace.pass_of(step - 1)?.name);
            let view = run.view(Focus { step, ..Focus::default() });
            let diff = format!("@@ {} @@\n{}", row.name, unified(&view.rows));
            parts.extend([
                format!("**Step {step} of {count}**, in `{pass}`"),
                fenced("diff", &diff),
            ]);
            if row.role.is_judged() {
                let judgement = self.judge(vec![step]).pop()?;
                parts.extend([
                    format!("**Verdict: {}**", judgement.verdict.word()),
                    fenced("text", &judgement.explanation),
                ]);
            } else if !view.two_sided {
                parts.push(fenced("text", &view.facts.summary.join("\n")));
            }
        }
        parts.extend([
            format!("**With LLVM {}**", request.options.llvm.number()),
            fenced("sh", &file.command),
        ]);
        let own = Args(request.options.to_args());
        let proposed = PROPOSALS.iter();
        let proposed =
            proposed.filter_map(|(option, _)| Some(format!("`{option}{}`", own.get(option)?)));
        let proposed = proposed.collect::<Vec<_>>().join(", ");
        parts.extend((!proposed.is_empty()).then(|| {
            format!("The step above was taken with {proposed}, which llc does not have.")
        }));
        parts.push(format!("[Open this step in GISel Playground](<{link}>)\n"));
        Some(parts.join("\n\n"))
    }
}

/// The request without the other functions of a MIR file. They stay if it has a module, since llc
/// crashes on a function that the module defines and that has no MIR.
fn shown_alone(run: &TracedRun) -> Request {
    let mut request = run.request.clone();
    let has_others = request.input.matches("\nbody:").nth(1).is_some() && !run.has_module();
    if has_others {
        request.input = run.print_input();
    }
    request
}

fn lit_test(request: &Request) -> Result<Export, String> {
    let gisel::Report { output, diagnostics, .. } = gisel::export(request);
    let warnings = diagnostics.iter().filter(|it| it.severity == Severity::Warning);
    let notes = warnings.cloned().map(sentence).collect();
    let text = output.ok_or_else(|| first_error(diagnostics))?;
    // llc goes by the extension. A test of the translator stays IR, and any other becomes MIR.
    let file = if text.starts_with(';') { "test.ll" } else { "test.mir" };
    Ok(Export { text, notes, file: file.into() })
}

/// The input as llc can read it, and the command that runs llc on it.
struct LlcFile {
    name: &'static str,
    language: &'static str,
    text: String,
    command: String,
}

impl LlcFile {
    fn of(request: &Request, is_ir: bool) -> Result<Self, String> {
        let (name, language) = if is_ir { ("input.ll", "llvm") } else { ("input.mir", "yaml") };
        let text = unstable::llc_input(request).map_err(first_error)?;
        let command = unstable::llc_command(request, name).map_err(first_error)?;
        Ok(Self { name, language, text, command })
    }
}

fn unified(rows: &[Row]) -> String {
    let mut text = String::new();
    let mut put = |sign, line: &str| text.extend([sign, line, "\n"]);
    let is_context =
        |line: &&Line| matches!(line.mark, Mark::Same | Mark::Matched | Mark::Root | Mark::Reused);
    for row in rows {
        match row {
            Row::Fold(_) => put("  ", "..."),
            Row::Lines(before, after) => {
                before
                    .iter()
                    .for_each(|line| put(if is_context(&line) { "  " } else { "- " }, &line.text));
                after
                    .iter()
                    .filter(|line| !is_context(line))
                    .for_each(|line| put("+ ", &line.text));
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_close_its_fence() {
        assert_eq!(super::fenced("yaml", "a\n```\nb\n"), "````yaml\na\n```\nb\n````");
    }
}
