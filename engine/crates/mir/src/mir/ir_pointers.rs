//! What a function's IR says about the pointers that memory operands name.
//!
//! Few runs ask, so the text is kept, and skimmed at the first question.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Function, Name};

/// How many `getelementptr`s LLVM looks through for the object.
const LOOK_THROUGH: usize = 10;

#[derive(Debug)]
pub struct IrPointers {
    parameters: Box<str>,
    body: Box<str>,
    skimmed: OnceLock<Skimmed>,
}

/// Each is by a name with its `%`.
#[derive(Debug, Default)]
struct Skimmed {
    /// Whether the last load or store through it is of floats.
    holds_float: FxHashMap<Name, bool>,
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
    pub fn new(parameters: &str, body: &str) -> Self {
        Self { parameters: parameters.into(), body: body.into(), skimmed: OnceLock::new() }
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
        for line in self.body.lines().map(str::trim_start) {
            let (result, operation) = line.split_once(" = ").unwrap_or(("", line));
            match operation.split_once(' ').unwrap_or_default() {
                ("load" | "store", rest) => found.holds_float.extend(access(rest)),
                ("alloca", _) => _ = found.objects.insert(result.into(), ObjectKind::Own),
                ("getelementptr", rest) => {
                    // The type before it may have pointers too, but no names after them.
                    let base = rest.split(", ptr ").skip(1).find(|it| it.starts_with(['%', '@']));
                    found.bases.extend(base.map(|it| (result.into(), first_word(it).into())));
                }
                _ => {}
            }
        }
        found
    }
}

fn local(name: &str) -> Name {
    smol_str::format_smolstr!("%{name}")
}

fn first_word(text: &str) -> &str {
    text.split([',', ' ']).next().unwrap_or(text)
}

/// The pointer of a load or store, and whether it moves floats.
fn access(operands: &str) -> Option<(Name, bool)> {
    let (value, pointer) = operands.rsplit_once(", ptr ")?;
    let is_noise = |word: &&str| {
        matches!(*word, "" | "atomic" | "volatile" | "vscale" | "x") || word.parse::<u32>().is_ok()
    };
    let element = value.split([' ', '<', '>']).find(|word| !is_noise(word))?;
    let is_float = matches!(element, "half" | "bfloat" | "float" | "double" | "fp128");
    Some((first_word(&pointer[pointer.find('%')?..]).into(), is_float))
}

/// A pointer is written as in a memory operand: `%ir.p` or `@g`.
impl Function {
    pub fn points_to_float(&self, pointer: &str) -> bool {
        match (pointer.strip_prefix("%ir."), pointer.strip_prefix('@')) {
            (Some(name), _) => {
                self.skimmed().is_some_and(|it| it.holds_float.get(&local(name)) == Some(&true))
            }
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

    fn skimmed(&self) -> Option<&Skimmed> {
        self.ir_pointers.as_ref().map(|ir| ir.skimmed.get_or_init(|| ir.skim()))
    }
}
