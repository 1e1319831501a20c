//! `memcpy`, `memmove` and `memset` without a call.

use gisel_mir::config::{Features, Os, Target};
use gisel_mir::mir::{Function, MemOperand, StackSlot};

use super::prelude::*;

pub const THEME: Theme = Theme {
    text: include_str!("memory_calls.td"),
    guards: &[],
    rewrites: hooks![inline_call, memset_to_bzero],
};

/// The longest call that is inlined when not optimizing.
const UNOPTIMIZED_BYTES: u64 = 32;
/// The most accesses that even a `G_MEMCPY_INLINE` is given.
const MOST_ACCESSES: usize = 1 << 16;

fn inline_call(cx: &Matcher) -> Option<Rewrite> {
    let length = cx.finds(cx.constant(cx.inst().reg(2))?.to_u64(), "a length of 64 bits")?;
    let must_be_short = !cx.context.is_optimizing && cx.inst().opcode != MemcpyInline;
    cx.needs(
        !must_be_short || length <= UNOPTIMIZED_BYTES,
        "at most 32 bytes, when not optimizing",
    )?;
    let expansion = Expansion::of(cx, cx.context.config.target, cx.inst(), length);
    let expansion = cx.finds(expansion, "few enough accesses")?;
    cx.edit(move |b, call| expansion.replace(b, call))
}

fn memset_to_bzero(cx: &Matcher) -> Option<Rewrite> {
    let [_, value, length] = cx.regs();
    cx.needs(cx.context.config.target.os == Os::Darwin, "a system with bzero")?;
    cx.needs(cx.constant(value)?.is_zero(), "a value of zero")?;
    let is_short = cx.f.constant(length).and_then(|it| it.to_i64()).is_some_and(|it| it <= 256);
    cx.needs(!is_short || cx.attributes.has("minsize"), "more than 256 bytes, or minsize")?;
    let mut bzero =
        Inst::new(Bzero, [0, 2, 3].into_iter().flat_map(|at| cx.inst().operands.get(at).cloned()));
    bzero.memory = cx.inst().memory.clone();
    cx.replace(move |b| b.insert(bzero))
}

struct Expansion {
    /// The offset and type of each access. The last may overlap the one before.
    accesses: Vec<(i64, Ty)>,
    /// The destination, if it is a stack object whose alignment can still be raised.
    slot: Option<StackSlot>,
    /// The least alignment among source and destination.
    align: u64,
}

impl Expansion {
    fn of(f: &Function, target: Target, call: &Inst, length: u64) -> Option<Self> {
        let slot =
            f.origin_with(FrameIndex, call.reg(0)).and_then(|it| match f[it].operands.get(1)? {
                &Operand::Stack(slot) if !slot.is_fixed => Some(slot),
                _ => None,
            });
        let (destination, last) = (call.memory.first()?, call.memory.last()?);
        let align = destination.base_align.min(last.base_align);
        let is_strict = target.has(Features::STRICT_ALIGN);
        let is_aligned = |bytes: u64| match call.opcode {
            _ if !is_strict => true,
            Memset => slot.is_some() || align >= bytes,
            _ => last.base_align >= bytes && (slot.is_some() || align >= bytes),
        };
        let has = |features| target.has(features) && !f.attributes.has("noimplicitfloat");
        let is_short_set = call.opcode == Memset && length < 32;
        let mut ty = match () {
            () if call.opcode == Memset
                && !is_short_set
                && has(Features::NEON)
                && is_aligned(16) =>
            {
                ty::V2S64
            }
            () if !is_short_set && has(Features::FP) && is_aligned(16) => ty::S128,
            () if length >= 8 && is_aligned(8) => ty::S64,
            () if length >= 4 && is_aligned(4) => ty::S32,
            () if is_strict && slot.is_none() && align < 8 => ty::S8,
            () => ty::S64,
        };
        let is_volatile =
            if call.opcode == MemcpyInline { destination } else { last }.is_volatile();
        let may_overlap = |ty: Ty| {
            let align = if slot.is_some() { 1 } else { align };
            call.opcode != Memmove && !is_volatile && costs::misaligned_is_fast(target, ty, align)
        };
        let (mut accesses, mut done, most) = (Vec::new(), 0, most_accesses(f, target, call.opcode));
        while done < length {
            let left = length - done;
            while u64::from(ty.bytes()) > left {
                let smaller = Ty::scalar(if ty.is_vector() { 32 } else { ty.bits() / 2 });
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

    fn replace(self, b: &mut Editor, call: InstId) {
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
                Memset => self.set(b, (to, store), from),
                Memmove => self.load_then_store(b, (to, store), (from, load)),
                _ => self.copy(b, (to, store), (from, load)),
            });
        }
        b.erase(call);
    }

    fn copy(&self, b: &mut Editor, (to, store): Place, (from, load): Place) {
        for &(offset, ty) in &self.accesses {
            let step = (offset != 0).then(|| b.iconst(Ty::scalar(b.ty(from).bits()), offset));
            let flags = Flags::NUW | Flags::INBOUNDS;
            let past = |b: &mut Editor, base| {
                step.map_or(base, |it| b.op_with(PtrAdd, b.ty(base), &[base, it], flags))
            };
            let source = past(b, from);
            let value = b.load(Load, ty, source, load.part(offset, ty));
            let destination = past(b, to);
            b.store(value, destination, store.part(offset, ty));
        }
    }

    fn load_then_store(&self, b: &mut Editor, (to, store): Place, (from, load): Place) {
        let read = |&(offset, ty): &(i64, Ty)| {
            let source = b.object_offset(from, offset);
            b.load(Load, ty, source, load.part(offset, ty))
        };
        let values: Vec<Reg> = self.accesses.iter().map(read).collect();
        for (&(offset, ty), value) in self.accesses.iter().zip(values) {
            let destination = b.object_offset(to, offset);
            b.store(value, destination, store.part(offset, ty));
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
            let destination = b.object_offset(to, offset);
            b.store(value, destination, store.part(offset, ty));
        }
    }
}

/// An address, and what is known of the memory there.
type Place<'a> = (Reg, &'a MemOperand);

fn most_accesses(f: &Function, target: Target, call: Opcode) -> usize {
    // Apple's -Os gives up no speed.
    let wants_small = if target.os == Os::Darwin {
        f.attributes.has("minsize")
    } else {
        f.attributes.optimize_for_size()
    };
    match (call, wants_small || target.has(Features::STRICT_ALIGN)) {
        (MemcpyInline, _) => MOST_ACCESSES,
        (Memset, true) => 8,
        (Memset, false) => 32,
        (_, true) => 4,
        (_, false) => 16,
    }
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
