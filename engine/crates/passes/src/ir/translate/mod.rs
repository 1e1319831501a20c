//! Translating a function, a step for each instruction.

mod arithmetic;
mod assembly;
mod blocks;
mod branch;
mod call;
mod debug;
mod exceptions;
mod guard;
mod intrinsics;
mod literal;
mod memory;
mod pointers;
mod signature;
mod signed;
mod swift_error;
mod switch;
mod tail;
mod values;

use std::sync::Arc;

use blocks::{ENTRY, Layout, machine_block};
use gisel_mir::config::OptLevel;
use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::edit::{CseTable, Editor, Provenance};
use gisel_mir::mir::{BlockId, InstId, Module, Name, Position, Reg, StackSlot};
use gisel_mir::text::Parsed;
use gisel_mir::trace::{Fact, StepKind};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use super::odds::{self, Chance};
use super::scope::Scope;
use super::syntax::{Instruction, Op, Value};
use super::{IrFunction, Preparation, invalid, refuse};
use crate::target::{Received, Target};

struct Translator<'t> {
    e: &'t mut Editor,
    target: &'t dyn Target,
    scope: &'t Scope<'t>,
    optimizes: bool,
    /// See [`literal`].
    is_literal: bool,
    /// LLVM drops the debug information of a module that does not give its version.
    has_debug_info: bool,
    /// For each of the scope's locals, once it has been mentioned.
    regs: Vec<Option<Vec<Reg>>>,
    constants: FxHashMap<Value, Reg>,
    /// The last of the arguments and constants, and the CSE table that they have to themselves.
    prologue: (Option<InstId>, CseTable),
    is_in_prologue: bool,
    /// The debug location that a new constant gets.
    prologue_location: Option<Arc<Name>>,
    layout: Layout<'t>,
    /// For each IR block, how likely each of its labels is.
    odds: Vec<Vec<Chance>>,
    /// The index of the IR block being translated.
    current: usize,
    /// That of the instruction, within it.
    current_index: usize,
    phis: Vec<(&'t Instruction, Vec<InstId>)>,
    allocas: FxHashMap<&'t str, StackSlot>,
    /// By the block that computes it, the index into a jump table or a word of bits.
    switch_indices: FxHashMap<BlockId, Reg>,
    /// Where a result too large for registers goes.
    result_address: Option<Reg>,
    received: Received,
    /// The types that landing pads catch. `llvm.eh.typeid.for` numbers them from one.
    caught_types: FxHashMap<Value, i64>,
    guard: guard::Guard,
    swift_errors: swift_error::Tracker<'t>,
}

pub fn function(ir: IrFunction, editor: &mut Editor, target: &dyn Target) -> Parsed<()> {
    let (item, config) = (ir.item(), editor.config);
    let header = Span::new(item.prefix.end, item.parameters.end + 1);
    let is_literal = ir.preparation == Preparation::Literal;
    let translate = |e: &mut Editor| {
        ir.prepare(target, &config, |scope| match target.abi().untranslated(e) {
            Some(kind) => refuse(format_args!("translating IR for {kind}"), header),
            None => Translator::new(e, target, scope, is_literal).run(header),
        })
    };
    let result = if is_literal { editor.unshared(translate) } else { translate(editor) };
    if let Err(problem) = &result {
        editor.begin_step(StepKind::Failure, None, |_| "cannot translate".into());
        editor.note(|_| Fact::Summary(problem.message.clone().into()));
        problem.span.inspect(|&span| editor.note(|_| Fact::Source(ir.file.source.locate(span))));
    }
    editor.set_debug_location(None);
    editor.set_provenance(Provenance::default());
    editor.swap_cse(&mut CseTable::default());
    result
}

fn located(mut problem: Box<Diagnostic>, span: Span) -> Box<Diagnostic> {
    problem.span.get_or_insert(span);
    problem
}

impl<'t> Translator<'t> {
    fn new(e: &'t mut Editor, target: &'t dyn Target, scope: &'t Scope, is_literal: bool) -> Self {
        let optimizes =
            e.config.subtarget.opt_level != OptLevel::O0 && !e.attributes.has("optnone");
        Self {
            optimizes,
            is_literal,
            has_debug_info: scope.file.module.flags.get("Debug Info Version") == Some(&3),
            regs: vec![None; scope.locals.len()],
            constants: FxHashMap::default(),
            prologue: (None, e.empty_cse()),
            is_in_prologue: false,
            prologue_location: None,
            layout: Layout::new(scope),
            odds: if optimizes { odds::estimate(scope, e.release) } else { odds::even(scope) },
            current: 0,
            current_index: 0,
            phis: Vec::new(),
            allocas: FxHashMap::default(),
            switch_indices: FxHashMap::default(),
            result_address: None,
            received: Received::default(),
            caught_types: FxHashMap::default(),
            guard: guard::Guard::default(),
            swift_errors: swift_error::Tracker::new(scope),
            e,
            target,
            scope,
        }
    }

    fn run(mut self, header: Span) -> Parsed<()> {
        for change in &self.scope.body.history.changes {
            self.begin_step(change.source, || format!("IR pass: {}", change.pass));
            self.e.summarize(|_| change.summary.clone());
        }
        self.begin_step(header, || "arguments".into());
        self.make_blocks();
        self.in_prologue(Self::receive_arguments).map_err(|it| located(it, header))?;
        if self.is_literal {
            self.append_to(ENTRY);
            self.keep_promises_of_parameters();
        }
        for &index in &self.scope.order {
            self.block(index)?;
        }
        self.finish_phis()?;
        self.join_swift_errors(header);
        Ok(())
    }

