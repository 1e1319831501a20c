//! The Drafts menu. A deleted draft stays in it, to be brought back, until the user erases it.

use gisel_state::{DraftRow, Workspace, counted};
use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::MouseEvent;

use super::parts::{CLOSE, icon, menu_item, paragraph, section, small_button};
use crate::store::Actions;

pub fn menu(read: Callback<(), Vec<DraftRow>>, act: Actions) -> AnyView {
    act.change(Workspace::save);
    let rows = RwSignal::new(read.run(()));
    let erase = move |count| {
        let question = format!("Erase {} for good?", counted(count, "deleted draft"));
        if window().confirm_with_message(&question) == Ok(true) {
            act.change(Workspace::erase_deleted_drafts);
            rows.set(read.run(()));
        }
    };
    // Rows keep their places while the menu is open, so that a second click meets the same draft.
    let deleted_count = RwSignal::new(0);
    let list = move || {
        let (deleted, kept): (Vec<_>, Vec<_>) =
            rows.get().into_iter().partition(|it| it.is_deleted);
        deleted_count.set(deleted.len());
        let list = |rows: Vec<DraftRow>| {
            rows.into_iter().map(|it| row(it, deleted_count, act)).collect_view().into_any()
        };
        let hint = "Whatever you edit is kept here, in this browser.";
        let kept = if kept.is_empty() { paragraph("empty", hint) } else { list(kept) };
        (kept, (!deleted.is_empty()).then(|| section("Deleted", list(deleted))))
    };
    let start_blank = move || act.change(Workspace::open_blank);
    view! {
        {menu_item("New draft", "An empty editor, with the default options", start_blank)}
        {list}
        <div class="erase" hidden=move || deleted_count.get() == 0>
            {small_button("Erase the deleted drafts", move || erase(deleted_count.get_untracked()))}
        </div>
    }
    .into_any()
}

fn row(draft: DraftRow, deleted_count: RwSignal<usize>, act: Actions) -> AnyView {
    let DraftRow { key, title, about, difference, saved, is_on_show, is_deleted } = draft;
    let (key, is_deleted) = (StoredValue::new(key), RwSignal::new(is_deleted));
    let switch = move |event: MouseEvent| {
        // The second half of a double click would undo the first.
        if event.detail() > 1 {
            return;
        }
        let deletes = !is_deleted.get_untracked();
        if let Some(moved) = act.change(|it| it.set_draft_deleted(&key.get_value(), deletes)) {
            key.set_value(moved);
            is_deleted.set(deletes);
            deleted_count.update(|count| *count = if deletes { *count + 1 } else { *count - 1 });
        }
    };
    let time = Date::new(&saved.into()).to_locale_string("default", &JsValue::UNDEFINED);
    let label = move || if is_deleted.get() { "Restore this draft" } else { "Delete this draft" };
    view! {
        <div class="draft" class:deleted=is_deleted>
            <button class="item" disabled=is_deleted on:click=move |_| act.change(|it| it.open_draft(&key.get_value()))>
                <span>{title}</span>" "{is_on_show.then(|| view! { <span class="tag" hidden=is_deleted>"on show"</span> })}
                {difference.map(|line| view! { <small class="mono">{line}</small> })}
                <small>{format!("{about} · {}", String::from(time))}</small>
            </button>
            <button class="plain small" aria-label=label title=label on:click=switch>
                {move || if is_deleted.get() { "Restore".into_any() } else { icon(CLOSE) }}
            </button>
        </div>
    }
    .into_any()
}
