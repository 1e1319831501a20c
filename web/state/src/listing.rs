//! The rows of the Drafts menu, made so that one can be told from the next.

use gisel_messages::Setup;

use crate::content::Shelf;
use crate::drafts::Drafts;
use crate::snapshot::Snapshot;
use crate::words::counted;

const LONGEST_TEXT: usize = 60;
/// Looking for a line that tells two drafts apart costs the square of this.
const MOST_LINES_COMPARED: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct DraftRow {
    pub key: String,
    /// The function's name, or else the first line.
    pub title: String,
    /// Its size, and whether it has rules or belongs to a lesson.
    pub about: String,
    /// A line that the nearest draft with the same title lacks.
    pub difference: Option<String>,
    /// Milliseconds since 1970.
    pub saved: f64,
    pub is_on_show: bool,
    pub is_deleted: bool,
}

pub fn rows(drafts: &Drafts, on_show: Option<&str>) -> Vec<DraftRow> {
    let all = drafts.all();
    let titles: Vec<String> = all.iter().map(|(_, snapshot)| title(&snapshot.setup)).collect();
    let row = |(index, (key, snapshot)): (usize, &(String, Snapshot))| {
        let mut others = (index + 1..all.len()).chain((0..index).rev());
        let namesake = others.find(|&other| titles[other] == titles[index]);
        DraftRow {
            key: key.clone(),
            title: titles[index].clone(),
            about: about(snapshot, drafts.is_unsaved(key)),
            difference: namesake.and_then(|it| difference(&snapshot.setup, &all[it].1.setup)),
            saved: snapshot.saved,
            is_on_show: on_show == Some(key),
            is_deleted: snapshot.deleted,
        }
    };
    all.iter().enumerate().map(row).collect()
}

fn title(setup: &Setup) -> String {
    let mut names = lines(&setup.input).filter_map(function_name);
    let picked = names.clone().find(|&name| setup.function.as_deref() == Some(name));
    let first_line = || lines(&setup.input).chain(lines(&setup.rules)).next();
    shortened(picked.or(names.next()).or_else(first_line).unwrap_or("Empty"))
}

fn function_name(line: &str) -> Option<&str> {
    let in_ir = || line.strip_prefix("define ")?.split_once('@')?.1.split('(').next();
    line.strip_prefix("name:").or_else(in_ir).map(str::trim)
}

fn about(snapshot: &Snapshot, is_unsaved: bool) -> String {
    let Setup { input, rules, .. } = &snapshot.setup;
    let parts = [
        Some(counted(lines(input).count(), "line")),
        lines(rules).next().map(|_| "with rules".into()),
        snapshot.guide.as_ref().map(|guide| match guide.shelf {
            Shelf::Own => "an author's lesson".into(),
            _ => format!("lesson {}", guide.chapter),
        }),
        is_unsaved.then(|| "not saved".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn difference(own: &Setup, other: &Setup) -> Option<String> {
    let line_only_in = |own, other| {
        let head = |text| lines(text).take(MOST_LINES_COMPARED);
        head(own).find(|line| head(other).all(|other| other != *line))
    };
    let option = || own.args.0.iter().find(|word| !other.args.0.contains(word));
    let line = line_only_in(&own.input, &other.input).or(line_only_in(&own.rules, &other.rules));
    line.or(option().map(String::as_str)).map(shortened)
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn shortened(text: &str) -> String {
    text.chars().take(LONGEST_TEXT).collect()
}
