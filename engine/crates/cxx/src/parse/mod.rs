//! A parser that needs no table of types: what can be read as a declaration is one.

mod expressions;
mod items;
mod literals;
mod statements;
mod types;

use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::limits::NESTING;
use gisel_mir::mir::Name;

use crate::lexer::{Kind, Token, tokens};
use crate::syntax::{Origin, Stmt};
use crate::{Program, Result, Type, error};

/// What a pair of round brackets counts for.
const BRACKET_LEVELS: usize = 2;
/// As many brackets as other readers allow, inside a few statements.
const DEEPEST: usize = BRACKET_LEVELS * NESTING + 16;

pub struct Parser<'t> {
    origin: &'t Arc<Origin>,
    /// Gets the definitions, even those within functions.
    program: &'t mut Program,
    tokens: Vec<Token<'t>>,
    position: usize,
    depth: usize,
    /// The parameters of the templates around this place.
    template_names: Vec<&'t str>,
}

/// Words that cannot be names.
const KEYWORDS: [&str; 26] = [
    "break",
    "case",
    "class",
    "const",
    "continue",
    "default",
    "delete",
    "do",
    "else",
    "enum",
    "false",
    "for",
    "goto",
    "if",
    "namespace",
    "new",
    "nullptr",
    "return",
    "sizeof",
    "struct",
    "switch",
    "this",
    "throw",
    "true",
    "using",
    "while",
];

impl<'t> Parser<'t> {
    pub fn new(origin: &'t Arc<Origin>, program: &'t mut Program) -> Self {
        let tokens = tokens(&origin.text);
        Self { origin, program, tokens, position: 0, depth: 0, template_names: Vec::new() }
    }

    pub fn snippet(&mut self) -> Result<Vec<Stmt>> {
        let mut statements = Vec::new();
        while !self.is_at_end() {
            let start = self.token().span;
            statements.push(self.statement()?);
            if !(self.program.classes.is_empty() && self.program.aliases.is_empty()) {
                return Err(self.unimplemented("types that are declared within a rule", start));
            }
        }
        Ok(statements)
    }

    pub fn whole_type(&mut self) -> Result<Type> {
        let ty = self.ty()?;
        if self.is_at_end() { Ok(ty) } else { Err(self.expected("the end of the type")) }
    }

    fn ahead(&self, distance: usize) -> Token<'t> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn token(&self) -> Token<'t> {
        self.ahead(0)
    }

    fn advance(&mut self) -> Token<'t> {
        let token = self.token();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    fn is_at_end(&self) -> bool {
        self.token().kind == Kind::End
    }

    fn is_at(&self, text: &str) -> bool {
        self.token().text == text
    }

    fn is_at_name(&self) -> bool {
        self.token().kind == Kind::Word && !KEYWORDS.contains(&self.token().text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        self.position += usize::from(is_there);
        is_there
    }

    fn eat_any(&mut self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.eat(text))
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> Result<Name> {
        if self.is_at_name() {
            Ok(self.advance().text.into())
        } else {
            Err(self.expected("a name"))
        }
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let Token { kind, text, span } = self.token();
        let found = match kind {
            Kind::End => "the end of the code".into(),
            _ if text.starts_with('#') => return self.unimplemented("this #if", span),
            _ => format!("`{text}`"),
        };
        self.origin.blame(error(format!("expected {what}, found {found}")), span)
    }

    fn unimplemented(&self, what: &str, span: Span) -> Box<Diagnostic> {
        self.origin.blame(crate::unimplemented(what), span)
    }

    /// From `start` to the last token that was read.
    fn since(&self, start: Span) -> Span {
        let last = self.tokens[self.position.saturating_sub(1)].span;
        Span { start: start.start, end: last.end.max(start.end) }
    }

    /// Reads something, or nothing at all.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (position, depth) = (self.position, self.depth);
        let found = read(self);
        if found.is_none() {
            (self.position, self.depth) = (position, depth);
        }
        found
    }

    /// Counts a level of the tree, until the enclosing [`Self::nested`] ends.
    fn deepen(&mut self, levels: usize) -> Result<()> {
        self.depth += levels;
        if self.depth > DEEPEST {
            let message = "this code nests more deeply than the limit";
            return Err(self.origin.blame(error(message), self.token().span));
        }
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        /// Recursion here takes more stack than a link in a chain of calls does.
        const LEVELS: usize = 3;
        self.nested_by(LEVELS, read)
    }

    fn nested_by<T>(
        &mut self,
        levels: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let depth = self.depth;
        let found = self.deepen(levels).and_then(|()| read(self));
        self.depth = depth;
        found
    }

    /// Items with commas between them, and then `close`.
    fn separated<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    /// Passes a token, and if it opens a bracket, all up to the one that closes it.
    fn skip_group(&mut self) {
        let mut open = 0;
        loop {
            match self.advance().text {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
            if open <= 0 || self.is_at_end() {
                return;
            }
        }
    }
}
