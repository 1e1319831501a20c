//! Registers and the other operands.

use super::ty::{scalar_width, ty};
use super::{BodyParser, constraint};
use crate::aarch64;
use crate::diag::Diagnostic;
use crate::limits;
use crate::mir::{
    DataAddress, DataItem, Marks, Name, Operand, Predicate, Reg, RegData, RegName, RegState,
    StackObject, StackSlot, Symbol, SymbolKind, Ty, physical_bits,
};
use crate::num::FloatFormat;
use crate::text::cursor::is_word_byte;
use crate::text::{Parsed, float_literal, int_literal};

/// How the operands that are carried through begin.
const VERBATIM: [&str; 14] = [
    "!",
    "<",
    "%const.",
    "%jump-table.",
    "%ir-block.",
    "%subreg.",
    "csr_",
    "blockaddress",
    "CustomRegMask",
    "liveout",
    "target-index",
    "dbg-instr-ref",
    "x86_fp80",
    "ppc_fp128",
];

fn mark_named(word: &str) -> Option<Marks> {
    match word {
        "implicit" => Some(Marks::IMPLICIT),
        "implicit-def" => Some(Marks::IMPLICIT | Marks::DEF),
        "def" => Some(Marks::DEF),
        "debug-use" => Some(Marks::DEBUG_USE),
        _ => Marks::PRINTED.iter().find(|(_, name)| *name == word).map(|&(mark, _)| mark),
    }
}

