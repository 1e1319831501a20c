//! Testing functions whose loops go further than they can be followed on variables.
//!
//! Each test runs both sides on constants, which are made up as the code asks for them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gisel_mir::mir::Ty;
use gisel_mir::num::Int;

use super::Pair;
use crate::check::claim::Problem;
use crate::check::judge::{Judge, NO_RUN_ENDS};
use crate::check::search::Effort;
use crate::check::solve::Dice;
use crate::check::{Settings, Verdict};
use crate::semantics::notation::{self, Literal, show_int};
use crate::semantics::term::{Taint, Terms};
use crate::semantics::{Draw, Mode, NamedValue, Side, World};

/// Counts of trips round a loop: a few, and then just past where a narrow counter wraps.
const TRIPS: [u64; 16] = [0, 1, 2, 3, 5, 8, 17, 32, 33, 64, 65, 100, 129, 256, 257, 1025];
/// A constant in the code may be a bound on its trips, if it is no greater than this.
const LARGEST_BOUND: u64 = 4096;
const MIXED_RUNS: usize = 200;
/// For a run on mixed inputs, which often does not end.
const SHORT_FUEL: u32 = 4000;
/// For all tests together, in the units of [`Terms::work`].
const WORK: u64 = 30_000_000;

/// What one test showed.
enum Run {
    Judged(Verdict),
    /// The old code did not end, or was undefined.
    Void,
    /// The old code ended, and the new code did not.
    Stalled,
}

/// The verdict once `so_far`, which covers the short runs, is joined by tests of long ones.
pub fn test(pair: Pair, settings: Settings, so_far: Verdict) -> Verdict {
    let mut ended = match so_far {
        Verdict::Proved | Verdict::Counterexample(_) => return so_far,
        Verdict::Tested { inputs } => inputs,
        Verdict::Unknown { .. } => 0,
    };
    let tester = Tester { settings, work: Cell::new(0), dice: RefCell::default() };
    let counts = trip_counts(pair);
    let plain = counts.iter().map(|&count| (pair, Some(count)));
    let mixed = std::iter::repeat_n((Pair { fuel: SHORT_FUEL, ..pair }, None), MIXED_RUNS);
    let mut obstacle = None;
    for (pair, count) in plain.chain(mixed).take_while(|_| tester.work.get() < WORK) {
        match tester.run(pair, &[], Some(&|name, ty| tester.draw(name, ty, count, &counts))) {
            Run::Judged(Verdict::Proved | Verdict::Tested { .. }) => ended += 1,
            Run::Judged(wrong @ Verdict::Counterexample(_)) => return tester.shrink(pair, wrong),
            Run::Judged(unknown) => obstacle = Some(unknown),
            Run::Stalled => {
                obstacle = Some(Verdict::unknown(
                    "on some input the old code ends, and the new code does not within the budget",
                ))
            }
            Run::Void => {}
        }
    }
    match (obstacle, &so_far) {
        (_, Verdict::Unknown { reason })
            if ended == 0 || reason != NO_RUN_ENDS && !reason.contains("budget") =>
        {
            so_far
        }
        (Some(unknown), _) => unknown,
        (None, _) => Verdict::Tested { inputs: ended },
    }
}

/// Smallest first.
fn trip_counts(pair: Pair) -> Vec<u64> {
    let constants = [pair.old, pair.new]
        .into_iter()
        .flat_map(|function| function.insts().filter_map(|id| function[id].int()?.to_u64()));
    let bounds = constants.filter(|&it| it <= LARGEST_BOUND).flat_map(|it| [it, it + 1, it + 2]);
    let mut counts: Vec<_> = TRIPS.into_iter().chain(bounds).collect();
    counts.sort_unstable();
    counts.dedup();
    counts
}

struct Tester {
    settings: Settings,
    work: Cell<u64>,
    dice: RefCell<Dice>,
}

