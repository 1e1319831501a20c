//! The definitions of some text: the user's files, or a library of built-ins.

use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::Name;
use rustc_hash::FxHashMap;

use crate::common::COMMON;
use crate::parse::Parser;
use crate::syntax::{Body, Class, Function, Global, Origin, Path, Shape, Stmt};
use crate::{Result, Type};

#[derive(Default)]
pub struct Program {
    /// By name, whatever their class.
    pub(crate) functions: FxHashMap<Name, Vec<Arc<Function>>>,
    pub(crate) classes: FxHashMap<Name, Arc<Class>>,
    pub(crate) aliases: FxHashMap<Name, Type>,
    pub(crate) globals: FxHashMap<Name, Vec<Arc<Global>>>,
    /// What stands outside functions, in order.
    pub(crate) statements: Vec<Stmt>,
    pub(crate) origin: Option<Arc<Origin>>,
    /// Why some text outside functions could not be read.
    pub problems: Vec<Diagnostic>,
}

impl Program {
    /// Reads all that it can. A function that cannot be read is an error only when it is used.
    pub fn parse(text: &str) -> Self {
        let span = Some(Span::new(0, text.len()));
        let origin = Arc::new(Origin { text: text.to_owned(), span });
        let mut program = Self { origin: Some(origin.clone()), ..Self::default() };
        Parser::new(&origin, &mut program).file();
        program
    }

    pub fn text(&self) -> &str {
        self.origin.as_ref().map_or("", |origin| &origin.text)
    }

    pub fn mentions(&self, word: &str) -> bool {
        let has_word = |text| crate::lexer::tokens(text).iter().any(|token| token.text == word);
        self.origin.as_ref().is_some_and(|it| it.text.contains(word) && has_word(&it.text))
    }

    /// Those that have a body, in the order of the text.
    pub fn functions(&self) -> Vec<&Arc<Function>> {
        let mut all: Vec<_> =
            self.functions.values().flatten().filter(|it| it.is_defined()).collect();
        all.sort_by_key(|function| function.span.start);
        all
    }

    pub(crate) fn add(&mut self, function: Function) {
        self.functions.entry(function.name.clone()).or_default().push(Arc::new(function));
    }

    pub(crate) fn named(&self, name: &str) -> &[Arc<Function>] {
        self.functions.get(name).map_or(&[], Vec::as_slice)
    }

    /// The library's own spelling of a class's name.
    pub fn class_name(&self, name: &str) -> Option<&str> {
        self.classes.get(name).map(|class| class.name.as_str())
    }
}

impl Function {
    /// Reads statements, such as those between a rule's `[{` and `}]`.
    pub fn of_statements(origin: Origin) -> Result<Arc<Self>> {
        let origin = Arc::new(origin);
        let body = Body::Code(Parser::new(&origin, &mut Program::default()).snippet()?);
        Ok(Arc::new(Self { body, ..Self::new(&origin, Span::new(0, origin.text.len())) }))
    }

    pub fn text(&self) -> &str {
        &self.origin.text[self.span.range()]
    }
}

impl Type {
    pub fn parse(origin: Origin) -> Result<Self> {
        Parser::new(&Arc::new(origin), &mut Program::default()).whole_type()
    }
}

/// Where names are looked up: the user's text, then the host's library, then the common one.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub own: Option<&'a Program>,
    pub library: &'static Program,
}

/// Bounds chains of aliases and of base classes, which may be circular.
const LONGEST_CHAIN: usize = 16;

impl<'a> Names<'a> {
    pub fn programs(self) -> impl Iterator<Item = &'a Program> {
        self.own.into_iter().chain([self.library, &*COMMON])
    }

    pub fn class(self, name: &str) -> Option<&'a Arc<Class>> {
        self.programs().find_map(|program| program.classes.get(name))
    }

    pub fn alias(self, name: &str) -> Option<&'a Type> {
        self.programs().find_map(|program| program.aliases.get(name))
    }

    pub fn is_type(self, name: &str) -> bool {
        self.class(name).is_some() || self.alias(name).is_some()
    }

    /// The type that `ty` is another name for, or `ty` itself.
    pub fn resolve<'t>(self, mut ty: &'t Type) -> &'t Type
    where
        'a: 't,
    {
        for _ in 0..LONGEST_CHAIN {
            let is_open = ty.shape == Shape::Named && !ty.is_pointer;
            match is_open.then(|| self.alias(ty.name())).flatten() {
                Some(meant) => ty = meant,
                None => break,
            }
        }
        ty
    }

    /// A class and then its bases.
    pub fn lineage<'n>(self, class: &'n str) -> impl Iterator<Item = &'n str>
    where
        'a: 'n,
    {
        let base = move |class: &&str| self.class(class)?.base.as_deref();
        std::iter::successors(Some(class), base).take(LONGEST_CHAIN)
    }

    pub fn global(self, path: &Path) -> Option<&'a Arc<Global>> {
        let all = || self.programs().flat_map(|it| it.globals.get(&path.name)).flatten();
        all().find(|global| global.scope == path.scope).or_else(|| all().next())
    }

    pub fn functions(self, name: &str) -> impl Iterator<Item = &'a Arc<Function>> {
        self.programs().flat_map(move |program| program.named(name))
    }
}
