//! The new code must make the same events in the same order, and show no less at each.

use rustc_hash::FxHashSet;

use super::{Comparison, Look};
use crate::check::claim::{Moment, Subject};
use crate::semantics::Reading;
use crate::semantics::float::EXCEPTION_NAMES;
use crate::semantics::memory::{Area, Place};
use crate::semantics::{Event, EventKind, Lane, Machine, NamedRegister, Ordered, Value, cut_like};

/// Two events that stand for each other, and how many such came before.
#[derive(Clone, Copy)]
struct Meeting<'a, 't> {
    old: &'a Event<'t>,
    new: &'a Event<'t>,
    number: u64,
}

/// Each event has so many numbers for its looks.
const LOOKS_PER_EVENT: u64 = 1 << 10;

impl<'t> Comparison<'_, 't> {
    pub(super) fn compare_events(&mut self) {
        let events = [&mut self.old, &mut self.new].map(|it| std::mem::take(&mut it.events));
        self.match_up(&events[0], &events[1]);
        [self.old.events, self.new.events] = events;
    }

    /// A run that was cut short just has fewer events.
    fn match_up(&mut self, mut old: &[Event<'t>], mut new: &[Event<'t>]) {
        let is_library_call = |event: &Event| event.kind == EventKind::Block { is_call: true };
        let mut number = 0;
        while let ([ours, old_rest @ ..], [theirs, new_rest @ ..]) = (old, new) {
            if is_library_call(ours) {
                old = old_rest;
            } else if is_library_call(theirs) && !matches!(ours.kind, EventKind::Block { .. }) {
                new = new_rest;
            } else if let Some((joined, count)) = joined_pieces(ours, new) {
                self.meet(Meeting { old: ours, new: &joined, number });
                (old, new) = (old_rest, &new[count..]);
            } else if are_alike(&ours.kind, &theirs.kind) {
                self.meet(Meeting { old: ours, new: theirs, number });
                (old, new) = (old_rest, new_rest);
            } else {
                return self.part(old, new);
            }
            number += 1;
        }
    }

    /// The first events of these two lists differ.
    fn part(&mut self, old: &[Event<'t>], new: &[Event<'t>]) {
        let (moment, kinds) = (self.at(old[0].time), [&old[0].kind, &new[0].kind]);
        let atomics =
            |events: &[Event]| events.iter().filter(|it| it.kind.synchrony().is_some()).count();
        let is_exchange =
            |it: &&Event| matches!(&it.kind, EventKind::Access(it) if it.loads && it.stores);
        let exchanges = |events: &[Event]| events.iter().filter(is_exchange).count();
        let opaque = old.iter().chain(new).find_map(|event| match &event.kind {
            EventKind::Opaque(what) => what.split(' ').next(),
            _ => None,
        });
        let unknown = match kinds {
            _ if let Some(name) = opaque => {
                format!("gisel does not implement the effect of {name}")
            }
            // A fence may be added, and a load or a store may have been plain.
            _ if atomics(new) > atomics(old) && exchanges(new) == exchanges(old) => {
                "the new code has more atomic operations".into()
            }
            [EventKind::Call { .. }, EventKind::Call { .. }] => {
                "a call has another register mask".into()
            }
            [EventKind::Forever, _] => "the old code never ends, which may be undefined".into(),
            [EventKind::Block { .. }, EventKind::Access(_)] => {
                "a volatile copy or fill does not say which accesses it makes".into()
            }
            [EventKind::Access(whole), EventKind::Access(piece)] if is_piece_of(whole, piece) => {
                "gisel cannot tell whether the pieces of a volatile access make it up".into()
            }
            [old, new] => return self.claim.forbid(difference(old, new), moment),
        };
        self.claim.cannot_compare(moment, unknown);
    }

    fn meet(&mut self, meeting: Meeting<'_, 't>) {
        let Meeting { old, new, .. } = meeting;
        let moment = self.at(old.time);
        if old.operands.len() != new.operands.len() {
            return self.claim.cannot_compare(moment, "an event has another number of operands");
        }
        for (position, ((name, before), (_, after))) in
            (1..).zip(old.operands.iter().zip(&new.operands))
        {
            let subject = Subject::Value {
                name: format!("{name} where it {}", deed(&old.kind)),
                reading: Reading::Integer,
            };
            let is_call = matches!(old.kind, EventKind::Call { .. });
            let subject = if is_call && position == 1 && old.kind != new.kind {
                difference(&old.kind, &new.kind)
            } else {
                subject
            };
            self.observe(subject, moment, meeting.look(position), [before.clone(), after.clone()]);
        }
        self.compare_ordering(meeting, moment);
        self.compare_registers(meeting, moment);
        self.compare_frames(meeting, moment);
        self.compare_exceptions(meeting, moment);
        if old.kind.shows_memory() {
            self.compare_memory(meeting, moment);
        }
    }

    fn compare_ordering(&mut self, Meeting { old, new, .. }: Meeting<'_, 't>, moment: Moment<'t>) {
        if let (EventKind::Access(ours), EventKind::Access(theirs)) = (&old.kind, &new.kind)
            && ours.bytes_before != theirs.bytes_before
        {
            self.claim.cannot_compare(moment, "the two sides' volatile loads do not line up");
        }
        let Some(ours) = old.kind.synchrony() else { return };
        if !new.kind.synchrony().is_some_and(|theirs| theirs.includes(ours)) {
            let (before, after) = (deed(&old.kind), deed(&new.kind));
            let weaker =
                format!("where the old code {before}, the new code {after}, which is weaker");
            self.claim.forbid(Subject::Promise(weaker), moment);
        }
    }

    fn compare_registers(&mut self, meeting: Meeting<'_, 't>, moment: Moment<'t>) {
        let Meeting { old, new, .. } = meeting;
        self.begin(meeting.look(0));
        let mut wanted = old.registers.clone();
        if old.kind == EventKind::TailReturn {
            // Only the other side's return can say which registers hold the result.
            wanted.extend(self.old.library_results().cloned());
            wanted.retain(|_| new.kind == EventKind::TailReturn);
            wanted.extend(new.registers.iter().filter_map(|it| self.old.held(&it.register)));
            let function = self.old.function;
            let has_result = function
                .module
                .globals
                .get(&function.name)
                .is_some_and(|it| it.returned.ty.is_some());
            if has_result && new.kind == EventKind::Return && new.registers.is_empty() {
                self.claim.cannot_judge(moment, "the result of a tail call is no longer returned");
            }
        }
        for (position, before) in (LOOKS_PER_EVENT / 2..).zip(wanted) {
            let after = shown_in(self.new, new, &before);
            let subject =
                Subject::Value { name: before.register.to_string(), reading: before.reading };
            self.observe(subject, moment, meeting.look(position), [before.value, after]);
        }
    }

    fn compare_frames(&mut self, Meeting { old, new, .. }: Meeting<'_, 't>, moment: Moment<'t>) {
        if old.kind == EventKind::Return
            && new.kind == EventKind::TailReturn
            && new.memory.has_escaped_slots()
        {
            let conduct = "the callee of a tail call can reach a stack slot, which is gone by then";
            self.claim.forbid(Subject::Conduct(conduct.into()), moment);
        }
        if matches!(old.kind, EventKind::Return | EventKind::TailReturn | EventKind::End) {
            let [ours, theirs] = [&self.old, &self.new].map(|it| it.moved_stack_pointer());
            let is_unshown = old.kind != EventKind::End || ours.is_none();
            let moves = moment.and(self.claim.terms.truth(ours != theirs && is_unshown));
            self.claim.cannot_judge(moves, "the two leave $sp in ways that gisel cannot compare");
        }
    }

    fn compare_exceptions(
        &mut self,
        Meeting { old, new, .. }: Meeting<'_, 't>,
        moment: Moment<'t>,
    ) {
        let (ours, theirs) = (old.exceptions, new.exceptions);
        let lost = ours.by_strict_operations & !theirs.by_any_means;
        let gained = theirs.by_strict_operations & !ours.by_any_means;
        for (exceptions, [one, other]) in [(lost, ["old", "new"]), (gained, ["new", "old"])] {
            for (bit, name) in (0..).zip(EXCEPTION_NAMES).filter(|_| !exceptions.is_never()) {
                let conduct = format!(
                    "the {one} code has raised the floating-point exception '{name}' when it {}, and the {other} code has not",
                    deed(&old.kind)
                );
                self.claim.forbid(Subject::Conduct(conduct), moment.and(exceptions.bit(bit)));
            }
        }
    }

    fn compare_memory(&mut self, meeting: Meeting<'_, 't>, moment: Moment<'t>) {
        let (world, sides) = (self.old.world.clone(), [&meeting.old.memory, &meeting.new.memory]);
        let frame_dies =
            matches!(meeting.old.kind, EventKind::Return | EventKind::TailReturn | EventKind::Trap);
        let is_hidden = |area| match frame_dies {
            true => world.is_slot(area),
            false => sides.iter().all(|memory| memory.is_private(area)),
        };
        let written = sides.iter().flat_map(|memory| memory.written(|| world.offset_into_block()));
        let mut seen = FxHashSet::default();
        let places: Vec<_> =
            written.filter(|place| !is_hidden(place.area) && seen.insert(*place)).collect();

        // All bytes are read at once, since those of one undef value go together.
        self.begin(meeting.look(LOOKS_PER_EVENT - 2));
        let contents =
            [(&mut *self.old, sides[0]), (&mut *self.new, sides[1])].map(|(machine, memory)| {
                let places = places.iter().take_while(|_| !world.terms.is_full());
                places
                    .map(|&place| memory.read_at(place, Lane::defined(machine.undef(8))))
                    .collect()
            });
        let is_seen = |place: Place<'t>| match frame_dies && place.area == Area::Anywhere {
            true => !world.terms.any(sides.iter().map(|memory| memory.is_in_escaped_slot(place))),
            false => world.terms.truth(true),
        };
        for [old, new] in self.read(meeting.look(LOOKS_PER_EVENT - 1), contents) {
            for (&place, (old, new)) in
                places.iter().zip(old.into_iter().zip(new)).filter(|(_, it)| it.0 != it.1)
            {
                let subject = Subject::Byte(world.flat_address(place));
                self.claim.require(subject, moment.and(is_seen(place)), vec![old], &[new]);
            }
        }
    }
}

