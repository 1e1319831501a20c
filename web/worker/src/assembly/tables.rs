//! Reads the three text files of this folder, when an instruction is first asked about.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub enum Entry {
    Real {
        mnemonic: String,
        operands: &'static str,
    },
    /// It stands for other instructions, or for none.
    Pseudo {
        spelling: &'static str,
        meaning: &'static str,
    },
}

static ENTRIES: LazyLock<FxHashMap<String, Entry>> = LazyLock::new(|| {
    let (mut entries, mut operands) = (FxHashMap::default(), "");
    for line in lines(include_str!("spellings.txt")) {
        match line.strip_prefix(':') {
            Some(next) => operands = next,
            None => entries.extend(line.split_whitespace().filter_map(|it| real(it, operands))),
        }
    }
    for (name, text) in keyed(include_str!("pseudos.txt")) {
        let (spelling, meaning) = text.split_once('|').unwrap_or_default();
        let (spelling, meaning) = (spelling.trim(), meaning.trim());
        entries.insert(name.into(), Entry::Pseudo { spelling, meaning });
    }
    entries
});

static SENTENCES: LazyLock<FxHashMap<&str, &str>> =
    LazyLock::new(|| keyed(include_str!("meanings.txt")).collect());

pub fn entry(name: &str) -> Option<&'static Entry> {
    // `ADDWrr` is `ADDWrs` with no shift.
    ENTRIES.get(name).or_else(|| ENTRIES.get(&format!("{}rs", name.strip_suffix("rr")?)))
}

pub fn sentence(key: &str) -> Option<&'static str> {
    SENTENCES.get(key).copied()
}

fn real(word: &str, operands: &'static str) -> Option<(String, Entry)> {
    let (name, mnemonic) = match word.split_once('=') {
        Some((name, mnemonic)) => (name.into(), mnemonic.into()),
        None => (word.replace('|', ""), word.split_once('|')?.0.to_ascii_lowercase()),
    };
    Some((name, Entry::Real { mnemonic, operands }))
}

/// Each word before a line's first colon, with what follows that.
fn keyed(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = lines(text).filter_map(|line| line.split_once(": "));
    pairs.flat_map(|(keys, value)| keys.split_whitespace().map(move |key| (key, value)))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#'))
}
