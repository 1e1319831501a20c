//! A function that one pattern matches, made from the pattern itself.

mod body;
mod samples;
mod types;

use gisel_mir::config::Release;
use gisel_mir::mir::{Intrinsic as Signature, Name, Opcode, Slot, Traits, Ty};
use gisel_passes::select::pattern::{Condition, Node, Operation, Pattern, Shape};

use self::body::{Body, Value};
pub use self::samples::SAMPLES;
use self::types::{operand_type, pointer_type, slot, stated_type, usual_type};

pub struct Example {
    pub mir: String,
    /// As for `-mtriple`.
    pub triple: String,
    /// As for `-mattr`.
    pub features: String,
}

/// `sample`, below [`SAMPLES`], says which constants and folded operands to take.
///
/// `None` for a hook that has no sample, or a type that does not follow.
pub fn example(name: &str, pattern: &Pattern, release: Release, sample: usize) -> Option<Example> {
    let mut draft = Draft { body: Body::new(release), sample, named: Vec::new() };
    if pattern.root.class.is_some() {
        let result = draft.value(&pattern.root, None, false)?;
        draft.body.give(&result)?;
    } else {
        draft.operation(pattern.operation(), None)?;
        if !pattern.operation().opcode.has(Traits::TERMINATOR) {
            draft.body.line("RET_ReallyLR");
        }
    }
    let needed = pattern.common.requires.iter().filter(|(_, holds)| *holds).map(|(name, _)| name);
    let (orders, features): (Vec<&Name>, Vec<&Name>) =
        needed.filter(|&name| name != "optimizing").partition(|&name| name == "big-endian");
    let features: Vec<_> = features.iter().map(|name| format!("+{name}")).collect();
    Some(Example {
        mir: draft.body.function(name),
        triple: if orders.is_empty() { "aarch64" } else { "aarch64_be" }.into(),
        features: features.join(","),
    })
}

struct Draft {
    body: Body,
    sample: usize,
    /// By the pattern's slot.
    named: Vec<(usize, Value)>,
}

impl Draft {
    /// `hint` and `prefers_fpr` are what its user expects of it.
    fn value(&mut self, node: &Node, hint: Option<Ty>, prefers_fpr: bool) -> Option<Value> {
        if let Some((_, earlier)) = self.named.iter().find(|(slot, _)| Some(*slot) == node.slot) {
            return Some(earlier.clone());
        }
        let fitting = hint.filter(|ty| node.class.is_none_or(|class| class.bits() == ty.bits()));
        let pointer = fitting.filter(|ty| ty.is_pointer()).or(pointer_type(node));
        let ty = pointer.or(stated_type(node)).or(fitting).or_else(|| usual_type(node))?;
        let is_fpr = is_in_fpr(node, ty, prefers_fpr);
        let value = match &node.shape {
            Shape::Any | Shape::OrZero(_) => self.body.input(ty, is_fpr)?,
            Shape::Literal(_) | Shape::Immediate(_) => {
                let number = self.number(node)?;
                self.body.constant(ty, number)
            }
            Shape::Complex(complex) => samples::folded(&mut self.body, complex, ty, self.sample)?,
            Shape::Operation(operation) => self.operation(operation, Some((ty, is_fpr)))?,
        };
        self.named.extend(node.slot.map(|slot| (slot, value.clone())));
        Some(value)
    }

    fn number(&self, node: &Node) -> Option<i64> {
        samples::number(node, self.sample)
    }

    fn operation(&mut self, operation: &Operation, result: Option<(Ty, bool)>) -> Option<Value> {
        let (ty, is_fpr) = result.unwrap_or_default();
        let (mut opcode, release) = (operation.opcode, self.body.release);
        let (mut operands, first) = self.operands(operation, ty, is_fpr)?;
        let (mut flags, mut memory) = (String::new(), String::new());
        match &operation.condition {
            Condition::None => {}
            Condition::Compares(it) => operands.insert(0, format!("intpred({})", it.name())),
            Condition::Flagged(flag) => flags = format!("{flag} "),
            Condition::Intrinsic(name, bytes) => {
                opcode = Signature::named(name, release)?.opcode();
                operands.insert(0, format!("intrinsic(@{name})"));
                let verb = if operation.operands.len() > 1 { "store" } else { "load" };
                if *bytes > 0 {
                    memory = format!(" :: (volatile {verb} (s{}))", bytes * 8);
                }
            }
            Condition::Accesses { bytes, orderings } => {
                let whole = if opcode == Opcode::Store { first? } else { ty };
                let moved = if *bytes == 0 { whole } else { Ty::integer(bytes * 8) };
                let ordering = orderings.first()?.map(|it| it.name());
                memory = memory_operand(opcode, ordering, moved.in_release(release));
            }
        }
        let text = format!("{flags}{} {}{memory}", opcode.name_in(release), operands.join(", "));
        if result.is_some() {
            return Some(self.body.define(ty, is_fpr, &text));
        }
        self.body.line(&text);
        Some(Value { name: String::new(), ty, is_fpr })
    }

    /// Their texts, and the type of the first register among them.
    fn operands(
        &mut self,
        operation: &Operation,
        result: Ty,
        is_fpr: bool,
    ) -> Option<(Vec<String>, Option<Ty>)> {
        let (opcode, mut texts, mut first) = (operation.opcode, Vec::new(), None);
        for (at, node) in operation.operands.iter().enumerate() {
            texts.push(match slot(opcode, at) {
                Slot::Int => format!("i{} {}", result.bits(), self.number(node)?),
                Slot::Float => self.body.float(result, self.number(node)?)?,
                Slot::Block => "%bb.0".into(),
                _ if opcode == Opcode::FrameIndex => self.body.stack_slot(),
                _ if self.is_written(operation, at) => self.number(node)?.to_string(),
                _ => {
                    let hint = operand_type(operation, at, result);
                    let prefers_fpr = is_fpr && opcode != Opcode::Dup || opcode == Opcode::Store;
                    let value = self.value(node, hint, prefers_fpr)?;
                    first.get_or_insert(value.ty);
                    value.name
                }
            });
        }
        Some((texts, first))
    }

    /// Whether the operand is a number in the instruction, and no register.
    fn is_written(&self, operation: &Operation, at: usize) -> bool {
        match (&operation.condition, operation.opcode) {
            (Condition::Intrinsic(name, _), _) => Signature::named(name, self.body.release)
                .and_then(|signature| signature.parameters().nth(at))
                .is_some_and(|parameter| parameter.is_immediate),
            (_, Opcode::Ext) => false,
            (_, opcode) => matches!(slot(opcode, at), Slot::Imm | Slot::Other),
        }
    }
}

fn is_in_fpr(node: &Node, ty: Ty, prefers_fpr: bool) -> bool {
    if let Some(bank) = node.class.and_then(|class| class.bank()) {
        return bank.holds_vectors();
    }
    let opcode = node.operation().map(|it| it.opcode);
    let is_general = ty.is_pointer() || matches!(opcode, Some(Opcode::Zextload | Opcode::Sextload));
    ty.is_vector() || ty.holds_floats() || prefers_fpr && !is_general
}

fn memory_operand(opcode: Opcode, ordering: Option<&str>, moved: Ty) -> String {
    let words = [
        opcode.has(Traits::LOADS).then_some("load"),
        opcode.has(Traits::STORES).then_some("store"),
        ordering,
        (opcode == Opcode::AtomicCmpxchg).then_some("monotonic"),
    ];
    let words: Vec<_> = words.into_iter().flatten().collect();
    format!(" :: ({} ({moved}))", words.join(" "))
}
