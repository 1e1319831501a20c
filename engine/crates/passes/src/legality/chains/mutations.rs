//! `LegalizeMutations`.

use gisel_cxx::{Call, Result, Section, Value};
use gisel_mir::mir::Ty;

use super::host::Native;
use super::values::{callable, divisor, index};

pub const SECTION: Section<Native> = Section {
    title: "Mutations",
    header: "",
    calls: &[
        ("auto changeTo(unsigned Index, auto Other)", |_, c| towards(c, |_, other| other)),
        ("auto changeElementTo(unsigned Index, auto Other)", |_, c| {
            towards(
                c,
                |ty, other| if ty.is_vector() { ty.with_element(other.element()) } else { other },
            )
        }),
        ("auto changeElementSizeTo(unsigned Index, auto Other)", |_, c| {
            towards(c, |ty, other| ty.with_element_bits(other.element_bits()))
        }),
        ("auto changeElementCountTo(unsigned, unsigned)", |_, c| {
            towards(c, |ty, other| other.with_element(ty.element()))
        }),
        ("auto changeElementCountTo(unsigned, ElementCount)", |_, c| {
            let (lanes, is_scalable) = (c.arg(1).field("Least")?, c.arg(1).field("Scalable")?);
            let make = if is_scalable.truth()? { Ty::scalable_vector } else { Ty::vector };
            let lanes = lanes.unsigned()?;
            mutation(c, move |ty| make(lanes, ty.element()))
        }),
        ("auto widenScalarOrEltToNextPow2(unsigned Index, unsigned Min = 0)", |_, c| {
            let least = c.unsigned(1)?;
            mutation(c, move |ty| {
                ty.with_element_bits(ty.element_bits().next_power_of_two().max(least))
            })
        }),
        ("auto widenScalarOrEltToNextMultipleOf(unsigned, unsigned)", |_, c| {
            let unit = divisor(c, 1)?;
            mutation(c, move |ty| ty.with_element_bits(ty.element_bits().next_multiple_of(unit)))
        }),
        ("auto moreElementsToNextPow2(unsigned Index, unsigned Min = 0)", |_, c| {
            let least = c.unsigned(1)?;
            mutation(c, move |ty| ty.with_lanes(ty.lanes().next_power_of_two().max(least)))
        }),
        ("auto scalarize(unsigned)", |_, c| mutation(c, Ty::element)),
    ],
};

fn change(at: usize, new: Ty) -> Value {
    Value::Tuple(vec![at.into(), new.into()])
}

/// A change of the type whose index is the first argument.
fn mutation(call: &mut Call, new: impl Fn(Ty) -> Ty + Send + Sync + 'static) -> Result<Value> {
    let at = index(call, 0)?;
    callable(call, move |asked| Ok(change(at, new(asked.ty(at)?))))
}

/// The same, where the second argument is another type or its index.
fn towards(call: &mut Call, new: fn(Ty, Ty) -> Ty) -> Result<Value> {
    if let Ok(other) = call.ty(1) {
        return mutation(call, move |ty| new(ty, other));
    }
    let (at, other) = (index(call, 0)?, index(call, 1)?);
    callable(call, move |asked| Ok(change(at, new(asked.ty(at)?, asked.ty(other)?))))
}
