//! Places in a program's source, and what two of them have in common.

use std::fmt;
use std::iter::successors;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{ToSmolStr, format_smolstr};

use super::Name;
use crate::text::Cursor;

/// Scopes and inlined calls are followed this far, since damaged ones may form a circle.
const DEPTH: usize = 256;

/// A `!DILocation`. The nodes that it names are as written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct DebugLocation {
    pub line: u32,
    column: u32,
    scope: Name,
    inlined_at: Option<Name>,
    is_implicit: bool,
    /// Its rank, and then its group, among the instructions that stand for one statement.
    atom: Option<(u8, u64)>,
    is_distinct: bool,
}

/// Those of a module, by the numbers of their nodes.
#[derive(Debug, Default)]
pub struct Locations {
    numbered: FxHashMap<u32, DebugLocation>,
    /// Those that the module's instructions lead to. llc spells any other out at each use.
    is_in_use: FxHashSet<u32>,
    /// For each lexical block, the scope around it.
    outer_scopes: FxHashMap<u32, Name>,
    numbers: OnceLock<FxHashMap<DebugLocation, u32>>,
}

fn number_of(node: &str) -> Option<u32> {
    node.strip_prefix('!')?.parse().ok()
}

/// The fields of a node such as `!DILocation(line: 3)`, if its kind starts with `kind`.
fn fields<'a>(node: &'a str, kind: &str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
    let mut cursor = Cursor::free_form(node, 0..node.len());
    cursor.eat_word("distinct");
    cursor.eat_str(kind).then(|| cursor.word())?;
    Some(std::iter::from_fn(move || {
        (cursor.eat(b'(') || cursor.eat(b',')).then_some(())?;
        let key = cursor.word();
        cursor.eat(b':');
        Some((key, cursor.verbatim(b",)").ok()?))
    }))
}

impl DebugLocation {
    fn parse(node: &str) -> Option<Self> {
        let mut it = Self { is_distinct: node.starts_with("distinct"), ..Self::default() };
        for (key, value) in fields(node, "!DILocation")? {
            match key {
                "line" => it.line = value.parse().ok()?,
                "column" => it.column = value.parse().ok()?,
                "scope" => it.scope = value.into(),
                "inlinedAt" if value != "null" => it.inlined_at = Some(value.into()),
                "isImplicitCode" => it.is_implicit = value == "true",
                "atomRank" => it.atom.get_or_insert_default().0 = value.parse().ok()?,
                "atomGroup" => it.atom.get_or_insert_default().1 = value.parse().ok()?,
                _ => {}
            }
        }
        Some(it)
    }
}

impl fmt::Display for DebugLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "!DILocation(line: {}", self.line)?;
        if self.column != 0 {
            write!(f, ", column: {}", self.column)?;
        }
        write!(f, ", scope: {}", self.scope)?;
        if let Some(call) = &self.inlined_at {
            write!(f, ", inlinedAt: {call}")?;
        }
        if self.is_implicit {
            f.write_str(", isImplicitCode: true")?;
        }
        if let Some((rank, group)) = self.atom {
            write!(f, ", atomGroup: {group}, atomRank: {rank}")?;
        }
        f.write_str(")")
    }
}

impl Locations {
    /// Takes note of a node of metadata, if it is a location or a lexical block.
    pub fn add(&mut self, number: u32, node: &str) {
        self.numbered.extend(DebugLocation::parse(node).map(|it| (number, it)));
        let mut of_block = fields(node, "!DILexicalBlock").into_iter().flatten();
        let outer = of_block.find(|(key, _)| *key == "scope");
        self.outer_scopes.extend(outer.map(|(_, scope)| (number, scope.into())));
    }

    pub fn is_empty(&self) -> bool {
        self.numbered.is_empty()
    }

