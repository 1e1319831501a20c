//! Reading `return condition;`. Whatever is not understood is named, and never guessed at.

use gisel_mir::limits::{LANES, NESTING, SCALAR_BITS};
use gisel_mir::mir::{Opcode, Predicate, Ty};

use super::{Comparison, Condition, Datum, RegisterTest, Term, TypeTest};
use crate::pattern::rule::{Node, Place, node_named, place_of};
use crate::pattern::vocabulary;

/// The error is a phrase for what is not implemented.
pub fn parse(code: &str, nodes: &[Node]) -> Result<Condition, String> {
    let mut parser = Parser { rest: code, nodes, depth: 0, furthest: code };
    let mut whole = || {
        parser.expect("return")?;
        let condition = parser.any()?.condition()?;
        parser.expect(";")?;
        parser.skip_blanks().is_empty().then_some(condition)
    };
    whole().ok_or_else(|| {
        let line = parser.furthest.lines().next().unwrap_or_default().trim();
        format!("this C++, from `{}`", &line[..line.floor_char_boundary(40)])
    })
}

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

const TYPE_TESTS: [(&str, TypeTest); 6] = [
    ("isScalar", (Ty::is_scalar, "a scalar")),
    ("isPointer", (Ty::is_pointer, "a pointer")),
    ("isVector", (Ty::is_vector, "a vector")),
    ("isFixedVector", (Ty::is_fixed_vector, "a vector of fixed length")),
    ("isScalableVector", (Ty::is_scalable, "a scalable vector")),
    ("isPointerOrPointerVector", (Ty::holds_pointers, "made of pointers")),
];

/// An expression, by its type in C++.
enum Expr {
    Bool(Condition),
    Number(Term),
    Predicate(Term),
    Type(Term),
    Register(Place),
    Operand(Place),
    ConstantInt(Place),
    Instruction(usize),
    /// A name that the pattern gives to both an operand and an instruction.
    Either(Place, usize),
}

impl Expr {
    fn condition(self) -> Option<Condition> {
        if let Self::Bool(condition) = self { Some(condition) } else { None }
    }

