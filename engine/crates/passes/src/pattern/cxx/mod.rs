//! The C++ guards that people commonly write, as expressions that can run and explain themselves.

mod parse;

use gisel_mir::mir::{Flags, Opcode, Operand, Predicate, Reg, Ty};
pub use parse::parse;

use super::Matcher;
use super::rule::Place;

#[derive(Clone)]
pub enum Condition {
    Always(bool),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Compare(Term, Comparison, Term),
    Register(RegisterTest, Place),
    Type(TypeTest, Term),
    HasFlag(usize, Flags),
    IsInt(Place, i64),
    IsFloat(Place, f64),
    EqualValues(Place, Place),
    Replaceable(Place, Place),
    Legal { opcode: Opcode, types: Vec<Term>, or_before_legalizer: bool },
    BeforeLegalizer,
}

/// The orders for which a comparison holds: less, equal, greater.
pub type Comparison = [bool; 3];

#[derive(Clone, Copy)]
pub enum RegisterTest {
    OneUse,
    OneUser,
    Unused,
    NeverUndefOrPoison,
    NeverPoison,
    NeverNan,
    PowerOfTwo,
}

/// A test of a type, and what a type that passes it is.
pub type TypeTest = (fn(Ty) -> bool, &'static str);

#[derive(Clone)]
pub enum Term {
    Fixed(Datum),
    Register(Place),
    /// An immediate, a predicate, or a `G_CONSTANT`'s value read as signed or not.
    Operand {
        place: Place,
        signed: bool,
    },
    TypeOf(Place),
    Element(Box<Term>),
    /// A size of a type, and what it counts.
    Measure(Box<Term>, fn(Ty) -> u32, &'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Datum {
    Number(i128),
    Predicate(Predicate),
    Register(Reg),
    Type(Ty),
    /// The operand is not of the kind that the code reads it as.
    Missing,
}

impl Condition {
    pub fn one_use(place: Place) -> Self {
        Self::Register(RegisterTest::OneUse, place)
    }

    pub fn test(&self, cx: &Matcher) -> Option<()> {
        self.is(true, cx)
    }

    /// Tests that the condition comes out as `wanted`, telling of the parts that decide it.
    fn is(&self, wanted: bool, cx: &Matcher) -> Option<()> {
        match (self, wanted) {
            (Self::Not(inner), _) => inner.is(!wanted, cx),
            (Self::All(parts), true) | (Self::Any(parts), false) => {
                parts.iter().try_for_each(|part| part.is(wanted, cx))
            }
            (Self::All(parts), false) | (Self::Any(parts), true) => {
                parts.iter().find_map(|part| cx.attempt(|| part.is(wanted, cx)))
            }
            _ => {
                let holds = self.holds(&cx.quietly());
                cx.tell((holds == wanted).then_some(()), |_| self.in_words(holds, cx))
            }
        }
    }

    fn holds(&self, cx: &Matcher) -> bool {
        match *self {
            Self::Not(_) | Self::All(_) | Self::Any(_) => self.test(cx).is_some(),
            Self::Always(holds) => holds,
            Self::Compare(ref left, [less, equal, greater], ref right) => {
                match (left.value(cx), right.value(cx)) {
                    (Datum::Missing, _) | (_, Datum::Missing) => false,
                    (a, b) if a == b => equal,
                    (Datum::Number(a), Datum::Number(b)) if a < b => less,
                    _ => greater,
                }
            }
            Self::Register(test, place) => test.holds(cx, cx.reg_at(place)),
            Self::Type((test, _), ref ty) => test(ty.ty(cx)),
            Self::HasFlag(node, flag) => cx.f[cx.insts[node]].flags.contains(flag),
            Self::IsInt(place, wanted) => {
                let value = cx.constant_or_splat(cx.reg_at(place));
                value.is_some_and(|value| value.width() <= 64 && value.to_i64() == Some(wanted))
            }
            Self::IsFloat(place, wanted) => {
                cx.float_or_splat(cx.reg_at(place)).is_some_and(|value| value.is_exactly(wanted))
            }
            Self::EqualValues(a, b) => cx.equal_values(cx.reg_at(a), cx.reg_at(b)).is_some(),
            Self::Replaceable(old, new) => cx.can_replace(cx.reg_at(old), cx.reg_at(new)),
            Self::Legal { opcode, ref types, or_before_legalizer } => {
                let types = || types.iter().map(|ty| ty.ty(cx)).collect::<Vec<_>>();
                (or_before_legalizer && cx.context.is_before_legalizer)
                    || cx.legal(opcode, &types()).is_some()
            }
            Self::BeforeLegalizer => cx.context.is_before_legalizer,
        }
    }

    /// What is so, given whether the condition holds.
    fn in_words(&self, holds: bool, cx: &Matcher) -> String {
        let name = |place| cx.name(cx.reg_at(place));
        let (is, not) = if holds { ("is", "") } else { ("is not", "not ") };
        match *self {
            Self::Not(_) | Self::All(_) | Self::Any(_) | Self::Always(_) => {
                format!("the guard is {holds}")
            }
            Self::Compare(ref term, _, Term::Fixed(fixed))
            | Self::Compare(Term::Fixed(fixed), _, ref term) => {
                let other = if term.value(cx) == fixed {
                    String::new()
                } else {
                    format!(", not {}", fixed.in_words(cx))
                };
                format!("{}{other}", term.in_words(cx))
            }
            Self::Compare(ref left, _, ref right) => {
                format!("{}, and {}", left.in_words(cx), right.in_words(cx))
            }
            Self::Register(test, place) => test.in_words(holds, cx, cx.reg_at(place)),
            Self::Type((_, kind), ref ty) => format!("{}, which {is} {kind}", ty.in_words(cx)),
            Self::HasFlag(node, flag) => {
                let verb = if holds { "has" } else { "does not have" };
                format!("{} {verb} {flag}", cx.f[cx.insts[node]].mnemonic())
            }
            Self::IsInt(place, value) => format!("{} {is} {value}", name(place)),
            Self::IsFloat(place, value) => format!("{} {is} {value:?}", name(place)),
            Self::EqualValues(a, b) => {
                format!("{} and {} are {not}known to be equal", name(a), name(b))
            }
            Self::Replaceable(old, new) => {
                format!("{} {is} able to replace {}", name(new), name(old))
            }
            Self::Legal { or_before_legalizer: true, .. } | Self::BeforeLegalizer
                if cx.context.is_before_legalizer =>
            {
                "the legalizer is still to come".into()
            }
            Self::BeforeLegalizer => "the legalizer has run".into(),
            Self::Legal { opcode, ref types, .. } => {
                let types: Vec<_> = types.iter().map(|ty| ty.ty(cx).to_string()).collect();
                format!("{opcode} {is} legal for {}", types.join(", "))
            }
        }
    }
}

impl RegisterTest {
    fn holds(self, cx: &Matcher, reg: Reg) -> bool {
        match self {
            Self::OneUse => cx.use_count(reg) == 1,
            Self::OneUser => cx.only_user(reg).is_some(),
            Self::Unused => cx.use_count(reg) == 0,
            Self::NeverUndefOrPoison => cx.values().is_never_undef_or_poison(reg),
            Self::NeverPoison => cx.values().is_never_poison(reg),
            Self::NeverNan => cx.values().is_never_nan(reg),
            Self::PowerOfTwo => cx.values().is_power_of_two(reg),
        }
    }

    fn in_words(self, holds: bool, cx: &Matcher, reg: Reg) -> String {
        let (name, verb) = (cx.name(reg), if holds { "is never" } else { "may be" });
        match self {
            Self::OneUse | Self::OneUser | Self::Unused => cx.uses_in_words(reg),
            Self::NeverUndefOrPoison => format!("{name} {verb} undef or poison"),
            Self::NeverPoison => format!("{name} {verb} poison"),
            Self::NeverNan => format!("{name} {verb} NaN"),
            Self::PowerOfTwo if holds => format!("{name} is a power of two"),
            Self::PowerOfTwo => format!("{name} is not known to be a power of two"),
        }
    }
}

impl Term {
    fn value(&self, cx: &Matcher) -> Datum {
        match *self {
            Self::Fixed(datum) => datum,
            Self::Register(place) => Datum::Register(cx.reg_at(place)),
            Self::Operand { place, signed } => match cx.operand_at(place) {
                Some(&Operand::Imm(value)) => Datum::Number(value.into()),
                Some(&Operand::Pred(predicate)) => Datum::Predicate(predicate),
                Some(Operand::Int(value)) => {
                    let value = if signed {
                        value.to_i64().map(i128::from)
                    } else {
                        value.to_u64().map(i128::from)
                    };
                    value.map_or(Datum::Missing, Datum::Number)
                }
                _ => Datum::Missing,
            },
            Self::TypeOf(place) => Datum::Type(cx.ty(cx.reg_at(place))),
            Self::Element(ref ty) => Datum::Type(ty.ty(cx).element()),
            Self::Measure(ref ty, measure, _) => Datum::Number(measure(ty.ty(cx)).into()),
        }
    }

    fn ty(&self, cx: &Matcher) -> Ty {
        if let Datum::Type(ty) = self.value(cx) { ty } else { Ty::NONE }
    }

    fn in_words(&self, cx: &Matcher) -> String {
        let value = self.value(cx).in_words(cx);
        match *self {
            Self::Fixed(_) | Self::Register(_) => format!("one side is {value}"),
            Self::Operand { .. } if matches!(self.value(cx), Datum::Predicate(_)) => {
                format!("the predicate is {value}")
            }
            Self::Operand { .. } => format!("the immediate is {value}"),
            Self::TypeOf(place) => format!("{} is {value}", cx.name(cx.reg_at(place))),
            Self::Element(ref ty) => format!("{}, with elements of {value}", ty.in_words(cx)),
            Self::Measure(ref ty, _, unit) => {
                format!("{}, where the {unit} number {value}", ty.in_words(cx))
            }
        }
    }
}

impl Datum {
    fn in_words(self, cx: &Matcher) -> String {
        match self {
            Self::Number(value) => value.to_string(),
            Self::Predicate(predicate) => predicate.name().into(),
            Self::Register(reg) => cx.name(reg).to_string(),
            Self::Type(ty) => ty.to_string(),
            Self::Missing => "of another kind".into(),
        }
    }
}
