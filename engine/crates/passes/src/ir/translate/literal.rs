//! What a literal translation adds: all that IR promises and LLVM's translator drops.
//!
//! It is made to be checked, and never compiled. It folds and shares nothing, keeps poison, makes
//! no tail call, and branches just as the IR does.

use gisel_mir::mir::promises::{ASSUME, DEREFERENCEABLE, NOUNDEF};
use gisel_mir::mir::ty::I1;
use gisel_mir::mir::{Flags, Inst, Name, Opcode, Operand, Predicate, Reg, RegName, Ty};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;

use super::{Translator, refuse};
use crate::ir::odds::Chance;
use crate::ir::syntax::{Instruction, Kind, Op, Value, ValueAttributes};

impl<'t> Translator<'t> {
    pub(super) fn keep_promises_of_parameters(&mut self) {
        for it in &self.scope.signature.parameters {
            let regs = self.local_regs(&it.name, &it.ty);
            // A narrow one is a part of the register that is the input.
            let inputs: Vec<_> = regs.iter().map(|&reg| self.widest_source(reg)).collect();
            self.name_after(&it.name, &inputs);
            let promised = self.promised(regs, &it.attributes);
            self.rebind(&it.name, promised);
        }
    }

    /// What uses of `it` read from here on is its result under its promises.
    pub(super) fn keep_promises_of(&mut self, it: &Instruction) -> Parsed<()> {
        if it.name.is_empty() {
            return Ok(());
        }
        let mut regs = self.results(it);
        self.name_after(&it.name, &regs);
        if let [reg] = &mut regs[..] {
            *reg = self.with_own_poison(it, *reg)?;
        }
        let promised = self.promised(regs, &self.promises_of_result(it));
        self.rebind(&it.name, promised);
        Ok(())
    }

    fn promises_of_result(&self, it: &Instruction) -> ValueAttributes {
        let mut promises = match &it.op {
            Op::Call(call) => {
                let declared = it.callee().and_then(|name| self.scope.file.signature_of(name));
                call.result.clone().with(declared.map(|it| &it.result))
            }
            _ => ValueAttributes::default(),
        };
        for (kind, node) in &it.metadata {
            let number = self.module().integers(node).first().and_then(Int::to_u64);
            match kind.as_str() {
                "noundef" | "nonnull" => promises.words.push(kind.clone()),
                "align" => promises.align = number.filter(|it| it.is_power_of_two()),
                "dereferenceable" => promises.dereferenceable = number.unwrap_or(0),
                "range" => promises.ranges.push(self.module().range(node).intervals),
                _ => {}
            }
        }
        promises
    }

    /// Adds the poison that the instruction gives and its opcode does not.
    fn with_own_poison(&mut self, it: &Instruction, reg: Reg) -> Parsed<Reg> {
        let (ty, last) = (self.e.ty(reg), it.operands.last());
        let is_abs = it.callee().is_some_and(|name| name.starts_with("llvm.abs."));
        // The translator drops the index into a single lane, and cuts a wide one short.
        let lanes = it.operands.first().map_or(1, |vector| vector.ty.ty().lanes());
        let loses_index = lanes == 1 || last.is_some_and(|index| index.ty.ty().bits() > 64);
        Ok(match it.op {
            _ if is_abs && last.and_then(Value::int).is_some_and(Int::is_one) => {
                let zero = self.e.iconst(ty, 0);
                self.poison_unless(Predicate::Sge, [reg, zero], reg)
            }
            Op::Plain(Opcode::ExtractVectorElt | Opcode::InsertVectorElt) if loses_index => {
                let index = self.each_reg(&it.operands[it.operands.len() - 1..])?[0];
                let last = self.e.iconst(self.e.ty(index), (lanes - 1).into());
                self.poison_unless(Predicate::Ule, [index, last], reg)
            }
            Op::Call(_) if it.flags.intersects(Flags::FAST_MATH) && !is_intrinsic(it) => {
                let always = self.e.iconst(I1, 1);
                self.e.op_with(Opcode::Select, ty, &[always, reg, reg], it.flags)
            }
            _ => reg,
        })
    }

    /// The value in `regs` under these attributes, where the translation is literal.
    pub(super) fn promised(&mut self, regs: Vec<Reg>, attributes: &ValueAttributes) -> Vec<Reg> {
        match self.is_literal {
            true => regs.into_iter().map(|reg| self.promised_member(reg, attributes)).collect(),
            false => regs,
        }
    }

    fn promised_member(&mut self, mut reg: Reg, attributes: &ValueAttributes) -> Reg {
        let ty = self.e.ty(reg);
        let fits = |intervals: &&Vec<(Int, Int)>| {
            intervals.iter().all(|it| it.0.width() == ty.element_bits())
        };
        for intervals in attributes.ranges.iter().filter(fits) {
            reg = self.within(reg, intervals);
        }
        if attributes.excluded_classes != 0 {
            let allowed = !attributes.excluded_classes & ALL_CLASSES;
            let is_allowed = self.e.op_imm(Opcode::IsFpclass, ty.with_element(I1), reg, allowed);
            reg = self.poison_but_where(is_allowed, reg);
        }
        if ty.is_pointer() && attributes.has("nonnull") {
            let null = self.e.iconst(ty, 0);
            reg = self.poison_unless(Predicate::Ne, [reg, null], reg);
        }
        if let Some(align) = attributes.align.filter(|_| ty.is_pointer()) {
            reg = self.e.op_imm(Opcode::AssertAlign, ty, reg, align as i64);
        }
        if attributes.has("noundef") || attributes.dereferenceable > 0 {
            self.promise(NOUNDEF, [reg.into()]);
        }
        if ty.is_pointer() && attributes.dereferenceable > 0 {
            self.promise(
                DEREFERENCEABLE,
                [reg.into(), Operand::Imm(attributes.dereferenceable as i64)],
            );
        }
        reg
    }

