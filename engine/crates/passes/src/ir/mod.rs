//! LLVM IR to generic MIR, as LLVM's IRTranslator does it.
//!
//! A function is parsed when it is asked for. What gisel does not implement is refused with a
//! warning, which ends that function alone; text that is not IR is an error.

mod declarations;
mod keywords;
mod lower;
mod metadata;
mod names;
mod odds;
mod parse;
mod pointers;
mod scope;
mod skipped;
mod syntax;
mod translate;
mod unkept;
mod verify;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use gisel_mir::config::{Config, Release};
use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::{Function, Module, Name};
use gisel_mir::text::llvm::{FunctionItem, Outline};
use gisel_mir::text::{Cursor, Parsed, Tidied, unescaped};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{Body, Scope};
use skipped::Exposure;
use syntax::Signature;
pub use unkept::Unkept;

use crate::pass::Job;
use crate::target::Target;

pub struct IrFile<'a> {
    source: &'a Tidied<'a>,
    /// The part of the text that is the module.
    range: Range<usize>,
    outline: Outline<'a>,
    pub module: Arc<Module>,
    /// Indices into the outline's functions.
    by_name: FxHashMap<&'a str, usize>,
    signatures: Vec<Parsed<Signature>>,
    definitions: Vec<Definition>,
    /// Each function and block that a `blockaddress` names.
    taken_addresses: FxHashSet<[&'a str; 2]>,
    has_constant_intrinsics: bool,
    /// By the name in a `syncscope`, with its quotes.
    sync_scopes: FxHashMap<&'a str, usize>,
}

struct Definition {
    /// An index into the outline's functions.
    item: usize,
    /// Known once it has been translated or printed.
    lowered: OnceLock<Lowered>,
    /// The same, which spares reading it again.
    exposure: OnceLock<Exposure>,
}

/// What the lowerings made of a function.
#[derive(Default)]
struct Lowered {
    /// `None` if they left it as it was.
    body: Option<String>,
    declarations: Vec<&'static str>,
}

/// How much happens to IR before it is translated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preparation {
    /// The lowerings that GlobalISel cannot do without.
    Lowered,
    /// As under `-start-before=irtranslator`.
    AsItIs,
    /// All that the IR means is kept, for the checker, in place of doing as llc does.
    Literal,
}

/// One of a file's definitions, by its place among them.
#[derive(Clone, Copy)]
pub struct IrFunction<'a> {
    pub file: &'a IrFile<'a>,
    pub index: usize,
    pub preparation: Preparation,
}

/// Fills a blank function from its IR.
pub fn run(job: Job) -> Result<(), Diagnostic> {
    let Job { editor, target, ir: Some(ir), .. } = job else { return Ok(()) };
    translate::function(ir, editor, target).map_err(|it| ir.file.source.relocate(*it))
}

impl IrFunction<'_> {
    fn item(&self) -> &FunctionItem<'_> {
        self.file.definition(self.index)
    }

    /// Hands `visit` the function as it is written.
    fn read<T>(&self, visit: impl FnOnce(&Scope) -> Parsed<T>) -> Parsed<T> {
        let (file, item) = (self.file, self.item());
        let signature = file.signatures[file.definitions[self.index].item].as_ref();
        let signature = signature.map_err(Clone::clone)?;
        let blocks =
            parse::body(file, file.text(), item.body.clone().unwrap_or_default(), signature)?;
        let (sources, history) = Default::default();
        let body = Body { text: file.text().into(), blocks, sources, history };
        visit(&Scope::new(file, item.name, signature, &body)?)
    }

    /// Hands `visit` the function as it is to be translated.
    fn prepare<T>(
        &self,
        target: &dyn Target,
        config: &Config,
        visit: impl FnOnce(&Scope) -> Parsed<T>,
    ) -> Parsed<T> {
        let lowerings = match self.preparation {
            Preparation::Lowered => lower::ALL,
            Preparation::AsItIs => lower::REQUIRED,
            Preparation::Literal => &[],
        };
        let attributes = &self.file.module.globals[self.item().name].attributes;
        let remember = |scope: &Scope| Lowered {
            body: (!scope.body.history.changes.is_empty()).then(|| lower::printed(scope)),
            declarations: scope.body.history.declarations.clone(),
        };
        let Definition { lowered, exposure, .. } = &self.file.definitions[self.index];
        let result = self.read(|written| {
            exposure.get_or_init(|| Exposure::of(written));
            verify::verify(written, config.release)?;
            lower::apply(
                written,
                lowerings,
                &lower::Context { target, config, attributes },
                |scope| {
                    lowered.get_or_init(|| remember(scope));
                    visit(scope)
                },
            )
        });
        lowered.get_or_init(Lowered::default);
        result
    }

    /// Runs the lowerings, unless translating it has, so that [`IrFile::printed`] shows them.
    pub fn lower(&self, target: &dyn Target, config: &Config) {
        if self.file.definitions[self.index].lowered.get().is_none() {
            _ = self.prepare(target, config, |_| Ok(()));
        }
    }
}

