//! The worker that also has the checker and the interpreter. The first example does not wait for it.

mod protocol;
mod worker;

fn main() {
    worker::serve::<{ worker::CHECKER }>();
}
