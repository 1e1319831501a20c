//! The registers that stand for IR values. An aggregate has one for each scalar or vector in it.

use gisel_mir::config::Filler;
use gisel_mir::mir::{Flags, Inst, Name, Opcode, Operand, Reg, SymbolKind};
use gisel_mir::num::Int;
use gisel_mir::target_opcode;
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::{Origin, Translator, invalid};
use crate::ir::syntax::{Instruction, Kind, Op, Value};

impl<'t> Translator<'t> {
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
        match self.locals.get_mut(name) {
            Some(local) => local.regs.get_or_insert_with(fresh).clone(),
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
        match self.locals.get_mut(&*instruction.name).map(|local| &mut local.regs) {
            Some(Some(own)) => {
                own.iter().zip(regs).for_each(|(&to, from)| _ = self.e.copy(to, from))
            }
            Some(unmade) => *unmade = Some(regs),
            None => {}
        }
    }

    pub(super) fn origin(&self, value: &Value) -> Option<Origin<'t>> {
        self.locals.get(&**value.local()?).map(|local| local.origin)
    }

    pub(super) fn definition(&self, value: &Value) -> Option<&'t Instruction> {
        match self.origin(value)? {
            Origin::Instruction(instruction, _) => Some(instruction),
            Origin::Parameter(_) => None,
        }
    }

    fn constant(&mut self, value: &Value) -> Parsed<Reg> {
        if let Kind::Members(lanes) = &value.kind
            && let [only] = &lanes[..]
        {
            let (reg, lane) = (self.e.new_reg(value.ty.ty()), self.reg(only)?);
            self.constants.insert(value.clone(), reg);
            return Ok(self.e.copy(reg, lane));
        }
        let reg = self.e.new_reg(value.ty.ty());
        self.constants.insert(value.clone(), reg);
        match &value.kind {
            Kind::Int(value) => self.e.int(reg, value.clone()),
            Kind::Float(value) => self.e.float_constant(reg, *value),
            Kind::Zero => self.e.iconst(reg, 0),
            Kind::Poison if self.is_literal || self.e.config.ir_poison == Filler::Poison => {
                self.e.op(Opcode::Poison, reg, &[])
            }
            Kind::Undef | Kind::Poison => self.e.undef(reg),
            Kind::Global(name) => {
                let symbol = self.global(name)?;
                self.e.value(Opcode::GlobalValue, reg.into(), &[symbol], Flags::NONE)
            }
            Kind::Members(lanes) => {
                let lanes = self.each_reg(lanes)?;
                self.e.merge(reg, &lanes)
            }
            Kind::Expression(expression) => {
                self.operation(&expression.instruction, Some(reg)).map(|()| reg)?
            }
            Kind::Local(_) | Kind::Metadata(_) => return invalid("expected a constant"),
        };
        Ok(reg)
    }

    pub(super) fn global(&self, name: &Name) -> Parsed<Operand> {
        if !self.file.module.globals.contains_key(name) {
            let error = gisel_mir::diag::Diagnostic::error(format!("@{name} is not declared"));
            return Err(error.with_help("paste its 'declare' or 'global' line too").into());
        }
        Ok(Operand::symbol(SymbolKind::Global, name.clone()))
    }

    /// `extractvalue` and `insertvalue` only rename registers.
    pub(super) fn member_access(&mut self, it: &Instruction, path: &[u32]) -> Parsed<()> {
        let (mut member, mut first) = (&it.operands[0].ty, 0);
        for &index in path {
            let earlier = (0..index).filter_map(|index| member.member(index.into()));
            first += earlier.map(|(ty, _)| ty.leaves().len()).sum::<usize>();
            member = member.member(index.into()).map_or(member, |(ty, _)| ty);
        }
        let mut regs = self.regs(&it.operands[0])?;
        let range = first..first + member.leaves().len();
        if let Op::InsertValue(_) = it.op {
            regs.splice(range, self.regs(&it.operands[1])?);
        } else {
            regs = regs[range].to_vec();
        }
        self.alias(it, regs);
        Ok(())
    }

    pub(super) fn debug_value(&mut self, value: &Value, nodes: &[Name; 2]) -> Parsed<()> {
        let places: Vec<Operand> = match &value.kind {
            Kind::Local(_) => self.regs(value)?.into_iter().map(Operand::from).collect(),
            Kind::Int(wide) if wide.width() > 64 => vec![Operand::Int(wide.clone())],
            Kind::Int(value) => vec![Operand::Imm(value.sext(64).low_u128() as i64)],
            Kind::Float(value) => vec![Operand::Float(*value)],
            Kind::Zero => vec![Operand::Imm(0)],
            _ => vec![Reg::NONE.into()],
        };
        for place in places {
            let nodes = nodes.clone().map(Operand::Verbatim);
            let offset = if value.local().is_some() { Reg::NONE.into() } else { Operand::Imm(0) };
            self.e.insert(Inst::target(
                target_opcode!(DBG_VALUE),
                [place, offset].into_iter().chain(nodes),
            ));
        }
        Ok(())
    }
}
