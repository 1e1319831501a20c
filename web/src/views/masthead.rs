//! The top bar and its menus.

use gisel_messages::Setup;
use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::parts::{CLOSE, button, icon_button, menu, menu_item, paragraph, section};
use super::{options, takeaway};
use crate::app::{App, Tab};
use crate::content::Bookmark;
use crate::drafts::Draft;

pub fn masthead(app: App) -> impl IntoView {
    view! {
        <header class="masthead">
            <h1><img src="icon.svg" alt="" width="22" height="22" />"GISel Playground"</h1>
            {menu("Examples", move || examples(app))}
            {menu("Lessons", move || lessons(app))}
            {menu("Drafts", move || drafts(app))}
            <div class="presets">{options::presets(app)}</div>
            {menu("Options", move || options::form(app))}
            {menu("Export", move || takeaway::menu(app))}
            {button("primary", "Share", move || takeaway::share(app))}
        </header>
    }
}

fn examples(app: App) -> AnyView {
    let topics = app.content.examples.iter().enumerate().map(|(chapter, topic)| {
        let items = topic.pages.iter().enumerate().map(|(page, example)| {
            menu_item(&example.title, "", move || {
                app.open_page(Bookmark { is_lesson: false, chapter, page })
            })
        });
        section(&topic.title, items.collect_view().into_any())
    });
    view! { <div class="topics">{topics.collect_view()}</div> }.into_any()
}

fn lessons(app: App) -> AnyView {
    let items = app.content.lessons.iter().enumerate().map(|(chapter, lesson)| {
        let open = move || app.open_page(Bookmark { is_lesson: true, chapter, page: 0 });
        menu_item(format!("{}. {}", chapter + 1, lesson.title), "", open)
    });
    items.collect_view().into_any()
}

fn drafts(app: App) -> AnyView {
    let list = RwSignal::new(app.keeper.drafts.read_value().list());
    let row = move |(key, draft): (String, Draft)| {
        let key = StoredValue::new(key);
        let saved = Date::new(&draft.saved.into()).to_locale_string("default", &JsValue::UNDEFINED);
        let remove = move || {
            app.delete_draft(&key.get_value());
            list.set(app.keeper.drafts.read_value().list());
        };
        view! {
            <div class="draft">
                {menu_item(title(&draft.setup), String::from(saved), move || app.open_draft(&key.get_value()))}
                {icon_button("Delete this draft", CLOSE, false.into(), remove)}
            </div>
        }
    };
    let start_empty = move || {
        app.open_new(Setup::default());
        app.tab.set(Tab::Input);
    };
    let rows = move || match list.get() {
        list if list.is_empty() => {
            paragraph("empty", "Whatever you edit is kept here, in this browser.")
        }
        list => list.into_iter().map(row).collect_view().into_any(),
    };
    (menu_item("New draft", "An empty editor, with the default options", start_empty), rows)
        .into_any()
}

/// The first function's name, or else the first line.
fn title(setup: &Setup) -> String {
    let mut lines = setup.input.lines().map(str::trim).filter(|line| !line.is_empty());
    let name = lines.clone().find_map(|line| {
        line.strip_prefix("name:")
            .or_else(|| line.strip_prefix("define ")?.split(['@', '(']).nth(1))
    });
    let title = setup.function.as_deref().or(name).or(lines.next()).unwrap_or("Empty");
    title.trim().chars().take(60).collect()
}
