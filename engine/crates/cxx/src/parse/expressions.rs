//! Expressions, by precedence.

use std::sync::Arc;

use gisel_mir::diag::Span;

use super::{BRACKET_LEVELS, Parser};
use crate::lexer::Kind;
use crate::syntax::{Body, Capture, Expr, ExprKind, Function, Lambda, Shape};
use crate::{Result, Type};

/// From the loosest to the tightest.
const PRECEDENCE: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const COMPOUND: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
const PREFIXES: [&str; 6] = ["!", "-", "+", "~", "*", "&"];

impl<'t> Parser<'t> {
    /// An expression that may have commas.
    pub(super) fn expressions(&mut self) -> Result<Expr> {
        self.nested_by(BRACKET_LEVELS, |it| {
            let mut left = it.assignment()?;
            while it.eat(",") {
                it.deepen(1)?;
                let (start, right) = (left.span, it.expression()?);
                left = it.node(start, ExprKind::Binary(",", left.into(), right.into()));
            }
            Ok(left)
        })
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(Self::assignment)
    }

    fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// The operator here, with the `>` that the lexer leaves apart joined to what follows it.
    fn operator(&self) -> (&'t str, usize) {
        let rest = &self.origin.text[self.token().span.start as usize..];
        match [">>=", ">>", ">="].into_iter().find(|joined| rest.starts_with(joined)) {
            Some(joined) => (joined, joined.len()),
            None => (self.token().text, 1),
        }
    }

    fn assignment(&mut self) -> Result<Expr> {
        let start = self.token().span;
        let left = self.binary(0)?;
        if self.eat("?") {
            let then = self.expression()?;
            self.expect(":")?;
            let parts = Box::new([left, then, self.expression()?]);
            return Ok(self.node(start, ExprKind::Choice(parts)));
        }
        let (text, length) = self.operator();
        let Some(applied) = text.strip_suffix('=') else { return Ok(left) };
        let operator = COMPOUND.into_iter().find(|&it| it == applied);
        self.position += length;
        let right = self.expression()?;
        Ok(self.node(start, ExprKind::Assign(operator, left.into(), right.into())))
    }

    fn binary(&mut self, loosest: usize) -> Result<Expr> {
        let (start, depth) = (self.token().span, self.depth);
        let mut left = self.unary()?;
        loop {
            let (text, length) = self.operator();
            let mut levels = PRECEDENCE.iter().enumerate().skip(loosest);
            let found =
                levels.find_map(|(at, all)| Some((at, *all.iter().find(|&&it| it == text)?)));
            let Some((level, operator)) = found else {
                self.depth = depth;
                return Ok(left);
            };
            self.position += length;
            self.deepen(2)?;
            let right = self.binary(level + 1)?;
            left = self.node(start, ExprKind::Binary(operator, left.into(), right.into()));
        }
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.token().span;
        let operand = |it: &mut Self| it.nested(Self::unary).map(Box::new);
        let kind = if let Some(operator) = PREFIXES.into_iter().find(|it| self.eat(it)) {
            ExprKind::Unary(operator, operand(self)?)
        } else if let Some(operator) = self.step() {
            ExprKind::Step { operator, target: operand(self)?, is_postfix: false }
        } else if let Some(ty) = self.attempt(Self::cast_type) {
            ExprKind::Cast(ty.into(), operand(self)?)
        } else {
            return self.postfix();
        };
        Ok(self.node(start, kind))
    }

