//! Changes within one instruction.

use super::Mutator;
use crate::analysis::Dominators;
use crate::generate::world::VARIABLES;
use crate::mir::Opcode::{self, *};
use crate::mir::{
    Access, AtomicOrdering, Flags, Function, Inst, InstId, Operand, Predicate, Reg, SymbolKind,
    Traits, Ty,
};

/// Opcodes that a rule might mistake for one another.
const SIBLINGS: [&[Opcode]; 16] = [
    &[Add, Sub, Mul, And, Or, Xor],
    &[Shl, Lshr, Ashr],
    &[Shl, Lshr, Ashr, Rotl, Rotr, Sshlsat, Ushlsat],
    &[Zext, Sext, Anyext],
    &[Sdiv, Udiv, Srem, Urem],
    &[Smin, Smax, Umin, Umax, Umulh, Smulh],
    &[Uaddsat, Saddsat, Usubsat, Ssubsat],
    &[Fshl, Fshr],
    &[Fadd, Fsub, Fmul, Fdiv, Frem, Fminnum, Fmaxnum, Fminimum, Fmaximum, Fcopysign],
    &[Fneg, Fabs, Fsqrt, Flog2, Fcanonicalize, Fceil, Ffloor, Frint, Freeze],
    &[Uaddo, Saddo, Usubo, Ssubo, Umulo, Smulo],
    &[Uadde, Sadde, Usube, Ssube],
    &[Zextload, Sextload],
    &[AssertZext, AssertSext, SextInreg],
    &[AtomicrmwXchg, AtomicrmwAdd, AtomicrmwSub, AtomicrmwOr, AtomicrmwXor, AtomicrmwUmin],
    &[Memmove, Memcpy],
];

/// Whether a change may read it or stop reading it. The stack pointer is only for making calls.
fn is_free(function: &Function, reg: Reg) -> bool {
    let is_stack_pointer =
        |def: &Inst| def.opcode == Copy && Some(def.reg(1)) == function.find_physical("sp");
    function.is_virtual(reg) && function.def_inst(reg).is_some_and(|def| !is_stack_pointer(def))
}

impl Mutator<'_, '_, '_> {
    /// Another register of the same type that `user` can read.
    pub(super) fn register_like(&mut self, reg: Reg, user: InstId) -> Option<Reg> {
        let function = &self.draft.function;
        let dominators = Dominators::new(function);
        let reaches = |def| def != user && dominators.dominates(function, def, user);
        let alike = function.regs().filter(|&it| it != reg && function.ty(it) == function.ty(reg));
        let alike = alike.filter(|&it| is_free(function, it));
        self.choose.any(alike.filter(|&it| function.def(it).is_some_and(reaches)))
    }

    fn operand_where(&mut self, is_wanted: impl Fn(&Operand) -> bool) -> Option<(InstId, usize)> {
        let is_generic = |inst: &Inst| inst.opcode != Target;
        let id =
            self.inst_where(|inst| is_generic(inst) && inst.operands.iter().any(&is_wanted))?;
        let operands = &self.draft.function[id].operands;
        Some((id, self.choose.any((0..operands.len()).filter(|&it| is_wanted(&operands[it])))?))
    }
}

pub fn other_register(m: &mut Mutator) -> Option<bool> {
    let (id, position) = m.operand_where(|operand| operand.as_use().is_some())?;
    let old =
        Some(m.draft.function[id].reg(position)).filter(|&it| is_free(&m.draft.function, it))?;
    let new = m.register_like(old, id)?;
    m.draft.change(id, |inst| inst.set_reg(position, new));
    Some(false)
}

/// Two operands, the targets of a branch, or the registers of two arguments.
pub fn exchange(m: &mut Mutator) -> Option<bool> {
    let id = m.inst_where(|inst| inst.opcode != Target && inst.sources().next().is_some())?;
    let function = &m.draft.function;
    let (inst, next) = (function[id].clone(), function.next(id)?);
    let passes = |inst: &Inst| inst.opcode == Copy && !function.is_virtual(inst.result());
    let positions = match inst.opcode {
        Brcond if function[next].opcode == Br => Some((1, 0)),
        Copy if passes(&inst) && passes(&function[next]) => Some((0, 0)),
        _ => None,
    };
    if let Some((here, there)) = positions {
        let other = function[next].operands[there].clone();
        m.draft.change(id, |it| it.operands[here] = other);
        m.draft.change(next, |it| it.operands[there] = inst.operands[here].clone());
        return Some(false);
    }
    let is_source =
        |&it: &usize| inst.operands[it].as_use().is_some_and(|it| is_free(function, it));
    let sources: Vec<usize> = (0..inst.operands.len()).filter(is_source).collect();
    let &[a, b] = m.choose.any(sources.windows(2))? else { return None };
    m.draft.change(id, |inst| inst.operands.swap(a, b));
    Some(inst.has(Traits::COMMUTES) && a == inst.result_count())
}

