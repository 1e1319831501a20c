//! What is wrong with a module outside the bodies of its functions.

use std::ops::Range;

use gisel_mir::diag::Diagnostic;
use gisel_mir::limits;
use gisel_mir::text::llvm::{FunctionItem, Outline};
use gisel_mir::text::{Cursor, Parsed};
use rustc_hash::FxHashSet;

use super::keywords::Holder;
use super::{IrFile, keywords, metadata, parse};

/// What is only refused is left for the function that needs it.
pub fn errors(file: &IrFile) -> Vec<Diagnostic> {
    let outline = &file.outline;
    // After a broken item, the rest would be complaints about what it should have declared.
    if !outline.problems.is_empty() {
        return outline.problems.clone();
    }
    let signatures = file.signatures.iter().filter_map(|it| it.as_ref().err().cloned());
    let checks = (outline.functions.iter().map(|item| function(file, item)))
        .chain(outline.variables.iter().map(|(_, rest)| variable(file, rest)))
        .chain(
            outline.attribute_groups.values().map(|group| attribute_group(outline.cursor(group))),
        )
        .chain(outline.metadata_ranges.iter().map(|node| metadata::check(file, node)))
        .chain([outline.check_types(), unique_names(outline)]);
    let found = signatures.chain(checks.filter_map(Result::err)).map(|it| *it);
    let mut errors: Vec<Diagnostic> = found.filter(Diagnostic::is_error).collect();
    errors.sort_by_key(|it| it.span.map(|span| span.start));
    errors.dedup();
    errors.truncate(limits::MESSAGES);
    errors
}

fn unique_names(outline: &Outline) -> Parsed<()> {
    let functions = outline.functions.iter().map(|it| (it.name, it.prefix.end));
    let mut globals = functions.chain(outline.variables.iter().map(|(name, it)| (*name, it.start)));
    let mut seen = FxHashSet::default();
    match globals.find(|(name, _)| !seen.insert(*name)) {
        Some((name, at)) => {
            outline.cursor(&(at..outline.text.len())).fail(format!("@{name} is defined twice"))
        }
        None => Ok(()),
    }
}

fn function(file: &IrFile, item: &FunctionItem) -> Parsed<()> {
    let mut cursor = file.outline.cursor(&item.attributes);
    while !cursor.is_done() {
        match cursor.peek_word() {
            "personality" | "prefix" | "prologue" => {
                cursor.word();
                let ty = file.outline.parse_type(&mut cursor)?;
                cursor = parse::initializer(file, cursor, &ty)?;
            }
            "section" | "partition" | "gc" => {
                cursor.word();
                cursor.quoted()?;
            }
            "comdat" => skip_with_brackets(&mut cursor)?,
            _ if cursor.eat(b'#') => _ = cursor.number::<u32>()?,
            _ if cursor.eat(b'!') => attachment(&file.outline, &mut cursor)?,
            _ => attribute(&mut cursor)?,
        }
    }
    Ok(())
}

fn skip_with_brackets(cursor: &mut Cursor) -> Parsed<()> {
    cursor.skip_item()?;
    if cursor.peek() == b'(' { cursor.skip_item() } else { Ok(()) }
}

fn attribute(cursor: &mut Cursor) -> Parsed<()> {
    let word = cursor.peek_word();
    match word {
        _ if cursor.peek() == b'"' => {}
        "" => return cursor.expected("an attribute"),
        _ => keywords::expect_attribute(cursor, Holder::Function)?,
    }
    skip_with_brackets(cursor)?;
    if cursor.eat(b'=') || word == "align" { cursor.skip_item() } else { Ok(()) }
}

fn attribute_group(mut cursor: Cursor) -> Parsed<()> {
    cursor.expect(b'{')?;
    while !cursor.eat(b'}') {
        attribute(&mut cursor)?;
    }
    if cursor.is_done() { Ok(()) } else { cursor.expected("the end of the line") }
}

/// `dbg !7`, after its first `!`.
fn attachment(outline: &Outline, cursor: &mut Cursor) -> Parsed<()> {
    cursor.name()?;
    let start = *cursor;
    cursor.expect(b'!')?;
    skip_with_brackets(cursor)?;
    match cursor.text_from(start.offset()) {
        written if outline.node(written).is_none() => {
            start.fail(format!("the metadata {written} is not defined"))
        }
        _ => Ok(()),
    }
}

fn variable(file: &IrFile, definition: &Range<usize>) -> Parsed<()> {
    let (mut cursor, mut qualifiers) = (file.outline.cursor(definition), Vec::new());
    while keywords::is_qualifier(cursor.peek_word()) && !qualifiers.contains(&cursor.peek_word()) {
        qualifiers.push(cursor.peek_word());
        skip_with_brackets(&mut cursor)?;
    }
    let is_external = qualifiers.iter().any(|it| matches!(*it, "external" | "extern_weak"));
    match cursor.peek_word() {
        "alias" | "ifunc" => return alias(file, cursor),
        "global" | "constant" => _ = cursor.word(),
        _ => return cursor.expected("'global' or 'constant'"),
    }
    let ty = file.outline.parse_type(&mut cursor)?;
    if ty.leaf_count() > limits::LANES.into() {
        return Ok(());
    }
    if !is_external {
        cursor = parse::initializer(file, cursor, &ty)?;
    }
    while cursor.eat(b',') {
        match cursor.peek_word() {
            _ if cursor.eat(b'!') => attachment(&file.outline, &mut cursor)?,
            _ if cursor.eat_word("align") => _ = cursor.number::<u64>()?,
            "section" | "partition" | "code_model" => {
                cursor.word();
                cursor.quoted()?;
            }
            word if word == "comdat" || word.contains("sanitize") => {
                skip_with_brackets(&mut cursor)?
            }
            _ => return cursor.expected("a clause such as 'align'"),
        }
    }
    if cursor.is_done() || matches!(cursor.peek(), b'#' | b'"') {
        Ok(())
    } else {
        cursor.expected("','")
    }
}

/// `alias i32, ptr @g`. A constant expression in place of the last has no type before it.
fn alias<'a>(file: &IrFile<'a>, mut cursor: Cursor<'a>) -> Parsed<()> {
    cursor.word();
    file.outline.parse_type(&mut cursor)?;
    cursor.expect(b',')?;
    if !Outline::is_at_type(&cursor) {
        return cursor.skip_item();
    }
    let ty = file.outline.parse_type(&mut cursor)?;
    parse::initializer(file, cursor, &ty).map(drop)
}
