//! What each command does.

use std::fmt::Write;
use std::io::IsTerminal;

use gisel::{Diagnostic, Dump, FunctionSteps, Link, Report, Request};
use gisel_aarch64::pipeline::{PASSES, TRANSLATOR, declaration};
use gisel_mir::config::{Choice, Release};

use crate::command_line::{Command, CommandLine};
use crate::messages::{self, Names};
use crate::verdicts::Tally;
use crate::{Status, files, hunt, proofs, rules, table, verdicts};

/// A request, with where it came from and where its result goes.
struct Job {
    line: CommandLine,
    request: Request,
    rule_files: Vec<files::Part>,
}

fn help() -> String {
    let declarations = [&TRANSLATOR].into_iter().chain(PASSES.iter().map(|&it| declaration(it)));
    let lines: Vec<_> = declarations.map(|it| format!("  {:<44}{}", it.name, it.title)).collect();
    include_str!("help.txt").replace("{passes}", &lines.join("\n"))
}

pub fn dispatch(line: CommandLine) -> Result<Status, Status> {
    match line.command {
        Command::Help => files::write(None, &help()).map(|()| Status::Done),
        Command::Version => {
            let releases: Vec<_> = Release::VALUES.iter().map(|(_, word)| *word).collect();
            let (own, llvm) = (env!("CARGO_PKG_VERSION"), releases.join(" and "));
            let version = format!("gisel {own}, following LLVM {llvm}\n");
            files::write(None, &version).map(|()| Status::Done)
        }
        Command::Run => Job::from_files(line)?.run(),
        Command::Replay => Job::from_link(line)?.run(),
        Command::Check if line.flag("rule").is_some() => {
            let job = Job::without_input(line)?;
            job.check_rules(job.line.flag("rule").as_slice())
        }
        Command::Check if line.flag("rules").is_some() && line.operand.is_none() => {
            Job::without_input(line)?.check_rule_file()
        }
        Command::Check
            if let Some(flag) = ["type", "markdown"].iter().find(|it| line.flag(it).is_some()) =>
        {
            Err(messages::usage(
                &format!("--{flag} is for checking a rule"),
                Some("add --rule=NAME"),
            ))
        }
        Command::Check => Job::from_files(line)?.check_functions(),
        Command::Link => Job::from_files(line)?.link(),
        Command::Dumps => Job::from_files(line)?.list_dumps(),
        Command::Rules => list_rules(&line),
        Command::Table => table::print(&line),
        Command::Export => {
            let job = Job::from_files(line)?;
            job.finish(gisel::export(&job.request))
        }
        Command::Reduce => Job::from_files(line)?.reduce(),
        Command::Hunt => {
            let job = Job::without_input(line)?;
            hunt::hunt(&job.line, &job.request, |diagnostics| job.show(diagnostics))
        }
    }
}

impl Job {
    fn from_files(line: CommandLine) -> Result<Self, Status> {
        if line.operand.is_none() && std::io::stdin().is_terminal() {
            return Err(messages::usage("no input file", Some("gisel --help shows how to use it")));
        }
        let input = files::read(line.operand.as_deref().unwrap_or("-"))?;
        let mut request = Request::new(input, line.options.clone());
        let rule_files = files::join(line.values("rules"), &mut request.rules)?;
        Ok(Self { line, request, rule_files })
    }

    fn without_input(line: CommandLine) -> Result<Self, Status> {
        if let Some(file) = &line.operand {
            let help = format!("for a file of rules, write --rules {file}");
            return Err(messages::usage("this command makes its own input", Some(&help)));
        }
        let mut request = Request::new("", line.options.clone());
        let rule_files = files::join(line.values("rules"), &mut request.rules)?;
        Ok(Self { line, request, rule_files })
    }

    fn from_link(mut line: CommandLine) -> Result<Self, Status> {
        let link = match line.operand.replace("<link>".into()) {
            Some(link) if link != "-" => link,
            Some(_) => files::read("-")?,
            None => return Err(messages::usage("replay needs a link", None)),
        };
        let link = Link::decode(&link).map_err(refused)?;
        Ok(Self { line, request: link.request, rule_files: Vec::new() })
    }

    fn show(&self, diagnostics: &[Diagnostic]) -> Result<(), Status> {
        let input = self.line.operand.as_deref().unwrap_or("-");
        let rules = &self.rule_files;
        messages::show(diagnostics, &self.request, &Names { input, rules })
    }

    fn write(&self, text: &str) -> Result<Status, Status> {
        files::write(self.line.flag("o"), text).map(|()| Status::Done)
    }

    fn run(&self) -> Result<Status, Status> {
        if self.line.flag("check").is_some() {
            return self.check_steps();
        }
        if self.line.flag("interpret").is_some() {
            return self.interpret();
        }
        if let Some(rule) = self.line.flag("explain") {
            let (attempts, diagnostics) = gisel::explain(&self.request, rule);
            self.show(&diagnostics)?;
            return self.write(&rules::attempts(rule, &attempts));
        }
        if let Some(format) = self.line.flag("trace") {
            return self.trace(format);
        }
        gisel::run_and_write(&self.request, |diagnostics, pieces| {
            self.show(diagnostics)?;
            files::write_pieces(self.line.flag("o"), pieces)
        })?;
        if self.line.flag("passes").is_some() {
            messages::as_it_is(&gisel::known_bits(&self.request).output.unwrap_or_default());
        }
        Ok(Status::Done)
    }

    fn list_dumps(&self) -> Result<Status, Status> {
        let mut text = String::new();
        for Dump { number, title, is_default, .. } in gisel::dumps(&self.request.input) {
            _ = writeln!(
                text,
                "{number:4} {title}{}",
                if is_default { ", the default" } else { "" }
            );
        }
        if text.is_empty() {
            let help = "llc's -print-before-all and -print-after-all write them";
            return Err(messages::failure("gisel", "the input holds no dumps of MIR", Some(help)));
        }
        self.write(&text)
    }

