//! Inline assembly. Its operands come in groups, each after a number that says what they are.

use std::fmt::Write;

use gisel_mir::mir::ty::P0;
use gisel_mir::mir::{
    Access, Inst, Marks, MemOperand, Operand, Pointee, Reg, RegClass, RegState, StackObject,
    SymbolKind, Ty, physical_bits,
};
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::{Translator, invalid, refuse};
use crate::ir::syntax::{Assembly, Call, Instruction, Kind, Value};
use crate::target::translation::{Constraint, Place};

/// LLVM's number and word for a kind of group.
type Group = (u32, &'static str);
const INPUT: Group = (1, "reguse");
const OUTPUT: Group = (2, "regdef");
const EARLY_OUTPUT: Group = (3, "regdef-ec");
const CLOBBER: Group = (4, "clobber");
const IMMEDIATE: Group = (5, "imm");
const MEMORY: Group = (6, "mem");

/// One item of the list of constraints, such as `=&r`.
#[derive(Default)]
struct Item<'a> {
    is_output: bool,
    is_clobber: bool,
    is_early: bool,
    /// The operand is the address of the value.
    is_indirect: bool,
    /// What it allows: `r`, `m`, `{x3}`, or the number of an output.
    codes: Vec<&'a str>,
}

impl<'a> Item<'a> {
    fn read(text: &'a str) -> Self {
        let mut rest = text.trim_start_matches(['=', '~', '&', '*', '%', '+']);
        let has = |mark| text[..text.len() - rest.len()].contains(mark);
        let [is_output, is_clobber, is_early, is_indirect] = ['=', '~', '&', '*'].map(has);
        let mut codes = Vec::new();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '{' => rest.find('}').map(|end| end + 1),
                '0'..='9' => rest.find(|it: char| !it.is_ascii_digit()),
                // A count and then so many letters.
                '@' | '^' => None,
                _ => Some(first.len_utf8()),
            };
            let (code, later) = rest.split_at(length.unwrap_or(rest.len()));
            codes.extend((code != "|").then_some(code));
            rest = later;
        }
        Self { is_output, is_clobber, is_early, is_indirect, codes }
    }

    fn tied_to(&self) -> Option<usize> {
        self.codes.first()?.parse().ok()
    }
}

#[derive(Default)]
struct Builder {
    /// What follows the code and the flags.
    operands: Vec<Operand>,
    /// For each item so far, the register that it writes, with its position and class.
    written: Vec<Option<(Reg, usize, Option<RegClass>)>>,
    may_load: bool,
    may_store: bool,
}

impl Builder {
    /// `detail` is a number for the upper half, and its description.
    fn push(&mut self, (kind, word): Group, detail: Option<(u32, String)>, operand: Operand) {
        let (upper, description) = detail.unwrap_or_default();
        let number = upper << 16 | 1 << 3 | kind;
        let flag = Operand::verbatim(format!("{number} /* {word}{description} */"));
        self.operands.extend([flag, operand]);
    }
}

fn class_detail(class: RegClass) -> (u32, String) {
    let (bank, rest) = class.name().split_at(3);
    (class.number() + 1, format!(":{}{rest}", bank.to_ascii_uppercase()))
}

fn unlowered<T>(item: &Item) -> Parsed<T> {
    refuse(
        format_args!(
            "the constraint '{}' on this operand, as GlobalISel does not",
            item.codes.concat()
        ),
        None,
    )
}

