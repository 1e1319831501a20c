//! Shifts of several words. Each function gives the parts of the result, lowest first.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{I1, S1};
use gisel_mir::mir::{Opcode, Opcode::*, Predicate, Reg, Ty};

use crate::legalize::parts::split_evenly;
use crate::legalize::{Root, require};

/// From this many words up, a shift is split into words at once and not by repeated halving.
const MANY_WORDS: u32 = 8;

#[derive(Clone, Copy)]
struct Shift {
    opcode: Opcode,
    value: Reg,
    amount: Reg,
    amount_ty: Ty,
    part: Ty,
}

pub fn shift(e: &mut Editor, root: &Root, word: Ty) -> Option<Vec<Reg>> {
    let [_, value, amount] = root.regs();
    let bits = e.ty(value).bits();
    require(bits.is_multiple_of(2))?;
    let is_many = bits.is_multiple_of(word.bits()) && bits / word.bits() >= MANY_WORDS;
    let part = if is_many { word } else { e.ty(root.result()).with_element_bits(bits / 2) };
    let shift = Shift { opcode: root.opcode, value, amount, amount_ty: e.ty(amount), part };
    Some(match (e.constant(amount).map(|it| it.at_most(u32::MAX)), is_many) {
        (Some(by), false) => shift.halves_by_constant(e, by).into(),
        (None, false) => shift.halves(e).into(),
        (Some(by), true) => shift.words_by_constant(e, by),
        (None, true) => shift.words(e),
    })
}

impl Shift {
    fn constant(self, e: &mut Editor, value: u32) -> Reg {
        e.iconst(self.amount_ty, value.into())
    }

    fn by(self, e: &mut Editor, opcode: Opcode, part: Reg, amount: u32) -> Reg {
        let amount = self.constant(e, amount);
        e.op(opcode, self.part, &[part, amount])
    }

    /// What is shifted in: zeros, or copies of the sign of `top`.
    fn fill(self, e: &mut Editor, top: Reg) -> Reg {
        match self.opcode {
            Ashr => self.by(e, Ashr, top, self.part.bits() - 1),
            _ => e.iconst(self.part, 0),
        }
    }

    /// The shift that moves a word's own bits, and the one that brings in its neighbour's.
    fn directions(self) -> (Opcode, Opcode) {
        if self.opcode == Shl { (Shl, Lshr) } else { (Lshr, Shl) }
    }

    /// The index of the word that ends `steps` words away, at `index`.
    fn origin(self, index: usize, steps: usize) -> usize {
        if self.opcode == Shl { index.wrapping_sub(steps) } else { index.saturating_add(steps) }
    }

    fn halves_by_constant(self, e: &mut Editor, by: u32) -> [Reg; 2] {
        let halves = split_evenly(e, self.value, self.part);
        let (low, high, half) = (halves[0], halves[1], self.part.bits());
        let moved = |e: &mut Editor, part| {
            if by == half { part } else { self.by(e, self.opcode, part, by - half) }
        };
        match self.opcode {
            _ if by == 0 => [low, high],
            _ if by > 2 * half => [self.fill(e, high); 2],
            Shl if by >= half => [self.fill(e, high), moved(e, low)],
            _ if by >= half => [moved(e, high), self.fill(e, high)],
            Shl => {
                let new_low = self.by(e, Shl, low, by);
                let (own, carried) = (self.by(e, Shl, high, by), self.by(e, Lshr, low, half - by));
                [new_low, e.or(self.part, own, carried)]
            }
            _ => {
                let amount = self.constant(e, by);
                let (own, carried) =
                    (e.lshr(self.part, low, amount), self.by(e, Shl, high, half - by));
                [e.or(self.part, own, carried), e.op(self.opcode, self.part, &[high, amount])]
            }
        }
    }

