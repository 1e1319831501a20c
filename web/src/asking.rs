//! Keeps a question to a worker in step with the signals that it is made from.

use std::pin::Pin;
use std::task::{Context, Waker};

use leptos::prelude::*;
use leptos::task::spawn_local;

/// Does `work` for each question, one at a time. Questions that are overtaken are never asked.
pub fn follow<Question: 'static, Work: Future<Output = ()>>(
    question: impl Fn() -> Option<Question> + 'static,
    work: impl Fn(Question) -> Work + Copy + 'static,
) {
    follow_by(spawn_local, question, work);
}

/// The same for what the user waits for. It is asked before the views redraw, and not after them.
pub fn follow_at_once<Question: 'static, Work: Future<Output = ()>>(
    question: impl Fn() -> Option<Question> + 'static,
    work: impl Fn(Question) -> Work + Copy + 'static,
) {
    follow_by(start_now, question, work);
}

type Task = Pin<Box<dyn Future<Output = ()>>>;

fn follow_by<Question: 'static, Work: Future<Output = ()>>(
    start: fn(Task),
    question: impl Fn() -> Option<Question> + 'static,
    work: impl Fn(Question) -> Work + Copy + 'static,
) {
    let next = StoredValue::new_local(None);
    let is_working = StoredValue::new(false);
    Effect::new(move || {
        next.set_value(question());
        if !is_working.get_value() {
            is_working.set_value(true);
            start(Box::pin(async move {
                while let Some(question) = next.try_update_value(Option::take).flatten() {
                    work(question).await;
                }
                is_working.try_set_value(false);
            }));
        }
    });
}

fn start_now(mut task: Task) {
    if untrack(|| task.as_mut().poll(&mut Context::from_waker(Waker::noop()))).is_pending() {
        spawn_local(task);
    }
}

/// The answer to the latest question that has one. It stays on show while the next is on its way.
pub fn answers<Question: 'static, Answer: Default + PartialEq + Send + Sync + 'static, Work>(
    question: impl Fn() -> Option<Question> + 'static,
    ask: impl Fn(Question) -> Work + Copy + 'static,
) -> RwSignal<Answer>
where
    Work: Future<Output = Option<Answer>>,
{
    let latest = RwSignal::new(Answer::default());
    follow(question, move |question| async move {
        if let Some(answer) = ask(question).await
            && latest.try_with_untracked(|latest| *latest != answer) == Some(true)
        {
            latest.set(answer);
        }
    });
    latest
}