    fn module(&self) -> &'t Module {
        &self.scope.file.module
    }

    /// `source` is in the file.
    fn begin_step(&mut self, source: Span, name: impl FnOnce() -> String) {
        let span = self.scope.file.source.locate(source);
        self.e.drain_events();
        self.e.begin_step(StepKind::Translate, None, |_| name());
        self.e.note(|_| Fact::Source(span));
        self.e.set_provenance(Provenance { span: Some(span), annotation: None });
    }

    fn block(&mut self, index: usize) -> Parsed<()> {
        self.current = index;
        self.append_to(machine_block(index));
        let block = &self.scope.blocks[index];
        let mut rest = &block.instructions[..];
        while let [it, after @ ..] = rest {
            self.current_index = block.instructions.len() - rest.len();
            let (source, text) = (self.scope.body.source(it.span), self.scope.text_of(it));
            self.begin_step(source, || step_name(text));
            if let annotation @ Some(_) = annotation_of(it) {
                self.e.set_provenance(Provenance { annotation, ..self.e.provenance() });
            }
            self.e.set_debug_location(self.location_of(it));
            let has_left = self.instruction(it, after).map_err(|error| located(error, source))?;
            if self.is_literal {
                self.keep_promises_of(it).map_err(|error| located(error, source))?;
            }
            rest = if has_left { &[] } else { after };
        }
        if self.scope.body.history.checks_guard && matches!(block.terminator().op, Op::Return) {
            self.check_guard(block.terminator());
        }
        Ok(())
    }

    /// Returns whether it became a tail call, which leaves the rest of the block out.
    fn instruction(&mut self, it: &'t Instruction, after: &[Instruction]) -> Parsed<bool> {
        if self.is_literal {
            self.refuse_unmodelled(it)?;
        }
        match &it.op {
            Op::Call(call) if it.is_terminator() => self.invoke(it, call)?,
            Op::Call(call) => return self.call(it, call, after),
            Op::Plain(_) | Op::Compare(_) | Op::ElementPointer(_) => self.operation(it, None)?,
            Op::ExtractValue(path) | Op::InsertValue(path) => self.member_access(it, path)?,
            Op::Alloca { is_swift_error: true, .. } => {}
            Op::Alloca { ty, align, .. } => self.alloca(it, ty, *align)?,
            Op::Memory(..) if self.accesses_swift_error(it) => self.access_swift_error(it)?,
            Op::Memory(opcode, access) => self.memory(it, *opcode, access)?,
            Op::Debug(kind, nodes) => self.debug_record(it, *kind, nodes)?,
            Op::Phi(_) => self.phi(it),
            Op::Branch | Op::Switch if self.is_literal && !it.operands.is_empty() => {
                self.literal_branch(it)?
            }
            Op::Unreachable if self.is_literal => {}
            Op::Branch => self.branch(it)?,
            Op::Switch => self.switch(it)?,
            Op::IndirectBranch => self.indirect_branch(it)?,
            Op::LandingPad => self.landing_pad(it)?,
            Op::Resume => return exceptions::refuse_resume(),
            Op::Return => self.return_from(it.operands.first())?,
            Op::Unreachable => self.unreachable(),
        }
        Ok(false)
    }

    fn location_of(&self, it: &Instruction) -> Option<Arc<Name>> {
        it.node("dbg").filter(|_| self.has_debug_info).cloned().map(Arc::new)
    }

    /// What a memory operand or a label calls it. LLVM numbers what has no name without gaps.
    fn printed(&self, name: &Name) -> Name {
        self.layout.printed(name)
    }

    fn append_to(&mut self, block: BlockId) {
        self.e.move_to(Position { block, next: None });
    }

    /// The place after the arguments and constants so far, at the top of the entry block.
    fn end_of_prologue(&self) -> Position {
        let next = match self.prologue.0 {
            Some(last) => self.e.next(last),
            None => self.e.insts_in(ENTRY).next(),
        };
        Position { block: ENTRY, next }
    }

    fn in_prologue<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let (position, location, provenance) =
            (self.e.position(), self.e.debug_location(), self.e.provenance());
        let end = self.end_of_prologue();
        self.e.move_to(end).set_debug_location(self.prologue_location.clone());
        self.e.set_provenance(Provenance { annotation: None, ..provenance.clone() });
        self.e.swap_cse(&mut self.prologue.1);
        self.is_in_prologue = true;
        let result = build(self);
        self.is_in_prologue = false;
        self.e.swap_cse(&mut self.prologue.1);
        self.prologue.0 = match end.next {
            Some(next) => self.e.previous(next),
            None => self.e.insts_backwards_in(ENTRY).next(),
        };
        self.e.move_to(position).set_debug_location(location);
        self.e.set_provenance(provenance);
        result
    }
}

/// The metadata that each of its machine instructions repeats.
fn annotation_of(it: &Instruction) -> Option<Name> {
    let clause = |kind| it.node(kind).map(|node| format_smolstr!("{kind} {node}"));
    let clauses = ["pcsections", "mmra"].into_iter().filter_map(clause);
    clauses.reduce(|first, second| format_smolstr!("{first}, {second}"))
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
