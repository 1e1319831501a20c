//! Expressions to values.

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::limits::NESTING;
use smol_str::{SmolStr, ToSmolStr};

use super::eval::{Draft, Evaluator, Scope};
use super::records::{Arg, Value};
use super::syntax::{Expr, ExprKind, Named, Type};
use super::{Result, error, too_deep};

impl<'a> Evaluator<'a, '_> {
    /// The value of `expr`, written in a field of `within`.
    pub(super) fn value(
        &mut self,
        expr: &'a Expr<'a>,
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Value<'a>> {
        let span = expr.span;
        self.descend(span)?;
        let value = match &expr.kind {
            ExprKind::Unset => Value::Unset,
            &ExprKind::Int(value) => Value::Int(value),
            ExprKind::Text(text) => Value::Text(unescape(text)),
            &ExprKind::Code(code) => Value::Text(code.into()),
            ExprKind::Word(word) => match self.variable(word, scope, within)? {
                Some(value) => value,
                None => self.defined(word, span)?,
            },
            ExprKind::List(items) => Value::list(self.values(items, scope, within)?),
            ExprKind::Dag(parts) => self.dag(parts, scope, within)?,
            ExprKind::Instance(call) => self.instance(call, scope, within)?,
            ExprKind::Operator(name, operands) => {
                self.operator(name, operands, span, scope, within)?
            }
            ExprKind::Cast(ty, operand) => match (ty, self.value(operand, scope, within)?) {
                (Type::Text, value) => Value::Text(self.as_text(&value, span)?),
                (Type::Class(_), Value::Text(name)) => self.defined(&name, span)?,
                (_, value) => value,
            },
            ExprKind::Field(record, name) => {
                let record = self.value(record, scope, within)?;
                let field = self.records.record(&record).and_then(|record| record.field(name));
                let wanted =
                    || self.mistyped(&format!("a record with a field {name}"), &record, span);
                field.cloned().ok_or_else(wanted)?
            }
        };
        self.ascend();
        self.burn(value.size(), span)?;
        if value.depth() > NESTING { Err(too_deep(span)) } else { Ok(value) }
    }

    pub(super) fn values(
        &mut self,
        exprs: &'a [Expr<'a>],
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Vec<Value<'a>>> {
        exprs.iter().map(|expr| self.value(expr, scope, within)).collect()
    }

    fn dag(
        &mut self,
        parts: &'a [Named<'a>],
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Value<'a>> {
        let mut args = Vec::with_capacity(parts.len());
        for Named { name, value } in parts {
            args.push(Arg {
                value: self.value(value, scope, within)?,
                name: *name,
                span: value.span,
            });
        }
        let operator = args.remove(0);
        Ok(Value::dag(operator, args))
    }

    fn variable(
        &mut self,
        name: &str,
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Option<Value<'a>>> {
        if let Some(value) = scope.get(name) {
            return Ok(Some(value.clone()));
        }
        if let Some((field, scope)) = within.fields.iter().find(|field| field.0.name == name) {
            return self.value(&field.value, scope, within).map(Some);
        }
        let own_name = || (name == "NAME").then(|| Value::Text(within.name.clone()));
        Ok(self.records.global(name).cloned().or_else(own_name))
    }

    fn defined(&self, name: &str, span: Span) -> Result<Value<'a>> {
        let symbol = || (self.is_symbol)(name).then(|| Value::Symbol(name.into()));
        self.records
            .find(name)
            .or_else(symbol)
            .ok_or_else(|| self.unknown("definition of", name, span))
    }

    pub(super) fn int(
        &mut self,
        expr: &'a Expr<'a>,
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<i64> {
        let value = self.value(expr, scope, within)?;
        value.as_int().ok_or_else(|| self.mistyped("an integer", &value, expr.span))
    }

    pub(super) fn list(
        &mut self,
        expr: &'a Expr<'a>,
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Vec<Value<'a>>> {
        let value = self.value(expr, scope, within)?;
        value.as_list().map(<[_]>::to_vec).ok_or_else(|| self.mistyped("a list", &value, expr.span))
    }

    /// The text of an operand of `#`, where a word that is not a variable stands for itself.
    pub(super) fn pasted(
        &mut self,
        expr: &'a Expr<'a>,
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<SmolStr> {
        let value = match &expr.kind {
            &ExprKind::Word(word) => {
                self.variable(word, scope, within)?.unwrap_or(Value::Text(word.into()))
            }
            ExprKind::Operator("#", parts) => {
                let left = self.pasted(&parts[0], scope, within)?;
                let right = self.pasted(&parts[1], scope, within)?;
                Value::Text([&*left, &*right].into_iter().collect())
            }
            _ => self.value(expr, scope, within)?,
        };
        self.burn(value.size(), expr.span)?;
        self.as_text(&value, expr.span)
    }

    pub(super) fn pasted_name(&mut self, name: &'a Expr<'a>, scope: &Scope<'a>) -> Result<SmolStr> {
        self.pasted(name, scope, &Draft::default())
    }

    pub(super) fn as_text(&self, value: &Value, span: Span) -> Result<SmolStr> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Int(value) => Ok(value.to_smolstr()),
            _ => self
                .records
                .name(value)
                .map(SmolStr::from)
                .ok_or_else(|| self.mistyped("a string", value, span)),
        }
    }

    pub(super) fn mistyped(&self, wanted: &str, found: &Value, span: Span) -> Box<Diagnostic> {
        error(span, format!("expected {wanted}, found {}", self.records.show(found)))
    }
}

fn unescape(text: &str) -> SmolStr {
    if !text.contains('\\') {
        return text.into();
    }
    let mut chars = text.chars();
    let mut next = || match chars.next()? {
        '\\' => chars.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(&mut next).collect()
}
