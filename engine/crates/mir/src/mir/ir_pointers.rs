//! What a function's IR says about the pointers that memory operands name.
//!
//! Few runs ask, so the text is kept, and skimmed at the first question.

use std::sync::{Arc, OnceLock};

use memchr::{memchr_iter, memmem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Function, Name};
use crate::text::lines_of;

/// How many `getelementptr`s LLVM looks through for the object.
const LOOK_THROUGH: usize = 10;
const FLOATS: [&str; 5] = ["half", "bfloat", "float", "double", "fp128"];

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
    /// Those whose last load or store is of floats, without their `%`.
    to_floats: OnceLock<FxHashSet<Name>>,
    objects: OnceLock<Objects>,
}

#[derive(Debug, Default)]
struct Objects {
    /// What a `getelementptr` starts from.
    bases: FxHashMap<Name, Name>,
    kinds: FxHashMap<Name, ObjectKind>,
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
        Arc::new(Self { text, to_floats: OnceLock::new(), objects: OnceLock::new() })
    }
}

impl IrText {
    pub fn new(parameters: &str, body: &str) -> Self {
        Self { parameters: parameters.into(), body: body.into() }
    }

    fn objects(&self) -> Objects {
        let mut found = Objects::default();
        for parameter in self.parameters.split_inclusive('%').collect::<Vec<_>>().windows(2) {
            let kind = if parameter[0].contains("noalias") {
                ObjectKind::Own
            } else {
                ObjectKind::Argument
            };
            found.kinds.insert(local(first_word(parameter[1])), kind);
        }
        for (result, operation) in self.instructions() {
            if operation.starts_with("alloca ") {
                found.kinds.insert(result.into(), ObjectKind::Own);
            } else if let Some(rest) = operation.strip_prefix("getelementptr ") {
                // The type before it may have pointers too, but no names after them.
                let base = pointers(rest).find(|it| it.starts_with(['%', '@']));
                found.bases.extend(base.map(|it| (result.into(), first_word(it).into())));
            }
        }
        found
    }

    fn pointers_to_floats(&self) -> FxHashSet<Name> {
        let mut found = FxHashSet::default();
        let is_mentioned = |ty: &&str| memmem::find(self.body.as_bytes(), ty.as_bytes()).is_some();
        if !FLOATS.iter().any(is_mentioned) {
            return found;
        }
        for (name, is_float) in self.instructions().filter_map(|(_, it)| access(it)) {
            match is_float {
                true => found.insert(name.into()),
                false => found.remove(name),
            };
        }
        found
    }

    fn instructions(&self) -> impl Iterator<Item = (&str, &str)> {
        let lines = lines_of(&self.body, 0..self.body.len());
        lines.map(|(_, line)| assignment(line.trim_ascii_start()))
    }
}

/// The local pointer of a load or a store, and whether floats are moved.
fn access(operation: &str) -> Option<(&str, bool)> {
    let operands = operation.strip_prefix("load ").or(operation.strip_prefix("store "))?;
    let is_noise = |word: &&str| {
        matches!(*word, "atomic" | "volatile" | "vscale" | "x")
            || word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let element = operands.split([' ', '<', '>', ',']).find(|word| !is_noise(word))?;
    let name = first_word(pointers(operands).next_back()?.split_once('%')?.1);
    Some((name, FLOATS.contains(&element)))
}

fn local(name: &str) -> Name {
    ["%", name].into_iter().collect()
}

fn first_word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| matches!(byte, b',' | b' ')).unwrap_or(text.len())]
}

/// A line's result, which is empty if it has none, and its operation.
fn assignment(line: &str) -> (&str, &str) {
    let sign = || line.as_bytes().array_windows().position(|bytes| bytes == b" = ");
    let at = line.starts_with('%').then(sign).flatten();
    at.map_or(("", line), |at| (&line[..at], &line[at + 3..]))
}

/// What follows each `, ptr `.
fn pointers(operands: &str) -> impl DoubleEndedIterator<Item = &str> {
    memchr_iter(b',', operands.as_bytes()).filter_map(|at| operands[at..].strip_prefix(", ptr "))
}

/// A pointer is written as in a memory operand: `%ir.p` or `@g`.
impl Function {
    pub fn points_to_float(&self, pointer: &str) -> bool {
        match (pointer.strip_prefix("%ir."), pointer.strip_prefix('@')) {
            (Some(name), _) => self.ir_pointers.as_ref().is_some_and(|ir| {
                ir.to_floats.get_or_init(|| ir.text.pointers_to_floats()).contains(name)
            }),
            (_, Some(name)) => self.module.globals.get(name).is_some_and(|it| it.starts_with_float),
            _ => false,
        }
    }

    /// The name and the kind of what it points into.
    pub fn ir_object(&self, pointer: &str) -> Option<(Name, ObjectKind)> {
        let ir = self.ir_pointers.as_ref()?;
        let known = ir.objects.get_or_init(|| ir.text.objects());
        let start = pointer.strip_prefix("%ir.").map_or(pointer.into(), local);
        let chain = std::iter::successors(Some(&start), |&name| known.bases.get(name));
        let name = chain.take(LOOK_THROUGH + 1).last()?;
        let kind = match name.strip_prefix('@') {
            Some(global) => self
                .module
                .globals
                .get(global)
                .filter(|it| !it.is_alias)
                .map(|_| ObjectKind::Global),
            None => known.kinds.get(name).copied(),
        };
        Some((name.clone(), kind?))
    }

    pub fn set_ir_text(&mut self, text: Option<Arc<IrText>>) {
        self.ir_pointers = text.map(IrPointers::of);
    }
}
