//! Building vectors, taking them apart, and the operations that NEON lacks.

use gisel_mir::mir::{Access, MemOperand, Pointee, StackObject};
use gisel_passes::combine::rules::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("vectors.td"),
    guards: hooks![has_64_bit_halves],
    rewrites: hooks![
        vashr_vlshr_imm,
        build_vector_to_dup,
        build_vector_to_vector_insert,
        vector_sext_inreg_to_shift,
        unmerge_ext_to_unmerge,
        lower_mulv2s64,
        vector_unmerge_lowering,
        insertelt_nonconst,
    ],
};

fn vashr_vlshr_imm(cx: &Matcher) -> Option<Rewrite> {
    let [r, x, amounts] = cx.regs();
    let bits = i64::from(cx.fixed_vector(x)?.element_bits());
    let amounts = cx.def_among(&[Dup, BuildVector], amounts)?;
    let amount = match amounts.opcode {
        Dup => cx.constant(amounts.reg(1))?,
        _ => cx.finds(cx.splat(amounts.result()), "one constant in every lane")?,
    };
    let amount = amount.to_i64().filter(|amount| (1..=bits).contains(amount));
    let amount = cx.finds(amount, "an amount from 1 to the lane's width")?;
    let opcode = if cx.inst().opcode == Ashr { Vashr } else { Vlshr };
    cx.replace(move |b| b.op_imm(opcode, r, x, amount))
}

fn build_vector_to_dup(cx: &Matcher) -> Option<Rewrite> {
    let [r, first] = cx.regs();
    let is_plain = cx.splat_bits(r, false).is_some_and(|it| it.is_zero() || it.is_all_ones());
    cx.needs(!is_plain, "lanes that are not all zeros or all ones")?;
    let scalar = if cx.release.duplicates_over_undef() {
        let mut lanes = cx.inst().sources().filter(|&lane| !cx.is_undef_or_poison(lane));
        let pair = lanes.next().zip(lanes.next());
        pair.filter(|&(a, b)| a == b && lanes.all(|lane| lane == a)).map(|(scalar, _)| scalar)
    } else {
        (cx.splat(r).is_some() || cx.inst().sources().all(|lane| lane == first)).then_some(first)
    };
    let scalar = cx.finds(scalar, "one value in every lane")?;
    cx.replace(move |b| b.op(Dup, r, &[scalar]))
}

fn build_vector_to_vector_insert(cx: &Matcher) -> Option<Rewrite> {
    let ([r], lanes) = (cx.regs(), cx.inst().sources());
    let is_constant = |lane| cx.f.constant(lane).is_some() || cx.float(lane).is_some();
    cx.needs(!lanes.clone().all(is_constant), "a lane that is no constant")?;
    let matters = |lane| !cx.def_inst(lane).is_some_and(|it| it.opcode.is_undef_or_poison());
    let lanes: Vec<_> = lanes.zip(0..).filter(|&(lane, _)| matters(lane)).collect();
    cx.replace(move |b| {
        let ty = b.ty(r);
        let mut vector = b.undef(ty);
        for (lane, place) in lanes {
            let place = b.iconst(ty::I64, place);
            vector = b.insert_element(ty, vector, lane, place);
        }
        b.copy(r, vector)
    })
}

fn vector_sext_inreg_to_shift(cx: &Matcher) -> Option<Rewrite> {
    let [r, x] = cx.regs();
    let ty = cx.fixed_vector(r)?;
    let spare = i64::from(ty.element_bits()) - cx.inst().imm(2)?;
    cx.replace(move |b| {
        let spare = b.iconst(ty, spare);
        let raised = b.shl(ty, x, spare);
        b.ashr(r, raised, spare)
    })
}

fn unmerge_ext_to_unmerge(cx: &Matcher) -> Option<Rewrite> {
    let [low, high, moved] = cx.regs();
    let is_low_half = cx.inst().result_count() == 2 && cx.use_count(high) == 0;
    cx.needs(is_low_half, "two halves, of which only the low one is used")?;
    let half = cx.fixed_vector(low)?;
    let [_, vector, filler, bytes] = cx[cx.origin_among(&[Ext], moved)?].regs();
    cx.needs(cx.constant(bytes)?.to_u64() == Some(half.bytes().into()), "a move by half")?;
    cx.undef(filler)?;
    cx.mutate(move |unmerge| {
        unmerge.operands.swap(0, 1);
        unmerge.set_reg(2, vector);
    })
}

fn lower_mulv2s64(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x, y], flags) = (cx.regs(), cx.inst().flags);
    let ty = cx.fixed_vector(r)?;
    cx.needs((ty.lanes(), ty.element_bits()) == (2, 64), "two lanes of 64 bits")?;
    cx.replace(move |b| {
        let [x, y] = [x, y].map(|vector| b.unmerge(ty.element(), vector));
        let products = [0, 1].map(|at| b.op_with(Mul, ty.element(), &[x[at], y[at]], flags));
        b.merge(r, &products)
    })
}

fn vector_unmerge_lowering(cx: &Matcher) -> Option<Rewrite> {
    let (parts, vector) = (cx.inst().results(), cx.inst().sources().next()?);
    let (ty, part) = (cx.fixed_vector(vector)?, cx.ty(cx.inst().result()));
    cx.needs(matches!(ty.bits(), 64 | 128), "a vector that fills a register")?;
    let is_choosy = cx.release.extracts_used_parts();
    let is_halved = is_choosy && part.is_vector() && (ty.bits(), part.bits()) == (128, 64);
    cx.needs(is_halved || part.bits() == ty.element_bits(), "a result for each lane")?;
    let is_wanted = |&(reg, _): &(Reg, u32)| !is_choosy || cx.use_count(reg) > 0;
    let parts: Vec<_> = parts.zip(0..).filter(is_wanted).collect();
    cx.replace(move |b| {
        for (reg, place) in parts {
            match is_halved {
                true => b.op_imm(ExtractSubvector, reg, vector, (place * ty.lanes() / 2).into()),
                false => b.extract_lane(reg, vector, place),
            };
        }
    })
}

fn insertelt_nonconst(cx: &Matcher) -> Option<Rewrite> {
    let [r, vector, element, index] = cx.regs();
    let ty = cx.fixed_vector(r)?;
    cx.needs(cx.f.constant(index).is_none(), "an index that is no constant")?;
    let is_addressable = ty.lanes().is_power_of_two() && ty.element_bits().is_multiple_of(8);
    cx.needs(is_addressable, "a power of two of lanes, of whole bytes")?;
    cx.replace(move |b| {
        let size = u64::from(ty.bytes());
        let slot =
            b.new_stack_object(StackObject::new(size, size.next_power_of_two().min(16)), false);
        let memory = |access, ty, align| MemOperand::new(access, ty, Pointee::Stack(slot), align);
        let base = b.frame_index(ty::P0, slot);
        b.store(vector, base, memory(Access::STORE, ty, 8));
        let address = b.lane_address(base, ty, index);
        b.store(element, address, memory(Access::STORE, b.ty(element), 1));
        b.load(Load, r, base, memory(Access::LOAD, ty, 8))
    })
}

fn has_64_bit_halves(cx: &Matcher) -> Option<()> {
    cx.needs(cx.ty(cx.inst().result()).bits() == 64, "halves of 64 bits")
}
