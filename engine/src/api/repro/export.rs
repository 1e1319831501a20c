//! A run as a lit test, or as a command, for a packaged llc.

use gisel_aarch64::pipeline::{self, PASSES, TRANSLATOR, declaration};
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::Opcode;
use gisel_mir::text::{MirFile, Tidied, llvm};
use gisel_passes::pass::When;

use super::as_mir;
use super::check_lines::{check_lines, unused_prefix};
use super::standalone::print_standalone;
use crate::api::{Options, Pass, Report, Request, RuleSwitch, Session, run};

/// A lit test with RUN and CHECK lines, as the report's output. If the run needs something that
/// its release lacks, the test says so, and so does a warning.
pub fn export(request: &Request) -> Report {
    test(request).unwrap_or_else(|diagnostics| Report { diagnostics, ..Report::default() })
}

/// The shell command with which llc does this run on `file`. Rules are given by number, since a
/// release build of llc takes no names.
///
/// # Errors
/// If the request is not sound.
pub fn llc_command(request: &Request, file: &str) -> Result<String, Vec<Diagnostic>> {
    let (source, mut found) = (Tidied::new(&request.input), Vec::new());
    let session = Session::open(request, &source, &mut found).ok_or(found)?;
    let mut options = of_llvm(&request.options);
    options.passes.retain(|&pass| !is_proposed(pass));
    options.rule_switches = numbered_switches(&session);
    (options.undef_inputs, options.for_llc, options.skip_ir_passes) = (false, false, false);
    // The release is that of the llc which is called.
    (options.llvm, options.dump) = Default::default();
    if options.triple.is_empty() && !source.text.contains("target triple") {
        options.triple = "aarch64".into();
    }
    let range = range_of(&options);
    options.whole_pipeline = false;
    let args = options.to_args();
    if args.iter().any(|arg| arg.contains(char::is_control)) {
        return Err(vec![
            Diagnostic::error("an option holds a control character").about(Source::Options),
        ]);
    }
    let line = |wanted: &dyn Fn(&str) -> bool| {
        args.iter().filter(|arg| wanted(arg)).map(|arg| quoted(arg)).collect::<Vec<_>>().join(" ")
    };
    let cut = |first: &str, last: Pass| {
        let (flags, last) = (line(&|arg| !arg.starts_with("-run-pass")), last.name());
        format!("{flags} -global-isel -start-before={first} -stop-after={last}")
    };
    let passes = range.map_or_else(|| line(&|_| true), |(first, last)| cut(first.name(), last));
    if !session.is_ir() {
        return Ok(format!("llc {passes} {file} -o -"));
    }
    if let Some((_, last)) = range.filter(|it| it.0 == pipeline::whole(options.opt_level)[0]) {
        return Ok(format!("llc {} {file} -o -", cut(TRANSLATOR.name, last)));
    }
    let target = line(&|arg| !arg.starts_with("-run-pass") && !arg.starts_with("--aarch64"));
    let translator = TRANSLATOR.name;
    let translate = format!(
        "llc {target} -global-isel -start-before={translator} -stop-after={translator} {file} -o -"
    );
    // The passes need not be a range of its pipeline.
    Ok(if options.passes.is_empty() {
        translate
    } else {
        format!("{translate} | llc -x mir {passes} -o -")
    })
}

/// The input as the file that [`llc_command`] takes: tidied, whole, and without proposed opcodes.
///
/// # Errors
/// If the input cannot be read.
#[cfg(feature = "page")]
pub fn llc_input(request: &Request) -> Result<String, Vec<Diagnostic>> {
    let source = Tidied::new(&request.input);
    if llvm::is_ir(&source.text) {
        return Ok(source.text.into_owned());
    }
    let mut printing = with_module(as_mir(request)?);
    printing.options.passes.clear();
    (printing.options.for_llc, printing.options.simplify_mir) = (true, true);
    let report = run(&printing);
    report.output.ok_or(report.diagnostics)
}

/// The first and the last of the passes, if they are to run as a stretch of llc's pipeline, and can.
fn range_of(options: &Options) -> Option<(Pass, Pass)> {
    let passes: Vec<_> = options.passes.iter().copied().filter(|&it| !is_proposed(it)).collect();
    let ends = (*passes.first()?, *passes.last()?);
    let is_range = pipeline::whole(options.opt_level).windows(passes.len()).any(|it| it == passes);
    (options.whole_pipeline && is_range).then_some(ends)
}

fn is_proposed(pass: Pass) -> bool {
    declaration(pass).when == When::Proposed
}

/// The options without the proposals.
fn of_llvm(options: &Options) -> Options {
    let Options { rule_flags, cse_flags, padding, ir_poison, .. } = Options::default();
    Options { rule_flags, cse_flags, padding, ir_poison, ..options.clone() }
}

fn numbered_switches(session: &Session) -> Vec<RuleSwitch> {
    let mut switches = Vec::new();
    for (pass, selection) in &session.combiners {
        let (off, on) = selection.numbers();
        let switch = |rule: String, enabled| RuleSwitch { pass: *pass, rule, enabled };
        let is_only = on.len() < off.len();
        switches.extend(is_only.then(|| switch("*".into(), false)));
        switches.extend(
            if is_only { on } else { off }.iter().map(|number| switch(number.to_string(), is_only)),
        );
    }
    switches
}

