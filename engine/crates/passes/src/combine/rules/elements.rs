//! Reading and writing single lanes.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("elements.td"),
    guards: hooks![indices_differ],
    rewrites: hooks![
        index_out_of_range,
        insert_extract_vec_elt_out_of_bounds,
        extract_vec_elt_build_vec,
        extract_all_elts_from_build_vector,
        lane_of_built_vector,
        extract_vector_element_shuffle_vector,
        combine_insert_vec_elts_build_vector,
    ],
};

fn index(cx: &Matcher) -> Reg {
    cx.inst().sources().next_back().unwrap_or(Reg::NONE)
}

/// `index` as the number of a lane of `vector`.
fn lane(cx: &Matcher, vector: Ty, index: &Int) -> Option<usize> {
    let lane = index.at_most(vector.lanes());
    cx.finds((lane < vector.lanes()).then_some(lane as usize), "an index within the vector")
}

fn index_out_of_range(cx: &Matcher) -> Option<Rewrite> {
    undef_past_the_end(cx, &cx.constant(index(cx))?)
}

fn insert_extract_vec_elt_out_of_bounds(cx: &Matcher) -> Option<Rewrite> {
    undef_past_the_end(cx, &cx.direct_constant(index(cx))?)
}

fn undef_past_the_end(cx: &Matcher, index: &Int) -> Option<Rewrite> {
    let [r, vector] = cx.regs();
    let lanes = cx.fixed_vector(vector)?.lanes();
    cx.needs(index.at_most(lanes) == lanes, "an index past the last lane")?;
    cx.replace(move |b| b.undef(r))
}

fn indices_differ(cx: &Matcher) -> Option<()> {
    let [i, j] = cx.named(["i", "j"]);
    cx.needs(cx.constant(i)?.to_u64() != cx.constant(j)?.to_u64(), "two different indices")
}

fn extract_vec_elt_build_vec(cx: &Matcher) -> Option<Rewrite> {
    let [r, vector, index] = cx.regs();
    let lane = lane(cx, cx.fixed_vector(vector)?, &cx.constant(index)?)?;
    let [built] = cx.operands_of(Trunc, vector).unwrap_or([vector]);
    let source = cx.def_among(&[BuildVector, BuildVectorTrunc], built)?.reg(1 + lane);
    if cx.ty(source) != cx.ty(r) {
        return cx.replace(move |b| b.trunc(r, source));
    }
    cx.replace(move |b| b.replace_reg(r, source))
}

fn extract_all_elts_from_build_vector(cx: &Matcher) -> Option<Rewrite> {
    let vector = cx.inst().result();
    let ty = cx.ty(vector);
    let read = |user: InstId| {
        cx.needs(cx[user].opcode == ExtractVectorElt, "only extracts as its users")?;
        cx.rely_on(user);
        Some((user, lane(cx, ty, &cx.direct_constant(cx[user].reg(2))?)?))
    };
    let reads: Vec<(InstId, usize)> = cx.users(vector).map(read).collect::<Option<_>>()?;
    let mut is_read = vec![false; ty.lanes() as usize];
    reads.iter().for_each(|&(_, lane)| is_read[lane] = true);
    cx.needs(!is_read.contains(&false), "a read of every lane")?;
    cx.edit(move |b, root| {
        for (extract, lane) in reads {
            b.replace_reg(b[extract].result(), b[root].reg(1 + lane));
            b.erase(extract);
        }
        b.erase(root);
    })
}

fn lane_of_built_vector(cx: &Matcher) -> Option<Rewrite> {
    let [r, vector, index] = cx.regs();
    let built = &cx[cx.origin_def(vector)?];
    let source = built.reg(1 + lane(cx, cx.ty(vector), &cx.constant(index)?)?);
    cx.one_use(built.result())?;
    cx.replace(move |b| b.resize(Anyext, r, source))
}

fn extract_vector_element_shuffle_vector(cx: &Matcher) -> Option<Rewrite> {
    let [r, vector, index] = cx.regs();
    let shuffle = &cx[cx.origin_def(vector)?];
    let lane = lane(cx, cx.fixed_vector(vector)?, &cx.named_int("k")?)?;
    let Ok(picked) = u32::try_from(*shuffle.mask().get(lane)?) else {
        return cx.replace(move |b| b.undef(r));
    };
    let lanes = cx.fixed_vector(shuffle.reg(1))?.lanes();
    let source = shuffle.reg(if picked < lanes { 1 } else { 2 });
    cx.replace(move |b| {
        let index = b.iconst(b.ty(index), (picked % lanes).into());
        b.extract_element(r, source, index)
    })
}

fn combine_insert_vec_elts_build_vector(cx: &Matcher) -> Option<Rewrite> {
    let r = cx.inst().result();
    let ty = cx.fixed_vector(r)?;
    let goes_on =
        cx.use_count(r) == 1 && cx.users(r).all(|user| cx[user].opcode == InsertVectorElt);
    cx.needs(!goes_on, "the last insert of a chain")?;
    let (mut lanes, mut vector) = (vec![None; ty.lanes() as usize], r);
    let mut fuel = lanes.len() + limits::SEARCHED_OPERATIONS;
    while let Some([older, value, index]) = cx.operands_of(InsertVectorElt, vector) {
        fuel = cx.finds(fuel.checked_sub(1), "a chain that is not too long to search")?;
        lanes[lane(cx, ty, &cx.direct_constant(index)?)?].get_or_insert(value);
        vector = older;
    }
    if let Some(built) = cx.def_among(&[BuildVector], vector) {
        lanes.iter_mut().zip(built.sources()).for_each(|(lane, it)| _ = lane.get_or_insert(it));
    }
    let starts_undef = cx.def_among(&[ImplicitDef], vector).is_some();
    cx.needs(starts_undef || !lanes.contains(&None), "a known value for every lane")?;
    cx.replace(move |b| {
        let lanes = b.with_undef_for_gaps(ty.element(), &lanes);
        b.op(BuildVector, r, &lanes)
    })
}
