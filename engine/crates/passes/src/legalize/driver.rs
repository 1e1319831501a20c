//! The two worklists, and the order in which they are drained.

use gisel_mir::analysis::reverse_post_order;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::{Editor, Event, Worklist};
use gisel_mir::limits;
use gisel_mir::mir::{Function, InstId, Opcode, Traits};

use super::explain::{self, Narrator};
use super::{Backend, Done, Root, artifacts};
use crate::combine::Miss;
use crate::legality::{Action, Answers, Query, Table};
use crate::pass::Job;

/// Rewrites until every instruction is legal, or one cannot be made so.
pub fn run(Job { editor: e, target, watch, .. }: Job) -> Result<(), Diagnostic> {
    let table = target.legality(e.release);
    let answers = Answers::of(&table);
    let table = Table { answers: Some(&answers), ..table };
    let backend = &Backend { target, table };
    let mut driver = Driver {
        backend,
        insts: Worklist::sized_for(e),
        artifacts: Worklist::default(),
        dead: Worklist::default(),
        last_phi: None,
        fuel: budget(e),
        room: 1_000_000 + 64 * e.inst_capacity(),
        generations: Vec::new(),
        narrator: Narrator::default(),
        watched: watch.as_ref().and_then(|it| Opcode::named(&it.rule)),
        misses: Vec::new(),
    };
    let outcome = driver.run(e);
    if let Some(watch) = watch {
        watch.misses.append(&mut driver.misses);
    }
    let outcome = outcome.map_err(|(id, stop)| driver.narrator.stop(e, backend, id, stop));
    answers.keep();
    outcome
}

/// Why the pass ended early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Unable,
    /// The user's chain asks for a change of type that the action cannot make.
    Unsound,
    Missing,
    Scalable,
    TooWide,
    Budget,
}

/// A longer chain of actions, each on what the last one built, is going round in a circle.
const MOST_GENERATIONS: u16 = 500;

/// How many instructions the pass may look at.
fn budget(function: &Function) -> u64 {
    let each = function.regs().map(|reg| {
        let ty = function.ty(reg);
        let words = u64::from(ty.element_bits().div_ceil(32));
        64 * u64::from(ty.lanes()) * (words + 4) * (words.min(256) + 1)
    });
    each.sum::<u64>() + 5_000
}

struct Driver<'a> {
    backend: &'a Backend<'a>,
    insts: Worklist,
    artifacts: Worklist,
    /// What may have lost its last use, while dead code is being erased.
    dead: Worklist,
    last_phi: Option<InstId>,
    fuel: u64,
    /// How many instructions there may be, counting those that have been erased.
    room: usize,
    /// For each instruction, the length of the chain of actions that led to it.
    generations: Vec<u16>,
    narrator: Narrator,
    /// The opcode that `--explain` asks about, and what its table said of each instruction.
    watched: Option<Opcode>,
    misses: Vec<Miss>,
}

