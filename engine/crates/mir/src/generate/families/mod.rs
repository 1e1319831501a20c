//! How to build each opcode, by theme. A family is the opcodes that are built alike.

pub mod control;
pub mod floats;
pub mod integers;
pub mod memory;
pub mod neon;
pub mod vectors;

use super::{Generator, Profile};
use crate::mir::{Opcode, Ty};

pub struct Family {
    pub(super) opcodes: &'static [Opcode],
    /// Whether `build` can make a statement about this type.
    pub(super) takes: fn(Ty) -> bool,
    pub(super) build: Build,
    /// Its share of its theme. With none, its opcodes are made only when asked for by name.
    weight: u32,
    /// What it builds may be poison, or is left to choice.
    is_open: bool,
    needs_world: bool,
}

type Build = fn(&mut Generator, Opcode, Ty);

const fn family(
    weight: u32,
    opcodes: &'static [Opcode],
    takes: fn(Ty) -> bool,
    build: Build,
) -> Family {
    Family { opcodes, takes, build, weight, is_open: false, needs_world: false }
}

impl Family {
    const fn open(self) -> Self {
        Self { is_open: true, ..self }
    }

    const fn in_world(self) -> Self {
        Self { needs_world: true, ..self }
    }

    pub(super) fn weight_in(&self, profile: &Profile) -> u32 {
        let is_barred =
            self.is_open && profile.is_defined || self.needs_world && !profile.has_world;
        if is_barred { 0 } else { self.weight }
    }
}

/// Those of LLVM's own opcodes.
pub fn all() -> impl Iterator<Item = &'static Family> {
    [integers::FAMILIES, floats::FAMILIES, vectors::FAMILIES, memory::FAMILIES, control::FAMILIES]
        .into_iter()
        .flatten()
}

fn is_any(_: Ty) -> bool {
    true
}

fn is_integer(ty: Ty) -> bool {
    !ty.holds_pointers()
}

fn has_several_bits(ty: Ty) -> bool {
    is_integer(ty) && ty.element_bits() > 1
}

pub fn is_float(ty: Ty) -> bool {
    is_integer(ty) && matches!(ty.element_bits(), 16 | 32 | 64 | 128)
}

/// Every result and operand has the one type.
fn uniform(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let info = opcode.info();
    g.apply(opcode, &vec![ty; info.results.len()], &vec![ty; info.operands.len()]);
}

impl Generator<'_, '_> {
    /// A type with the lanes of `ty`, or else `ty` with lanes of `fallback` bits.
    fn ty_beside(&mut self, ty: Ty, fallback: u32, is_wanted: impl Fn(Ty) -> bool) -> Ty {
        let found = self.ty_where(|it| it.same_shape(ty) && is_integer(it) && is_wanted(it));
        found.unwrap_or(ty.with_element_bits(fallback))
    }
}
