//! AArch64's own combines before the legalizer.

use gisel_mir::config::Os;
use gisel_mir::mir::{Symbol, SymbolKind};
use gisel_passes::combine::rules::prelude::*;

use crate::globals::{self, Reference};

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("prelegalizer.td"),
    guards: &[],
    rewrites: hooks![
        icmp_redundant_trunc,
        fold_global_offset,
        extend_later,
        widen_checked_add,
        memset_to_bzero
    ],
};

/// Every object format can put an offset below this in a relocation.
const RELOCATION_REACH: u64 = 1 << 20;

fn icmp_redundant_trunc(cx: &Matcher) -> Option<Rewrite> {
    let [_, _, narrow, zero] = cx.regs();
    let [x] = cx.operands_of(Trunc, narrow)?;
    cx.needs(
        cx.inst().predicate()?.is_equality() && cx.small_constant(zero)? == 0,
        "a test for zero",
    )?;
    let dropped = cx.scalar(x)?.bits().checked_sub(cx.ty(narrow).bits())?;
    cx.needs(cx.values().sign_bits(x) > dropped, "dropped bits that are known to be sign bits")?;
    cx.edit(move |b, root| {
        let zero = b.iconst(b.ty(x), 0);
        b.change(root, |compare| {
            compare.set_reg(2, x);
            compare.set_reg(3, zero);
        });
    })
}

fn fold_global_offset(cx: &Matcher) -> Option<Rewrite> {
    let (address, symbol) = (cx.inst().result(), cx.inst().symbol(1)?);
    let global = cx.module.globals.get(&symbol.name).filter(|_| symbol.kind == SymbolKind::Global);
    let is_direct =
        |it: &_| globals::reference(&cx.context.config.subtarget, it) == Reference::Direct;
    let global = global.filter(|it| !it.is_thread_local && is_direct(it));
    let global = cx.finds(global, "a global that is addressed directly")?;
    let mut least = u64::MAX;
    for user in cx.users(address) {
        cx.needs(cx[user].opcode == PtrAdd, "only G_PTR_ADDs as its users")?;
        least = least.min(cx.constant(cx[user].reg(2))?.to_u64()?);
        cx.needs(least > 0, "an offset in every use")?;
        cx.rely_on(user);
    }
    let offset = least.checked_add(symbol.offset as u64);
    let offset = offset.filter(|&it| it < RELOCATION_REACH && Some(it) <= global.size);
    let symbol = Symbol {
        offset: cx.finds(offset, "an offset within the global")? as i64,
        ..symbol.clone()
    };
    cx.edit(move |b, root| {
        let (further, next) = (b.clone_reg(address), b.next(root));
        b.change(root, |global| {
            global.set_reg(0, further);
            global.operands[1] = symbol.into();
        });
        // The users fold this step back into their own offsets.
        let after = b.after(root);
        let back = b.at(next.unwrap_or(root)).move_to(after).iconst(ty::I64, -(least as i64));
        b.ptr_add(address, further, back);
    })
}

fn extend_later(cx: &Matcher) -> Option<Rewrite> {
    let ([r, a, x, y], opcode) = (cx.named(["r", "a", "x", "y"]), cx.inst().opcode);
    let (narrow, extend) = (cx.same_type(x, y)?, cx[cx.origin_def(a)?].opcode);
    let widths = (narrow.element_bits(), cx.ty(r).element_bits());
    let is_long_way = narrow.is_vector() && matches!(widths, (8, 32 | 64) | (16, 64));
    cx.needs(is_long_way, "vectors that are extended four or eight times")?;
    let twice = narrow.with_element_bits(2 * widths.0);
    cx.replace(move |b| {
        let operands = [x, y].map(|it| b.op(extend, twice, &[it]));
        let result = b.op(opcode, twice, &operands);
        // A difference may be negative, even of unsigned values.
        b.op(if opcode == Sub { Sext } else { extend }, r, &[result])
    })
}

fn widen_checked_add(cx: &Matcher) -> Option<Rewrite> {
    let [sum, overflow, x, y] = cx.regs();
    let bits = cx.scalar(sum)?.bits();
    let widened = |narrow| {
        let [wide] = cx.operands_of(Trunc, narrow)?;
        let promised = cx.def_among(&[AssertZext], wide)?.imm(2)?;
        cx.needs(promised == i64::from(bits), "operands that were zero-extended from this width")
            .and(Some(wide))
    };
    let (x, y) = (widened(x)?, widened(y)?);
    let ty = cx.same_type(x, y)?;
    cx.needs(bits == 8 || bits == 16, "8 or 16 bits")?;
    cx.one_use(overflow)?;
    let block = cx.block_of(cx.root);
    let branch =
        cx.only_user(overflow).filter(|&it| cx[it].opcode == Brcond && cx.block_of(it) == block);
    let trap = cx[cx.finds(branch, "a branch on the overflow")?].blocks().next()?;
    cx.needs(cx.successors(trap).next().is_none(), "an overflow that leads nowhere")?;
    let is_past_check = |user| ![block, Some(trap)].contains(&cx.block_of(user));
    cx.needs(cx.users(sum).all(is_past_check), "a sum that is used only without overflow")?;
    let next = cx.next(cx.root)?;
    cx.edit(move |b, root| {
        b.at(next).erase(root);
        let wide = b.clone_reg(x);
        b.add(wide, x, y);
        let (carry, bit) = (b.clone_reg(x), b.iconst(ty.as_integers(), 1 << bits));
        b.and(carry, wide, bit);
        let zero = b.iconst(ty.as_integers(), 0);
        b.compare(Predicate::Ne, overflow, carry, zero);
        b.trunc(sum, wide);
        let undoes = |&user: &InstId| b[user].opcode == Zext && b.ty(b[user].result()) == ty;
        for extend in b.users(sum).filter(undoes).collect::<Vec<_>>() {
            b.erase(extend);
            b.replace_reg(b[extend].result(), wide);
        }
    })
}

fn memset_to_bzero(cx: &Matcher) -> Option<Rewrite> {
    let [_, value, length] = cx.regs();
    cx.needs(cx.context.config.subtarget.os == Os::Darwin, "a system with bzero")?;
    cx.needs(cx.constant(value)?.is_zero(), "a value of zero")?;
    let is_short = cx.f.constant(length).and_then(|it| it.to_i64()).is_some_and(|it| it <= 256);
    cx.needs(!is_short || cx.attributes.has("minsize"), "more than 256 bytes, or minsize")?;
    let mut bzero =
        Inst::new(Bzero, [0, 2, 3].into_iter().flat_map(|at| cx.inst().operands.get(at).cloned()));
    bzero.memory = cx.inst().memory.clone();
    cx.replace(move |b| b.insert(bzero))
}
