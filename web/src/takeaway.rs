//! Takes the work on show elsewhere: as a link, an embed, a test, a report or a reduced input.

use gisel_messages::{Export, ExportKind, Goal, Judgement, Reduction, Role, Setup};
use gisel_state::{Bookmark, Panel, Workspace, counted};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser;
use crate::store::Store;
use crate::sync::Workers;
use crate::views::sheet::{Sheet, Takeaway};

/// Discord's limit on a message, and near where other chat programs cut a link.
const LONGEST_LINK_FOR_CHAT: usize = 2000;

#[derive(Clone, Copy)]
pub struct Takeaways {
    pub store: Store,
    pub workers: Workers,
    pub sheet: RwSignal<Option<Sheet>>,
}

impl Takeaways {
    pub fn start(self, what: Takeaway) {
        self.store.actions().change(Workspace::save);
        spawn_local(async move {
            match what {
                Takeaway::Link => self.share().await,
                Takeaway::Lesson => self.share_lesson().await,
                Takeaway::EmbedCode => self.embed_code().await,
                Takeaway::File => self.save_file().await,
                Takeaway::Export(kind) => self.export(kind).await,
                Takeaway::Reduce => self.reduce().await,
            };
        });
    }

    /// Closing a sheet that waits for a worker gives that work up.
    pub fn close_sheet(self) {
        if self.sheet.write().take().is_some_and(|sheet| sheet.is_working) {
            self.workers.tools.stop();
        }
    }

    async fn share(self) -> Option<()> {
        let asked_for = self.store.peek(Workspace::to_run);
        let fragment = self.fragment().await?;
        let text = format!("{}{fragment}", browser::base_url());
        if asked_for == self.store.peek(Workspace::to_run) {
            self.store.update(|workspace| workspace.show_link(fragment));
        }
        let about = "It holds your input, rules and options, with the step and the view on show. \
            Nothing is sent to a server.";
        let copied = if browser::copy(&text).await { "The link is copied. " } else { "" };
        let mut notes = vec![("", format!("{copied}{about}"))];
        let mut offers = vec![Takeaway::EmbedCode];
        if text.len() > LONGEST_LINK_FOR_CHAT {
            let warning = format!(
                "This link has {} characters, which is too long for many chat programs. Reduce \
                the input, or send a file that can be dropped on the page.",
                text.len()
            );
            notes.push(("note warn", warning));
            offers.extend([Takeaway::Reduce, Takeaway::File]);
        }
        self.show(Sheet { title: "Share", notes, text, offers, ..Sheet::default() })
    }

    async fn share_lesson(self) -> Option<()> {
        let start = Bookmark { page: 0, ..self.store.peek(Workspace::guide)? };
        let text = format!("{}{}", browser::base_url(), start.fragment());
        let copied = if browser::copy(&text).await { "The link is copied. " } else { "" };
        let about = "It holds the whole lesson, so nothing needs a host.";
        let mut notes = vec![("", format!("{copied}{about}"))];
        if text.len() > LONGEST_LINK_FOR_CHAT {
            let warning = "It is too long for many chat programs. Send the Markdown file there.";
            notes.push(("note warn", warning.into()));
        }
        self.show(Sheet { title: Takeaway::Lesson.label(), notes, text, ..Sheet::default() })
    }

    async fn save_file(self) -> Option<()> {
        let link = format!("{}{}\n", browser::base_url(), self.fragment().await?);
        browser::download("playground.gisel", &link)
    }

    async fn embed_code(self) -> Option<()> {
        let base = browser::base_url().replace('&', "&amp;");
        let source = format!("{base}?embed{}", self.fragment().await?);
        let text = format!(
            r#"<iframe src="{source}" title="GISel Playground" width="100%" height="480" style="border: 1px solid #8884; border-radius: 8px" loading="lazy"></iframe>"#
        );
        let about =
            "Paste this into a page. It opens on the step and the view that are on show now.";
        self.store.actions().copy(text.clone());
        self.show(Sheet { text, ..Sheet::saying("Embed code", "", about) })
    }

    async fn export(self, kind: ExportKind) -> Option<()> {
        let title = Takeaway::Export(kind).label();
        let (setup, step) = self.store.peek(|it| (Setup::clone(&it.document().setup), it.step()));
        let link = format!("{}{}", browser::base_url(), self.fragment().await?);
        let export = self.workers.tools.export(setup, kind, step, link).await;
        self.show(match export.unwrap_or_else(|| Err(self.stopped())) {
            Ok(Export { text, notes, file }) => {
                let notes = notes.into_iter().map(|note| ("note warn", note)).collect();
                Sheet { title, notes, text, file: Some(file), ..Sheet::default() }
            }
            Err(reason) => Sheet::saying(title, "note bad", &reason),
        })
    }

    async fn reduce(self) -> Option<()> {
        let tell = |class, note: &str| self.show(Sheet::saying("Reduce", class, note));
        let step = self.workers.shown.read_untracked().step;
        let is_wrong = self.workers.verdicts.read_untracked().is_wrong(step);
        let row = self.store.peek(|it| it.run().row(step).cloned());
        let Some(row) = row.filter(|row| is_wrong || row.role != Role::Tidying) else {
            let advice = "Go to the step that matters first. Reduce keeps what that step needs.";
            return tell("note warn", advice);
        };
        let (goal, aim) = match is_wrong {
            true => (Goal::Wrong(row.name.clone()), format!("{} is still wrong", row.name)),
            false => (Goal::Fires(row.name.clone()), format!("{} still happens", row.name)),
        };
        let waiting = format!("Shrinking the function while {aim}… Close this to give up.");
        self.show(Sheet { is_working: true, ..Sheet::saying("Reduce", "", &waiting) });
        let setup = self.store.peek(|it| Setup {
            function: Some(it.run().function.clone()),
            ..Setup::clone(&it.document().setup)
        });
        let reduction = self.workers.tools.reduce(setup.clone(), goal).await;
        self.sheet.write().take_if(|sheet| sheet.is_working)?;
        let Reduction { input, before, after } = match reduction {
            Some(Ok(reduction)) => reduction,
            Some(Err(reason)) => return tell("note bad", &reason),
            None => return tell("note bad", &self.stopped()),
        };
        let sizes = match after < before {
            true => format!("Reduced from {} to {after}", counted(before, "instruction")),
            false => format!("None of the {} could be taken out", counted(before, "instruction")),
        };
        self.store.actions().change(|workspace| {
            workspace.open_case(Setup { input, ..setup }, Some(row.name));
            workspace.view_mut().panel = Panel::Input;
            workspace.say(format!("{sizes}, and {aim}. Back returns to the original."));
        });
        Some(())
    }

    async fn fragment(self) -> Option<String> {
        match self.workers.engine.write_link(self.store.peek(Workspace::shared)).await? {
            Ok(fragment) => Some(fragment),
            Err(reason) => {
                self.show(Sheet::saying("Share", "note bad", &reason));
                None
            }
        }
    }

    fn show(self, sheet: Sheet) -> Option<()> {
        self.sheet.set(Some(sheet));
        Some(())
    }

    fn stopped(self) -> String {
        Judgement::of_stopped_checker(&self.workers.tools.last_fault()).explanation
    }
}
