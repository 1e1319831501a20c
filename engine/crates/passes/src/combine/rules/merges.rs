//! Values that are split and joined.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("merges.td"),
    guards: hooks![shifts_by_one_lane],
    rewrites: hooks![
        unmerge_merge,
        merge_unmerge,
        rejoin_or_cast,
        combine_build_vector_of_bitcast,
        unmerge_cst,
        unmerge_undef,
        unmerge_dead_to_trunc,
        unmerge_zext_to_zext,
        unmerge_anyext_build_vector,
        combine_build_unmerge,
        combine_use_vector_truncate,
        buildvector_identity_fold,
    ],
};

/// The parts of an unmerge, and what it splits.
fn split(unmerge: &Inst) -> (Vec<Reg>, Reg) {
    (unmerge.results().collect(), whole(unmerge))
}

fn whole(unmerge: &Inst) -> Reg {
    unmerge.sources().next().unwrap_or(Reg::NONE)
}

fn unmerge_merge(cx: &Matcher) -> Option<Rewrite> {
    let uncast = |&reg: &Reg| cx.operands_of(Bitcast, reg).map(|[source]| source);
    let source =
        std::iter::successors(Some(whole(cx.inst())), uncast).take(limits::NESTING).last()?;
    let merge = &cx[cx.origin_among(&[MergeValues, BuildVector, ConcatVectors], source)?];
    let (parts, pieces) = (split(cx.inst()).0, merge.sources().collect::<Vec<_>>());
    cx.needs(parts.len() == pieces.len(), "parts of the size that was joined")?;
    let (to, from) = (cx.ty(parts[0]), cx.ty(pieces[0]));
    cx.needs(
        to == from || to.same_shape(from) || !(to.holds_pointers() || from.holds_pointers()),
        "parts that one cast converts",
    )?;
    cx.replace(move |b| {
        for (part, mut piece) in parts.into_iter().zip(pieces) {
            let wanted = b.reg(part).constraint;
            if wanted.is_some() && wanted != b.reg(piece).constraint {
                piece = b.copy(from, piece);
                b.change_reg(piece, |copy| copy.constraint = wanted);
            }
            if to == from {
                b.replace_reg(part, piece);
            } else {
                b.cast(part, piece);
            }
        }
    })
}

fn merge_unmerge(cx: &Matcher) -> Option<Rewrite> {
    let unmerge = &cx[cx.origin_among(&[UnmergeValues], cx.inst().reg(1))?];
    cx.needs(unmerge.results().eq(cx.inst().sources()), "all the parts, in their order")?;
    cx.replace_with(whole(unmerge))
}

fn rejoin_or_cast(cx: &Matcher) -> Option<Rewrite> {
    let [r, first] = cx.regs();
    let unmerge = cx.def_among(&[UnmergeValues], first)?;
    cx.needs(unmerge.results().eq(cx.inst().sources()), "all the parts, in their order")?;
    unmerge.results().try_for_each(|part| cx.one_use(part))?;
    let (x, types) = (whole(unmerge), [r, whole(unmerge)].map(|reg| cx.ty(reg)));
    if types[0] == types[1] {
        return cx.replace(move |b| b.replace_reg(r, x));
    }
    cx.needs(!types[1].holds_pointers(), "a whole that a bitcast converts")?;
    cx.may_build(Bitcast, &types)?;
    cx.replace(move |b| b.bitcast(r, x))
}

