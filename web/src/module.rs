//! The wasm that every worker runs. Each of its two parts is downloaded and compiled once.

use js_sys::{Promise, WebAssembly};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Event;

use crate::browser;

#[derive(Clone, Copy)]
pub struct Module {
    first_part: StoredValue<Option<Promise>, LocalStorage>,
    /// What the first screen does not run. A worker that needs it before it is here downloads it.
    pub rest: RwSignal<Option<JsValue>, LocalStorage>,
    is_rest_coming: StoredValue<bool>,
}

impl Module {
    pub fn new() -> Self {
        Self {
            first_part: StoredValue::new_local(None),
            rest: RwSignal::new_local(None),
            is_rest_coming: StoredValue::new(false),
        }
    }

    /// After a failure, the next call tries again.
    pub async fn first_part(self) -> Option<JsValue> {
        let start = || compile("worker_bg.wasm");
        let compiling = self.first_part.write_value().get_or_insert_with(start).clone();
        JsFuture::from(compiling).await.inspect_err(|_| self.first_part.set_value(None)).ok()
    }

    /// For when the page has nothing else to do. An embed, which is only read, may never need it.
    pub fn download_rest(self) {
        let is_here = self.rest.read_untracked().is_some();
        if is_here || self.is_rest_coming.get_value() || browser::is_embedded() {
            return;
        }
        self.is_rest_coming.set_value(true);
        spawn_local(async move {
            if let Ok(rest) = JsFuture::from(compile("worker_rest.wasm")).await {
                self.keep_rest(rest);
            }
            self.is_rest_coming.set_value(false);
        });
    }

    pub fn keep_rest(self, rest: JsValue) {
        if self.rest.read_untracked().is_none() {
            self.rest.set(Some(rest));
            // `scripts/offline.js` listens.
            _ = Event::new("downloaded").map(|event| window().dispatch_event(&event));
        }
    }
}

fn compile(file: &str) -> Promise {
    WebAssembly::compile_streaming(&browser::fetch(file))
}
