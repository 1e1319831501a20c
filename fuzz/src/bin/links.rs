#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gisel::Link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The checksum would stop nearly every input, so each is also tried as a link's JSON.
    let packed =
        URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 0));
    for link in [Link::decode(text), Link::decode(&format!("#v1/{packed}"))].into_iter().flatten() {
        let fragment = link.encode().unwrap();
        assert_eq!(Link::decode(&fragment).unwrap().encode().unwrap(), fragment);
        gisel_fuzz::exercise(&link.request);
        gisel::export(&link.request);
    }
});
