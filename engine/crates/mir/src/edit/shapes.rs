//! Short ways to build the common instructions. Each returns its result's register.

use smallvec::SmallVec;

use super::builder::uses;
use super::{Dst, Editor};
use crate::mir::{
    Flags, Inst, InstId, MemOperand, Opcode, Operand, Predicate, Reg, StackSlot, Ty, ty,
};
use crate::num::{Float, FloatFormat, Int};

macro_rules! operations {
    ($($method:ident $opcode:ident($($source:ident),*);)*) => {
        impl Editor {$(
            pub fn $method(&mut self, dst: impl Into<Dst>, $($source: Reg),*) -> Reg {
                self.op(Opcode::$opcode, dst, &[$($source),*])
            }
        )*}
    };
}

operations! {
    undef ImplicitDef();
    copy Copy(source);
    freeze Freeze(source);
    trunc Trunc(source);
    anyext Anyext(source);
    sext Sext(source);
    zext Zext(source);
    bitcast Bitcast(source);
    ptrtoint Ptrtoint(source);
    inttoptr Inttoptr(source);
    add Add(a, b);
    sub Sub(a, b);
    mul Mul(a, b);
    and And(a, b);
    or Or(a, b);
    xor Xor(a, b);
    shl Shl(value, amount);
    lshr Lshr(value, amount);
    ashr Ashr(value, amount);
    ptr_add PtrAdd(base, offset);
    select Select(condition, if_true, if_false);
    extract_element ExtractVectorElt(vector, index);
    insert_element InsertVectorElt(vector, element, index);
}

/// Constants. For a vector type, each gives the value in every lane.
impl Editor {
    /// `value`, sign-extended or truncated to the element's width.
    pub fn iconst(&mut self, dst: impl Into<Dst>, value: i64) -> Reg {
        self.int(dst, Int::signed(64, value.into()))
    }

    /// `value`, sign-extended or truncated to the element's width.
    pub fn int(&mut self, dst: impl Into<Dst>, value: Int) -> Reg {
        let dst = dst.into();
        let value = value.sext(self.dst_ty(dst).element_bits());
        self.literal(Opcode::Constant, dst, Operand::int(value))
    }

    pub fn float_constant(&mut self, dst: impl Into<Dst>, value: Float) -> Reg {
        self.literal(Opcode::Fconstant, dst.into(), Operand::float(value))
    }

    /// `value` in the format of the element's width, which must be that of a float.
    pub fn fconst(&mut self, dst: impl Into<Dst>, value: f64) -> Reg {
        let dst = dst.into();
        let format = self.dst_ty(dst).float_format();
        self.float_constant(dst, Float::from_f64(format.unwrap_or(FloatFormat::Double), value))
    }

    fn literal(&mut self, opcode: Opcode, dst: Dst, value: Operand) -> Reg {
        let ty = self.dst_ty(dst);
        if !ty.is_vector() {
            return self.value(opcode, dst, &[value], Flags::NONE);
        }
        if self.is_sharing {
            let lane = self.value(opcode, ty.element().into(), &[value], Flags::NONE);
            return self.splat_of(dst, lane);
        }
        // LLVM's plain builder leaves the debug location on this one.
        let lane = self.new_reg(ty.element());
        self.insert(Inst::new(opcode, [Operand::def(lane), value]));
        self.splat_of(dst, lane)
    }

    pub fn constant_vector(&mut self, dst: impl Into<Dst>, lanes: &[Int]) -> Reg {
        let dst = dst.into();
        let element = self.dst_ty(dst).element();
        let lanes: Vec<Reg> = lanes.iter().map(|lane| self.int(element, lane.clone())).collect();
        self.op(Opcode::BuildVector, dst, &lanes)
    }

    /// `element` in every lane.
    pub fn splat_of(&mut self, dst: impl Into<Dst>, element: Reg) -> Reg {
        let dst = dst.into();
        match self.dst_ty(dst) {
            ty if ty.is_scalable() => self.op(Opcode::SplatVector, dst, &[element]),
            ty => self.op(Opcode::BuildVector, dst, &vec![element; ty.lanes() as usize]),
        }
    }
}

/// Arithmetic and casts.
impl Editor {
    pub fn not(&mut self, dst: impl Into<Dst>, value: Reg) -> Reg {
        let ones = self.iconst(self.ty(value), -1);
        self.xor(dst, value, ones)
    }

