//! Bit fields that may span several words.

use std::ops::Range;

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode::*, Reg, Ty};

use crate::legalize::Done::{Changed, Replaced};
use crate::legalize::parts::{split, split_evenly};
use crate::legalize::{Applied, Root, require};

pub fn extract(e: &mut Editor, root: &Root, word: Ty) -> Applied {
    let [result, source] = root.regs();
    require(e.ty(source).bits().is_multiple_of(word.bits()))?;
    let field = field(root, 2, e.ty(result))?;
    let mut pieces = Vec::new();
    for (index, part) in (0..).zip(split_evenly(e, source, word)) {
        let start = index * word.bits();
        if let Some(shared) = overlap(&field, start, word) {
            pieces.push(bits_of(e, part, shared.start - start..shared.end - start));
        }
    }
    match pieces[..] {
        [only] if !e.ty(result).is_vector() => e.copy(result, only),
        _ => e.merge(result, &pieces),
    };
    Some(Replaced)
}

pub fn insert(e: &mut Editor, root: &Root, word: Ty) -> Applied {
    let [result, whole, value] = root.regs();
    let field = field(root, 3, e.ty(value))?;
    let mut words = Vec::new();
    for (index, part) in (0..).zip(split(e, whole, word)) {
        let start = index * word.bits();
        if start == field.start && e.ty(value) == word {
            words.push(value);
            continue;
        }
        let part = if e.ty(part) == word { part } else { e.anyext(word, part) };
        words.push(overlap(&field, start, word).map_or(part, |shared| {
            // LLVM 22 measures the piece from the start of the word and not of the field. Where
            // that makes it too long, it overwrites the bits above the field.
            let length = (start + word.bits() - shared.start).min(field.end - start);
            let first = shared.start - field.start;
            let piece = bits_of(e, value, first..first + length);
            let inserted = e.new_reg(word);
            e.insert_bits(inserted, part, piece, shared.start - start)
        }));
    }
    let covering = Ty::scalar(words.len() as u32 * word.bits());
    if covering.bits() > e.ty(result).bits() {
        let all = e.merge(covering, &words);
        e.trunc(result, all);
    } else {
        e.merge(result, &words);
    }
    Some(Replaced)
}

fn field(root: &Root, position: usize, ty: Ty) -> Option<Range<u32>> {
    let start = u32::try_from(root.imm(position)?).ok()?;
    Some(start..start.checked_add(ty.bits())?)
}

fn overlap(field: &Range<u32>, start: u32, word: Ty) -> Option<Range<u32>> {
    Some(field.start.max(start)..field.end.min(start + word.bits())).filter(|it| !it.is_empty())
}

fn bits_of(e: &mut Editor, value: Reg, range: Range<u32>) -> Reg {
    match range.end - range.start {
        all if all == e.ty(value).bits() => value,
        bits => e.extract(Ty::scalar(bits), value, range.start),
    }
}

/// `G_SEXT_INREG`: the words below the sign bit stay, and those above it are copies of it.
pub fn sign_extend_in_place(e: &mut Editor, root: &mut Root, word: Ty) -> Applied {
    let kept = u32::try_from(root.imm(2)?).ok()?;
    if kept < word.bits() {
        root.cast_source(e, 1, Trunc, word);
        root.cast_result(e, 0, Sext, word);
        return Some(Changed);
    }
    require(e.ty(root.result()).bits().is_multiple_of(word.bits()))?;
    let mut words = split_evenly(e, root.reg(1), word);
    let count = words.len();
    let top_bit = e.iconst(word, i64::from(word.bits()) - 1);
    words.truncate(kept.div_ceil(word.bits()) as usize);
    let top = words.last_mut()?;
    if !kept.is_multiple_of(word.bits()) {
        *top = e.op_imm(SextInreg, word, *top, (kept % word.bits()).into());
    }
    let top = *top;
    if words.len() < count {
        words.resize(count, e.ashr(word, top, top_bit));
    }
    e.merge(root.result(), &words);
    Some(Replaced)
}
