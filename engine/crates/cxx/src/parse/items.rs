//! What stands in a file or a class. An item that cannot be read is passed over.

use std::sync::Arc;

use gisel_mir::diag::Span;
use gisel_mir::mir::Name;

use super::Parser;
use crate::lexer::Kind;
use crate::syntax::*;
use crate::{IntKind, Result, Value};

impl Parser<'_> {
    pub fn file(&mut self) {
        while !self.is_at_end() {
            let start = self.position;
            self.template_names.clear();
            if let Err(problem) = self.item() {
                self.position = start;
                self.skip_item();
                self.program.problems.push(*problem);
            }
        }
    }

    /// Declares a built-in.
    pub fn signature(&mut self, body: Body) {
        match self.function_head("") {
            Some(function) if self.is_at_end() => self.program.add(Function { body, ..function }),
            _ => self.program.problems.push(*crate::error(self.origin.text.as_str())),
        }
    }

    fn item(&mut self) -> Result<()> {
        if self.eat("namespace") {
            while !self.eat_any(&["{", ";"]) && !self.is_at_end() {
                self.advance();
            }
            return Ok(());
        }
        if self.token().text.starts_with('#') || self.is_at("}") {
            self.advance();
            return Ok(());
        }
        if self.is_at_macro() {
            self.macro_use();
            return Ok(());
        }
        self.template_head();
        if self.type_definition()? || self.function("") {
            return Ok(());
        }
        if self.is_at_declaration(&["=", ";", ",", "(", "{", "["]) {
            // It is also a statement, for code that runs from top to bottom.
            let position = self.position;
            self.variables()?.into_iter().for_each(|variable| self.add_global("", variable));
            self.position = position;
        }
        let statement = self.statement()?;
        self.program.statements.push(statement);
        Ok(())
    }

    fn is_at_macro(&self) -> bool {
        let text = self.token().text;
        let is_upper_case = text.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
        is_upper_case && text.len() > "LLT".len() && self.ahead(1).text == "("
    }

    /// `STATISTIC(Name, …)` declares a counter. Other macros declare nothing that rules use.
    fn macro_use(&mut self) {
        if self.advance().text == "STATISTIC" {
            let name = self.ahead(1);
            let zero = Expr { kind: ExprKind::Literal(0.into()), span: name.span };
            self.add_global("", integer_variable(name.text.into(), zero));
        }
        self.skip_group();
    }

    fn add_global(&mut self, scope: &str, variable: Variable) {
        let all = self.program.globals.entry(variable.name.clone()).or_default();
        all.push(Arc::new(Global { scope: scope.into(), variable, origin: self.origin.clone() }));
    }

    fn template_head(&mut self) {
        if !self.eat("template") {
            return;
        }
        let mut open = 0;
        while !self.is_at_end() {
            let token = self.advance();
            match token.text {
                "<" => open += 1,
                ">" if open <= 1 => return,
                ">" => open -= 1,
                _ => {}
            }
            let ends_parameter = open == 1 && matches!(self.token().text, "," | ">" | "=");
            if token.kind == Kind::Word && ends_parameter {
                self.template_names.push(token.text);
            }
        }
    }

    /// Passes an item. A `}` in the first column ends it, so that a missing one does little harm.
    fn skip_item(&mut self) {
        let mut open = 0;
        while !self.is_at_end() {
            let token = self.advance();
            let starts_line = self.origin.text[..token.span.start as usize].ends_with('\n');
            match token.text {
                "{" => open += 1,
                "}" if starts_line => return,
                "}" if open <= 1 && !matches!(self.token().text, ")" | "," | "}") => return,
                "}" => open -= 1,
                ";" if open <= 0 => return,
                _ => {}
            }
        }
    }

    /// Reads a function if one is here.
    fn function(&mut self, class: &str) -> bool {
        let start = self.position;
        let Some(mut function) = self.attempt(|it| it.function_head(class)) else {
            return self.unreadable_function(class);
        };
        if matches!(self.token().text, "=" | ";") {
            self.skip_item();
        } else {
            let body = self.position;
            function.body = self.function_body(&mut function).unwrap_or_else(|problem| {
                self.position = body;
                self.skip_item();
                Body::Unreadable(problem)
            });
        }
        function.span = self.since(self.tokens[start].span);
        self.program.add(function);
        true
    }

    /// Reads a definition whose parameters are not understood, so that its callers can say so.
    fn unreadable_function(&mut self, class: &str) -> bool {
        let found = self.attempt(|it| {
            let mut function = it.function_name(class)?;
            let parameters = it.position;
            let problem = it.parameters(&mut function).err()?;
            it.position = parameters;
            it.skip_group();
            matches!(it.token().text, "{" | "const").then(|| it.skip_item())?;
            Some(Function { body: Body::Unreadable(problem), is_variadic: true, ..function })
        });
        found.map(|function| self.program.add(function)).is_some()
    }

    fn function_head(&mut self, class: &str) -> Option<Function> {
        let mut function = self.function_name(class)?;
        self.parameters(&mut function).ok()?;
        self.qualifiers(&mut function).ok()?;
        matches!(self.token().text, "{" | ";" | ":" | "=" | "").then_some(function)
    }

    /// All that comes before a function's parameters.
    fn function_name(&mut self, class: &str) -> Option<Function> {
        let mut function = Function::new(self.origin, self.token().span);
        function.is_explicit = self.eat("explicit");
        let first = self.ty().ok()?;
        let is_constructor = [&first.path.scope, class].contains(&first.name()) && self.is_at("(");
        let path = if is_constructor { first.path.clone() } else { self.path(true).ok()? };
        function.class = if path.scope.is_empty() { class.into() } else { path.scope };
        (function.name, function.result) = (path.name, first);
        self.is_at("(").then_some(function)
    }

    pub(super) fn parameters(&mut self, function: &mut Function) -> Result<()> {
        self.expect("(")?;
        let all = self.separated(")", |it| {
            if it.eat("...") {
                return Ok(None);
            }
            let base = it.base_type()?;
            it.variable(base).map(Some)
        })?;
        function.is_variadic = all.iter().any(Option::is_none);
        let is_real = |it: &Variable| it.ty.shape != Shape::Void || it.ty.is_pointer;
        function.parameters = all.into_iter().flatten().filter(is_real).collect();
        Ok(())
    }

    pub(super) fn qualifiers(&mut self, function: &mut Function) -> Result<()> {
        while self.eat_any(&["const", "mutable", "noexcept", "override", "final"]) {}
        if self.eat("->") {
            function.result = self.ty()?;
        }
        Ok(())
    }

    fn function_body(&mut self, function: &mut Function) -> Result<Body> {
        while self.eat_any(&[":", ","]) {
            let name = self.path(true)?.name;
            function.field_values.push((name, self.initializer()?));
        }
        self.block().map(Body::Code)
    }

    /// Reads a class, an enumeration or an alias if one is here.
    pub(super) fn type_definition(&mut self) -> Result<bool> {
        let is_class = matches!(self.ahead(2).text, "{" | ":" | ";" | "final");
        if is_class && self.eat_any(&["struct", "class"]) {
            self.nested(Self::class)?;
        } else if self.eat("enum") {
            self.enumeration()?;
        } else if self.eat("typedef") {
            let (ty, name) = (self.ty()?, self.name()?);
            self.program.aliases.insert(name, ty);
        } else if !self.eat("using") {
            return Ok(false);
        } else if self.ahead(1).text == "=" {
            let name = self.name()?;
            self.advance();
            let ty = self.ty()?;
            self.program.aliases.insert(name, ty);
        } else {
            self.eat("namespace");
            self.path(true)?;
        }
        self.expect(";").map(|()| true)
    }

    fn class(&mut self) -> Result<()> {
        let name = self.name()?;
        if self.is_at(";") {
            return Ok(());
        }
        self.eat("final");
        let mut class = Class { name, base: None, fields: vec![], origin: self.origin.clone() };
        while self.eat_any(&[":", ","]) {
            self.eat_any(&["public", "protected", "private"]);
            let base = self.path(true)?.name;
            class.base.get_or_insert(base);
        }
        self.expect("{")?;
        while !self.eat("}") && !self.is_at_end() {
            let (start, templates) = (self.position, self.template_names.len());
            if self.member(&mut class).is_err() {
                self.position = start;
                self.skip_item();
            }
            self.template_names.truncate(templates);
        }
        self.program.classes.insert(class.name.clone(), Arc::new(class));
        Ok(())
    }

    fn member(&mut self, class: &mut Class) -> Result<()> {
        if self.eat_any(&["public", "protected", "private", ":", ";"]) {
            return Ok(());
        }
        self.template_head();
        if self.type_definition()? || self.function(&class.name) {
            return Ok(());
        }
        let is_static = self.is_at("static");
        let variables = self.variables()?;
        self.expect(";")?;
        match is_static {
            true => variables.into_iter().for_each(|it| self.add_global(&class.name, it)),
            false => class.fields.extend(variables),
        }
        Ok(())
    }

    fn enumeration(&mut self) -> Result<()> {
        self.eat_any(&["class", "struct"]);
        let scope = self.attempt(|it| it.name().ok()).unwrap_or_default();
        let int = Type::of_shape(Shape::Int(IntKind::INT));
        let ty = if self.eat(":") { self.ty()? } else { int };
        self.expect("{")?;
        let items = self.separated("}", |it| {
            let (span, name) = (it.token().span, it.name()?);
            Ok((span, name, it.eat("=").then(|| it.expression()).transpose()?))
        })?;
        let mut next = Successor::default();
        for (span, name, given) in items {
            let value = next.value(&scope, &name, given, span);
            self.add_global(&scope, Variable { ty: ty.clone(), ..integer_variable(name, value) });
        }
        self.program.aliases.insert(scope, ty);
        Ok(())
    }
}

/// The value of an enumerator that is not given one.
#[derive(Default)]
struct Successor {
    /// The last enumerator that was given one.
    base: Option<Path>,
    distance: i32,
}

impl Successor {
    fn value(&mut self, scope: &Name, name: &Name, given: Option<Expr>, span: Span) -> Expr {
        if let Some(given) = given {
            let base = Path { scope: scope.clone(), name: name.clone(), arguments: Vec::new() };
            *self = Self { base: Some(base), distance: 1 };
            return given;
        }
        let node = |kind| Expr { kind, span };
        let distance = node(ExprKind::Literal(Value::from(self.distance)));
        self.distance += 1;
        match self.base.clone().map(|base| node(ExprKind::Name(base.into()))) {
            Some(base) => node(ExprKind::Binary("+", base.into(), distance.into())),
            None => distance,
        }
    }
}

fn integer_variable(name: Name, value: Expr) -> Variable {
    let (ty, span) = (Type::of_shape(Shape::Int(IntKind::INT)), value.span);
    Variable { ty, name, parts: Vec::new(), initializer: Initializer::Value(value), span }
}