fn combine_build_vector_of_bitcast(cx: &Matcher) -> Option<Rewrite> {
    let [r, first] = cx.regs();
    let split_by = |lane| Some(&cx[cx.origin_among(&[UnmergeValues], lane)?]);
    let scalar_of = |unmerge| cx.operands_of(Bitcast, whole(unmerge)).map(|[scalar]| scalar);
    let (size, ty) = (split_by(first)?.result_count(), cx.scalar(scalar_of(split_by(first)?)?)?);
    let lanes: Vec<Reg> = cx.inst().sources().collect();
    cx.needs(lanes.len().is_multiple_of(size), "room for whole scalars")?;
    // `None` for a run that is all undef.
    let scalar_in = |run: &[Reg]| {
        let unmerge = cx.attempt(|| split_by(run[0]));
        let is_undef = |lane| cx.def_inst(lane).is_some_and(|def| ImplicitDef.admits(def.opcode));
        let fits = |(at, &lane)| is_undef(lane) || unmerge.is_some_and(|it| it.reg(at) == lane);
        cx.needs(run.iter().enumerate().all(fits), "each scalar's lanes in their order")?;
        let Some(unmerge) = unmerge else { return Some(None) };
        scalar_of(unmerge).filter(|&scalar| cx.ty(scalar) == ty).map(Some)
    };
    let scalars: Vec<Option<Reg>> = lanes.chunks(size).map(scalar_in).collect::<Option<_>>()?;
    let vector = Ty::vector(scalars.len() as u32, ty);
    cx.needs(vector.is_vector(), "more than one scalar")?;
    cx.legal(BuildVector, &[vector, ty])?;
    cx.replace(move |b| {
        let scalars = b.with_undef_for_gaps(ty, &scalars);
        let built = b.op(BuildVector, vector, &scalars);
        b.bitcast(r, built)
    })
}

fn unmerge_cst(cx: &Matcher) -> Option<Rewrite> {
    let constant = cx.def_among(&[Constant, Fconstant], whole(cx.inst()))?;
    let bits = constant.int().cloned().or_else(|| Some(constant.float()?.bitcast()))?;
    let (parts, _) = split(cx.inst());
    let width = cx.ty(parts[0]).bits();
    cx.needs(!cx.ty(parts[0]).is_vector(), "parts that are not vectors")?;
    cx.replace(move |b| {
        for (part, index) in parts.into_iter().zip(0..) {
            b.int(part, bits.extract(index * width, width));
        }
    })
}

fn unmerge_undef(cx: &Matcher) -> Option<Rewrite> {
    cx.def_among(&[ImplicitDef], whole(cx.inst()))?;
    let (parts, _) = split(cx.inst());
    cx.replace(move |b| parts.into_iter().for_each(|part| _ = b.undef(part)))
}

fn unmerge_dead_to_trunc(cx: &Matcher) -> Option<Rewrite> {
    let (low, whole) = (cx.inst().result(), whole(cx.inst()));
    cx.scalar(low)?;
    cx.scalar(whole)?;
    let only_low = cx.inst().results().skip(1).all(|part| cx.use_count(part) == 0);
    cx.needs(only_low, "no use of any part but the lowest")?;
    cx.replace(move |b| b.trunc(low, whole))
}

fn unmerge_zext_to_zext(cx: &Matcher) -> Option<Rewrite> {
    let [x] = cx.operands_of(Zext, whole(cx.inst()))?;
    let (parts, _) = split(cx.inst());
    let (part, narrow) = (cx.scalar(parts[0])?, cx.scalar(x)?);
    cx.needs(narrow.bits() <= part.bits(), "a value that fits in the lowest part")?;
    cx.replace(move |b| {
        if narrow == part {
            b.replace_reg(parts[0], x);
        } else {
            b.zext(parts[0], x);
        }
        let zero = b.iconst(part, 0);
        parts[1..].iter().for_each(|&high| b.replace_reg(high, zero));
    })
}

fn unmerge_anyext_build_vector(cx: &Matcher) -> Option<Rewrite> {
    let [built] = cx.operands_of(Anyext, whole(cx.inst()))?;
    let lanes: Vec<Reg> = cx.def_among(&[BuildVector], built)?.sources().collect();
    let (parts, wide) = split(cx.inst());
    let ty = cx.fixed_vector(parts[0])?;
    cx.one_use(wide)?;
    cx.one_use(built)?;
    cx.needs(ty.element() == cx.ty(wide).element(), "parts with the same lanes")?;
    cx.may_build(BuildVector, &[ty, ty.element()])?;
    cx.may_build(Anyext, &[ty.element(), cx.ty(built).element()])?;
    cx.replace(move |b| {
        for (&part, lanes) in parts.iter().zip(lanes.chunks(ty.lanes() as usize)) {
            let lanes: Vec<Reg> = lanes.iter().map(|&lane| b.anyext(ty.element(), lane)).collect();
            b.op(BuildVector, part, &lanes);
        }
    })
}

