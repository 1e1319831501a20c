//! The data flow around a step, and the control flow of its function.

use gisel_mir::mir::{BlockId, Function, InstId, Operand};
use rustc_hash::FxHashSet;

use super::change::{Aligned, Change, Item};
use super::layers::lay_out;
use super::{Edge, Graph, Half, Mark, Node};

const MOST_NODES: usize = 60;
/// A widely used value would bury the step under its other readers.
const MOST_USERS: usize = 3;
const CHARACTER_WIDTH: f32 = 7.3;
const LONGEST_LABEL: usize = 30;

/// Both halves get one layout, so that what a step leaves alone stays in place.
pub fn data_flow(change: &Change, half: Half) -> Graph {
    let (mut members, matched) = (members(change), change.matched());
    let left_out = members.len().saturating_sub(MOST_NODES);
    members.truncate(MOST_NODES);
    let index_of = |id| members.iter().position(|&(member, _)| member == id);
    let flows = |function: &Function| {
        let readers = members.iter().enumerate().filter(|(_, (id, _))| function.contains(*id));
        let flows = readers.flat_map(|(to, &(id, _))| {
            function[id].sources().filter_map(move |reg| Some((index_of(function.def(reg)?)?, to)))
        });
        flows.collect::<Vec<_>>()
    };
    let (old, new) = (flows(change.before), flows(change.after));
    let mut edges = [old.as_slice(), &new].concat();
    edges.sort_unstable();
    edges.dedup();
    let edge_mark = |edge: &(usize, usize)| match (half, old.contains(edge), new.contains(edge)) {
        (Half::Match, was_there, _) => was_there.then_some(Mark::Same),
        (_, true, true) => Some(Mark::Same),
        (_, true, false) => Some(Mark::Erased),
        (_, false, _) => Some(Mark::Built),
    };
    let shapes = members.iter().map(|&(id, marks)| {
        let side = |function: &Function| function.contains(id).then(|| inst_label(function, id));
        let (before, after) = (side(change.before), side(change.after));
        let width = before.iter().chain(&after).map(width).max().unwrap_or(0);
        let shown = match half {
            Half::Match => before.zip(Some(matched.get(&id).copied().unwrap_or_default())),
            Half::Apply => after.or(before).zip(marks.after.or(marks.before)),
        };
        Shape { width, shown }
    });
    draw(shapes.collect(), &edges, edge_mark, left_out)
}

pub fn control_flow(change: &Change, half: Half) -> Graph {
    let function = if half == Half::Match { change.before } else { change.after };
    let touched = change
        .steps
        .iter()
        .flat_map(|step| step.edits.iter().filter_map(|it| it.inst()).chain(step.root));
    let touched =
        touched.filter(|&id| function.contains(id)).filter_map(|id| function.block_of(id));
    let touched: FxHashSet<BlockId> = touched.collect();
    let all = function.blocks();
    let centre = all.iter().position(|block| touched.contains(block)).unwrap_or(0);
    let first = centre.saturating_sub(MOST_NODES / 2).min(all.len().saturating_sub(MOST_NODES));
    let blocks = &all[first..all.len().min(first + MOST_NODES)];
    let index_of = |block| blocks.iter().position(|&other| other == block);
    let edges = blocks.iter().enumerate().flat_map(|(from, &block)| {
        function.successors(block).filter_map(move |to| Some((from, index_of(to)?)))
    });
    let shapes = blocks.iter().map(|&block| {
        let name = function.block(block).label.split(' ').next().unwrap_or_default();
        let count = function.insts_in(block).count();
        let plural = if count == 1 { "" } else { "s" };
        let label = (clip(format!("bb.{}{name}", block.0)), format!("{count} instruction{plural}"));
        let mark = match () {
            () if !change.before.blocks().contains(&block) => Mark::Built,
            () if touched.contains(&block) => Mark::Matched,
            () => Mark::Same,
        };
        Shape { width: width(&label), shown: Some((label, mark)) }
    });
    draw(
        shapes.collect(),
        &edges.collect::<Vec<_>>(),
        |_| Some(Mark::Same),
        all.len() - blocks.len(),
    )
}

