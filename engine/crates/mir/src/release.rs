//! The releases of LLVM that can be followed, and the questions on which they differ.

use serde::{Deserialize, Serialize};

use crate::config::Choice;

/// The release of LLVM whose behaviour is followed.
// A line of a table is marked with the release that it came or went in. Other code asks a named
// question, and never compares two.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum Release {
    #[default]
    #[serde(rename = "22")]
    Llvm22 = 22,
    #[serde(rename = "23")]
    Llvm23 = 23,
}

impl Choice for Release {
    const VALUES: &[(Self, &str)] = &[(Self::Llvm22, "22"), (Self::Llvm23, "23")];
}

impl Release {
    #[doc(hidden)]
    pub const NEWEST: Self = Self::Llvm23;

    pub fn number(self) -> u32 {
        self as u32
    }
}

/// Defines each question with the release from which on the answer is yes.
macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident since $release:ident;)*) => {
        #[doc(hidden)]
        impl Release {$(
            $(#[$doc])*
            pub fn $name(self) -> bool {
                self >= Self::$release
            }
        )*}
    };
}

// MIR and its text.
questions! {
    /// `i32` and `f32` are types of their own, and not other ways to write `s32`.
    has_typed_scalars since Llvm23;
    /// Floats are written `+inf`, `0.1` and `f0x40490FDB`, and not as the bits of a double.
    writes_floats_in_own_format since Llvm23;
    /// `G_CTLZ_ZERO_UNDEF` and `G_CTTZ_ZERO_UNDEF` end in `_POISON`.
    counts_of_zero_are_poison since Llvm23;
    /// Inline assembly says `regdef`, and not `10 /* regdef */`.
    names_assembly_operands since Llvm23;
}

// The translator.
questions! {
    /// In inline assembly, `{v1}` is the part of that register that the value fills, and an input
    /// that is tied to a named register goes through a copy.
    sizes_assembly_registers since Llvm23;
    /// `llvm.threadlocal.address` is a copy of its argument.
    copies_thread_local_addresses since Llvm23;
    /// A vector with one float, or null, in every lane is a constant whose lane is built for it.
    has_splat_constants since Llvm23;
    /// A `getelementptr` whose indices are all zero is its pointer's register, and not a copy.
    shares_unmoved_pointers since Llvm23;
    /// An argument that is a vector of pointers is cast from the integers that carry it.
    casts_pointer_vector_arguments since Llvm23;
    /// A load is `dereferenceable` only when optimizing, and if its memory cannot have been freed.
    /// An `alloca` of several elements now counts.
    refines_dereferenceable since Llvm23;
    /// A load is `dereferenceable` if the pointer that it gives is said to be.
    marks_loads_by_their_result since Llvm23;
    /// Inline assembly may say `{x29}` and `{x30}` for `{fp}` and `{lr}`.
    numbers_frame_registers since Llvm23;
    /// A sequentially consistent load of 128 bits follows such a load of its first 64.
    orders_pair_loads_by_a_word since Llvm23;
}

// The combiners.
questions! {
    /// Of two patterns that otherwise rank alike, one with a guard in C++ is tried first.
    ranks_guarded_patterns_first since Llvm23;
    /// A memset starts from a vector register whatever its alignment, unless it is a short one of zero.
    fills_memsets_from_vectors since Llvm23;
    /// Truncated lanes become a truncated vector only if they keep their order.
    truncates_only_lanes_in_order since Llvm23;
    /// Counts of bits, magnitudes and reversals of constants are folded as they are built.
    folds_unary_integer_operations since Llvm23;
    /// A division of one bit, or a signed one of two, does not become a multiplication.
    leaves_tiny_divisions since Llvm23;
    /// A mask that keeps all that is loaded is folded into a load that has other users too.
    masks_shared_loads since Llvm23;
    /// Known bits follow divisions, averages, rotates, saturation and more.
    knows_bits_of_more_opcodes since Llvm23;
    /// Whether a value may be NaN follows from its possible classes, and not from a short list.
    tracks_float_classes since Llvm23;
}

