//! A rule's C++: checking that it can run, running it on a match, and saying what it decided.

mod api;
pub mod everyday;

use std::sync::Arc;

pub use api::listing;
use api::{Combine, LIBRARY};
use gisel_cxx::{Function, Handle, Machine, Program, Result, Survey, Trail, Type, Value, error};
use gisel_mir::edit::Editor;
use gisel_mir::mir::{InstId, Name};
use gisel_mir::trace::Fact;

use super::rule::{Node, Place};
use super::{Context, Matcher, Rewrite};

/// The code of one alternative of a rule.
pub struct Script {
    /// The functions that it may call.
    pub program: Arc<Program>,
    pub guards: Vec<Arc<Function>>,
    /// The guards of a built-in rule, if they are all of the everyday kind.
    pub everyday: Option<Vec<everyday::Condition>>,
    pub applies: Vec<Arc<Function>>,
    pub names: Vec<(Name, Meaning)>,
    pub is_users: bool,
}

/// What a `${name}` stands for.
pub enum Meaning {
    Inst(usize),
    Operand(Place),
    /// The operands from this one on.
    Remaining(Place),
    Data(Type),
}

/// What came of running a script.
struct Run {
    is_match: Result<bool>,
    trail: Option<Trail>,
    looked_at: Vec<InstId>,
}

/// The names that a pattern gives. An instruction's name hides an operand's.
pub fn names_in(nodes: &[Node]) -> Vec<(Name, Meaning)> {
    let mut names = Vec::new();
    for (node, Node { operands, .. }) in nodes.iter().enumerate() {
        for (operand, test) in operands.iter().enumerate() {
            let meaning = if test.is_variadic { Meaning::Remaining } else { Meaning::Operand };
            let name = test.name.as_deref().filter(|_| test.same_as.is_none());
            names.extend(name.map(|name| (spelling(name), meaning(Place { node, operand }))));
        }
    }
    for (index, node) in nodes.iter().enumerate() {
        names.extend(node.name.as_deref().map(|name| (spelling(name), Meaning::Inst(index))));
    }
    names
}

pub fn spelling(name: &str) -> Name {
    ["${", name, "}"].concat().into()
}

impl Script {
    /// Finds what it would need and cannot have, before it runs.
    pub fn survey(&self) -> Result<()> {
        let mut survey = Survey::new(&self.program, &LIBRARY);
        self.guards.iter().chain(&self.applies).try_for_each(|code| survey.code(code))?;
        self.names.iter().try_for_each(|(_, meaning)| match meaning {
            Meaning::Data(ty) => survey.ty(ty),
            _ => Ok(()),
        })
    }

    /// Tests the guards of a rule whose apply is a pattern.
    pub fn test(&self, cx: &Matcher) -> Option<()> {
        let is_watched = cx.log.is_some() || cx.context.questions.is_some();
        if let Some(conditions) = self.everyday.as_ref().filter(|_| !is_watched) {
            return conditions.iter().all(|it| it.holds(cx)).then_some(());
        }
        let host = Combine::reading(cx.f, cx.context, cx.root);
        self.conclude(cx, self.run(&host, &cx.insts, false, cx.log.is_some()))
    }

    /// Tests the guards, and gives the rewrite that runs them again and then the apply.
    pub fn rewrite(self: &Arc<Self>, cx: &Matcher) -> Option<Rewrite> {
        let host = Combine::reading(cx.f, cx.context, cx.root);
        let mut run = self.run(&host, &cx.insts, false, cx.log.is_some());
        // Some of LLVM's matches make registers, or do the whole rewrite. Those get a copy.
        if host.wanted_editor() {
            let mut copy = Editor::new(cx.f.clone(), cx.context.config, false);
            let host = Combine::editing(copy.at(cx.root), cx.context, cx.root);
            run = self.run(&host, &cx.insts, false, cx.log.is_some());
        }
        self.conclude(cx, run)?;
        let (script, insts) = (self.clone(), cx.insts.clone());
        Some(Rewrite::new(move |editor, context| script.apply(editor, context, &insts)))
    }

    fn apply(&self, editor: &mut Editor, context: &Context, insts: &[InstId]) {
        let host = Combine::editing(editor.at(insts[0]), context, insts[0]);
        let outcome = self.run(&host, insts, true, false).is_match.and_then(|_| host.verify());
        if let Err(problem) = outcome {
            context.fail(*problem);
        }
    }

    fn run(&self, host: &Combine, insts: &[InstId], applies: bool, explains: bool) -> Run {
        let mut machine = Machine::new(&self.program, host);
        machine.trail = explains.then(Trail::default);
        machine.trail.iter_mut().for_each(|trail| trail.omits_code = !self.is_users);
        let is_match = self.run_on(&mut machine, host, insts, applies);
        Run { is_match, trail: machine.trail, looked_at: host.looked_at.take() }
    }

    fn run_on(
        &self,
        machine: &mut Machine,
        host: &Combine,
        insts: &[InstId],
        applies: bool,
    ) -> Result<bool> {
        let mut variables = Vec::with_capacity(self.names.len());
        for (name, meaning) in &self.names {
            let place = match *meaning {
                Meaning::Data(ref ty) => machine.variable(ty)?,
                Meaning::Inst(node) => machine.memory.allocate(insts[node].into()),
                Meaning::Operand(at) => {
                    machine.memory.allocate(operand(insts[at.node], at.operand))
                }
                Meaning::Remaining(at) => {
                    let positions = at.operand..host.f()[insts[at.node]].operands.len();
                    machine
                        .memory
                        .allocate(positions.map(|it| operand(insts[at.node], it)).collect())
                }
            };
            variables.push((name.clone(), place));
        }
        for guard in &self.guards {
            if !machine.run(guard, &variables)? {
                return Ok(false);
            }
        }
        for apply in self.applies.iter().filter(|_| applies) {
            if !machine.run(apply, &variables)? {
                return Err(error("an apply cannot return false: do that in the match"));
            }
        }
        Ok(true)
    }

    fn conclude(&self, cx: &Matcher, run: Run) -> Option<()> {
        let trail = run.trail.unwrap_or_default();
        match run.is_match {
            Ok(true) => {}
            Ok(false) => {
                (1..trail.count).for_each(|_| _ = cx.unless(Some(()), String::new));
                return cx.unless(None, || match trail.cause.is_empty() {
                    true => "its code returns false".into(),
                    false => trail.cause.join(", and "),
                });
            }
            Err(problem) if cx.log.is_some() => return cx.unless(None, || problem.message),
            Err(problem) => {
                cx.context.fail(*problem);
                return None;
            }
        }
        trail.decisions.into_iter().for_each(|words| _ = cx.tell(Some(()), |_| words));
        if let Some(log) = cx.log.filter(|_| self.is_users) {
            let local = |(name, value)| Fact::Local { name, value };
            log.borrow_mut().facts.extend(trail.locals.into_iter().map(local));
            let existing = run.looked_at.into_iter().filter(|it| it.index() < cx.inst_capacity());
            existing.for_each(|inst| cx.rely_on(inst));
        }
        Some(())
    }
}

fn operand(inst: InstId, position: usize) -> Value {
    Value::Handle("MachineOperand", Handle::Operand(inst, position as u32))
}
