//! Instructions, which constant expressions are also parsed as.

use std::sync::Arc;

use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::{Flags, Name, Opcode, Predicate};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;
use smallvec::smallvec;

use super::Parser;
use crate::ir::refuse;
use crate::ir::syntax::{Instruction, Op};

const BINARY: [&str; 18] = [
    "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
    "fadd", "fsub", "fmul", "fdiv", "frem",
];

const CASTS: [&str; 14] = [
    "trunc",
    "zext",
    "sext",
    "fptrunc",
    "fpext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "bitcast",
    "addrspacecast",
];

const OTHERS: [&str; 30] = [
    "fneg",
    "freeze",
    "select",
    "icmp",
    "fcmp",
    "extractelement",
    "insertelement",
    "shufflevector",
    "extractvalue",
    "insertvalue",
    "alloca",
    "load",
    "store",
    "fence",
    "cmpxchg",
    "atomicrmw",
    "va_arg",
    "phi",
    "br",
    "switch",
    "ret",
    "unreachable",
    "call",
    "tail",
    "musttail",
    "notail",
    "invoke",
    "landingpad",
    "resume",
    "indirectbr",
];

/// Windows's exceptions, and `asm goto`.
const LEFT_TO_SELECTION_DAG: [&str; 6] =
    ["catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret", "callbr"];

/// Whether a constant expression may start with this word.
pub fn is_operation(word: &str) -> bool {
    word == "getelementptr" || BINARY.contains(&word) || CASTS.contains(&word)
}

pub fn is_keyword(word: &str) -> bool {
    is_operation(word) || OTHERS.contains(&word)
}

/// Most IR names are the opcode's in lower case.
pub fn opcode_named(word: &str) -> Option<Opcode> {
    match word {
        "addrspacecast" => Some(Opcode::AddrspaceCast),
        "ptrtoaddr" => Some(Opcode::Ptrtoint),
        "extractelement" => Some(Opcode::ExtractVectorElt),
        "insertelement" => Some(Opcode::InsertVectorElt),
        "shufflevector" => Some(Opcode::ShuffleVector),
        "va_arg" => Some(Opcode::Vaarg),
        "cmpxchg" => Some(Opcode::AtomicCmpxchgWithSuccess),
        _ => {
            let capitals = word.chars().map(|letter| letter.to_ascii_uppercase());
            Opcode::named(&"G_".chars().chain(capitals).collect::<Name>())
        }
    }
}

impl Parser<'_, '_> {
    pub(super) fn instruction(&mut self) -> Parsed<Instruction> {
        let start = self.cursor.offset();
        if self.cursor.eat(b'#') {
            return self.debug_record(start);
        }
        let mut written = None;
        if self.cursor.eat(b'%') {
            written = Some(self.cursor.name()?);
            self.cursor.expect(b'=')?;
        }
        let mut instruction = self.operation()?;
        instruction.span = self.cursor.span_from(start);
        while self.cursor.eat(b',') {
            self.cursor.expect(b'!')?;
            let kind = self.cursor.name()?.into();
            instruction.metadata.push((kind, self.node()?));
        }
        instruction.end = self.cursor.span_from(start).end;
        if instruction.ty != Type::Void {
            let at_name = |error: Box<Diagnostic>| error.at(instruction.span);
            instruction.name = self.define(written).map_err(at_name)?;
        } else if let Some(name) = written {
            let message = format!("%{name} names an instruction that has no result");
            return Err(Diagnostic::error(message).at(instruction.span).into());
        }
        Ok(instruction)
    }

    /// `!7`, `!{}` or `!DIExpression()`.
    pub(super) fn node(&mut self) -> Parsed<Name> {
        let start = self.cursor;
        self.cursor.expect(b'!')?;
        self.cursor.skip_item()?;
        if self.cursor.peek() == b'(' {
            self.cursor.skip_item()?;
        }
        let written = self.cursor.text_from(start.offset());
        match self.file.outline.node(written) {
            Some(_) => Ok(written.into()),
            None => start.fail(format!("the metadata {written} is not defined")),
        }
    }

