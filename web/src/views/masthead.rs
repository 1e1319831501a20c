//! The top bar and its menus.

use gisel_messages::{Args, ExportKind};
use gisel_state::{Bookmark, Content, DraftRow, Shelf};
use leptos::prelude::*;

use super::alerts::EXAMPLES_MISSING;
use super::course::Course;
use super::parts::{button, menu, menu_item, paragraph, section};
use super::sheet::Takeaway;
use super::{drafts, options};
use crate::browser;
use crate::client::Client;
use crate::store::Actions;

const EXPORTS: [(Takeaway, &str); 5] = [
    (Takeaway::Export(ExportKind::LitTest), "RUN and CHECK lines that a packaged llc passes"),
    (
        Takeaway::Export(ExportKind::Markdown),
        "The input, this step, its verdict, the command and the link",
    ),
    (
        Takeaway::Reduce,
        "Shrink the function while this step is still wrong, or its rule still fires",
    ),
    (Takeaway::EmbedCode, "This step in an iframe, for a blog or slides"),
    (Takeaway::File, "Drop it on the page to open it again"),
];

#[derive(Clone, Copy)]
pub struct Masthead {
    pub content: &'static Content,
    pub args: Signal<Args>,
    /// Reads them afresh, since other tabs change them.
    pub drafts: Callback<(), Vec<DraftRow>>,
    pub course: Course,
    pub is_presenting: RwSignal<bool>,
    pub engine: Client,
    pub take_away: Callback<Takeaway>,
    pub act: Actions,
}

impl Masthead {
    pub fn view(self) -> AnyView {
        let Self { content, args, drafts, engine, take_away, act, .. } = self;
        let export = move |(what, detail): (Takeaway, &str)| {
            menu_item(what.label(), detail, move || take_away.run(what))
        };
        view! {
            <header class="masthead">
                <h1><img src=browser::site_file("icon.svg") alt="" width="22" height="22" />"GISel Playground"</h1>
                {menu("Examples", move || self.examples(content))}
                {menu("Lessons", move || self.course.view(content))}
                {menu("Drafts", move || drafts::menu(drafts, act))}
                <div class="presets">{options::presets(args, act)}</div>
                {menu("Options", move || options::form(args, engine, act))}
                {menu("Export", move || Vec::from(EXPORTS.map(export)).into_any())}
                {button("plain present", "Present", move || self.is_presenting.set(true))}
                {button("primary", Takeaway::Link.label(), move || take_away.run(Takeaway::Link))}
            </header>
        }
        .into_any()
    }

    fn examples(self, content: &Content) -> AnyView {
        if content.examples.is_empty() {
            return paragraph("empty", EXAMPLES_MISSING);
        }
        let topics = content.examples.iter().map(|topic| {
            let items = topic.pages.iter().enumerate().map(|(page, example)| {
                self.item(example.title.clone(), topic.bookmark(Shelf::Example, page))
            });
            section(&topic.title, items.collect_view().into_any())
        });
        view! { <div class="topics">{topics.collect_view()}</div> }.into_any()
    }

    fn item(self, title: String, at: Bookmark) -> AnyView {
        menu_item(title, "", move || self.act.change(|it| it.open_address(&at.fragment())))
    }
}
