//! Basic blocks, apart from the instructions in them.

use smallvec::SmallVec;

use super::{Name, Reg};

/// Its index is the number that `bb.N` prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

impl BlockId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// What follows `bb.N`, as written: `.entry (align 4)`.
    pub label: Name,
    pub successors: SmallVec<[(BlockId, Probability); 2]>,
    /// Physical registers, each with its lane mask as written, or nothing.
    pub live_ins: Vec<(Reg, Name)>,
}

/// A share of 2^31, or `None` for an even share of what is left.
pub type Probability = Option<u32>;

impl Block {
    /// Each successor's probability.
    pub fn probabilities(&self) -> SmallVec<[u32; 4]> {
        let mut given = self.successors.iter().map(|&(_, probability)| probability);
        if given.all(|it| it.is_some()) {
            return self.successors.iter().filter_map(|it| it.1).collect();
        }
        self.scaled_probabilities()
    }

    /// Scales them to sum to 2^31. Doing so twice may round differently, so LLVM's moments matter.
    pub fn normalize_probabilities(&mut self) {
        if self.successors.iter().any(|it| it.1.is_some()) {
            let scaled = self.scaled_probabilities();
            self.successors.iter_mut().zip(scaled).for_each(|(edge, it)| edge.1 = Some(it));
        }
    }

    fn scaled_probabilities(&self) -> SmallVec<[u32; 4]> {
        const WHOLE: u64 = 1 << 31;
        let given = || self.successors.iter().map(|&(_, probability)| probability);
        let count = self.successors.len() as u64;
        let known: u64 = given().flatten().map(u64::from).sum();
        let unknown = given().filter(Option::is_none).count() as u64;
        let share = |part: u64, of: u64| ((part * WHOLE + of / 2) / of) as u32;
        given()
            .map(|probability| match probability {
                _ if known == 0 && (unknown == 0 || unknown == count) => share(1, count),
                Some(part) if unknown == 0 || known > WHOLE => share(part.into(), known),
                Some(part) => part,
                None => (WHOLE.saturating_sub(known) / unknown) as u32,
            })
            .collect()
    }
}
