#![no_main]

use gisel_fuzz::{exercise, generate, request};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut request = request(&generate::function(&text.as_bytes()[..text.len().min(150)]));
    request.rules = text.into();
    exercise(&request);
});
