//! The optional features, what each implies, and which of them each processor has.

use super::is_in_release;
use crate::config::Release;

pub struct Implication {
    feature: u16,
    implied: u16,
    only_in: u8,
}

pub struct Processor {
    name: &'static str,
    features: &'static [u16],
    /// What is slow or fast on it.
    tuning: &'static [u16],
    only_in: u8,
}

include!(concat!(env!("OUT_DIR"), "/processors.rs"));

/// The feature that `-mattr` spells so, which is looked up when the program is compiled.
#[macro_export]
macro_rules! feature {
    ($name:literal) => {
        const { $crate::config::Feature::named($name).expect("no such feature") }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feature {
    /// As `-mattr` spells it.
    pub name: &'static str,
    bit: u16,
}

impl Feature {
    pub const fn named(name: &str) -> Option<Self> {
        let (mut low, mut high) = (0, NAMES.len());
        while low < high {
            let middle = low.midpoint(high);
            if precedes(NAMES[middle], name) { low = middle + 1 } else { high = middle }
        }
        if low == NAMES.len() || precedes(name, NAMES[low]) {
            return None;
        }
        Some(Self { name: NAMES[low], bit: low as u16 })
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().copied()
    }
}

/// `a < b`. `Ord` cannot be called in a constant.
const fn precedes(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut at = 0;
    while at < a.len() && at < b.len() && a[at] == b[at] {
        at += 1;
    }
    at < b.len() && (at == a.len() || a[at] < b[at])
}

/// A set that holds all that its members imply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features([u64; NAMES.len().div_ceil(64)]);

impl Features {
    /// Those of the processor `cpu`, with the tuning of `tuned_for`. An unknown one adds nothing.
    pub fn of_processor(cpu: &str, tuned_for: &str, release: Release) -> Self {
        let named = |name| processors(release).find(|it| it.name == name);
        let own = named(cpu).into_iter().flat_map(|it| it.features);
        let tuning = named(tuned_for).into_iter().flat_map(|it| it.tuning);
        let mut features = Self::default();
        own.chain(tuning).for_each(|&bit| features.add(bit, release));
        features
    }

    pub fn contains(&self, feature: Feature) -> bool {
        self.has_bit(feature.bit)
    }

    /// Applies a list such as `+lse,-neon`. An unknown name changes nothing.
    pub fn adjust(&mut self, list: &str, release: Release) {
        for (name, is_on) in switches(list) {
            match Feature::named(name).or_else(|| Feature::named(&name.to_ascii_lowercase())) {
                Some(feature) if is_on => self.add(feature.bit, release),
                Some(feature) => self.remove(feature.bit, release),
                None => {}
            }
        }
    }

    fn has_bit(&self, bit: u16) -> bool {
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 != 0
    }

    fn flip(&mut self, bit: u16) {
        self.0[usize::from(bit / 64)] ^= 1 << (bit % 64);
    }

    fn add(&mut self, bit: u16, release: Release) {
        if self.has_bit(bit) {
            return;
        }
        self.flip(bit);
        let first = IMPLICATIONS.partition_point(|it| it.feature < bit);
        let own = IMPLICATIONS[first..].iter().take_while(|it| it.feature == bit);
        for it in own.filter(|it| is_in_release(it.only_in, release)) {
            self.add(it.implied, release);
        }
    }

    /// What needs the feature goes with it.
    fn remove(&mut self, bit: u16, release: Release) {
        if !self.has_bit(bit) {
            return;
        }
        self.flip(bit);
        let dependants = IMPLICATIONS.iter().filter(|it| it.implied == bit);
        for it in dependants.filter(|it| is_in_release(it.only_in, release)) {
            self.remove(it.feature, release);
        }
    }
}

/// Each name in a list such as `+lse,-neon`, and whether it is turned on.
pub fn switches(list: &str) -> impl Iterator<Item = (&str, bool)> {
    let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
    items.map(|item| (item.trim_start_matches(['+', '-']), !item.starts_with('-')))
}

fn processors(release: Release) -> impl Iterator<Item = &'static Processor> {
    PROCESSORS.iter().filter(move |it| is_in_release(it.only_in, release))
}

/// What `-mcpu` takes.
pub fn processor_names(release: Release) -> impl Iterator<Item = &'static str> {
    processors(release).map(|it| it.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_back_to_its_feature() {
        assert!(Feature::names().all(|name| Feature::named(name).unwrap().name == name));
        assert_eq!(["", "ls", "lse22", "zzz"].map(Feature::named), [None; 4]);
    }

    #[test]
    fn implications_are_followed_both_ways() {
        let release = Release::default();
        let mut features = Features::of_processor("generic", "generic", release);
        assert!(features.contains(feature!("neon")) && !features.contains(feature!("lse")));
        features.adjust("+v8.4a,+sve2", release);
        assert!(features.contains(feature!("lse")) && features.contains(feature!("fullfp16")));
        features.adjust("-fp-armv8", release);
        assert!(features.contains(feature!("lse")) && !features.contains(feature!("sve2")));
    }
}
