//! What evaluation makes: records and the values of their fields.

use std::sync::Arc;

use gisel_mir::diag::Span;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::syntax::{Body, Statement, Template};

pub(super) type Multiclass<'a> = Template<'a, Vec<Statement<'a>>>;

/// The classes and records of one file, on top of those of the file that it builds on.
#[derive(Default)]
pub struct Records<'a> {
    pub(super) base: Option<&'a Records<'a>>,
    pub(super) classes: FxHashMap<&'a str, &'a Template<'a, Body<'a>>>,
    pub(super) by_name: FxHashMap<SmolStr, usize>,
    pub(super) records: Vec<Record<'a>>,
    pub(super) multiclasses: FxHashMap<&'a str, &'a Multiclass<'a>>,
    /// The outermost `defvar`s.
    pub(super) globals: FxHashMap<&'a str, Value<'a>>,
    /// For each outermost statement, how many records there were after it.
    pub(super) ends: Vec<usize>,
    /// The paths that `include` named. Nothing is read.
    pub includes: Vec<(&'a str, Span)>,
}

pub struct Record<'a> {
    /// Empty for an anonymous record.
    pub name: SmolStr,
    /// The whole `def`.
    pub span: Span,
    pub name_span: Span,
    pub(super) classes: Vec<&'a str>,
    pub(super) fields: Vec<(&'a str, Value<'a>)>,
}

#[derive(Clone)]
pub enum Value<'a> {
    Unset,
    Int(i64),
    Text(SmolStr),
    List(Arc<List<'a>>),
    Dag(Arc<Dag<'a>>),
    Record(usize),
    /// A name that the host knows and no record defines, such as an opcode.
    Symbol(SmolStr),
}

pub struct List<'a> {
    pub items: Vec<Value<'a>>,
    depth: usize,
}

pub struct Dag<'a> {
    pub operator: Arg<'a>,
    pub args: Vec<Arg<'a>>,
    depth: usize,
}

#[derive(Clone)]
pub struct Arg<'a> {
    pub value: Value<'a>,
    pub name: Option<&'a str>,
    pub span: Span,
}

impl<'a> Records<'a> {
    /// This file's records, in the order of their definition.
    pub fn own(&self) -> &[Record<'a>] {
        &self.records
    }

    /// Those that one of the file's outermost statements made.
    pub fn of_statement(&self, index: usize) -> &[Record<'a>] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.records[start..self.ends[index]]
    }

    pub fn record(&self, value: &Value) -> Option<&Record<'a>> {
        let &Value::Record(id) = value else { return None };
        match id.checked_sub(self.first_id()) {
            Some(index) => self.records.get(index),
            None => self.base?.record(value),
        }
    }

    /// The name of a record or a symbol.
    pub fn name<'r>(&'r self, value: &'r Value) -> Option<&'r str> {
        match value {
            Value::Symbol(name) => Some(name),
            _ => self.record(value).map(|record| record.name.as_str()),
        }
    }

    /// A value as a message shows it: cut short, since shared parts can make it huge.
    pub fn show(&self, value: &Value) -> String {
        let mut text = String::new();
        self.write(&mut text, value, None);
        text
    }

    fn write(&self, out: &mut String, value: &Value, name: Option<&str>) {
        const LONGEST: usize = 120;
        let separator = |index| if index == 0 { "" } else { ", " };
        match value {
            _ if out.len() > LONGEST => return,
            Value::Unset if name.is_some() => {}
            Value::Unset => out.push('?'),
            Value::Int(value) => *out += &value.to_string(),
            Value::Text(text) => {
                *out += &format!("\"{}\"", &text[..text.floor_char_boundary(LONGEST)])
            }
            Value::List(list) => {
                out.push('[');
                for (index, item) in list.items.iter().take(LONGEST).enumerate() {
                    *out += separator(index);
                    self.write(out, item, None);
                }
                out.push(']');
            }
            Value::Dag(dag) => {
                out.push('(');
                self.write(out, &dag.operator.value, None);
                for (index, arg) in dag.args.iter().take(LONGEST).enumerate() {
                    *out += if index == 0 { " " } else { separator(index) };
                    self.write(out, &arg.value, arg.name);
                }
                out.push(')');
            }
            Value::Symbol(name) => *out += name,
            Value::Record(_) => match self.record(value) {
                Some(record) if !record.name.is_empty() => *out += &record.name,
                record => *out += record.and_then(|r| r.classes.last()).unwrap_or(&"a record"),
            },
        }
        if let Some(name) = name {
            *out += if matches!(value, Value::Unset) { "$" } else { ":$" };
            *out += name;
        }
    }

    pub(super) fn first_id(&self) -> usize {
        self.base.map_or(0, |base| base.first_id() + base.records.len())
    }

    pub(super) fn find(&self, name: &str) -> Option<Value<'a>> {
        self.by_name.get(name).map(|&id| Value::Record(id)).or_else(|| self.base?.find(name))
    }

    pub(super) fn class(&self, name: &str) -> Option<&'a Template<'a, Body<'a>>> {
        self.classes.get(name).copied().or_else(|| self.base?.class(name))
    }

    pub(super) fn multiclass(&self, name: &str) -> Option<&'a Multiclass<'a>> {
        self.multiclasses.get(name).copied().or_else(|| self.base?.multiclass(name))
    }

    pub(super) fn global(&self, name: &str) -> Option<&Value<'a>> {
        self.globals.get(name).or_else(|| self.base?.global(name))
    }

    /// Every class and record name, sorted, for suggestions.
    pub(super) fn names(&self) -> Vec<&str> {
        let mut names = self.base.map(Self::names).unwrap_or_default();
        names.extend(self.classes.keys().copied().chain(self.by_name.keys().map(SmolStr::as_str)));
        names.sort_unstable();
        names
    }
}

impl<'a> Record<'a> {
    pub fn is_a(&self, class: &str) -> bool {
        self.classes.contains(&class)
    }

    pub fn field(&self, name: &str) -> Option<&Value<'a>> {
        self.fields.iter().find(|field| field.0 == name).map(|field| &field.1)
    }
}

impl<'a> Value<'a> {
    pub(super) fn list(items: Vec<Value<'a>>) -> Self {
        let depth = 1 + items.iter().map(Value::depth).max().unwrap_or(0);
        Value::List(Arc::new(List { items, depth }))
    }

    pub(super) fn dag(operator: Arg<'a>, args: Vec<Arg<'a>>) -> Self {
        let depth =
            args.iter().fold(operator.value.depth(), |most, arg| most.max(arg.value.depth()));
        Value::Dag(Arc::new(Dag { operator, args, depth: depth + 1 }))
    }

    pub(super) fn depth(&self) -> usize {
        match self {
            Value::List(list) => list.depth,
            Value::Dag(dag) => dag.depth,
            _ => 0,
        }
    }

    /// The number of characters, items or arguments.
    pub(super) fn size(&self) -> usize {
        match self {
            Value::Text(text) => text.len(),
            Value::List(list) => list.items.len(),
            Value::Dag(dag) => dag.args.len(),
            _ => 0,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let &Value::Int(value) = self { Some(value) } else { None }
    }

    pub fn as_text(&self) -> Option<&SmolStr> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value<'a>]> {
        if let Value::List(list) = self { Some(&list.items) } else { None }
    }

    pub fn as_dag(&self) -> Option<&Dag<'a>> {
        if let Value::Dag(dag) = self { Some(dag) } else { None }
    }
}
