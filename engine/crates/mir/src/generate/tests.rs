use super::*;
use crate::analysis::verify;
use crate::text::parse_function;

/// Its text reads back, and the verifier has not even a warning.
fn assert_valid(function: Function) {
    let text = file(&[function]);
    let found = verify(&parse_function(&text).unwrap());
    assert!(found.is_empty(), "{found:?}\n{text}");
}

#[test]
fn each_profile_gives_valid_functions_from_any_number_of_bytes() {
    for name in Profile::NAMES {
        let profile = Profile::named(name).unwrap();
        for seed in 0..150 {
            let bytes = seeded(name, seed);
            let length = if seed < 30 { 7 * seed as usize } else { bytes.len() };
            assert_valid(function("f", &profile, &mut Unstructured::new(&bytes[..length])));
        }
    }
}

#[test]
fn a_function_has_the_opcode_that_was_asked_for() {
    assert!(opcodes().count() > 190);
    for (opcode, seed) in opcodes().flat_map(|opcode| (0..4).map(move |seed| (opcode, seed))) {
        let bytes = seeded(opcode.name(), seed);
        let function = function_with(opcode, "f", &mut Unstructured::new(&bytes)).unwrap();
        assert!(function.insts().any(|id| function[id].opcode == opcode), "{opcode}");
        assert_valid(function);
    }
}

#[test]
fn mutants_are_valid_and_of_every_kind() {
    let mutants: Vec<Mutant> = (0..300).filter_map(|seed| pair(seed).1).collect();
    let kinds: std::collections::BTreeSet<&str> = mutants.iter().map(|it| it.kind).collect();
    assert_eq!((mutants.len(), kinds.len()), (300, 10));
    mutants.into_iter().for_each(|mutant| assert_valid(mutant.function));
}
