#![no_main]

use gisel_fuzz::{exercise, function, request};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut request = request(&function(&text.as_bytes()[..text.len().min(400)]));
    request.rules = text.into();
    exercise(&request);
});
