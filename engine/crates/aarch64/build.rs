//! Indexes the built-in rules.

fn main() {
    gisel_tablegen::index::write("src/combines");
    gisel_tablegen::index::write("src/lowering");
}
