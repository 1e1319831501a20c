//! Registers as wholes and parts: subregisters, tuples, and the bits beyond a narrow type.

use gisel_mir::aarch64::{FPR, GPR};
use gisel_mir::mir::{Constraint, Function, Inst, Opcode, Operand, Reg, Traits, Ty};

use super::{Decoded, Outputs, scalar};
use crate::semantics::machine::Machine;
use crate::semantics::registers::Physical;
use crate::semantics::term::{Op, Term};
use crate::semantics::value::{Lane, Value, low_part, recut, total_bits};

/// No more copies than this are looked through.
const COPIES: usize = 8;

/// A register's type, or for one that has only a class, a scalar that fills it.
pub fn type_of(function: &Function, reg: Reg) -> Ty {
    match (function.ty(reg), function.reg(reg).class()) {
        (ty, Some(class)) if !ty.is_some() => Ty::scalar(class.bits()),
        (ty, _) => ty,
    }
}

/// Whether the widest register that holds the value of `reg` is sure to be zero above it.
///
/// An instruction clears what it does not write. Of generic code, only a narrow load into a
/// general register promises that, since the selector leaves out the extension after one.
pub fn clears_the_rest(function: &Function, mut reg: Reg) -> bool {
    let bank = |reg| function.reg(reg).constraint.and_then(Constraint::bank);
    for _ in 0..COPIES {
        let Some(def) = function.def(reg).map(|id| &function[id]) else { return false };
        let bits = type_of(function, reg).bits();
        match (def.opcode, def.operands.get(1)) {
            (Opcode::Copy, Some(&Operand::Reg(source, state))) => {
                let is_whole = state.sub_register == 0 && type_of(function, source).bits() <= bits;
                if !is_whole || !function.is_virtual(source) || bank(source) != bank(reg) {
                    return false;
                }
                reg = source;
            }
            (Opcode::Load, _) => {
                let is_exact = def.memory.first().is_some_and(|it| it.ty.bits() == bits);
                return bank(reg) == Some(GPR) && bits < 32 && is_exact;
            }
            (Opcode::Target, _) if def.has(Traits::PHI) || is_only_a_name(def.mnemonic()) => break,
            (Opcode::Target, _) => {
                let is_full = function.reg(reg).class().is_some_and(|class| class.bits() == bits);
                let loaded = super::memory::zero_extended_bits(def.mnemonic());
                return is_full || loaded.is_some_and(|loaded| loaded <= bits);
            }
            _ => break,
        }
    }
    false
}

/// Whether this `INSERT_SUBREG` puts an instruction's scalar into an undefined vector. That needs
/// no code, and some of LLVM's patterns count on the zeros that are then there.
fn is_likely_to_clear(function: &Function, insertion: &Inst) -> bool {
    let [whole, old, part] = insertion.regs();
    let is_vector = function.reg(whole).constraint.and_then(Constraint::bank) == Some(FPR);
    let is_undefined =
        function.def(old).is_some_and(|id| function[id].mnemonic() == "IMPLICIT_DEF");
    is_vector && is_undefined && clears_the_rest(function, part)
}

/// Whether it only says where values lie, and becomes no instruction or a copy.
fn is_only_a_name(mnemonic: &str) -> bool {
    matches!(mnemonic, "IMPLICIT_DEF" | "REG_SEQUENCE") || mnemonic.contains("SUBREG")
}

/// Where a subregister starts in a register of this class, and how wide it is.
fn extent(name: &str, class: &str) -> Option<(u32, u32)> {
    let (kind, digit) = name.split_at(name.trim_end_matches(['0', '1', '2', '3']).len());
    let index: u32 = digit.parse().unwrap_or(0);
    Some(match (name, kind) {
        ("sub_32" | "sube32" | "ssub", _) => (0, 32),
        ("bsub", _) => (0, 8),
        ("hsub", _) => (0, 16),
        ("sube64", _) => (0, 64),
        ("subo32", _) => (32, 32),
        ("subo64", _) => (64, 64),
        (_, "dsub") if class.starts_with("qq") => (128 * index, 64),
        (_, "dsub") => (64 * index, 64),
        (_, "qsub") => (128 * index, 128),
        _ => return None,
    })
}

impl<'t> Machine<'t> {
    pub(super) fn register_bits(&self, reg: Reg) -> Option<u32> {
        let class = self.function.reg(reg).class().map(|class| class.bits());
        let own = Some(self.function.ty(reg).bits()).filter(|&bits| bits > 0);
        class.or(own).or_else(|| Some(Physical::of(self.function, reg)?.bits))
    }

