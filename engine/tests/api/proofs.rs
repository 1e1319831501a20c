//! `prove_rule`: what it finds, and what it claims.

use gisel::{Options, Release, Request, RuleFlags, RuleProof, Strength};

fn request(pattern: &str, guard: &str, apply: &str) -> Request {
    let mut request = Request::new("", Options::default());
    request.options.rule_flags = RuleFlags::Explicit;
    let guard = if guard.is_empty() { String::new() } else { format!(", [{{ {guard} }}]") };
    request.rules = format!(
        "def mine : GICombineRule<(defs root:$r), (match {pattern}{guard}), (apply {apply})>;"
    );
    request
}

/// A counterexample must also be one for anybody who runs its request.
fn prove(request: &Request, types: &[&str]) -> RuleProof {
    let proof = gisel::prove_rule(request, "mine", types, |_| {}).unwrap();
    let mut steps = Vec::new();
    gisel::check_steps(&proof.request, |step| steps.push(step));
    steps.retain(|step| step.name == "mine");
    assert!(!steps.is_empty(), "{}", proof.request.input);
    assert_eq!(
        steps[0].verdict.is_wrong(),
        proof.counterexample.is_some(),
        "{}",
        proof.request.input
    );
    proof
}

fn row(proof: &RuleProof, heading: &str) -> String {
    let row = proof.rows.iter().find(|row| row.heading == heading);
    let row = row.unwrap_or_else(|| panic!("no {heading} in {:#?}", proof.rows));
    format!("{} {}", row.text, row.remark).trim().into()
}

const XOR_CONSTANT: &str = "(G_CONSTANT $c, $k), (G_XOR $r, $x, $c)";
const KEEP_X: &str = "(GIReplaceReg $r, $x)";
const K: &str = "APInt K = ${k}.getCImm()->getValue();";

#[test]
fn a_guard_that_one_constant_passes_is_solved_for() {
    let proof = prove(
        &request(XOR_CONSTANT, &format!("{K} return K * 7 + 3 == 0xfeedface12345;"), KEEP_X),
        &[],
    );
    assert_eq!(proof.headline, "counterexample for s64");
    assert_eq!(row(&proof, "never fires"), "s1 to s16, s24, s32, s33");
}

#[test]
fn no_input_means_that_there_is_none() {
    let never = request(XOR_CONSTANT, &format!("{K} return K * 2 == 1;"), KEEP_X);
    let errors = gisel::prove_rule(&never, "mine", &[], |_| {}).unwrap_err();
    assert!(errors[0].message.contains("fired on no input"), "{errors:?}");
}

#[test]
fn constants_that_were_not_all_covered_are_not_called_proved() {
    // Arithmetic on doubles has no formula, so each constant goes its own way.
    let guard = format!("{K} return double(K.getZExtValue()) < 0.5;");
    let rule = request(XOR_CONSTANT, &guard, KEEP_X);
    assert_eq!(prove(&rule, &["s4"]).headline, "proved for s4");
    let proof = prove(&rule, &["s4", "s16"]);
    assert_eq!(proof.headline, "tested for s16; proved for s4");
}

#[test]
fn a_fault_at_one_width_is_found_and_mended() {
    let maximum = request("(G_AND $a, $x, 1), (G_SMAX $r, $a, 0)", "", "(GIReplaceReg $r, $a)");
    let proof = prove(&maximum, &[]);
    assert_eq!(row(&proof, "wrong"), "s1");
    assert!(
        proof.mends[0].starts_with("exclude s1: it is then proved for s2 to s16"),
        "{:?}",
        proof.mends
    );
}

#[test]
fn independent_types_are_mixed() {
    let rotate = request("(G_SUB $n, 0, $k), (G_ROTL $r, $x, $n)", "", "(G_ROTR $r, $x, $k)");
    assert_eq!(prove(&rotate, &["s8"]).headline, "proved for s8");
    assert_eq!(prove(&rotate, &["s2", "s8"]).headline, "counterexample for s8, where %n is s2");
}

#[test]
fn a_flag_that_must_go_is_named() {
    let mut negation = request("(G_MUL $r, $x, -1)", "", "(G_SUB $r, (GITypeOf<\"$x\"> 0), $x)");
    assert_eq!(prove(&negation, &["s8", "<3 x s4>"]).headline, "proved for s8, <3 x s4>");
    negation.options.rule_flags = RuleFlags::Inherit;
    assert_eq!(
        prove(&negation, &["s8"]).mends,
        ["drop nuw from what it builds: it is then proved for s8"]
    );
}

