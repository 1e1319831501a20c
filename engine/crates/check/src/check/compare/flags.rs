//! The new code may not gain a flag whose meaning the values do not show.

use gisel_mir::mir::{Flags, Opcode};
use rustc_hash::FxHashMap;

use super::Comparison;
use crate::check::claim::{Claim, Moment, Subject};
use crate::semantics::term::Term;
use crate::semantics::{Computation, LICENCES, Lane};

/// The flags of the operations that compute the same thing, on the old side and on the new.
type Twins<'a, 't> = FxHashMap<(Opcode, &'a [Term<'t>]), [Vec<Flags>; 2]>;

impl<'t> Claim<'t> {
    /// A value may not come to depend on a licence.
    pub(in crate::check) fn forbid_new_licences(
        &mut self,
        subject: &Subject<'t>,
        moment: Moment<'t>,
        old: &[Lane<'t>],
        new: &[Lane<'t>],
    ) {
        let gained = old
            .iter()
            .zip(new)
            .filter(|(old, _)| !old.is_undef())
            .filter_map(|(old, new)| Some((old.poison, new.licences? & !old.licence_bits())));
        let gained: Vec<_> = gained.filter(|(_, licences)| !licences.is_never()).collect();
        let name = if let Subject::Value { name, .. } = subject { name } else { "a stored value" };
        for (bit, flag) in (0..).zip(LICENCES).filter(|_| !gained.is_empty()) {
            let when = self
                .terms
                .any(gained.iter().map(|&(poison, licences)| !poison & licences.bit(bit)));
            self.forbid(gain_of(name, flag), moment.and(when));
        }
    }
}

impl<'t> Comparison<'_, 't> {
    /// Nor may an operation gain one, though another before it had the same.
    pub(super) fn compare_flags(&mut self) {
        let watched = LICENCES.into_iter().collect::<Flags>() | Flags::INBOUNDS;
        if !self.old.has_ended()
            || self.new.computations.iter().all(|it| !it.flags.intersects(watched))
        {
            return;
        }
        let mut twins = Twins::default();
        for (side, machine) in [&self.old, &self.new].into_iter().enumerate() {
            for it in &machine.computations {
                twins.entry((it.opcode, &it.operands)).or_default()[side].push(it.flags);
            }
        }
        let replaced = twins.values().filter(|[old, new]| new.len() < old.len());
        let inherited: Flags = replaced.flat_map(|[old, _]| old).copied().collect();
        // A lane that only pads a vector has no twin, and replaces nothing.
        let mut by_opcode: FxHashMap<Opcode, Flags> = FxHashMap::default();
        self.old
            .computations
            .iter()
            .for_each(|it| *by_opcode.entry(it.opcode).or_default() |= it.flags);
        let moment = self.at(self.old.time);
        for it in &self.new.computations {
            let [old, new] = &twins[&(it.opcode, &it.operands[..])];
            let inherited = inherited | by_opcode.get(&it.opcode).copied().unwrap_or_default();
            let is_gained = |flag| match old.is_empty() {
                true => !inherited.contains(flag),
                false => gains(flag, old, new),
            };
            for flag in (it.flags & watched).iter() {
                if flag == Flags::INBOUNDS {
                    let is_unfounded = match old.is_empty() {
                        true => !self.is_known_in_bounds(it),
                        false => self.claim.terms.truth(gains(flag, old, new)),
                    };
                    self.claim.cannot_judge(
                        moment.and(is_unfounded),
                        "gisel cannot tell whether inbounds holds",
                    );
                } else if is_gained(flag) {
                    let inst = &self.new.function[it.inst];
                    let name = inst
                        .results()
                        .next()
                        .map_or(inst.mnemonic().into(), |reg| self.new.name(reg));
                    self.claim.forbid(gain_of(&name, flag), moment);
                }
            }
        }
    }

    /// Whether the old code shows that both ends of this `G_PTR_ADD` are in its object.
    fn is_known_in_bounds(&self, sum: &Computation<'t>) -> Term<'t> {
        let (world, terms) = (&self.old.world, self.claim.terms);
        let ends = |it: &Computation<'t>| {
            let (pointer, offset) = (it.operands[0].zext(64), it.operands[1].extend(64, true));
            [pointer, pointer + offset]
        };
        let promised = self.old.computations.iter().filter(|it| it.flags.contains(Flags::INBOUNDS));
        let promised: Vec<_> = promised.flat_map(ends).collect();
        let is_known = |address: Term<'t>| {
            if promised.contains(&address) {
                return terms.truth(true);
            }
            let is_promised = terms.any(promised.iter().map(|it| it.equals(address)));
            let places = world.resolve(address).places.into_iter().map(|(guard, place)| {
                let touches = self.old.touches.iter();
                let is_touched = touches.map(|it| {
                    it.when & world.is_within(place, it.place, it.size + it.size.like(1))
                });
                guard & (terms.any(is_touched) | world.is_in_bounds(place, address.like(0)))
            });
            is_promised | terms.any(places)
        };
        let [start, end] = ends(sum);
        start.equals(end) | is_known(start) & is_known(end)
    }
}

/// Whether `flag` is on work that was done without it, among operations that compute the same.
fn gains(flag: Flags, old: &[Flags], new: &[Flags]) -> bool {
    let count =
        |side: &[Flags], wanted| side.iter().filter(|it| it.contains(flag) == wanted).count();
    let has_spread = count(new, true) > count(old, true) || count(new, false) == 0;
    count(old, true) == 0 || count(new, false) < count(old, false) && has_spread
}

fn gain_of<'t>(name: &str, flag: Flags) -> Subject<'t> {
    Subject::Promise(format!(
        "{name} gains {flag}, a licence to change its value that it did not have"
    ))
}
