//! The promises in a function that even a literal translation cannot keep.

use std::collections::BTreeSet;

use gisel_mir::mir::Attributes;

use super::syntax::{Instruction, Op, ValueAttributes};
use super::{IrFile, parse};

/// A promise that leaves no trace in MIR.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Unkept {
    /// "noalias on parameter 1"
    pub what: String,
    /// Whether it binds others too, so that the function may rely on it.
    pub is_assumed: bool,
}

/// What a function's own attributes may promise of its body.
const OF_FUNCTIONS: &str = "memory readnone readonly writeonly argmemonly noreturn willreturn mustprogress nosync nofree speculatable";
/// What a value's may, and of those what the other party has to see to.
const OF_VALUES: &str =
    "captures nocapture readnone readonly writeonly returned initializes nofree";
const ASSUMED_OF_VALUES: &str =
    "noalias dereferenceable_or_null writable dead_on_unwind dead_on_return";
/// Those that a literal translation keeps for a function's arguments, and not for an intrinsic's.
const MAKE_POISON: &str = "range nofpclass nonnull";
const METADATA: &str = "dereferenceable_or_null invariant.group nofpclass fpmath callees";

impl IrFile<'_> {
    /// Empty for a function that cannot be read.
    pub fn unkept_promises(&self, index: usize) -> BTreeSet<Unkept> {
        let (item, mut found) = (self.definition(index), Finder::default());
        let Ok(signature) = parse::signature(self, item) else { return found.0 };
        let attributes = self.module.globals.get(item.name).map(|it| &it.attributes);
        attributes.inspect(|it| found.function(it, "the function", false));
        found.value(&signature.result.attributes, "the result", false);
        for (parameter, number) in signature.parameters.iter().zip(1..) {
            found.value(&parameter.attributes, &format!("parameter {number}"), false);
        }
        let blocks = parse::body(self, item, &signature).unwrap_or_default();
        let instructions = || blocks.iter().flat_map(|block| &block.instructions);
        let has_slots = instructions().any(|it| matches!(it.op, Op::Alloca { .. }));
        instructions()
            .for_each(|it| found.instruction(it, &self.text()[it.span.range()], has_slots));
        found.0
    }
}

#[derive(Default)]
struct Finder(BTreeSet<Unkept>);

impl Finder {
    fn add(&mut self, what: String, is_assumed: bool) {
        self.0.insert(Unkept { what, is_assumed });
    }

    fn function(&mut self, attributes: &Attributes, place: &str, is_assumed: bool) {
        for (key, value) in attributes.0.iter().filter(|(key, _)| is_in(OF_FUNCTIONS, key)) {
            self.add(format!("{key}{value} on {place}"), is_assumed);
        }
    }

    fn value(&mut self, attributes: &ValueAttributes, place: &str, is_of_call: bool) {
        for word in attributes
            .words
            .iter()
            .filter(|it| is_in(OF_VALUES, it) || is_in(ASSUMED_OF_VALUES, it))
        {
            self.add(format!("{word} on {place}"), is_of_call || is_in(ASSUMED_OF_VALUES, word));
        }
    }

    fn instruction(&mut self, it: &Instruction, text: &str, has_slots: bool) {
        for (kind, _) in it.metadata.iter().filter(|(kind, _)| is_in(METADATA, kind)) {
            self.add(format!("!{kind}"), true);
        }
        if matches!(it.op, Op::Memory(..)) && text.contains("cmpxchg weak") {
            self.add("a weak cmpxchg".into(), true);
        }
        let Op::Call(call) = &it.op else { return };
        let callee = it.callee().map_or("a function", |name| name);
        let place = format!("a call of {callee}");
        self.function(&call.attributes, &place, true);
        if callee.starts_with("llvm.") {
            let is_defined = |it: &&ValueAttributes| it.has("noundef");
            let words = call.arguments.iter().filter(|it| !is_defined(it)).flat_map(|it| &it.words);
            words
                .filter(|it| is_in(MAKE_POISON, it))
                .for_each(|word| self.add(format!("{word} in {place}"), true));
            if callee == "llvm.assume" && text.contains('[') {
                self.add(text.into(), true);
            }
            return;
        }
        call.arguments.iter().chain([&call.result]).for_each(|it| self.value(it, &place, true));
        if has_slots && matches!(call.tail.as_str(), "tail" | "musttail") {
            self.add(format!("tail on {place}"), false);
        }
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
