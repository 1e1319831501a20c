//! `gisel hunt`: its progress, its report and the inputs that it writes.

use std::fmt::Write as _;
use std::io::{IsTerminal, Write as _};
use std::path::Path;

use gisel::{Diagnostic, Fault, Findings, Pass, Request};

use crate::command_line::CommandLine;
use crate::{Status, files, messages};

const DEFAULT_COUNT: u64 = 1000;

/// `show` reports diagnostics, and fails on an error.
pub fn hunt(
    line: &CommandLine,
    request: &Request,
    show: impl Fn(&[Diagnostic]) -> Result<(), Status>,
) -> Result<Status, Status> {
    let (seed, count) = (number(line, "seed", 0)?, number(line, "count", DEFAULT_COUNT)?);
    let folder = line.flag("o").map(Path::new);
    if let Some(folder) = folder {
        std::fs::create_dir_all(folder).map_err(|error| {
            messages::failure(&folder.to_string_lossy(), &format!("cannot make it: {error}"), None)
        })?;
    }
    note_idle_patterns(request);

    let (mut progress, mut report) = (Progress::new(count), Report::new(folder));
    let findings = gisel::hunt(request, seed, count, |findings| {
        // A long hunt may be interrupted, so each input is written as soon as it is found.
        report.write_new_inputs(&findings.faults);
        progress.show(findings);
    });
    let findings = findings.map_err(|errors| show(&errors).err().unwrap_or(Status::BadInput))?;
    report.status?;
    files::write(None, &report.text(&findings))?;
    Ok(if findings.faults.is_empty() { Status::Done } else { Status::Counterexample })
}

fn number(line: &CommandLine, flag: &str, default: u64) -> Result<u64, Status> {
    let given = line.flag(flag).map_or(Ok(default), str::parse);
    given.map_err(|_| messages::usage(&format!("--{flag} needs a whole number"), None))
}

fn note_idle_patterns(request: &Request) {
    if request.rules.is_empty() || request.options.passes.contains(&Pass::InstructionSelect) {
        return;
    }
    let rules = gisel::rules_in(&request.rules, request.options.llvm).rules;
    if rules.iter().any(|it| it.is_users && it.passes[0].0 == Pass::InstructionSelect) {
        messages::note(
            "no instruction is selected in this run; --whole-pipeline tries your patterns",
        );
    }
}

/// One line that is rewritten on a terminal, and elsewhere a line for each tenth.
struct Progress {
    count: u64,
    tenths_shown: u64,
}

impl Progress {
    fn new(count: u64) -> Self {
        Self { count, tenths_shown: 0 }
    }

    fn show(&mut self, findings: &Findings) {
        let (done, count) = (findings.functions, self.count);
        let line = format!("{done} of {count} functions, {}", kinds(findings));
        let tenths = done.saturating_mul(10) / count;
        let mut stderr = std::io::stderr();
        if stderr.is_terminal() {
            _ = write!(stderr, "\r{line}{}", if done == count { "\n" } else { "" });
        } else if tenths > std::mem::replace(&mut self.tenths_shown, tenths) {
            _ = writeln!(stderr, "{line}");
        }
    }
}

struct Report<'a> {
    folder: Option<&'a Path>,
    /// The file of each fault so far.
    names: Vec<String>,
    status: Result<(), Status>,
}

impl<'a> Report<'a> {
    fn new(folder: Option<&'a Path>) -> Self {
        Self { folder, names: Vec::new(), status: Ok(()) }
    }

    fn write_new_inputs(&mut self, faults: &[Fault]) {
        for fault in &faults[self.names.len()..] {
            let name = self.unused_name(&fault.step);
            if let (Some(folder), Ok(())) = (self.folder, self.status) {
                self.status = files::write(folder.join(&name).to_str(), &with_header(fault));
            }
            self.names.push(name);
        }
    }

    /// `STEP.mir`, and then `STEP-2.mir` for another cause.
    fn unused_name(&self, step: &str) -> String {
        let stem = step.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
        let numbered = (2..).map(|number| format!("{stem}-{number}.mir"));
        let mut names = [format!("{stem}.mir")].into_iter().chain(numbered);
        names.find(|name| !self.names.contains(name)).unwrap_or_default()
    }

    fn text(&self, findings: &Findings) -> String {
        let mut text = String::new();
        for (fault, name) in findings.faults.iter().zip(&self.names) {
            let Fault { step, pass, cause, count, explanation, .. } = fault;
            let times = if *count == 1 { "once".into() } else { format!("{count} times") };
            _ = writeln!(text, "{step} in {pass}, {times}: {cause}\n  {explanation}");
            if let Some(folder) = self.folder {
                _ = writeln!(text, "  {}", folder.join(name).display());
            }
        }
        let Findings { functions, unfinished, proved, tested, unjudged, .. } = findings;
        let wrong: u64 = findings.faults.iter().map(|fault| fault.count).sum();
        _ = writeln!(text, "{functions} functions, {unfinished} of which a pass gave up on");
        _ = writeln!(
            text,
            "steps: {proved} proved, {tested} only tested, {unjudged} not judged, {wrong} wrong"
        );
        let hint = match (self.folder, findings.faults.is_empty()) {
            (None, false) => "; -o DIR writes a reduced input for each",
            _ => "",
        };
        text + &kinds(findings) + hint + "\n"
    }
}

fn kinds(findings: &Findings) -> String {
    match findings.faults.len() {
        0 => "no fault found".into(),
        1 => "1 kind of fault".into(),
        count => format!("{count} kinds of fault"),
    }
}

fn with_header(fault: &Fault) -> String {
    let Fault { step, cause, explanation, request, .. } = fault;
    let rules = if request.rules.is_empty() { "" } else { " --rules RULES" };
    let args = request.options.to_args().join(" ");
    let header = format!("{step} gives {cause}: {explanation}\ngisel {args}{rules} --check FILE");
    let comments: String = header.lines().map(|line| format!("# {line}\n")).collect();
    comments + &request.input
}
