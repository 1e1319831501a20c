//! Arithmetic, casts, compares, selects and lanes: what a constant expression can also hold.

use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::ty::I64;
use gisel_mir::mir::{Flags, Opcode, Operand, Predicate, Reg};
use gisel_mir::num::{FloatFormat, Int};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::{Translator, invalid};
use crate::ir::refuse;
use crate::ir::syntax::{Instruction, Kind, Op, Value};

impl Translator<'_> {
    /// Without typed scalars, MIR cannot tell it from `half`.
    pub(super) fn refuse_bfloat(&self, it: &Instruction) -> Parsed<()> {
        let mut types = it.operands.iter().map(|operand| &operand.ty).chain([&it.ty]);
        let is_bfloat = |ty: &Type| *ty.element() == Type::Float(FloatFormat::BFloat);
        if !self.e.release.has_typed_scalars() && types.any(is_bfloat) {
            return refuse("arithmetic on bfloat, as LLVM 22's GlobalISel does not", None);
        }
        Ok(())
    }

    fn is_one_type(&self, a: &Type, b: &Type) -> bool {
        a.ty().in_release(self.e.release) == b.ty().in_release(self.e.release)
    }

    /// `constant` is the register of a constant expression.
    pub(super) fn operation(&mut self, it: &Instruction, constant: Option<Reg>) -> Parsed<()> {
        use Opcode::*;
        match it.op {
            Op::ElementPointer(ref ty) => self.element_pointer(it, ty, constant),
            Op::Compare(predicate) => self.compare(it, predicate),
            Op::Plain(opcode @ (Select | Freeze)) => self.member_by_member(it, opcode),
            Op::Plain(opcode @ (ExtractVectorElt | InsertVectorElt)) => {
                self.lane_access(it, opcode)
            }
            Op::Plain(ShuffleVector) => self.shuffle(it),
            Op::Plain(Vaarg) => {
                let operands =
                    [self.reg(&it.operands[0])?.into(), Operand::Imm(it.ty.align() as i64)];
                let result = self.result(it)?;
                self.e.value(Vaarg, result.into(), &operands, Flags::NONE);
                Ok(())
            }
            Op::Plain(Bitcast) if self.is_one_type(&it.ty, &it.operands[0].ty) => {
                let source = self.reg(&it.operands[0])?;
                match (constant, it.operands[0].int()) {
                    (Some(result), _) => _ = self.e.copy(result, source),
                    // This is how constant hoisting marks a constant that must stay where it is.
                    (None, Some(_)) => {
                        _ = self
                            .result(it)
                            .map(|it| self.e.op(ConstantFoldBarrier, it, &[source]))?
                    }
                    (None, None) => self.alias(it, vec![source]),
                }
                Ok(())
            }
            Op::Plain(opcode) => {
                self.refuse_bfloat(it)?;
                let sources = self.each_reg(&it.operands)?;
                let result = constant.map_or_else(|| self.result(it), Ok)?;
                self.build(opcode, &[result], &sources, it.flags)
            }
            _ => invalid("expected a constant expression"),
        }
    }

    /// Checks the types first, since the builder folds constants on trust.
    pub(super) fn build(
        &mut self,
        opcode: Opcode,
        results: &[Reg],
        sources: &[Reg],
        flags: Flags,
    ) -> Parsed<()> {
        let operands: Vec<Operand> = sources.iter().map(|&reg| reg.into()).collect();
        self.build_on(opcode, results, &operands, flags)
    }

    pub(super) fn build_on(
        &mut self,
        opcode: Opcode,
        results: &[Reg],
        operands: &[Operand],
        flags: Flags,
    ) -> Parsed<()> {
        let defs = results.iter().map(|&reg| Operand::def(reg));
        let inst = gisel_mir::mir::Inst::new(opcode, defs.chain(operands.iter().cloned()));
        gisel_mir::analysis::verify_meaning(self.e, &inst)
            .map_err(|error| Diagnostic::error(error.message).at(error.span))?;
        let results: Vec<_> = results.iter().map(|&reg| reg.into()).collect();
        self.e.build(opcode, &results, operands, flags);
        Ok(())
    }

    fn compare(&mut self, it: &Instruction, predicate: Predicate) -> Parsed<()> {
        self.refuse_bfloat(it)?;
        let (sources, result) = (self.each_reg(&it.operands)?, self.result(it)?);
        if matches!(predicate, Predicate::FFalse | Predicate::FTrue) && !self.is_literal {
            let answer = Value::of_int(Int::new(1, (predicate == Predicate::FTrue).into()));
            let answer = self.reg(&Value::splat(&it.ty, answer))?;
            self.e.copy(result, answer);
        } else {
            self.e.compare_with(predicate, result.into(), [sources[0], sources[1]], it.flags);
        }
        Ok(())
    }

    fn member_by_member(&mut self, it: &Instruction, opcode: Opcode) -> Parsed<()> {
        let (condition, values) = it.operands.split_at(usize::from(opcode == Opcode::Select));
        let (condition, results) = (self.each_reg(condition)?, self.results(it));
        let values = values.iter().map(|value| self.regs(value)).collect::<Parsed<Vec<_>>>()?;
        let hint =
            if it.node("unpredictable").is_some() { Flags::UNPREDICTABLE } else { Flags::NONE };
        results.iter().enumerate().try_for_each(|(index, &result)| {
            let sources: Vec<Reg> =
                condition.iter().copied().chain(values.iter().map(|regs| regs[index])).collect();
            self.build(opcode, &[result], &sources, it.flags | hint)
        })
    }

    fn lane_access(&mut self, it: &Instruction, opcode: Opcode) -> Parsed<()> {
        let Some((index, values)) = it.operands.split_last() else { return Ok(()) };
        // A vector of one lane is that lane.
        if !values[0].ty.ty().is_vector() {
            let lane = self.reg(&values[values.len() - 1])?;
            self.alias(it, vec![lane]);
            return Ok(());
        }
        let (result, mut sources) = (self.result(it)?, self.each_reg(values)?);
        let index = match index.int() {
            Some(index) => self.int(Int::new(64, index.low_u128()))?,
            None => self.reg(index)?,
        };
        sources.push(if self.e.ty(index) == I64 {
            index
        } else {
            self.e.resize(Opcode::Zext, I64, index)
        });
        self.build(opcode, &[result], &sources, Flags::NONE)
    }

    fn shuffle(&mut self, it: &Instruction) -> Parsed<()> {
        let (sources, ty) = (&it.operands[..2], it.ty.ty());
        let width = sources[0].ty.ty().lanes();
        let lane = |lane: &Value| match lane.int().map(|index| index.at_most(2 * width)) {
            Some(index) if index < 2 * width => Ok(index as i32),
            None if lane.is_undef_or_poison() => Ok(-1),
            _ => invalid("a shuffle's mask must hold the numbers of lanes"),
        };
        let mask: Vec<i32> = match &it.operands[2].kind {
            Kind::Members(lanes) => lanes.iter().map(lane).collect::<Parsed<_>>()?,
            _ => vec![lane(&it.operands[2])?; ty.lanes() as usize],
        };
        let unselected = if self.is_literal { Opcode::Poison } else { Opcode::ImplicitDef };
        match (&mask[..], width) {
            (&[-1], _) => _ = self.result(it).map(|result| self.e.op(unselected, result, &[]))?,
            (&[index], 1) => {
                self.reg(&sources[index as usize]).map(|lane| self.alias(it, vec![lane]))?
            }
            (&[index], _) => {
                let (result, source) =
                    (self.result(it)?, self.reg(&sources[(index as u32 / width) as usize])?);
                self.e.extract_lane(result, source, index as u32 % width);
            }
            (_, 1) => {
                let lane = |&index: &i32| match sources.get(index as usize) {
                    Some(source) => self.reg(source),
                    None => Ok(self.e.op(unselected, ty.element(), &[])),
                };
                let lanes = mask.iter().map(lane).collect::<Parsed<Vec<_>>>()?;
                self.result(it).map(|result| self.e.merge(result, &lanes))?;
            }
            _ => {
                let (result, sources) = (self.result(it)?, self.each_reg(sources)?);
                self.e.shuffle(result, sources[0], sources[1], &mask);
            }
        }
        Ok(())
    }
}
