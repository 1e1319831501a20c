//! Fusing a multiplication into the addition or subtraction that uses it.

use gisel_mir::config::FpContract;
use gisel_mir::edit::Dst;

use self::Term::{Extended, Plain};
use super::prelude::*;
use crate::target::Fusing;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("fma.td"),
    guards: &[],
    rewrites: hooks![
        add_product,
        add_extended_product,
        add_two_products,
        add_two_extended_products,
        subtract_product,
        subtract_negated_product,
        subtract_extended_product,
        subtract_extended_negated_product,
    ],
};

fn add_product(cx: &Matcher) -> Option<Rewrite> {
    let fuser = Fuser::new(cx)?;
    let [_, a, b] = cx.regs();
    let (a, b) = if fuser.prefers_second(a, b) { (b, a) } else { (a, b) };
    cx.either_order(a, b, |product, z| {
        let [x, y] = fuser.spare_product(product)?;
        fuser.gives(fma(Plain(x), Plain(y), Plain(z)))
    })
}

fn add_extended_product(cx: &Matcher) -> Option<Rewrite> {
    let (fuser, [_, a, b]) = (Fuser::new(cx)?, cx.regs());
    cx.either_order(a, b, |wide, z| {
        let [x, y] = fuser.product(fuser.freely_extended(wide)?)?;
        fuser.gives(fma(Extended(x), Extended(y), Plain(z)))
    })
}

fn add_two_products(cx: &Matcher) -> Option<Rewrite> {
    let (fuser, [_, a, b]) = (Fuser::new(cx)?, cx.regs());
    cx.has_flags(cx.inst(), Flags::REASSOC)?;
    cx.either_order(a, b, |sum, z| {
        let [x, y, product] = cx.operands_of(fuser.opcode, sum)?;
        let [u, v] = cx.operands_of(Fmul, product)?;
        cx.one_use(sum)?;
        cx.one_use(product)?;
        fuser.gives(fma(Plain(x), Plain(y), fma(Plain(u), Plain(v), Plain(z))))
    })
}

fn add_two_extended_products(cx: &Matcher) -> Option<Rewrite> {
    let (fuser, [_, a, b]) = (Fuser::new(cx)?, cx.regs());
    cx.needs(fuser.fusing.is_aggressive, "a target that fuses wherever it can")?;
    cx.either_order(a, b, |sum, z| {
        let one_is_extended = || {
            let [x, y, wide] = cx.operands_of(fuser.opcode, sum)?;
            Some((Plain(x), Plain(y), fuser.product(fuser.freely_extended(wide)?)?))
        };
        let both_are_extended = || {
            let [x, y, product] = cx.operands_of(fuser.opcode, fuser.freely_extended(sum)?)?;
            Some((Extended(x), Extended(y), fuser.product(product)?))
        };
        let (x, y, [u, v]) = cx.attempt(one_is_extended).or_else(both_are_extended)?;
        fuser.gives(fma(x, y, fma(Extended(u), Extended(v), Plain(z))))
    })
}

fn subtract_product(cx: &Matcher) -> Option<Rewrite> {
    let (fuser, [_, a, b]) = (Fuser::new(cx)?, cx.regs());
    if !fuser.is_busier_product(a, b)
        && let Some([x, y]) = cx.attempt(|| fuser.spare_product(a))
    {
        return fuser.gives(fma(Plain(x), Plain(y), -Plain(b)));
    }
    let [x, y] = fuser.spare_product(b)?;
    fuser.gives(fma(-Plain(x), Plain(y), Plain(a)))
}

fn subtract_negated_product(cx: &Matcher) -> Option<Rewrite> {
    let (fuser, [_, a, b]) = (Fuser::new(cx)?, cx.regs());
    let factors = |negated| {
        let [product] = cx.operands_of(Fneg, negated)?;
        fuser.is_spare(negated)?;
        fuser.spare_product(product)
    };
    if let Some([x, y]) = cx.attempt(|| factors(a)) {
        return fuser.gives(fma(-Plain(x), Plain(y), -Plain(b)));
    }
    let [x, y] = factors(b)?;
    fuser.gives(fma(Plain(x), Plain(y), Plain(a)))
}

fn subtract_extended_product(cx: &Matcher) -> Option<Rewrite> {
    let (fuser, [_, a, b]) = (Fuser::new(cx)?, cx.regs());
    // Unlike the other rules, LLVM's does not ask whether extending is free.
    let factors = |wide| {
        let [product] = cx.operands_of(Fpext, wide)?;
        fuser.is_spare(wide)?;
        fuser.product(product)
    };
    if let Some([x, y]) = cx.attempt(|| factors(a)) {
        return fuser.gives(fma(Extended(x), Extended(y), -Plain(b)));
    }
    let [x, y] = factors(b)?;
    fuser.gives(fma(-Extended(x), Extended(y), Plain(a)))
}

