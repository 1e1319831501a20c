//! What is said of a pass, once, for everything that lists, names or runs one.

use gisel_mir::config::OptLevel;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::{CseScope, Editor};
use gisel_mir::mir::Properties;

use crate::combine::{Combiner, Selection, Watch};
use crate::ir::IrFunction;
use crate::select;
use crate::target::Target;

pub struct Declaration {
    /// As `-run-pass` takes it.
    pub name: &'static str,
    pub title: &'static str,
    /// A word or two, for a switch or the head of a column.
    pub label: &'static str,
    pub when: When,
    /// Whether it is in the default run, and not only in llc's whole pipeline.
    pub is_default: bool,
    /// What it takes to be true of its input. As in a release build of llc, this is not checked.
    pub requires: &'static [Property],
    /// What is true once it has succeeded.
    pub sets: &'static [Property],
    /// What its builder shares when optimizing. At `-O0` that is constants at most.
    pub cse: CseScope,
    /// Its rules, if it has any that can be listed and switched.
    pub combiner: Option<&'static Combiner>,
    pub run: fn(Job) -> Result<(), Diagnostic>,
}

/// When a pass is part of llc's pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// Whenever the input is LLVM IR, whichever passes are named.
    InputIsIr,
    Always,
    Optimizing,
    NotOptimizing,
    /// Never: it is a proposal, and llc does not have it.
    Proposed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Legalized,
    RegBankSelected,
    Selected,
}

/// One function, and all that a pass may consult about it.
pub struct Job<'a> {
    pub editor: &'a mut Editor,
    pub target: &'a dyn Target,
    /// For the translator, what to translate.
    pub ir: Option<IrFunction<'a>>,
    /// For a combiner, the rules that are on.
    pub rules: Option<&'a Selection>,
    /// For the selector, the same.
    pub patterns: Option<&'a select::Rules>,
    pub watch: Option<&'a mut Watch>,
    /// What is worth saying, and is no failure.
    pub notes: &'a mut Vec<Diagnostic>,
}

impl Declaration {
    pub fn is_in_pipeline(&self, level: OptLevel) -> bool {
        match self.when {
            When::Always => true,
            When::Optimizing => level != OptLevel::O0,
            When::NotOptimizing => level == OptLevel::O0,
            When::InputIsIr | When::Proposed => false,
        }
    }

    /// Whether it runs when no pass is named.
    pub fn is_in_default_run(&self, level: OptLevel) -> bool {
        self.is_default && self.is_in_pipeline(level)
    }

    pub fn is_after_legalizer(&self) -> bool {
        self.requires.contains(&Property::Legalized)
    }

    pub fn begin(&self, editor: &mut Editor) {
        let cse = match (self.cse, editor.config.subtarget.opt_level) {
            (CseScope::Full, OptLevel::O0) => CseScope::Constants,
            (cse, _) => cse,
        };
        editor.begin_pass(self.name, cse);
    }

    /// Runs it as one pass of the trace. A failure marks the function, and keeps the steps so far.
    pub fn run_on(&self, job: Job) -> Result<(), Diagnostic> {
        let Job { editor, target, ir, rules, patterns, watch, notes } = job;
        self.begin(editor);
        let result = (self.run)(Job { editor, target, ir, rules, patterns, watch, notes });
        let properties = editor.properties_mut();
        match result {
            Ok(()) => self.sets.iter().for_each(|property| property.set(properties)),
            Err(_) => properties.failed_isel = true,
        }
        editor.end_pass();
        result
    }
}

impl<'a> Job<'a> {
    pub fn new(
        editor: &'a mut Editor,
        target: &'a dyn Target,
        notes: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self { editor, target, ir: None, rules: None, patterns: None, watch: None, notes }
    }
}

impl Property {
    fn set(self, properties: &mut Properties) {
        match self {
            Self::Legalized => properties.legalized = true,
            Self::RegBankSelected => properties.reg_bank_selected = true,
            Self::Selected => properties.selected = true,
        }
    }
}
