//! What code asks of the target, of its legality table, and of an access to memory.

use gisel_cxx::{Call, Result, Section, Value, error, require};
use gisel_mir::config::FpContract;
use gisel_mir::mir::{Access, AtomicOrdering, MemOperand, Opcode, Ty};
use gisel_mir::num::Int;

use super::{Combine, Native};
use crate::combine::rules::reciprocal::{Signed, Unsigned};
use crate::legality::{Action, Query};
use crate::target::Fusing;

pub const SECTION: Section<Native> = Section {
    title: "The target, legality and memory",
    header: include_str!("target.h"),
    calls: &[
        ("bool isBeforeLegalizer_()", |h, c| {
            let is_before = h.context.is_before_legalizer;
            if is_before {
                c.machine.tell(|| "the legalizer is still to come".into());
            }
            Ok(is_before.into())
        }),
        ("int action_(LegalityQuery)", action),
        ("bool fusesFreely_()", |h, _| {
            Ok((h.context.config.subtarget.fp_contract == FpContract::Fast).into())
        }),
        ("bool DataLayout::isBigEndian()", |h, _| Ok(h.context.config.subtarget.big_endian.into())),
        ("bool DataLayout::isNonIntegralAddressSpace(unsigned)", |h, c| {
            Ok(h.f().module.is_non_integral(c.unsigned(0)?).into())
        }),
        ("bool Function::hasMinSize()", |h, _| Ok(h.f().attributes.has("minsize").into())),
        ("bool Function::hasOptSize()", |h, _| Ok(h.f().attributes.optimize_for_size().into())),
        ("bool TargetLowering::isTruncateFree(LLT, LLT, ...)", |h, c| cast_is_free(h, c, false)),
        ("bool TargetLowering::isZExtFree(LLT, LLT, ...)", |h, c| cast_is_free(h, c, true)),
        ("bool TargetLowering::isFMAFasterThanFMulAndFAdd(auto, LLT)", |h, c| {
            Ok(fusing(h, c.ty(1)?).has_fast_fma.into())
        }),
        ("bool TargetLowering::isFMADLegal(auto, LLT)", |h, c| {
            Ok(fusing(h, c.ty(1)?).has_fmad.into())
        }),
        ("bool TargetLowering::enableAggressiveFMAFusion(LLT)", |h, c| {
            Ok(fusing(h, c.ty(0)?).is_aggressive.into())
        }),
        ("bool TargetLowering::isFPExtFoldable(auto, unsigned, LLT, LLT)", |h, c| {
            Ok((fusing(h, c.ty(2)?).extends_from == Some(c.ty(3)?.element_bits())).into())
        }),
        ("int64_t getICmpTrueVal(TargetLowering, bool, bool)", |h, c| {
            let ty = Ty::vector(if c.truth(1)? { 2 } else { 1 }, Ty::scalar(32));
            h.ask(|cx| cx.boolean(ty, true))
        }),
        ("LLT MachineMemOperand::{getMemoryType getType}()", |_, c| read(c, |it| it.ty)),
        ("uint64_t MachineMemOperand::align_()", |_, c| read(c, MemOperand::align)),
        ("unsigned MachineMemOperand::getAddrSpace()", |_, c| read(c, |it| it.address_space)),
        ("int64_t MachineMemOperand::getOffset()", |_, c| read(c, |it| it.offset)),
        ("bool MachineMemOperand::isConstant_()", |_, c| {
            let fixed = Access::INVARIANT | Access::DEREFERENCEABLE;
            read(c, |it| it.access.contains(fixed) && it.is_unordered())
        }),
        ("auto UnsignedDivisionByConstantInfo::get(APInt, unsigned = 0)", |_, c| {
            let (divisor, zeros) = (divisor(c)?, c.unsigned(1)?);
            require(zeros <= divisor.leading_zeros(), || "too many leading zeros".into())?;
            let found = Unsigned::new(&divisor, zeros).ok_or_else(|| error(NO_MULTIPLIER))?;
            let Unsigned { factor, overflows, post_shift, pre_shift } = found;
            let fields = vec![factor.into(), overflows.into(), post_shift.into(), pre_shift.into()];
            c.machine.record("UnsignedDivisionByConstantInfo", fields)
        }),
        ("auto SignedDivisionByConstantInfo::get(APInt)", |_, c| {
            let found = Signed::new(&divisor(c)?).ok_or_else(|| error(NO_MULTIPLIER))?;
            let fields = vec![found.factor.into(), found.shift.into()];
            c.machine.record("SignedDivisionByConstantInfo", fields)
        }),
        ("bool allowsMisaligned_()", |h, _| {
            Ok(h.context.target.costs().allows_misaligned().into())
        }),
        ("bool misalignedIsFast_(LLT, uint64_t)", |h, c| {
            Ok(h.context.target.costs().misaligned_is_fast(c.ty(0)?, c.int(1)? as u64).into())
        }),
        ("unsigned incrementBits_()", |h, _| Ok(h.context.target.costs().increment_bits().into())),
        ("bool offsetIsFree_(LLT, int64_t)", |h, c| {
            Ok(h.context.target.costs().offset_is_free(c.ty(0)?, c.int(1)? as i64).into())
        }),
        ("bool MachineMemOperand::isAtomic()", |_, c| read(c, MemOperand::is_atomic)),
        ("bool MachineMemOperand::isVolatile()", |_, c| read(c, MemOperand::is_volatile)),
        ("bool MachineMemOperand::isUnordered()", |_, c| read(c, MemOperand::is_unordered)),
        ("AtomicOrdering MachineMemOperand::getSuccessOrdering()", |_, c| {
            read(c, |access| ORDERINGS.iter().position(|&it| it == access.ordering))
        }),
        (
            "auto MachineFunction::getMachineMemOperand(MachineMemOperand *, int64_t, LLT)",
            |_, c| Ok(access(access_of(c.arg(0))?.part(c.int(1)? as i64, c.ty(2)?))),
        ),
        (
            "auto MachineFunction::getMachineMemOperand(MachineMemOperand *, MachineMemOperand, LLT)",
            |_, c| {
                let MemOperand { base, offset, address_space, .. } = access_of(c.arg(1))?.clone();
                let retyped = access_of(c.arg(0))?.retyped(c.ty(2)?);
                Ok(access(MemOperand { base, offset, address_space, ..retyped }))
            },
        ),
    ],
};

