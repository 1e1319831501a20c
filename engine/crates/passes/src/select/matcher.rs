//! Trying a pattern on an instruction.

use gisel_mir::mir::{
    Constraint, Inst, InstId, Name, Opcode, Operand, Reg, RegClass, ScalarKind, Traits, Ty,
};
use smallvec::smallvec;

use super::pattern::{Condition, Immediate, Node, Operation, Pattern, Shape};
use super::{Pieces, Probe, Selector};

/// How far a load may be from the instruction that takes it in.
const LOAD_REACH: usize = 20;

#[derive(Default)]
pub struct Match {
    /// By slot.
    pub values: Vec<Option<Bound>>,
    /// The root, then the instructions that the pattern names.
    pub insts: Vec<InstId>,
    /// How many tests were passed.
    passed: usize,
}

#[derive(Clone)]
pub struct Bound {
    /// What stood there.
    pub operand: Operand,
    pub becomes: Becomes,
}

#[derive(Clone)]
pub enum Becomes {
    Itself,
    Physical(Name),
    Pieces(Box<Pieces>),
}

pub struct Mismatch<'p> {
    /// Of a rule's patterns, the one that came furthest has the reason worth giving.
    pub passed: usize,
    pub why: Why<'p>,
}

pub enum Why<'p> {
    Type(Reg, Ty),
    Class(Reg, RegClass),
    NotDefinedBy(Operand, &'p Operation),
    Condition(InstId, &'p Operation),
    IsNo(Operand, &'p str),
    IsNot(Operand, i64),
    Differs(Operand, usize),
    Uses(Reg),
    CannotMove(InstId),
    Requires(&'p str, bool),
}

type Tested<'p> = Result<(), Why<'p>>;

impl Pattern {
    /// The definition of `reg`, if it has the opcode of `operation`.
    fn inner_def(&self, probe: &Probe, operation: &Operation, reg: Reg) -> Option<InstId> {
        let def = if self.common.ignores_copies { probe.origin_def(reg) } else { probe.def(reg) };
        def.filter(|&def| operation.admits(probe[def].opcode) && probe[def].result_count() == 1)
    }

    /// Overwrites `found`, which is lent so that its room serves many attempts.
    pub(super) fn try_on(
        &self,
        probe: &Probe,
        selector: &Selector,
        found: &mut Match,
    ) -> Result<(), Mismatch<'_>> {
        found.values.clear();
        found.values.resize_with(self.common.names.len(), || None);
        found.insts.clear();
        found.passed = 0;
        let tested = Matcher { probe, pattern: self, found }.root(selector);
        tested.map_err(|why| Mismatch { passed: found.passed, why })
    }
}

struct Matcher<'m, 'p> {
    probe: &'m Probe<'m>,
    pattern: &'p Pattern,
    found: &'m mut Match,
}

impl<'p> Matcher<'_, 'p> {
    fn root(&mut self, selector: &Selector) -> Tested<'p> {
        let (probe, pattern) = (self.probe, self.pattern);
        let root = &probe[probe.root];
        if root.result_count() != usize::from(pattern.root.class.is_some()) {
            return Err(Why::Condition(probe.root, pattern.operation()));
        }
        if root.result_count() == 1 {
            suits(self.probe, &pattern.root, root.result())?;
            if lacks_type(probe, root, selector) {
                let typed = pattern.root.ty.filter(|&ty| !is_untyped(ty));
                let wanted = typed.unwrap_or(probe.ty(root.result()).as_integers());
                return Err(Why::Type(root.result(), wanted));
            }
        }
        self.operation(pattern.operation(), probe.root)?;
        for (condition, holds) in &pattern.common.requires {
            if (selector.meets)(probe, condition) != Some(*holds) {
                return Err(Why::Requires(condition, *holds));
            }
        }
        Ok(())
    }

    fn operation(&mut self, operation: &'p Operation, id: InstId) -> Tested<'p> {
        let inst = &self.probe.function[id];
        let operands = values(inst);
        let has_as_many = operands.clone().count() == operation.operands.len();
        if !has_as_many || !meets(self.probe, &operation.condition, inst) {
            return Err(Why::Condition(id, operation));
        }
        self.found.insts.push(id);
        self.found.passed += 1;
        operands
            .zip(&operation.operands)
            .try_for_each(|(operand, node)| self.node(node, operand))?;
        let is_shared = id != self.probe.root && self.probe.use_count(inst.result()) != 1;
        if operation.has_one_use && is_shared { Err(Why::Uses(inst.result())) } else { Ok(()) }
    }

    fn node(&mut self, node: &'p Node, operand: &Operand) -> Tested<'p> {
        if let Some(reg) = operand.as_reg() {
            suits(self.probe, node, reg)?;
        }
        if let Some(slot) = node.slot
            && let Some(earlier) = &self.found.values[slot]
        {
            let is_same = earlier.operand.as_reg() == operand.as_reg()
                && (operand.as_reg().is_some() || earlier.operand == *operand);
            return if is_same { Ok(()) } else { Err(Why::Differs(operand.clone(), slot)) };
        }
        let becomes = self.shape(&node.shape, operand)?;
        if let Some(slot) = node.slot {
            self.found.values[slot] = Some(Bound { operand: operand.clone(), becomes });
        }
        self.found.passed += 1;
        Ok(())
    }

    fn shape(&mut self, shape: &'p Shape, operand: &Operand) -> Result<Becomes, Why<'p>> {
        let (probe, reg) = (self.probe, operand.as_reg().unwrap_or(Reg::NONE));
        let pieces = |pieces| Becomes::Pieces(Box::new(pieces));
        match shape {
            Shape::Any => Ok(Becomes::Itself),
            Shape::OrZero(zero) => match probe.constant(reg).is_some_and(|it| it.is_zero()) {
                true => Ok(Becomes::Physical(zero.clone())),
                false => Ok(Becomes::Itself),
            },
            &Shape::Literal(wanted) => {
                let value = written_value(operand).or_else(|| probe.constant(reg)?.to_i64());
                let becomes = (value == Some(wanted)).then(|| pieces(smallvec![wanted.into()]));
                becomes.ok_or_else(|| Why::IsNot(operand.clone(), wanted))
            }
            Shape::Immediate(immediate) => {
                let value = written_value(operand).or_else(|| probe.direct_constant(reg)?.to_i64());
                let encoded = value.and_then(|value| immediate.encode(value));
                let becomes = encoded.map(|encoded| pieces(smallvec![encoded.into()]));
                becomes.ok_or_else(|| Why::IsNo(operand.clone(), &immediate.noun))
            }
            Shape::Complex(complex) => {
                let (hook, number) = complex.hook;
                let found = hook(probe, reg, number).filter(|it| it.len() == complex.count);
                found.map(pieces).ok_or_else(|| Why::IsNo(operand.clone(), &complex.noun))
            }
            Shape::Operation(operation) => self.inner(operation, operand).map(|()| Becomes::Itself),
        }
    }

    fn inner(&mut self, operation: &'p Operation, operand: &Operand) -> Tested<'p> {
        let (probe, reg) = (self.probe, operand.as_reg().unwrap_or(Reg::NONE));
        let def = self.pattern.inner_def(probe, operation, reg);
        let def = def.ok_or_else(|| Why::NotDefinedBy(operand.clone(), operation))?;
        self.operation(operation, def)?;
        if can_move(probe, def) { Ok(()) } else { Err(Why::CannotMove(def)) }
    }
}

/// The operands that a pattern has nodes for.
pub(super) fn values(inst: &Inst) -> impl Iterator<Item = &Operand> + Clone {
    let is_value = |it: &&Operand| !matches!(it, Operand::Pred(_) | Operand::Intrinsic(_));
    inst.operands[inst.result_count()..].iter().filter(is_value)
}

fn meets(probe: &Probe, condition: &Condition, inst: &Inst) -> bool {
    match condition {
        Condition::None => true,
        Condition::Intrinsic(name, bytes) => {
            let size = || inst.memory.first().map(|memory| memory.ty.bytes());
            inst.intrinsic() == Some(name) && (*bytes == 0 || size() == Some(*bytes))
        }
        Condition::Compares(predicate) => inst.predicate() == Some(*predicate),
        Condition::Flagged(flags) => inst.flags.contains(*flags),
        Condition::Accesses { bytes, orderings } => inst.memory.first().is_some_and(|memory| {
            let bits = if *bytes == 0 { probe.ty(inst.reg(0)).bits() } else { bytes * 8 };
            memory.ty.bits() == bits && orderings.contains(&memory.merged_ordering())
        }),
    }
}

#[inline(always)]
fn suits(probe: &Probe, node: &Node, reg: Reg) -> Tested<'static> {
    let data = probe.reg(reg);
    if let Some(wanted) = node.ty.filter(|&wanted| !is_of_type(data.ty, wanted)) {
        return Err(Why::Type(reg, wanted));
    }
    let bank = data.constraint.and_then(Constraint::bank);
    let fits = |class: RegClass| class.bits() == data.ty.bits() && class.bank() == bank;
    match node.class {
        Some(class) if !fits(class) => Err(Why::Class(reg, class)),
        _ => Ok(()),
    }
}

impl Operation {
    pub fn admits(&self, opcode: Opcode) -> bool {
        self.opcode.admits(root_opcode(opcode))
    }
}

/// Whether the release wants `i32` or `f32` for the result, and it is `s32`.
pub fn lacks_type(probe: &Probe, inst: &Inst, selector: &Selector) -> bool {
    probe.config.release.has_typed_scalars()
        && inst.results().any(|result| is_untyped(probe.ty(result)))
        && !(selector.takes_untyped)(root_opcode(inst.opcode))
}

/// A pointer will do for an integer of its size, and `s32` for `i32` or `f32`.
fn is_of_type(ty: Ty, wanted: Ty) -> bool {
    let has_kind = match (wanted.scalar_kind(), ty.scalar_kind()) {
        (Some(ScalarKind::Untyped), _) | (Some(ScalarKind::Integer), None) => true,
        (Some(ScalarKind::Bfloat), kind) => kind == Some(ScalarKind::Bfloat),
        (_, Some(ScalarKind::Untyped)) => true,
        (wanted, kind) => wanted == kind,
    };
    has_kind && ty.same_shape(wanted) && ty.element_bits() == wanted.element_bits()
}

fn is_untyped(ty: Ty) -> bool {
    ty.scalar_kind() == Some(ScalarKind::Untyped)
}

/// The opcode that patterns for `opcode` are filed under.
pub fn root_opcode(opcode: Opcode) -> Opcode {
    use Opcode::*;
    match opcode {
        IntrinsicWSideEffects | IntrinsicConvergent | IntrinsicConvergentWSideEffects => Intrinsic,
        other => other,
    }
}

impl Immediate {
    pub fn encode(&self, value: i64) -> Option<i64> {
        let is_in_range = self.range.as_ref().is_none_or(|range| range.contains(&value));
        let encoded = self.hook.map_or(Some(value), |(hook, number)| hook(value, number));
        encoded.filter(|_| is_in_range)
    }
}

/// The value of an operand that is no register. A float gives its bits.
pub fn written_value(operand: &Operand) -> Option<i64> {
    match operand {
        Operand::Imm(value) => Some(*value),
        Operand::Int(value) => value.to_i64(),
        Operand::Float(value) => u64::try_from(value.bits()).ok().map(|bits| bits as i64),
        _ => None,
    }
}

/// Whether `def` would do the same where the root stands.
fn can_move(probe: &Probe, def: InstId) -> bool {
    let (inst, root) = (&probe[def], probe.root);
    if probe.next(def) == Some(root) {
        return true;
    }
    let is_barrier = |inst: &Inst| inst.has(Traits::STORES | Traits::CALL | Traits::EFFECT);
    if is_barrier(inst) || inst.has(Traits::STRICT) {
        return false;
    }
    if !inst.has(Traits::LOADS) {
        return true;
    }
    let after = std::iter::successors(probe.next(def), |&it| probe.next(it));
    let stop = after.take(LOAD_REACH).find(|&it| it == root || is_barrier(&probe[it]));
    stop == Some(root) && inst.memory.iter().all(|memory| memory.is_simple())
}
