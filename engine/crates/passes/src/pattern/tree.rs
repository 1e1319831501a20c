//! Arranging the instructions of a match into a tree, from the root through its operands.

use gisel_mir::diag::Span;
use gisel_mir::limits::NESTING;
use gisel_mir::mir::{Name, Opcode};

use super::clause::{Argument, Clause, Kind, Type};
use super::fragment::written;
use super::rule::{Node, OperandTest, Place, UNLIMITED, place_of};
use super::tablegen::{Result, error};

pub const NOT_VARIADIC: &str = "this instruction has a fixed number of operands";

/// A clause of a match once fragments are expanded.
#[derive(Clone, Copy)]
pub struct Expanded<'c, 'r> {
    pub clause: &'c Clause<'r>,
    /// The call that it came from, unless that fragment is open.
    pub call: Option<usize>,
    /// Whether the rule itself can refer to its result.
    pub is_exposed: bool,
}

/// The nodes, and for each the index of its clause.
pub fn arrange(clauses: &[Expanded], root: usize) -> Result<(Vec<Node>, Vec<usize>)> {
    let mut tree = Tree { clauses, nodes: Vec::new(), sources: Vec::new() };
    tree.check_definitions()?;
    tree.add(root)?;
    let is_left_out = |&(index, it): &(usize, &Expanded)| {
        matches!(it.clause.kind, Kind::Inst(_)) && !tree.sources.contains(&index)
    };
    if let Some((_, unreached)) = clauses.iter().enumerate().find(is_left_out) {
        let error = error(unreached.clause.span, "this instruction does not feed the root");
        return Err(error.with_help("a match follows operands from the root, never users").into());
    }
    Ok((tree.nodes, tree.sources))
}

pub fn any_opcode(opcode: Opcode, name: Option<Name>) -> Node {
    let (required, forbidden, operands) = Default::default();
    Node { opcode, name, required, forbidden, operands, arity: (0, UNLIMITED) }
}

struct Tree<'t, 'c, 'r> {
    clauses: &'t [Expanded<'c, 'r>],
    nodes: Vec<Node>,
    sources: Vec<usize>,
}

impl Tree<'_, '_, '_> {
    fn check_definitions(&self) -> Result<()> {
        let mut defined = Vec::new();
        for Expanded { clause, .. } in self.clauses {
            for Argument { name, span, .. } in &clause.operands[..clause.result_count()] {
                if let Some(name) = name.as_deref().filter(|_| defined.contains(&name)) {
                    return Err(error(
                        *span,
                        format!("the match defines ${} twice", written(name)),
                    ));
                }
                defined.push(name);
            }
        }
        Ok(())
    }

    fn add(&mut self, source: usize) -> Result<()> {
        let Expanded { clause, call, .. } = self.clauses[source];
        let Kind::Inst(opcode) = clause.kind else { return Ok(()) };
        if let Some((_, span)) = clause.flags.copied_from.first() {
            return Err(error(*span, "flags can be copied only in the apply"));
        }
        if self.nodes.len() >= NESTING {
            return Err(error(
                clause.span,
                format!("a match has a limit of {NESTING} instructions"),
            ));
        }
        let (node, count) = (self.nodes.len(), clause.operands.len());
        self.sources.push(source);
        self.nodes.push(Node {
            required: clause.flags.set,
            forbidden: clause.flags.cleared,
            arity: (count, if opcode.is_variadic() { count } else { UNLIMITED }),
            operands: Vec::with_capacity(count),
            ..any_opcode(opcode, clause.name.clone())
        });
        for (position, argument) in clause.operands.iter().enumerate() {
            let place = Place { node, operand: position };
            let test = self.operand(clause, argument, place)?;
            let same_as = test.same_as;
            self.nodes[node].operands.push(test);
            let name = argument.name.as_deref().filter(|_| position >= clause.result_count());
            let is_visible = |it: &Expanded| it.call == call || (call.is_none() && it.is_exposed);
            let defines = |it: &Expanded| name.is_some_and(|name| it.clause.defines(name));
            if let Some(def) = self.clauses.iter().position(|it| defines(it) && is_visible(it)) {
                check_nesting(argument, same_as)?;
                self.nodes[node].operands[position].def = Some(self.nodes.len());
                self.add(def)?;
            }
        }
        Ok(())
    }

    fn operand(&mut self, clause: &Clause, argument: &Argument, at: Place) -> Result<OperandTest> {
        let Argument { name, literal, span, .. } = argument.clone();
        let same_as = name.as_deref().and_then(|name| place_of(&self.nodes, name));
        let mut test = OperandTest { name, same_as, literal, ..OperandTest::default() };
        match self.declared_type(argument)? {
            None => {}
            Some(Type::Fixed(ty)) => test.ty = same_as.is_none().then_some(ty),
            Some(Type::Of(_)) => return Err(error(span, "GITypeOf can be used only in the apply")),
            Some(Type::Variadic(least, most)) => {
                check_variadic(clause, at.operand, same_as, span)?;
                let in_all = |count: usize| at.operand.saturating_add(count).min(UNLIMITED);
                self.nodes[at.node].arity = (in_all(least), in_all(most));
                test.is_variadic = true;
            }
        }
        Ok(test)
    }

    /// A type written on any mention of a name holds for all of them.
    fn declared_type(&self, argument: &Argument) -> Result<Option<Type>> {
        let mentions = self.clauses.iter().flat_map(|it| &it.clause.operands);
        let mut typed = mentions.filter(|it| it.ty.is_some() && it.name == argument.name);
        let (Some(name), Some(first)) = (&argument.name, typed.next()) else {
            return Ok(argument.ty.clone());
        };
        match typed.find(|it| it.ty != first.ty) {
            Some(other) => Err(error(other.span, format!("${} has two types", written(name)))),
            None => Ok(first.ty.clone()),
        }
    }
}

fn check_nesting(argument: &Argument, same_as: Option<Place>) -> Result<()> {
    let name = written(argument.name.as_deref().unwrap_or_default());
    if argument.literal.is_some() {
        let message = format!("${name} is a literal, so no instruction can define it");
        return Err(error(argument.span, message));
    }
    if same_as.is_some() {
        let message = format!("${name} is defined in the match, so it can be read there only once");
        let help = "use a second name, and compare the two registers in a guard";
        return Err(error(argument.span, message).with_help(help).into());
    }
    Ok(())
}

fn check_variadic(
    clause: &Clause,
    position: usize,
    same_as: Option<Place>,
    span: Span,
) -> Result<()> {
    let problem = match () {
        () if !matches!(clause.kind, Kind::Inst(opcode) if opcode.is_variadic()) => NOT_VARIADIC,
        () if position < clause.result_count() => "a result cannot be variadic",
        () if position + 1 < clause.operands.len() => "only the last operand can be variadic",
        () if same_as.is_some() => "a variadic operand can appear only once in the match",
        () => return Ok(()),
    };
    Err(error(span, problem))
}