fn subtract_extended_negated_product(cx: &Matcher) -> Option<Rewrite> {
    let (fuser, [_, a, b]) = (Fuser::new(cx)?, cx.regs());
    let negated = |reg| cx.operands_of(Fneg, reg).map(|[source]| source);
    let factors = |reg| {
        let extended_last = cx.attempt(|| negated(fuser.freely_extended(reg)?));
        fuser.product(extended_last.or_else(|| fuser.freely_extended(negated(reg)?))?)
    };
    if let Some([x, y]) = cx.attempt(|| factors(a)) {
        return fuser.gives(-fma(Extended(x), Extended(y), Plain(b)));
    }
    let [x, y] = factors(b)?;
    fuser.gives(fma(Extended(x), Extended(y), Plain(a)))
}

/// A root that may be fused, and on what terms.
struct Fuser<'a> {
    cx: &'a Matcher<'a>,
    fusing: Fusing,
    /// `G_FMA` or `G_FMAD`.
    opcode: Opcode,
    /// The flags with which an instruction allows it.
    leave: Flags,
}

impl<'a> Fuser<'a> {
    fn new(cx: &'a Matcher<'a>) -> Option<Self> {
        let ty = cx.ty(cx.inst().result());
        let fusing = cx.costs().fusing(ty);
        let opcode = if fusing.has_fmad && !cx.context.is_before_legalizer { Fmad } else { Fma };
        if opcode == Fma {
            cx.needs(fusing.has_fast_fma, "a target that tells GlobalISel that G_FMA is faster")?;
            cx.may_build(Fma, &[ty])?;
        }
        let is_free = opcode == Fmad || cx.context.config.subtarget.fp_contract == FpContract::Fast;
        let leave = if is_free { Flags::NONE } else { Flags::CONTRACT };
        let fuser = Self { cx, fusing, opcode, leave };
        fuser.allows(cx.inst()).map(|()| fuser)
    }

    fn allows(&self, inst: &Inst) -> Option<()> {
        if self.leave.is_empty() { Some(()) } else { self.cx.has_flags(inst, self.leave) }
    }

    /// The factors of a product that may be fused.
    fn product(&self, reg: Reg) -> Option<[Reg; 2]> {
        let product = self.cx.def_among(&[Fmul], reg)?;
        self.allows(product)?;
        Some([product.reg(1), product.reg(2)])
    }

    /// Whether fusing leaves `reg` unused, or the target does not mind.
    fn is_spare(&self, reg: Reg) -> Option<()> {
        if self.fusing.is_aggressive { Some(()) } else { self.cx.one_use(reg) }
    }

    fn spare_product(&self, reg: Reg) -> Option<[Reg; 2]> {
        let factors = self.product(reg)?;
        self.is_spare(reg).and(Some(factors))
    }

    /// What `wide` extends, if a fused operation would do that at no cost.
    fn freely_extended(&self, wide: Reg) -> Option<Reg> {
        let [narrow] = self.cx.operands_of(Fpext, wide)?;
        let is_free = self.fusing.extends_from == Some(self.cx.ty(narrow).element_bits());
        self.cx.needs(is_free, "an extension that is free when fused").and(Some(narrow))
    }

    /// Whether both are products, and `b` has fewer uses, so that fusing it is likelier to free it.
    fn is_busier_product(&self, a: Reg, b: Reg) -> bool {
        let is_product = |reg| {
            self.cx
                .def_inst(reg)
                .is_some_and(|it| it.opcode == Fmul && it.flags.contains(self.leave))
        };
        is_product(a) && is_product(b) && self.cx.use_count(a) > self.cx.use_count(b)
    }

    fn prefers_second(&self, a: Reg, b: Reg) -> bool {
        self.fusing.is_aggressive && self.is_busier_product(a, b)
    }

    fn gives(&self, term: Term) -> Option<Rewrite> {
        let (result, opcode) = (self.cx.inst().result(), self.opcode);
        self.cx.replace(move |b| term.build(b, opcode, result.into()))
    }
}

/// What replaces the root, all in the root's type.
enum Term {
    Plain(Reg),
    Extended(Reg),
    Negated(Box<Term>),
    Fused(Box<[Term; 3]>),
}

fn fma(x: Term, y: Term, z: Term) -> Term {
    Term::Fused(Box::new([x, y, z]))
}

impl std::ops::Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self::Negated(Box::new(self))
    }
}

impl Term {
    fn build(self, b: &mut Editor, fused: Opcode, result: Dst) -> Reg {
        let ty = b.dst_ty(result);
        match self {
            Self::Plain(reg) => reg,
            Self::Extended(reg) => b.op(Fpext, result, &[reg]),
            Self::Negated(term) => {
                let value = term.build(b, fused, ty.into());
                b.op(Fneg, result, &[value])
            }
            Self::Fused(terms) => {
                let operands = terms.map(|term| term.build(b, fused, ty.into()));
                b.op(fused, result, &operands)
            }
        }
    }
}