    /// What [`is_operation`] takes, with its operands in parentheses.
    pub(super) fn constant_operation(&mut self, it: &mut Instruction) -> Parsed<()> {
        let (start, word) = (self.cursor.offset(), self.cursor.word());
        self.flags()?;
        self.cursor.expect(b'(')?;
        match opcode_named(word) {
            None => self.element_pointer(it)?,
            Some(opcode) if CASTS.contains(&word) => self.cast(opcode, it)?,
            Some(opcode) => {
                self.operands(2, it)?;
                (it.op, it.ty) = (Op::Plain(opcode), it.operands[0].ty.clone());
            }
        }
        self.cursor.expect(b')')?;
        it.span = self.cursor.span_from(start);
        Ok(())
    }

    fn cast(&mut self, opcode: Opcode, it: &mut Instruction) -> Parsed<()> {
        self.operands(1, it)?;
        self.cursor.expect_word("to")?;
        (it.op, it.ty) = (Op::Plain(opcode), self.ty()?);
        Ok(())
    }

    fn operation(&mut self) -> Parsed<Instruction> {
        let start = self.cursor;
        let word = self.cursor.word();
        if matches!(word, "tail" | "musttail" | "notail") {
            self.cursor.expect_word("call")?;
        }
        let mut it = Instruction { flags: self.flags()?, ..blank() };
        let opcode = opcode_named(word).unwrap_or(Opcode::Target);
        match word {
            _ if BINARY.contains(&word) => {
                let left = self.typed_value()?;
                self.cursor.expect(b',')?;
                let right = self.value(&left.ty)?;
                (it.op, it.ty, it.operands) =
                    (Op::Plain(opcode), left.ty.clone(), smallvec![left, right]);
            }
            _ if CASTS.contains(&word) => self.cast(opcode, &mut it)?,
            "fneg" | "freeze" | "select" | "extractelement" | "insertelement" | "shufflevector"
            | "va_arg" => {
                self.plain(opcode, &mut it)?;
            }
            "icmp" | "fcmp" => self.compare(word == "fcmp", &mut it)?,
            "extractvalue" | "insertvalue" => self.member_access(word == "insertvalue", &mut it)?,
            "getelementptr" => self.element_pointer(&mut it)?,
            "alloca" => self.alloca(&mut it)?,
            "load" | "store" | "fence" | "cmpxchg" | "atomicrmw" => self.memory(opcode, &mut it)?,
            "phi" => self.phi(&mut it)?,
            "br" => self.branch(&mut it)?,
            "switch" => self.switch(&mut it)?,
            "indirectbr" => self.indirect_branch(&mut it)?,
            "ret" | "resume" => self.exit(word == "resume", &mut it)?,
            "unreachable" => it.op = Op::Unreachable,
            "invoke" => self.invoke(&mut it)?,
            "landingpad" => self.landing_pad(&mut it)?,
            "call" => self.call("", &mut it)?,
            "tail" | "musttail" | "notail" => self.call(word, &mut it)?,
            _ if LEFT_TO_SELECTION_DAG.contains(&word) => {
                return refuse(format_args!("{word}, as GlobalISel does not"), start.next_span());
            }
            "" => return start.expected("an instruction"),
            _ => {
                let error =
                    Diagnostic::error(format!("unknown instruction {word}")).at(start.next_span());
                let known = BINARY.into_iter().chain(CASTS).chain(OTHERS).chain(["getelementptr"]);
                return Err(error.suggesting(word, known).into());
            }
        }
        it.span = self.cursor.span_from(start.offset());
        Ok(it)
    }

    fn flags(&mut self) -> Parsed<Flags> {
        let mut flags = Flags::NONE;
        while self.label().is_none() {
            flags |= match self.cursor.keyword(Flags::from_mir_name) {
                Some(Flags::INBOUNDS) => Flags::INBOUNDS | Flags::NUSW,
                Some(flag) => flag,
                None if self.cursor.eat_word("fast") => Flags::FAST_MATH,
                None if self.cursor.eat_word("inrange") => {
                    self.cursor.skip_item().map(|()| Flags::NONE)?
                }
                None => break,
            };
        }
        Ok(flags)
    }