    pub fn neg(&mut self, dst: impl Into<Dst>, value: Reg) -> Reg {
        let zero = self.iconst(self.ty(value), 0);
        self.sub(dst, zero, value)
    }

    /// A `G_ICMP` or a `G_FCMP`, as the predicate says.
    pub fn compare(&mut self, predicate: Predicate, dst: impl Into<Dst>, a: Reg, b: Reg) -> Reg {
        self.compare_with(predicate, dst.into(), [a, b], Flags::NONE)
    }

    pub fn compare_with(
        &mut self,
        pred: Predicate,
        dst: Dst,
        [a, b]: [Reg; 2],
        flags: Flags,
    ) -> Reg {
        let opcode = if pred.is_float() { Opcode::Fcmp } else { Opcode::Icmp };
        self.value(opcode, dst, &[Operand::Pred(pred), a.into(), b.into()], flags)
    }

    /// An operation on a register and an immediate, such as `G_SEXT_INREG` or `G_ASSERT_ZEXT`.
    pub fn op_imm(&mut self, opcode: Opcode, dst: impl Into<Dst>, source: Reg, imm: i64) -> Reg {
        self.value(opcode, dst.into(), &[source.into(), Operand::Imm(imm)], Flags::NONE)
    }

    /// Clears all but the low `bits` of each lane.
    pub fn zext_in_reg(&mut self, dst: impl Into<Dst>, value: Reg, bits: u32) -> Reg {
        let ty = self.ty(value);
        let mask = self.int(ty, Int::low_bits(ty.element_bits(), bits));
        self.and(dst, value, mask)
    }

    /// Widens with `extend`, truncates, or copies, as the sizes require.
    pub fn resize(&mut self, extend: Opcode, dst: impl Into<Dst>, source: Reg) -> Reg {
        let dst = dst.into();
        let opcode = match self.dst_ty(dst).bits().cmp(&self.ty(source).bits()) {
            std::cmp::Ordering::Greater => extend,
            std::cmp::Ordering::Less => Opcode::Trunc,
            std::cmp::Ordering::Equal => Opcode::Copy,
        };
        self.op(opcode, dst, &[source])
    }

    /// The same bits as another type of the same size.
    pub fn cast(&mut self, dst: impl Into<Dst>, source: Reg) -> Reg {
        let dst = dst.into();
        let opcode = match (self.ty(source), self.dst_ty(dst)) {
            (from, to) if from == to => Opcode::Copy,
            (from, _) if from.holds_pointers() => Opcode::Ptrtoint,
            (_, to) if to.holds_pointers() => Opcode::Inttoptr,
            _ => Opcode::Bitcast,
        };
        self.op(opcode, dst, &[source])
    }
}

/// Taking values apart and putting them together.
impl Editor {
    /// Joins `parts` with whichever of merge, build-vector and concat suits the types.
    pub fn merge(&mut self, dst: impl Into<Dst>, parts: &[Reg]) -> Reg {
        let dst = dst.into();
        let opcode = match parts.first() {
            _ if !self.dst_ty(dst).is_vector() => Opcode::MergeValues,
            Some(&part) if self.ty(part).is_vector() => Opcode::ConcatVectors,
            _ => Opcode::BuildVector,
        };
        self.op(opcode, dst, parts)
    }

    /// `parts`, with one undef of type `ty` in all the places that have none.
    pub fn with_undef_for_gaps(&mut self, ty: Ty, parts: &[Option<Reg>]) -> Vec<Reg> {
        let undef = parts.contains(&None).then(|| self.undef(ty));
        parts.iter().filter_map(|part| part.or(undef)).collect()
    }

    /// Splits `source` into parts of type `part`, lowest first.
    pub fn unmerge(&mut self, part: Ty, source: Reg) -> Vec<Reg> {
        let count = (self.ty(source).bits() / part.bits().max(1)) as usize;
        let results = vec![Dst::Ty(part); count];
        let id = self.build(Opcode::UnmergeValues, &results, &[source.into()], Flags::NONE);
        self[id].results().collect()
    }

    pub fn unmerge_into(&mut self, parts: &[Reg], source: Reg) -> InstId {
        let results: SmallVec<[Dst; 4]> = parts.iter().map(|&part| part.into()).collect();
        self.build(Opcode::UnmergeValues, &results, &uses(&[source]), Flags::NONE)
    }

