//! Address arithmetic, and what is known of the memory behind a pointer.

use gisel_mir::mir::{Flags, Linkage, Opcode, Pointee, Reg};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;
use smol_str::format_smolstr;

use super::{Origin, Translator, invalid};
use crate::ir::syntax::{Instruction, Kind, Op, Value};

/// How far back the analyses of a pointer look.
const DEPTH: usize = 16;

/// What one index of a `getelementptr` adds.
enum Step<'a> {
    Bytes(i64),
    Scaled(&'a Value, u64),
}

fn steps<'a>(mut ty: &'a Type, indices: &'a [Value]) -> Parsed<Vec<Step<'a>>> {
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

impl<'t> Translator<'t> {
    pub(super) fn element_pointer(
        &mut self,
        it: &Instruction,
        ty: &Type,
        constant: Option<Reg>,
    ) -> Parsed<()> {
        let (pointer, mut base) = (it.ty.ty(), self.reg(&it.operands[0])?);
        let fits = |value: &Value| !value.ty.ty().is_vector() || value.ty.ty().same_shape(pointer);
        if !pointer.holds_pointers() || !it.operands.iter().all(fits) {
            return invalid("getelementptr needs a pointer, and vectors of one length");
        }
        let offset_ty = pointer.with_element_bits(pointer.element_bits());
        if self.e.ty(base) != pointer {
            base = self.e.splat_of(pointer, base);
        }
        // Going forwards without signed overflow cannot wrap either.
        let flags_for = |offset| {
            it.flags
                | if it.flags.contains(Flags::NUSW) && offset >= 0 {
                    Flags::NUW
                } else {
                    Flags::NONE
                }
        };
        let scale_flags = it.flags & Flags::NUW
            | if it.flags.contains(Flags::NUSW) { Flags::NSW } else { Flags::NONE };

        let mut pending = 0i64;
        for step in steps(ty, &it.operands[1..])? {
            let (index, size) = match step {
                Step::Bytes(bytes) => {
                    pending = pending.wrapping_add(bytes);
                    continue;
                }
                Step::Scaled(index, size) => (index, size),
            };
            if pending != 0 {
                let offset = self.e.iconst(offset_ty, pending);
                base = self.e.op_with(
                    Opcode::PtrAdd,
                    pointer,
                    &[base, offset],
                    flags_for(std::mem::take(&mut pending)),
                );
            }
            let mut offset = self.reg(index)?;
            if self.e.ty(offset) != offset_ty {
                if !self.e.ty(offset).same_shape(offset_ty) {
                    offset = self.e.splat_of(offset_ty.with_element(self.e.ty(offset)), offset);
                }
                offset = self.e.resize(Opcode::Sext, offset_ty, offset);
            }
            if size != 1 {
                let size = self.e.iconst(offset_ty, size as i64);
                offset = self.e.op_with(Opcode::Mul, offset_ty, &[offset, size], scale_flags);
            }
            base = self.e.op_with(Opcode::PtrAdd, pointer, &[base, offset], it.flags);
        }
        let offset = (pending != 0).then(|| self.e.iconst(offset_ty, pending));
        let result = constant.map_or_else(|| self.result(it), Ok)?;
        match offset {
            Some(offset) => {
                self.e.op_with(Opcode::PtrAdd, result, &[base, offset], flags_for(pending))
            }
            None => self.e.copy(result, base),
        };
        Ok(())
    }

    /// How a memory operand names this address.
    pub(super) fn pointee(&self, pointer: &Value) -> Pointee {
        let word = match &pointer.kind {
            Kind::Local(name) => {
                return Pointee::Ir(format_smolstr!("%ir.{}", self.locals[&**name].printed));
            }
            Kind::Global(name) => return Pointee::Ir(format_smolstr!("@{name}")),
            Kind::Expression(expression) => &expression.text,
            Kind::Undef => "undef",
            Kind::Poison => "poison",
            _ => "null",
        };
        Pointee::Ir(format_smolstr!("`{} {word}`", pointer.ty))
    }

    /// The instruction or constant expression that computes `value`.
    fn computation<'a>(&self, value: &'a Value) -> Option<&'a Instruction>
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
            Op::Call(_)
                if it.callee().is_some_and(|name| name.starts_with("llvm.threadlocal.address")) =>
            {
                Some(0)
            }
            Op::ElementPointer(ty) => {
                steps(ty, &it.operands[1..]).ok()?.iter().try_fold(0i64, |sum, step| match step {
                    Step::Bytes(bytes) => sum.checked_add(*bytes),
                    Step::Scaled(..) => None,
                })
            }
            _ => return None,
        };
        Some((it.operands.first()?, offset))
    }

    /// What `pointer` points into, as far back as can be seen.
    pub(super) fn underlying<'a>(&self, pointer: &'a Value) -> &'a Value
    where
        't: 'a,
    {
        let chain =
            std::iter::successors(Some(pointer), |it| self.derivation(it).map(|(base, _)| base));
        chain.take(DEPTH).last().unwrap_or(pointer)
    }

    pub(super) fn is_constant_memory(&self, pointer: &Value) -> bool {
        let Kind::Global(name) = &self.underlying(pointer).kind else { return false };
        self.optimizes
            && self.file.module.globals.get(name).is_some_and(|global| global.is_constant)
    }

    /// Whether `size` bytes at `pointer` can always be read, and are aligned to `align`.
    pub(super) fn is_dereferenceable(&self, pointer: &Value, size: u64, align: u64) -> bool {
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
                    if self.object(pointer).is_some_and(|it| it.0 >= size && it.1 >= align) => {}
                _ => return false,
            }
        }
        false
    }

    pub(super) fn known_alignment(&self, mut pointer: &'t Value) -> u64 {
        let mut offsets = 0;
        for _ in 0..DEPTH {
            let Some((base, Some(offset))) = self.derivation(pointer) else { break };
            (pointer, offsets) = (base, offsets | offset as u64);
        }
        1 << (self.object(pointer).map_or(1, |(_, align)| align) | offsets).trailing_zeros()
    }

    /// The size and alignment that the definition of `pointer` promises.
    fn object(&self, pointer: &Value) -> Option<(u64, u64)> {
        if let Kind::Global(name) = &pointer.kind {
            let global = self.file.module.globals.get(name)?;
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
                Op::Alloca { ty, align } => {
                    let is_single = it
                        .operands
                        .first()
                        .is_none_or(|it| it.int().is_some_and(|count| count.is_one()));
                    Some((
                        if is_single { ty.size() } else { 0 },
                        align.unwrap_or_else(|| self.preferred_align(ty)),
                    ))
                }
                Op::Call(call) => {
                    Some((call.result.dereferenceable, call.result.align.unwrap_or(1)))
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
