#![no_main]

use gisel_fuzz::{exercise, generated};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut request = generated(&text.as_bytes()[..text.len().min(400)]);
    request.rules = text.into();
    exercise(&request);
});
