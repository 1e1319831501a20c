//! Copies the engine's lists of passes and processors, so that the page has them without linking the engine.

use std::path::PathBuf;

use gisel_aarch64::pipeline::{PASSES, TRANSLATOR, declaration};
use gisel_mir::config::{Choice, OptLevel, Release, processor_names};
use gisel_passes::pass::{Declaration, When};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut passes: Vec<_> = PASSES.iter().map(|&pass| declaration(pass)).collect();
    // A proposal has no place in llc's pipeline, and the page runs it first.
    passes.sort_by_key(|pass| pass.when != When::Proposed);
    let rows: String = [&TRANSLATOR].into_iter().chain(passes).map(row).collect();
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    std::fs::write(folder.join("passes.rs"), format!("[{rows}]")).expect("the folder is ours");
    let of_release = |&(release, _): &(Release, _)| {
        format!("(Release::{release:?}, &{:?}),", Vec::from_iter(processor_names(release)))
    };
    let processors = format!("[{}]", Release::VALUES.iter().map(of_release).collect::<String>());
    std::fs::write(folder.join("processors.rs"), processors).expect("the folder is ours");
}

fn row(pass: &Declaration) -> String {
    let Declaration { name, title, label, .. } = pass;
    let levels = [OptLevel::O2, OptLevel::O0];
    let is_default = levels.map(|level| pass.is_in_default_run(level));
    let is_llcs = levels.map(|level| pass.is_in_pipeline(level));
    format!(
        "PassInfo {{ name: {name:?}, title: {title:?}, label: {label:?}, \
        is_default: {is_default:?}, is_llcs: {is_llcs:?} }},"
    )
}
