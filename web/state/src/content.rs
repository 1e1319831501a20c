//! The examples and lessons, which `web/lessons/chapter.js` reads from Markdown.

use std::sync::{Mutex, OnceLock, PoisonError};

use gisel_messages::{Args, Pick, Setup};
use serde::{Deserialize, Serialize};

use crate::view::View;

#[derive(Default)]
pub struct Content {
    pub examples: Vec<Chapter>,
    /// The site's lessons, which are downloaded when one is first wanted.
    course: OnceLock<Vec<Chapter>>,
    /// The authors' lessons that this tab has unpacked.
    own: Mutex<Vec<&'static Chapter>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chapter {
    /// Its part of an address. That of an author's lesson is its whole text, packed.
    pub name: String,
    pub title: String,
    pub summary: String,
    pub about: About,
    pub pages: Vec<Page>,
    /// Those that show in its text, without running it.
    pub mistakes: Vec<Mistake>,
}

/// A lesson's place in the course. `docs/lessons.md` describes the fields.
#[derive(Default, Deserialize)]
pub struct About {
    pub part: Option<String>,
    pub minutes: Option<String>,
    pub path: Option<String>,
    pub read: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Mistake {
    pub line: u32,
    pub message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Page {
    pub title: String,
    /// Of its heading in the Markdown.
    pub line: u32,
    /// Like the hint, it has only the markup that `web/lessons/prose.js` makes.
    pub html: String,
    pub hint: String,
    pub scene: Scene,
    /// Conditions, each a kind and its argument.
    pub task: Vec<(String, String)>,
    pub solution: Scene,
}

/// What to load and show. `docs/lessons.md` describes the fields.
#[derive(Default, PartialEq, Deserialize)]
pub struct Scene {
    pub input: Option<String>,
    pub rules: Option<String>,
    pub flags: Option<String>,
    pub step: Option<String>,
    pub half: Option<String>,
    pub view: Option<String>,
    pub tab: Option<String>,
    pub opcode: Option<String>,
    pub line: Option<String>,
    pub pass: Option<String>,
    pub versus: Option<String>,
    pub follow: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shelf {
    Example,
    Lesson,
    /// A lesson that came in a file or a link.
    Own,
}

/// One page of the content. It is stored, so it goes by the chapter's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    pub shelf: Shelf,
    pub chapter: String,
    /// From 0.
    pub page: usize,
}

impl Scene {
    /// Its texts and flags over those of `base`, and the view that it names.
    pub(crate) fn over(&self, base: &Setup) -> (Setup, View) {
        let setup = Setup {
            input: self.input.as_ref().unwrap_or(&base.input).clone(),
            rules: self.rules.as_ref().unwrap_or(&base.rules).clone(),
            args: self.flags.as_deref().map_or_else(|| base.args.clone(), Args::from_line),
            function: None,
        };
        let mut view = View { cursor_at: self.line.clone(), ..View::default() };
        let settings = [
            ("half", &self.half),
            ("view", &self.view),
            ("tab", &self.tab),
            ("opcode", &self.opcode),
            ("pass", &self.pass),
            ("versus", &self.versus),
        ];
        for (name, value) in settings {
            value.as_ref().inspect(|value| view.set(name, value));
        }
        let line_with = |text: &str| (1..).zip(setup.input.lines()).find(|it| it.1.contains(text));
        view.picked = self.follow.as_deref().and_then(line_with).map(|it| Pick::SourceLine(it.0));
        match self.step.as_deref().map(|step| (step, step.parse())) {
            Some(("last", _)) => view.step = usize::MAX,
            Some((_, Ok(number))) => view.step = number,
            Some((name, Err(_))) => view.sought = Some(name.into()),
            None => {}
        }
        (setup, view)
    }
}

impl Bookmark {
    /// Reads such as `#lesson/flags/2`, less any punctuation that a sentence has left after it.
    pub fn from_fragment(fragment: &str) -> Option<Self> {
        let is_in_address = |it: char| it.is_ascii_alphanumeric() || matches!(it, '/' | '-' | '_');
        let address = fragment.strip_prefix('#')?.split(|it| !is_in_address(it)).next()?;
        let mut parts = address.trim_end_matches('_').split('/').filter(|part| !part.is_empty());
        let shelf = match parts.next()? {
            "example" => Shelf::Example,
            "lesson" => Shelf::Lesson,
            "own" => Shelf::Own,
            _ => return None,
        };
        let chapter = parts.next()?.into();
        let page = parts.next().unwrap_or("1").parse::<usize>().ok()?.checked_sub(1)?;
        Some(Self { shelf, chapter, page })
    }

    pub fn fragment(&self) -> String {
        let shelf = match self.shelf {
            Shelf::Example => "example",
            Shelf::Lesson => "lesson",
            Shelf::Own => "own",
        };
        format!("#{shelf}/{}/{}", self.chapter, self.page + 1)
    }

    pub fn is_lesson(&self) -> bool {
        self.shelf != Shelf::Example
    }
}

impl Page {
    /// Whether it shows a step, and sends its reader to no tab and no line of the editor.
    pub fn is_about_step(&self) -> bool {
        self.task.is_empty() && self.scene.tab.is_none() && self.scene.line.is_none()
    }

    pub fn has_solution(&self) -> bool {
        self.solution != Scene::default()
    }
}

impl Chapter {
    pub fn bookmark(&self, shelf: Shelf, page: usize) -> Bookmark {
        Bookmark { shelf, chapter: self.name.clone(), page }
    }

    pub fn is_in_hour(&self) -> bool {
        self.about.path.is_some()
    }
}

impl Content {
    pub fn new(examples: Vec<Chapter>) -> Self {
        Self { examples, ..Self::default() }
    }

    /// `None` until it has been downloaded.
    pub fn course(&self) -> Option<&[Chapter]> {
        self.course.get().map(Vec::as_slice)
    }

    pub(crate) fn keep_course(&self, lessons: Vec<Chapter>) {
        self.course.get_or_init(|| lessons);
    }

    fn chapters(&self, shelf: Shelf) -> Vec<&Chapter> {
        match shelf {
            Shelf::Example => self.examples.iter().collect(),
            Shelf::Lesson => self.course().unwrap_or_default().iter().collect(),
            Shelf::Own => self.own.lock().unwrap_or_else(PoisonError::into_inner).clone(),
        }
    }

    pub fn chapter(&self, at: &Bookmark) -> Option<&Chapter> {
        self.chapters(at.shelf).into_iter().find(|chapter| chapter.name == at.chapter)
    }

    pub fn page(&self, at: &Bookmark) -> Option<&Page> {
        self.chapter(at)?.pages.get(at.page)
    }

    /// The next page, or else the first of the next chapter.
    pub fn after(&self, at: &Bookmark) -> Option<Bookmark> {
        let next = Bookmark { page: at.page + 1, ..at.clone() };
        match self.page(&next) {
            Some(_) => Some(next),
            None => Some(self.chapters_after(at).first()?.bookmark(at.shelf, 0)),
        }
    }

    /// The page before, or else the last of the chapter before.
    pub fn before(&self, at: &Bookmark) -> Option<Bookmark> {
        if let Some(page) = at.page.checked_sub(1) {
            return Some(Bookmark { page, ..at.clone() });
        }
        let chapters = self.chapters(at.shelf).into_iter().filter(|_| at.shelf != Shelf::Own);
        let previous = chapters.take_while(|it| it.name != at.chapter).last()?;
        Some(previous.bookmark(at.shelf, previous.pages.len().checked_sub(1)?))
    }

    /// Where the one-hour path goes from the end of a lesson, if that is not simply the next one.
    pub fn shortcut(&self, at: &Bookmark) -> Option<Bookmark> {
        let next = self.after(at).filter(|next| next.chapter != at.chapter)?;
        let on_path = self.chapters_after(at).into_iter().find(|it| it.is_in_hour())?;
        let leaves_path = self.chapter(at)?.is_in_hour() && on_path.name != next.chapter;
        leaves_path.then(|| on_path.bookmark(at.shelf, 0))
    }

    /// An author's lesson stands alone.
    fn chapters_after(&self, at: &Bookmark) -> Vec<&Chapter> {
        let chapters = self.chapters(at.shelf).into_iter().filter(|_| at.shelf != Shelf::Own);
        chapters.skip_while(|it| it.name != at.chapter).skip(1).collect()
    }

    /// Whether this is in a lesson that has yet to be downloaded or unpacked.
    pub(crate) fn awaits(&self, at: &Bookmark) -> bool {
        match at.shelf {
            Shelf::Example => false,
            Shelf::Lesson => self.course().is_none(),
            Shelf::Own => self.chapter(at).is_none(),
        }
    }

    /// Keeps an author's lesson for as long as the tab lives, like the site's own.
    pub(crate) fn adopt(&self, lesson: Chapter) {
        let mut own = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        own.push(Box::leak(Box::new(lesson)));
    }

    /// A lesson goes on whatever is typed. An example's note needs a third of its lines to be left.
    pub(crate) fn is_still_about(&self, at: &Bookmark, input: &str) -> bool {
        let own = self.page(at).and_then(|page| page.scene.input.as_deref()).unwrap_or_default();
        let lines = own.lines().map(str::trim).filter(|line| !line.is_empty());
        let left = lines.clone().filter(|line| input.contains(line));
        at.is_lesson() || 3 * left.count() >= lines.count()
    }

    /// What a first visit shows.
    pub(crate) fn welcome(&self) -> Option<Bookmark> {
        Some(self.examples.first()?.bookmark(Shelf::Example, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_may_end_a_sentence() {
        for end in ["", ".", ")", "%3E", "%22,", "!", "?", "/", "_"] {
            let read = Bookmark::from_fragment(&format!("#lesson/reading-mir/2{end}"));
            assert_eq!(read.unwrap().fragment(), "#lesson/reading-mir/2");
        }
        assert_eq!(Bookmark::from_fragment("#example/ir.").unwrap().fragment(), "#example/ir/1");
        assert_eq!(Bookmark::from_fragment("#v1/lesson"), None);
    }
}
