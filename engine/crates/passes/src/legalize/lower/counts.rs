//! Counts of bits, in terms of each other and at last of masks and sums.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Opcode, Opcode::*, Predicate, Reg, Ty};
use gisel_mir::num::Int;

use crate::legality::{Action, Table};
use crate::legalize::Done::{Changed, Replaced};
use crate::legalize::{Applied, Root, require, with_constant};

fn is_available(table: &Table, opcode: Opcode, types: [Ty; 2]) -> bool {
    matches!(table.action_for(opcode, &types), Action::Legal | Action::Libcall | Action::Custom)
}

/// Uses the count that leaves zero out, if the target has it, and picks the width for zero.
fn apart_from_zero(e: &mut Editor, root: &Root, table: &Table, count: Opcode) -> Applied {
    let [result, value] = root.regs();
    let types @ [ty, source] = [e.ty(result), e.ty(value)];
    require(is_available(table, count, types))?;
    let counted = e.op(count, ty, &[value]);
    let zero = e.iconst(source, 0);
    let is_zero = e.compare(Predicate::Eq, source.with_element_bits(1), value, zero);
    let width = e.iconst(ty, source.element_bits().into());
    e.select(result, is_zero, width, counted);
    Some(Replaced)
}

/// Once the highest one is smeared over all the bits below it, the zeros that are left lead.
pub fn leading_zeros(e: &mut Editor, root: &Root, table: &Table) {
    if apart_from_zero(e, root, table, CtlzZeroUndef).is_some() {
        return;
    }
    let [result, value] = root.regs();
    let (ty, bits) = (e.ty(result), e.ty(value).element_bits());
    let smeared = doublings(1, bits).fold(value, |so_far, reach| {
        let below = with_constant(e, Lshr, so_far, reach);
        e.or(e.ty(value), so_far, below)
    });
    let ones = e.op(Ctpop, ty, &[smeared]);
    let width = e.iconst(ty, bits.into());
    e.sub(result, width, ones);
}

/// ~x & (x - 1) has a one for each trailing zero of x.
pub fn trailing_zeros(e: &mut Editor, root: &mut Root, table: &Table) -> Applied {
    if let Some(done) = apart_from_zero(e, root, table, CttzZeroUndef) {
        return Some(done);
    }
    let [result, value] = root.regs();
    let ty = e.ty(value);
    let ones = e.iconst(ty, -1);
    let (inverse, less_one) = (e.xor(ty, value, ones), e.add(ty, value, ones));
    let mask = e.and(ty, inverse, less_one);
    if !is_available(table, Ctpop, [ty, ty]) && is_available(table, Ctlz, [ty, ty]) {
        let width = e.iconst(ty, ty.element_bits().into());
        let others = e.op(Ctlz, ty, &[mask]);
        e.sub(result, width, others);
        return Some(Replaced);
    }
    root.draft.opcode = Ctpop;
    root.draft.set_reg(1, mask);
    Some(Changed)
}

/// Copies of the sign become zeros, and the sign itself is not counted.
pub fn leading_signs(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let (ty, source) = (e.ty(result), e.ty(value));
    let (top, one) = (e.iconst(source, i64::from(source.element_bits()) - 1), e.iconst(ty, 1));
    let sign = e.ashr(source, value, top);
    let differences = e.xor(source, value, sign);
    let zeros = e.op(Ctlz, ty, &[differences]);
    e.sub(result, zeros, one);
}

/// Counts the ones of each byte, and gathers those counts in the top byte.
pub fn count_ones(e: &mut Editor, root: &Root, table: &Table) -> Option<()> {
    let [result, value] = root.regs();
    let (ty, bits) = (e.ty(value), e.ty(value).element_bits());
    require(bits <= 128 && bits.is_multiple_of(8))?;
    let counts = ones_in_each_byte(e, value);
    if ty.is_scalar() && bits == 16 && e.release.adds_two_byte_counts() {
        let high = with_constant(e, Lshr, counts, 8);
        let (sum, low_byte) = (e.add(ty, counts, high), e.iconst(ty, 0xff));
        e.and(result, sum, low_byte);
        return Some(());
    }
    let (ones, top_byte) = (in_each_byte(e, ty, 1), e.iconst(ty, i64::from(bits) - 8));
    let total = match table.action_for(Mul, &[ty]) {
        Action::Legal | Action::Widen(..) | Action::Custom => e.mul(ty, counts, ones),
        _ => doublings(8, bits).fold(counts, |so_far, reach| {
            let below = with_constant(e, Shl, so_far, reach);
            e.add(ty, so_far, below)
        }),
    };
    e.lshr(result, total, top_byte);
    Some(())
}

/// Sums neighbouring bits, then pairs, then nibbles.
fn ones_in_each_byte(e: &mut Editor, value: Reg) -> Reg {
    let ty = e.ty(value);
    let odd = with_constant(e, Lshr, value, 1);
    let mask = in_each_byte(e, ty, 0x55);
    let odd = e.and(ty, odd, mask);
    let pairs = e.sub(ty, value, odd);

    let high = with_constant(e, Lshr, pairs, 2);
    let mask = in_each_byte(e, ty, 0x33);
    let halves = [high, pairs].map(|it| e.and(ty, it, mask));
    let nibbles = e.op(Add, ty, &halves);

    let high = with_constant(e, Lshr, nibbles, 4);
    let sums = e.add(ty, high, nibbles);
    let mask = in_each_byte(e, ty, 0x0f);
    e.and(ty, sums, mask)
}

pub(super) fn in_each_byte(e: &mut Editor, ty: Ty, byte: u8) -> Reg {
    e.int(ty, Int::new(8, byte.into()).repeat(ty.element_bits()))
}

/// `first`, twice that, and so on while below `limit`.
fn doublings(first: i64, limit: u32) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(first), |it| Some(2 * it)).take_while(move |&it| it < limit.into())
}
