//! Constant folding, for the builder and for the combines that fold. The checker never uses it.

use crate::mir::{Function, Opcode, Operand, Predicate, Reg, Ty};
use crate::num::{Float, Int};

pub enum Folded {
    Int(Int),
    Float(Float),
    Lanes(Vec<Int>),
}

/// What LLVM's builder makes of an instruction with constant operands and a result of type `ty`.
pub fn while_building(
    f: &Function,
    opcode: Opcode,
    ty: Ty,
    operands: &[Operand],
) -> Option<Folded> {
    use Opcode::*;
    match (opcode, operands) {
        (Icmp, &[Operand::Pred(predicate), Operand::Reg(a, _), Operand::Reg(b, _)]) => {
            compare(f, predicate, ty, a, b)
        }
        (Fminimumnum | Fmaximumnum, _) => None,
        (PtrAdd, _) if f.module.is_non_integral(ty.address_space()) => None,
        (_, &[Operand::Reg(a, _), Operand::Reg(b, _)]) if ty.is_vector() => {
            let (b, a) = (lanes(f, uncast(f, b))?, lanes(f, uncast(f, a))?);
            let folded = a.zip(b).map(|(a, b)| int_binary(f, opcode, a, b));
            folded.collect::<Option<_>>().map(Folded::Lanes)
        }
        (_, &[Operand::Reg(a, _), Operand::Reg(b, _)]) => int_binary(f, opcode, a, b)
            .map(Folded::Int)
            .or_else(|| float_binary(f, opcode, a, b).map(Folded::Float)),
        (SextInreg, &[Operand::Reg(source, _), Operand::Imm(bits)]) => Some(Folded::Int(
            f.direct_constant(source)?.trunc(bits.try_into().ok()?).sext(ty.bits()),
        )),
        (Sitofp | Uitofp, &[Operand::Reg(source, _)]) => {
            let (value, format) =
                (f.direct_constant(source)?, ty.float_format().filter(|_| ty.is_scalar())?);
            Some(Folded::Float(Float::from_int(format, value, opcode == Sitofp)))
        }
        (_, &[Operand::Reg(source, _)])
            if matches!(opcode, Ctlz | Cttz) || f.release.folds_unary_integer_operations() =>
        {
            int_unary(f, opcode, ty, source)
        }
        _ => None,
    }
}

/// An operation on a register that is itself an integer constant, or a vector built of such.
pub fn int_unary(f: &Function, opcode: Opcode, ty: Ty, source: Reg) -> Option<Folded> {
    use Opcode::*;
    let fold = |reg| {
        let value = f.direct_constant(reg)?;
        let count = |count: Int| count.zext(ty.element_bits());
        Some(match opcode {
            Ctlz | CtlzZeroUndef => count(value.zeros_above()),
            Cttz | CttzZeroUndef => count(value.zeros_below()),
            Ctpop => count(value.population()),
            Abs => value.abs(),
            Bswap if value.width().is_multiple_of(8) => value.swap_bytes(),
            Bitreverse => value.reverse_bits(),
            _ => return None,
        })
    };
    if ty.is_vector() {
        lanes(f, source)?.map(fold).collect::<Option<_>>().map(Folded::Lanes)
    } else {
        fold(source).map(Folded::Int)
    }
}

/// An integer operation on two registers that are themselves constants, integer or float.
pub fn int_binary(f: &Function, opcode: Opcode, a: Reg, b: Reg) -> Option<Int> {
    let bits =
        |reg| f.direct_constant(reg).cloned().or_else(|| Some(f.direct_float(reg)?.bitcast()));
    let (b, a) = (bits(b)?, bits(a)?);
    ints(opcode, a, b)
}

pub fn ints(opcode: Opcode, a: Int, b: Int) -> Option<Int> {
    use Opcode::*;
    Some(match opcode {
        Add => a + b,
        PtrAdd => &a + b.sext(a.width()),
        Sub => a - b,
        Mul => a * b,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a.shl_by(&b),
        Lshr => a.lshr_by(&b),
        Ashr => a.ashr_by(&b),
        Udiv => a.udiv(&b)?,
        Sdiv => a.sdiv(&b)?,
        Urem => a.urem(&b)?,
        Srem => a.srem(&b)?,
        Smin => a.smin(&b),
        Smax => a.smax(&b),
        Umin => a.umin(&b),
        Umax => a.umax(&b),
        _ => return None,
    })
}

/// A float operation on two registers that are themselves float constants.
pub fn float_binary(f: &Function, opcode: Opcode, a: Reg, b: Reg) -> Option<Float> {
    use Opcode::*;
    let (b, a) = (f.direct_float(b)?, f.direct_float(a)?);
    if opcode == Fcopysign {
        return Some(a.with_sign_of(b));
    }
    if a.format() != b.format() {
        return None;
    }
    Some(match opcode {
        Fadd => a.plus(b),
        Fsub => a.minus(b),
        Fmul => a.times(b),
        Fdiv => a.over(b),
        Frem => a.modulo(b),
        Fminnum | Fmaxnum if a.is_signalling() || b.is_signalling() => return None,
        Fminimumnum | Fmaximumnum if a.is_nan() && b.is_nan() => b.quieted(),
        Fminnum | Fmaxnum | Fminimumnum | Fmaximumnum if a.is_nan() => b,
        Fminnum | Fmaxnum | Fminimumnum | Fmaximumnum if b.is_nan() => a,
        Fminimum | Fmaximum if a.is_nan() => a.quieted(),
        Fminimum | Fmaximum if b.is_nan() => b.quieted(),
        Fminnum | Fminimum | Fminimumnum if is_below(b, a) => b,
        Fmaxnum | Fmaximum | Fmaximumnum if is_below(a, b) => b,
        Fminnum | Fminimum | Fmaxnum | Fmaximum | Fminimumnum | Fmaximumnum => a,
        _ => return None,
    })
}

/// Less than, counting -0 as below +0.
fn is_below(a: Float, b: Float) -> bool {
    a.compare(b).is_some_and(|order| order.then(b.is_negative().cmp(&a.is_negative())).is_lt())
}

/// A true scalar is 1, and a true lane is all ones.
fn compare(f: &Function, predicate: Predicate, ty: Ty, a: Reg, b: Reg) -> Option<Folded> {
    let holds = |a, b| Some(predicate.holds_for_ints(f.direct_constant(a)?, f.direct_constant(b)?));
    if !ty.is_vector() {
        return Some(Folded::Int(Int::new(ty.bits(), holds(a, b)?.into())));
    }
    let lane = |(a, b)| Some(Int::signed(ty.element_bits(), -i128::from(holds(a, b)?)));
    lanes(f, a)?.zip(lanes(f, b)?).map(lane).collect::<Option<_>>().map(Folded::Lanes)
}

fn lanes(f: &Function, vector: Reg) -> Option<impl Iterator<Item = Reg>> {
    Some(f[f.origin_with(Opcode::BuildVector, vector)?].sources())
}

/// The vector that `reg` is a cast of, lane for lane, or else `reg`. Only typed scalars allow one.
fn uncast(f: &Function, reg: Reg) -> Reg {
    let source = f.origin_with(Opcode::Bitcast, reg).map(|cast| f[cast].reg(1));
    source
        .filter(|&it| f.release.has_typed_scalars() && f.ty(it).same_shape(f.ty(reg)))
        .unwrap_or(reg)
}
