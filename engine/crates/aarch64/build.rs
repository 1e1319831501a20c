//! Indexes the built-in rules, and packs the selection patterns.

use std::fs;
use std::path::PathBuf;

fn main() {
    gisel_tablegen::index::write("src/combines");
    gisel_tablegen::index::write("src/lowering");

    const THEMES: &str = "src/select/patterns";
    println!("cargo::rerun-if-changed={THEMES}");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    let files = fs::read_dir(THEMES).expect("the folder is in the package").flatten();
    let paths: Vec<_> = files.map(|file| file.path()).collect();
    let read = |path| fs::read_to_string(path).expect("the file is in the package");
    let texts: Vec<_> = paths.iter().map(read).collect();
    for (path, bytes) in paths.iter().zip(pack(&texts)) {
        let name = path.file_name().expect("it is a file");
        fs::write(out.join(name).with_extension("packed"), bytes).expect("the folder is ours");
    }
}

#[cfg(feature = "packed-patterns")]
fn pack(themes: &[String]) -> Vec<Vec<u8>> {
    gisel_passes::select::pack(
        include_str!("src/select/prelude.td"),
        include_str!("src/select/vector_prelude.td"),
        themes,
    )
}

#[cfg(not(feature = "packed-patterns"))]
fn pack(themes: &[String]) -> Vec<Vec<u8>> {
    vec![Vec::new(); themes.len()]
}
