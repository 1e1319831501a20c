//! What the fuzz targets share. Any input may be refused, but none may panic or hang.

use gisel::{Options, Request};
use gisel_mir::generate::{self, Profile, Unstructured};

const OPTIONS: [&str; 6] = [
    "",
    "-O0",
    "--proposals -run-pass=cse,aarch64-prelegalizer-combiner,legalizer",
    "-mtriple=arm64-apple-ios -mattr=+fullfp16,+cssc,+lse -run-pass=legalizer",
    "-mtriple=aarch64_be -mattr=+strict-align",
    "-run-pass=aarch64-postlegalizer-combiner",
];

/// Valid MIR from any bytes.
pub fn function(bytes: &[u8]) -> String {
    generate::file(&[generate::function("f", &Profile::fuzz(), &mut Unstructured::new(bytes))])
}

/// The options follow from the text's length, so that a saved input repeats its run.
pub fn request(input: &str) -> Request {
    let args =
        OPTIONS[input.len() % OPTIONS.len()].split_whitespace().chain(["-global-isel-abort=2"]);
    Request::new(input, Options::from_args(&args.collect::<Vec<_>>()).unwrap().0)
}

/// Also checks that each message points into the text that it is about.
pub fn exercise(request: &Request) {
    for diagnostic in gisel::trace(request).diagnostics {
        let text =
            if diagnostic.source == gisel::Source::Rules { &request.rules } else { &request.input };
        assert!(diagnostic.span.is_none_or(|span| span.start <= span.end), "{diagnostic:?}");
        diagnostic.span.map(|span| span.line_and_column(text));
    }
}
