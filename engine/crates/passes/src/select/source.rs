//! The half of a `Pat` that says what to match.

use std::sync::Arc;

use gisel_mir::diag::Span;
use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{AtomicOrdering, Flags, Predicate, Slot, Traits, Ty};

use super::pattern::{Complex, Condition, Immediate, Node, Operation, Shape};
use super::read::{
    MOST_PARTS, Reader, Scope, int, kind, list, miscounted, text, value, value_type,
};
use crate::pattern::tablegen::{Arg, Dag, Record, Result, Value, error};

/// How many operand orders and fragment choices one pattern may come to.
const MOST_VARIANTS: usize = 256;

/// A generic opcode by its own name, or by SelectionDAG's.
pub fn opcode_named(name: &str) -> Option<Opcode> {
    if name.starts_with("G_") {
        return Opcode::named(name);
    }
    Some(match name {
        "srl" => Lshr,
        "sra" => Ashr,
        "mulhs" => Smulh,
        "mulhu" => Umulh,
        "bitconvert" => Bitcast,
        "fpextend" => Fpext,
        "fpround" => Fptrunc,
        "fp_to_sint" => Fptosi,
        "fp_to_uint" => Fptoui,
        "sint_to_fp" => Sitofp,
        "uint_to_fp" => Uitofp,
        "vector_extract" | "extractelt" => ExtractVectorElt,
        "vector_insert" | "insertelt" => InsertVectorElt,
        "undef" => ImplicitDef,
        _ if name.bytes().any(|it| it.is_ascii_uppercase()) => return None,
        _ => Opcode::named(&format!("G_{}", name.to_ascii_uppercase()))?,
    })
}

impl<'a> Reader<'a> {
    /// One for each choice among its fragments and operand orders. There is at least one.
    pub fn roots(&mut self, source: &Arg<'a>) -> Result<Vec<Node>> {
        let as_root = |node: Node| match node.shape {
            Shape::Operation(_) => Ok(node),
            Shape::Immediate(_) | Shape::Literal(_) => {
                let value = Node { ty: None, class: None, ..node.clone() };
                let shape = Shape::Operation(Box::new(operation(Constant, vec![value])));
                Ok(Node { slot: None, shape, ..node })
            }
            _ => Err(error(source.span, "a pattern must start with an operation or a constant")),
        };
        let mut fuel = MOST_PARTS;
        count_names(source, &mut self.mentions, &mut fuel);
        let roots = self.nodes(source, &Scope::default())?;
        if roots.is_empty() {
            return Err(error(source.span, "this pattern has a fragment with no choices"));
        }
        roots.into_iter().map(as_root).collect()
    }

    fn nodes(&mut self, arg: &Arg<'a>, scope: &Scope<'_, 'a>) -> Result<Vec<Node>> {
        self.count_part(arg.span)?;
        let mut nodes = match (&arg.value, scope.argument(arg.name)) {
            (Value::Dag(dag), _) => self.application(dag, arg.span, scope)?,
            (_, Some((argument, outer))) => return self.nodes(argument, outer),
            (_, None) => vec![self.leaf(arg)?],
        };
        if let Some(name) = arg.name {
            let slot = self.names.iter().position(|it| it == name).unwrap_or_else(|| {
                self.names.push(name.into());
                self.names.len() - 1
            });
            nodes.iter_mut().for_each(|node| node.slot = Some(slot));
        }
        Ok(nodes)
    }

