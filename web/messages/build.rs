//! Copies the engine's list of passes, so that the page has it without linking the engine.

use std::path::PathBuf;

use gisel_aarch64::pipeline::{PASSES, TRANSLATOR, declaration};
use gisel_mir::config::OptLevel;
use gisel_passes::pass::{Declaration, When};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut passes: Vec<_> = PASSES.iter().map(|&pass| declaration(pass)).collect();
    // A proposal has no place in llc's pipeline, and the page runs it first.
    passes.sort_by_key(|pass| pass.when != When::Proposed);
    let rows: String = [&TRANSLATOR].into_iter().chain(passes).map(row).collect();
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    std::fs::write(folder.join("passes.rs"), format!("[{rows}]")).expect("the folder is ours");
}

fn row(pass: &Declaration) -> String {
    let Declaration { name, title, .. } = pass;
    let chip = if pass.when == When::InputIsIr { "" } else { pass.label };
    let is_default = [OptLevel::O2, OptLevel::O0].map(|level| pass.is_in_default_run(level));
    format!(
        "PassInfo {{ name: {name:?}, title: {title:?}, chip: {chip:?}, is_default: {is_default:?} }},"
    )
}
