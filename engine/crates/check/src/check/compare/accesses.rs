//! The new code may touch only memory that is known to be there, and promise no more of it.

use gisel_mir::mir::Access;
use rustc_hash::FxHashSet;

use super::Comparison;
use crate::check::claim::Subject;
use crate::semantics::memory::{Atomicity, ObjectKind, Source, Touch};
use crate::semantics::term::{Taint, Term};
use crate::semantics::{EventKind, World};

/// An access of more bytes than this is looked at in one byte, which may be any.
const BYTES: u64 = 512;
/// With more accesses than this, they are not compared pair by pair.
const PAIRED: usize = 64;
/// These intrinsics read the callers' frames, though they are declared to touch no memory.
const FRAME_WALKERS: [&str; 2] = ["returnaddress", "frameaddress"];

impl<'t> Comparison<'_, 't> {
    pub(super) fn compare_accesses(&mut self) {
        let touches = [&mut self.old, &mut self.new].map(|it| std::mem::take(&mut it.touches));
        let [old, new] = &touches;
        let key = |it: &Touch<'t>| {
            (it.when, it.place, it.size, it.access, it.atomicity, it.aliasing.clone(), it.calls)
        };
        let known: FxHashSet<_> = old.iter().map(key).collect();
        let terms = self.claim.terms;
        for touch in new.iter().filter(|it| !known.contains(&key(it)) && !terms.is_full()) {
            // After its last call, a run that was cut short may have touched anything.
            if self.old.has_ended() || touch.calls < self.old.memory.calls {
                self.require_presence(touch, old);
                self.require_promises(touch, old);
                self.require_atomicity(touch, old);
                self.require_plain_original(touch, old, new);
            }
        }
        self.assume_invariance(old, new);
        self.doubt_aliasing(old);
        self.doubt_order(old, new);
        [self.old.touches, self.new.touches] = touches;
    }

    /// Memory that the old code leaves alone may be absent, read-only or another thread's.
    fn require_presence(&mut self, touch: &Touch<'t>, old: &[Touch<'t>]) {
        let (world, moment) = (self.old.world.clone(), self.at(touch.time));
        let mnemonic = self.new.function[touch.inst].mnemonic();
        if world.is_in_frame(touch.place.area) {
            return;
        }
        if touch.access.contains(Access::STORE) {
            let stores = old
                .iter()
                .filter(|it| it.access.contains(Access::STORE) && it.calls == touch.calls);
            let conduct =
                format!("{mnemonic} writes memory that the old code does not write at that point");
            return self
                .claim
                .forbid(Subject::Conduct(conduct), moment.and(exceeds(&world, touch, stores)));
        }
        let touch = &Touch { size: touch.needed, ..touch.clone() };
        let is_there =
            |it: &&Touch| it.calls == touch.calls || it.access.contains(Access::DEREFERENCEABLE);
        let is_new =
            exceeds(&world, touch, old.iter().filter(is_there)) & !is_in_object(&world, touch);
        if self.old.opaque.iter().any(|name| FRAME_WALKERS.iter().any(|it| name.ends_with(it))) {
            let reason = "gisel does not implement the chain of frames";
            return self.claim.cannot_judge(moment.and(is_new), reason);
        }
        let earlier =
            old.iter().filter(|it| it.access.contains(Access::INVARIANT) && it.calls < touch.calls);
        let was_invariant = is_new & !exceeds(&world, touch, earlier);
        self.claim.cannot_judge(
            moment.and(was_invariant),
            "a call may free what an invariant load reads",
        );
        let conduct = format!(
            "{mnemonic} reads memory that the old code does not touch at that point, which may not be there"
        );
        self.claim.forbid(Subject::Conduct(conduct), moment.and(is_new & !was_invariant));
    }

    fn require_promises(&mut self, touch: &Touch<'t>, old: &[Touch<'t>]) {
        let (world, moment) = (self.old.world.clone(), self.at(touch.time));
        let mnemonic = self.new.function[touch.inst].mnemonic();
        let gains = |flag| exceeds(&world, touch, old.iter().filter(|it| it.access.contains(flag)));
        if touch.access.contains(Access::INVARIANT) && !is_constant(&world, touch) {
            let promise = format!("{mnemonic} is now invariant, of memory that may change");
            self.claim.forbid(Subject::Promise(promise), moment.and(gains(Access::INVARIANT)));
        }
        if touch.access.contains(Access::DEREFERENCEABLE) && !world.is_in_frame(touch.place.area) {
            let is_new = gains(Access::DEREFERENCEABLE) & !is_in_object(&world, touch);
            self.claim.cannot_judge(
                moment.and(is_new),
                "gisel cannot tell whether a pointer is always dereferenceable",
            );
        }
        if !touch.aliasing.is_empty() && !is_constant(&world, touch) {
            let is_new =
                exceeds(&world, touch, old.iter().filter(|it| it.aliasing == touch.aliasing));
            self.claim.cannot_judge(
                moment.and(is_new),
                "gisel does not implement the meaning of aliasing metadata",
            );
        }
    }

    /// An unordered access is no event, but it may still not be torn.
    fn require_atomicity(&mut self, touch: &Touch<'t>, old: &[Touch<'t>]) {
        let (world, terms) = (&self.old.world, self.claim.terms);
        let is_whole =
            |it: &Touch<'t>| terms.truth(touch.is_atomic()) & !touch.size.less(it.size, false);
        let tears = old
            .iter()
            .filter(|it| it.is_atomic())
            .map(|it| world.overlap(it, touch) & !is_whole(it));
        let tears = terms.any(tears);
        if !tears.is_never() {
            let alike = old
                .iter()
                .filter(|it| !it.is_atomic() || touch.is_atomic() && it.size == touch.size);
            let mnemonic = self.new.function[touch.inst].mnemonic();
            let promise = format!("{mnemonic} no longer makes its access in one atomic piece");
            let moment = self.at(touch.time).and(tears & exceeds(world, touch, alike));
            self.claim.forbid(Subject::Promise(promise), moment);
        }
    }

    /// An atomic access that is no event of the old code's must stand for a plain one that is gone.
    fn require_plain_original(&mut self, touch: &Touch<'t>, old: &[Touch<'t>], new: &[Touch<'t>]) {
        if touch.atomicity != Atomicity::Strengthened {
            return;
        }
        let stores = |it: &Touch| it.access.contains(Access::STORE);
        let is_original = |it: &&Touch| {
            matches!(it.atomicity, Atomicity::Plain | Atomicity::Unordered)
                && stores(it) == stores(touch)
        };
        let meets = |it: &&Touch<'t>| !self.old.world.overlap(it, touch).is_never();
        let mut originals: Vec<_> = old.iter().filter(is_original).filter(meets).collect();
        for kept in new.iter().filter(is_original).filter(meets) {
            if let Some(index) =
                originals.iter().position(|it| (it.place, it.size) == (kept.place, kept.size))
            {
                originals.swap_remove(index);
            }
        }
        let moment =
            self.at(touch.time).and(exceeds(&self.old.world, touch, originals.into_iter()));
        if stores(touch) && !self.old.world.is_in_frame(touch.place.area) {
            self.claim.forbid(
                Subject::Conduct(
                    "the new code makes an atomic store that the old code does not".into(),
                ),
                moment,
            );
        } else {
            self.claim.cannot_judge(moment, "the new code has more atomic operations");
        }
    }

    /// What the old code loads as invariant is the same whenever it is read.
    fn assume_invariance(&mut self, old: &[Touch<'t>], new: &[Touch<'t>]) {
        let (world, terms) = (&self.old.world, self.claim.terms);
        let invariant: Vec<_> =
            old.iter().filter(|it| it.access.contains(Access::INVARIANT)).collect();
        for load in
            old.iter().chain(new).filter(|it| !invariant.is_empty() && !is_constant(world, it))
        {
            for (offset, found) in (0..).zip(&load.found).filter(|(_, it)| !it.has(Taint::UNDEF)) {
                let place = load.place.plus(terms.int(64, offset));
                let is_invariant = terms.any(
                    invariant.iter().map(|it| it.when & world.is_within(place, it.place, it.size)),
                );
                if !is_invariant.is_never() && !terms.is_full() {
                    let first = world.found_byte(Source::AfterCalls(0), place);
                    let is_same = found.bits.equals(first.bits) & found.poison.equals(first.poison);
                    self.claim.excused =
                        self.claim.excused | self.guard & load.when & is_invariant & !is_same;
                }
            }
        }
    }

    fn doubt_aliasing(&mut self, old: &[Touch<'t>]) {
        let (world, terms) = (&self.old.world, self.claim.terms);
        let described: Vec<_> = old.iter().filter(|it| !it.aliasing.is_empty()).collect();
        let pairs = described.iter().flat_map(|a| described.iter().map(move |b| (a, b)));
        let overlaps = match described.len() {
            ..=PAIRED => terms.any(
                pairs.filter(|(a, b)| a.aliasing < b.aliasing).map(|(a, b)| world.overlap(a, b)),
            ),
            _ => terms.truth(true),
        };
        if !overlaps.is_never() {
            self.claim.doubts.push((
                self.guard & overlaps,
                "aliasing metadata may rule the difference out".into(),
            ));
        }
    }

    /// A plain access may move down past an acquire, or up past a release.
    fn doubt_order(&mut self, old: &[Touch<'t>], new: &[Touch<'t>]) {
        let events = &self.old.events;
        if events.iter().all(|event| event.kind.synchrony().is_none()) {
            return;
        }
        let may_cross = |kind: &EventKind, downwards: bool| match kind.synchrony() {
            Some(synchrony) if downwards => !synchrony.releases(),
            Some(synchrony) => !synchrony.acquires(),
            None => matches!(kind, EventKind::Access(_)),
        };
        let has_moved = |(from, to): (&Touch<'t>, &Touch<'t>)| {
            let crossed = events
                .get(from.events.min(to.events)..from.events.max(to.events))
                .unwrap_or_default();
            from.place == to.place
                && crossed.iter().any(|event| event.kind.synchrony().is_some())
                && crossed.iter().all(|event| may_cross(&event.kind, from.events < to.events))
        };
        let is_plain = |it: &&Touch| !it.is_atomic() && !it.access.contains(Access::VOLATILE);
        let stays = |from: &Touch<'t>| {
            new.iter().any(|to| {
                (to.place, to.events, to.access) == (from.place, from.events, from.access)
            })
        };
        let gone = old.iter().filter(is_plain).take(PAIRED).filter(|from| !stays(from));
        if gone
            .flat_map(|from| new.iter().filter(is_plain).map(move |to| (from, to)))
            .any(has_moved)
        {
            self.claim
                .doubts
                .push((self.guard, "a plain access may move into a critical section".into()));
        }
    }
}

