//! AArch64's three combiners, and the combines that only it has.

mod example;
#[cfg(test)]
mod fusing_tests;
mod postlegalizer;
mod prelegalizer;
mod reductions;
mod store_runs;

use std::sync::LazyLock;

pub use example::Example;
use gisel_mir::config::Release;
use gisel_mir::diag::Diagnostic;
use gisel_passes::combine::{self, Combiner, KnownRules, Library, PackedRule, Stage, rules};
use gisel_passes::pass::Job;

pub static PRELEGALIZER: Combiner = Combiner {
    flag_prefix: "aarch64prelegalizercombiner",
    rank: 0,
    column: "pre",
    members: "
        all_combines select_zero_true combine_shuffle_vector icmp_redundant_trunc fold_global_offset
        ext_addv_to_udot_addv ext_uaddv_to_uaddlv push_sub_through_zext push_add_through_zext
        push_mul_through_zext push_sub_through_sext push_add_through_sext push_mul_through_sext
        simplify_uaddo memcpy_family_combines emit_bzero",
    afterwards: "shuffle_to_concat widen_checked_add inline_memory_call memset_to_bzero",
    stage: Stage::BeforeLegalizer,
};

pub static O0_PRELEGALIZER: Combiner = Combiner {
    flag_prefix: "aarch64o0prelegalizercombiner",
    rank: 2,
    column: "O0",
    members: "optnone_combines combine_shuffle_vector memcpy_family_combines emit_bzero",
    afterwards: "shuffle_to_concat inline_memory_call memset_to_bzero",
    stage: Stage::Unoptimized,
};

pub static POSTLEGALIZER: Combiner = Combiner {
    flag_prefix: "aarch64postlegalizercombiner",
    rank: 1,
    column: "post",
    members: "
        copy_prop cast_of_cast_combines constant_fold_fp_ops buildvector_of_truncate
        integer_of_truncate mutate_anyext_to_zext combines_for_extload combine_indexed_load_store
        sext_trunc_sextload hoist_logic_op_with_same_opcode_hands redundant_and
        xor_of_and_with_same_reg extractvecelt_pairwise_add redundant_or mul_const
        redundant_sext_inreg form_bitfield_extract rotate_out_of_range icmp_to_true_false_known_bits
        overflow_combines select_combines select_zero_true select_zero_false select_not
        fold_merge_to_zext merge_combines constant_fold_binops identity_combines ptr_add_immed_chain
        overlapping_and split_store_zero_128 undef_combines select_to_minmax or_to_bsp
        combine_concat_vector combine_build_vector_of_bitcast commute_constant_to_rhs
        extract_vec_elt_combines push_freeze_to_prevent_poison_from_propagating combine_mul_cmlt
        combine_use_vector_truncate extmultomull subaddmulreassoc truncsat_combines
        lshr_of_trunc_of_lshr funnel_shift_from_or_shift_constants_are_legal",
    afterwards: "",
    stage: Stage::AfterLegalizer,
};

pub fn library() -> &'static Library {
    const OWN: &[combine::RuleSource] =
        &[prelegalizer::SOURCE, reductions::SOURCE, postlegalizer::SOURCE];
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        let packed: &[PackedRule] = include!(concat!(env!("OUT_DIR"), "/packed_rules.rs"));
        Library::new(rules::SOURCES.iter().chain(OWN).chain(crate::lowering::SOURCES), packed)
    });
    &LIBRARY
}

/// The built-in rules of a release, and those in the user's TableGen.
pub fn known_rules(users_text: &str, release: Release) -> KnownRules {
    KnownRules::new(library(), release, users_text)
}

/// The rules, and then a rewrite of whole runs of stores that is no rule.
pub(crate) fn run_postlegalizer(job: Job) -> Result<(), Diagnostic> {
    let Job { editor, target, ir, rules, patterns, watch, notes } = job;
    combine::run(Job { editor, target, ir, rules, patterns, watch, notes })?;
    store_runs::rebase(editor);
    Ok(())
}

