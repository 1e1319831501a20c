//! Shuffles whose vectors are too short, too long, or of different lengths.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::S32;
use gisel_mir::mir::{Opcode::*, Reg, Ty};

use crate::legalize::Done::Replaced;
use crate::legalize::parts::split_evenly;
use crate::legalize::{Applied, Root, require, unused_lanes};

/// Makes the result and the sources equally long, or if they are, pads them all to `lanes`.
pub fn lengthen(e: &mut Editor, root: &mut Root, index: usize, lanes: u32) -> Applied {
    let (ty, source) = (e.ty(root.result()), e.ty(root.reg(1)));
    require(ty.is_vector() && source.is_vector())?;
    if ty.lanes() > source.lanes() {
        return lengthen_sources(e, root, ty, source);
    }
    let lanes = if ty == source { lanes } else { source.lanes() };
    if ty == source {
        require(index == 0)?;
        root.pad_source(e, 1, lanes);
        root.pad_source(e, 2, lanes);
    }
    root.pad_result(e, lanes);
    let [result, a, b] = root.regs();
    e.at(root.id).shuffle(result, a, b, &padded_mask(root.mask(), source.lanes(), lanes));
    Some(Replaced)
}

fn lengthen_sources(e: &mut Editor, root: &Root, ty: Ty, source: Ty) -> Applied {
    let [result, a, b] = root.regs();
    let count = ty.lanes().div_ceil(source.lanes());
    let padded = ty.with_lanes(count * source.lanes());
    let mut parts = vec![unused_lanes(e, source); count as usize];
    let [a, b] = [a, b].map(|first| {
        parts[0] = first;
        e.op(ConcatVectors, padded, &parts)
    });
    let mask = padded_mask(root.mask(), source.lanes(), padded.lanes());
    if padded == ty {
        e.shuffle(result, a, b, &mask);
    } else {
        let shuffled = e.shuffle(padded, a, b, &mask);
        let kept: Vec<Reg> =
            (0..ty.lanes()).map(|lane| e.extract_lane(ty.element(), shuffled, lane)).collect();
        e.op(BuildVector, result, &kept);
    }
    Some(Replaced)
}

/// The mask once the result has `after` lanes, and so has each source, in place of `before`.
fn padded_mask(mask: &[i32], before: u32, after: u32) -> Vec<i32> {
    let moved =
        |&lane: &i32| if lane < before as i32 { lane } else { lane + (after - before) as i32 };
    mask.iter().map(moved).chain(std::iter::repeat(-1)).take(after as usize).collect()
}

pub fn halve(e: &mut Editor, root: &Root) -> Applied {
    let [result, a, b] = root.regs();
    let ty = e.ty(result);
    require(ty == e.ty(a) && ty.lanes().is_power_of_two())?;
    let half = ty.with_lanes(ty.lanes() / 2);
    let inputs = [a, b].map(|source| split_evenly(e, source, half)).concat();
    let halves: Vec<Reg> = root
        .mask()
        .chunks(half.lanes() as usize)
        .map(|mask| pick(e, half, &inputs, mask))
        .collect();
    e.merge(result, &halves);
    Some(Replaced)
}

/// One half of the result: a shuffle if it reads two inputs at most, otherwise lane by lane.
fn pick(e: &mut Editor, ty: Ty, inputs: &[Reg], mask: &[i32]) -> Reg {
    let lanes = ty.lanes() as usize;
    let locate = |&lane: &i32| {
        let lane = usize::try_from(lane).ok()?;
        Some((*inputs.get(lane / lanes)?, lane % lanes))
    };
    let mut used = Vec::new();
    for (input, _) in mask.iter().filter_map(locate) {
        if !used.contains(&input) {
            used.push(input);
        }
    }
    match used[..] {
        [] => e.undef(ty),
        [only] if lanes == 1 => e.copy(ty, only),
        [first] | [first, _] => {
            let second = used.get(1).copied().unwrap_or_else(|| unused_lanes(e, ty));
            let renumber =
                |(input, lane)| (if input == first { lane } else { lanes + lane }) as i32;
            let mask: Vec<i32> =
                mask.iter().map(|lane| locate(lane).map_or(-1, renumber)).collect();
            e.shuffle(ty, first, second, &mask)
        }
        _ => {
            let element = |lane| match locate(lane) {
                Some((input, lane)) => {
                    let index = e.iconst(S32, lane as i64);
                    e.extract_element(ty.element(), input, index)
                }
                None => e.undef(ty.element()),
            };
            let elements: Vec<Reg> = mask.iter().map(element).collect();
            e.op(BuildVector, ty, &elements)
        }
    }
}
