//! Reading `return condition;`. Whatever is not understood is named, and never guessed at.

use std::mem::discriminant;

use gisel_mir::limits::{LANES, NESTING, SCALAR_BITS};
use gisel_mir::mir::{Opcode, Predicate, Ty};

use super::{Comparison, Condition, Datum, RegisterTest, Term, TypeTest};
use crate::pattern::rule::{Node, Place, node_named, place_of};
use crate::pattern::vocabulary;

/// The error is a phrase for what is not implemented.
pub fn parse(code: &str, nodes: &[Node]) -> Result<Condition, String> {
    let mut parser = Parser { rest: code, nodes, depth: 0, furthest: code };
    parser.return_statement().ok_or_else(|| {
        let line = parser.furthest.lines().next().unwrap_or_default().trim();
        let start = &line[..line.floor_char_boundary(QUOTED_BYTES)];
        format!("this C++, from `{start}`")
    })
}

const QUOTED_BYTES: usize = 40;

/// Whether each holds when the left is less, equal and greater.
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
    fn return_statement(&mut self) -> Option<Condition> {
        self.expect("return")?;
        let condition = self.any()?.condition()?;
        self.expect(";")?;
        self.skip_blanks().is_empty().then_some(condition)
    }

    fn any(&mut self) -> Option<Expr> {
        self.joined("||", Condition::Any, Self::all)
    }

    fn all(&mut self) -> Option<Expr> {
        self.joined("&&", Condition::All, Self::comparison)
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
        let [if_less, _, if_greater] = comparison;
        let is_ordering = if_less != if_greater;
        let have_one_type = discriminant(&left) == discriminant(&right);
        if !have_one_type || is_ordering && !matches!(left, Expr::Number(_)) {
            return None;
        }
        Some(Expr::Bool(Condition::Compare(left.term()?, comparison, right.term()?)))
    }

    fn unary(&mut self) -> Option<Expr> {
        let depth = self.depth;
        self.descend()?;
        let mut expr = self.primary()?;
        while self.eat(".") || self.eat("->") {
            self.descend()?;
            expr = self.method(expr)?;
        }
        self.depth = depth;
        Some(expr)
    }

    /// What stands before any `.` or `->`.
    fn primary(&mut self) -> Option<Expr> {
        if self.eat("!") {
            let negated = self.unary()?.condition()?;
            return Some(Expr::Bool(Condition::Not(negated.into())));
        }
        if self.eat("(") {
            let inner = self.any()?;
            self.expect(")")?;
            return Some(inner);
        }
        if self.eat("${") {
            return self.bound();
        }
        if self.rest.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            let number = Datum::Number(self.integer()?.into());
            return Some(Expr::Number(Term::Fixed(number)));
        }
        self.named()
    }

    /// A name from the pattern, after its `${`.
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
                let operand = self.integer()?.try_into().ok()?;
                Operand(Place { node, operand })
            }
            (Instruction(node) | Either(_, node), "getFlag") => {
                Bool(Condition::HasFlag(node, vocabulary::flag(self.qualified())?))
            }
            (Type(ty), "getScalarType" | "getElementType") => Type(Term::Element(ty.into())),
            (Type(ty), "getSizeInBits") => measure(ty, Ty::bits, "bits"),
            (Type(ty), "getScalarSizeInBits") => measure(ty, Ty::element_bits, "bits of a lane"),
            (Type(ty), "getNumElements") => measure(ty, Ty::lanes, "lanes"),
            (Type(ty), _) => {
                let &(_, test) = TYPE_TESTS.iter().find(|(own, _)| *own == name)?;
                Bool(Condition::Type(test, ty))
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
            "integer" => return fixed(Ty::integer(self.size(SCALAR_BITS)?)),
            "fixed_vector" => {
                let lanes = self.size(LANES)?;
                self.expect(",")?;
                let bits = self.size(SCALAR_BITS)?;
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
                let (opcode, types) = self.legality_query()?;
                Condition::Legal { opcode, types, or_before_legalizer: name != "isLegal" }
            }
            "matchConstantOp" => {
                let (operand, value) = self.two(Self::operand, Self::integer)?;
                Condition::IsInt(operand, value)
            }
            "matchConstantFPOp" => {
                let (operand, value) = self.two(Self::operand, Self::float)?;
                Condition::IsFloat(operand, value)
            }
            "matchEqualDefs" => {
                let (a, b) = self.two(Self::operand, Self::operand)?;
                Condition::EqualValues(a, b)
            }
            "canReplaceReg" => {
                let (old, new) = self.two(Self::register, Self::register)?;
                Condition::Replaceable(old, new)
            }
            _ => return None,
        })
    }

    /// `{OPCODE, {TYPE, …}}`, where one type needs no braces of its own.
    fn legality_query(&mut self) -> Option<(Opcode, Vec<Term>)> {
        self.expect("{")?;
        let opcode = Opcode::named(self.qualified())?;
        self.expect(",")?;
        let is_list = self.eat("{");
        let mut types = vec![self.ty()?];
        if is_list {
            while self.eat(",") {
                types.push(self.ty()?);
            }
            self.expect("}")?;
        }
        self.expect("}")?;
        Some((opcode, types))
    }

    /// Two arguments, with their comma.
    fn two<A, B>(
        &mut self,
        first: fn(&mut Self) -> Option<A>,
        second: fn(&mut Self) -> Option<B>,
    ) -> Option<(A, B)> {
        let first = first(self)?;
        self.expect(",")?;
        Some((first, second(self)?))
    }

    fn ty(&mut self) -> Option<Term> {
        if let Expr::Type(ty) = self.unary()? { Some(ty) } else { None }
    }

    fn float(&mut self) -> Option<f64> {
        self.number().parse().ok()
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
        let stranger = text.char_indices().find(|&(index, c)| !belongs(index, c));
        let end = stranger.map_or(text.len(), |(index, _)| index);
        self.rest = &text[end..];
        &text[..end]
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= NESTING).then_some(())
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    fn eat(&mut self, text: &str) -> bool {
        let Some(rest) = self.skip_blanks().strip_prefix(text) else { return false };
        self.rest = rest;
        true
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
