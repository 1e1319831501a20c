//! One instruction, as a value that knows nothing of where it stands.

use std::num::NonZeroU32;
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::{
    BlockId, Flags, MemOperand, Name, Opcode, Operand, Predicate, Reg, Symbol, TargetOpcode, Traits,
};
use crate::diag::Span;
use crate::num::{Float, Int};

/// An instruction of one function. It is never reused, so it names the same one in every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstId(NonZeroU32);

impl InstId {
    /// It counts from one inside, so that an `Option` of it is no larger.
    pub(super) fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Inst {
    pub opcode: Opcode,
    pub flags: Flags,
    /// Results first, numbered as LLVM numbers them.
    pub operands: SmallVec<[Operand; 4]>,
    pub memory: ThinVec<MemOperand>,
    /// What follows `debug-location`, as written.
    pub debug_location: Option<Arc<Name>>,
    /// Where it is in the input. `None` for one that a pass built.
    pub span: Option<Span>,
    /// Which one it is, if its opcode is [`Opcode::Target`] and the table has it.
    target: Option<TargetOpcode>,
    carried: Option<Arc<Carried>>,
}

/// The parts that few instructions have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Carried {
    unknown_mnemonic: Option<Name>,
    annotations: Vec<Name>,
}

// Tracing is mostly this, and `SmallVec` clones through an iterator, which is far slower.
impl Clone for Inst {
    fn clone(&self) -> Self {
        let mut operands = SmallVec::with_capacity(self.operands.len());
        for operand in &self.operands {
            operands.push(match *operand {
                Operand::Reg(reg, state) => Operand::Reg(reg, state),
                _ => operand.clone(),
            });
        }
        Self {
            operands,
            memory: self.memory.clone(),
            debug_location: self.debug_location.clone(),
            carried: self.carried.clone(),
            ..*self
        }
    }
}

impl Inst {
    #[inline]
    pub fn new(opcode: Opcode, operands: impl IntoIterator<Item = Operand>) -> Self {
        // Collecting is slower, since it steps through chained iterators one item at a time.
        let mut all = SmallVec::new();
        operands.into_iter().for_each(|operand| all.push(operand));
        Self {
            opcode,
            flags: Flags::NONE,
            operands: all,
            memory: ThinVec::new(),
            debug_location: None,
            span: None,
            target: None,
            carried: None,
        }
    }

    /// An instruction that is not generic, such as `BL`, with exactly these operands.
    pub fn target(opcode: TargetOpcode, operands: impl IntoIterator<Item = Operand>) -> Self {
        Self { target: Some(opcode), ..Self::new(Opcode::Target, operands) }
    }

    /// Makes it one that no table has, perhaps of another release. It is taken to do something.
    pub fn set_unknown(&mut self, mnemonic: &str) {
        (self.opcode, self.target) = (Opcode::Target, None);
        Arc::make_mut(self.carried.get_or_insert_default()).unknown_mnemonic =
            Some(mnemonic.into());
    }

    /// With the flags, the locations and the clauses of the instruction that it replaces.
    pub fn in_place_of(self, old: &Self) -> Self {
        Self { opcode: self.opcode, operands: self.operands, target: self.target, ..old.clone() }
    }

    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub fn with_memory(mut self, memory: MemOperand) -> Self {
        self.memory.push(memory);
        self
    }

    /// Adds a trailing clause that is carried through, such as `pcsections !0`.
    pub fn annotate(&mut self, text: Name) {
        Arc::make_mut(self.carried.get_or_insert_default()).annotations.push(text);
    }

    pub fn annotations(&self) -> &[Name] {
        self.carried.as_ref().map_or(&[], |carried| &carried.annotations)
    }

    pub fn target_opcode(&self) -> Option<TargetOpcode> {
        self.target.filter(|_| self.opcode == Opcode::Target)
    }

    /// Makes it another target instruction, with the same operands.
    pub fn set_target(&mut self, opcode: TargetOpcode) {
        (self.opcode, self.target) = (Opcode::Target, Some(opcode));
    }

    pub fn is(&self, opcode: TargetOpcode) -> bool {
        self.target_opcode() == Some(opcode)
    }

    pub fn is_assembly(&self) -> bool {
        self.is(crate::target_opcode!(INLINEASM)) || self.is(crate::target_opcode!(INLINEASM_BR))
    }

    pub fn mnemonic(&self) -> &str {
        if self.opcode != Opcode::Target {
            return self.opcode.name();
        }
        let unknown = || self.carried.as_ref()?.unknown_mnemonic.as_deref();
        self.target.map(TargetOpcode::name).or_else(unknown).unwrap_or(self.opcode.name())
    }

