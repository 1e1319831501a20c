//! What the state makes of the engine's answers.

use std::sync::Arc;

use gisel_messages::{Role, RunReport, StepRow, Timeline};
use gisel_state::{Page, Scene, Submission, Verdicts};

use crate::fake::{Profile, Tab};

fn timeline(passes: &[&str], steps: &[&str]) -> Timeline {
    let row = |name: &&str| StepRow { name: name.to_string(), role: Role::Rule, parent: None };
    let passes = passes.iter().map(|name| (name.to_string(), 0)).collect();
    Timeline { passes, steps: steps.iter().map(row).collect(), ..Timeline::default() }
}

/// Stands in for the engine. Each word of the input is a function, and `!` is an error.
fn settle(tab: &mut Tab) {
    while !tab.workspace.is_settled() {
        let (number, setup) = tab.workspace.to_run().unwrap();
        let functions: Vec<String> = setup.input.split(' ').map(String::from).collect();
        let picked = setup.function.clone().filter(|name| functions.contains(name));
        let report = RunReport {
            function: picked.unwrap_or(functions[0].clone()),
            functions,
            timeline: (!setup.input.contains('!')).then(|| timeline(&[], &["mul_to_shl", "mul"])),
            ..RunReport::default()
        };
        tab.workspace.ran(number, setup, Some(report));
    }
}

#[test]
fn a_function_stays_picked_while_it_is_renamed() {
    let mut tab = Profile::default().open("#v1/f g h");
    tab.workspace.pick_function("g".into());
    for input in ["f g h", "f g2 h", "f g23 h"] {
        tab.workspace.edit(|setup| setup.input = input.into());
        settle(&mut tab);
        assert_eq!(Some(tab.workspace.run().function.as_str()), input.split(' ').nth(1));
    }
}

#[test]
fn an_error_keeps_the_last_result_of_its_own_document_alone() {
    let mut tab = Profile::default().open("#v1/f");
    settle(&mut tab);
    tab.type_text("!");
    settle(&mut tab);
    assert!(tab.workspace.run().is_stale && tab.workspace.run().result.is_some());
    tab.go_to_address("#v1/g!");
    settle(&mut tab);
    assert!(tab.workspace.run().result.is_none());
}

#[test]
fn a_case_opens_on_the_step_of_its_very_rule() {
    let mut tab = Profile::default().open("#v1/f");
    tab.workspace.open_case(tab.setup().clone(), Some("mul".into()));
    settle(&mut tab);
    assert_eq!(tab.workspace.step(), 2);
}

#[test]
fn a_task_needs_its_passes_and_lets_flags_stand_between_its_words() {
    let page = Page {
        scene: Scene { flags: Some("-run-pass=legalizer".into()), ..Scene::default() },
        task: vec![("has".into(), "nuw G_ADD".into())],
        ..Page::default()
    };
    let solves = |passes: &[&str], output| {
        let timeline = Arc::new(timeline(passes, &[]));
        let verdicts = &Verdicts::new(timeline.clone());
        Submission { input: "", timeline: &timeline, output, verdicts }.solves(&page)
    };
    assert!(solves(&["legalizer"], "%r = nuw nsw G_ADD %a, %b"));
    assert!(!solves(&["legalizer"], "%q = nuw G_SUB %a, %b\n%r = G_ADD %a, %b"));
    assert!(!solves(&["cse"], "%r = nuw G_ADD %a, %b"));
}
