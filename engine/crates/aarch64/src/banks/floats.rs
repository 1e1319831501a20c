//! Signs that a scalar is a float, which its type does not say.

use std::cell::Cell;

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Function, Inst, InstId, Reg, Traits};
use gisel_passes::target::Banks;

use super::FPR;
use crate::AArch64;

/// How many phis deep LLVM looks.
const PHI_DEPTH: u32 = 2;
/// How many bitcasts deep we look, and at how many neighbours of phis and bitcasts for one
/// instruction. LLVM has no such limits.
const CAST_DEPTH: u32 = 16;
const NEIGHBOURS: u32 = 2000;

pub struct Signs<'a> {
    pub f: &'a Function,
    pub target: &'a AArch64,
    fuel: Cell<u32>,
}

/// Whether all its operands are floats.
#[rustfmt::skip]
pub fn is_float_operation(opcode: Opcode) -> bool {
    matches!(opcode,
        Fconstant | Fadd | Fsub | Fmul | Fdiv | Frem | Fma | Fmad | Fneg | Fabs | Fcopysign | Fsqrt
        | Fcanonicalize | Fpext | Fptrunc
        | Fminnum | Fmaxnum | FminnumIeee | FmaxnumIeee | Fminimum | Fmaximum | Fminimumnum | Fmaximumnum
        | Fceil | Ffloor | Frint | Fnearbyint | IntrinsicRound | IntrinsicRoundeven | IntrinsicTrunc
        | Fpow | Fexp | Fexp2 | Flog | Flog2 | Flog10
        | Fsin | Fcos | Ftan | Fasin | Facos | Fatan | Fatan2 | Fsinh | Fcosh | Ftanh)
}

/// What follows `llvm.aarch64.` in an intrinsic's name.
pub fn own_intrinsic(inst: &Inst) -> &str {
    inst.intrinsic().and_then(|name| name.strip_prefix("llvm.aarch64.")).unwrap_or_default()
}

/// Whether it is one of the intrinsics that round a float to an integer.
pub fn is_rounding(inst: &Inst) -> bool {
    let kind = own_intrinsic(inst).strip_prefix("neon.fcvt").map(str::as_bytes);
    matches!(kind, Some([b'a' | b'm' | b'n' | b'p' | b'z', b's' | b'u']))
}

/// The intrinsics whose scalars are in vector registers too.
const ALL_IN_FPR: &str = "
    neon.uaddlv neon.uaddv neon.saddv neon.umaxv neon.smaxv neon.uminv neon.sminv
    neon.faddv neon.fmaxv neon.fminv neon.fmaxnmv neon.fminnmv
    neon.fmulx neon.frecpe neon.frecps neon.frecpx neon.frsqrte neon.frsqrts
    neon.facge neon.facgt neon.fabd sisd.fabd sisd.fcvtxn
    neon.sqadd neon.sqsub neon.sqrdmlah neon.sqrdmlsh neon.sqrdmulh
    neon.sshl neon.ushl neon.srshl neon.urshl neon.sqshl neon.uqshl neon.sqrshl neon.uqrshl
    neon.sqshrn neon.sqshrun neon.sqrshrn neon.sqrshrun neon.uqshrn neon.uqrshrn
    crypto.sha1h crypto.sha1c crypto.sha1p crypto.sha1m";

const MORE_IN_FPR: &str = "
    neon.uqadd neon.uqsub neon.suqadd neon.usqadd neon.sqneg neon.sqabs neon.sqdmulh
    neon.sqdmulls.scalar neon.scalar.uqxtn neon.scalar.sqxtn neon.scalar.sqxtun";

impl<'a> Signs<'a> {
    pub fn new(f: &'a Function, target: &'a AArch64) -> Self {
        Self { f, target, fuel: NEIGHBOURS.into() }
    }

    pub fn is_in_fpr(&self, reg: Reg) -> bool {
        self.target.of(self.f, reg) == Some(FPR)
    }

    /// Whether it reads its scalars from `fpr`.
    #[inline]
    pub fn reads_fpr(&self, id: InstId) -> bool {
        self.reads_fpr_at(id, 0)
    }

    /// Whether it leaves its result in `fpr`.
    pub fn writes_fpr(&self, id: InstId) -> bool {
        self.writes_fpr_at(id, 0)
    }

