//! From the statements of a file to its rules. A rule is one statement, with all that it expands to.

use std::sync::Arc;

use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Span};
use gisel_mir::mir::{Name, Opcode, RegClass, ScalarKind, TargetOpcode, Ty};

use super::pattern::{Common, Node, Pattern};
use super::{Hooks, source};
use crate::pattern::tablegen::syntax::{Expr, ExprKind};
use crate::pattern::tablegen::{self, Arg, Record, Records, Result, Statement, Value, error};

pub struct Rule {
    pub name: Name,
    /// The whole statement.
    pub span: Span,
    pub patterns: Vec<Pattern>,
}

impl Rule {
    pub fn patterns_in(&self, release: Release) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter(move |pattern| pattern.is_in(release))
    }

    pub fn roots(&self) -> impl Iterator<Item = Opcode> {
        self.patterns.iter().map(|pattern| pattern.operation().opcode)
    }
}

pub type Placed<'a> = (Statement<'a>, Span);

pub fn evaluate<'a>(
    statements: &'a [Placed<'a>],
    base: Option<&'a Records<'a>>,
) -> Result<Records<'a>> {
    tablegen::evaluate(statements.iter().map(|it| &it.0), base, &is_symbol)
}

fn is_symbol(name: &str) -> bool {
    matches!(name, "ops" | "node")
        || name.starts_with("int_")
        || source::opcode_named(name).is_some()
        || TargetOpcode::named(name).is_some()
}

/// Each rule, or the first thing that is wrong with it.
pub fn rules<'a>(
    statements: &[Placed],
    records: &'a Records<'a>,
    hooks: Option<&'a Hooks>,
) -> Vec<std::result::Result<Rule, Diagnostic>> {
    let rule = |(index, (statement, span)): (usize, &Placed)| {
        let mut patterns = Vec::new();
        for record in records.of_statement(index).iter().filter(|record| record.is_a("Pat")) {
            let (names, mentions) = Default::default();
            let mut reader = Reader { records, hooks, names, mentions, parts: 0 };
            match reader.patterns(record) {
                Ok(found) => patterns.extend(found),
                Err(error) => return Some(Err(*error)),
            }
        }
        let name = name_of(statement).map(Name::from).or_else(|| unnamed(patterns.first()?))?;
        (!patterns.is_empty()).then_some(Ok(Rule { name, span: *span, patterns }))
    };
    statements.iter().enumerate().filter_map(rule).collect()
}

/// The first word of the first name that it defines: `madd` for `foreach w = … in def madd#w`.
pub fn name_of<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    match statement {
        Statement::Def { name, .. } | Statement::Defm { name, .. } => first_word(name.as_ref()?),
        Statement::Let(bindings, _) if bindings[0].name == "Name" => first_word(&bindings[0].value),
        Statement::Let(_, body) | Statement::Foreach(_, body) | Statement::If(_, body, _) => {
            body.iter().find_map(name_of)
        }
        _ => None,
    }
}

/// Whether a built-in statement makes patterns. Unlike a user's, it says so in plain words.
pub fn is_rule(statement: &Statement) -> bool {
    match statement {
        Statement::Def { body, .. } => body.parents.iter().any(|parent| parent.name == "Pat"),
        Statement::Defm { .. } => true,
        Statement::Let(_, body) | Statement::Foreach(_, body) | Statement::If(_, body, _) => {
            body.iter().any(is_rule)
        }
        _ => false,
    }
}

fn first_word<'a>(name: &Expr<'a>) -> Option<&'a str> {
    match &name.kind {
        ExprKind::Word(word) | ExprKind::Text(word) => Some(word),
        ExprKind::Operator("#", parts) => first_word(&parts[0]),
        _ => None,
    }
}

/// LLVM's people seldom name a pattern, so one is called after what it matches and builds.
fn unnamed(pattern: &Pattern) -> Option<Name> {
    let built = match &pattern.common.result {
        super::pattern::Output::Inst { opcode, .. } => opcode.name(),
        _ => "COPY",
    };
    let matched = pattern.operation().opcode.name().trim_start_matches("G_");
    Some(format!("{}_to_{built}", matched.to_ascii_lowercase()).into())
}

/// Reads one `Pat`. Its two halves are in `source` and `result`.
pub struct Reader<'a> {
    pub records: &'a Records<'a>,
    /// `None` for patterns that are only to be packed.
    pub hooks: Option<&'a Hooks>,
    /// The operands' names, by slot.
    pub names: Vec<Name>,
    /// The names in the source, as often as they are written.
    pub mentions: Vec<&'a str>,
    parts: usize,
}

/// What the operands of the fragment that is being expanded stand for.
#[derive(Clone, Copy, Default)]
pub struct Scope<'s, 'a> {
    pub parameters: &'s [Arg<'a>],
    pub arguments: &'s [Arg<'a>],
    /// That of the arguments. `None` outside any fragment.
    pub outer: Option<&'s Scope<'s, 'a>>,
}