    fn term(self) -> Option<Term> {
        match self {
            Self::Number(term) | Self::Predicate(term) | Self::Type(term) => Some(term),
            Self::Register(place) => Some(Term::Register(place)),
            _ => None,
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    nodes: &'a [Node],
    depth: usize,
    /// The text from the last name that was read, which is the likely cause of a failure.
    furthest: &'a str,
}

impl<'a> Parser<'a> {
    fn any(&mut self) -> Option<Expr> {
        self.joined("||", Condition::Any, |parser| {
            parser.joined("&&", Condition::All, Self::comparison)
        })
    }

    fn joined(
        &mut self,
        sign: &str,
        join: fn(Vec<Condition>) -> Condition,
        part: fn(&mut Self) -> Option<Expr>,
    ) -> Option<Expr> {
        let first = part(self)?;
        if !self.skip_blanks().starts_with(sign) {
            return Some(first);
        }
        let mut parts = vec![first.condition()?];
        while self.eat(sign) {
            parts.push(part(self)?.condition()?);
        }
        Some(Expr::Bool(join(parts)))
    }

    fn comparison(&mut self) -> Option<Expr> {
        let left = self.unary()?;
        let Some(&(_, comparison)) = COMPARISONS.iter().find(|(sign, _)| self.eat(sign)) else {
            return Some(left);
        };
        let right = self.unary()?;
        let is_ordering = comparison[0] != comparison[2];
        let fits = std::mem::discriminant(&left) == std::mem::discriminant(&right)
            && (!is_ordering || matches!(left, Expr::Number(_)));
        fits.then_some(Expr::Bool(Condition::Compare(left.term()?, comparison, right.term()?)))
    }

    fn unary(&mut self) -> Option<Expr> {
        let depth = self.depth;
        self.descend()?;
        let mut expr = match () {
            () if self.eat("!") => Expr::Bool(Condition::Not(self.unary()?.condition()?.into())),
            () if self.eat("(") => self.any().filter(|_| self.eat(")"))?,
            () if self.eat("${") => self.bound()?,
            () if self.rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                Expr::Number(Term::Fixed(Datum::Number(self.integer()?.into())))
            }
            () => self.named()?,
        };
        while self.eat(".") || self.eat("->") {
            self.descend()?;
            expr = self.method(expr)?;
        }
        self.depth = depth;
        Some(expr)
    }

    fn bound(&mut self) -> Option<Expr> {
        let (name, rest) = self.rest.split_once('}')?;
        self.rest = rest;
        Some(match (place_of(self.nodes, name), node_named(self.nodes, name)) {
            (Some(place), Some(node)) => Expr::Either(place, node),
            (Some(place), None) => Expr::Operand(place),
            (None, node) => Expr::Instruction(node?),
        })
    }

    fn method(&mut self, object: Expr) -> Option<Expr> {
        use Expr::*;
        let name = self.word();
        self.expect("(")?;
        let measure = |ty, measure, unit| Number(Term::Measure(Box::new(ty), measure, unit));
        let result = match (object, name) {
            (Operand(place) | Either(place, _), "getReg") => Register(place),
            (Operand(place), "getImm") => Number(Term::Operand { place, signed: true }),
            (Operand(place), "getPredicate") => Predicate(Term::Operand { place, signed: true }),
            (Operand(place), "getCImm") => ConstantInt(place),
            (ConstantInt(place), "getSExtValue") => Number(Term::Operand { place, signed: true }),
            (ConstantInt(place), "getZExtValue") => Number(Term::Operand { place, signed: false }),
            (Instruction(node) | Either(_, node), "getOperand") => {
                Operand(Place { node, operand: self.integer()?.try_into().ok()? })
            }
            (Instruction(node) | Either(_, node), "getFlag") => {
                Bool(Condition::HasFlag(node, vocabulary::flag(self.qualified())?))
            }
            (Type(ty), "getScalarType" | "getElementType") => Type(Term::Element(ty.into())),
            (Type(ty), "getSizeInBits") => measure(ty, Ty::bits, "bits"),
            (Type(ty), "getScalarSizeInBits") => measure(ty, Ty::element_bits, "bits of a lane"),
            (Type(ty), "getNumElements") => measure(ty, Ty::lanes, "lanes"),
            (Type(ty), _) => {
                Bool(Condition::Type(TYPE_TESTS.iter().find(|it| it.0 == name)?.1, ty))
            }
            _ => return None,
        };
        self.expect(")")?;
        Some(result)
    }

    /// A constant or a call.
    fn named(&mut self) -> Option<Expr> {
        _ = self.eat("Helper.") || self.eat("MRI.");
        let name = self.qualified();
        if let Some((kind @ ("ICMP" | "FCMP"), condition)) = name.split_once('_') {
            let predicate = Predicate::named(&condition.to_lowercase(), kind == "FCMP")?;
            return Some(Expr::Predicate(Term::Fixed(Datum::Predicate(predicate))));
        }
        if let Ok(truth) = name.parse() {
            return Some(Expr::Bool(Condition::Always(truth)));
        }
        self.expect("(")?;
        let call = self.call(name)?;
        if self.eat(",") {
            self.expect("MRI")?;
        }
        self.expect(")")?;
        Some(call)
    }

    fn call(&mut self, name: &str) -> Option<Expr> {
        let fixed = |ty| Some(Expr::Type(Term::Fixed(Datum::Type(ty))));
        let test = match name {
            "getType" => return Some(Expr::Type(Term::TypeOf(self.register()?))),
            "scalar" => return fixed(Ty::scalar(self.size(SCALAR_BITS)?)),
            "fixed_vector" => {
                let (lanes, (), bits) =
                    (self.size(LANES)?, self.expect(",")?, self.size(SCALAR_BITS)?);
                return fixed(Ty::vector(lanes, Ty::scalar(bits)));
            }
            "hasOneNonDBGUse" | "hasOneUse" => RegisterTest::OneUse,
            "hasOneNonDBGUser" => RegisterTest::OneUser,
            "use_nodbg_empty" | "use_empty" => RegisterTest::Unused,
            "isGuaranteedNotToBeUndefOrPoison" => RegisterTest::NeverUndefOrPoison,
            "isGuaranteedNotToBePoison" => RegisterTest::NeverPoison,
            "isKnownNeverNaN" => RegisterTest::NeverNan,
            "isKnownToBeAPowerOfTwo" => RegisterTest::PowerOfTwo,
            _ => return self.helper(name).map(Expr::Bool),
        };
        Some(Expr::Bool(Condition::Register(test, self.register()?)))
    }

    fn helper(&mut self, name: &str) -> Option<Condition> {
        Some(match name {
            "isPreLegalize" => Condition::BeforeLegalizer,
            "isLegal" | "isLegalOrBeforeLegalizer" => {
                self.expect("{")?;
                let opcode = Opcode::named(self.qualified())?;
                self.expect(",")?;
                let (is_braced, mut types) = (self.eat("{"), Vec::new());
                while types.is_empty() || (is_braced && self.eat(",")) {
                    let Expr::Type(ty) = self.unary()? else { return None };
                    types.push(ty);
                }
                (0..=usize::from(is_braced)).try_for_each(|_| self.expect("}"))?;
                Condition::Legal { opcode, types, or_before_legalizer: name != "isLegal" }
            }
            "matchConstantOp" => Condition::IsInt(self.first(Self::operand)?, self.integer()?),
            "matchConstantFPOp" => {
                Condition::IsFloat(self.first(Self::operand)?, self.number().parse().ok()?)
            }
            "matchEqualDefs" => Condition::EqualValues(self.first(Self::operand)?, self.operand()?),
            "canReplaceReg" => {
                Condition::Replaceable(self.first(Self::register)?, self.register()?)
            }
            _ => return None,
        })
    }

    /// An argument and the comma after it.
    fn first(&mut self, argument: fn(&mut Self) -> Option<Place>) -> Option<Place> {
        argument(self).filter(|_| self.eat(","))
    }

    fn register(&mut self) -> Option<Place> {
        if let Expr::Register(place) = self.unary()? { Some(place) } else { None }
    }

    fn operand(&mut self) -> Option<Place> {
        if let Expr::Operand(place) | Expr::Either(place, _) = self.unary()? {
            Some(place)
        } else {
            None
        }
    }

    fn size(&mut self, most: u32) -> Option<u32> {
        self.number().parse().ok().filter(|size| (1..=most).contains(size))
    }

    fn integer(&mut self) -> Option<i64> {
        let text = self.number().trim_end_matches(['u', 'U', 'l', 'L']);
        match text.strip_prefix("0x") {
            Some(digits) => i64::from_str_radix(digits, 16).ok(),
            // A leading zero would mean octal.
            None => text.parse().ok().filter(|value: &i64| value.to_string() == text),
        }
    }

    fn number(&mut self) -> &'a str {
        self.take(|index, c| c.is_ascii_alphanumeric() || c == '.' || (index, c) == (0, '-'))
    }

    /// The last part of a name such as `CmpInst::ICMP_EQ`.
    fn qualified(&mut self) -> &'a str {
        let mut name = self.word();
        while self.eat("::") {
            name = self.word();
        }
        name
    }

    fn word(&mut self) -> &'a str {
        self.furthest = self.skip_blanks();
        self.take(|_, c| c.is_ascii_alphanumeric() || c == '_')
    }

    fn take(&mut self, belongs: fn(usize, char) -> bool) -> &'a str {
        let text = self.skip_blanks();
        let end = text.char_indices().find(|&(index, c)| !belongs(index, c));
        let taken;
        (taken, self.rest) = text.split_at(end.map_or(text.len(), |(index, _)| index));
        taken
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= NESTING).then_some(())
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    fn eat(&mut self, text: &str) -> bool {
        self.skip_blanks().strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn skip_blanks(&mut self) -> &'a str {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return self.rest,
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }
}
