//! What the page knows of the engine without linking it. `BLESS=1` records it again.

use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::{PASSES, TRANSLATOR, combiners, declaration};
use gisel_mir::config::{Choice, OptLevel, Release, processor_names};
use gisel_passes::pass::{Declaration, When};

#[test]
fn the_page_knows_the_passes_and_releases_of_the_engine() {
    let mut passes: Vec<_> = PASSES.iter().map(|&pass| declaration(pass)).collect();
    // A proposal has no place in llc's pipeline, and the page runs it first.
    passes.sort_by_key(|pass| pass.when != When::Proposed);
    compare("passes.in", [&TRANSLATOR].into_iter().chain(passes).map(pass_row));
    compare("releases.in", Release::VALUES.iter().map(|&(release, _)| release_row(release)));
}

fn compare(file: &str, rows: impl Iterator<Item = String>) {
    let path = format!("../messages/src/recorded/{file}");
    let rows: String = rows.map(|row| format!("    {row}\n")).collect();
    let text = format!("[\n{rows}]\n");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    let advice = "record it again with BLESS=1 cargo test -p gisel-worker recorded";
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text, "{advice}");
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
