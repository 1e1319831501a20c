//! What llc notes about a function as it goes, and relies on when it reads the function back.
//!
//! Without `hasTailCall`, it would take an argument on the stack to be constant while a tail call's
//! arguments overwrite it. No pass of ours reads these, so they are worked out from the code.

use std::fmt::Write;

use crate::mir::{Function, Traits};

/// The name that the stack protector gives its slot.
const GUARD_SLOT: &str = "StackGuardSlot";

/// The `carried` fields, brought up to date.
pub fn updated(function: &Function, carried: &str) -> String {
    let mut fields = carried.to_owned();
    let has_field = |key: &str| carried.lines().any(|line| line.starts_with(key));
    if function.properties.selected && !has_field("alignment:") {
        fields.insert_str(0, "alignment:       4\n");
    }
    let facts = facts(function);
    if facts.is_empty() || carried.lines().any(|line| line.starts_with("frameInfo: {")) {
        return fields;
    }
    if !has_field("frameInfo:") {
        fields += "frameInfo:\n";
    }
    let is_replaced = |line: &str| {
        let key = line.trim_start().split(':').next();
        line.starts_with(' ') && facts.iter().any(|fact| Some(fact.0) == key)
    };
    let mut updated = String::new();
    let mut lines = fields.lines().filter(|line| !is_replaced(line)).peekable();
    while let Some(line) = lines.next() {
        updated.extend([line, "\n"]);
        if line.starts_with("frameInfo:") {
            let next = lines.peek().copied().unwrap_or_default();
            let indent = (next.len() - next.trim_start().len()).max(2);
            for (key, value) in &facts {
                _ = writeln!(updated, "{:indent$}{:<16} {value}", "", format!("{key}:"));
            }
        }
    }
    updated
}

fn facts(function: &Function) -> Vec<(&'static str, String)> {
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
    let flags = flags.into_iter().filter(|flag| flag.1).map(|(key, _)| (key, "true".into()));
    let guard = function.frame.objects.iter().position(|object| object.name == GUARD_SLOT);
    flags.chain(guard.map(|id| ("stackProtector", format!("'%stack.{id}.{GUARD_SLOT}'")))).collect()
}
