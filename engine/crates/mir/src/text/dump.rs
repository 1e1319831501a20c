//! The functions in the output of `llc -print-after` and `-print-before`.

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Envelope;
use super::documents::{Document, Header, Split};
use super::parse::BodyParser;
use super::scan::lines_of;
use crate::diag::{Diagnostic, Span};
use crate::mir::StackObject;

const START: &str = "# Machine code for function ";
const END: &str = "# End machine code";

/// One of the times that a log prints each of its functions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Dump {
    /// Counts from 1.
    pub number: usize,
    /// Such as "After Legalizer (legalizer)".
    pub title: String,
    /// Whether it is read when none is chosen.
    pub is_default: bool,
}

/// Where one dump of one function is.
struct Printed<'t> {
    name: &'t str,
    title: &'t str,
    first_line: Span,
    body: Range<usize>,
    is_whole: bool,
}

/// Whether the text holds dumps, and no `.mir` file that merely mentions one.
pub fn is_log(text: &str) -> bool {
    let has = |needle: &str| memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    let is_file = || (text.starts_with("---") || has("\n---")) && has("\nbody:");
    let starts_dump = |line: &str| line.contains(START) && !line.contains("CHECK");
    !is_file() && has(START) && text.lines().any(starts_dump)
}

/// The dumps of the function that a log prints most often. Empty if the text is no log.
pub fn dumps(text: &str) -> Vec<Dump> {
    let functions = if is_log(text) { by_function(text) } else { Vec::new() };
    let Some(most) = functions.iter().rev().max_by_key(|it| it.len()) else { return Vec::new() };
    let default = default_among(text, most);
    let dump = |(index, printed): (usize, &Printed)| Dump {
        number: index + 1,
        title: printed.title.into(),
        is_default: index == default,
    };
    most.iter().enumerate().map(dump).collect()
}

/// Takes one dump of each function: the one of this number, or else the default.
pub fn split(text: &str, number: Option<usize>) -> Split {
    let (mut split, mut has_told) = (Split::default(), false);
    for all in by_function(text) {
        let (name, count) = (all[0].name, all.len());
        let index = number.map_or_else(|| default_among(text, &all), |it| it.wrapping_sub(1));
        let Some(Printed { title, first_line, body, is_whole, .. }) = all.get(index) else {
            let message =
                format!("{name} has no dump {}, only 1 to {count}", index.wrapping_add(1));
            split.problems.push(Diagnostic::error(message).at(all[count - 1].first_line));
            continue;
        };
        if count > 1 && number.is_none() && !std::mem::replace(&mut has_told, true) {
            let message =
                format!("this is dump {} of {count}, and the one read: {title}", index + 1);
            let help = "'gisel dumps' lists them, and --dump=N chooses another";
            split.problems.push(Diagnostic::note(message).with_help(help).at(*first_line));
        }
        if text[body.clone()].starts_with(|first: char| first.is_ascii_digit()) {
            let error = Diagnostic::error("gisel does not implement dumps with slot indexes");
            split.problems.push(error.with_help("choose an earlier one").at(*first_line));
        }
        if !is_whole {
            let message = format!("this dump has no '{END}', so it may be cut short");
            split.problems.push(Diagnostic::warning(message).at(*first_line));
        }
        split.documents.push(Document {
            name: name.into(),
            title: Some(*first_line),
            header: Header::Dump(first_line.range().start..body.start),
            body: body.clone(),
        });
    }
    split
}

/// The first with generic instructions, or failing that with any.
fn default_among(text: &str, all: &[Printed]) -> usize {
    let is_generic =
        |it: &Printed| [" G_", ":_("].iter().any(|of| text[it.body.clone()].contains(of));
    let with_blocks = || all.iter().position(|it| !it.body.is_empty());
    all.iter().position(is_generic).or_else(with_blocks).unwrap_or(0)
}

/// In the order of their first dumps.
fn by_function(text: &str) -> Vec<Vec<Printed<'_>>> {
    let mut starts: Vec<usize> = memmem::find_iter(text.as_bytes(), START).collect();
    starts.push(text.len());
    let (mut functions, mut places) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for pair in starts.windows(2) {
        let printed = Printed::read(text, pair[0]..pair[1]);
        let place = *places.entry(printed.name).or_insert(functions.len());
        functions.resize_with(places.len(), Vec::new);
        functions[place].push(printed);
    }
    functions
}

impl<'t> Printed<'t> {
    fn read(text: &'t str, Range { start, end }: Range<usize>) -> Self {
        let line = text[start..end].lines().next().unwrap_or_default();
        let (name, properties) = line[START.len()..].rsplit_once(':').unwrap_or_default();
        let length = text[start..end].find(END);
        let end = length.map_or(end, |length| start + length);
        let first_block = lines_of(text, start..end).find(|(_, line)| is_label(line));
        let above = text[..start].strip_suffix('\n').and_then(|it| it.rsplit('\n').next());
        Self {
            name,
            title: above.and_then(banner).unwrap_or(properties.trim()),
            first_line: Span::new(start, start + line.len()),
            body: first_block.map_or(end, |(offset, _)| offset)..end,
            is_whole: length.is_some(),
        }
    }
}

/// After register allocation has begun, a line starts with its slot: `0B  bb.0:`.
fn is_label(line: &str) -> bool {
    line.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'B')
        .trim_start()
        .starts_with("bb.")
}

/// The words of `# *** IR Dump After Legalizer (legalizer) ***:`, or of the verifier's `# After …`.
fn banner(line: &str) -> Option<&str> {
    let words = line.trim_matches(['#', '*', ':', ' ']);
    let words = words.strip_prefix("IR Dump ").unwrap_or(words);
    (words.starts_with("After ") || words.starts_with("Before ")).then_some(words)
}

pub fn read_header(header: &str, parser: &mut BodyParser) -> Envelope {
    let listed = header.lines().next().and_then(|title| title.rsplit_once(':')).unwrap_or_default();
    let has = |property| listed.1.split(',').any(|word| word.trim() == property);
    let properties = &mut parser.function.properties;
    properties.legalized = has("Legalized");
    properties.reg_bank_selected = has("RegBankSelected");
    properties.selected = has("Selected");
    properties.failed_isel = has("FailedISel");
    properties.tracks_liveness = has("TracksLiveness");

    // Such as `fi#-1: size=8, align=16, fixed, at location [SP+8]`.
    let objects =
        header.lines().filter_map(|line| line.trim().strip_prefix("fi#")?.split_once(':'));
    let (fixed, others): (Vec<_>, Vec<_>) = objects.partition(|(index, _)| index.starts_with('-'));
    let numbered = fixed.iter().enumerate().rev().chain(others.iter().enumerate());
    for (id, (index, fields)) in numbered {
        let field = |key: &str| {
            let value = fields.split_once(key)?.1.split([',', ']']).next()?;
            value.parse::<i64>().ok()
        };
        let object = StackObject {
            size: field("size=").map(i64::unsigned_abs),
            align: field("align=").map_or(1, i64::unsigned_abs),
            offset: field("[SP").unwrap_or(0),
            ..StackObject::default()
        };
        parser.declare_stack_object(id as u32, object, index.starts_with('-'));
    }
    Envelope::default()
}