    fn extent_in(&self, reg: Reg, name: &str) -> Option<(u32, u32)> {
        extent(name, self.function.reg(reg).class().map_or("", |class| class.name()))
    }

    /// The subregister of this name, where `reg` has this value.
    pub(in crate::semantics) fn subregister(
        &mut self,
        reg: Reg,
        name: &str,
        value: Value<'t>,
    ) -> Option<Value<'t>> {
        let (offset, width) = self.extent_in(reg, name)?;
        let low = self.widened(reg, value, offset + width)?;
        if offset == 0 { Some(low) } else { recut(&low, offset, 1, width) }
    }

    /// The low `bits` of the register in which `reg` has this value.
    pub fn widened(&mut self, reg: Reg, mut value: Value<'t>, bits: u32) -> Option<Value<'t>> {
        if let Some(missing @ 1..) = bits.checked_sub(total_bits(&value)) {
            value.push(Lane::defined(match clears_the_rest(self.function, reg) {
                true => self.terms.int(missing, 0),
                false => self.rest_of(reg, total_bits(&value), missing),
            }));
        }
        low_part(&value, bits)
    }

    pub(super) fn register_parts(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (inst, &width) = (decoded.inst, decoded.widths.first()?);
        is_only_a_name(inst.mnemonic()).then_some(())?;
        let names = inst.operands.iter().filter_map(|operand| match operand {
            Operand::Verbatim(text) => text.strip_prefix("%subreg."),
            _ => None,
        });
        let extents = names.map(|name| self.extent_in(inst.result(), name));
        let extents: Vec<_> = extents.collect::<Option<_>>()?;
        match (inst.mnemonic(), &decoded.regs[..], &extents[..]) {
            ("IMPLICIT_DEF", [], []) => scalar(self.undef(width)),
            ("INSERT_SUBREG", &[whole, part], &[extent]) => {
                let inserted = insert(whole, self.any_extend(part, extent.1), extent)?;
                if extent.0 > 0 || !is_likely_to_clear(self.function, inst) {
                    return scalar(inserted);
                }
                let is_undefined = self.choose(1);
                self.doubt_if(
                    is_undefined,
                    "it counts on zeros that an instruction leaves where INSERT_SUBREG says undef",
                );
                scalar(is_undefined.pick(inserted, part.zext(width)))
            }
            ("EXTRACT_SUBREG", &[whole], &[(offset, bits)]) => scalar(whole.extract(offset, bits)),
            // It does not clear the rest, but takes it as the source's instruction left it.
            ("SUBREG_TO_REG", &[part], &[(0, bits)]) if part.width() <= bits => {
                let (source, state) = inst.operands.iter().find_map(|operand| match *operand {
                    Operand::Reg(reg, state) if !state.is_def() => Some((reg, state)),
                    _ => None,
                })?;
                let is_zero_register = self.function.physical_name(source) == Some("wzr");
                let is_clear = state.sub_register == 0 && clears_the_rest(self.function, source);
                match is_clear || is_zero_register {
                    true => scalar(part.zext(width)),
                    false => scalar(self.any_extend(part, width)),
                }
            }
            ("REG_SEQUENCE", parts, _) if parts.len() == extents.len() => {
                let mut parts = parts.iter().zip(extents);
                let put = |whole, (&part, extent)| insert(whole, part, extent);
                scalar(parts.try_fold(self.undef(width), put)?)
            }
            _ => None,
        }
    }
}

/// `whole` with `part` for the `width` bits from `offset` up.
pub fn insert<'t>(
    whole: Term<'t>,
    part: Term<'t>,
    (offset, width): (u32, u32),
) -> Option<Term<'t>> {
    let above = whole.width().checked_sub(offset + width).filter(|_| part.width() == width)?;
    let mut joined = if offset == 0 { part } else { slice(whole, 0, offset).concat(part) };
    if above > 0 {
        joined = joined.concat(slice(whole, offset + width, above));
    }
    Some(joined)
}

/// Like [`Term::extract`], but it keeps the parts apart, so that each can be found again.
fn slice(whole: Term<'_>, offset: u32, width: u32) -> Term<'_> {
    let &[low, high] = &whole.args()[..] else { return whole.extract(offset, width) };
    let is_astride = offset < low.width() && low.width() < offset + width;
    match whole.op() == Op::Concat && width < whole.width() {
        true if is_astride => {
            let below = low.width() - offset;
            slice(low, offset, below).concat(slice(high, 0, width - below))
        }
        true if offset < low.width() => slice(low, offset, width),
        true => slice(high, offset - low.width(), width),
        false => whole.extract(offset, width),
    }
}
