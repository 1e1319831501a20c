//! A switch, as a balanced tree of compares with ranges, jump tables and bit tests at its leaves.

mod clusters;
mod emit;

use clusters::{Cluster, Kind, TablePolicy};
use emit::{Code, Site};
use gisel_mir::config::OptLevel;
use gisel_mir::mir::{BlockId, Reg};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;

use super::{Translator, invalid};
use crate::ir::odds::Chance;
use crate::ir::syntax::{Instruction, Op};

/// Up to this many clusters are tested one after another.
const LEAF: usize = 3;

struct Switch {
    value: Reg,
    first_block: BlockId,
    default: BlockId,
    default_chance: Chance,
    is_exhaustive: bool,
    /// Code outside the first block, which LLVM builds last and kind by kind.
    deferred: Vec<Site>,
}

/// A part of the tree: its clusters, and the bounds that the compares above it have set.
struct Subtree {
    block: BlockId,
    clusters: Vec<Cluster>,
    at_least: Option<Int>,
    below: Option<Int>,
    default_chance: Chance,
}

impl Translator<'_> {
    pub(super) fn switch(&mut self, it: &Instruction) -> Parsed<()> {
        let (default, default_chance) = self.edge(0);
        // Without the optimiser LLVM counts the default once, even if some cases lead there too.
        let default_chance =
            if self.optimizes { default_chance } else { self.odds[self.current][0] };
        let case = |position: usize| {
            let value = it.operands[position].int()?;
            let kind = Kind::Range(self.successor(position));
            Some(Cluster {
                low: value.clone(),
                high: value.clone(),
                chance: self.odds[self.current][position],
                kind,
                blocks: Vec::new(),
            })
        };
        let ranges = clusters::ranges((1..it.labels.len()).filter_map(case).collect());
        if let Some(pair) = ranges.windows(2).find(|pair| pair[0].high == pair[1].low) {
            return invalid(format!("the case {} is listed twice", pair[1].low));
        }
        if ranges.is_empty() {
            self.go_to(default);
            return Ok(());
        }

        let clusters = self.cluster(ranges);
        let first_by_default =
            self.scope.blocks[self.scope.successors[self.current][0]].code().next();
        let mut switch = Switch {
            value: self.reg(&it.operands[0])?,
            first_block: self.here(),
            default,
            default_chance,
            is_exhaustive: first_by_default.is_some_and(|it| matches!(it.op, Op::Unreachable)),
            deferred: Vec::new(),
        };
        let splits =
            self.e.config.subtarget.opt_level != OptLevel::O0 && !self.e.attributes.has("minsize");
        let whole =
            Subtree { block: self.here(), clusters, at_least: None, below: None, default_chance };
        let mut pending = vec![whole];
        while let Some(subtree) = pending.pop() {
            if splits && subtree.clusters.len() > LEAF {
                self.split_subtree(&mut switch, subtree, &mut pending)?;
            } else {
                self.leaf(&mut switch, subtree)?;
            }
        }
        let mut deferred = std::mem::take(&mut switch.deferred);
        deferred.sort_by_key(Site::turn);
        deferred.iter().try_for_each(|site| self.emit(&switch, site))
    }

    fn cluster(&self, mut clusters: Vec<Cluster>) -> Vec<Cluster> {
        let attributes = &self.e.attributes;
        let (fewest_entries, most) =
            self.target.translation().jump_table_entries(attributes.has("minsize"));
        let policy = TablePolicy {
            fewest_entries,
            most_entries: if attributes.optimize_for_size() { u64::MAX } else { most },
            least_percent_used: if attributes.optimize_for_size() { 40 } else { 10 },
            searches: self.e.config.subtarget.opt_level != OptLevel::O0,
        };
        if !attributes.has("no-jump-tables") {
            clusters = clusters::with_tables(clusters, &policy);
        }
        if policy.searches { clusters::with_bit_tests(&clusters) } else { clusters }
    }

    fn split_subtree(
        &mut self,
        switch: &mut Switch,
        subtree: Subtree,
        pending: &mut Vec<Subtree>,
    ) -> Parsed<()> {
        let Subtree { block, mut clusters, at_least, below, default_chance } = subtree;
        let (middle, chances) = balance_point(&clusters, default_chance / 2);
        let upper = clusters.split_off(middle);
        let pivot = upper[0].low.clone();
        let halves =
            [(clusters, at_least, Some(pivot.clone())), (upper, Some(pivot.clone()), below)];
        let mut previous = block;
        let [lower, upper] = halves.map(|(clusters, at_least, below)| {
            if let [only] = &clusters[..]
                && let Some(target) = only.target()
                && at_least.as_ref() == Some(&only.low)
                && below.as_ref().is_some_and(|below| (below - &only.high).is_one())
            {
                return target;
            }
            let block = self.extra_block();
            self.place_after(std::mem::replace(&mut previous, block), block);
            pending.push(Subtree {
                block,
                clusters,
                at_least,
                below,
                default_chance: default_chance / 2,
            });
            block
        });
        let (code, otherwise) = (Code::Pivot(pivot, (lower, chances.0)), Some((upper, chances.1)));
        self.emit_or_defer(switch, Site { block, code, otherwise })
    }

    fn leaf(
        &mut self,
        switch: &mut Switch,
        Subtree { block: mut current, mut clusters, default_chance, .. }: Subtree,
    ) -> Parsed<()> {
        if self.optimizes {
            clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.chance));
            // Of the least likely, one whose target comes next is tested last.
            let (last, next) = (clusters.len() - 1, self.block_after(current));
            let falls = |it: &Cluster| {
                it.chance == clusters[last].chance && it.target().is_some_and(|it| Some(it) == next)
            };
            if let Some(position) = clusters[..last].iter().rposition(falls) {
                clusters.swap(position, last);
            }
        }
        let (count, mut previous) = (clusters.len(), current);
        let mut unhandled = default_chance + clusters.iter().map(|it| it.chance).sum();
        for (position, mut cluster) in clusters.into_iter().enumerate() {
            unhandled = unhandled - cluster.chance;
            let further = (position + 1 < count).then(|| self.extra_block());
            let own = match &cluster.kind {
                Kind::Range(_) => 0,
                Kind::Table(_) => 1,
                Kind::Bits(tests) => tests.len(),
            };
            cluster.blocks = (0..own).map(|_| self.extra_block()).collect();
            for &block in further.iter().chain(&cluster.blocks) {
                self.place_after(std::mem::replace(&mut previous, block), block);
            }
            let next = further.or((!switch.is_exhaustive).then_some(switch.default));
            // The gaps of a table or of a word of bits take half of the default's chance.
            let gaps =
                if cluster.has_gaps(switch.default) { default_chance / 2 } else { Chance::NEVER };
            let otherwise = next.map(|next| (next, unhandled - gaps));
            cluster.chance = cluster.chance + gaps;
            if cluster.target().is_none() {
                self.link_table(switch, current, &cluster, otherwise, gaps);
                let code = Code::Lookup(cluster.clone());
                switch.deferred.push(Site { block: current, code, otherwise });
            }
            self.emit_or_defer(
                switch,
                Site { block: current, code: Code::Test(cluster), otherwise },
            )?;
            current = further.unwrap_or(current);
        }
        Ok(())
    }

    fn emit_or_defer(&mut self, switch: &mut Switch, site: Site) -> Parsed<()> {
        if site.block == switch.first_block
            || matches!(&site.code, Code::Test(it) if it.target().is_some())
        {
            return self.emit(switch, &site);
        }
        // A range check goes just before the look-up that it guards.
        let is_check = matches!(site.code, Code::Test(_));
        switch.deferred.insert(switch.deferred.len() - usize::from(is_check), site);
        Ok(())
    }
}