    fn leaf(&self, Arg { value: leaf, span, .. }: &Arg<'a>) -> Result<Node> {
        let of_shape = |shape| Node { shape, ..Node::default() };
        let unexpected = || self.expected("a register class, a type or a constant", leaf, *span);
        let record = match leaf {
            Value::Int(value) => return Ok(of_shape(Shape::Literal(*value))),
            Value::Unset => return Ok(Node::default()),
            Value::Symbol(word) if word == "node" => return Ok(Node::default()),
            Value::Symbol(word) if word == "undef" => {
                return Ok(of_shape(Shape::Operation(Box::new(operation(ImplicitDef, vec![])))));
            }
            _ => self.records.record(leaf).ok_or_else(unexpected)?,
        };
        if record.is_a("ValueType") {
            let class = Some(self.class(value(record, "reg"), *span)?);
            Ok(Node { ty: Some(value_type(record)), class, ..Node::default() })
        } else if record.is_a("RegisterClass") {
            let class = self.class(leaf, *span)?;
            let is_typed = text(record, "Kind") != "s";
            let ty = is_typed.then(|| Ty::of_kind(kind(record), class.bits()));
            let zero = self.records.record(value(record, "Zero"));
            let shape =
                zero.map_or(Shape::Any, |it| Shape::OrZero(text(it, "RegisterName").into()));
            Ok(Node { slot: None, ty, class: Some(class), shape })
        } else if record.is_a("Immediate") {
            let hook_name = text(record, "Hook");
            let hook = || hook(self.hooks.map(|it| it.immediates), |_, _| None, record, *span);
            Ok(of_shape(Shape::Immediate(Arc::new(Immediate {
                noun: text(record, "Noun").into(),
                range: record.is_a("ImmRange").then(|| int(record, "Low")..=int(record, "High")),
                hook_name: hook_name.into(),
                hook: (!hook_name.is_empty()).then(hook).transpose()?,
            }))))
        } else if record.is_a("ComplexPattern") {
            Ok(of_shape(Shape::Complex(Arc::new(Complex {
                noun: text(record, "Noun").into(),
                hook_name: text(record, "Hook").into(),
                hook: hook(self.hooks.map(|it| it.operands), |_, _, _| None, record, *span)?,
                count: int(record, "Count").clamp(0, 16) as usize,
                complexity: int(record, "Complexity").clamp(-1000, 1000),
            }))))
        } else {
            Err(unexpected())
        }
    }

    fn application(
        &mut self,
        dag: &Dag<'a>,
        span: Span,
        scope: &Scope<'_, 'a>,
    ) -> Result<Vec<Node>> {
        let operator = &dag.operator.value;
        if let (Some(ty), [inner]) = (self.record(operator, "ValueType"), &dag.args[..]) {
            let mut nodes = self.nodes(inner, scope)?;
            nodes.iter_mut().for_each(|node| node.ty = Some(value_type(ty)));
            return Ok(nodes);
        }
        let nodes = match self.record(operator, "PatFrags") {
            Some(fragment) => self.fragment(fragment, dag, span, scope)?,
            None => self.operations(dag, span, scope)?,
        };
        check_count(nodes.len(), span).map(|()| nodes)
    }

    fn fragment(
        &mut self,
        fragment: &'a Record<'a>,
        dag: &Dag<'a>,
        span: Span,
        scope: &Scope<'_, 'a>,
    ) -> Result<Vec<Node>> {
        let (inner, mut nodes) = (self.enter(fragment, &dag.args, scope, span)?, Vec::new());
        for choice in list(fragment, "Fragments") {
            nodes.extend(self.nodes(&Arg { value: choice.clone(), name: None, span }, &inner)?);
        }
        for node in &mut nodes {
            if let Shape::Operation(operation) = &mut node.shape {
                operation.has_one_use |= int(fragment, "HasOneUse") != 0;
            }
        }
        Ok(nodes)
    }

    fn operations(
        &mut self,
        dag: &Dag<'a>,
        span: Span,
        scope: &Scope<'_, 'a>,
    ) -> Result<Vec<Node>> {
        let (model, commutes) = self.operator(&dag.operator.value, span)?;
        let is_operand = |slot: &&Slot| **slot != Slot::Pred;
        let wanted = model.opcode.info().operands.iter().filter(is_operand).count();
        if !model.opcode.is_variadic() && wanted != dag.args.len() {
            return Err(miscounted(model.opcode.name(), wanted, dag.args.len(), span));
        }
        let mut lists: Vec<Vec<Node>> = vec![Vec::new()];
        for arg in &dag.args {
            let mut choices = self.nodes(arg, scope)?;
            check_count(lists.len() * choices.len(), span)?;
            if let ([list], 1) = (&mut lists[..], choices.len()) {
                list.append(&mut choices);
                continue;
            }
            let extended =
                |list: &Vec<Node>, choice: &Node| [list, std::slice::from_ref(choice)].concat();
            lists =
                lists.iter().flat_map(|list| choices.iter().map(|it| extended(list, it))).collect();
        }
        if commutes {
            lists.extend(lists.iter().filter_map(|list| self.swapped(list)).collect::<Vec<_>>());
        }
        let node = |operands| Node {
            shape: Shape::Operation(Box::new(Operation { operands, ..model.clone() })),
            ..Node::default()
        };
        Ok(lists.into_iter().map(node).collect())
    }

    /// The other order of the first two operands, where that matches something more.
    fn swapped(&self, operands: &[Node]) -> Option<Vec<Node>> {
        let [left, right, rest @ ..] = operands else { return None };
        let mut has_repeat = false;
        let is_repeated =
            |slot: usize| self.mentions.iter().filter(|&&it| it == self.names[slot]).count() > 1;
        for side in [left, right] {
            side.visit(&mut |node| has_repeat |= node.slot.is_some_and(is_repeated));
        }
        let adds_nothing = right.is_constant() || left.is_like(right) && !has_repeat;
        (!adds_nothing).then(|| [&[right.clone(), left.clone()], rest].concat())
    }