impl Translator<'_> {
    pub(super) fn assembly(
        &mut self,
        it: &Instruction,
        call: &Call,
        assembly: &Assembly,
    ) -> Parsed<()> {
        let texts = assembly.constraints.split(',').filter(|text| !text.is_empty());
        let items: Vec<Item> = texts.map(Item::read).collect();
        let (mut arguments, mut results) = (it.operands.iter(), it.ty.leaves().into_iter());
        let mut builder = Builder::default();
        for (position, item) in items.iter().enumerate() {
            builder.written.push(None);
            if item.is_clobber {
                self.clobber(&mut builder, item);
            } else if item.is_output && !item.is_indirect {
                let Some((ty, _)) = results.next() else {
                    return invalid("an output has no result");
                };
                self.output(&mut builder, item, ty)?;
            } else {
                let Some(value) = arguments.next() else {
                    return invalid("an input has no argument");
                };
                match item.tied_to() {
                    Some(output) if output < position => {
                        self.tied_input(&mut builder, item, output, value)?
                    }
                    _ => self.input(&mut builder, item, value)?,
                }
            }
        }
        if arguments.next().is_some() || results.next().is_some() {
            return invalid("an argument or a result has no constraint");
        }

        let code = Operand::symbol(SymbolKind::External, symbol_name(&assembly.code));
        let head = [code, flags(assembly, &builder, call.attributes.has("convergent"))];
        let place_in_source = it.node("srcloc").cloned().map(Operand::verbatim);
        let operands = head.into_iter().chain(builder.operands).chain(place_in_source);
        self.e.insert(Inst::target(target_opcode!(INLINEASM), operands));
        let outputs =
            builder.written.into_iter().zip(&items).filter_map(|(it, item)| Some((it?.0, item)));
        for ((output, item), result) in outputs.zip(self.results(it)) {
            let (bits, ty) = (self.register_bits(output), self.e.ty(result));
            if bits == ty.bits() {
                self.e.copy(result, output);
            } else if bits > ty.bits() && ty.is_scalar() {
                let whole = self.e.copy(Ty::scalar(bits), output);
                self.e.trunc(result, whole);
            } else {
                return unlowered(item);
            }
        }
        Ok(())
    }

    fn register_bits(&self, reg: Reg) -> u32 {
        let data = self.e.reg(reg);
        let named = || physical_bits(&data.name.to_string()[1..]);
        data.class().map(RegClass::bits).or_else(named).unwrap_or(0)
    }

    /// The most general of its codes, for a value of this type.
    fn chosen<'a>(&self, item: &Item<'a>, ty: &Type) -> (Constraint, &'a str) {
        let classified = item.codes.iter().rev().map(|&code| {
            let is_vector = matches!(ty, Type::Vector { .. } | Type::Float(_));
            let code = match code {
                "X" => {
                    if is_vector {
                        "w"
                    } else {
                        "r"
                    }
                }
                _ => code,
            };
            (self.target.translation().constraint(code), code)
        });
        classified.max_by_key(|it| it.0).unwrap_or((Constraint::Other, ""))
    }

    /// A register for the code, with its class, and what the group's number says of that.
    fn register_for(&mut self, code: &str, ty: Ty) -> Option<(Reg, Option<RegClass>)> {
        Some(match self.target.translation().assembly_place(code, ty, self.e.release)? {
            Place::Class(class) => (self.register_of(class), Some(class)),
            Place::Register { name, class } => (self.e.physical(&name), class),
        })
    }

    fn register_of(&mut self, class: RegClass) -> Reg {
        let reg = self.e.new_reg(Ty::NONE);
        self.e.constrain(reg, class);
        reg
    }

    fn definition_of(&self, reg: Reg, is_early: bool) -> Operand {
        let mut marks = Marks::DEF;
        marks.set(Marks::IMPLICIT, !self.e.is_virtual(reg));
        marks.set(Marks::EARLY_CLOBBER, is_early);
        Operand::Reg(reg, RegState::marked(marks))
    }

    /// A name that is no register's is ignored.
    fn clobber(&mut self, builder: &mut Builder, item: &Item) {
        let code = item.codes.first().copied().unwrap_or_default();
        if code == "{memory}" {
            (builder.may_load, builder.may_store) = (true, true);
        } else if let Some((reg, _)) = self.register_for(code, Ty::NONE) {
            builder.push(CLOBBER, None, self.definition_of(reg, true));
        }
    }

    fn output(&mut self, builder: &mut Builder, item: &Item, ty: &Type) -> Parsed<()> {
        let (_, code) = self.chosen(item, ty);
        let Some((reg, class)) = self.register_for(code, ty.ty()) else { return unlowered(item) };
        let group = if item.is_early { EARLY_OUTPUT } else { OUTPUT };
        let detail = self.e.reg(reg).class().map(class_detail);
        builder.push(group, detail, self.definition_of(reg, item.is_early));
        // The code and the flags come before the builder's own.
        let position = builder.operands.len() + 1;
        builder.written.last_mut().into_iter().for_each(|it| *it = Some((reg, position, class)));
        Ok(())
    }

    fn tied_input(
        &mut self,
        builder: &mut Builder,
        item: &Item,
        output: usize,
        value: &Value,
    ) -> Parsed<()> {
        let Some((written, position, class)) = builder.written[output] else {
            return unlowered(item);
        };
        let Ok(position) = u8::try_from(position) else { return unlowered(item) };
        let mut reg = self.reg(value)?;
        let is_copied = self.e.is_virtual(written) || self.e.release.sizes_assembly_registers();
        if let Some(class) = class.filter(|_| is_copied) {
            let copy = self.register_of(class);
            reg = self.fill(copy, reg).map_or_else(|| unlowered(item), Ok)?;
        }
        let detail = (1 << 15 | output as u32, format!(" tiedto:${output}"));
        let tied = RegState { tied_to: Some(position), ..RegState::USE };
        builder.push(INPUT, Some(detail), Operand::Reg(reg, tied));
        Ok(())
    }

    /// An input, or an output that goes through an address.
    fn input(&mut self, builder: &mut Builder, item: &Item, value: &Value) -> Parsed<()> {
        let is_any_constant = item.codes == ["X"] && value.local().is_none();
        match self.chosen(item, &value.ty) {
            _ if value.ty.is_aggregate() || is_any_constant => return unlowered(item),
            (Constraint::Memory(number), code) => {
                let address =
                    if item.is_indirect { self.reg(value)? } else { self.spilled(value)? };
                builder.may_store |= item.is_output;
                builder.may_load |= !item.is_output;
                builder.push(MEMORY, Some((number, format!(":{code}"))), address.into());
            }
            _ if item.is_indirect => return unlowered(item),
            (Constraint::Other, code) => {
                let operand = match (code, &value.kind) {
                    ("i" | "n", Kind::Int(flag)) if flag.width() == 1 => {
                        Operand::Imm(flag.is_one().into())
                    }
                    ("i" | "n", Kind::Int(value)) => Operand::Imm(value.sext(64).low_u128() as i64),
                    ("i" | "s", Kind::Global(name)) => {
                        Operand::symbol(SymbolKind::Global, name.clone())
                    }
                    _ => return unlowered(item),
                };
                // LLVM assumes the worst of whatever may be an address.
                builder.may_load |= code != "n";
                builder.push(IMMEDIATE, None, operand);
            }
            (_, code) => {
                let register = self.register_for(code, value.ty.ty());
                let source = self.reg(value)?;
                let Some(reg) = register.and_then(|(reg, _)| self.fill(reg, source)) else {
                    return unlowered(item);
                };
                builder.push(INPUT, self.e.reg(reg).class().map(class_detail), reg.into());
            }
        }
        Ok(())
    }

    /// `None` if the value does not fit.
    fn fill(&mut self, register: Reg, value: Reg) -> Option<Reg> {
        let (bits, ty) = (self.register_bits(register), self.e.ty(value));
        let value = match () {
            () if bits == ty.bits() => value,
            () if bits > ty.bits() && ty.is_scalar() => self.e.anyext(Ty::scalar(bits), value),
            () => return None,
        };
        Some(self.e.copy(register, value))
    }

    /// The address of a copy of the value on the stack.
    fn spilled(&mut self, value: &Value) -> Parsed<Reg> {
        let (ty, align) = (value.ty.ty(), self.preferred_align(&value.ty));
        let slot = self.e.new_stack_object(StackObject::new(ty.bytes().into(), align), false);
        let (address, reg) = (self.e.frame_index(P0, slot), self.reg(value)?);
        self.e.store(reg, address, MemOperand::new(Access::STORE, ty, Pointee::Stack(slot), align));
        Ok(address)
    }
}

