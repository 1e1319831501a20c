//! Sums of the lanes of an extended vector.

use gisel_passes::combine::rules::prelude::*;

use crate::subtarget::feature;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("reductions.td"),
    guards: &[],
    rewrites: hooks![sum_by_dot_product, sum_while_widening],
};

/// The opcode and the operand of the extension that makes `reg`.
fn extended(cx: &Matcher, reg: Reg) -> Option<(Opcode, Reg)> {
    let extend = &cx[cx.origin_among(&[Zext, Sext], reg)?];
    Some((extend.opcode, extend.reg(1)))
}

/// The factors of a product of two values that are extended alike, and how they are.
fn factors(cx: &Matcher, product: Reg) -> Option<(Opcode, Reg, Option<Reg>)> {
    let [product, left, right] = cx[cx.origin_among(&[Mul], product)?].regs();
    cx.one_use(product)?;
    let ((extend, x), (other, y)) = (extended(cx, left)?, extended(cx, right)?);
    cx.needs(extend == other && cx.ty(x) == cx.ty(y), "factors that are extended alike")?;
    Some((extend, x, Some(y)))
}

fn sum_by_dot_product(cx: &Matcher) -> Option<Rewrite> {
    let [r, terms] = cx.regs();
    cx.needs(cx.context.config.subtarget.has(feature::DOTPROD), "+dotprod")?;
    cx.needs(cx.ty(r).bits() == 32 && cx.ty(terms).element_bits() == 32, "a 32-bit sum")?;
    let (extend, x, y) = cx.attempt(|| factors(cx, terms)).or_else(|| {
        let (extend, narrow) = extended(cx, terms)?;
        let product = cx.attempt(|| factors(cx, narrow).filter(|&(inner, ..)| inner == extend));
        product.or(Some((extend, narrow, None)))
    })?;
    let ty = cx.fixed_vector(x)?;
    cx.needs(ty.element_bits() == 8 && ty.lanes() % 8 == 0, "bytes, in eights")?;
    cx.replace(move |b| {
        let y = y.unwrap_or_else(|| b.iconst(ty, 1));
        let [mut xs, mut ys] = [x, y].map(|it| in_registers(b, it));
        if ty.lanes() > 16 && ty.lanes() % 16 != 0 {
            let zeros = b.iconst(ty::V8S8, 0);
            for last in [xs.last_mut(), ys.last_mut()].into_iter().flatten() {
                *last = b.merge(Ty::vector(16, ty::I8), &[*last, zeros]);
            }
        }
        let dot = |(x, y)| {
            let sums = Ty::vector(b.ty(x).lanes() / 4, ty::I32);
            let zeros = b.iconst(sums, 0);
            b.op(if extend == Sext { Sdot } else { Udot }, sums, &[zeros, x, y])
        };
        let sums = match xs.into_iter().zip(ys).map(dot).collect::<Vec<_>>()[..] {
            [only] => only,
            ref dots => b.merge(Ty::vector(4 * dots.len() as u32, ty::I32), dots),
        };
        b.op(VecreduceAdd, r, &[sums])
    })
}

fn sum_while_widening(cx: &Matcher) -> Option<Rewrite> {
    let [r, terms] = cx.regs();
    let (extend, x) = extended(cx, terms)?;
    let (ty, result_bits) = (cx.fixed_vector(x)?, cx.ty(r).bits());
    let fills_registers = match result_bits {
        16 => ty.lanes() % 8 == 0 && ty.lanes() < 256,
        _ => matches!(result_bits, 32 | 64) && ty.lanes() % 4 == 0,
    };
    let twice = Ty::integer(2 * ty.element_bits());
    cx.needs(fills_registers && twice.bits() <= result_bits, "lanes that suit the instruction")?;
    cx.replace(move |b| {
        let (parts, first) = (in_registers(b, x), b.iconst(ty::I64, 0));
        let sum_of = |mut part| {
            if b.ty(part) == Ty::vector(4, ty::I8) {
                part = b.op(extend, Ty::vector(4, ty::I16), &[part]);
            }
            // The sum lands in the first lane of a whole register.
            let holder =
                if twice.bits() <= 32 { Ty::vector(4, ty::I32) } else { Ty::vector(2, ty::I64) };
            let held = b.op(if extend == Sext { Saddlv } else { Uaddlv }, holder, &[part]);
            let sum = b.extract_element(holder.element(), held, first);
            if twice == holder.element() { sum } else { b.resize(extend, twice, sum) }
        };
        let sums: Vec<Reg> = parts.into_iter().map(sum_of).collect();
        let total = sums[1..].iter().fold(sums[0], |total, &sum| b.add(twice, total, sum));
        b.resize(extend, r, total)
    })
}

/// Splits a vector into 128-bit parts, of which the last may be shorter.
fn in_registers(b: &mut Editor, vector: Reg) -> Vec<Reg> {
    let ty = b.ty(vector);
    if ty.bits() <= 128 || !matches!(ty.element_bits(), 8 | 16 | 32) {
        return vec![vector];
    }
    let full = 128 / ty.element_bits();
    let step = match ty.lanes() % full {
        0 => full,
        rest if full.is_multiple_of(rest) => rest,
        _ => 1,
    };
    let pieces: Vec<Reg> = (0..ty.lanes() / step).map(|_| b.new_reg(ty.with_lanes(step))).collect();
    b.unmerge_into(&pieces, vector);
    let join = |pieces: &[Reg]| match *pieces {
        [only] => only,
        _ => b.merge(ty.with_lanes(step * pieces.len() as u32), pieces),
    };
    pieces.chunks((full / step) as usize).map(join).collect()
}
