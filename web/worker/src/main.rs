//! A worker's wasm: one responder, to which `web/worker/loader.js` hands the page's calls in order.

use std::cell::RefCell;

use gisel_messages::*;
use gisel_worker::{Responder, opening_calls};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

// Wasm's default allocator takes a tenth of a traced run.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static RESPONDER: RefCell<Responder> = RefCell::new(Responder::reporting_to(post_progress));
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post(message: &JsValue);
}

fn main() {
    std::panic::set_hook(Box::new(|panic| post(&panic.to_string().into())));
}

#[wasm_bindgen]
pub fn respond(call: &[u8]) -> Option<Vec<u8>> {
    let call = postcard::from_bytes(call).ok()?;
    RESPONDER.with_borrow_mut(|responder| answer(responder, call))
}

#[wasm_bindgen]
pub fn tidy_up() {
    RESPONDER.with_borrow_mut(Responder::tidy_up);
}

/// For `scripts/split.js`, which plays these calls to learn what the first download must hold.
#[wasm_bindgen]
pub fn calls_to_open(input: String, flags: &str) -> Vec<Uint8Array> {
    let calls = opening_calls(Setup { input, args: Args::from_line(flags), ..Setup::default() });
    let encoded = calls.iter().flat_map(postcard::to_allocvec);
    encoded.map(|bytes| bytes.as_slice().into()).collect()
}

macro_rules! define_answer {
    ($($variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        // Kept apart, since a function is downloaded whole.
        $(#[inline(never)]
        fn $method(responder: &mut Responder, $($argument: $ty),*) -> Option<Vec<u8>> {
            postcard::to_allocvec(&responder.$method($($argument),*)).ok()
        })*

        fn answer(responder: &mut Responder, call: Call) -> Option<Vec<u8>> {
            match call {
                $(Call::$variant { $($argument),* } => $method(responder, $($argument),*),)*
            }
        }
    };
}
with_calls!(define_answer);

fn post_progress(progress: &Progress) {
    if let Ok(bytes) = postcard::to_allocvec(progress) {
        post(&Array::of1(&Uint8Array::from(bytes.as_slice())));
    }
}