type Label = (String, String);

struct Shape {
    width: i32,
    /// `None` keeps its place empty.
    shown: Option<(Label, Mark)>,
}

fn draw(
    shapes: Vec<Shape>,
    edges: &[(usize, usize)],
    edge_mark: impl Fn(&(usize, usize)) -> Option<Mark>,
    left_out: usize,
) -> Graph {
    let layout = lay_out(&shapes.iter().map(|shape| shape.width).collect::<Vec<_>>(), edges);
    let nodes =
        shapes.into_iter().zip(layout.nodes).filter_map(|(Shape { width, shown }, (x, y))| {
            shown.map(|((title, subtitle), mark)| Node { x, y, width, title, subtitle, mark })
        });
    let edges = edges
        .iter()
        .zip(layout.paths)
        .filter_map(|(edge, path)| Some(Edge { path, mark: edge_mark(edge)? }));
    Graph {
        width: layout.width,
        height: layout.height,
        nodes: nodes.collect(),
        edges: edges.collect(),
        left_out,
    }
}

/// What the step matched or edited and their neighbours, in program order.
fn members(change: &Change) -> Vec<(InstId, Aligned)> {
    let all = change.aligned(Half::Apply).into_iter().filter_map(|entry| match entry.item {
        Item::Inst(id) if entry.before != Some(Mark::MovedFrom) => Some((id, entry)),
        _ => None,
    });
    let all: Vec<_> = all.collect();
    let edited = all.iter().filter(|(_, entry)| !entry.is_plain()).map(|&(id, _)| id);
    let core: Vec<InstId> = edited.chain(change.matched().into_keys()).collect();
    let mut wanted: FxHashSet<InstId> = core.iter().copied().collect();
    for function in [change.before, change.after] {
        for inst in core.iter().filter(|&&id| function.contains(id)).map(|&id| &function[id]) {
            wanted.extend(inst.sources().filter_map(|reg| function.def(reg)));
            wanted.extend(inst.results().flat_map(|reg| function.users(reg).take(MOST_USERS)));
        }
    }
    let computes = |id: InstId| {
        let mut regs = change.after[id].operands.iter().filter_map(Operand::as_reg);
        regs.any(|reg| change.after.is_virtual(reg))
    };
    all.into_iter()
        .filter(|&(id, _)| if core.is_empty() { computes(id) } else { wanted.contains(&id) })
        .collect()
}

fn inst_label(function: &Function, id: InstId) -> Label {
    let inst = &function[id];
    let detail = inst.operands[inst.result_count()..].iter().find_map(|operand| match operand {
        Operand::Imm(value) => Some(value.to_string()),
        Operand::Pred(predicate) => Some(predicate.name().into()),
        Operand::Int(_) | Operand::Float(_) => {
            gisel_mir::text::inst_text(function, inst).rsplit(' ').next().map(String::from)
        }
        Operand::Reg(reg, _) if !function.is_virtual(*reg) => {
            Some(function.reg(*reg).name.to_string())
        }
        _ => None,
    });
    let title = format!("{} {} {}", inst.flags, inst.mnemonic(), detail.unwrap_or_default());
    let results = inst.results().map(|reg| match function.reg(reg) {
        data if data.ty.is_some() => format!("{}: {}", data.name, data.ty),
        data => data.name.to_string(),
    });
    (clip(title.trim().into()), clip(results.collect::<Vec<_>>().join(", ")))
}

fn clip(text: String) -> String {
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn width((title, subtitle): &Label) -> i32 {
    (title.chars().count().max(subtitle.chars().count()) as f32 * CHARACTER_WIDTH) as i32 + 22
}
