//! The YAML fields around a function's body.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::cursor::Parsed;
use super::fields;
use super::parse::{BodyParser, constraint};
use super::scan::lines_of;
use super::yaml::Node;
use crate::diag::{Diagnostic, Span};
use crate::mir::{Name, PooledConstant, Reg, StackObject};

/// What a file says of a function that no pass looks at, kept to be printed again.
#[derive(Clone, Debug, Default)]
pub struct Envelope {
    /// Whole fields, as written.
    pub carried: String,
    pub frame_info: Option<FrameInfo>,
    /// If the input listed its registers: those with more than a class, and the rest as written.
    pub registers: Option<Vec<(Reg, String)>>,
}

/// The one carried field that passes can make untrue.
#[derive(Clone, Debug, Default)]
pub struct FrameInfo {
    /// Where in [`Envelope::carried`] it stood.
    pub offset: usize,
    /// Each key, with its value on one line.
    pub fields: Vec<(Name, Name)>,
}

/// The fields that may come after a body.
pub const KEYS: [&str; 16] = [
    "name",
    "body",
    "alignment",
    "legalized",
    "regBankSelected",
    "selected",
    "failedISel",
    "tracksRegLiveness",
    "registers",
    "liveins",
    "frameInfo",
    "fixedStack",
    "stack",
    "constants",
    "jumpTable",
    "machineFunctionInfo",
];

pub fn read(text: &str, fields: &[Range<usize>], parser: &mut BodyParser) -> Envelope {
    let mut envelope = Envelope::default();
    for field in fields {
        let read = read_field(text, field.clone(), parser, &mut envelope);
        if let Err(error) = read.and_then(|()| fields::check(text, field.clone())) {
            parser.report(*error);
        }
    }
    envelope.renumber(parser);
    envelope
}

impl Envelope {
    /// Blocks and stack objects are numbered in order of appearance, so carried text must follow.
    fn renumber(&mut self, parser: &BodyParser) {
        let offset = self.frame_info.as_ref().map_or(0, |info| info.offset);
        let (before, after) = self.carried.split_at(offset);
        let (before, after) = (renumbered(before, parser), renumbered(after, parser));
        if let Some(info) = &mut self.frame_info {
            info.offset = before.len();
            for (_, value) in info.fields.iter_mut().filter(|(_, value)| value.contains('%')) {
                *value = renumbered(value, parser).into();
            }
        }
        self.carried = before + &after;
    }
}

fn read_field(
    text: &str,
    field: Range<usize>,
    parser: &mut BodyParser,
    envelope: &mut Envelope,
) -> Parsed<()> {
    let (key, value) = text[field.clone()].split_once(':').unwrap_or_default();
    let span = Span::new(field.start, field.start + key.len());
    let is_true = || {
        let error = || Diagnostic::error(format!("{key} must be true or false")).at(span);
        fields::flag(fields::plain_value(value)).ok_or_else(|| Box::new(error()))
    };
    let properties = &mut parser.function.properties;
    match key {
        "legalized" => properties.legalized = is_true()?,
        "regBankSelected" => properties.reg_bank_selected = is_true()?,
        "selected" => properties.selected = is_true()?,
        "failedISel" => properties.failed_isel = is_true()?,
        "tracksRegLiveness" => properties.tracks_liveness = is_true()?,
        // llc works these out, and refuses a file where a pass has made them false.
        "noPhis" | "noVRegs" => {}
        "registers" => envelope.registers = Some(read_registers(text, field, span, parser)?),
        "stack" | "fixedStack" | "constants" if value.trim() == "[]" => {}
        "stack" | "fixedStack" => {
            for item in Node::read(text, field)?.items() {
                let id = number(item, "id", span)?.unwrap_or(0);
                parser.declare_stack_object(id, stack_object(item, span)?, key == "fixedStack");
            }
        }
        "constants" => {
            for item in Node::read(text, field)?.items() {
                let id = number(item, "id", span)?.unwrap_or(0);
                parser.declare_constant(id, pooled_constant(item, span)?);
            }
        }
        "jumpTable" => read_jump_tables(&Node::read(text, field)?, span, parser)?,
        // What is no map is carried as it is, with a warning.
        "frameInfo" if let Some(fields) = frame_fields(text, field.clone()) => {
            envelope.frame_info = Some(FrameInfo { offset: envelope.carried.len(), fields });
        }
        _ => {
            let lines = lines_of(text, field).map(|(_, line)| line);
            for line in lines.filter(|line| !line.starts_with('#') && !line.trim().is_empty()) {
                envelope.carried.extend([line, "\n"]);
            }
        }
    }
    Ok(())
}

