//! Addresses, loads and stores.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{Access, AtomicOrdering, MemOperand, Operand, Ty};

use super::{Bfloats, Operation, Results};
use crate::semantics::machine::{MISALIGNED, Machine, OUT_OF_BOUNDS, Side, check_type};
use crate::semantics::memory::{Area, Atomicity, ObjectKind, Place, Pointer, Touch};
use crate::semantics::term::{Taint, Term};
use crate::semantics::value::{Lane, Value, recut, reshape, total_bits};

impl<'t> Machine<'t> {
    pub(super) fn access(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (opcode, inst, world) = (operation.opcode, operation.inst, self.world.clone());
        let (ty, memory) = (operation.types.first().copied(), inst.memory.first());
        let updated = |base: Lane<'t>, offset: Lane<'t>| {
            let moved =
                world.offset_pointer(base.bits, offset.bits.extend(base.bits.width(), true));
            let next = Lane::made_from(moved, [base, offset]);
            (if operation.imm() == Some(0) { base } else { next }, vec![next])
        };
        Some(match (opcode, &operation.args[..]) {
            (FrameIndex, _) => {
                let Operand::Stack(slot) = inst.operands.get(1)? else { return None };
                vec![vec![Lane::defined(self.stack_address(*slot)?.zext(ty?.bits()))]]
            }
            (GlobalValue, _) => {
                vec![vec![Lane::defined(self.symbol_address(inst.symbol(1)?, ty?.bits()))]]
            }
            (ConstantPool | JumpTable, _) => {
                vec![vec![Lane::defined(self.data_address(inst.operands.get(1)?)?)]]
            }
            (Load | Sextload | Zextload, [pointer]) => {
                vec![self.load(opcode, pointer[0], memory?, ty?)?]
            }
            (IndexedLoad | IndexedSextload | IndexedZextload, [base, offset]) => {
                let (pointer, next) = updated(base[0], offset[0]);
                vec![self.load(opcode, pointer, memory?, ty?)?, next]
            }
            (Store, [value, pointer]) => {
                self.store(value, pointer[0], memory?)?;
                Vec::new()
            }
            (Fpextload, [pointer]) => {
                let (memory, ty) = (memory?, ty?);
                let stored = self.load(Load, pointer[0], memory, memory.ty)?;
                vec![self.convert(operation, Fpext, stored, [memory.ty, ty])?]
            }
            (Fptruncstore, [value, pointer]) => {
                let types = [self.function.ty(inst.reg(0)), memory?.ty];
                let stored = self.convert(operation, Fptrunc, value.clone(), types)?;
                self.store(&stored, pointer[0], memory?)?;
                Vec::new()
            }
            (IndexedStore, [value, base, offset]) => {
                let (pointer, next) = updated(base[0], offset[0]);
                self.store(value, pointer, memory?)?;
                vec![next]
            }
            (Memcpy | MemcpyInline | Memmove | Memset | MemsetInline | Bzero, args) => {
                let opcode = if opcode == MemsetInline { Memset } else { opcode };
                self.block_operation(opcode, &args.concat(), &inst.memory)?;
                Vec::new()
            }
            (Fence, _) => {
                self.fence(operation)?;
                Vec::new()
            }
            _ if opcode.name().starts_with("G_ATOMIC") => self.exchange(operation, memory?)?,
            _ => return None,
        })
    }

