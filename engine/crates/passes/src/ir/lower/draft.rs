//! Changes to a function's text, gathered and then made at once.

use std::fmt::Write;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::Name;
use gisel_mir::text::{Cursor, Parsed};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::format_smolstr;

use super::{Change, History};
use crate::ir::parse;
use crate::ir::scope::{Body, Place, Scope};
use crate::ir::syntax::{Instruction, Op, Value, is_unnamed};

/// In the lines that replace an instruction, this names the block that they start in. An earlier
/// replacement may have split the one that it was written in.
pub const BEFORE: &str = "%\"<before>\"";

pub struct Draft<'s> {
    pub scope: &'s Scope<'s>,
    /// Only what this draft adds.
    pub history: History,
    /// What takes the place of an instruction: any number of lines, which may start blocks.
    replaced: FxHashMap<Place, String>,
    removed_blocks: FxHashSet<usize>,
    /// New blocks at the end, and what they stand for.
    appended: Option<(String, Span)>,
    /// What a value's uses become.
    substitutes: FxHashMap<Name, String>,
    /// For a block that was split, the last of its parts, which phis must now name.
    last_parts: FxHashMap<Name, String>,
    new_names: FxHashSet<Name>,
    last_number: Option<u64>,
}

impl<'s> Draft<'s> {
    pub fn new(scope: &'s Scope<'s>) -> Self {
        let (replaced, removed_blocks, substitutes, last_parts, new_names) = Default::default();
        Self {
            scope,
            history: History { last_suffix: scope.body.history.last_suffix, ..History::default() },
            replaced,
            removed_blocks,
            appended: None,
            substitutes,
            last_parts,
            new_names,
            last_number: None,
        }
    }

    pub fn record(&mut self, pass: &'static str, it: &Instruction, summary: impl Into<String>) {
        let source = self.scope.body.source(it.span);
        self.history.changes.push(Change { pass, summary: summary.into(), source });
    }

    /// Makes sure that the module has the global `name`, which `line` declares.
    pub fn declare(&mut self, name: &str, line: &'static str) {
        if !self.scope.file.module.globals.contains_key(name) {
            self.history.declarations.push(line);
        }
    }

    /// `%wanted`, with a number after it if that is taken, as LLVM chooses one.
    pub fn name(&mut self, wanted: &str) -> String {
        let mut name = Name::new(wanted);
        while self.scope.is_taken(&name) || !self.new_names.insert(name.clone()) {
            self.history.last_suffix += 1;
            name = format_smolstr!("{wanted}{}", self.history.last_suffix);
        }
        format!("%{name}")
    }

    /// A number that no value has.
    pub fn unnamed(&mut self) -> String {
        let highest = || self.scope.names().filter_map(|name| name.parse().ok()).max().unwrap_or(0);
        let number = self.last_number.unwrap_or_else(highest).wrapping_add(1);
        format!("%{}", self.last_number.insert(number))
    }

    /// The instruction in full, with its name even if the text leaves that out.
    pub fn written(&self, it: &Instruction) -> String {
        let text = &self.scope.body.text[it.span.start as usize..it.end as usize];
        match it.name.is_empty() || text.starts_with('%') {
            true => text.into(),
            false => format!("%{} = {text}", it.name),
        }
    }

    pub fn replace(&mut self, place: Place, lines: String) {
        self.replaced.insert(place, lines);
    }

    pub fn substitute(&mut self, it: &Instruction, value: impl Into<String>) {
        self.substitutes.insert(it.name.clone(), value.into());
    }

    /// Says that `part` is now the last of what was `block`, unless a later one already is.
    pub fn split(&mut self, block: usize, part: &str) {
        self.last_parts.entry(self.scope.blocks[block].name.clone()).or_insert_with(|| part.into());
    }

    pub fn remove_block(&mut self, block: usize) {
        self.removed_blocks.insert(block);
    }

    pub fn append(&mut self, blocks: String, stands_for: &Instruction) {
        self.appended = Some((blocks, self.scope.body.source(stands_for.span)));
    }

    /// Takes the edges from the blocks that `is_gone` names out of the phis of `block`.
    pub fn remove_edges(&mut self, block: usize, is_gone: impl Fn(usize) -> bool) {
        let scope = self.scope;
        for (index, phi) in scope.blocks[block].instructions.iter().enumerate() {
            let Op::Phi(first_entry) = phi.op else { continue };
            let stays = |label: &Name| scope.block_named(label).is_some_and(|it| !is_gone(it));
            let (mut start, mut kept) = (first_entry as usize, Vec::new());
            for (value, (label, span)) in phi.operands.iter().zip(&phi.labels) {
                // From after its opening bracket, and up to the comma before its label.
                let text = &scope.body.text[start..span.start as usize];
                let text = text.split_once('[').map_or(text, |it| it.1).trim_end();
                kept.extend(stays(label).then_some((value, text.trim_end_matches(','), label)));
                start = span.end as usize;
            }
            if kept.len() < phi.labels.len() {
                let text = self.phi_of(phi, first_entry as usize, &kept);
                self.replace(Place { block, index }, text);
            }
        }
    }

