//! What the syntax of a built-in file tells of its rules, without evaluating any.

use gisel_base::diag::Span;

use crate::index::Marks;
use crate::needs::needs;
use crate::syntax::{Body, Call, Expr, ExprKind, Item, Named, Statement};
use crate::{Result, error, parse};

/// A rule, class or fragment. See [`crate::index::Entry`].
#[derive(Default)]
pub struct Found<'t> {
    pub name: &'t str,
    pub span: Span,
    pub parameters: Vec<&'t str>,
    pub helpers: Vec<Span>,
    pub roots: Vec<&'t str>,
    pub needs: Vec<&'t str>,
    pub plain_hook: Option<&'t str>,
    pub marks: Marks,
}

pub fn survey(text: &str) -> Result<Vec<Found<'_>>> {
    let (mut rules, mut helpers) = (Vec::new(), Vec::new());
    for (statement, span) in parse(text)? {
        let (name, body, is_helper) = match &statement {
            Statement::Class(class) => (class.name, &class.body, true),
            Statement::Def {
                name: Some(Expr { kind: ExprKind::Word(name), .. }), body, ..
            } => (*name, body, body.parents.iter().any(|it| it.name == "GICombinePatFrag")),
            _ => return Err(error(span, "a built-in file has only classes and named records")),
        };
        let (plain_hook, marks) = (plain_hook(name, body), marks(body));
        let needs = needs(body, &helpers);
        let mut found = Found { name, span, needs, plain_hook, marks, ..Found::default() };
        if let Statement::Class(class) = &statement {
            found.parameters = class.parameters.iter().map(|it| it.name).collect();
        } else {
            found.needs.retain(|word| word.starts_with("G_"));
        }
        Walk { found: &mut found, known: &helpers }.body(body);
        if is_helper { &mut helpers } else { &mut rules }.push(found);
    }
    Ok(rules)
}

const MARKS: [&str; 3] = ["Since", "Until", "ChangedIn"];

fn marks(body: &Body) -> Marks {
    let [since, until, changed_in] = MARKS.map(|class| {
        let mark = body.parents.iter().find(|parent| parent.name == class)?;
        let ExprKind::Int(release) = mark.args.first()?.value.kind else { return None };
        release.try_into().ok()
    });
    Marks { since, until, changed_in }
}

fn plain_hook<'t>(name: &'t str, body: &Body<'t>) -> Option<&'t str> {
    let [Call { name: "RustRuleOn", args, .. }, others @ ..] = &body.parents[..] else {
        return None;
    };
    if !body.items.is_empty() || others.iter().any(|it| !MARKS.contains(&it.name)) {
        return None;
    }
    match args.get(1).map(|hook| &hook.value.kind) {
        None => Some(name),
        Some(&ExprKind::Text(hook)) => Some(hook),
        Some(_) => None,
    }
}

/// A walk over one definition, which notes the helpers and the opcodes that it names.
struct Walk<'a, 't> {
    found: &'a mut Found<'t>,
    /// The helpers that come before it.
    known: &'a [Found<'t>],
}

impl<'t> Walk<'_, 't> {
    fn body(&mut self, body: &Body<'t>) {
        body.parents.iter().for_each(|parent| self.call(parent, true));
        for Item::Field(binding) | Item::Let(binding) | Item::Defvar(binding) in &body.items {
            self.expr(&binding.value, true);
        }
    }

    fn call(&mut self, call: &Call<'t>, may_be_root: bool) {
        self.word(call.name, may_be_root);
        call.args.iter().for_each(|arg| self.expr(&arg.value, may_be_root));
    }

    fn expr(&mut self, expr: &Expr<'t>, may_be_root: bool) {
        match &expr.kind {
            ExprKind::Word(word) => self.word(word, may_be_root),
            ExprKind::Dag(parts) => self.dag(parts, may_be_root && may_hold_root(parts)),
            ExprKind::List(items) | ExprKind::Operator(_, items) => {
                items.iter().for_each(|item| self.expr(item, may_be_root));
            }
            ExprKind::Instance(call) => self.call(call, may_be_root),
            ExprKind::Cast(_, inner) | ExprKind::Field(inner, _) => self.expr(inner, may_be_root),
            ExprKind::Unset | ExprKind::Int(_) | ExprKind::Text(_) | ExprKind::Code(_) => {}
        }
    }

    fn dag(&mut self, parts: &[Named<'t>], may_be_root: bool) {
        for part in parts {
            match &part.value.kind {
                // `(G_STORE $value, $address):$r`
                ExprKind::Dag(inner) if part.name == Some("r") => self.dag(inner, may_be_root),
                _ => self.expr(&part.value, may_be_root),
            }
        }
    }

    fn word(&mut self, word: &'t str, may_be_root: bool) {
        let Found { helpers, roots, .. } = &mut *self.found;
        if let Some(helper) = self.known.iter().find(|helper| helper.name == word) {
            for needed in helper.helpers.iter().chain([&helper.span]) {
                if !helpers.contains(needed) {
                    helpers.push(*needed);
                }
            }
            roots.extend(helper.roots.iter().copied().filter(|_| may_be_root));
        } else if may_be_root && (word.starts_with("G_") || word == "COPY") {
            roots.push(word);
        }
    }
}

/// False for an apply, and for an instruction that is seen to define something other than `$r`.
fn may_hold_root(dag: &[Named]) -> bool {
    match dag {
        [Named { value: Expr { kind: ExprKind::Word("apply"), .. }, .. }, ..] => false,
        [Named { value: Expr { kind: ExprKind::Word("match" | "pattern"), .. }, .. }, ..] => true,
        [_, Named { name: Some(first), .. }, ..] => *first == "r",
        _ => true,
    }
}
