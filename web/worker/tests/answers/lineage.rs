//! Where an instruction came from, and what becomes of it.

use gisel_messages::{Focus, Lineage, Pick, Scope};
use gisel_worker::Responder;

use crate::{HOIST, PRELEGALIZER, run, sides};

/// Both lines read one constant.
const SHARED_CONSTANT: &str = "\
define i32 @f(i32 %x, i32 %y) {
  %a = xor i32 %x, 8
  %b = mul i32 %y, 8
  %unused = sub i32 %x, %y
  %r = sub i32 %a, %b
  ret i32 %r
}";

fn follow(responder: &mut Responder, pick: Pick) -> Lineage {
    responder.show(Focus { picked: Some(pick), ..Focus::default() }).unwrap().lineage.unwrap()
}

/// The lines of the input that the output's instruction with this opcode came from.
fn origins(responder: &mut Responder, opcode: &str) -> Vec<u32> {
    let view = responder.show(Focus { scope: Scope::Assembly, ..Focus::default() }).unwrap();
    let [lines, _] = sides(view.rows);
    let index = lines.iter().find(|line| line.text.contains(opcode)).unwrap().inst.unwrap();
    let lineage = follow(responder, Pick::Inst { index, steps_done: view.steps_done.1 });
    lineage.origins.into_iter().map(|(number, _)| number).collect()
}

fn opcodes(lineage: &Lineage) -> Vec<&str> {
    let words = lineage.results.iter().map(|line| line.text.split(' '));
    words.filter_map(|mut words| words.find(|it| it.starts_with(char::is_uppercase))).collect()
}

#[test]
fn a_shared_constant_links_no_two_lines() {
    let (mut responder, _) = run(SHARED_CONSTANT, "");
    assert_eq!(opcodes(&follow(&mut responder, Pick::SourceLine(2))), ["G_XOR"]);
    assert_eq!(opcodes(&follow(&mut responder, Pick::SourceLine(3))), ["G_CONSTANT", "G_SHL"]);
    assert_eq!(
        (origins(&mut responder, "G_XOR"), origins(&mut responder, "G_SHL")),
        (vec![2], vec![3])
    );
}

#[test]
fn a_line_that_leaves_nothing_says_so() {
    let (mut responder, _) = run(SHARED_CONSTANT, "");
    let unused = follow(&mut responder, Pick::SourceLine(4));
    assert_eq!((unused.steps.len(), unused.results.len()), (2, 0));
    assert!(unused.note.unwrap().starts_with("Nothing is left"));
    for pick in [Pick::SourceLine(99), Pick::Inst { index: 999, steps_done: 999 }] {
        let lineage = follow(&mut responder, pick);
        assert!(lineage.note.is_some() && lineage.steps.is_empty());
    }
}

#[test]
fn what_a_rule_merges_comes_from_all_its_lines_and_a_reader_from_none() {
    let (mut responder, _) = run(HOIST, PRELEGALIZER);
    assert_eq!(origins(&mut responder, "G_XOR"), [3, 4, 5]);
    assert_eq!(origins(&mut responder, "$x0 = COPY"), [8]);
    assert_eq!(origins(&mut responder, "G_UMULH"), [6, 7]);
    let view =
        responder.show(Focus { picked: Some(Pick::SourceLine(3)), ..Focus::default() }).unwrap();
    assert_eq!(view.source_lines, [3]);
    assert_eq!(sides(view.rows)[0].iter().filter(|line| line.is_kin).count(), 1);
}
