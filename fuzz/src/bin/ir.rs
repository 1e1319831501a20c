#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The declaration makes any text IR.
    gisel_fuzz::exercise(&gisel_fuzz::request(&format!("declare void @fuzz()\n{text}")));
});
