//! Faults planted in the built-in rules. The checker must pass each rule and catch each fault.

use gisel::{Options, Request, RuleFlags, Strength};

/// A rule, some of its source, and what to put there instead.
const FAULTS: &[(&str, &str, &str)] = &[
    // Operands exchanged or mistaken.
    ("ZeroMinusAPlusB", "G_SUB $r, $b, $a", "G_SUB $r, $a, $b"),
    ("APlusZeroMinusB", "G_SUB $r, $a, $b", "G_SUB $r, $b, $a"),
    ("AMinusBPlusCMinusA", "G_SUB $r, $c, $b", "G_SUB $r, $b, $c"),
    ("AMinusBPlusBMinusC", "G_SUB $r, $a, $c", "G_SUB $r, $a, $b"),
    ("APlusBMinusB", "GIReplaceReg $r, $b", "GIReplaceReg $r, $a"),
    ("mul_by_neg_one", "G_SUB $r, 0, $x", "G_SUB $r, $x, 0"),
    ("funnel_shift_right_zero", "COPY $r, $low", "COPY $r, $high"),
    ("funnel_shift_left_zero", "COPY $r, $high", "COPY $r, $low"),
    ("trunc_buildvector_fold", "GIReplaceReg $r, $low", "GIReplaceReg $r, $high"),
    ("select_of_zext", "G_SELECT $r, $c, $a, $b", "G_SELECT $r, $c, $b, $a"),
    ("narrow_binop_sub", "op $r, $a, $b", "op $r, $b, $a"),
    ("funnel_shift_or_shift_to_funnel_shift_left", "Reg $r, $funnel", "Reg $r, $shift"),
    // A wrong opcode or constant.
    ("APlusBMinusAplusC", "(apply (G_SUB", "(apply (G_ADD"),
    ("merge_of_x_and_zero", "G_ZEXT $r", "G_SEXT $r"),
    ("merge_of_x_and_zero", "G_ZEXT $r", "G_ANYEXT $r"),
    ("bitreverse_shl", "(G_LSHR $r", "(G_ASHR $r"),
    ("fabs_fneg_fold", "(apply (G_FABS", "(apply (G_FNEG"),
    ("trunc_usatu", "G_TRUNC_USAT_U $r", "G_TRUNC_SSAT_U $r"),
    ("neg_and_one_to_sext_inreg", "$x, 1))", "$x, 2))"),
    ("undef_to_negative_one", "$r, -1", "$r, 0"),
    ("urem_pow2_to_mask", "$power, -1", "$power, 1"),
    // A guard dropped or loosened.
    ("urem_pow2_to_mask", "rust::divisor_is_power_of_two", "return true;"),
    ("extract_vector_element_different_indices", "rust::indices_differ", "return true;"),
    ("trunc_usatu", "rust::caps_at_narrow_maximum", "return true;"),
    ("right_identity_one_fp", "Helper.matchConstantFPOp(${c}, 1.0)", "true"),
    ("right_identity_neg_zero_fp_nsz", ", (MIFlags FmNsz)", ""),
    (
        "freeze_of_non_undef_non_poison",
        "isGuaranteedNotToBeUndefOrPoison(${x}.getReg(), MRI)",
        "true",
    ),
    ("insert_vector_element_elt_undef", "isGuaranteedNotToBePoison(${v}.getReg(), MRI)", "true"),
    ("extract_vector_element_not_const", "$r, $w, $i", "$r, $w, $j"),
    ("double_icmp_zero_and_combine", "ICMP_EQ", "ICMP_NE"),
    // A flag kept or gained.
    ("AMinusBPlusBMinusC", "G_SUB $r, $a, $c", "G_SUB $r, $a, $c, (MIFlags NoSWrap)"),
    ("mul_by_neg_one", "G_SUB $r, 0, $x", "G_SUB $r, 0, $x, (MIFlags NoUWrap)"),
    ("narrow_binop_or", "op $r, $a, $b", "op $r, $a, $b, (MIFlags Disjoint)"),
    ("bitreverse_shl", "(G_LSHR $r, $x, $n", "(G_LSHR $r, $x, $n, (MIFlags IsExact)"),
    ("merge_of_x_and_zero", "G_ZEXT $r, $x", "G_ZEXT $r, $x, (MIFlags NonNeg)"),
    ("fabs_fneg_fold", "(G_FABS $r, $x", "(G_FABS $r, $x, (MIFlags FmNoNans)"),
    // Undef or poison where there was neither.
    ("undef_to_int_zero", "G_CONSTANT $r, 0", "G_IMPLICIT_DEF $r"),
    ("unary_undef_to_zero", "G_CONSTANT $r, 0", "G_IMPLICIT_DEF $r"),
    ("propagate_undef_any_op", "(apply (G_IMPLICIT_DEF", "(apply (G_POISON"),
    ("poison_insert_element", "GIReplaceReg $r, $v", "G_POISON $r"),
];

/// Under the explicit policy, so that no fault of LLVM's own stands in for the planted one.
fn weakest_verdict(rule: &str, source: &str) -> Result<Strength, String> {
    let mut request = Request::new("", Options::default());
    request.options.rule_flags = RuleFlags::Explicit;
    request.rules = source.into();
    let proof = gisel::prove_rule(&request, rule, &["s32", "s64", "<4 x s16>"], |_| {});
    Ok(proof.map_err(|errors| errors[0].message.clone())?.strength)
}

#[test]
fn each_planted_fault_has_a_counterexample() {
    let rules = gisel::rules("").rules;
    let (mut failures, mut unplanted) = (Vec::new(), std::collections::HashMap::new());
    for &(rule, old, new) in FAULTS {
        let source = &rules.iter().find(|it| it.name == rule).unwrap().source;
        let at =
            source.rfind(old).unwrap_or_else(|| panic!("{rule} no longer has `{old}`:\n{source}"));
        let planted = [&source[..at], new, &source[at + old.len()..]].concat();
        let unplanted = unplanted.entry(rule).or_insert_with(|| weakest_verdict(rule, source));
        let verdicts = (unplanted.clone(), weakest_verdict(rule, &planted));
        if !matches!(
            verdicts,
            (Ok(Strength::Proved | Strength::Tested), Ok(Strength::Counterexample))
        ) {
            failures.push(format!("{rule} with `{new}`: {verdicts:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
