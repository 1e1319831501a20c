//! What a function's IR says about the pointers that memory operands name.
//!
//! Few runs ask, so the text is kept, and skimmed at the first question.

use std::sync::{Arc, OnceLock};

use memchr::memchr_iter;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Function, Name};
use crate::text::lines_of;

/// How many `getelementptr`s LLVM looks through for the object.
const LOOK_THROUGH: usize = 10;

/// A function of the module, as written.
#[derive(Debug)]
pub struct IrText {
    parameters: Box<str>,
    body: Box<str>,
}

/// It belongs to the machine function, so that what was skimmed is freed with that.
#[derive(Debug)]
pub struct IrPointers {
    text: Arc<IrText>,
    skimmed: OnceLock<Skimmed>,
}

#[derive(Debug, Default)]
struct Skimmed {
    /// Those whose last load or store is of floats. Unlike the names below, these have no `%`.
    to_floats: FxHashSet<Name>,
    /// What a `getelementptr` starts from.
    bases: FxHashMap<Name, Name>,
    objects: FxHashMap<Name, ObjectKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    /// An `alloca` or a `noalias` argument, which the function's other arguments cannot reach.
    Own,
    Global,
    Argument,
}

impl IrPointers {
    pub fn of(text: Arc<IrText>) -> Arc<Self> {
        Arc::new(Self { text, skimmed: OnceLock::new() })
    }
}

impl IrText {
    pub fn new(parameters: &str, body: &str) -> Self {
        Self { parameters: parameters.into(), body: body.into() }
    }

    fn skim(&self) -> Skimmed {
        let mut found = Skimmed::default();
        for parameter in self.parameters.split_inclusive('%').collect::<Vec<_>>().windows(2) {
            let kind = if parameter[0].contains("noalias") {
                ObjectKind::Own
            } else {
                ObjectKind::Argument
            };
            found.objects.insert(local(first_word(parameter[1])), kind);
        }
        for (_, line) in lines_of(&self.body, 0..self.body.len()) {
            let (result, operation) = assignment(line.trim_ascii_start());
            if let Some(rest) = operation.strip_prefix("load ").or(operation.strip_prefix("store "))
            {
                found.note_access(rest);
            } else if operation.starts_with("alloca ") {
                found.objects.insert(result.into(), ObjectKind::Own);
            } else if let Some(rest) = operation.strip_prefix("getelementptr ") {
                // The type before it may have pointers too, but no names after them.
                let base = pointers(rest).find(|it| it.starts_with(['%', '@']));
                found.bases.extend(base.map(|it| (result.into(), first_word(it).into())));
            }
        }
        found
    }
}

impl Skimmed {
    /// `operands` are those of a load or a store.
    fn note_access(&mut self, operands: &str) -> Option<()> {
        let is_noise = |word: &&str| {
            matches!(*word, "atomic" | "volatile" | "vscale" | "x")
                || word.bytes().all(|byte| byte.is_ascii_digit())
        };
        let element = operands.split([' ', '<', '>', ',']).find(|word| !is_noise(word))?;
        let is_float = matches!(element, "half" | "bfloat" | "float" | "double" | "fp128");
        if is_float || !self.to_floats.is_empty() {
            let name = first_word(pointers(operands).next_back()?.split_once('%')?.1);
            match is_float {
                true => self.to_floats.insert(name.into()),
                false => self.to_floats.remove(name),
            };
        }
        Some(())
    }
}

fn local(name: &str) -> Name {
    ["%", name].into_iter().collect()
}

fn first_word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| matches!(byte, b',' | b' ')).unwrap_or(text.len())]
}

/// A line's result, which is empty if it has none, and its operation.
fn assignment(line: &str) -> (&str, &str) {
    let signs = line.starts_with('%').then(|| memchr_iter(b'=', line.as_bytes()));
    let halves = |at: usize| Some((line[..at].strip_suffix(' ')?, line[at..].strip_prefix("= ")?));
    signs.and_then(|mut signs| signs.find_map(halves)).unwrap_or(("", line))
}

/// What follows each `, ptr `.
fn pointers(operands: &str) -> impl DoubleEndedIterator<Item = &str> {
    memchr_iter(b',', operands.as_bytes()).filter_map(|at| operands[at..].strip_prefix(", ptr "))
}

/// A pointer is written as in a memory operand: `%ir.p` or `@g`.
impl Function {
    pub fn points_to_float(&self, pointer: &str) -> bool {
        match (pointer.strip_prefix("%ir."), pointer.strip_prefix('@')) {
            (Some(name), _) => self.skimmed().is_some_and(|it| it.to_floats.contains(name)),
            (_, Some(name)) => self.module.globals.get(name).is_some_and(|it| it.starts_with_float),
            _ => false,
        }
    }

    /// The name and the kind of what it points into.
    pub fn ir_object(&self, pointer: &str) -> Option<(Name, ObjectKind)> {
        let (known, start) =
            (self.skimmed()?, pointer.strip_prefix("%ir.").map_or(pointer.into(), local));
        let chain = std::iter::successors(Some(&start), |&name| known.bases.get(name));
        let name = chain.take(LOOK_THROUGH + 1).last()?;
        let kind = match name.strip_prefix('@') {
            Some(global) => self
                .module
                .globals
                .get(global)
                .filter(|it| !it.is_alias)
                .map(|_| ObjectKind::Global),
            None => known.objects.get(name).copied(),
        };
        Some((name.clone(), kind?))
    }

    pub fn set_ir_text(&mut self, text: Option<Arc<IrText>>) {
        self.ir_pointers = text.map(IrPointers::of);
    }

    fn skimmed(&self) -> Option<&Skimmed> {
        self.ir_pointers.as_ref().map(|ir| ir.skimmed.get_or_init(|| ir.text.skim()))
    }
}
