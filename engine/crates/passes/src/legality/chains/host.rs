//! The library that chains are written against, and the rule sets that they fill.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::sync::LazyLock;

use gisel_cxx::{Call, Entry, Host, Listing, Program, Result, Section, Value, error, require};
use gisel_mir::config::{CodeModel, Feature, Release, Subtarget};
use gisel_mir::diag::Span;
use gisel_mir::mir::Opcode;
use gisel_mir::mir::ty::F16;

use super::{Asking, Link, RuleSets, methods, mutations, predicates, values};

pub(super) type Native = fn(&Builder, &mut Call) -> Result<Value>;

const SETUP: Section<Native> = Section {
    title: "Starting a chain",
    header: include_str!("prelude.h"),
    calls: &[
        ("LegalizeRuleSet getActionDefinitionsBuilder(auto Opcodes)", |it, c| {
            let listed = c.list(0).unwrap_or(&c.args);
            let opcodes: Vec<Opcode> = listed.iter().map(Value::opcode).collect::<Result<_>>()?;
            it.last_call.set(c.span);
            it.start(&opcodes)
        }),
        ("void aliasActionDefinitions(unsigned, unsigned)", |it, c| {
            it.start(&[c.opcode(1)?, c.opcode(0)?])
        }),
        ("auto Native_::run_(auto Query)", |_, c| values::run_native(c)),
        ("unsigned TargetMachine::getCodeModel()", |it, _| {
            Ok(Value::from(match it.subtarget.code_model {
                CodeModel::Tiny => 0_u32,
                CodeModel::Small => 1,
                _ => 4,
            }))
        }),
        ("bool LLT::isFloat16()", |_, c| Ok(c.this()?.ty()?.is_exactly(F16).into())),
    ],
};

const GETTER: Native = |it, c| {
    let feature = Feature::GETTERS.iter().find(|getter| getter.0 == c.name);
    Ok(feature.is_some_and(|getter| it.subtarget.has(getter.1)).into())
};

static SECTIONS: LazyLock<[Section<Native>; 5]> = LazyLock::new(|| {
    static NAMES: LazyLock<String> = LazyLock::new(type_names);
    static SIGNATURE: LazyLock<String> = LazyLock::new(|| {
        let names = Vec::from_iter(Feature::GETTERS.iter().map(|getter| getter.0));
        format!("bool AArch64Subtarget::{{{}}}()", names.join(" "))
    });
    static CALLS: LazyLock<[(&str, Native); 1]> = LazyLock::new(|| [(SIGNATURE.as_str(), GETTER)]);
    let subtarget = Section { title: "The subtarget", header: NAMES.as_str(), calls: &*CALLS };
    [SETUP, subtarget, methods::SECTION, predicates::SECTION, mutations::SECTION]
});

pub(super) static LIBRARY: LazyLock<Program> = LazyLock::new(|| Program::library(&*SECTIONS));

/// What a chain may call, besides what all C++ may.
pub fn chain_calls() -> Vec<Listing> {
    SECTIONS.iter().map(Section::listing).collect()
}

/// Declares `s32`, `v4f32`, `nxv2s64` and the like.
fn type_names() -> String {
    let sized = |letter, maker, sizes: &'static [u32]| {
        sizes.iter().map(move |bits| (format!("{letter}{bits}"), format!("LLT::{maker}({bits})")))
    };
    let widths = &[1, 8, 16, 32, 64, 128, 256];
    let others = [("bf16", "LLT::bfloat16()"), ("p0", "LLT::pointer(0, 64)")];
    let elements = sized('s', "scalar", widths)
        .chain(sized('i', "integer", widths))
        .chain(sized('f', "floatIEEE", &[16, 32, 64, 128]))
        .chain(others.map(|(name, value)| (name.to_owned(), value.to_owned())));
    let mut text = String::new();
    for (name, value) in elements {
        _ = writeln!(text, "const LLT {name} = {value};");
        for lanes in [2, 3, 4, 8, 16, 32] {
            _ = writeln!(text, "const LLT v{lanes}{name} = LLT::fixed_vector({lanes}, {name});");
        }
        for lanes in [2, 4, 8, 16] {
            _ = writeln!(
                text,
                "const LLT nxv{lanes}{name} = LLT::scalable_vector({lanes}, {name});"
            );
        }
    }
    text
}

pub(super) struct Builder<'a> {
    program: &'a Program,
    subtarget: Subtarget,
    pub release: Release,
    pub sets: RefCell<RuleSets>,
    /// The chain so far, whose text the next call's follows.
    last_call: Cell<Option<Span>>,
}

impl Host for Builder<'_> {
    fn library(&self) -> &'static Program {
        &LIBRARY
    }

    fn call(&self, entry: Entry, call: &mut Call) -> Result<Value> {
        SECTIONS[entry.section].calls[entry.index].1(self, call)
    }
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a Program, subtarget: Subtarget, release: Release) -> Self {
        Self { program, subtarget, release, sets: RefCell::default(), last_call: Cell::new(None) }
    }

    /// The rule set of the first opcode, which the others are to share.
    fn start(&self, opcodes: &[Opcode]) -> Result<Value> {
        let sets = &mut *self.sets.borrow_mut();
        let (first, others) =
            opcodes.split_first().ok_or_else(|| error("this chain has no opcode"))?;
        for opcode in opcodes {
            require(opcode.is_generic(), || format!("{opcode} is not a generic opcode"))?;
        }
        let set = *sets.of_opcode.entry(*first).or_insert_with(|| {
            sets.links.push(Vec::new());
            sets.links.len() - 1
        });
        let sharers = sets.of_opcode.values().filter(|&&it| it == set).count();
        require(sharers == 1 || !others.is_empty(), || {
            format!("{first} already shares a chain with other opcodes")
        })?;
        for other in others {
            let earlier = sets.of_opcode.insert(*other, set);
            require(earlier.is_none(), || format!("{other} already has a chain"))?;
        }
        Ok(Value::object("LegalizeRuleSet", set))
    }

    /// Adds a link to the chain that `call` is a method of, and gives that chain again.
    pub fn link(
        &self,
        call: &Call,
        ask: impl Fn(&mut Asking) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Value> {
        let (chain, span) = (call.this()?, self.own_text(call));
        let mut sets = self.sets.borrow_mut();
        let links = chain.downcast::<usize>().and_then(|&set| sets.links.get_mut(set));
        let links = links.ok_or_else(|| error("this is not a chain that can still grow"))?;
        links.push(Link { span, ask: Box::new(ask) });
        Ok(chain.clone())
    }

    /// A call's span starts with the chain before it.
    fn own_text(&self, call: &Call) -> Option<Span> {
        let whole = call.span?;
        let before = self.last_call.replace(call.span);
        let before = before.filter(|it| it.start == whole.start && it.end < whole.end);
        let from = before.map_or(whole.start, |it| it.end);
        let text = self.program.text().get(from as usize..whole.end as usize)?;
        let skipped = text.find(&format!(".{}(", call.name)).unwrap_or_default();
        Some(Span { start: from + skipped as u32, ..whole })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_is_read_whole() {
        assert_eq!(LIBRARY.problems, []);
        let names = type_names();
        let name = crate::legality::code::type_name(gisel_mir::mir::ty::V4BF16);
        assert!(names.contains(&format!(" {name} = ")), "{name}");
    }
}
