//! The combiner that runs at every `-O` level, and turns what is legal into what can be selected.

mod compares;
mod masks;
mod shuffles;
mod stores;
mod vectors;

use gisel_passes::combine::{Combiner, RuleSource, Stage};

pub const SOURCES: &[RuleSource] =
    &[shuffles::SOURCE, compares::SOURCE, vectors::SOURCE, stores::SOURCE];

pub static LOWERING: Combiner = Combiner {
    flag_prefix: "aarch64postlegalizerlowering",
    rank: 3,
    column: "lower",
    members: "
        shuffle_vector_lowering vashr_vlshr_imm icmp_lowering build_vector_lowering
        lower_vector_fcmp form_truncstore fconstant_to_constant vector_sext_inreg_to_shift
        unmerge_ext_to_unmerge lower_mulv2s64 vector_unmerge_lowering insertelt_nonconst
        unmerge_duplanes extract_duplane8 extract_duplane16 extract_duplane32",
    afterwards: "",
    stage: Stage::Lowering,
};
