//! Volatile and atomic accesses, and fences. Each is an event.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::ty::S8;
use gisel_mir::mir::{Access, AtomicOrdering, MemOperand, Ty};

use super::{Operation, Results};
use crate::semantics::Reading;
use crate::semantics::event::{EventKind, Ordered, Synchrony};
use crate::semantics::machine::{Machine, Side};
use crate::semantics::memory::Pointer;
use crate::semantics::term::Taint;
use crate::semantics::value::{Lane, Value};

/// An access that is under way, with the ordering that it is run with.
pub(super) struct Pending {
    access: Ordered,
    effective: Option<Synchrony>,
}

impl<'t> Machine<'t> {
    /// `None` if the access is no event.
    pub(super) fn begin_ordered(
        &mut self,
        memory: &MemOperand,
        bytes: u32,
        [loads, stores]: [bool; 2],
    ) -> Option<Pending> {
        let synchrony = Synchrony::of(memory);
        let own = synchrony.as_ref().filter(|_| !self.is_strengthened(memory));
        let effective = own.map(|own| self.effective(own));
        let access = Ordered {
            loads,
            stores,
            bytes,
            is_volatile: memory.is_volatile(),
            may_be_split: !memory.is_atomic() && !is_one_instruction(memory),
            synchrony,
            bytes_before: self.ordered_bytes,
        };
        (access.is_volatile || effective.is_some()).then_some(Pending { access, effective })
    }

    /// Whether this load or store of the new code can only be one that was plain, since the old
    /// code has no atomic operation left. It is then run as a plain one.
    pub(super) fn is_strengthened(&self, memory: &MemOperand) -> bool {
        let is_exchange = memory.access.contains(Access::LOAD | Access::STORE);
        let is_past_the_last = self.atomics >= self.world.old_orderings.borrow().len();
        self.side == Side::New && memory.is_atomic() && !is_exchange && is_past_the_last
    }

    /// A device or another thread may have changed what a volatile or atomic load finds.
    pub(super) fn as_seen_by(&mut self, load: Option<&Pending>, bytes: Value<'t>) -> Value<'t> {
        let changed = |byte: Lane<'t>| {
            self.ordered_bytes += 1;
            let name = format!("change to volatile or atomic byte {}", self.ordered_bytes);
            byte.changed_by(
                self.world.named(&name, S8, Reading::Integer, Taint::LATE | Taint::MEMORY)[0].bits,
            )
        };
        if load.is_some() { bytes.into_iter().map(changed).collect() } else { bytes }
    }

    pub(super) fn end_ordered(
        &mut self,
        pending: Option<Pending>,
        pointer: &Pointer<'t>,
        stored: Option<&Value<'t>>,
    ) {
        let Some(Pending { access, effective }) = pending else { return };
        let address = ("the address", vec![Lane::defined(pointer.address)]);
        let stored = stored.map(|bytes| ("the value", bytes.clone()));
        self.record(
            EventKind::Access(access),
            [address].into_iter().chain(stored).collect(),
            Vec::new(),
        );
        effective.inspect(|effective| self.synchronize(effective));
    }

    pub(super) fn fence(&mut self, operation: &Operation<'t>) -> Option<()> {
        // LLVM's numbers for orderings and for scopes.
        let ordering = match operation.inst.imm(0)? {
            4 => AtomicOrdering::Acquire,
            5 => AtomicOrdering::Release,
            6 => AtomicOrdering::AcqRel,
            7 => AtomicOrdering::SeqCst,
            _ => return None,
        };
        let scope = match operation.inst.imm(1)? {
            0 => "syncscope(\"singlethread\")",
            1 => "",
            _ => return None,
        };
        self.pass_fence(Synchrony { ordering, on_failure: None, scope: scope.into() });
        Some(())
    }

    pub(super) fn pass_fence(&mut self, own: Synchrony) {
        let effective = self.effective(&own);
        self.record(EventKind::Fence(own), Vec::new(), Vec::new());
        self.synchronize(&effective);
    }

    pub(super) fn exchange(
        &mut self,
        operation: &Operation<'t>,
        memory: &MemOperand,
    ) -> Results<'t> {
        let (ty, width) = (*operation.types.first()?, memory.ty.bits());
        if ty.bits() < width
            || operation.args.iter().any(|arg| arg.len() != 1)
            || !matches!(width, 8 | 16 | 32 | 64 | 128)
        {
            return None;
        }
        let (&pointer, operands) = (operation.args.first()?.first()?, &operation.args[1..]);
        let operands: Vec<_> =
            operands.iter().map(|arg| arg[0].map(|bits| bits.zext(width))).collect();
        let combine = combined_by(operation.opcode)?;

        let pointer = self.dereference(pointer, self.terms.int(64, (width / 8).into()), memory);
        let ordered = self.begin_ordered(memory, width / 8, [true, true]);
        let bytes = self.read_bytes(&pointer, width / 8);
        let bytes = self.as_seen_by(ordered.as_ref(), bytes);
        let old = self.decode(&bytes, Ty::scalar(width), memory)?[0];
        let mut results = vec![vec![old.map(|bits| self.any_extend(bits, ty.bits()))]];
        let new = match (combine, &operands[..]) {
            (Icmp, &[expected, new]) => {
                let equal = Lane::made_from(old.bits.equals(expected.bits), [old, expected]);
                let flag = operation.types.get(1).map(|ty| equal.map(|bits| bits.zext(ty.bits())));
                results.extend(flag.map(|flag| vec![flag]));
                Lane::pick(equal.bits, new, old).poisoned_if(equal.poison)
            }
            (Copy, &[new]) => new,
            (opcode, &[operand]) => {
                let narrow = Operation { types: vec![memory.ty], args: Vec::new(), ..*operation };
                let new = self.one_lane(&narrow, opcode, &[old, operand])?.pop()?;
                new.map(|bits| if operation.opcode == AtomicrmwNand { !bits } else { bits })
            }
            _ => return None,
        };
        let bytes = self.encode(&[new], Ty::scalar(width))?;
        self.end_ordered(ordered, &pointer, Some(&bytes));
        self.write_bytes(&pointer, &bytes);
        Some(results)
    }
}

/// The opcode that makes the new value from the old one and the operands.
fn combined_by(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        AtomicCmpxchg | AtomicCmpxchgWithSuccess => Icmp,
        AtomicrmwXchg => Copy,
        AtomicrmwNand => And,
        AtomicrmwMax => Smax,
        AtomicrmwMin => Smin,
        AtomicrmwFmax => Fmaxnum,
        AtomicrmwFmin => Fminnum,
        AtomicrmwUsubSat => Usubsat,
        _ => Opcode::named(&opcode.name().replace("ATOMICRMW_", ""))?,
    })
}

/// Whether the access is legal on every AArch64, so that nothing calls for splitting it.
fn is_one_instruction(memory: &MemOperand) -> bool {
    let ty = memory.ty;
    let is_register_sized = |bits| matches!(bits, 8 | 16 | 32 | 64);
    let is_legal =
        is_register_sized(ty.element_bits()) && (!ty.is_vector() || matches!(ty.bits(), 64 | 128));
    is_legal && memory.align() >= ty.bytes().into()
}
