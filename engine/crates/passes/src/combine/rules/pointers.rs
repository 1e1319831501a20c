//! Address arithmetic.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("pointers.td"),
    guards: &[],
    rewrites: hooks![
        i2p_to_p2i,
        add_p2i_to_ptradd,
        const_ptradd_to_i2p,
        ptr_add_with_zero,
        ptr_add_immed_chain,
        reassoc_ptradd,
    ],
};

fn i2p_to_p2i(cx: &Matcher) -> Option<Rewrite> {
    let [r, x] = cx.named(["r", "x"]);
    cx.replace(move |b| b.resize(Zext, r, x))
}

fn add_p2i_to_ptradd(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    cx.either_order(left, right, |address, offset| {
        let [pointer] = cx.operands_of(Ptrtoint, address)?;
        cx.needs(cx.ty(pointer).bits() == cx.ty(r).bits(), "an integer as wide as the pointer")?;
        cx.replace(move |b| {
            let sum = b.ptr_add(b.ty(pointer), pointer, offset);
            b.ptrtoint(r, sum)
        })
    })
}

fn const_ptradd_to_i2p(cx: &Matcher) -> Option<Rewrite> {
    let [r, base, offset] = cx.regs();
    let ([address], width) = (cx.operands_of(Inttoptr, base)?, cx.ty(r).bits());
    let sum = cx.direct_constant(address)?.zext(width) + cx.direct_constant(offset)?.sext(width);
    cx.replace(move |b| b.int(r, sum))
}

fn ptr_add_with_zero(cx: &Matcher) -> Option<Rewrite> {
    let [r, base, offset] = cx.regs();
    cx.is_number(base, 0)?;
    cx.needs(!cx.module.is_non_integral(cx.ty(r).address_space()), "an integral pointer")?;
    cx.replace(move |b| b.inttoptr(r, offset))
}

/// The flags of one addition that stands for the root and `inner`.
fn merged_flags(cx: &Matcher, inner: &Inst) -> Flags {
    let common = cx.inst().flags & inner.flags;
    let in_bounds =
        if common.contains(Flags::INBOUNDS) { Flags::INBOUNDS | Flags::NUSW } else { Flags::NONE };
    (common & Flags::NUW) | in_bounds
}

/// Offsets may change places under these flags only if none of them is negative.
fn if_unsigned(flags: Flags) -> Flags {
    if flags.contains(Flags::NUW) { flags & Flags::POINTER } else { Flags::NONE }
}

fn set_address(b: &mut Editor, add: InstId, base: Reg, offset: Reg, flags: Flags) {
    b.change(add, |add| {
        add.set_reg(1, base);
        add.set_reg(2, offset);
        add.flags = flags;
    });
}

fn keeps_addressing_mode(cx: &Matcher, accessed: Ty, old: &Int, new: &Int) -> Option<()> {
    let spoils = cx.offset_is_free(accessed, old) && !cx.offset_is_free(accessed, new);
    cx.needs(!spoils, "an offset that the load or store can still take")
}

fn ptr_add_immed_chain(cx: &Matcher) -> Option<Rewrite> {
    let [r, middle, offset] = cx.regs();
    let inner = cx.def_among(&[PtrAdd], middle)?;
    let [_, base, inner_offset] = inner.regs();
    let outer = cx.constant(offset)?;
    let sum = &outer + cx.constant(inner_offset)?.sext(outer.width());
    if let Some(access) = cx.users(r).find(|&user| costs::address_of(&cx[user]).is_some()) {
        keeps_addressing_mode(cx, cx.ty(cx[access].reg(0)), &outer, &sum)?;
    }
    let (flags, bank) = (merged_flags(cx, inner), cx.reg(inner_offset).constraint);
    cx.edit(move |b, root| {
        let sum = b.unshared(|b| b.int(b.ty(offset), sum));
        if bank.is_some() {
            b.change_reg(sum, |sum| sum.constraint = bank);
        }
        set_address(b, root, base, sum, flags);
    })
}

fn reassoc_ptradd(cx: &Matcher) -> Option<Rewrite> {
    let ways = [join_constants, swap_offsets, split_offset];
    ways.iter().find_map(|way| cx.attempt(|| way(cx)))
}

/// (p + a) + b => p + (a + b)
fn join_constants(cx: &Matcher) -> Option<Rewrite> {
    let [r, middle, offset] = cx.regs();
    let inner = cx.def_among(&[PtrAdd], middle)?;
    let outer = cx.direct_constant(offset)?;
    let sum = &outer + cx.direct_constant(inner.reg(2))?.sext(outer.width());
    // An inner sum with other users stays, so nothing is gained by spoiling an access.
    if cx.use_count(middle) != 1 {
        for access in cx.users(r).map(|user| past_conversions(cx, user)) {
            if let (Some(_), Some(memory)) = (costs::address_of(access), access.memory.first()) {
                keeps_addressing_mode(cx, memory.ty, &outer, &sum)?;
            }
        }
    }
    let (base, flags) = (inner.reg(1), merged_flags(cx, inner));
    cx.edit(move |b, root| {
        let sum = b.int(b.ty(offset), sum);
        set_address(b, root, base, sum, flags);
    })
}

fn past_conversions<'a>(cx: &Matcher<'a>, user: InstId) -> &'a Inst {
    let next = |&it: &InstId| {
        let converts = matches!(cx[it].opcode, Inttoptr | Ptrtoint);
        cx.only_user(cx[it].result()).filter(|_| converts && cx.use_count(cx[it].result()) == 1)
    };
    &cx.f[std::iter::successors(Some(user), next).take(limits::NESTING).last().unwrap_or(user)]
}

/// (p + c) + x => (p + x) + c
fn swap_offsets(cx: &Matcher) -> Option<Rewrite> {
    let [_, middle, x] = cx.regs();
    let [base, c] = cx.operands_of(PtrAdd, middle)?;
    let (c, inner) = (cx.constant(c)?, cx.def(middle)?);
    cx.one_use(middle)?;
    let flags = if_unsigned(cx.inst().flags & cx[inner].flags);
    cx.edit(move |b, root| {
        b.relocate(inner, b.before(root));
        let c = b.int(b.ty(x), c);
        set_address(b, root, middle, c, flags);
        set_address(b, inner, base, x, flags);
    })
}

/// p + (x + c) => (p + x) + c
fn split_offset(cx: &Matcher) -> Option<Rewrite> {
    let [r, base, offset] = cx.regs();
    let sum = cx.def_among(&[Add], offset)?;
    let [_, x, c] = sum.regs();
    cx.direct_constant(c)?;
    let flags = if_unsigned(cx.inst().flags - (Flags::NUW - sum.flags));
    cx.edit(move |b, root| {
        let nearer = b.op_with(PtrAdd, b.ty(r), &[base, x], flags);
        set_address(b, root, nearer, c, flags);
    })
}