#[test]
fn a_flag_of_an_inner_instruction_is_an_unknown_too() {
    let pattern = "(G_SHL $a, $x, $n):$inner, (G_LSHR $r, $a, $n)";
    let guard = |flag| format!("return ${{inner}}->getFlag(MachineInstr::{flag});");
    assert_eq!(
        prove(&request(pattern, &guard("NoUWrap"), KEEP_X), &["s8"]).strength,
        Strength::Proved
    );
    let proof = prove(&request(pattern, &guard("NoSWrap"), KEEP_X), &["s8"]);
    assert!(proof.request.input.contains("= nsw G_SHL"), "{}", proof.request.input);
    assert_eq!(proof.mends, ["match only where %a has nuw: it is then proved for s8"]);
}

#[test]
fn known_bits_are_assumed_of_the_input() {
    let masked = |mask: &str| {
        let guard = format!(
            "{K} return VT->maskedValueIsZero(${{x}}.getReg(), {mask}) && K.countr_one() > 2;"
        );
        prove(&request("(G_CONSTANT $c, $k), (G_AND $r, $x, $c)", &guard, KEEP_X), &["s8"])
    };
    assert_eq!(row(&masked("~K"), "assumed"), "any bits of %x may be known");
    assert_eq!(masked("~K").strength, Strength::Proved);
    assert_eq!(masked("~K << 1").strength, Strength::Counterexample);
}

#[test]
fn never_nan_is_assumed_and_predicates_are_enumerated() {
    let folded = |predicates: &str| {
        let guard = format!(
            "auto P = ${{p}}.getPredicate(); return ({predicates}) && isKnownNeverNaN(${{x}}.getReg(), MRI);"
        );
        prove(
            &request("(G_FCMP $r, $p, $x, $x)", &guard, "(G_CONSTANT $r, (GITypeOf<\"$r\"> 1))"),
            &["s16"],
        )
        .strength
    };
    assert_eq!(folded("P == CmpInst::FCMP_OEQ"), Strength::Proved);
    assert_eq!(
        folded("P == CmpInst::FCMP_OEQ || P == CmpInst::FCMP_UGT"),
        Strength::Counterexample
    );
}

#[test]
fn float_constants_are_unknowns_in_each_format() {
    let pattern = "(G_FCONSTANT $c, $k), (G_FCOPYSIGN $r, $x, $c)";
    let mut rule = request(pattern, "return !${k}.getFPImm()->isNegative();", "(G_FABS $r, $x)");
    rule.options.llvm = Release::NEWEST;
    assert_eq!(prove(&rule, &["bf16"]).headline, "proved for bf16");
    rule.rules = rule.rules.replace("isNegative();", "isNegative() || ${k}.getFPImm()->isNaN();");
    assert_eq!(prove(&rule, &["f32"]).strength, Strength::Counterexample);
}

#[test]
fn inputs_grow_to_what_the_code_looks_for() {
    let undone = |outer: &str| {
        let guard = "Register X; APInt C, D; return mi_match(${a}.getReg(), MRI, m_GAdd(m_Reg(X), m_ICst(C))) \
            && mi_match(${b}.getReg(), MRI, m_ICst(D)) && C == D;";
        let apply = "[{ Register X; mi_match(${a}.getReg(), MRI, m_GAdd(m_Reg(X), m_SpecificICst(*getIConstantVRegVal(${b}.getReg(), MRI)))); \
            Helper.replaceSingleDefInstWithReg(*${root}, X); }]";
        prove(&request(&format!("({outer} $r, $a, $b):$root"), guard, apply), &["s8"]).strength
    };
    assert_eq!(undone("G_SUB"), Strength::Proved);
    assert_eq!(undone("G_XOR"), Strength::Counterexample);
}

#[test]
fn values_that_are_computed_alike_may_differ_in_their_flags() {
    let by_helper = "return Helper.matchEqualDefs(${x}, ${y});";
    let by_target = "return B.getTII().produceSameValue(\
        *MRI.getVRegDef(${x}.getReg()), *MRI.getVRegDef(${y}.getReg()), &MRI);";
    for guard in [by_helper, by_target] {
        let proof = prove(&request("(G_SELECT $r, $c, $x, $y)", guard, KEEP_X), &["s8"]);
        assert!(proof.counterexample.is_some() && proof.request.input.contains("%y:_(s8) = G_SUB"));
    }
}

