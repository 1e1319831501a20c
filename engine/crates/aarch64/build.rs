//! Indexes the built-in rules, and packs them and the selection patterns.

use std::fs;
use std::path::{Path, PathBuf};

const RULES: [&str; 2] = ["src/combines", "src/lowering"];
const THEMES: &str = "src/select/patterns";

fn main() {
    RULES.into_iter().for_each(gisel_tablegen::index::write);
    println!("cargo::rerun-if-changed={THEMES}");

    let (_, rules): (Vec<_>, Vec<_>) = RULES.into_iter().flat_map(tablegen_files).unzip();
    let (paths, themes): (Vec<_>, Vec<_>) = tablegen_files(THEMES).unzip();
    let (rules, themes) = pack(&rules, &themes);
    write("packed_rules.rs", rules);
    for (path, bytes) in paths.iter().zip(themes) {
        write(path.with_extension("packed").file_name().expect("it is a file"), bytes);
    }
}

fn tablegen_files(folder: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let files = fs::read_dir(folder).expect("the folder is in the package").flatten();
    let paths = files.map(|file| file.path()).filter(|it| it.extension() == Some("td".as_ref()));
    paths.map(|path| (path.clone(), fs::read_to_string(path).expect("the file is in the package")))
}

fn write(name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join(name), contents).expect("the folder is ours");
}

#[cfg(feature = "packed-patterns")]
fn pack(rules: &[String], themes: &[String]) -> (String, Vec<Vec<u8>>) {
    let general = include_str!("src/select/prelude.td");
    let vector = include_str!("src/select/vector_prelude.td");
    (gisel_passes::combine::pack(rules), gisel_passes::select::pack(general, vector, themes))
}

#[cfg(not(feature = "packed-patterns"))]
fn pack(_: &[String], themes: &[String]) -> (String, Vec<Vec<u8>>) {
    ("&[]".into(), vec![Vec::new(); themes.len()])
}
