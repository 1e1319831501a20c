//! The addresses of symbols and of the function's own data, whole and in parts.

use gisel_mir::mir::{DataItem, Operand};

use super::{Decoded, Outputs, scalar};
use crate::semantics::event::EventKind;
use crate::semantics::machine::Machine;
use crate::semantics::term::{Op, Taint, Term};
use crate::semantics::value::Lane;
use crate::semantics::world::key_of;

const PAGE: i128 = 4096;

impl<'t> Machine<'t> {
    pub(super) fn address(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        match (decoded.inst.mnemonic(), decoded.inst.operands.get(1..)?) {
            ("ADR", [symbol, ..]) => scalar(self.relocated(symbol, "")?),
            ("LOADgot", [symbol, ..]) => scalar(self.relocated(symbol, "got")?),
            ("ADRP", [symbol, ..]) => scalar(self.page(symbol)?),
            ("MOVaddr" | "MOVaddrJT" | "MOVaddrCP" | "MOVaddrEXT", [high, low, ..]) => {
                let page = self.page(high)?;
                scalar(self.within_page(page, low)?)
            }
            ("ADDXri", [_, low, Operand::Imm(0), ..]) => {
                scalar(self.within_page(*decoded.regs.first()?, low)?)
            }
            ("JumpTableDest32", [_, _, _, table, ..]) => {
                let &[start, index] = &decoded.regs[..] else { return None };
                Some(vec![vec![self.table_entry(table, start, index)?], vec![self.choose(64)]])
            }
            _ => None,
        }
    }

    /// The address that an operand names, if its flags ask for this `part` of it.
    pub(super) fn relocated(&mut self, operand: &Operand, part: &str) -> Option<Term<'t>> {
        let flags = match operand {
            Operand::Symbol(symbol) => &symbol.target_flags,
            Operand::Data(data) => &data.target_flags,
            _ => return None,
        };
        let flags = flags.split(',').map(|it| it.trim().trim_start_matches("aarch64-"));
        // These say only how the linker comes by the address.
        let mut parts = flags.filter(|it| !matches!(*it, "" | "nc" | "dllimport" | "coffstub"));
        (parts.next().unwrap_or_default() == part && parts.next().is_none()).then_some(())?;
        match operand {
            Operand::Symbol(symbol) => Some(self.symbol_address(symbol, 64)),
            _ => self.data_address(operand),
        }
    }

    fn page(&mut self, operand: &Operand) -> Option<Term<'t>> {
        self.relocated(operand, "page").map(|address| address & address.like(-PAGE))
    }

    pub(super) fn page_offset(&mut self, operand: &Operand) -> Option<Term<'t>> {
        Some(self.relocated(operand, "pageoff")?.zext(PAGE.ilog2()))
    }

    /// `page` plus the low bits of the operand's address.
    pub(super) fn within_page(&mut self, page: Term<'t>, operand: &Operand) -> Option<Term<'t>> {
        let address = self.relocated(operand, "pageoff")?;
        let is_own_page = page == address & address.like(-PAGE);
        Some(if is_own_page { address } else { page + address.zext(PAGE.ilog2()) })
    }

    pub(super) fn address_halfword(&mut self, operand: &Operand) -> Option<Term<'t>> {
        let mut parts = ["g0", "g1", "g2", "g3"].into_iter().zip(0..);
        parts.find_map(|(part, index)| Some(self.relocated(operand, part)?.extract(16 * index, 16)))
    }

    /// `a + b`, which points into the object that one of them does.
    pub(super) fn add_to_address(&mut self, a: Term<'t>, b: Term<'t>) -> Term<'t> {
        match (a.has(Taint::PLACE), b.has(Taint::PLACE)) {
            (false, true) => self.world.offset_pointer(b, a),
            (true, false) => self.world.offset_pointer(a, b),
            _ => a + b,
        }
    }

    /// Where a jump table leads. All that is known is that it depends on these alone.
    pub(in crate::semantics) fn table_entry(
        &mut self,
        table: &Operand,
        start: Term<'t>,
        index: Term<'t>,
    ) -> Option<Term<'t>> {
        let Operand::Data(data) = table else { return None };
        let DataItem::JumpTable(number) = data.item else { return None };
        let blocks = self.function.data.jump_tables.get(number as usize)?;
        Some(self.terms.apply(Op::Opaque(key_of(blocks)), &[start, index], 64))
    }

    /// A branch to an address is an event, whose operand is that address.
    pub(in crate::semantics) fn jump_to(&mut self, target: Lane<'t>) {
        let target = self.settle(vec![target]);
        self.undefined_if(target[0].poison, "it branches to poison");
        let kind = EventKind::Opaque("BR".into());
        self.record(kind, vec![("the address", target)], Vec::new());
    }
}