    /// Works out both a short shift and a long one, of at least a half, and picks one.
    fn halves(self, e: &mut Editor) -> [Reg; 2] {
        let Self { opcode, amount, amount_ty, part, .. } = self;
        let half = self.constant(e, part.bits());
        let halves = split_evenly(e, self.value, part);
        let (low, high) = (halves[0], halves[1]);
        let (excess, lack) = (e.sub(amount_ty, amount, half), e.sub(amount_ty, half, amount));
        let zero = self.constant(e, 0);
        let is_short = e.compare(Predicate::Ult, I1, amount, half);
        let is_zero = e.compare(Predicate::Eq, I1, amount, zero);

        // Bits leave the giving half and enter the taking one.
        let (giving, taking) = if opcode == Shl { (low, high) } else { (high, low) };
        let short_giving = e.op(opcode, part, &[giving, amount]);
        let (down, up) = if opcode == Shl { (lack, amount) } else { (amount, lack) };
        let (from_low, from_high) = (e.lshr(part, low, down), e.shl(part, high, up));
        let short_taking = e.or(part, from_low, from_high);
        let long_giving = self.fill(e, high);
        let long_taking = e.op(opcode, part, &[giving, excess]);

        let pick_giving = |e: &mut Editor| e.select(part, is_short, short_giving, long_giving);
        let pick_taking = |e: &mut Editor| {
            let shifted = e.select(part, is_short, short_taking, long_taking);
            e.select(part, is_zero, taking, shifted)
        };
        if opcode == Shl {
            [pick_giving(e), pick_taking(e)]
        } else {
            [pick_taking(e), pick_giving(e)]
        }
    }

    fn words_by_constant(self, e: &mut Editor, by: u32) -> Vec<Reg> {
        let words = split_evenly(e, self.value, self.part);
        if by == 0 {
            return words;
        }
        let (steps, bits) = (by / self.part.bits(), by % self.part.bits());
        let [_, forth, back] =
            [steps, bits, self.part.bits() - bits].map(|it| self.constant(e, it));
        e.iconst(self.part, 0);
        let top = words.len() - 1;
        let fill = self.fill(e, words[top]);
        let (own_way, other_way) = self.directions();
        let word = |index| {
            let from = self.origin(index, steps as usize);
            let Some(&word) = words.get(from) else { return fill };
            if bits == 0 {
                return word;
            }
            let own =
                e.op(if from == top { self.opcode } else { own_way }, self.part, &[word, forth]);
            let neighbour = words.get(self.origin(from, 1)).copied();
            neighbour.or((self.opcode == Ashr).then_some(fill)).map_or(own, |neighbour| {
                let carried = e.op(other_way, self.part, &[neighbour, back]);
                e.or(self.part, own, carried)
            })
        };
        (0..words.len()).map(word).collect()
    }

    /// Works out each word for every number of whole words that the shift may move, and picks one.
    fn words(self, e: &mut Editor) -> Vec<Reg> {
        let Self { amount, amount_ty, part, .. } = self;
        let words = split_evenly(e, self.value, part);
        let is_zero = self.equals(e, amount, 0);
        let [log, mask] = [part.bits().ilog2(), part.bits() - 1].map(|it| self.constant(e, it));
        let (steps, bits) = (e.lshr(amount_ty, amount, log), e.and(amount_ty, amount, mask));
        e.iconst(part, 0);
        let fill = self.fill(e, words[words.len() - 1]);
        let word = |index| {
            let shifted = (0..words.len()).fold(fill, |otherwise, step| {
                let is_this = self.equals(e, steps, step as u32);
                let from = self.origin(index, step);
                let candidate = words.get(from).map_or(fill, |&word| {
                    let neighbour = words.get(self.origin(from, 1)).copied();
                    self.funnel(e, word, neighbour.or((self.opcode == Ashr).then_some(fill)), bits)
                });
                e.select(part, is_this, candidate, otherwise)
            });
            e.select(part, is_zero, words[index], shifted)
        };
        (0..words.len()).map(word).collect()
    }

    fn equals(self, e: &mut Editor, value: Reg, constant: u32) -> Reg {
        let constant = self.constant(e, constant);
        e.compare(Predicate::Eq, S1, value, constant)
    }

    /// `word` shifted by `bits`, with what `neighbour` shifts into it.
    fn funnel(self, e: &mut Editor, word: Reg, neighbour: Option<Reg>, bits: Reg) -> Reg {
        let (own_way, other_way) = self.directions();
        let own = e.op(own_way, self.part, &[word, bits]);
        let Some(neighbour) = neighbour else { return own };
        let is_aligned = self.equals(e, bits, 0);
        let width = self.constant(e, self.part.bits());
        let back = e.sub(self.amount_ty, width, bits);
        let carried = e.op(other_way, self.part, &[neighbour, back]);
        let zero = e.iconst(self.part, 0);
        let carried = e.select(self.part, is_aligned, zero, carried);
        e.or(self.part, own, carried)
    }
}
