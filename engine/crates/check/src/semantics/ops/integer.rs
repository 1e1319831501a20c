//! Integer and pointer operations, one lane at a time.

use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{Flags, Predicate};
use gisel_mir::num::Int;
use smallvec::smallvec;

use super::{Bits, Slice};
use crate::semantics::machine::{Machine, Side};
use crate::semantics::term::Term;
use crate::semantics::value::Lane;

impl<'t> Machine<'t> {
    pub(super) fn integer(
        &mut self,
        slice: &mut Slice<'_, 't>,
        lanes: &[Lane<'t>],
    ) -> Option<Bits<'t>> {
        Some(match (slice.opcode, slice.args) {
            (Sdiv | Udiv | Srem | Urem | Sdivrem | Udivrem, _) => self.divide(slice, lanes)?,
            (Uaddo | Saddo | Usubo | Ssubo | Uadde | Sadde | Usube | Ssube | Umulo | Smulo, _) => {
                with_overflow(slice)?
            }
            (Shl | Lshr | Ashr | Ushlsat | Sshlsat, &[a, by]) => {
                smallvec![self.shift(slice, a, by)]
            }
            (_, &[a]) => smallvec![self.unary(slice, a)?],
            (_, &[a, b]) => smallvec![self.binary(slice, a, b)?],
            (Fshl | Fshr, &[high, low, by]) => {
                smallvec![funnel(slice.opcode == Fshl, high, low, by)]
            }
            (Sbfx | Ubfx, &[a, start, size]) => smallvec![self.bit_field(slice, a, start, size)],
            _ => return None,
        })
    }

