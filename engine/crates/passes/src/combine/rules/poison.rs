//! The folds that poison allows and undef does not. LLVM 22 has no `G_POISON`.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("poison.td"),
    guards: &[],
    rewrites: hooks![any_operand_is_poison, poison_all_operands, poison_shuffle],
};

fn is_poison(cx: &Matcher, reg: Reg) -> bool {
    cx.origin_among(&[Poison], reg).is_some()
}

fn becomes_poison(cx: &Matcher) -> Option<Rewrite> {
    let results: Vec<Reg> = cx.inst().results().collect();
    cx.replace(move |b| results.into_iter().for_each(|result| _ = b.op(Poison, result, &[])))
}

fn any_operand_is_poison(cx: &Matcher) -> Option<Rewrite> {
    cx.needs(cx.inst().sources().any(|it| is_poison(cx, it)), "an operand that is poison")?;
    becomes_poison(cx)
}

fn poison_all_operands(cx: &Matcher) -> Option<Rewrite> {
    cx.needs(cx.inst().sources().all(|it| is_poison(cx, it)), "nothing but poison")?;
    becomes_poison(cx)
}

fn poison_shuffle(cx: &Matcher) -> Option<Rewrite> {
    let [_, first, second] = cx.regs();
    let lanes = cx.ty(first).lanes();
    let [first, second] = [first, second].map(|it| is_poison(cx, it));
    // A lane that the mask leaves out stays undef, unless there is only poison to pick from.
    let picks_poison = |&lane: &i32| match u32::try_from(lane) {
        Ok(lane) if lane < lanes => first,
        Ok(_) => second,
        Err(_) => first && second,
    };
    cx.needs(cx.inst().mask().iter().all(picks_poison), "every lane from poison")?;
    becomes_poison(cx)
}
