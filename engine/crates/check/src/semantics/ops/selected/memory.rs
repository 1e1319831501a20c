//! Loads and stores of one register or two, in each addressing mode.

use gisel_mir::mir::{Access, AtomicOrdering, MemOperand, Opcode, Ty};

use super::names::letter_bits;
use super::{Decoded, Outputs};
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;
use crate::semantics::value::Lane;

/// What the name of a load or a store says.
struct Transfer {
    access: Access,
    bits: u32,
    is_signed: bool,
    is_pair: bool,
    /// The most that it promises of its order among threads.
    strength: AtomicOrdering,
}

impl Transfer {
    /// `head` is the name without its addressing mode.
    fn named(head: &str) -> Option<Self> {
        use AtomicOrdering::*;
        const KINDS: [(&str, AtomicOrdering); 11] = [
            ("LDAPUR", Acquire),
            ("LDAPR", Acquire),
            ("LDAR", SeqCst),
            ("STLUR", SeqCst),
            ("STLR", SeqCst),
            ("LDUR", Monotonic),
            ("STUR", Monotonic),
            ("LDR", Monotonic),
            ("STR", Monotonic),
            ("LDP", Monotonic),
            ("STP", Monotonic),
        ];
        let (kind, strength) = KINDS.into_iter().find(|it| head.starts_with(it.0))?;
        let (bits, is_signed) = match &head[kind.len()..] {
            "" if kind == "LDAPUR" => (32, false),
            "BB" => (8, false),
            "HH" => (16, false),
            "SBW" | "SBX" => (8, true),
            "SHW" | "SHX" => (16, true),
            "SW" => (32, true),
            size => (letter_bits(size.parse().ok()?)?, false),
        };
        let access = if kind.starts_with("LD") { Access::LOAD } else { Access::STORE };
        Some(Self { access, bits, is_signed, is_pair: kind.ends_with('P'), strength })
    }
}

/// How many bits a load of this name reads, if it fills the rest with zeros.
pub fn zero_extended_bits(mnemonic: &str) -> Option<u32> {
    let (head, form) =
        mnemonic.split_at(mnemonic.find(char::is_lowercase).unwrap_or(mnemonic.len()));
    let is_plain = |it: &Transfer| it.access == Access::LOAD && !it.is_signed;
    Transfer::named(head).filter(is_plain).filter(|_| !form.starts_with('p')).map(|it| it.bits)
}

/// The access that an instruction makes. Its memory operand says what is known of the memory, but
/// the size, the direction and the most that it orders are the instruction's own.
pub fn described(
    stated: &[MemOperand],
    access: Access,
    bits: u32,
    strength: AtomicOrdering,
) -> MemOperand {
    use AtomicOrdering::*;
    let mut memory = stated.first().cloned().unwrap_or_default();
    let provides =
        |wanted: AtomicOrdering| wanted <= strength && (wanted, strength) != (Acquire, Release);
    if !memory.merged_ordering().map_or(strength == Monotonic, provides) {
        (memory.ordering, memory.failure_ordering) = (Some(strength), None);
    }
    let access = memory.access.difference(Access::LOAD | Access::STORE) | access;
    MemOperand { access, ty: Ty::scalar(bits), range: None, ..memory }
}

impl<'t> Machine<'t> {
    pub(super) fn load_or_store(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let Transfer { access, bits, is_signed, is_pair, strength } =
            Transfer::named(decoded.head)?;
        // GlobalISel does not select for a big-endian target.
        (!self.world.big_endian).then_some(())?;
        let count = if is_pair { 2 } else { 1 };
        let stored_count = if access == Access::STORE { count as usize } else { 0 };
        let (stored, operands) = decoded.regs.split_at_checked(stored_count)?;
        let (address, written_back) = self.addressed(decoded, operands, bits / 8, is_pair)?;
        let memory = described(&decoded.inst.memory, access, count * bits, strength);
        let mut results = Vec::from_iter(written_back);
        if access == Access::STORE {
            let parts: Vec<_> = stored.iter().map(|value| value.zext(bits)).collect();
            self.store_bits(Term::join(&parts)?, address, &memory)?;
        } else {
            let (loaded, &width) = (self.load_bits(address, &memory)?, decoded.widths.last()?);
            let part = |index| loaded.extract(index * bits, bits).extend(width, is_signed);
            results.extend((0..count).map(part));
        }
        Some(results.into_iter().map(|result| vec![result]).collect())
    }

    pub(super) fn load_bits(&mut self, address: Term<'t>, memory: &MemOperand) -> Option<Term<'t>> {
        let value = self.load(Opcode::Load, Lane::defined(address), memory, memory.ty)?;
        self.bits_of(&value)
    }

    pub(super) fn store_bits(
        &mut self,
        bits: Term<'t>,
        address: Term<'t>,
        memory: &MemOperand,
    ) -> Option<()> {
        self.store(&[Lane::defined(bits)], Lane::defined(address), memory)
    }

    /// The address of the access, and what is written back to its base.
    fn addressed(
        &mut self,
        decoded: &Decoded<'_, 't>,
        operands: &[Term<'t>],
        bytes: u32,
        is_pair: bool,
    ) -> Option<(Term<'t>, Option<Term<'t>>)> {
        let symbol = decoded.inst.operands.iter().rev().find(|it| !it.is_implicit());
        let size = i64::from(bytes);
        let address = match (decoded.form, operands, &decoded.imms[..]) {
            ("", &[base], []) => base,
            ("l", [], []) => self.relocated(symbol?, "")?,
            ("ui", &[base], &[index]) => {
                base + base.like((size * self.encoded(index, 0..4096)).into())
            }
            ("ui", &[page], []) => {
                let low_bits = self.page_offset(symbol?)? & self.terms.int(12, (size - 1).into());
                self.undefined_if(!low_bits.is_zero(), "its symbol may not be aligned to its size");
                self.within_page(page, symbol?)?
            }
            ("roW" | "roX", &[base, index], &[is_signed, is_scaled]) => {
                let amount = self.encoded(is_scaled, 0..2) * i64::from(bytes.ilog2());
                let index = index.extend(64, self.encoded(is_signed, 0..2) == 1);
                self.add_to_address(base, index << base.like(amount.into()))
            }
            (form @ ("i" | "pre" | "post"), &[base], &[offset]) => {
                let offset = match is_pair {
                    true => size * self.encoded(offset, -64..64),
                    false => self.encoded(offset, -256..256),
                };
                let moved = base + base.like(offset.into());
                let address = if form == "post" { base } else { moved };
                return Some((address, Some(moved).filter(|_| form != "i")));
            }
            _ => return None,
        };
        Some((address, None))
    }
}
