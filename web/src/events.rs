//! What the window reports: moves through the history, other tabs, keys and dropped files.

use gisel_messages::Half;
use gisel_state::{Panel, Workspace};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, FileList, KeyboardEvent};

use crate::store::{Actions, Store};

pub fn listen(store: Store, is_presenting: RwSignal<bool>) {
    let act = store.actions();
    window_event_listener(ev::popstate, move |_| act.change(Workspace::arrive));
    window_event_listener(ev::storage, move |_| act.change(Workspace::storage_changed));
    // Stepping alone is saved only on leaving, since writing a draft would get in its way.
    window_event_listener(ev::visibilitychange, move |_| act.change(Workspace::save));
    window_event_listener(ev::pagehide, move |_| act.change(Workspace::save));
    window_event_listener(ev::beforeunload, move |event| {
        act.change(Workspace::save);
        if store.peek(Workspace::refused_count) > 0 {
            event.prevent_default();
        }
    });
    window_event_listener(ev::keydown, move |event| {
        const HAS_OWN_KEYS: &str =
            "input:not([type=checkbox], [type=range]), textarea, .cm-editor, dialog";
        if event.default_prevented() || event.alt_key() || is_inside(&event, HAS_OWN_KEYS) {
            return;
        }
        let is_taken = match event.ctrl_key() || event.meta_key() {
            true => undo_or_redo(store, &event),
            false if is_presenting.get_untracked() => present(act, is_presenting, &event),
            false => step(act, &event),
        };
        if is_taken {
            event.prevent_default();
        }
    });
}

pub fn listen_for_files(open: Callback<FileList>) {
    let has_files = |event: &DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
        }
    });
    window_event_listener(ev::drop, move |event| {
        if has_files(&event) {
            event.prevent_default();
            if let Some(files) = event.data_transfer().and_then(|data| data.files()) {
                open.run(files);
            }
        }
    });
}

/// Chips and buttons edit the text too, and keep the focus. Undo goes to the editor on show.
fn undo_or_redo(store: Store, event: &KeyboardEvent) -> bool {
    let editor = match store.peek(|workspace| workspace.view().panel) {
        Panel::Input => store.input_editor.get_value(),
        Panel::Rules => store.rules_editor.get_value(),
        Panel::RuleList | Panel::Legality => return false,
    };
    match (event.key().to_ascii_lowercase().as_str(), event.shift_key()) {
        ("z", false) => editor.undo(),
        ("z", true) | ("y", false) => editor.redo(),
        _ => return false,
    }
    true
}

/// A presenter's remote control sends Page Up and Page Down.
fn present(act: Actions, is_presenting: RwSignal<bool>, event: &KeyboardEvent) -> bool {
    match event.key().as_str() {
        "ArrowUp" | "PageUp" => act.change(Workspace::previous_page),
        "ArrowDown" | "PageDown" => act.change(Workspace::next_page),
        "m" => act.view(|view| view.half = Half::Match),
        "a" => act.view(|view| view.half = Half::Apply),
        "Escape" => is_presenting.set(false),
        _ => return step(act, event),
    }
    true
}

fn step(act: Actions, event: &KeyboardEvent) -> bool {
    if is_inside(event, "select, [type=range], [popover]") {
        return false;
    }
    // Elsewhere the vertical keys scroll.
    match (event.key().as_str(), is_inside(event, ".steps, .transport")) {
        ("ArrowLeft", _) | ("ArrowUp", true) => act.move_by(-1),
        ("ArrowRight", _) | ("ArrowDown", true) => act.move_by(1),
        ("PageUp", true) => act.move_by(-10),
        ("PageDown", true) => act.move_by(10),
        ("Home", true) => act.go_to(0),
        ("End", true) => act.go_to(usize::MAX),
        ("m", true) => act.view(|view| view.half = Half::Match),
        ("a", true) => act.view(|view| view.half = Half::Apply),
        _ => return false,
    }
    true
}

fn is_inside(event: &KeyboardEvent, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|it| matches!(it.closest(selector), Ok(Some(_))))
}
