//! The user's `getActionDefinitionsBuilder` chains.
//!
//! Their C++ is run once for a subtarget, as LLVM runs a `LegalizerInfo`'s constructor. That leaves
//! a list of [`Link`]s for each opcode, whose predicates and mutations run when a query comes.

mod host;
mod methods;
mod mutations;
mod predicates;
mod target;
mod values;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gisel_cxx::{Machine, Memory, Program, Result, Value};
use gisel_mir::config::{Release, Subtarget};
use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::Opcode;
use host::Builder;
pub use host::chain_calls;
use rustc_hash::FxHashMap;
pub use target::WithChains;

use super::{Action, Line, Query, Rules};

pub struct Chains {
    program: Arc<Program>,
    subtarget: Subtarget,
    release: Release,
    sets: Arc<RuleSets>,
    state: Mutex<State>,
}

#[derive(Default)]
struct RuleSets {
    links: Vec<Vec<Link>>,
    /// Where in `links` each opcode's are. Opcodes that were listed together share theirs.
    of_opcode: FxHashMap<Opcode, usize>,
}

/// One call of a chain.
struct Link {
    /// From the dot to the closing parenthesis.
    span: Option<Span>,
    ask: Box<Ask>,
}

type Ask = dyn Fn(&mut Asking) -> Result<()> + Send + Sync;

/// A query on its way down a chain.
struct Asking<'a, 'm> {
    rules: Rules<'a>,
    machine: &'a mut Machine<'m>,
    /// The query as C++ sees it.
    query: Value,
}

#[derive(Default)]
struct State {
    /// What the lambdas captured.
    memory: Memory,
    /// The action for each query so far, and which link gave it.
    answers: FxHashMap<Query, (Action, Option<usize>)>,
    fault: Option<Diagnostic>,
}

impl Chains {
    pub fn of(program: &Arc<Program>, subtarget: Subtarget, release: Release) -> Result<Self> {
        let builder = Builder::new(program, subtarget, release);
        let mut machine = Machine::new(program, &builder);
        machine.run_top_level()?;
        for constructor in program.functions() {
            if constructor.name == constructor.class && constructor.name.contains("LegalizerInfo") {
                // Its parameters are left to the predefined `ST` and `TM`, whatever their classes.
                machine.run(constructor, &[])?;
            }
        }
        let state = Mutex::new(State { memory: machine.memory, ..State::default() });
        let sets = builder.sets.take();
        gisel_cxx::require(!sets.links.is_empty(), || {
            "no legality chain runs: write it outside any function, or in a LegalizerInfo's constructor".into()
        })?;
        Ok(Self { program: program.clone(), subtarget, release, sets: Arc::new(sets), state })
    }

    pub fn is_for(&self, subtarget: Subtarget) -> bool {
        self.subtarget == subtarget
    }

    /// The same chains, whose answers and faults from now on are their own.
    pub fn fork(&self) -> Self {
        let state = Mutex::new(State { memory: self.state().memory.clone(), ..State::default() });
        Self { program: self.program.clone(), sets: self.sets.clone(), state, ..*self }
    }

    pub fn covers(&self, opcode: Opcode) -> bool {
        self.sets.of_opcode.contains_key(&opcode)
    }

    /// The first error of a predicate or a mutation. The query that met it was `Unsupported`.
    pub fn fault(&self) -> Option<Diagnostic> {
        self.state().fault.clone()
    }

    pub(super) fn action(&self, query: &Query) -> Action {
        self.answer(query).0
    }

    pub(super) fn lines(&self, query: &Query) -> Vec<Line> {
        let mut lines = self.quoted(query.opcode);
        if let Some(answering) = self.answer(query).1 {
            lines[answering].answered = true;
        }
        lines
    }

    /// The calls of an opcode's chain, which is asked nothing.
    pub(super) fn quoted(&self, opcode: Opcode) -> Vec<Line> {
        let line = |link: &Link| {
            let text = link.span.and_then(|span| self.program.text().get(span.range()));
            Line { text: unindented(text.unwrap_or_default()), answered: false }
        };
        self.links(opcode).iter().map(line).collect()
    }

    pub fn place_of_answer(&self, query: &Query) -> Option<Span> {
        self.links(query.opcode)[self.answer(query).1?].span
    }

    fn links(&self, opcode: Opcode) -> &[Link] {
        self.sets.of_opcode.get(&opcode).map_or(&[], |&set| &self.sets.links[set])
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, query: &Query) -> (Action, Option<usize>) {
        let mut state = self.state();
        if let Some(&known) = state.answers.get(query) {
            return known;
        }
        let builder = Builder::new(&self.program, self.subtarget, self.release);
        let mut machine =
            Machine::resume(&self.program, &builder, std::mem::take(&mut state.memory));
        let answer = self.walk(query, &mut machine).unwrap_or_else(|problem| {
            let asked = format!("the chain was asked about {}", query.text(self.release));
            state.fault.get_or_insert(problem.with_help(asked));
            (Action::Unsupported, None)
        });
        state.memory = machine.memory;
        state.answers.insert(*query, answer);
        answer
    }

    fn walk(&self, query: &Query, machine: &mut Machine) -> Result<(Action, Option<usize>)> {
        let rules = Rules::new(query, &self.subtarget, self.release, None);
        let mut asking = Asking { rules, query: values::of_query(machine, query)?, machine };
        for (index, link) in self.links(query.opcode).iter().enumerate() {
            (link.ask)(&mut asking).map_err(|problem| {
                let span = problem.span.or(link.span);
                Box::new(problem.at(span))
            })?;
            if asking.rules.answer.is_some() {
                return Ok((asking.rules.finish().0, Some(index)));
            }
        }
        Ok((Action::Unsupported, None))
    }
}

/// A call that spans lines, with its later lines moved as far left as they can all go.
fn unindented(call: &str) -> String {
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = || call.lines().skip(1).filter(|line| !line.trim().is_empty());
    let common = later().map(margin).min().unwrap_or_default();
    let lines = call.lines().take(1).chain(later().map(|line| &line[common..]));
    Vec::from_iter(lines).join("\n")
}
