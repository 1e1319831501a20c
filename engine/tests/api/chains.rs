//! The user's legality chains, and the built-in tables as such.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use gisel::{Options, Request};
use gisel_aarch64::{AArch64, explorer, subtarget};
use gisel_cxx::Program;
use gisel_mir::config::{Choice, Release};
use gisel_passes::legality::Chains;
use gisel_passes::target::Target;

const FEATURES: &str = "+fullfp16,+bf16,+cssc,+sve,+mops,+outline-atomics";
const SUM: &str = "%x:_(s32) = COPY $w0\n%r:_(s32) = G_ADD %x, %x\n$w0 = COPY %r\n";

fn request(input: &str, flags: &str, rules: &str) -> Request {
    let options = Options::from_args(&Vec::from_iter(flags.split(' '))).unwrap().0;
    let mut request = Request::new(input, options);
    request.rules = rules.into();
    request
}

#[test]
fn an_unedited_copy_of_a_table_changes_no_cell() {
    for &(release, _) in Release::VALUES {
        let (plain, mut rich) = (subtarget::plain(), subtarget::plain());
        rich.features.adjust(FEATURES, release);
        let mut seen = HashSet::new();
        // The releases share most lines, so each takes half of the opcodes.
        for opcode in explorer::opcodes(release).into_iter().skip(release as usize % 2).step_by(2) {
            let copy = AArch64(plain).legality(release).chain(opcode);
            if !seen.insert(copy.split_once('\n').unwrap().1.to_owned()) {
                continue;
            }
            let program = Arc::new(Program::parse(&copy));
            for subtarget in [plain].into_iter().chain(copy.contains("ST.").then_some(rich)) {
                let chains = Chains::of(&program, subtarget, release).expect(&copy);
                let cells = explorer::grid(opcode, subtarget, release, Some(&chains)).cells;
                assert_eq!(chains.fault(), None, "{copy}");
                for cell in cells.into_iter().flatten().flatten() {
                    assert_eq!(cell.was, None, "{}: {}\n{copy}", cell.query, cell.detail);
                }
            }
        }
    }
}

#[test]
fn copies_of_the_tables_legalize_as_they_do() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files/legalizer");
    let (target, release) = (AArch64(subtarget::plain()), Release::Llvm22);
    for name in ["atomics", "custom", "libcalls", "memory", "phis"] {
        let input = std::fs::read_to_string(folder.join(name).with_extension("mir")).unwrap();
        let used = explorer::opcodes_with_rules(release)
            .into_iter()
            .filter(|it| input.contains(it.name()));
        let copies: String = used.map(|opcode| target.legality(release).chain(opcode)).collect();
        for flags in input.lines().filter_map(|line| line.strip_prefix("# RUN: llc -m")) {
            let [copied, built_in] = [&*copies, ""]
                .map(|rules| gisel::run(&request(&input, &format!("-m{flags}"), rules)));
            assert_eq!(copied.diagnostics, built_in.diagnostics, "{name} {flags}");
            assert!(
                built_in.output.is_some() && copied.output == built_in.output,
                "{name} {flags}"
            );
        }
    }
}

#[test]
fn what_would_crash_llc_is_an_error_at_its_place() {
    let asking = "[](const LegalityQuery &Q) { return";
    for (calls, place, message) in [
        (".minScalar(1, s64)".into(), ".minScalar(1, s64)", "no type index 1"),
        (".legalFor({{s32, s32}})".into(), ".legalFor({{s32, s32}})", "no type index 1"),
        (".lowerIfMemSizeNotPow2()".into(), ".lowerIfMemSizeNotPow2()", "no memory operand"),
        (
            format!(".legalIf({asking} Q.Types[0].getNumElements() == 2; }})"),
            "Q.Types[0].getNumElements()",
            "not a vector",
        ),
        (
            ".widenScalarIf(isScalar(0), changeTo(0, s8))".into(),
            ".widenScalarIf(isScalar(0), changeTo(0, s8))",
            "cannot give",
        ),
        (
            ".widenScalarToNextMultipleOf(0, 4000000000)".into(),
            ".widenScalarToNextMultipleOf(0, 4000000000)",
            "over the limit",
        ),
        (".custom()".into(), ".custom()", "gisel does not implement this custom action"),
    ] {
        let rules = format!("getActionDefinitionsBuilder(G_ADD).legalFor({{s64}}){calls};");
        let report = gisel::run(&request(SUM, "-run-pass=legalizer", &rules));
        let error = report.diagnostics.iter().find(|it| it.is_error()).expect(&rules);
        assert!(error.message.contains(message), "{rules}: {}", error.message);
        assert_eq!(&rules[error.span.unwrap().range()], place);
    }
}

#[test]
fn chains_that_go_round_in_a_circle_or_never_run_are_errors() {
    for (rules, message) in [
        (
            "getActionDefinitionsBuilder(G_ADD).clampScalar(0, s64, s16);\ngetActionDefinitionsBuilder({G_UADDO, G_UADDE}).lower();",
            "budget",
        ),
        ("void unused() { getActionDefinitionsBuilder(G_ADD).lower(); }", "no legality chain runs"),
        (
            "getActionDefinitionsBuilder(G_ADD).lower();\ngetActionDefinitionsBuilder({G_SUB, G_ADD}).lower();",
            "already has a chain",
        ),
        ("getActionDefinitionsBuilder(G_ADD).legalFor(ST.hasWings(), {s32});", "hasWings"),
    ] {
        let report = gisel::run(&request(SUM, "-run-pass=legalizer", rules));
        let errors = Vec::from_iter(report.diagnostics.iter().filter(|it| it.is_error()));
        assert!(errors.iter().any(|it| it.message.contains(message)), "{rules}: {errors:?}");
    }
}

#[test]
fn the_manual_lists_the_calls() {
    let manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/legalizer.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let mut rows = String::new();
    for section in gisel_passes::legality::chain_calls() {
        let names = section.classes.into_values().flatten();
        let names = Vec::from_iter(names.map(|name| format!("`{name}`")));
        rows += &format!("| {} | {} |\n", section.title, names.join(", "));
    }
    assert!(manual.contains(&rows), "docs/legalizer.md needs these rows:\n{rows}");
}
