//! Functions share nothing that changes, so those of a large file run side by side.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Less input than this for each thread is done sooner than the thread starts.
const BYTES_PER_THREAD: usize = 128 << 10;

/// `work` for each index below `count`, in order. Where there are no threads, this one does it all.
pub fn map<T: Send>(count: usize, bytes: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    on_threads(count.min(bytes / BYTES_PER_THREAD), count, work)
}

/// The same for work that is always worth a thread.
pub fn map_all<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    on_threads(count, count, work)
}

fn on_threads<T: Send>(wanted: usize, count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if wanted < 2 || cfg!(target_family = "wasm") {
        return (0..count).map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_turns = || -> Vec<(usize, T)> {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.take_while(|&index| index < count).map(|index| (index, work(index))).collect()
    };
    let threads = thread::available_parallelism().map_or(1, |cores| wanted.min(cores.get()));
    let mut results = thread::scope(|scope| {
        let start =
            |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, take_turns).ok();
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        let mut results = take_turns();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
