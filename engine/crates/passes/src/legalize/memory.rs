//! Loads and stores that one instruction cannot do, and temporaries on the stack.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::P0;
use gisel_mir::mir::{Access, Flags, Inst, MemOperand, Opcode::*, Pointee, Reg, StackObject, Ty};

use super::Done::Replaced;
use super::parts::{join, part_types, split};
use super::root::drop_padding;
use super::{Applied, Root, require, with_constant};
use crate::target::Costs;

pub(super) fn narrow(e: &mut Editor, root: &Root, part: Ty) -> Applied {
    let [value, address] = root.regs();
    let memory = root.memory.first()?.clone();
    let size = 8 * memory.ty.bytes();
    match root.opcode {
        Load | Store if size == e.ty(value).bits() => return in_parts(e, root, part),
        Store => {
            let narrow = e.trunc(part, value);
            e.store(narrow, address, memory);
        }
        Fptruncstore => {
            require(size <= part.bits())?;
            let narrow = e.op(Fptrunc, part, &[value]);
            let opcode = if size == part.bits() { Store } else { Fptruncstore };
            e.insert(Inst::new(opcode, [narrow.into(), address.into()]).with_memory(memory));
        }
        Load => {
            let narrow = e.load(Load, part, address, memory);
            e.anyext(value, narrow);
        }
        opcode => {
            require(size <= part.bits())?;
            let narrow =
                e.load(if size == part.bits() { Load } else { opcode }, part, address, memory);
            let extend = match opcode {
                Sextload => Sext,
                Zextload => Zext,
                _ => Fpext,
            };
            e.op(extend, value, &[narrow]);
        }
    }
    Some(Replaced)
}

/// One access for each part of the value.
pub(super) fn in_parts(e: &mut Editor, root: &Root, part: Ty) -> Applied {
    let [value, address] = root.regs();
    let (ty, memory) = (e.ty(value), root.memory.first()?);
    require(
        part.bits().is_multiple_of(8) && !memory.is_atomic() && ty.bits() == 8 * memory.ty.bytes(),
    )?;
    let stored = (root.opcode == Store).then(|| split(e, value, part));
    let mut loaded = Vec::new();
    for (index, piece) in part_types(ty, part).enumerate() {
        let from_start = index as i64 * i64::from(part.bytes());
        let offset = match e.config.subtarget.big_endian {
            true => i64::from(ty.bytes() - piece.bytes()) - from_start,
            false => from_start,
        };
        let (address, memory) = (e.object_offset(address, offset), memory.part(offset, piece));
        match &stored {
            Some(stored) => _ = e.store(stored[index], address, memory),
            None => loaded.push(e.load(Load, piece, address, memory)),
        }
    }
    if stored.is_none() {
        join(e, value, &loaded);
    }
    Some(Replaced)
}

pub(super) fn lower_load(e: &mut Editor, root: &Root, costs: &dyn Costs) -> Applied {
    let [result, address] = root.regs();
    let (ty, memory) = (e.ty(result), root.memory.first()?);
    if !memory.ty.bits().is_multiple_of(8) {
        return load_whole_bytes(e, root, memory);
    }
    require(!e.config.subtarget.big_endian)?;
    let (low_memory, high_memory) = in_two(costs, memory)?;
    if memory.ty.is_vector() {
        require(memory.ty == ty)?;
        // Within its alignment, reading past the end cannot fault.
        if memory.align() * 8 <= ty.bits().into() || !ty.element_bits().is_power_of_two() {
            return in_parts(e, root, ty.element());
        }
        let padded = ty.with_lanes((ty.lanes() + 1).next_power_of_two());
        let loaded = e.load(Load, padded, address, memory.part(0, padded));
        drop_padding(e, result, loaded);
        return Some(Replaced);
    }
    let wide = ty.with_element_bits(ty.bits().next_power_of_two());
    let low_ty = low_memory.ty;
    let low = e.load(Zextload, wide, address, low_memory);
    let high_address = e.object_offset_in(
        ty.with_element_bits(e.ty(address).bits()),
        address,
        low_ty.bytes().into(),
    );
    let high = e.load(root.opcode, wide, high_address, high_memory);
    let high = with_constant(e, Shl, high, low_ty.bits().into());
    if wide == ty {
        e.or(result, high, low);
    } else {
        let whole = e.or(wide, high, low);
        e.op(if ty.is_pointer() { Inttoptr } else { Trunc }, result, &[whole]);
    }
    Some(Replaced)
}

/// The spare bits of the last byte are zero, since that is how they are stored.
fn load_whole_bytes(e: &mut Editor, root: &Root, memory: &MemOperand) -> Applied {
    let [result, address] = root.regs();
    require(!memory.ty.is_vector())?;
    let (bits, bytes) = (memory.ty.bits(), memory.ty.with_element_bits(8 * memory.ty.bytes()));
    let wide = if bytes.bits() > e.ty(result).bits() { e.new_reg(bytes) } else { result };
    let memory = memory.retyped(bytes);
    if root.opcode == Load && e.ty(wide) != bytes {
        e.load(Load, wide, address, memory);
    } else {
        let loaded = e.load(Load, e.ty(wide), address, memory);
        e.op_imm(
            if root.opcode == Sextload { SextInreg } else { AssertZext },
            wide,
            loaded,
            bits.into(),
        );
    }
    if wide != result {
        e.trunc(result, wide);
    }
    Some(Replaced)
}

