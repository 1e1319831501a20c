//! The methods of `LegalizeRuleSet`. Each adds one link to its chain.

use gisel_cxx::{Call, Result, Section, Value, require};
use gisel_mir::limits::{LANES, SCALAR_BITS};
use gisel_mir::mir::Ty;

use super::Asking;
use super::host::{Builder, Native};
use super::predicates::{has_odd_bits, has_odd_bytes, in_accesses, of_memory};
use super::values::{Access, divisor, index, no_type, signatures, types};
use crate::legality::code::stem;
use crate::legality::{Action, Rules};

macro_rules! method {
    ($signature:literal) => {
        concat!("LegalizeRuleSet LegalizeRuleSet::", $signature)
    };
}

pub const SECTION: Section<Native> = Section {
    title: "The calls of a chain",
    header: "",
    calls: &[
        (method!("{alwaysLegal lower libcall custom unsupported}()"), |it, c| {
            named(it, c, Gate::Always, Value::Null, |_| Ok(true))
        }),
        (
            method!("{legalIf lowerIf libcallIf customIf unsupportedIf}(LegalityPredicate)"),
            conditional,
        ),
        (
            method!(
                "{lowerIf bitcastIf widenScalarIf narrowScalarIf moreElementsIf fewerElementsIf}(LegalityPredicate, LegalizeMutation)"
            ),
            conditional,
        ),
        (
            method!(
                "{legalFor lowerFor libcallFor customFor unsupportedFor legalForTypeWithAnyImm}(auto Types)"
            ),
            listed,
        ),
        (method!("{legalFor lowerFor libcallFor customFor}(bool Pred, auto Types)"), listed),
        (
            method!(
                "{lowerFor widenScalarFor narrowScalarFor}(auto Types, LegalizeMutation Mutation)"
            ),
            listed,
        ),
        (
            method!(
                "{legalForCartesianProduct lowerForCartesianProduct libcallForCartesianProduct customForCartesianProduct}(auto Types, ...)"
            ),
            product,
        ),
        (method!("legalForTypesWithMemDesc(auto Accesses, ...)"), |it, c| {
            let gate = Gate::leading(c, 1)?;
            let list = Access::list(c.arg(0))?;
            let test = in_accesses(c, [0, 1, 0], list)?;
            named(it, c, gate, Value::Null, move |asking| asking.holds(&test))
        }),
        (method!("{unsupportedIfMemSizeNotPow2 lowerIfMemSizeNotPow2}()"), |it, c| {
            by_memory(it, c, has_odd_bytes)
        }),
        (method!("lowerIfMemSizeNotByteSizePow2()"), |it, c| by_memory(it, c, has_odd_bits)),
        (method!("narrowScalar(unsigned, LegalizeMutation)"), |it, c| {
            let at = index(c, 0)?;
            named(it, c, Gate::Always, c.arg(1).clone(), move |asking| {
                Ok(asking.ty(at)?.is_scalar())
            })
        }),
        (method!("{minScalar maxScalar minScalarOrElt maxScalarOrElt}(unsigned, LLT)"), bound),
        (method!("minScalar(bool, unsigned, LLT)"), bound),
        (
            method!("{minScalarIf maxScalarIf minScalarOrEltIf}(LegalityPredicate, unsigned, LLT)"),
            bound,
        ),
        (method!("{clampScalar clampScalarOrElt}(unsigned, LLT, LLT)"), clamp),
        (method!("clampScalar(bool, unsigned, LLT, LLT)"), clamp),
        (method!("widenScalarToNextPow2(unsigned Index, unsigned MinSize = 0)"), |it, c| {
            sized(it, c, |rules, at, least| _ = rules.scalar_to_pow2(at, least))
        }),
        (method!("widenScalarOrEltToNextPow2(unsigned Index, unsigned MinSize = 0)"), |it, c| {
            sized(it, c, |rules, at, least| _ = rules.element_to_pow2(at, least))
        }),
        (
            method!("widenScalarOrEltToNextPow2OrMinSize(unsigned Index, unsigned MinSize = 0)"),
            |it, c| sized(it, c, |rules, at, least| _ = rules.element_to_pow2_from(at, least)),
        ),
        (method!("widenVectorEltsToVectorMinSize(unsigned, unsigned)"), |it, c| {
            sized(it, c, |rules, at, bits| _ = rules.min_vector_bits(at, bits))
        }),
        (method!("widenScalarToNextMultipleOf(unsigned, unsigned)"), |it, c| {
            divisor(c, 1)?;
            sized(it, c, |rules, at, unit| {
                let ty = rules.ty(at);
                let wider = Action::Widen(
                    at,
                    ty.with_element_bits(ty.bits().div_ceil(unit).saturating_mul(unit)),
                );
                rules.answer = (ty.is_scalar() && !ty.bits().is_multiple_of(unit)).then_some(wider);
            })
        }),
        (
            method!("{minScalarSameAs maxScalarSameAs scalarSameSizeAs}(unsigned, unsigned)"),
            same_size,
        ),
        (
            method!(
                "{minScalarEltSameAsIf maxScalarEltSameAsIf}(LegalityPredicate, unsigned, unsigned)"
            ),
            same_elements,
        ),
        (method!("scalarize(unsigned)"), scalarize),
        (method!("scalarizeIf(LegalityPredicate, unsigned)"), scalarize),
        (method!("moreElementsToNextPow2(unsigned)"), |it, c| {
            shaping(it, c, Gate::Always, |rules, at| _ = rules.lanes_to_pow2(at))
        }),
        (
            method!(
                "{clampMinNumElements clampMaxNumElements alignNumElementsTo clampMaxNumElementsStrict}(unsigned, LLT, unsigned)"
            ),
            lanes,
        ),
        (method!("clampNumElements(unsigned, LLT, LLT)"), |it, c| {
            let (least, most) = (c.ty(1)?, c.ty(2)?);
            let are_alike = least.is_fixed_vector()
                && most.is_fixed_vector()
                && least.element() == most.element();
            require(are_alike, || {
                format!("{least} and {most} are not fixed vectors of one element")
            })?;
            shaping(it, c, Gate::Always, move |rules, at| {
                _ = rules.clamp_lanes(at, &[least], &[most])
            })
        }),
    ],
};

