//! Finding the functions in a `.mir` file, a dump or a bare body. Each is parsed when asked for.

use std::ops::Range;
use std::sync::Arc;

use super::cursor::lines_of;
use super::envelope::{self, Envelope};
use super::parse::BodyParser;
use super::yaml::Node;
use super::{Tidied, dump, llvm};
use crate::config::Release;
use crate::diag::{Diagnostic, Span};
use crate::mir::{Function, Module, Name};

pub struct MirFile<'a> {
    source: &'a Tidied<'a>,
    release: Release,
    ir: Option<Range<usize>>,
    pub module: Arc<Module>,
    documents: Vec<Document>,
}

/// Where the parts of one function are.
#[derive(Default)]
pub struct Document {
    pub name: Name,
    pub header: Header,
    pub body: Range<usize>,
}

#[derive(Default)]
pub enum Header {
    #[default]
    None,
    /// The top-level fields, each with its key.
    Yaml(Vec<Range<usize>>),
    /// The lines that a dump has before its first block.
    Dump(Range<usize>),
}

/// The name of a function that was pasted without one.
const UNNAMED: &str = "f";

/// Reads the first function of any text that `gisel` takes as MIR, without verifying it.
pub fn parse_function(text: &str) -> Result<Function, Vec<Diagnostic>> {
    parse_function_for(Release::default(), text)
}

pub fn parse_function_for(release: Release, text: &str) -> Result<Function, Vec<Diagnostic>> {
    let source = Tidied::new(text);
    let mut diagnostics = Vec::new();
    let file = MirFile::read(&source, release, &mut diagnostics);
    file.function(0, &mut diagnostics).map(|(function, _)| function).ok_or(diagnostics)
}

impl<'a> MirFile<'a> {
    pub fn read(
        source: &'a Tidied<'a>,
        release: Release,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let text = &*source.text;
        let mut found = Vec::new();
        let (ir, mut documents) = split_yaml(text, &mut found);
        if documents.is_empty() && ir.is_none() {
            documents = dump::split(text, &mut found);
        }
        let is_blank = |line: &str| {
            line.is_empty() || line.starts_with([';', '#']) || matches!(line, "---" | "...")
        };
        if text.lines().map(str::trim).all(is_blank) {
            found.push(
                Diagnostic::error("the input is empty").with_help("gisel reads MIR or LLVM IR"),
            );
        } else if documents.is_empty() && ir.is_none() {
            documents.push(Document {
                name: UNNAMED.into(),
                body: 0..text.len(),
                ..<_>::default()
            });
        }
        if !release.has_typed_scalars() {
            found.extend(
                documents.iter().find_map(|it| note_on_typed_scalar(text, it.body.clone())),
            );
        }
        diagnostics.extend(found.into_iter().map(|diagnostic| source.relocate(diagnostic)));
        let module = ir.clone().map(|ir| llvm::Outline::read(text, ir).module());
        Self { source, release, ir, module: Arc::new(module.unwrap_or_default()), documents }
    }

    /// The embedded IR module, indented as it was.
    pub fn ir(&self) -> Option<&'a str> {
        self.ir.clone().map(|range| &self.source.text[range])
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.documents.iter().map(|document| &document.name)
    }

    /// `None` if it has errors.
    pub fn function(
        &self,
        index: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Function, Envelope)> {
        let document = self.documents.get(index)?;
        let mut function = Function::new(document.name.clone(), self.module.clone());
        function.release = self.release;
        let mut parser = BodyParser::new(self.source, document.body.clone(), function);
        let envelope = match &document.header {
            Header::Yaml(fields) => envelope::read(&self.source.text, fields, &mut parser),
            Header::Dump(lines) => dump::read_header(&self.source.text[lines.clone()], &mut parser),
            Header::None => Envelope::default(),
        };
        let (function, found) = parser.finish();
        let is_valid = !found.iter().any(Diagnostic::is_error);
        diagnostics.extend(found.into_iter().map(|diagnostic| self.source.relocate(diagnostic)));
        is_valid.then_some((function, envelope))
    }
}