// The legalizer.
questions! {
    /// The extensions and the truncation around a widened float operation get its flags.
    widens_floats_with_flags since Llvm23;
    /// The subtraction that corrects a widened `G_CTLZ` is marked `nuw`.
    corrects_counts_without_wrap since Llvm23;
    /// A column of a long multiplication starts with the high halves from the column below.
    sums_high_products_first since Llvm23;
    /// `G_FMODF`, `G_INSERT_SUBVECTOR` and fixed-point products can be lowered, and saturating
    /// truncations split.
    lowers_more_operations since Llvm23;
    /// The operand of a widened `G_CTLZ_ZERO_UNDEF` is extended with any bits, and not with zeros.
    leaves_bits_that_are_shifted_out since Llvm23;
    /// A widened `G_CTLZ` of a vector is corrected by what a lane gained, and not the whole vector.
    widens_counts_by_the_lane since Llvm23;
    /// A lowered `G_SSUBO` compares its operands with each other, and its result with zero.
    compares_operands_for_overflow since Llvm23;
    /// A lowered `G_CTPOP` of 16 bits adds the counts of its two bytes, with no multiplication.
    adds_two_byte_counts since Llvm23;
    /// The masks of a lowered `G_BSWAP` are right for more than three pairs of bytes.
    masks_high_bytes_exactly since Llvm23;
    /// A `G_EXTRACT` of a pointer, or from one, can be lowered.
    extracts_from_pointers since Llvm23;
    /// `G_FPEXT` and `G_FPTRUNC` can be lowered to a store and a load that convert.
    converts_floats_in_memory since Llvm23;
    /// NEON's `pmul`, `cls`, `fcvtzs` and `fcvtzu` become generic opcodes.
    has_more_generic_intrinsics since Llvm23;
}

// Instruction selection.
questions! {
    /// An indexed store writes as much as its memory operand says, and not its whole value.
    truncates_indexed_stores since Llvm23;
    /// `SUBREG_TO_REG` does not start with an immediate.
    subreg_to_reg_has_no_zero since Llvm23;
    /// The lanes of a constant vector may be truncated or extended constants.
    finds_constant_lanes_through_casts since Llvm23;
    /// An undefined lane of a shuffle is out of range in `tbl`'s table, and not the first lane.
    /// So is a lane of a second operand that is undefined or zero.
    looks_up_nothing_for_undefined_lanes since Llvm23;
    /// A float's bits are a signed immediate of `MOVi32imm`.
    moves_float_bits_as_signed since Llvm23;
    /// An `fp128` zero is a move, and not a load.
    moves_quad_zero since Llvm23;
}

// The passes after it.
questions! {
    /// A comparison with 1 or -1 may become one with 0, and a negative bound fits as `cmn`'s.
    prefers_signed_bounds since Llvm23;
    /// Undef lanes do not keep a vector from being a `G_DUP`.
    duplicates_over_undef since Llvm23;
    /// Lowering an unmerge extracts halves as well as lanes, and only those that are used.
    extracts_used_parts since Llvm23;
    /// Bytes are exchanged in pairs by `G_BSWAP`, and not by `G_REV16`.
    reverses_pairs_with_bswap since Llvm23;
    /// Bank selection widens constants, loads and stores to 32 bits, and not an inserted lane.
    widens_to_words_in_gpr since Llvm23;
    /// Bank selection puts a float constant in `gpr` if it is best built there.
    builds_floats_in_gpr since Llvm23;
    /// A bitcast stays in the bank of its source.
    bitcasts_keep_their_bank since Llvm23;
    /// More saturating intrinsics, and `G_FPTRUNC_ODD`, have their scalars in `fpr`.
    has_more_scalars_in_fpr since Llvm23;
}
