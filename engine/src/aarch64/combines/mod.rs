//! AArch64's three combiners, and the combines that only it has.

mod postlegalizer;
mod prelegalizer;
mod reductions;
mod store_runs;

use std::sync::LazyLock;

use gisel_mir::config::Config;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, InstId, Name};

use super::legality;
use crate::combine::{self, Combiner, Library, RuleBook, Selection, Stage, Watch, rules};

pub static PRELEGALIZER: Combiner = Combiner {
    pass: "aarch64-prelegalizer-combiner",
    members: "
        all_combines icmp_redundant_trunc fold_global_offset ext_addv_to_udot_addv
        ext_uaddv_to_uaddlv push_sub_through_zext push_add_through_zext push_mul_through_zext
        push_sub_through_sext push_add_through_sext push_mul_through_sext",
    afterwards: "shuffle_to_concat widen_checked_add inline_memory_call memset_to_bzero",
    stage: Stage::BeforeLegalizer,
};

pub static O0_PRELEGALIZER: Combiner = Combiner {
    pass: "aarch64-O0-prelegalizer-combiner",
    members: "optnone_combines",
    afterwards: "shuffle_to_concat inline_memory_call memset_to_bzero",
    stage: Stage::Unoptimized,
};

pub static POSTLEGALIZER: Combiner = Combiner {
    pass: "aarch64-postlegalizer-combiner",
    members: "
        copy_prop cast_of_cast_combines constant_fold_fp_ops buildvector_of_truncate
        integer_of_truncate mutate_anyext_to_zext combines_for_extload combine_indexed_load_store
        sext_trunc_sextload hoist_logic_op_with_same_opcode_hands redundant_and
        xor_of_and_with_same_reg extractvecelt_pairwise_add redundant_or mul_const
        redundant_sext_inreg form_bitfield_extract rotate_out_of_range
        icmp_to_true_false_known_bits overflow_combines select_combines fold_merge_to_zext
        merge_combines constant_fold_binops identity_combines ptr_add_immed_chain overlapping_and
        split_store_zero_128 undef_combines select_to_minmax or_to_bsp combine_concat_vector
        commute_constant_to_rhs extract_vec_elt_combines
        push_freeze_to_prevent_poison_from_propagating combine_mul_cmlt combine_use_vector_truncate
        extmultomull truncsat_combines lshr_of_trunc_of_lshr
        funnel_shift_from_or_shift_constants_are_legal",
    afterwards: "",
    stage: Stage::AfterLegalizer,
};

/// The built-in rules, and those in the user's TableGen.
pub fn rule_book(users_text: &str) -> RuleBook {
    const OWN: &[combine::Theme] = &[prelegalizer::THEME, reductions::THEME, postlegalizer::THEME];
    static LIBRARY: LazyLock<Library> =
        LazyLock::new(|| Library::new(rules::THEMES.iter().chain(OWN)));
    RuleBook::new(&LIBRARY, users_text)
}

pub fn run(
    selection: &Selection,
    editor: &mut Editor,
    watch: Option<&mut Watch>,
) -> Result<(), Diagnostic> {
    let result = combine::run(selection, editor, legality(editor.config.target), watch);
    if result.is_ok() && selection.combiner.stage == Stage::AfterLegalizer {
        store_runs::rebase(editor);
    }
    editor.end_pass();
    result
}

/// Each rule that would be tried on `inst`, in order, with the reason if it would not fire.
pub fn attempts(
    selection: &Selection,
    f: &Function,
    config: Config,
    inst: InstId,
) -> Vec<(Name, Option<String>)> {
    combine::attempts(selection, f, config, legality(config.target), inst)
}
