//! Functions share nothing that changes, so those of a large file run side by side.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Less input than this for each thread is done sooner than the thread starts.
const BYTES_PER_THREAD: usize = 128 << 10;

/// Does `work` for each index below `count`, and hands the results to `take` in order, each as soon
/// as it can. Where there are no threads, this one does it all.
pub fn in_order<T: Send>(
    count: usize,
    bytes: usize,
    work: impl Fn(usize) -> T + Sync,
    take: impl FnMut(T) + Send,
) {
    on_threads(count.min(bytes / BYTES_PER_THREAD), count, work, take);
}

/// The results of work that is always worth a thread.
pub fn map_all<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut results = Vec::new();
    on_threads(count, count, work, |result| results.push(result));
    results
}

fn on_threads<T: Send>(
    wanted: usize,
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    take: impl FnMut(T) + Send,
) {
    if wanted < 2 || cfg!(target_family = "wasm") {
        return (0..count).map(work).for_each(take);
    }
    let next = AtomicUsize::new(0);
    let queue = Mutex::new(Queue { waiting: BTreeMap::new(), taken: 0, take });
    let take_turns = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for index in indices.take_while(|&index| index < count) {
            let result = work(index);
            queue.lock().unwrap_or_else(PoisonError::into_inner).add(index, result);
        }
    };
    let threads = thread::available_parallelism().map_or(1, |cores| wanted.min(cores.get()));
    thread::scope(|scope| {
        let start =
            |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, take_turns).ok();
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        take_turns();
        for other in others {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}

/// The results that are ready before their turn.
struct Queue<T, F> {
    waiting: BTreeMap<usize, T>,
    taken: usize,
    take: F,
}

impl<T, F: FnMut(T)> Queue<T, F> {
    fn add(&mut self, index: usize, result: T) {
        self.waiting.insert(index, result);
        while let Some(result) = self.waiting.remove(&self.taken) {
            (self.take)(result);
            self.taken += 1;
        }
    }
}
