//! From a `GICombineRule` record to a [`Rule`], refusing what `llvm-tblgen` refuses.

use gisel_mir::diag::{Diagnostic, Span};

use super::clause::{Clause, Kind, Reader};
use super::fragment::{Call, written};
use super::plan::Matched;
use super::rule::*;
use super::scripts::{Code, MatchData, script};
use super::tablegen::{Arg, Record, Result, Value, error};
use super::tree::{self, Expanded};
use super::{Host, vocabulary};

/// More alternatives than this are refused whatever `MaxPermutations` says.
const MOST_ALTERNATIVES: usize = 4096;

pub fn compile<'r>(reader: &mut Reader<'r>, record: &'r Record<'r>, host: &Host) -> Result<Rule> {
    let dag = |field| record.field(field).and_then(Value::as_dag);
    let missing = |what| error(record.name_span, format!("this rule needs {what}"));
    let (root_name, match_data) = definitions(reader, record)?;
    let first = dag("Action0").ok_or_else(|| missing("(match …)"))?;
    let second = dag("Action1").filter(|&dag| reader.operator(dag) != "empty_action");
    let (matches, apply) = match second {
        Some(apply) => (reader.list(first, "match")?, reader.list(apply, "apply")?),
        None if reader.operator(first) == "combine" => {
            reader.list(first, "combine")?.into_iter().partition(|it| code(it).is_none())
        }
        None => return Err(missing("(apply …)")),
    };
    if apply.is_empty() {
        return Err(missing("code in its (combine …)"));
    }
    if record.is_a("AppliedInCxx") {
        reader.beyond_llvm(record.name_span, "AppliedInCxx or MatchedInCxx, which are gisel's own");
    }
    let mut compiler = Compiler {
        reader,
        record,
        host,
        root_name,
        match_data,
        is_combined: second.is_none(),
        matches: &matches,
        apply: &apply,
        obstacle: None,
    };
    compiler.check_kinds()?;
    let alternatives = compiler.alternatives()?;
    let obstacle = compiler.obstacle.or_else(|| predicate_obstacle(record, host));
    Ok(Rule {
        name: record.name.clone(),
        span: record.span,
        name_span: record.name_span,
        alternatives,
        obstacle,
    })
}

fn predicate_obstacle(record: &Record, host: &Host) -> Option<Diagnostic> {
    record.field("Predicates")?.as_list()?.first()?;
    let span = (host.locate)("", record.name_span);
    Some(*error(span, "gisel does not implement the Predicates of a rule"))
}

/// The root's name, and the match data.
fn definitions<'r>(
    reader: &Reader<'r>,
    record: &'r Record<'r>,
) -> Result<(&'r str, Vec<MatchData<'r>>)> {
    let defs =
        record.field("Defs").and_then(Value::as_dag).filter(|&dag| reader.operator(dag) == "defs");
    let defs =
        defs.ok_or_else(|| error(record.name_span, "a rule starts with (defs root:$name)"))?;
    let (mut roots, mut data) = (Vec::new(), Vec::new());
    for &Arg { ref value, name, span } in &defs.args {
        let name = name.ok_or_else(|| error(span, "this needs a $name"))?;
        let is_data = reader.records.record(value).is_some_and(|it| it.is_a("GIDefMatchData"));
        match reader.records.name(value) {
            Some("root") => roots.push(name),
            kind if is_data || kind.is_some_and(vocabulary::is_match_data) => {
                let declared = reader.records.record(value).and_then(|it| it.field("Type"));
                let shared = kind.and_then(vocabulary::match_data_type);
                let declared = declared.and_then(Value::as_text).map(|text| text.as_str());
                let text = declared.or(shared).or(kind).unwrap_or_default();
                data.push(MatchData { name, ty: Code { text, span } });
            }
            _ => return Err(reader.unexpected("root or match data", value, span)),
        }
    }
    match roots[..] {
        [root] => Ok((root, data)),
        _ => Err(error(defs.operator.span, "a rule must have exactly one root")),
    }
}

fn code<'c>(clause: &'c Clause) -> Option<&'c str> {
    if let Kind::Code(code) = &clause.kind { Some(code) } else { None }
}

struct Compiler<'c, 'r> {
    reader: &'c mut Reader<'r>,
    record: &'r Record<'r>,
    host: &'c Host<'c>,
    root_name: &'r str,
    match_data: Vec<MatchData<'r>>,
    /// It is a `(combine …)`, whose code both tests and rewrites.
    is_combined: bool,
    matches: &'c [Clause<'r>],
    apply: &'c [Clause<'r>],
    obstacle: Option<Diagnostic>,
}

