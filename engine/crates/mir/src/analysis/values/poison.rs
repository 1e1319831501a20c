//! Whether a value may be undef or poison.

use super::{FUEL, Values};
use crate::mir::{Flags, Inst, Opcode::*, Reg};

const MAX_DEPTH: u32 = 6;

impl Values<'_> {
    /// (`isGuaranteedNotToBeUndefOrPoison`)
    pub fn is_never_undef_or_poison(&self, reg: Reg) -> bool {
        self.fuel.set(FUEL);
        self.is_defined(reg, false, 0)
    }

    /// (`isGuaranteedNotToBePoison`)
    pub fn is_never_poison(&self, reg: Reg) -> bool {
        self.fuel.set(FUEL);
        self.is_defined(reg, true, 0)
    }

    /// Whether the definition of `reg` may give undef or poison from operands that are neither.
    pub fn can_create_undef_or_poison(&self, reg: Reg, counting_flags: bool) -> bool {
        self.function.def_inst(reg).is_none_or(|def| {
            counting_flags && def.flags.intersects(Flags::MAKES_POISON) || !self.is_total(def)
        })
    }

    fn is_defined(&self, reg: Reg, undef_is_fine: bool, depth: u32) -> bool {
        let fuel = self.fuel.get().checked_sub(1).filter(|_| depth < MAX_DEPTH);
        let (Some(def), Some(fuel)) = (self.function.def_inst(reg), fuel) else { return false };
        self.fuel.set(fuel);
        match def.opcode {
            Freeze | Constant | Fconstant => true,
            ImplicitDef => undef_is_fine,
            _ => {
                (def.opcode == Phi || !self.can_create_undef_or_poison(reg, true))
                    && def.sources().all(|it| self.is_defined(it, undef_is_fine, depth + 1))
            }
        }
    }

    /// Whether it has a defined result for all defined operands, flags aside.
    fn is_total(&self, def: &Inst) -> bool {
        let function = self.function;
        let is_below = |reg, limit: u32| {
            function.constant(reg).is_some_and(|value| value.at_most(limit) < limit)
        };
        match def.opcode {
            // LLVM compares the amount with its own width, not with that of the shifted value.
            Shl | Lshr | Ashr | Sshlsat | Ushlsat => {
                let (amount, ty) = (def.reg(2), function.ty(def.reg(2)));
                match function.origin_with(BuildVector, amount) {
                    Some(lanes) => {
                        function[lanes].sources().all(|it| is_below(it, ty.element_bits()))
                    }
                    None => is_below(amount, ty.element_bits()),
                }
            }
            InsertVectorElt => is_below(def.reg(3), function.ty(def.reg(1)).lanes()),
            ExtractVectorElt => is_below(def.reg(2), function.ty(def.reg(1)).lanes()),
            ShuffleVector => def.mask().iter().all(|&lane| lane >= 0),

            Add | Sub | Mul | Sdiv | Udiv | Srem | Urem | And | Or | Xor | Smin | Smax | Umin
            | Umax | Abs | PtrAdd | Ptrmask | Fshl | Fshr | Sbfx | Ubfx => true,
            Ctlz | Cttz | Ctpop | Bswap | Bitreverse | Icmp | Fcmp | Scmp | Ucmp => true,
            Saddo | Ssubo | Uaddo | Usubo | Smulo | Umulo | Saddsat | Uaddsat | Ssubsat
            | Usubsat => true,
            Fneg | Fadd | Fsub | Fmul | Fdiv | Frem | Fpow | Fminnum | Fmaxnum | FminnumIeee
            | FmaxnumIeee | Fminimum | Fmaximum => true,
            AddrspaceCast | Fpext | Fptrunc | FptosiSat | FptouiSat | Sitofp | Uitofp
            | Inttoptr | Ptrtoint | Anyext | Sext | Zext | Trunc | TruncSsatS | TruncSsatU
            | TruncUsatU => true,
            BuildVector | ConstantFoldBarrier | Phi | Select | Freeze => true,
            _ => false,
        }
    }
}
