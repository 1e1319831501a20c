//! What kind of function to make.

use std::ops::RangeInclusive;

use super::families::{Family, control, floats, integers, memory, neon, vectors};
use crate::mir::Ty;
use crate::mir::ty::*;

#[derive(Clone)]
pub struct Profile {
    /// A type that is listed twice is twice as likely.
    pub(super) types: Vec<Ty>,
    pub(super) themes: Vec<(&'static [Family], u32)>,
    pub(super) statements: RangeInclusive<u32>,
    /// How often a statement is of the same family as the one before, in percent.
    pub(super) repeats: u32,
    /// How often an instruction has each flag that it may have, in percent.
    pub(super) flags: u32,
    /// A run has no undefined behaviour, poison or free choice, whatever its integer arguments.
    pub(super) is_defined: bool,
    /// It may use pointer arguments, globals and calls.
    pub(super) has_world: bool,
    /// Operands may be made from three integer arguments, and so be related.
    pub(super) derives_values: bool,
    pub(super) has_poison: bool,
}

const NATIVE_VECTORS: [Ty; 6] = [V2S32, V4S32, V4S16, V2S64, V8S8, V8S16];
const ODD_WIDTHS: [u32; 11] = [1, 3, 8, 8, 16, 16, 24, 48, 96, 128, 128];

impl Profile {
    pub const NAMES: [&str; 5] = ["combine", "legalize", "fuzz", "executable", "effects"];

    pub fn named(name: &str) -> Option<Self> {
        let makers = [Self::combine, Self::legalize, Self::fuzz, Self::executable, Self::effects];
        Some(makers[Self::NAMES.iter().position(|it| *it == name)?]())
    }

    /// Common types, with the flags, constants and shapes that combine rules look for.
    pub fn combine() -> Self {
        let scalars = [&[S32; 9][..], &[S64; 5], &[S8, S8, S16, S16, S1]];
        Self {
            types: [&scalars.concat(), &NATIVE_VECTORS[..4]].concat(),
            themes: vec![
                (integers::FAMILIES, 28),
                (floats::FAMILIES, 4),
                (vectors::FAMILIES, 3),
                (memory::FAMILIES, 3),
                (control::FAMILIES, 2),
            ],
            statements: 3..=9,
            repeats: 30,
            flags: 30,
            is_defined: false,
            has_world: true,
            derives_values: true,
            has_poison: false,
        }
    }

    /// Odd widths and vectors as well.
    pub fn legalize() -> Self {
        let odd_vectors =
            [V4S8, V2S16, Ty::vector(3, S32), Ty::vector(8, S32), Ty::vector(4, S64), V16S8];
        let types = [&[S32, S64][..], &ODD_WIDTHS.map(Ty::scalar), &NATIVE_VECTORS, &odd_vectors];
        Self { types: types.concat(), flags: 20, ..Self::combine() }
    }

    /// Long functions on any types, with `G_POISON`.
    pub fn fuzz() -> Self {
        let types = [Self::any_types().types, Self::combine().types.repeat(20)].concat();
        Self { types, statements: 1..=60, has_poison: true, ..Self::combine() }
    }

    /// `uint64_t f(uint64_t, uint64_t, uint64_t)`, whose result depends on all that it computes.
    pub fn executable() -> Self {
        let types = [&[S32, S64].repeat(3)[..], &ODD_WIDTHS.map(Ty::scalar), &NATIVE_VECTORS];
        let themes = [Self::combine().themes, vec![(neon::FAMILIES, 6)]].concat();
        Self {
            types: types.concat(),
            themes,
            is_defined: true,
            has_world: false,
            ..Self::combine()
        }
    }

    /// Small defined functions, mostly of memory accesses, calls and branches. After three
    /// integers they take two pointers to objects, and two integers on the stack.
    pub fn effects() -> Self {
        Self {
            types: vec![S64, S64, S64, S64, S32, S32, S32, S16, S8, V2S32, V4S32],
            themes: vec![
                (memory::FAMILIES, 20),
                (control::FAMILIES, 12),
                (integers::FAMILIES, 5),
                (floats::FAMILIES, 1),
                (vectors::FAMILIES, 1),
            ],
            statements: 2..=6,
            repeats: 15,
            is_defined: true,
            ..Self::combine()
        }
    }

    /// From `s1` to `s256`, and 2 to 32 lanes, with operands that have nothing in common.
    pub(super) fn any_types() -> Self {
        const WIDTHS: [u32; 28] = [
            1, 2, 4, 7, 8, 8, 8, 12, 16, 16, 16, 24, 32, 32, 32, 33, 48, 64, 64, 64, 65, 88, 96,
            128, 128, 136, 192, 256,
        ];
        const LANE_WIDTHS: [u32; 15] = [1, 4, 8, 8, 8, 16, 16, 16, 24, 32, 32, 32, 64, 64, 128];
        const LANES: [u32; 18] = [2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 7, 8, 8, 12, 16, 16, 17, 32];
        let scalars = [&WIDTHS.map(Ty::scalar)[..], &[P0; 3]].concat().repeat(6);
        let elements = || LANE_WIDTHS.map(Ty::scalar).into_iter().chain([P0; 2]);
        let vectors =
            LANES.iter().flat_map(|&lanes| elements().map(move |it| Ty::vector(lanes, it)));
        let types = scalars.into_iter().chain(vectors).collect();
        Self { types, flags: 0, derives_values: false, ..Self::combine() }
    }
}
