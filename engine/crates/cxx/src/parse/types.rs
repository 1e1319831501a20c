//! Types and qualified names.

use super::Parser;
use crate::lexer::Kind;
use crate::syntax::{Path, Shape};
use crate::{IntKind, Integer, Result, Type, Value};

const NAMESPACES: [&str; 5] = ["llvm", "std", "cl", "MIPatternMatch", "TargetOpcode"];
const SPECIFIERS: [&str; 6] = ["static", "constexpr", "extern", "mutable", "virtual", "struct"];
const INTEGER_WORDS: [&str; 6] = ["unsigned", "signed", "int", "long", "short", "char"];

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        let base = self.base_type()?;
        Ok(self.declarator_marks(base))
    }

    /// A type without its `*` and `&`.
    pub(super) fn base_type(&mut self) -> Result<Type> {
        let mut is_const = self.specifiers();
        let mut ty = match self.integer_type() {
            Some(ty) => ty,
            None if self.eat("decltype") => {
                self.skip_group();
                Type::default()
            }
            None => Type::named(self.nested(|it| it.path(true))?),
        };
        if self.template_names.contains(&ty.name()) {
            ty.shape = Shape::Any;
        }
        is_const |= self.specifiers();
        Ok(Type { is_const, ..ty })
    }

    /// Whether `const` is among them.
    fn specifiers(&mut self) -> bool {
        let mut is_const = false;
        loop {
            if self.eat("const") {
                is_const = true;
            } else if !self.eat_any(&SPECIFIERS) {
                return is_const;
            }
        }
    }

    pub(super) fn declarator_marks(&mut self, mut ty: Type) -> Type {
        loop {
            if self.eat("*") {
                ty.is_pointer = true;
                self.eat("const");
            } else if self.eat_any(&["&", "&&"]) {
                ty.is_reference = true;
            } else {
                return ty;
            }
        }
    }

    pub(super) fn integer_type(&mut self) -> Option<Type> {
        let (mut kind, mut name) = (IntKind::INT, None);
        while INTEGER_WORDS.contains(&self.token().text) {
            let word = self.advance().text;
            name = name.or(Some(word));
            match word {
                "unsigned" => kind.is_signed = false,
                "long" => kind.bits = 64,
                "short" => kind.bits = 16,
                "char" => kind.bits = 8,
                _ => {}
            }
        }
        let path = Path { name: name?.into(), ..Path::default() };
        Some(Type { path, ..Type::of_shape(Shape::Int(kind)) })
    }

    /// In an expression, `<` opens template arguments only if a call or a name follows them.
    pub(super) fn path(&mut self, is_type: bool) -> Result<Path> {
        self.eat("::");
        let mut path = Path::default();
        loop {
            path.name = self.name()?;
            if path.name == "operator" {
                path.name = self.operator_name();
                return Ok(path);
            }
            let arguments = self.attempt(|it| {
                let arguments = it.template_arguments()?;
                (is_type || matches!(it.token().text, "(" | "{" | "::")).then_some(arguments)
            });
            path.arguments = arguments.unwrap_or(path.arguments);
            if !(self.ahead(1).kind == Kind::Word && self.eat("::")) {
                return Ok(path);
            }
            if !NAMESPACES.contains(&path.name.as_str()) {
                path.scope = path.name.clone();
            }
        }
    }

    /// What follows the word `operator`.
    fn operator_name(&mut self) -> gisel_mir::mir::Name {
        let mut name = format!("operator{}", self.advance().text);
        while !self.is_at("(") && !self.is_at_end() && name.len() < "operator>>=".len() {
            name += self.advance().text;
        }
        name.into()
    }

    fn template_arguments(&mut self) -> Option<Vec<Type>> {
        self.eat("<").then_some(())?;
        self.separated(">", Self::template_argument).ok()
    }

    fn template_argument(&mut self) -> Result<Type> {
        if let Some(Value::Int(count)) = self.attempt(|it| it.literal()?.ok()) {
            let count = Integer::to(count, IntKind::UNSIGNED).raw() as u32;
            return Ok(Type::of_shape(Shape::Count(count)));
        }
        let ty = self.ty()?;
        // Of a function's type, as in `std::function<bool(LLT)>`, only the result is kept.
        if self.is_at("(") {
            self.skip_group();
        }
        Ok(ty)
    }
}