    /// The bits of `source` from `offset` on, which is a cast if that is all of them.
    pub fn extract(&mut self, dst: impl Into<Dst>, source: Reg, offset: u32) -> Reg {
        let dst = dst.into();
        if self.dst_ty(dst).bits() == self.ty(source).bits() {
            return self.cast(dst, source);
        }
        // LLVM's builder does not look for a twin of this one.
        let operands = [source.into(), Operand::Imm(offset.into())];
        let id = self.build_anew(Opcode::Extract, &[dst], &operands, Flags::NONE);
        self[id].result()
    }

    /// `whole` with `part` written at `offset`, which is a cast if that covers all of it.
    pub fn insert_bits(&mut self, dst: impl Into<Dst>, whole: Reg, part: Reg, offset: u32) -> Reg {
        let dst = dst.into();
        if self.dst_ty(dst).bits() == self.ty(part).bits() {
            return self.cast(dst, part);
        }
        let operands = [whole.into(), part.into(), Operand::Imm(offset.into())];
        self.value(Opcode::Insert, dst, &operands, Flags::NONE)
    }

    pub fn extract_lane(&mut self, dst: impl Into<Dst>, vector: Reg, lane: u32) -> Reg {
        let index = self.iconst(ty::I64, lane.into());
        self.extract_element(dst, vector, index)
    }

    pub fn shuffle(&mut self, dst: impl Into<Dst>, a: Reg, b: Reg, mask: &[i32]) -> Reg {
        let operands = [a.into(), b.into(), Operand::mask(mask.into())];
        self.value(Opcode::ShuffleVector, dst.into(), &operands, Flags::NONE)
    }
}

/// Memory.
impl Editor {
    /// A `G_LOAD`, `G_SEXTLOAD` or `G_ZEXTLOAD`.
    pub fn load(
        &mut self,
        opcode: Opcode,
        dst: impl Into<Dst>,
        address: Reg,
        memory: MemOperand,
    ) -> Reg {
        let result = self.dst_reg(dst.into());
        self.insert(Inst::new(opcode, [Operand::def(result), address.into()]).with_memory(memory));
        result
    }

    pub fn store(&mut self, value: Reg, address: Reg, memory: MemOperand) -> InstId {
        self.insert(Inst::new(Opcode::Store, [value.into(), address.into()]).with_memory(memory))
    }

    pub fn frame_index(&mut self, dst: impl Into<Dst>, slot: StackSlot) -> Reg {
        self.value(Opcode::FrameIndex, dst.into(), &[Operand::Stack(slot)], Flags::NONE)
    }

    /// The address of a lane of the `vector` at `base`. An index past the end is brought within it.
    pub fn lane_address(&mut self, base: Reg, vector: Ty, mut index: Reg) -> Reg {
        let (last, ty) = (vector.lanes() - 1, self.ty(index));
        let is_within = |lane: &Int| lane.to_i64().is_some_and(|lane| lane <= last.into());
        if !self.direct_constant(index).is_some_and(is_within) {
            let clamp = if vector.lanes().is_power_of_two() { Opcode::And } else { Opcode::Umin };
            let last = self.iconst(ty, last.into());
            index = self.op(clamp, ty, &[index, last]);
        }
        let wide = ty.with_element_bits(64);
        let index = if ty == wide { index } else { self.resize(Opcode::Sext, wide, index) };
        let size = self.iconst(wide, vector.element().bytes().into());
        let offset = self.mul(wide, index, size);
        self.ptr_add(self.ty(base), base, offset)
    }

    /// The address `offset` bytes into the object at `base`, which is `base` itself for zero.
    pub fn object_offset(&mut self, base: Reg, offset: i64) -> Reg {
        self.object_offset_in(Ty::integer(self.ty(base).bits()), base, offset)
    }

    /// The same, with an offset of type `ty`.
    pub fn object_offset_in(&mut self, ty: Ty, base: Reg, offset: i64) -> Reg {
        if offset == 0 {
            return base;
        }
        let pointer = self.ty(base);
        let offset = self.iconst(ty, offset);
        // LLVM names this result itself, so that CSE leaves a copy.
        let address = self.new_reg(pointer);
        self.op_with(Opcode::PtrAdd, address, &[base, offset], Flags::NUW | Flags::INBOUNDS)
    }
}
