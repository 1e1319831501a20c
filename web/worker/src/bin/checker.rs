//! The worker that also has the checker and the interpreter. The first example does not wait for it.

use gisel_worker::serve::{CHECKER, serve};

fn main() {
    serve::<CHECKER>();
}
