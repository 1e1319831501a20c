//! Shuffles that need no table of lanes.

use gisel_passes::combine::rules::prelude::*;

use super::masks::{self, Variant};

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("shuffles.td"),
    guards: &[],
    rewrites: hooks![dup, form_duplane, rev, ext, zip, uzp, trn, fullrev, shuf_to_ins],
};

/// The mask of a shuffle that keeps its sources' type, as every legal one does.
fn mask<'a>(cx: &Matcher<'a>) -> Option<&'a [i32]> {
    let [r, x] = cx.regs();
    cx.fixed_vector(r)?;
    cx.same_type(r, x)?;
    Some(cx.inst().mask())
}

fn spread_lane(cx: &Matcher) -> Option<usize> {
    cx.finds(masks::splat(cx.inst().mask()), "one lane in every place")
}

fn dup(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x, y], lane) = (cx.regs(), spread_lane(cx)?);
    let inserted = || {
        let [_, into, scalar, index] = cx[cx.origin_among(&[InsertVectorElt], x)?].regs();
        cx.undef(into)?;
        cx.is_number(index, 0)?;
        cx.needs(lane == 0, "the inserted lane").map(|()| scalar)
    };
    let built = || {
        let lanes = cx.fixed_vector(x)?.lanes() as usize;
        let vector = cx.origin_among(&[BuildVector], if lane < lanes { x } else { y })?;
        Some(cx[vector].reg(1 + lane % lanes))
    };
    let scalar = cx.attempt(inserted).or_else(built)?;
    cx.replace(move |b| b.op(Dup, r, &[scalar]))
}

fn form_duplane(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x], lane) = (cx.regs(), spread_lane(cx)?);
    cx.needs(lane < mask(cx)?.len(), "a lane of the first source")?;
    let ty = cx.ty(r);
    let opcode = match (ty.bits(), ty.element_bits()) {
        (64 | 128, 8) => Some(Duplane8),
        (64 | 128, 16) => Some(Duplane16),
        (64 | 128, 32) => Some(Duplane32),
        (128, 64) => Some(Duplane64),
        _ => None,
    };
    let opcode = cx.finds(opcode, "a vector that fills a register")?;
    cx.replace(move |b| {
        let lane = b.iconst(ty::I64, lane as i64);
        // The instruction reads a whole register.
        let whole = if ty.bits() == 64 {
            let high = b.undef(ty);
            b.merge(ty.with_lanes(2 * ty.lanes()), &[x, high])
        } else {
            x
        };
        b.op(opcode, r, &[whole, lane])
    })
}

fn rev(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x], mask) = (cx.regs(), mask(cx)?);
    let fits = |bits: u32| masks::reverses(mask, (bits / cx.ty(r).element_bits()) as usize);
    let found = [(Rev64, 64), (Rev32, 32), (Rev16, 16)].into_iter().find(|&(_, bits)| fits(bits));
    let (opcode, _) = cx.finds(found, "lanes reversed within 16, 32 or 64 bits")?;
    if opcode != Rev16 || !cx.release.reverses_pairs_with_bswap() {
        return cx.replace(move |b| b.op(opcode, r, &[x]));
    }
    let pairs = Ty::vector(cx.ty(r).lanes() / 2, ty::I16);
    cx.replace(move |b| {
        let x = b.bitcast(pairs, x);
        let swapped = b.op(Bswap, pairs, &[x]);
        b.bitcast(r, swapped)
    })
}

fn ext(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x, y], mask) = (cx.regs(), mask(cx)?);
    let lanes = mask.len();
    let across = masks::window(mask, 2 * lanes).map(|start| match start < lanes {
        true => (x, y, start),
        false => (y, x, start - lanes),
    });
    let rotation = || {
        let is_alone = mask[0] >= 0 && cx.is_undef_or_poison(y);
        Some((x, x, masks::window(mask, lanes).filter(|_| is_alone)?))
    };
    let (low, high, start) = cx.finds(across.or_else(rotation), "consecutive lanes")?;
    let bytes = start as i64 * i64::from(cx.ty(r).element_bits() / 8);
    cx.replace(move |b| match bytes {
        0 => b.copy(r, low),
        _ => {
            let bytes = b.iconst(ty::I32, bytes);
            b.op(Ext, r, &[low, high, bytes])
        }
    })
}

fn zip(cx: &Matcher) -> Option<Rewrite> {
    one_of(cx, [Zip1, Zip2], cx.finds(masks::zip(mask(cx)?), "two halves interleaved")?)
}

fn uzp(cx: &Matcher) -> Option<Rewrite> {
    one_of(cx, [Uzp1, Uzp2], cx.finds(masks::unzip(mask(cx)?), "every other lane")?)
}

fn trn(cx: &Matcher) -> Option<Rewrite> {
    let variant = masks::transpose(mask(cx)?);
    one_of(cx, [Trn1, Trn2], cx.finds(variant, "the even or the odd lanes interleaved")?)
}

fn one_of(cx: &Matcher, pair: [Opcode; 2], variant: Variant) -> Option<Rewrite> {
    let [r, x, y] = cx.regs();
    let sources = if variant.is_swapped { [y, x] } else { [x, y] };
    cx.replace(move |b| b.op(pair[usize::from(variant.is_second)], r, &sources))
}

fn fullrev(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x], mask) = (cx.regs(), mask(cx)?);
    cx.needs(cx.ty(r).bits() == 128 && masks::reverses(mask, mask.len()), "128 bits reversed")?;
    cx.replace(move |b| {
        let half = b.iconst(ty::I32, 8);
        let halves = b.op(Rev64, b.ty(r), &[x]);
        b.op(Ext, r, &[halves, halves, half])
    })
}

fn shuf_to_ins(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x, y], mask) = (cx.regs(), mask(cx)?);
    let (kept, place) = cx.finds(masks::insertion(mask), "a source with just one lane changed")?;
    let (lane, lanes) = (mask[place] as usize, mask.len());
    let (into, from) = ([x, y][kept], if lane < lanes { x } else { y });
    cx.replace(move |b| {
        let element = b.extract_lane(b.ty(r).element(), from, (lane % lanes) as u32);
        let place = b.iconst(ty::I64, place as i64);
        b.insert_element(r, into, element, place)
    })
}
