#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = gisel::decode(bytes.to_vec()) {
        gisel_fuzz::exercise(&gisel_fuzz::request(&text));
    }
});
