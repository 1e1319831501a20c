//! AArch64's own ways to legalize.

mod addresses;
mod atomics;
mod intrinsics;

use gisel_mir::config::Subtarget;
use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::ty::*;
use gisel_mir::mir::{Flags, Function, Inst, Opcode::*, Operand, Predicate, Reg};
use gisel_mir::num::Int;
use gisel_passes::legality::Table;
use gisel_passes::legalize::Done::{Changed, Committed, Replaced};
use gisel_passes::legalize::memory::Temporary;
use gisel_passes::legalize::{Applied, Root, lower, require};

use crate::subtarget::feature;

/// Whether an instruction whose action is custom can be selected as it is.
pub fn accepts(function: &Function, subtarget: &Subtarget, inst: &Inst) -> bool {
    let constant = |position| function.constant(inst.reg(position));
    match inst.opcode {
        Shl | Lshr | Ashr => {
            constant(2).and_then(|it| it.to_i64()).is_none_or(|amount| amount > 31)
        }
        Sbfx | Ubfx => constant(2).is_some() && constant(3).is_some(),
        ExtractVectorElt => constant(2).is_some(),
        Fshr => {
            let bits = function.ty(inst.result()).bits();
            function.ty(inst.reg(3)) == S64
                && constant(3).is_some_and(|it| (1..bits).contains(&it.at_most(bits)))
        }
        Icmp => is_neon_compare(function, inst) && inst.predicate() != Some(Predicate::Ne),
        GlobalValue => addresses::page_relative(function, subtarget, inst).is_none(),
        _ => inst.intrinsic().is_some() && intrinsics::rewrite_of(function, inst).is_none(),
    }
}

fn is_neon_compare(function: &Function, compare: &Inst) -> bool {
    let (mask, operand) = (function.ty(compare.result()), function.ty(compare.reg(2)));
    mask.same_shape(operand) && mask.bits() == operand.bits() && matches!(mask.bits(), 64 | 128)
}

pub fn legalize(e: &mut Editor, root: &mut Root, table: &Table) -> Applied {
    let [result, first, second, third] = root.regs();
    let ty = e.ty(result);
    match root.opcode {
        // Instructions that take a constant amount, or any rotation, want it as an s64.
        Shl | Lshr | Ashr => {
            let amount = e.int(e.ty(second).with_element_bits(64), e.constant(second)?);
            root.draft.set_reg(2, amount);
            return Some(Changed);
        }
        Rotr => {
            root.cast_source(e, 2, Zext, I64);
            return Some(Changed);
        }
        Fshl | Fshr => return funnel_shift(e, root),
        Ctpop => count_ones(e, root, table)?,
        Cttz => {
            let reversed = e.op(Bitreverse, e.ty(first), &[first]);
            e.op(Ctlz, result, &[reversed]);
        }
        Abs => {
            let zero = e.iconst(ty, 0);
            let negated = e.sub(ty, zero, first);
            let is_positive = e.compare(Predicate::Sgt, S1, first, zero);
            e.select(result, is_positive, first, negated);
        }
        Icmp => {
            require(is_neon_compare(e, root))?;
            let equal = e.compare(Predicate::Eq, ty, second, third);
            e.not(result, equal);
        }
        Fptrunc if ty.is_vector() => doubles_to_halves(e, result, first),
        Fptrunc => {
            let float = e.op(FptruncOdd, F32, &[first]);
            e.op(Fptrunc, result, &[float]);
        }
        ConcatVectors => {
            let as_bytes = |part| e.anyext(e.ty(part).with_element_bits(8), part);
            let parts: Vec<Reg> = root.sources().map(as_bytes).collect();
            let joined = e.op(ConcatVectors, ty.with_element_bits(8), &parts);
            e.trunc(result, joined);
        }
        ExtractVectorElt => return lower::lane_through_stack(e, root),
        Bitcast => {
            let temporary = Temporary::new(e, e.ty(first));
            temporary.store(e, first);
            temporary.load(e, result);
        }

        Load | Store if ty == S128 => atomics::access_pair(e, root)?,
        Load | Store => access_as_integers(e, root)?,
        AtomicCmpxchg => atomics::exchange_pair(e, root)?,
        Memset | MemsetInline => return fill_from_register(e, root, 1),
        GlobalValue => addresses::global(e, root)?,
        DynStackalloc => addresses::allocate(e, root)?,
        Vaarg => addresses::next_argument(e, root)?,
        Prefetch => {
            let [is_write, locality, is_data] = [root.imm(1)?, root.imm(2)?, root.imm(3)?];
            // The most local data belongs in the nearest cache, and the least is streamed.
            let level = if locality == 0 { 0 } else { 3_i64.wrapping_sub(locality) };
            intrinsics::prefetch(e, result, [is_write, level, (locality == 0).into(), is_data]);
        }
        _ => return intrinsics::legalize(e, root),
    }
    Some(Replaced)
}

