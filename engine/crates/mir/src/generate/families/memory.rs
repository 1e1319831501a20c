//! Loads and stores, plain, volatile and atomic, and the instructions on ranges of memory.

use super::{Family, family, has_several_bits, is_any};
use crate::generate::Generator;
use crate::generate::draft::{on, on_and};
use crate::generate::objects::memory;
use crate::generate::world::{OBJECT_BYTES, VARIABLES, WEAK};
use crate::mir::AtomicOrdering::*;
use crate::mir::Opcode::{self, *};
use crate::mir::ty::{P0, S1, S8, S64};
use crate::mir::{Access, Flags, Inst, MemOperand, Operand, Predicate, StackObject, Ty};

pub const FAMILIES: &[Family] = &[
    family(38, &[Load, Store, Store], is_any, access),
    family(6, &[Sextload, Zextload], |ty| ty.is_scalar() && has_several_bits(ty), access),
    family(5, &[Load, Store], is_word, atomic_access),
    family(2, &[AtomicrmwXchg, AtomicrmwAdd, AtomicrmwSub, AtomicrmwOr], is_word, modify),
    family(1, &[AtomicrmwAnd, AtomicrmwXor, AtomicrmwMax, AtomicrmwUmin], is_word, modify),
    family(0, &[AtomicrmwNand, AtomicrmwMin, AtomicrmwUmax], is_word, modify),
    family(2, &[AtomicCmpxchg, AtomicCmpxchgWithSuccess], is_word, modify),
    family(1, &[Fence], is_any, fence).in_world(),
    family(4, &[Memset, Memmove, Memcpy], is_any, range).in_world(),
    family(3, &[Store], is_any, |g, _, _| g.publish()).in_world(),
    family(1, &[FrameIndex], is_any, stack_argument).in_world(),
    family(1, &[GlobalValue], is_any, compare_addresses).in_world(),
];

fn is_word(ty: Ty) -> bool {
    ty.is_scalar() && matches!(ty.bits(), 8 | 16 | 32 | 64 | 128)
}

fn volatility(g: &mut Generator) -> Access {
    let rate = if g.profile.derives_values { 18 } else { 0 };
    if g.choose.percent(rate) { Access::VOLATILE } else { Access::empty() }
}

fn access(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let is_defined = g.profile.is_defined;
    let is_extending = matches!(opcode, Sextload | Zextload);
    let has_padding = !ty.element_bits().is_multiple_of(8);
    let ty = if is_defined && (has_padding || is_extending && ty == S8) { S64 } else { ty };
    // A load that leaves high bits unspecified is a free choice.
    let may_narrow = ty.is_scalar() && ty.bits() > 8 && (opcode == Store || !is_defined);
    let is_narrow = is_extending || may_narrow && g.choose.percent(15);
    let is_narrower = |it: Ty| it.bits() < ty.bits() && (is_word(it) || !is_defined);
    let accessed = if is_narrow { g.ty_beside(ty, 1, is_narrower) } else { ty };
    let volatile = volatility(g);
    transfer(g, opcode, ty, MemOperand { access: volatile, ty: accessed, ..Default::default() });
}

fn atomic_access(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let ty = at_most_a_register(g, ty);
    let one_way = if opcode == Load { Acquire } else { Release };
    let ordering = Some(g.choose.pick(&[Monotonic, one_way, SeqCst]));
    transfer(g, opcode, ty, MemOperand { ty, ordering, ..Default::default() });
}

/// Wider atomic accesses need features that a defined function cannot count on.
fn at_most_a_register(g: &Generator, ty: Ty) -> Ty {
    if g.profile.is_defined && ty.bits() > 64 { S64 } else { ty }
}

/// Finds an address for the access, and loads or stores a value of type `ty` there.
fn transfer(g: &mut Generator, opcode: Opcode, ty: Ty, mut memory: MemOperand) {
    memory.access |= if opcode == Store { Access::STORE } else { Access::LOAD };
    let address = g.address(memory.ty.bytes(), memory.access, memory.is_atomic());
    memory.base_align = address.align.into();
    if opcode == Store {
        let [_, value] = g.operands(ty);
        g.draft.push(on(opcode, &[value, address.reg]).with_memory(memory));
    } else {
        g.emit(&[ty], on(opcode, &[address.reg]).with_memory(memory));
    }
}

fn modify(g: &mut Generator, opcode: Opcode, ty: Ty) {
    let ty = at_most_a_register(g, ty);
    let compares = matches!(opcode, AtomicCmpxchg | AtomicCmpxchgWithSuccess);
    let access = Access::LOAD | Access::STORE;
    let address = g.address(ty.bytes(), access, true);
    let memory = MemOperand {
        ordering: Some(g.choose.pick(&[Monotonic, Acquire, Release, AcqRel, SeqCst])),
        failure_ordering: compares.then_some(Monotonic),
        ..memory(access, ty, address.align)
    };
    let operands = [vec![address.reg], g.values(ty, 1 + usize::from(compares))].concat();
    let results = &[ty, S1][..opcode.info().results.len()];
    g.emit(results, on(opcode, &operands).with_memory(memory));
}

fn fence(g: &mut Generator, opcode: Opcode, _: Ty) {
    const WHOLE_SYSTEM: i64 = 1;
    // LLVM's numbers for acquire, release, acq_rel and seq_cst.
    let ordering = g.choose.pick(&[4, 5, 6, 7]);
    g.draft.push(Inst::new(opcode, [ordering, WHOLE_SYSTEM].map(Operand::Imm)));
}

fn range(g: &mut Generator, opcode: Opcode, _: Ty) {
    // Two objects may be one, and only a move allows that.
    let opcode = if opcode == Memcpy && g.profile.is_defined { Memmove } else { opcode };
    let bytes = g.choose.pick(&[OBJECT_BYTES, 8, 8, 4, 3, 12]);
    let destination = g.address(bytes, Access::STORE, false);
    let mut operands = vec![memory(Access::STORE, S8, destination.align)];
    let source = if opcode == Memset {
        g.operands(S8)[1]
    } else {
        let source = g.address(bytes, Access::LOAD, false);
        operands.push(memory(Access::LOAD, S8, source.align));
        source.reg
    };
    let length = if g.choose.percent(20) {
        let any = g.value(S64);
        g.draft.op_with_number(And, any, bytes)
    } else {
        g.draft.number(S64, bytes)
    };
    let mut inst = on_and(opcode, &[destination.reg, source, length], Operand::Imm(0));
    inst.memory = operands.into();
    g.draft.push(inst);
}

fn stack_argument(g: &mut Generator, _: Opcode, _: Ty) {
    let object = StackObject { offset: g.choose.pick(&[0, 8]), ..StackObject::new(8, 8) };
    let address = g.draft.slot(object, true);
    let value = g.draft.load(S64, address);
    g.offer(value);
}

/// Only whether two addresses are equal is the same on every run.
fn compare_addresses(g: &mut Generator, _: Opcode, _: Ty) {
    let (a, b) = if g.choose.percent(25) {
        (g.draft.global(WEAK), g.draft.number(P0, 0))
    } else {
        (g.draft.global(g.choose.pick(&VARIABLES)), g.object())
    };
    let predicate = g.choose.pick(&[Predicate::Eq, Predicate::Ne]);
    let test = g.draft.compare(predicate, Flags::NONE, a, b);
    g.offer(test);
}
