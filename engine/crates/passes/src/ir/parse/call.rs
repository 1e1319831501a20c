//! Calls, and the attributes of arguments and results.

use gisel_mir::mir::{Attributes, Name};
use gisel_mir::num::Int;
use gisel_mir::text::llvm::Type;
use gisel_mir::text::{Cursor, Parsed, int_literal};

use super::Parser;
use crate::ir::keywords::{self, Holder};
use crate::ir::syntax::{Bundle, Call, Instruction, Kind, Op, ValueAttributes};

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
        let start = self.cursor;
        let declared;
        (instruction.ty, declared) = match self.ty()? {
            Type::Function(result, parameters) => ((*result).clone(), Some(parameters)),
            result => (result, None),
        };
        let callee = self.value(&Type::Pointer(0))?;
        if let Kind::Global(name) = &callee.kind
            && let Some(kind) = name.strip_prefix("llvm.dbg.").and_then(super::debug::kind_named)
        {
            self.debug_arguments(kind, instruction)?;
            return self.call_attributes().map(drop);
        }
        let (arguments, forwards) = self.arguments(instruction)?;
        let mut named_count = None;
        if let Some(declared) = declared {
            let mut given = instruction.operands.iter().map(|it| &it.ty);
            let fits = declared.types.iter().all(|ty| given.next() == Some(ty));
            if !fits || !declared.is_variadic && given.next().is_some() {
                return start.fail("the arguments are not those that this type has");
            }
            named_count = declared.is_variadic.then_some(declared.types.len());
        }
        let (attributes, bundles) = (self.call_attributes()?, self.bundles()?);
        instruction.op = Op::Call(Box::new(Call {
            callee,
            tail: tail.into(),
            convention,
            result,
            arguments,
            names_its_type: start.peek() == b'%',
            named_count,
            forwards,
            attributes,
            bundles,
        }));
        Ok(())
    }

    /// Returns their attributes, and whether `...` ends them.
    fn arguments(&mut self, call: &mut Instruction) -> Parsed<(Vec<ValueAttributes>, bool)> {
        self.cursor.expect(b'(')?;
        let mut attributes = Vec::new();
        while !self.cursor.eat(b')') {
            if !attributes.is_empty() {
                self.cursor.expect(b',')?;
            }
            if self.cursor.eat_str("...") {
                return self.cursor.expect(b')').map(|()| (attributes, true));
            }
            let ty = self.ty()?;
            attributes.push(match ty {
                Type::Other(_) => ValueAttributes::default(),
                _ => self.value_attributes()?,
            });
            call.operands.push(self.value(&ty)?);
        }
        Ok((attributes, false))
    }

    /// `[ "tag"(i32 1), … ]`, if it is next.
    fn bundles(&mut self) -> Parsed<Vec<Bundle>> {
        let mut bundles = Vec::new();
        let mut has_more = self.cursor.eat(b'[');
        while has_more {
            let tag = self.cursor.quoted()?.trim_matches('"').into();
            bundles.push(Bundle { tag, values: self.typed_values()? });
            has_more = self.cursor.eat(b',');
            if !has_more {
                self.cursor.expect(b']')?;
            }
        }
        Ok(bundles)
    }

    /// They end where the next instruction or label starts.
    fn call_attributes(&mut self) -> Parsed<Attributes> {
        let start = self.cursor.offset();
        loop {
            let word = self.cursor.peek_word();
            let is_attribute = match self.cursor.peek() {
                b'#' => !self.cursor.rest().starts_with("#dbg"),
                b'(' | b'=' => !self.cursor.starts_line(),
                _ if self.label().is_some() => false,
                b'"' | b'0'..=b'9' => true,
                _ => {
                    !word.is_empty()
                        && word != "to"
                        && !self.cursor.starts_line()
                        && !super::instruction::is_keyword(word)
                }
            };
            if !is_attribute {
                let mut attributes = Attributes::default();
                let written = Cursor::free_form(self.text, self.cursor.span_from(start).range());
                self.file.outline.add_attributes(written, true, &mut attributes);
                return Ok(attributes);
            }
            if self.cursor.peek().is_ascii_alphabetic() {
                keywords::expect_attribute(&self.cursor, Holder::Function)?;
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
                b'0'..=b'9' if attributes.words.last().is_some_and(|it| it == "cc") => {
                    attributes.words.pop();
                    attributes.words.push(format!("cc{}", self.cursor.word()).into());
                }
                // A declaration's metadata comes before its type.
                b'!' => self.cursor.skip_item().and_then(|()| self.cursor.skip_item())?,
                _ => return self.cursor.expected("a type"),
            }
        }
        let convention = attributes.words.iter().find(|word| keywords::is_convention(word));
        let convention = convention.map_or("", |word| keywords::convention_name(word));
        Ok((convention.into(), attributes))
    }

    pub(super) fn value_attributes(&mut self) -> Parsed<ValueAttributes> {
        let mut attributes = ValueAttributes::default();
        while !self.is_at_value() {
            self.attribute(&mut attributes)?;
        }
        Ok(attributes)
    }

    fn attribute(&mut self, attributes: &mut ValueAttributes) -> Parsed<()> {
        if self.cursor.peek() != b'"' {
            keywords::expect_attribute(&self.cursor, Holder::Value)?;
        }
        let word = self.cursor.name()?;
        attributes.words.push(word.into());
        if self.cursor.eat(b'=') {
            return self.cursor.skip_item();
        }
        let is_read = matches!(word, "align" | "alignstack" | "dereferenceable")
            || matches!(word, "byval" | "sret" | "elementtype" | "range" | "nofpclass");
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
            "elementtype" => attributes.element = Some(self.memory_type()?),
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
