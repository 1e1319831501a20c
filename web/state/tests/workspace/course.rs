//! Progress through the lessons, and lessons that authors bring.

use gisel_state::Chapter;
use serde_json::json;

use crate::fake::{Profile, Tab, course};

/// Stands in for the reader of Markdown.
fn unpack(tab: &mut Tab) {
    let packed = tab.workspace.awaited_lesson().unwrap();
    let pages = json!([{ "scene": { "input": "one" } }, { "scene": { "input": "two" } }]);
    let lesson: Chapter =
        serde_json::from_value(json!({ "name": packed, "pages": pages })).unwrap();
    tab.workspace.lesson_read(&packed, Ok(lesson));
}

#[test]
fn only_the_readers_own_work_on_the_last_page_is_progress() {
    let profile = Profile::default();
    let mut tab = profile.open("#lesson/first/1");
    tab.workspace.task_done();
    tab.workspace.next_page();
    tab.workspace.open_solution();
    tab.reload();
    tab.workspace.task_done();
    assert!(tab.workspace.solved_lessons().is_empty());

    tab.travel(-1);
    tab.type_text(", done");
    tab.workspace.task_done();
    tab.workspace.task_done();
    assert_eq!(profile.open("").workspace.solved_lessons(), ["first"]);
}

#[test]
fn an_authors_lesson_opens_once_it_is_unpacked_and_stands_alone() {
    let mut tab = Profile::default().open("#own/a-_b/2");
    assert_eq!((tab.workspace.to_run(), tab.workspace.awaited_link()), (None, None));
    unpack(&mut tab);
    assert_eq!((tab.input(), tab.workspace.awaited_lesson()), ("two", None));
    tab.workspace.next_page();
    assert_eq!(tab.input(), "two");
    tab.workspace.previous_page();
    tab.workspace.previous_page();
    assert_eq!(tab.input(), "one");
}

#[test]
fn a_lesson_that_comes_late_or_damaged_leaves_the_work_on_show() {
    let mut tab = Profile::default().open("#v1/mine");
    tab.go_to_address("#own/damaged/1");
    tab.workspace.lesson_read("damaged", Err("it is damaged".into()));
    assert!(tab.workspace.alert().unwrap().ends_with("it is damaged"));
    tab.go_to_address("#own/late/1");
    tab.type_text("!");
    tab.workspace.lesson_read("late", Ok(Chapter { name: "late".into(), ..Chapter::default() }));
    assert_eq!((tab.input(), tab.workspace.guide()), ("mine!", None));
}

#[test]
fn the_course_is_asked_for_only_by_a_lesson_which_opens_when_it_comes() {
    let profile = Profile::default();
    profile.slow_network_down();
    let mut tab = profile.open("");
    assert!(!tab.workspace.awaits_course());
    tab.go_to_address("#lesson/first/2");
    assert_eq!((tab.input(), tab.workspace.awaits_course()), ("the welcome", true));
    tab.workspace.course_read(Some(course()));
    assert_eq!((tab.input(), tab.workspace.awaits_course()), ("an exercise", false));
}

#[test]
fn a_course_that_comes_late_or_never_leaves_the_work_on_show() {
    let profile = Profile::default();
    profile.open("#lesson/first/2").type_text(", half done");
    profile.slow_network_down();
    let mut tab = profile.open("");
    let draft = tab.input().to_owned();
    tab.workspace.course_read(None);
    assert!(tab.workspace.alert().unwrap().contains("could not be downloaded"));
    assert!(!tab.workspace.awaits_course());

    tab.go_to_address("#lesson/first/2");
    assert!(tab.workspace.awaits_course());
    tab.type_text("!");
    tab.workspace.course_read(Some(course()));
    assert_eq!(tab.input(), draft + "!");
    assert_eq!(tab.workspace.guide().unwrap().fragment(), "#lesson/first/2");
}
