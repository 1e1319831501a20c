//! `GICombinePatFrag`: checking a fragment, and putting its patterns in the place of a call.

use gisel_mir::diag::Span;
use gisel_mir::mir::Name;
use smol_str::format_smolstr;

use super::clause::{Argument, Clause, Kind, Reader, Type};
use super::tablegen::{Arg, Record, Result, Value, error};

/// A call of a fragment, ready to be expanded.
pub struct Call<'r> {
    /// Each pattern of the fragment, in the caller's names.
    pub alternatives: Vec<Vec<Clause<'r>>>,
    /// The caller's name for the fragment's root, if it has one.
    pub root: Option<Name>,
    /// Whether the caller may go on to match what defines the fragment's operands. Only gisel's
    /// own fragments allow that.
    pub is_open: bool,
}

struct Parameter<'r> {
    name: &'r str,
    kind: ParameterKind,
    is_result: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ParameterKind {
    Root,
    Operand,
    Immediate,
}

impl<'r> Reader<'r> {
    /// `index` keeps the local names of two calls apart.
    pub fn call(
        &mut self,
        fragment: &'r Record<'r>,
        call: &Clause,
        index: usize,
    ) -> Result<Call<'r>> {
        let parameters = self.parameters(fragment)?;
        check_arguments(&parameters, call)?;
        let root = parameters.iter().position(|it| it.kind == ParameterKind::Root);
        let root = root.and_then(|root| call.operands[root].name.clone());
        let mut alternatives = Vec::new();
        for pattern in fragment.field("Alternatives").and_then(Value::as_list).unwrap_or_default() {
            let dag = pattern.as_dag();
            let dag =
                dag.ok_or_else(|| self.unexpected("(pattern …)", pattern, fragment.name_span))?;
            let mut clauses = self.list(dag, "pattern")?;
            check_pattern(&parameters, &clauses, dag.operator.span)?;
            for clause in &mut clauses {
                rename(clause, &parameters, &call.operands, index);
                let is_root = root.as_ref().is_some_and(|root| clause.defines(root));
                if is_root && call.name.is_some() {
                    clause.name = call.name.clone();
                }
            }
            alternatives.push(clauses);
        }
        if alternatives.is_empty() {
            return Err(error(fragment.name_span, "this fragment has no (pattern …)"));
        }
        let is_open = fragment.is_a("OpenFragment");
        if is_open {
            self.beyond_llvm(call.span, "this fragment, which is gisel's own");
        }
        Ok(Call { alternatives, root, is_open })
    }

    fn parameters(&self, fragment: &'r Record<'r>) -> Result<Vec<Parameter<'r>>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        for (field, operator) in [("OutOperands", "outs"), ("InOperands", "ins")] {
            let dag = fragment.field(field).and_then(Value::as_dag);
            let Some(dag) = dag.filter(|dag| self.operator(dag) == operator) else {
                return Err(error(fragment.name_span, format!("a fragment needs ({operator} …)")));
            };
            let is_result = operator == "outs";
            for &Arg { ref value, name, span } in &dag.args {
                let name = name.ok_or_else(|| error(span, "this parameter needs a $name"))?;
                let kind = match (self.records.name(value), is_result) {
                    (Some("root"), true) => ParameterKind::Root,
                    (Some("gi_imm"), false) => ParameterKind::Immediate,
                    (Some("gi_mo"), _) => ParameterKind::Operand,
                    _ if matches!(value, Value::Unset) => ParameterKind::Operand,
                    (_, true) => return Err(self.unexpected("root or gi_mo", value, span)),
                    (_, false) => return Err(self.unexpected("gi_imm or gi_mo", value, span)),
                };
                if parameters.iter().any(|earlier| earlier.name == name) {
                    return Err(error(span, format!("two parameters are named ${name}")));
                }
                parameters.push(Parameter { name, kind, is_result });
            }
            let roots = parameters.iter().filter(|it| it.kind == ParameterKind::Root).count();
            if is_result && !parameters.is_empty() && roots != 1 {
                return Err(error(dag.operator.span, "exactly one of the outs must be the root"));
            }
        }
        Ok(parameters)
    }
}

fn check_arguments(parameters: &[Parameter], call: &Clause) -> Result<()> {
    let (wanted, given) = (parameters.len(), call.operands.len());
    if wanted != given {
        let message = format!("this fragment takes {wanted} operands, and the call has {given}");
        return Err(error(call.span, message));
    }
    for (parameter, argument) in parameters.iter().zip(&call.operands) {
        let wanted = match (parameter.kind, &argument.name, argument.literal) {
            (ParameterKind::Immediate, None, Some(_)) => continue,
            (ParameterKind::Immediate, ..) => "a number with no name",
            (_, Some(_), _) => continue,
            _ => "a $name",
        };
        return Err(error(argument.span, format!("${} must be given {wanted}", parameter.name)));
    }
    Ok(())
}

fn check_pattern(parameters: &[Parameter], clauses: &[Clause], span: Span) -> Result<()> {
    for clause in clauses {
        if !matches!(clause.kind, Kind::Inst(_) | Kind::Code(_) | Kind::HasOneUse) {
            return Err(error(clause.span, "a fragment can hold only instructions and code"));
        }
        let is_special = |it: &&Argument| matches!(it.ty, Some(Type::Of(_) | Type::Variadic(..)));
        if let Some(operand) = clause.operands.iter().find(is_special) {
            return Err(error(operand.span, "a fragment cannot use GITypeOf or GIVariadic"));
        }
    }
    for &Parameter { name, is_result, .. } in parameters {
        match (clauses.iter().find(|clause| clause.defines(name)), is_result) {
            (None, true) => return Err(error(span, format!("this pattern must define ${name}"))),
            (Some(clause), false) => {
                return Err(error(
                    clause.span,
                    format!("${name} is an input, so it cannot be defined"),
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

fn rename(clause: &mut Clause, parameters: &[Parameter], arguments: &[Argument], call: usize) {
    let argument = |name: &str| Some(&arguments[parameters.iter().position(|it| it.name == name)?]);
    let local = |name: &str| format_smolstr!("{name}.{call}");
    for operand in &mut clause.operands {
        let Some(name) = &operand.name else { continue };
        match argument(name) {
            None => operand.name = Some(local(name)),
            Some(given) => {
                operand.name = given.name.clone();
                operand.literal = given.literal.or(operand.literal);
                operand.ty = given.ty.clone().or(operand.ty.take());
            }
        }
    }
    clause.name = clause.name.as_deref().map(local);
    if let Kind::Code(code) = &mut clause.kind {
        let mut parts = code.split("${");
        let mut renamed = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once('}').unwrap_or((part, ""));
            renamed += &match argument(name) {
                Some(Argument { name: Some(name), .. }) => format!("${{{name}}}{rest}"),
                Some(Argument { literal, .. }) => format!("{}{rest}", literal.unwrap_or_default()),
                None => format!("${{{}}}{rest}", local(name)),
            };
        }
        *code = renamed.into();
    }
}

/// A name as the user wrote it, without what [`Reader::call`] adds to a local one.
pub fn written(name: &str) -> &str {
    name.split_once('.').map_or(name, |(written, _)| written)
}
