//! Work done in a wider format than it needs, which a solver is slow to see through.

use super::{FloatFn, Ieee};
use crate::semantics::term::{Op, Term};

/// `wide` converted to `width` bits, if that can be said without its own format.
pub fn without_detour(wide: Term<'_>, width: u32) -> Option<Term<'_>> {
    let Op::Float(function) = wide.op() else { return None };
    let args = match function {
        FloatFn::Convert => vec![narrow_source(wide).filter(|source| source.width() != width)?],
        // Each format has over twice the digits of the next narrower, so rounding these twice is
        // harmless (Figueroa, "When is double rounding innocuous?", 1995).
        FloatFn::Add | FloatFn::Mul | FloatFn::Div | FloatFn::Sqrt => narrow_sources(wide, width)?,
        // These are exact.
        FloatFn::Rem | FloatFn::Round(_) => narrow_sources(wide, width)?,
        _ => return None,
    };
    Some(wide.terms.apply(Op::Float(function), &args, width))
}

fn narrow_sources(wide: Term<'_>, width: u32) -> Option<Vec<Term<'_>>> {
    let source = |arg| narrow_source(arg).filter(|source| source.width() == width);
    wide.args().into_iter().map(source).collect()
}

/// The narrower float that `wide` was extended from, with its sign changed if `wide`'s was.
pub fn narrow_source(wide: Term<'_>) -> Option<Term<'_>> {
    let extended = |wide: Term<'_>| {
        wide.op() == Op::Float(FloatFn::Convert) && wide.args()[0].width() < wide.width()
    };
    if extended(wide) {
        return Some(wide.args()[0]);
    }
    let original = *wide.args().first()?.args().first().filter(|&&it| extended(it))?;
    let is_negation = wide.op() == Op::Concat && Ieee::new(original)?.negated().bits == wide;
    is_negation.then(|| Some(Ieee::new(original.args()[0])?.negated().bits))?
}

#[cfg(test)]
mod tests {
    use gisel_mir::mir::Opcode;

    use super::*;
    use crate::check::solve::Sampler;
    use crate::semantics::term::{Program, Taint, Terms, Var};

    /// Constants are folded step by step, so they take the detour.
    #[test]
    fn leaving_out_a_detour_changes_no_value() {
        use FloatFn::*;
        for (narrow, wide) in [(16, 32), (16, 64), (32, 64), (64, 128)] {
            for (function, count) in
                [(Add, 2), (Mul, 2), (Div, 2), (Rem, 2), (Sqrt, 1), (Round(Opcode::Frint), 1)]
            {
                let terms = Terms::default();
                let detour = |args: &[_]| {
                    let mut args: Vec<_> = args
                        .iter()
                        .map(|&it| terms.apply(Op::Float(Convert), &[it], wide))
                        .collect();
                    args[0] = Ieee::new(args[0]).unwrap().negated().bits;
                    terms.apply(
                        Op::Float(Convert),
                        &[terms.apply(Op::Float(function), &args, wide)],
                        narrow,
                    )
                };
                let variables: Vec<_> = (0..count)
                    .map(|key| terms.var(Var { key, taint: Taint::INPUT }, narrow))
                    .collect();
                assert!(detour(&variables).op() == Op::Float(function));
                let program = Program::new(&[detour(&variables)]);
                let mut sampler = Sampler::new(&program);
                for _ in 0..300 {
                    let inputs = sampler.next(&program);
                    let constants: Vec<_> =
                        inputs.iter().map(|it| terms.constant(it.clone())).collect();
                    assert_eq!(
                        program.run(&inputs).pop(),
                        detour(&constants).as_int(),
                        "{function:?} {inputs:?}"
                    );
                }
            }
        }
    }
}