    /// An operation without its operands, and whether the first two of them commute.
    fn operator(&self, operator: &Value<'a>, span: Span) -> Result<(Operation, bool)> {
        let unexpected = || self.expected("an operation", operator, span);
        let opcode = |value: &Value| match value {
            Value::Symbol(name) => opcode_named(name).ok_or_else(unexpected),
            _ => Err(unexpected()),
        };
        let intrinsic = |name: String, bytes| Operation {
            condition: Condition::Intrinsic(name.into(), bytes),
            ..operation(Intrinsic, vec![])
        };
        if let Some(name) = self.records.name(operator).and_then(|it| it.strip_prefix("int_")) {
            return Ok((intrinsic(format!("llvm.{}", name.replace('_', ".")), 0), false));
        }
        if let Some(record) = self.record(operator, "Intrinsic") {
            let name = format!("llvm.{}", text(record, "IntrinsicName"));
            return Ok((intrinsic(name, bytes(record)), int(record, "Commutes") != 0));
        }
        let Some(record) = self.record(operator, "SDNode") else {
            let opcode = opcode(operator)?;
            let commutes =
                opcode.has(Traits::COMMUTES) || matches!(opcode, Fma | StrictFma | Smull | Umull);
            return Ok((operation(opcode, vec![]), commutes));
        };
        let model = operation(opcode(value(record, "Opcode"))?, vec![]);
        let commutes = model.opcode.has(Traits::COMMUTES);
        Ok((Operation { condition: condition(record, span)?, ..model }, commutes))
    }
}

fn operation(opcode: Opcode, operands: Vec<Node>) -> Operation {
    Operation { opcode, condition: Condition::None, has_one_use: false, operands }
}

fn condition(record: &Record, span: Span) -> Result<Condition> {
    let unknown = |what, name: &str| error(span, format!("there is no {what} {name}"));
    if record.is_a("CompareNode") {
        let name = text(record, "Compares");
        let predicate = Predicate::named(name, false).ok_or_else(|| unknown("predicate", name))?;
        return Ok(Condition::Compares(predicate));
    }
    if record.is_a("FlaggedNode") {
        let name = text(record, "Flag");
        return Flags::from_mir_name(name)
            .map(Condition::Flagged)
            .ok_or_else(|| unknown("flag", name));
    }
    if !record.is_a("MemoryNode") {
        return Ok(Condition::None);
    }
    let ordering = |name: &Value| match name.as_text().map_or("", |it| it) {
        "plain" => Ok(None),
        name => AtomicOrdering::named(name).map(Some).ok_or_else(|| unknown("ordering", name)),
    };
    let orderings = list(record, "Orderings").iter().map(ordering).collect::<Result<_>>()?;
    Ok(Condition::Accesses { bytes: bytes(record), orderings })
}

fn bytes(record: &Record) -> u32 {
    int(record, "Bytes").clamp(0, 4096) as u32
}

/// Lists each use of a name.
fn count_names<'a>(arg: &Arg<'a>, names: &mut Vec<&'a str>, fuel: &mut usize) {
    names.extend(arg.name);
    for inner in arg.value.as_dag().map_or(&[][..], |dag| &dag.args) {
        // Shared parts can make a value far larger than its text.
        let Some(rest) = fuel.checked_sub(1) else { return };
        *fuel = rest;
        count_names(inner, names, fuel);
    }
}

/// Without `hooks`, every name gives `stand_in`.
fn hook<F: std::marker::Copy>(
    hooks: Option<&[(&str, F)]>,
    stand_in: F,
    record: &Record,
    span: Span,
) -> Result<(F, u32)> {
    let (name, number) = (text(record, "Hook"), int(record, "Number").clamp(0, 128) as u32);
    let Some(hooks) = hooks else { return Ok((stand_in, number)) };
    let unknown = || {
        let error = error(span, format!("there is no hook {name}"));
        Box::new(error.suggesting(name, hooks.iter().map(|it| it.0)))
    };
    let (_, hook) = hooks.iter().find(|it| it.0 == name).ok_or_else(unknown)?;
    Ok((*hook, number))
}

fn check_count(variants: usize, span: Span) -> Result<()> {
    let message = || format!("this can match in over {MOST_VARIANTS} ways, which is the limit");
    if variants > MOST_VARIANTS { Err(error(span, message())) } else { Ok(()) }
}