    fn step(&mut self) -> Option<&'static str> {
        ["++", "--"].into_iter().find(|it| self.eat(it)).map(|it| &it[1..])
    }

    /// `(T)`, where it cannot be a variable in parentheses.
    fn cast_type(&mut self) -> Option<Type> {
        self.eat("(").then_some(())?;
        let ty = self.ty().ok()?;
        self.eat(")").then_some(())?;
        let is_surely_type = ty.shape != Shape::Named || ty.is_pointer || ty.is_reference;
        let is_before_operand = matches!(self.token().kind, Kind::Word | Kind::Number);
        (is_surely_type || is_before_operand).then_some(ty)
    }

    fn postfix(&mut self) -> Result<Expr> {
        let (start, depth) = (self.token().span, self.depth);
        let mut left = self.primary()?;
        loop {
            let has_arrow = self.is_at("->");
            let kind = if self.eat("(") {
                ExprKind::Call(left.into(), self.separated(")", Self::expression)?)
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                ExprKind::Index(left.into(), index.into())
            } else if self.eat_any(&[".", "->"]) {
                self.eat("template");
                ExprKind::Member { object: left.into(), path: self.path(false)?.into(), has_arrow }
            } else if let Some(operator) = self.step() {
                ExprKind::Step { operator, target: left.into(), is_postfix: true }
            } else {
                self.depth = depth;
                return Ok(left);
            };
            self.deepen(1)?;
            left = self.node(start, kind);
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let (start, text) = (self.token().span, self.token().text);
        let kind = if let Some(value) = self.literal() {
            ExprKind::Literal(value?)
        } else if self.eat("(") {
            let inner = self.expressions()?;
            self.expect(")")?;
            inner.kind
        } else if self.eat("{") {
            ExprKind::Braces(self.separated("}", Self::expression)?)
        } else if self.eat("[") {
            ExprKind::Lambda(self.lambda(start)?)
        } else if self.eat("this") {
            ExprKind::This
        } else if matches!(text, "new" | "delete" | "sizeof" | "throw" | "goto") {
            return Err(self.unimplemented(&format!("`{text}`"), start));
        } else if let Some(ty) = self.integer_type() {
            ExprKind::Cast(ty.into(), self.nested(Self::primary)?.into())
        } else if self.is_at_name() || self.is_at("::") {
            self.named()?
        } else {
            return Err(self.expected("an expression"));
        };
        Ok(self.node(start, kind))
    }

    fn named(&mut self) -> Result<ExprKind> {
        let mut path = self.path(false)?;
        let is_cast = matches!(&*path.name, "static_cast" | "const_cast");
        let ty = match path.arguments.pop_if(|_| is_cast) {
            Some(ty) => ty,
            None if self.is_at("{") => Type::named(path),
            None => return Ok(ExprKind::Name(path.into())),
        };
        Ok(ExprKind::Cast(ty.into(), self.nested(Self::primary)?.into()))
    }

    fn lambda(&mut self, start: Span) -> Result<Box<Lambda>> {
        let (defaults, mut captures): (Vec<_>, Vec<_>) =
            self.separated("]", Self::capture)?.into_iter().partition(|it| it.name.is_empty());
        captures.retain(|capture| capture.name != "this");
        let mut function = Function::new(self.origin, start);
        if self.is_at("(") {
            self.parameters(&mut function)?;
        }
        self.qualifiers(&mut function)?;
        let first = self.position;
        function.body = Body::Code(self.block()?);
        if let Some(&Capture { by_reference, .. }) = defaults.first() {
            let words = self.tokens[first..self.position].iter().filter(|it| it.kind == Kind::Word);
            let mut seen: rustc_hash::FxHashSet<_> =
                captures.iter().map(|it| it.name.clone()).collect();
            let names = words.map(|word| word.text).filter(|&word| seen.insert(word.into()));
            captures.extend(names.map(|it| Capture { name: it.into(), by_reference, value: None }));
        }
        Ok(Box::new(Lambda { function: Arc::new(function), captures }))
    }

    /// A default has no name.
    fn capture(&mut self) -> Result<Capture> {
        let by_reference = self.eat("&");
        let name = match self.token().kind {
            Kind::Word => self.advance().text.into(),
            _ if by_reference => Default::default(),
            _ => self.expect("=").map(|()| Default::default())?,
        };
        let value = self.eat("=").then(|| self.expression()).transpose()?;
        Ok(Capture { name, by_reference, value })
    }
}
