//! Translating a function, a step for each instruction.

mod arithmetic;
mod branch;
mod call;
mod intrinsics;
mod literal;
mod memory;
mod pointers;
mod switch;
mod values;

use std::sync::Arc;

use gisel_mir::config::OptLevel;
use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::edit::{CseTable, Editor, Provenance};
use gisel_mir::mir::{Block, BlockId, InstId, Name, Position, Reg, StackSlot};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::FunctionItem;
use gisel_mir::trace::{Fact, StepKind};
use rustc_hash::FxHashMap;
use smol_str::{ToSmolStr, format_smolstr};

use super::syntax::{self, Instruction, Op, Signature, Value};
use super::{IrFile, parse, refuse};
use crate::target::Target;

/// LLVM gathers arguments and constants in a `bb.0` that it then merges into the entry block.
const ENTRY: BlockId = BlockId(1);

struct Translator<'t> {
    e: &'t mut Editor,
    target: &'t dyn Target,
    file: &'t IrFile<'t>,
    signature: &'t Signature,
    blocks: &'t [syntax::Block],
    optimizes: bool,
    /// See [`literal`].
    is_literal: bool,
    locals: FxHashMap<&'t str, Local<'t>>,
    block_indices: FxHashMap<&'t str, usize>,
    constants: FxHashMap<Value, Reg>,
    /// The last of the arguments and constants, and the CSE table that they have to themselves.
    prologue: (Option<InstId>, CseTable),
    is_in_prologue: bool,
    /// Each block's neighbour in the layout.
    following: FxHashMap<BlockId, BlockId>,
    /// The index of the IR block being translated.
    current: usize,
    /// For an IR block and a successor, the machine blocks that lead from one to the other.
    edges: FxHashMap<(usize, BlockId), Vec<BlockId>>,
    phis: Vec<(&'t Instruction, Vec<InstId>)>,
    allocas: FxHashMap<&'t str, StackSlot>,
    /// By the block that computes it, the index into a jump table or a word of bits.
    switch_indices: FxHashMap<BlockId, Reg>,
    /// Where a result too large for registers goes.
    result_address: Option<Reg>,
    stack_argument_bytes: u64,
}

struct Local<'t> {
    origin: Origin<'t>,
    /// What a memory operand calls it. LLVM numbers unnamed values without gaps.
    printed: Name,
    uses: usize,
    regs: Option<Vec<Reg>>,
}

