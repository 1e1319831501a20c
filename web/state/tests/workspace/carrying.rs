//! What goes from one document to the next, and what must not.

use gisel_messages::{Args, Half, Pick, Release, RunLine, Setup};
use gisel_state::{File, Panel, View, options};

use crate::fake::{Profile, Tab};

fn file(name: &str, text: &str) -> File {
    File { name: name.into(), text: text.into(), run_line: None }
}

fn example_with_a_rule() -> Tab {
    Profile::default().open("#example/rules/2")
}

#[test]
fn the_view_is_reset_with_the_document() {
    let changes: [fn(&mut Tab); 6] = [
        |tab| tab.workspace.paste_over("other".into()),
        |tab| tab.workspace.open_files(vec![file("a.mir", "other")]),
        |tab| tab.workspace.open_case(Setup::default(), None),
        |tab| tab.workspace.pick_function("other".into()),
        |tab| tab.go_to_address("#v1/other"),
        |tab| tab.go_to_address("#lesson/first/1"),
    ];
    for change in changes {
        let mut tab = example_with_a_rule();
        let view = tab.workspace.view_mut();
        view.set_value("%a", "200");
        (view.step, view.half, view.reach, view.picked) =
            (5, Half::Match, 2, Some(Pick::SourceLine(3)));
        change(&mut tab);
        assert_eq!(*tab.workspace.view(), View::default());
    }
}

#[test]
fn another_input_leaves_the_examples_rules_and_options_behind() {
    let changes: [fn(&mut Tab); 2] = [
        |tab| tab.workspace.paste_over("mine".into()),
        |tab| tab.workspace.open_files(vec![file("a.mir", "mine")]),
    ];
    for change in changes {
        let mut tab = example_with_a_rule();
        tab.workspace.edit(|setup| setup.args.set("-mattr=", "+lse"));
        change(&mut tab);
        let args = Args::from_line("-mattr=+lse --whole-pipeline --fit-passes --llvm=23");
        assert_eq!(*tab.setup(), Setup { input: "mine".into(), args, ..Setup::default() });
        assert!(tab.workspace.take_message().unwrap().contains("left behind"));
    }
}

#[test]
fn the_users_own_rules_stay_and_the_page_says_so() {
    let mut tab = example_with_a_rule();
    tab.workspace.edit(|setup| setup.rules.push_str(", improved"));
    tab.workspace.open_files(vec![file("a.mir", "mine")]);
    assert_eq!(tab.setup().rules, "its rule, improved");
    assert!(tab.workspace.take_message().unwrap().contains("still apply"));
}

#[test]
fn a_case_is_made_from_the_rules_and_proposals_and_leaves_nothing_on() {
    let mut tab = example_with_a_rule();
    tab.workspace.edit(|setup| options::choose_preset(&mut setup.args, true));
    let mut case = tab.workspace.document().basis_for_case();
    assert!(case.rules == "its rule" && options::has_preset(&case.args, true));
    case.args.set("--aarch64prelegalizercombiner-disable-rule=", "rival");
    tab.workspace.open_case(case, None);
    tab.workspace.paste_over("mine".into());
    assert!(options::has_preset(&tab.setup().args, true));
    assert!(!tab.setup().args.line().contains("rival"));
}

#[test]
fn a_run_line_goes_with_its_file() {
    let mut tab = Profile::default().open("");
    tab.workspace.paste_over("# RUN: llc -O0".into());
    assert_eq!(tab.workspace.to_run(), None);
    let run_line = RunLine { args: Some(Args::from_line("-O0")), note: "Followed.".into() };
    tab.workspace.run_line_read("# RUN: llc -O0", Some(run_line));
    assert_eq!(tab.setup().args.line(), "--llvm=23 -O0");
    tab.workspace.paste_over("another".into());
    assert_eq!(tab.setup().args.line(), "--llvm=23 --whole-pipeline --fit-passes");
}

#[test]
fn a_release_that_the_user_chose_outlasts_the_input() {
    let mut tab = Profile::default().open("");
    tab.workspace.open_blank();
    assert_eq!(tab.setup().args, Args::fresh());
    tab.workspace.edit(|setup| setup.args.set_release(Release::Llvm22));
    tab.workspace.paste_over("mine".into());
    assert_eq!(tab.setup().args.release(), Release::Llvm22);
}

#[test]
fn an_examples_note_goes_when_its_text_is_typed_over() {
    let mut tab = example_with_a_rule();
    tab.workspace.edit(|setup| setup.input.push_str("\n; a remark"));
    assert!(tab.workspace.document().guide.is_some());
    tab.workspace.edit(|setup| setup.input = "d".into());
    assert_eq!(tab.workspace.document().guide, None);
}

#[test]
fn following_a_lesson_does_not_close_it() {
    let mut tab = Profile::default().open("#lesson/first/2");
    tab.workspace.open_case(Setup::default(), None);
    tab.workspace.paste_over("mine".into());
    tab.workspace.open_solution();
    tab.reload();
    assert_eq!((tab.input(), tab.workspace.document().guide.is_some()), ("the solution", true));
    tab.travel(-1);
    assert_eq!((tab.input(), tab.workspace.document().guide.is_some()), ("mine", true));
}

#[test]
fn every_file_of_a_drop_is_opened_or_named() {
    let mut tab = Profile::default().open("");
    let names = ["a.mir", "R.TD", "b.ll", "s.td.txt", "P.GISEL"];
    tab.workspace.open_files(names.map(|name| file(name, &format!("{name}\r\n"))).into());
    assert_eq!((tab.input(), &*tab.setup().rules), ("a.mir\n", "R.TD\n\ns.td.txt\n"));
    assert!(tab.workspace.drafts().iter().map(|row| &row.title).eq(["a.mir", "b.ll"]));
    assert!(tab.workspace.alert().unwrap().contains("P.GISEL"));

    tab.workspace.open_files(vec![file("t.td", "others")]);
    assert_eq!((tab.input(), tab.workspace.view().panel), ("a.mir\n", Panel::Rules));
    tab.travel(-1);
    assert!(tab.setup().rules.starts_with("R.TD"));
}
