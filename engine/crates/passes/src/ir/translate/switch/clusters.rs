//! Grouping a switch's cases into ranges, jump tables and bit tests.

use std::cmp::Reverse;

use gisel_mir::mir::BlockId;
use gisel_mir::num::Int;

use crate::ir::odds::Chance;

pub const WORD_BITS: u64 = 64;

/// The search for runs is quadratic, so it is bounded.
const LONGEST_RUN: usize = 2048;

/// Neighbouring cases that one test, one table or one word of bits tells apart.
#[derive(Clone)]
pub struct Cluster {
    pub low: Int,
    pub high: Int,
    pub chance: Chance,
    pub kind: Kind,
    /// The block that jumps through its table, or one for each bit test, once they are placed.
    pub blocks: Vec<BlockId>,
}

#[derive(Clone)]
pub enum Kind {
    Range(BlockId),
    /// With the ranges that it covers.
    Table(Vec<Cluster>),
    /// For each target, the bits that lead there.
    Bits(Vec<BitTest>),
}

#[derive(Clone)]
pub struct BitTest {
    pub mask: u64,
    pub target: BlockId,
    pub chance: Chance,
}

impl Cluster {
    pub fn target(&self) -> Option<BlockId> {
        if let Kind::Range(target) = self.kind { Some(target) } else { None }
    }

    /// How far `value` is above the lowest case, saturating far beyond any table's size.
    pub fn distance_to(&self, value: &Int) -> u64 {
        (value - &self.low).to_u64().unwrap_or(u64::MAX).min(u64::MAX >> 8)
    }

    pub fn len(&self) -> u64 {
        self.distance_to(&self.high) + 1
    }

    /// Whether the bits can be numbered by the cases themselves, with no subtraction.
    pub fn is_within_first_word(&self) -> bool {
        !self.low.is_negative()
            && !self.low.is_zero()
            && self.high.to_u64().is_some_and(|it| it < WORD_BITS)
    }

    /// Whether each value from the first bit to the last is one of its cases.
    pub fn fills(&self, tests: &[BitTest]) -> bool {
        let cases: u32 = tests.iter().map(|test| test.mask.count_ones()).sum();
        !self.is_within_first_word() && u64::from(cases) == self.len()
    }

    /// Whether some value within it leads to the default.
    pub fn has_gaps(&self, default: BlockId) -> bool {
        match &self.kind {
            Kind::Range(_) => false,
            Kind::Bits(tests) => !self.fills(tests),
            Kind::Table(ranges) => {
                ranges
                    .iter()
                    .filter(|it| it.target() != Some(default))
                    .map(Cluster::len)
                    .sum::<u64>()
                    < self.len()
            }
        }
    }

    fn over(ranges: &[Cluster], kind: Kind) -> Self {
        let (low, high) = (ranges[0].low.clone(), ranges[ranges.len() - 1].high.clone());
        Self {
            low,
            high,
            chance: ranges.iter().map(|it| it.chance).sum(),
            kind,
            blocks: Vec::new(),
        }
    }
}

/// Sorts single cases, and joins neighbours that have the same target.
pub fn ranges(mut cases: Vec<Cluster>) -> Vec<Cluster> {
    cases.sort_by(|a, b| a.low.signed_cmp(&b.low));
    cases.dedup_by(|next, last| {
        let joins = next.target() == last.target() && (&next.low - &last.high).is_one();
        if joins {
            (last.high, last.chance) = (next.high.clone(), last.chance + next.chance);
        }
        joins
    });
    cases
}

fn span(ranges: &[Cluster]) -> u64 {
    ranges[0].distance_to(&ranges[ranges.len() - 1].high) + 1
}

fn targets(ranges: &[Cluster]) -> Vec<BlockId> {
    let mut targets: Vec<BlockId> = ranges.iter().filter_map(Cluster::target).collect();
    targets.sort();
    targets.dedup();
    targets
}

fn suits_bit_tests(ranges: &[Cluster]) -> bool {
    let compares: usize = ranges.iter().map(|range| if range.len() == 1 { 1 } else { 2 }).sum();
    span(ranges) <= WORD_BITS
        && matches!((targets(ranges).len(), compares), (1, 3..) | (2, 5..) | (3, 6..))
}

/// The best way to cut the clusters from some start to the end.
#[derive(Clone, Copy, Default)]
struct Cut {
    runs: usize,
    score: usize,
    /// Where its first run ends.
    end: usize,
}

