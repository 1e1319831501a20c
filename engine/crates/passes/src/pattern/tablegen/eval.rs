//! Statements to records.

use std::rc::Rc;

use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::limits::NESTING;
use gisel_mir::mir::Flags;
use smol_str::{SmolStr, format_smolstr};

use super::records::{Record, Records, Value};
use super::syntax::*;
use super::{Result, error, too_deep};

/// Values made, characters and items included, before a file is given up.
const FUEL: usize = 4_000_000;

/// Runs `statements`. They may use and redefine whatever `base` defines. A name that nothing
/// defines is a [`Value::Symbol`] if `is_symbol` accepts it.
pub fn evaluate<'a>(
    statements: impl IntoIterator<Item = &'a Statement<'a>>,
    base: Option<&'a Records<'a>>,
    is_symbol: &dyn Fn(&str) -> bool,
) -> Result<Records<'a>> {
    let mut evaluator = Evaluator {
        records: Records { base, ..Records::default() },
        is_symbol,
        lets: Vec::new(),
        prefix: None,
        fuel: FUEL,
        depth: 0,
    };
    evaluator.run(statements, Scope::default())?;
    Ok(evaluator.records)
}

pub(super) struct Evaluator<'a, 'h> {
    pub records: Records<'a>,
    pub is_symbol: &'h dyn Fn(&str) -> bool,
    /// The enclosing `let … in`.
    lets: Vec<(&'a Binding<'a>, Scope<'a>)>,
    /// The name of the enclosing `defm`.
    prefix: Option<SmolStr>,
    fuel: usize,
    depth: usize,
}

/// The local variables, innermost last.
#[derive(Clone, Default)]
pub(super) struct Scope<'a>(Rc<Vec<(&'a str, Value<'a>)>>);

/// A record in the making. Its fields stay unevaluated until every `let` is in, because a field
/// may name another.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub name: SmolStr,
    classes: Vec<&'a str>,
    pub fields: Vec<(&'a Binding<'a>, Scope<'a>)>,
}

impl<'a> Scope<'a> {
    pub fn with(mut self, name: &'a str, value: Value<'a>) -> Self {
        Rc::make_mut(&mut self.0).push((name, value));
        self
    }

