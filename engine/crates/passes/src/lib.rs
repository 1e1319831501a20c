//! GlobalISel's target-independent passes, and the language of their rules.
//!
//! What differs between machines is asked of a [`target::Target`]. This crate cannot name one.

pub mod combine;
pub mod cse;
pub mod ir;
pub mod legality;
pub mod legalize;
pub mod pass;
pub mod pattern;
pub mod target;

#[cfg(test)]
mod tests {
    use std::path::Path;

    /// `gisel-mir` has the machine's instructions and classes for the checker's sake, so the
    /// compiler would let a pass name them.
    #[test]
    fn no_pass_names_a_machine_instruction_or_class() {
        const OF_ANY_TARGET: [&str; 3] = ["DBG_VALUE", "LIFETIME_START", "LIFETIME_END"];
        let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
        while let Some(path) = pending.pop() {
            if let Ok(entries) = path.read_dir() {
                pending.extend(entries.map(|entry| entry.unwrap().path()));
            } else if !path.ends_with("src/lib.rs") {
                let text = std::fs::read_to_string(&path).unwrap();
                let mut named = text.split("target_opcode!(").skip(1);
                let is_generic =
                    named.all(|it| OF_ANY_TARGET.iter().any(|own| it.starts_with(own)));
                assert!(is_generic && !text.contains("reg_class!"), "{}", path.display());
            }
        }
    }
}