impl Driver<'_> {
    fn run(&mut self, e: &mut Editor) -> Result<(), (InstId, Stop)> {
        for block in reverse_post_order(e) {
            e.insts_in(block).for_each(|id| self.enqueue(id, e[id].opcode));
        }
        loop {
            // An artifact that no action helps may yet cancel against one that is still to come.
            let mut retries = Vec::new();
            while let Some(id) = self.insts.pop() {
                match self.visit(e, id, Self::legalize_one) {
                    Err(Stop::Unable) if is_artifact(e[id].opcode) => retries.push(id),
                    other => other.map_err(|stop| (id, stop))?,
                }
            }
            retries.retain(|&id| e.contains(id));
            if let Some(&first) = retries.first().filter(|_| self.artifacts.is_empty()) {
                return Err((first, Stop::Unable));
            }
            retries.into_iter().rev().for_each(|id| self.artifacts.push(id));
            while let Some(id) = self.artifacts.pop() {
                self.visit(e, id, Self::combine_one).map_err(|stop| (id, stop))?;
            }
            if self.insts.is_empty() {
                return Ok(());
            }
        }
    }

    fn visit(
        &mut self,
        e: &mut Editor,
        id: InstId,
        work: impl FnOnce(&mut Self, &mut Editor, InstId) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.fuel = self
            .fuel
            .checked_sub(1)
            .filter(|_| e.inst_capacity() < self.room)
            .ok_or(Stop::Budget)?;
        let mut result = Ok(());
        if e.is_dead(id) {
            self.erase_with_operands(e, id, Editor::sweep);
        } else {
            result = work(self, e, id);
        }
        if !e.events().is_empty() {
            self.absorb_events(e);
        }
        result
    }

    fn legalize_one(&mut self, e: &mut Editor, id: InstId) -> Result<(), Stop> {
        e.at(id);
        let action = self.backend.action(e, &e[id]);
        if self.watched == Some(e[id].opcode) {
            self.misses.push(explain::answer_for(e, self.backend, id));
        }
        if matches!(action, Action::Legal) { Ok(()) } else { self.take_action(e, id, action) }
    }

    #[inline(never)]
    fn take_action(&mut self, e: &mut Editor, id: InstId, action: Action) -> Result<(), Stop> {
        let query = Query::about(e, &e[id]);
        let is_quadratic =
            matches!(query.opcode, Opcode::Mul | Opcode::Shl | Opcode::Lshr | Opcode::Ashr);
        match action {
            Action::Unsupported => return Err(Stop::Unable),
            _ if query.types.iter().any(|ty| ty.is_scalable()) => return Err(Stop::Scalable),
            _ if self.backend.table.chains_for(query.opcode).is_some()
                && query.misfit(action).is_some() =>
            {
                return Err(Stop::Unsound);
            }
            _ if self.backend.lacks(e, &e[id], action) => return Err(Stop::Missing),
            Action::Narrow(0, _)
                if is_quadratic && query.types[0].bits() > limits::PRODUCT_BITS =>
            {
                return Err(Stop::TooWide);
            }
            _ => {}
        }
        let generation = self.generations.get(id.index()).map_or(1, |parent| parent + 1);
        if generation > MOST_GENERATIONS {
            return Err(Stop::Budget);
        }
        self.generations.resize(e.inst_capacity(), 0);
        self.narrator.begin_action(e, self.backend, id, action);
        let mut root = Root { id, draft: e[id].clone(), last_phi: self.last_phi(e, id) };
        match self.backend.apply(e, &mut root, action).ok_or(Stop::Unable)? {
            Done::Replaced => e.erase(id),
            Done::Changed => e.change(id, |inst| *inst = root.draft),
            Done::Committed => {}
        }
        self.generations.resize(e.inst_capacity(), generation);
        self.generations[id.index()] = generation;
        Ok(())
    }

    /// Goes on from the last answer, so that a long run of phis is walked only once.
    fn last_phi(&mut self, function: &Function, id: InstId) -> InstId {
        if function[id].opcode != Opcode::Phi {
            return id;
        }
        let known = self.last_phi.filter(|&it| function.block_of(it) == function.block_of(id));
        let phis = std::iter::successors(known.or(Some(id)), |&it| function.next(it));
        self.last_phi = phis.take_while(|&it| function[it].has(Traits::PHI)).last();
        self.last_phi.unwrap_or(id)
    }

    fn combine_one(&mut self, e: &mut Editor, id: InstId) -> Result<(), Stop> {
        self.narrator.begin_artifact(e, id);
        match artifacts::combine(e, &self.backend.table, id) {
            Some(Done::Replaced) => self.erase_with_operands(e, id, Editor::erase),
            Some(_) => {}
            None => {
                Narrator::forget_idle_search(e);
                self.absorb_events(e);
                self.insts.push(id);
            }
        }
        Ok(())
    }

    /// Erases `id` with `erase`, and then whatever only it kept alive.
    fn erase_with_operands(&mut self, e: &mut Editor, id: InstId, erase: fn(&mut Editor, InstId)) {
        self.suspect_operands(e, id);
        erase(e, id);
        while let Some(next) = self.dead.pop() {
            if e.contains(next) && e.is_dead(next) {
                self.suspect_operands(e, next);
                e.discard(next);
            }
        }
    }

    fn suspect_operands(&mut self, function: &Function, id: InstId) {
        function[id]
            .sources()
            .filter_map(|reg| function.def(reg))
            .for_each(|def| self.dead.push(def));
    }

    fn absorb_events(&mut self, e: &mut Editor) {
        let cause = self.narrator.cause_of_edits(e);
        for event in e.drain_events() {
            match event {
                Event::Created(id, opcode) | Event::Changed(id, opcode) => {
                    self.enqueue(id, opcode);
                    self.narrator.blame(id, cause);
                }
                Event::Erased(id) => {
                    self.insts.remove(id);
                    self.artifacts.remove(id);
                }
                Event::LostUse(_) => {}
            }
        }
    }

    fn enqueue(&mut self, id: InstId, opcode: Opcode) {
        if is_artifact(opcode) {
            self.artifacts.push(id);
        } else if opcode.is_generic() {
            self.insts.push(id);
        }
    }
}

fn is_artifact(opcode: Opcode) -> bool {
    use Opcode::*;
    opcode.is_extend()
        || opcode.is_merge_like()
        || matches!(opcode, Trunc | UnmergeValues | Extract | Insert)
}
