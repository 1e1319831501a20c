//! The functions in the output of `llc -print-after` and `-print-before`.

use rustc_hash::FxHashSet;

use super::Envelope;
use super::cursor::lines_of;
use super::file::{Document, Header};
use super::parse::BodyParser;
use crate::diag::{Diagnostic, Span};
use crate::mir::StackObject;

const START: &str = "# Machine code for function ";
const END: &str = "# End machine code";

/// Where one function is dumped several times, the first dump is read.
pub fn split(text: &str, notes: &mut Vec<Diagnostic>) -> Vec<Document> {
    let mut starts: Vec<usize> = text.match_indices(START).map(|(start, _)| start).collect();
    starts.push(text.len());
    let (mut documents, mut seen) = (Vec::new(), FxHashSet::default());
    for pair in starts.windows(2) {
        let (start, dump) = (pair[0], &text[pair[0]..pair[1]]);
        let title = dump.lines().next().unwrap_or_default();
        let name = title[START.len()..].rsplit_once(':').map_or("", |(name, _)| name);
        let end = start + dump.find(END).unwrap_or(dump.len());
        let first_block =
            lines_of(text, start..end).find(|(_, line)| line.trim().starts_with("bb."));
        let body = first_block.map_or(end, |(offset, _)| offset);
        if seen.insert(name) {
            let header = Header::Dump(start..body);
            documents.push(Document { name: name.into(), header, body: body..end });
        } else if notes.is_empty() {
            let note = Diagnostic::note(format!("{name} is dumped again here; the first is used"));
            notes.push(note.at(Span::new(start, start + title.len())));
        }
    }
    documents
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