    fn finish(&self, report: Report) -> Result<Status, Status> {
        self.show(&report.diagnostics)?;
        self.write(&report.output.unwrap_or_default())
    }

    fn reduce(&self) -> Result<Status, Status> {
        let [function, rule, check] =
            ["function", "rule", "check"].map(|name| self.line.flag(name));
        self.finish(gisel::reduce(&self.request, function, rule, check.is_some()))
    }

    fn trace(&self, format: &str) -> Result<Status, Status> {
        let report = gisel::trace(&self.request);
        let text = match format {
            "" | "text" => steps_as_text(&report.functions),
            "json" => format!("{:#}\n", serde_json::json!({ "functions": report.functions })),
            _ => {
                return Err(messages::usage(
                    &format!("--trace cannot be '{format}'"),
                    Some("it can be json"),
                ));
            }
        };
        let shown = self.show(&report.diagnostics);
        // The process is about to end, and a long trace has millions of lines to free.
        std::mem::forget(report);
        // The steps up to a failure explain it, but must not replace a file.
        if shown.is_ok() || self.line.flag("o").is_none_or(|path| path == "-") {
            self.write(&text)?;
        }
        shown.map(|()| Status::Done)
    }

    fn check_steps(&self) -> Result<Status, Status> {
        let is_streaming = self.line.flag("o").is_none_or(|path| path == "-");
        let (mut unwritten, mut written, mut tally) = (String::new(), Ok(()), Tally::default());
        let diagnostics = gisel::check_steps(&self.request, |step| {
            tally.add(&step);
            unwritten += &verdicts::step_as_text(&step);
            if is_streaming && written.is_ok() {
                written = files::write(None, &std::mem::take(&mut unwritten));
            }
        });
        written.and(self.show(&diagnostics))?;
        let done = self.write(&unwritten)?;
        if tally.leaves_doubt() {
            messages::note(&tally.to_string());
        }
        Ok(if tally.wrong > 0 { Status::Counterexample } else { done })
    }

    fn check_functions(&self) -> Result<Status, Status> {
        let (verdict, diagnostics) = gisel::check(&self.request);
        self.show(&diagnostics)?;
        let verdict = verdict.ok_or(Status::BadInput)?;
        let done = self.write(&verdicts::verdict_as_text(&verdict))?;
        Ok(if verdict.is_wrong() { Status::Counterexample } else { done })
    }

    fn check_rules(&self, names: &[&str]) -> Result<Status, Status> {
        let answers = proofs::check(&self.line, &self.request, names);
        let done = self.write(&answers.text)?;
        let shown = self.show(&answers.errors);
        if answers.is_wrong { Ok(Status::Counterexample) } else { shown.map(|()| done) }
    }

    fn check_rule_file(&self) -> Result<Status, Status> {
        let list = gisel::rules_in(&self.request.rules, self.request.options.llvm);
        self.show(&list.diagnostics)?;
        let names: Vec<_> =
            list.rules.iter().filter(|it| it.is_users).map(|it| &*it.name).collect();
        if names.is_empty() {
            return Err(messages::failure("gisel", "the file of rules defines none", None));
        }
        self.check_rules(&names)
    }

    fn interpret(&self) -> Result<Status, Status> {
        let inputs = self.line.values("interpret").filter(|it| !it.is_empty());
        let inputs: Vec<_> = inputs.map(verdicts::read_input).collect::<Result<_, _>>()?;
        let (runs, diagnostics) = gisel::interpret(&self.request, &inputs);
        self.show(&diagnostics)?;
        self.write(&verdicts::runs_as_text(&runs, &inputs)?)
    }

    fn link(&self) -> Result<Status, Status> {
        let mut link = Link::new(self.request.clone());
        link.function = self.line.flag("function").map(str::to_owned);
        let step = self.line.flag("step").map(str::parse).transpose();
        link.step = step.map_err(|_| messages::usage("--step needs a number", None))?;
        self.write(&format!("{}{}\n", self.line.base(), link.encode().map_err(refused)?))
    }
}

/// Lists the rules of some files, or with no file the built-in ones.
fn list_rules(line: &CommandLine) -> Result<Status, Status> {
    let (mut request, release) = (Request::default(), line.options.llvm);
    let parts = files::join(line.values("rules"), &mut request.rules)?;
    let list = gisel::rules_in(&request.rules, release);
    messages::show(&list.diagnostics, &request, &Names { input: "-", rules: &parts })?;
    let listed: Vec<_> = list.rules.iter().filter(|it| it.is_users != parts.is_empty()).collect();
    let mut text = rules::list(listed.iter().copied());
    if !parts.is_empty() {
        text += &rules::tally(&listed, &request.rules, release);
    }
    files::write(line.flag("o"), &text).map(|()| Status::Done)
}

fn refused(error: Diagnostic) -> Status {
    messages::failure("gisel", &error.message, error.help.as_deref())
}

fn steps_as_text(functions: &[FunctionSteps]) -> String {
    let mut text = String::new();
    for function in functions {
        _ = writeln!(text, "function {}", function.name);
        for pass in function.steps.chunk_by(|a, b| a.pass == b.pass) {
            _ = writeln!(text, "  {}", pass[0].pass);
            for step in pass {
                _ = writeln!(text, "    step {} {}", step.number, step.name);
                step.removed.iter().for_each(|line| _ = writeln!(text, "      - {line}"));
                step.added.iter().for_each(|line| _ = writeln!(text, "      + {line}"));
            }
        }
    }
    text
}