/// An operand that is no register.
pub fn other_literal(m: &mut Mutator) -> Option<bool> {
    let is_literal = |it: &Operand| !matches!(it, Operand::Reg(..) | Operand::Block(_));
    let (id, position) = m.operand_where(is_literal)?;
    let (function, choose) = (&m.draft.function, &mut *m.choose);
    let inst = &function[id];
    let new = match &inst.operands[position] {
        Operand::Int(old) => Operand::int(choose.int_near(old)),
        Operand::Float(old) => Operand::float(choose.float(old.format())),
        Operand::Imm(_) if matches!(inst.opcode, Fence | Memcpy | Memmove | Memset) => return None,
        Operand::Imm(_) => Operand::Imm(choose.pick(&[1, 4, 7, 8, 15, 16, 24, 31])),
        Operand::Pred(old) => {
            let alike = Predicate::ALL.into_iter().filter(|it| it.is_float() == old.is_float());
            Operand::Pred(choose.any(alike)?)
        }
        Operand::Mask(old) => {
            let mut mask = old.to_vec();
            let reach = 2 * function.ty(inst.reg(1)).lanes();
            mask[choose.below(old.len() as u32) as usize] = choose.below(reach + 1) as i32 - 1;
            Operand::mask(mask)
        }
        Operand::Symbol(_) => Operand::symbol(SymbolKind::Global, choose.pick(&VARIABLES)),
        Operand::Stack(_) => {
            let operands = function.insts().flat_map(|id| &function[id].operands);
            choose.any(operands.filter(|it| matches!(it, Operand::Stack(_))))?.clone()
        }
        _ => return None,
    };
    m.draft.change(id, |inst| inst.operands[position] = new);
    Some(false)
}

pub fn other_opcode(m: &mut Mutator) -> Option<bool> {
    let id = m.inst_where(|inst| SIBLINGS.iter().any(|it| it.contains(&inst.opcode)))?;
    let old = m.draft.function[id].opcode;
    let siblings = m.choose.any(SIBLINGS.into_iter().filter(|it| it.contains(&old)))?;
    let new = m.choose.pick(siblings);
    m.draft.change(id, |inst| {
        inst.opcode = new;
        inst.flags &= new.info().flags;
    });
    Some(false)
}

/// Losing a flag is always allowed.
pub fn other_flags(m: &mut Mutator) -> Option<bool> {
    let loses = m.choose.percent(25);
    let open = |inst: &Inst| match inst.opcode {
        _ if loses => inst.flags,
        Phi | Fconstant => Flags::NONE,
        opcode => opcode.info().flags - inst.flags,
    };
    let id = m.inst_where(|inst| !open(inst).is_empty())?;
    let open = open(&m.draft.function[id]);
    let one = m.choose.any(open.iter())?;
    let changed = m.choose.pick(&[one, one, open]);
    m.draft.change(id, |inst| inst.flags ^= changed);
    Some(loses)
}

/// Claiming less alignment is always allowed.
pub fn other_access(m: &mut Mutator) -> Option<bool> {
    let id = m.inst_where(|inst| inst.memory.len() == 1)?;
    let inst = &m.draft.function[id];
    let is_free = inst.sources().all(|reg| is_free(&m.draft.function, reg));
    let mut memory = Some(inst.memory[0].clone()).filter(|_| is_free)?;
    let (is_transfer, mut is_harmless) = (inst.opcode.is_load() || inst.opcode == Store, false);
    match (m.choose.below(5), memory.ordering) {
        (0 | 1, Some(_)) => memory.ordering = Some(AtomicOrdering::Monotonic),
        (_, Some(_)) if is_transfer => memory.ordering = None,
        (0 | 1, None) if is_transfer => memory.access ^= Access::VOLATILE,
        (2, None) if is_transfer && memory.ty.is_scalar() => {
            memory.ty = Ty::scalar(m.choose.pick(&[8, 16, 32]));
        }
        (3, None) => (memory.base_align, is_harmless) = (1, true),
        (4, None) => memory.base_align *= 2,
        _ => return None,
    }
    m.draft.change(id, |inst| inst.memory[0] = memory);
    Some(is_harmless)
}
