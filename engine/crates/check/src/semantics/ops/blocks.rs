//! Copying and filling memory.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Access, MemOperand};

use crate::semantics::event::EventKind;
use crate::semantics::machine::Machine;
use crate::semantics::memory::{Contents, Pointer};
use crate::semantics::term::Term;
use crate::semantics::value::Lane;

/// No more than these are followed byte by byte. The interpreter goes further.
const SYMBOLIC_BYTES: u64 = 512;
const CONCRETE_BYTES: u64 = 1 << 14;
/// Each copy that a read looks through may double its cost.
const COPY_DEPTH: usize = 8;

impl<'t> Machine<'t> {
    /// `accesses` are the instruction's memory operands. A call to the library has none.
    pub(super) fn block_operation(
        &mut self,
        opcode: Opcode,
        args: &[Lane<'t>],
        accesses: &[MemOperand],
    ) -> Option<()> {
        let (to, source, size) = match (opcode, args) {
            (Bzero, &[to, size]) => (to, Lane::defined(self.terms.int(8, 0)), size),
            (Memset, &[to, byte, size]) => (to, byte.map(|bits| bits.zext(8)), size),
            (_, &[to, from, size]) => (to, from, size),
            _ => return None,
        };
        let fills = matches!(opcode, Memset | Bzero);
        if !fills && self.memory.copy_depth() >= COPY_DEPTH {
            return None;
        }
        let described = |access| {
            let own = accesses.iter().find(|it| it.access.contains(access)).cloned();
            own.unwrap_or(MemOperand { access, ..MemOperand::default() })
        };
        let size = self.settle(vec![size])[0];
        self.undefined_if(size.poison, "the size is poison");
        let size = self.world.placed(size.bits.zext(64));
        if accesses.is_empty() || accesses.iter().any(MemOperand::is_volatile) {
            let operands =
                [("the address", to), ("the source", source), ("the size", Lane::defined(size))];
            let operands = operands.map(|(name, lane)| (name, vec![lane])).into();
            self.record(EventKind::Block { is_call: accesses.is_empty() }, operands, Vec::new());
        }

        let most = if self.world.has_choices() { SYMBOLIC_BYTES } else { CONCRETE_BYTES };
        let count = size.as_int().and_then(|it| it.to_u64()).filter(|&count| count <= most);
        let to = self.dereference(to, size, &described(Access::STORE));
        let from = (!fills).then(|| self.dereference(source, size, &described(Access::LOAD)));
        if let Some(from) = from.as_ref().filter(|_| opcode != Memmove) {
            self.undefined_if(self.partly_overlap(&to, from, size), "the two ranges overlap");
        }
        match (count, from) {
            (Some(0), _) => {}
            (Some(count), None) => self.write_bytes(&to, &[source].repeat(count as usize)),
            (Some(count), Some(from)) => {
                let bytes = self.read_bytes(&from, count as u32);
                self.write_bytes(&to, &bytes);
            }
            (None, None) => self.memory.write_block(&to, size, Contents::Repeated(source)),
            (None, Some(from)) => {
                let contents = Contents::Copied(from, self.memory.snapshot());
                self.memory.write_block(&to, size, contents);
            }
        }
        Some(())
    }

    fn partly_overlap(&self, a: &Pointer<'t>, b: &Pointer<'t>, size: Term<'t>) -> Term<'t> {
        let pairs = a.places.iter().flat_map(|a| b.places.iter().map(move |b| (a, b)));
        self.terms.any(pairs.filter_map(|(&(ours, a), &(theirs, b))| {
            let distance = self.world.distance(a, b)?;
            let is_near = distance.less(size, false) | (-distance).less(size, false);
            Some(ours & theirs & is_near & !distance.is_zero())
        }))
    }
}
