//! `LegalityPredicates`.

use gisel_cxx::{Call, Result, Section, Value};
use gisel_mir::mir::Ty;

use super::host::Native;
use super::values::{Access, Asked, callable, divisor, index, signatures};

pub const SECTION: Section<Native> = Section {
    title: "Predicates",
    header: "",
    calls: &[
        ("auto {all any}(LegalityPredicate First, ...)", |_, c| {
            let (parts, decisive) = (c.args.clone(), c.name == "any");
            predicate(c, move |asked| {
                for part in &parts {
                    if asked.holds(part)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            })
        }),
        ("auto predNot(LegalityPredicate)", |_, c| {
            let inner = c.arg(0).clone();
            predicate(c, move |asked| Ok(!asked.holds(&inner)?))
        }),
        ("auto typeIs(unsigned, LLT)", |_, c| against_type(c, |ty, other| ty == other)),
        ("auto typeIsNot(unsigned, LLT)", |_, c| against_type(c, |ty, other| ty != other)),
        ("auto elementTypeIs(unsigned, LLT)", |_, c| {
            against_type(c, |ty, element| ty.is_vector() && ty.element() == element)
        }),
        ("auto typeInSet(unsigned Index, auto Types)", |_, c| in_set(c)),
        ("auto typePairInSet(unsigned A, unsigned B, auto Types)", |_, c| in_set(c)),
        ("auto typeTupleInSet(unsigned A, unsigned B, unsigned C, auto Types)", |_, c| in_set(c)),
        ("auto isScalar(unsigned)", |_, c| of_type(c, Ty::is_scalar)),
        ("auto isVector(unsigned)", |_, c| of_type(c, Ty::is_vector)),
        ("auto isPointer(unsigned)", |_, c| of_type(c, Ty::is_pointer)),
        ("auto isPointer(unsigned, unsigned)", |_, c| {
            against_number(c, |ty, space| ty.is_pointer() && ty.address_space() == space)
        }),
        ("auto isPointerVector(unsigned)", |_, c| {
            of_type(c, |ty| ty.is_vector() && ty.holds_pointers())
        }),
        ("auto sizeIs(unsigned, unsigned)", |_, c| against_number(c, |ty, bits| ty.bits() == bits)),
        ("auto scalarNarrowerThan(unsigned, unsigned)", |_, c| {
            against_number(c, |ty, bits| ty.is_scalar() && ty.bits() < bits)
        }),
        ("auto scalarWiderThan(unsigned, unsigned)", |_, c| {
            against_number(c, |ty, bits| ty.is_scalar() && ty.bits() > bits)
        }),
        ("auto scalarOrEltNarrowerThan(unsigned, unsigned)", |_, c| {
            against_number(c, |ty, bits| ty.element_bits() < bits)
        }),
        ("auto scalarOrEltWiderThan(unsigned, unsigned)", |_, c| {
            against_number(c, |ty, bits| ty.element_bits() > bits)
        }),
        ("auto sizeNotMultipleOf(unsigned, unsigned)", |_, c| {
            divisor(c, 1)?;
            against_number(c, |ty, bits| ty.is_scalar() && !ty.bits().is_multiple_of(bits))
        }),
        ("auto sizeNotPow2(unsigned)", |_, c| {
            of_type(c, |ty| ty.is_scalar() && !ty.bits().is_power_of_two())
        }),
        ("auto scalarOrEltSizeNotPow2(unsigned)", |_, c| {
            of_type(c, |ty| !ty.element_bits().is_power_of_two())
        }),
        ("auto numElementsNotPow2(unsigned)", |_, c| {
            of_type(c, |ty| ty.is_fixed_vector() && !ty.lanes().is_power_of_two())
        }),
        ("auto vectorElementCountIsGreaterThan(unsigned, unsigned)", |_, c| {
            against_number(c, |ty, lanes| ty.is_fixed_vector() && ty.lanes() > lanes)
        }),
        ("auto vectorElementCountIsLessThanOrEqualTo(unsigned, unsigned)", |_, c| {
            against_number(c, |ty, lanes| ty.is_fixed_vector() && ty.lanes() <= lanes)
        }),
        ("auto sameSize(unsigned, unsigned)", |_, c| of_sizes(c, u32::eq)),
        ("auto largerThan(unsigned, unsigned)", |_, c| of_sizes(c, u32::gt)),
        ("auto smallerThan(unsigned, unsigned)", |_, c| of_sizes(c, u32::lt)),
        ("auto memSizeInBytesNotPow2(unsigned)", |_, c| {
            index(c, 0).and_then(|at| of_memory(c, at, has_odd_bytes))
        }),
        ("auto memSizeNotByteSizePow2(unsigned)", |_, c| {
            index(c, 0).and_then(|at| of_memory(c, at, has_odd_bits))
        }),
        ("auto atomicOrderingAtLeastOrStrongerThan(unsigned, unsigned)", |_, c| {
            const ACQUIRE_AND_RELEASE: (u32, u32) = (4, 5);
            let (access, least) = (index(c, 0)?, c.unsigned(1)?);
            predicate(c, move |asked| {
                let ordering = asked.memory(access, "Ordering")?.unsigned()?;
                Ok(ordering >= least && (least, ordering) != ACQUIRE_AND_RELEASE)
            })
        }),
        (
            "auto typePairAndMemDescInSet(unsigned A, unsigned B, unsigned Access, auto List)",
            |_, c| {
                let indices = [index(c, 0)?, index(c, 1)?, index(c, 2)?];
                let list = Access::list(c.arg(3))?;
                in_accesses(c, indices, list)
            },
        ),
    ],
};

pub fn predicate(
    call: &mut Call,
    holds: impl Fn(&mut Asked) -> Result<bool> + Send + Sync + 'static,
) -> Result<Value> {
    callable(call, move |asked| holds(asked).map(Value::from))
}

/// A test of the type whose index is the first argument.
fn of_type(call: &mut Call, holds: impl Fn(Ty) -> bool + Send + Sync + 'static) -> Result<Value> {
    let at = index(call, 0)?;
    predicate(call, move |asked| Ok(holds(asked.ty(at)?)))
}

fn against_type(call: &mut Call, holds: fn(Ty, Ty) -> bool) -> Result<Value> {
    let other = call.ty(1)?;
    of_type(call, move |ty| holds(ty, other))
}

fn against_number(call: &mut Call, holds: fn(Ty, u32) -> bool) -> Result<Value> {
    let number = call.unsigned(1)?;
    of_type(call, move |ty| holds(ty, number))
}

fn of_sizes(call: &mut Call, holds: fn(&u32, &u32) -> bool) -> Result<Value> {
    let (a, b) = (index(call, 0)?, index(call, 1)?);
    predicate(call, move |asked| Ok(holds(&asked.ty(a)?.bits(), &asked.ty(b)?.bits())))
}

/// The arguments are type indices, and then the list.
fn in_set(call: &mut Call) -> Result<Value> {
    let count = call.args.len() - 1;
    let indices: Vec<usize> = (0..count).map(|at| index(call, at)).collect::<Result<_>>()?;
    let list = signatures(call.arg(count))?;
    gisel_cxx::require(list.iter().all(|it| it.len() == count), || {
        format!("each item of this list must have {count} types")
    })?;
    predicate(call, move |asked| {
        let types: Vec<Ty> = indices.iter().map(|&at| asked.ty(at)).collect::<Result<_>>()?;
        Ok(list.contains(&types))
    })
}

pub fn has_odd_bytes(memory: Ty) -> bool {
    !memory.bytes().is_power_of_two()
}

pub fn has_odd_bits(memory: Ty) -> bool {
    !memory.bits().is_multiple_of(8) || has_odd_bytes(memory)
}

pub fn of_memory(call: &mut Call, access: usize, holds: fn(Ty) -> bool) -> Result<Value> {
    predicate(call, move |asked| Ok(holds(asked.memory(access, "MemoryTy")?.ty()?)))
}

pub fn in_accesses(
    call: &mut Call,
    [a, b, access]: [usize; 3],
    list: Vec<Access>,
) -> Result<Value> {
    predicate(call, move |asked| {
        let types = [asked.ty(a)?, asked.ty(b)?];
        let memory = asked.memory(access, "MemoryTy")?.ty()?;
        let align = asked.memory(access, "AlignInBits")?.int()?;
        Ok(list.iter().any(|it| it.admits(types, memory, align)))
    })
}
