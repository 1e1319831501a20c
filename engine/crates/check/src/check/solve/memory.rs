//! The solver's latest answers. Each lane of a split vector asks the question that the last asked.

use std::cell::RefCell;
use std::collections::VecDeque;

use gisel_mir::num::Int;

use super::blast;
use crate::semantics::term::{Node, Op, Program};

const REMEMBERED: usize = 32;
/// A larger question is seldom asked twice.
const MOST_NODES: usize = 2000;

/// All that an answer depends on. Variables are told apart by their places, and not their keys.
#[derive(PartialEq)]
struct Question {
    effort: u32,
    root: usize,
    nodes: Vec<Node>,
}

type Answer = Option<Option<Vec<Int>>>;

thread_local! {
    static LATEST: RefCell<VecDeque<(Question, (Answer, u64))>> = const { RefCell::new(VecDeque::new()) };
}

/// What [`blast::solve`] gives, and its steps. They count again when the answer is remembered, so
/// that no budget depends on what was asked before.
pub fn solve(program: &Program, effort: u32) -> (Answer, u64) {
    let anew = || {
        let mut steps = 0;
        (blast::solve(program, effort, &mut steps), steps)
    };
    if program.nodes.len() > MOST_NODES {
        return anew();
    }
    let mut question = Question { effort, root: program.roots[0], nodes: program.nodes.clone() };
    for node in &mut question.nodes {
        if let Op::Var(variable) = &mut node.op {
            variable.key = 0;
        }
    }
    let known = LATEST.with_borrow_mut(|latest| {
        latest.remove(latest.iter().position(|(asked, _)| *asked == question)?)
    });
    let answer = known.map_or_else(anew, |(_, answer)| answer);
    LATEST.with_borrow_mut(|latest| {
        latest.push_front((question, answer.clone()));
        latest.truncate(REMEMBERED);
    });
    answer
}
