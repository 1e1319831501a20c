//! The tests that many rules share. Each says in words what it found.
//!
//! Those that shadow a query of [`gisel_mir::mir::Function`] give the same answer.

use gisel_mir::mir::{Access, Flags, Inst, InstId, MemOperand, Opcode, Operand, Reg, Traits, Ty};
use gisel_mir::num::{Float, Int};

use super::Matcher;
use crate::legality::{Action, Query};

/// How far LLVM looks for something that a load may not move across.
const LOAD_REACH: usize = 20;

/// Definitions and uses.
impl<'a> Matcher<'a> {
    /// The instruction that defines `reg` itself, if it has one of these opcodes.
    #[inline(always)]
    pub fn def_among(&self, opcodes: &[Opcode], reg: Reg) -> Option<&'a Inst> {
        self.with_opcode(opcodes, reg, self.f.def(reg)).map(|def| &self.f[def])
    }

    /// The operands of the `opcode` that defines `reg` itself, without its result.
    pub fn operands_of<const N: usize>(&self, opcode: Opcode, reg: Reg) -> Option<[Reg; N]> {
        let def = self.def_among(&[opcode], reg)?;
        Some(std::array::from_fn(|position| def.reg(position + 1)))
    }

    /// The definition of `reg` through copies, if it has one of these opcodes.
    pub fn origin_among(&self, opcodes: &[Opcode], reg: Reg) -> Option<InstId> {
        self.with_opcode(opcodes, reg, self.origin_def(reg))
    }

    #[inline(always)]
    fn with_opcode(&self, opcodes: &[Opcode], reg: Reg, def: Option<InstId>) -> Option<InstId> {
        let found = def.filter(|&def| opcodes.iter().any(|it| it.admits(self.f[def].opcode)));
        let found = self.unless(found, || self.other_opcode_in_words(opcodes, reg, def))?;
        self.rely_on(found);
        Some(found)
    }

    #[cold]
    fn other_opcode_in_words(&self, wanted: &[Opcode], reg: Reg, def: Option<InstId>) -> String {
        let wanted: Vec<_> = wanted.iter().map(|opcode| opcode.name()).collect();
        let actual = def.map_or("nothing", |def| self.f[def].mnemonic());
        format!("{} comes from {actual}, not {}", self.name(reg), wanted.join(" or "))
    }

    pub fn one_use(&self, reg: Reg) -> Option<()> {
        self.tell((self.use_count(reg) == 1).then_some(()), |_| self.uses_in_words(reg))
    }

    pub(super) fn uses_in_words(&self, reg: Reg) -> String {
        match self.use_count(reg) {
            1 => format!("{} has one use", self.name(reg)),
            count => format!("{} has {count} uses", self.name(reg)),
        }
    }

    pub fn undef(&self, reg: Reg) -> Option<()> {
        self.origin_among(&[Opcode::ImplicitDef], reg).map(drop)
    }

    pub fn same(&self, a: Reg, b: Reg) -> Option<()> {
        self.unless((a == b).then_some(()), || format!("{} is not {}", self.name(a), self.name(b)))
    }

    /// Whether the two are computed alike from the same registers. Flags are not compared.
    /// (`matchEqualDefs`)
    pub fn equal_values(&self, a: Reg, b: Reg) -> Option<()> {
        let found = self.are_computed_alike(a, b).then_some(());
        if a != b {
            [a, b].into_iter().flat_map(|reg| self.origin_def(reg)).for_each(|it| self.rely_on(it));
        }
        self.tell(found, |found| {
            let verb = if found.is_some() { "are" } else { "are not known to be" };
            format!("{} and {} {verb} equal", self.name(a), self.name(b))
        })
    }

    fn are_computed_alike(&self, a: Reg, b: Reg) -> bool {
        let (Some(first), Some(second)) = (self.origin_def(a), self.origin_def(b)) else {
            return false;
        };
        if first == second {
            return a == b;
        }
        let (x, y) = (&self.f[first], &self.f[second]);
        let fixed = Access::INVARIANT | Access::DEREFERENCEABLE;
        let constant_bits = |load: &Inst| match &load.memory[..] {
            [memory] if load.opcode.is_load() && memory.access.contains(fixed) => {
                memory.is_unordered().then_some(memory.ty.bits())
            }
            _ => None,
        };
        let touches_memory = x.has(Traits::LOADS | Traits::STORES | Traits::CALL | Traits::EFFECT);
        let position = |inst: &Inst, reg| inst.result_position(self.origin(reg));
        let alike = |(p, q): (&Operand, &Operand)| match (p.as_reg(), q.as_reg()) {
            (Some(r), Some(s)) if p.is_def() => q.is_def() && self.ty(r) == self.ty(s),
            (Some(r), Some(s)) => r == s && self.is_virtual(r),
            _ => p == q,
        };
        x.mnemonic() == y.mnemonic()
            && (!touches_memory || constant_bits(x).is_some_and(|it| constant_bits(y) == Some(it)))
            && x.operands.len() == y.operands.len()
            && x.operands.iter().zip(&y.operands).all(alike)
            && position(x, a) == position(y, b)
    }

    pub fn replaceable(&self, old: Reg, new: Reg) -> Option<()> {
        self.unless((old != new && self.can_replace(old, new)).then_some(()), || {
            let (from, to) = (self.name(old), self.name(new));
            match () {
                () if !self.is_virtual(old) => format!("{from} is a physical register"),
                () if !self.is_virtual(new) => format!("{to} is a physical register"),
                () if old == new => format!("{from} cannot replace itself"),
                () if self.ty(old) == self.ty(new) => {
                    format!("{from} and {to} differ in bank or class")
                }
                () => format!("{from} is {} and {to} is {}", self.ty(old), self.ty(new)),
            }
        })
    }

    pub fn has_flags(&self, inst: &Inst, flags: Flags) -> Option<()> {
        let missing = flags - inst.flags;
        self.tell(missing.is_empty().then_some(()), |found| match found {
            Some(()) => format!("{} has {flags}", inst.mnemonic()),
            None => format!("{} needs {missing}", inst.mnemonic()),
        })
    }

    /// Whether nothing that stores, calls or has an effect stands from `load` up to `later`, and
    /// they are near. Instructions that `is_exempt` do not count.
    pub fn load_can_sink(
        &self,
        load: InstId,
        later: InstId,
        is_exempt: impl Fn(InstId) -> bool,
    ) -> Option<()> {
        let onwards = std::iter::successors(Some(load), |&inst| self.next(inst));
        let between = onwards.take_while(|&inst| inst != later).filter(|&inst| !is_exempt(inst));
        let is_barrier = |inst| self.f[inst].has(Traits::STORES | Traits::CALL | Traits::EFFECT);
        let is_clear = self.precedes(load, later)
            && between.enumerate().all(|(count, inst)| count < LOAD_REACH && !is_barrier(inst));
        self.needs(is_clear, "a short way from the load, with no store or call on it")
    }
}

