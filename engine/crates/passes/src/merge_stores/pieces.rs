//! The pieces of one value that are stored side by side are that value, perhaps reversed.

use gisel_mir::mir::{self, BlockId, Function, InstId, MemOperand, Opcode, Reg, Traits, Ty};

use super::{Access, Merger};

/// How far LLVM looks up a block for the next piece.
const REACH: usize = 10;

/// A store of `trunc (whole >> index * bits)`.
#[derive(Clone, Copy)]
struct Piece {
    store: InstId,
    whole: Reg,
    index: u32,
    bits: u32,
    base: Reg,
    offset: i64,
}

impl Piece {
    fn of(f: &Function, store: InstId) -> Option<Self> {
        let source = f.def_inst(f[store].reg(0)).filter(|it| it.opcode == Opcode::Trunc)?.reg(1);
        let Access { memory, base, offset } = Access::of_simple_store(f, store)?;
        let (base, offset) = offset.map_or((f[store].reg(1), 0), |offset| (base, offset));
        let shift =
            f.def_inst(source).filter(|it| matches!(it.opcode, Opcode::Lshr | Opcode::Ashr));
        let shifted =
            shift.and_then(|it| Some((it.reg(1), f.direct_constant(it.reg(2))?.at_most(u32::MAX))));
        let ((whole, amount), bits) = (shifted.unwrap_or((source, 0)), memory.ty.bits());
        let width = f.ty(whole).bits();
        let divides = |number: u32| number.is_multiple_of(bits);
        let is_piece =
            matches!(bits, 8 | 16 | 32) && divides(amount) && divides(width) && amount < width;
        is_piece.then(|| Self { store, whole, index: amount / bits, bits, base, offset })
    }

    /// This and the other pieces of its value just above it, with no other access between them.
    fn with_fellows(self, f: &Function) -> Vec<Self> {
        let touches_memory = Traits::LOADS | Traits::STORES | Traits::CALL | Traits::EFFECT;
        let mut pieces = vec![self];
        while let Some(&Self { store, .. }) = pieces.last()
            && let above = std::iter::successors(f.previous(store), |&it| f.previous(it))
            && let Some(access) = above.take(REACH).find(|&it| f[it].has(touches_memory))
            && let Some(piece) = Self::of(f, access)
            && (piece.whole, piece.bits, piece.base) == (self.whole, self.bits, self.base)
            && pieces.iter().all(|it| it.index != piece.index)
        {
            pieces.push(piece);
        }
        pieces
    }
}

impl Merger<'_> {
    pub(super) fn merge_pieces(&mut self, block: BlockId) {
        let stores =
            self.e.insts_backwards_in(block).filter(|&id| self.e[id].opcode == Opcode::Store);
        for id in stores.collect::<Vec<_>>() {
            if self.e.contains(id)
                && let Some(last) = Piece::of(self.e, id)
            {
                self.merge_whole(&last.with_fellows(self.e));
            }
        }
    }

    fn merge_whole(&mut self, pieces: &[Piece]) -> Option<()> {
        let (Piece { store: last, whole, bits, .. }, count) = (pieces[0], pieces.len() as u32);
        let lowest = pieces.iter().min_by_key(|it| it.offset).filter(|_| count > 1)?;
        let is_all = self.e.ty(whole).bits() == bits * count;
        let wide = if is_all { self.e.ty(whole) } else { Ty::integer(bits * count) };
        let memory = self.e[lowest.store].memory.first()?;
        let is_aligned = memory.align() >= u64::from(wide.bytes().next_power_of_two().min(16));
        (is_aligned || self.target.costs().misaligned_is_fast(wide, memory.align()))
            .then_some(())?;

        let has_order = |is_high_first: bool| {
            pieces.iter().all(|it| {
                let place = if is_high_first { count.wrapping_sub(it.index + 1) } else { it.index };
                let distance = i64::from(place) * i64::from(bits / 8);
                it.index < count && it.offset.wrapping_sub(lowest.offset) == distance
            })
        };
        let big_endian = self.e.config.subtarget.big_endian;
        let reversal = match (has_order(big_endian), has_order(!big_endian)) {
            (true, _) => None,
            (_, true) if bits == 8 && self.may_build(Opcode::Bswap, &[wide]) => Some(Opcode::Bswap),
            (_, true) if bits > 8 && count == 2 && self.may_build(Opcode::Rotr, &[wide, wide]) => {
                Some(Opcode::Rotr)
            }
            _ => return None,
        };
        let address = self.e[lowest.store].reg(1);
        let plain = MemOperand::new(mir::Access::STORE, wide, memory.base.clone(), memory.align());
        let memory =
            MemOperand { offset: memory.offset, address_space: memory.address_space, ..plain };
        let stores: Vec<_> = pieces.iter().map(|it| it.store).collect();
        self.replace("merge truncating stores", last, &stores, |e| {
            e.summarize(|e| {
                let order = if reversal.is_some() { "in reverse order" } else { "in order" };
                let name = &e.reg(whole).name;
                format!("{count} pieces of {name} go to adjacent addresses {order}, so one store of {wide} writes them all.")
            });
            let value = if is_all { whole } else { e.trunc(wide, whole) };
            let value = match reversal {
                Some(Opcode::Rotr) => {
                    let half = e.iconst(wide, bits.into());
                    e.op(Opcode::Rotr, wide, &[value, half])
                }
                Some(swap) => e.op(swap, wide, &[value]),
                None => value,
            };
            e.store(value, address, memory);
        });
        Some(())
    }
}