fn quoted(arg: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=+,.".contains(c);
    if arg.chars().all(is_plain) { arg.into() } else { format!("'{}'", arg.replace('\'', r"'\''")) }
}

fn test(request: &Request) -> Result<Report, Vec<Diagnostic>> {
    let source = Tidied::new(&request.input);
    let is_translation = llvm::is_ir(&source.text) && request.options.passes.is_empty();
    let mut request = if is_translation { request.clone() } else { with_module(as_mir(request)?) };
    let report = run(&Request {
        options: Options { keep_going: true, ..request.options.clone() },
        ..request.clone()
    });
    let output = report.output.ok_or(report.diagnostics)?;
    request.options.keep_going |= output.contains("\nfailedISel:");

    let (mut checks, prefix) = (Vec::new(), unused_prefix(&output));
    Session::each(&request, false, |session, _, outcome| {
        let mut printed = String::new();
        session.print(&mut printed, &outcome.function, &outcome.envelope);
        checks.push(check_lines(&outcome.function, &printed, &prefix, !is_translation));
    });
    let comment = if is_translation { ";" } else { "#" };
    // lit expands `%` even in quotes, and after END it reads no RUN line in the user's text.
    let command = llc_command(&request, "\n")?.replace('%', "%%").replace('\n', "%s");
    let choice =
        if prefix == "CHECK" { String::new() } else { format!(" --check-prefix={prefix}") };
    let mut text = format!("{comment} RUN: {command} | FileCheck %s{choice}\n{comment} END.\n");
    let llvm = request.options.llvm.number();
    let caveat = lacking(&request, &output)
        .map(|what| format!("llc-{llvm} will not pass this test: it lacks {what}"));
    text.extend(caveat.iter().map(|caveat| format!("{comment} NOTE: {caveat}.\n")));
    if is_translation {
        let code = source.text.lines().filter(|line| !line.trim_start().starts_with(';'));
        text.extend(
            code.chain(checks.iter().flatten().map(String::as_str)).flat_map(|line| [line, "\n"]),
        );
    } else {
        let mut checks = checks.into_iter();
        for line in request.input.lines() {
            text.extend([line.trim_end(), "\n"]);
            let own = line.starts_with("body:").then(|| checks.next()).flatten();
            text.extend(own.into_iter().flatten().map(|check| format!("  {check}\n")));
        }
    }
    let diagnostics =
        Vec::from_iter(caveat.map(|it| Diagnostic::warning(it).about(Source::Options)));
    Ok(Report { output: Some(text), diagnostics, ..Report::default() })
}

/// A dump or a bare body may name IR that is not there, which llc refuses.
fn with_module(mut request: Request) -> Request {
    let source = Tidied::new(&request.input);
    let file = MirFile::read(&source, request.options.llvm, &mut Vec::new());
    if file.ir().is_none() {
        let functions =
            (0..file.names().len()).filter_map(|index| file.function(index, &mut Vec::new()));
        request.input = print_standalone(functions.collect());
    }
    request
}

/// What the result depends on that its release of LLVM does not have.
fn lacking(request: &Request, output: &str) -> Option<String> {
    let proposed = Opcode::ALL
        .iter()
        .filter(|opcode| !opcode.is_in(request.options.llvm))
        .map(|opcode| opcode.name());
    let is_used = |name: &&str| {
        [output, &request.input]
            .iter()
            .any(|text| text.split_whitespace().any(|word| word == *name))
    };
    let mut needs: Vec<String> = proposed.filter(is_used).map(str::to_owned).collect();
    let passes =
        PASSES.iter().filter(|&&it| is_proposed(it) && request.options.passes.contains(&it));
    needs.extend(passes.map(|pass| format!("the {} pass", pass.name())));

    let differs = |other: Request| run(&other).output.is_none_or(|other| other != output);
    let plain = of_llvm(&request.options);
    if plain != request.options && differs(Request { options: plain.clone(), ..request.clone() }) {
        let usual = plain.to_args();
        needs.extend(request.options.to_args().into_iter().filter(|arg| !usual.contains(arg)));
    }
    let alone = Options { whole_pipeline: false, ..request.options.clone() };
    let has_gaps = request.options.whole_pipeline && range_of(&request.options).is_none();
    if has_gaps && differs(Request { options: alone, ..request.clone() }) {
        needs.push("a cost model under -run-pass".into());
    }
    let mut unswitched = request.clone();
    unswitched.options.rule_switches.retain(|it| it.pass != Pass::InstructionSelect);
    if unswitched != *request && differs(unswitched) {
        needs.push("a way to switch selection patterns off".into());
    }
    if !request.rules.trim().is_empty()
        && differs(Request { rules: String::new(), ..request.clone() })
    {
        needs.push("the added rules".into());
    }
    (!needs.is_empty()).then(|| needs.join(", "))
}
