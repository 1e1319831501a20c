#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut request = gisel_fuzz::generated(bytes);
    request.options.verify = true;
    if std::env::var_os("SHOW").is_some() {
        println!("# {}\n{}", request.options.to_args().join(" "), request.input);
    }
    // The input is valid, so an error means that a pass built something that is not.
    let report = gisel::trace(&request);
    assert!(report.output.is_some(), "{:?}", report.diagnostics);
    // One hard query can take the checker a second.
    if std::env::var_os("CHECK").is_some() {
        gisel::check_steps(&request, drop);
    }
});
