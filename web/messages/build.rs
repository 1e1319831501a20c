//! Copies what the page must know of the engine, so that it has that without linking the engine.

use std::path::PathBuf;

use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::{PASSES, TRANSLATOR, combiners, declaration};
use gisel_mir::config::{Choice, OptLevel, Release, processor_names};
use gisel_passes::pass::{Declaration, When};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut passes: Vec<_> = PASSES.iter().map(|&pass| declaration(pass)).collect();
    // A proposal has no place in llc's pipeline, and the page runs it first.
    passes.sort_by_key(|pass| pass.when != When::Proposed);
    write_array("passes.rs", [&TRANSLATOR].into_iter().chain(passes).map(pass_row));
    write_array("releases.rs", Release::VALUES.iter().map(|&(release, _)| release_row(release)));
}

fn write_array(file: &str, rows: impl Iterator<Item = String>) {
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    let text = format!("[{}]", rows.collect::<String>());
    std::fs::write(folder.join(file), text).expect("the folder is ours");
}

fn release_row(release: Release) -> String {
    let (processors, known) = (Vec::from_iter(processor_names(release)), known_rules("", release));
    let all_off = combiners().into_iter().map(|(_, it)| {
        format!("--{}-disable-rule=0-{}", it.flag_prefix, known.numbered(it).len() - 1)
    });
    format!(
        "ReleaseInfo {{ release: Release::{release:?}, processors: &{processors:?}, \
        all_off: &{:?} }},",
        Vec::from_iter(all_off)
    )
}

fn pass_row(pass: &Declaration) -> String {
    let Declaration { name, title, label, .. } = pass;
    let levels = [OptLevel::O2, OptLevel::O0];
    let is_default = levels.map(|level| pass.is_in_default_run(level));
    let is_llcs = levels.map(|level| pass.is_in_pipeline(level));
    format!(
        "PassInfo {{ name: {name:?}, title: {title:?}, label: {label:?}, \
        is_default: {is_default:?}, is_llcs: {is_llcs:?} }},"
    )
}
