//! The rules of a built-in file, parsed but not yet compiled, so that each can be compiled alone.
//!
//! Such a file has only classes, fragments and rules, and each rule calls its root `$r`.

use gisel_mir::diag::Span;
use gisel_mir::mir::Opcode;
use smallvec::SmallVec;

use super::tablegen::syntax::{Body, Call, Expr, ExprKind, Item, Named, Statement};
use super::{Host, Rule, compile_all, tablegen};

type Placed = &'static (Statement<'static>, Span);

/// A rule, or a class or fragment that rules use.
pub struct Definition {
    pub name: &'static str,
    own: Placed,
    /// The classes and fragments that it needs, each after those that it needs in turn.
    helpers: Vec<Placed>,
    /// Every opcode that its root may have, and perhaps more.
    roots: SmallVec<[Opcode; 7]>,
}

/// The rules of a file that is known to be sound. Its syntax is kept for good.
pub fn definitions(text: &'static str) -> Vec<Definition> {
    let statements = tablegen::parse(text).expect("built-in rules are parsed by every test").leak();
    let (mut rules, mut helpers) = (Vec::with_capacity(statements.len()), Vec::new());
    for own in &*statements {
        let (name, body, is_helper) = match &own.0 {
            Statement::Class(class) => (class.name, &class.body, true),
            Statement::Def {
                name: Some(Expr { kind: ExprKind::Word(name), .. }), body, ..
            } => (*name, body, body.parents.iter().any(|it| it.name == "GICombinePatFrag")),
            _ => unreachable!("a built-in file has only classes and named records"),
        };
        let mut found = Definition { name, own, helpers: Vec::new(), roots: SmallVec::new() };
        Survey { found: &mut found, known: &helpers }.body(body);
        if is_helper { &mut helpers } else { &mut rules }.push(found);
    }
    rules
}

impl Definition {
    pub fn span(&self) -> Span {
        self.own.1
    }

    pub fn helper_spans(&self) -> impl Iterator<Item = Span> {
        self.helpers.iter().map(|helper| helper.1)
    }

    pub fn may_be_rooted_in(&self, opcode: Opcode) -> bool {
        self.roots.contains(&opcode)
    }

    pub fn compile(&self, host: &Host) -> Option<Rule> {
        if let Some(hook) = self.plain_hook() {
            return Some(Rule::on_opcodes(self.name, &self.roots, (host.rewrite)(hook)?));
        }
        let statements = self.helpers.iter().chain([&self.own]).map(|it| &it.0);
        let mut file = compile_all(statements.collect(), host);
        debug_assert_eq!(file.diagnostics, []);
        file.rules.pop()
    }

    /// A third of the rules are a `RustRuleOn` and no more, and need no evaluation.
    fn plain_hook(&self) -> Option<&'static str> {
        let Statement::Def { body: Body { parents, items }, .. } = &self.own.0 else { return None };
        let ([Call { name: "RustRuleOn", args, .. }], []) = (&parents[..], &items[..]) else {
            return None;
        };
        match args.get(1).map(|hook| &hook.value.kind) {
            None => Some(self.name),
            Some(&ExprKind::Text(hook)) => Some(hook),
            Some(_) => None,
        }
    }
}

/// A walk over one definition, which notes the helpers and the opcodes that it names.
struct Survey<'a> {
    found: &'a mut Definition,
    /// The helpers that come before it.
    known: &'a [Definition],
}

impl Survey<'_> {
    fn body(&mut self, body: &Body) {
        body.parents.iter().for_each(|parent| self.call(parent, true));
        for Item::Field(binding) | Item::Let(binding) | Item::Defvar(binding) in &body.items {
            self.expr(&binding.value, true);
        }
    }

    fn call(&mut self, call: &Call, may_be_root: bool) {
        self.word(call.name, may_be_root);
        call.args.iter().for_each(|arg| self.expr(&arg.value, may_be_root));
    }

    fn expr(&mut self, expr: &Expr, may_be_root: bool) {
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

    fn dag(&mut self, parts: &[Named], may_be_root: bool) {
        for part in parts {
            match &part.value.kind {
                // `(G_STORE $value, $address):$r`
                ExprKind::Dag(inner) if part.name == Some("r") => self.dag(inner, may_be_root),
                _ => self.expr(&part.value, may_be_root),
            }
        }
    }

    fn word(&mut self, word: &str, may_be_root: bool) {
        let Definition { helpers, roots, .. } = &mut *self.found;
        if let Some(helper) = self.known.iter().find(|helper| helper.name == word) {
            for &needed in helper.helpers.iter().chain([&helper.own]) {
                if !helpers.iter().any(|&it| std::ptr::eq(it, needed)) {
                    helpers.push(needed);
                }
            }
            roots.extend(helper.roots.iter().copied().filter(|_| may_be_root));
        } else if may_be_root && word.starts_with(['G', 'C']) {
            roots.extend(Opcode::named(word));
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
