//! The lessons that authors bring: their addresses, and a rehearsal that finds their mistakes.

use std::sync::Arc;

use gisel_messages::RunReport;
use gisel_state::{Bookmark, Chapter, Mistake, Shelf, Submission, Trial, Verdicts};
use js_sys::{Error, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::client::Client;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[wasm_bindgen(js_name = packLesson)]
    fn pack_lesson(text: &str) -> Promise;
    #[wasm_bindgen(js_name = unpackLesson)]
    fn unpack_lesson(packed: &str) -> Promise;
}

/// The first page of the lesson with this Markdown.
pub async fn pack(text: &str) -> Result<Bookmark, String> {
    let packed = JsFuture::from(pack_lesson(text)).await.map_err(reason)?;
    let packed = packed.as_string().unwrap_or_default();
    // A file that is no lesson is refused here, under its name.
    Ok(unpack(&packed).await?.bookmark(Shelf::Own, 0))
}

pub async fn unpack(packed: &str) -> Result<Chapter, String> {
    let lesson = JsFuture::from(unpack_lesson(packed)).await.map_err(reason)?;
    serde_wasm_bindgen::from_value(lesson).map_err(|error| error.to_string())
}

fn reason(thrown: JsValue) -> String {
    thrown.unchecked_into::<Error>().message().into()
}

/// The mistakes in its text and in its runs, in the order of their lines.
pub async fn rehearse(lesson: &Chapter, worker: Client) -> Vec<Mistake> {
    let mut mistakes = lesson.mistakes.clone();
    for trial in lesson.trials() {
        let stopped = || vec![trial.mistake(&format!("stops the engine: {}", worker.last_fault()))];
        mistakes.extend(play(&trial, worker).await.unwrap_or_else(stopped));
    }
    worker.stop();
    mistakes.sort_by_key(|mistake| mistake.line);
    mistakes
}

async fn play(trial: &Trial<'_>, worker: Client) -> Option<Vec<Mistake>> {
    let RunReport { problems, timeline, .. } = worker.run(trial.setup.clone()).await?;
    let Some(timeline) = timeline.map(Arc::new) else {
        return Some(trial.mistakes(&problems, None));
    };
    let mut verdicts = Verdicts::new(timeline.clone());
    if trial.needs_verdicts() {
        let steps: Vec<_> = verdicts.awaited(1).collect();
        verdicts.record(&steps, worker.judge(steps.clone()).await?);
    }
    let run = Submission {
        input: &trial.setup.input,
        timeline: &timeline,
        output: &worker.mir(usize::MAX).await?,
        verdicts: &verdicts,
    };
    Some(trial.mistakes(&problems, Some(&run)))
}
