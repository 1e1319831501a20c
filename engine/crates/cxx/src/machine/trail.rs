//! Saying what the user's code decided, and why.

use gisel_mir::mir::Name;

use super::Machine;
use crate::syntax::{Expr, ExprKind};
use crate::{Result, Value};

/// A loop may decide without end, so each list of a trail keeps only this many.
const MOST_TOLD: usize = 48;
const MOST_ITEMS_SHOWN: usize = 8;
const DEEPEST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Trail {
    /// How each condition came out, in order: "`Up != Down` is false: Up is 8, Down is 8".
    pub decisions: Vec<String>,
    /// How many there were, told or not.
    pub count: usize,
    /// Those that settled the last branch.
    pub cause: Vec<String>,
    /// The last value of each local.
    pub locals: Vec<(Name, String)>,
    /// Whether to say only what is so, for code that the reader did not write.
    pub omits_code: bool,
    /// What built-ins said of the condition that is being tested.
    notes: Vec<String>,
}

impl Trail {
    fn record(&mut self, reasons: Vec<String>) {
        for reason in &reasons {
            if self.decisions.len() < MOST_TOLD && !self.decisions.contains(reason) {
                self.decisions.push(reason.clone());
            }
        }
        self.count += 1;
        self.cause = reasons;
    }
}

