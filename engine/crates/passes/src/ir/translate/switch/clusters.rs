//! Grouping a switch's cases into ranges, jump tables and bit tests.

use gisel_mir::mir::BlockId;
use gisel_mir::num::Int;

pub const WORD_BITS: u64 = 64;

/// Neighbouring cases that one test, one table or one word of bits tells apart.
#[derive(Clone)]
pub struct Cluster {
    pub low: Int,
    pub high: Int,
    pub weight: u64,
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

    fn over(ranges: &[Cluster], kind: Kind) -> Self {
        let (low, high) = (ranges[0].low.clone(), ranges[ranges.len() - 1].high.clone());
        Self {
            low,
            high,
            weight: ranges.iter().map(|it| it.weight).sum(),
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
            (last.high, last.weight) = (next.high.clone(), last.weight + next.weight);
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

/// Cuts `clusters` into the fewest runs that `may_join` allows. `score` breaks ties.
fn partition(
    clusters: &[Cluster],
    longest: usize,
    may_join: impl Fn(usize, usize) -> bool,
    score: impl Fn(usize) -> usize,
) -> Vec<&[Cluster]> {
    // For each start: how many runs from there on, their score, and where the first ends.
    let mut best = vec![(0, 0, 0); clusters.len() + 1];
    for start in (0..clusters.len()).rev() {
        let option = |end: usize| (best[end].0 + 1, best[end].1 + score(end - start), end);
        let ends = (start + 2..=clusters.len().min(start + longest))
            .rev()
            .filter(|&end| may_join(start, end));
        let options = std::iter::once(start + 1).chain(ends).map(option);
        best[start] = options
            .min_by_key(|&(runs, score, _)| (runs, std::cmp::Reverse(score)))
            .unwrap_or_default();
    }
    let starts = std::iter::successors(Some(0), |&start| Some(best[start].2))
        .take_while(|&it| it < clusters.len());
    starts.map(|start| &clusters[start..best[start].2]).collect()
}

pub struct TablePolicy {
    pub fewest_entries: usize,
    pub least_percent_used: u64,
    /// Whether to look for tables among parts of the cases, and not only for one of them all.
    pub searches: bool,
}

pub fn with_tables(ranges: Vec<Cluster>, policy: &TablePolicy) -> Vec<Cluster> {
    /// The search is quadratic, so it is bounded.
    const LONGEST_RUN: usize = 2048;
    if ranges.len() < policy.fewest_entries {
        return ranges;
    }
    let mut cases_before = vec![0];
    ranges
        .iter()
        .for_each(|range| cases_before.push(cases_before[cases_before.len() - 1] + range.len()));
    let is_dense = |start: usize, end: usize| {
        (cases_before[end] - cases_before[start]) * 100
            >= span(&ranges[start..end]) * policy.least_percent_used
    };
    let score = |length| match length {
        1 => 2,
        _ => usize::from(length <= policy.fewest_entries / 2 || length >= policy.fewest_entries),
    };
    let runs = match () {
        () if is_dense(0, ranges.len()) => vec![&ranges[..]],
        () if policy.searches => partition(&ranges, LONGEST_RUN, is_dense, score),
        () => return ranges,
    };
    let cluster =
        |run: &[Cluster]| match run.len() >= policy.fewest_entries && !suits_bit_tests(run) {
            true => vec![Cluster::over(run, Kind::Table(run.to_vec()))],
            false => run.to_vec(),
        };
    runs.into_iter().flat_map(cluster).collect()
}

pub fn with_bit_tests(clusters: &[Cluster]) -> Vec<Cluster> {
    let may_join = |start: usize, end: usize| {
        let run = &clusters[start..end];
        span(run) <= WORD_BITS
            && run.iter().all(|it| it.target().is_some())
            && targets(run).len() <= 3
    };
    let cluster = |run: &[Cluster]| match run.len() > 1 && suits_bit_tests(run) {
        true => vec![Cluster::over(run, Kind::Bits(bit_tests(run)))],
        false => run.to_vec(),
    };
    partition(clusters, WORD_BITS as usize, may_join, |_| 0).into_iter().flat_map(cluster).collect()
}

/// The likeliest target is tested first.
fn bit_tests(ranges: &[Cluster]) -> Vec<BitTest> {
    let whole = Cluster::over(ranges, Kind::Bits(Vec::new()));
    let first_bit = if whole.is_within_first_word() { whole.low.low_u128() as u64 } else { 0 };
    let bits = |range: &Cluster| {
        (u64::MAX >> (WORD_BITS - range.len())) << (first_bit + whole.distance_to(&range.low))
    };
    let gather = |target| {
        let own = ranges.iter().filter(|range| range.target() == Some(target));
        own.fold((0, 0, target), |(weight, mask, _), range| {
            (weight + range.weight, mask | bits(range), target)
        })
    };
    let mut tests: Vec<(u64, u64, BlockId)> = targets(ranges).into_iter().map(gather).collect();
    tests.sort_by_key(|&(weight, mask, _)| (std::cmp::Reverse((weight, mask.count_ones())), mask));
    tests.into_iter().map(|(_, mask, target)| BitTest { mask, target }).collect()
}
