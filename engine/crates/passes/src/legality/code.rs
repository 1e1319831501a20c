//! The lines of a built-in table as C++: the calls of a `getActionDefinitionsBuilder` chain.

use gisel_mir::config::{Feature, Release};
use gisel_mir::mir::{AtomicOrdering, Ty};

use super::{Action, NewType, Size, Test};

const LAMBDA: &str = "[=](const LegalityQuery &Query)";

/// Writes one line.
pub(super) struct Coder {
    pub release: Release,
    /// A feature that the line depends on, and whether it must be on.
    pub guard: Option<(Feature, bool)>,
}

/// What C++ calls a type: `s32`, `v4f32`, `nxv2s64`.
pub(super) fn type_name(ty: Ty) -> String {
    match ty.is_vector() {
        true => {
            format!("{}v{}{}", if ty.is_scalable() { "nx" } else { "" }, ty.lanes(), ty.element())
        }
        false => ty.to_string(),
    }
}

/// What `AtomicOrdering` calls it, and its number there.
pub(super) fn ordering_name(ordering: Option<AtomicOrdering>) -> (&'static str, u32) {
    match ordering {
        None => ("NotAtomic", 0),
        Some(AtomicOrdering::Unordered) => ("Unordered", 1),
        Some(AtomicOrdering::Monotonic) => ("Monotonic", 2),
        Some(AtomicOrdering::Acquire) => ("Acquire", 4),
        Some(AtomicOrdering::Release) => ("Release", 5),
        Some(AtomicOrdering::AcqRel) => ("AcquireRelease", 6),
        Some(AtomicOrdering::SeqCst) => ("SequentiallyConsistent", 7),
    }
}

/// How the names of the methods for an action start.
pub(super) fn stem<T>(action: &Action<T>) -> &'static str {
    match action {
        Action::Widen(..) => "widenScalar",
        Action::Narrow(..) => "narrowScalar",
        Action::MoreElements(..) => "moreElements",
        Action::FewerElements(..) => "fewerElements",
        _ => action.name(),
    }
}

/// `{a, b}`, with each item once.
pub(super) fn braced(items: impl IntoIterator<Item = String>) -> String {
    let mut each = Vec::new();
    for item in items {
        if !each.contains(&item) {
            each.push(item);
        }
    }
    format!("{{{}}}", each.join(", "))
}

fn ty(index: usize) -> String {
    format!("Query.Types[{index}]")
}

fn has(feature: Feature) -> String {
    format!("ST.{}()", feature.getter().unwrap_or(feature.name))
}

impl Coder {
    pub fn name(&self, ty: Ty) -> String {
        type_name(ty.in_release(self.release))
    }

    fn condition(&self) -> Option<String> {
        self.guard.map(|(feature, on)| format!("{}{}", if on { "" } else { "!" }, has(feature)))
    }

    /// A call of a method that may take the guard as its first argument.
    pub fn call(&self, method: &str, arguments: impl std::fmt::Display) -> String {
        let condition = self.condition().map(|it| it + ", ").unwrap_or_default();
        format!(".{method}({condition}{arguments})")
    }

    pub fn always(&self, action: Action) -> String {
        match action {
            _ if self.guard.is_some() => {
                self.conditional(Test::All(&[]), action.map(|_, ty| NewType::To(ty)))
            }
            Action::Legal => ".alwaysLegal()".into(),
            _ => format!(".{}()", action.name()),
        }
    }

    pub fn listed(&self, action: Action, list: &[&[Ty]]) -> String {
        let (is_guarded, count) = (self.guard.is_some(), list.first().map_or(0, |it| it.len()));
        let has_method = match action {
            Action::Legal => count < 3 || is_guarded,
            Action::Libcall | Action::Custom => count < 3,
            Action::Lower => count < 3 && !is_guarded,
            _ => false,
        };
        match has_method {
            true => self.call(&format!("{}For", action.name()), self.signatures(list)),
            false => self.conditional(Test::Signatures(list), action.map(|_, ty| NewType::To(ty))),
        }
    }

