//! Finding what defines a register, and its value if that is a constant.
//!
//! LLVM has several such queries that differ in what they look through, and a rule's behaviour
//! depends on which it asks. Each one here names its counterpart.

use smallvec::SmallVec;

use super::{Function, Inst, InstId, Opcode, Reg, Traits};
use crate::num::{Float, FloatFormat, Int};

/// A chain of copies can be a cycle, so looking through them has to stop somewhere.
const LOOK_THROUGH_FUEL: usize = 256;
const CONCAT_DEPTH: u32 = 6;

fn is_copy(inst: &Inst) -> bool {
    inst.opcode == Opcode::Copy || inst.has(Traits::HINT)
}

impl Function {
    pub fn def_inst(&self, reg: Reg) -> Option<&Inst> {
        self.def(reg).map(|def| &self[def])
    }

    /// The register that `reg` is a copy of, through any copies and hints.
    /// (`getSrcRegIgnoringCopies`)
    #[inline(never)]
    pub fn origin(&self, mut reg: Reg) -> Reg {
        for _ in 0..LOOK_THROUGH_FUEL {
            match self.def_inst(reg).filter(|def| is_copy(def)) {
                Some(copy) if self.ty(copy.reg(1)).is_some() => reg = copy.reg(1),
                _ => break,
            }
        }
        reg
    }

    /// (`getDefIgnoringCopies`)
    #[inline]
    pub fn origin_def(&self, reg: Reg) -> Option<InstId> {
        let def = self.def(reg).filter(|_| self.ty(reg).is_some())?;
        if is_copy(&self[def]) { self.def(self.origin(reg)) } else { Some(def) }
    }

    /// The definition through copies, if it has this opcode. (`getOpcodeDef`)
    pub fn origin_with(&self, opcode: Opcode, reg: Reg) -> Option<InstId> {
        self.origin_def(reg).filter(|&def| self[def].opcode == opcode)
    }

    /// Whether it is `G_IMPLICIT_DEF` or `G_POISON`, through copies.
    pub fn is_undef_or_poison(&self, reg: Reg) -> bool {
        self.origin_def(reg).is_some_and(|def| self[def].opcode.is_undef_or_poison())
    }

    /// A `G_CONSTANT` that defines `reg` itself. (`getIConstantVRegVal`)
    pub fn direct_constant(&self, reg: Reg) -> Option<&Int> {
        self.def_inst(reg).filter(|def| def.opcode == Opcode::Constant)?.int()
    }

    /// A `G_FCONSTANT` that defines `reg` itself. (`getConstantFPVRegVal`)
    pub fn direct_float(&self, reg: Reg) -> Option<Float> {
        self.def_inst(reg).filter(|def| def.opcode == Opcode::Fconstant)?.float()
    }

    /// A `G_CONSTANT`, through copies, `G_INTTOPTR`, truncations, and sign and zero extensions.
    /// (`getIConstantVRegValWithLookThrough`)
    pub fn constant(&self, reg: Reg) -> Option<Int> {
        let (value, source) = self.look_through(reg, false)?;
        (source.opcode == Opcode::Constant).then_some(value)
    }

    /// A `G_FCONSTANT` as it was written, through the same. (`getFConstantVRegValWithLookThrough`)
    pub fn float(&self, reg: Reg) -> Option<Float> {
        self.look_through(reg, false)?.1.float()
    }

    /// The bits of either kind of constant. (`getAnyConstantVRegValWithLookThrough`)
    pub fn any_constant(&self, reg: Reg) -> Option<Int> {
        Some(self.look_through(reg, false)?.0)
    }

    /// The integer in every lane of a vector. (`getIConstantSplatVal`)
    pub fn splat(&self, reg: Reg) -> Option<Int> {
        let (_, source) = self.splat_source(reg, false, 0)?;
        source.int().cloned()
    }

    /// The bits in every lane, integer or float. (`getAnyConstantSplat`)
    pub fn splat_bits(&self, reg: Reg, allow_undef: bool) -> Option<Int> {
        Some(self.splat_source(reg, allow_undef, 0)?.0)
    }

    /// (`getFConstantSplat`)
    pub fn float_splat(&self, reg: Reg, allow_undef: bool) -> Option<Float> {
        self.splat_source(reg, allow_undef, 0)?.1.float()
    }

    /// (`isConstantOrConstantSplatVector`)
    pub fn constant_or_splat(&self, reg: Reg) -> Option<Int> {
        self.constant(reg).or_else(|| Some(self.splat(reg)?.sext(self.ty(reg).element_bits())))
    }

    /// The format that the elements of `reg` have when read as floats.
    pub fn float_format(&self, reg: Reg) -> Option<FloatFormat> {
        self.ty(reg).float_format()
    }

    /// The value of `reg`, and the constant instruction that it comes from.
    #[inline]
    fn look_through(&self, reg: Reg, through_anyext: bool) -> Option<(Int, &Inst)> {
        use Opcode::*;
        let def = self.def_inst(reg)?;
        match def.opcode {
            Constant => Some((def.int()?.clone(), def)),
            Fconstant | Copy | Inttoptr | Anyext | Sext | Zext | Trunc => {
                self.follow_casts(reg, through_anyext)
            }
            _ => None,
        }
    }

    fn follow_casts(&self, mut reg: Reg, through_anyext: bool) -> Option<(Int, &Inst)> {
        let mut casts = SmallVec::<[(Opcode, u32); 4]>::new();
        for _ in 0..LOOK_THROUGH_FUEL {
            let def = self.def_inst(reg)?;
            let bits = match def.opcode {
                Opcode::Constant => def.int()?.clone(),
                Opcode::Fconstant => def.float()?.bitcast(),
                Opcode::Anyext if !through_anyext => return None,
                Opcode::Copy | Opcode::Inttoptr => {
                    reg = def.reg(1);
                    continue;
                }
                Opcode::Anyext | Opcode::Sext | Opcode::Zext | Opcode::Trunc => {
                    casts.push((def.opcode, self.ty(reg).bits()));
                    reg = def.reg(1);
                    continue;
                }
                _ => return None,
            };
            let cast = |bits: Int, &(opcode, width): &(Opcode, u32)| match opcode {
                Opcode::Zext => bits.zext(width),
                _ => bits.sext(width),
            };
            return Some((casts.iter().rev().fold(bits, cast), def));
        }
        None
    }

    fn splat_source(&self, reg: Reg, allow_undef: bool, depth: u32) -> Option<(Int, &Inst)> {
        let vector = &self[self.origin_def(reg)?];
        let mut splat: Option<(Int, &Inst)> = None;
        for part in vector.sources() {
            let value = match vector.opcode {
                Opcode::BuildVector | Opcode::BuildVectorTrunc => self.look_through(part, true),
                Opcode::ConcatVectors if depth < CONCAT_DEPTH => {
                    self.splat_source(part, allow_undef, depth + 1)
                }
                _ => return None,
            };
            let is_undef = || self.def_inst(part).is_some_and(|it| it.opcode.is_undef_or_poison());
            match (value, &splat) {
                (None, _) if allow_undef && is_undef() => {}
                (Some(value), None) => splat = Some(value),
                (Some((value, _)), Some((first, _))) if value == *first => {}
                _ => return None,
            }
        }
        splat
    }
}