    /// Says that an instruction of the IR names this node.
    pub fn mention(&mut self, number: u32) {
        let mut next = Some(number);
        while let Some((number, location)) = next.and_then(|it| self.numbered.get_key_value(&it))
            && self.is_in_use.insert(*number)
        {
            next = location.inlined_at.as_deref().and_then(number_of);
        }
    }

    /// The node in full, if it is a location that llc would not print by its number.
    pub fn spelt_out(&self, number: u32) -> Option<Name> {
        let location = self.numbered.get(&number).filter(|_| !self.is_in_use.contains(&number))?;
        let mark = if location.is_distinct { "distinct " } else { "" };
        Some(format_smolstr!("{mark}{location}"))
    }

    /// What follows `debug-location`, be it a node's number or the node itself.
    pub fn get(&self, node: &str) -> Option<DebugLocation> {
        match number_of(node) {
            Some(number) => self.numbered.get(&number).cloned(),
            None => DebugLocation::parse(node),
        }
    }

    /// The location of one instruction that stands for two.
    pub fn merged(&self, a: &str, b: &str) -> Option<Name> {
        let [a, b] = [a, b].map(|node| self.with_calls(node));
        let body = |it: &DebugLocation| (self.function_of(&it.scope), it.inlined_at.clone());
        let bodies: FxHashMap<_, usize> = a.iter().map(body).zip(0..).collect();
        let mut shared =
            b.iter().zip(0..).filter_map(|(it, at)| Some((*bodies.get(&body(it))?, at)));
        let Some((in_a, in_b)) = shared.next() else {
            let nowhere = DebugLocation { scope: a.first()?.scope.clone(), ..Default::default() };
            return b.first().map(|_| self.name(&nowhere));
        };

        // From the innermost body that holds both, inwards for as long as they call the same.
        let mut so_far = a[in_a].inlined_at.clone();
        for (a, b) in a[..=in_a].iter().rev().zip(b[..=in_b].iter().rev()) {
            let Some(common) = self.common(a, b, so_far.clone()) else { break };
            so_far = Some(self.name(&common));
        }
        so_far
    }

    /// A location, and then each call that it was inlined at.
    fn with_calls(&self, node: &str) -> Vec<DebugLocation> {
        successors(self.get(node), |it| self.get(it.inlined_at.as_ref()?)).take(DEPTH).collect()
    }

    /// From this one out to its function's.
    fn scopes<'a>(&'a self, scope: &'a Name) -> impl Iterator<Item = &'a Name> {
        successors(Some(scope), |it| self.outer_scopes.get(&number_of(it)?)).take(DEPTH)
    }

    fn function_of(&self, scope: &Name) -> Option<Name> {
        self.scopes(scope).last().cloned()
    }

    /// `None` if they are in different functions.
    fn common(
        &self,
        a: &DebugLocation,
        b: &DebugLocation,
        inlined_at: Option<Name>,
    ) -> Option<DebugLocation> {
        let around_a: Vec<&Name> = self.scopes(&a.scope).collect();
        let scope = self.scopes(&b.scope).find(|it| around_a.contains(it))?.clone();
        let is_one_line = a.line == b.line;
        let is_one_copy = a.inlined_at == inlined_at && b.inlined_at == inlined_at;
        let first_atom = a.atom.into_iter().chain(b.atom).min();
        Some(DebugLocation {
            line: if is_one_line { a.line } else { 0 },
            column: if is_one_line && a.column == b.column { a.column } else { 0 },
            scope,
            inlined_at,
            is_implicit: a.is_implicit && b.is_implicit,
            atom: first_atom.filter(|_| is_one_line && is_one_copy),
            is_distinct: false,
        })
    }

    /// By its number, if it has one.
    fn name(&self, location: &DebugLocation) -> Name {
        let numbers = self.numbers.get_or_init(|| {
            self.is_in_use.iter().map(|number| (self.numbered[number].clone(), *number)).collect()
        });
        numbers.get(location).map_or_else(|| location.to_smolstr(), |it| format_smolstr!("!{it}"))
    }
}
