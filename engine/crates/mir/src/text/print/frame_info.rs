//! What llc notes about a function as it goes, and relies on when it reads the function back.
//!
//! Without `hasTailCall`, it would take an argument on the stack to be constant while a tail call's
//! arguments overwrite it. No pass of ours reads these, so they are worked out from the code.

use super::Printer;
use crate::mir::{Function, Name, StackObject, Traits};
use crate::text::Envelope;

impl Printer<'_> {
    /// The carried fields, brought up to date.
    pub(super) fn carried(&mut self, Envelope { carried, frame_info, .. }: &Envelope) {
        let has_alignment = carried.lines().any(|line| line.starts_with("alignment:"));
        if self.function.properties.selected && !has_alignment {
            self.key("alignment").text("4\n");
        }
        let (offset, given) =
            frame_info.as_ref().map_or((carried.len(), &[][..]), |it| (it.offset, &it.fields));
        let facts = facts(self.function);
        let kept = given.iter().filter(|(key, _)| facts.iter().all(|fact| fact.0 != *key));
        self.text(&carried[..offset]);
        for (index, (key, value)) in facts.iter().chain(kept).enumerate() {
            self.text(if index == 0 { "frameInfo:\n  " } else { "  " });
            self.key(key).text(value).text("\n");
        }
        self.text(&carried[offset..]);
    }
}

fn facts(function: &Function) -> Vec<(Name, Name)> {
    let is_selected = function.properties.selected;
    let (frame, link) = (function.find_physical("fp"), function.find_physical("lr"));
    let (mut calls, mut tail_calls, mut reads_frame, mut reads_link) = (false, false, false, false);
    for inst in function.insts().map(|id| &function[id]).filter(|it| !it.opcode.is_generic()) {
        let reads = |reg| inst.sources().any(|source| Some(source) == reg);
        if inst.has(Traits::CALL) {
            tail_calls |= inst.has(Traits::RETURN);
            calls |= !inst.has(Traits::RETURN);
        } else if is_selected && !inst.has(Traits::RETURN) {
            reads_frame |= frame.is_some() && reads(frame);
            reads_link |= link.is_some() && reads(link);
        }
    }
    let flags = [
        ("isFrameAddressTaken", reads_frame),
        ("isReturnAddressTaken", reads_link),
        ("hasCalls", calls && is_selected),
        ("hasTailCall", tail_calls),
    ];
    let set = flags.into_iter().filter(|flag| flag.1).map(|(key, _)| (key, "true".into()));
    let guard = function.frame.objects.iter().position(|object| object.name == StackObject::GUARD);
    let protector = guard.map(|id| format!("'%stack.{id}.{}'", StackObject::GUARD).into());
    let all = set.chain(protector.map(|slot| ("stackProtector", slot)));
    all.map(|(key, value)| (key.into(), value)).collect()
}