/// Cuts `clusters` into the fewest runs that `may_join` allows. `score` breaks ties.
/// `widest` bounds the values that a run from some start may span, to keep the search short.
fn partition(
    clusters: &[Cluster],
    widest: impl Fn(usize) -> u64,
    may_join: impl Fn(usize, usize) -> bool,
    score: impl Fn(usize) -> usize,
) -> Vec<&[Cluster]> {
    let count = clusters.len();
    let mut best = vec![Cut::default(); count + 1];
    for start in (0..count).rev() {
        let ending_at = |end: usize| {
            let rest = best[end];
            Cut { runs: rest.runs + 1, score: rest.score + score(end - start), end }
        };
        let cost = |cut: Cut| (cut.runs, Reverse(cut.score));
        let mut chosen = ending_at(start + 1);
        let (near, widest) = (&clusters[start..count.min(start + LONGEST_RUN)], widest(start));
        let longest = near.partition_point(|it| near[0].distance_to(&it.high) < widest);
        for end in (start + 2..=start + longest).rev() {
            if may_join(start, end) && cost(ending_at(end)) < cost(chosen) {
                chosen = ending_at(end);
            }
        }
        best[start] = chosen;
    }

    let (mut runs, mut start) = (Vec::new(), 0);
    while start < count {
        let end = best[start].end;
        runs.push(&clusters[start..end]);
        start = end;
    }
    runs
}

pub struct TablePolicy {
    pub fewest_entries: usize,
    pub most_entries: u64,
    pub least_percent_used: u64,
    /// Whether to look for tables among parts of the cases, and not only for one of them all.
    pub searches: bool,
}

pub fn with_tables(ranges: Vec<Cluster>, policy: &TablePolicy) -> Vec<Cluster> {
    if ranges.len() < policy.fewest_entries {
        return ranges;
    }
    let mut cases_before = vec![0];
    for (index, range) in ranges.iter().enumerate() {
        cases_before.push(cases_before[index] + range.len());
    }
    let is_dense = |start: usize, end: usize| {
        let used = cases_before[end] - cases_before[start];
        let entries = span(&ranges[start..end]);
        entries <= policy.most_entries && used * 100 >= entries * policy.least_percent_used
    };
    let widest = |start: usize| {
        let cases = cases_before[ranges.len().min(start + LONGEST_RUN)] - cases_before[start];
        cases * 100 / policy.least_percent_used
    };
    let score = |length| match length {
        1 => 2,
        _ => usize::from(length <= policy.fewest_entries / 2 || length >= policy.fewest_entries),
    };
    let runs = match () {
        () if is_dense(0, ranges.len()) => vec![&ranges[..]],
        () if policy.searches => partition(&ranges, widest, is_dense, score),
        () => return ranges,
    };
    let mut clusters = Vec::new();
    for run in runs {
        if run.len() >= policy.fewest_entries && !suits_bit_tests(run) {
            clusters.push(Cluster::over(run, Kind::Table(run.to_vec())));
        } else {
            clusters.extend_from_slice(run);
        }
    }
    clusters
}

pub fn with_bit_tests(clusters: &[Cluster]) -> Vec<Cluster> {
    let may_join = |start: usize, end: usize| {
        let run = &clusters[start..end];
        span(run) <= WORD_BITS
            && run.iter().all(|it| it.target().is_some())
            && targets(run).len() <= 3
    };
    let mut joined = Vec::new();
    for run in partition(clusters, |_| WORD_BITS, may_join, |_| 0) {
        if run.len() > 1 && suits_bit_tests(run) {
            joined.push(Cluster::over(run, Kind::Bits(bit_tests(run))));
        } else {
            joined.extend_from_slice(run);
        }
    }
    joined
}

/// The likeliest target is tested first.
fn bit_tests(ranges: &[Cluster]) -> Vec<BitTest> {
    let whole = Cluster::over(ranges, Kind::Bits(Vec::new()));
    let first_bit = if whole.is_within_first_word() { whole.low.low_u128() as u64 } else { 0 };
    let mut tests = Vec::new();
    for target in targets(ranges) {
        let (mut chance, mut mask) = (Chance::NEVER, 0);
        for range in ranges.iter().filter(|range| range.target() == Some(target)) {
            let ones = u64::MAX >> (WORD_BITS - range.len());
            mask |= ones << (first_bit + whole.distance_to(&range.low));
            chance = chance + range.chance;
        }
        tests.push(BitTest { mask, target, chance });
    }
    tests.sort_by_key(|test| (Reverse((test.chance, test.mask.count_ones())), test.mask));
    tests
}
