//! The playground's page. It draws what the workers answer, and runs none of the engine itself.

mod app;
mod asking;
mod authoring;
mod browser;
mod client;
mod editor;
mod events;
mod files;
mod module;
mod store;
mod switches;
mod sync;
mod takeaway;
mod views;
mod window;

use leptos::prelude::*;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    wasm_bindgen_futures::spawn_local(async {
        let examples = browser::fetch_json("examples.json").await;
        document().get_element_by_id("loading").inspect(|notice| notice.remove());
        mount_to_body(|| app::page(examples));
    });
}
