//! The worker that runs the passes and shows their steps.

mod protocol;
mod worker;

fn main() {
    worker::serve::<{ worker::ENGINE }>();
}
