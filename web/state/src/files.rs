//! Tells what each file that the user opens is.

use gisel_messages::RunLine;

/// A file that was dropped on the page or chosen.
pub struct File {
    pub name: String,
    pub text: String,
    pub run_line: Option<RunLine>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Input,
    Rules,
    Link,
}

impl File {
    /// By its name, which mail and editors may have recased or ended with `.txt`, or else by its text.
    pub(crate) fn kind(&self) -> Kind {
        let name = self.name.to_ascii_lowercase();
        let first_line = self.text.trim_start().lines().next().unwrap_or_default();
        match name.trim_end_matches(".txt").rsplit('.').next() {
            Some("td" | "cpp" | "cc" | "h") => Kind::Rules,
            Some("gisel") => Kind::Link,
            Some("mir" | "ll") => Kind::Input,
            _ if first_line.contains("#v1/") && !first_line.trim().contains(' ') => Kind::Link,
            _ if self.text.contains("GICombineRule") => Kind::Rules,
            _ => Kind::Input,
        }
    }

    /// The fragment of the link that it holds, on one line.
    pub(crate) fn fragment(&self) -> String {
        let payload = self.text.rsplit('#').next().unwrap_or_default();
        std::iter::once("#").chain(payload.split_whitespace()).collect()
    }
}

/// Other Markdown, such as a bug report, is an input with prose around it.
pub fn is_lesson_file(name: &str, text: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_own_block = |line: &str| matches!(line.trim_end(), "```set" | "```task");
    name.trim_end_matches(".txt").ends_with(".md") && text.lines().any(is_own_block)
}

/// The part of a text that is worth asking the engine for a RUN line, if any is.
pub fn head_with_run_line(text: &str) -> Option<&str> {
    // lit reads them anywhere, but tests have them at the top.
    const HEAD: usize = 1 << 16;
    Some(&text[..text.floor_char_boundary(HEAD)]).filter(|head| head.contains("RUN:"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_however_it_was_saved() {
        for (name, text, kind) in [
            ("R.TD", "", Kind::Rules),
            ("r.td.txt", "", Kind::Rules),
            ("rules", "def a : GICombineRule<>;", Kind::Rules),
            ("Helper.cpp", "", Kind::Rules),
            ("P.GISEL", "", Kind::Link),
            ("p (1).txt", "https://example.org/#v1/AAAA\n", Kind::Link),
            ("a.MIR", "# tests GICombineRule", Kind::Input),
            ("notes.txt", "# from https://example.org/#v1/AAAA\nname: f", Kind::Input),
        ] {
            let file = File { name: name.into(), text: text.into(), run_line: None };
            assert_eq!(file.kind(), kind, "{name}");
        }
    }
}
