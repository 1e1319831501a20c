//! Finding a wide load among narrow ones that are shifted and or-ed together.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("byte_loads.td"),
    guards: &[],
    rewrites: hooks![load_or_combine],
};

/// One narrow load.
struct Piece {
    load: InstId,
    base: Reg,
    offset: i64,
    /// Where it ends up in the result, counted in pieces from the low end.
    place: i64,
}

fn load_or_combine(cx: &Matcher) -> Option<Rewrite> {
    let r = cx.inst().result();
    let ty = cx.scalar(r)?;
    cx.needs(ty.bits() >= 16 && ty.bits() % 8 == 0, "two or more whole bytes")?;
    let leaves = leaves(cx, ty.bytes() - 1)?;
    let bits = ty.bits() / leaves.len() as u32;
    cx.needs(
        leaves.len() % 2 == 0 && bits.is_multiple_of(8),
        "an even number of whole-byte pieces",
    )?;
    let mut pieces: Vec<Piece> =
        leaves.iter().map(|&leaf| piece(cx, leaf, bits)).collect::<Option<_>>()?;
    pieces.sort_by_key(|piece| piece.offset);

    let lowest = &pieces[0];
    let is_beside = |it: &Piece| {
        let space = |piece: &Piece| cx[piece.load].memory[0].address_space;
        (it.base, cx.block_of(it.load), space(it))
            == (lowest.base, cx.block_of(lowest.load), space(lowest))
    };
    cx.needs(pieces.iter().all(is_beside), "loads from one base, in one block")?;
    // As in LLVM, an offset counts pieces here, although the address counts bytes.
    let count = pieces.len() as i64;
    let lies = |place: &dyn Fn(i64) -> i64| {
        pieces
            .iter()
            .zip(0..)
            .all(|(it, n)| it.offset.wrapping_sub(lowest.offset) == n && it.place == place(n))
    };
    let is_big_endian = lies(&|n| count - 1 - n);
    cx.needs(is_big_endian || lies(&|n| n), "neighbouring pieces in order, or in reverse")?;
    let loads = || pieces.iter().map(|piece| piece.load);
    let first = loads().reduce(|a, b| if cx.precedes(a, b) { a } else { b })?;
    let last = loads().reduce(|a, b| if cx.precedes(a, b) { b } else { a })?;
    let is_exempt =
        |inst| loads().any(|load| load == inst) || cx[inst].has(gisel_mir::mir::Traits::DEBUG);
    cx.load_can_sink(first, last, is_exempt)?;

    let (address, memory) =
        (cx[lowest.load].reg(1), cx[lowest.load].memory[0].retyped(ty.untyped()));
    cx.access_is_fast(ty, memory.align())?;
    let swaps = is_big_endian != cx.context.config.subtarget.big_endian;
    cx.replace(move |b| {
        let loaded = if swaps { b.clone_reg(r) } else { r };
        b.at(last).load(Load, loaded, address, memory);
        if swaps {
            b.op(Bswap, r, &[loaded]);
        }
    })
}

/// What a tree of at most `most_ors` joins, each value being used only there.
fn leaves(cx: &Matcher, most_ors: u32) -> Option<Vec<Reg>> {
    let (mut ors, mut leaves) = (vec![cx.root], Vec::new());
    for _ in 0..most_ors {
        let Some(or) = ors.pop() else { break };
        cx.rely_on(or);
        for operand in cx[or].sources() {
            cx.one_use(operand)?;
            match cx.origin_with(Or, operand) {
                Some(inner) => ors.push(inner),
                None => leaves.push(operand),
            }
        }
    }
    cx.needs(ors.is_empty(), "no more pieces than bytes").and(Some(leaves))
}

fn piece(cx: &Matcher, leaf: Reg, bits: u32) -> Option<Piece> {
    let by_constant = |opcode, reg| {
        let [inner, constant] = cx.operands_of(opcode, reg)?;
        Some((inner, cx.small_constant(constant)?))
    };
    let (value, shift) = by_constant(Shl, leaf).unwrap_or((leaf, 0));
    let load = cx.origin_among(&[Zextload], value)?;
    let (address, memory) = (cx[load].reg(1), cx[load].memory.first()?);
    cx.needs(
        memory.is_unordered() && memory.ty.bits() == bits,
        "plain loads that fill the result",
    )?;
    cx.needs(shift % i64::from(bits) == 0, "shifts by whole pieces")?;
    let (base, offset) = by_constant(PtrAdd, address).unwrap_or((address, 0));
    Some(Piece { load, base, offset, place: shift / i64::from(bits) })
}