/// What must hold, besides a link's own test.
enum Gate {
    Always,
    Never,
    If(Value),
}

impl Gate {
    /// Takes the argument off a call that has one before its usual `count`.
    fn leading(call: &mut Call, count: usize) -> Result<Self> {
        if call.args.len() <= count {
            return Ok(Self::Always);
        }
        Ok(match call.args.remove(0) {
            flag @ Value::Int(_) if flag.truth()? => Self::Always,
            Value::Int(_) => Self::Never,
            predicate => Self::If(predicate),
        })
    }

    fn is_open(&self, asking: &mut Asking) -> Result<bool> {
        match self {
            Self::Always => Ok(true),
            Self::Never => Ok(false),
            Self::If(predicate) => asking.holds(predicate),
        }
    }
}

impl Asking<'_, '_> {
    fn ty(&self, index: usize) -> Result<Ty> {
        let ty = self.rules.query.types.get(index);
        ty.copied().filter(|it| it.is_some()).ok_or_else(|| no_type(index))
    }

    fn holds(&mut self, predicate: &Value) -> Result<bool> {
        self.machine.invoke(predicate, vec![self.query.clone()])?.truth()
    }

    fn mutate(&mut self, mutation: &Value) -> Result<(usize, Ty)> {
        let change = self.machine.invoke(mutation, vec![self.query.clone()])?;
        let [index, ty] = change.parts() else {
            return Err(change.is_not("a type index and a type"));
        };
        Ok((index.unsigned()? as usize, ty.ty()?))
    }
}

/// Adds a link, whose answer is an error if its new type is over the engine's limits.
fn bounded(
    builder: &Builder,
    call: &Call,
    ask: impl Fn(&mut Asking) -> Result<()> + Send + Sync + 'static,
) -> Result<Value> {
    builder.link(call, move |asking| {
        ask(asking)?;
        let Some((_, ty)) = asking.rules.answer.and_then(Action::change) else { return Ok(()) };
        require(ty.lanes() <= LANES && ty.bits() <= SCALAR_BITS, || {
            format!("{ty} is over the limit of {LANES} lanes and {SCALAR_BITS} bits")
        })
    })
}

