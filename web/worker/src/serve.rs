//! A worker's end: one engine responder that answers the page's calls in order.

use gisel_messages::{Call, with_calls};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::Responder;

pub const ENGINE: u8 = 0;
pub const CHECKER: u8 = 1;
const BOTH: u8 = 2;

/// `KIND` is a constant, so that the code for the other kind's calls is left out of the wasm.
pub fn serve<const KIND: u8>() {
    std::panic::set_hook(Box::new(|panic| post(&panic.to_string().into())));
    let mut responder = Responder::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |message: MessageEvent| {
        let call = postcard::from_bytes(&Uint8Array::new(&message.data()).to_vec()).ok();
        match call.and_then(|call| answer::<KIND>(&mut responder, call)) {
            Some(bytes) => post(&Uint8Array::from(bytes.as_slice())),
            None => post(&"it did not understand the page".into()),
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&JsValue::NULL);
}

macro_rules! define_answer {
    ($($kind:ident $variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        fn answer<const KIND: u8>(responder: &mut Responder, call: Call) -> Option<Vec<u8>> {
            match call {
                $(Call::$variant { $($argument),* } if const { $kind == KIND || $kind == BOTH } => {
                    postcard::to_allocvec(&responder.$method($($argument),*)).ok()
                })*
                _ => None,
            }
        }
    };
}
with_calls!(define_answer);

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &JsValue) {
    // If this fails, the page's watchdog ends the worker.
    _ = scope().post_message(message);
}
