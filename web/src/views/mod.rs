//! The page's parts. Each is a function from the state to a view.

mod attempts;
mod detail;
mod diff;
mod facts;
mod graph;
mod guide;
mod hover;
mod legality;
mod masthead;
mod options;
mod parts;
mod rule_list;
mod rules;
mod sheet;
mod source;
mod step_list;
mod steps;
mod takeaway;

use gisel_messages::Half;
use leptos::ev;
use leptos::prelude::*;
use parts::truth;
pub use sheet::Sheet;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, KeyboardEvent};

use crate::app::App;
use crate::{browser, files};

pub fn page(app: App) -> impl IntoView {
    window_event_listener(ev::keydown, move |event| on_key(app, &event));
    let body =
        if browser::is_embedded() { embed(app).into_any() } else { playground(app).into_any() };
    view! {
        {body}
        {hover::card(app)}
        <div class="toast" role="status">{app.toast}</div>
    }
}

fn playground(app: App) -> impl IntoView {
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
            files::open(app, event.data_transfer().and_then(|data| data.files()));
        }
    });
    view! {
        <div class="app">
            {masthead::masthead(app)}
            <main aria-busy=move || truth(app.is_running.get())>
                {alerts(app)}
                {guide::guide(app)}
                <div class="panes" class:stale=app.is_stale>
                    {source::pane(app)}
                    {steps::pane(app)}
                    {detail::pane(app)}
                </div>
            </main>
            {sheet::dialog(app)}
        </div>
    }
}

fn embed(app: App) -> impl IntoView {
    let link = move || format!("{}{}", browser::base_url(), browser::fragment());
    view! {
        <main class="embed" aria-busy=move || truth(app.is_running.get())>
            <h1 class="unseen">"GISel Playground"</h1>
            {alerts(app)}
            {source::problems(app)}
            {detail::pane(app)}
            <footer>
                {steps::transport(app)}
                <a class="button small" href=link target="_blank" rel="noopener">"Open in the playground"</a>
            </footer>
        </main>
    }
}

fn alerts(app: App) -> impl IntoView {
    let alert = |message: String, action: AnyView| {
        view! {
            <div class="alert note bad" role="alert"><span class="grow">{message}</span>{action}</div>
        }
    };
    let general = move || {
        app.alert.get().map(|message| {
            alert(message, parts::small_button("Dismiss", move || app.alert.set(None)))
        })
    };
    let engine = move || {
        app.engine.fault.get().map(|reason| {
        let message = format!("The engine stopped: {reason}. Your text is kept, and the next run starts a new engine.");
        alert(message, parts::small_button("Run again", move || app.setup.notify()))
    })
    };
    let storage = move || {
        app.keeper.is_unsaved.get().then(|| {
        let message = "This draft is not saved: the browser's storage is blocked or has no room for it. It lasts until you close or reload the tab.";
        alert(message.into(), parts::small_button("Save as a file", move || takeaway::save_file(app)))
    })
    };
    (general, engine, storage)
}

fn on_key(app: App, event: &KeyboardEvent) {
    const HAS_OWN_KEYS: &str =
        "input:not([type=checkbox]), select, textarea, .cm-editor, dialog, [popover]";
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_inside =
        |selector| target.as_ref().is_some_and(|it| matches!(it.closest(selector), Ok(Some(_))));
    if event.ctrl_key() || event.meta_key() || event.alt_key() || is_inside(HAS_OWN_KEYS) {
        return;
    }
    // Elsewhere the vertical keys scroll.
    match (event.key().as_str(), is_inside(".steps, .transport")) {
        ("ArrowLeft", _) | ("ArrowUp", true) => app.move_by(-1),
        ("ArrowRight", _) | ("ArrowDown", true) => app.move_by(1),
        ("PageUp", true) => app.move_by(-10),
        ("PageDown", true) => app.move_by(10),
        ("Home", true) => app.go_to(0),
        ("End", true) => app.go_to(usize::MAX),
        ("m", true) => app.half.set(Half::Match),
        ("a", true) => app.half.set(Half::Apply),
        _ => return,
    }
    event.prevent_default();
}