    pub(super) fn operands(&mut self, count: usize, it: &mut Instruction) -> Parsed<()> {
        it.operands.reserve_exact(count);
        for index in 0..count {
            if index > 0 {
                self.cursor.expect(b',')?;
            }
            it.operands.push(self.typed_value()?);
        }
        Ok(())
    }

    fn plain(&mut self, opcode: Opcode, it: &mut Instruction) -> Parsed<()> {
        let start = self.cursor;
        self.operands(if opcode == Opcode::Vaarg { 1 } else { opcode.info().operands.len() }, it)?;
        let types: Vec<&Type> = it.operands.iter().map(|operand| &operand.ty).collect();
        it.op = Op::Plain(opcode);
        it.ty = match (opcode, &types[..]) {
            (Opcode::Vaarg, _) => self.cursor.expect(b',').and_then(|()| self.ty())?,
            (Opcode::Fneg | Opcode::Freeze, &[ty]) => ty.clone(),
            (Opcode::Select, &[condition, a, b])
                if a == b && *condition.element() == Type::Int(1) =>
            {
                a.clone()
            }
            (Opcode::ExtractVectorElt, [Type::Vector { element, .. }, Type::Int(_)]) => {
                (**element).clone()
            }
            (Opcode::InsertVectorElt, &[vector @ Type::Vector { .. }, lane, Type::Int(_)])
                if vector.element() == lane =>
            {
                vector.clone()
            }
            (Opcode::ShuffleVector, &[a @ Type::Vector { .. }, b, mask @ Type::Vector { .. }])
                if a == b =>
            {
                with_element(mask, a.element().clone())
            }
            _ => return start.fail("the types of these operands do not fit the instruction"),
        };
        Ok(())
    }

    fn compare(&mut self, is_float: bool, it: &mut Instruction) -> Parsed<()> {
        let Some(predicate) = self.cursor.keyword(|word| Predicate::named(word, is_float)) else {
            return self.cursor.expected(if is_float {
                "a predicate such as olt"
            } else {
                "a predicate such as slt"
            });
        };
        let left = self.typed_value()?;
        self.cursor.expect(b',')?;
        let right = self.value(&left.ty)?;
        (it.op, it.ty) = (Op::Compare(predicate), with_element(&left.ty, Type::Int(1)));
        it.operands = smallvec![left, right];
        Ok(())
    }

    fn member_access(&mut self, is_insert: bool, it: &mut Instruction) -> Parsed<()> {
        self.operands(1 + usize::from(is_insert), it)?;
        let (mut member, mut path) = (&it.operands[0].ty, Vec::new());
        while self.comma() {
            let start = self.cursor;
            let index: u32 = self.cursor.number()?;
            match member.member(index.into()).filter(|_| member.is_aggregate()) {
                Some((next, _)) => member = next,
                None => return start.fail("there is no such member"),
            }
            path.push(index);
        }
        if path.is_empty() || is_insert && *member != it.operands[1].ty {
            return self.cursor.expected("the index of a member of the right type");
        }
        it.ty = if is_insert { &it.operands[0].ty } else { member }.clone();
        it.op = if is_insert { Op::InsertValue(path) } else { Op::ExtractValue(path) };
        Ok(())
    }
}

pub fn blank() -> Instruction {
    let (name, flags, operands, labels, metadata, span) = Default::default();
    Instruction {
        name,
        ty: Type::Void,
        op: Op::Unreachable,
        flags,
        operands,
        labels,
        metadata,
        span,
        end: 0,
    }
}

/// `element`, in as many lanes as `shape` has if that is a vector.
pub fn with_element(shape: &Type, element: Type) -> Type {
    match *shape {
        Type::Vector { lanes, is_scalable, .. } => {
            Type::Vector { lanes, is_scalable, element: Arc::new(element) }
        }
        _ => element,
    }
}
