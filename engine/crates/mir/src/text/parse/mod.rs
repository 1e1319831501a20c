//! The parser of a function's body. An error skips its line, so that one run finds several.

mod instruction;
mod memory;
mod numbering;
mod operand;
mod ty;
mod usual;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
pub use ty::scalar_width;

use self::numbering::Numbering;
use super::Tidied;
use super::cursor::{Cursor, Parsed};
use super::scan::{is, lines_of, offsets};
use crate::diag::{Diagnostic, Span};
use crate::limits;
use crate::mir::{
    Block, BlockId, Constraint, DataItem, Function, InstId, Name, Opcode, PooledConstant, Reg,
    RegData, RegName, StackObject, StackSlot, Ty,
};

pub struct BodyParser<'a> {
    pub function: Function,
    source: &'a Tidied<'a>,
    cursor: Cursor<'a>,
    numbered: Numbering<Reg>,
    named: FxHashMap<&'a str, Reg>,
    /// By the number in the text.
    blocks: Numbering<BlockId>,
    stack: FxHashMap<(bool, u32), StackSlot>,
    /// From the number in the text to the position in the function.
    data: FxHashMap<DataItem, DataItem>,
    block: Option<BlockId>,
    lists_successors: Vec<bool>,
    /// The registers whose types were written with `bf16`, and where.
    bfloats: Vec<(Reg, Span)>,
    /// Instructions with a result whose type must come from another operand.
    untyped: Vec<(InstId, Span)>,
    /// Each is reported once.
    unknown_mnemonics: FxHashSet<&'a str>,
    diagnostics: Vec<Diagnostic>,
    errors: usize,
}

impl<'a> BodyParser<'a> {
    pub fn new(source: &'a Tidied<'a>, body: Range<usize>, mut function: Function) -> Self {
        // A line of llc's has about this many bytes, and defines one register.
        let lines = body.len() / 40;
        // The passes add about as many again.
        function.reserve(2 * lines);
        let mut parser = Self {
            function,
            source,
            cursor: Cursor::by_lines(&source.text, body.clone()),
            numbered: Numbering::dense_below(2 * lines + 64),
            named: FxHashMap::default(),
            blocks: Numbering::dense_below(lines + 64),
            stack: FxHashMap::default(),
            data: FxHashMap::default(),
            block: None,
            lists_successors: Vec::new(),
            untyped: Vec::new(),
            bfloats: Vec::new(),
            unknown_mnemonics: FxHashSet::default(),
            diagnostics: Vec::new(),
            errors: 0,
        };
        parser.declare_blocks(body);
        parser
    }

    pub fn finish(mut self) -> (Function, Vec<Diagnostic>) {
        while !self.cursor.is_done() && self.errors < limits::MESSAGES {
            if let Err(error) = self.line() {
                self.report(*error);
            }
            self.cursor.next_line();
        }
        if self.errors == 0 {
            self.infer_types();
            self.guess_successors();
            self.refuse_bfloat_arithmetic();
        }
        (self.function, self.diagnostics)
    }

