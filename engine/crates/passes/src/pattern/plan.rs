//! Turning the clauses of an apply into a plan, with the types that they leave unsaid.

use gisel_mir::diag::Span;
use gisel_mir::limits::NESTING;
use gisel_mir::mir::{Name, Opcode};

use super::clause::{Argument, Clause, Kind, Reader, Type};
use super::rule::*;
use super::tablegen::{Result, error};
use super::tree::NOT_VARIADIC;

/// What an apply is checked against.
pub struct Matched<'m, 'r> {
    pub nodes: &'m [Node],
    /// The clause of each node.
    pub clauses: &'m [&'m Clause<'r>],
    /// The name in `(defs root:$name)`.
    pub root_name: &'m str,
    pub applied_in_cxx: bool,
}

impl Reader<'_> {
    pub fn plan(&mut self, apply: &[Clause], matched: &Matched) -> Result<Plan> {
        let plan = Plan { applied_in_cxx: matched.applied_in_cxx, ..Plan::default() };
        let (done, temporaries) = Default::default();
        let mut planner = Planner { reader: self, apply, matched, plan, done, temporaries };
        planner.check_definitions()?;
        planner.add_roots()?;
        match (0..apply.len()).find(|index| !planner.done.contains(index)) {
            Some(unused) => Err(error(apply[unused].span, "nothing in the apply uses this")),
            None => Ok(planner.plan),
        }
    }
}

struct Planner<'p, 'a, 'r> {
    reader: &'p mut Reader<'a>,
    apply: &'p [Clause<'r>],
    matched: &'p Matched<'p, 'r>,
    plan: Plan,
    /// The clauses that are in the plan, or on their way into it.
    done: Vec<usize>,
    temporaries: Vec<Name>,
}