fn is_constant(world: &World, touch: &Touch) -> bool {
    touch.place.object().is_some_and(|id| matches!(world.object(id).kind, ObjectKind::Constant(_)))
}

fn is_in_object<'t>(world: &World<'t>, touch: &Touch<'t>) -> Term<'t> {
    let exists = touch.place.object().is_some_and(|id| !world.object(id).may_be_null);
    world.is_in_bounds(touch.place, touch.size) & world.terms.truth(exists)
}

/// Whether `touch` reaches a byte that none of `others` does.
fn exceeds<'a, 't: 'a>(
    world: &World<'t>,
    touch: &Touch<'t>,
    others: impl Iterator<Item = &'a Touch<'t>>,
) -> Term<'t> {
    let (terms, others) = (world.terms, others.collect::<Vec<_>>());
    let is_outside = |offset: Term<'t>| {
        let place = touch.place.plus(offset);
        let parts = place.split();
        if others.iter().any(|other| other.surely_covers(parts)) {
            return terms.truth(false);
        }
        let within = others
            .iter()
            .take_while(|_| !terms.is_full())
            .map(|it| it.when & world.is_within(place, it.place, it.size));
        offset.less(touch.size, false) & !terms.any(within)
    };
    let is_same = |other: &&Touch<'t>| {
        (other.when, other.place, other.size) == (touch.when, touch.place, touch.size)
    };
    touch.when
        & match touch.size.as_int().and_then(|it| it.to_u64()) {
            _ if others.iter().any(is_same) => terms.truth(false),
            Some(size @ ..=BYTES) => {
                terms.any((0..size).map(|offset| is_outside(terms.int(64, offset.into()))))
            }
            _ => is_outside(world.offset_into_block()),
        }
}
