//! What each opcode means. Each file takes a family, and answers `None` for operands that are
//! not of the shape that the opcode wants.

mod aarch64;
mod access;
mod calls;
mod float;
mod integer;
mod libcalls;
mod shape;

pub use access::is_private;
pub use calls::RETURN;
use gisel_mir::mir::{Flags, Inst, Opcode, Operand, Traits, Ty};

use super::machine::Machine;
use super::term::{Op, Term};
use super::value::{Lane, Value};
use super::world::key_of;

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
}

/// The most lanes of results times lanes of operands for an operation without a meaning.
const OPAQUE_OPERANDS: usize = 1 << 16;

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
        let families =
            [Self::transfer, Self::rearrange, Self::access, Self::aarch64, Self::by_lane];
        families.into_iter().find_map(|family| family(self, operation)).or_else(|| {
            let acts = Traits::LOADS | Traits::STORES | Traits::EFFECT | Traits::CALL;
            match operation.inst.has(acts | Traits::TERMINATOR) {
                true => self.event(operation),
                false => self.opaque_results(operation),
            }
        })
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
        let bits = self.integer(&mut slice, lanes).or_else(|| self.float(&mut slice))?;
        let poison = self.terms.any(lanes.iter().map(|lane| lane.poison)) | slice.poison;
        Some(bits.into_iter().map(|bits| Lane { bits, poison }).collect())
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

    fn opaque_results(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let what = operation.describe();
        let name = operation.inst.intrinsic().unwrap_or(operation.inst.mnemonic());
        self.opaque.get_or_insert_with(|| name.into());
        let lanes = operation.args.iter().flatten();
        let args: Vec<_> = lanes.flat_map(|lane| [lane.bits, lane.poison]).collect();
        if args.len() * operation.types.iter().map(|ty| ty.lanes() as usize).sum::<usize>()
            > OPAQUE_OPERANDS
        {
            return None;
        }
        let result = |(position, ty): (usize, &Ty)| {
            let part = |lane: u32, width: u32| {
                let key = key_of((&what, operation.inst.flags, position, lane, width));
                self.terms.apply(Op::Opaque(key), &args, width)
            };
            let lane =
                |lane: u32| Lane { bits: part(lane, ty.element_bits()), poison: part(!lane, 1) };
            (0..ty.lanes()).map(lane).collect()
        };
        Some(operation.types.iter().enumerate().map(result).collect())
    }
}

impl Operation<'_> {
    /// The opcode and every operand that is not a register.
    fn describe(&self) -> String {
        let operands = self.inst.operands.iter().filter(|it| it.as_reg().is_none());
        operands.fold(self.inst.mnemonic().into(), |text, operand| format!("{text} {operand:?}"))
    }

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