impl Planner<'_, '_, '_> {
    fn check_definitions(&self) -> Result<()> {
        if let Some(extra) = self.apply.get(NESTING) {
            return Err(error(
                extra.span,
                format!("an apply has a limit of {NESTING} instructions"),
            ));
        }
        let mut defined = Vec::new();
        let results = self.apply.iter().flat_map(|it| &it.operands[..it.result_count()]);
        for Argument { name, span, .. } in results {
            let name = name.as_deref().unwrap_or_default();
            let is_matched = place_of(self.matched.nodes, name).is_some();
            let problem = match () {
                () if defined.contains(&name) => "is defined twice in the apply",
                () if is_matched && !self.root().defines(name) => {
                    "is not a result of the root, so the apply cannot define it"
                }
                () => "",
            };
            if !problem.is_empty() {
                return Err(error(*span, format!("${name} {problem}")));
            }
            defined.push(name);
        }
        Ok(())
    }

    fn root(&self) -> &Clause<'_> {
        self.matched.clauses[0]
    }

    fn add_roots(&mut self) -> Result<()> {
        let (root, root_name) = (self.matched.clauses[0], self.matched.root_name);
        let results = &root.operands[..root.result_count()];
        if let Some(erase) = self.apply.iter().find(|it| matches!(it.kind, Kind::EraseRoot)) {
            self.done.push(0);
            return match () {
                () if self.apply.len() > 1 => Err(error(erase.span, "GIEraseRoot must be alone")),
                () if results.is_empty() => Ok(()),
                () => Err(error(erase.span, "GIEraseRoot needs a root that has no results")),
            };
        }
        let named = self.apply.iter().position(|it| it.name.as_deref() == Some(root_name));
        let span = self.apply[0].span;
        if results.is_empty() {
            let message = format!("the root has no results, so name its replacement :${root_name}");
            return self.add(named.ok_or_else(|| error(span, message))?);
        }
        for result in results {
            let name = result.name.as_deref().unwrap_or_default();
            let missing = || error(span, format!("the apply must define ${name}, as the root did"));
            self.add(self.definition(name).ok_or_else(missing)?)?;
        }
        let is_root =
            |clause: &Clause| results.iter().flat_map(|it| &it.name).any(|it| clause.defines(it));
        match named.map(|index| &self.apply[index]).filter(|clause| !is_root(clause)) {
            Some(clause) => {
                Err(error(clause.span, format!("${root_name} defines no result of the root")))
            }
            None => Ok(()),
        }
    }

    fn definition(&self, name: &str) -> Option<usize> {
        self.apply.iter().position(|clause| clause.defines(name))
    }

    /// Adds a clause after those that it reads.
    fn add(&mut self, index: usize) -> Result<()> {
        if self.done.contains(&index) {
            return Ok(());
        }
        self.done.push(index);
        let clause = &self.apply[index];
        let count = clause.result_count();
        for name in clause.operands[count..].iter().flat_map(|it| &it.name) {
            self.definition(name).map(|def| self.add(def)).transpose()?;
        }
        let sources = (count..clause.operands.len()).map(|position| self.source(clause, position));
        let operands: Vec<Value> = sources.collect::<Result<_>>()?;
        let step = match clause.kind {
            Kind::Inst(opcode) => {
                let results = clause.operands[..count].iter().map(|result| self.result(result));
                let results = results.collect::<Result<_>>()?;
                PlanStep::Build { opcode, results, operands, flags: self.flags(clause)? }
            }
            Kind::ReplaceReg => {
                let old = &clause.operands[0];
                let old = self.matched(old.name.as_deref().unwrap_or_default(), old.span)?;
                PlanStep::Replace { old, new: operands[0] }
            }
            _ => return Err(error(clause.span, "this can be used only in the match")),
        };
        self.plan.steps.push(step);
        Ok(())
    }

    fn result(&mut self, result: &Argument) -> Result<Value> {
        let name = result.name.clone().unwrap_or_default();
        self.declared_type(&name)?;
        if result.literal.is_some() || matches!(result.ty, Some(Type::Variadic(..))) {
            return Err(error(result.span, "a result must be one register"));
        }
        if let Some(place) = place_of(self.matched.nodes, &name) {
            return Ok(Value::Matched(place));
        }
        let Some(ty) = self.type_of(&name)? else {
            let error =
                error(result.span, format!("the type of the new register ${name} is not known"));
            return Err(error
                .with_help(format!("write i32:${name} or GITypeOf<\"$x\">:${name}"))
                .into());
        };
        self.plan.temporaries.push(ty);
        self.temporaries.push(name);
        Ok(Value::Temporary(self.temporaries.len() - 1))
    }

    fn source(&self, clause: &Clause, position: usize) -> Result<Value> {
        let argument = &clause.operands[position];
        let Some(name) = &argument.name else { return self.literal(clause, position) };
        self.declared_type(name)?;
        if argument.literal.is_some() {
            return Err(error(argument.span, "a literal in the apply cannot have a name"));
        }
        if let Some(index) = self.temporaries.iter().position(|it| it == name) {
            return Ok(Value::Temporary(index));
        }
        let place = self.matched(name, argument.span)?;
        let is_variadic = self.matched.nodes[place.node].operands[place.operand].is_variadic;
        let takes_many = matches!(clause.kind, Kind::Inst(opcode) if opcode.is_variadic());
        match (is_variadic, &argument.ty) {
            (true, _) if takes_many => Ok(Value::Remaining(place)),
            (true, _) => Err(error(argument.span, NOT_VARIADIC)),
            (false, Some(Type::Variadic(..))) => {
                Err(error(argument.span, format!("${name} is not variadic in the match")))
            }
            (false, _) => Ok(Value::Matched(place)),
        }
    }

    fn matched(&self, name: &str, span: Span) -> Result<Place> {
        place_of(self.matched.nodes, name).ok_or_else(|| {
            let operands = self.matched.nodes.iter().flat_map(|node| &node.operands);
            let error = error(span, format!("${name} is neither matched nor built before this"));
            error.suggesting(name, operands.flat_map(|it| it.name.as_deref())).into()
        })
    }

    fn literal(&self, clause: &Clause, position: usize) -> Result<Value> {
        let Argument { literal, ty, span, .. } = &clause.operands[position];
        let value = literal.unwrap_or_default();
        let is_own_value = match clause.kind {
            Kind::Inst(Opcode::Constant) => true,
            Kind::Inst(Opcode::Fconstant) => self.matched.applied_in_cxx,
            _ => false,
        };
        let ty = match ty {
            Some(ty) => Some(self.resolve(ty, *span)?),
            None if is_own_value && self.matched.applied_in_cxx => self.type_like(clause, 0)?,
            None => self.type_like(clause, position)?,
        };
        match ty {
            Some(ty) if is_own_value => Ok(Value::Literal(ty, value)),
            Some(ty) => Ok(Value::Constant(ty, value)),
            None if is_own_value => {
                let error = error(*span, "the value of a G_CONSTANT needs a type");
                Err(error
                    .with_help(format!("write (i32 {value}) or (GITypeOf<\"$x\"> {value})"))
                    .into())
            }
            None => Ok(Value::Immediate(value)),
        }
    }

    fn flags(&mut self, clause: &Clause) -> Result<FlagRecipe> {
        let mut recipe = FlagRecipe {
            set: clause.flags.set,
            cleared: clause.flags.cleared,
            copied_from: vec![],
        };
        for (name, span) in &clause.flags.copied_from {
            recipe.copied_from.push(match node_named(self.matched.nodes, name) {
                Some(node) => node,
                None if name == self.matched.root_name => {
                    let what = format!("this unless the root instruction is named, as (…):${name}");
                    self.reader.beyond_llvm(*span, &what);
                    0
                }
                None => {
                    let error = error(*span, format!("no matched instruction is named ${name}"));
                    return Err(error.with_help(format!("name one by writing (…):${name}")).into());
                }
            });
        }
        Ok(recipe)
    }
}