    /// The definition of `reg`, if that leaves it in `fpr`.
    pub fn fpr_source(&self, reg: Reg) -> Option<InstId> {
        self.f.def(reg).filter(|&def| self.writes_fpr(def))
    }

    /// Whether it can take an operand from `fpr` at no cost.
    pub fn welcomes_fpr(&self, id: InstId) -> bool {
        self.welcomes_fpr_at(id, 0)
    }

    fn welcomes_fpr_at(&self, id: InstId, depth: u32) -> bool {
        let [result, source] = self.f[id].regs().map(|reg| self.f.ty(reg).bits());
        match self.f[id].opcode {
            Sitofp | Uitofp => result == source,
            _ => self.reads_fpr_at(id, depth) || self.writes_fpr(id),
        }
    }

    /// Whether it is a phi whose result goes on to something that reads `fpr`.
    pub fn leads_to_fpr(&self, id: InstId, depth: u32) -> bool {
        let onwards =
            |user| self.reads_fpr_at(user, depth + 1) || self.leads_to_fpr(user, depth + 1);
        self.f[id].has(Traits::PHI)
            && depth <= PHI_DEPTH
            && self.f.users(self.f[id].result()).take_while(|_| self.spend()).any(onwards)
    }

    #[inline]
    fn reads_fpr_at(&self, id: InstId, depth: u32) -> bool {
        match self.f[id].opcode {
            Fptosi | Fptoui | FptosiSat | FptouiSat | Fcmp | Lround | Llround => true,
            Clmul | Pmull | Sli | Sri => true,
            Bitcast if self.f.release.bitcasts_keep_their_bank() => self.all_welcome_fpr(id, depth),
            _ => is_rounding(&self.f[id]) || self.is_all_in_fpr(id, depth),
        }
    }

    #[inline(never)]
    fn all_welcome_fpr(&self, cast: InstId, depth: u32) -> bool {
        let mut users = self.f.users(self.f[cast].result());
        users
            .all(|user| depth < CAST_DEPTH && self.spend() && self.welcomes_fpr_at(user, depth + 1))
    }

    #[inline]
    fn writes_fpr_at(&self, id: InstId, depth: u32) -> bool {
        match self.f[id].opcode {
            Sitofp | Uitofp | ExtractVectorElt | InsertVectorElt => true,
            BuildVector | BuildVectorTrunc | Dup | Saddlp | Uaddlp | Sli | Sri => true,
            IntrinsicWSideEffects => own_intrinsic(&self.f[id]).starts_with("neon.ld"),
            _ => self.is_all_in_fpr(id, depth),
        }
    }

    #[inline]
    fn is_all_in_fpr(&self, id: InstId, depth: u32) -> bool {
        let inst = &self.f[id];
        match inst.opcode {
            Intrinsic => self.is_intrinsic_in_fpr(inst),
            FptruncOdd => self.f.release.has_more_scalars_in_fpr(),
            _ if inst.opcode == Copy || inst.has(Traits::PHI | Traits::HINT) => {
                self.passes_on_in_fpr(inst, depth)
            }
            opcode => is_float_operation(opcode),
        }
    }

    #[cold]
    fn is_intrinsic_in_fpr(&self, inst: &Inst) -> bool {
        let (name, summed) = (own_intrinsic(inst), self.f.ty(inst.reg(2)));
        let is_wide_sum = summed.element_bits() >= 16 && summed.lanes() >= 4;
        let is_among =
            |names: &str| !name.is_empty() && names.split_ascii_whitespace().any(|it| it == name);
        name == "neon.saddlv" && is_wide_sum
            || is_among(ALL_IN_FPR)
            || self.f.release.has_more_scalars_in_fpr() && is_among(MORE_IN_FPR)
    }

    #[inline(never)]
    fn passes_on_in_fpr(&self, inst: &Inst, depth: u32) -> bool {
        let mut defs = inst.sources().take_while(|_| self.spend()).flat_map(|it| self.f.def(it));
        match self.target.of(self.f, inst.result()) {
            Some(bank) => bank == FPR,
            None if inst.has(Traits::PHI) && depth <= PHI_DEPTH => {
                defs.any(|def| self.writes_fpr_at(def, depth + 1))
            }
            None => false,
        }
    }

    fn spend(&self) -> bool {
        self.fuel.replace(self.fuel.get().saturating_sub(1)) > 0
    }
}