    /// Whether it has any of `traits`. Unlike [`Opcode::has`], this knows target instructions.
    #[inline]
    pub fn has(&self, traits: Traits) -> bool {
        self.traits().intersects(traits)
    }

    #[inline]
    fn traits(&self) -> Traits {
        match self.opcode {
            Opcode::Target => self.target.map_or(Traits::EFFECT, TargetOpcode::traits),
            generic => generic.traits(),
        }
    }

    /// Whether it returns, other than by a tail call.
    pub fn is_return(&self) -> bool {
        self.has(Traits::RETURN) && !self.has(Traits::CALL)
    }

    /// Whether erasing it could change anything besides its results.
    pub fn has_effect(&self) -> bool {
        let kept = Traits::STORES | Traits::EFFECT | Traits::TERMINATOR | Traits::CALL;
        // LLVM 22 keeps a strict operation even with `nofpexcept`.
        let may_raise = self.has(Traits::RAISES) && !self.flags.contains(Flags::NOFPEXCEPT);
        self.has(kept | Traits::DEBUG | Traits::STRICT) || may_raise || self.has_ordered_memory()
    }

    /// Whether it may touch memory in a volatile or atomic way.
    pub fn has_ordered_memory(&self) -> bool {
        self.has(Traits::LOADS | Traits::STORES | Traits::CALL | Traits::EFFECT)
            && (self.memory.is_empty() || !self.memory.iter().all(MemOperand::is_unordered))
    }
}

/// Reading operands. Positions count the results too, and a wrong one never panics.
impl Inst {
    pub fn reg(&self, position: usize) -> Reg {
        self.operands.get(position).and_then(Operand::as_reg).unwrap_or(Reg::NONE)
    }

    /// The first `N` operands as registers: `let [sum, a, b] = add.regs()`.
    pub fn regs<const N: usize>(&self) -> [Reg; N] {
        std::array::from_fn(|position| self.reg(position))
    }

    /// The first result.
    pub fn result(&self) -> Reg {
        self.reg(0)
    }

    pub fn result_count(&self) -> usize {
        self.operands.iter().map_while(Operand::as_result).count()
    }

    /// The registers before the `=`.
    pub fn results(&self) -> impl DoubleEndedIterator<Item = Reg> + Clone {
        self.operands[..self.result_count()].iter().filter_map(Operand::as_reg)
    }

    /// Which of its results `reg` is.
    pub fn result_position(&self, reg: Reg) -> Option<usize> {
        self.operands.iter().map_while(Operand::as_result).position(|result| result == reg)
    }

    /// Every register that it reads.
    pub fn sources(&self) -> impl DoubleEndedIterator<Item = Reg> + Clone {
        self.operands.iter().filter_map(Operand::as_use)
    }

    pub fn set_reg(&mut self, position: usize, new: Reg) {
        if let Some(Operand::Reg(reg, _)) = self.operands.get_mut(position) {
            *reg = new;
        }
    }

    pub fn imm(&self, position: usize) -> Option<i64> {
        match self.operands.get(position)? {
            Operand::Imm(value) => Some(*value),
            _ => None,
        }
    }

    /// The value of a `G_CONSTANT`, `G_VSCALE` or `G_STEP_VECTOR`.
    pub fn int(&self) -> Option<&Int> {
        match self.operands.get(1)? {
            Operand::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a `G_FCONSTANT`.
    pub fn float(&self) -> Option<Float> {
        match self.operands.get(1)? {
            Operand::Float(value) => Some(**value),
            _ => None,
        }
    }

    pub fn predicate(&self) -> Option<Predicate> {
        match self.operands.get(1)? {
            Operand::Pred(predicate) => Some(*predicate),
            _ => None,
        }
    }

    /// The mask of a `G_SHUFFLE_VECTOR`.
    pub fn mask(&self) -> &[i32] {
        match self.operands.get(3) {
            Some(Operand::Mask(mask)) => mask,
            _ => &[],
        }
    }

    pub fn symbol(&self, position: usize) -> Option<&Symbol> {
        match self.operands.get(position)? {
            Operand::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn intrinsic(&self) -> Option<&str> {
        use Opcode::*;
        let (Intrinsic
        | IntrinsicWSideEffects
        | IntrinsicConvergent
        | IntrinsicConvergentWSideEffects) = self.opcode
        else {
            return None;
        };
        match self.operands.get(self.result_count())? {
            Operand::Intrinsic(name) => Some(name),
            _ => None,
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Block(block) => Some(*block),
            _ => None,
        })
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(&self) -> impl Iterator<Item = (Reg, BlockId)> {
        self.sources().zip(self.blocks())
    }
}
