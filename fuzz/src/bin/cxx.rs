#![no_main]

use gisel_fuzz::{exercise, generated};

// The text is a function that a rule calls, so that most inputs reach the C++ parser.
libfuzzer_sys::fuzz_target!(|body: &str| {
    let mut request = generated(&body.as_bytes()[..body.len().min(400)]);
    request.rules = format!(
        "def fuzzed : GICombineRule<(defs root:$r),
           (combine (wip_match_opcode COPY, G_ADD):$r, [{{ return run(*${{r}}); }}])>;
         static bool run(MachineInstr &MI) {{ {body} }}"
    );
    exercise(&request);
});