    fn signatures(&self, list: &[&[Ty]]) -> String {
        braced(list.iter().map(|types| match types {
            [only] => self.name(*only),
            _ => {
                format!("{{{}}}", Vec::from_iter(types.iter().map(|&it| self.name(it))).join(", "))
            }
        }))
    }

    pub fn conditional(&self, test: Test, action: Action<NewType>) -> String {
        let mutation = action.change().map(|(index, new)| self.mutation(index, new));
        self.with_predicate(&format!("{}If", stem(&action)), test, mutation)
    }

    /// A call whose first argument is the test, with the guard.
    pub fn with_predicate(&self, method: &str, test: Test, rest: Option<String>) -> String {
        let predicate = self.named(test).filter(|_| self.guard.is_none()).unwrap_or_else(|| {
            let parts =
                if let Test::All(parts) = test { parts } else { std::slice::from_ref(&test) };
            let is_alone = parts.len() == 1 && self.guard.is_none();
            let own = parts
                .iter()
                .map(|&it| if is_alone { self.expression(it) } else { self.operand(it) });
            let all = Vec::from_iter(self.condition().into_iter().chain(own));
            format!("{LAMBDA} {{\n  return {};\n}}", all.join(" &&\n         "))
        });
        format!(".{method}({predicate}{})", rest.map(|it| format!(", {it}")).unwrap_or_default())
    }

    /// The test in `LegalityPredicates` alone, if they can say it.
    fn named(&self, test: Test) -> Option<String> {
        use {Size::*, Test::*};
        let several = |function, tests: &[Test]| {
            let parts: Option<Vec<_>> = tests.iter().map(|&it| self.named(it)).collect();
            parts.filter(|it| it.len() > 1).map(|it| format!("{function}({})", it.join(", ")))
        };
        Some(match test {
            Is(index, ty) => format!("typeIs({index}, {})", self.name(ty)),
            In(index, list) => {
                format!("typeInSet({index}, {})", braced(list.iter().map(|&it| self.name(it))))
            }
            Signatures(list) => {
                let start = ["typeInSet(0", "typePairInSet(0, 1", "typeTupleInSet(0, 1, 2"];
                format!("{}, {})", start[list.first()?.len() - 1], self.signatures(list))
            }
            Scalar(index) => format!("isScalar({index})"),
            Vector(index) => format!("isVector({index})"),
            LanesUpTo(index, most) => {
                format!("vectorElementCountIsLessThanOrEqualTo({index}, {most})")
            }
            Less(ElementBits(index), N(bits)) => {
                format!("scalarOrEltNarrowerThan({index}, {bits})")
            }
            Less(N(bits), ElementBits(index)) => format!("scalarOrEltWiderThan({index}, {bits})"),
            Less(Bits(a), Bits(b)) => format!("smallerThan({a}, {b})"),
            Not(&PowerOfTwo(ElementBits(index))) => format!("scalarOrEltSizeNotPow2({index})"),
            Not(PowerOfTwo(MemoryBytes)) => "memSizeInBytesNotPow2(0)".into(),
            OrderedFrom(least) => {
                let name = ordering_name(Some(least)).0;
                format!("atomicOrderingAtLeastOrStrongerThan(0, AtomicOrdering::{name})")
            }
            Not(&test) => format!("predNot({})", self.named(test)?),
            All(tests) => several("all", tests)?,
            Any(tests) => several("any", tests)?,
            _ => return None,
        })
    }

    /// An expression that `&&` or `||` can join to others.
    fn operand(&self, test: Test) -> String {
        match test {
            Test::All(_) | Test::Any(_) | Test::Among(..) => format!("({})", self.expression(test)),
            _ => self.expression(test),
        }
    }