    fn within(&mut self, reg: Reg, intervals: &[(Int, Int)]) -> Reg {
        let (ty, mut is_within) = (self.e.ty(reg), None);
        let conditions: Ty = ty.with_element(I1);
        for (low, high) in intervals {
            let [start, length] = [low.clone(), high - low].map(|it| self.e.int(ty, it));
            let offset = self.e.sub(ty, reg, start);
            let is_here = self.e.compare(Predicate::Ult, conditions, offset, length);
            is_within =
                Some(is_within.map_or(is_here, |earlier| self.e.or(conditions, earlier, is_here)));
        }
        is_within.map_or(reg, |is_within| self.poison_but_where(is_within, reg))
    }

    fn poison_unless(&mut self, predicate: Predicate, [a, b]: [Reg; 2], value: Reg) -> Reg {
        let holds = self.e.compare(predicate, self.e.ty(a).with_element(I1), a, b);
        self.poison_but_where(holds, value)
    }

    fn poison_but_where(&mut self, condition: Reg, value: Reg) -> Reg {
        let ty = self.e.ty(value);
        let poison = self.e.op(Opcode::Poison, ty, &[]);
        self.e.op(Opcode::Select, ty, &[condition, value, poison])
    }

    fn promise(&mut self, intrinsic: &str, operands: impl IntoIterator<Item = Operand>) {
        let operands = [Operand::intrinsic(intrinsic)].into_iter().chain(operands);
        self.e.insert(Inst::new(Opcode::IntrinsicWSideEffects, operands));
    }

    pub(super) fn keep_promises_to_intrinsic(
        &mut self,
        it: &Instruction,
        arguments: &[ValueAttributes],
    ) -> Parsed<()> {
        for (value, attributes) in
            it.operands.iter().zip(arguments).filter(|(_, it)| !it.words.is_empty())
        {
            let regs = self.regs(value)?;
            self.promised(regs, attributes);
        }
        if let (Some("llvm.assume"), [condition]) =
            (it.callee().map(Name::as_str), &it.operands[..])
        {
            let condition = self.reg(condition)?;
            self.promise(ASSUME, [condition.into()]);
        }
        Ok(())
    }

    /// A `switch`, or a `br` with a condition, as one test after another.
    pub(super) fn literal_branch(&mut self, it: &Instruction) -> Parsed<()> {
        let value = self.reg(&it.operands[0])?;
        self.promise(NOUNDEF, [value.into()]);
        let edge = |block| (block, Chance::ALWAYS);
        if let Op::Branch = it.op {
            self.fork(value, [0, 1].map(|position| edge(self.successor(position))));
            return Ok(());
        }
        let cases = self.each_reg(&it.operands[1..])?;
        let tests: Vec<_> =
            cases.into_iter().map(|case| self.e.compare(Predicate::Eq, I1, value, case)).collect();
        for (test, position) in tests.into_iter().zip(1..) {
            let next = self.extra_block();
            self.place_after(self.here(), next);
            self.fork(test, [self.successor(position), next].map(edge));
            self.append_to(next);
        }
        self.link(self.here(), &[edge(self.successor(0))]);
        self.jump(self.successor(0));
        Ok(())
    }

    /// What translates, but to something of which the checker would not see the whole meaning.
    pub(super) fn refuse_unmodelled(&self, it: &Instruction) -> Parsed<()> {
        let what = match &it.op {
            Op::LandingPad | Op::Resume => "exceptions",
            Op::IndirectBranch => "indirectbr",
            Op::Alloca { is_swift_error: true, .. } => "swifterror",
            Op::Call(_) if it.is_terminator() => "exceptions",
            Op::Call(call) if matches!(call.callee.kind, Kind::Assembly(_)) => "inline assembly",
            Op::Call(call) if call.forwards => "forwarding variable arguments",
            Op::Call(call) if !call.bundles.is_empty() && !it.calls_intrinsic("assume") => {
                "operand bundles"
            }
            _ => return Ok(()),
        };
        refuse(format_args!("the meaning of {what}"), None)
    }

    /// So that a counterexample speaks of the IR's own values.
    fn name_after(&mut self, name: &Name, regs: &[Reg]) {
        let is_word = !name.starts_with(|first: char| first.is_ascii_digit());
        if let &[reg] = regs
            && is_word
            && matches!(self.e.reg(reg).name, RegName::Numbered(_))
        {
            self.e.change_reg(reg, |data| data.name = RegName::Named(name.clone()));
        }
    }

    fn widest_source(&self, reg: Reg) -> Reg {
        let narrows = |def: &&Inst| {
            matches!(def.opcode, Opcode::Trunc | Opcode::AssertZext | Opcode::AssertSext)
        };
        let source = |&reg: &Reg| Some(self.e.def_inst(reg).filter(narrows)?.reg(1));
        std::iter::successors(Some(reg), source).last().unwrap_or(reg)
    }

    fn rebind(&mut self, name: &str, regs: Vec<Reg>) {
        if let Some(index) = self.scope.index_of(name) {
            self.regs[index] = Some(regs);
        }
    }
}

/// A bit for each class that `G_IS_FPCLASS` tells apart.
const ALL_CLASSES: i64 = 0x3ff;

fn is_intrinsic(it: &Instruction) -> bool {
    it.callee().is_some_and(|name| name.starts_with("llvm."))
}