impl<'s, 'a> Scope<'s, 'a> {
    pub fn argument(&self, name: Option<&str>) -> Option<(&'s Arg<'a>, &'s Self)> {
        let position = self.parameters.iter().position(|it| it.name == name && name.is_some())?;
        Some((self.arguments.get(position)?, self.outer?))
    }
}

impl<'a> Reader<'a> {
    fn patterns(&mut self, record: &'a Record<'a>) -> Result<Vec<Pattern>> {
        let half =
            |field| Arg { value: value(record, field).clone(), name: None, span: record.span };
        let roots = self.roots(&half("Source"))?;
        let result = self.result(&half("Result"), &roots[0])?;
        let class = result.class();
        let requires = list(record, "Predicates").iter().filter_map(|it| self.records.record(it));
        let requires = requires.map(|it| (text(it, "Condition").into(), int(it, "Holds") != 0));
        let release = |field| value(record, field).as_int();
        let common = Arc::new(Common {
            result,
            requires: requires.collect(),
            names: std::mem::take(&mut self.names),
            ignores_copies: record.is_a("IgnoresCopies"),
            inherits_flags: !record.is_a("SelectedInCxx"),
            releases: release("FirstRelease").unwrap_or(0)
                ..=release("LastRelease").unwrap_or(i64::MAX),
        });
        let added = int(record, "AddedComplexity").clamp(-1000, 1000)
            - if common.inherits_flags { 0 } else { 100 };
        let pattern = |(variant, root): (usize, Node)| Pattern {
            variant,
            score: root.size() + added,
            root: Node { class: root.class.or(class), ..root },
            common: common.clone(),
        };
        Ok(roots.into_iter().enumerate().map(pattern).collect())
    }

    /// The record that `value` names, if it is of this class.
    pub fn record(&self, value: &Value, class: &str) -> Option<&'a Record<'a>> {
        self.records.record(value).filter(|record| record.is_a(class))
    }

    pub fn class(&self, value: &Value, span: Span) -> Result<RegClass> {
        self.as_class(value).ok_or_else(|| self.expected("a register class", value, span))
    }

    pub fn as_class(&self, value: &Value) -> Option<RegClass> {
        RegClass::named(text(self.record(value, "RegisterClass")?, "ClassName"))
    }

    pub fn expected(&self, wanted: &str, found: &Value, span: Span) -> Box<Diagnostic> {
        error(span, format!("expected {wanted}, found {}", self.records.show(found)))
    }

    pub fn count_part(&mut self, span: Span) -> Result<()> {
        self.parts += 1;
        let message = || format!("this pattern has over {MOST_PARTS} parts, which is the limit");
        if self.parts > MOST_PARTS { Err(error(span, message())) } else { Ok(()) }
    }

    /// The scope in which a fragment's body is read.
    pub fn enter<'s>(
        &self,
        fragment: &'a Record<'a>,
        arguments: &'s [Arg<'a>],
        outer: &'s Scope<'s, 'a>,
        span: Span,
    ) -> Result<Scope<'s, 'a>> {
        let parameters = value(fragment, "Operands").as_dag().map_or(&[][..], |dag| &dag.args);
        if parameters.len() != arguments.len() {
            return Err(miscounted(&fragment.name, parameters.len(), arguments.len(), span));
        }
        Ok(Scope { parameters, arguments, outer: Some(outer) })
    }
}

/// In one pattern, with its fragments expanded. It also bounds how deep they nest.
pub const MOST_PARTS: usize = 200;

pub fn miscounted(what: &str, wanted: usize, found: usize, span: Span) -> Box<Diagnostic> {
    let operands = if wanted == 1 { "operand" } else { "operands" };
    error(span, format!("{what} takes {wanted} {operands}, not {found}"))
}

pub fn value_type(record: &Record) -> Ty {
    let [bits, lanes] = ["bits", "lanes"].map(|field| int(record, field).clamp(1, 4096) as u32);
    Ty::vector(lanes, Ty::of_kind(kind(record), bits))
}

pub fn kind(record: &Record) -> ScalarKind {
    ScalarKind::named(text(record, "Kind")).unwrap_or(ScalarKind::Untyped)
}

pub fn value<'r, 'a>(record: &'r Record<'a>, field: &str) -> &'r Value<'a> {
    record.field(field).unwrap_or(&Value::Unset)
}

pub fn int(record: &Record, field: &str) -> i64 {
    value(record, field).as_int().unwrap_or(0)
}

pub fn text<'r>(record: &'r Record, field: &str) -> &'r str {
    value(record, field).as_text().map_or("", |text| text)
}

pub fn list<'r, 'a>(record: &'r Record<'a>, field: &str) -> &'r [Value<'a>] {
    value(record, field).as_list().unwrap_or_default()
}
