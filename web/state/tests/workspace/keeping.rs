//! The user's work is never lost, and looking at things saves nothing.

use gisel_messages::Setup;
use gisel_state::{Panel, Stage};

use crate::fake::{Profile, Tab};

fn titles(tab: &Tab) -> Vec<String> {
    let kept = tab.workspace.drafts().into_iter().filter(|row| !row.is_deleted);
    kept.map(|row| row.title).collect()
}

fn with_draft(profile: &Profile, input: &str) -> Tab {
    let mut tab = profile.open("");
    tab.workspace.paste_over(input.into());
    tab
}

fn store_sample(profile: &Profile, sample: &str) {
    let items: Vec<serde_json::Value> = serde_json::from_str(sample).unwrap();
    for item in items {
        profile.put(item["name"].as_str().unwrap(), item["value"].as_str().unwrap());
    }
}

#[test]
fn a_tab_keeps_what_it_shows_whether_or_not_it_hears_of_the_other() {
    for hears in [true, false] {
        let profile = Profile::default();
        let mut first = with_draft(&profile, "from the first");
        let mut second = profile.open("");
        assert_eq!(second.input(), "from the first");
        second.workspace.edit(|setup| setup.input = "from the second".into());
        second.workspace.save();
        if hears {
            first.workspace.storage_changed();
        }
        first = first.duplicate();
        assert_eq!(first.input(), "from the first");
        assert_eq!(titles(&first), ["from the second", "from the first"]);
    }
}

#[test]
fn coming_back_to_a_draft_makes_no_copy_of_it() {
    let profile = Profile::default();
    with_draft(&profile, "day 1").close();
    for day in [" 2", " 3"] {
        let mut tab = profile.open("");
        tab.type_text(day);
        tab.go_to_address("#example/rules/2");
        tab.travel(-1);
        tab.reload();
        tab.close();
    }
    assert_eq!(titles(&profile.open("")), ["day 1 2 3"]);
}

#[test]
fn browsing_saves_nothing() {
    let profile = Profile::default();
    let mut tab = profile.open("");
    tab.go_to_address("#lesson/first/2");
    tab.workspace.open_solution();
    tab.go_to_address("#v1/a link");
    tab.workspace.pick_function("g".into());
    tab.workspace.open_blank();
    tab.workspace.open_case(Setup { input: "a cell".into(), ..Setup::default() }, None);
    tab.workspace.show_link("#v1/a cell".into());
    tab.reload();
    assert_eq!((tab.input(), profile.items().len()), ("a cell", 0));
    tab.type_text(", edited");
    tab.travel(-1);
    assert_eq!((tab.input(), titles(&tab)), ("a cell", vec!["a cell, edited".into()]));
}

#[test]
fn no_draft_is_dropped_to_make_room() {
    let profile = Profile::default();
    let mut tab = profile.open("");
    (0..100).for_each(|number| tab.workspace.paste_over(format!("draft {number}")));
    tab.workspace.save();
    profile.set_room(Some(profile.items().values().map(String::len).sum()));
    tab.workspace.paste_over("one too many".into());
    assert!(tab.workspace.is_refused());
    assert_eq!((profile.items().len(), titles(&tab).len()), (100, 101));

    tab.reload();
    assert!(tab.input() == "one too many" && tab.workspace.is_refused());
    for row in &tab.workspace.drafts()[99..] {
        tab.workspace.set_draft_deleted(&row.key, true);
    }
    tab.workspace.erase_deleted_drafts();
    assert_eq!((tab.workspace.refused_count(), profile.items().len()), (0, 99));
}

#[test]
fn a_deleted_draft_can_be_brought_back_on_a_later_visit() {
    let profile = Profile::default();
    let mut tab = with_draft(&profile, "mine");
    let key = tab.workspace.drafts().remove(0).key;
    tab.workspace.set_draft_deleted(&key, true);
    tab.close();
    let mut tab = profile.open("");
    assert_eq!((tab.input(), titles(&tab).len()), ("the welcome", 0));
    tab.workspace.set_draft_deleted(&key, false);
    tab.workspace.open_draft(&key);
    assert_eq!(tab.input(), "mine");
}

