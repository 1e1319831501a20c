//! `swifterror`: a variable that IR loads and stores, and that lives in a register.
//!
//! Each block gets registers for it as it is translated. Copies and phis join them at the end.

use gisel_mir::analysis::reverse_post_order;
use gisel_mir::diag::Span;
use gisel_mir::mir::{BlockId, Inst, Name, Operand, Reg, Ty};
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;
use rustc_hash::FxHashMap;

use super::Translator;
use super::blocks::ENTRY;
use crate::ir::scope::{Local, Origin, Scope};
use crate::ir::syntax::{Instruction, Op, Value};

/// Where the arguments arrive, before the entry block.
const PROLOGUE: BlockId = BlockId(0);

pub struct Tracker<'t> {
    /// The parameter first, if there is one.
    variables: Vec<&'t Local<'t>>,
    /// What holds a variable at the end of what a block has so far.
    last: FxHashMap<(BlockId, &'t Name), Reg>,
    /// What a block reads before it writes, and so needs from those before it.
    needed: FxHashMap<(BlockId, &'t Name), Reg>,
}

impl<'t> Tracker<'t> {
    pub fn new(scope: &'t Scope<'t>) -> Self {
        let is_one = |local: &&Local| match local.origin {
            Origin::Parameter(it) => it.attributes.has("swifterror"),
            Origin::Instruction(it, _) => matches!(it.op, Op::Alloca { is_swift_error: true, .. }),
        };
        let (last, needed) = Default::default();
        Self { variables: scope.locals.iter().filter(is_one).collect(), last, needed }
    }

    pub fn variable(&self, value: &Value) -> Option<&'t Name> {
        self.variables.iter().map(|it| it.name).find(|&name| value.local() == Some(name))
    }

    fn parameter(&self) -> Option<&'t Name> {
        self.variables
            .first()
            .filter(|it| matches!(it.origin, Origin::Parameter(_)))
            .map(|it| it.name)
    }
}

impl<'t> Translator<'t> {
    fn error_register(&mut self) -> Reg {
        let reg = self.e.new_reg(Ty::NONE);
        self.e.constrain(reg, self.target.translation().pointer_classes().any);
        reg
    }

    /// Gives each variable its first value, after the arguments.
    pub(super) fn start_swift_errors(&mut self) {
        for variable in self.swift_errors.variables.clone() {
            let reg = if let Origin::Parameter(_) = variable.origin {
                self.local_regs(variable.name, variable.ty)[0]
            } else {
                let reg = self.error_register();
                self.e.insert(Inst::target(target_opcode!(IMPLICIT_DEF), [Operand::def(reg)]));
                reg
            };
            self.swift_errors.last.insert((PROLOGUE, variable.name), reg);
        }
    }

    pub(super) fn read_swift_error(&mut self, block: BlockId, variable: &'t Name) -> Reg {
        if let Some(&reg) = self.swift_errors.last.get(&(block, variable)) {
            return reg;
        }
        let reg = self.write_swift_error(block, variable);
        self.swift_errors.needed.insert((block, variable), reg);
        reg
    }

    pub(super) fn write_swift_error(&mut self, block: BlockId, variable: &'t Name) -> Reg {
        let reg = self.error_register();
        self.swift_errors.last.insert((block, variable), reg);
        reg
    }

    /// What a return hands back, if the function has such a parameter.
    pub(super) fn returned_swift_error(&mut self) -> Option<Reg> {
        self.swift_errors.parameter().map(|variable| self.read_swift_error(self.here(), variable))
    }

    pub(super) fn accesses_swift_error(&self, it: &Instruction) -> bool {
        it.operands.first().is_some_and(|address| self.swift_errors.variable(address).is_some())
    }

    pub(super) fn access_swift_error(&mut self, it: &Instruction) -> Parsed<()> {
        let Some(variable) = self.swift_errors.variable(&it.operands[0]) else { return Ok(()) };
        let (to, from) = match it.operands.get(1) {
            Some(stored) => {
                let stored = self.reg(stored)?;
                (self.write_swift_error(self.here(), variable), stored)
            }
            None => (self.result(it)?, self.read_swift_error(self.here(), variable)),
        };
        self.e.copy(to, from);
        Ok(())
    }

    pub(super) fn join_swift_errors(&mut self, header: Span) {
        if self.swift_errors.variables.is_empty() {
            return;
        }
        self.begin_step(header, || "join the swifterror values".into());
        self.e.set_debug_location(None);
        let mut sources = FxHashMap::from_iter([(ENTRY, vec![PROLOGUE])]);
        self.layout.links.iter().for_each(|&[from, to]| sources.entry(to).or_default().push(from));
        for block in reverse_post_order(self.e) {
            for variable in self.swift_errors.variables.clone() {
                self.join_swift_error(block, variable.name, &sources[&block]);
            }
        }
    }

    fn join_swift_error(&mut self, block: BlockId, variable: &'t Name, sources: &[BlockId]) {
        let key = (block, variable);
        if self.swift_errors.last.contains_key(&key) && !self.swift_errors.needed.contains_key(&key)
        {
            return;
        }
        let incoming: Vec<Reg> =
            sources.iter().map(|&it| self.read_swift_error(it, variable)).collect();
        let is_one_value = incoming.iter().all(|&it| it == incoming[0]);
        let start = if block == ENTRY { self.end_of_prologue() } else { self.e.after_phis(block) };
        self.e.move_to(start);
        match self.swift_errors.needed.get(&key).copied() {
            None if is_one_value => _ = self.swift_errors.last.insert(key, incoming[0]),
            Some(needed) if is_one_value => _ = self.e.copy(needed, incoming[0]),
            needed => {
                let joined = needed.unwrap_or_else(|| self.write_swift_error(block, variable));
                let pairs = incoming
                    .iter()
                    .zip(sources)
                    .flat_map(|(&reg, &from)| [reg.into(), Operand::Block(from)]);
                let operands = [Operand::def(joined)].into_iter().chain(pairs);
                self.e.insert(Inst::target(target_opcode!(PHI), operands));
            }
        }
    }
}