fn combine_build_unmerge(cx: &Matcher) -> Option<Rewrite> {
    let [r, first] = cx.regs();
    let unmerge = &cx[cx.origin_among(&[UnmergeValues], first)?];
    let (half, count) = (whole(unmerge), unmerge.result_count());
    let ty = cx.fixed_vector(half)?;
    let lanes = || cx.inst().sources();
    let is_first_half = lanes().count() == 2 * count && lanes().take(count).eq(unmerge.results());
    cx.needs(
        is_first_half && ty.element() == cx.ty(first),
        "a vector's lanes, in order, as its first half",
    )?;
    lanes().skip(count).try_for_each(|lane| cx.undef(lane))?;
    cx.may_build(ConcatVectors, &[cx.ty(r), ty])?;
    cx.replace(move |b| {
        let undef = b.undef(ty);
        b.op(ConcatVectors, r, &[half, undef])
    })
}

fn combine_use_vector_truncate(cx: &Matcher) -> Option<Rewrite> {
    let r = cx.inst().result();
    let split_by = |lane| cx.def(cx.operands_of::<1>(Trunc, lane)?[0]);
    let unmerge = split_by(cx.inst().reg(1)).filter(|&it| cx[it].opcode == UnmergeValues);
    let unmerge = cx.finds(unmerge, "truncated parts of a G_UNMERGE_VALUES")?;
    cx.rely_on(unmerge);
    let count = cx.inst().sources().take_while(|&lane| split_by(lane) == Some(unmerge)).count();
    cx.needs(count >= 2, "two or more truncated parts")?;
    if cx.release.truncates_only_lanes_in_order() {
        let parts = cx.inst().sources().take(count).filter_map(|lane| cx.def_inst(lane));
        let is_in_order = parts.map(|trunc| trunc.reg(1)).eq(cx[unmerge].results().take(count));
        cx.needs(is_in_order, "the parts in their order")?;
    }
    cx.inst()
        .sources()
        .skip(count)
        .try_for_each(|it| cx.def_among(&[ImplicitDef], it).map(drop))?;
    let source = whole(&cx[unmerge]);
    let (from, to) = (cx.fixed_vector(source)?, cx.ty(r));
    cx.needs(from.element() == cx.ty(cx[unmerge].result()), "parts that are single lanes")?;
    cx.needs(to.lanes() % from.lanes() == 0, "a multiple of the source's lanes")?;
    let padded = to.with_element(from.element());
    if padded != from {
        cx.may_build(ConcatVectors, &[padded, from])?;
    }
    cx.may_build(Trunc, &[to, padded])?;
    cx.replace(move |b| {
        let mut parts = vec![None; (to.lanes() / from.lanes()) as usize];
        parts[0] = Some(source);
        let parts = b.with_undef_for_gaps(from, &parts);
        let wide = if padded == from { source } else { b.op(ConcatVectors, padded, &parts) };
        b.trunc(r, wide)
    })
}

fn buildvector_identity_fold(cx: &Matcher) -> Option<Rewrite> {
    let ([r, low, high], truncates) = (cx.regs(), cx.inst().opcode == BuildVectorTrunc);
    cx.needs(cx.ty(r).lanes() == 2, "two lanes")?;
    let inner = |opcode, reg| cx.operands_of(opcode, reg).map(|[inner]| inner);
    let untruncated = |lane| if truncates { Some(lane) } else { inner(Trunc, lane) };
    let vector = inner(Bitcast, untruncated(low)?)?;
    if truncates || cx.def_among(&[ImplicitDef], high).is_none() {
        let [bits, amount] = cx.operands_of(Lshr, untruncated(high)?)?;
        cx.same(inner(Bitcast, bits)?, vector)?;
        is_one_lane(cx, amount, cx.ty(r).element())?;
    }
    cx.replace_with(vector)
}

fn shifts_by_one_lane(cx: &Matcher) -> Option<()> {
    let [amount, lane] = cx.named(["n", "high"]);
    is_one_lane(cx, amount, cx.ty(lane))
}

fn is_one_lane(cx: &Matcher, amount: Reg, lane: Ty) -> Option<()> {
    cx.needs(cx.constant(amount)?.to_u64() == Some(lane.bits().into()), "a shift by one lane")
}
