//! The worker that runs the passes and shows their steps.

use gisel_worker::serve::{ENGINE, serve};

fn main() {
    serve::<ENGINE>();
}
