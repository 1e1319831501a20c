//! Finding a register that already holds some of the bits of another.

use gisel_mir::mir::{InstId, Opcode::*, Reg, Ty};

use super::Combiner;

/// A register may be defined by itself.
const MAX_DEPTH: u32 = 256;

/// A search for `bits` bits. It prefers the earliest register that holds exactly them.
struct Search {
    bits: u32,
    best: Option<Reg>,
    depth: u32,
}

impl Combiner<'_> {
    /// Another register with the type and the value of `reg`.
    pub(super) fn find_elsewhere(&mut self, reg: Reg) -> Option<Reg> {
        self.find(reg, &mut None)
            .filter(|&found| found != reg && self.e.ty(found) == self.e.ty(reg))
    }

    /// The unmerge that `reg` comes from, and which of its results it is.
    pub(super) fn find_unmerge(
        &mut self,
        reg: Reg,
        best: &mut Option<Reg>,
    ) -> Option<(InstId, usize)> {
        let found = self.find(reg, best)?;
        let def = self.e.def(found).filter(|&def| self.e[def].opcode == UnmergeValues)?;
        Some((def, self.e[def].result_position(found)?))
    }

    fn find(&mut self, reg: Reg, best: &mut Option<Reg>) -> Option<Reg> {
        let ty = self.e.ty(reg);
        let mut search = Search { bits: ty.bits(), best: *best, depth: 0 };
        let found = self.search(&mut search, reg, 0, ty);
        *best = search.best;
        found
    }

    /// Looks at bit `start` of `reg`. If that is undefined, it makes an undef of type `wanted`.
    fn search(&mut self, search: &mut Search, reg: Reg, start: u32, wanted: Ty) -> Option<Reg> {
        search.depth += 1;
        let reg = self.e.origin(reg);
        let Some(def) = self.e.def(reg).filter(|_| search.depth < MAX_DEPTH) else {
            return search.best;
        };
        let (opcode, [_, first, second]) = (self.e[def].opcode, self.e[def].regs());
        let (each, bits) = (self.e.ty(first).bits().max(1), search.bits);
        match opcode {
            UnmergeValues => {
                let own = self.e.ty(reg).bits();
                let index = self.e[def].result_position(reg)? as u32;
                let whole = self.e[def].reg(self.e[def].operands.len() - 1);
                let earlier = self.search(search, whole, start + index * own, wanted);
                earlier.or((start == 0 && bits == own).then_some(reg)).or(search.best)
            }
            ConcatVectors if start % each + bits <= each => self.search_within(
                search,
                self.e[def].reg((1 + start / each) as usize),
                start % each,
            ),
            BuildVector if start.is_multiple_of(each) && bits.is_multiple_of(each) => {
                self.run_of_lanes(def, start / each, bits / each).or(search.best)
            }
            Insert => {
                let offset = u32::try_from(self.e[def].imm(3)?).ok()?;
                let end = offset + self.e.ty(second).bits();
                if start + bits <= offset || end <= start {
                    self.search(search, first, start, self.e.ty(first))
                } else if offset <= start && start + bits <= end {
                    self.search_within(search, second, start - offset)
                } else {
                    None
                }
            }
            Trunc if self.e.ty(first).is_scalar() => {
                self.search(search, first, start, self.e.ty(first))
            }
            Anyext | Sext | Zext if self.e.ty(first).is_scalar() && start + bits <= each => {
                self.search_within(search, first, start)
            }
            _ if opcode.is_undef_or_poison() && self.e.ty(reg) == wanted => Some(reg),
            _ if opcode.is_undef_or_poison() => Some(self.e.at(def).op(opcode, wanted, &[])),
            _ => search.best,
        }
    }

    fn search_within(&mut self, search: &mut Search, part: Reg, start: u32) -> Option<Reg> {
        let ty = self.e.ty(part);
        if start == 0 && ty.bits() == search.bits {
            search.best = Some(part);
        }
        self.search(search, part, start, ty)
    }

    /// Some lanes of a `G_BUILD_VECTOR`: one of its operands, or a shorter vector if that is legal.
    fn run_of_lanes(&mut self, vector: InstId, first: u32, count: u32) -> Option<Reg> {
        let inst = &self.e[vector];
        let run = inst.operands.get(1 + first as usize..(1 + first + count) as usize)?;
        if count == 1 {
            return run[0].as_reg();
        }
        if run.len() + 1 == inst.operands.len() {
            return Some(inst.result());
        }
        let ty = self.e.ty(inst.result()).with_lanes(count);
        let lanes: Vec<Reg> = run.iter().filter_map(|lane| lane.as_reg()).collect();
        self.table
            .is_legal(BuildVector, &[ty, ty.element()])
            .then(|| self.e.at(vector).op(BuildVector, ty, &lanes))
    }
}
