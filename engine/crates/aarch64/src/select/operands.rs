//! What an arithmetic instruction can take in as its last operand: a constant, a shift, an extension.

use gisel_mir::analysis::Values;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Opcode::*, Reg, Traits};
use gisel_passes::select::{Piece, Pieces, Probe};
use smallvec::smallvec;

use super::cases::copies::resized;
use super::emit::{all_users, constant, gpr, has_one_use};

/// Twelve bits, and a shift of 0 or 12.
pub fn arithmetic_immediate(f: &Probe, reg: Reg, _: u32) -> Option<Pieces> {
    twelve_bits(constant(f, reg)?)
}

/// The same of its negation, for the opposite instruction. Zero would give the opposite carry.
pub fn negated_immediate(f: &Probe, reg: Reg, _: u32) -> Option<Pieces> {
    twelve_bits(constant(f, reg).filter(|&value| value != 0)?.checked_neg()?)
}

fn twelve_bits(value: i64) -> Option<Pieces> {
    let shift = [0, 12].into_iter().find(|shift| value & !(0xfff << shift) == 0)?;
    Some(smallvec![(value >> shift).into(), Piece::from(shift)])
}

pub fn shifted(f: &Probe, reg: Reg, _: u32) -> Option<Pieces> {
    f.def_inst(reg).filter(|shift| shift.opcode != Rotr)?;
    shifted_or_rotated(f, reg, 0)
}

pub fn shifted_or_rotated(f: &Probe, reg: Reg, _: u32) -> Option<Pieces> {
    let shift = f.def_inst(reg).filter(|shift| is_worth_folding(f, shift))?;
    let kind = [Shl, Lshr, Ashr, Rotr].iter().position(|&it| it == shift.opcode)? as i64;
    let amount = constant(f, shift.reg(2))? & i64::from(f.ty(reg).bits() - 1);
    Some(smallvec![shift.reg(1).into(), (kind << 6 | amount).into()])
}

/// A W register, how it is extended, and a shift of up to 4 after that.
pub fn extended(f: &Probe, reg: Reg, _: u32) -> Option<Pieces> {
    let outer = &f[f.origin_def(reg).filter(|&def| is_worth_folding(f, &f[def]))?];
    let (inner, shift) = match outer.opcode {
        Shl => (&f[f.origin_def(outer.reg(1))?], constant(f, outer.reg(2))?),
        _ => (outer, 0),
    };
    let extension = Extension::of(f, inner).filter(|_| (0..=4).contains(&shift))?;
    let is_free = extension.is_word(false) && clears_high_half(f, extension.source);
    if is_free && outer.opcode != Shl {
        return None;
    }
    let kind = i64::from(extension.is_signed) << 2 | i64::from(extension.bits.ilog2() - 3);
    Some(smallvec![word(f, extension.source, outer.result()), (kind << 3 | shift).into()])
}

/// An instruction that keeps the low 8, 16 or 32 bits of a register.
#[derive(Clone, Copy)]
pub struct Extension {
    pub source: Reg,
    pub bits: u32,
    pub is_signed: bool,
}

impl Extension {
    pub fn of(f: &Function, inst: &Inst) -> Option<Self> {
        let source = inst.reg(1);
        let bits = match inst.opcode {
            Sext | Zext | Anyext => f.ty(source).bits(),
            SextInreg => u32::try_from(inst.imm(2)?).ok()?,
            And => {
                let mask = constant(f, inst.reg(2)).filter(|&it| it & it.wrapping_add(1) == 0)?;
                mask.trailing_ones()
            }
            _ => return None,
        };
        let is_signed = matches!(inst.opcode, Sext | SextInreg);
        matches!(bits, 8 | 16 | 32).then_some(Self { source, bits, is_signed })
    }

    fn is_word(self, is_signed: bool) -> bool {
        self.bits == 32 && self.is_signed == is_signed
    }
}

/// Whether `reg` is sure to come from an instruction that writes a W register.
fn clears_high_half(f: &Function, reg: Reg) -> bool {
    let is_real = |def: &Inst| !matches!(def.opcode, Copy | Bitcast | Trunc | Phi);
    f.ty(reg).bits() == 32 && f.def_inst(reg).is_some_and(is_real)
}

/// `reg` as a W register, for the instruction that defines `user`.
pub fn word(f: &Function, reg: Reg, user: Reg) -> Piece {
    let narrowed = |e: &mut Editor, reg| resized(e, reg, gpr(32));
    match f.def(user).filter(|_| f.ty(reg).bits() != 32) {
        Some(before) => Piece::Made { make: narrowed, from: reg, before },
        None => reg.into(),
    }
}

/// A value with other uses is computed anyway, so folding it only pays where they all fold it.
pub fn is_worth_folding(f: &Function, inst: &Inst) -> bool {
    let touches_memory = |user: &Inst| user.has(Traits::LOADS | Traits::STORES);
    has_one_use(f, inst.result())
        || f.attributes.optimize_for_size()
        || all_users(f, inst.result(), touches_memory)
}

/// The register whose upper 64 bits `reg` is.
pub fn high_half(f: &Probe, mut reg: Reg, _: u32) -> Option<Pieces> {
    while let Some(cast) = f.origin_with(Bitcast, reg).filter(|_| !f.config.subtarget.big_endian) {
        // Bounded, since a cast can be its own source.
        reg = Some(f[cast].reg(1)).filter(|&source| f.def(source) < Some(cast))?;
    }
    let (reg, def) = (f.origin(reg), &f[f.origin_def(reg)?]);
    let whole = match def.opcode {
        UnmergeValues if def.result_count() == 2 && def.reg(1) == reg => def.reg(2),
        ExtractVectorElt if constant(f, def.reg(2)) == Some(1) => def.reg(1),
        ExtractSubvector if def.imm(2) == Some(f.ty(reg).lanes().into()) => def.reg(1),
        _ => return None,
    };
    (f.ty(whole).bits() == 128 && f.ty(reg).bits() == 64).then(|| smallvec![whole.into()])
}

pub fn clear_from(f: &Probe, reg: Reg, bit: u32) -> Option<Pieces> {
    let known = Values::new(f, f.config.subtarget.opt_level).known_bits(reg);
    (known.zero.leading_ones() + bit >= f.ty(reg).bits()).then(|| smallvec![reg.into()])
}

pub fn sign_from(f: &Probe, reg: Reg, bit: u32) -> Option<Pieces> {
    let sign_bits = Values::new(f, f.config.subtarget.opt_level).sign_bits(reg);
    (sign_bits + bit > f.ty(reg).bits()).then(|| smallvec![reg.into()])
}

pub fn all_zeros(f: &Probe, reg: Reg, _: u32) -> Option<Pieces> {
    f.splat_bits(reg, false).filter(|it| it.is_zero()).map(|_| Pieces::new())
}

pub fn all_ones(f: &Probe, reg: Reg, _: u32) -> Option<Pieces> {
    f.splat_bits(reg, false).filter(|it| it.is_all_ones()).map(|_| Pieces::new())
}

/// The amount in every lane, if a lane of this size can be shifted left by it.
pub fn left_shift_amount(f: &Probe, reg: Reg, bits: u32) -> Option<Pieces> {
    let repeated = || f.constant(f.def_inst(reg).filter(|def| def.opcode == Dup)?.reg(1));
    let amount = repeated().or_else(|| f.splat(reg))?.to_i64()?;
    (0..bits.into()).contains(&amount).then(|| smallvec![amount.into()])
}