impl BodyParser<'_> {
    pub(super) fn is_at_register(&self) -> bool {
        match self.cursor.peek() {
            b'%' | b'$' => true,
            b'_' => self.cursor.peek_word() == "_",
            byte => byte.is_ascii_lowercase() && mark_named(self.cursor.peek_word()).is_some(),
        }
    }

    pub(super) fn operand(&mut self) -> Parsed<Operand> {
        let rest = self.cursor.rest();
        match rest.as_bytes() {
            [b'%', b'0'..=b'9', ..] | [b'$', ..] => self.register(Marks::empty()),
            [b'-' | b'0'..=b'9', ..] => self.immediate(),
            [b'i', b'0'..=b'9', ..] | [b'i', b'n', b't', b'p', ..] => self.worded_operand(),
            [b'@' | b'&', ..] => self.symbol(Name::default()),
            _ if self.cursor.eat_str("%bb.") => self.block_reference().map(Operand::Block),
            _ if rest.starts_with("%stack.") || rest.starts_with("%fixed-stack.") => {
                self.stack_slot().map(Operand::Stack)
            }
            _ if let Some(item) = self.data_item() => self.data_address(item, Name::default()),
            // A dump lists the registers that a call preserves in place of the mask's name.
            _ if rest.starts_with("<regmask") => {
                self.cursor.skip_item().map(|()| Operand::verbatim(aarch64::USUAL_MASK))
            }
            _ if VERBATIM.iter().any(|prefix| rest.starts_with(prefix)) => {
                Ok(Operand::verbatim(self.cursor.verbatim(b",:")?))
            }
            _ if self.is_at_register() => self.register(Marks::empty()),
            _ => self.worded_operand(),
        }
    }

    fn immediate(&mut self) -> Parsed<Operand> {
        let rest = self.cursor.rest();
        let value: i128 = self.cursor.number()?;
        // Inline assembly explains each of its numbers in a comment.
        let with_comment = &rest[..rest.len() - self.cursor.rest().len()];
        if with_comment.contains("/*") {
            return Ok(Operand::verbatim(with_comment.trim_end()));
        }
        Ok(Operand::Imm(value as i64))
    }

    fn worded_operand(&mut self) -> Parsed<Operand> {
        let start = self.cursor;
        let word = self.cursor.word();
        if let Some(Ok(bits)) = word.strip_prefix(['i', 's', 'p']).map(str::parse::<u64>) {
            let width = scalar_width(&start, bits.try_into().unwrap_or(u32::MAX))?;
            return int_literal(&mut self.cursor, width).map(Operand::int);
        }
        if let Some(format) = FloatFormat::named(word) {
            return float_literal(&mut self.cursor, format).map(Operand::float);
        }
        if !self.cursor.eat(b'(') {
            return start.expected("an operand");
        }
        let operand = match word {
            "intpred" | "floatpred" => Operand::Pred(self.predicate(word == "floatpred")?),
            "intrinsic" => {
                self.cursor.expect(b'@')?;
                Operand::intrinsic(self.cursor.name()?)
            }
            "shufflemask" => Operand::mask(self.mask()?),
            "target-flags" => {
                let flags = self.cursor.verbatim(b")")?;
                self.cursor.expect(b')')?;
                if matches!(self.cursor.peek(), b'@' | b'&') {
                    return self.symbol(flags.into());
                }
                if let Some(item) = self.data_item() {
                    return self.data_address(item, flags.into());
                }
                self.cursor.verbatim(b",:")?;
                return Ok(Operand::verbatim(self.cursor.text_from(start.offset())));
            }
            _ => return start.expected("an operand"),
        };
        self.cursor.expect(b')')?;
        Ok(operand)
    }

    fn predicate(&mut self, is_float: bool) -> Parsed<Predicate> {
        self.cursor.keyword(|word| Predicate::named(word, is_float)).ok_or_else(|| {
            let known = Predicate::ALL.into_iter().filter(|it| it.is_float() == is_float);
            let known: Vec<&str> = known.map(Predicate::name).collect();
            let error = Diagnostic::error("unknown predicate").at(self.cursor.next_span());
            error.with_help(format!("it can be {}", known.join(", "))).into()
        })
    }

    fn mask(&mut self) -> Parsed<Vec<i32>> {
        let mut mask = Vec::new();
        while mask.is_empty() || self.cursor.eat(b',') {
            let is_undef = self.cursor.eat_word("undef") || self.cursor.eat_word("poison");
            mask.push(if is_undef { -1 } else { self.cursor.number()? });
            if mask.len() > limits::LANES as usize {
                return self.cursor.fail(format!("a mask has a limit of {} lanes", limits::LANES));
            }
        }
        Ok(mask)
    }

    fn symbol(&mut self, target_flags: Name) -> Parsed<Operand> {
        let is_global = self.cursor.peek() == b'@';
        let kind = if is_global { SymbolKind::Global } else { SymbolKind::External };
        self.cursor.advance(1);
        let name = self.cursor.name()?.into();
        Ok(Symbol { kind, name, offset: self.offset()?, target_flags }.into())
    }

    /// Takes `%const.0` or `%jump-table.0`, if the function declares it. A bare body declares none.
    fn data_item(&mut self) -> Option<DataItem> {
        if self.data.is_empty() {
            return None;
        }
        let mut ahead = self.cursor;
        let kind = match () {
            () if ahead.eat_str("%const.") => DataItem::Constant,
            () if ahead.eat_str("%jump-table.") => DataItem::JumpTable,
            () => return None,
        };
        let item = *self.data.get(&kind(ahead.number().ok()?))?;
        self.cursor = ahead;
        Some(item)
    }

    fn data_address(&mut self, item: DataItem, target_flags: Name) -> Parsed<Operand> {
        Ok(Operand::Data(DataAddress { item, offset: self.offset()?, target_flags }.into()))
    }

    /// `+ 8`, `- 8` or nothing.
    pub(super) fn offset(&mut self) -> Parsed<i64> {
        let sign = match () {
            () if self.cursor.eat(b'+') => 1,
            () if self.cursor.eat(b'-') => -1,
            () => return Ok(0),
        };
        Ok((self.cursor.number::<u64>()? as i64).wrapping_mul(sign))
    }

    pub(super) fn stack_slot(&mut self) -> Parsed<StackSlot> {
        let start = self.cursor.offset();
        let is_fixed = !self.cursor.eat_str("%stack.") && self.cursor.eat_str("%fixed-stack.");
        let id = self.cursor.number()?;
        let name = if self.cursor.eat(b'.') { self.cursor.word() } else { "" };
        let slot = self.stack.get(&(is_fixed, id)).copied().unwrap_or_else(|| {
            const ASSUMED_BYTES: u64 = 16;
            let (text, span) = (self.cursor.text_from(start), self.cursor.span_from(start));
            let message =
                format!("{text} is not declared; it is taken to be {ASSUMED_BYTES} bytes");
            self.report(Diagnostic::warning(message).at(span));
            self.declare_stack_object(id, StackObject::new(ASSUMED_BYTES, ASSUMED_BYTES), is_fixed)
        });
        // Only here does a dump name its stack objects.
        let object = &mut self.function.frame.list_mut(is_fixed)[slot.index as usize];
        if object.name.is_empty() {
            object.name = name.into();
        }
        Ok(slot)
    }

    pub(super) fn register(&mut self, marks: Marks) -> Parsed<Operand> {
        let mut state = RegState::marked(marks);
        while self.cursor.peek().is_ascii_lowercase()
            && let Some(mark) = self.cursor.keyword(mark_named)
        {
            state.marks |= mark;
        }
        let reg = match self.cursor.peek() {
            b'%' => self.virtual_reg()?,
            b'$' => self.physical_reg()?,
            _ if self.cursor.eat_word("_") => Reg::NONE,
            _ => return self.cursor.expected("a register"),
        };
        if self.cursor.eat(b'.') {
            state.sub_register = self.sub_register()?;
        }
        if self.cursor.peek() == b':' && !self.cursor.rest().starts_with("::") {
            self.cursor.advance(1);
            self.constraint(reg)?;
        }
        while self.cursor.eat(b'(') {
            if self.cursor.peek() == b't' && self.cursor.eat_word("tied-def") {
                state.tied_to = Some(self.cursor.number()?);
            } else {
                self.register_type(reg)?;
            }
            self.cursor.expect(b')')?;
        }
        Ok(Operand::Reg(reg, state))
    }

    fn virtual_reg(&mut self) -> Parsed<Reg> {
        self.cursor.advance(1);
        if self.cursor.peek().is_ascii_digit() {
            let start = self.cursor;
            return match self.cursor.number()? {
                number @ ..0x4000_0000 => Ok(self.numbered_reg(number)),
                _ => start.fail("this register number is over the limit"),
            };
        }
        let name = self.cursor.take_while(|byte| is_word_byte(byte) && byte != b'.');
        if name.is_empty() {
            return self.cursor.expected("a register's name or number");
        }
        let data = || RegData { name: RegName::Named(name.into()), ty: Ty::NONE, constraint: None };
        Ok(*self.named.entry(name).or_insert_with(|| self.function.push_reg(data())))
    }

    pub(super) fn physical_reg(&mut self) -> Parsed<Reg> {
        let start = self.cursor.offset();
        self.cursor.advance(1);
        let name = self.cursor.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if let Some(reg) = self.function.find_physical(name) {
            return Ok(reg);
        }
        if physical_bits(name).is_none() {
            return Err(aarch64::unknown_register(name).at(self.cursor.span_from(start)).into());
        }
        let name = RegName::Physical(name.into());
        Ok(self.function.push_reg(RegData { name, ty: Ty::NONE, constraint: None }))
    }

    fn sub_register(&mut self) -> Parsed<u8> {
        let start = self.cursor;
        let (name, known) = (self.cursor.name()?, &mut self.function.sub_registers);
        let index = known.iter().position(|it| it == name).unwrap_or_else(|| {
            known.push(name.into());
            known.len() - 1
        });
        u8::try_from(index + 1).or_else(|_| start.fail("over the limit of 255 sub-register names"))
    }

    fn constraint(&mut self, reg: Reg) -> Parsed<()> {
        let start = self.cursor;
        let name = self.cursor.word();
        if name.is_empty() {
            return start.expected("'_', a register bank or a class");
        }
        let Some(new) = constraint(name, self.cursor.span_from(start.offset()))? else {
            return Ok(());
        };
        let data = self.function.reg_mut(reg);
        match *data.constraint.get_or_insert(new) {
            old if old != new => start.fail(format!("{} is in {} already", data.name, old.name())),
            _ => Ok(()),
        }
    }

    fn register_type(&mut self, reg: Reg) -> Parsed<()> {
        let start = self.cursor;
        let ty = ty(&mut self.cursor, &self.function.module)?;
        if ty.holds_bfloats() && !self.function.release.has_typed_scalars() {
            self.bfloats.push((reg, self.cursor.span_from(start.offset())));
        }
        let ty = ty.in_release(self.function.release);
        let data = self.function.reg_mut(reg);
        let problem = match data.name {
            RegName::Physical(_) => format!("{} is physical, so it has no type", data.name),
            _ if data.ty.is_some() && data.ty != ty => {
                format!("{} is {ty} here, but was {} before", data.name, data.ty)
            }
            _ => {
                data.ty = ty;
                return Ok(());
            }
        };
        Err(Diagnostic::error(problem).at(self.cursor.span_from(start.offset())).into())
    }
}
