//! Variants of given functions, such as the rules' examples. They sit on the edges of the rules'
//! conditions, which functions that are wholly random seldom reach.

use arbitrary::Unstructured;
use rustc_hash::FxHashMap;

use super::abi::is_pinned;
use super::families::is_float;
use super::{Choices, Generator, Profile, mutate};
use crate::analysis::verify;
use crate::mir::{Flags, Function, Inst, Opcode, Operand, Reg, RegName, Ty};
use crate::num::{FloatFormat, Int};

/// The straight code of `model` with other types, constants, flags, orders and uses. It may be fed
/// by one or two of `others`. `None` if no valid variant was found.
pub fn variant(
    name: &str,
    model: &Function,
    others: &[Function],
    bytes: &mut Unstructured,
) -> Option<Function> {
    const TRIES: usize = 10;
    let profile = Profile::any_types();
    (0..TRIES).find_map(|_| {
        let mut generator = Generator::new(name, &profile, Choices::new(bytes));
        let retyping = Retyping::choose(model, &mut generator.choose);
        for _ in 0..generator.choose.pick(&[0, 0, 1, 1, 2]) {
            let feeds = |other: &&Function| can_feed(other, model);
            if let Some(other) = generator.choose.any(others.iter().filter(feeds)) {
                generator.graft(other, retyping);
            }
        }
        generator.graft(model, retyping);
        let mut function = Some(generator.finish()).filter(|it| verify(it).is_empty())?;
        let choose = &mut Choices::new(bytes);
        for _ in 0..choose.pick(&[0, 0, 1, 1, 2, 3]) {
            function = mutate::vary(&function, choose).unwrap_or(function);
        }
        Some(function)
    })
}

/// The types of the values that go to physical registers, or that come from them.
fn boundary(function: &Function, position: usize) -> impl Iterator<Item = Ty> {
    let copies = function.insts().map(|id| &function[id]).filter(|it| it.opcode == Opcode::Copy);
    let crossing = copies.filter(move |copy| !function.is_virtual(copy.reg(1 - position)));
    crossing.map(move |copy| function.ty(copy.reg(position)))
}

fn can_feed(first: &Function, second: &Function) -> bool {
    boundary(first, 1).any(|result| boundary(second, 0).any(|argument| argument == result))
}

/// One width becomes another, and scalars may become vectors.
#[derive(Clone, Copy)]
struct Retyping {
    widths: Option<(u32, u32)>,
    lanes: u32,
}

impl Retyping {
    fn choose(model: &Function, choose: &mut Choices) -> Self {
        let types = || model.regs().map(|reg| model.ty(reg)).filter(|ty| ty.is_some());
        let is_float_opcode = |opcode: Opcode| opcode.info().flags.contains(Flags::NNAN);
        let opcodes = || model.insts().map(|id| model[id].opcode);
        let has_floats = opcodes().any(|it| is_float_opcode(it) && it != Opcode::Select);
        let widths = [8, 16, 16, 32, 64, 64, 128, 24].into_iter();
        let new = choose.any(widths.filter(|&it| !has_floats || is_float(Ty::scalar(it))));
        let old = choose.any(types().filter(|ty| !ty.holds_pointers()).map(Ty::element_bits));
        let is_vector = types().all(Ty::is_scalar) && choose.percent(20);
        Self {
            widths: old.zip(new).filter(|_| choose.percent(40)),
            lanes: if is_vector { choose.pick(&[2, 2, 4, 8]) } else { 1 },
        }
    }

    fn ty(self, ty: Ty) -> Ty {
        let ty = match self.widths {
            Some((old, new)) if ty.element() == Ty::scalar(old) => ty.with_element_bits(new),
            _ => ty,
        };
        if ty.is_scalar() { Ty::vector(self.lanes, ty) } else { ty }
    }
}

impl Generator<'_, '_> {
    /// Writes the model's instructions. An earlier result may become one of its arguments.
    fn graft(&mut self, model: &Function, retyping: Retyping) {
        let mut earlier = self.scope.results.clone();
        let mut renamed = FxHashMap::default();
        for inst in model.insts().map(|id| &model[id]) {
            if is_pinned(model, inst) {
                if inst.opcode == Opcode::Copy && model.is_virtual(inst.result()) {
                    let ty = retyping.ty(model.ty(inst.result()));
                    let fed = earlier.iter().rposition(|&reg| self.draft.ty(reg) == ty);
                    let fed = fed.filter(|_| self.choose.percent(70)).map(|it| earlier.remove(it));
                    renamed.insert(inst.result(), fed.unwrap_or_else(|| self.input(ty)));
                }
                continue;
            }
            let mut copy = inst.clone();
            copy.operands.drain(..inst.result_count());
            for operand in &mut copy.operands {
                if let Operand::Reg(reg, _) = operand {
                    *reg = renamed.get(reg).copied().unwrap_or_default();
                }
            }
            copy.memory.iter_mut().for_each(|memory| memory.ty = retyping.ty(memory.ty));
            let types: Vec<Ty> = inst.results().map(|reg| retyping.ty(model.ty(reg))).collect();
            let results = match inst.opcode {
                Opcode::Constant | Opcode::Fconstant => vec![self.grafted_constant(types[0], copy)],
                _ => self.draft.define(&types, copy),
            };
            for (old, new) in inst.results().zip(results) {
                let is_meant_unused = model.reg(old).name == RegName::Named("unused".into());
                renamed.insert(old, if is_meant_unused { new } else { self.disturbed(new) });
            }
        }
    }

    /// A splat of the constant in its new width, now and then with one lane that differs.
    fn grafted_constant(&mut self, ty: Ty, mut constant: Inst) -> Reg {
        let bits = ty.element_bits();
        constant.operands[0] = match (&constant.operands[0], FloatFormat::of_width(bits)) {
            (Operand::Int(old), _) => {
                Operand::int(Int::signed(bits, old.sext(old.width().max(128)).low_u128() as i128))
            }
            (Operand::Float(old), Some(format)) => Operand::float(old.convert(format)),
            (other, _) => other.clone(),
        };
        let lane = self.draft.value(ty.element(), constant);
        if !ty.is_vector() || !self.choose.percent(20) {
            return self.draft.splat(ty, lane);
        }
        let mut lanes = vec![lane; ty.lanes() as usize - 1];
        lanes.push(self.constant(ty.element()));
        self.draft.op(Opcode::BuildVector, ty, &lanes)
    }

    /// Now and then a result gains a use, or is read through a copy.
    fn disturbed(&mut self, mut reg: Reg) -> Reg {
        match self.choose.below(20) {
            18 => self.output(reg),
            19 => reg = self.draft.op(Opcode::Copy, self.draft.ty(reg), &[reg]),
            _ => {}
        }
        self.scope.results.push(reg);
        reg
    }
}