fn frame_fields(text: &str, field: Range<usize>) -> Option<Vec<(Name, Name)>> {
    // What llc prints is not worth starting the YAML parser for.
    let as_printed = |(_, line): (usize, &str)| {
        let (key, value) = line.strip_prefix("  ")?.split_once(':')?;
        let value = value.strip_prefix(' ')?.trim_ascii_start();
        let is_word = |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric());
        let is_plain = is_word(key) && (is_word(value) || matches!(value, "''" | "[]"));
        is_plain.then(|| (key.into(), value.into()))
    };
    let lines = text[field.clone()].trim_end().strip_prefix("frameInfo:\n");
    lines.and_then(|it| lines_of(it, 0..it.len()).map(as_printed).collect()).or_else(|| {
        let node = Node::read(text, field).ok()?;
        let as_text = |(key, value): &(_, Node)| (Name::new(key), value.to_flow().into());
        let is_map = matches!(node, Node::Map(_)) || node.is_absent();
        is_map.then(|| node.entries().iter().map(as_text).collect())
    })
}

fn read_registers(
    text: &str,
    field: Range<usize>,
    span: Span,
    parser: &mut BodyParser,
) -> Parsed<Vec<(Reg, String)>> {
    // llc lists every register, and before selection most of these lines say nothing.
    const BLANK: &str = "class: _, preferred-register: '', flags: [  ] }";
    let lines = lines_of(text, field.clone()).map(|(_, line)| line);
    let mut telling = String::new();
    lines.filter(|line| !line.ends_with(BLANK)).for_each(|line| telling.extend([line, "\n"]));
    if telling.trim_ascii_end() == "registers:" {
        return Ok(Vec::new());
    }
    // Reading the field as it stands gives an error its true place.
    let list = Node::read(&telling, 0..telling.len()).or_else(|_| Node::read(text, field))?;
    if let Err(warning) = fields::check_node("registers", &list) {
        parser.report(warning.at(span));
    }
    let (mut hinted, mut seen) = (Vec::new(), FxHashSet::default());
    for item in list.items() {
        let Some(id) = number(item, "id", span)? else {
            return Err(Diagnostic::warning("an entry here has no id").at(span).into());
        };
        if !seen.insert(id) {
            parser.report(Diagnostic::warning(format!("%{id} is listed twice")).at(span));
        }
        let reg = parser.declare_register(id, constraint(item.get("class").unwrap_or("_"), span)?);
        let mut more = String::new();
        for (key, value) in item.entries() {
            let is_empty = value.text().is_empty() && value.items().is_empty();
            if !is_empty && key != "id" && key != "class" {
                _ = write!(more, ", {key}: {}", value.to_flow());
            }
        }
        hinted.extend((!more.is_empty()).then_some((reg, more)));
    }
    Ok(hinted)
}

fn pooled_constant(item: &Node, span: Span) -> Parsed<PooledConstant> {
    Ok(PooledConstant {
        value: item.get("value").unwrap_or_default().into(),
        align: number(item, "alignment", span)?,
        is_target_specific: item.get("isTargetSpecific") == Some("true"),
    })
}

fn read_jump_tables(field: &Node, span: Span, parser: &mut BodyParser) -> Parsed<()> {
    parser.function.data.jump_table_kind = field.get("kind").map(Name::from);
    for table in field.list("entries") {
        let block = |entry: &Node| {
            let message = || format!("a jump table names {}, which is no block", entry.text());
            parser.block_named(entry.text()).ok_or_else(|| Diagnostic::error(message()).at(span))
        };
        let blocks = table.list("blocks").iter().map(block).collect::<Result<_, _>>()?;
        parser.declare_jump_table(number(table, "id", span)?.unwrap_or(0), blocks);
    }
    Ok(())
}

fn stack_object(item: &Node, span: Span) -> Parsed<StackObject> {
    let is_variable = item.get("type") == Some("variable-sized");
    let interpreted = ["id", "name", "size", "alignment", "offset"];
    let carried = item.entries().iter().filter(|(key, _)| !interpreted.contains(&&**key));
    Ok(StackObject {
        name: item.get("name").unwrap_or_default().into(),
        size: Some(number(item, "size", span)?.unwrap_or(0)).filter(|_| !is_variable),
        align: number(item, "alignment", span)?.unwrap_or(1).max(1),
        offset: number(item, "offset", span)?.unwrap_or(0),
        carried: carried.map(|(key, value)| (Name::new(key), value.to_flow().into())).collect(),
    })
}

fn number<T: std::str::FromStr>(item: &Node, key: &str, span: Span) -> Parsed<Option<T>> {
    let error = |text| Diagnostic::error(format!("the {key} '{text}' is not a number")).at(span);
    item.get(key).map(|text| text.parse().map_err(|_| error(text).into())).transpose()
}

fn renumbered(carried: &str, parser: &BodyParser) -> String {
    let mut pieces = carried.split('%');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (kind, rest) = piece.split_once('.').unwrap_or_default();
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let old = rest[..rest.len() - after.len()].parse().ok();
        _ = match old.and_then(|old| parser.new_number(kind, old)) {
            Some(new) => write!(result, "%{kind}.{new}{after}"),
            None => write!(result, "%{piece}"),
        };
    }
    result
}
