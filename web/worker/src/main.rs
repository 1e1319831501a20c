//! A worker: one responder that answers the page's calls in order.

use gisel_messages::{Call, Haul, with_calls};
use gisel_worker::Responder;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

// Wasm's default allocator takes a tenth of a traced run.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    std::panic::set_hook(Box::new(|panic| post(&panic.to_string().into())));
    let mut responder = Responder::reporting_to(post_progress);
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |message: MessageEvent| {
        let call = postcard::from_bytes(&Uint8Array::new(&message.data()).to_vec()).ok();
        match call.and_then(|call| answer(&mut responder, call)) {
            Some(bytes) => post(&Uint8Array::from(bytes.as_slice())),
            None => post(&"it did not understand the page".into()),
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&JsValue::NULL);
}

macro_rules! define_answer {
    ($($variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        fn answer(responder: &mut Responder, call: Call) -> Option<Vec<u8>> {
            match call {
                $(Call::$variant { $($argument),* } => {
                    postcard::to_allocvec(&responder.$method($($argument),*)).ok()
                })*
            }
        }
    };
}
with_calls!(define_answer);

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post_progress(haul: &Haul) {
    if let Ok(bytes) = postcard::to_allocvec(haul) {
        post(&Array::of1(&Uint8Array::from(bytes.as_slice())));
    }
}

fn post(message: &JsValue) {
    // If this fails, the page's watchdog ends the worker.
    _ = scope().post_message(message);
}