    fn unary(&mut self, slice: &mut Slice<'_, 't>, a: Term<'t>) -> Option<Term<'t>> {
        let (opcode, width) = (slice.opcode, slice.width);
        let field = || slice.operation.small_imm().filter(|bits| (1..=width).contains(bits));
        Some(match opcode {
            ConstantFoldBarrier | Ptrtoint | Inttoptr => a.zext(width),
            Zext => {
                self.promise(slice, Flags::NNEG, || a.sign());
                a.zext(width)
            }
            Sext => a.extend(width, true),
            Anyext => self.any_extend(a, width),
            Trunc => {
                self.promise(slice, Flags::NUW, || !a.fits(width, false));
                self.promise(slice, Flags::NSW, || !a.fits(width, true));
                a.zext(width)
            }
            TruncSsatS | TruncSsatU => a.saturate(width, opcode == TruncSsatS),
            TruncUsatU => a.zext(a.width() + 1).saturate(width, false),
            SextInreg => a.zext(field()?).extend(width, true),
            AssertSext | AssertZext | AssertAlign => {
                let holds = match opcode {
                    AssertAlign => (a & a.like(i128::from(slice.operation.imm()?) - 1)).is_zero(),
                    _ => a.fits(field()?, opcode == AssertSext),
                };
                slice.poison = self.poison_if(!holds, "the assertion does not hold");
                a
            }
            Abs => a.abs(),
            Ctls => {
                let zeros = a.sign().pick(!a, a).count_zeros(true);
                (zeros - zeros.like(1)).zext(width)
            }
            Ctpop => a.count_ones().zext(width),
            Ctlz | Cttz => a.count_zeros(opcode == Ctlz).zext(width),
            CtlzZeroUndef | CttzZeroUndef => {
                slice.poison = self.poison_if(a.is_zero(), "it counts the zeros of zero");
                a.count_zeros(opcode == CtlzZeroUndef).zext(width)
            }
            Bswap => a.reverse(8),
            Bitreverse => a.reverse(1),
            _ => return None,
        })
    }

    pub(super) fn any_extend(&mut self, a: Term<'t>, width: u32) -> Term<'t> {
        match width.checked_sub(a.width()) {
            Some(more @ 1..) => a.concat(self.choose(more)),
            _ => a.zext(width),
        }
    }

    fn binary(&mut self, slice: &mut Slice<'_, 't>, a: Term<'t>, b: Term<'t>) -> Option<Term<'t>> {
        let (opcode, width) = (slice.opcode, slice.width);
        let signed = opcode.name().starts_with("G_S") || opcode == Abds;
        // Both operands with room for any sum or difference, as signed numbers.
        let roomy = || (a.extend(width + 2, signed), b.extend(width + 2, signed));
        let doubled = |a: Term<'t>| a.extend(2 * width, signed);
        Some(match opcode {
            Add | Sub | Mul => {
                self.promise(slice, Flags::NUW, || overflows(opcode, a, b, false));
                self.promise(slice, Flags::NSW, || overflows(opcode, a, b, true));
                arithmetic(opcode, a, b)
            }
            PtrAdd => {
                let offset = b.extend(width, true);
                self.promise(slice, Flags::NUW, || overflows(Add, a, offset, false));
                self.promise(slice, Flags::NUSW | Flags::INBOUNDS, || {
                    overflows(Add, a, offset, false) ^ offset.sign()
                });
                if self.side == Side::Old && slice.operation.flags.contains(Flags::INBOUNDS) {
                    let changes_half = self.world.placed(a.sign() ^ (a + offset).sign());
                    self.doubt_if(changes_half, "the step may rely on how large an object can be");
                }
                match width {
                    64 => self.world.offset_pointer(a, offset),
                    _ => a + offset,
                }
            }
            Ptrmask => a & !(!b).zext(width),
            And => a & b,
            Or => {
                self.promise(slice, Flags::DISJOINT, || !(a & b).is_zero());
                a | b
            }
            Xor => a ^ b,
            Smin | Umin => a.smaller(b, signed),
            Smax | Umax => a.larger(b, signed),
            Abds | Abdu => a.larger(b, signed) - a.smaller(b, signed),
            Savgfloor | Uavgfloor => (roomy().0 + roomy().1).extract(1, width),
            Savgceil | Uavgceil => (roomy().0 + roomy().1 + a.like(1)).extract(1, width),
            Saddsat | Uaddsat => (roomy().0 + roomy().1).saturate(width, signed),
            Ssubsat | Usubsat => (roomy().0 - roomy().1).saturate(width, signed),
            Smulh | Umulh => (doubled(a) * doubled(b)).extract(width, width),
            Clmul => carryless_product(a, b),
            Clmulh => carryless_product(doubled(a), b).extract(width, width),
            Clmulr => carryless_product(doubled(a), b).extract(width - 1, width),
            Smulfix | Umulfix | Smulfixsat | Umulfixsat => {
                let product = (doubled(a) * doubled(b)).extend(2 * width + 1, signed);
                let scaled = product.ashr(product.like(slice.operation.small_imm()?.into()));
                if matches!(opcode, Smulfixsat | Umulfixsat) {
                    return Some(scaled.saturate(width, signed));
                }
                scaled.zext(width)
            }
            Rotl | Rotr => funnel(opcode == Rotl, a, a, b),
            Icmp => {
                self.promise(slice, Flags::SAMESIGN, || a.sign() ^ b.sign());
                let holds = compare(slice.operation.inst.predicate()?, a, b)?;
                slice.boolean(0, self.world.placed(holds))?
            }
            Scmp | Ucmp => b.less(a, signed).zext(width) - a.less(b, signed),
            _ => return None,
        })
    }

    fn divide(&mut self, slice: &mut Slice<'_, 't>, lanes: &[Lane<'t>]) -> Option<Bits<'t>> {
        let (opcode, &[a, b]) = (slice.opcode, lanes) else { return None };
        let signed = matches!(opcode, Sdiv | Srem | Sdivrem);
        self.undefined_if(b.poison, "it divides by poison");
        self.undefined_if(b.bits.is_zero(), "it divides by zero");
        if signed {
            let least = a.poison | a.bits.equals(self.terms.constant(Int::signed_min(slice.width)));
            self.undefined_if(least & (!b.bits).is_zero(), "the signed division overflows");
        }
        let (quotient, remainder) = a.bits.divide(b.bits, signed);
        self.promise(slice, Flags::EXACT, || !remainder.is_zero());
        Some(match opcode {
            Sdiv | Udiv => smallvec![quotient],
            Srem | Urem => smallvec![remainder],
            _ => smallvec![quotient, remainder],
        })
    }

    fn shift(&mut self, slice: &mut Slice<'_, 't>, a: Term<'t>, by: Term<'t>) -> Term<'t> {
        let width = slice.width;
        slice.poison = self.poison_if(!by.below(width), "the shift amount is too large");
        // Higher bits matter only when the result is poison anyway.
        let by = by.zext(width.next_power_of_two().ilog2().max(1));
        let left = a << by;
        let loses = |signed| !if signed { left.ashr(by) } else { left >> by }.equals(a);
        match slice.opcode {
            Shl => {
                self.promise(slice, Flags::NUW, || loses(false));
                self.promise(slice, Flags::NSW, || loses(true));
                left
            }
            Ushlsat => loses(false).pick(a.like(-1), left),
            Sshlsat => {
                let most = self.terms.constant(Int::signed_max(width));
                loses(true).pick(a.sign().pick(!most, most), left)
            }
            opcode => {
                self.promise(slice, Flags::EXACT, || !(a & !(a.like(-1) << by)).is_zero());
                if opcode == Ashr { a.ashr(by) } else { a >> by }
            }
        }
    }

    fn bit_field(
        &mut self,
        slice: &mut Slice<'_, 't>,
        a: Term<'t>,
        start: Term<'t>,
        size: Term<'t>,
    ) -> Term<'t> {
        let end = start.zext(start.width() + 1) + size;
        slice.poison = self.poison_if(!end.below(slice.width + 1), "the bit field does not fit");
        let whole = a.like(slice.width.into());
        let at_top = a << (whole - end);
        if slice.opcode == Sbfx { at_top.ashr(whole - size) } else { at_top >> (whole - size) }
    }
}

fn arithmetic<'t>(opcode: gisel_mir::mir::Opcode, a: Term<'t>, b: Term<'t>) -> Term<'t> {
    match opcode {
        Add => a + b,
        Sub => a - b,
        _ => a * b,
    }
}

fn overflows<'t>(
    opcode: gisel_mir::mir::Opcode,
    a: Term<'t>,
    b: Term<'t>,
    signed: bool,
) -> Term<'t> {
    let wide = a.width() + if opcode == Mul { a.width() } else { 1 };
    !arithmetic(opcode, a.extend(wide, signed), b.extend(wide, signed)).fits(a.width(), signed)
}

