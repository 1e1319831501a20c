//! Text to statements.

use gisel_base::diag::{Diagnostic, Span};
use gisel_base::limits::NESTING;

use super::lexer::{Lexer, Token};
use super::syntax::*;
use super::{Result, error, too_deep};

/// The statements at the top level, each with its place.
pub fn parse(text: &str) -> Result<Vec<(Statement<'_>, Span)>> {
    let mut parser = Parser::new(text, text.len() - text.trim_start_matches('\u{feff}').len())?;
    let mut statements = Vec::new();
    while parser.token != Token::End {
        let start = parser.span;
        let statement = parser.statement()?;
        statements.push((statement, start.to(parser.last)));
    }
    Ok(statements)
}

/// The statement that [`parse`] found at `span`.
pub fn parse_part(text: &str, span: Span) -> Result<Statement<'_>> {
    Parser::new(&text[..span.range().end], span.range().start)?.statement()
}

struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a>,
    token: Token<'a>,
    span: Span,
    /// The span of the token before.
    last: Span,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, start: usize) -> Result<Self> {
        let mut lexer = Lexer::new(text, start);
        let (token, span) = lexer.next()?;
        Ok(Self { text, lexer, token, span, last: span, depth: 0 })
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        let start = self.span;
        if self.token == Token::Punct(b'#') {
            return Err(error(start, "gisel does not implement TableGen's preprocessor"));
        }
        let keyword = self.word("def, class, defvar, let, foreach or include")?;
        self.descend()?;
        let statement = self.statement_after(keyword, start)?;
        self.depth -= 1;
        Ok(statement)
    }

    fn statement_after(&mut self, keyword: &str, start: Span) -> Result<Statement<'a>> {
        Ok(match keyword {
            "include" => {
                let Token::Text(path) = self.token else { return Err(self.expected("a path")) };
                self.advance()?;
                Statement::Include(path, self.last)
            }
            "class" => Statement::Class(self.template(Self::body)?),
            "multiclass" => Statement::Multiclass(self.template(Self::block)?),
            "def" => {
                let (name, body) = (self.record_name()?, self.body()?);
                Statement::Def { name, body, span: start.to(self.last) }
            }
            "defm" => {
                let (name, multiclasses) = (self.record_name()?, self.parents()?);
                self.expect(b';')?;
                Statement::Defm { name, multiclasses }
            }
            "defvar" => Statement::Defvar(self.binding_statement()?),
            "let" => {
                let mut bindings = vec![self.binding()?];
                while self.eat(b',')? {
                    bindings.push(self.binding()?);
                }
                Statement::Let(bindings, self.block_after("in")?)
            }
            "foreach" => Statement::Foreach(self.loop_variable()?, self.block_after("in")?),
            "if" => {
                let (test, then) = (self.expr()?, self.block_after("then")?);
                let has_else = self.token == Token::Word("else");
                Statement::If(test, then, if has_else { self.block_after("else")? } else { vec![] })
            }
            "assert" => {
                let (test, (), message) = (self.expr()?, self.expect(b',')?, self.expr()?);
                self.expect(b';')?;
                Statement::Assert(test, message)
            }
            "defset" | "deftype" | "dump" => {
                return Err(error(start, format!("gisel does not implement TableGen's {keyword}")));
            }
            _ => {
                let error = error(start, format!("a statement cannot start with {keyword}"));
                let known = ["def", "class", "defvar", "let", "foreach", "include"];
                return Err(error.suggesting(keyword, known).into());
            }
        })
    }

    fn block_after(&mut self, keyword: &str) -> Result<Vec<Statement<'a>>> {
        if self.token != Token::Word(keyword) {
            return Err(self.expected(keyword));
        }
        self.advance()?;
        self.block()
    }

    fn block(&mut self) -> Result<Vec<Statement<'a>>> {
        if !self.eat(b'{')? {
            return Ok(vec![self.statement()?]);
        }
        let mut statements = Vec::new();
        while !self.eat(b'}')? {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    fn loop_variable(&mut self) -> Result<Binding<'a>> {
        let (span, name) = (self.span, self.word("a name")?);
        self.expect(b'=')?;
        let braced = self.eat(b'{')?;
        let mut value = self.expr()?;
        if self.token == Token::Ellipsis {
            self.advance()?;
            value = self.binary("...", value)?;
        }
        if braced {
            self.expect(b'}')?;
        }
        Ok(Binding { name, span, value })
    }

    fn template<B>(&mut self, body: fn(&mut Self) -> Result<B>) -> Result<Template<'a, B>> {
        let (span, name) = (self.span, self.word("a name")?);
        let parameters = if self.eat(b'<')? { self.list(b'>', Self::parameter)? } else { vec![] };
        Ok(Template { name, span, parameters, body: body(self)? })
    }

    fn parameter(&mut self) -> Result<Parameter<'a>> {
        let (ty, name) = (self.ty()?, self.word("a name")?);
        Ok(Parameter { ty, name, default: self.eat(b'=')?.then(|| self.expr()).transpose()? })
    }

    fn ty(&mut self) -> Result<Type<'a>> {
        let ty = match self.word("a type")? {
            "bit" | "bits" | "int" => Type::Int,
            "string" | "code" => Type::Text,
            "dag" => Type::Dag,
            "list" => Type::List,
            class => Type::Class(class),
        };
        // Element types and widths are not checked.
        let mut open = usize::from(self.eat(b'<')?);
        while open > 0 {
            match self.token {
                Token::Punct(b'<') => open += 1,
                Token::Punct(b'>') => open -= 1,
                Token::Word(_) | Token::Int(_) => {}
                _ => return Err(self.expected("'>'")),
            }
            self.advance()?;
        }
        Ok(ty)
    }

    fn record_name(&mut self) -> Result<Option<Expr<'a>>> {
        match self.token {
            Token::Punct(b':' | b';' | b'{') => Ok(None),
            _ => self.expr().map(Some),
        }
    }

    fn parents(&mut self) -> Result<Vec<Call<'a>>> {
        let mut parents = Vec::new();
        while self.eat(if parents.is_empty() { b':' } else { b',' })? {
            let name = self.word("a class")?;
            parents.push(self.call(name)?);
        }
        Ok(parents)
    }

    fn body(&mut self) -> Result<Body<'a>> {
        let (parents, mut items) = (self.parents()?, Vec::new());
        if !self.eat(b'{')? {
            self.expect(b';')?;
            return Ok(Body { parents, items });
        }
        while !self.eat(b'}')? {
            items.push(self.item()?);
        }
        Ok(Body { parents, items })
    }

    fn item(&mut self) -> Result<Item<'a>> {
        if let Token::Word(keyword @ ("let" | "defvar")) = self.token {
            self.advance()?;
            let binding = self.binding_statement()?;
            return Ok(if keyword == "let" { Item::Let(binding) } else { Item::Defvar(binding) });
        }
        let span = self.span;
        let Parameter { name, default, .. } = self.parameter()?;
        self.expect(b';')?;
        let value = default.unwrap_or(Expr { kind: ExprKind::Unset, span });
        Ok(Item::Field(Binding { name, span, value }))
    }

    fn binding(&mut self) -> Result<Binding<'a>> {
        let (span, name) = (self.span, self.word("a name")?);
        self.expect(b'=')?;
        Ok(Binding { name, span, value: self.expr()? })
    }

    fn binding_statement(&mut self) -> Result<Binding<'a>> {
        let binding = self.binding()?;
        self.expect(b';')?;
        Ok(binding)
    }

    fn call(&mut self, name: &'a str) -> Result<Call<'a>> {
        let span = self.last;
        let args = if self.eat(b'<')? { self.list(b'>', Self::class_argument)? } else { vec![] };
        Ok(Call { name, span, args })
    }

    fn class_argument(&mut self) -> Result<Named<'a>> {
        let value = self.expr()?;
        match value.kind {
            ExprKind::Word(name) if self.eat(b'=')? => {
                Ok(Named { name: Some(name), value: self.expr()? })
            }
            _ => Ok(Named { name: None, value }),
        }
    }

    fn expr(&mut self) -> Result<Expr<'a>> {
        let (start, depth) = (self.span, self.depth);
        self.descend()?;
        let mut expr = Expr { kind: self.atom()?, span: start.to(self.last) };
        loop {
            if self.eat(b'.')? {
                let kind = ExprKind::Field(Box::new(expr), self.word("a field")?);
                expr = Expr { kind, span: start.to(self.last) };
            } else if self.eat(b'#')? {
                expr = self.binary("#", expr)?;
            } else if matches!(expr.kind, ExprKind::Field(..) | ExprKind::Word(_))
                && self.span.start == self.last.end
                && self.eat(b'[')?
            {
                expr = self.binary("[]", expr)?;
                self.expect(b']')?;
            } else {
                self.depth = depth;
                return Ok(expr);
            }
            self.descend()?;
        }
    }

    fn binary(&mut self, operator: &'static str, left: Expr<'a>) -> Result<Expr<'a>> {
        let right = self.expr()?;
        let span = left.span.to(right.span);
        Ok(Expr { kind: ExprKind::Operator(operator, vec![left, right]), span })
    }

    fn atom(&mut self) -> Result<ExprKind<'a>> {
        let token = self.token;
        if matches!(token, Token::End | Token::Ellipsis | Token::Name(_))
            || matches!(token, Token::Punct(sign) if !b"?[(".contains(&sign))
        {
            return Err(self.expected("a value"));
        }
        self.advance()?;
        Ok(match token {
            Token::Int(value) => ExprKind::Int(value),
            Token::Word(truth @ ("true" | "false")) => ExprKind::Int((truth == "true").into()),
            Token::Text(text) => ExprKind::Text(text),
            Token::Code(code) => ExprKind::Code(code),
            Token::Word(class) if self.is_at(b'<') => {
                ExprKind::Instance(Box::new(self.call(class)?))
            }
            Token::Word(word) => ExprKind::Word(word),
            Token::Bang(name) => self.operator(name)?,
            Token::Punct(b'[') => {
                let items = self.list(b']', Self::expr)?;
                self.type_argument()?;
                ExprKind::List(items)
            }
            Token::Punct(b'(') => {
                let mut parts = Vec::with_capacity(4);
                parts.push(self.dag_argument()?);
                let parts = self.rest_of_list(parts, b')', Self::dag_argument)?;
                ExprKind::Dag(parts)
            }
            _ => ExprKind::Unset,
        })
    }

    fn type_argument(&mut self) -> Result<Option<Type<'a>>> {
        if !self.eat(b'<')? {
            return Ok(None);
        }
        let ty = self.ty()?;
        self.expect(b'>')?;
        Ok(Some(ty))
    }

    fn operator(&mut self, name: &'a str) -> Result<ExprKind<'a>> {
        let ty = self.type_argument()?;
        self.expect(b'(')?;
        if let ("cast", Some(ty)) = (name, ty) {
            let value = self.expr()?;
            self.expect(b')')?;
            return Ok(ExprKind::Cast(ty, Box::new(value)));
        }
        let mut operands = vec![self.expr()?];
        while self.eat(b',')? || (name == "cond" && self.eat(b':')?) {
            operands.push(self.expr()?);
        }
        self.expect(b')')?;
        Ok(ExprKind::Operator(name, operands))
    }

    /// `value`, `$name` or `value:$name`.
    fn dag_argument(&mut self) -> Result<Named<'a>> {
        let mut value = Expr { kind: ExprKind::Unset, span: self.span };
        if !matches!(self.token, Token::Name(_)) {
            value = self.expr()?;
            if !self.eat(b':')? {
                return Ok(Named { name: None, value });
            }
        }
        let Token::Name(name) = self.token else { return Err(self.expected("a $name")) };
        self.advance()?;
        Ok(Named { name: Some(name), value })
    }

    fn list<T>(&mut self, close: u8, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.rest_of_list(Vec::new(), close, item)
    }

    fn rest_of_list<T>(
        &mut self,
        mut items: Vec<T>,
        close: u8,
        item: fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        while !self.eat(close)? {
            items.push(item(self)?);
            if self.is_at(close) {
                continue;
            }
            if !self.eat(b',')? {
                return Err(self.expected(&format!("',' or '{}'", close as char)));
            }
            // Only a list may end with a comma.
            if self.is_at(close) && close != b']' {
                return Err(self.expected("a value after the comma"));
            }
        }
        Ok(items)
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        // The statement and the innermost value are no levels of nesting.
        if self.depth > NESTING + 2 { Err(too_deep(self.span)) } else { Ok(()) }
    }

    fn advance(&mut self) -> Result<()> {
        self.last = self.span;
        (self.token, self.span) = self.lexer.next()?;
        Ok(())
    }

    fn is_at(&self, sign: u8) -> bool {
        matches!(self.token, Token::Punct(it) if it == sign)
    }

    fn eat(&mut self, sign: u8) -> Result<bool> {
        let found = self.is_at(sign);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, sign: u8) -> Result<()> {
        if self.eat(sign)? { Ok(()) } else { Err(self.expected(&format!("'{}'", sign as char))) }
    }

    fn word(&mut self, what: &str) -> Result<&'a str> {
        let Token::Word(word) = self.token else { return Err(self.expected(what)) };
        self.advance()?;
        Ok(word)
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        match self.token {
            Token::End => {
                error(self.last, format!("expected {what} after this, but the text ends"))
            }
            Token::Code(_) => error(self.span, format!("expected {what}, found code")),
            _ => error(
                self.span,
                format!("expected {what}, found {}", &self.text[self.span.range()]),
            ),
        }
    }
}
