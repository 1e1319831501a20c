//! A crate that draws on much of Rust's standard library, so that its generics are compiled here.

use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::error::Error;
use std::fmt::{self, Write};
use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Expression {
    Number(f64),
    Name(String),
    Operation(char, Box<[Expression; 2]>),
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) => write!(f, "{value:.3}"),
            Self::Name(name) => f.write_str(name),
            Self::Operation(sign, sides) => write!(f, "({} {sign} {})", sides[0], sides[1]),
        }
    }
}

pub fn parse_postfix(text: &str) -> Result<Expression, Box<dyn Error>> {
    let mut stack = VecDeque::new();
    for word in text.split_whitespace() {
        let next = match word.chars().next() {
            Some(sign @ ('+' | '-' | '*' | '/')) => {
                let (right, left) = stack.pop_back().zip(stack.pop_back()).ok_or("too few")?;
                Expression::Operation(sign, Box::new([left, right]))
            }
            Some('0'..='9') => Expression::Number(word.parse()?),
            _ => Expression::Name(word.to_lowercase()),
        };
        stack.push_back(next);
    }
    Ok(stack.pop_front().ok_or_else(|| format!("{text:?} is empty"))?)
}

pub fn commonest_words(input: &mut dyn Read) -> std::io::Result<String> {
    let mut counts: HashMap<String, u32> = HashMap::new();
    for line in BufReader::new(input).lines() {
        for word in line?.split(|it: char| !it.is_alphabetic()) {
            *counts.entry(word.to_owned()).or_default() += 1;
        }
    }
    let mut sorted: Vec<_> = counts.into_iter().collect();
    sorted.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    Ok(sorted.iter().take(10).fold(String::new(), |mut text, (word, count)| {
        _ = writeln!(text, "{word:>12} {count}");
        text
    }))
}

pub fn distances(edges: &[(u16, u16, i64)], from: u16) -> BTreeMap<u16, i128> {
    let (mut best, mut pending) = (BTreeMap::new(), BinaryHeap::from([(0i128, from)]));
    while let Some((negated, node)) = pending.pop() {
        if best.insert(node, -negated).is_none() {
            let onward = edges.iter().filter(|edge| edge.0 == node);
            pending.extend(onward.map(|edge| (negated.saturating_sub(edge.2.into()), edge.1)));
        }
    }
    best.retain(|node, distance| *distance % 7 != i128::from(*node));
    best
}

pub fn in_parallel(inputs: Vec<Vec<u8>>) -> (u64, Vec<f32>) {
    let (greatest, means) = (Arc::new(AtomicU64::new(0)), Arc::new(Mutex::new(Vec::new())));
    let (sender, receiver) = mpsc::channel();
    for mut bytes in inputs {
        let (greatest, means, sender) = (greatest.clone(), means.clone(), sender.clone());
        std::thread::spawn(move || {
            bytes.sort_unstable();
            let sum: u64 = bytes.iter().map(|&byte| u64::from(byte).rotate_left(3)).sum();
            greatest.fetch_max(sum, Ordering::AcqRel);
            means.lock().unwrap().push(sum as f32 / bytes.len() as f32);
            sender.send(sum)
        });
    }
    drop(sender);
    let total = receiver.iter().fold(0, u64::wrapping_add) ^ greatest.load(Ordering::SeqCst);
    (total, means.lock().unwrap().clone())
}
