//! The parser of one function's signature and body.

mod call;
mod control;
mod debug;
mod instruction;
mod memory;
mod value;

use std::ops::Range;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::limits;
use gisel_mir::mir::Name;
use gisel_mir::text::llvm::{FunctionItem, Outline, Type};
use gisel_mir::text::{Cursor, Parsed};
use smol_str::{ToSmolStr, format_smolstr};

use super::syntax::{Block, Parameter, Signature};
use super::{IrFile, refuse};

const SCALABLE: &str = "scalable vectors in IR, as GlobalISel does not by default";

struct Parser<'a, 'f> {
    file: &'f IrFile<'a>,
    /// That of the file, or of a function that has been lowered.
    text: &'a str,
    cursor: Cursor<'a>,
    /// What the next value or block that has no name is called.
    next_number: u64,
    /// Whether numbers must rise, as they need not in what a lowering writes.
    is_strict: bool,
    depth: usize,
}

pub fn signature(file: &IrFile, item: &FunctionItem) -> Parsed<Signature> {
    let mut parser = Parser::new(file, file.text(), item.prefix.clone());
    let (convention, attributes) = parser.result_attributes()?;
    let result = Parameter { name: Name::default(), ty: parser.ty()?, attributes };
    if !parser.cursor.is_done() {
        return parser.cursor.expected("the function's name");
    }
    let mut signature =
        Signature { convention, result, parameters: Vec::new(), is_variadic: false };
    parser.cursor = file.outline.cursor(&item.parameters);
    while !parser.cursor.is_done() {
        signature.is_variadic = parser.cursor.eat_str("...");
        if !signature.is_variadic {
            let (ty, attributes) = (parser.ty()?, parser.value_attributes()?);
            let name = if parser.cursor.eat(b'%') { Some(parser.cursor.name()?) } else { None };
            if !ty.is_sized() && !matches!(ty, Type::Other(_)) {
                return parser.cursor.fail(format!("no parameter can be of type {ty}"));
            }
            signature.parameters.push(Parameter { name: parser.define(name)?, ty, attributes });
        }
        if !parser.cursor.is_done() {
            parser.cursor.expect(b',')?;
            if signature.is_variadic || parser.cursor.is_done() {
                return parser.cursor.expected("')' after the last parameter");
            }
        }
    }
    Ok(signature)
}

/// The blocks in `range` of `text`, which is the file's own unless the function has been lowered.
pub fn body<'a>(
    file: &IrFile<'a>,
    text: &'a str,
    range: Range<usize>,
    signature: &Signature,
) -> Parsed<Vec<Block>> {
    let mut parser = Parser::new(file, text, range);
    for parameter in &signature.parameters {
        parser.define(Some(&parameter.name))?;
    }
    let mut blocks = vec![parser.block()?];
    while !parser.cursor.is_done() && !parser.cursor.peek_word().starts_with("uselistorder") {
        blocks.push(parser.block()?);
    }
    Ok(blocks)
}

/// Reads a global's value, only to report what is wrong with it.
pub fn initializer<'a>(file: &IrFile<'a>, cursor: Cursor<'a>, ty: &Type) -> Parsed<Cursor<'a>> {
    let mut parser = Parser { cursor, ..Parser::new(file, file.text(), 0..0) };
    parser.value(ty).map(|_| parser.cursor)
}

impl<'a, 'f> Parser<'a, 'f> {
    fn new(file: &'f IrFile<'a>, text: &'a str, range: Range<usize>) -> Self {
        let (cursor, is_strict) = (Cursor::free_form(text, range), std::ptr::eq(text, file.text()));
        Self { file, text, cursor, next_number: 0, is_strict, depth: 0 }
    }

    fn define(&mut self, written: Option<&str>) -> Parsed<Name> {
        let name = written.map_or_else(|| self.next_number.to_smolstr(), Name::new);
        if let Ok(number) = name.parse::<u64>() {
            if self.is_strict && number < self.next_number {
                let message = format!("%{name} must have the number {} or more", self.next_number);
                let span = Span::new(self.cursor.offset(), self.cursor.offset());
                return Err(Diagnostic::error(message).at(span).into());
            }
            self.next_number = number.saturating_add(1);
        }
        Ok(name)
    }

    fn label(&self) -> Option<(&'a str, Cursor<'a>)> {
        let mut ahead = self.cursor;
        // Most lines start with a sigil, and finding no name there would word an error.
        if ahead.peek() == b'%' {
            return None;
        }
        let name = ahead.name().ok()?;
        ahead.eat(b':').then_some((name, ahead))
    }

    fn block(&mut self) -> Parsed<Block> {
        let label = self.label().map(|(name, after)| {
            self.cursor = after;
            name
        });
        let mut block = Block { name: self.define(label)?, instructions: Vec::new() };
        while !block.instructions.last().is_some_and(|last| last.is_terminator()) {
            if self.cursor.is_done() || self.label().is_some() {
                let error = Diagnostic::error(format!("the block %{} does not end", block.name));
                let error = error.with_help("a block ends with ret, br, switch or unreachable");
                return Err(error.at(self.cursor.next_span()).into());
            }
            block.instructions.push(self.instruction()?);
        }
        // An instruction is large, and most blocks have few.
        block.instructions.shrink_to_fit();
        Ok(block)
    }

    /// A type that values in registers can have, or that of a call.
    fn ty(&mut self) -> Parsed<Type> {
        let start = self.cursor.offset();
        let ty = self.file.outline.parse_type(&mut self.cursor)?;
        let span = self.cursor.span_from(start);
        let value = if let Type::Function(result, _) = &ty { result } else { &ty };
        if value.leaf_count() > u64::from(limits::LANES) {
            let message =
                format!("a value of this type is over the limit of {} members", limits::LANES);
            return Err(Diagnostic::error(message).at(span).into());
        }
        if matches!(value, Type::Void | Type::Int(_) | Type::Pointer(_) | Type::Float(_)) {
            return Ok(ty);
        }
        let unknown = value.leaves().into_iter().find_map(|(leaf, _)| match leaf {
            Type::Vector { is_scalable: true, .. } => Some(SCALABLE.into()),
            Type::Other(name) if name != "metadata" => Some(format_smolstr!("the type {name}")),
            _ => None,
        });
        unknown.map_or(Ok(ty), |what: Name| refuse(what, span))
    }

    /// A type that only describes memory, and so may be large.
    fn memory_type(&mut self) -> Parsed<Type> {
        let start = self.cursor;
        match self.file.outline.parse_type(&mut self.cursor)? {
            Type::Vector { is_scalable: true, .. } => refuse(SCALABLE, start.next_span()),
            ty if ty.is_sized() => Ok(ty),
            _ => start.expected("a type that has a size"),
        }
    }

    fn is_at_type(&self) -> bool {
        Outline::is_at_type(&self.cursor)
    }

    fn alignment(&mut self) -> Parsed<u64> {
        let start = self.cursor;
        let align: u64 = self.cursor.number()?;
        if align.is_power_of_two() && align <= 1 << 32 {
            Ok(align)
        } else {
            start.expected("a power of two")
        }
    }

    /// Takes a comma if what `is_next` looks for follows it.
    fn comma_before(&mut self, is_next: impl FnOnce(&mut Cursor) -> bool) -> bool {
        let mut ahead = self.cursor;
        let found = ahead.eat(b',') && is_next(&mut ahead);
        if found {
            self.cursor = ahead;
        }
        found
    }

    /// Takes a comma that is not the one before the instruction's metadata.
    fn comma(&mut self) -> bool {
        self.comma_before(|next| next.peek() != b'!')
    }
}
