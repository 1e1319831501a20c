//! The walk over a function: blocks in post-order and each from its end, so that an instruction is
//! seen before those that it may take in.

use gisel_mir::analysis::post_order;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Inst, InstId, Opcode, Operand, PooledConstant, Traits};
use gisel_mir::num::Int;
use gisel_mir::text::inst_text;
use gisel_mir::trace::StepKind;
use rustc_hash::FxHashMap;

use super::explain::Narrator;
use super::matcher::{Match, lacks_type};
use super::rules::{Candidate, Screened};
use super::screen::Screen;
use super::{Probe, Rules, Turn, emit, finish};
use crate::combine::Watch;
use crate::pass::Job;

/// What a case works with. It reads like the editor, which builds before the root.
pub struct Selecting<'a> {
    editor: &'a mut Editor,
    pub root: InstId,
    /// The constant pool's entries by their bits, whatever their types.
    pool: FxHashMap<Int, Operand>,
    kept: Option<InstId>,
}

impl std::ops::Deref for Selecting<'_> {
    type Target = Editor;

    fn deref(&self) -> &Editor {
        self.editor
    }
}

impl std::ops::DerefMut for Selecting<'_> {
    fn deref_mut(&mut self) -> &mut Editor {
        self.editor
    }
}

impl Selecting<'_> {
    pub fn probe(&self) -> Probe<'_> {
        Probe { function: self.editor, config: &self.editor.config, root: self.root }
    }

    /// The pool's entry for a constant. Those whose `bits` are all known share one.
    pub fn pooled(&mut self, constant: PooledConstant, bits: Option<Int>) -> Operand {
        let known = bits.as_ref().and_then(|bits| self.pool.get(bits)).cloned();
        let entry = known.unwrap_or_else(|| self.editor.pool_constant(constant));
        self.pool.extend(bits.map(|bits| (bits, entry.clone())));
        entry
    }

    /// Says that the root's code reads the status which `inst`, just before it, will set.
    pub fn keep(&mut self, inst: InstId) {
        self.kept = Some(inst);
    }
}

pub fn run(job: Job) -> Result<(), Diagnostic> {
    let Job { editor, patterns: Some(rules), watch, .. } = job else { return Ok(()) };
    (rules.library.selector.begin)(editor);
    let order = post_order(editor);
    let Some(root) = editor.insts().next() else { return Ok(()) };
    let refusal = (rules.library.selector.refusal)(&editor.config);
    let s = Selecting { editor, root, pool: FxHashMap::default(), kept: None };
    let mut driver =
        Driver { s, rules, watch, refusal, narrator: Narrator::default(), found: Match::default() };
    for &block in &order {
        let mut next = driver.s.insts_backwards_in(block).next();
        while let Some(id) = next {
            next = driver.s.previous(id);
            driver.visit(id)?;
            driver.s.drain_events();
        }
    }
    finish::finish(editor, &order)
}

struct Driver<'a> {
    s: Selecting<'a>,
    rules: &'a Rules,
    watch: Option<&'a mut Watch>,
    refusal: Option<&'static str>,
    narrator: Narrator,
    /// What the last pattern to be tried bound.
    found: Match,
}

impl Driver<'_> {
    fn visit(&mut self, id: InstId) -> Result<(), Diagnostic> {
        let s = &mut self.s;
        s.root = id;
        if s.kept.take() != Some(id) && s.is_dead(id) {
            self.narrator.sweep(s, id);
            return Ok(());
        }
        let opcode = s[id].opcode;
        if opcode.has(Traits::HINT)
            || matches!(opcode, Opcode::ConstantFoldBarrier | Opcode::InvokeRegionStart)
        {
            drop_marker(s, id);
            return Ok(());
        }
        if let Some(reason) = self.refusal {
            return Err(self.failure(id).with_help(reason));
        }
        let is_selected = self.prepare_and_select(id) || opcode == Opcode::Target;
        if is_selected { Ok(()) } else { Err(self.failure(id)) }
    }

    fn prepare_and_select(&mut self, id: InstId) -> bool {
        let is_preparation = |(_, candidate): &&Screened| candidate.is_preparation();
        let mut candidates = self.rules.candidates(&self.s, &self.s[id]);
        for (_, preparation) in candidates.iter().take_while(is_preparation) {
            if self.attempt(preparation, id) {
                candidates = self.rules.candidates(&self.s, &self.s[id]);
            }
        }
        let watched = self.watch.as_deref().and_then(|it| it.before(self.rules, &self.s.probe()));
        let found = Screen::of_inst(&self.s, &self.s[id]);
        let others = candidates.iter().skip_while(is_preparation);
        let mut admitted = others.filter(|(screen, _)| screen.admits(found)).map(|(_, it)| it);
        let chosen = admitted.find(|candidate| self.attempt(candidate, id));
        if let (Some(watch), Some(watched)) = (self.watch.as_deref_mut(), watched) {
            watch.after(watched, chosen.map(Candidate::name));
        }
        chosen.is_some()
    }

    fn attempt(&mut self, candidate: &Candidate, id: InstId) -> bool {
        let s = &mut self.s;
        let begin = |s: &mut Selecting| {
            s.drain_events();
            s.at(id).begin_step(StepKind::Select, Some(id), |_| candidate.name().into());
        };
        match (candidate, candidate.pattern()) {
            (_, Some(pattern)) => {
                let found = &mut self.found;
                if pattern.try_on(&s.probe(), self.rules.library.selector, found).is_err() {
                    return false;
                }
                begin(s);
                super::explain::note_bindings(s, pattern, found);
                emit::build(s, pattern, found);
                s.erase(id);
            }
            (Candidate::Case(case), _) => {
                let root = s[id].clone();
                begin(s);
                if (case.select)(s, &root).is_none() {
                    return false;
                }
                if case.turn != Turn::Preparation && is_generic(&s[id]) {
                    s.erase(id);
                }
            }
            _ => return false,
        }
        let kept = s.kept;
        self.narrator.tell(s, id, kept, || self.rules.summary(candidate));
        true
    }

    fn failure(&mut self, id: InstId) -> Diagnostic {
        let selector = self.rules.library.selector;
        let is_untyped = lacks_type(&self.s.probe(), &self.s[id], selector);
        let e = &mut *self.s;
        let (text, name) = (inst_text(e, &e[id]), &e.name);
        let error = match (selector.lacks)(e, &e[id]) {
            Some(what) => format!("gisel does not implement {what}: {text} (in function: {name})"),
            None => format!("cannot select: {text} (in function: {name})"),
        };
        let error = finish::fail(e, id, error);
        let help = "this release selects it only with a typed result, such as i32 or f32";
        if is_untyped { error.with_help(help) } else { error }
    }
}

fn is_generic(inst: &Inst) -> bool {
    !matches!(inst.opcode, Opcode::Copy | Opcode::Target)
}

fn drop_marker(e: &mut Editor, id: InstId) {
    e.begin_step(StepKind::Select, Some(id), |_| "marker".into());
    e.summarize(|_| "It only told the earlier passes something, and needs no code.".into());
    let [result, source] = e[id].regs();
    if let Some(class) = e.reg(result).class() {
        e.change_reg(source, |data| {
            data.constraint = Some(gisel_mir::mir::Constraint::Class(class))
        });
    }
    e.erase(id);
    e.replace_uses(result, source);
}
