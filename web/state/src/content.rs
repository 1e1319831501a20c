//! The examples and lessons, which `scripts/content.js` reads from the Markdown in `public/`.

use gisel_messages::{Args, Pick, Setup};
use serde::{Deserialize, Serialize};

use crate::view::View;

#[derive(Default, Deserialize)]
pub struct Content {
    pub examples: Vec<Chapter>,
    pub lessons: Vec<Chapter>,
}

#[derive(Deserialize)]
pub struct Chapter {
    pub name: String,
    pub title: String,
    pub pages: Vec<Page>,
}

#[derive(Default, Deserialize)]
pub struct Page {
    pub title: String,
    /// Made from the site's own files, and never from a visitor's text.
    pub html: String,
    pub scene: Scene,
    /// Conditions, each a kind and its argument.
    pub task: Vec<(String, String)>,
    pub solution: Scene,
}

/// What to load and show. `docs/lessons.md` describes the fields.
#[derive(Default, Deserialize)]
pub struct Scene {
    pub input: Option<String>,
    pub rules: Option<String>,
    pub flags: Option<String>,
    pub step: Option<String>,
    pub half: Option<String>,
    pub view: Option<String>,
    pub tab: Option<String>,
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
        let settings = [&self.half, &self.view, &self.tab, &self.pass, &self.versus];
        for (name, value) in ["half", "view", "tab", "pass", "versus"].into_iter().zip(settings) {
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
        let is_in_address = |it: char| it.is_ascii_alphanumeric() || matches!(it, '/' | '-');
        let address = fragment.strip_prefix('#')?.split(|it| !is_in_address(it)).next()?;
        let mut parts = address.split('/').filter(|part| !part.is_empty());
        let shelf = match parts.next()? {
            "example" => Shelf::Example,
            "lesson" => Shelf::Lesson,
            _ => return None,
        };
        let chapter = parts.next()?.into();
        let page = parts.next().unwrap_or("1").parse::<usize>().ok()?.checked_sub(1)?;
        Some(Self { shelf, chapter, page })
    }

    pub fn fragment(&self) -> String {
        let shelf = if self.is_lesson() { "lesson" } else { "example" };
        format!("#{shelf}/{}/{}", self.chapter, self.page + 1)
    }

    pub fn is_lesson(&self) -> bool {
        self.shelf == Shelf::Lesson
    }

    pub fn previous(&self) -> Option<Self> {
        Some(Self { page: self.page.checked_sub(1)?, ..self.clone() })
    }
}

impl Chapter {
    pub fn bookmark(&self, shelf: Shelf, page: usize) -> Bookmark {
        Bookmark { shelf, chapter: self.name.clone(), page }
    }
}

impl Content {
    pub fn chapters(&self, shelf: Shelf) -> &[Chapter] {
        match shelf {
            Shelf::Example => &self.examples,
            Shelf::Lesson => &self.lessons,
        }
    }

    pub fn chapter(&self, at: &Bookmark) -> Option<&Chapter> {
        self.chapters(at.shelf).iter().find(|chapter| chapter.name == at.chapter)
    }

    pub fn page(&self, at: &Bookmark) -> Option<&Page> {
        self.chapter(at)?.pages.get(at.page)
    }

    /// The next page, or else the first of the next chapter.
    pub fn after(&self, at: &Bookmark) -> Option<Bookmark> {
        let mut chapters = self.chapters(at.shelf).iter().skip_while(|it| it.name != at.chapter);
        let own = chapters.next()?;
        match at.page + 1 < own.pages.len() {
            true => Some(own.bookmark(at.shelf, at.page + 1)),
            false => Some(chapters.next()?.bookmark(at.shelf, 0)),
        }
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
        for end in ["", ".", ")", "%3E", "%22,", "!", "?", "/"] {
            let read = Bookmark::from_fragment(&format!("#lesson/reading-mir/2{end}"));
            assert_eq!(read.unwrap().fragment(), "#lesson/reading-mir/2");
        }
        assert_eq!(Bookmark::from_fragment("#example/ir.").unwrap().fragment(), "#example/ir/1");
        assert_eq!(Bookmark::from_fragment("#v1/lesson"), None);
    }
}