    /// Nothing, if the phi is left with one value.
    fn phi_of(&mut self, phi: &Instruction, end: usize, kept: &[(&Value, &str, &Name)]) -> String {
        let mut others = kept.iter().filter(|it| it.0.local() != Some(&phi.name));
        let first = others.next();
        if let Some((_, text, _)) = first.filter(|first| others.all(|it| it.0 == first.0)) {
            self.substitute(phi, text.trim());
            return String::new();
        }
        let head = &self.scope.body.text[phi.span.start as usize..end];
        let name = if head.starts_with('%') { String::new() } else { format!("%{} = ", phi.name) };
        let entries: Vec<_> =
            kept.iter().map(|(_, text, it)| format!("[{text}, %{it} ]")).collect();
        format!("{name}{head}{}", entries.join(", "))
    }

    /// `None` if nothing was changed.
    pub fn finish(self) -> Parsed<Option<Body<'s>>> {
        if self.history.changes.is_empty() {
            return Ok(None);
        }
        let (scope, mut text, mut sources) = (self.scope, String::new(), Vec::new());
        let mut current = String::new();
        for (place, it) in scope.instructions() {
            if self.removed_blocks.contains(&place.block) {
                continue;
            }
            sources.push((text.len() as u32, scope.body.source(it.span)));
            if place.index == 0 {
                current = format!("%{}", scope.blocks[place.block].name);
                _ = writeln!(text, "{}:", &current[1..]);
            }
            let Some(lines) = self.replaced.get(&place) else {
                self.write(&mut text, &self.written(it), it.is_phi());
                continue;
            };
            self.write(&mut text, &lines.replace(BEFORE, &current), it.is_phi());
            if let Some(label) = lines.lines().rev().find_map(|line| line.strip_suffix(':')) {
                current = format!("%{label}");
            }
        }
        if let Some((blocks, source)) = &self.appended {
            sources.push((text.len() as u32, *source));
            self.write(&mut text, blocks, false);
        }
        let relocate = |error: Box<Diagnostic>| error.at(self.history.changes[0].source);
        let blocks =
            parse::body(scope.file, &text, 0..text.len(), scope.signature).map_err(relocate)?;
        let (mut history, added) = (scope.body.history.clone(), self.history);
        history.changes.extend(added.changes);
        history.declarations.extend(added.declarations);
        history.checks_guard |= added.checks_guard;
        history.last_suffix = added.last_suffix;
        Ok(Some(Body { text: text.into(), blocks, sources, history }))
    }

    fn write(&self, out: &mut String, lines: &str, is_phi: bool) {
        let substitute = |name: &str| {
            // What stands for a value may itself have been replaced.
            let next = |text: &&String| self.substitutes.get(text.strip_prefix('%')?);
            let chain = std::iter::successors(self.substitutes.get(name), next);
            let value = chain.take(self.substitutes.len()).last();
            value.or(self.last_parts.get(name).filter(|_| is_phi)).map(|it| it.as_str())
        };
        for line in renamed(lines, substitute).lines().filter(|line| !line.is_empty()) {
            out.extend([if line.ends_with(':') { "" } else { "  " }, line, "\n"]);
        }
    }
}

/// `text`, with each `%name` outside strings and comments replaced as `new_for` says.
fn renamed<'n>(text: &str, new_for: impl Fn(&str) -> Option<&'n str>) -> String {
    let (mut out, mut at) = (String::with_capacity(text.len()), 0);
    while let Some(start) = text[at..].find(['%', '"', ';']).map(|skipped| at + skipped) {
        let up_to = |last| text[start + 1..].find(last).map_or(text.len(), |it| start + it + 2);
        let (end, new) = match text.as_bytes()[start] {
            b'"' => (up_to('"'), None),
            b';' => (up_to('\n'), None),
            _ => {
                let mut cursor = Cursor::free_form(text, start + 1..text.len());
                let new = cursor.name().ok().and_then(&new_for);
                (cursor.span_from(start).range().end, new)
            }
        };
        out.extend([&text[at..start], new.unwrap_or(&text[start..end])]);
        at = end;
    }
    out + &text[at..]
}

/// The function's text, with the values that have no name numbered on from its parameters.
pub fn renumbered(scope: &Scope) -> String {
    let parameters = &scope.signature.parameters;
    let first = parameters.iter().filter_map(|it| it.name.parse::<u64>().ok()).max();
    let unnamed = scope.names().skip(parameters.len()).filter(|name| is_unnamed(name));
    let numbers = (first.map_or(0, |it| it.saturating_add(1))..).map(|it| format!("%{it}"));
    let numbers: FxHashMap<&str, String> = unnamed.map(Name::as_str).zip(numbers).collect();
    let new_for = |name: &str| numbers.get(name).map(String::as_str);
    let line = |line: &str| match line.strip_suffix(':').and_then(new_for) {
        Some(number) => format!("{}:\n", &number[1..]),
        None => format!("{line}\n"),
    };
    renamed(&scope.body.text, new_for).lines().map(line).collect()
}
