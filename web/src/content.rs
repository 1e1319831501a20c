//! The examples and lessons, which `scripts/content.js` reads from the Markdown in `public/`.

use serde::Deserialize;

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

#[derive(Clone, Deserialize)]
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
#[derive(Clone, Default, Deserialize)]
pub struct Scene {
    pub input: Option<String>,
    pub rules: Option<String>,
    pub flags: Option<String>,
    pub step: Option<String>,
    pub half: Option<String>,
    pub view: Option<String>,
    pub tab: Option<String>,
    pub line: Option<String>,
}

/// One page of the content.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Bookmark {
    pub is_lesson: bool,
    pub chapter: usize,
    pub page: usize,
}

impl Content {
    pub fn chapters(&self, is_lesson: bool) -> &[Chapter] {
        if is_lesson { &self.lessons } else { &self.examples }
    }

    pub fn chapter(&self, at: Bookmark) -> Option<&Chapter> {
        self.chapters(at.is_lesson).get(at.chapter)
    }

    pub fn page(&self, at: Bookmark) -> Option<&Page> {
        self.chapter(at)?.pages.get(at.page)
    }

    /// Such as `#lesson/flags/2`.
    pub fn fragment(&self, at: Bookmark) -> String {
        let kind = if at.is_lesson { "lesson" } else { "example" };
        let name = self.chapter(at).map_or("", |chapter| &chapter.name);
        format!("#{kind}/{name}/{}", at.page + 1)
    }

    pub fn find(&self, fragment: &str) -> Option<Bookmark> {
        let mut parts = fragment.split('/');
        let is_lesson =
            ["#example", "#lesson"].iter().position(|&kind| fragment.starts_with(kind))? == 1;
        let name = parts.nth(1)?;
        let chapter = self.chapters(is_lesson).iter().position(|chapter| chapter.name == name)?;
        let page = parts.next().unwrap_or("1").parse::<usize>().ok()?.checked_sub(1)?;
        Some(Bookmark { is_lesson, chapter, page }).filter(|&at| self.page(at).is_some())
    }
}
