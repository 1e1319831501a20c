//! Typed scalars for a function that was made without them.
//!
//! Registers between which bits only move hold one kind. Where an instruction wants another, a
//! `G_BITCAST` goes between, as it would in translated IR.

use super::draft::on;
use super::{Choices, Draft, Unstructured};
use crate::config::Release;
use crate::mir::{Function, Inst, InstId, Opcode::*, Operand, Reg, Ty, ty};
use crate::num::{Float, FloatFormat};

/// `function` as `release` would write it.
pub fn for_release(mut function: Function, release: Release, bytes: &mut Unstructured) -> Function {
    function.release = release;
    if !release.has_typed_scalars() {
        return function;
    }
    let mut choose = Choices::new(bytes);
    let has_bfloats = choose.percent(25);
    let insts: Vec<InstId> = function.insts().collect();
    let mut groups = Groups { leaders: function.regs().collect() };
    insts.iter().for_each(|&id| groups.join(&function, &function[id]));

    let mut are_floats = vec![None; groups.leaders.len()];
    for &id in &insts {
        for (position, is_float) in demands(&function, &function[id]) {
            are_floats[groups.leader(function[id].reg(position)).index()].get_or_insert(is_float);
        }
    }
    let mut typing = Typing { draft: Draft::of(function), has_bfloats };
    for reg in typing.draft.function.regs() {
        let is_float =
            *are_floats[groups.leader(reg).index()].get_or_insert_with(|| choose.percent(40));
        typing.draft.function.reg_mut(reg).ty = typing.typed(typing.draft.ty(reg), is_float);
    }
    insts.into_iter().for_each(|id| typing.adapt(id));
    typing.draft.function
}

/// The positions of `inst` that must hold integers or floats, and whether it is floats.
fn demands(function: &Function, inst: &Inst) -> Vec<(usize, bool)> {
    let slots: Vec<_> = inst.opcode.slots().collect();
    let is_float = |position: usize| {
        let index = slots.get(position).and_then(|slot| slot.type_index());
        index.is_some_and(|index| inst.opcode.float_types().contains(&index))
    };
    let moved = moved(function, inst);
    let is_number = |ty: Ty| ty.scalar_kind().is_some();
    (0..inst.operands.len())
        .filter(|position| !moved.contains(position) && is_number(function.ty(inst.reg(*position))))
        .filter(|_| !matches!(inst.opcode, Bitcast | Target))
        .map(|position| (position, is_float(position)))
        .collect()
}

/// The positions of `inst` whose bits it only moves.
fn moved(function: &Function, inst: &Inst) -> Vec<usize> {
    let all = || (0..inst.operands.len()).collect();
    let is_whole = || inst.memory.iter().all(|it| it.ty == function.ty(inst.reg(0)));
    match inst.opcode {
        Copy | Phi | Freeze | ConstantFoldBarrier | ImplicitDef | Poison | BuildVector
        | ConcatVectors | ShuffleVector | InsertSubvector | ExtractSubvector => all(),
        UnmergeValues if inst.sources().all(|it| is_lanes_of(function, inst.result(), it)) => all(),
        Load | Store | Vaarg if is_whole() => vec![0],
        Select => vec![0, 2, 3],
        VectorCompress => vec![0, 1, 3],
        ExtractVectorElt => vec![0, 1],
        InsertVectorElt => vec![0, 1, 2],
        _ => Vec::new(),
    }
}

fn is_lanes_of(function: &Function, part: Reg, whole: Reg) -> bool {
    function.ty(part).element() == function.ty(whole).element()
}

/// Disjoint sets of registers.
struct Groups {
    leaders: Vec<Reg>,
}

impl Groups {
    fn leader(&self, mut reg: Reg) -> Reg {
        while self.leaders[reg.index()] != reg {
            reg = self.leaders[reg.index()];
        }
        reg
    }

    fn join(&mut self, function: &Function, inst: &Inst) {
        let regs = moved(function, inst).into_iter().map(|position| inst.reg(position));
        let regs: Vec<Reg> = regs.filter(|&reg| function.ty(reg).is_some()).collect();
        for pair in regs.windows(2) {
            let (kept, other) = (self.leader(pair[0]), self.leader(pair[1]));
            self.leaders[other.index()] = kept;
        }
    }
}

struct Typing {
    draft: Draft,
    /// Whether its floats of 16 bits are bfloats.
    has_bfloats: bool,
}

impl Typing {
    fn typed(&self, ty: Ty, is_float: bool) -> Ty {
        match ty.scalar_kind().and(FloatFormat::of_width(ty.element_bits())) {
            Some(FloatFormat::Half) if is_float && self.has_bfloats => ty.with_element(ty::BF16),
            Some(_) if is_float => ty.as_floats(),
            _ if ty.scalar_kind().is_some() => ty.as_integers(),
            _ => ty,
        }
    }

    fn adapt(&mut self, id: InstId) {
        let function = &self.draft.function;
        let (mut inst, before, after) =
            (function[id].clone(), function.before(id), function.after(id));
        for (position, is_float) in demands(function, &inst) {
            let reg = inst.reg(position);
            let wanted = self.typed(self.draft.ty(reg), is_float);
            if wanted == self.draft.ty(reg) {
                continue;
            }
            let cast = self.draft.reg(wanted);
            let is_result = inst.operands[position].is_def();
            let (to, from) = if is_result { (reg, cast) } else { (cast, reg) };
            let mut bitcast = on(Bitcast, &[from]);
            bitcast.operands.insert(0, Operand::def(to));
            self.draft.place = if is_result { after } else { before };
            self.draft.push(bitcast);
            inst.set_reg(position, cast);
        }
        let value = self.draft.ty(inst.reg(0));

        for memory in &mut inst.memory {
            memory.ty = if memory.ty == value { value } else { self.typed(memory.ty, false) };
        }
        if let Some(half) = inst.float().filter(|_| value.holds_bfloats()) {
            inst.operands[1] = Operand::float(Float::convert(half, FloatFormat::BFloat));
        }
        self.draft.function.overwrite(id, inst);
    }
}