impl<'a> IrFile<'a> {
    pub fn read(source: &'a Tidied<'a>, range: Range<usize>, found: &mut Vec<Diagnostic>) -> Self {
        let text = &*source.text;
        let outline = Outline::read(text, range.clone());
        let functions = || outline.functions.iter().enumerate();
        let defined = functions().filter(|it| it.1.body.is_some());
        let mentions = |word| memchr::memmem::find_iter(text.as_bytes(), word);
        let mut file = Self {
            source,
            range,
            module: Arc::new(outline.module()),
            by_name: functions().map(|(index, item)| (item.name, index)).collect(),
            signatures: Vec::new(),
            definitions: defined
                .map(|(item, _)| Definition {
                    item,
                    lowered: OnceLock::new(),
                    exposure: OnceLock::new(),
                })
                .collect(),
            taken_addresses: mentions("blockaddress")
                .filter_map(|at| address_at(text, at))
                .collect(),
            has_constant_intrinsics: mentions("llvm.is.constant")
                .chain(mentions("llvm.objectsize"))
                .next()
                .is_some(),
            sync_scopes: sync_scopes(text),
            outline,
        };
        file.signatures =
            file.outline.functions.iter().map(|it| parse::signature(&file, it)).collect();
        found.extend(declarations::errors(&file).into_iter().map(|it| source.relocate(it)));
        file
    }

    /// Whether it is what llc printed just before its translator, and so has been through its passes.
    pub fn is_from_llc(&self) -> bool {
        self.range.start > 0
    }

    /// Reads and verifies the functions without translating them.
    pub fn first_error(&self, release: Release) -> Option<Diagnostic> {
        let error = (0..self.definitions.len()).find_map(|index| {
            let function = IrFunction { file: self, index, preparation: Preparation::AsItIs };
            function.read(|it| verify::verify(it, release)).err().filter(|it| it.is_error())
        });
        error.map(|error| self.source.relocate(*error))
    }

    fn text(&self) -> &'a str {
        self.outline.text
    }

    /// The module, with each function as it was translated.
    pub fn printed(&self) -> Cow<'a, str> {
        let (text, mut out, mut at) = (self.text(), String::new(), self.range.start);
        let mut declarations = BTreeSet::new();
        for (index, definition) in self.definitions.iter().enumerate() {
            if let Some(Lowered { body: Some(new), declarations: needed }) =
                definition.lowered.get()
                && let Some(old) = &self.definition(index).body
            {
                out.extend([&text[at..old.start], "\n", new]);
                declarations.extend(needed.iter().copied());
                at = old.end;
            }
        }
        if out.is_empty() {
            return text[self.range.clone()].into();
        }
        out += text[at..self.range.end].trim_end();
        out.extend(declarations.into_iter().flat_map(|line| ["\n", line]));
        out.into()
    }

    /// The functions that have a body.
    pub fn names(&self) -> impl ExactSizeIterator<Item = Name> {
        (0..self.definitions.len()).map(|index| unquoted(self.definition(index).name))
    }

    /// A function with no blocks yet, for [`run`] to fill.
    pub fn blank_function(&self, index: usize) -> Option<Function> {
        let name = self.outline.functions[self.definitions.get(index)?.item].name;
        let mut function = Function::new(name.into(), self.module.clone());
        function.name = unquoted(name);
        function.properties.tracks_liveness = true;
        Some(function)
    }

    fn definition(&self, index: usize) -> &FunctionItem<'a> {
        &self.outline.functions[self.definitions[index].item]
    }

    /// The signature that the file gives the function `name`, if it has one that can be read.
    fn signature_of(&self, name: &str) -> Option<&Signature> {
        self.signatures.get(*self.by_name.get(name)?)?.as_ref().ok()
    }

    /// LLVM's number for what a `syncscope(…)` names, or for the whole system if that is empty.
    fn number_of_scope(&self, clause: &str) -> usize {
        scope_in(clause).and_then(|name| self.sync_scopes.get(name)).map_or(1, |number| *number)
    }

    fn takes_address_of(&self, function: &str, block: &str) -> bool {
        self.taken_addresses.contains(&[function, block])
    }
}

/// The function and the block in the `blockaddress(@f, %b)` at this offset.
fn address_at(text: &str, offset: usize) -> Option<[&str; 2]> {
    let mut cursor = Cursor::free_form(text, offset..text.len());
    cursor.word();
    let mut name_after = |marks: &[u8]| {
        marks.iter().try_for_each(|&mark| cursor.expect(mark)).and_then(|()| cursor.name()).ok()
    };
    Some([name_after(b"(@")?, name_after(b",%")?])
}

/// Two have their numbers from the start, and the rest get theirs as they first appear.
fn sync_scopes(text: &str) -> FxHashMap<&str, usize> {
    let mut numbers = FxHashMap::from_iter([("\"singlethread\"", 0), ("\"\"", 1)]);
    let clauses = memchr::memmem::find_iter(text.as_bytes(), "syncscope");
    for name in clauses.filter_map(|at| scope_in(&text[at..])) {
        let next = numbers.len();
        numbers.entry(name).or_insert(next);
    }
    numbers
}

fn scope_in(clause: &str) -> Option<&str> {
    let mut cursor = Cursor::free_form(clause, 0..clause.len());
    cursor.word();
    cursor.expect(b'(').and_then(|()| cursor.quoted()).ok()
}

/// A name without its quotes, and with each `\5C` as the byte that it stands for.
fn unquoted(name: &str) -> Name {
    String::from_utf8_lossy(&unescaped(name)).into()
}

fn refuse<T>(what: impl std::fmt::Display, span: impl Into<Option<Span>>) -> Parsed<T> {
    Err(Diagnostic::warning(format!("gisel does not implement {what}")).at(span).into())
}

fn invalid<T>(message: impl Into<String>) -> Parsed<T> {
    Err(Diagnostic::error(message).into())
}