/// By LLVM's numbers, of which 3 is not used.
const ORDERINGS: [Option<AtomicOrdering>; 8] = {
    use AtomicOrdering::*;
    [
        None,
        Some(Unordered),
        Some(Monotonic),
        None,
        Some(Acquire),
        Some(Release),
        Some(AcqRel),
        Some(SeqCst),
    ]
};

pub fn access(access: MemOperand) -> Value {
    Value::object("MachineMemOperand", access)
}

pub fn access_of(value: &Value) -> Result<&MemOperand> {
    value.downcast().ok_or_else(|| value.is_not("a MachineMemOperand"))
}

fn read<T: Into<Value>>(c: &Call, get: impl FnOnce(&MemOperand) -> T) -> Result<Value> {
    Ok(get(access_of(c.this()?)?).into())
}

const NO_MULTIPLIER: &str = "no multiplier stands for this divisor";

fn divisor(c: &mut Call) -> Result<Int> {
    let divisor = c.ap_int(0)?;
    require(!divisor.is_zero(), || NO_MULTIPLIER.into())?;
    c.machine.spend((divisor.width() as usize / 16).saturating_pow(3))?;
    Ok(divisor)
}

fn fusing(h: &Combine, ty: Ty) -> Fusing {
    h.context.target.costs().fusing(ty)
}

fn cast_is_free(h: &Combine, c: &Call, widens: bool) -> Result<Value> {
    let (from, to) = (c.ty(0)?, c.ty(1)?);
    let is_that_cast = from.bits() != to.bits() && (from.bits() < to.bits()) == widens;
    Ok((is_that_cast && h.context.target.costs().cast_is_free(from, to)).into())
}

/// The number of a `LegalizeAction`.
fn action(h: &Combine, c: &mut Call) -> Result<Value> {
    let opcode: Opcode = c.arg(0).field("Opcode")?.opcode()?;
    let types =
        c.arg(0).field("Types")?.list()?.iter().map(Value::ty).collect::<Result<Vec<_>>>()?;
    let needed =
        opcode.slots().filter_map(|slot| slot.type_index()).max().map_or(0, |last| last + 1);
    require(!types.is_empty() || needed == 0, || {
        format!("this asks about {opcode} with no types")
    })?;
    let mut query = Query::new(opcode, &types);
    if let Some(memory) = c.arg(0).field("MMODescrs")?.list()?.first() {
        let ordering = ORDERINGS.get(memory.field("Ordering")?.unsigned()? as usize);
        query = query.with_memory(memory.field("MemoryTy")?.ty()?, ordering.copied().flatten());
    }
    let action = h.context.legality.action(&query);
    c.machine.tell(|| {
        let types: Vec<_> = types.iter().map(Ty::to_string).collect();
        let not = if action == Action::Legal { "" } else { "not " };
        format!("{opcode} is {not}legal for {}", types.join(", "))
    });
    Ok(Value::from(match action {
        Action::Legal => 0,
        Action::Narrow(..) => 1,
        Action::Widen(..) => 2,
        Action::FewerElements(..) => 3,
        Action::MoreElements(..) => 4,
        Action::Bitcast(..) => 5,
        Action::Lower => 6,
        Action::Libcall => 7,
        Action::Custom => 8,
        Action::Unsupported => 9,
    }))
}
