//! Calls, and the attributes of arguments and results.

use gisel_mir::mir::{Attributes, Name};
use gisel_mir::num::Int;
use gisel_mir::text::llvm::Type;
use gisel_mir::text::{Parsed, int_literal};

use super::Parser;
use crate::ir::refuse;
use crate::ir::syntax::{Call, Instruction, Op, ValueAttributes};

const FLOAT_CLASSES: [(&str, i64); 16] = [
    ("snan", 0x1),
    ("qnan", 0x2),
    ("ninf", 0x4),
    ("nnorm", 0x8),
    ("nsub", 0x10),
    ("nzero", 0x20),
    ("pzero", 0x40),
    ("psub", 0x80),
    ("pnorm", 0x100),
    ("pinf", 0x200),
    ("nan", 0x3),
    ("inf", 0x204),
    ("norm", 0x108),
    ("sub", 0x90),
    ("zero", 0x60),
    ("all", 0x3ff),
];

impl Parser<'_, '_> {
    /// What follows `call` and its flags.
    pub(super) fn call(&mut self, tail: &str, instruction: &mut Instruction) -> Parsed<()> {
        let (convention, result) = self.result_attributes()?;
        let named_count;
        (instruction.ty, named_count) = match self.ty()? {
            Type::Function(result, named_count) => ((*result).clone(), named_count),
            result => (result, None),
        };
        let callee = self.value(&Type::Pointer(0))?;
        self.cursor.expect(b'(')?;
        let mut arguments = Vec::new();
        while !self.cursor.eat(b')') {
            if !arguments.is_empty() {
                self.cursor.expect(b',')?;
            }
            if self.cursor.peek_word() == "..." {
                return refuse("forwarding variable arguments", self.cursor.next_span());
            }
            let ty = self.ty()?;
            let is_metadata = matches!(ty, Type::Other(_));
            arguments.push(if is_metadata {
                ValueAttributes::default()
            } else {
                self.value_attributes()?
            });
            instruction.operands.push(self.value(&ty)?);
        }
        let attributes = self.call_attributes()?;
        if self.cursor.peek() == b'[' {
            // Only `llvm.assume` has bundles that mean nothing to code generation.
            if !matches!(&callee.kind, crate::ir::syntax::Kind::Global(name) if name == "llvm.assume")
            {
                return refuse("operand bundles", self.cursor.next_span());
            }
            self.cursor.skip_item()?;
        }
        let call = Call {
            callee,
            tail: tail.into(),
            convention,
            result,
            arguments,
            named_count,
            attributes,
        };
        instruction.op = Op::Call(Box::new(call));
        Ok(())
    }

    /// They end where the next instruction or label starts.
    fn call_attributes(&mut self) -> Parsed<Attributes> {
        let start = self.cursor.offset();
        loop {
            let word = self.cursor.peek_word();
            let is_attribute = match self.cursor.peek() {
                b'#' => !self.cursor.rest().starts_with("#dbg"),
                b'(' | b'=' => true,
                _ if self.label().is_some() => false,
                b'"' | b'0'..=b'9' => true,
                _ => {
                    !word.is_empty()
                        && !self.cursor.starts_line()
                        && !super::instruction::is_keyword(word)
                }
            };
            if !is_attribute {
                let mut attributes = Attributes::default();
                let outline = &self.file.outline;
                outline.add_attributes(
                    outline.cursor(&self.cursor.span_from(start).range()),
                    true,
                    &mut attributes,
                );
                return Ok(attributes);
            }
            self.cursor.skip_item()?;
        }
    }

    /// Everything before a result's type, with the calling convention apart.
    pub(super) fn result_attributes(&mut self) -> Parsed<(Name, ValueAttributes)> {
        let mut attributes = ValueAttributes::default();
        while !self.is_at_type() {
            match self.cursor.peek() {
                b'a'..=b'z' | b'"' => self.attribute(&mut attributes)?,
                b'!' | b'0'..=b'9' => self.cursor.skip_item()?,
                _ => return self.cursor.expected("a type"),
            }
        }
        let is_convention = |word: &&Name| {
            word.ends_with("cc")
                || word.ends_with("pcs")
                || word.starts_with("cc")
                || word.starts_with("aarch64_")
        };
        Ok((attributes.words.iter().find(is_convention).cloned().unwrap_or_default(), attributes))
    }

    pub(super) fn value_attributes(&mut self) -> Parsed<ValueAttributes> {
        let mut attributes = ValueAttributes::default();
        while !self.is_at_value() {
            self.attribute(&mut attributes)?;
        }
        Ok(attributes)
    }

    fn attribute(&mut self, attributes: &mut ValueAttributes) -> Parsed<()> {
        let word = self.cursor.name()?;
        attributes.words.push(word.into());
        if self.cursor.eat(b'=') {
            return self.cursor.skip_item();
        }
        let is_read = matches!(
            word,
            "align" | "alignstack" | "dereferenceable" | "byval" | "sret" | "range" | "nofpclass"
        );
        if !is_read && self.cursor.peek() == b'(' {
            return self.cursor.skip_item();
        }
        let has_brackets = self.cursor.eat(b'(');
        match word {
            "align" => attributes.align = Some(self.alignment()?),
            "alignstack" => attributes.stack_align = Some(self.alignment()?),
            "dereferenceable" => attributes.dereferenceable = self.cursor.number()?,
            "range" => attributes.ranges.push(vec![self.interval()?]),
            "nofpclass" => attributes.excluded_classes |= self.float_classes()?,
            _ if has_brackets => attributes.pointee = Some(self.memory_type()?),
            _ => {}
        }
        if has_brackets { self.cursor.expect(b')') } else { Ok(()) }
    }

    /// `i32 0, 10`.
    fn interval(&mut self) -> Parsed<(Int, Int)> {
        let start = self.cursor;
        let Type::Int(bits) = self.ty()? else { return start.expected("an integer type") };
        let low = int_literal(&mut self.cursor, bits)?;
        self.cursor.expect(b',')?;
        Ok((low, int_literal(&mut self.cursor, bits)?))
    }

    /// `nan ninf`, or the number that they add up to.
    fn float_classes(&mut self) -> Parsed<i64> {
        let named = |word| FLOAT_CLASSES.iter().find(|it| it.0 == word).map(|it| it.1);
        let names = std::iter::from_fn(|| self.cursor.keyword(named));
        names.reduce(|a, b| a | b).map_or_else(|| self.cursor.number(), Ok)
    }
}