/// Constants.
impl Matcher<'_> {
    fn value_of<T: ToString>(&self, reg: Reg, value: Option<T>, kind: &str) -> Option<T> {
        if let (Some(_), Some(_), Some(def)) = (self.log, &value, self.f.def(reg)) {
            self.rely_on(def);
        }
        self.tell(value, |value| match value {
            Some(value) => format!("{} is {}", self.name(reg), value.to_string()),
            None => format!("{} is not {kind}", self.name(reg)),
        })
    }

    pub fn constant(&self, reg: Reg) -> Option<Int> {
        self.value_of(reg, self.f.constant(reg), "a scalar constant")
    }

    pub fn direct_constant(&self, reg: Reg) -> Option<Int> {
        self.value_of(reg, self.f.direct_constant(reg).cloned(), "a G_CONSTANT")
    }

    pub fn constant_or_splat(&self, reg: Reg) -> Option<Int> {
        self.value_of(reg, self.f.constant_or_splat(reg), "a constant")
    }

    /// A `G_CONSTANT` that defines `reg` itself, or a splat.
    pub fn direct_constant_or_splat(&self, reg: Reg) -> Option<Int> {
        self.value_of(
            reg,
            self.f.direct_constant(reg).cloned().or_else(|| self.splat(reg)),
            "a constant",
        )
    }

    /// A `G_CONSTANT` of at most 64 bits. (`m_ICst`)
    pub fn small_constant(&self, reg: Reg) -> Option<i64> {
        let value = self.f.direct_constant(reg).filter(|value| value.width() <= 64);
        self.value_of(reg, value.and_then(Int::to_i64), "a G_CONSTANT of at most 64 bits")
    }

    /// The same, or a splat of one. (`m_ICstOrSplat`)
    pub fn small_constant_or_splat(&self, reg: Reg) -> Option<i64> {
        let value = self.f.direct_constant(reg).cloned().or_else(|| self.splat(reg));
        let value = value.filter(|value| value.width() <= 64).and_then(|value| value.to_i64());
        self.value_of(reg, value, "a constant of at most 64 bits")
    }

    /// Whether it is this number, or a splat of it.
    pub fn is_number(&self, reg: Reg, wanted: i64) -> Option<()> {
        let value = self.f.direct_constant(reg).cloned().or_else(|| self.splat_bits(reg, false));
        let found = value.and_then(|value| value.to_i64()).filter(|&value| value == wanted);
        self.value_of(reg, found, "the number needed")
            .map(drop)
            .or_else(|| self.unless(None, || format!("{} is not {wanted}", self.name(reg))))
    }

    /// A `G_CONSTANT`, or each lane of a vector built from them. (`matchUnaryPredicate`)
    pub fn constant_lanes(&self, reg: Reg) -> Option<Vec<Int>> {
        let def = self.origin_among(&[Opcode::Constant, Opcode::BuildVector], reg)?;
        let lane = |reg| self.f.direct_constant(self.origin(reg)).cloned();
        let lanes = match self.f[def].int() {
            Some(value) => Some(vec![value.clone()]),
            None => self.f[def].sources().map(lane).collect(),
        };
        self.unless(lanes, || format!("a lane of {} is not a constant", self.name(reg)))
    }

    pub fn direct_float(&self, reg: Reg) -> Option<Float> {
        self.value_of(reg, self.f.direct_float(reg), "a G_FCONSTANT")
    }

    /// Undef lanes are taken to fit. (`m_GFCstOrSplat`)
    pub fn float_or_splat(&self, reg: Reg) -> Option<Float> {
        let value = self.float_splat(reg, true).or_else(|| self.float(reg));
        self.value_of(reg, value, "a float constant")
    }
}

