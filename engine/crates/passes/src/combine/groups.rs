//! LLVM's groups of rules. Their order gives the rules their numbers.

use gisel_mir::config::Release;
use gisel_tablegen::index::Marks;

/// The names in a list. One with `:since23` or `:until22` after it is there only in those
/// releases. A rule that a release lacks altogether needs no mark here.
pub fn listed(list: &'static str, release: Release) -> impl Iterator<Item = &'static str> {
    list.split_ascii_whitespace().filter_map(move |word| {
        let marked = word.ends_with(|last: char| last.is_ascii_digit());
        let Some((name, mark)) = marked.then(|| word.split_once(':')).flatten() else {
            return Some(word);
        };
        let number = |key| mark.strip_prefix(key)?.parse().ok();
        let marks = Marks { since: number("since"), until: number("until"), changed_in: None };
        marks.admit(release.number()).then_some(name)
    })
}

/// The members of a group, which are rules or other groups.
pub fn members(
    group: &str,
    release: Release,
) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let (_, list) = GROUPS[GROUPS.binary_search_by(|it| it.0.bytes().cmp(group.bytes())).ok()?];
    Some(listed(list, release))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    GROUPS.iter().map(|group| group.0)
}

/// Our one group that LLVM lacks.
pub const POISON: &str = "poison_combines";