impl Meeting<'_, '_> {
    fn look(self, position: u64) -> Look {
        Look {
            insts: [self.old.inst, self.new.inst],
            number: self.number * LOOKS_PER_EVENT + position,
        }
    }
}

/// What `event` shows in the register of `wanted`. Bits that it does not name are undef.
fn shown_in<'t>(
    machine: &mut Machine<'t>,
    event: &Event<'t>,
    wanted: &NamedRegister<'t>,
) -> Value<'t> {
    let shows_all = matches!(event.kind, EventKind::TailReturn | EventKind::End);
    let named = event.registers.iter().filter(|it| it.register.family == wanted.register.family);
    let held = match shows_all || wanted.register.family == "sp" && named.clone().next().is_none() {
        true => machine.held(&wanted.register),
        false => named.max_by_key(|it| it.register.bits).cloned(),
    };
    let mut value = held.map_or(Vec::new(), |held| held.value);
    value.push(Lane::defined(machine.undef(wanted.register.bits)));
    cut_like(&value, &wanted.value).unwrap_or_default()
}

fn are_alike(old: &EventKind, new: &EventKind) -> bool {
    use EventKind::*;
    let shape = |it: &Ordered| (it.loads, it.stores, it.bytes, it.is_volatile);
    match (old, new) {
        (Access(old), Access(new)) => shape(old) == shape(new),
        (Call { mask: old, .. }, Call { mask: new, .. }) => old == new,
        (Return | TailReturn, Return | TailReturn) => true,
        (Fence(_), Fence(_)) | (Block { .. }, Block { .. }) => true,
        _ => old == new,
    }
}