/// Types and legality.
impl Matcher<'_> {
    pub fn scalar(&self, reg: Reg) -> Option<Ty> {
        let ty = self.ty(reg);
        self.unless(ty.is_scalar().then_some(ty), || {
            format!("{} is {ty}, not a scalar", self.name(reg))
        })
    }

    pub fn fixed_vector(&self, reg: Reg) -> Option<Ty> {
        let ty = self.ty(reg);
        let words = || format!("{} is {ty}, not a vector of fixed length", self.name(reg));
        self.unless(ty.is_fixed_vector().then_some(ty), words)
    }

    pub fn same_type(&self, a: Reg, b: Reg) -> Option<Ty> {
        let (first, second) = (self.ty(a), self.ty(b));
        let words = || format!("{} is {first} and {} is {second}", self.name(a), self.name(b));
        self.unless((first == second && first.is_some()).then_some(first), words)
    }

    /// Whether the legalizer would leave this as it is.
    pub fn legal(&self, opcode: Opcode, types: &[Ty]) -> Option<()> {
        self.legality_in_words(self.context.legality.is_legal(opcode, types), opcode, types)
    }

    pub fn legal_or_custom(&self, opcode: Opcode, types: &[Ty]) -> Option<()> {
        self.legality_in_words(
            self.context.legality.is_legal_or_custom(opcode, types),
            opcode,
            types,
        )
    }

    pub fn legal_access(&self, opcode: Opcode, types: &[Ty], memory: &MemOperand) -> Option<()> {
        let action = self
            .context
            .legality
            .action(&Query::new(opcode, types).with_memory(memory.ty, memory.ordering));
        self.legality_in_words(action == Action::Legal, opcode, types)
    }

    /// Whether it is legal, or the legalizer is still to come. (`isLegalOrBeforeLegalizer`)
    pub fn may_build(&self, opcode: Opcode, types: &[Ty]) -> Option<()> {
        if self.context.is_before_legalizer { Some(()) } else { self.legal(opcode, types) }
    }

    pub fn may_access(&self, opcode: Opcode, types: &[Ty], memory: &MemOperand) -> Option<()> {
        if self.context.is_before_legalizer {
            Some(())
        } else {
            self.legal_access(opcode, types, memory)
        }
    }

    pub fn may_build_constant(&self, ty: Ty) -> Option<()> {
        if ty.is_vector() {
            self.may_build(Opcode::BuildVector, &[ty, ty.element()])?;
        }
        self.may_build(Opcode::Constant, &[ty.element()])
    }

    fn legality_in_words(&self, is_legal: bool, opcode: Opcode, types: &[Ty]) -> Option<()> {
        self.tell(is_legal.then_some(()), |_| {
            let types: Vec<_> = types.iter().map(Ty::to_string).collect();
            format!(
                "{opcode} is {}legal for {}",
                if is_legal { "" } else { "not " },
                types.join(", ")
            )
        })
    }
}