/// Sorted by name.
#[rustfmt::skip]
const GROUPS: &[(&str, &str)] = &[
    ("all_combines", "
        integer_reassoc_combines trivial_combines vector_ops_combines freeze_combines cast_combines
        insert_vec_elt_combines extract_vec_elt_combines combines_for_extload
        combine_extracted_vector_load undef_combines identity_combines phi_combines
        simplify_add_to_sub hoist_logic_op_with_same_opcode_hands shifts_too_big reassocs
        ptr_add_immed_chain cmp_combines shl_ashr_to_sext_inreg neg_and_one_to_sext_inreg
        sext_inreg_of_load width_reduction_combines select_combines select_zero_false select_not
        known_bits_simplifications trunc_shift not_cmp_fold opt_brcond_by_inverting_cond
        const_combines xor_of_and_with_same_reg ptr_add_with_zero shift_immed_chain
        shift_of_shifted_logic_chain load_or_combine div_rem_to_divrem funnel_shift_combines
        bitreverse_shift commute_shift form_bitfield_extract constant_fold_binops constant_fold_fma
        constant_fold_cast_op constant_fold_unary_int_op fabs_fneg_fold mulh_combines
        redundant_neg_operands and_or_disjoint_mask fma_combines fold_binop_into_select
        intrem_combines intdiv_combines fdiv_repeated_divison sub_add_reg select_to_minmax
        fsub_to_fneg commute_constant_to_rhs match_ands match_ors or_and_xor_combines
        simplify_neg_minmax combine_concat_vector sext_trunc zext_trunc prefer_sign_combines
        shuffle_combines combine_use_vector_truncate merge_combines overflow_combines
        truncsat_combines lshr_of_trunc_of_lshr ctls_combines add_shift sub_one_from_sub
        binop_with_neg sub_minus_one sub_of_mul_const max_min_combines avgfloor_u_match
        avgfloor_s_match avgceil_u_match avgceil_s_match combine_or_of_and"),
    ("bitreverse_shift", "bitreverse_shl bitreverse_lshr"),
    ("build_vector_lowering", "build_vector_to_dup build_vector_to_vector_insert"),
    ("cast_combines", "
        cast_of_cast_combines select_of_zext select_of_anyext select_of_truncate
        buildvector_of_truncate narrow_binop_add narrow_binop_sub narrow_binop_mul narrow_binop_and
        narrow_binop_or narrow_binop_xor integer_of_truncate"),
    ("cast_of_cast_combines", "
        truncate_of_zext truncate_of_sext truncate_of_anyext zext_of_zext zext_of_anyext
        sext_of_sext sext_of_anyext anyext_of_anyext anyext_of_zext anyext_of_sext
        sext_inreg_of_sext_inreg"),
    ("cmp_combines", "
        canonicalize_icmp canonicalize_fcmp icmp_to_true_false_known_bits icmp_to_lhs_known_bits
        double_icmp_zero_and_combine double_icmp_zero_or_combine redundant_binop_in_equality"),
    ("combines_for_extload", "extending_loads load_and_mask"),
    ("commute_constant_to_rhs", "commute_int_constant_to_rhs commute_fp_constant_to_rhs"),
    ("const_combines", "
        constant_fold_fp_ops const_ptradd_to_i2p overlapping_and mulo_by_2 mulo_by_0 adde_to_addo
        combine_minmax_nan expand_const_fpowi"),
    ("constant_fold_binops", "constant_fold_binop constant_fold_fp_binop"),
    ("constant_fold_fp_ops", "
        constant_fold_fneg constant_fold_fabs constant_fold_fsqrt constant_fold_flog2
        constant_fold_fptrunc constant_fold_fpext constant_fold_fceil constant_fold_ffloor
        constant_fold_intrinsic_trunc constant_fold_intrinsic_round
        constant_fold_intrinsic_roundeven constant_fold_frint constant_fold_fnearbyint
        itof_const_zero_fold_si itof_const_zero_fold_ui"),
    ("ctls_combines", "ctlz_to_ctls ctlz_zero_poison_to_ctls"),
    ("extract_vec_elt_combines", "extract_vec_elt_build_vec extract_all_elts_from_build_vector"),
    ("fma_combines", "
        combine_fadd_fmul_to_fmad_or_fma combine_fadd_fpext_fmul_to_fmad_or_fma
        combine_fadd_fma_fmul_to_fmad_or_fma combine_fadd_fpext_fma_fmul_to_fmad_or_fma
        combine_fsub_fmul_to_fmad_or_fma combine_fsub_fneg_fmul_to_fmad_or_fma
        combine_fsub_fpext_fmul_to_fmad_or_fma combine_fsub_fpext_fneg_fmul_to_fmad_or_fma"),
    ("form_bitfield_extract", "
        bitfield_extract_from_sext_inreg bitfield_extract_from_and bitfield_extract_from_shr
        bitfield_extract_from_shr_and"),
    ("freeze_combines", "
        freeze_of_non_undef_non_poison push_freeze_to_prevent_poison_from_propagating"),
    ("funnel_shift_combines", "
        funnel_shift_from_or_shift funnel_shift_to_rotate funnel_shift_right_zero
        funnel_shift_left_zero funnel_shift_overshift funnel_shift_or_shift_to_funnel_shift_left
        funnel_shift_or_shift_to_funnel_shift_right"),
    ("icmp_lowering", "adjust_icmp_imm swap_icmp_operands"),
    ("identity_combines", "
        select_same_val right_identity_zero binop_same_val same_val_zero binop_left_to_zero
        binop_right_to_zero p2i_to_i2p i2p_to_p2i anyext_trunc_fold fneg_fneg_fold
        right_identity_one add_sub_reg buildvector_identity_fold trunc_buildvector_fold
        trunc_lshr_buildvector_fold bitcast_bitcast_fold bitcast_bitcast_to_bitcast
        fptrunc_fpext_fold right_identity_neg_zero_fp right_identity_neg_zero_fp_nsz
        right_identity_neg_one_fp"),
    ("insert_vec_elt_combines", "combine_insert_vec_elts_build_vector"),
    ("intdiv_combines", "udiv_by_pow2 sdiv_by_pow2 udiv_by_const sdiv_by_const"),
    ("integer_reassoc_combines", "
        APlusBMinusCMinusB AMinusBMinusCMinusC ZeroMinusAPlusB APlusZeroMinusB APlusBMinusB
        BMinusAPlusA AMinusBPlusCMinusA AMinusBPlusBMinusC APlusBMinusAplusC AMinusBMinusC
        APlusBMinusCPlusA AMinusZeroMinusB AMinusBMinusA NotAPlusNegOne APlusC1MinusC2
        C2MinusAPlusC1 AMinusC1MinusC2 C1Minus2MinusC2 AMinusC1PlusC2"),
    ("intrem_combines", "srem_pow2_to_mask urem_by_const srem_by_const"),
    ("known_bits_simplifications", "
        redundant_and redundant_sext_inreg redundant_or urem_pow2_to_mask zext_trunc_fold
        sext_inreg_to_zext_inreg"),
    ("max_min_combines", "SubSmaxSub SubUmaxSub"),
    ("memcpy_family_combines", "
        combine_memcpy_inline combine_memset_inline combine_memcpy combine_memmove combine_memset"),
    ("merge_combines", "
        unmerge_anyext_build_vector unmerge_merge merge_unmerge unmerge_cst unmerge_undef
        unmerge_dead_to_trunc unmerge_zext_to_zext merge_of_x_and_undef merge_of_x_and_zero
        combine_build_unmerge"),
    ("mulh_combines", "mulh_to_lshr"),
    ("optnone_combines", "
        trivial_combines ptr_add_immed_chain combines_for_extload not_cmp_fold
        opt_brcond_by_inverting_cond:until22 combine_concat_vector"),
    ("or_and_xor_combines", "
        or_and_xor_to_or or_and_xor_to_xor_or and_xor_or_to_and and_xor_or_to_xor_and or_xor_or
        or_xor_and"),
    ("overflow_combines", "match_addos match_subo_no_overflow"),
    ("phi_combines", "extend_through_phis"),
    ("poison_combines", "
        poison_int_binop poison_fp_binop poison_ternary_op poison_overflow_op poison_unary_op
        poison_cast poison_compare poison_select_condition poison_select_arm poison_extract_element
        poison_insert_element poison_insert_index poison_all_operands poison_merge poison_shuffle"),
    ("prefer_sign_combines", "nneg_zext"),
    ("reassocs", "reassoc_ptradd reassoc_comm_binops"),
    ("right_identity_one", "right_identity_one_int right_identity_one_fp"),
    ("select_combines", "select_undef_cmp select_constant_cmp select_to_iminmax match_selects"),
    ("shuffle_combines", "
        combine_shuffle_concat combine_shuffle_undef_rhs combine_shuffle_disjoint_mask"),
    ("shuffle_vector_lowering", "dup form_duplane rev ext zip uzp trn fullrev shuf_to_ins"),
    ("trivial_combines", "
        copy_prop mul_to_shl sub_to_add add_p2i_to_ptradd mul_by_neg_one idempotent_prop"),
    ("truncsat_combines", "trunc_ssats trunc_ssatu trunc_usatu truncusatu_to_fptouisat"),
    ("undef_combines", "
        undef_to_fp_zero undef_to_int_zero undef_to_negative_one binop_left_undef_to_zero
        binop_right_undef_to_undef unary_undef_to_zero unary_undef_to_undef propagate_undef_any_op
        propagate_undef_all_ops propagate_undef_shuffle_mask erase_undef_store
        insert_extract_vec_elt_out_of_bounds"),
    ("unmerge_duplanes", "unmerge_duplane8 unmerge_duplane16 unmerge_duplane32"),
    ("vector_ops_combines", "
        match_extract_of_element_undef_vector match_extract_of_element_undef_index
        insert_vector_element_idx_undef insert_vector_element_elt_undef match_extract_of_element
        insert_vector_elt_oob extract_vector_element_not_const
        extract_vector_element_different_indices extract_vector_element_build_vector
        extract_vector_element_build_vector_trunc2 extract_vector_element_build_vector_trunc3
        extract_vector_element_build_vector_trunc4 extract_vector_element_build_vector_trunc5
        extract_vector_element_build_vector_trunc6 extract_vector_element_build_vector_trunc7
        extract_vector_element_build_vector_trunc8 extract_vector_element_shuffle_vector
        insert_vector_element_extract_vector_element add_of_vscale mul_of_vscale shl_of_vscale
        sub_of_vscale"),
    ("width_reduction_combines", "reduce_shl_of_extend narrow_binop_feeding_and"),
];

#[cfg(test)]
mod tests {
    #[test]
    fn groups_are_sorted() {
        assert!(super::names().is_sorted());
    }
}
