//! The rules of IR that its grammar does not hold it to. The verifier of MIR finds the rest.

use gisel_mir::config::Release;
use gisel_mir::mir::{AtomicOrdering, Flags, Intrinsic, Opcode};
use gisel_mir::text::Parsed;
use gisel_mir::text::llvm::Type;

use super::scope::{Place, Scope};
use super::syntax::{Instruction, Kind, MemoryAccess, Op};

/// What is wrong, if anything is.
type Checked = Result<(), String>;

pub fn verify(scope: &Scope, release: Release) -> Parsed<()> {
    for (place, it) in scope.instructions() {
        let checked = position(scope, place, it, &scope.predecessors[place.block])
            .and_then(|()| flags(it))
            .and_then(|()| types(it))
            .and_then(|()| intrinsic_as_declared(scope, it))
            .and_then(|()| intrinsic_call(it, release));
        if let Err(message) = checked {
            return scope.fail(message, it.span);
        }
    }
    Ok(())
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(message()) }
}

fn position(scope: &Scope, place: Place, it: &Instruction, predecessors: &[usize]) -> Checked {
    let is_pad = |block: usize| {
        scope.blocks[block].code().next().is_some_and(|first| matches!(first.op, Op::LandingPad))
    };
    let before = &scope.blocks[place.block].instructions[..place.index];
    match it.op {
        Op::Phi(_) => {
            let is_first = before.last().is_none_or(Instruction::is_phi);
            require(is_first, || "a block's phis must come first".into())?;
            let mut named: Vec<usize> =
                it.labels.iter().filter_map(|it| scope.block_named(&it.0)).collect();
            named.sort_unstable();
            require(named == predecessors, || {
                "a phi must have one entry for each edge into its block".into()
            })
        }
        Op::LandingPad => {
            let is_first = before.iter().all(|it| matches!(it.op, Op::Phi(_) | Op::Debug(..)));
            require(is_first, || "only phis may come before a landingpad".into())
        }
        _ if it.is_terminator() => {
            for (position, &target) in scope.successors[place.block].iter().enumerate() {
                let (name, unwinds) =
                    (&scope.blocks[target].name, it.call().is_some() && position == 1);
                require(target != 0, || format!("nothing may lead to %{name}, the first block"))?;
                require(is_pad(target) == unwinds, || match unwinds {
                    true => format!("%{name} must start with a landingpad"),
                    false => format!("%{name} is a landing pad, which only unwinding leads to"),
                })?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn flags(it: &Instruction) -> Checked {
    use Opcode::*;
    let allowed = match it.op {
        Op::Plain(Add | Sub | Mul | Shl | Trunc) => Flags::WRAP,
        Op::Plain(Sdiv | Udiv | Lshr | Ashr) => Flags::EXACT,
        Op::Plain(Or) => Flags::DISJOINT,
        Op::Plain(Zext) => Flags::NNEG,
        Op::Plain(Uitofp) => Flags::NNEG | Flags::FAST_MATH,
        Op::Plain(Fadd | Fsub | Fmul | Fdiv | Frem | Fneg | Fpext | Fptrunc | Sitofp) => {
            Flags::FAST_MATH
        }
        Op::Compare(predicate) if predicate.is_float() => Flags::FAST_MATH,
        Op::Compare(_) => Flags::SAMESIGN,
        Op::ElementPointer(_) => Flags::POINTER,
        Op::Plain(Select) | Op::Phi(_) | Op::Call(_) => {
            let has_floats = it.flags.is_empty() || it.ty.leaves().iter().all(|it| is_float(it.0));
            if has_floats { Flags::FAST_MATH } else { Flags::NONE }
        }
        _ => Flags::NONE,
    };
    require(allowed.contains(it.flags), || {
        format!("this instruction cannot have {}", it.flags - allowed)
    })
}

fn is_int(ty: &Type) -> bool {
    matches!(ty.element(), Type::Int(_))
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.element(), Type::Float(_))
}

fn is_pointer(ty: &Type) -> bool {
    matches!(ty.element(), Type::Pointer(_))
}

fn types(it: &Instruction) -> Checked {
    use Opcode::*;
    let Some(first) = it.operands.first().map(|it| &it.ty) else {
        return if let Op::Memory(opcode, access) = &it.op {
            atomic(it, *opcode, access)
        } else {
            Ok(())
        };
    };
    let lanes = |ty: &Type| if let Type::Vector { lanes, .. } = ty { Some(*lanes) } else { None };
    let (from, to) = (first.ty().element_bits(), it.ty.ty().element_bits());
    let converts = |is_source: fn(&Type) -> bool, is_result: fn(&Type) -> bool, sizes_fit: bool| {
        let holds = is_source(first) && is_result(&it.ty) && lanes(first) == lanes(&it.ty);
        require(holds && sizes_fit, || format!("this cast cannot make {} of {first}", it.ty))
    };
    let takes = |holds: bool, what: &str| {
        require(holds, || format!("this instruction takes {what}, not {first}"))
    };
    match it.op {
        Op::Plain(
            Add | Sub | Mul | Sdiv | Udiv | Srem | Urem | Shl | Lshr | Ashr | And | Or | Xor,
        ) => takes(is_int(first), "integers"),
        Op::Plain(Fadd | Fsub | Fmul | Fdiv | Frem | Fneg) => takes(is_float(first), "floats"),
        Op::Compare(predicate) if predicate.is_float() => takes(is_float(first), "floats"),
        Op::Compare(_) => takes(is_int(first) || is_pointer(first), "integers or pointers"),
        Op::Switch => takes(matches!(first, Type::Int(_)), "an integer"),
        Op::IndirectBranch | Op::Plain(Vaarg) => {
            takes(matches!(first, Type::Pointer(_)), "a pointer")
        }
        Op::Plain(Trunc) => converts(is_int, is_int, from > to),
        Op::Plain(Zext | Sext) => converts(is_int, is_int, from < to),
        Op::Plain(Fptrunc) => converts(is_float, is_float, from > to),
        Op::Plain(Fpext) => converts(is_float, is_float, from < to),
        Op::Plain(Fptosi | Fptoui) => converts(is_float, is_int, true),
        Op::Plain(Sitofp | Uitofp) => converts(is_int, is_float, true),
        Op::Plain(Ptrtoint) => converts(is_pointer, is_int, true),
        Op::Plain(Inttoptr) => converts(is_int, is_pointer, true),
        Op::Plain(AddrspaceCast) => {
            converts(is_pointer, is_pointer, first.element() != it.ty.element())
        }
        Op::Plain(Bitcast) => {
            let [old, new] = [first.ty(), it.ty.ty()];
            let keeps_pointers = !is_pointer(first) && !is_pointer(&it.ty) || old == new;
            let holds = old.is_some() && old.bits() == new.bits() && keeps_pointers;
            require(holds, || format!("this cast cannot make {} of {first}", it.ty))
        }
        Op::Plain(Select) => {
            require(lanes(first).is_none() || lanes(first) == lanes(&it.ty), || {
                "a vector of conditions must have a lane for each of the result's".into()
            })
        }
        Op::Plain(ShuffleVector) => {
            let mask = &it.operands[2];
            require(*mask.ty.element() == Type::Int(32) && mask.local().is_none(), || {
                "a shuffle's mask must be a constant of i32 lanes".into()
            })
        }
        Op::Memory(opcode, ref access) => atomic(it, opcode, access),
        _ => Ok(()),
    }
}

fn atomic(it: &Instruction, opcode: Opcode, access: &MemoryAccess) -> Checked {
    use AtomicOrdering::*;
    let forbidden: &[AtomicOrdering] = match opcode {
        Opcode::Load => &[Release, AcqRel],
        Opcode::Store => &[Acquire, AcqRel],
        Opcode::Fence => &[Unordered, Monotonic],
        _ => &[Unordered],
    };
    let is_compared = opcode == Opcode::AtomicCmpxchgWithSuccess;
    let has_all = access.ordering.is_some() == access.is_atomic
        && access.failure_ordering.is_some() == is_compared;
    let are_allowed = access.ordering.is_none_or(|it| !forbidden.contains(&it))
        && !matches!(access.failure_ordering, Some(Unordered | Release | AcqRel));
    require(has_all && are_allowed, || {
        "these are not orderings that the instruction can have".into()
    })?;
    if !access.is_atomic || opcode == Opcode::Fence {
        return Ok(());
    }
    let ty = it.operands.get(1).map_or(&it.ty, |value| &value.ty);
    let is_of_kind = match opcode.name().strip_prefix("G_ATOMICRMW_") {
        _ if is_compared => it.operands[2].ty == *ty && !is_float(ty),
        None | Some("XCHG") => true,
        Some(name) if name.starts_with('F') => is_float(ty),
        Some(_) => is_int(ty),
    };
    let bits = ty.ty().bits();
    require(is_of_kind && bits >= 8 && bits.is_power_of_two(), || {
        format!("this cannot be done atomically on {ty}")
    })
}

/// Any other function may be called with the wrong types.
fn intrinsic_as_declared(scope: &Scope, it: &Instruction) -> Checked {
    let name = it.callee().filter(|name| name.starts_with("llvm."));
    let Some((name, declared)) = name.zip(name.and_then(|it| scope.file.signature_of(it))) else {
        return Ok(());
    };
    let mut given = it.operands.iter().map(|it| &it.ty);
    let has_named = declared.parameters.iter().all(|parameter| given.next() == Some(&parameter.ty));
    let has_no_more = declared.is_variadic || given.next().is_none();
    require(has_named && has_no_more && declared.result.ty == it.ty, || {
        format!("{name} is declared with other types than these")
    })
}

fn intrinsic_call(it: &Instruction, release: Release) -> Checked {
    let Some(intrinsic) = it.callee().and_then(|name| Intrinsic::named(name, release)) else {
        return Ok(());
    };
    // LLVM still reads these with the arguments that they once had.
    const CHANGED: [&str; 12] = [
        "lifetime.",
        "mem",
        "objectsize",
        "ctlz",
        "cttz",
        "prefetch",
        "masked.",
        "var.annotation",
        "ptr.annotation",
        "aarch64.neon.bf",
        "coro.",
        "vector.splice",
    ];
    let name = intrinsic.name();
    if CHANGED.iter().any(|it| name.starts_with(it)) {
        return Ok(());
    }
    let (count, given) = (intrinsic.parameters().count(), it.operands.len());
    let fits = given == count || given > count && intrinsic.is_variadic();
    require(fits, || format!("llvm.{name} takes {count} arguments, not {given}"))?;
    let is = |ty: &Type, wanted: Option<&str>| wanted.is_none_or(|it| it == spelling(ty));
    require(is(&it.ty, intrinsic.result()), || format!("llvm.{name} does not return {}", it.ty))?;
    for ((parameter, argument), number) in intrinsic.parameters().zip(&it.operands).zip(1..) {
        let is_number = matches!(argument.kind, Kind::Int(_) | Kind::Float(_));
        require(is(&argument.ty, parameter.ty), || {
            format!("argument {number} of llvm.{name} cannot be of type {}", argument.ty)
        })?;
        require(is_number || !parameter.is_immediate, || {
            format!("argument {number} of llvm.{name} must be a constant")
        })?;
    }
    Ok(())
}

/// As in the table of intrinsics.
fn spelling(ty: &Type) -> String {
    match ty {
        Type::Vector { lanes, element, .. } => format!("v{lanes}{}", spelling(element)),
        Type::Float(_) => ty.ty().to_string(),
        Type::Pointer(_) => "ptr".into(),
        _ => ty.to_string(),
    }
}
