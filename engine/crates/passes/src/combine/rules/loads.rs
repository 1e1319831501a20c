//! Loads that extend, and loads of less than was asked for.

use gisel_mir::mir::{Access, BlockId, MemOperand, Pointee, Traits};
use rustc_hash::FxHashMap;

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("loads.td"),
    guards: &[],
    rewrites: hooks![
        extending_loads,
        load_and_mask,
        sext_inreg_of_load,
        sext_trunc_sextload,
        combine_extracted_vector_load,
    ],
};

fn load_for(extend: Opcode) -> Opcode {
    match extend {
        Sext => Sextload,
        Zext => Zextload,
        _ => Load,
    }
}

fn extending_loads(cx: &Matcher) -> Option<Rewrite> {
    let ([value, address], load) = (cx.regs(), cx.inst());
    let (bits, memory) = (cx.scalar(value)?.bits(), load.memory.first()?);
    cx.needs(bits >= 8 && bits.is_power_of_two(), "a width of 8 bits or a higher power of two")?;
    cx.needs(!memory.is_atomic(), "a load that is not atomic")?;
    let can_absorb = |user: &&Inst| {
        let types = [cx.ty(user.result()), cx.ty(address)];
        user.opcode.is_extend() && cx.may_access(load_for(user.opcode), &types, memory).is_some()
    };
    let extends = cx.users(value).map(|user| &cx[user]).filter(can_absorb);
    let chosen = extends
        .skip_while(|extend| load.opcode != Load && load.opcode != load_for(extend.opcode))
        .reduce(|best, other| if is_better(cx, other, best) { other } else { best });
    let chosen = cx.finds(chosen, "an extension that it can take over")?;
    let (extend, wide) = (chosen.opcode, chosen.result());
    cx.users(value).for_each(|user| cx.rely_on(user));
    cx.edit(move |b, load| {
        b.note_lost_uses(load);
        serve_users(b, load, extend, wide);
        b.change_quietly(load, |load| {
            load.opcode = load_for(extend);
            load.set_reg(0, wide);
        });
        b.touch(load);
    })
}

/// Defined bits beat free ones, a sign extension beats a zero extension, and then wider wins.
fn is_better(cx: &Matcher, extend: &Inst, best: &Inst) -> bool {
    let [bits, best_bits] = [extend, best].map(|it| cx.ty(it.result()).bits());
    match (extend.opcode, best.opcode) {
        (Anyext, Sext | Zext) => false,
        (Sext | Zext, Anyext) => true,
        (Sext, Zext) if bits == best_bits => cx.inst().opcode != Zextload,
        _ => bits > best_bits,
    }
}

/// Gives each user of the narrow value what it needs, from the `wide` value that `extend` made.
fn serve_users(b: &mut Editor, load: InstId, extend: Opcode, wide: Reg) {
    let narrow = b[load].result();
    let positions = |user| {
        let operands = b[user].operands.iter().enumerate();
        operands.filter(|(_, it)| it.as_use() == Some(narrow)).map(move |(at, _)| (user, at))
    };
    let uses: Vec<_> = b.uses(narrow).chain(b.debug_users(narrow).flat_map(positions)).collect();
    let mut truncated = FxHashMap::<BlockId, Reg>::default();
    for (user, position) in uses {
        let result = b[user].result();
        let agrees = b[user].opcode == extend || b[user].opcode == Anyext;
        if agrees && b.ty(result) == b.ty(wide) {
            if result != wide {
                b.replace_reg(result, wide);
            }
            b.erase(user);
        } else if agrees && b.ty(result).bits() > b.ty(wide).bits() {
            b.set_reg(user, position, wide);
        } else {
            let block = match b[user].operands.get(position + 1) {
                Some(&Operand::Block(predecessor)) if b[user].has(Traits::PHI) => predecessor,
                _ => b.before(user).block,
            };
            let value = *truncated.entry(block).or_insert_with(|| {
                let at = if Some(block) == b.block_of(load) {
                    b.after(load)
                } else {
                    b.after_phis(block)
                };
                let value = b.clone_reg(narrow);
                b.move_to(at).trunc(value, wide)
            });
            b.set_reg(user, position, value);
        }
    }
}

