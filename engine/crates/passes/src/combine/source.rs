//! A file of built-in rules with its Rust hooks, and what the comments around a rule say.

use gisel_mir::diag::Span;
use gisel_mir::text::lines_of;

use crate::pattern::{self, GuardFn, Host, RewriteFn, RuleFile};

pub struct RuleSource {
    pub text: &'static str,
    pub guards: &'static [(&'static str, GuardFn)],
    pub rewrites: &'static [(&'static str, RewriteFn)],
}

/// Lists functions under their own names.
#[macro_export]
macro_rules! hooks {
    ($($hook:ident),* $(,)?) => { &[$((stringify!($hook), $hook)),*] };
}

impl RuleSource {
    /// Compiles a part of its text.
    pub fn read(&self, text: &str) -> RuleFile {
        let rewrite = |name: &str| self.rewrite(name);
        let (guard, built_in, is_group) =
            (&|name: &str| self.guard(name), &|_: &str| None, &|_: &str| false);
        pattern::read(
            text,
            &Host { guard, rewrite: &rewrite, built_in, is_group, wants_notes: false },
        )
    }

    /// The name and place of each `def` and `class`. One starts a line, and ends the first line
    /// that ends in `;` or `}`.
    pub fn statements(&self) -> impl Iterator<Item = (&'static str, Span)> {
        let mut open = None;
        let lines = lines_of(self.text, 0..self.text.len());
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('/')).filter_map(
            move |(offset, line)| {
                if let Some(rest) =
                    line.strip_prefix("def ").or_else(|| line.strip_prefix("class "))
                {
                    open = rest.split([' ', '<']).next().map(|name| (name, offset));
                }
                let end = offset + line.trim_end().len();
                let (name, start) = open.take_if(|_| self.text[..end].ends_with([';', '}']))?;
                Some((name, Span::new(start, end)))
            },
        )
    }

    pub fn rewrite(&self, name: &str) -> Option<RewriteFn> {
        self.rewrites.iter().find(|it| it.0 == name).map(|it| it.1)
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

    /// The rule with its summary, after these classes and fragments.
    pub fn source(&self, helpers: &[Span]) -> String {
        let helpers = helpers.iter().flat_map(|span| [&self.text[span.range()], "\n"]);
        let comment = self.comment().into_iter().flat_map(|line| ["// ", line, "\n"]);
        helpers.chain(comment).chain([self.definition(), "\n"]).collect()
    }
}
