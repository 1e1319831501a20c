//! Machine instructions as assembly. The spellings are llc-22's, with our names for its registers.

use gisel_messages::{Assembly, Focus, Release, Scope};
use gisel_worker::Responder;

use crate::{run, sides};

const VALUES: &str = "\
%w:gpr32common = COPY $w0
%v:gpr32common = COPY $w1
%x:gpr64common = COPY $x2
%q:fpr128 = COPY $q0
";

/// `line` defines `%r`, if anything, and that is read.
fn explained(line: &str) -> Assembly {
    let reader = if line.starts_with("%r") { "\nRET_ReallyLR implicit %r" } else { "" };
    let (mut responder, _) = run(&format!("{VALUES}{line}{reader}"), "-run-pass=none");
    let view = responder.show(Focus { scope: Scope::Assembly, ..Focus::default() }).unwrap();
    let [lines, _] = sides(view.rows);
    lines[1 + VALUES.lines().count()].assembly.clone().unwrap()
}

#[test]
fn immediates_are_decoded_and_aliases_preferred() {
    for (line, spelling) in [
        ("%r:gpr32 = ADDWrr %w, %v", "add %r, %w, %v"),
        ("%r:gpr32 = ADDWrs %w, %v, 131", "add %r, %w, %v, asr #3"),
        ("%r:gpr64sp = ADDXrx %x, %w, 50", "add %r, %x, %w, sxtw #2"),
        ("%r:gpr32sp = ADDWri %w, 5, 12", "add %r, %w, #5, lsl #12"),
        ("%unread:gpr32 = SUBSWri %w, 7, 0, implicit-def $nzcv", "cmp %w, #7"),
        ("%r:gpr32 = MADDWrrr %w, %v, $wzr", "mul %r, %w, %v"),
        ("%r:gpr32 = CSINCWr $wzr, $wzr, 1, implicit $nzcv", "cset %r, eq"),
        ("%r:gpr32sp = ANDWri %w, 1543", "and %r, %w, #0xff00"),
        ("%r:gpr64sp = ORRXri %x, 60", "orr %r, %x, #0x5555555555555555"),
        ("%r:gpr32 = UBFMWri %w, 29, 28", "lsl %r, %w, #3"),
        ("%r:gpr32 = UBFMWri %w, 4, 11", "ubfx %r, %w, #4, #8"),
        ("%r:gpr64 = SBFMXri %x, 0, 31", "sxtw %r, %x"),
        ("%r:gpr32 = BFMWri %w, %v, 24, 3", "bfi %r, %v, #8, #4"),
        ("%r:gpr64 = LDRXui %x, 2", "ldr %r, [%x, #16]"),
        ("%r:gpr32 = LDRWroW %x, %w, 1, 1", "ldr %r, [%x, %w, sxtw #2]"),
        ("%r:gpr32 = LDRBBroX %x, %x, 0, 0", "ldrb %r, [%x, %x]"),
        ("%r:fpr64 = FMOVDi 240", "fmov %r, #-1.00000000"),
        ("%r:fpr128 = INSvi32gpr %q, 1, %w", "mov %r.s[1], %w"),
        ("%r:qq = LD2Twov4s %x", "ld2 { %r[0].4s, %r[1].4s }, [%x]"),
        ("DMB 11", "dmb ish"),
    ] {
        assert_eq!(explained(line).spelling, spelling);
    }
}

#[test]
fn a_sentence_has_the_instructions_own_operands() {
    for (line, meaning) in [
        ("%r:gpr32 = MADDWrrr %w, %v, %w", "Sets %r (32 bits) to %w times %v, plus %w."),
        (
            "%r:gpr32 = LDRWroW %x, %w, 1, 1",
            "Loads %r (32 bits) from %x plus (%w sign-extended from 32 bits and shifted left by 2).",
        ),
        (
            "%r:fpr128 = UMAXv8i16 %q, %q",
            "Sets %r (8 lanes of 16 bits) to the unsigned maximum of %q and %q, lane by lane.",
        ),
        ("%r:fpr128 = INSvi32gpr %q, 1, %w", "Sets lane 1 of %r to %w. %r starts as %q."),
        ("%r:gpr32 = LDARB %x", "Loads %r (32 bits) from %x, with acquire ordering, for one byte."),
        ("SB", "The playground has no sentence for this instruction."),
    ] {
        assert_eq!(explained(line).meaning, meaning);
    }
}

#[test]
fn no_sentence_names_an_operand_that_its_instruction_lacks() {
    let mut responder = Responder::default();
    let names = responder.reference(Release::Llvm22).machine_opcodes;
    assert!(names.len() > 2500);
    for (text, _) in names {
        let hover =
            responder.explain(gisel_messages::Word { text, line: None, steps_done: 0 }).unwrap();
        let (_, meaning) = hover.details.last().unwrap();
        assert!(!meaning.contains(['{', '<']), "{}: {meaning}", hover.title);
    }
}
