//! What each opcode means. Each file takes a family, and answers `None` for operands that are
//! not of the shape that the opcode wants.

mod aarch64;
mod access;
mod atomics;
mod bfloat;
mod blocks;
mod calls;
mod float;
mod integer;
mod libcalls;
mod opaque;
mod promises;
mod selected;
mod shape;

pub use bfloat::Bfloats;
use gisel_mir::mir::{Flags, Inst, Opcode, Operand, Traits, Ty};
pub use selected::{
    are_flags_live_after, clears_the_rest, early_flags_for, mentions_flags, type_of,
};

use super::Side;
use super::machine::{Computation, Machine};
use super::term::Term;
use super::value::{Lane, Value, licences_in};

/// An instruction with its operands read.
pub struct Operation<'t> {
    /// Not `inst`'s own where that is a call to a library function.
    pub opcode: Opcode,
    pub flags: Flags,
    pub inst: &'t Inst,
    /// The types of the results.
    pub types: Vec<Ty>,
    /// The values of the register operands.
    pub args: Vec<Value<'t>>,
    pub bfloats: Bfloats,
}

type Results<'t> = Option<Vec<Value<'t>>>;

/// One lane of each result.
type Bits<'t> = smallvec::SmallVec<[Term<'t>; 2]>;

/// The same lane of each operand of an operation that works lane by lane.
struct Slice<'a, 't> {
    operation: &'a Operation<'t>,
    opcode: Opcode,
    args: &'a [Term<'t>],
    /// The width of the first result.
    width: u32,
    /// Whether the results are poison for a reason other than a poison operand.
    poison: Term<'t>,
}

impl<'t> Machine<'t> {
    pub(super) fn perform(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let families = [
            Self::transfer,
            Self::keep_promise,
            Self::selected,
            Self::rearrange,
            Self::access,
            Self::aarch64,
            Self::neon_intrinsic,
            Self::by_lane,
            Self::opaque,
        ];
        families.into_iter().find_map(|family| family(self, operation))
    }

    fn by_lane(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let ty = operation.types.first()?;
        let mut results = vec![Vec::new(); operation.types.len()];
        for index in 0..ty.lanes() as usize {
            // A scalar operand of a vector operation serves every lane.
            let lanes = operation.args.iter().map(|arg| arg.get(index.min(arg.len() - 1)).copied());
            let lanes: Vec<_> = lanes.collect::<Option<_>>()?;
            for (result, lane) in
                results.iter_mut().zip(self.one_lane(operation, operation.opcode, &lanes)?)
            {
                result.push(lane);
            }
            if self.terms.is_full() {
                return None;
            }
        }
        Some(results)
    }

    /// One lane of `opcode`, with the flags and the result types of `operation`.
    fn one_lane(
        &mut self,
        operation: &Operation<'t>,
        opcode: Opcode,
        lanes: &[Lane<'t>],
    ) -> Option<Vec<Lane<'t>>> {
        let args: Vec<_> = lanes.iter().map(|lane| lane.bits).collect();
        let (width, poison) = (operation.types.first()?.element_bits(), self.terms.truth(false));
        let mut slice = Slice { operation, opcode, args: &args, width, poison };
        let bits = self.integer(&mut slice, lanes).or_else(|| self.float_or_bfloat(&mut slice))?;
        let licences = self.note_computation(&slice);
        let unmasked = match (opcode, lanes) {
            (Opcode::And, &[a, b]) if self.side == Side::New => Some(without_masked_licences(a, b)),
            _ => None,
        };
        let sources = unmasked.as_ref().map_or(lanes, |it| it.as_slice());
        let result = |bits| Lane::made_from(bits, sources.iter().copied());
        Some(
            bits.into_iter()
                .map(|bits| result(bits).poisoned_if(slice.poison).licensed(licences))
                .collect(),
        )
    }

    /// Keeps what is needed to tell whether an operation gains a flag, and returns its licences.
    fn note_computation(&mut self, slice: &Slice<'_, 't>) -> Option<Term<'t>> {
        let (opcode, flags) = (slice.opcode, slice.operation.flags);
        let may_have_flags = opcode.info().flags.intersects(Flags::REASSOC | Flags::INBOUNDS);
        // Comparisons of the same operands are no twins, since their predicates may differ.
        if may_have_flags && opcode != Opcode::Fcmp {
            let mut operands: Vec<_> =
                slice.args.iter().map(|&it| self.world.as_number(it)).collect();
            if opcode.has(Traits::COMMUTES) {
                operands.sort_unstable();
            }
            self.computations.push(Computation { inst: self.current()?, opcode, operands, flags });
        }
        licences_in(self.terms, flags)
    }

    /// Makes the results poison if the operation has `flag` and its promise is `broken`.
    fn promise(
        &mut self,
        slice: &mut Slice<'_, 't>,
        flag: Flags,
        broken: impl FnOnce() -> Term<'t>,
    ) {
        if slice.operation.flags.intersects(flag) {
            slice.poison = slice.poison | self.poison_if(broken(), broken_promise(flag));
        }
    }
}

impl Operation<'_> {
    /// The first operand that is a plain number.
    fn imm(&self) -> Option<i64> {
        self.inst.operands.iter().find_map(|operand| match operand {
            Operand::Imm(value) => Some(*value),
            _ => None,
        })
    }

    /// [`Self::imm`] as a position or a count of bits or lanes.
    fn small_imm(&self) -> Option<u32> {
        self.imm().and_then(|value| u32::try_from(value).ok()).filter(|&value| value < 1 << 20)
    }
}

impl<'t> Slice<'_, 't> {
    /// A condition as result number `position`: 1 in a scalar, and all ones in a vector's lane.
    fn boolean(&self, position: usize, condition: Term<'t>) -> Option<Term<'t>> {
        let ty = self.operation.types.get(position)?;
        Some(condition.extend(ty.element_bits(), ty.is_vector()))
    }
}

fn broken_promise(flag: Flags) -> &'static str {
    match flag {
        Flags::NUW => "nuw does not hold",
        Flags::NSW => "nsw does not hold",
        Flags::EXACT => "exact does not hold",
        Flags::DISJOINT => "disjoint does not hold",
        Flags::NNEG => "nneg does not hold",
        Flags::SAMESIGN => "samesign does not hold",
        Flags::NNAN => "nnan does not hold",
        Flags::NINF => "ninf does not hold",
        _ => "nusw does not hold",
    }
}

/// The operands of a `G_AND`, which does not depend on one that the other masks out.
fn without_masked_licences<'t>(a: Lane<'t>, b: Lane<'t>) -> [Lane<'t>; 2] {
    if a.licences.is_none() && b.licences.is_none() {
        return [a, b];
    }
    let unless = |lane: Lane<'t>, is_masked: Term<'t>| Lane {
        licences: lane.licences.map(|it| is_masked.pick(it.like(0), it)),
        ..lane
    };
    let masks_first = b.bits.is_zero();
    [unless(a, masks_first), unless(b, a.bits.is_zero() & !masks_first)]
}
