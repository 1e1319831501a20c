//! LLVM IR to generic MIR, as LLVM's IRTranslator does it.
//!
//! A function is parsed when it is asked for. What gisel does not implement is refused with a
//! warning, which ends that function alone; text that is not IR is an error.

mod parse;
mod syntax;
mod translate;
mod unkept;

use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::{Function, Module, Name};
use gisel_mir::text::llvm::{FunctionItem, Outline};
use gisel_mir::text::{Parsed, Tidied, unescaped};
use rustc_hash::FxHashMap;
pub use unkept::Unkept;

use crate::pass::Job;

pub struct IrFile<'a> {
    source: &'a Tidied<'a>,
    outline: Outline<'a>,
    pub module: Arc<Module>,
    /// Indices into the outline's functions.
    by_name: FxHashMap<&'a str, usize>,
    definitions: Vec<usize>,
}

/// One of a file's definitions, by its place among them.
#[derive(Clone, Copy)]
pub struct IrFunction<'a> {
    pub file: &'a IrFile<'a>,
    pub index: usize,
    /// Whether to keep all that the IR means, for the checker, in place of doing as llc does.
    pub is_literal: bool,
}

/// Fills a blank function from its IR.
pub fn run(job: Job) -> Result<(), Diagnostic> {
    let Job { editor, target, ir: Some(IrFunction { file, index, is_literal }), notes, .. } = job
    else {
        return Ok(());
    };
    let item = file.definition(index);
    translate::function(file, item, editor, target, is_literal)
        .map_err(|it| file.source.relocate(*it))?;
    let asks_for_guard = ["ssp", "sspstrong", "sspreq"].iter().any(|it| editor.attributes.has(it));
    if asks_for_guard && !editor.frame.objects.is_empty() {
        let note = "gisel does not implement stack protectors; llc may add one here";
        let name = Span::new(item.prefix.end, item.parameters.start - 1);
        notes.push(Diagnostic::note(note).at(file.source.locate(name)));
    }
    Ok(())
}

impl<'a> IrFile<'a> {
    pub fn read(source: &'a Tidied<'a>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let outline = Outline::read(&source.text, 0..source.text.len());
        let unread = outline.unread.iter().map(|&span| {
            let error = Diagnostic::error("this is not part of an IR module");
            source.relocate(error.at(span).with_help("instructions go inside 'define … { … }'"))
        });
        diagnostics.extend(unread);
        let functions = || outline.functions.iter().enumerate();
        Self {
            source,
            module: Arc::new(outline.module()),
            by_name: functions().map(|(index, item)| (item.name, index)).collect(),
            definitions: functions().filter(|it| it.1.body.is_some()).map(|it| it.0).collect(),
            outline,
        }
    }

    pub fn text(&self) -> &'a str {
        self.outline.text
    }

    /// The functions that have a body.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        (0..self.definitions.len()).map(|index| unquoted(self.definition(index).name))
    }

    /// A function with no blocks yet, for [`run`] to fill.
    pub fn blank_function(&self, index: usize) -> Option<Function> {
        let name = self.outline.functions[*self.definitions.get(index)?].name;
        let mut function = Function::new(name.into(), self.module.clone());
        function.name = unquoted(name);
        function.properties.tracks_liveness = true;
        Some(function)
    }

    fn definition(&self, index: usize) -> &FunctionItem<'a> {
        &self.outline.functions[self.definitions[index]]
    }

    /// The signature that the file gives the function `name`, if it has one that can be read.
    fn signature_of(&self, name: &str) -> Option<syntax::Signature> {
        parse::signature(self, &self.outline.functions[*self.by_name.get(name)?]).ok()
    }
}

/// A name without its quotes, and with each `\5C` as the byte that it stands for.
fn unquoted(name: &str) -> Name {
    String::from_utf8_lossy(&unescaped(name)).into()
}

fn refuse<T>(what: impl std::fmt::Display, span: impl Into<Option<Span>>) -> Parsed<T> {
    Err(Diagnostic::warning(format!("gisel does not implement {what}")).at(span).into())
}