impl<'r> Compiler<'_, 'r> {
    fn applies_code(&self) -> bool {
        code(&self.apply[0]).is_some()
    }

    fn check_kinds(&mut self) -> Result<()> {
        let has_any_opcode = self.matches.iter().any(|it| matches!(it.kind, Kind::AnyOpcode(_)));
        let shapes =
            self.matches.iter().filter(|it| matches!(it.kind, Kind::Inst(_) | Kind::AnyOpcode(_)));
        if let Some(second) = shapes.clone().nth(1).filter(|_| has_any_opcode) {
            return Err(error(
                second.span,
                "wip_match_opcode must be the only instruction matched",
            ));
        }
        for clause in self.matches {
            if let Kind::ReplaceReg | Kind::EraseRoot = clause.kind {
                return Err(error(clause.span, "this can be used only in the apply"));
            }
        }
        for (name, span) in self.apply.iter().flat_map(|it| &it.flags.copied_from) {
            let is_call = |it: &Clause| {
                matches!(it.kind, Kind::Fragment(_)) && it.name.as_ref() == Some(name)
            };
            if self.matches.iter().any(is_call) {
                self.reader.beyond_llvm(*span, "flags that are copied from a fragment");
            }
        }
        for clause in self.apply {
            let problem = match clause.kind {
                Kind::AnyOpcode(_) | Kind::Fragment(_) | Kind::HasOneUse => {
                    "this can be used only in the match"
                }
                _ if code(clause).is_some() != self.applies_code() => {
                    "an apply cannot mix code and patterns"
                }
                Kind::Code(_) => continue,
                _ if has_any_opcode => "after wip_match_opcode, the apply must be code",
                _ if !self.match_data.is_empty() => "a rule with match data must apply code",
                _ => continue,
            };
            return Err(error(clause.span, problem));
        }
        Ok(())
    }

    fn alternatives(&mut self) -> Result<Vec<Alternative>> {
        let mut calls = Vec::new();
        for (index, clause) in self.matches.iter().enumerate() {
            if let Kind::Fragment(fragment) = clause.kind {
                calls.push(self.reader.call(fragment, clause, index)?);
            }
        }
        let count =
            calls.iter().fold(1, |count: usize, it| count.saturating_mul(it.alternatives.len()));
        let most =
            self.record.field("MaxPermutations").and_then(Value::as_int).filter(|&it| it > 0);
        let most = most.map_or(MOST_ALTERNATIVES, |most| MOST_ALTERNATIVES.min(most as usize));
        if count > most {
            let message = format!("this rule has {count} alternatives, past the limit of {most}");
            let help = format!("{{ let MaxPermutations = N; }} sets it, up to {MOST_ALTERNATIVES}");
            return Err(error(self.record.name_span, message).with_help(help).into());
        }
        let mut alternatives = Vec::with_capacity(count);
        for choice in 0..count {
            self.add_alternatives(&expand(self.matches, &calls, choice, count), &mut alternatives)?;
        }
        Ok(alternatives)
    }

    fn add_alternatives(
        &mut self,
        clauses: &[Expanded<'_, 'r>],
        into: &mut Vec<Alternative>,
    ) -> Result<()> {
        let root = self.root(clauses)?;
        let any_opcode = clauses.iter().find_map(|it| match &it.clause.kind {
            Kind::AnyOpcode(opcodes) => Some(opcodes),
            _ => None,
        });
        let (nodes, sources) = match any_opcode.map(|opcodes| opcodes.first()) {
            Some(None) => return Ok(()),
            Some(Some(&first)) => {
                (vec![tree::any_opcode(first, Some(self.root_name.into()))], vec![root])
            }
            None => tree::arrange(clauses, root)?,
        };
        let (mut guards, mut conditions) = (Vec::new(), Vec::new());
        self.guards(clauses, &nodes, &mut guards, &mut conditions)?;
        let action = match self.applies_code() {
            true => self.coded_action(&nodes, &conditions, &mut guards)?,
            false => {
                for &condition in &conditions {
                    match script(self.host, &nodes, &[], &[condition], &[]) {
                        Ok(script) => guards.push(Guard::Cxx(script)),
                        Err(why) => guards.extend(self.stand_in(*why).map(Guard::BuiltIn)),
                    }
                }
                let clauses: Vec<_> = sources.iter().map(|&index| clauses[index].clause).collect();
                let (root_name, applied_in_cxx) =
                    (self.root_name, self.record.is_a("AppliedInCxx"));
                let matched =
                    Matched { nodes: &nodes, clauses: &clauses, root_name, applied_in_cxx };
                Action::Build(self.reader.plan(self.apply, &matched)?)
            }
        };
        let matched_in_cxx = any_opcode.is_some() || self.record.is_a("MatchedInCxx");
        let first = Alternative { nodes, guards, action, matched_in_cxx };
        for &opcode in any_opcode.map_or(&[][..], |opcodes| &opcodes[1..]) {
            let nodes = vec![Node { opcode, ..first.nodes[0].clone() }];
            into.push(Alternative {
                nodes,
                guards: first.guards.clone(),
                action: first.action.clone(),
                matched_in_cxx,
            });
        }
        into.push(first);
        Ok(())
    }

    fn root(&self, clauses: &[Expanded]) -> Result<usize> {
        let name = self.root_name;
        let named = clauses.iter().position(|it| it.clause.name.as_deref() == Some(name));
        let root = named.or_else(|| clauses.iter().position(|it| it.clause.defines(name)));
        let is_instruction =
            |&root: &usize| matches!(clauses[root].clause.kind, Kind::Inst(_) | Kind::AnyOpcode(_));
        root.filter(is_instruction).ok_or_else(|| {
            let error = error(self.matches[0].span, format!("the match has no root ${name}"));
            error.with_help("the root names a matched instruction, or one of its results").into()
        })
    }

    /// Sorts the match's tests into those in C++ and the others.
    fn guards<'k>(
        &mut self,
        clauses: &'k [Expanded],
        nodes: &[Node],
        guards: &mut Vec<Guard>,
        conditions: &mut Vec<Code<'k>>,
    ) -> Result<()> {
        for Expanded { clause, .. } in clauses {
            if let Kind::HasOneUse = clause.kind {
                let name = clause.operands[0].name.as_deref().unwrap_or_default();
                let unknown = || error(clause.span, format!("the match has no ${}", written(name)));
                guards.push(Guard::OneUse(place_of(nodes, name).ok_or_else(unknown)?));
            }
            let Some(text) = code(clause) else { continue };
            self.check_names(text, nodes, clause.span)?;
            if let Some(name) = rust_name(text)
                && let Some(guard) = (self.host.guard)(name)
            {
                self.reader.beyond_llvm(clause.span, "a guard in Rust");
                guards.push(Guard::Rust(name.into(), guard));
            } else {
                conditions.push(Code { text, span: clause.span });
            }
        }
        Ok(())
    }

    fn coded_action(
        &mut self,
        nodes: &[Node],
        conditions: &[Code],
        guards: &mut Vec<Guard>,
    ) -> Result<Action> {
        let (host, mut applies) = (self.host, Vec::new());
        for clause in self.apply {
            let text = code(clause).unwrap_or_default();
            self.check_names(text, nodes, clause.span)?;
            applies.push(Code { text, span: clause.span });
        }
        let in_rust = |name: &str| Some(Action::Rust(name.into(), (host.rewrite)(name)?));
        let action = match rust_name(applies[0].text).and_then(in_rust) {
            Some(action) => action,
            None => {
                let tests = if self.is_combined { std::mem::take(&mut applies) } else { vec![] };
                let tests: Vec<_> = conditions.iter().copied().chain(tests).collect();
                match script(host, nodes, &self.match_data, &tests, &applies) {
                    Ok(script) => return Ok(Action::Cxx(script)),
                    Err(why) => self.stand_in(*why).map_or(Action::Unknown, Action::BuiltIn),
                }
            }
        };
        // What stands for the apply tests its own conditions, after those that can run alone.
        let uses_data = |it: &&Code| {
            self.match_data.iter().any(|data| it.text.contains(&*super::cxx::spelling(data.name)))
        };
        let alone = conditions.iter().filter(|it| !uses_data(it));
        guards.extend(alone.flat_map(|&it| script(host, nodes, &[], &[it], &[])).map(Guard::Cxx));
        Ok(action)
    }

    /// The built-in rule that code which cannot run stands for. Without one, the rule cannot run.
    fn stand_in(&mut self, why: Diagnostic) -> Option<&'static Rule> {
        let name = &self.record.name;
        let built_in = (self.host.built_in)(name);
        if built_in.is_some() {
            self.reader.note(self.record.name_span, || {
                let why = &why.message;
                format!("the code in {name} is not run: the built-in {name} stands for it ({why})")
            });
        } else if self.obstacle.is_none() {
            let message = format!("{name} cannot run: {}", why.message);
            let help = why.help.clone().unwrap_or("docs/cxx.md lists the C++ that runs".into());
            let span = why.span.unwrap_or((self.host.locate)("", self.record.name_span));
            self.obstacle = Some(why.with_message(message).with_help(help).at(span));
        }
        built_in
    }

    fn check_names(&self, code: &str, nodes: &[Node], span: Span) -> Result<()> {
        let mut names = code.split("${").skip(1).map(|part| part.split('}').next().unwrap_or(part));
        let is_known = |name| {
            place_of(nodes, name).is_some()
                || node_named(nodes, name).is_some()
                || self.match_data.iter().any(|data| data.name == name)
        };
        match names.find(|name| !is_known(name)) {
            Some(name) => Err(error(span, format!("the match has no ${}", written(name)))),
            None => Ok(()),
        }
    }
}

fn rust_name(code: &str) -> Option<&str> {
    code.trim().strip_prefix("rust::")
}

/// The match with each call replaced by one of its patterns. The first call varies slowest.
fn expand<'c, 'r>(
    matches: &'c [Clause<'r>],
    calls: &'c [Call<'r>],
    choice: usize,
    mut stride: usize,
) -> Vec<Expanded<'c, 'r>> {
    let own = matches.iter().filter(|it| !matches!(it.kind, Kind::Fragment(_)));
    let mut clauses: Vec<_> =
        own.map(|clause| Expanded { clause, call: None, is_exposed: true }).collect();
    for (index, Call { alternatives, root, is_open }) in calls.iter().enumerate() {
        stride /= alternatives.len();
        for clause in &alternatives[choice / stride % alternatives.len()] {
            let is_exposed = root.as_ref().is_some_and(|root| clause.defines(root));
            clauses.push(Expanded { clause, call: (!is_open).then_some(index), is_exposed });
        }
    }
    clauses
}