#[test]
fn an_instruction_that_is_changed_in_silence_keeps_its_flags() {
    let apply = "[{ ${root}->setDesc(B.getTII().get(TargetOpcode::G_ADD)); ${root}->getOperand(2).setReg(${y}.getReg()); }]";
    let proof = prove(&request("(G_SUB $n, 0, $y), (G_SUB $r, $x, $n):$root", "", apply), &["s8"]);
    assert!(proof.mends[0].starts_with("drop nuw and nsw"), "{proof:#?}");
}

#[test]
fn an_inner_instruction_may_have_other_users() {
    let apply = "[{ Register X = ${x}.getReg(); ${x}.setReg(${y}.getReg()); ${y}.setReg(X); \
        ${inner}->setFlags(0); Helper.replaceSingleDefInstWithReg(*${root}, ${a}.getReg()); }]";
    let negated = |guard| {
        prove(&request("(G_SUB $a, $x, $y):$inner, (G_SUB $r, 0, $a):$root", guard, apply), &["s8"])
    };
    assert_eq!(negated("return MRI.hasOneNonDBGUse(${a}.getReg());").strength, Strength::Proved);
    assert_eq!(negated("").strength, Strength::Counterexample);
}

#[test]
fn a_rule_for_after_the_legalizer_is_checked_there() {
    let proof =
        prove(&request("(G_OR $r, $x, $x)", "return !Helper.isPreLegalize();", KEEP_X), &["s32"]);
    assert_eq!(row(&proof, "pass"), "aarch64-postlegalizer-combiner");
}

#[test]
fn undef_is_reported_apart_with_its_freeze() {
    let proof = prove(&request("(G_MUL $r, $x, 2)", "", "(G_ADD $r, $x, $x)"), &["s4"]);
    assert_eq!(proof.strength, Strength::Proved);
    let undef = row(&proof, "undef");
    assert!(undef.starts_with("wrong for undef inputs") && undef.contains("freeze %x"), "{undef}");
}

#[test]
fn what_would_crash_llc_is_not_proved() {
    let guard = "return ${k}.getCImm()->getZExtValue() == 0;";
    let proof = prove(&request(XOR_CONSTANT, guard, KEEP_X), &["s32", "s128"]);
    assert_eq!(proof.headline, "proved for s32; some inputs would stop llc at s128");
}

#[test]
fn a_rule_in_rust_is_only_sampled() {
    let proof = gisel::prove_rule(&Request::default(), "mul_to_shl", &["s8"], |_| {}).unwrap();
    assert_eq!(proof.strength, Strength::Tested);
    assert!(row(&proof, "only tested").contains("samples"));
}

#[test]
fn progress_never_claims_a_proof() {
    let (rule, mut seen) = (request("(G_OR $r, $x, $x)", "", KEEP_X), Vec::new());
    let proof = gisel::prove_rule(&rule, "mine", &[], |so_far| seen.push(so_far.strength)).unwrap();
    assert_eq!(proof.strength, Strength::Proved);
    assert!(!seen.is_empty() && seen.iter().all(|&it| it == Strength::Unknown));
}

#[test]
fn a_name_stays_text_in_the_report() {
    let proof = prove(&request("(G_OR $r, $x, $x)", "", KEEP_X), &["s8"]);
    assert!(proof.markdown("a`\n# b", "").starts_with("`` a` # b ``: `proved for s8`\n"));
}

#[test]
fn a_bad_type_is_named() {
    let rule = request("(G_OR $r, $x, $x)", "", KEEP_X);
    for text in ["s0", "32", "<vscale x 2 x s8>", "s8)\n"] {
        let errors = gisel::prove_rule(&rule, "mine", &[text], |_| {}).unwrap_err();
        assert!(errors[0].message.contains("is not a type"), "{text}: {errors:?}");
    }
}

#[test]
fn every_built_in_rule_has_a_standing() {
    let text = include_str!("../../../public/standings.json");
    let standings: serde_json::Value = serde_json::from_str(text).unwrap();
    for release in [Release::default(), Release::NEWEST] {
        let listed = standings[release.number().to_string()].as_object().unwrap();
        let rules = gisel::rules_in("", release).rules;
        let missing: Vec<_> =
            rules.iter().map(|it| &it.name).filter(|it| !listed.contains_key(*it)).collect();
        assert!(missing.is_empty(), "run tests/tools/standings.py built-in for {missing:?}");
    }
}
