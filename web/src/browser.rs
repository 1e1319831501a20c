//! Small services of the browser: the clipboard, downloads, timers and the page's address.

use std::time::Duration;

use js_sys::{Array, Promise};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, Response, Url};

/// Whether it worked. A page that is not served securely has no clipboard.
pub async fn copy(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

pub fn download(name: &str, text: &str) -> Option<()> {
    let blob = Blob::new_with_str_sequence(&Array::of1(&text.into())).ok()?;
    let url = Url::create_object_url_with_blob(&blob).ok()?;
    let anchor: HtmlAnchorElement = document().create_element("a").ok()?.unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(60));
    Some(())
}

pub async fn fetch_json<T: DeserializeOwned>(path: &str) -> Option<T> {
    let response: Response = JsFuture::from(window().fetch_with_str(path)).await.ok()?.into();
    serde_wasm_bindgen::from_value(JsFuture::from(response.json().ok()?).await.ok()?).ok()
}

pub async fn sleep(time: Duration) {
    let timer =
        Promise::new(&mut |wake, _| set_timeout(move || _ = wake.call0(&JsValue::NULL), time));
    _ = JsFuture::from(timer).await;
}

/// The page's address without its query and fragment.
pub fn base_url() -> String {
    let href = window().location().href().unwrap_or_default();
    href.split(['?', '#']).next().unwrap_or_default().into()
}

/// With its `#`, or empty.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&', '=']).any(|word| word == "embed")
}
