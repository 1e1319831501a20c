//! Which constants fit in an instruction, and what it takes to build the others.

use gisel_mir::num::{Float, Int};

/// Whether `add` and `cmp` take it: 12 bits, perhaps shifted left by 12.
pub fn is_arithmetic(value: u64) -> bool {
    value & !0xfff == 0 || value & !0xff_f000 == 0
}

/// Whether `and` and `orr` take it: one rotated run of ones, repeated to fill 64 bits.
pub fn is_logical(value: u64) -> bool {
    let edges = (value ^ value.rotate_left(1)).count_ones();
    edges >= 2 && edges.is_power_of_two() && value == value.rotate_left(128 / edges)
}

/// Whether it is +0, or has the sign, 3 bits of exponent and 4 of fraction that `fmov` takes.
pub fn fits_fmov(value: Float) -> bool {
    let dropped = value.format().fraction_bits() - 4;
    let is_short = value.bits().trailing_zeros() >= dropped;
    value.bits() == 0 || is_short && (0.125..32.0).contains(&value.to_f64().abs())
}

/// How many instructions LLVM's cost model charges for an integer of any width.
pub fn cost(value: &Int) -> u32 {
    let padded = value.sext(value.width().next_multiple_of(64));
    let words = (0..padded.width()).step_by(64).map(|at| padded.extract(at, 64).low_u128() as u64);
    let charged = words.filter(|&word| word != 0 && !is_logical(word));
    charged.map(|word| moves(word, 64)).sum::<u32>().max(1)
}

/// How many instructions put it in a register of 32 or 64 bits. Three stands for three or four.
pub fn moves(value: u64, bits: u32) -> u32 {
    let halfwords = || (0..bits).step_by(16).map(|at| (value >> at) as u16);
    let differing = |filler| halfwords().filter(|&it| it != filler).count();
    let repeated = if bits == 32 { value << 32 | value & 0xffff_ffff } else { value };
    // `movz` or `movn` sets one halfword and fills the rest, and each `movk` sets one more.
    match differing(0).min(differing(u16::MAX)) {
        0 | 1 => 1,
        _ if is_logical(repeated) => 1,
        2 => 2,
        _ if is_logical_but_for_a_halfword(value) || is_two_logicals(value) => 2,
        _ => 3,
    }
}

fn is_logical_but_for_a_halfword(value: u64) -> bool {
    (0..64).step_by(16).any(|at| {
        let mask = 0xffff << at;
        let fillers = [0, mask, value.rotate_left(32) & mask];
        fillers.into_iter().any(|filler| is_logical(value & !mask | filler))
    })
}

/// Whether an `orr`, `and` or `eor` of two logical immediates gives it.
fn is_two_logicals(value: u64) -> bool {
    let is_union = |value: u64| {
        let parts = longest_within(value);
        parts.iter().any(|a| parts.iter().any(|b| a | b == value))
    };
    is_union(value) || is_union(!value) || is_difference(value)
}

const PERIODS: [u32; 6] = [2, 4, 8, 16, 32, 64];

/// The logical immediates that lie within `value`, and that no longer run of their period would.
fn longest_within(value: u64) -> Vec<u64> {
    let mut found = Vec::new();
    for period in PERIODS {
        let copies = (0..64).step_by(period as usize).map(|turn| value.rotate_left(turn));
        let common = copies.fold(value, |common, copy| common & copy);
        for start in ones(common & !common.rotate_left(1)).take_while(|&start| start < period) {
            let length = common.rotate_right(start).trailing_ones();
            found.push(repeated_run(period, length).rotate_left(start));
        }
    }
    found
}

/// Whether an `eor` gives it.
fn is_difference(value: u64) -> bool {
    let edges = value ^ value.rotate_left(1);
    PERIODS.into_iter().any(|period| {
        // Only a part with this very period makes its halves differ, and each has two edges in it.
        let unshared = edges ^ edges.rotate_left(period / 2);
        let per_period = |bits: u64| bits.count_ones() * period / 64;
        value == value.rotate_left(period)
            && per_period(unshared) <= 8
            && logicals_of(period).any(|part| is_logical(value ^ part))
    })
}

fn ones(bits: u64) -> impl Iterator<Item = u32> {
    (0..64).filter(move |at| bits >> at & 1 == 1)
}

fn repeated_run(period: u32, length: u32) -> u64 {
    u64::MAX / (u64::MAX >> (64 - period)) * ((1 << length) - 1)
}

fn logicals_of(period: u32) -> impl Iterator<Item = u64> {
    let runs = (1..period).map(move |length| repeated_run(period, length));
    runs.flat_map(move |run| (0..period).map(move |turn| run.rotate_left(turn)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logicals() -> impl Iterator<Item = u64> {
        PERIODS.into_iter().flat_map(logicals_of)
    }

    #[test]
    fn two_logicals_are_found_as_by_trying_all() {
        let all: Vec<_> = logicals().collect();
        let is_union = |value: u64| {
            let parts: Vec<_> = all.iter().filter(|&part| part & !value == 0).collect();
            parts.iter().any(|&a| parts.iter().any(|&b| a | b == value))
        };
        for index in 0..400 {
            let [a, b, c] = [1009, 2003, 3001].map(|step| all[index * step % all.len()]);
            let short = all[index * 7 % 310];
            let values = [a | b, a & short, a ^ b, a ^ short, a ^ b ^ c, a ^ b ^ short, a | b & c];
            for value in values.into_iter().filter(|&it| it != 0 && it != u64::MAX) {
                let is_difference = all.iter().any(|part| is_logical(value ^ part));
                let expected = is_difference || is_union(value) || is_union(!value);
                assert_eq!(is_two_logicals(value), expected, "{value:#x}");
            }
        }
    }

    #[test]
    fn the_logical_immediates_are_those_of_the_architecture() {
        assert_eq!(logicals().filter(|&it| is_logical(it)).count(), 5334);
        assert!(![0, u64::MAX, 5, 0x0001_0001_0001_0003].into_iter().any(is_logical));
    }

    #[test]
    fn moves_are_counted_by_the_shortest_way() {
        let values = [0xffff_0000, !0x1234, 0x1234_5678, 0x5555_1234_5555_5555, 0x1234_5678_9abc];
        assert_eq!(values.map(|it| moves(it, 64)), [1, 1, 2, 2, 3]);
    }
}