/// A link whose action is the one that its method's name starts with.
fn named(
    builder: &Builder,
    call: &Call,
    gate: Gate,
    mutation: Value,
    test: impl Fn(&mut Asking) -> Result<bool> + Send + Sync + 'static,
) -> Result<Value> {
    use Action::*;
    let changing =
        [Widen, Narrow, MoreElements, FewerElements, Bitcast].map(|action| action(0, ()));
    let mut others = changing.into_iter().chain([Lower, Libcall, Custom, Unsupported]);
    let action = others.find(|it| call.name.starts_with(stem(it))).unwrap_or(Legal);
    bounded(builder, call, move |asking| {
        if gate.is_open(asking)? && test(asking)? {
            let change = action.change().map(|_| asking.mutate(&mutation)).transpose()?;
            let (index, ty) = change.unwrap_or_default();
            asking.rules.answer = Some(match action {
                Widen(..) => Widen(index, ty),
                Narrow(..) => Narrow(index, ty),
                MoreElements(..) => MoreElements(index, ty),
                FewerElements(..) => FewerElements(index, ty),
                Bitcast(..) => Bitcast(index, ty),
                plain => plain.map(|_, ()| ty),
            });
        }
        Ok(())
    })
}

fn conditional(builder: &Builder, call: &mut Call) -> Result<Value> {
    named(builder, call, Gate::If(call.arg(0).clone()), call.arg(1).clone(), |_| Ok(true))
}

fn listed(builder: &Builder, call: &mut Call) -> Result<Value> {
    let usual = if matches!(call.arg(0), Value::Int(_)) { 1 } else { 2 };
    let gate = Gate::leading(call, usual)?;
    let list = signatures(call.arg(0))?;
    let count = list.first().map_or(1, Vec::len);
    require(list.iter().all(|it| it.len() == count), || {
        "each item of this list must have the same number of types".into()
    })?;
    named(builder, call, gate, call.arg(1).clone(), move |asking| {
        let own: Vec<Ty> = (0..count).map(|at| asking.ty(at)).collect::<Result<_>>()?;
        Ok(list.contains(&own))
    })
}

/// One list stands for both of the first two types.
fn product(builder: &Builder, call: &mut Call) -> Result<Value> {
    let usual = if matches!(call.arg(0), Value::Int(_)) { 0 } else { call.args.len() };
    let gate = Gate::leading(call, usual)?;
    let mut lists: Vec<Vec<Ty>> = call.args.iter().map(types).collect::<Result<_>>()?;
    if let [only] = &lists[..] {
        lists = vec![only.clone(); 2];
    }
    named(builder, call, gate, Value::Null, move |asking| {
        lists
            .iter()
            .enumerate()
            .try_fold(true, |so_far, (at, list)| Ok(so_far && list.contains(&asking.ty(at)?)))
    })
}

fn by_memory(builder: &Builder, call: &mut Call, holds: fn(Ty) -> bool) -> Result<Value> {
    let test = of_memory(call, 0, holds)?;
    named(builder, call, Gate::If(test), Value::Null, |_| Ok(true))
}

/// A link that is a line about the type whose index is the first argument.
fn shaping(
    builder: &Builder,
    call: &Call,
    gate: Gate,
    line: impl Fn(&mut Rules, usize) + Send + Sync + 'static,
) -> Result<Value> {
    let at = index(call, 0)?;
    // These ask their predicate last, and so only about the types that they would change.
    let asks_last = call.name.ends_with("ScalarIf");
    bounded(builder, call, move |asking| {
        if !asks_last && !gate.is_open(asking)? {
            return Ok(());
        }
        asking.ty(at)?;
        line(&mut asking.rules, at);
        if asks_last && asking.rules.answer.is_some() && !gate.is_open(asking)? {
            asking.rules.answer = None;
        }
        Ok(())
    })
}

fn sized(builder: &Builder, call: &Call, line: fn(&mut Rules, usize, u32)) -> Result<Value> {
    let size = call.unsigned(1)?;
    shaping(builder, call, Gate::Always, move |rules, at| line(rules, at, size))
}

