//! The files of `web/src` form layers around the store. The compiler allows cycles within a crate,
//! so this holds them to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each module's text, by its path: `store`, `views::diff`.
fn modules() -> BTreeMap<String, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src");
    let (mut modules, mut folders) = (BTreeMap::new(), vec![source.clone()]);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
                continue;
            }
            let relative = path.strip_prefix(&source).unwrap().with_extension("");
            let parts = relative.iter().filter_map(|part| part.to_str().filter(|&it| it != "mod"));
            modules.insert(
                parts.collect::<Vec<_>>().join("::"),
                std::fs::read_to_string(path).unwrap(),
            );
        }
    }
    modules
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_')
}

/// Every module that is named after `crate::` or `super::`, up to the end of that path or `use`.
/// Naming a folder counts as naming all that is in it.
fn imports<'a>(name: &str, modules: &'a BTreeMap<String, String>) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::new();
    let parent = name.rsplit_once("::").map_or(String::new(), |(parent, _)| format!("{parent}::"));
    for (root, prefix) in [("crate::", ""), ("super::", &parent)] {
        for rest in modules[name].split(root).skip(1) {
            let path = rest.split([';', '(']).next().unwrap();
            let is_named = |module: &str| {
                let inner = module.strip_prefix(prefix);
                inner.is_some_and(|it| words(path).any(|word| Some(word) == words(it).next()))
            };
            found.extend(modules.keys().map(String::as_str).filter(|it| is_named(it)));
        }
    }
    found
}

#[test]
fn no_file_is_in_an_import_cycle() {
    let modules = modules();
    assert!(imports("store", &modules).contains("editor"));
    assert!(imports("views::facts", &modules).is_superset(&["store", "views::parts"].into()));
    for name in modules.keys() {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![name.as_str()]);
        while let Some(next) = pending.pop() {
            pending.extend(imports(next, &modules).into_iter().filter(|it| reached.insert(*it)));
        }
        assert!(!reached.contains(name.as_str()), "{name} is in a cycle with some of {reached:?}");
    }
}

#[test]
fn no_view_can_read_the_whole_state() {
    for (name, text) in modules().iter().filter(|(name, _)| name.starts_with("views")) {
        assert!(words(text).all(|word| word != "Store" && word != "Workers"), "{name}");
    }
}
