//! Faults planted in selection patterns and lowering rules. The checker must pass each rule and
//! catch each fault.

use gisel::{Options, Request, Verdict};
use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::{Pass, declaration};
use gisel_aarch64::select::example::example;
use gisel_aarch64::select::library;
use gisel_aarch64::{AArch64, subtarget};
use gisel_check::check::{Settings, StepChecker};
use gisel_mir::config::{Config, Release};
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Inst, Opcode, Operand, Predicate};
use gisel_mir::num::Int;
use gisel_mir::text::parse_function;
use gisel_mir::trace::{Edit, Trace};
use gisel_passes::pass::Job;

/// A rule, some of its source, and what to put there instead.
const IN_PATTERNS: &[(&str, &str, &str)] = &[
    // Operands exchanged or mistaken.
    ("add_registers", r#""SUBS", w, "rr"> $a, $b"#, r#""SUBS", w, "rr"> $b, $a"#),
    ("funnel", "$high, $low, $n", "$low, $high, $n"),
    ("logical_inverted", r#""rr"> $a, $b"#, r#""rr"> $b, $a"#),
    ("multiply", r#""MADD", w, "rrr"> $a, $b, w.zero"#, r#""MADD", w, "rrr"> $a, $b, $a"#),
    ("compare_lanes", "> $b, $a", "> $a, $b"),
    ("fused_accumulate", r#""FMLA", t> $sum, $a, $b"#, r#""FMLA", t> $a, $sum, $b"#),
    // A wrong instruction.
    ("add_negated_immediate", r#"<"SUBS""#, r#"<"ADD""#),
    ("divide", r#""SDIV""#, r#""UDIV""#),
    ("signed_high_product", "SMULHrr", "UMULHrr"),
    ("shift_right_by_constant", r#""SBFM""#, r#""UBFM""#),
    ("exchange_bytes", "REV16Xr", "REV32Xr"),
    ("average", r#""URHADD""#, r#""UHADD""#),
    ("saturating_sum", r#""SQSUB""#, r#""UQSUB""#),
    ("shift_by_lanes", r#""SSHL""#, r#""USHL""#),
    ("float_extremes", r#"fminimum, "FMIN""#, r#"fminimum, "FMINNM""#),
    ("round_to_whole", r#""FRINTN""#, r#""FRINTA""#),
    ("fused_multiply_add", r#""FNMSUB""#, r#""FMSUB""#),
    ("round_to_integer", "FCVTASU", "FCVTNSU"),
    ("compare_float_lanes", r#""GE", "LE""#, r#""GE", "LT""#),
    // A wrong immediate, or bits that are left to chance.
    ("sign_extend_word", "0, 31", "0, 30"),
    ("shift_extended_field", "!sub(size, 1)", "size"),
    ("slot_address", "$slot, 0, 0", "$slot, 1, 0"),
    ("float_top_byte", "$n, 24", "$n, 16"),
    ("word_constant", "zero_high", "any_high"),
    ("mask_low_word", "(ORRWrr WZR, (EXTRACT_SUBREG $a, sub_32))", "(EXTRACT_SUBREG $a, sub_32)"),
    // Memory of another size, sign or ordering.
    ("load_signed", r#"2, "SH""#, r#"2, "SB""#),
    ("load_unsigned", r#"LoadLowHalf<opcode, 2, "HH">"#, r#"LoadLowHalf<opcode, 2, "SHW">"#),
    ("store_narrow", r#"StoreLowHalf<2, "HH">"#, r#"StoreLowHalf<2, "W">"#),
    ("fetch_and_subtract", r#"Order<"A", "#, r#"Order<"L", "#),
    ("barrier", "DMB 11", "DMB 9"),
];

/// Code for the rules whose first examples do not reach the pattern with the fault.
const INPUTS: [(&str, &str); 2] = [
    ("float_top_byte", "%r:fpr(s32) = G_FCONSTANT float 2147483648.0\n    $s0 = COPY %r"),
    ("barrier", "G_FENCE 7, 1"),
];

type Mistake = fn(&mut Inst);

/// A rule, and what it is to get wrong in the last instruction of this opcode that it writes.
/// These rules are in Rust, so the fault is put into the step that the rule took.
const IN_LOWERING: &[(&str, Opcode, Mistake)] = &[
    ("zip", Opcode::Zip1, |inst| inst.opcode = Opcode::Zip2),
    ("uzp", Opcode::Uzp1, |inst| inst.opcode = Opcode::Trn1),
    ("trn", Opcode::Trn1, exchange_last_operands),
    ("ext", Opcode::Constant, add_one),
    ("form_duplane", Opcode::Constant, add_one),
    ("shuf_to_ins", Opcode::Constant, add_one),
    ("vashr_vlshr_imm", Opcode::Vashr, |inst| inst.opcode = Opcode::Vlshr),
    ("adjust_icmp_imm", Opcode::Icmp, |inst| inst.operands[1] = Operand::Pred(Predicate::Slt)),
    ("swap_icmp_operands", Opcode::Icmp, exchange_last_operands),
    ("lower_vector_fcmp", Opcode::Fcmge, |inst| inst.opcode = Opcode::Fcmgt),
];

fn exchange_last_operands(inst: &mut Inst) {
    let count = inst.operands.len();
    inst.operands.swap(count - 2, count - 1);
}

fn add_one(inst: &mut Inst) {
    let value = inst.int().unwrap();
    inst.operands[1] = Operand::int(value + Int::one(value.width()));
}

#[test]
fn each_fault_in_a_pattern_has_a_counterexample() {
    let (listed, mut failures) = (gisel::rules("").rules, Vec::new());
    for &(rule, old, new) in IN_PATTERNS {
        let source = &listed.iter().find(|it| it.name == rule).unwrap().source;
        assert!(source.contains(old), "{rule} no longer has `{old}`:\n{source}");
        let (request, mut refuted) = (examples(rule), Vec::new());
        let mut planted = request.clone();
        planted.rules = source.replacen(old, new, 1);
        gisel::check_steps(&planted, |step| {
            if step.name == rule && step.verdict.is_wrong() {
                refuted.push(step.function);
            }
        });
        // A pattern of LLVM's may be wrong as it is, which shows nothing here.
        let was_right = |function: &String| {
            let own = verdicts_on(function, request.clone());
            !own.is_empty() && own.iter().all(passes)
        };
        if !refuted.iter().any(was_right) {
            failures.push(format!("{rule} with `{new}` is not refuted"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A function for each of a rule's patterns, but for those on halves.
fn examples(name: &str) -> Request {
    let mut rules = library().themes().flat_map(|(theme, _)| library().rules(theme));
    let patterns = rules.find(|it| it.name == name).unwrap().patterns_in(Release::Llvm22);
    let numbered = patterns.enumerate();
    let examples = numbered.filter_map(|(n, it)| example(&format!("f{n}"), it, Release::Llvm22, 0));
    let mir: String =
        examples.filter(|it| !it.features.contains("fp16")).map(|it| it.mir).collect();
    let flags =
        ["-mtriple=aarch64", "-mattr=+lse", "-run-pass=instruction-select", "-global-isel-abort=2"];
    let own = INPUTS.iter().find(|it| it.0 == name).map_or(String::new(), |(_, code)| {
        format!(
            "---\nname: own\nlegalized: true\nregBankSelected: true\nbody: |\n  bb.0:\n    {code}\n"
        )
    });
    Request::new(mir + &own, Options::from_args(&flags).unwrap().0)
}

fn verdicts_on(function: &str, mut request: Request) -> Vec<Verdict> {
    let is_wanted = |text: &&str| text.split_whitespace().nth(1) == Some(function);
    request.input = format!("---\n{}", request.input.split("---\n").find(is_wanted).unwrap());
    let mut verdicts = Vec::new();
    gisel::check_steps(&request, |step| verdicts.push(step.verdict));
    verdicts
}

fn passes(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Proved | Verdict::Tested { .. })
}

#[test]
fn each_fault_in_a_lowering_rule_has_a_counterexample() {
    let listed = gisel::rules("").rules;
    for &(rule, opcode, plant) in IN_LOWERING {
        let is_lowering = |it: &&gisel::RuleInfo| it.passes.iter().any(|it| it.0 == LOWERING);
        let info = listed.iter().filter(is_lowering).find(|it| it.name == rule).unwrap();
        let mut trace = lowered(&info.example.as_ref().unwrap().input);
        let index = trace.steps.iter().position(|step| step.name == rule).unwrap();
        let verdict =
            |trace: &Trace| StepChecker::new(trace, Settings::default()).verdict(trace, index);
        assert_eq!(verdict(&trace), Verdict::Proved, "{rule}");

        let mut written = trace.steps[index].edits.iter_mut().filter_map(|edit| match edit {
            Edit::Insert { inst, .. } | Edit::Change { after: inst, .. } => Some(inst),
            _ => None,
        });
        plant(written.rfind(|inst| inst.opcode == opcode).expect(rule));
        assert!(verdict(&trace).is_wrong(), "{rule}: {:?}", verdict(&trace));
    }
}

const LOWERING: Pass = Pass::Lowering;

fn lowered(input: &str) -> Trace {
    let config = Config { subtarget: subtarget::plain(), ..Config::default() };
    let (target, pass) = (AArch64(config.subtarget), declaration(LOWERING));
    let rules = known_rules("", config.release).select(pass.combiner.unwrap(), &[]).ok();
    let mut editor = Editor::new(parse_function(input).unwrap(), config, true);
    let mut notes = Vec::new();
    pass.run_on(Job { rules: rules.as_ref(), ..Job::new(&mut editor, &target, &mut notes) })
        .unwrap();
    editor.finish().1.unwrap()
}
