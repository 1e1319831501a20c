//! One attempt of the rules at one instruction, for a proof of them.

use std::cell::RefCell;

use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::InstId;
use gisel_mir::trace::StepKind;

use super::Selection;
use super::candidates::Shortlists;
use super::driver::{context, verify_changes};
use crate::pattern::Question;
use crate::target::Target;

pub struct Probe {
    /// Whether a rule fired. An error is a mistake of the rule's, which would stop a run.
    pub has_fired: Result<bool, Diagnostic>,
    pub questions: Vec<Question>,
}

/// The step is left open, and says nothing of why it was taken.
pub fn probe(editor: &mut Editor, target: &dyn Target, rules: &Selection, root: InstId) -> Probe {
    let mut context = context(rules.combiner.stage, editor, editor.config, target);
    context.questions = Some(RefCell::default());
    let found = Shortlists::new(rules)
        .first_match(editor, &context, root)
        .filter(|_| context.fault().is_none());
    let fired = found.map(|(entry, rewrite)| {
        editor.begin_step(StepKind::Combine, Some(root), |_| entry.rule.name.to_string());
        rewrite.apply(editor, &context);
        entry
    });
    let has_fired = match (context.fault(), fired) {
        (Some(fault), _) => Err(fault.clone()),
        (None, Some(entry)) => verify_changes(editor, entry).map(|()| true),
        (None, None) => Ok(false),
    };
    Probe { has_fired, questions: context.questions.unwrap_or_default().into_inner() }
}