/// Types. Operands that an opcode gives the same type pass theirs on to each other.
impl Planner<'_, '_, '_> {
    fn clauses(&self) -> impl Iterator<Item = &Clause<'_>> {
        self.matched.clauses.iter().copied().chain(self.apply)
    }

    fn type_like(&self, clause: &Clause, position: usize) -> Result<Option<TypeOf>> {
        peers(clause, position).next().map_or(Ok(None), |peer| self.type_of(peer))
    }

    fn type_of(&self, name: &str) -> Result<Option<TypeOf>> {
        let mut class = vec![name];
        let mut visited = 0;
        while let Some(&member) = class.get(visited) {
            visited += 1;
            if let Some(ty) = self.declared_type(member)? {
                return Ok(Some(ty));
            }
            for clause in self.clauses() {
                let names = clause.operands.iter().map(|it| it.name.as_deref()).enumerate();
                for (position, _) in names.filter(|&(_, name)| name == Some(member)) {
                    for peer in peers(clause, position) {
                        if !class.contains(&peer) {
                            class.push(peer);
                        }
                    }
                }
            }
        }
        let places = class.iter().filter_map(|name| place_of(self.matched.nodes, name));
        let place = places.min_by_key(|place| (place.node, place.operand));
        Ok(place.map(TypeOf::Operand))
    }

    fn declared_type(&self, name: &str) -> Result<Option<TypeOf>> {
        let mentions = self.clauses().flat_map(|clause| &clause.operands);
        let mut typed = mentions.filter(|it| it.ty.is_some() && it.name.as_deref() == Some(name));
        let Some(first) = typed.next() else { return Ok(None) };
        if let Some(other) = typed.find(|it| it.ty != first.ty) {
            return Err(error(other.span, format!("${name} has two types")));
        }
        match &first.ty {
            Some(Type::Of(_)) if place_of(self.matched.nodes, name).is_some() => Err(error(
                first.span,
                format!("${name} is matched, so GITypeOf cannot give it a type"),
            )),
            None | Some(Type::Variadic(..)) => Ok(None),
            Some(ty) => self.resolve(ty, first.span).map(Some),
        }
    }

    fn resolve(&self, ty: &Type, span: Span) -> Result<TypeOf> {
        let place = match ty {
            &Type::Fixed(ty) => return Ok(TypeOf::Fixed(ty)),
            Type::Of(name) => Some(self.matched(name, span)?),
            Type::Variadic(..) => None,
        };
        let is_single = |it: &Place| !self.matched.nodes[it.node].operands[it.operand].is_variadic;
        let place = place.filter(is_single);
        place.map(TypeOf::Operand).ok_or_else(|| error(span, "a variadic operand has no one type"))
    }
}

/// The names in `clause` that must have the type of the operand at `position`.
fn peers<'c>(clause: &'c Clause, position: usize) -> impl Iterator<Item = &'c str> {
    let shared = clause.slot(position).type_index();
    let shares = move |other| match clause.kind {
        Kind::ReplaceReg => true,
        _ => shared.is_some() && clause.slot(other).type_index() == shared,
    };
    let operands = clause.operands.iter().enumerate();
    operands.filter(move |&(other, _)| shares(other)).filter_map(|(_, it)| it.name.as_deref())
}
