//! Extensions and truncations.

use std::cmp::Ordering;

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("casts.td"),
    guards: hooks![sext_is_cheaper, cast_enters_select],
    rewrites: hooks![
        trunc_of_extend,
        extend_of_extend,
        zext_trunc_fold,
        sext_trunc,
        zext_trunc,
        buildvector_of_truncate,
    ],
};

/// The inner of two casts.
fn inner_cast<'a>(cx: &Matcher<'a>) -> Option<&'a Inst> {
    Some(&cx.f[cx.origin_def(cx.inst().reg(1))?])
}

/// Makes the root from `x` with one cast: `extend`, a copy, or a truncate with these flags.
fn one_cast(cx: &Matcher, x: Reg, extend: (Opcode, Flags), trunc_flags: Flags) -> Option<Rewrite> {
    let r = cx.inst().result();
    let (opcode, flags) = match cx.ty(r).element_bits().cmp(&cx.ty(x).element_bits()) {
        Ordering::Equal => return cx.replace(move |b| b.copy(r, x)),
        Ordering::Greater => extend,
        Ordering::Less => (Trunc, trunc_flags),
    };
    cx.may_build(opcode, &[cx.ty(r), cx.ty(x)])?;
    cx.replace(move |b| b.op_with(opcode, r, &[x], flags))
}

fn trunc_of_extend(cx: &Matcher) -> Option<Rewrite> {
    let extend = inner_cast(cx)?;
    cx.one_use(extend.result())?;
    one_cast(cx, extend.reg(1), (extend.opcode, Flags::NONE), Flags::NONE)
}

fn extend_of_extend(cx: &Matcher) -> Option<Rewrite> {
    let inner = inner_cast(cx)?;
    cx.one_use(inner.result())?;
    let stricter = if inner.opcode == Anyext { cx.inst() } else { inner };
    let flags = if stricter.opcode == Zext { stricter.flags & Flags::NNEG } else { Flags::NONE };
    one_cast(cx, inner.reg(1), (stricter.opcode, flags), Flags::NONE)
}

fn zext_trunc_fold(cx: &Matcher) -> Option<Rewrite> {
    let [r, narrow] = cx.regs();
    let [x] = cx.operands_of(Trunc, narrow)?;
    let dropped = cx.same_type(r, x)?.element_bits().checked_sub(cx.ty(narrow).element_bits())?;
    let zeros = cx.values().known_bits(x).zero.leading_ones();
    cx.needs(zeros >= dropped, "dropped bits that are known to be zero")?;
    cx.replace_with(x)
}

fn sext_trunc(cx: &Matcher) -> Option<Rewrite> {
    let (r, trunc) = (cx.inst().result(), inner_cast(cx)?);
    let [narrow, x] = trunc.regs();
    if cx.has_flags(trunc, Flags::NSW).is_some() {
        return one_cast(cx, x, (Sext, Flags::NONE), Flags::NSW);
    }
    cx.same_type(r, x)?;
    let bits = cx.ty(narrow).element_bits();
    cx.needs(bits >= 8, "at least 8 bits kept")?;
    cx.replace(move |b| b.op_imm(SextInreg, r, x, bits.into()))
}

fn zext_trunc(cx: &Matcher) -> Option<Rewrite> {
    one_cast(cx, inner_cast(cx)?.reg(1), (Zext, Flags::NNEG), Flags::NUW)
}

fn sext_is_cheaper(cx: &Matcher) -> Option<()> {
    cx.needs(false, "a target on which a sign extension is the cheaper")
}

fn cast_enters_select(cx: &Matcher) -> Option<()> {
    let [r, select, condition] = cx.named(["r", "select", "c"]);
    cx.one_use(select)?;
    cx.may_build(Select, &[cx.ty(r), cx.ty(condition)])?;
    cx.cast_is_free(cx.ty(select), cx.ty(r))
}

fn buildvector_of_truncate(cx: &Matcher) -> Option<Rewrite> {
    let (r, vector) = (cx.inst().result(), inner_cast(cx)?);
    cx.one_use(vector.result())?;
    let (narrow, wide) = (cx.ty(r).element(), cx.ty(vector.result()).element());
    cx.may_build(BuildVector, &[cx.ty(r), narrow])?;
    cx.may_build(Trunc, &[narrow, wide])?;
    let lanes: Vec<Reg> = vector.sources().collect();
    cx.replace(move |b| {
        let lanes: Vec<Reg> = lanes.iter().map(|&lane| b.trunc(narrow, lane)).collect();
        b.op(BuildVector, r, &lanes)
    })
}
