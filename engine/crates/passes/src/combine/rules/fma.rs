//! Fusing a multiplication into the addition or subtraction that uses it.
//!
//! LLVM asks the target whether that is faster, and AArch64 answers only for SelectionDAG's types.
//! So these rules never fire here; its instruction selector and machine combiner fuse later.

use super::prelude::*;

pub const SOURCE: RuleSource =
    RuleSource { text: include_str!("fma.td"), guards: &[], rewrites: hooks![fusing_is_faster] };

fn fusing_is_faster(cx: &Matcher) -> Option<Rewrite> {
    cx.finds(None, "a target that tells GlobalISel that G_FMA is faster")
}
