//! Guessing the choices under which the old code does what the new code does.
//!
//! A wrong guess costs only a proof. None can make a wrong step pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Claim;
use crate::semantics::float::FloatFn;
use crate::semantics::term::{Op, Taint, Term, Var};

/// The claim under each guess. If any of these holds on an input, so does the claim.
pub fn guesses<'t>(claim: &Claim<'t>, holds: Term<'t>) -> Vec<Term<'t>> {
    let terms = claim.terms;
    if !holds.has(Taint::OLD_CHOICE) {
        return vec![holds];
    }
    let theirs: FxHashSet<_> = terms.variables(&[holds], Taint::NEW_CHOICE).into_iter().collect();
    // The choice that the same instruction makes on the new side.
    let twin = |ours: Term<'t>, var: Var| {
        let taint = var.taint.difference(Taint::OLD_CHOICE) | Taint::NEW_CHOICE;
        Some(terms.var(Var { taint, ..var }, ours.width())).filter(|twin| theirs.contains(twin))
    };
    let aimed = |by_shape| {
        let mut aim = Aim { by_shape, wanted: FxHashMap::default(), seen: FxHashSet::default() };
        for duty in &claim.duties {
            duty.old.iter().zip(&duty.new).for_each(|(old, new)| aim.at(old.bits, new.bits));
        }
        aim
    };
    let under = |guess: &dyn Fn(Term<'t>, Var) -> Term<'t>| {
        terms.substitute(&[holds], Taint::OLD_CHOICE, guess)[0]
    };
    let (by_shape, by_value) = (aimed(true), aimed(false));
    let or_twin = |ours: Term<'t>, var| twin(ours, var).unwrap_or(ours.like(0));
    let all: [&dyn Fn(Term<'t>, Var) -> Term<'t>; 5] = [
        &|ours, var| by_shape.value(ours, or_twin(ours, var)),
        &|ours, _| by_value.value(ours, ours.like(0)),
        &|ours, var| twin(ours, var).unwrap_or_else(|| by_shape.value(ours, ours.like(0))),
        &|ours, _| ours.like(0),
        &|ours, _| ours.like(-1),
    ];
    let mut found = Vec::new();
    for guess in all.into_iter().take_while(|_| !terms.is_full()).map(under) {
        if guess.is_always() {
            return vec![guess];
        }
        found.extend((!found.contains(&guess)).then_some(guess));
    }
    found
}

/// Pushes a wanted value down through a term, to the choices at its leaves.
struct Aim<'t> {
    /// Whether two terms with the same operation are paired operand by operand.
    by_shape: bool,
    /// For each choice, parts of it by offset. Earlier ones win.
    wanted: FxHashMap<Term<'t>, Vec<(u32, Term<'t>)>>,
    seen: FxHashSet<(Term<'t>, u32, u32)>,
}

impl<'t> Aim<'t> {
    fn at(&mut self, term: Term<'t>, wanted: Term<'t>) {
        let mut waiting = vec![(term, 0, wanted)];
        while let Some((term, offset, wanted)) = waiting.pop().filter(|_| !term.terms.is_full()) {
            if term.has(Taint::OLD_CHOICE) && self.seen.insert((term, offset, wanted.width())) {
                waiting.extend(self.push_down(term, offset, wanted).into_iter().rev());
            }
        }
    }

    /// What to want of the operands of `term`, so that its bits from `offset` up are `wanted`.
    fn push_down(
        &mut self,
        term: Term<'t>,
        offset: u32,
        wanted: Term<'t>,
    ) -> Vec<(Term<'t>, u32, Term<'t>)> {
        let (op, args, width) = (term.op(), term.args(), wanted.width());
        let is_free = |term: Term| term.has(Taint::OLD_CHOICE);
        let part = |term: Term<'t>| term.extract(offset, width);
        let widths = |term: Term| term.args().iter().map(|arg| arg.width()).collect::<Vec<_>>();
        if self.by_shape
            && width == term.width()
            && op == wanted.op()
            && widths(term) == widths(wanted)
        {
            let mut theirs = wanted.args();
            if op.commutes()
                && likeness(args[0], theirs[1]) + likeness(args[1], theirs[0])
                    > likeness(args[0], theirs[0]) + likeness(args[1], theirs[1])
            {
                theirs.reverse();
            }
            return args.into_iter().zip(theirs).map(|(ours, theirs)| (ours, 0, theirs)).collect();
        }
        match (&op, &args[..]) {
            (Op::Var(_), _) => {
                self.wanted.entry(term).or_default().push((offset, wanted));
                Vec::new()
            }
            (Op::Extract(start), &[whole]) => vec![(whole, start + offset, wanted)],
            (Op::Concat | Op::Sext, parts) => {
                let overlap = |(part, start): (Term<'t>, u32)| {
                    let (from, to) =
                        (start.max(offset), (start + part.width()).min(offset + width));
                    (from < to)
                        .then(|| (part, from - start, wanted.extract(from - offset, to - from)))
                };
                parts.iter().copied().zip([0, parts[0].width()]).filter_map(overlap).collect()
            }
            // Many float rules are identities, so the result is a fair guess at the operand.
            (Op::Float(function), _) if width == term.width() => {
                let free = args.iter().filter(|&&arg| is_free(arg));
                let guess = |&arg: &Term<'t>| match function {
                    FloatFn::Convert => {
                        (arg, 0, term.terms.apply(op.clone(), &[wanted], arg.width()))
                    }
                    _ => (arg, 0, wanted.zext(arg.width())),
                };
                free.map(guess).collect()
            }
            (Op::Not, &[a]) => vec![(a, offset, !wanted)],
            (Op::And | Op::Or, &[a, b]) | (Op::Ite, &[_, a, b]) => {
                vec![(a, offset, wanted), (b, offset, wanted)]
            }
            (
                Op::Xor | Op::Add | Op::Sub | Op::Mul | Op::Udiv | Op::Shl | Op::Lshr | Op::Ashr,
                &[a, b],
            ) => {
                let neutral = b.like(matches!(op, Op::Mul | Op::Udiv).into());
                let (free, fixed) = if is_free(a) { (a, b) } else { (b, a) };
                match op {
                    _ if is_free(fixed) => vec![(a, offset, wanted), (b, 0, neutral)],
                    Op::Xor => vec![(free, offset, wanted ^ part(fixed))],
                    Op::Add => vec![(free, offset, wanted - part(fixed))],
                    Op::Sub if free == a => vec![(a, offset, wanted + part(b))],
                    Op::Sub => vec![(b, offset, part(a) - wanted)],
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        }
    }

    /// What is wanted of `choice`, with the bits of `otherwise` where nothing is.
    fn value(&self, choice: Term<'t>, otherwise: Term<'t>) -> Term<'t> {
        let parts = self.wanted.get(&choice).into_iter().flatten().rev();
        let usable = parts.filter(|(_, part)| !part.has(Taint::OLD_CHOICE));
        usable.fold(otherwise, |whole, &(offset, part)| {
            let end = offset + part.width();
            let low = if offset == 0 { part } else { whole.extract(0, offset).concat(part) };
            if end == whole.width() {
                low
            } else {
                low.concat(whole.extract(end, whole.width() - end))
            }
        })
    }
}

fn likeness(a: Term, b: Term) -> u8 {
    2 * u8::from(a == b)
        + u8::from(std::mem::discriminant(&a.op()) == std::mem::discriminant(&b.op()))
}