fn with_overflow<'t>(slice: &Slice<'_, 't>) -> Option<Bits<'t>> {
    let signed = matches!(slice.opcode, Saddo | Ssubo | Sadde | Ssube | Smulo);
    let opcode = match slice.opcode {
        Uaddo | Saddo | Uadde | Sadde => Add,
        Umulo | Smulo => Mul,
        _ => Sub,
    };
    let (result, overflow) = match *slice.args {
        [a, b] => (arithmetic(opcode, a, b), overflows(opcode, a, b, signed)),
        [a, b, carry] => {
            let [a, b] = [a, b].map(|operand| operand.extend(slice.width + 2, signed));
            let exact = arithmetic(opcode, arithmetic(opcode, a, b), carry.bit(0));
            (exact.zext(slice.width), !exact.fits(slice.width, signed))
        }
        _ => return None,
    };
    Some(smallvec![result, slice.boolean(1, overflow)?])
}

/// Long multiplication that adds with exclusive or, in the width of `a`.
pub(super) fn carryless_product<'t>(a: Term<'t>, b: Term<'t>) -> Term<'t> {
    let row = |bit: u32| b.bit(bit).pick(a << a.like(bit.into()), a.like(0));
    (1..b.width()).take_while(|_| !a.terms.is_full()).fold(row(0), |sum, bit| sum ^ row(bit))
}

fn funnel<'t>(left: bool, high: Term<'t>, low: Term<'t>, by: Term<'t>) -> Term<'t> {
    let width = high.width();
    let by = match width {
        1 => by.like(0),
        _ if width.is_power_of_two() => by.zext(width.ilog2()),
        _ => by.zext(by.width().max(width.ilog2() + 1)) % by.terms.int(32, width.into()),
    };
    let both = low.concat(high);
    if left { (both << by).extract(width, width) } else { (both >> by).zext(width) }
}

fn compare<'t>(predicate: Predicate, a: Term<'t>, b: Term<'t>) -> Option<Term<'t>> {
    use Predicate::*;
    let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
    Some(match predicate {
        Eq => a.equals(b),
        Ne => !a.equals(b),
        Ult | Slt => a.less(b, signed),
        Uge | Sge => !a.less(b, signed),
        Ugt | Sgt => b.less(a, signed),
        Ule | Sle => !b.less(a, signed),
        _ => return None,
    })
}