    fn expression(&self, test: Test) -> String {
        use Test::*;
        let joined =
            |tests: &[Test], by| Vec::from_iter(tests.iter().map(|&it| self.operand(it))).join(by);
        match test {
            Is(index, other) => format!("{} == {}", ty(index), self.name(other)),
            Same(a, b) => format!("{} == {}", ty(a), ty(b)),
            Scalar(index) => ty(index) + ".isScalar()",
            Vector(index) => ty(index) + ".isVector()",
            FixedVector(index) => ty(index) + ".isFixedVector()",
            Pointers(index) => ty(index) + ".isPointerOrPointerVector()",
            Holds(index, element) => {
                format!("{}.getScalarType() == {}", ty(index), self.name(element))
            }
            Halves(index) => ty(index) + ".getScalarType().isFloat16()",
            Bfloats(index) => ty(index) + ".getScalarType().isBFloat16()",
            LaneOf(lane, vector) => format!("{} == {}.getScalarType()", ty(lane), ty(vector)),
            Less(a @ Size::N(_), b) => format!("{} > {}", size(b), size(a)),
            Less(a, b) => format!("{} < {}", size(a), size(b)),
            AtMost(a @ Size::N(_), b) => format!("{} >= {}", size(b), size(a)),
            AtMost(a, b) => format!("{} <= {}", size(a), size(b)),
            Equal(a, b) => format!("{} == {}", size(a), size(b)),
            Among(it, list) => {
                Vec::from_iter(list.iter().map(|each| format!("{} == {each}", size(it))))
                    .join(" || ")
            }
            PowerOfTwo(it) => format!("isPowerOf2_32({})", size(it)),
            Odd(it) => format!("{} % 2 == 1", size(it)),
            InMemory(index) => ty(index) + " == Query.MMODescrs[0].MemoryTy",
            Has(feature) => has(feature),
            SmallCodeModel => "TM.getCodeModel() == CodeModel::Small".into(),
            Not(&test) => match self.expression(test) {
                it if matches!(test, All(_) | Any(_) | Among(..) | Less(..) | AtMost(..)) => {
                    format!("!({it})")
                }
                it if it.contains(" == ") => it.replace(" == ", " != "),
                it => format!("!{it}"),
            },
            All(tests) => joined(tests, " && "),
            Any(tests) => joined(tests, " || "),
            In(..) | Signatures(_) | LanesUpTo(..) | OrderedFrom(_) => {
                self.named(test).unwrap_or_default() + "(Query)"
            }
        }
    }

    fn mutation(&self, index: usize, new: NewType) -> String {
        let resized = |bits| format!(".changeElementSize({})", size(bits));
        let counted =
            |lanes| format!(".changeElementCount(ElementCount::getFixed({}))", size(lanes));
        let change = match new {
            NewType::To(ty) => return format!("changeTo({index}, {})", self.name(ty)),
            NewType::Like(other) => return format!("changeTo({index}, {other})"),
            NewType::WithElement(ty) => {
                return format!("changeElementTo({index}, {})", self.name(ty));
            }
            NewType::WithElementBits(Size::ElementBits(other)) => {
                return format!("changeElementSizeTo({index}, {other})");
            }
            NewType::WithPowerOfTwoLanes => {
                return format!("LegalizeMutations::moreElementsToNextPow2({index})");
            }
            NewType::WithElementBits(bits) => resized(bits),
            NewType::WithLanes(lanes) => counted(lanes),
            NewType::Reshaped(bits, lanes) => resized(bits) + &counted(lanes),
        };
        format!("{LAMBDA} {{\n  return std::pair({index}, {}{change});\n}}", ty(index))
    }
}

fn size(of: Size) -> String {
    match of {
        Size::N(number) => number.to_string(),
        Size::Bits(index) => ty(index) + ".getSizeInBits()",
        Size::ElementBits(index) => ty(index) + ".getScalarSizeInBits()",
        Size::Lanes(index) => ty(index) + ".getNumElements()",
        Size::MemoryBits => "Query.MMODescrs[0].MemoryTy.getSizeInBits()".into(),
        Size::MemoryBytes => "Query.MMODescrs[0].MemoryTy.getSizeInBytes()".into(),
        Size::Twice(&it) => format!("2 * {}", size(it)),
        Size::Quotient(&a, &b) => format!("{} / {}", size(a), size(b)),
    }
}
