//! Ways to take a run elsewhere: links, the embed, tests, reports and a reduced input.

use gisel_messages::{Document, Goal, Role, Setup, Takeaway, Verdict};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Sheet;
use super::parts::menu_item;
use crate::app::{App, Tab};
use crate::browser;

/// Discord's limit on a message, and near where other chat programs cut a link.
const LONGEST_LINK_FOR_CHAT: usize = 2000;

pub fn menu(app: App) -> AnyView {
    let export = move |what| move || spawn_local(export(app, what));
    vec![
        menu_item(
            "Lit test",
            "RUN and CHECK lines that a packaged llc passes",
            export(Takeaway::LitTest),
        ),
        menu_item(
            "Markdown for a GitHub issue",
            "The input, this step, its verdict, the command and the link",
            export(Takeaway::Markdown),
        ),
        menu_item(
            "Reduce",
            "Shrink the function while this step is still wrong, or its rule still fires",
            move || reduce(app),
        ),
        menu_item("Copy embed code", "This step in an iframe, for a blog or slides", move || {
            embed_code(app)
        }),
        menu_item("Save as a file", "Drop it on the page to open it again", move || save_file(app)),
    ]
    .into_any()
}

pub fn share(app: App) {
    spawn_local(async move {
        let Some(fragment) = fragment(app).await else { return };
        app.show_link(&fragment);
        let text = format!("{}{fragment}", browser::base_url());
        let mut sheet = Sheet {
            title: "Share",
            actions: vec![("Copy embed code", embed_code)],
            ..Sheet::default()
        };
        let about =
            "It holds your input, rules, options and step, and nothing is sent to a server.";
        let copied = if browser::copy(&text).await { "The link is copied. " } else { "" };
        sheet.notes.push(("", format!("{copied}{about}")));
        if text.len() > LONGEST_LINK_FOR_CHAT {
            let warning = format!(
                "This link has {} characters, which is too long for many chat programs. Reduce the input, or send a file that can be dropped on the page.",
                text.len()
            );
            sheet.notes.push(("note warn", warning));
            sheet.actions.extend([("Reduce", reduce as fn(App)), ("Save as a file", save_file)]);
        }
        app.sheet.set(Some(Sheet { text, ..sheet }));
    });
}

pub fn save_file(app: App) {
    spawn_local(async move {
        if let Some(fragment) = fragment(app).await {
            browser::download("playground.gisel", &format!("{}{fragment}\n", browser::base_url()));
        }
    });
}

fn embed_code(app: App) {
    spawn_local(async move {
        let Some(fragment) = fragment(app).await else { return };
        let source = format!("{}?embed{fragment}", browser::base_url().replace('&', "&amp;"));
        let text = format!(
            r#"<iframe src="{source}" title="GISel Playground" width="100%" height="480" style="border: 1px solid #8884; border-radius: 8px" loading="lazy"></iframe>"#
        );
        let notes =
            vec![("", "Paste this into a page. It opens on the step that is on show now.".into())];
        app.copy(text.clone());
        app.sheet.set(Some(Sheet { title: "Embed code", notes, text, ..Sheet::default() }));
    });
}

async fn export(app: App, what: Takeaway) {
    let (title, file) = match what {
        Takeaway::LitTest => ("Lit test", "test.mir"),
        Takeaway::Markdown => ("Markdown for a GitHub issue", "issue.md"),
    };
    let Some(fragment) = fragment(app).await else { return };
    match app
        .tools
        .export(
            app.setup.get_untracked(),
            what,
            app.step.get_untracked(),
            format!("{}{fragment}", browser::base_url()),
        )
        .await
    {
        Some(Ok(Document { text, notes })) => {
            let notes = notes.into_iter().map(|note| ("note warn", note)).collect();
            app.sheet.set(Some(Sheet { title, notes, text, file: Some(file), ..Sheet::default() }));
        }
        Some(Err(reason)) => tell(app, title, "note bad", reason),
        None => tell(app, title, "note bad", crate::sync::lost(app.tools).explanation),
    }
}

pub fn reduce(app: App) {
    let (step, row) = untrack(|| (app.shown_step.get(), app.current_row()));
    let is_wrong =
        untrack(|| app.judgement(step)).is_some_and(|it| it.verdict == Verdict::Counterexample);
    let Some(row) = row.filter(|row| is_wrong || row.role != Role::Tidying) else {
        return tell(
            app,
            "Reduce",
            "note warn",
            "Go to the step that matters first. Reduce keeps what that step needs.".into(),
        );
    };
    let (goal, aim) = match is_wrong {
        true => (Goal::Wrong(row.name.clone()), format!("{} is still wrong", row.name)),
        false => (Goal::Fires(row.name.clone()), format!("{} still happens", row.name)),
    };
    let notes = vec![("", format!("Shrinking the function while {aim}… Close this to give up."))];
    app.sheet.set(Some(Sheet { title: "Reduce", notes, is_working: true, ..Sheet::default() }));
    let setup = Setup { function: Some(app.function.get_untracked()), ..app.setup.get_untracked() };
    spawn_local(async move {
        let reduced = app.tools.reduce(setup.clone(), goal).await;
        if app.sheet.read_untracked().as_ref().is_none_or(|sheet| !sheet.is_working) {
            return;
        }
        match reduced.unwrap_or_else(|| Err(crate::sync::lost(app.tools).explanation)) {
            Ok(input) => {
                app.sheet.set(None);
                app.say(format!(
                    "Reduced from {} lines to {}, and {aim}. Back returns to the original.",
                    setup.input.lines().count(),
                    input.lines().count()
                ));
                app.open_new(Setup { input, ..setup });
                app.sought_step.set_value(Some(row.name));
                app.tab.set(Tab::Input);
            }
            Err(reason) => tell(app, "Reduce", "note bad", reason),
        }
    });
}

async fn fragment(app: App) -> Option<String> {
    let link = app.engine.write_link(app.setup.get_untracked(), app.step.get_untracked()).await?;
    link.map_err(|reason| tell(app, "Share", "note bad", reason)).ok()
}

fn tell(app: App, title: &'static str, class: &'static str, note: String) {
    app.sheet.set(Some(Sheet { title, notes: vec![(class, note)], ..Sheet::default() }));
}