impl Machine<'_> {
    /// Lets a built-in say what is so, for the condition that called it.
    pub fn tell(&mut self, words: impl FnOnce() -> String) {
        if let Some(trail) = self.trail.as_mut().filter(|trail| trail.notes.len() < MOST_TOLD) {
            trail.notes.push(words());
        }
    }

    fn is_telling(&self) -> bool {
        self.trail.is_some() && self.names().own.is_some()
    }

    pub(super) fn quote(&self, expr: &Expr) -> String {
        self.frame.origin.as_ref().map_or_else(String::new, |origin| origin.quote(expr.span))
    }

    /// Tests the condition of an `if`.
    pub(super) fn decide(&mut self, condition: &Expr) -> Result<bool> {
        self.decide_as(condition, false)
    }

    /// Works out what a function of `bool` returns.
    pub(super) fn decide_result(&mut self, result: &Expr) -> Result<bool> {
        self.decide_as(result, true)
    }

    fn decide_as(&mut self, condition: &Expr, is_result: bool) -> Result<bool> {
        if !self.is_telling() || matches!(condition.kind, ExprKind::Literal(_)) {
            return self.truth(condition);
        }
        let mut reasons = Vec::new();
        let holds = self.test(condition, is_result, &mut reasons)?;
        self.trail.get_or_insert_default().record(reasons);
        Ok(holds)
    }

    /// Adds to `reasons` the parts of the condition that settle it.
    fn test(&mut self, expr: &Expr, is_result: bool, reasons: &mut Vec<String>) -> Result<bool> {
        match &expr.kind {
            ExprKind::Unary("!", inner) => {
                self.step(expr.span, |it| it.test(inner, false, reasons)).map(|holds| !holds)
            }
            ExprKind::Binary(operator @ ("&&" | "||"), a, b) => self.step(expr.span, |it| {
                let (decisive, start) = (*operator == "||", reasons.len());
                if it.test(a, is_result, reasons)? == decisive {
                    return Ok(decisive);
                }
                let middle = reasons.len();
                let holds = it.test(b, is_result, reasons)?;
                if holds == decisive {
                    reasons.drain(start..middle);
                }
                Ok(holds)
            }),
            _ => self.test_part(expr, is_result, reasons),
        }
    }

    fn test_part(
        &mut self,
        expr: &Expr,
        is_result: bool,
        reasons: &mut Vec<String>,
    ) -> Result<bool> {
        let trail = self.trail.get_or_insert_default();
        trail.cause.clear();
        trail.notes.clear();
        let (holds, mut details) = self.with_details(expr)?;
        let trail = self.trail.get_or_insert_default();
        let (inner, notes) = (std::mem::take(&mut trail.cause), std::mem::take(&mut trail.notes));
        let omits_code = trail.omits_code;
        // A function that only hands on another's answer has nothing to add to that one's reason.
        if is_result && !inner.is_empty() {
            reasons.extend(inner);
            return Ok(holds);
        }
        details = [inner, notes, details].into_iter().find(|it| !it.is_empty()).unwrap_or_default();
        details.dedup();
        details.truncate(MOST_ITEMS_SHOWN);
        let colon = if details.is_empty() { "" } else { ": " };
        let words = match omits_code && !details.is_empty() {
            true => details.join(", "),
            false => format!("`{}` is {holds}{colon}{}", self.quote(expr), details.join(", ")),
        };
        self.spend(words.len() / 64)?;
        reasons.push(words);
        Ok(holds)
    }

    /// Tests a condition, and says what a comparison's sides are, or else its variables.
    fn with_details(&mut self, expr: &Expr) -> Result<(bool, Vec<String>)> {
        let ExprKind::Binary(operator @ ("==" | "!=" | "<" | "<=" | ">" | ">="), a, b) = &expr.kind
        else {
            let (holds, mut details) = (self.truth(expr)?, Vec::new());
            self.describe_variables(expr, &mut details);
            return Ok((holds, details));
        };
        self.step(expr.span, |it| {
            let values = [it.value(a)?, it.value(b)?];
            let holds = it.binary(operator, &values[0], &values[1])?.truth()?;
            if let Some(trail) = it.trail.as_mut().filter(|trail| !trail.omits_code) {
                trail.notes.clear();
            }
            let sides = [a, b].into_iter().zip(&values).filter(|(side, _)| !it.is_constant(side));
            let words =
                |(side, value): (&_, _)| format!("{} is {}", it.quote(side), it.show(value));
            Ok((holds, sides.map(|(side, value)| words((&**side, value))).collect()))
        })
    }

    fn is_constant(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Literal(_) => true,
            ExprKind::Unary("-", operand) => self.is_constant(operand),
            ExprKind::Name(path) => crate::common::constant(&path.name).is_some(),
            _ => false,
        }
    }

    fn describe_variables(&self, expr: &Expr, into: &mut Vec<String>) {
        if let ExprKind::Name(path) = &expr.kind
            && let Some(shown) = self.local(&path.name).and_then(|it| self.show_variable(it))
            && !matches!(&*shown, "true" | "false")
        {
            into.push(format!("{} is {shown}", path.name));
        }
        expr.children().into_iter().for_each(|child| self.describe_variables(child, into));
    }

    pub(super) fn record_switch(&mut self, subject: &Expr, value: &Value) {
        if self.is_telling() {
            let words = format!("`{}` is {}", self.quote(subject), self.show(value));
            self.trail.get_or_insert_default().record(vec![words]);
        }
    }

    /// Notes the values of the variables from `first` on, whose scope is ending.
    pub(super) fn record_locals(&mut self, first: usize) {
        if !self.is_telling() {
            return;
        }
        let ending = self.variables[first..].iter();
        let ending = ending.filter(|it| !it.name.is_empty() && !it.name.starts_with('$'));
        let shown = ending.filter_map(|it| Some((it.name.clone(), self.show_variable(&it.place)?)));
        let shown: Vec<_> = shown.collect();
        let locals = &mut self.trail.get_or_insert_default().locals;
        locals.retain(|old| shown.iter().all(|new| new.0 != old.0));
        // An inner scope ends first, and its variables were declared later.
        locals.splice(..0, shown);
        locals.truncate(MOST_TOLD);
    }

    fn show_variable(&self, place: &crate::Place) -> Option<String> {
        let value = self.memory.get(place).ok()?;
        let has_words = match value {
            Value::Function(_) | Value::Void => false,
            Value::Record(_, fields) => !fields.is_empty(),
            Value::Int(_) => self.show(value) != "unset",
            _ => true,
        };
        has_words.then(|| self.show(value))
    }

    pub fn show(&self, value: &Value) -> String {
        self.show_at(value, 0)
    }

    fn show_at(&self, value: &Value, depth: usize) -> String {
        match value {
            _ if depth > DEEPEST_SHOWN => "…".into(),
            Value::Null => "null".into(),
            Value::Int(value) => value.to_string(),
            Value::Double(value) => format!("{value:?}"),
            Value::Text(text) => format!("{text:?}"),
            Value::ApInt(value) if value.width() > 1024 => format!("an i{}", value.width()),
            Value::ApInt(value) => format!("i{} {value}", value.width()),
            Value::ApFloat(value) => value.to_string(),
            Value::Ty(ty) => ty.to_string(),
            Value::Optional(_, None) => "empty".into(),
            Value::Optional(_, Some(content)) => self.show_at(content, depth),
            Value::Pointer(place) => {
                self.memory.get(place).map_or("the end".into(), |it| self.show_at(it, depth + 1))
            }
            Value::List(_) | Value::Tuple(_) | Value::Braces(_) | Value::Record(..) => {
                self.show_parts(value, depth)
            }
            _ => self.host.show(value).unwrap_or_else(|| format!("a {}", value.type_name())),
        }
    }

    fn show_parts(&self, value: &Value, depth: usize) -> String {
        let parts = value.parts().iter().take(MOST_ITEMS_SHOWN).enumerate();
        let shown = parts.map(|(index, part)| match (value, self.show_at(part, depth + 1)) {
            (Value::Record(class, _), shown) => format!("{}: {shown}", class.fields[index].name),
            (_, shown) => shown,
        });
        let more = if value.parts().len() > MOST_ITEMS_SHOWN { ", …" } else { "" };
        format!("{{{}{more}}}", shown.collect::<Vec<_>>().join(", "))
    }
}
