//! What is known of the memory behind a pointer.

use gisel_mir::config::Release;
use gisel_mir::mir::{AtomicOrdering, Global, Linkage, Opcode};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::invalid;
use super::scope::{Origin, Place, Scope};
use super::syntax::{Instruction, Kind, Op, Value, ValueAttributes};
use crate::target::Abi;

/// How far back the analyses of a pointer look.
const DEPTH: usize = 16;

/// What decides the size and the alignment of a variable on the stack.
#[derive(Clone, Copy)]
pub struct StackRules<'a> {
    pub abi: &'a dyn Abi,
    pub release: Release,
}

impl StackRules<'_> {
    /// What a variable gets if it asks for nothing.
    pub fn preferred_align(self, ty: &Type) -> u64 {
        match ty {
            Type::Int(bits) => self.abi.preferred_int_align(*bits).unwrap_or(ty.align()),
            Type::Array(_, element) => self.preferred_align(element),
            Type::Struct(_) => ty.align().max(8),
            _ => ty.align(),
        }
    }

    /// How much of a variable is known to be there, which may leave out the padding after it.
    fn known_size(self, ty: &Type) -> u64 {
        let has_padding = ty.is_aggregate() || self.release.refines_dereferenceable();
        if has_padding { ty.size() } else { ty.ty().bytes().into() }
    }
}

/// What one index of a `getelementptr` adds.
pub enum Step<'a> {
    Bytes(i64),
    Scaled(&'a Value, u64),
}

pub fn steps<'a>(mut ty: &'a Type, indices: &'a [Value]) -> Parsed<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    for (position, index) in indices.iter().enumerate() {
        let lane = if let Kind::Members(lanes) = &index.kind { lanes.first() } else { Some(index) };
        let member = match ty {
            _ if position == 0 => Some((ty, 0)),
            Type::Struct(_) => {
                lane.and_then(Value::int).and_then(|field| ty.member(field.to_u64()?))
            }
            Type::Array(_, element) | Type::Vector { element, .. } => Some((&**element, 0)),
            _ => None,
        };
        let Some((member, offset)) = member.filter(|_| matches!(index.ty.element(), Type::Int(_)))
        else {
            return invalid(format!("index {} does not lead into {ty}", position + 1));
        };
        steps.push(match index.int().and_then(|index| index.to_i64()) {
            _ if position > 0 && matches!(ty, Type::Struct(_)) => Step::Bytes(offset as i64),
            Some(count) => Step::Bytes(count.wrapping_mul(member.size() as i64)),
            None => Step::Scaled(index, member.size()),
        });
        ty = member;
    }
    Ok(steps)
}

