//! `memcpy`, `memmove` and `memset` without a call.

use gisel_mir::mir::{Function, MemOperand, StackSlot};

use super::prelude::*;
use crate::target::{Costs, MemoryCall};

pub const SOURCE: RuleSource =
    RuleSource { file: rule_file!("memory_calls.td"), guards: &[], rewrites: hooks![inline_call] };

/// The longest call that is inlined when not optimizing.
const UNOPTIMIZED_BYTES: u64 = 32;
/// The most accesses that even a `G_MEMCPY_INLINE` is given.
const MOST_ACCESSES: usize = 1 << 16;

fn inline_call(cx: &Matcher) -> Option<Rewrite> {
    let length = cx.finds(cx.constant(cx.inst().reg(2))?.to_u64(), "a length of 64 bits")?;
    let must_be_short = !cx.context.is_optimizing && !is_inline(cx.inst().opcode);
    cx.needs(
        !must_be_short || length <= UNOPTIMIZED_BYTES,
        "at most 32 bytes, when not optimizing",
    )?;
    let expansion = Expansion::of(cx.f, cx.inst(), cx.costs(), length);
    let expansion = cx.finds(expansion, "few enough accesses")?;
    cx.edit(move |b, call| expansion.replace(b, call))
}

fn is_inline(opcode: Opcode) -> bool {
    matches!(opcode, MemcpyInline | MemsetInline)
}

/// The accesses that take the place of a call. The legalizer lowers one with the same.
pub(crate) struct Expansion {
    /// The offset and type of each access. The last may overlap the one before.
    accesses: Vec<(i64, Ty)>,
    /// The destination, if it is a stack object whose alignment can still be raised.
    slot: Option<StackSlot>,
    /// The least alignment among source and destination.
    align: u64,
}

impl Expansion {
    pub fn of(f: &Function, call: &Inst, costs: &dyn Costs, length: u64) -> Option<Self> {
        let slot =
            f.origin_with(FrameIndex, call.reg(0)).and_then(|it| match f[it].operands.get(1)? {
                &Operand::Stack(slot) if !slot.is_fixed => Some(slot),
                _ => None,
            });
        let (destination, last) = (call.memory.first()?, call.memory.last()?);
        let align = destination.base_align.min(last.base_align);
        let sets = matches!(call.opcode, Memset | MemsetInline);
        let described = MemoryCall {
            opcode: if sets { Memset } else { call.opcode },
            length,
            sets_zero: sets && f.constant(call.reg(1)).is_some_and(|byte| byte.is_zero()),
            destination_align: slot.is_none().then_some(align),
            source_align: (!sets).then_some(last.base_align),
        };
        let mut ty = costs.widest_access(f, &described);
        let most = match call.opcode {
            MemcpyInline | MemsetInline => MOST_ACCESSES,
            opcode => costs.most_stores(f, opcode),
        };
        let is_volatile =
            if call.opcode == MemcpyInline { destination } else { last }.is_volatile();
        let may_overlap = |ty: Ty| {
            let align = if slot.is_some() { 1 } else { align };
            call.opcode != Memmove && !is_volatile && costs.misaligned_is_fast(ty, align)
        };
        let (mut accesses, mut done) = (Vec::new(), 0);
        while done < length {
            let left = length - done;
            while u64::from(ty.bytes()) > left {
                let smaller = Ty::integer(if ty.is_vector() { 32 } else { ty.bits() / 2 });
                if done > 0 && u64::from(smaller.bytes()) < left && may_overlap(ty) {
                    done = length.checked_sub(ty.bytes().into())?;
                    break;
                }
                ty = smaller;
            }
            accesses.push((done as i64, ty));
            done += u64::from(ty.bytes());
            if accesses.len() > most {
                return None;
            }
        }
        Some(Self { accesses, slot, align })
    }

    pub fn replace(self, b: &mut Editor, call: InstId) {
        if let (Some(slot), Some(&(_, widest))) = (self.slot, self.accesses.first()) {
            let natural = u64::from(widest.bytes());
            if natural > self.align && b.frame.get(slot).is_some_and(|it| it.align < natural) {
                b.align_stack_object(slot, natural);
            }
        }
        let Inst { opcode, memory, .. } = b[call].clone();
        let [to, from] = b[call].regs();
        if let (Some(store), Some(load), false) =
            (memory.first(), memory.last(), self.accesses.is_empty())
        {
            b.unshared(|b| match opcode {
                Memset | MemsetInline => self.set(b, (to, store), from),
                Memmove => self.load_then_store(b, (to, store), (from, load)),
                _ => self.copy(b, (to, store), (from, load)),
            });
        }
        b.erase(call);
    }

    fn copy(&self, b: &mut Editor, (to, store): Place, (from, load): Place) {
        for &(offset, ty) in &self.accesses {
            let step = (offset != 0).then(|| b.iconst(Ty::integer(b.ty(from).bits()), offset));
            let flags = Flags::NUW | Flags::INBOUNDS;
            let stepped = |b: &mut Editor, base| {
                step.map_or(base, |it| b.op_with(PtrAdd, b.ty(base), &[base, it], flags))
            };
            let source = stepped(b, from);
            let value = b.load(Load, ty, source, load.part(offset, ty.untyped()));
            let destination = stepped(b, to);
            b.store(value, destination, store.part(offset, ty.untyped()));
        }
    }

    fn load_then_store(&self, b: &mut Editor, (to, store): Place, (from, load): Place) {
        let read = |&(offset, ty): &(i64, Ty)| {
            let source = past(b, from, offset);
            b.load(Load, ty, source, load.part(offset, ty.untyped()))
        };
        let values: Vec<Reg> = self.accesses.iter().map(read).collect();
        for (&(offset, ty), value) in self.accesses.iter().zip(values) {
            let destination = past(b, to, offset);
            b.store(value, destination, store.part(offset, ty.untyped()));
        }
    }

    fn set(&self, b: &mut Editor, (to, store): Place, byte: Reg) {
        let widest = self.accesses[0].1;
        let pattern = repeated(b, byte, widest);
        for &(offset, ty) in &self.accesses {
            let value = match () {
                () if ty == widest => pattern,
                () if widest.is_vector() => repeated(b, byte, ty),
                () => b.trunc(ty, pattern),
            };
            let destination = past(b, to, offset);
            b.store(value, destination, store.part(offset, ty));
        }
    }
}

/// An address, and what is known of the memory there.
type Place<'a> = (Reg, &'a MemOperand);

fn past(b: &mut Editor, base: Reg, offset: i64) -> Reg {
    if offset == 0 {
        return base;
    }
    let step = b.iconst(Ty::scalar(b.ty(base).bits()), offset);
    b.op_with(PtrAdd, b.ty(base), &[base, step], Flags::NUW | Flags::INBOUNDS)
}

/// `byte` in every byte of a `ty`.
fn repeated(b: &mut Editor, byte: Reg, ty: Ty) -> Reg {
    let lane = ty.element();
    if let Some(value) = b.constant(byte).filter(|value| !ty.is_vector() || value.is_zero()) {
        return b.int(ty, value.trunc(8).repeat(lane.bits()));
    }
    let (widened, mut value) = (b.resize(Zext, lane, byte), byte);
    if lane.bits() > 8 {
        let ones = b.int(lane, Int::one(8).repeat(lane.bits()));
        value = b.mul(lane, widened, ones);
    }
    if ty.is_vector() { b.splat_of(ty, value) } else { value }
}
