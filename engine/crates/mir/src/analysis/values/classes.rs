//! Whether a value is known to be a power of two, or known not to be NaN.

use super::Values;
use crate::mir::{Flags, Opcode::*, Reg};

/// LLVM sets no limit here, but a register may be defined by itself.
const MAX_DEPTH: u32 = 8;

impl Values<'_> {
    /// Whether every lane has exactly one bit set.
    pub fn is_power_of_two(&self, reg: Reg) -> bool {
        self.is_power(reg, false)
    }

    /// The same, but a constant may also be the negation of such a number.
    pub fn has_power_of_two_magnitude(&self, reg: Reg) -> bool {
        self.is_power(reg, true)
    }

    fn is_power(&self, reg: Reg, may_be_negated: bool) -> bool {
        let function = self.function;
        let Some(def) = function.origin_def(reg).map(|def| &function[def]) else { return false };
        let width = function.ty(reg).element_bits();
        let is_power = |reg| {
            let value = function.direct_constant(reg).map(|it| it.zext(width));
            value.and_then(|it| if may_be_negated { it.abs() } else { it }.exact_log2()).is_some()
        };
        let shifted = function.direct_constant(def.reg(1));
        match def.opcode {
            Constant => is_power(def.result()),
            // A shift that loses the bit is by too much, and so is poison.
            Shl if shifted.is_some_and(|value| value.is_one()) => true,
            Lshr if shifted.is_some_and(|value| value.is_signed_min()) => true,
            BuildVector => def
                .sources()
                .all(|it| !function.ty(it).is_vector() && self.is_power(it, may_be_negated)),
            BuildVectorTrunc => def.sources().all(is_power),
            _ => self.known_bits(reg).constant().is_some_and(|it| it.exact_log2().is_some()),
        }
    }

    pub fn is_never_nan(&self, reg: Reg) -> bool {
        self.excludes_nan(reg, false, 0)
    }

    pub fn is_never_signalling(&self, reg: Reg) -> bool {
        self.excludes_nan(reg, true, 0)
    }

    fn excludes_nan(&self, reg: Reg, quiet_is_fine: bool, depth: u32) -> bool {
        let Some(def) = self.function.def_inst(reg).filter(|_| depth < MAX_DEPTH) else {
            return false;
        };
        if def.flags.contains(Flags::NNAN) {
            return true;
        }
        let operand = |reg, quiet_is_fine| self.excludes_nan(reg, quiet_is_fine, depth + 1);
        let [_, a, b, c] = def.regs();
        let tracks_classes = self.function.release.tracks_float_classes();
        match def.opcode {
            Sitofp | Uitofp if tracks_classes => true,
            Copy | Fneg | Fabs | Fcopysign | ExtractVectorElt if tracks_classes => {
                operand(a, quiet_is_fine)
            }
            Select if tracks_classes => operand(b, quiet_is_fine) && operand(c, quiet_is_fine),
            Phi | ConcatVectors if tracks_classes => {
                def.sources().all(|value| operand(value, quiet_is_fine))
            }
            Fpext | Fptrunc | Fcanonicalize | Fceil | Ffloor | Frint | Fnearbyint | Fexp
            | Fexp2 | Fexp10 | IntrinsicTrunc | IntrinsicRound | IntrinsicRoundeven | Fatan
            | Fcosh | Fsinh | Ftanh
                if tracks_classes =>
            {
                quiet_is_fine || operand(a, false)
            }
            Fminimum | Fmaximum if tracks_classes => {
                quiet_is_fine || operand(a, false) && operand(b, false)
            }
            Fminimumnum | Fmaximumnum if tracks_classes => {
                quiet_is_fine || operand(a, false) || operand(b, false)
            }
            Fconstant => {
                def.float().is_some_and(|it| !it.is_nan() || quiet_is_fine && !it.is_signalling())
            }
            BuildVector => def.sources().all(|lane| operand(lane, quiet_is_fine)),
            Fadd | Fsub | Fmul | Fdiv | Frem | Fma | Fmad | Fsin | Fcos | Ftan | Facos | Fasin
            | Fatan | Fatan2 | Fcosh | Fsinh | Ftanh | Fpext | Fptrunc | Fcanonicalize => {
                quiet_is_fine
            }
            FminnumIeee | FmaxnumIeee => {
                quiet_is_fine
                    || operand(a, false) && operand(b, true)
                    || operand(a, true) && operand(b, false)
            }
            Fminnum | Fmaxnum => operand(a, quiet_is_fine) || operand(b, quiet_is_fine),
            _ => false,
        }
    }
}
