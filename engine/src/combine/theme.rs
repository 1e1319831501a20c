//! A file of built-in rules with its Rust hooks, and what the comments around a rule say.

use crate::diag::Span;
use crate::pattern::{self, GuardFn, Host, RewriteFn, RuleFile};

pub struct Theme {
    pub text: &'static str,
    pub guards: &'static [(&'static str, GuardFn)],
    pub rewrites: &'static [(&'static str, RewriteFn)],
}

/// Lists functions under their own names.
macro_rules! hooks {
    ($($hook:ident),* $(,)?) => { &[$((stringify!($hook), $hook)),*] };
}
pub(crate) use hooks;

impl Theme {
    pub fn read(&self) -> RuleFile {
        let rewrite = |name: &str| self.rewrites.iter().find(|it| it.0 == name).map(|it| it.1);
        let (guard, built_in, is_group) =
            (&|name: &str| self.guard(name), &|_: &str| None, &|_: &str| false);
        pattern::read(
            self.text,
            &Host { guard, rewrite: &rewrite, built_in, is_group, wants_notes: false },
        )
    }

    pub fn guard(&self, name: &str) -> Option<GuardFn> {
        self.guards.iter().find(|it| it.0 == name).map(|it| it.1)
    }
}

/// What a file says about one of its rules.
#[derive(Clone, Copy)]
pub struct Notes<'a> {
    pub text: &'a str,
    /// The rule's `def`.
    pub span: Span,
}

const FAULT: &str = "Fault:";

impl<'a> Notes<'a> {
    /// The comment just above the rule.
    pub fn summary(&self) -> String {
        let lines: Vec<_> =
            self.comment().into_iter().take_while(|it| !it.starts_with(FAULT)).collect();
        lines.join(" ")
    }

    /// What LLVM 22's version of the rule gets wrong: the end of that comment, from `Fault:`.
    pub fn fault(&self) -> Option<String> {
        Some(self.comment().join(" ").split_once(FAULT)?.1.trim().to_owned())
    }

    fn comment(&self) -> Vec<&'a str> {
        let above =
            self.text[..self.span.range().start].trim_end_matches([' ', '\t']).lines().rev();
        let comment = above
            .map_while(|line| line.trim().strip_prefix("//").filter(|it| !it.starts_with('>')));
        let mut lines: Vec<_> = comment.map(|line| line.trim_start_matches('/').trim()).collect();
        lines.reverse();
        lines
    }

    /// The `//>` lines just below the rule.
    pub fn example(&self) -> Vec<&'a str> {
        let below = self.text[self.span.range().end..].lines().skip(1);
        below.map_while(|line| line.strip_prefix("//> ")).collect()
    }

    pub fn definition(&self) -> &'a str {
        &self.text[self.span.range()]
    }

    /// The rule with its summary, after the classes and fragments of the file that it names.
    pub fn source(&self) -> String {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (before, definition) = (&self.text[..self.span.range().start], self.definition());
        let mut source = String::new();
        for name in definition.split(|c| !is_word(c)).filter(|word| !word.is_empty()) {
            let start = before
                .find(&format!("class {name}<"))
                .or_else(|| before.find(&format!("def {name} : GICombinePatFrag")));
            let helper = start.and_then(|start| before[start..].split_inclusive(";\n").next());
            source.extend(helper.filter(|helper| !source.contains(helper)));
        }
        source.extend(self.comment().into_iter().map(|line| format!("// {line}\n")));
        source + definition + "\n"
    }
}