/// Replaces `load` and the root by one extending load of `bits`.
fn narrowed(cx: &Matcher, load: InstId, opcode: Opcode, bits: u32) -> Option<Rewrite> {
    let (r, address, old) = (cx.inst().result(), cx[load].reg(1), cx[load].memory.first()?);
    cx.needs(bits >= 8 && bits.is_power_of_two(), "a width of 8 bits or a higher power of two")?;
    let keeps_size = bits == old.ty.bits() && bits != cx.ty(r).bits();
    cx.needs(old.is_simple() || keeps_size, "a load that may change its size")?;
    let memory = old.retyped(Ty::scalar(bits));
    cx.may_access(opcode, &[cx.ty(r), cx.ty(address)], &memory)?;
    let loaded = cx[load].result();
    let is_shared = cx.f.use_count(loaded) > 1;
    cx.edit(move |b, root| {
        b.at(load).load(opcode, r, address, memory);
        if is_shared {
            b.replace_uses(loaded, r);
        }
        let erased = if opcode == Zextload { [load, root] } else { [root, load] };
        erased.into_iter().for_each(|inst| b.erase(inst));
    })
}

fn load_and_mask(cx: &Matcher) -> Option<Rewrite> {
    let [r, value, mask] = cx.regs();
    let load = cx.def_among(&[Load, Sextload, Zextload], value)?;
    let loaded = load.memory.first()?.ty.bits();
    let (width, mask) = (cx.scalar(r)?.bits(), cx.constant(mask)?);
    let bits = mask.trailing_ones();
    let serves_other_users = load.opcode != Sextload && bits == loaded;
    if !(serves_other_users && cx.release.masks_shared_loads()) {
        cx.one_use(value)?;
    }
    cx.needs(mask.is_mask() && bits < width, "a mask of the low bits")?;
    cx.needs(bits <= loaded, "a mask within what is loaded")?;
    narrowed(cx, cx.def(value)?, Zextload, bits)
}

fn sext_inreg_of_load(cx: &Matcher) -> Option<Rewrite> {
    let ([r, value], bits) = (cx.regs(), u32::try_from(cx.inst().imm(2)?).ok()?);
    let load = cx.origin_among(&[Load], value)?;
    cx.scalar(r)?;
    cx.one_use(value)?;
    cx.one_use(cx[load].result())?;
    narrowed(cx, load, Sextload, bits.min(cx[load].memory.first()?.ty.bits()))
}

fn sext_trunc_sextload(cx: &Matcher) -> Option<Rewrite> {
    let [r, x] = cx.regs();
    cx.scalar(x)?;
    let [loaded] = cx.operands_of(Trunc, x).unwrap_or([x]);
    let bits = cx[cx.origin_among(&[Sextload], loaded)?].memory.first()?.ty.bits();
    cx.needs(cx.inst().imm(2) == Some(bits.into()), "the width that was loaded")?;
    cx.replace(move |b| b.copy(r, x))
}

fn combine_extracted_vector_load(cx: &Matcher) -> Option<Rewrite> {
    let [r, vector, index] = cx.regs();
    let load = cx.origin_among(&[Load], vector)?;
    let (ty, address, old) = (cx.fixed_vector(vector)?, cx[load].reg(1), cx[load].memory.first()?);
    cx.one_use(vector)?;
    cx.one_use(cx[load].result())?;
    cx.needs(old.is_simple(), "a load that is neither volatile nor atomic")?;
    cx.needs(ty.element_bits() % 8 == 0, "lanes of whole bytes")?;
    cx.load_can_sink(load, cx.root, |_| false)?;
    cx.access_is_fast(ty.element(), old.base_align)?;
    let size = u64::from(ty.element().bytes());
    let align = 1 << (old.align() | size).trailing_zeros();
    let memory = MemOperand::new(Access::LOAD, ty.element(), Pointee::Unknown, align);
    let memory = MemOperand { address_space: old.address_space, ..memory };
    cx.replace(move |b| {
        let address = b.lane_address(address, ty, index);
        b.load(Load, r, address, memory);
        b.erase(load);
    })
}
