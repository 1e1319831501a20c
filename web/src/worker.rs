//! The worker: one engine session that answers the page's calls in order.

mod protocol;

use gisel::page::Session;
use js_sys::Uint8Array;
use protocol::{Call, with_calls};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn main() {
    std::panic::set_hook(Box::new(|panic| post(&panic.to_string().into())));
    let mut session = Session::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |message: MessageEvent| {
        let call = postcard::from_bytes(&Uint8Array::new(&message.data()).to_vec());
        match call.and_then(|call| answer(&mut session, call)) {
            Ok(bytes) => post(&Uint8Array::from(bytes.as_slice())),
            Err(_) => post(&"the page and the engine are of different versions".into()),
        }
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&JsValue::NULL);
}

macro_rules! define_answer {
    ($($variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        fn answer(session: &mut Session, call: Call) -> postcard::Result<Vec<u8>> {
            match call {
                $(Call::$variant { $($argument),* } => {
                    postcard::to_allocvec(&session.$method($($argument),*))
                })*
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