/// Points at the first register in `body` whose type only a later release has.
fn note_on_typed_scalar(text: &str, body: Range<usize>) -> Option<Diagnostic> {
    text[body.clone()].match_indices('(').find_map(|(at, _)| {
        let (before, after) = text.split_at(body.start + at + 1);
        if !["_(", "pr("].iter().any(|bank| before.ends_with(bank)) || after.starts_with(['s', 'p'])
        {
            return None;
        }
        let ty = &after[..after.find([')', '\n'])?];
        let (prefix, bits) = ty.trim_end_matches('>').rsplit(' ').next()?.split_at_checked(1)?;
        let bits: u32 = bits
            .trim_start_matches('f')
            .parse()
            .ok()
            .filter(|_| matches!(prefix, "i" | "f" | "b"))?;
        let newest = Release::NEWEST.number();
        let note =
            Diagnostic::note(format!("LLVM 22 has no typed scalars, so this is read as s{bits}"));
        let help = format!("--llvm={newest} keeps the types, and behaves as LLVM {newest} does");
        Some(note.at(Span::new(before.len(), before.len() + ty.len())).with_help(help))
    })
}

/// Splits at the lines that start in the first column, so that the YAML parser is spared the IR
/// and the bodies, which are most of a file.
fn split_yaml(text: &str, errors: &mut Vec<Diagnostic>) -> (Option<Range<usize>>, Vec<Document>) {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut in_block = false;
    for (start, line) in lines_of(text, 0..text.len()) {
        let is_marker = line.starts_with("---") || line.trim_end() == "...";
        if is_marker || is_field(line, in_block) {
            if let Some(last) = parts.last_mut() {
                last.end = start;
            }
            parts.push(start..text.len());
            in_block = line.starts_with("body:") || is_marker && line.contains('|');
        }
    }

    let (mut ir, mut documents) = (None, Vec::new());
    let after_first_line = |part: &Range<usize>| {
        text[part.clone()].find('\n').map_or(part.end, |end| part.start + end + 1)..part.end
    };
    for parts in parts.chunk_by(|_, next| !text[next.start..].starts_with(['-', '.'])) {
        let (mut name, mut body, mut fields) = (None, None, Vec::new());
        for part in parts {
            let first_line = text[part.clone()].lines().next().unwrap_or_default();
            match first_line.split_once(':').map(|(key, _)| key) {
                _ if first_line.starts_with("---") && first_line.contains('|') => {
                    ir = Some(after_first_line(part));
                }
                _ if first_line.starts_with(['-', '.']) => {}
                Some("body") => body = Some(after_first_line(part)),
                Some("name") => match Node::read(text, part.clone()) {
                    Ok(node) => {
                        name = Some((Name::from(node.text()), first_line.len(), part.start))
                    }
                    Err(error) => errors.push(*error),
                },
                _ => fields.push(part.clone()),
            }
        }
        match (name, body) {
            (name, Some(body)) => {
                let name = name.map_or(UNNAMED.into(), |(name, ..)| name);
                documents.push(Document { name, header: Header::Yaml(fields), body });
            }
            (Some((name, length, start)), None) => {
                let error = Diagnostic::error(format!("the function {name} has no body"));
                let error = error.with_help("its instructions go under 'body: |'");
                errors.push(error.at(Span::new(start, start + length)));
            }
            (None, None) => {}
        }
    }
    (ir, documents)
}

/// A body or IR that has lost its indentation still belongs to its block.
fn is_field(line: &str, in_block: bool) -> bool {
    if !line.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return false;
    }
    line.split_once(':').is_some_and(|(key, value)| {
        let is_block_header = key == "successors" || value.trim_start().starts_with('$');
        key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !is_block_header
            && (!in_block || envelope::KEYS.contains(&key))
    })
}