/// `EXTR` is a funnel shift to the right by a constant.
fn funnel_shift(e: &mut Editor, root: &mut Root) -> Applied {
    let [result, high, low, amount] = root.regs();
    let bits = e.ty(result).bits();
    let reduced = e.constant(amount).and_then(|it| it.urem(&Int::new(it.width(), bits.into())));
    let Some(by @ 1..) = reduced.map(|it| it.at_most(bits)) else {
        lower::funnel_as_shifts(e, root);
        return Some(Replaced);
    };
    let amount = e.iconst(I64, (if root.opcode == Fshl { bits - by } else { by }).into());
    if root.opcode == Fshr {
        root.draft.set_reg(3, amount);
        return Some(Changed);
    }
    e.op(Fshr, result, &[high, low, amount]);
    Some(Replaced)
}

/// Counts the ones of each byte in a NEON register, and sums the bytes.
fn count_ones(e: &mut Editor, root: &Root, table: &Table) -> Option<()> {
    let [result, value] = root.regs();
    let (ty, subtarget) = (e.ty(value), e.config.subtarget);
    if ty == S128 && subtarget.has(feature::CSSC) {
        let counts: Vec<Reg> =
            e.unmerge(I64, value).into_iter().map(|it| e.op(Ctpop, I64, &[it])).collect();
        let total = e.op(Add, I64, &counts);
        e.zext(result, total);
        return Some(());
    }
    if e.attributes.has("noimplicitfloat") {
        require(ty == S32 || ty == S64)?;
        return lower::count_ones(e, root, table);
    }
    let bytes = if ty.bits() == 128 { V16I8 } else { V8I8 };
    let value = if ty == S32 { e.zext(I64, value) } else { value };
    let value = e.bitcast(bytes, value);
    let mut counts = e.op(Ctpop, bytes, &[value]);
    let sum = |e: &mut Editor, name: &str, sums: Dst, counts: Reg| {
        e.value(Intrinsic, sums, &[Operand::intrinsic(name), counts.into()], Flags::NONE)
    };
    if ty.is_scalar() {
        let total = sum(
            e,
            "llvm.aarch64.neon.uaddlv",
            if ty == S32 { result.into() } else { I32.into() },
            counts,
        );
        if ty != S32 {
            e.zext(result, total);
        }
    } else if subtarget.has(feature::DOTPROD) && ty.element() != S16 {
        let words = Ty::vector(ty.bits() / 32, I32);
        let operands = [e.iconst(words, 0), e.iconst(bytes, 1), counts];
        if ty == words {
            e.op(Udot, result, &operands);
        } else {
            let sums = e.op(Udot, words, &operands);
            e.op(Uaddlp, result, &[sums]);
        }
    } else {
        while counts != result {
            let wider =
                Ty::vector(e.ty(counts).lanes() / 2, Ty::integer(2 * e.ty(counts).element_bits()));
            counts = sum(
                e,
                "llvm.aarch64.neon.uaddlp",
                if wider == ty { result.into() } else { wider.into() },
                counts,
            );
        }
    }
    Some(())
}

/// Rounding to odd on the way to floats keeps the second rounding correct.
fn doubles_to_halves(e: &mut Editor, result: Reg, doubles: Reg) {
    let (count, pair) = (e.ty(doubles).lanes() / 2, e.ty(doubles).with_lanes(2));
    let narrowed = pair.with_element_bits(32);
    let mut pairs = vec![doubles];
    if count > 1 {
        pairs = (0..count).map(|_| e.new_reg(pair)).collect();
        e.unmerge_into(&pairs, doubles);
    }
    let floats: Vec<Reg> =
        pairs.into_iter().map(|pair| e.op(FptruncOdd, narrowed, &[pair])).collect();
    let narrow = |pairs: &[Reg]| {
        let floats =
            if pairs.len() == 1 { pairs[0] } else { e.merge(narrowed.with_lanes(4), pairs) };
        e.op(Fptrunc, e.ty(floats).with_element(e.ty(result).element()), &[floats])
    };
    let halves: Vec<Reg> = floats.chunks(2).map(narrow).collect();
    let all = if halves.len() == 1 { halves[0] } else { e.merge(e.ty(result), &halves) };
    for user in e.users(result).chain(e.debug_users(result)).collect::<Vec<_>>() {
        e.change_quietly(user, |inst| {
            let positions =
                (0..inst.operands.len()).filter(|&at| inst.reg(at) == result).collect::<Vec<_>>();
            positions.into_iter().for_each(|at| inst.set_reg(at, all));
        });
    }
}

/// Instruction selection has no patterns for vectors of pointers in memory.
fn access_as_integers(e: &mut Editor, root: &Root) -> Option<()> {
    let [value, address] = root.regs();
    let mut memory = root.memory.first()?.clone();
    memory.ty = e.ty(value).with_element(I64);
    if root.opcode == Store {
        let integers = e.bitcast(memory.ty, value);
        e.store(integers, address, memory);
    } else {
        let integers = e.load(Load, memory.ty, address, memory);
        e.bitcast(value, integers);
    }
    Some(())
}

/// The MOPS instructions take the byte to fill with in a 64-bit register.
fn fill_from_register(e: &mut Editor, root: &Root, position: usize) -> Applied {
    let byte = e.anyext(I64, root.reg(position));
    e.change_quietly(root.id, |inst| inst.set_reg(position, byte));
    Some(Committed)
}
