//! Indexes the built-in rules, and packs the selection patterns.

use std::fs;
use std::path::PathBuf;

fn main() {
    gisel_tablegen::index::write("src/combines");
    gisel_tablegen::index::write("src/lowering");

    const THEMES: &str = "src/select/patterns";
    println!("cargo::rerun-if-changed={THEMES}");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    let pack = packer();
    for file in fs::read_dir(THEMES).expect("the folder is in the package").flatten() {
        let text = fs::read_to_string(file.path()).expect("the file is in the package");
        let packed = out.join(file.file_name()).with_extension("packed");
        fs::write(packed, pack(&text)).expect("the folder is ours");
    }
}

#[cfg(feature = "packed-patterns")]
fn packer() -> impl Fn(&str) -> Vec<u8> {
    gisel_passes::select::packer(
        include_str!("src/select/prelude.td"),
        include_str!("src/select/vector_prelude.td"),
    )
}

#[cfg(not(feature = "packed-patterns"))]
fn packer() -> impl Fn(&str) -> Vec<u8> {
    |_| Vec::new()
}
