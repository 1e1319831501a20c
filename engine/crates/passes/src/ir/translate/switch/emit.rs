//! The instructions for each piece of a switch.

use gisel_mir::mir::ty::{I1, I64, P0};
use gisel_mir::mir::{BlockId, Flags, Inst, Opcode, Predicate, Reg};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Switch;
use super::clusters::{BitTest, Cluster, Kind};
use crate::ir::odds::Chance;
use crate::ir::translate::Translator;
use crate::ir::translate::blocks::Edge;

pub struct Site {
    pub block: BlockId,
    pub code: Code,
    /// Where to go if the test fails. `None` if it cannot.
    pub otherwise: Option<Edge>,
}

pub enum Code {
    /// Values below this one go to the block.
    Pivot(Int, Edge),
    /// Whether the value is within the cluster.
    Test(Cluster),
    /// The jump through a table, or the tests of bits, after the cluster's test has passed.
    Lookup(Cluster),
}

impl Site {
    pub fn turn(&self) -> u8 {
        match &self.code {
            Code::Test(cluster) | Code::Lookup(cluster) => {
                u8::from(matches!(cluster.kind, Kind::Table(..)))
            }
            Code::Pivot(..) => 2,
        }
    }
}

/// A target for each value from the lowest case to the highest.
fn entries(cluster: &Cluster, ranges: &[Cluster], default: BlockId) -> Vec<BlockId> {
    let mut entries = Vec::new();
    for range in ranges {
        entries.resize(cluster.distance_to(&range.low) as usize, default);
        entries.resize(entries.len() + range.len() as usize, range.target().unwrap_or(default));
    }
    entries
}