#[derive(Clone, Copy)]
enum Origin<'t> {
    Parameter(&'t syntax::Parameter),
    /// With the index of its block.
    Instruction(&'t Instruction, usize),
}

pub fn function(
    file: &IrFile,
    item: &FunctionItem,
    editor: &mut Editor,
    target: &dyn Target,
    is_literal: bool,
) -> Parsed<()> {
    let translate = |e: &mut Editor| parse_and_translate(file, item, e, target, is_literal);
    let result = if is_literal { editor.unshared(translate) } else { translate(editor) };
    if let Err(problem) = &result {
        editor.begin_step(StepKind::Failure, None, |_| "cannot translate".into());
        editor.note(|_| Fact::Summary(problem.message.clone().into()));
        problem.span.inspect(|&span| editor.note(|_| Fact::Source(file.source.locate(span))));
    }
    editor.set_debug_location(None);
    editor.set_provenance(Provenance::default());
    editor.swap_cse(&mut CseTable::default());
    result
}

fn parse_and_translate(
    file: &IrFile,
    item: &FunctionItem,
    e: &mut Editor,
    target: &dyn Target,
    is_literal: bool,
) -> Parsed<()> {
    let header = Span::new(item.prefix.end, item.parameters.end + 1);
    if let Some(subtargets) = target.abi().untranslated() {
        return refuse(format_args!("translating IR for {subtargets}"), header);
    }
    let signature = parse::signature(file, item)?;
    let blocks = parse::body(file, item, &signature)?;
    let mut translator = Translator {
        optimizes: e.config.subtarget.opt_level != OptLevel::O0 && !e.attributes.has("optnone"),
        is_literal,
        prologue: (None, e.empty_cse()),
        e,
        target,
        file,
        signature: &signature,
        blocks: &blocks,
        locals: FxHashMap::default(),
        block_indices: FxHashMap::default(),
        constants: FxHashMap::default(),
        is_in_prologue: false,
        following: (1..blocks.len())
            .map(|next| (machine_block(next - 1), machine_block(next)))
            .collect(),
        switch_indices: FxHashMap::default(),
        current: 0,
        edges: FxHashMap::default(),
        phis: Vec::new(),
        allocas: FxHashMap::default(),
        result_address: None,
        stack_argument_bytes: 0,
    };
    translator.begin_step(header, || "arguments".into());
    translator.declare()?;
    translator.in_prologue(|it| it.receive_arguments()).map_err(|it| located(it, header))?;
    if is_literal {
        translator.append_to(ENTRY);
        translator.keep_promises_of_parameters();
    }
    for index in translator.reverse_post_order() {
        translator.block(index)?;
    }
    translator.finish_phis()
}

fn located(mut problem: Box<Diagnostic>, span: Span) -> Box<Diagnostic> {
    problem.span.get_or_insert(span);
    problem
}

fn invalid<T>(message: impl Into<String>) -> Parsed<T> {
    Err(Diagnostic::error(message).into())
}

fn machine_block(index: usize) -> BlockId {
    BlockId(ENTRY.0 + index as u32)
}

impl<'t> Translator<'t> {
    /// Makes the blocks, and checks that each name is defined once and used as defined.
    fn declare(&mut self) -> Parsed<()> {
        let mut next_number = 0..;
        let mut printed = |name: &Name| match name.parse::<u64>() {
            Ok(_) => next_number.next().unwrap_or(0).to_smolstr(),
            Err(_) => name.clone(),
        };
        let local = |origin, printed| Local { origin, printed, uses: 0, regs: None };
        for parameter in &self.signature.parameters {
            self.locals.insert(
                &parameter.name,
                local(Origin::Parameter(parameter), printed(&parameter.name)),
            );
        }
        self.e.new_block(Block::default());
        for (index, block) in self.blocks.iter().enumerate() {
            let name = printed(&block.name);
            let is_plain = !name.starts_with(|first: char| first.is_ascii_digit() || first == '"');
            let label = if is_plain {
                format_smolstr!(".{name}")
            } else {
                format_smolstr!(" (%ir-block.{name})")
            };
            let id = self.e.new_block(Block { label, ..Block::default() });
            self.e.place_block(id, None);
            let twice = |name, span| {
                Err(located(Diagnostic::error(format!("%{name} is defined twice")).into(), span))
            };
            if self.block_indices.insert(&block.name, index).is_some() {
                return twice(&block.name, block.instructions[0].span);
            }
            for it in block.instructions.iter().filter(|it| !it.name.is_empty()) {
                if self
                    .locals
                    .insert(&it.name, local(Origin::Instruction(it, index), printed(&it.name)))
                    .is_some()
                {
                    return twice(&it.name, it.span);
                }
            }
        }
        let mut instructions = self.blocks.iter().flat_map(|block| &block.instructions);
        instructions.try_for_each(|it| self.resolve(it).map_err(|error| located(error, it.span)))
    }

    fn resolve(&mut self, instruction: &Instruction) -> Parsed<()> {
        let unknown =
            instruction.labels.iter().find(|(name, _)| !self.block_indices.contains_key(&**name));
        if let Some((name, span)) = unknown {
            let error = Diagnostic::error(format!("there is no block %{name}")).at(*span);
            return Err(error.suggesting(name, self.blocks.iter().map(|it| &*it.name)).into());
        }
        let callee = if let Op::Call(call) = &instruction.op { Some(&call.callee) } else { None };
        for value in instruction.operands.iter().chain(callee) {
            let Some(name) = value.local() else { continue };
            let Some(local) = self.locals.get_mut(&**name) else {
                return invalid(format!("%{name} is not defined"));
            };
            local.uses += usize::from(!matches!(instruction.op, Op::DebugValue(_)));
            let (Origin::Parameter(syntax::Parameter { ty, .. })
            | Origin::Instruction(Instruction { ty, .. }, _)) = local.origin;
            if *ty != value.ty {
                return invalid(format!("%{name} is used as {}, but it is {ty}", value.ty));
            }
        }
        Ok(())
    }

    fn terminator(&self, index: usize) -> &'t Instruction {
        let instructions = &self.blocks[index].instructions;
        &instructions[instructions.len() - 1]
    }

    fn successor(&self, instruction: &Instruction, position: usize) -> usize {
        self.block_indices[&*instruction.labels[position].0]
    }

    fn reverse_post_order(&self) -> Vec<usize> {
        let mut seen = vec![false; self.blocks.len()];
        let (mut order, mut path) = (Vec::new(), vec![(0, 0)]);
        seen[0] = true;
        while let Some((block, visited)) = path.pop() {
            let terminator = self.terminator(block);
            if visited == terminator.labels.len() {
                order.push(block);
                continue;
            }
            let next = self.successor(terminator, visited);
            path.push((block, visited + 1));
            path.extend((!std::mem::replace(&mut seen[next], true)).then_some((next, 0)));
        }
        order.reverse();
        order
    }

    fn begin_step(&mut self, span: Span, name: impl FnOnce() -> String) {
        let span = self.file.source.locate(span);
        self.e.drain_events();
        self.e.begin_step(StepKind::Translate, None, |_| name());
        self.e.note(|_| Fact::Source(span));
        self.e.set_provenance(Provenance { span: Some(span), annotation: None });
    }

    fn block(&mut self, index: usize) -> Parsed<()> {
        self.current = index;
        self.append_to(machine_block(index));
        let mut rest = &self.blocks[index].instructions[..];
        while let [instruction, after @ ..] = rest {
            let text = &self.file.text()[instruction.span.range()];
            self.begin_step(instruction.span, || step_name(text));
            let annotation =
                instruction.node("pcsections").map(|node| format_smolstr!("pcsections {node}"));
            self.e.set_provenance(Provenance {
                span: Some(self.file.source.locate(instruction.span)),
                annotation,
            });
            self.e.set_debug_location(instruction.node("dbg").cloned().map(Arc::new));
            let has_left =
                self.instruction(instruction, after).map_err(|it| located(it, instruction.span))?;
            if self.is_literal {
                self.keep_promises_of(instruction).map_err(|it| located(it, instruction.span))?;
            }
            rest = if has_left { &[] } else { after };
        }
        Ok(())
    }

    /// Returns whether it became a tail call, which leaves the rest of the block out.
    fn instruction(&mut self, it: &'t Instruction, after: &[Instruction]) -> Parsed<bool> {
        match &it.op {
            Op::Call(call) => return self.call(it, call, after),
            Op::Plain(_) | Op::Compare(_) | Op::ElementPointer(_) => self.operation(it, None)?,
            Op::ExtractValue(path) | Op::InsertValue(path) => self.member_access(it, path)?,
            Op::Alloca { ty, align } => self.alloca(it, ty, *align)?,
            Op::Memory(opcode, access) => self.memory(it, *opcode, access)?,
            Op::DebugValue(nodes) => self.debug_value(&it.operands[0], nodes)?,
            Op::Phi => self.phi(it),
            Op::Branch | Op::Switch if self.is_literal && !it.operands.is_empty() => {
                self.literal_branch(it)?
            }
            Op::Unreachable if self.is_literal => {}
            Op::Branch => self.branch(it)?,
            Op::Switch => self.switch(it)?,
            Op::Return => self.return_from(it.operands.first())?,
            Op::Unreachable => self.unreachable(),
        }
        Ok(false)
    }

    fn append_to(&mut self, block: BlockId) {
        self.e.move_to(Position { block, next: None });
    }

    /// Builds after the arguments and constants so far, at the top of the entry block.
    fn in_prologue<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let (position, location, provenance) =
            (self.e.position(), self.e.debug_location(), self.e.provenance());
        let next = match self.prologue.0 {
            Some(last) => self.e.next(last),
            None => self.e.insts_in(ENTRY).next(),
        };
        self.e.move_to(Position { block: ENTRY, next }).set_debug_location(None);
        self.e.set_provenance(Provenance { annotation: None, ..provenance.clone() });
        self.e.swap_cse(&mut self.prologue.1);
        self.is_in_prologue = true;
        let result = build(self);
        self.is_in_prologue = false;
        self.e.swap_cse(&mut self.prologue.1);
        self.prologue.0 = match next {
            Some(next) => self.e.previous(next),
            None => self.e.insts_backwards_in(ENTRY).next(),
        };
        self.e.move_to(position).set_debug_location(location);
        self.e.set_provenance(provenance);
        result
    }
}

/// The instruction as written, on one line and cut short.
fn step_name(text: &str) -> String {
    const LONGEST: usize = 60;
    let line = text.lines().next().unwrap_or_default();
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}
