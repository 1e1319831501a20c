//! One attempt of a rule on an instruction. It can read the function but not change it.

use std::cell::{OnceCell, RefCell};
use std::hint::cold_path;

use gisel_mir::analysis::{Dominators, Values};
use gisel_mir::config::Config;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{BlockId, Function, Inst, InstId, Operand, Reg, RegName};
use gisel_mir::num::Int;
use gisel_mir::trace::Fact;
use smallvec::SmallVec;

use super::Question;
use super::rule::{Node, Place, place_of};
use crate::legality::Table;
use crate::target::Target;

/// What stays the same for a whole pass over a function.
pub struct Context<'a> {
    pub config: Config,
    pub target: &'a dyn Target,
    pub legality: Table<'a>,
    pub is_before_legalizer: bool,
    /// False in the combiner for `-O0`, and for a function that is not to be optimized.
    pub is_optimizing: bool,
    /// What rules have asked of the function, if a proof wants to know.
    pub questions: Option<RefCell<Vec<Question>>>,
    dominators: OnceCell<Dominators>,
    /// By block index, the block that follows it in the function.
    layout: OnceCell<Vec<Option<BlockId>>>,
    fault: OnceCell<Diagnostic>,
}

impl<'a> Context<'a> {
    pub fn new(
        config: Config,
        target: &'a dyn Target,
        is_before_legalizer: bool,
        is_optimizing: bool,
    ) -> Self {
        let (questions, dominators, layout, fault) = Default::default();
        let legality = target.legality(config.release);
        Self {
            config,
            target,
            legality,
            is_before_legalizer,
            is_optimizing,
            questions,
            dominators,
            layout,
            fault,
        }
    }

    /// The first mistake that a rule's C++ made, which ends the pass.
    pub fn fault(&self) -> Option<&Diagnostic> {
        self.fault.get()
    }

    pub(super) fn fail(&self, fault: Diagnostic) {
        self.fault.get_or_init(|| fault);
    }
}

pub struct Matcher<'a> {
    /// The function, for questions whose answers are no reason to give the user.
    pub f: &'a Function,
    pub context: &'a Context<'a>,
    pub root: InstId,
    pub(super) nodes: &'a [Node],
    /// The instruction that each node matched.
    pub(super) insts: SmallVec<[InstId; 8]>,
    pub(super) log: Option<&'a RefCell<Log>>,
}

/// The tests of an attempt, in words. Nothing is written unless somebody will read it.
#[derive(Default)]
pub struct Log {
    pub facts: Vec<Fact>,
    pub matched: Vec<InstId>,
    /// How many tests have passed on the way to the current one.
    passed: usize,
    /// The failure that came after the most passes, so that the nearest miss is the one told.
    miss: Option<(usize, String)>,
}

/// What to do about a match.
pub struct Rewrite(Box<Change>);

type Change = dyn FnOnce(&mut Editor, &Context);

impl Rewrite {
    pub(super) fn new(change: impl FnOnce(&mut Editor, &Context) + 'static) -> Self {
        Self(Box::new(change))
    }

    pub fn apply(self, editor: &mut Editor, context: &Context) {
        self.0(editor, context);
    }
}

impl Log {
    #[cold]
    fn rely_on(&mut self, inst: InstId) {
        if !self.matched.contains(&inst) {
            self.matched.push(inst);
        }
    }

    pub fn reason(self) -> String {
        self.miss.map_or_else(|| "its conditions do not hold".into(), |(_, reason)| reason)
    }
}

impl std::ops::Deref for Matcher<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.f
    }
}

impl<'a> Matcher<'a> {
    pub fn new(f: &'a Function, context: &'a Context<'a>, root: InstId) -> Self {
        Self { f, context, root, nodes: &[], insts: SmallVec::new(), log: None }
    }

    pub fn inst(&self) -> &'a Inst {
        &self.f[self.root]
    }

    /// The root's first operands: `let [sum, x, y] = cx.regs()`.
    pub fn regs<const N: usize>(&self) -> [Reg; N] {
        self.inst().regs()
    }

    /// The registers that the pattern calls by these names.
    pub fn named<const N: usize>(&self, names: [&str; N]) -> [Reg; N] {
        names.map(|name| place_of(self.nodes, name).map_or(Reg::NONE, |place| self.reg_at(place)))
    }

    /// The value of the `G_CONSTANT` or `G_VSCALE` that the pattern calls by this name.
    pub fn named_int(&self, name: &str) -> Option<Int> {
        match self.operand_at(place_of(self.nodes, name)?)? {
            Operand::Int(value) => Some(Int::clone(value)),
            _ => None,
        }
    }

    pub(super) fn operand_at(&self, place: Place) -> Option<&'a Operand> {
        self.f[*self.insts.get(place.node)?].operands.get(place.operand)
    }

    pub(super) fn reg_at(&self, place: Place) -> Reg {
        self.operand_at(place).and_then(Operand::as_reg).unwrap_or(Reg::NONE)
    }

    pub fn values(&self) -> Values<'a> {
        Values::new(self.f, self.context.config.subtarget.opt_level)
    }

    /// Whether `a` is `b`, or runs before it on every path.
    pub fn dominates(&self, a: InstId, b: InstId) -> bool {
        match (self.block_of(a), self.block_of(b)) {
            (Some(first), Some(second)) if first != second => self
                .context
                .dominators
                .get_or_init(|| Dominators::new(self.f))
                .block_dominates(first, second),
            _ => !self.precedes(b, a),
        }
    }

    pub fn block_after(&self, block: BlockId) -> Option<BlockId> {
        self.context.layout.get_or_init(|| {
            let mut next = vec![None; self.block_capacity()];
            self.blocks().windows(2).for_each(|pair| next[pair[0].index()] = Some(pair[1]));
            next
        })[block.index()]
    }

    /// What the user calls a register.
    pub fn name(&self, reg: Reg) -> &'a RegName {
        &self.f.reg(reg).name
    }
}

