//! Links, exports and reductions.

use gisel_messages::{Export, ExportKind, Goal, Shared};
use gisel_worker::Responder;

use crate::{HOIST, PRELEGALIZER, setup};

const IR: &str = "define i32 @f(i32 %x) {\n  %r = mul i32 %x, 8\n  ret i32 %r\n}\n";

fn export(input: &str, flags: &str, kind: ExportKind) -> Export {
    Responder::default().export(setup(input, flags), kind, 1, String::new()).unwrap()
}

#[test]
fn a_link_holds_the_view() {
    let settings = vec![("half".into(), "match".into()), ("view".into(), "graph".into())];
    let shared =
        Shared { setup: setup(HOIST, &format!("{PRELEGALIZER} --llvm=22")), step: 2, settings };
    let responder = Responder::default();
    assert_eq!(responder.read_link(responder.write_link(shared.clone()).unwrap()), Ok(shared));
}

#[test]
fn a_report_holds_a_whole_file_and_not_the_paste() {
    let dump = "# *** IR Dump After IRTranslator (irtranslator) ***:\n\
        # Machine code for function f: IsSSA, TracksLiveness\n\n\
        bb.1 (%ir-block.0):\n  %0:_(p0) = G_GLOBAL_VALUE @g\n  $x0 = COPY %0:_(p0)\n\n\
        # End machine code for function f.\n";
    let poison = "%p:_(s32) = G_POISON\n$w0 = COPY %p";
    for input in [HOIST, &format!("See:\n```\n{HOIST}\n```"), dump, poison] {
        let text = export(input, "", ExportKind::Markdown).text;
        let file = text.split("```yaml\n").nth(1).unwrap().split("\n```").next().unwrap();
        assert!(file.starts_with("---") && file.contains("\nbody:"), "{file}");
        assert!(!file.contains("G_POISON") && !file.contains("ir-block"), "{file}");
        assert_eq!(gisel::run(&gisel::Request::new(file, Default::default())).diagnostics, []);
    }
    let text = export(&format!("```llvm\n{IR}```"), "", ExportKind::Markdown).text;
    assert!(text.contains(&format!("\n```llvm\n{IR}```\n")) && !text.contains("````"), "{text}");
}

#[test]
fn other_functions_are_left_out_unless_the_module_defines_them() {
    let function = |name| format!("---\nname: {name}\nbody: |\n  bb.0:\n    RET_ReallyLR\n...\n");
    let module = "--- |\n  define void @f() { ret void }\n  define void @g() { ret void }\n...\n";
    for (module, bodies) in [("", 1), (module, 2)] {
        let input = [module, &function("f"), &function("g")].concat();
        for kind in [ExportKind::LitTest, ExportKind::Markdown] {
            assert_eq!(export(&input, "", kind).text.matches("\nbody:").count(), bodies);
        }
    }
}

#[test]
fn a_lit_test_is_named_for_its_language() {
    let file = |input, flags| export(input, flags, ExportKind::LitTest).file;
    assert_eq!(file(IR, "-stop-after=irtranslator"), "test.ll");
    assert_eq!([file(IR, ""), file(HOIST, "")], ["test.mir"; 2]);
}

#[test]
fn a_reduction_counts_instructions_and_not_lines() {
    let goal = Goal::Fires("hoist_logic_op_with_same_opcode_hands".into());
    let reduction = Responder::default().reduce(setup(HOIST, PRELEGALIZER), goal).unwrap();
    assert!(reduction.before == 8 && reduction.after < 8, "{reduction:?}");
}
