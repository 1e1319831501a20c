//! Lays out a small directed graph in layers, top to bottom, in the manner of Sugiyama.
//!
//! Nodes come in an order in which most edges point forwards. An edge that crosses a layer gets a
//! bend there, which is placed like a thin node, so that no edge runs behind a box.

use std::fmt::Write;

use super::NODE_HEIGHT;

const LAYER_GAP: i32 = 30;
const NODE_GAP: i32 = 18;
const MARGIN: i32 = 24;
/// The room beside a node for an edge to itself.
const LOOP_WIDTH: i32 = 16;
const SWEEPS: usize = 5;

pub struct Layout {
    pub width: i32,
    pub height: i32,
    /// The middle of each node's top side.
    pub nodes: Vec<(i32, i32)>,
    /// SVG path data for each edge.
    pub paths: Vec<String>,
}

#[derive(Default)]
struct Spot {
    layer: usize,
    width: i32,
    x: i32,
    above: Vec<usize>,
    below: Vec<usize>,
}

impl Spot {
    fn top(&self) -> i32 {
        2 + self.layer as i32 * (NODE_HEIGHT + LAYER_GAP)
    }
}

pub fn lay_out(widths: &[i32], edges: &[(usize, usize)]) -> Layout {
    let mut spots: Vec<Spot> =
        widths.iter().map(|&width| Spot { width, ..Spot::default() }).collect();
    edges.iter().filter(|(a, b)| a == b).for_each(|&(node, _)| spots[node].width += 2 * LOOP_WIDTH);
    assign_layers(&mut spots, edges);
    let chains: Vec<_> =
        edges.iter().map(|&(a, b)| chain(&mut spots, a.min(b), a.max(b))).collect();
    for sweep in 0..SWEEPS {
        straighten(&mut spots, sweep % 2 == 0);
    }
    let left = spots.iter().map(|spot| spot.x - spot.width / 2).min().unwrap_or(0);
    spots.iter_mut().for_each(|spot| spot.x += MARGIN - left);
    Layout {
        width: spots.iter().map(|spot| spot.x + spot.width / 2 + MARGIN).max().unwrap_or(0),
        height: spots.iter().map(|spot| spot.top() + NODE_HEIGHT + 2).max().unwrap_or(0),
        nodes: spots[..widths.len()].iter().map(|spot| (spot.x, spot.top())).collect(),
        paths: edges
            .iter()
            .zip(&chains)
            .map(|(&(a, b), chain)| path(&spots, chain, a > b))
            .collect(),
    }
}

fn assign_layers(spots: &mut [Spot], edges: &[(usize, usize)]) {
    let downwards = || edges.iter().filter(|(a, b)| a != b).map(|&(a, b)| (a.min(b), a.max(b)));
    for node in 0..spots.len() {
        let above = downwards().filter(|edge| edge.1 == node);
        spots[node].layer = above.map(|(from, _)| spots[from].layer + 1).max().unwrap_or(0);
    }
    // A node sinks to just above its first reader, which keeps a constant beside its use.
    for node in (0..spots.len()).rev() {
        let below = downwards().filter(|edge| edge.0 == node);
        if let Some(first) = below.map(|(_, to)| spots[to].layer).min() {
            spots[node].layer = first - 1;
        }
    }
}

/// The spots that an edge passes through, from its upper end.
fn chain(spots: &mut Vec<Spot>, upper: usize, lower: usize) -> Vec<usize> {
    let mut chain = vec![upper];
    for layer in spots[upper].layer + 1..spots[lower].layer {
        chain.push(spots.len());
        spots.push(Spot { layer, ..Spot::default() });
    }
    chain.extend((upper != lower).then_some(lower));
    for pair in chain.windows(2) {
        spots[pair[0]].below.push(pair[1]);
        spots[pair[1]].above.push(pair[0]);
    }
    chain
}

/// Moves each spot towards the mean of its neighbours in the layer before, without overlaps.
fn straighten(spots: &mut [Spot], downwards: bool) {
    let layers = spots.iter().map(|spot| spot.layer + 1).max().unwrap_or(0);
    for layer in (0..layers).map(|index| if downwards { index } else { layers - 1 - index }) {
        let wish = |spot: &Spot| {
            let neighbours = if downwards { &spot.above } else { &spot.below };
            let sum: i32 = neighbours.iter().map(|&other| spots[other].x).sum();
            sum.checked_div(neighbours.len() as i32).unwrap_or(spot.x)
        };
        let members = (0..spots.len()).filter(|&index| spots[index].layer == layer);
        let mut wishes: Vec<(i32, usize)> =
            members.map(|index| (wish(&spots[index]), index)).collect();
        wishes.sort_unstable();
        let (mut free_from, mut pushed) = (i32::MIN / 2, 0);
        for &(wish, index) in &wishes {
            let spot = &mut spots[index];
            spot.x = wish.max(free_from + spot.width / 2);
            free_from = spot.x + spot.width / 2 + NODE_GAP;
            pushed += spot.x - wish;
        }
        wishes.iter().for_each(|&(_, index)| spots[index].x -= pushed / wishes.len() as i32);
    }
}

fn path(spots: &[Spot], chain: &[usize], upwards: bool) -> String {
    if let [only] = chain {
        let (x, y) =
            (spots[*only].x + spots[*only].width / 2 - LOOP_WIDTH, spots[*only].top() + 30);
        return format!("M{x} {y}c22 6 22 -26 2 -20");
    }
    // An edge meets a box on the side that it comes from, and a back edge further out still.
    let port = |spot: &Spot, towards: &Spot| {
        let lean = ((towards.x - spot.x) / 4).clamp(-spot.width / 4, spot.width / 4);
        spot.x + lean + if upwards { spot.width / 5 } else { 0 }
    };
    let mut points = Vec::new();
    for pair in chain.windows(2) {
        let (upper, lower) = (&spots[pair[0]], &spots[pair[1]]);
        points.push((port(upper, lower), upper.top() + NODE_HEIGHT));
        points.push((port(lower, upper), lower.top()));
    }
    if upwards {
        points.reverse();
    }
    let mut path = format!("M{} {}", points[0].0, points[0].1);
    for pair in points.windows(2) {
        let ((x0, y0), (x1, y1)) = (pair[0], pair[1]);
        _ = write!(path, "C{x0} {middle} {x1} {middle} {x1} {y1}", middle = (y0 + y1) / 2);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diamond_with_loops_has_no_overlap() {
        let edges = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 0), (2, 2)];
        let Layout { nodes, paths, width, .. } = lay_out(&[100; 4], &edges);
        assert!(nodes[0].1 < nodes[1].1 && nodes[1].1 == nodes[2].1 && nodes[2].1 < nodes[3].1);
        assert!((nodes[1].0 - nodes[2].0).abs() >= 100);
        assert!(nodes.iter().all(|&(x, _)| x >= 50 && x + 50 <= width));
        assert_eq!(paths.len(), edges.len());
    }
}
