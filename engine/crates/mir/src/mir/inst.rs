//! One instruction, as a value that knows nothing of where it stands.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{BlockId, Flags, MemOperand, Name, Opcode, Operand, Predicate, Reg, Symbol, Traits};
use crate::diag::Span;
use crate::num::{Float, Int};

/// An instruction of one function. It is never reused, so it names the same one in every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstId(pub(super) u32);

impl InstId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Inst {
    pub opcode: Opcode,
    pub flags: Flags,
    /// Results first, numbered as LLVM numbers them.
    pub operands: SmallVec<[Operand; 3]>,
    pub memory: Vec<MemOperand>,
    /// What follows `debug-location`, as written.
    pub debug_location: Option<Arc<Name>>,
    /// Where it is in the input. `None` for one that a pass built.
    pub span: Option<Span>,
    carried: Option<Arc<Carried>>,
}

/// The parts that few instructions have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Carried {
    target: Option<(Name, Traits)>,
    annotations: Vec<Name>,
}

// Tracing is mostly this, and `SmallVec` clones through an iterator, which is far slower.
impl Clone for Inst {
    fn clone(&self) -> Self {
        let operands = match &self.operands[..] {
            [a, b] => SmallVec::from_buf_and_len([a.clone(), b.clone(), Operand::Imm(0)], 2),
            [a, b, c] => SmallVec::from_buf([a.clone(), b.clone(), c.clone()]),
            _ => self.operands.clone(),
        };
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
    pub fn new(opcode: Opcode, operands: impl IntoIterator<Item = Operand>) -> Self {
        Self {
            opcode,
            flags: Flags::NONE,
            operands: operands.into_iter().collect(),
            memory: Vec::new(),
            debug_location: None,
            span: None,
            carried: None,
        }
    }

    /// An instruction that is not in the opcode table, such as `BL`.
    pub fn target(mnemonic: &str, operands: impl IntoIterator<Item = Operand>) -> Self {
        let target = Some((mnemonic.into(), target_traits(mnemonic)));
        let carried = Some(Arc::new(Carried { target, annotations: Vec::new() }));
        Self { carried, ..Self::new(Opcode::Target, operands) }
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

    fn as_target(&self) -> Option<&(Name, Traits)> {
        self.carried.as_ref()?.target.as_ref().filter(|_| self.opcode == Opcode::Target)
    }

    pub fn mnemonic(&self) -> &str {
        self.as_target().map_or(self.opcode.name(), |(mnemonic, _)| mnemonic)
    }

    /// Whether it has any of `traits`. Unlike [`Opcode::has`], this knows target instructions.
    pub fn has(&self, traits: Traits) -> bool {
        self.as_target().map_or(self.opcode.has(traits), |(_, own)| own.intersects(traits))
    }

    /// Whether erasing it could change anything besides its results.
    pub fn has_effect(&self) -> bool {
        let kept = Traits::STORES | Traits::EFFECT | Traits::TERMINATOR | Traits::CALL;
        // LLVM 22 keeps a strict operation even with `nofpexcept`.
        self.has(kept | Traits::DEBUG | Traits::STRICT) || self.has_ordered_memory()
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
        self.operands.iter().take_while(|it| it.is_def() && !it.is_implicit()).count()
    }

    /// The registers before the `=`.
    pub fn results(&self) -> impl DoubleEndedIterator<Item = Reg> + Clone {
        self.operands[..self.result_count()].iter().filter_map(Operand::as_reg)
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
            Operand::Float(value) => Some(*value),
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

/// We have no table of AArch64's instructions, so one not named here is assumed to do something.
fn target_traits(mnemonic: &str) -> Traits {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| mnemonic.starts_with(prefix));
    match mnemonic {
        "PHI" => Traits::PHI,
        "B" | "BR" | "BRA" | "ERET" => Traits::TERMINATOR | Traits::BARRIER,
        "Bcc" | "FAULTING_OP" => Traits::TERMINATOR,
        "IMPLICIT_DEF" | "INSERT_SUBREG" | "EXTRACT_SUBREG" | "SUBREG_TO_REG" | "REG_SEQUENCE"
        | "ADR" | "ADRP" | "MOVi32imm" | "MOVi64imm" | "LOADgot" => Traits::empty(),
        _ if starts(&["MOVaddr"]) => Traits::empty(),
        _ if starts(&["DBG_"]) => Traits::DEBUG,
        _ if starts(&["RET", "TCRETURN", "AUTH_TCRETURN"]) => Traits::TERMINATOR | Traits::BARRIER,
        _ if starts(&["CBZ", "CBNZ", "TBZ", "TBNZ"]) => Traits::TERMINATOR,
        _ if starts(&["BL"]) => Traits::CALL,
        _ => Traits::EFFECT,
    }
}
