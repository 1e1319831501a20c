//! What the fuzz targets share. Any input may be refused, but none may panic or hang.

use gisel::{Options, Release, Request};
use gisel_mir::generate::{self, Profile, Unstructured};

const RELEASES: [Release; 2] = [Release::Llvm22, Release::Llvm23];
const OPTIONS: [&str; 9] = [
    "",
    "-O0",
    "--whole-pipeline",
    "--whole-pipeline -O0",
    "--whole-pipeline --proposals -mtriple=arm64-apple-ios -mcpu=apple-m1",
    "--proposals -run-pass=cse,aarch64-prelegalizer-combiner,legalizer",
    "-mtriple=arm64-apple-ios -mattr=+fullfp16,+cssc,+lse -run-pass=legalizer",
    "-mtriple=aarch64_be -mattr=+strict-align",
    "-run-pass=aarch64-postlegalizer-combiner",
];

/// A run on valid MIR, from any bytes.
pub fn generated(bytes: &[u8]) -> Request {
    let (options, bytes) = (options(bytes.len()), &mut Unstructured::new(bytes));
    let function = generate::function("f", &Profile::fuzz(), bytes);
    Request::new(generate::file(&[generate::for_release(function, options.llvm, bytes)]), options)
}

pub fn request(input: &str) -> Request {
    Request::new(input, options(input.len()))
}

/// The options follow from the input's length, so that a saved input repeats its run.
fn options(length: usize) -> Options {
    let args = OPTIONS[length % OPTIONS.len()].split_whitespace().chain(["-global-isel-abort=2"]);
    let (mut options, _) = Options::from_args(&args.collect::<Vec<_>>()).unwrap();
    options.llvm = RELEASES[length / OPTIONS.len() % RELEASES.len()];
    options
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