#[test]
fn rows_with_one_title_show_how_they_differ() {
    let mut tab = with_draft(&Profile::default(), "name: f\nG_ADD\nname: g");
    tab.workspace.pick_function("g".into());
    tab.workspace.edit(|setup| setup.input = "name: f\nG_ADD".into());
    tab.workspace.paste_over("name: f\nG_MUL".into());
    let rows = tab.workspace.drafts().into_iter().map(|row| (row.title, row.difference.unwrap()));
    let expected = [("f", "G_MUL"), ("f", "G_ADD")].map(|(a, b)| (a.to_string(), b.to_string()));
    assert_eq!(Vec::from_iter(rows), expected);
}

#[test]
fn a_visit_resumes_the_draft_that_was_last_open_and_an_exercise_with_its_lesson() {
    let profile = Profile::default();
    let mut tab = with_draft(&profile, "mine");
    tab.go_to_address("#lesson/first/2");
    tab.type_text(", tried");
    tab.workspace.save();
    let resumed = profile.open("");
    assert_eq!(resumed.input(), "an exercise, tried");
    assert_eq!(resumed.workspace.document().guide.as_ref().unwrap().fragment(), "#lesson/first/2");

    tab.workspace.open_draft(&tab.workspace.drafts()[1].key);
    tab.close();
    let resumed = profile.open("");
    assert_eq!((resumed.input(), &resumed.workspace.document().guide), ("mine", &None));
}

#[test]
fn a_link_waits_for_the_engine_unless_the_user_types() {
    let mut tab = with_draft(&Profile::default(), "mine");
    tab.workspace.open_address("#v1/theirs");
    let (number, setup) = tab.workspace.to_run().unwrap();
    tab.workspace.ran(number, setup, None);
    assert_eq!(tab.workspace.awaited_link(), Some("#v1/theirs"));
    tab.type_text(", and more");
    assert_eq!(tab.workspace.awaited_link(), None);
    tab.reload();
    assert_eq!(tab.input(), "mine, and more");
    tab.travel(-1);
    assert_eq!(tab.input(), "theirs");
}

/// Never change the samples. A new format adds one beside them.
#[test]
fn a_draft_of_version_1_opens_whole_and_moves_when_it_is_edited() {
    let profile = Profile::default();
    store_sample(&profile, include_str!("../../../../tests/browser/samples/v1-storage.json"));
    let stored = profile.items();
    let original: serde_json::Value =
        serde_json::from_str(stored.values().next().unwrap()).unwrap();
    let mut tab = profile.open("");
    let mut expected: Setup = serde_json::from_value(original["setup"].clone()).unwrap();
    assert_eq!((tab.setup(), tab.workspace.view().panel), (&expected, Panel::Rules));
    assert_eq!(profile.items(), stored);

    tab.type_text("# more");
    tab.close();
    expected.input += "# more";
    assert_eq!(profile.open("").setup(), &expected);
    assert!(profile.items().keys().map(|key| key.contains("/draft/v2/")).eq([true]));
}

#[test]
fn a_draft_of_version_1_is_edited_in_place_where_two_copies_do_not_fit() {
    let profile = Profile::default();
    store_sample(&profile, include_str!("../../../../tests/browser/samples/v1-storage.json"));
    profile.set_room(Some(profile.items().values().map(String::len).sum::<usize>() + 200));
    let mut tab = profile.open("");
    tab.type_text("# more");
    tab.close();
    assert!(profile.open("").input().ends_with("# more"));
}

#[test]
fn another_view_that_does_not_fit_is_no_unsaved_work() {
    let profile = Profile::default();
    let mut tab = with_draft(&profile, "mine");
    profile.set_room(Some(0));
    tab.workspace.view_mut().stage = Stage::Graph;
    tab.workspace.save();
    assert_eq!(tab.workspace.refused_count(), 0);
}

#[test]
fn a_draft_of_version_2_opens_whole() {
    let profile = Profile::default();
    store_sample(&profile, include_str!("../../../../tests/browser/samples/v2-storage.json"));
    let tab = profile.open("");
    let (view, guide) = (tab.workspace.view(), tab.workspace.document().guide.as_ref());
    assert!(tab.input().contains("nuw G_ADD"));
    assert_eq!((view.step, view.stage), (0, Stage::Values));
    assert_eq!(view.values.typed, [("%x".into(), "7".into())]);
    assert_eq!(guide.unwrap().fragment(), "#lesson/reading-mir/4");
    assert!(tab.workspace.drafts().iter().map(|row| row.is_deleted).eq([true, false]));
}
