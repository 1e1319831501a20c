//! Reads the files that were dropped on the page or chosen.

use std::time::Duration;

use gisel_messages::INPUT_BYTES;
use gisel_state::{File, head_with_run_line, is_lesson_file};
use leptos::task::spawn_local;
use web_sys::FileList;

use crate::client::Client;
use crate::store::Actions;
use crate::{authoring, browser};

pub fn open(list: FileList, engine: Client, act: Actions) {
    open_each(list, is_lesson_file, engine, act);
}

/// Whatever the file is called, and however far its author has come.
pub fn open_lesson(list: FileList, engine: Client, act: Actions) {
    open_each(list, |_, _| true, engine, act);
}

fn open_each(list: FileList, is_lesson: fn(&str, &str) -> bool, engine: Client, act: Actions) {
    let handles: Vec<_> = (0..list.length()).filter_map(|index| list.get(index)).collect();
    spawn_local(async move {
        let (mut files, mut lessons, mut refusals) = (Vec::new(), Vec::new(), Vec::new());
        for handle in &handles {
            let taken = match read(handle, engine).await {
                Ok(file) if !is_lesson(&file.name, &file.text) => {
                    files.push(file);
                    Ok(())
                }
                Ok(_) if handles.len() > 1 => Err("it is a lesson, so open it alone.".into()),
                Ok(file) => authoring::pack(&file.text).await.map(|at| lessons.push(at)),
                Err(why) => Err(why),
            };
            let refusal = |why| format!("{} could not be opened: {why}", handle.name());
            refusals.extend(taken.err().map(refusal));
        }
        act.change(|workspace| {
            match lessons.first() {
                Some(lesson) => workspace.open_address(&lesson.fragment()),
                None => workspace.open_files(files),
            }
            refusals.into_iter().for_each(|refusal| workspace.add_alert(&refusal));
        });
    });
}

async fn read(handle: &web_sys::File, engine: Client) -> Result<File, String> {
    if handle.size() > INPUT_BYTES as f64 {
        return Err(format!("it is over the page's limit of {} MiB.", INPUT_BYTES >> 20));
    }
    let text = browser::read_text(handle).await.ok_or("the browser could not read it.")?;
    // Opening it would put the user's text aside for something that cannot be edited.
    if text.contains('\0') {
        return Err("it is a binary file. For LLVM bitcode, use llvm-dis first.".into());
    }
    // A large file takes long enough to read that loading it should be a task of its own.
    browser::sleep(Duration::ZERO).await;
    let run_line = match head_with_run_line(&text) {
        Some(head) => engine.read_run_line(head.into()).await.flatten(),
        None => None,
    };
    Ok(File { name: handle.name(), text, run_line })
}
