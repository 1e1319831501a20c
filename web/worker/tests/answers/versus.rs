//! The comparison with LLVM 22's defaults.

use gisel_messages::{Comparison, Line, Mark, Rival};
use gisel_worker::Responder;

use crate::{HOIST, PRELEGALIZER, setup, sides, texts};

/// How many lines are marked on each side, and the notes.
fn compare(input: &str, flags: &str) -> ([usize; 2], String) {
    let Comparison { rows, notes, .. } =
        Responder::default().compare(setup(input, flags), Rival::Defaults, 8).unwrap();
    let is_changed = |line: &Line| line.mark != Mark::Same;
    (sides(rows).map(|lines| texts(&lines, is_changed).len()), notes.join(" "))
}

#[test]
fn renumbered_registers_are_no_difference() {
    assert!(compare(HOIST, "").1.contains("the same"));
    let off = "-aarch64prelegalizercombiner-disable-rule=hoist_logic_op_with_same_opcode_hands";
    assert_eq!(compare(HOIST, &format!("{PRELEGALIZER} {off}")).0, [2, 3]);
}

#[test]
fn one_changed_instruction_marks_no_chain_after_it() {
    let chain: String = (0..12).map(|n| format!("%v{} = xor i32 %v{n}, %x\n", n + 1)).collect();
    let input = format!("define i32 @f(i32 %x) {{\n%v0 = mul i32 %x, 8\n{chain}ret i32 %v12\n}}");
    let flags = format!("{PRELEGALIZER} -aarch64prelegalizercombiner-disable-rule=mul_to_shl");
    assert_eq!(compare(&input, &flags).0, [2, 2]);
}

#[test]
fn the_defaults_have_no_cse_pass_and_no_poison() {
    let start = "%x:_(s32) = COPY $w0\n";
    let twice = "%a:_(s32) = G_ADD %x, %x\n%b:_(s32) = G_ADD %x, %x\n$w0 = COPY %a\n$w1 = COPY %b";
    assert_ne!(compare(&[start, twice].concat(), "-run-pass=cse").0, [0, 0]);
    let poison = "%p:_(s32) = G_POISON\n%r:_(s32) = G_AND %x, %p\n$w0 = COPY %r";
    let (marked, notes) = compare(&[start, poison].concat(), PRELEGALIZER);
    assert!(marked != [0, 0] && notes.contains("no G_POISON"), "{notes}");
}

#[test]
fn a_run_that_stops_is_not_called_the_same() {
    let input = "%x:_(s64) = COPY $d0\n%r:_(s64) = G_STRICT_FDIV %x, %x\n$d0 = COPY %r";
    let (_, notes) = compare(input, "");
    assert!(notes.contains("Both runs stop") && !notes.contains("the same"), "{notes}");
}

#[test]
fn two_releases_that_only_spell_differently_do_not_part() {
    let input = "define float @f(float %x, i32 %n, ptr %p) {\n%a = fmul float %x, 0x3FB99999A0000000\n\
        %c = call i32 @llvm.ctlz.i32(i32 %n, i1 true)\nstore i32 %c, ptr %p\nret float %a\n}";
    let setup = setup(input, "--llvm=23 -run-pass=none");
    let Comparison { rows, partings, .. } =
        Responder::default().compare(setup, Rival::OtherRelease, 0).unwrap();
    assert_eq!((rows, partings), (vec![], vec![]));
}

#[test]
fn the_first_step_at_which_two_runs_part_is_named() {
    let input = "define i32 @f(i32 %x, float %y) {\n%a = add i32 %x, 1\n%b = bitcast float %y to i32\n\
        %r = xor i32 %a, %b\nret i32 %r\n}";
    let parting = |flags: &str, rival| {
        let comparison = Responder::default().compare(setup(input, flags), rival, 0).unwrap();
        comparison.partings.first().map(|it| it.step)
    };
    assert_eq!(parting("--llvm=23", Rival::Defaults), None);
    let off = "-aarch64prelegalizercombiner-disable-rule=hoist_logic_op_with_same_opcode_hands";
    let partings =
        Responder::default().compare(setup(HOIST, off), Rival::Defaults, 0).unwrap().partings;
    assert!(partings[0].sentence.contains("With the defaults it is hoist_logic"), "{partings:?}");
}