#[cfg(test)]
mod tests {
    use gisel_mir::mir::Opcode;
    use gisel_passes::combine::groups;
    use gisel_passes::pattern::Rule;

    use super::*;

    #[test]
    fn no_rule_has_the_name_of_a_group() {
        let is_group = |rule: &&combine::BuiltIn| groups::names().any(|name| name == rule.name());
        assert_eq!(library().rules().iter().find(is_group).map(|rule| rule.name()), None);
    }

    #[test]
    fn a_rule_compiled_alone_is_as_its_source_and_has_every_root() {
        let roots = |rule: &Rule| {
            let patterns = rule.alternatives.iter();
            let mut roots: Vec<_> = patterns
                .map(|it| (it.root().opcode, it.root().arity, it.rank(Release::NEWEST)))
                .collect();
            roots.sort();
            roots
        };
        for alone in library().rules() {
            let (name, whole) = (alone.name(), alone.read_again().rules.pop().unwrap());
            assert!(roots(&alone.entry().unwrap().rule) == roots(&whole), "{name}");
            assert!(roots(&whole).iter().all(|it| alone.may_be_rooted_in(it.0)), "{name}");
            for pattern in &whole.alternatives {
                let has = |opcode| pattern.nodes.iter().any(|node| node.opcode == opcode);
                assert!(alone.needs().all(has), "{name}");
            }
        }
    }

    #[test]
    #[cfg(feature = "packed-patterns")]
    fn every_rule_but_a_plain_hook_unpacks_to_what_it_compiles_to() {
        use gisel_passes::pattern::pack;
        for built_in in library().rules() {
            let (name, compiled) = (built_in.name(), built_in.compiled_alone().unwrap());
            match built_in.unpacked() {
                Some(unpacked) => assert!(pack(&unpacked) == pack(&compiled), "{name}"),
                None => assert!(compiled.alternatives[0].sole_hook().is_some(), "{name}"),
            }
        }
    }

    /// `order` has a line for each opcode, with its rules as `number:name`.
    fn assert_order(combiner: &'static Combiner, release: Release, only: &str, order: &str) {
        let known = known_rules("", release);
        let numbered = known.numbered(combiner);
        let switches = ["*".into(), format!("!{only}"), groups::POISON.into()];
        let selection = known.select(combiner, &switches).ok().unwrap();
        let mut differences = Vec::new();
        for line in order.lines().skip(1) {
            let (opcode, listed) = line.split_once(": ").unwrap();
            let mut listed: Vec<_> = listed.split(' ').map(|it| it.trim_end_matches('*')).collect();
            let names =
                selection.candidates(Opcode::named(opcode).unwrap()).map(|(it, _)| &it.rule.name);
            let number = |name| numbered.iter().position(|it| *it == name);
            let mut ours: Vec<_> =
                names.filter_map(|it| Some(format!("{}:{it}", number(it)?))).collect();
            ours.dedup();
            listed.dedup();
            if ours != listed {
                differences.push(format!("{opcode}\n- {listed:?}\n+ {ours:?}"));
            }
        }
        assert!(differences.is_empty(), "{}", differences.join("\n"));
    }

    #[test]
    fn rules_have_the_numbers_and_the_order_of_llvm() {
        let read = |name| {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/files/combine");
            std::fs::read_to_string(format!("{folder}/{name}.txt")).unwrap()
        };
        assert_order(&PRELEGALIZER, Release::Llvm22, "all_combines", &read("order-22"));
        assert_order(&O0_PRELEGALIZER, Release::Llvm23, "*", &read("order-23-O0"));
        assert_order(&POSTLEGALIZER, Release::Llvm23, "*", &read("order-23-post"));
        assert_order(&PRELEGALIZER, Release::Llvm23, "*", &read("order-23"));
    }
}
