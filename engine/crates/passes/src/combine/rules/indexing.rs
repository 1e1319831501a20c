//! Loads and stores that also compute an address, before or after the access.

use super::prelude::*;
use crate::legality::{Action, Query};

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("indexing.td"),
    guards: &[],
    rewrites: hooks![combine_indexed_load_store],
};

/// How many users of an address LLVM looks through for an increment.
const USERS_SEARCHED: usize = 32;

fn combine_indexed_load_store(cx: &Matcher) -> Option<Rewrite> {
    let [value, address] = cx.regs();
    cx.needs(cx.use_count(address) > 1, "an address with another use")?;
    cx.needs(!cx.inst().memory.first()?.is_atomic(), "an access that is not atomic")?;
    let opcode = cx.finds(indexed(cx, cx.inst()), "an indexed form for this type")?;
    let before = cx.attempt(|| increment_before(cx));
    let increment = before.or_else(|| increment_after(cx))?;
    cx.rely_on(increment);
    let [next, base, offset] = cx[increment].regs();
    let step = cx.f.direct_constant(offset)?.clone();
    let is_ready = before.is_some() || cx.dominates(cx.def(offset)?, cx.root);
    cx.edit(move |b, root| {
        let offset = if is_ready { offset } else { b.int(b.ty(offset), step) };
        let results = match opcode {
            IndexedStore => [Operand::def(next), value.into()],
            _ => [Operand::def(value), Operand::def(next)],
        };
        let operands = [base.into(), offset.into(), Operand::Imm(before.is_some().into())];
        let mut access = Inst::new(opcode, results.into_iter().chain(operands));
        access.memory = b[root].memory.clone();
        b.insert(access);
        b.erase(root);
        b.erase(increment);
    })
}

/// The indexed form of a load or store, if that is legal.
fn indexed(cx: &Matcher, access: &Inst) -> Option<Opcode> {
    let [value, pointer] = access.regs().map(|reg| cx.ty(reg));
    let (opcode, types) = match access.opcode {
        Load => (IndexedLoad, &[value, pointer][..]),
        Sextload => (IndexedSextload, &[value, pointer][..]),
        Zextload => (IndexedZextload, &[value, pointer][..]),
        Store => (IndexedStore, &[pointer, value, value][..]),
        _ => return None,
    };
    let query = Query::new(opcode, types).with_memory(access.memory.first()?.ty, None);
    (cx.context.legality.action(&query) == Action::Legal).then_some(opcode)
}

fn fits_instruction(cx: &Matcher, offset: Reg) -> Option<()> {
    let offset = cx.direct_constant(offset)?;
    let bits = cx.costs().increment_bits();
    let fits = !offset.is_zero() && offset.significant_bits() <= bits;
    cx.tell(fits.then_some(()), |_| {
        format!("{} an offset of {bits} bits, not zero", if fits { "has" } else { "needs" })
    })
}

fn not_on_stack(cx: &Matcher, base: Reg) -> Option<()> {
    cx.needs(cx.origin_with(FrameIndex, base).is_none(), "a base that is not a stack object")
}

/// Whether `user` is a load or store that could add its own offset for free.
fn absorbs_offset(cx: &Matcher, user: InstId) -> bool {
    let absorbs = || {
        let sum = cx.origin_with(PtrAdd, costs::address_of(&cx[user])?)?;
        let accessed = cx[user].memory.first()?.ty;
        let offset = cx.f.direct_constant(cx[sum].reg(2));
        Some(offset.is_none_or(|offset| cx.offset_is_free(accessed, offset)))
    };
    absorbs() == Some(true)
}

/// The `G_PTR_ADD` that makes the root's address, if the root should do its work.
fn increment_before(cx: &Matcher) -> Option<InstId> {
    let [value, address] = cx.regs();
    let [base, offset] = cx.operands_of(PtrAdd, address)?;
    fits_instruction(cx, offset)?;
    not_on_stack(cx, base)?;
    cx.needs(value != base && value != address, "a stored value other than the address")?;
    let follows = |user| user == cx.root || cx.precedes(cx.root, user);
    cx.needs(cx.users(address).all(follows), "all uses of the address after it, in the block")?;
    let is_wanted = !cx.users(address).all(|user| absorbs_offset(cx, user));
    cx.needs(is_wanted, "a user that needs the address in a register").and(cx.def(address))
}

/// A later `G_PTR_ADD` of the root's address, if the root should do its work.
fn increment_after(cx: &Matcher) -> Option<InstId> {
    let [value, address] = cx.regs();
    not_on_stack(cx, address)?;
    let is_candidate = |&user: &InstId| {
        cx[user].opcode == PtrAdd
            && cx.use_count(cx[user].result()) > 0
            && cx.origin_def(value) != Some(user)
            && cx.attempt(|| fits_instruction(cx, cx[user].reg(2))).is_some()
    };
    let increment = cx.users(address).take(USERS_SEARCHED).find(is_candidate);
    let increment = cx.finds(increment, "a G_PTR_ADD of the address and a small constant")?;
    for user in cx.users(address).filter(|&user| user != cx.root && cx.def(address) != Some(user)) {
        let is_later = || cx.dominates(cx.root, user);
        if cx[user].opcode != PtrAdd {
            let takes_over = indexed(cx, &cx[user]).is_some() && is_later();
            cx.needs(!takes_over, "no later access that could take the increment")?;
            continue;
        }
        let is_needed_here =
            |it| cx.block_of(it) == cx.block_of(cx.root) && !absorbs_offset(cx, it);
        let are_needed = cx.users(cx[user].result()).all(is_needed_here);
        cx.needs(are_needed, "new addresses that this block needs in a register")?;
        cx.needs(is_later(), "every offset of the address after it")?;
    }
    Some(increment)
}