fn is_piece_of(whole: &Ordered, piece: &Ordered) -> bool {
    whole.may_be_split
        && piece.is_volatile
        && piece.loads == whole.loads
        && piece.bytes < whole.bytes
}

/// If `events` start with the pieces of `whole`, those as one event, and how many they are.
fn joined_pieces<'t>(whole: &Event<'t>, events: &[Event<'t>]) -> Option<(Event<'t>, usize)> {
    let EventKind::Access(access) = &whole.kind else { return None };
    let address = |event: &Event<'t>| event.operands[0].1[0].bits;
    let (mut pieces, mut bytes) = (Vec::new(), 0);
    while bytes < access.bytes {
        let event = events.get(pieces.len())?;
        let EventKind::Access(piece) = &event.kind else { return None };
        let offset = address(event).distance_from(address(&events[0])).as_int()?.to_i64()?;
        pieces.push(is_piece_of(access, piece).then_some((offset, piece.bytes, event))?);
        bytes += piece.bytes;
    }
    // What a load finds is told by its turn, so its pieces must come in order.
    if access.stores {
        pieces.sort_by_key(|it| it.0);
    }
    let adjoin = pieces.windows(2).all(|pair| pair[0].0 + i64::from(pair[0].1) == pair[1].0);
    let mut joined = pieces.first().filter(|_| adjoin && bytes == access.bytes)?.2.clone();
    if let Some((_, stored)) = joined.operands.get_mut(1) {
        *stored = pieces.iter().flat_map(|(.., event)| event.operands[1].1.clone()).collect();
    }
    joined.kind = events[0].kind.clone();
    Some((joined, pieces.len()))
}

fn difference<'t>(old: &EventKind, new: &EventKind) -> Subject<'t> {
    Subject::Conduct(format!("where the old code {}, the new code {}", deed(old), deed(new)))
}

/// What the code does at an event, as a sentence's predicate.
fn deed(kind: &EventKind) -> String {
    match kind {
        EventKind::Call { callee, .. } => {
            format!("calls {}", callee.as_deref().unwrap_or("through a pointer"))
        }
        EventKind::Return | EventKind::TailReturn => "returns".into(),
        EventKind::Access(access) => {
            let volatile = if access.is_volatile { "volatile " } else { "" };
            let ordering = access.synchrony.as_ref().map_or(String::new(), |it| format!("{it} "));
            let what = match (access.loads, access.stores) {
                (true, true) => "exchange",
                (true, false) => "load",
                _ => "store",
            };
            format!("makes an s{} {volatile}{ordering}{what}", 8 * access.bytes)
        }
        EventKind::Fence(synchrony) => format!("has a fence that is {synchrony}"),
        EventKind::Block { .. } => "makes a volatile copy or fill".into(),
        EventKind::Trap => "traps".into(),
        EventKind::Forever => "loops for ever".into(),
        EventKind::Opaque(what) => format!("runs {}", what.split(' ').next().unwrap_or_default()),
        EventKind::End => "goes on".into(),
    }
}
