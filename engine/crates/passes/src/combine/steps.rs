//! Applying a rewrite, and writing down why it happened if a trace is wanted.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, InstId};
use gisel_mir::trace::{Edit, Fact, Step, StepKind};

use super::known::Entry;
use crate::pattern::{Context, Rewrite};

pub fn apply(
    editor: &mut Editor,
    context: &Context,
    entry: &Entry,
    root: InstId,
    rewrite: Rewrite,
) {
    if !editor.is_tracing() {
        return rewrite.apply(editor, context);
    }
    let (log, flags) =
        (entry.rule.explain(editor, context, root).unwrap_or_default(), editor[root].flags);
    editor.begin_step(StepKind::Combine, Some(root), |_| entry.rule.name.to_string());
    let summary = Some(entry.notes().summary()).filter(|summary| !summary.is_empty());
    if let Some(step) = editor.open_step() {
        step.matched = log.matched;
        step.facts =
            summary.map(|it| Fact::Summary(it.into())).into_iter().chain(log.facts).collect();
        step.facts.extend(entry.rule.has_stand_in().then_some(Fact::StandIn));
    }
    rewrite.apply(editor, context);
    account_for_flags(editor, root, flags);
}

/// Tells where the flags came from that a pattern has not told of, and which of the root's are gone.
fn account_for_flags(editor: &mut Editor, root: InstId, roots_flags: Flags) {
    let Some(Step { edits, facts, .. }) = editor.open_step() else { return };
    let is_told =
        |id| facts.iter().any(|fact| matches!(*fact, Fact::FlagOrigin { inst, .. } if inst == id));
    let is_result = |edit: &&Edit| {
        matches!(edit, Edit::Insert { .. } | Edit::Reuse { .. }) || edit.inst() == Some(root)
    };
    let results = edits
        .iter()
        .filter(is_result)
        .filter_map(|edit| Some((edit.inst()?, matches!(edit, Edit::Insert { .. }))));
    let mut results: Vec<_> =
        results.map(|(inst, is_new)| (inst, is_new && !is_told(inst))).collect();
    results.retain(|&(inst, _)| editor.contains(inst));
    for &(inst, _) in results.iter().filter(|(_, is_untold)| *is_untold) {
        let all = editor[inst].flags;
        for (flags, origin) in
            [(all & roots_flags, "kept from the root"), (all - roots_flags, "set by the rule")]
        {
            if !flags.is_empty() {
                editor.note(|_| Fact::FlagOrigin { inst, flags, origin: origin.into() });
            }
        }
    }
    let lost = roots_flags - results.iter().map(|&(inst, _)| editor[inst].flags).collect();
    if !lost.is_empty() && !results.is_empty() {
        editor.note(|_| Fact::FlagsLost(lost));
    }
}
