//! Branches and phis.

use gisel_mir::mir::Traits;

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("control.td"),
    guards: &[],
    rewrites: hooks![opt_brcond_by_inverting_cond, extend_through_phis],
};

fn opt_brcond_by_inverting_cond(cx: &Matcher) -> Option<Rewrite> {
    let conditional = cx.previous(cx.root).filter(|&inst| cx[inst].opcode == Brcond);
    let conditional = cx.finds(conditional, "a G_BRCOND just before it")?;
    cx.rely_on(conditional);
    let (taken, other) = (cx[conditional].blocks().next()?, cx.inst().blocks().next()?);
    let falls_through = taken != other && cx.block_after(cx.block_of(cx.root)?) == Some(taken);
    cx.needs(falls_through, "a conditional branch, alone, to the next block")?;
    let condition = cx[conditional].reg(0);
    cx.edit(move |b, root| {
        let ty = b.ty(condition);
        let one = b.at(conditional).iconst(ty, 1);
        let inverted = b.xor(ty, condition, one);
        b.change(root, |branch| branch.operands[0] = Operand::Block(taken));
        b.change(conditional, |branch| {
            branch.set_reg(0, inverted);
            branch.operands[1] = Operand::Block(other);
        });
    })
}

fn extend_through_phis(cx: &Matcher) -> Option<Rewrite> {
    let narrow = cx.inst().result();
    cx.scalar(narrow)?;
    cx.one_use(narrow)?;
    let extend = cx.only_user(narrow).filter(|&user| cx[user].opcode.is_extend());
    let extend = cx.finds(extend, "an extension as its user")?;
    cx.rely_on(extend);
    let (opcode, wide) = (cx[extend].opcode, cx[extend].result());
    if opcode != Anyext {
        worth_extending_early(cx, wide)?;
    }
    cx.needs(cx.inst().sources().all(|value| cx.def(value).is_some()), "defined values")?;
    cx.edit(move |b, root| {
        let mut phi = Inst::new(Phi, b[root].operands.clone());
        let mut extended = rustc_hash::FxHashMap::default();
        for operand in &mut phi.operands[1..] {
            let Some((value, def)) = operand.as_reg().and_then(|it| Some((it, b.def(it)?))) else {
                continue;
            };
            *operand = Operand::from(*extended.entry(value).or_insert_with(|| {
                let after = b.after(def);
                let position =
                    if b[def].has(Traits::PHI) { b.after_phis(after.block) } else { after };
                let ty = b.ty(wide);
                b.move_to(position).op(opcode, ty, &[value])
            }));
        }
        phi.set_reg(0, wide);
        b.at(root).insert(phi);
        b.erase(extend);
    })
}

fn worth_extending_early(cx: &Matcher, wide: Reg) -> Option<()> {
    let is_offset = cx.use_count(wide) == 1 && cx.users(wide).all(|user| cx[user].opcode == PtrAdd);
    cx.needs(!is_offset, "an extension that no address would absorb")?;
    let mut sources = Vec::new();
    for value in cx.inst().sources() {
        let def = cx.origin_among(&[Load, Trunc, Sext, Zext, Anyext, Constant], value)?;
        if !sources.contains(&def) {
            sources.push(def);
        }
        cx.needs(sources.len() <= 2, "at most two different values")?;
    }
    Some(())
}