/// The operand that says what the code as a whole may do.
fn flags(assembly: &Assembly, builder: &Builder, is_convergent: bool) -> Operand {
    let has = |word| assembly.words.iter().any(|it| it == word);
    let all = [
        (has("sideeffect"), 1, "sideeffect "),
        (builder.may_load, 8, "mayload "),
        (builder.may_store, 16, "maystore "),
        (is_convergent, 32, "isconvergent "),
        (has("alignstack"), 2, "alignstack "),
        (has("unwind"), 64, "unwind "),
        (has("inteldialect"), 4, ""),
        (!has("inteldialect"), 0, "attdialect "),
    ];
    let set = || all.iter().filter(|it| it.0);
    let (number, words): (u32, String) =
        (set().map(|it| it.1).sum(), set().map(|it| it.2).collect());
    if words.is_empty() {
        Operand::Imm(number.into())
    } else {
        Operand::verbatim(format!("{number} /* {words}*/"))
    }
}

/// The code as the name of a symbol, which is in quotes unless it is one word.
fn symbol_name(code: &[u8]) -> String {
    let is_word = code.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(byte))
        && code.first().is_some_and(|first| !first.is_ascii_digit());
    let mut name = String::new();
    for &byte in code {
        match byte {
            b'\\' => name += "\\\\",
            b' '..=b'~' if byte != b'"' => name.push(byte.into()),
            _ => _ = write!(name, "\\{byte:02X}"),
        }
    }
    if is_word { name } else { format!("\"{name}\"") }
}
