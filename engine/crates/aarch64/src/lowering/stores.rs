//! What a store does not need done to its value.

use gisel_mir::mir::Traits;
use gisel_passes::combine::rules::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("stores.td"),
    guards: &[],
    rewrites: hooks![form_truncstore, fconstant_to_constant],
};

fn form_truncstore(cx: &Matcher) -> Option<Rewrite> {
    let [value] = cx.regs();
    let [wide] = cx.operands_of(Trunc, value)?;
    cx.needs(cx.scalar(wide)?.bits() <= 64, "a source that fits in a general register")?;
    cx.mutate(move |store| store.set_reg(0, wide))
}

fn fconstant_to_constant(cx: &Matcher) -> Option<Rewrite> {
    let ([r], bits) = (cx.regs(), cx.inst().float()?.bitcast());
    cx.needs(matches!(bits.width(), 16 | 32 | 64), "half, float or double")?;
    cx.needs(cx.users(r).all(|it| cx[it].has(Traits::STORES)), "no users but stores")?;
    cx.replace(move |b| b.int(r, bits))
}
