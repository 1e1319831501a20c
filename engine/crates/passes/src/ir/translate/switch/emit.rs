//! The instructions for each piece of a switch.

use gisel_mir::mir::ty::{P0, S1, S64};
use gisel_mir::mir::{BlockId, Flags, Inst, Opcode, Predicate, Reg};
use gisel_mir::num::Int;
use gisel_mir::text::Parsed;

use super::Switch;
use super::clusters::{BitTest, Cluster, Kind, WORD_BITS};
use crate::ir::translate::Translator;

pub struct Site {
    pub block: BlockId,
    pub code: Code,
    /// Where to go if the test fails. `None` if it cannot.
    pub otherwise: Option<BlockId>,
}

pub enum Code {
    /// Values below this one go to the block.
    Pivot(Int, BlockId),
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
        otherwise: Option<BlockId>,
    ) {
        if let (Kind::Table(ranges), [block]) = (&cluster.kind, &cluster.blocks[..]) {
            otherwise.into_iter().chain([*block]).for_each(|to| self.link(from, to));
            entries(cluster, ranges, switch.default)
                .into_iter()
                .for_each(|to| self.link(*block, to));
        }
    }

    pub(super) fn emit(&mut self, switch: &Switch, site: &Site) -> Parsed<()> {
        self.append_to(site.block);
        let (condition, target) = match (&site.code, site.otherwise) {
            (Code::Pivot(pivot, lower), _) => {
                let pivot = self.int(pivot.clone())?;
                (self.e.compare(Predicate::Slt, S1, switch.value, pivot), *lower)
            }
            (Code::Lookup(cluster), otherwise) => {
                return self.lookup(switch, site.block, cluster, otherwise);
            }
            (Code::Test(cluster), otherwise) => match (cluster.target(), otherwise) {
                (None, _) => return self.index(switch, cluster, otherwise),
                (Some(target), Some(_)) => (self.is_within(switch.value, cluster)?, target),
                (Some(target), None) => {
                    if cluster.len() > 1 {
                        self.int(cluster.low.clone())?;
                    }
                    self.jump_or_fall(target);
                    return Ok(());
                }
            },
        };
        self.jump_if(condition, target);
        site.otherwise.inspect(|&otherwise| self.jump(otherwise));
        Ok(())
    }

    fn is_within(&mut self, value: Reg, range: &Cluster) -> Parsed<Reg> {
        let ty = self.e.ty(value);
        if range.len() == 1 && ty == S1 && range.low.is_one() {
            return Ok(value);
        }
        let low = self.int(range.low.clone())?;
        Ok(if range.len() == 1 {
            self.e.compare(Predicate::Eq, S1, value, low)
        } else if range.low.is_signed_min() {
            let high = self.int(range.high.clone())?;
            self.e.compare(Predicate::Sle, S1, value, high)
        } else {
            let offset = self.e.sub(ty, value, low);
            let last = self.e.int(ty, &range.high - &range.low);
            self.e.compare(Predicate::Ule, S1, offset, last)
        })
    }

    /// Works out the index into a table or a word of bits, and checks its range.
    fn index(
        &mut self,
        switch: &Switch,
        cluster: &Cluster,
        otherwise: Option<BlockId>,
    ) -> Parsed<()> {
        let (ty, block) = (self.e.ty(switch.value), self.here());
        let (index, is_outside) = match &cluster.kind {
            Kind::Bits(tests) => {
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
                    if is_wide_enough { offset } else { self.e.resize(Opcode::Zext, S64, offset) };
                let is_outside = otherwise.map(|_| {
                    let last = self.e.int(ty, last);
                    self.e.compare(Predicate::Ugt, S1, offset, last)
                });
                (index, is_outside)
            }
            _ => {
                let last = otherwise.map(|_| self.int(&cluster.high - &cluster.low)).transpose()?;
                self.e.unshared(|e| {
                    let first = e.int(ty, cluster.low.clone());
                    let offset = e.sub(ty, switch.value, first);
                    let index = e.resize(Opcode::Zext, S64, offset);
                    let is_outside = last.map(|last| {
                        let last = e.resize(Opcode::Zext, S64, last);
                        e.compare(Predicate::Ugt, S1, index, last)
                    });
                    (index, is_outside)
                })
            }
        };
        self.switch_indices.insert(block, index);
        is_outside
            .zip(otherwise)
            .inspect(|&(is_outside, otherwise)| self.jump_if(is_outside, otherwise));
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
        let all = tests.iter().fold(0, |all, test| all | test.mask);
        // Where every index is a case, the last test cannot fail and is left out.
        let otherwise = otherwise.filter(|_| all != u64::MAX >> (WORD_BITS - 1 - last_bit));
        let (tested, otherwise) = match (otherwise, tests) {
            (None, [tested @ .., last]) if !tested.is_empty() => (tested, last.target),
            _ => (tests, otherwise.unwrap_or(tests[0].target)),
        };
        let ty = self.e.ty(index);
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
            let is_set = self.e.compare(predicate, S1, left, right);
            self.jump_if(is_set, test.target);
            self.jump_or_fall(
                *cluster.blocks[..tested.len()].get(position + 1).unwrap_or(&otherwise),
            );
        }
    }
}
