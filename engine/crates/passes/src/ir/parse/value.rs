//! Operands and constants.

use std::rc::Rc;

use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::fold;
use gisel_mir::limits;
use gisel_mir::mir::{Name, Opcode};
use gisel_mir::num::{Float, Int};
use gisel_mir::text::llvm::{Type, open_bracket};
use gisel_mir::text::{Parsed, float_literal, int_literal, unescaped};

use super::Parser;
use super::instruction::{blank, is_operation};
use crate::ir::refuse;
use crate::ir::syntax::{Assembly, Expression, Instruction, Kind, Op, Value};

/// Constants that begin with a word and that GlobalISel does not translate.
const REFUSED: [&str; 2] = ["dso_local_equivalent", "no_cfi"];

impl Parser<'_, '_> {
    pub(super) fn typed_value(&mut self) -> Parsed<Value> {
        let ty = self.ty()?;
        self.value(&ty)
    }

    /// Whether a value starts here, as opposed to an attribute.
    pub(super) fn is_at_value(&self) -> bool {
        const WORDS: [&str; 15] = [
            "true",
            "false",
            "null",
            "undef",
            "poison",
            "zeroinitializer",
            "splat",
            "c",
            "inf",
            "nan",
            "qnan",
            "snan",
            "asm",
            "blockaddress",
            "ptrauth",
        ];
        let word = self.cursor.peek_word();
        !self.cursor.peek().is_ascii_lowercase() && self.cursor.peek() != b'"'
            || WORDS.contains(&word)
            || REFUSED.contains(&word)
            || word.get(1..3) == Some("0x")
            || is_operation(word)
    }

    pub(super) fn value(&mut self, ty: &Type) -> Parsed<Value> {
        if self.depth > limits::NESTING {
            return self
                .cursor
                .fail(format!("this constant is over the limit of {} levels", limits::NESTING));
        }
        self.depth += 1;
        // These recurse, and so stay clear of the large frame of the rest.
        let value = match self.cursor.peek() {
            _ if !ty.is_sized() => self.plain_value(ty),
            b'a'..=b'z' if is_operation(self.cursor.peek_word()) => self.expression(ty),
            b'{' | b'[' if ty.is_aggregate() => self.members(ty),
            _ => self.plain_value(ty),
        };
        self.depth -= 1;
        value
    }

    fn plain_value(&mut self, ty: &Type) -> Parsed<Value> {
        let (start, word) = (self.cursor, self.cursor.peek_word());
        let kind = match ty {
            Type::Other(name) if name == "metadata" => self.metadata()?,
            Type::Other(_) => Kind::Metadata(self.cursor.verbatim(b",)")?.into()),
            Type::Void | Type::Function(..) => return start.fail("no value can have this type"),
            _ if self.cursor.eat(b'%') => Kind::Local(self.cursor.name()?.into()),
            _ if self.cursor.eat_word("undef") => Kind::Undef,
            _ if self.cursor.eat_word("poison") => Kind::Poison,
            _ if self.cursor.eat_word("zeroinitializer") => return Ok(Value::zero(ty)),
            Type::Pointer(_) if self.cursor.eat_word("asm") => self.assembly()?,
            Type::Pointer(_) if self.cursor.eat_word("blockaddress") => self.block_address()?,
            Type::Pointer(_) if self.cursor.eat_word("ptrauth") => match self.typed_values()? {
                parts if parts.get(1).is_some_and(|key| key.int().is_some()) => {
                    Kind::Signed(parts.into())
                }
                _ => return start.fail("ptrauth takes a pointer and a key"),
            },
            _ if REFUSED.contains(&word) => {
                return refuse(format_args!("{word} constants"), start.next_span());
            }
            Type::Int(bits) => Kind::Int(int_literal(&mut self.cursor, *bits)?),
            Type::Float(format) => Kind::Float(float_literal(&mut self.cursor, *format)?),
            Type::Pointer(_) if self.cursor.eat_word("null") => Kind::Zero,
            Type::Pointer(_) if self.cursor.peek() == b'@' => Kind::Global(self.global()?),
            Type::Pointer(_) => return start.expected("a pointer"),
            _ => return self.members(ty),
        };
        Ok(Value { ty: ty.clone(), kind })
    }

    /// A node, a string or a value, as it is written.
    fn metadata(&mut self) -> Parsed<Kind> {
        let start = self.cursor;
        if self.cursor.peek() == b'!' {
            self.node()?;
        } else if !self.typed_value()?.ty.is_sized() {
            return start.expected("a node or a value");
        }
        Ok(Kind::Metadata(self.cursor.text_from(start.offset()).into()))
    }

    /// `(i32 1, ptr %p)`.
    pub(super) fn typed_values(&mut self) -> Parsed<Vec<Value>> {
        let mut values = Vec::new();
        self.cursor.expect(b'(')?;
        while !self.cursor.eat(b')') {
            if !values.is_empty() {
                self.cursor.expect(b',')?;
            }
            values.push(self.typed_value()?);
        }
        Ok(values)
    }