pub(super) fn lower_store(e: &mut Editor, root: &Root, costs: &dyn Costs) -> Applied {
    let [value, address] = root.regs();
    let (ty, memory) = (e.ty(value), root.memory.first()?);
    let bits = memory.ty.bits();
    if !bits.is_multiple_of(8) && !ty.is_vector() {
        let bytes = Ty::integer(8 * memory.ty.bytes());
        let value = if bytes.bits() > ty.bits() { e.anyext(bytes, value) } else { value };
        let cleared = e.zext_in_reg(e.ty(value), value, bits);
        e.store(cleared, address, memory.retyped(bytes));
        return Some(Replaced);
    }
    if memory.ty.is_vector() {
        return if memory.ty == ty {
            in_parts(e, root, ty.element())
        } else {
            store_packed(e, root, memory)
        };
    }
    require(!ty.is_vector())?;
    let (low_memory, high_memory) = in_two(costs, memory)?;
    let value = if ty.is_pointer() { e.ptrtoint(Ty::integer(ty.bits()), value) } else { value };
    let low = e.resize(Anyext, Ty::integer(bits.next_power_of_two()), value);
    let high = with_constant(e, Lshr, low, low_memory.ty.bits().into());
    let offset = e.iconst(Ty::integer(e.ty(address).bits()), low_memory.ty.bytes().into());
    let high_address =
        e.op_with(PtrAdd, e.ty(address), &[address, offset], Flags::NUW | Flags::INBOUNDS);
    e.store(low, address, low_memory);
    e.store(high, high_address, high_memory);
    Some(Replaced)
}

/// Lanes of less than a byte are packed side by side into an integer.
fn store_packed(e: &mut Editor, root: &Root, memory: &MemOperand) -> Applied {
    let [vector, address] = root.regs();
    let (lane, lanes) = (memory.ty.element(), memory.ty.lanes());
    require(!lane.bits().is_multiple_of(8))?;
    let integer = Ty::integer(memory.ty.bits());
    let mut packed = e.iconst(integer, 0);
    for index in 0..lanes {
        let element = e.extract_lane(e.ty(vector).element(), vector, index);
        let element = e.trunc(lane, element);
        let element = e.zext(integer, element);
        let place = if e.config.subtarget.big_endian { lanes - 1 - index } else { index };
        let placed = with_constant(e, Shl, element, (place * lane.bits()).into());
        packed = e.or(integer, packed, placed);
    }
    e.store(packed, address, memory.retyped(integer));
    Some(Replaced)
}

/// The largest power of two and the rest, or the halves of a power of two that is misaligned.
fn in_two(costs: &dyn Costs, memory: &MemOperand) -> Option<(MemOperand, MemOperand)> {
    let bits = memory.ty.bits();
    let is_misaligned = !costs.allows_misaligned() && memory.align() < memory.ty.bytes().into();
    require(bits > 8 && (is_misaligned || !bits.is_power_of_two()))?;
    let low = bits.next_power_of_two() / 2;
    Some((memory.part(0, Ty::scalar(low)), memory.part((low / 8).into(), Ty::scalar(bits - low))))
}

/// A new object on the stack.
pub struct Temporary {
    pub address: Reg,
    base: Pointee,
    align: u64,
}

impl Temporary {
    pub fn new(e: &mut Editor, ty: Ty) -> Self {
        let align = natural_align(ty);
        let slot = e.new_stack_object(StackObject::new(ty.bytes().into(), align), false);
        Self { address: e.frame_index(P0, slot), base: Pointee::Stack(slot), align }
    }

    pub(super) fn reading(&self, ty: Ty) -> MemOperand {
        MemOperand::new(Access::LOAD, ty, self.base.clone(), self.align)
    }

    pub(super) fn writing(&self, ty: Ty) -> MemOperand {
        MemOperand::new(Access::STORE, ty, self.base.clone(), self.align)
    }

    pub fn store(&self, e: &mut Editor, value: Reg) {
        e.store(value, self.address, self.writing(e.ty(value)));
    }

    pub fn load(&self, e: &mut Editor, result: Reg) {
        self.load_as(e, result, e.ty(result));
    }

    pub(super) fn load_as(&self, e: &mut Editor, result: Reg, memory: Ty) {
        e.load(Load, result, self.address, self.reading(memory));
    }

    /// The address of a lane of the `vector` in it. An index out of range stays within the object.
    pub(super) fn lane_address(&self, e: &mut Editor, vector: Ty, index: Reg) -> Reg {
        e.lane_address(self.address, vector, index)
    }
}

/// An access of which nothing is known but its natural alignment.
pub fn anywhere(access: Access, ty: Ty) -> MemOperand {
    MemOperand::new(access, ty, Pointee::Unknown, natural_align(ty))
}

fn natural_align(ty: Ty) -> u64 {
    u64::from(ty.bytes()).next_power_of_two()
}
