//! The registers that stand for IR values. An aggregate has one for each scalar or vector in it.

use std::ops::Range;

use gisel_mir::config::Filler;
use gisel_mir::mir::{Flags, Opcode, Operand, Reg, SymbolKind};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::{Translator, invalid, refuse};
use crate::ir::syntax::{Instruction, Kind, Op, Value};

impl Translator<'_> {
    pub(super) fn regs(&mut self, value: &Value) -> Parsed<Vec<Reg>> {
        match &value.kind {
            Kind::Local(name) => Ok(self.local_regs(name, &value.ty)),
            Kind::Members(members) if value.ty.is_aggregate() => Ok(members
                .iter()
                .map(|member| self.regs(member))
                .collect::<Parsed<Vec<_>>>()?
                .concat()),
            _ if value.ty.is_aggregate() => {
                let leaf = |(ty, _): (&Type, u64)| match value.kind {
                    Kind::Zero => self.reg(&Value::zero(ty)),
                    _ => self.reg(&Value { ty: ty.clone(), kind: value.kind.clone() }),
                };
                value.ty.leaves().into_iter().map(leaf).collect()
            }
            _ => self.reg(value).map(|reg| vec![reg]),
        }
    }

    pub(super) fn reg(&mut self, value: &Value) -> Parsed<Reg> {
        match &value.kind {
            _ if !value.ty.ty().is_some() => {
                invalid(format!("a value of type {} cannot be used here", value.ty))
            }
            Kind::Local(name) => Ok(self.local_regs(name, &value.ty)[0]),
            _ => match self.constants.get(value) {
                Some(&reg) => Ok(reg),
                None if self.is_in_prologue => self.constant(value),
                None => self.in_prologue(|it| it.constant(value)),
            },
        }
    }

    pub(super) fn each_reg(&mut self, values: &[Value]) -> Parsed<Vec<Reg>> {
        values.iter().map(|value| self.reg(value)).collect()
    }

    pub(super) fn int(&mut self, value: Int) -> Parsed<Reg> {
        self.reg(&Value::of_int(value))
    }

    /// They are made at the first mention, which may be a use.
    pub(super) fn local_regs(&mut self, name: &str, ty: &Type) -> Vec<Reg> {
        let mut fresh =
            || ty.leaves().into_iter().map(|(leaf, _)| self.e.new_reg(leaf.ty())).collect();
        match self.scope.index_of(name) {
            Some(index) => self.regs[index].get_or_insert_with(fresh).clone(),
            None => fresh(),
        }
    }

    pub(super) fn results(&mut self, instruction: &Instruction) -> Vec<Reg> {
        self.local_regs(&instruction.name, &instruction.ty)
    }

    pub(super) fn result(&mut self, instruction: &Instruction) -> Parsed<Reg> {
        match self.results(instruction)[..] {
            [reg] if !instruction.ty.is_aggregate() => Ok(reg),
            _ => invalid(format!("the result cannot be of type {}", instruction.ty)),
        }
    }

    /// Makes an instruction's result another name for `regs`, or a copy if it has been used.
    pub(super) fn alias(&mut self, instruction: &Instruction, regs: Vec<Reg>) {
        match self.scope.index_of(&instruction.name).map(|index| &mut self.regs[index]) {
            Some(Some(own)) => {
                own.iter().zip(regs).for_each(|(&to, from)| _ = self.e.copy(to, from))
            }
            Some(unmade) => *unmade = Some(regs),
            None => {}
        }
    }

    fn constant(&mut self, value: &Value) -> Parsed<Reg> {
        let splat = value.uniform_lane().filter(|_| self.e.release.has_splat_constants());
        if let Kind::Members(lanes) = &value.kind
            && splat.is_none()
            && let [only] = &lanes[..]
        {
            let (reg, lane) = (self.e.new_reg(value.ty.ty()), self.reg(only)?);
            self.constants.insert(value.clone(), reg);
            return Ok(self.e.copy(reg, lane));
        }
        let reg = self.e.new_reg(value.ty.ty());
        self.constants.insert(value.clone(), reg);
        match splat.unwrap_or(&value.kind) {
            Kind::Int(value) => self.e.int(reg, value.clone()),
            Kind::Float(value) => self.e.float_constant(reg, *value),
            Kind::Zero => self.e.iconst(reg, 0),
            Kind::Poison if self.is_literal || self.e.config.ir_poison == Filler::Poison => {
                self.e.op(Opcode::Poison, reg, &[])
            }
            Kind::Undef | Kind::Poison => self.e.undef(reg),
            Kind::Global(name) => {
                let symbol = Operand::symbol(SymbolKind::Global, name.clone());
                self.e.value(Opcode::GlobalValue, reg.into(), &[symbol], Flags::NONE)
            }
            Kind::Members(lanes) => {
                let lanes = self.each_reg(lanes)?;
                self.e.merge(reg, &lanes)
            }
            Kind::Expression(expression) => {
                self.operation(&expression.instruction, Some(reg)).map(|()| reg)?
            }
            Kind::BlockAddress(_) | Kind::Signed(_) if self.is_literal => {
                return refuse(format_args!("the meaning of {value}"), None);
            }
            Kind::BlockAddress(names) => {
                let [function, block] = &**names;
                let block =
                    if function == self.scope.name { self.printed(block) } else { block.clone() };
                let text = format!("blockaddress(@{function}, %ir-block.{block})");
                self.e.value(Opcode::BlockAddr, reg.into(), &[Operand::verbatim(text)], Flags::NONE)
            }
            Kind::Signed(parts) => self.signed(reg, parts)?,
            Kind::Local(_) | Kind::Metadata(_) | Kind::Assembly(_) => {
                return invalid("expected a constant");
            }
        };
        Ok(reg)
    }

    /// A `ptrauth` constant.
    fn signed(&mut self, reg: Reg, parts: &[Value]) -> Parsed<Reg> {
        let number =
            |position: usize| parts.get(position).and_then(Value::int).map_or(0, Int::low_u128);
        let null = Value::zero(&Type::Pointer(0));
        let (pointer, address) = (self.reg(&parts[0])?, self.reg(parts.get(3).unwrap_or(&null))?);
        let [key, discriminator] = [1, 2].map(|position| Operand::Imm(number(position) as i64));
        let operands = [pointer.into(), key, address.into(), discriminator];
        Ok(self.e.value(Opcode::PtrauthGlobalValue, reg.into(), &operands, Flags::NONE))
    }

    /// `extractvalue` and `insertvalue` only rename registers.
    pub(super) fn member_access(&mut self, it: &Instruction, path: &[u32]) -> Parsed<()> {
        let (mut regs, range) = (self.regs(&it.operands[0])?, leaf_range(&it.operands[0].ty, path));
        if let Op::InsertValue(_) = it.op {
            regs.splice(range, self.regs(&it.operands[1])?);
        } else {
            regs = regs[range].to_vec();
        }
        self.alias(it, regs);
        Ok(())
    }
}

/// Which of an aggregate's scalars and vectors make up the member that `path` leads to.
pub fn leaf_range(mut ty: &Type, path: &[u32]) -> Range<usize> {
    let mut first = 0;
    for &index in path {
        let count = |index: u32| ty.member(index.into()).map_or(0, |(it, _)| it.leaves().len());
        first += match ty {
            Type::Array(..) => index as usize * count(0),
            _ => (0..index).map(count).sum(),
        };
        ty = ty.member(index.into()).map_or(ty, |(member, _)| member);
    }
    first..first + ty.leaves().len()
}
