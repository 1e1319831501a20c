//! A large file's functions run side by side.

use gisel::{Options, Request, run};

#[test]
fn a_large_file_gives_what_its_functions_give_alone() {
    let padding = " ".repeat(8 << 10);
    let function = |number: usize| {
        format!(
            "---\nname: f{number}\nbody: |\n  ;{padding}\n  %x:_(s32) = COPY $w0\n  \
             %c:_(s32) = G_CONSTANT i32 {number}\n  %r:_(s32) = G_UDIV %x, %c\n  $w0 = COPY %r\n...\n"
        )
    };
    let output = |input: String| run(&Request::new(input, Options::default())).output.unwrap();
    let functions = || (1..=64).map(function);
    assert_eq!(output(functions().collect()), functions().map(output).collect::<String>());
}