    /// A scalar of 16 bits that is computed on as a float is a half.
    fn refuse_bfloat_arithmetic(&mut self) {
        let function = &self.function;
        let misread = self.bfloats.iter().find_map(|&(reg, span)| {
            let mut insts = function.defs(reg).chain(function.users(reg)).map(|id| &function[id]);
            Some((insts.find(|inst| !only_moves_bits(inst.opcode))?.mnemonic(), span))
        });
        if let Some((mnemonic, span)) = misread {
            let error = Diagnostic::error(format!("gisel does not implement {mnemonic} on bf16"));
            self.report(
                error
                    .at(span)
                    .with_help("LLVM 22's types cannot tell it from a half; use --llvm=23"),
            );
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        if diagnostic.is_error() || self.has_room_for_warning() {
            self.diagnostics.push(diagnostic);
        }
    }

    fn has_room_for_warning(&self) -> bool {
        self.diagnostics.len() - self.errors < limits::MESSAGES
    }

    pub fn declare_register(&mut self, number: u32, constraint: Option<Constraint>) -> Reg {
        let reg = self.numbered_reg(number);
        self.function.reg_mut(reg).constraint = constraint;
        reg
    }

    pub fn declare_stack_object(
        &mut self,
        id: u32,
        object: StackObject,
        is_fixed: bool,
    ) -> StackSlot {
        let objects = self.function.frame.list_mut(is_fixed);
        let slot = StackSlot { is_fixed, index: objects.len() as u32 };
        objects.push(object);
        self.stack.insert((is_fixed, id), slot);
        slot
    }

    pub fn declare_constant(&mut self, id: u32, constant: PooledConstant) {
        let constants = &mut self.function.data.constants;
        self.data.insert(DataItem::Constant(id), DataItem::Constant(constants.len() as u32));
        constants.push(constant);
    }

    pub fn declare_jump_table(&mut self, id: u32, blocks: Vec<BlockId>) {
        let tables = &mut self.function.data.jump_tables;
        self.data.insert(DataItem::JumpTable(id), DataItem::JumpTable(tables.len() as u32));
        tables.push(blocks);
    }

    /// The block that `%bb.3` or `%bb.3.name` stands for.
    pub fn block_named(&self, reference: &str) -> Option<BlockId> {
        let number = reference.strip_prefix("%bb.")?.split('.').next()?;
        self.blocks.get(number.parse().ok()?)
    }

    /// The number with which `%kind.old` will be printed.
    pub fn new_number(&self, kind: &str, old: u32) -> Option<usize> {
        match kind {
            "bb" => self.blocks.get(old).map(|block| block.index()),
            "stack" | "fixed-stack" => {
                let slot = self.stack.get(&(kind != "stack", old))?;
                Some(self.function.frame.printed_id(*slot))
            }
            _ => None,
        }
    }

    #[inline]
    fn numbered_reg(&mut self, number: u32) -> Reg {
        self.numbered.get(number).unwrap_or_else(|| self.new_numbered_reg(number))
    }

    #[inline(never)]
    fn new_numbered_reg(&mut self, number: u32) -> Reg {
        let data = RegData { name: RegName::Numbered(number), ty: Ty::NONE, constraint: None };
        let reg = self.function.push_reg(data);
        self.numbered.insert(number, reg);
        reg
    }

    /// Branches may name a block before its label.
    fn declare_blocks(&mut self, body: Range<usize>) {
        let text = &self.source.text[body.clone()];
        let mut code = lines_of(text, 0..text.len()).map(|(_, line)| line.trim_ascii_start());
        let first = code.find(|code| !code.is_empty() && !code.starts_with([';', '#']));
        if first.is_some_and(|first| !first.starts_with("bb.")) {
            self.block = Some(self.add_block());
        }
        for (number, label) in labels(text) {
            let block = self.add_block();
            if self.blocks.insert(number, block).is_some() {
                let start = body.end - label.len();
                let span = Span::new(start, start + label.find('\n').unwrap_or(label.len()));
                self.report(Diagnostic::error(format!("bb.{number} is defined twice")).at(span));
            }
        }
    }

    fn add_block(&mut self) -> BlockId {
        let block = self.function.push_block(Block::default());
        self.function.block_order_mut().push(block);
        self.lists_successors.push(false);
        block
    }

    fn line(&mut self) -> Parsed<()> {
        match (self.cursor.peek(), self.block) {
            (b'\n' | b'#', _) => return Ok(()),
            (b'b', _) if self.cursor.eat_str("bb.") => self.block_label()?,
            (b's', Some(block)) if self.cursor.eat_str("successors:") => self.successors(block)?,
            (b'l', Some(block)) if self.cursor.eat_str("liveins:") => self.live_ins(block)?,
            (_, Some(block)) => self.instruction(block)?,
            (_, None) => return self.cursor.expected("a block label such as 'bb.0:'"),
        }
        if self.cursor.peek() == b'\n' { Ok(()) } else { self.cursor.expected("the line to end") }
    }

    fn block_label(&mut self) -> Parsed<()> {
        let block = self.block_number()?;
        self.block = Some(block);
        if !matches!(self.cursor.peek(), b'.' | b'(' | b':') {
            return self.cursor.expected("':' after the block's number");
        }
        let label = self.cursor.verbatim(b":")?;
        let gap = if label.starts_with('(') { " " } else { "" };
        self.function.block_mut(block).label = [gap, label].into_iter().collect();
        self.cursor.expect(b':')
    }

    fn block_number(&mut self) -> Parsed<BlockId> {
        let start = self.cursor;
        let number = self.cursor.number()?;
        match self.blocks.get(number) {
            Some(block) => Ok(block),
            None => start.fail(format!("there is no block bb.{number}")),
        }
    }

    /// What follows `%bb.`, where the name of the IR block may be repeated.
    fn block_reference(&mut self) -> Parsed<BlockId> {
        let block = self.block_number()?;
        if self.cursor.eat(b'.') {
            self.cursor.name()?;
        }
        Ok(block)
    }

    fn successors(&mut self, block: BlockId) -> Parsed<()> {
        self.lists_successors[block.index()] = true;
        while self.cursor.eat_str("%bb.") {
            let (successor, mut probability) = (self.block_reference()?, None);
            if self.cursor.eat(b'(') {
                probability = Some(self.probability()?);
                self.cursor.expect(b')')?;
            }
            self.function.block_mut(block).successors.push((successor, probability));
            self.cursor.eat(b',');
        }
        Ok(())
    }

    fn probability(&mut self) -> Parsed<u32> {
        let as_printed = |word: &str| u32::from_str_radix(word.strip_prefix("0x")?, 16).ok();
        match self.cursor.keyword(as_printed) {
            Some(probability) => Ok(probability),
            None => Ok(super::int_literal(&mut self.cursor, 32)?.low_u128() as u32),
        }
    }

    fn live_ins(&mut self, block: BlockId) -> Parsed<()> {
        while self.cursor.peek() == b'$' {
            let reg = self.physical_reg()?;
            if !matches!(self.cursor.peek(), b',' | b':' | b'\n') {
                return self.cursor.expected("',' before the next register");
            }
            let lanes = Name::new(self.cursor.verbatim(b",")?);
            self.function.block_mut(block).live_ins.push((reg, lanes));
            self.cursor.eat(b',');
        }
        Ok(())
    }

    fn guess_successors(&mut self) {
        for index in 0..self.lists_successors.len() {
            self.function.block_mut(BlockId(index as u32)).normalize_probabilities();
        }
        for index in (0..self.lists_successors.len()).filter(|&it| !self.lists_successors[it]) {
            let block = BlockId(index as u32);
            let next = self.function.blocks().get(index + 1).copied();
            let guessed = self.function.evident_successors(block, next);
            self.function.block_mut(block).successors =
                guessed.into_iter().map(|successor| (successor, None)).collect();
        }
    }
}

/// Each line that starts with `bb.N`: the number, and the text from there to the body's end.
fn labels(body: &str) -> impl Iterator<Item = (u32, &str)> {
    let candidates = offsets(body.as_bytes(), |[before, b, next]| {
        is(b, b'b') & is(next, b'b') & !is(before, b'%')
    });
    [0].into_iter().chain(candidates.map(|before| before + 1)).filter_map(|start| {
        let (before, label) = body.split_at(start);
        let mut indent = before.bytes().rev().take_while(|&byte| byte != b'\n');
        let digits = label.strip_prefix("bb.")?.split(|c: char| !c.is_ascii_digit()).next()?;
        let starts_line = indent.all(|byte| byte.is_ascii_whitespace());
        Some((digits.parse().ok().filter(|_| starts_line)?, label))
    })
}

/// What follows a register's colon. `_` stands for no constraint.
pub fn constraint(name: &str, span: Span) -> Parsed<Option<Constraint>> {
    if name == "_" {
        return Ok(None);
    }
    Constraint::named(name).map(Some).ok_or_else(|| {
        let error = Diagnostic::error(format!("there is no register bank or class {name}"));
        error.at(span).suggesting(name, Constraint::names()).into()
    })
}

fn only_moves_bits(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.is_merge_like()
        || opcode.is_undef_or_poison()
        || matches!(
            opcode,
            Copy | Target | Load | Store | Select | Phi | Freeze | Bitcast | Anyext | Trunc
        )
        || matches!(opcode, UnmergeValues | ExtractVectorElt | InsertVectorElt | ShuffleVector)
}

#[cfg(test)]
mod tests {
    use crate::limits;
    use crate::text::parse_function;

    #[test]
    fn warnings_do_not_cut_a_function_short() {
        let count = 2 * limits::MESSAGES;
        let line = |it| format!("%{it}:_(p0) = G_FRAME_INDEX %stack.{it}\n");
        let text: String = (0..count).map(line).collect();
        assert_eq!(parse_function(&text).unwrap().insts().count(), count);
    }
}
