//! Records of debug information, and the intrinsics that stood for them before LLVM 19.

use gisel_mir::text::Parsed;

use super::Parser;
use super::instruction::blank;
use crate::ir::syntax::{DebugKind, Instruction, Op};

impl Parser<'_, '_> {
    /// What follows the `#` at `start`.
    pub(super) fn debug_record(&mut self, start: usize) -> Parsed<Instruction> {
        let Some(kind) = self.cursor.keyword(|word| kind_named(word.strip_prefix("dbg_")?)) else {
            return self.cursor.expected("a record such as #dbg_value");
        };
        let mut it = blank();
        self.debug_arguments(kind, &mut it)?;
        if let Op::Debug(_, nodes) = &mut it.op {
            it.metadata.extend(nodes.pop().map(|location| ("dbg".into(), location)));
        }
        it.span = self.cursor.span_from(start);
        it.end = it.span.end;
        Ok(it)
    }

    /// The parentheses of either form, with all that they hold.
    pub(super) fn debug_arguments(&mut self, kind: DebugKind, it: &mut Instruction) -> Parsed<()> {
        self.cursor.expect(b'(')?;
        let mut nodes = Vec::new();
        for position in 0.. {
            self.cursor.eat_word("metadata");
            let is_location = position == 0 && kind != DebugKind::Label;
            match self.cursor.peek() {
                b'!' if is_location => _ = self.node()?,
                b'!' => nodes.push(self.node()?),
                _ if self.cursor.peek_word() == "metadata" => {
                    return self.cursor.expected("a value");
                }
                _ if is_location => it.operands.push(self.typed_value()?),
                _ => _ = self.typed_value()?,
            }
            if !self.cursor.eat(b',') {
                break;
            }
        }
        it.op = Op::Debug(kind, nodes);
        self.cursor.expect(b')')
    }
}

/// An assignment is a value with more to say of where it is stored.
pub fn kind_named(name: &str) -> Option<DebugKind> {
    match name {
        "value" | "assign" => Some(DebugKind::Value),
        "declare" | "declare_value" => Some(DebugKind::Declare),
        "label" => Some(DebugKind::Label),
        _ => None,
    }
}
