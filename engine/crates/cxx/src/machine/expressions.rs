//! Expressions.

use std::sync::Arc;

use super::{Frame, Held, Machine};
use crate::syntax::{Expr, ExprKind, Global, Lambda, Path, Shape};
use crate::value::Callable;
use crate::{IntKind, Place, Result, Value, common, error, require};

impl Machine<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.step(expr.span, |it| {
            let held = it.unlocated(expr)?;
            it.load(held)
        })
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Result<bool> {
        self.step(expr.span, |it| {
            let held = it.unlocated(expr)?;
            it.peek(&held)?.truth()
        })
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Result<Held> {
        self.step(expr.span, |it| it.unlocated(expr))
    }

    pub(super) fn arguments(&mut self, args: &[Expr]) -> Result<Vec<Held>> {
        args.iter().map(|arg| self.evaluate(arg)).collect()
    }

    fn unlocated(&mut self, expr: &Expr) -> Result<Held> {
        match &expr.kind {
            ExprKind::Name(path) => self.named(path),
            ExprKind::Member { object, path, has_arrow } => self.member(object, path, *has_arrow),
            ExprKind::Call(callee, args) => self.call(callee, args, expr.span),
            ExprKind::Index(list, index) => self.element(list, index),
            ExprKind::Unary("*", operand) => self.evaluate(operand).and_then(|it| self.target(it)),
            ExprKind::Step { operator, target, is_postfix } => {
                self.stepped(operator, target, *is_postfix)
            }
            ExprKind::Binary(",", first, last) => {
                self.evaluate(first).and_then(|_| self.evaluate(last))
            }
            ExprKind::Assign(operator, target, value) => self.assignment(*operator, target, value),
            ExprKind::Choice(parts) => self.choice(parts),
            _ => self.temporary(expr).map(Held::Temporary),
        }
    }

    /// The expressions that are never lvalues.
    fn temporary(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.kind {
            ExprKind::Literal(value) => Ok(value.clone()),
            ExprKind::Unary("&", operand) => self.address(operand),
            ExprKind::Unary("!", operand) => Ok((!self.truth(operand)?).into()),
            ExprKind::Unary(operator, operand) => {
                self.value(operand).and_then(|value| self.unary(operator, value))
            }
            ExprKind::Binary("&&", a, b) => Ok((self.truth(a)? && self.truth(b)?).into()),
            ExprKind::Binary("||", a, b) => Ok((self.truth(a)? || self.truth(b)?).into()),
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = (self.value(a)?, self.value(b)?);
                self.binary(operator, &a, &b)
            }
            ExprKind::Cast(ty, operand) => {
                self.value(operand).and_then(|value| self.convert(value, ty))
            }
            ExprKind::Braces(items) => {
                items.iter().map(|item| self.value(item)).collect::<Result<_>>().map(Value::Braces)
            }
            ExprKind::Lambda(lambda) => self.closure(lambda),
            _ => self
                .frame
                .this
                .clone()
                .map(Value::Pointer)
                .ok_or_else(|| error("there is no `this`")),
        }
    }

    /// A local, or a field of `this`.
    pub(super) fn variable_named(&self, path: &Path) -> Option<Place> {
        let field = || {
            let this = self.frame.this.as_ref()?;
            Some(this.part(self.memory.get(this).ok()?.field_index(&path.name)?))
        };
        path.scope.is_empty().then(|| self.local(&path.name).cloned().or_else(field))?
    }

    pub(super) fn named(&mut self, path: &Path) -> Result<Held> {
        if let Some(place) = self.variable_named(path) {
            return Ok(Held::At(place));
        }
        if let Some(value) = common::constant(&path.name) {
            return Ok(Held::Temporary(value));
        }
        if let Some(global) = self.names().global(path) {
            return self.global(global).map(Held::At);
        }
        match self.names().functions(&path.name).next() {
            Some(_) => Ok(Held::Temporary(Value::Function(Callable::Named(path.clone()).into()))),
            None => Err(crate::survey::unknown(path)),
        }
    }

    fn global(&mut self, global: &Arc<Global>) -> Result<Place> {
        if let Some((_, place)) = self.memory.globals.iter().find(|it| Arc::ptr_eq(&it.0, global)) {
            return Ok(place.clone());
        }
        let frame = Frame { origin: Some(global.origin.clone()), ..Frame::default() };
        let variable = &global.variable;
        let place = self.in_frame(frame, |it| {
            let held =
                it.step(variable.span, |it| it.initial(&variable.ty, &variable.initializer))?;
            it.bind(&variable.ty, held)
        })?;
        self.memory.globals.push((global.clone(), place.clone()));
        Ok(place)
    }

    /// What stands before `.` or `->`.
    pub(super) fn object(&mut self, object: &Expr, has_arrow: bool) -> Result<Place> {
        let held = self.evaluate(object)?;
        let held = if has_arrow { self.target(held)? } else { held };
        Ok(self.place_of(held))
    }

    fn member(&mut self, object: &Expr, path: &Path, has_arrow: bool) -> Result<Held> {
        let place = self.object(object, has_arrow)?;
        let value = self.memory.get(&place)?;
        value.field(&path.name)?;
        Ok(Held::At(place.part(value.field_index(&path.name).unwrap_or_default())))
    }

    /// `*held`
    fn target(&mut self, held: Held) -> Result<Held> {
        match self.peek(&held)? {
            Value::Pointer(place) => Ok(Held::At(place.clone())),
            Value::Null => Err(error("this dereferences a null pointer")),
            Value::Optional(_, None) => Err(error("this reads an optional that is empty")),
            Value::Optional(..) => Ok(Held::At(self.place_of(held).part(0))),
            Value::Record(..) => Ok(held),
            value @ (Value::Handle(..) | Value::Object(..)) => Ok(Held::Temporary(value.clone())),
            other => Err(other.is_not("a pointer")),
        }
    }

    fn address(&mut self, operand: &Expr) -> Result<Value> {
        let held = self.evaluate(operand)?;
        match self.peek(&held)? {
            value @ (Value::Handle(..) | Value::Object(..)) => Ok(value.clone()),
            _ => Ok(Value::Pointer(self.place_of(held))),
        }
    }

    fn element(&mut self, list: &Expr, index: &Expr) -> Result<Held> {
        let (place, index) = (self.object(list, false)?, self.value(index)?);
        match self.memory.get(&place)? {
            Value::Pointer(first) => first.moved(index.int()?).map(Held::At),
            list if matches!(list.class(), "SmallVector" | "SetVector" | "initializer_list") => {
                let (index, length) = (index.int()?, list.parts().len());
                require((0..length as i128).contains(&index), || {
                    format!("index {index} is not in a list of {length}")
                })?;
                Ok(Held::At(place.part(index as usize)))
            }
            _ => {
                let path = Path { name: "operator[]".into(), ..Path::default() };
                self.call_method(place, &path, vec![Held::Temporary(index)])
            }
        }
    }

    fn assignable(&mut self, target: &Expr) -> Result<Place> {
        match self.evaluate(target)? {
            Held::Temporary(tie @ Value::Tie(_)) => Ok(self.memory.allocate(tie)),
            Held::Temporary(_) => Err(error("this cannot be assigned to")),
            Held::At(place) => Ok(place),
        }
    }

    fn stepped(&mut self, operator: &str, target: &Expr, is_postfix: bool) -> Result<Held> {
        let held = self.evaluate(target)?;
        let place = self.place_of(held);
        let old = self.memory.get(&place)?.clone();
        let new = self.binary(operator, &old, &1.into())?;
        self.assign(&place, new)?;
        Ok(if is_postfix { Held::Temporary(old) } else { Held::At(place) })
    }

    fn assignment(&mut self, operator: Option<&str>, target: &Expr, value: &Expr) -> Result<Held> {
        let (mut value, place) = (self.value(value)?, self.assignable(target)?);
        if let Some(operator) = operator {
            let old = self.load(Held::At(place.clone()))?;
            value = self.binary(operator, &old, &value)?;
        }
        self.assign(&place, value)?;
        Ok(Held::At(place))
    }

    fn choice(&mut self, [condition, yes, no]: &[Expr; 3]) -> Result<Held> {
        let (taken, other) = if self.truth(condition)? { (yes, no) } else { (no, yes) };
        let held = self.evaluate(taken)?;
        match (self.peek(&held)?, self.evident_kind(other)) {
            (&Value::Int(value), Some(kind)) if kind != value.kind => {
                Ok(Held::Temporary(Value::Int(value.to(value.kind.common(kind)))))
            }
            _ => Ok(held),
        }
    }

    /// The type of an integer expression that is not run, where that is plain to see.
    fn evident_kind(&self, expr: &Expr) -> Option<IntKind> {
        let kind = |value: &Value| if let Value::Int(it) = value { Some(it.kind) } else { None };
        match &expr.kind {
            ExprKind::Literal(value) => kind(value),
            ExprKind::Name(path) => kind(self.memory.get(&self.variable_named(path)?).ok()?),
            ExprKind::Cast(ty, _) if let Shape::Int(kind) = ty.shape => Some(kind),
            ExprKind::Unary("-" | "~", operand) | ExprKind::Binary("<<" | ">>", operand, _) => {
                Some(self.evident_kind(operand)?.common(IntKind::INT))
            }
            ExprKind::Binary("+" | "-" | "*" | "/" | "%" | "&" | "|" | "^", a, b) => {
                Some(self.evident_kind(a)?.common(self.evident_kind(b)?))
            }
            _ => None,
        }
    }

    fn closure(&mut self, lambda: &Lambda) -> Result<Value> {
        self.spend(lambda.captures.len())?;
        let mut captured = Vec::new();
        for capture in &lambda.captures {
            let held = match (&capture.value, self.local(&capture.name)) {
                (Some(expr), _) => self.evaluate(expr)?,
                (None, Some(place)) => Held::At(place.clone()),
                (None, None) => continue,
            };
            let held = if capture.by_reference { held } else { Held::Temporary(self.load(held)?) };
            captured.push((capture.name.clone(), self.place_of(held)));
        }
        let (function, this) = (lambda.function.clone(), self.frame.this.clone());
        let class = self.frame.class.clone();
        Ok(Value::Function(Arc::new(Callable::Lambda { function, class, captured, this })))
    }
}
