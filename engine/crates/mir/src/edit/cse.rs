//! The table through which the builder finds an equal instruction in the same block.
//!
//! As in LLVM, of several equal instructions only the first to be entered is found, and new or
//! changed ones wait on a list until the next look-up.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::{Dst, Worklist};
use crate::config::CseFlags;
use crate::mir::{BlockId, Constraint, Flags, Function, InstId, Opcode, Operand, Reg, Ty};

/// Which instructions the builder shares in a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CseScope {
    /// None, and it folds no constants either.
    #[default]
    Off,
    /// Constants and undef, as at `-O0`.
    Constants,
    Full,
}

impl CseScope {
    pub fn covers(self, opcode: Opcode) -> bool {
        use Opcode::*;
        match opcode {
            Constant | Fconstant | ImplicitDef | Poison => self != Self::Off,
            Add | Sub | Mul | Sdiv | Udiv | Srem | Urem | And | Or | Xor | Shl | Lshr | Ashr
            | PtrAdd | Select | Anyext | Sext | Zext | Trunc | SextInreg | Extract
            | UnmergeValues | BuildVector | BuildVectorTrunc | Fadd | Fsub | Fmul | Fdiv | Fabs
            | Fminnum | Fmaxnum | FminnumIeee | FmaxnumIeee => self == Self::Full,
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct Table {
    pub scope: CseScope,
    flags_matter: bool,
    entries: HashTable<(InstId, Digest)>,
    /// The hash under which each instruction was entered.
    hashes: Vec<Option<Digest>>,
    waiting: Worklist,
}

/// The hash of a key, kept short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(NonZeroU32);

impl Digest {
    /// The table reads both the top bits and the bottom ones.
    fn spread(self) -> u64 {
        u64::from(self.0.get()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// An instruction that may or may not exist yet.
pub struct Key<'a> {
    pub block: BlockId,
    pub opcode: Opcode,
    pub flags: Flags,
    pub results: &'a [Dst],
    pub operands: &'a [Operand],
}

impl Table {
    /// The table outlives a pass, as LLVM's does, unless the next one shares other things.
    pub fn enter_pass(&mut self, function: &Function, scope: CseScope, policy: CseFlags) {
        if scope != self.scope {
            *self = Self { scope, flags_matter: policy == CseFlags::Separate, ..Self::default() };
            if scope != CseScope::Off {
                self.entries = HashTable::with_capacity(function.regs().len() / 2);
                self.hashes = vec![None; function.inst_capacity()];
                let shared = function.insts().filter(|&inst| scope.covers(function[inst].opcode));
                shared.for_each(|inst| self.enter(function, inst));
            }
        }
    }

    pub fn emptied(&self) -> Self {
        Self { scope: self.scope, flags_matter: self.flags_matter, ..Self::default() }
    }

    #[inline]
    pub fn note_new(&mut self, inst: InstId, opcode: Opcode) {
        if self.scope.covers(opcode) {
            self.waiting.push(inst);
        }
    }

    pub fn note_changed(&mut self, inst: InstId, opcode: Opcode) {
        self.forget(inst);
        self.note_new(inst, opcode);
    }

    #[inline]
    pub fn forget(&mut self, inst: InstId) {
        self.waiting.remove(inst);
        if let Some(hash) = self.hashes.get_mut(inst.index()).and_then(Option::take)
            && let Ok(entry) = self.entries.find_entry(hash.spread(), |entry| entry.0 == inst)
        {
            entry.remove();
        }
    }

    /// The instruction that is like `key`, or else what to [`Self::add`] it under once it is built.
    pub fn find(&mut self, function: &Function, key: &Key) -> Result<InstId, Digest> {
        while let Some(inst) = self.waiting.pop() {
            self.enter(function, inst);
        }
        self.find_entered(function, key)
    }

    pub fn add(&mut self, id: InstId, hash: Digest) {
        self.waiting.remove(id);
        self.entries.insert_unique(hash.spread(), (id, hash), |entry| entry.1.spread());
        if self.hashes.len() <= id.index() {
            self.hashes.resize(id.index() + 256, None);
        }
        self.hashes[id.index()] = Some(hash);
    }

    fn enter(&mut self, function: &Function, id: InstId) {
        let inst = &function[id];
        let Some(block) = function.block_of(id).filter(|_| self.scope.covers(inst.opcode)) else {
            return;
        };
        let results: &[Dst] = match inst.result_count() {
            1 => &[Dst::Reg(inst.result())],
            _ => &inst.results().map(Dst::Reg).collect::<SmallVec<[Dst; 8]>>(),
        };
        let operands = &inst.operands[results.len()..];
        let key = Key { block, opcode: inst.opcode, flags: inst.flags, results, operands };
        if let Err(hash) = self.find_entered(function, &key) {
            self.add(id, hash);
        }
    }

    #[inline]
    fn find_entered(&self, function: &Function, key: &Key) -> Result<InstId, Digest> {
        let hash = key.digest(function);
        let matches =
            |&(id, entered): &(InstId, Digest)| entered == hash && self.is_like(function, id, key);
        self.entries.find(hash.spread(), matches).map(|entry| entry.0).ok_or(hash)
    }

    #[inline(never)]
    fn is_like(&self, function: &Function, id: InstId, key: &Key) -> bool {
        let (inst, count) = (&function[id], key.results.len());
        let is_wanted = |(reg, &wanted): (Reg, &Dst)| {
            let (found, wanted) = (shape(function, reg.into()), shape(function, wanted));
            found.0.is_exactly(wanted.0) && found.1 == wanted.1
        };
        function.block_of(id) == Some(key.block)
            && inst.opcode == key.opcode
            && (inst.flags == key.flags || !self.flags_matter)
            && inst.result_count() == count
            && inst.results().zip(key.results).all(is_wanted)
            && inst.operands.len() == count + key.operands.len()
            && inst.operands[count..].iter().zip(key.operands).all(|(a, b)| same_value(a, b))
    }
}

impl Key<'_> {
    #[inline]
    fn digest(&self, function: &Function) -> Digest {
        let mut hasher = FxHasher::default();
        (self.block, self.opcode).hash(&mut hasher);
        for &result in self.results {
            shape(function, result).0.hash(&mut hasher);
        }
        for operand in self.operands {
            match operand {
                Operand::Reg(reg, _) => reg.hash(&mut hasher),
                Operand::Int(value) => value.hash(&mut hasher),
                _ => operand.hash(&mut hasher),
            }
        }
        Digest(NonZeroU32::new(hasher.finish() as u32).unwrap_or(NonZeroU32::MIN))
    }
}

fn shape(function: &Function, result: Dst) -> (Ty, Option<Constraint>) {
    match result {
        Dst::Ty(ty) => (ty.in_release(function.release), None),
        Dst::Reg(reg) => (function.ty(reg), function.reg(reg).constraint),
    }
}

fn same_value(a: &Operand, b: &Operand) -> bool {
    a == b || a.as_reg().is_some_and(|reg| b.as_reg() == Some(reg))
}