/// How many clusters go left, so that both sides are about as likely and leaves are full. Also how
/// likely each side was before they were filled, with the default's `share` in both.
fn balance_point(clusters: &[Cluster], share: Chance) -> (usize, (Chance, Chance)) {
    let (mut left, mut right) = (1, clusters.len() - 1);
    let mut chances = (clusters[0].chance + share, clusters[right].chance + share);
    while left < right {
        let is_lefts_turn = (left + clusters.len() - right) % 2 == 1;
        if chances.0 < chances.1 || chances.0 == chances.1 && is_lefts_turn {
            chances.0 = chances.0 + clusters[left].chance;
            left += 1;
        } else {
            right -= 1;
            chances.1 = chances.1 + clusters[right].chance;
        }
    }
    // How many of `side` would be tested before this cluster.
    let rank = |it: &Cluster, side: &[Cluster]| {
        side.iter()
            .filter(|other| {
                other.chance.cmp(&it.chance).then(it.low.signed_cmp(&other.low)).is_gt()
            })
            .count()
    };
    loop {
        let (lower, upper) = clusters.split_at(left);
        match (lower.len(), upper.len()) {
            (..=2, 4..) if rank(&upper[0], lower) <= rank(&upper[0], upper) => left += 1,
            (4.., ..=2) if rank(&lower[left - 1], upper) <= rank(&lower[left - 1], lower) => {
                left -= 1
            }
            _ => return (left, chances),
        }
    }
}
