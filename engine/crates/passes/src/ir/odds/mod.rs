//! How likely each way out of a block is, as LLVM's BranchProbabilityInfo estimates it.
//!
//! A profile comes first, then what is known of loops and of blocks that seldom run, then a guess
//! from the condition. Where all three are silent, the chances are even.

mod chance;
mod guesses;
mod loops;
mod weights;

pub use chance::Chance;
use gisel_mir::analysis::Dominators;
use gisel_mir::config::Release;
use loops::Loops;
use weights::{HARDLY_EVER, NEVER, USUAL, Weights};

use super::scope::Scope;

/// How often a loop is taken to go round.
const TURNS: u32 = 31;

/// For each block, a chance for each label of its terminator.
pub fn estimate(scope: &Scope, release: Release) -> Vec<Vec<Chance>> {
    let mut odds = even(scope);
    if scope.successors.iter().all(|targets| targets.len() < 2) {
        return odds;
    }
    let dominators = Dominators::of(scope);
    let mut predecessors = scope.predecessors.clone();
    for sources in &mut predecessors {
        sources.retain(|&it| dominators.is_reached(loops::id(it)));
    }
    let loops = Loops::new(scope, &predecessors, &dominators);
    let weights = Weights::new(scope, &predecessors, &loops, &dominators, release);
    for &block in scope.order.iter().filter(|&&it| scope.successors[it].len() > 1) {
        let by_guess =
            || guesses::of_condition(scope, block).map(|it| vec![it, Chance::ALWAYS - it]);
        let known = by_profile(scope, &weights, block)
            .or_else(|| by_weights(scope, &loops, &weights, block))
            .or_else(by_guess);
        if let Some(chances) = known {
            odds[block] = chances;
        }
    }
    odds
}

pub fn even(scope: &Scope) -> Vec<Vec<Chance>> {
    let shares = |targets: &Vec<usize>| vec![Chance::of(1, targets.len() as u64); targets.len()];
    scope.successors.iter().map(shares).collect()
}

/// Each weight's part of their sum, which is first brought within 32 bits.
fn shares(weights: &[u64], least: u64) -> Vec<Chance> {
    let (sum, most) = (weights.iter().sum::<u64>(), u64::from(u32::MAX));
    let scaled =
        |&weight: &u64| if sum > most { (weight / (sum / most + 1)).max(least) } else { weight };
    let sum: u64 = weights.iter().map(scaled).sum();
    weights.iter().map(|it| Chance::of(scaled(it), sum)).collect()
}

fn by_profile(scope: &Scope, weights: &Weights, block: usize) -> Option<Vec<Chance>> {
    let targets = &scope.successors[block];
    let node = scope.file.outline.node(scope.blocks[block].terminator().node("prof")?)?;
    let fields = node.split_once("\"branch_weights\"")?.1.split([',', '}']);
    let numbers = fields.filter_map(|it| it.trim().split_once(' ')?.1.trim().parse::<i64>().ok());
    let mut counts: Vec<u64> = numbers.map(|it| (it as u32).into()).collect();
    if counts.len() != targets.len() {
        return None;
    }
    let is_dead = |position: &usize| weights.of_edge(block, targets[*position]) == Some(NEVER);
    let (dead, live): (Vec<usize>, Vec<usize>) = (0..targets.len()).partition(is_dead);
    if live.is_empty() || counts.iter().all(|&it| it == 0) {
        counts.fill(1);
    }
    let mut chances = shares(&counts, 0);
    if dead.is_empty() || live.is_empty() {
        return Some(chances);
    }
    // Whatever the profile says, what cannot be reached gives up its share to the rest.
    dead.iter().for_each(|&it| chances[it] = chances[it].min(Chance(1)));
    let left = Chance::ALWAYS - dead.iter().map(|&it| chances[it]).sum::<Chance>();
    let before = u64::from(live.iter().map(|&it| chances[it]).sum::<Chance>().0);
    for &it in &live {
        chances[it] = match u64::from(left.0) * u64::from(chances[it].0) {
            _ if before == 0 => left / live.len() as u32,
            product => Chance(((product + before / 2) / before) as u32),
        };
    }
    Some(chances)
}

fn by_weights(
    scope: &Scope,
    loops: &Loops,
    weights: &Weights,
    block: usize,
) -> Option<Vec<Chance>> {
    let unlikely = guesses::self_defeating(scope, loops, block);
    let reduced = |weight: Option<u32>, divisor: u32| match weight {
        Some(NEVER) => weight,
        _ => Some((weight.unwrap_or(USUAL) / divisor).max(HARDLY_EVER)),
    };
    let weight = |&target: &usize| -> Option<u32> {
        let mut weight = weights.of_edge(block, target);
        if loops.exits(block, target) {
            weight = reduced(weight, TURNS);
        }
        if unlikely.contains(&target) { reduced(weight, 2) } else { weight }
    };
    let known: Vec<Option<u32>> = scope.successors[block].iter().map(weight).collect();
    let says_something =
        known.iter().any(Option::is_some) && known.iter().any(|&it| it != Some(NEVER));
    let all: Vec<u64> = known.iter().map(|it| it.unwrap_or(USUAL).into()).collect();
    says_something.then(|| shares(&all, HARDLY_EVER.into()))
}