fn max_element(rules: &mut Rules, at: usize, most: Ty) {
    let ty = rules.ty(at);
    if rules.answer.is_none() && ty.element_bits() > most.element_bits() {
        rules.answer = Some(Action::Narrow(at, ty.with_element_bits(most.element_bits())));
    }
}

fn bound(builder: &Builder, call: &mut Call) -> Result<Value> {
    let gate = Gate::leading(call, 2)?;
    let (limit, kind) = (call.ty(1)?, (call.name.starts_with("min"), call.name.contains("OrElt")));
    shaping(builder, call, gate, move |rules, at| match kind {
        (true, false) => _ = rules.min_scalar(at, limit),
        (false, false) => _ = rules.max_scalar(at, limit),
        (true, true) => _ = rules.min_element(at, limit.element()),
        (false, true) => max_element(rules, at, limit),
    })
}

fn clamp(builder: &Builder, call: &mut Call) -> Result<Value> {
    let gate = Gate::leading(call, 3)?;
    let (least, most, is_of_elements) = (call.ty(1)?, call.ty(2)?, call.name.ends_with("OrElt"));
    require(is_of_elements || least.is_scalar() && most.is_scalar(), || {
        format!("{least} and {most} are not both scalars")
    })?;
    shaping(builder, call, gate, move |rules, at| match is_of_elements {
        true => max_element(rules.min_element(at, least.element()), at, most),
        false => _ = rules.clamp_scalar(at, least, most),
    })
}

/// A link that compares the types whose indices are the two arguments.
fn comparing(
    builder: &Builder,
    call: &Call,
    gate: Gate,
    answer: impl Fn(usize, Ty, Ty) -> Option<Action> + Send + Sync + 'static,
) -> Result<Value> {
    let (at, other) = (index(call, 0)?, index(call, 1)?);
    bounded(builder, call, move |asking| {
        let answer = answer(at, asking.ty(at)?, asking.ty(other)?);
        if answer.is_some() && gate.is_open(asking)? {
            asking.rules.answer = answer;
        }
        Ok(())
    })
}

fn same_size(builder: &Builder, call: &mut Call) -> Result<Value> {
    let (widens, narrows) = (!call.name.starts_with("max"), !call.name.starts_with("min"));
    comparing(builder, call, Gate::Always, move |at, ty, other| {
        let (bits, matching) = (other.element_bits(), ty.with_element_bits(other.element_bits()));
        let wider = (widens && ty.bits() < bits).then_some(Action::Widen(at, matching));
        wider.or((narrows && ty.bits() > bits).then_some(Action::Narrow(at, matching)))
    })
}

fn same_elements(builder: &Builder, call: &mut Call) -> Result<Value> {
    let gate = Gate::leading(call, 2)?;
    let (widens, keeps_kind) = (call.name.starts_with("min"), builder.release.has_typed_scalars());
    comparing(builder, call, gate, move |at, ty, other| {
        let bits = other.element_bits();
        let wider = if keeps_kind { ty } else { other }.with_element_bits(bits);
        match widens {
            true => (ty.element_bits() < bits).then_some(Action::Widen(at, wider)),
            false => (ty.element_bits() > bits).then_some(Action::Narrow(at, other)),
        }
    })
}

fn scalarize(builder: &Builder, call: &mut Call) -> Result<Value> {
    let gate = Gate::leading(call, 1)?;
    shaping(builder, call, gate, |rules, at| _ = rules.scalarize(at))
}

fn lanes(builder: &Builder, call: &mut Call) -> Result<Value> {
    let (element, count) = (call.ty(1)?, divisor(call, 2)?);
    let limit = [Ty::vector(count, element)];
    let aligns = call.name.starts_with("align") || call.name.ends_with("Strict");
    let (pads, splits) = (call.name.contains("Min"), call.name.contains("Max"));
    shaping(builder, call, Gate::Always, move |rules, at| {
        let ty = rules.ty(at);
        if aligns
            && ty.is_fixed_vector()
            && ty.element() == element
            && !ty.lanes().is_multiple_of(count)
        {
            rules.answer =
                Some(Action::MoreElements(at, ty.with_lanes(ty.lanes().next_multiple_of(count))));
        } else if pads {
            rules.min_lanes(at, &limit);
        } else if splits {
            rules.max_lanes(at, &limit);
        }
    })
}
