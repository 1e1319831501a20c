//! What LLVM declares of each intrinsic. It comes from `aarch64/intrinsics.txt`.

use bitflags::bitflags;

use super::Opcode;
use crate::aarch64::is_in_release;
use crate::config::Release;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    /// Where its name is in `NAMES`.
    start: u16,
    length: u8,
    only_in: u8,
    /// An index into `FORMS`.
    form: u16,
}

pub struct Form {
    result: &'static str,
    parameters: &'static str,
    traits: IntrinsicTraits,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct IntrinsicTraits: u8 {
        /// In IR its name ends with the types that it is used at, as in `.v4i32`.
        const OVERLOADED = 1;
        /// A side effect counts as reading and writing.
        const READS = 1 << 1;
        const WRITES = 1 << 2;
        const CONVERGENT = 1 << 3;
        const SPECULATABLE = 1 << 4;
        const NORETURN = 1 << 5;
        const COLD = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntrinsicParameter {
    /// As names spell it: `i32`, `v4f32`, `ptr`, `metadata`. `None` if it depends on the call.
    pub ty: Option<&'static str>,
    /// It must be a constant, and in MIR is no register.
    pub is_immediate: bool,
}

include!(concat!(env!("OUT_DIR"), "/intrinsics.rs"));

impl Intrinsic {
    /// The one that `llvm.aarch64.neon.uaddv` names, with or without types after that.
    pub fn named(name: &str, release: Release) -> Option<Self> {
        let whole = name.strip_prefix("llvm.")?;
        let mut stems = std::iter::successors(Some(whole), |it| Some(it.rsplit_once('.')?.0));
        let found = stems.find_map(|stem| {
            let first = INTRINSICS.partition_point(|it| it.name() < stem);
            let mut same = INTRINSICS[first..].iter().take_while(|it| it.name() == stem);
            same.find(|it| is_in_release(it.only_in, release))
        })?;
        (found.name() == whole || found.has(IntrinsicTraits::OVERLOADED)).then_some(*found)
    }

    pub fn all(release: Release) -> impl Iterator<Item = Self> {
        INTRINSICS.iter().copied().filter(move |it| is_in_release(it.only_in, release))
    }

    /// Without `llvm.` and without types.
    pub fn name(self) -> &'static str {
        &NAMES[self.start.into()..][..self.length.into()]
    }

    /// Whether it has any of these.
    pub fn has(self, traits: IntrinsicTraits) -> bool {
        self.form().traits.intersects(traits)
    }

    /// Spelt as a parameter's type is.
    pub fn result(self) -> Option<&'static str> {
        Some(self.form().result).filter(|&it| it != "_")
    }

    pub fn parameters(self) -> impl Iterator<Item = IntrinsicParameter> {
        let words = self.form().parameters.split_whitespace().filter(|&word| word != "...");
        words.map(|word| IntrinsicParameter {
            ty: Some(word.trim_end_matches('!')).filter(|&it| it != "_"),
            is_immediate: word.ends_with('!'),
        })
    }

    pub fn is_variadic(self) -> bool {
        self.form().parameters.ends_with("...")
    }

    /// `G_INTRINSIC` or the one of its kin that a call of it takes.
    pub fn opcode(self) -> Opcode {
        let has_effects = self.has(IntrinsicTraits::READS | IntrinsicTraits::WRITES);
        match (self.has(IntrinsicTraits::CONVERGENT), has_effects) {
            (false, false) => Opcode::Intrinsic,
            (false, true) => Opcode::IntrinsicWSideEffects,
            (true, false) => Opcode::IntrinsicConvergent,
            (true, true) => Opcode::IntrinsicConvergentWSideEffects,
        }
    }

    fn form(self) -> &'static Form {
        &FORMS[usize::from(self.form)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_name_wins_and_only_overloads_take_types() {
        let name = |name| Intrinsic::named(name, Release::default()).map(Intrinsic::name);
        assert_eq!(name("llvm.memcpy.inline.p0.p0.i64"), Some("memcpy.inline"));
        assert_eq!(name("llvm.memcpy.p0.p0.i64"), Some("memcpy"));
        assert_eq!(["llvm.trap.i32", "llvm.nothing", "trap"].map(name), [None; 3]);
    }

    #[test]
    fn the_table_has_effects_and_immediates() {
        let named = |name| Intrinsic::named(name, Release::default()).unwrap();
        assert_eq!(named("llvm.aarch64.neon.ld2").opcode(), Opcode::IntrinsicWSideEffects);
        assert_eq!(named("llvm.aarch64.crc32b").opcode(), Opcode::Intrinsic);
        let immediates = named("llvm.ctlz").parameters().map(|it| it.is_immediate);
        assert_eq!(immediates.collect::<Vec<_>>(), [false, true]);
    }
}