    pub fn get(&self, name: &str) -> Option<&Value<'a>> {
        self.0.iter().rfind(|variable| variable.0 == name).map(|variable| &variable.1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<'a> Draft<'a> {
    fn set(&mut self, binding: &'a Binding<'a>, scope: &Scope<'a>, is_new: bool) -> Result<()> {
        match self.fields.iter_mut().find(|field| field.0.name == binding.name) {
            Some(field) => *field = (binding, scope.clone()),
            None if is_new => self.fields.push((binding, scope.clone())),
            None => {
                let error = error(binding.span, format!("there is no field {}", binding.name));
                let fields = self.fields.iter().map(|field| field.0.name);
                return Err(error.suggesting(binding.name, fields).into());
            }
        }
        Ok(())
    }
}

impl<'a> Evaluator<'a, '_> {
    fn run(
        &mut self,
        statements: impl IntoIterator<Item = &'a Statement<'a>>,
        mut scope: Scope<'a>,
    ) -> Result<()> {
        let outside = &Draft::default();
        let at_top = self.depth == 0;
        self.depth += 1;
        for statement in statements {
            match statement {
                &Statement::Include(path, span) => self.records.includes.push((path, span)),
                Statement::Class(class) => {
                    let earlier = self.records.classes.insert(class.name, class);
                    // `class C;` alone only announces a class.
                    if earlier.is_some_and(|c| c.body.items.len() + c.body.parents.len() > 0) {
                        return Err(error(
                            class.span,
                            format!("{} is already defined", class.name),
                        ));
                    }
                }
                Statement::Multiclass(template) => {
                    _ = self.records.multiclasses.insert(template.name, template)
                }
                Statement::Def { name, body, span } => {
                    self.def(name.as_ref(), body, *span, &scope)?
                }
                Statement::Defm { name, multiclasses } => {
                    let name = self.record_name(name.as_ref(), &scope)?;
                    multiclasses.iter().try_for_each(|call| self.defm(&name, call, &scope))?;
                }
                Statement::Defvar(variable) => {
                    let value = self.value(&variable.value, &scope, outside)?;
                    if at_top {
                        self.records.globals.insert(variable.name, value);
                    } else {
                        scope = scope.with(variable.name, value);
                    }
                }
                Statement::Let(bindings, body) => {
                    let outer = self.lets.len();
                    self.lets.extend(bindings.iter().map(|binding| (binding, scope.clone())));
                    self.run(body, scope.clone())?;
                    self.lets.truncate(outer);
                }
                Statement::Foreach(variable, body) => {
                    for item in self.list(&variable.value, &scope, outside)? {
                        self.burn(1 + body.len() + scope.len(), variable.span)?;
                        self.run(body, scope.clone().with(variable.name, item))?;
                    }
                }
                Statement::If(test, then, otherwise) => {
                    let holds = self.int(test, &scope, outside)? != 0;
                    self.run(if holds { then } else { otherwise }, scope.clone())?;
                }
                Statement::Assert(test, message) => {
                    if self.int(test, &scope, outside)? == 0 {
                        let message = self.pasted(message, &scope, outside)?;
                        return Err(error(test.span, format!("assertion failed: {message}")));
                    }
                }
            }
            if at_top {
                self.records.ends.push(self.records.records.len());
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn record_name(&mut self, name: Option<&'a Expr<'a>>, scope: &Scope<'a>) -> Result<SmolStr> {
        let Some(name) = name else { return Ok(SmolStr::default()) };
        let own = self.pasted_name(name, scope)?;
        Ok(match &self.prefix {
            Some(prefix) if !mentions_name(name) => format_smolstr!("{prefix}{own}"),
            _ => own,
        })
    }

    fn def(
        &mut self,
        name: Option<&'a Expr<'a>>,
        body: &'a Body<'a>,
        span: Span,
        scope: &Scope<'a>,
    ) -> Result<()> {
        let name_span = name.map_or(span, |name| name.span);
        let mut draft = Draft { name: self.record_name(name, scope)?, ..Draft::default() };
        if self.records.by_name.contains_key(&draft.name) {
            return Err(error(name_span, format!("{} is already defined", draft.name)));
        }
        body.parents.iter().try_for_each(|parent| self.inherit(&mut draft, parent, scope))?;
        self.lets.iter().try_for_each(|(binding, scope)| draft.set(binding, scope, false))?;
        self.add_items(&mut draft, &body.items, scope.clone())?;
        self.finish(draft, span, name_span).map(drop)
    }

    fn defm(&mut self, name: &SmolStr, call: &'a Call<'a>, scope: &Scope<'a>) -> Result<()> {
        let Some(multiclass) = self.records.multiclass(call.name) else {
            return Err(error(call.span, format!("there is no multiclass {}", call.name)));
        };
        self.descend(call.span)?;
        let inner = self.bind(call, &multiclass.parameters, scope, &Draft::default())?;
        let outer = self.prefix.replace(name.clone());
        self.run(&multiclass.body, inner.with("NAME", Value::Text(name.clone())))?;
        self.prefix = outer;
        self.ascend();
        Ok(())
    }

    /// The anonymous record `Class<…>`, written in a field of `within`.
    pub(super) fn instance(
        &mut self,
        call: &'a Call<'a>,
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Value<'a>> {
        let class = self.class(call)?;
        let arguments = self.bind(call, &class.parameters, scope, within)?;
        let mut draft = Draft::default();
        self.add_class(&mut draft, class, arguments, call.span)?;
        self.finish(draft, call.span, call.span)
    }

    fn inherit(
        &mut self,
        draft: &mut Draft<'a>,
        call: &'a Call<'a>,
        scope: &Scope<'a>,
    ) -> Result<()> {
        let class = self.class(call)?;
        let arguments = self.bind(call, &class.parameters, scope, draft)?;
        self.add_class(draft, class, arguments, call.span)
    }

    fn class(&self, call: &Call) -> Result<&'a Template<'a, Body<'a>>> {
        self.records.class(call.name).ok_or_else(|| self.unknown("class", call.name, call.span))
    }

    fn add_class(
        &mut self,
        draft: &mut Draft<'a>,
        class: &'a Template<'a, Body<'a>>,
        arguments: Scope<'a>,
        span: Span,
    ) -> Result<()> {
        self.descend(span)?;
        class.body.parents.iter().try_for_each(|parent| self.inherit(draft, parent, &arguments))?;
        draft.classes.push(class.name);
        self.add_items(draft, &class.body.items, arguments)?;
        self.ascend();
        Ok(())
    }

    fn add_items(
        &mut self,
        draft: &mut Draft<'a>,
        items: &'a [Item<'a>],
        mut scope: Scope<'a>,
    ) -> Result<()> {
        for item in items {
            let (Item::Field(binding) | Item::Let(binding) | Item::Defvar(binding)) = item;
            self.burn(1 + draft.fields.len() + scope.len(), binding.span)?;
            if let Item::Defvar(_) = item {
                let value = self.value(&binding.value, &scope, draft)?;
                scope = scope.with(binding.name, value);
            } else {
                draft.set(binding, &scope, matches!(item, Item::Field(_)))?;
            }
        }
        Ok(())
    }

    fn finish(&mut self, draft: Draft<'a>, span: Span, name_span: Span) -> Result<Value<'a>> {
        let mut fields = Vec::with_capacity(draft.fields.len());
        for (binding, scope) in &draft.fields {
            fields.push((binding.name, self.value(&binding.value, scope, &draft)?));
        }
        self.burn(RECORD_COST, name_span)?;
        let id = self.records.first_id() + self.records.records.len();
        let Draft { name, classes, .. } = draft;
        if !name.is_empty() {
            self.records.by_name.insert(name.clone(), id);
        }
        self.records.records.push(Record { name, span, name_span, classes, fields });
        Ok(Value::Record(id))
    }

    /// The scope in which a template's parameters have the values that `call` gives.
    fn bind(
        &mut self,
        call: &'a Call<'a>,
        parameters: &'a [Parameter<'a>],
        scope: &Scope<'a>,
        within: &Draft<'a>,
    ) -> Result<Scope<'a>> {
        let class = call.name;
        self.burn(call.args.len() * parameters.len(), call.span)?;
        for (index, arg) in call.args.iter().enumerate() {
            let named = |name| parameters.iter().any(|parameter| parameter.name == name);
            if !arg.name.map_or(index < parameters.len(), named) {
                return Err(error(arg.value.span, format!("{class} takes no such argument")));
            }
        }
        let mut bound = Scope::default();
        for (index, Parameter { ty, name, default }) in parameters.iter().enumerate() {
            let by_place = call.args.get(index).filter(|arg| arg.name.is_none());
            let given = by_place.or_else(|| call.args.iter().find(|arg| arg.name == Some(name)));
            let (value, span) = match (given, default) {
                (Some(arg), _) => (self.value(&arg.value, scope, within)?, arg.value.span),
                (None, Some(default)) => (self.value(default, &bound, within)?, call.span),
                (None, None) => {
                    let message = format!("{class} needs a value for its argument {name}");
                    return Err(error(call.span, message));
                }
            };
            if let Err(wanted) = self.check_type(&value, *ty) {
                let found = self.records.show(&value);
                let message = format!("argument {name} of {class} must be {wanted}, not {found}");
                return Err(error(span, message));
            }
            bound = bound.with(name, value);
        }
        Ok(bound)
    }

    fn check_type(&self, value: &Value, ty: Type) -> std::result::Result<(), String> {
        match (ty, value) {
            (_, Value::Unset)
            | (Type::Int, Value::Int(_))
            | (Type::Text, Value::Text(_) | Value::Record(_) | Value::Int(_))
            | (Type::Dag, Value::Dag(_))
            | (Type::List, Value::List(_))
            | (Type::Class(_), Value::Symbol(_)) => Ok(()),
            (Type::Class(class), _)
                if self.records.record(value).is_some_and(|r| r.is_a(class)) =>
            {
                Ok(())
            }
            (Type::Int, _) => Err("an integer".into()),
            (Type::Text, _) => Err("a string".into()),
            (Type::Dag, _) => Err("a dag".into()),
            (Type::List, _) => Err("a list".into()),
            (Type::Class(class), _) => Err(format!("of class {class}")),
        }
    }

    pub(super) fn unknown(&self, kind: &str, name: &str, span: Span) -> Box<Diagnostic> {
        let error = error(span, format!("there is no {kind} {name}"));
        if let Some((.., spelling)) = Flags::NAMES.iter().find(|flag| flag.1 == name) {
            return error.with_help(format!("TableGen spells this flag {spelling}")).into();
        }
        let mut names = self.records.names();
        names.extend(Flags::NAMES.iter().map(|flag| flag.2));
        error.suggesting(name, names).into()
    }

    pub(super) fn burn(&mut self, amount: usize, span: Span) -> Result<()> {
        let spent = || error(span, format!("this expands past the limit of {FUEL} values"));
        self.fuel = self.fuel.checked_sub(amount).ok_or_else(spent)?;
        Ok(())
    }

    pub(super) fn descend(&mut self, span: Span) -> Result<()> {
        self.depth += 1;
        // The statement and the innermost value are no levels of nesting.
        if self.depth > NESTING + 2 { Err(too_deep(span)) } else { self.burn(1, span) }
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }
}

/// Roughly a record's size in values, so that fuel bounds memory too.
const RECORD_COST: usize = 16;

fn mentions_name(name: &Expr) -> bool {
    match &name.kind {
        ExprKind::Word(word) => *word == "NAME",
        ExprKind::Operator(_, parts) => parts.iter().any(mentions_name),
        _ => false,
    }
}
