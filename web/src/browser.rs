//! Small services of the browser: the clipboard, downloads, timers and the page's address.

use std::time::Duration;

use js_sys::{Array, Map, Promise};
use leptos::ev;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, HtmlDocument, Response, Url};

/// Whether it worked. A page that is not served securely has no clipboard.
pub async fn copy(text: &str) -> bool {
    if is_embedded() {
        return copy_in_frame(text.into());
    }
    let clipboard = window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

/// A frame on another origin has no clipboard unless its host allows it, but may answer a command.
fn copy_in_frame(text: String) -> bool {
    let listener = window_event_listener(ev::copy, move |event| {
        event.clipboard_data().map(|data| data.set_data("text/plain", &text));
        event.prevent_default();
    });
    let is_done = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    listener.remove();
    is_done == Ok(true)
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

/// The address of one of the site's files, in the folder of the build that this page is part of.
pub fn site_file(name: &str) -> String {
    let meta = document().query_selector("meta[name=files]").ok().flatten();
    meta.and_then(|meta| meta.get_attribute("content")).unwrap_or_default() + name
}

#[wasm_bindgen]
extern "C" {
    /// The responses that `index.html` has asked for, by address.
    #[wasm_bindgen(thread_local_v2, js_name = earlyDownloads)]
    static EARLY_DOWNLOADS: Map;
}

/// The response for one of the site's files. An early one serves once, so a retry asks again.
pub fn fetch(name: &str) -> Promise {
    let address = site_file(name);
    let key = JsValue::from(&address);
    let early = EARLY_DOWNLOADS.with(|all| {
        let response = all.get(&key);
        all.delete(&key).then(|| response.unchecked_into())
    });
    early.unwrap_or_else(|| window().fetch_with_str(&address))
}

pub async fn fetch_json<T: DeserializeOwned>(name: &str) -> Option<T> {
    let response: Response = JsFuture::from(fetch(name)).await.ok()?.into();
    serde_wasm_bindgen::from_value(JsFuture::from(response.json().ok()?).await.ok()?).ok()
}

/// As UTF-8, or as UTF-16 after its byte-order mark. `Blob::text` knows only the first.
pub async fn read_text(file: &Blob) -> Option<String> {
    let reader = web_sys::FileReader::new().ok()?;
    let ended = Promise::new(&mut |wake, _| reader.set_onloadend(Some(&wake)));
    reader.read_as_text(file).ok()?;
    JsFuture::from(ended).await.ok()?;
    let text = reader.result().ok().filter(JsValue::is_string)?;
    // For a large text this is far quicker than wasm-bindgen's own conversion.
    String::from_utf8(TextEncoder::new().encode(&text).to_vec()).ok()
}

pub async fn sleep(time: Duration) {
    let timer =
        Promise::new(&mut |wake, _| set_timeout(move || _ = wake.call0(&JsValue::NULL), time));
    _ = JsFuture::from(timer).await;
}

/// Scrolls the page to a pane that is off the screen, as it may be on a phone. It waits for the
/// change at hand to be drawn, since that may move the pane.
pub fn reveal(selector: &'static str) {
    request_animation_frame(move || {
        let Ok(Some(pane)) = document().query_selector(selector) else { return };
        let height = window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or_default();
        let bounds = pane.get_bounding_client_rect();
        if bounds.top() < 0.0 || bounds.bottom() > height {
            pane.scroll_into_view();
        }
    });
}

/// Scrolls a row, and nothing else, until one of its members is in sight.
pub fn reveal_sideways(row: &'static str, member: &'static str) {
    request_animation_frame(move || {
        let Ok(Some(row)) = document().query_selector(row) else { return };
        let Ok(Some(member)) = row.query_selector(member) else { return };
        let [outer, inner] = [&row, &member].map(|it| it.get_bounding_client_rect());
        if inner.left() < outer.left() || inner.right() > outer.right() {
            let centred = inner.left() - outer.left() - (outer.width() - inner.width()) / 2.0;
            row.set_scroll_left(row.scroll_left() + centred as i32);
        }
    });
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}

pub fn reload() {
    _ = window().location().reload();
}

/// The page's address without its query and fragment.
pub fn base_url() -> String {
    let href = window().location().href().unwrap_or_default();
    href.split(['?', '#']).next().unwrap_or_default().into()
}

pub fn is_embedded() -> bool {
    query_has("embed")
}

pub fn query_has(wanted: &str) -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&', '=']).any(|word| word == wanted)
}

#[wasm_bindgen]
extern "C" {
    /// web-sys's takes a `&str`, and here the text is still JavaScript's.
    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method)]
    fn encode(this: &TextEncoder, text: &JsValue) -> js_sys::Uint8Array;
}