impl Tester {
    /// With a `count`, every integer is that, and about as many bytes come before a zero.
    fn draw(&self, name: &str, ty: Ty, count: Option<u64>, counts: &[u64]) -> Int {
        let (dice, width) = (&mut *self.dice.borrow_mut(), ty.element_bits());
        let some_count = count.unwrap_or_else(|| counts[dice.below(counts.len().min(TRIPS.len()))]);
        match count {
            _ if ty.holds_pointers() => Int::new(
                width,
                (1 + dice.below(if count.is_some() { 1 << 10 } else { 3 }) as u128) << 20,
            ),
            _ if name.starts_with('[') => Int::new(
                width,
                if dice.below(some_count as usize + 1) == 0 { 0 } else { dice.below(256) as u128 },
            ),
            _ if !name.starts_with(['%', '$']) => Int::zero(width),
            None if dice.below(3) == 0 => dice.any(width, &[], &[]),
            _ => Int::new(width, some_count.into()),
        }
    }

    fn run(&self, pair: Pair, given: &[NamedValue], draw: Option<&Draw>) -> Run {
        let terms = Terms::with_work_limit();
        let world = World::new(&terms, Mode::Confirming, self.settings.target.big_endian, given);
        let world = Rc::new(if let Some(draw) = draw { world.drawing(draw) } else { world });
        let claim = pair.claim(&world);
        self.work.set(self.work.get() + terms.work() + 1000);
        let claim = match claim {
            Ok(claim) if !terms.is_full() => claim,
            Ok(_) => return Run::Void,
            Err(reason) => return Run::Judged(Verdict::Unknown { reason }),
        };
        let verdict = Judge { effort: Effort::QUICK, is_final: true }.weigh(&pair, &world, &claim);
        let undefined = world.placed(claim.is_undefined_by(usize::MAX) | claim.excused);
        let is_undefined =
            !terms.substitute(&[undefined], Taint::all(), |it, _| it.like(0))[0].is_never();
        let runs_on = |side: Side| !claim.unfollowed[side as usize].is_never();
        // Only a run that is far longer than the old one is likely to be endless.
        let was_short = (u64::from(pair.fuel / 2)..u64::from(pair.fuel + pair.fuel / 16))
            .contains(&world.steps.get());
        match verdict {
            Verdict::Counterexample(_) => Run::Judged(verdict),
            _ if runs_on(Side::New) && !runs_on(Side::Old) && !is_undefined && was_short => {
                Run::Stalled
            }
            _ if runs_on(Side::Old)
                || runs_on(Side::New)
                || is_undefined && claim.gaps.is_empty() =>
            {
                Run::Void
            }
            _ => Run::Judged(verdict),
        }
    }

    /// Drops the bytes of memory if they do not matter, and halves each number while the fault stays.
    fn shrink(&self, pair: Pair, mut wrong: Verdict) -> Verdict {
        self.work.set(WORK / 2);
        let mut attempt = |change: &dyn Fn(&mut Vec<NamedValue>) -> Option<()>| {
            let Verdict::Counterexample(found) = &wrong else { return false };
            let mut inputs = found.replay.clone();
            let run = change(&mut inputs)
                .filter(|()| self.work.get() < WORK)
                .map(|()| self.run(pair, &inputs, None));
            let Some(Run::Judged(smaller @ Verdict::Counterexample(_))) = run else { return false };
            wrong = smaller;
            true
        };
        attempt(&|inputs| {
            inputs.retain(|it| !it.name.starts_with('['));
            Some(())
        });
        for index in 0..8 {
            for divisor in [1, 2, 8] {
                while attempt(&|inputs| lessen(inputs.get_mut(index)?, divisor)) {}
            }
        }
        wrong
    }
}

/// Takes a `divisor`th off a register's value. `None` if that changes nothing.
fn lessen(input: &mut NamedValue, divisor: u64) -> Option<()> {
    let [Literal::Bits(value)] = &notation::parse(&input.value, Ty::scalar(64)).ok()?[..] else {
        return None;
    };
    let value = value
        .to_u64()
        .filter(|&it| it > 0 && it < 1 << 20 && input.name.starts_with(['%', '$']))?;
    input.value = show_int(&Int::new(64, (value - value.div_ceil(divisor)).into()));
    Some(())
}
