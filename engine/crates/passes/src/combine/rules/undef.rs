//! Undef and freeze. Whatever asks for undef here takes poison too.

use super::constants::result_is_float;
use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("undef.td"),
    guards: hooks![result_is_float],
    rewrites: hooks![
        propagate_undef_all_ops,
        propagate_undef_shuffle_mask,
        erase_undef_store,
        push_freeze
    ],
};

fn propagate_undef_all_ops(cx: &Matcher) -> Option<Rewrite> {
    cx.inst().sources().try_for_each(|source| cx.undef(source))?;
    let r = cx.inst().result();
    cx.replace(move |b| b.undef(r))
}

fn propagate_undef_shuffle_mask(cx: &Matcher) -> Option<Rewrite> {
    cx.needs(cx.inst().mask().iter().all(|&lane| lane < 0), "a mask that picks no lane")?;
    let r = cx.inst().result();
    cx.replace(move |b| b.undef(r))
}

fn erase_undef_store(cx: &Matcher) -> Option<Rewrite> {
    let value = cx.inst().reg(0);
    cx.undef(value)?;
    if cx.origin_with(Poison, value).is_some() {
        cx.needs(
            cx.inst().memory.iter().all(|it| it.is_simple()),
            "a store that is neither volatile nor atomic",
        )?;
    }
    cx.edit(|b, store| b.erase(store))
}

fn push_freeze(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x], values) = (cx.regs(), cx.values());
    cx.needs(!values.is_never_poison(x), "an operand that may be poison")?;
    cx.one_use(x)?;
    let def = cx.def(x)?;
    cx.rely_on(def);
    let passes_on = !matches!(cx[def].opcode, Phi | UnmergeValues)
        && !values.can_create_undef_or_poison(x, false);
    cx.needs(passes_on, "an operation that makes poison only by its flags")?;
    let operands = || cx[def].operands.iter().enumerate().skip(cx[def].result_count());
    cx.needs(
        operands().all(|(_, it)| it.as_reg().is_some_and(|it| cx.ty(it).is_some())),
        "only registers as its operands",
    )?;
    let mut doubtful = operands()
        .map(|(at, _)| at)
        .filter(|&at| !values.is_never_undef_or_poison(cx[def].reg(at)));
    let position = doubtful.next();
    cx.needs(doubtful.next().is_none(), "at most one operand that may be undef or poison")?;
    cx.replace(move |b| {
        b.change(def, |inst| inst.flags -= Flags::MAKES_POISON);
        let Some(position) = position else {
            b.copy(r, x);
            return;
        };
        let (operand, before) = (b[def].reg(position), b.before(def));
        let ty = b.ty(operand);
        let frozen = b.move_to(before).freeze(ty, operand);
        b.set_reg(def, position, frozen);
        b.replace_reg(r, x);
    })
}