impl Translator<'_> {
    /// A table's edges are made before its code, which decides the order of phis' operands.
    pub(super) fn link_table(
        &mut self,
        switch: &Switch,
        from: BlockId,
        cluster: &Cluster,
        otherwise: Option<Edge>,
        gaps: Chance,
    ) {
        let (Kind::Table(ranges), &[block]) = (&cluster.kind, &cluster.blocks[..]) else { return };
        self.link_range_check(from, cluster, otherwise);
        let mut sums = FxHashMap::default();
        for range in ranges {
            let sum = sums.entry(range.target()).or_insert(Chance::NEVER);
            *sum = *sum + range.chance;
        }
        let (mut targets, mut seen) =
            (entries(cluster, ranges, switch.default), FxHashSet::default());
        targets.retain(|&it| seen.insert(it));
        let chance = |&it: &BlockId| sums.get(&Some(it)).copied().unwrap_or(switch.default_chance);
        let mut chances: Vec<Chance> = targets.iter().map(chance).collect();
        // LLVM scales them before it gives the default its share, and then again.
        if let Some(default) = targets.iter().position(|&it| it == switch.default) {
            Chance::normalize(&mut chances);
            chances[default] = gaps;
        }
        self.link(block, &targets.into_iter().zip(chances).collect::<Vec<_>>());
    }

    fn link_range_check(&mut self, from: BlockId, cluster: &Cluster, otherwise: Option<Edge>) {
        let edges =
            Vec::from_iter(otherwise.into_iter().chain([(cluster.blocks[0], cluster.chance)]));
        self.link(from, &edges);
    }

    pub(super) fn emit(&mut self, switch: &Switch, site: &Site) -> Parsed<()> {
        self.append_to(site.block);
        let (condition, target) = match (&site.code, site.otherwise) {
            (Code::Pivot(pivot, lower), _) => {
                let pivot = self.int(pivot.clone())?;
                (self.e.compare(Predicate::Slt, I1, switch.value, pivot), *lower)
            }
            (Code::Lookup(cluster), otherwise) => {
                return self.lookup(switch, site.block, cluster, otherwise.map(|it| it.0));
            }
            (Code::Test(cluster), otherwise) => match (cluster.target(), otherwise) {
                (None, _) => return self.index(switch, cluster, otherwise),
                (Some(target), Some(_)) => {
                    (self.is_within(switch.value, cluster)?, (target, cluster.chance))
                }
                (Some(target), None) => {
                    if cluster.len() > 1 {
                        self.int(cluster.low.clone())?;
                    }
                    self.go_to(target);
                    return Ok(());
                }
            },
        };
        site.otherwise.inspect(|&otherwise| self.fork(condition, [target, otherwise]));
        Ok(())
    }

    fn is_within(&mut self, value: Reg, range: &Cluster) -> Parsed<Reg> {
        let ty = self.e.ty(value);
        if range.len() == 1 && ty == I1 && range.low.is_one() {
            return Ok(value);
        }
        let low = self.int(range.low.clone())?;
        Ok(if range.len() == 1 {
            self.e.compare(Predicate::Eq, I1, value, low)
        } else if range.low.is_signed_min() {
            let high = self.int(range.high.clone())?;
            self.e.compare(Predicate::Sle, I1, value, high)
        } else {
            let offset = self.e.sub(ty, value, low);
            let last = self.e.int(ty, &range.high - &range.low);
            self.e.compare(Predicate::Ule, I1, offset, last)
        })
    }

    /// Works out the index into a table or a word of bits, and checks its range.
    fn index(&mut self, switch: &Switch, cluster: &Cluster, otherwise: Option<Edge>) -> Parsed<()> {
        let (ty, block) = (self.e.ty(switch.value), self.here());
        let (index, is_outside) = match &cluster.kind {
            Kind::Bits(tests) => {
                self.link_range_check(block, cluster, otherwise);
                let first = if cluster.is_within_first_word() {
                    Int::zero(ty.bits())
                } else {
                    cluster.low.clone()
                };
                let (last, first) = (&cluster.high - &first, self.e.int(ty, first));
                let offset = self.e.sub(ty, switch.value, first);
                let holds = |test: &BitTest| test.mask.ilog2() < ty.bits();
                let is_wide_enough =
                    ty.bits().is_power_of_two() && ty.bits() <= 64 && tests.iter().all(holds);
                let index =
                    if is_wide_enough { offset } else { self.e.resize(Opcode::Zext, I64, offset) };
                let is_outside = otherwise.map(|_| {
                    let last = self.e.int(ty, last);
                    self.e.compare(Predicate::Ugt, I1, offset, last)
                });
                (index, is_outside)
            }
            _ => {
                let last = otherwise.map(|_| self.int(&cluster.high - &cluster.low)).transpose()?;
                self.e.unshared(|e| {
                    let first = e.int(ty, cluster.low.clone());
                    let offset = e.sub(ty, switch.value, first);
                    let index = e.resize(Opcode::Zext, I64, offset);
                    let is_outside = last.map(|last| {
                        let last = e.resize(Opcode::Zext, I64, last);
                        e.compare(Predicate::Ugt, I1, index, last)
                    });
                    (index, is_outside)
                })
            }
        };
        self.switch_indices.insert(block, index);
        is_outside
            .zip(otherwise)
            .inspect(|&(is_outside, otherwise)| self.jump_if(is_outside, otherwise.0));
        self.jump_or_fall(cluster.blocks[0]);
        Ok(())
    }

    fn lookup(
        &mut self,
        switch: &Switch,
        header: BlockId,
        cluster: &Cluster,
        otherwise: Option<BlockId>,
    ) -> Parsed<()> {
        let index = self.switch_indices[&header];
        match &cluster.kind {
            Kind::Table(ranges) => {
                self.append_to(cluster.blocks[0]);
                let table = self.e.new_jump_table(entries(cluster, ranges, switch.default));
                let address = self.e.value(
                    Opcode::JumpTable,
                    P0.into(),
                    std::slice::from_ref(&table),
                    Flags::NONE,
                );
                self.e.insert(Inst::new(Opcode::Brjt, [address.into(), table, index.into()]));
            }
            Kind::Bits(tests) => self.test_bits(index, cluster, tests, otherwise),
            Kind::Range(_) => {}
        }
        Ok(())
    }

    fn test_bits(
        &mut self,
        index: Reg,
        cluster: &Cluster,
        tests: &[BitTest],
        otherwise: Option<BlockId>,
    ) {
        let last_bit = cluster.len() - 1
            + if cluster.is_within_first_word() { cluster.low.low_u128() as u64 } else { 0 };
        // Where every index is a case, the last test cannot fail and is left out.
        let otherwise = otherwise.filter(|_| !cluster.fills(tests));
        let (tested, otherwise) = match (otherwise, tests) {
            (None, [tested @ .., last]) if !tested.is_empty() => (tested, last.target),
            _ => (tests, otherwise.unwrap_or(tests[0].target)),
        };
        let (ty, mut unhandled) = (self.e.ty(index), cluster.chance);
        for (position, test) in tested.iter().enumerate() {
            self.append_to(cluster.blocks[position]);
            let (predicate, left, right) = match test.mask.count_ones() {
                1 => (Predicate::Eq, index, test.mask.trailing_zeros()),
                count if u64::from(count) == last_bit => {
                    (Predicate::Ne, index, test.mask.trailing_ones())
                }
                _ => {
                    let one = self.e.iconst(ty, 1);
                    let bit = self.e.shl(ty, one, index);
                    let mask = self.e.iconst(ty, test.mask as i64);
                    (Predicate::Ne, self.e.and(ty, bit, mask), 0)
                }
            };
            let right = self.e.iconst(ty, right.into());
            let is_set = self.e.compare(predicate, I1, left, right);
            let next = *cluster.blocks[..tested.len()].get(position + 1).unwrap_or(&otherwise);
            unhandled = unhandled - test.chance;
            self.link(self.here(), &[(test.target, test.chance), (next, unhandled)]);
            self.jump_if(is_set, test.target);
            self.jump_or_fall(next);
        }
    }
}
