//! The promises in a function that even a literal translation cannot keep.

use std::collections::BTreeSet;

use gisel_mir::mir::{Module, Name};

use super::syntax::{Block, Instruction, Kind, Op, ValueAttributes};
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
const ASSUMED_OF_VALUES: &str = "noalias dereferenceable_or_null";
/// Those that free the function that has them, and say little to its caller.
const FREEDOMS: &str = "writable dead_on_return";
/// Those that a literal translation keeps for a function's arguments, and not for an intrinsic's.
const MAKE_POISON: &str = "range nofpclass nonnull";
/// Metadata that is kept, or promises nothing. Any other may promise anything.
const METADATA_OF_NO_CONCERN: &str = "dbg prof llvm.loop unpredictable nontemporal pcsections annotation srcloc DIAssignID nosanitize tbaa tbaa.struct alias.scope noalias invariant.load noundef nonnull";
/// These are kept where they name a list of numbers.
const NUMERIC_METADATA: &str = "range align dereferenceable";

impl IrFile<'_> {
    /// Empty for a function that cannot be read.
    pub fn unkept_promises(&self, index: usize) -> BTreeSet<Unkept> {
        let (item, mut found) = (self.definition(index), Finder::default());
        let Ok(signature) = parse::signature(self, item) else { return found.0 };
        let range = item.body.clone().unwrap_or_default();
        let blocks = parse::body(self, self.text(), range, &signature).unwrap_or_default();
        let evident = evident_attributes(&blocks);
        let attributes =
            self.module.globals.get(item.name).into_iter().flat_map(|it| &it.attributes.0);
        found.function(
            attributes.filter(|(key, _)| !evident.contains(&key.as_str())),
            "the function",
            false,
        );
        found.value(&signature.result.attributes, "the result", false);
        for (parameter, number) in signature.parameters.iter().zip(1..) {
            found.value(&parameter.attributes, &format!("parameter {number}"), false);
        }
        let instructions = || blocks.iter().flat_map(|block| &block.instructions);
        let has_slots = instructions().any(|it| matches!(it.op, Op::Alloca { .. }));
        for it in instructions() {
            found.instruction(it, &self.text()[it.span.range()], &self.module, has_slots);
            let callee = it.callee().filter(|name| !name.starts_with("llvm."));
            let declared = callee.and_then(|name| self.signature_of(name));
            if let Op::Call(call) = &it.op
                && declared.map_or("", |it| &it.convention) != call.convention
            {
                found.add(
                    format!("{} with the convention '{}'", place_of_call(it), call.convention),
                    true,
                );
            }
            for parameter in declared.iter().flat_map(|it| it.parameters.iter().chain([&it.result]))
            {
                found.value(&parameter.attributes, &place_of_call(it), true);
            }
        }
        found.0
    }
}

/// Those of a function's attributes that its code shows to hold.
fn evident_attributes(blocks: &[Block]) -> Vec<&'static str> {
    let mut operations = blocks.iter().flat_map(|block| &block.instructions).map(|it| &it.op);
    let goes_back = |(index, block): (usize, &Block)| {
        let mut labels = block.instructions.last().into_iter().flat_map(|it| &it.labels);
        labels.any(|(label, _)| blocks[..=index].iter().any(|it| it.name == *label))
    };
    let mut evident = Vec::new();
    if operations.clone().all(|op| !matches!(op, Op::Call(_))) {
        evident.push("nofree");
        if !blocks.iter().enumerate().any(goes_back) {
            evident.extend(["willreturn", "mustprogress"]);
        }
        if operations.all(|op| !matches!(op, Op::Memory(..))) {
            evident.extend(["memory", "readnone", "readonly", "writeonly", "argmemonly", "nosync"]);
        }
    }
    evident
}

fn place_of_call(it: &Instruction) -> String {
    format!("a call of {}", it.callee().map_or("a pointer", |name| name))
}

#[derive(Default)]
struct Finder(BTreeSet<Unkept>);

impl Finder {
    fn add(&mut self, what: String, is_assumed: bool) {
        self.0.insert(Unkept { what, is_assumed });
    }

    fn function<'a>(
        &mut self,
        attributes: impl Iterator<Item = &'a (Name, Name)>,
        place: &str,
        is_assumed: bool,
    ) {
        for (key, value) in attributes.filter(|(key, _)| is_in(OF_FUNCTIONS, key)) {
            self.add(format!("{key}{value} on {place}"), is_assumed);
        }
    }

    fn value(&mut self, attributes: &ValueAttributes, place: &str, is_of_call: bool) {
        for word in &attributes.words {
            let is_assumed = match () {
                () if is_in(OF_VALUES, word) => is_of_call,
                () if is_in(FREEDOMS, word) => !is_of_call,
                () if is_in(ASSUMED_OF_VALUES, word) => true,
                () => continue,
            };
            self.add(format!("{word} on {place}"), is_assumed);
        }
    }

    fn instruction(&mut self, it: &Instruction, text: &str, module: &Module, has_slots: bool) {
        let is_numeric =
            |kind, node| is_in(NUMERIC_METADATA, kind) && !module.integers(node).is_empty();
        for (kind, node) in &it.metadata {
            if !is_in(METADATA_OF_NO_CONCERN, kind) && !is_numeric(kind, node) {
                self.add(format!("!{kind}"), true);
            }
        }
        if matches!(&it.op, Op::Memory(_, access) if access.is_weak) {
            self.add("a weak cmpxchg".into(), true);
        }
        let Op::Call(call) = &it.op else { return };
        let (callee, place) = (it.callee().map_or("", |name| name), place_of_call(it));
        self.function(call.attributes.0.iter(), &place, true);
        if callee.starts_with("llvm.lifetime.") {
            return;
        }
        if callee.starts_with("llvm.") {
            let is_defined = |it: &&ValueAttributes| it.has("noundef");
            let words = call.arguments.iter().filter(|it| !is_defined(it)).flat_map(|it| &it.words);
            words
                .filter(|it| is_in(MAKE_POISON, it))
                .for_each(|word| self.add(format!("{word} in {place}"), true));
            let modes = it.operands.iter().filter_map(|operand| match &operand.kind {
                Kind::Metadata(text) => Some(text.trim_matches(['!', '"'])),
                _ => None,
            });
            let is_promise = |mode: &&str| {
                mode.starts_with("round.") && *mode != "round.dynamic"
                    || *mode == "fpexcept.maytrap"
            };
            modes.filter(is_promise).for_each(|mode| self.add(mode.into(), true));
            if !call.bundles.is_empty() {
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
