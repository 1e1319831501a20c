//! Solving a condition once for each value of its shift amounts, factors and divisors.
//!
//! These make hard circuits, which fall apart when the value is known. It often has few that
//! matter: any other is refused by a rule's guard, or makes the old code poison.

use gisel_mir::num::Int;

use super::{Answer, Assignment, satisfy};
use crate::semantics::term::{Op, Program, Taint, Term, Terms};

const MOST_CASES: usize = 17_000;
/// An operation this narrow is easy as it is.
const EASY_WIDTH: u32 = 4;
const SMALL: u32 = 128;

/// The same as [`satisfy`].
pub fn satisfy_by_cases(condition: Term<'_>, effort: u32) -> Answer<'_> {
    let terms = condition.terms;
    let is_easy = |it: &Term| hard_operands(*it).is_empty();
    let easy: Vec<_> = conjuncts(condition).into_iter().filter(is_easy).collect();
    let all = |parts: &mut dyn Iterator<Item = _>| !terms.any(parts.map(|it: Term| !it));
    let bounds = all(&mut easy.iter().copied());
    let (mut variables, mut menus, mut count) = (Vec::new(), Vec::new(), 1);
    let hard = terms.variables(&hard_operands(condition), Taint::all());
    for variable in terms.variables(&[bounds], Taint::all()) {
        let only = only_value(variable, &easy).map(|value| vec![value]);
        let menu = only.or_else(|| hard.contains(&variable).then(|| menu(variable, bounds))?);
        if let Some(menu) = menu.filter(|it| count * it.len() <= MOST_CASES) {
            count *= menu.len();
            variables.push(variable);
            menus.push(menu);
        }
    }
    if variables.is_empty() {
        return satisfy(condition, effort);
    }
    let is_settled =
        |it: &Term| terms.variables(&[*it], Taint::all()).iter().all(|it| variables.contains(it));
    let filter = Program::new(&[all(&mut easy.into_iter().filter(is_settled))]);
    let program = Program::new(&[condition]);
    for mut number in 0..count {
        let pick = |menu: &Vec<Int>| {
            let value = menu[number % menu.len()].clone();
            number /= menu.len();
            value
        };
        let case = Assignment(variables.iter().copied().zip(menus.iter().map(pick)).collect());
        terms.search_steps.update(|spent| spent + filter.cost() as u64 / 4);
        if filter.run(&case.values_for(&filter))[0].is_one() {
            match solve_case(&program, case, effort) {
                Answer::Impossible => {}
                other => return other,
            }
        }
    }
    Answer::Impossible
}

/// In terms of its own, so that thousands of cases leave nothing behind.
fn solve_case<'t>(program: &Program<'t>, mut case: Assignment<'t>, effort: u32) -> Answer<'t> {
    let own = Terms::default();
    let mut built: Vec<Term> = Vec::with_capacity(program.nodes.len());
    let mut variables = program.variables.iter();
    for node in &program.nodes {
        let args: smallvec::SmallVec<[_; 3]> =
            node.args.iter().map(|&it| built[it as usize]).collect();
        built.push(match node.op {
            Op::Var(var) => match variables.next().and_then(|it| case.0.get(it)) {
                Some(value) => own.constant(value.clone()),
                None => own.var(var, node.width),
            },
            _ => own.apply(node.op.clone(), &args, node.width),
        });
    }
    let condition = built[program.roots[0]];
    let answer = if condition.is_never() { Answer::Impossible } else { satisfy(condition, effort) };
    let steps = own.work() + own.search_steps.get();
    program.variables[0].terms.search_steps.update(|spent| spent + steps);
    match answer {
        Answer::Found(found) => {
            for (&variable, &slot) in program.variables.iter().zip(&program.slots) {
                case.0.entry(variable).or_insert_with(|| found.get(built[slot]));
            }
            Answer::Found(case)
        }
        Answer::Impossible => Answer::Impossible,
        Answer::Unsure => Answer::Unsure,
    }
}

/// Conditions that all hold just when `condition` does.
fn conjuncts(condition: Term<'_>) -> Vec<Term<'_>> {
    let (mut waiting, mut seen, mut found) =
        (vec![condition], rustc_hash::FxHashSet::default(), Vec::new());
    while let Some(term) = waiting.pop() {
        match (term.op(), &term.args()[..]) {
            _ if !seen.insert(term) => {}
            (Op::And, &[a, b]) => waiting.extend([a, b]),
            (Op::Not, &[any]) if any.op() == Op::Or => {
                waiting.extend(any.args().iter().map(|&it| !it))
            }
            _ => found.push(term),
        }
    }
    found
}

fn hard_operands(condition: Term<'_>) -> Vec<Term<'_>> {
    let parts = condition.terms.reachable(&[condition], |_| true).into_iter();
    let operands = parts.filter(|it| it.width() > EASY_WIDTH).flat_map(|part| {
        let (args, is_open) = (part.args(), |it: &Term| it.as_int().is_none());
        match part.op() {
            Op::Mul if args.iter().all(is_open) => args.to_vec(),
            Op::Udiv | Op::Urem | Op::Shl | Op::Lshr | Op::Ashr if is_open(&args[1]) => {
                vec![args[1]]
            }
            _ => Vec::new(),
        }
    });
    operands.collect()
}

/// The one value that the conditions on this variable alone allow, as a guard's `== 0` does.
fn only_value<'t>(variable: Term<'t>, conditions: &[Term<'t>]) -> Option<Int> {
    let terms = Some(variable.terms).filter(|_| variable.width() > EASY_WIDTH)?;
    let own = conditions.iter().filter(|&&it| terms.variables(&[it], Taint::all()) == [variable]);
    let allowed = own.copied().reduce(|all, next| all & next)?;
    let Answer::Found(found) = satisfy(allowed, 1) else { return None };
    let value = found.get(variable);
    let other = satisfy(allowed & !variable.equals(terms.constant(value.clone())), 1);
    matches!(other, Answer::Impossible).then_some(value)
}

/// A short list of values, if `bounds` allows the variable no other.
fn menu<'t>(variable: Term<'t>, bounds: Term<'t>) -> Option<Vec<Int>> {
    let width = variable.width();
    let is_within =
        |is_listed: Term<'t>| matches!(satisfy(bounds & !is_listed, 1), Answer::Impossible);
    let up_to = |most: u32| (0..=most).map(move |value| Int::new(width, value.into()));
    // Small factors are left to the solver, which would otherwise be asked for each.
    let limits = [16, 33, 64, SMALL].into_iter().filter(|&it| it.ilog2() < width);
    if let Some(most) = limits.into_iter().find(|&most| is_within(variable.below(most + 1))) {
        return Some(up_to(most).collect());
    }
    let one = variable.like(1);
    let is_shaped = |it: Term<'t>| (it & (it - one)).is_zero() | (it & (it + one)).is_zero();
    let shapes = (0..width).flat_map(|bit| [Int::one_bit(width, bit), Int::low_bits(width, bit)]);
    let shaped = || shapes.flat_map(|value| [!&value, value]).collect();
    (width > EASY_WIDTH && is_within(is_shaped(variable) | is_shaped(!variable))).then(shaped)
}

#[cfg(test)]
#[test]
fn a_single_wrong_case_is_found() {
    use crate::semantics::term::Var;
    let terms = Terms::default();
    let [x, a, b] = [0, 1, 2].map(|key| terms.var(Var { key, taint: Taint::INPUT }, 64));
    let is_wrong_below = |limit| {
        let differs = !(x << a << b).equals(x << (a + b).zext(6));
        satisfy_by_cases(a.below(64) & b.below(64) & (a + b).below(limit) & differs, 1)
    };
    assert!(matches!(is_wrong_below(64), Answer::Impossible));
    let Answer::Found(found) = is_wrong_below(65) else { panic!("64 wraps to 0") };
    assert_eq!(found.evaluate(&[a + b]), [Int::new(64, 64)]);
}
