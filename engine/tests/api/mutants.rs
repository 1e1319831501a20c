//! The checker, against what mutants of generated functions did under qemu-aarch64.
//!
//! When the generator changes, `tests/tools/mutants.py --record --count 200` records that again.

use gisel::{Options, Request, Verdict};
use gisel_mir::generate;

#[test]
fn no_pair_that_ran_differently_is_proved_and_no_harmless_one_is_refuted() {
    let (mut different, mut refuted, mut harmless, mut proved) = (0, 0, 0, 0);
    for line in include_str!("../../../tests/mutants.txt").lines() {
        let [number, checksum, behaviour] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let (source, mutant) = generate::pair(number.parse().unwrap());
        let text = generate::file(&[source, mutant.unwrap().function]);
        let actual = format!("{:08x}", miniz_oxide::mz_adler32_oxide(1, text.as_bytes()));
        assert_eq!(actual, checksum, "pair {number} is not the one on record");

        let verdict = || gisel::check(&Request::new(&text, Options::default())).0.unwrap();
        if behaviour == "different" {
            let verdict = verdict();
            assert_ne!(verdict, Verdict::Proved, "a false proof of pair {number}\n{text}");
            (different, refuted) = (different + 1, refuted + usize::from(verdict.is_wrong()));
        } else if behaviour == "harmless" {
            let verdict = verdict();
            assert!(!verdict.is_wrong(), "a false alarm on pair {number}\n{text}{verdict:?}");
            (harmless, proved) = (harmless + 1, proved + usize::from(verdict == Verdict::Proved));
        }
    }
    // A checker that always said `unknown` would pass the above.
    assert!(different > 80 && refuted * 10 > different * 8, "{refuted} of {different}");
    assert!(harmless > 15 && proved * 10 > harmless * 6, "{proved} of {harmless}");
}
