//! Draws the data-flow and control-flow graphs that the engine lays out.

use gisel_messages::{Edge, Graph, Half, Mark, NODE_HEIGHT, Node};
use gisel_state::{RunResult, counted};
use leptos::prelude::*;

use super::diff::appearance;
use super::parts::paragraph;
use crate::asking::answers;
use crate::client::Client;

#[derive(Clone, Copy)]
pub struct GraphStage {
    pub result: Signal<Option<RunResult>>,
    pub step: Signal<usize>,
    pub half: Signal<Half>,
    pub engine: Client,
}

impl GraphStage {
    pub fn view(self, of_blocks: bool) -> AnyView {
        let Self { result, step, half, engine } = self;
        let question = move || result.read().as_ref().map(|_| (step.get(), half.get()));
        let graph = answers(question, move |(step, half)| async move {
            engine.draw(step, half, of_blocks).await
        });
        let label = if of_blocks { "Control-flow graph" } else { "Data-flow graph" };
        let picture = move || {
            graph.get().map(|graph| match graph.nodes.is_empty() {
                true => paragraph("empty", "There is no MIR to draw at this step."),
                false => picture(graph, label).into_any(),
            })
        };
        view! { <div class="graph" tabindex="0" role="group" aria-label="Graph">{picture}</div> }
            .into_any()
    }
}

fn picture(graph: Graph, label: &'static str) -> impl IntoView {
    let Graph { width, height, nodes, edges, left_out } = graph;
    view! {
        <svg role="img" aria-label=label viewBox=format!("0 0 {width} {height}")
            style=format!("--width:{width}px;--height:{height}px")>
            <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
                <path d="M0 0L8 4L0 8z" />
            </marker>
            {edges.into_iter().map(edge).collect_view()}
            {nodes.into_iter().map(node).collect_view()}
        </svg>
        {(left_out > 0).then(|| paragraph("empty", format!("{} not drawn.", counted(left_out, "node"))))}
    }
}

fn edge(Edge { path, mark }: Edge) -> impl IntoView {
    view! { <path class=appearance(mark).0 d=path marker-end="url(#arrow)" /> }
}

fn node(Node { x, y, width, title, subtitle, mark }: Node) -> impl IntoView {
    let (class, sign) = match mark {
        Mark::Root | Mark::Matched => ("matched", "▸"),
        Mark::Built => ("added", "+"),
        Mark::Erased | Mark::Dead => ("removed", ""),
        Mark::Reused => ("reused", "="),
        Mark::Same => ("", ""),
        Mark::Old | Mark::New | Mark::MovedFrom | Mark::MovedTo => ("reused", "~"),
    };
    view! {
        <g class=class transform=format!("translate({x} {y})")>
            <rect x=-width / 2 width=width height=NODE_HEIGHT rx="7" />
            <text y=if subtitle.is_empty() { 24 } else { 17 }>{title}</text>
            <text class="sub" y="32">{subtitle.clone()}</text>
            <text class="sign" x=-width / 2 - 7 y="12">{sign}</text>
        </g>
    }
}