    /// The conversion between floats that is part of an access.
    fn convert(
        &mut self,
        access: &Operation<'t>,
        opcode: Opcode,
        value: Value<'t>,
        [from, to]: [Ty; 2],
    ) -> Option<Value<'t>> {
        let bfloats = Bfloats { result: to.holds_bfloats(), args: [from.holds_bfloats(); 3] };
        self.by_lane(&Operation { opcode, types: vec![to], args: vec![value], bfloats, ..*access })?
            .pop()
    }

    /// Where `pointer` leads, as the start of an access to `size` bytes, which may be none.
    pub(super) fn dereference(
        &mut self,
        pointer: Lane<'t>,
        size: Term<'t>,
        memory: &MemOperand,
    ) -> Pointer<'t> {
        let (lane, happens) = (self.settle(vec![pointer])[0], !size.is_zero());
        let pointer = self.world.resolve(lane.bits.zext(64));
        let earlier_hazards = self.hazards.len();
        self.undefined_if(happens & lane.poison, "it dereferences poison");
        for &(guard, place) in &pointer.places {
            let is_misaligned = self.is_misaligned(place, memory);
            self.undefined_if(happens & guard & is_misaligned, MISALIGNED);
            self.check_place(happens & guard, place, size, memory);
            if place.area == Area::Anywhere {
                self.memory.expose(&[place.at]);
            }
            self.note_touch(guard, place, size, memory);
        }
        // What is said to be dereferenceable was so before any call.
        if self.side == Side::Old && memory.access.contains(Access::DEREFERENCEABLE) {
            self.hazards[earlier_hazards..].iter_mut().for_each(|hazard| hazard.time = 0);
        }
        pointer
    }

    fn is_misaligned(&self, place: Place<'t>, memory: &MemOperand) -> Term<'t> {
        let Some(bits @ 1..) = memory.base_align.checked_ilog2() else {
            return self.terms.truth(false);
        };
        let is_aligned_object =
            place.object().is_some_and(|id| self.world.object(id).align >= memory.base_align);
        let address = if is_aligned_object { place.at } else { self.world.flat_address(place) };
        let (base, offset) =
            address.distance_from(address.like(memory.offset.into())).split_offset();
        let low_bits = base.map_or(self.terms.int(bits, 0), |base| base.zext(bits));
        !low_bits.equals(self.terms.constant((-offset).trunc(bits)))
    }

    fn check_place(
        &mut self,
        when: Term<'t>,
        place: Place<'t>,
        size: Term<'t>,
        memory: &MemOperand,
    ) {
        let Some(id) = place.object() else {
            // The new code needs no such tests, since it may touch only what the old code does.
            if self.side == Side::Old {
                let may_be_null = memory.address_space != 0
                    || self.function.attributes.has("null_pointer_is_valid");
                let is_null = place.at.is_zero() & self.terms.truth(!may_be_null);
                self.undefined_if(when & is_null, "it dereferences null");
                self.undefined_if(when & (!place.at).less(size, false), "it wraps round memory");
            }
            return;
        };
        let object = self.world.object(id);
        if object.is_bounded {
            self.undefined_if(
                when & !self.world.is_in_bounds(place, needed_bytes(memory, size)),
                OUT_OF_BOUNDS,
            );
        }
        if object.may_be_null {
            self.undefined_if(
                when & self.world.address_of(id).is_zero(),
                "the weak global is absent",
            );
        }
        if self.dead_slots.contains(&id) {
            self.undefined_if(when, "the slot's lifetime has ended");
        }
        if let ObjectKind::Constant(known) = &object.kind {
            let is_store = self.terms.truth(memory.access.contains(Access::STORE));
            self.undefined_if(when & is_store, "it writes to a constant");
            let has_initializer = object.is_bounded;
            if has_initializer && (known.len() as u64 != object.size || known.contains(&None)) {
                self.doubt(format!(
                    "gisel does not read all of the initializer of {}",
                    object.name
                ));
            }
        }
    }

    fn note_touch(
        &mut self,
        when: Term<'t>,
        place: Place<'t>,
        size: Term<'t>,
        memory: &MemOperand,
    ) {
        let is_of_no_concern = self.world.is_in_frame(place.area)
            && !memory.access.contains(Access::INVARIANT)
            && !memory.is_atomic();
        let Some(inst) = self.current().filter(|_| self.world.has_choices() && !is_of_no_concern)
        else {
            return;
        };
        let (base, offset) = place.split();
        let bytes = size.as_int().and_then(|it| it.to_u64()).filter(|_| when.is_always());
        self.touches.push(Touch {
            needed: needed_bytes(memory, size),
            certain: (base, offset, bytes.unwrap_or(0)),
            inst,
            when,
            place,
            size,
            access: memory.access,
            atomicity: match memory.ordering {
                None => Atomicity::Plain,
                Some(AtomicOrdering::Unordered) => Atomicity::Unordered,
                Some(_) if self.is_strengthened(memory) => Atomicity::Strengthened,
                Some(_) => Atomicity::Ordered,
            },
            aliasing: memory.aliasing.clone(),
            calls: self.memory.calls,
            time: self.time,
            events: self.events.len(),
            found: Vec::new(),
        });
    }

    /// Reads through the pointer that was dereferenced last.
    pub(super) fn read_bytes(&mut self, pointer: &Pointer<'t>, count: u32) -> Value<'t> {
        let undef = self.undef(8 * count);
        let byte = |offset: u32| {
            let pointer = pointer.plus(self.terms.int(64, offset.into()));
            self.memory.read(&pointer, Lane::defined(undef.extract(8 * offset, 8)))
        };
        let bytes: Value = (0..count).map(byte).collect();
        let own = self.touches.iter_mut().rev().take(pointer.places.len());
        let is_own = |touch: &&mut Touch<'t>| pointer.places.iter().any(|it| it.1 == touch.place);
        own.filter(is_own)
            .filter(|it| it.found.is_empty())
            .take(1)
            .for_each(|it| it.found = bytes.clone());
        bytes
    }

    pub(super) fn write_bytes(&mut self, pointer: &Pointer<'t>, bytes: &[Lane<'t>]) {
        for (offset, &byte) in (0..).zip(bytes) {
            self.memory.write(&pointer.plus(self.terms.int(64, offset)), byte);
        }
    }

    pub(super) fn load(
        &mut self,
        opcode: Opcode,
        pointer: Lane<'t>,
        memory: &MemOperand,
        ty: Ty,
    ) -> Option<Value<'t>> {
        let stored = stored_type(memory, ty.lanes())?;
        let pointer = self.dereference(pointer, self.terms.int(64, stored.bytes().into()), memory);
        let ordered = self.begin_ordered(memory, stored.bytes(), [true, false]);
        let bytes = self.read_bytes(&pointer, stored.bytes());
        let bytes = self.as_seen_by(ordered.as_ref(), bytes);
        self.end_ordered(ordered, &pointer, None);
        let lanes = self.decode(&bytes, stored, memory)?;
        if self.side == Side::New && stored.bits() == total_bits(&bytes) && memory.range.is_none() {
            self.loaded_bytes.insert(lanes.clone(), bytes);
        }
        let extend = |lane: Lane<'t>| {
            lane.map(|bits| match opcode {
                Load | IndexedLoad => self.any_extend(bits, ty.element_bits()),
                _ => bits.extend(ty.element_bits(), matches!(opcode, Sextload | IndexedSextload)),
            })
        };
        Some(lanes.into_iter().map(extend).collect())
    }

    /// The value of type `stored` that these bytes hold.
    pub(super) fn decode(
        &mut self,
        bytes: &[Lane<'t>],
        stored: Ty,
        memory: &MemOperand,
    ) -> Option<Value<'t>> {
        let bytes = self.in_memory_order(bytes.to_vec());
        let lanes = self.in_memory_order(reshape(&bytes, stored)?);
        // Bits that only pad a value to whole bytes are stored as zeros.
        let padding = recut(&bytes, stored.bits(), 1, total_bits(&bytes) - stored.bits());
        let is_padded = padding.map_or(self.terms.truth(false), |lanes| !lanes[0].bits.is_zero());
        let is_padded = self.poison_if(is_padded, "the memory does not hold a value of that type");
        let checked = |lane: Lane<'t>| {
            let outside = Self::outside_range(memory, lane.bits);
            lane.poisoned_if(is_padded | self.poison_if(outside, "the value is outside its !range"))
        };
        Some(lanes.into_iter().map(checked).collect())
    }

    /// Whether `bits` is not among the values that `!range` promises a load gives.
    pub fn outside_range(memory: &MemOperand, bits: Term<'t>) -> Term<'t> {
        let terms = bits.terms;
        let intervals = memory.range.iter().flat_map(|range| &range.intervals);
        let within = intervals.filter(|(low, _)| low.width() == bits.width()).map(|(low, high)| {
            (bits - terms.constant(low.clone())).less(terms.constant(high - low), false)
        });
        within.reduce(|a, b| a | b).map_or(terms.truth(false), |within| !within)
    }

    pub(super) fn store(
        &mut self,
        value: &[Lane<'t>],
        pointer: Lane<'t>,
        memory: &MemOperand,
    ) -> Option<()> {
        let stored = stored_type(memory, value.len() as u32)?;
        let pointer = self.dereference(pointer, self.terms.int(64, stored.bytes().into()), memory);
        let ordered = self.begin_ordered(memory, stored.bytes(), [false, true]);
        let bytes = self.encode(value, stored)?;
        self.end_ordered(ordered, &pointer, Some(&bytes));
        self.write_bytes(&pointer, &bytes);
        Some(())
    }

    /// The bytes that hold `value` as the type `stored`.
    pub(super) fn encode(&mut self, value: &[Lane<'t>], stored: Ty) -> Option<Value<'t>> {
        let fit = |lane: &Lane<'t>| lane.map(|bits| self.any_extend(bits, stored.element_bits()));
        let lanes: Value = value.iter().map(fit).collect();
        // LLVM copies memory by loads and stores, so a poison byte is taken to stay one byte.
        if let Some(bytes) = self.loaded_bytes.get(&lanes) {
            return Some(bytes.clone());
        }
        // Storing undef may leave memory as it was, padding and all.
        let is_undef =
            self.side == Side::Old && value.iter().all(|lane| lane.bits.has(Taint::UNDEF));
        let padding = if is_undef { self.choose(8) } else { self.terms.int(8, 0) };
        let mut lanes = self.in_memory_order(lanes);
        lanes.push(Lane::defined(padding));
        Some(self.in_memory_order(recut(&lanes, 0, stored.bytes(), 8)?))
    }

    /// On a big-endian target the first byte, and lane 0, is the high part.
    pub(super) fn in_memory_order(&self, mut parts: Value<'t>) -> Value<'t> {
        if self.world.big_endian {
            parts.reverse();
        }
        parts
    }
}

/// How many of an access's bytes must be there. Memory comes in aligned pages, so LLVM widens a
/// plain load up to its alignment.
fn needed_bytes<'t>(memory: &MemOperand, size: Term<'t>) -> Term<'t> {
    const PAGE: u64 = 4096;
    let is_plain_load = memory.is_simple() && !memory.access.contains(Access::STORE);
    let is_in_one_page = size
        .as_int()
        .and_then(|it| it.to_u64())
        .is_some_and(|size| (1..=memory.align().min(PAGE)).contains(&size));
    if is_plain_load && is_in_one_page { size.like(1) } else { size }
}

/// What is in memory, cut into as many lanes as the register has.
fn stored_type(memory: &MemOperand, lanes: u32) -> Option<Ty> {
    check_type(memory.ty).ok()?;
    let bits = memory.ty.bits();
    bits.is_multiple_of(lanes).then(|| Ty::vector(lanes, Ty::scalar(bits / lanes)))
}