/// Giving reasons.
impl Matcher<'_> {
    /// Passes `found` on. `words` says what is so, whether or not that is what was wanted.
    #[inline]
    pub fn tell<T>(&self, found: Option<T>, words: impl FnOnce(Option<&T>) -> String) -> Option<T> {
        if let Some(log) = self.log {
            cold_path();
            write(log, found.is_some(), words(found.as_ref()));
        }
        found
    }

    /// A test whose passing is plain from the match, so that only its failure needs words.
    #[inline]
    pub fn unless<T>(&self, found: Option<T>, words: impl FnOnce() -> String) -> Option<T> {
        if let Some(log) = self.log {
            cold_path();
            match found {
                Some(_) => log.borrow_mut().passed += 1,
                None => write(log, false, words()),
            }
        }
        found
    }

    /// A condition, named by what it needs: `cx.needs(n < width, "a shift below the width")?`.
    pub fn needs(&self, holds: bool, what: &str) -> Option<()> {
        self.finds(holds.then_some(()), what)
    }

    /// The same for something that may not be there.
    pub fn finds<T>(&self, found: Option<T>, what: &str) -> Option<T> {
        self.tell(found, |found| {
            format!("{} {what}", if found.is_some() { "has" } else { "needs" })
        })
    }

    /// One of several ways to match. If it fails, the tests that it passed are not told.
    pub fn attempt<T>(&self, way: impl FnOnce() -> Option<T>) -> Option<T> {
        let mark = self
            .log
            .map(|log| log.borrow())
            .map(|it| (it.facts.len(), it.matched.len(), it.passed));
        let found = way();
        if let (None, Some(log), Some((facts, matched, passed))) = (&found, self.log, mark) {
            let mut log = log.borrow_mut();
            log.facts.truncate(facts);
            log.matched.truncate(matched);
            log.passed = passed;
        }
        found
    }

    /// Tries `a` and `b` in this order, and then exchanged.
    pub fn either_order<T>(
        &self,
        a: Reg,
        b: Reg,
        way: impl Fn(Reg, Reg) -> Option<T>,
    ) -> Option<T> {
        self.attempt(|| way(a, b)).or_else(|| self.attempt(|| way(b, a)))
    }

    /// The same attempt, for questions whose answers should not be told.
    pub fn quietly(&self) -> Matcher<'_> {
        Matcher { insts: self.insts.clone(), log: None, ..*self }
    }

    /// Counts `inst` as part of the match.
    #[inline]
    pub fn rely_on(&self, inst: InstId) {
        if let Some(log) = self.log.filter(|_| inst != self.root) {
            log.borrow_mut().rely_on(inst);
        }
    }
}

#[cold]
fn write(log: &RefCell<Log>, holds: bool, words: String) {
    let mut log = log.borrow_mut();
    if holds {
        let fact = Fact::Guard(words);
        log.passed += 1;
        if !log.facts.contains(&fact) {
            log.facts.push(fact);
        }
    } else if log.miss.as_ref().is_none_or(|(passed, _)| log.passed >= *passed) {
        log.miss = Some((log.passed, words));
    }
}

/// Saying what to do. Each builds just before the root.
impl Matcher<'_> {
    /// Builds what defines the root's results, and erases the root.
    pub fn replace<T>(&self, build: impl FnOnce(&mut Editor) -> T + 'static) -> Option<Rewrite> {
        self.edit(|editor, root| {
            build(editor);
            editor.erase(root);
        })
    }

    /// Makes the root's users read `new`, where the two registers can stand in for each other.
    pub fn replace_with(&self, new: Reg) -> Option<Rewrite> {
        let old = self.inst().result();
        self.replaceable(old, new)?;
        self.replace(move |editor| editor.replace_reg(old, new))
    }

    /// Changes the root in place.
    pub fn mutate(&self, change: impl FnOnce(&mut Inst) + 'static) -> Option<Rewrite> {
        self.edit(|editor, root| editor.change(root, change))
    }

    /// Does anything, and erases nothing by itself.
    pub fn edit(&self, edit: impl FnOnce(&mut Editor, InstId) + 'static) -> Option<Rewrite> {
        let root = self.root;
        Some(Rewrite::new(move |editor, _| edit(editor.at(root), root)))
    }
}
