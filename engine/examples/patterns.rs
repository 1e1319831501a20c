//! Writes a function for each selection pattern to DIR/llvm, for `parity.py select --tests`.
//!
//! usage: patterns DIR [23]

use std::collections::BTreeMap;
use std::path::PathBuf;

use gisel::{Options, Request};
use gisel_aarch64::select::example::{Example, example};
use gisel_aarch64::select::library;
use gisel_mir::config::Release;

fn main() -> std::io::Result<()> {
    let mut args = std::env::args().skip(1);
    let folder = PathBuf::from(args.next().expect("usage: patterns DIR [23]")).join("llvm");
    let release = if args.next().is_some() { Release::Llvm23 } else { Release::Llvm22 };
    let mut files: BTreeMap<_, String> = BTreeMap::new();
    for rule in library().themes().flat_map(|(theme, _)| library().rules(theme)) {
        for (number, pattern) in rule.patterns_in(release).enumerate() {
            let name = format!("{}_{number}", rule.name);
            match example(&name, pattern, release, 0).filter(|it| is_valid(&it.mir, release)) {
                Some(it) => *files.entry((&rule.name, flags(&it))).or_default() += &it.mir,
                None => eprintln!("no valid example of {name}"),
            }
        }
    }
    std::fs::create_dir_all(&folder)?;
    for (number, ((rule, flags), functions)) in files.iter().enumerate() {
        let run = format!("# RUN: llc {flags} -run-pass=instruction-select\n");
        std::fs::write(folder.join(format!("{rule}-{number}.mir")), run + functions)?;
    }
    Ok(())
}

fn flags(Example { triple, features, .. }: &Example) -> String {
    let features = if features.is_empty() { String::new() } else { format!(" -mattr={features}") };
    format!("-mtriple={triple}{features}")
}

fn is_valid(mir: &str, release: Release) -> bool {
    let mut options = Options::default();
    (options.llvm, options.passes) = (release, Vec::new());
    gisel::run(&Request::new(mir, options)).output.is_some()
}
