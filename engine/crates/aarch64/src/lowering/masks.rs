//! The shuffles that one NEON instruction does.
//!
//! A mask numbers the lanes of both sources in a row, and a negative lane may be anything.

/// Whether each lane that matters is the one that `wanted` gives for its place.
pub fn follows(mask: &[i32], wanted: impl Fn(usize) -> usize) -> bool {
    defined(mask).all(|(place, lane)| lane == wanted(place))
}

/// The places that matter, each with its lane.
fn defined(mask: &[i32]) -> impl Iterator<Item = (usize, usize)> {
    mask.iter().enumerate().filter_map(|(place, &lane)| Some((place, lane.try_into().ok()?)))
}

/// The lane that is in every place, or 0 if none matters.
pub fn splat(mask: &[i32]) -> Option<usize> {
    let lane = defined(mask).next().map_or(0, |(_, lane)| lane);
    follows(mask, |_| lane).then_some(lane)
}

/// Whether it reverses each group of `size` lanes.
pub fn reverses(mask: &[i32], size: usize) -> bool {
    size > 1 && follows(mask, |place| place - place % size + (size - 1 - place % size))
}

/// Where a run of consecutive lanes starts, in a ring of `size` lanes.
pub fn window(mask: &[i32], size: usize) -> Option<usize> {
    let (place, lane) = defined(mask).next()?;
    let start = (lane + size - place) % size;
    follows(mask, |place| (start + place) % size).then_some(start)
}

/// Which of a pair of instructions, such as `zip1` and `zip2`, and how it takes the sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    pub is_second: bool,
    pub is_swapped: bool,
}

/// The low or the high halves of the sources, interleaved.
pub fn zip(mask: &[i32]) -> Option<Variant> {
    alternating(mask, |place, part| part * mask.len() / 2 + place / 2)
}

/// The even or the odd lanes of the sources, interleaved.
pub fn transpose(mask: &[i32]) -> Option<Variant> {
    alternating(mask, |place, part| place - place % 2 + part)
}

/// The even or the odd lanes of one source, and then those of the other.
pub fn unzip(mask: &[i32]) -> Option<Variant> {
    let part = only((0..2).filter(|part| follows(mask, |place| 2 * place + part)))?;
    Some(Variant { is_second: part == 1, is_swapped: false })
}

/// The sources take turns, and `lane` says which of its own lanes each gives.
fn alternating(mask: &[i32], lane: impl Fn(usize, usize) -> usize) -> Option<Variant> {
    let fits = |&(part, first): &(usize, usize)| {
        let source = |place: usize| (place + first) % 2 * mask.len();
        mask.len().is_multiple_of(2) && follows(mask, |place| source(place) + lane(place, part))
    };
    let (part, first) = only([(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().filter(fits))?;
    Some(Variant { is_second: part == 1, is_swapped: first == 1 })
}

/// The source that it leaves as it is but for one place, and that place.
pub fn insertion(mask: &[i32]) -> Option<(usize, usize)> {
    (0..2).find_map(|source| {
        let strays = defined(mask).filter(|&(place, lane)| lane != source * mask.len() + place);
        Some((source, only(strays)?.0))
    })
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
