//! Shuffles and concatenations.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("shuffles.td"),
    guards: &[],
    rewrites: hooks![
        combine_concat_vector,
        combine_shuffle_concat,
        combine_shuffle_undef_rhs,
        combine_shuffle_disjoint_mask,
        shuffle_to_concat,
    ],
};

fn combine_concat_vector(cx: &Matcher) -> Option<Rewrite> {
    let r = cx.inst().result();
    let (ty, mut lanes) = (cx.fixed_vector(r)?, Vec::new());
    for part in cx.inst().sources() {
        let def = cx.def_among(&[BuildVector, ImplicitDef], part)?;
        cx.one_use(part)?;
        let count = lanes.len() + cx.ty(part).lanes() as usize;
        lanes.extend(def.sources().map(Some));
        lanes.resize(count, None);
    }
    cx.may_build(BuildVector, &[ty, ty.element()])?;
    cx.replace(move |b| {
        let (is_undef, lanes) =
            (lanes.iter().all(Option::is_none), b.with_undef_for_gaps(ty.element(), &lanes));
        let joined = b.clone_reg(r);
        if is_undef {
            b.undef(joined)
        } else {
            b.op(BuildVector, joined, &lanes)
        };
        b.replace_reg(r, joined);
    })
}

/// For each run of `size` lanes, the part that it copies, or `None` if it picks no lane.
fn parts_picked(
    cx: &Matcher,
    parts: &[Reg],
    size: u32,
    allows_gaps: bool,
) -> Option<Vec<Option<Reg>>> {
    let size = size as usize;
    let pick = |run: &[i32]| {
        let Some(part) =
            run.iter().find_map(|&lane| usize::try_from(lane).ok()).map(|it| it / size)
        else {
            return Some(None);
        };
        let fits = |(&lane, wanted)| usize::try_from(lane).map_or(allows_gaps, |it| it == wanted);
        run.iter().zip(part * size..).all(fits).then_some(Some(*parts.get(part)?))
    };
    let mask = cx.inst().mask();
    let picked = mask
        .chunks(size)
        .map(pick)
        .collect::<Option<_>>()
        .filter(|_| mask.len().is_multiple_of(size));
    cx.finds(picked, "a mask that picks whole parts")
}

fn combine_shuffle_concat(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    let (left, right) =
        (cx.def_among(&[ConcatVectors], left)?, cx.def_among(&[ConcatVectors], right)?);
    let part = cx.same_type(left.reg(1), right.reg(1))?;
    let parts: Vec<Reg> = left.sources().chain(right.sources()).collect();
    let picked = parts_picked(cx, &parts, part.lanes(), false)?;
    cx.replace(move |b| match b.with_undef_for_gaps(part, &picked)[..] {
        [only] => b.copy(r, only),
        ref parts => b.op(ConcatVectors, r, parts),
    })
}

fn shuffle_to_concat(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    let part = cx.ty(left);
    cx.needs(cx.fixed_vector(r)?.lanes() >= 2 * part.lanes(), "a result of two or more operands")?;
    let picked = parts_picked(cx, &[left, right], part.lanes(), true)?;
    cx.replace(move |b| {
        let (parts, joined) = (b.with_undef_for_gaps(part, &picked), b.clone_reg(r));
        b.merge(joined, &parts);
        b.replace_reg(r, joined);
    })
}

fn combine_shuffle_undef_rhs(cx: &Matcher) -> Option<Rewrite> {
    let ([r, left, right], mask) = (cx.regs(), cx.inst().mask());
    let lanes = cx.ty(left).lanes() as i32;
    cx.needs(mask.iter().any(|&lane| lane >= lanes), "a lane from the second operand")?;
    let mask: Vec<i32> = mask.iter().map(|&lane| if lane >= lanes { -1 } else { lane }).collect();
    cx.replace(move |b| b.shuffle(r, left, right, &mask))
}

fn combine_shuffle_disjoint_mask(cx: &Matcher) -> Option<Rewrite> {
    let ([r, left, right], mask) = (cx.regs(), cx.inst().mask());
    cx.needs(!cx.is_undef_or_poison(left) && !cx.is_undef_or_poison(right), "no undef operand")?;
    let (ty, lanes) = (cx.ty(left), cx.ty(left).lanes() as i32);
    let reads_right = mask.iter().any(|&lane| lane >= lanes);
    let reads_left = mask.iter().any(|lane| (0..lanes).contains(lane));
    cx.needs(reads_left != reads_right, "lanes from just one operand")?;
    let mask: Vec<i32> =
        mask.iter().map(|&lane| if lane >= lanes { lane - lanes } else { lane }).collect();
    cx.replace(move |b| {
        let undef = b.undef(ty);
        b.shuffle(r, if reads_left { left } else { right }, undef, &mask)
    })
}
