//! Finding the functions in a `.mir` file, a dump or a bare body. Each is parsed when asked for.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::documents::{self, Document, Header, Split, UNNAMED, first_code};
use super::envelope::{self, Envelope};
use super::llvm::Outline;
use super::parse::BodyParser;
use super::scan::{is, offsets};
use super::{Tidied, dump, references};
use crate::analysis::first_unset_read;
use crate::config::Release;
use crate::diag::{Diagnostic, Span};
use crate::mir::{Function, IrText, Module, Name};

pub struct MirFile<'a> {
    source: &'a Tidied<'a>,
    release: Release,
    ir: Option<(Range<usize>, Box<Outline<'a>>)>,
    /// Their places in the outline, by name.
    ir_functions: FxHashMap<&'a str, usize>,
    pub module: Arc<Module>,
    documents: Vec<Document>,
}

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
        Self::read_choosing(source, release, None, diagnostics)
    }

    /// `dump` says which of each function's dumps to read, if the text is a log.
    pub fn read_choosing(
        source: &'a Tidied<'a>,
        release: Release,
        dump: Option<usize>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let text = &*source.text;
        let Split { ir, documents, problems: mut found, .. } = split(source, dump);
        let ir = ir.map(|range| (range.clone(), Box::new(Outline::read(text, range))));
        if let Some((range, outline)) = &ir
            && documents.is_empty()
            && (outline.functions.iter().any(|it| it.body.is_some())
                || !outline.problems.is_empty())
        {
            let error = Diagnostic::error("the file has an IR module, and no function after it");
            let help = "it may be cut short. To translate the IR, take out the '--- |' before it";
            let end = text[..range.end].trim_end().len();
            found.push(error.with_help(help).at(Span::new(end, end)));
        }
        if !release.has_typed_scalars() {
            found.extend(
                documents.iter().find_map(|it| note_on_typed_scalar(text, it.body.clone())),
            );
        }
        diagnostics.extend(found.into_iter().map(|diagnostic| source.relocate(diagnostic)));
        let module = ir.as_ref().map(|(_, outline)| outline.module_without_bodies());
        let items = ir.iter().flat_map(|(_, outline)| &outline.functions);
        let ir_functions = items.map(|item| item.name.trim_matches('"')).zip(0..).collect();
        Self {
            source,
            release,
            ir,
            ir_functions,
            module: Arc::new(module.unwrap_or_default()),
            documents,
        }
    }

    /// The embedded IR module, indented as it was.
    pub fn ir(&self) -> Option<&'a str> {
        self.ir_range().map(|range| &self.source.text[range])
    }

    pub fn ir_range(&self) -> Option<Range<usize>> {
        self.ir.as_ref().map(|(range, _)| range.clone())
    }

    /// The first fault that the module's outline shows, such as a bracket that is not closed.
    pub fn broken_outline(&self) -> Option<Diagnostic> {
        let (_, outline) = self.ir.as_ref()?;
        Some(self.source.relocate(outline.problems.first()?.clone()))
    }

    /// Where the functions and the module do not fit each other.
    pub fn mismatches(&self) -> Vec<Diagnostic> {
        let found = self.ir.iter().flat_map(|(_, it)| references::mismatches(it, &self.documents));
        found.map(|diagnostic| self.source.relocate(diagnostic)).collect()
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.documents.iter().map(|document| &document.name)
    }

    fn ir_text(&self, name: &str) -> Option<Arc<IrText>> {
        let (_, outline) = self.ir.as_ref()?;
        outline.text_of(&outline.functions[*self.ir_functions.get(name)?])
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
        function.set_ir_text(self.ir_text(&document.name));
        let mut parser = BodyParser::new(self.source, document.body.clone(), function);
        let envelope = match &document.header {
            Header::Yaml(fields) => envelope::read(&self.source.text, fields, &mut parser),
            Header::Dump(lines) => dump::read_header(&self.source.text[lines.clone()], &mut parser),
            Header::None => Envelope::default(),
        };
        let (function, mut found) = parser.finish();
        if !found.iter().any(Diagnostic::is_error) {
            found.extend(odd_body(&self.source.text, document, &function));
        }
        let is_valid = !found.iter().any(Diagnostic::is_error);
        diagnostics.extend(found.into_iter().map(|diagnostic| self.source.relocate(diagnostic)));
        diagnostics.extend(is_valid.then(|| first_unset_read(&function)).flatten());
        is_valid.then_some((function, envelope))
    }
}

/// Tells a `.mir` file, a log and a bare body apart.
fn split(source: &Tidied, dump: Option<usize>) -> Split {
    let text = &*source.text;
    let is_blank = |line: &str| {
        line.is_empty() || line.starts_with([';', '#']) || matches!(line, "---" | "...")
    };
    let refused = |error| Split { problems: vec![error], ..Split::default() };
    if dump::is_log(text) {
        dump::split(text, dump)
    } else if source.is_only_checks() {
        let error = Diagnostic::error("these are a test's CHECK lines, and they describe no MIR");
        refused(error.with_help("give gisel the function that they check"))
    } else if text.lines().map(str::trim).all(is_blank) {
        refused(Diagnostic::error("the input is empty").with_help("gisel reads MIR or LLVM IR"))
    } else {
        Some(documents::split(text)).filter(|it| it.is_yaml).unwrap_or_else(|| {
            let body = Document { name: UNNAMED.into(), body: 0..text.len(), ..<_>::default() };
            Split { documents: vec![body], ..Split::default() }
        })
    }
}

/// What a pasted body may lack, but a function with a name should have.
fn odd_body(text: &str, document: &Document, function: &Function) -> Option<Diagnostic> {
    let (name, body) = (&document.name, &text[document.body.clone()]);
    let is_empty =
        function.blocks().is_empty() || function.insts().next().is_none() && body.contains("CHECK");
    if is_empty && !function.properties.failed_isel {
        return Some(Diagnostic::warning(format!("{name} has no instructions")).at(document.title));
    }
    let first = first_code(text, document.body.clone())?;
    let lacks_label = document.title.is_some() && !text[first.range()].starts_with("bb.");
    lacks_label.then(|| Diagnostic::warning("llc needs a label such as 'bb.0:' here").at(first))
}

/// Points at the first register in `body` whose type only a later release has.
fn note_on_typed_scalar(text: &str, body: Range<usize>) -> Option<Diagnostic> {
    let mut unusual = offsets(text[body.clone()].as_bytes(), |[bank, open, kind]| {
        (is(bank, b'_') | is(bank, b'r')) & is(open, b'(') & !(is(kind, b's') | is(kind, b'p'))
    });
    unusual.find_map(|at| {
        let (before, after) = text.split_at(body.start + at + 2);
        if !before.ends_with("_(") && !before.ends_with("pr(") {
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
