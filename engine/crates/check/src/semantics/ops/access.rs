//! Addresses, loads and stores. There is one thread, so an atomic access is a plain one.

use gisel_mir::mir::Opcode::{self, *};
use gisel_mir::mir::{MemOperand, Operand, StackSlot, Symbol, Ty};

use super::{Operation, Results};
use crate::semantics::machine::{HazardKind, Machine, Side, check_type};
use crate::semantics::term::{Taint, Term};
use crate::semantics::value::{Lane, Value, recut, reshape, total_bits};
use crate::semantics::world::{Mode, key_of};

/// The top 16 bits of the addresses of globals, of stack objects, and of private stack objects.
const GLOBAL_REGION: i128 = 0x10;
const STACK_REGION: i128 = 0x7e;
const PRIVATE_REGION: i128 = 0x7f;

/// A longer copy or fill is an event, whose bytes are not followed. The interpreter goes further.
const SYMBOLIC_BLOCK_BYTES: u64 = 512;
const CONCRETE_BLOCK_BYTES: u64 = 1 << 14;

impl<'t> Machine<'t> {
    pub(super) fn access(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let (opcode, inst) = (operation.opcode, operation.inst);
        let (ty, memory) = (operation.types.first().copied(), inst.memory.first());
        let updated = |base: Lane<'t>, offset: Lane<'t>| {
            let next =
                base.map(|it| it + offset.bits.extend(it.width(), true)).poisoned_if(offset.poison);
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
            (IndexedStore, [value, base, offset]) => {
                let (pointer, next) = updated(base[0], offset[0]);
                self.store(value, pointer, memory?)?;
                vec![next]
            }
            (Memcpy | MemcpyInline | Memmove | Memset, [to, from, size]) => {
                self.fill(opcode, to[0], from[0], size[0])?;
                Vec::new()
            }
            (Bzero, [to, size]) => {
                self.fill(Memset, to[0], Lane::defined(self.terms.int(8, 0)), size[0])?;
                Vec::new()
            }
            _ if opcode.name().starts_with("G_ATOMIC") => self.exchange(operation, memory?)?,
            _ => return None,
        })
    }

    fn stack_address(&mut self, slot: StackSlot) -> Option<Term<'t>> {
        let frame = self.frame;
        let kind = if slot.is_fixed { "fixed-stack" } else { "stack" };
        let name = format!("%{kind}.{}", frame.printed_id(slot));
        let (region, taint) = match !slot.is_fixed && slot.index >= self.first_private_object {
            true => (PRIVATE_REGION, Taint::PRIVATE),
            false => (STACK_REGION, Taint::empty()),
        };
        let number = 2 * slot.index + u32::from(slot.is_fixed) + 1;
        Some(self.object_address(&name, region, number, frame.get(slot)?.align, taint))
    }

    pub(super) fn symbol_address(&mut self, symbol: &Symbol, width: u32) -> Term<'t> {
        let align = self.function.module.globals.get(&symbol.name).map_or(1, |it| it.align);
        let (name, number) = (format!("@{}", symbol.name), key_of(symbol.name.as_str()) as u32);
        let address = self.object_address(&name, GLOBAL_REGION, number, align, Taint::empty());
        (address + address.like(symbol.offset.into())).zext(width)
    }

    /// Objects lie far apart, each anywhere in a range of its own that its alignment allows.
    fn object_address(
        &mut self,
        name: &str,
        region: i128,
        number: u32,
        align: u64,
        taint: Taint,
    ) -> Term<'t> {
        let place = match self.world.mode {
            Mode::Concrete if self.world.given(&format!("place of {name}")).is_none() => {
                self.terms.int(16, 0)
            }
            _ => self.world.plain_input(&format!("place of {name}"), 16, taint),
        };
        let aligned = (place & place.like(-i128::from(align.max(1)))).zext(28);
        aligned.concat(self.terms.int(20, number.into())).concat(self.terms.int(16, region))
    }

    /// The address that `pointer` holds, as the start of an access to so many `bytes`.
    fn dereference(&mut self, pointer: Lane<'t>, bytes: u32, volatile: bool) -> Term<'t> {
        let pointer = self.settle(vec![pointer])[0];
        let address = pointer.bits.zext(64);
        self.undefined_if(pointer.poison, "it dereferences poison");
        self.hazard(HazardKind::Effect, self.terms.truth(volatile), "made a volatile access");
        self.hazard(
            HazardKind::Impossible,
            (!address).below(bytes),
            "no object wraps round memory",
        );
        let is_symbolic = matches!(self.world.mode, Mode::Symbolic { .. });
        if is_symbolic && !address.has(Taint::PRIVATE) {
            let region = address.extract(48, 16);
            let intrudes = region.equals(region.like(PRIVATE_REGION));
            self.hazard(HazardKind::Impossible, intrudes, "a pointer reaches a private object");
        }
        address
    }

    fn read_bytes(&mut self, address: Term<'t>, count: u32) -> Value<'t> {
        let byte = |offset: u32| {
            let address = address + address.like(offset.into());
            self.memory.read(address, || self.world.found_byte(self.events.len(), address))
        };
        (0..count).map(byte).collect()
    }

    fn write_bytes(&mut self, address: Term<'t>, bytes: Value<'t>) {
        for (offset, byte) in (0..).zip(bytes) {
            self.memory.write(address + address.like(offset), byte);
        }
    }

    fn load(
        &mut self,
        opcode: Opcode,
        pointer: Lane<'t>,
        memory: &MemOperand,
        ty: Ty,
    ) -> Option<Value<'t>> {
        let stored = stored_type(memory, ty.lanes())?;
        let address = self.dereference(pointer, stored.bytes(), memory.is_volatile());
        let mut bytes = self.read_bytes(address, stored.bytes());
        if self.world.big_endian {
            bytes.reverse();
        }
        let mut lanes = reshape(&bytes, stored)?;
        if self.world.big_endian {
            lanes.reverse();
        }
        // Bits that only pad a value to whole bytes are stored as zeros.
        let padding = total_bits(&bytes) - stored.bits();
        let padded = recut(&bytes, stored.bits(), 1, padding).map(|lanes| !lanes[0].bits.is_zero());
        let padded = padded.unwrap_or(self.terms.truth(false));
        let padded = self.poison_if(padded, "the memory does not hold a value of that type");
        let extend = |lane: Lane<'t>| {
            let outside = Self::outside_range(memory, lane.bits);
            let poison = padded | self.poison_if(outside, "the value is outside its !range");
            lane.poisoned_if(poison).map(|bits| match opcode {
                Load | IndexedLoad => self.any_extend(bits, ty.element_bits()),
                _ => bits.extend(ty.element_bits(), matches!(opcode, Sextload | IndexedSextload)),
            })
        };
        Some(lanes.into_iter().map(extend).collect())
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
        let address = self.dereference(pointer, stored.bytes(), memory.is_volatile());
        // Storing undef may leave memory as it was, padding and all.
        let is_undef =
            self.side == Side::Old && value.iter().all(|lane| lane.bits.has(Taint::UNDEF));
        let padding = if is_undef { self.choose(8) } else { self.terms.int(8, 0) };
        let mut lanes = self.settle(value.to_vec());
        lanes
            .iter_mut()
            .for_each(|lane| lane.bits = self.any_extend(lane.bits, stored.element_bits()));
        if self.world.big_endian {
            lanes.reverse();
        }
        lanes.push(Lane::defined(padding));
        let mut bytes = recut(&lanes, 0, stored.bytes(), 8)?;
        if self.world.big_endian {
            bytes.reverse();
        }
        self.write_bytes(address, bytes);
        Some(())
    }

    /// Copies or sets a known number of bytes.
    pub(super) fn fill(
        &mut self,
        opcode: Opcode,
        to: Lane<'t>,
        from: Lane<'t>,
        size: Lane<'t>,
    ) -> Option<()> {
        let most = if self.world.mode == Mode::Concrete {
            CONCRETE_BLOCK_BYTES
        } else {
            SYMBOLIC_BLOCK_BYTES
        };
        let count = size.bits.as_int()?.to_u64().filter(|&count| count <= most)? as u32;
        self.undefined_if(size.poison, "the size is poison");
        if count == 0 {
            return Some(());
        }
        let to = self.dereference(to, count, false);
        let bytes = if opcode == Memset {
            self.settle(vec![from.map(|bits| bits.zext(8))]).repeat(count as usize)
        } else {
            let from = self.dereference(from, count, false);
            if opcode != Memmove {
                let overlap =
                    ((to - from).below(count) | (from - to).below(count)) & !to.equals(from);
                self.undefined_if(overlap, "the two ranges overlap");
            }
            self.read_bytes(from, count)
        };
        self.write_bytes(to, bytes);
        Some(())
    }

    fn exchange(&mut self, operation: &Operation<'t>, memory: &MemOperand) -> Results<'t> {
        let scalars =
            operation.args.iter().map(|arg| if let [lane] = arg[..] { Some(lane) } else { None });
        let (&pointer, operands) = (operation.args.first()?.first()?, scalars.skip(1));
        let narrow = |lane: Lane<'t>| lane.map(|bits| bits.zext(memory.ty.bits().max(1)));
        let operands: Vec<_> = operands.map(|lane| lane.map(narrow)).collect::<Option<_>>()?;
        let combine = match operation.opcode {
            AtomicCmpxchg | AtomicCmpxchgWithSuccess | AtomicrmwXchg => None,
            AtomicrmwNand => Some(And),
            AtomicrmwMax => Some(Smax),
            AtomicrmwMin => Some(Smin),
            AtomicrmwFmax => Some(Fmaxnum),
            AtomicrmwFmin => Some(Fminnum),
            AtomicrmwUsubSat => Some(Usubsat),
            opcode => Some(Opcode::named(&opcode.name().replace("ATOMICRMW_", ""))?),
        };
        let loaded = self.load(Load, pointer, memory, *operation.types.first()?)?;
        let (old, mut results) = (narrow(loaded[0]), vec![loaded]);
        let new = match (combine, &operands[..]) {
            (None, &[expected, new]) => {
                let equal = Lane {
                    bits: old.bits.equals(expected.bits),
                    poison: old.poison | expected.poison,
                };
                let flag = operation.types.get(1).map(|ty| equal.map(|bits| bits.zext(ty.bits())));
                results.extend(flag.map(|flag| vec![flag]));
                Lane::pick(equal.bits, new, old).poisoned_if(equal.poison)
            }
            (None, &[new]) => new,
            (Some(opcode), &[operand]) => {
                let narrow = Operation { types: vec![memory.ty], args: Vec::new(), ..*operation };
                let new = self.one_lane(&narrow, opcode, &[old, operand])?.pop()?;
                new.map(|bits| if operation.opcode == AtomicrmwNand { !bits } else { bits })
            }
            _ => return None,
        };
        self.store(&[new], pointer, memory)?;
        Some(results)
    }
}

/// Whether `address` is in a stack object that dies unseen.
pub fn is_private(address: Term<'_>) -> Term<'_> {
    let region = address.extract(48, 16);
    match address.has(Taint::INPUT) {
        true => address.terms.truth(address.has(Taint::PRIVATE)),
        false => region.equals(region.like(PRIVATE_REGION)),
    }
}

/// What is in memory, cut into as many lanes as the register has.
fn stored_type(memory: &MemOperand, lanes: u32) -> Option<Ty> {
    check_type(memory.ty).ok()?;
    let bits = memory.ty.bits();
    bits.is_multiple_of(lanes).then(|| Ty::vector(lanes, Ty::scalar(bits / lanes)))
}
