//! What a function's IR says about the pointers that memory operands name.
//!
//! Few runs ask, so the text is kept, and skimmed at the first question.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Function, Name};

#[derive(Debug)]
pub struct IrPointers {
    body: Box<str>,
    /// By name without its `%`: whether the last load or store through it is of floats.
    holds_float: OnceLock<FxHashMap<Name, bool>>,
}

impl IrPointers {
    pub fn new(body: &str) -> Self {
        Self { body: body.into(), holds_float: OnceLock::new() }
    }

    fn holds_float(&self, name: &str) -> bool {
        let table = self.holds_float.get_or_init(|| self.body.lines().filter_map(access).collect());
        table.get(name) == Some(&true)
    }
}

/// The pointer of a load or store, and whether it moves floats.
fn access(line: &str) -> Option<(Name, bool)> {
    let line = line.trim_start();
    let rest = line.strip_prefix("store ").or_else(|| Some(line.split_once("= load ")?.1))?;
    let (value, pointer) = rest.rsplit_once(", ptr ")?;
    let pointer = pointer.split_once('%')?.1;
    let is_noise = |word: &&str| {
        matches!(*word, "" | "atomic" | "volatile" | "vscale" | "x") || word.parse::<u32>().is_ok()
    };
    let element = value.split([' ', '<', '>']).find(|word| !is_noise(word))?;
    let is_float = matches!(element, "half" | "bfloat" | "float" | "double" | "fp128");
    Some((pointer.split([',', ' ']).next()?.into(), is_float))
}

impl Function {
    /// Whether the IR keeps floats at `pointer`, which is written as in a memory operand.
    pub fn points_to_float(&self, pointer: &str) -> bool {
        match (pointer.strip_prefix("%ir."), pointer.strip_prefix('@')) {
            (Some(local), _) => self.ir_pointers.as_ref().is_some_and(|it| it.holds_float(local)),
            (_, Some(global)) => {
                self.module.globals.get(global).is_some_and(|it| it.starts_with_float)
            }
            _ => false,
        }
    }
}