impl<'t> Scope<'t> {
    /// The instruction or constant expression that computes `value`.
    pub fn computation<'a>(&self, value: &'a Value) -> Option<&'a Instruction>
    where
        't: 'a,
    {
        match &value.kind {
            Kind::Expression(expression) => Some(&expression.instruction),
            _ => self.definition(value),
        }
    }

    /// The pointer that `pointer` is derived from in one step, and by how much if that is constant.
    fn derivation<'a>(&self, pointer: &'a Value) -> Option<(&'a Value, Option<i64>)>
    where
        't: 'a,
    {
        let it = self.computation(pointer)?;
        let offset = match &it.op {
            Op::Plain(Opcode::Bitcast | Opcode::AddrspaceCast) => Some(0),
            Op::Call(_) if it.calls_intrinsic("threadlocal.address") => Some(0),
            Op::ElementPointer(_) => self.constant_offset(it),
            _ => return None,
        };
        Some((it.operands.first()?, offset))
    }

    /// What `pointer` points into, as far back as can be seen.
    pub fn underlying<'a>(&self, pointer: &'a Value) -> &'a Value
    where
        't: 'a,
    {
        let chain =
            std::iter::successors(Some(pointer), |it| self.derivation(it).map(|(base, _)| base));
        chain.take(DEPTH).last().unwrap_or(pointer)
    }

    /// Whether every object that `pointer` may point into is a constant.
    pub fn is_into_constant(&self, pointer: &Value) -> bool {
        const OBJECTS: usize = 8;
        let (mut pending, mut seen) = (vec![pointer], Vec::new());
        for _ in 0..OBJECTS {
            let Some(object) = pending.pop().map(|it| self.underlying(it)) else { break };
            match (&object.kind, self.definition(object)) {
                _ if seen.contains(&object) => {}
                (Kind::Global(name), _) if self.is_constant_global(name) => {}
                (_, Some(it)) if matches!(it.op, Op::Plain(Opcode::Select)) => {
                    pending.extend(&it.operands[1..])
                }
                (_, Some(it)) if it.is_phi() && it.operands.len() <= OBJECTS => {
                    pending.extend(&it.operands)
                }
                _ => return false,
            }
            seen.push(object);
        }
        pending.is_empty()
    }

    fn is_constant_global(&self, name: &str) -> bool {
        let globals = &self.file.module.globals;
        let aliasee = |it: &&Global| globals.get(&it.aliasee.as_ref()?.0);
        std::iter::successors(globals.get(name), aliasee).take(DEPTH).any(|it| it.is_constant)
    }

    /// Whether `size` bytes at `pointer` can always be read, and are aligned to `align`. `holds`
    /// says whether what a parameter or an instruction promises may be relied on.
    pub fn is_dereferenceable(
        &self,
        pointer: &Value,
        (size, align): (u64, u64),
        rules: StackRules,
        holds: impl Fn(Origin) -> bool,
    ) -> bool {
        let (mut pending, mut seen) = (vec![(pointer, size)], Vec::new());
        for _ in 0..DEPTH {
            let Some((pointer, size)) = pending.pop() else { return true };
            // LLVM gives up on meeting a pointer twice.
            if seen.contains(&pointer) {
                return false;
            }
            seen.push(pointer);
            match (self.derivation(pointer), self.computation(pointer)) {
                (Some((base, Some(offset @ 0..))), _) if (offset as u64).is_multiple_of(align) => {
                    pending.push((base, size.saturating_add(offset as u64)));
                }
                (None, Some(Instruction { op: Op::Plain(Opcode::Select), operands, .. })) => {
                    pending.extend(operands[1..].iter().map(|choice| (choice, size)));
                }
                (None, _)
                    if self
                        .object(pointer, rules)
                        .is_some_and(|it| it.0 >= size && it.1 >= align) =>
                {
                    if self.origin(pointer).is_some_and(|origin| !holds(origin)) {
                        return false;
                    }
                }
                _ => return false,
            }
        }
        false
    }

    /// Whether the memory that was there when `origin` gave its address is still there at `place`.
    pub fn is_not_freed(&self, origin: Origin, mut place: Place) -> bool {
        const SEARCHED: usize = 33;
        let (first_block, giver) = match origin {
            Origin::Parameter(it) if self.never_frees(&it.attributes) => return true,
            Origin::Parameter(_) => (0, None),
            Origin::Instruction(it, block) => (block, Some(it)),
        };
        for _ in 0..=SEARCHED {
            if place.index == 0 {
                match self.predecessors[place.block][..] {
                    _ if place.block == first_block => return true,
                    [only] => {
                        place = Place { block: only, index: self.blocks[only].instructions.len() }
                    }
                    _ => return false,
                }
            }
            place.index -= 1;
            let it = &self.blocks[place.block].instructions[place.index];
            if giver.is_some_and(|giver| std::ptr::eq(giver, it)) {
                return true;
            }
            if self.may_free(it) {
                return false;
            }
        }
        false
    }

    /// Whether this function cannot free what a parameter with these attributes points to.
    fn never_frees(&self, parameter: &ValueAttributes) -> bool {
        let own = &self.file.module.globals[self.name].attributes;
        let only_reads = own.get("memory").is_some_and(|it| !it.contains("write"));
        let leaves_it = ["nofree", "readonly", "readnone"].iter().any(|it| parameter.has(it));
        own.has("nofree")
            || only_reads
            || parameter.pointee.is_some()
            || leaves_it && parameter.has("noalias")
    }

    /// Another thread may do it, once this one has synchronized with that.
    fn may_free(&self, it: &Instruction) -> bool {
        match &it.op {
            Op::Memory(_, access) => access.ordering > Some(AtomicOrdering::Unordered),
            Op::Call(_) => {
                !self.call_has(it, "nofree")
                    && !it.callee().is_some_and(|it| it.starts_with("llvm."))
            }
            _ => false,
        }
    }

    /// What `pointer` is a constant number of bytes from, and that number.
    pub fn base_and_offset<'a>(&self, mut pointer: &'a Value) -> (&'a Value, i64)
    where
        't: 'a,
    {
        let mut sum = 0i64;
        for _ in 0..DEPTH {
            let Some((base, Some(offset))) = self.derivation(pointer) else { break };
            (pointer, sum) = (base, sum.wrapping_add(offset));
        }
        (pointer, sum)
    }

    /// What a `getelementptr` adds, if that is constant.
    pub fn constant_offset(&self, it: &Instruction) -> Option<i64> {
        let Op::ElementPointer(ty) = &it.op else { return None };
        steps(ty, &it.operands[1..]).ok()?.iter().try_fold(0i64, |sum, step| match step {
            Step::Bytes(bytes) => sum.checked_add(*bytes),
            Step::Scaled(..) => None,
        })
    }

    pub fn known_alignment(&self, pointer: &Value, rules: StackRules) -> u64 {
        let (base, offset) = self.base_and_offset(pointer);
        let align = self.object(base, rules).map_or(1, |(_, align)| align);
        1 << (align | offset as u64).trailing_zeros()
    }

    /// The size and alignment that the definition of `pointer` promises.
    fn object(&self, pointer: &Value, rules: StackRules) -> Option<(u64, u64)> {
        if let Kind::Global(name) = &pointer.kind {
            let global = self.file.module.globals.get(name).filter(|it| !it.is_alias)?;
            return Some((
                global.size.filter(|_| global.linkage != Linkage::ExternWeak)?,
                global.align.max(1),
            ));
        }
        match self.origin(pointer)? {
            Origin::Parameter(parameter) => {
                let attributes = &parameter.attributes;
                let implied =
                    attributes.pointee.as_ref().filter(|_| attributes.has("sret")).map(Type::align);
                let size = attributes
                    .pointee
                    .as_ref()
                    .map_or(0, Type::size)
                    .max(attributes.dereferenceable);
                Some((size, attributes.align.or(implied).unwrap_or(1)))
            }
            Origin::Instruction(it, _) => match &it.op {
                Op::Alloca { ty, align, .. } => {
                    let count = it.operands.first().map_or(Some(1), |it| it.int()?.to_u64());
                    let size = rules.known_size(ty).saturating_mul(count.unwrap_or(0));
                    Some((size, align.unwrap_or_else(|| rules.preferred_align(ty))))
                }
                Op::Call(call) => {
                    let declared = it.callee().and_then(|name| self.file.signature_of(name));
                    let promised = call.result.clone().with(declared.map(|it| &it.result));
                    Some((promised.dereferenceable, promised.align.unwrap_or(1)))
                }
                _ => {
                    let number = |kind| self.file.module.integers(it.node(kind)?).first()?.to_u64();
                    Some((
                        number("dereferenceable").unwrap_or(0),
                        number("align").unwrap_or(1).max(1),
                    ))
                }
            },
        }
    }
}
