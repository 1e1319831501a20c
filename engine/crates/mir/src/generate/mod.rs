//! Valid functions from any bytes, for tests, fuzzing and sweeps.
//!
//! Every choice is read from an [`Unstructured`], which a fuzzer fills, or [`seeded`] does. A
//! [`Profile`] says what to make, and `families/` how to make each opcode. [`mutate`] changes a
//! function that is already made.

mod abi;
mod choices;
mod draft;
mod families;
mod graft;
mod mutate;
mod objects;
mod profile;
mod typed;
mod values;
mod world;

pub use arbitrary::Unstructured;
pub use choices::{Choices, seeded};
pub use draft::{Draft, on};
pub use graft::variant;
pub use mutate::{Mutant, mutate};
pub use profile::Profile;
pub use typed::for_release;
pub use world::{file, file_with};

use crate::mir::{Function, Opcode, Reg, Ty};
use families::Family;

/// A function of several statements.
pub fn function(name: &str, profile: &Profile, bytes: &mut Unstructured) -> Function {
    let mut generator = Generator::new(name, profile, Choices::new(bytes));
    for _ in 0..generator.choose.within(profile.statements.clone()) {
        generator.statement();
    }
    generator.finish()
}

/// A function around one instruction, or `None` if the opcode is not one of [`opcodes`].
pub fn function_with(opcode: Opcode, name: &str, bytes: &mut Unstructured) -> Option<Function> {
    let family = families::all().find(|family| family.opcodes.contains(&opcode))?;
    let profile = Profile::any_types();
    let mut generator = Generator::new(name, &profile, Choices::new(bytes));
    let ty = generator.ty_where(family.takes)?;
    (family.build)(&mut generator, opcode, ty);
    Some(generator.finish())
}

/// The opcodes that can be asked for, in the order of the opcode table.
pub fn opcodes() -> impl Iterator<Item = Opcode> {
    let is_made = |opcode: &Opcode| families::all().any(|family| family.opcodes.contains(opcode));
    Opcode::ALL.iter().copied().filter(|opcode| opcode.is_generic()).filter(is_made)
}

/// How many seeds in a row give [`pair`] the same source.
pub const MUTANTS_OF_EACH: u64 = 4;

/// A function with effects that leaves nothing to choice, and a mutant of it: `src` and `tgt`.
pub fn pair(seed: u64) -> (Function, Option<Mutant>) {
    let bytes = seeded("source", seed / MUTANTS_OF_EACH);
    let source = function("src", &Profile::effects(), &mut Unstructured::new(&bytes));
    let mut mutant = mutate(&source, &mut Unstructured::new(&seeded("mutant", seed)));
    mutant.iter_mut().for_each(|mutant| mutant.function.name = "tgt".into());
    (source, mutant)
}

struct Generator<'a, 'b> {
    draft: Draft,
    choose: Choices<'a, 'b>,
    profile: &'a Profile,
    scope: Scope,
    /// The integer arguments, from which other values are derived.
    arguments: Vec<Reg>,
    /// What the last statement was. Rules look for an operation on the result of a like one.
    last: Option<(&'static Family, Ty)>,
    /// How many branches and loops are open.
    depth: u32,
}

/// The registers whose definitions reach the place being written.
#[derive(Clone, Default)]
struct Scope {
    values: Vec<Reg>,
    /// Those of `values` that statements made, and that the function shows in the end.
    results: Vec<Reg>,
    /// Each points to the start of [`world::OBJECT_BYTES`] that may be read and written.
    objects: Vec<Reg>,
}

impl<'a, 'b> Generator<'a, 'b> {
    fn new(name: &str, profile: &'a Profile, choose: Choices<'a, 'b>) -> Self {
        let (draft, scope) = (Draft::new(name), Scope::default());
        let mut generator =
            Self { draft, choose, profile, scope, arguments: Vec::new(), last: None, depth: 0 };
        if profile.derives_values {
            generator.take_integer_arguments();
        }
        generator
    }

    fn statement(&mut self) {
        let family = match self.last {
            Some((family, _)) if self.choose.percent(self.profile.repeats) => family,
            _ => self.family(),
        };
        let kept = self.last.map(|(_, ty)| ty).filter(|&ty| (family.takes)(ty));
        let kept = kept.filter(|_| self.choose.percent(75));
        let Some(ty) = kept.or_else(|| self.ty_where(family.takes)) else { return };
        self.last = Some((family, ty));
        let opcode = self.choose.pick(family.opcodes);
        (family.build)(self, opcode, ty);
    }

    fn family(&mut self) -> &'static Family {
        let profile = self.profile;
        let theme = self.choose.weighted(&profile.themes, |&(_, weight)| weight).0;
        self.choose.weighted(theme, |family| family.weight_in(profile))
    }

    fn ty_where(&mut self, is_wanted: impl Fn(Ty) -> bool) -> Option<Ty> {
        let types = self.profile.types.iter().copied();
        self.choose.any(types.filter(|&ty| is_wanted(ty)))
    }

    /// Makes a statement's result known to later ones.
    fn offer(&mut self, reg: Reg) {
        self.scope.values.push(reg);
        self.scope.results.push(reg);
    }
}

#[cfg(test)]
mod tests;
