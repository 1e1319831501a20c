//! The real browser behind the page's state: `localStorage` and the tab's history.

use gisel_state::{Browser, HistoryEntry, Snapshot};
use js_sys::{Date, JSON, Math};
use leptos::prelude::window;
use wasm_bindgen::JsValue;
use web_sys::Storage;

use crate::browser;

const LATEST: &str = "gisel-playground/latest";
const SOLVED: &str = "gisel-playground/solved";

pub struct Window;

impl Browser for Window {
    fn keys(&self) -> Vec<String> {
        let Some(storage) = storage() else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }

    fn read(&self, key: &str) -> Option<Snapshot> {
        serde_wasm_bindgen::from_value(JSON::parse(&read(key)?).ok()?).ok()
    }

    fn write(&self, key: &str, snapshot: &Snapshot) -> bool {
        let value = serde_wasm_bindgen::to_value(snapshot).ok();
        let json = value.and_then(|value| JSON::stringify(&value).ok()?.as_string());
        storage().zip(json).is_some_and(|(storage, json)| storage.set_item(key, &json).is_ok())
    }

    fn remove(&self, key: &str) {
        storage().map(|storage| storage.remove_item(key));
    }

    fn latest(&self) -> Option<String> {
        read(LATEST)
    }

    fn set_latest(&self, key: &str) {
        storage().map(|storage| storage.set_item(LATEST, key));
    }

    fn solved_lessons(&self) -> Vec<String> {
        read(SOLVED).unwrap_or_default().split_whitespace().map(String::from).collect()
    }

    fn set_solved_lessons(&self, names: &[String]) {
        storage().map(|storage| storage.set_item(SOLVED, &names.join(" ")));
    }

    fn fragment(&self) -> String {
        window().location().hash().unwrap_or_default()
    }

    fn entry(&self) -> Option<HistoryEntry> {
        let state = window().history().ok()?.state().ok()?;
        match state.as_string() {
            // Version 1 kept only the draft's key.
            Some(key) => Some(HistoryEntry { draft: Some(key), ..HistoryEntry::default() }),
            None => serde_wasm_bindgen::from_value(state).ok(),
        }
    }

    fn push(&self, fragment: &str, entry: &HistoryEntry) {
        let (state, url) = (state_of(entry), url_with(fragment));
        _ = window().history().and_then(|it| it.push_state_with_url(&state, "", Some(&url)));
    }

    fn replace(&self, fragment: &str, entry: &HistoryEntry) {
        let (state, url) = (state_of(entry), url_with(fragment));
        _ = window().history().and_then(|it| it.replace_state_with_url(&state, "", Some(&url)));
    }

    fn now(&self) -> f64 {
        Date::now()
    }

    fn random(&self) -> u32 {
        (Math::random() * 1e9) as u32
    }
}

/// An embed neither reads nor writes its reader's drafts.
fn storage() -> Option<Storage> {
    if browser::is_embedded() { None } else { window().local_storage().ok()? }
}

fn read(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

fn state_of(entry: &HistoryEntry) -> JsValue {
    serde_wasm_bindgen::to_value(entry).unwrap_or(JsValue::NULL)
}

fn url_with(fragment: &str) -> String {
    let query = window().location().search().unwrap_or_default();
    format!("{}{query}{fragment}", browser::base_url())
}
