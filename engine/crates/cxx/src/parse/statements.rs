//! Statements, and the declarations of variables.

use gisel_mir::diag::Span;

use super::Parser;
use crate::Result;
use crate::syntax::*;

/// Macros whose arguments do nothing that a rule's result depends on.
const SKIPPED: [&str; 3] = ["LLVM_DEBUG", "DEBUG_WITH_TYPE", "static_assert"];

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Result<Vec<Stmt>> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.is_at_end() {
                return Err(self.expected("`}`"));
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    pub(super) fn statement(&mut self) -> Result<Stmt> {
        let start = self.token().span;
        let kind = self.nested(|it| it.statement_kind(start))?;
        Ok(Stmt { kind, span: self.since(start) })
    }

    fn inner(&mut self) -> Result<Box<Stmt>> {
        self.statement().map(Box::new)
    }

    fn statement_kind(&mut self, start: Span) -> Result<StmtKind> {
        let nothing = StmtKind::Block(Vec::new());
        if self.is_at("{") {
            return self.block().map(StmtKind::Block);
        }
        if self.eat(";") || self.type_definition()? {
            return Ok(nothing);
        }
        let kind = match self.advance().text {
            "if" => return self.if_statement(start),
            "for" => return self.for_statement(start),
            "while" => return self.while_statement(start),
            "switch" => return Ok(StmtKind::Switch(self.parenthesized()?, self.block()?)),
            label @ ("case" | "default") => {
                let value = (label == "case").then(|| self.expression()).transpose()?;
                return self.expect(":").map(|()| StmtKind::Case(value));
            }
            "do" => {
                let body = self.inner()?;
                self.expect("while")?;
                let condition = Some(self.parenthesized()?);
                StmtKind::Loop { condition, step: None, body, tests_first: false }
            }
            "return" => StmtKind::Return(self.unless_at(";")?),
            "break" => StmtKind::Break,
            "continue" => StmtKind::Continue,
            "assert" => StmtKind::Assert(self.parenthesized()?),
            word if SKIPPED.contains(&word) => {
                self.skip_group();
                nothing
            }
            "" => return Err(self.expected("a statement")),
            _ => {
                self.position -= 1;
                self.simple_statement()?.kind
            }
        };
        self.expect(";").map(|()| kind)
    }

    fn parenthesized(&mut self) -> Result<Expr> {
        self.expect("(")?;
        let inner = self.expressions()?;
        self.expect(")").map(|()| inner)
    }

    fn unless_at(&mut self, end: &str) -> Result<Option<Expr>> {
        (!self.is_at(end)).then(|| self.expressions()).transpose()
    }

    /// A declaration or an expression, without its semicolon.
    fn simple_statement(&mut self) -> Result<Stmt> {
        let start = self.token().span;
        let kind = match self.is_at_declaration(&["=", ";", ",", "(", "{", "["]) {
            true => StmtKind::Declare(self.variables()?),
            false => StmtKind::Expr(self.expressions()?),
        };
        Ok(Stmt { kind, span: self.since(start) })
    }

    /// Whether a type, a name and one of these marks come next.
    pub(super) fn is_at_declaration(&mut self, followers: &[&str]) -> bool {
        let position = self.position;
        let is_declaration = self.ty().is_ok_and(|ty| {
            let has_name = match ty.shape == Shape::Any && self.is_at("[") {
                true => self.binding_names().is_ok(),
                false => self.name().is_ok(),
            };
            has_name && followers.contains(&self.token().text)
        });
        self.position = position;
        is_declaration
    }

    fn binding_names(&mut self) -> Result<Vec<gisel_mir::mir::Name>> {
        self.expect("[")?;
        self.separated("]", Self::name)
    }

    pub(super) fn variables(&mut self) -> Result<Vec<Variable>> {
        let base = self.base_type()?;
        let mut variables = vec![self.variable(base.clone())?];
        while self.eat(",") {
            variables.push(self.variable(base.clone())?);
        }
        Ok(variables)
    }

    /// A declarator, whose name may be missing, with its initializer.
    pub(super) fn variable(&mut self, base: Type) -> Result<Variable> {
        let (mut ty, start) = (self.declarator_marks(base), self.token().span);
        let parts = if self.is_at("[") { self.binding_names()? } else { Vec::new() };
        let name = self.attempt(|it| it.name().ok()).unwrap_or_default();
        let mut length = None;
        if self.eat("[") {
            length = self.unless_at("]")?;
            self.expect("]")?;
            let path = Path { name: "array".into(), arguments: vec![ty], ..Path::default() };
            ty = Type::named(path);
        }
        let initializer = match (self.initializer()?, length) {
            (Initializer::None, Some(length)) => Initializer::Arguments(vec![length]),
            (Initializer::Value(_), Some(length)) if !self.fills(&length) => {
                return Err(self.unimplemented("an array that is partly initialized", length.span));
            }
            (initializer, _) => initializer,
        };
        // Writes through it must reach the list that it was made from.
        ty.is_reference |= ty.name() == "MutableArrayRef";
        let variable = Variable { ty, name, parts, initializer, span: self.since(start) };
        Ok(if variable.ty.name() == "opt" { with_default_value(variable) } else { variable })
    }

    /// Whether the braces that were just read have as many items as `length` says.
    fn fills(&self, length: &Expr) -> bool {
        let ExprKind::Literal(length) = &length.kind else { return false };
        let (mut open, mut commas) = (0, 0);
        for token in self.tokens[..self.position].iter().rev() {
            match token.text {
                ")" | "]" | "}" => open += 1,
                "(" | "[" | "{" => open -= 1,
                "," if open == 1 => commas += 1,
                _ => {}
            }
            if open == 0 {
                break;
            }
        }
        length.int().is_ok_and(|length| length <= commas + 1)
    }

    pub(super) fn initializer(&mut self) -> Result<Initializer> {
        Ok(if self.eat("(") {
            Initializer::Arguments(self.separated(")", Self::expression)?)
        } else if self.eat("=") || self.is_at("{") {
            Initializer::Value(self.expression()?)
        } else {
            Initializer::None
        })
    }

    /// A condition. What it declares goes to `before`, and it then tests that variable.
    fn condition(&mut self, before: &mut Vec<Stmt>) -> Result<Expr> {
        if !self.is_at_declaration(&["=", "{"]) {
            return self.expressions();
        }
        let start = self.token().span;
        let variables = self.variables()?;
        let path = Path { name: variables[0].name.clone(), ..Path::default() };
        let span = variables[0].span;
        before.push(Stmt { kind: StmtKind::Declare(variables), span: self.since(start) });
        Ok(Expr { kind: ExprKind::Name(path.into()), span })
    }

    fn if_statement(&mut self, start: Span) -> Result<StmtKind> {
        self.eat("constexpr");
        self.expect("(")?;
        let mut before = Vec::new();
        let mut condition = self.condition(&mut before)?;
        if self.eat(";") {
            if before.is_empty() {
                before.push(Stmt { span: condition.span, kind: StmtKind::Expr(condition) });
            }
            condition = self.condition(&mut before)?;
        }
        self.expect(")")?;
        let then = self.inner()?;
        let otherwise = self.eat("else").then(|| self.inner()).transpose()?;
        Ok(self.after(before, StmtKind::If { condition, then, otherwise }, start))
    }

    fn after(&self, mut before: Vec<Stmt>, kind: StmtKind, start: Span) -> StmtKind {
        if before.is_empty() {
            return kind;
        }
        before.push(Stmt { kind, span: self.since(start) });
        StmtKind::Block(before)
    }

    fn while_statement(&mut self, start: Span) -> Result<StmtKind> {
        self.expect("(")?;
        let mut declared = Vec::new();
        let condition = self.condition(&mut declared)?;
        self.expect(")")?;
        let (span, body) = (condition.span, self.inner()?);
        if declared.is_empty() {
            let condition = Some(condition);
            return Ok(StmtKind::Loop { condition, step: None, body, tests_first: true });
        }
        let otherwise = Some(Box::new(Stmt { kind: StmtKind::Break, span }));
        let kind = self.after(declared, StmtKind::If { condition, then: body, otherwise }, start);
        let body = Box::new(Stmt { kind, span });
        Ok(StmtKind::Loop { condition: None, step: None, body, tests_first: true })
    }

    fn for_statement(&mut self, start: Span) -> Result<StmtKind> {
        self.expect("(")?;
        if self.is_at_declaration(&[":"]) {
            let base = self.base_type()?;
            let variable = Box::new(self.variable(base)?);
            self.expect(":")?;
            let range = self.expression()?;
            self.expect(")")?;
            return Ok(StmtKind::ForEach { variable, range, body: self.inner()? });
        }
        let first = (!self.is_at(";")).then(|| self.simple_statement()).transpose()?;
        self.expect(";")?;
        let condition = self.unless_at(";")?;
        self.expect(";")?;
        let step = self.unless_at(")")?;
        self.expect(")")?;
        let kind = StmtKind::Loop { condition, step, body: self.inner()?, tests_first: true };
        Ok(self.after(first.into_iter().collect(), kind, start))
    }
}

/// A `cl::opt<T>` is a `T` with the value of its `cl::init`.
fn with_default_value(option: Variable) -> Variable {
    let Initializer::Arguments(settings) = option.initializer else { return option };
    let initial = settings.into_iter().find_map(|setting| {
        let ExprKind::Call(callee, args) = setting.kind else { return None };
        matches!(callee.kind, ExprKind::Name(path) if path.name == "init").then_some(args)
    });
    let initializer = Initializer::Arguments(initial.unwrap_or_default());
    Variable { ty: option.ty.argument(0), initializer, ..option }
}