    /// An intrinsic needs no declaration, and a lowering adds those that it needs.
    fn global(&mut self) -> Parsed<Name> {
        let start = self.cursor.offset();
        self.cursor.expect(b'@')?;
        let name = self.cursor.name()?;
        let globals = &self.file.module.globals;
        if !self.is_strict || name.starts_with("llvm.") || globals.contains_key(name) {
            return Ok(name.into());
        }
        let error = Diagnostic::error(format!("@{name} is not declared"));
        let error = error.with_help("paste its 'declare' or 'global' line too");
        Err(error.at(self.cursor.span_from(start)).into())
    }

    fn assembly(&mut self) -> Parsed<Kind> {
        let known = ["sideeffect", "alignstack", "inteldialect", "unwind"];
        let words = known.into_iter().filter(|word| self.cursor.eat_word(word)).map(Name::new);
        let (words, code) = (words.collect(), unescaped(self.cursor.quoted()?));
        self.cursor.expect(b',')?;
        let constraints = self.cursor.quoted()?.trim_matches('"').into();
        Ok(Kind::Assembly(Rc::new(Assembly { words, code, constraints })))
    }

    fn block_address(&mut self) -> Parsed<Kind> {
        self.cursor.expect(b'(')?;
        let function = self.global()?;
        self.cursor.expect(b',')?;
        self.cursor.expect(b'%')?;
        let block = self.cursor.name()?.into();
        self.cursor.expect(b')').map(|()| Kind::BlockAddress(Rc::new([function, block])))
    }

    fn members(&mut self, ty: &Type) -> Parsed<Value> {
        let (start, mut members) = (self.cursor, Vec::new());
        if self.cursor.eat_word("splat") {
            self.cursor.expect(b'(')?;
            members = vec![self.typed_value()?; ty.ty().lanes() as usize];
            self.cursor.expect(b')')?;
        } else if self.cursor.eat_word("c") {
            let bytes = unescaped(self.cursor.quoted()?);
            members.extend(bytes.into_iter().map(|byte| Value::of_int(Int::new(8, byte.into()))));
        } else {
            let Some(close) = open_bracket(&mut self.cursor) else {
                return start.expected("a constant in brackets");
            };
            while !self.cursor.eat_str(close) {
                if !members.is_empty() {
                    self.cursor.expect(b',')?;
                }
                members.push(self.typed_value()?);
            }
        }
        let fits = |(index, member): (usize, &Value)| {
            member.local().is_none()
                && ty.member(index as u64).is_some_and(|(ty, _)| *ty == member.ty)
        };
        if !members.iter().enumerate().all(fits) || ty.member(members.len() as u64).is_some() {
            return start.fail("these are not the constants that the type calls for");
        }
        let uniform = [Kind::Undef, Kind::Poison]
            .into_iter()
            .find(|kind| members.iter().all(|it| it.kind == *kind));
        Ok(Value { ty: ty.clone(), kind: uniform.unwrap_or_else(|| Kind::Members(members.into())) })
    }

    fn expression(&mut self, ty: &Type) -> Parsed<Value> {
        let (start, mut instruction) = (self.cursor, blank());
        self.constant_operation(&mut instruction)?;
        if instruction.ty != *ty || instruction.operands.iter().any(|it| it.local().is_some()) {
            return start
                .fail("this expression is not a constant of the type that is written before it");
        }
        if let Some(value) = folded(&instruction) {
            return Ok(value);
        }
        let text = self.cursor.text_from(start.offset()).into();
        Ok(Value {
            ty: ty.clone(),
            kind: Kind::Expression(Rc::new(Expression { text, instruction })),
        })
    }
}

/// What LLVM's parser reads in place of a constant expression, if it folds that away.
fn folded(it: &Instruction) -> Option<Value> {
    let (first, rest) = it.operands.split_first()?;
    let is_zero = |value: &Value| *value == Value::zero(&value.ty);
    let kind = match (&it.op, &first.kind, &it.ty) {
        (Op::ElementPointer(_), ..) if first.ty == it.ty && rest.iter().all(is_zero) => {
            first.kind.clone()
        }
        (Op::Plain(Opcode::Bitcast), ..) if first.ty == it.ty => first.kind.clone(),
        (Op::Plain(Opcode::Inttoptr | Opcode::Ptrtoint | Opcode::Bitcast), ..)
            if is_zero(first) =>
        {
            Value::zero(&it.ty).kind
        }
        (Op::Plain(Opcode::Bitcast), Kind::Int(bits), Type::Float(format))
            if bits.width() == it.ty.ty().bits() =>
        {
            Kind::Float(Float::from_bits(*format, bits.low_u128()))
        }
        (Op::Plain(Opcode::Bitcast), Kind::Float(value), _) => {
            return Some(Value::of_int(value.bitcast())).filter(|bits| bits.ty == it.ty);
        }
        (Op::Plain(Opcode::Trunc), Kind::Int(value), Type::Int(bits)) => {
            Kind::Int(value.zext(*bits))
        }
        (Op::Plain(opcode), Kind::Int(left), _) => {
            let right = rest.first().filter(|it| it.ty == first.ty)?.int()?;
            Kind::Int(fold::ints(*opcode, left.clone(), right.clone())?)
        }
        _ => return None,
    };
    Some(Value { ty: it.ty.clone(), kind })
}
