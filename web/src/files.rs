//! Reads the files that were dropped on the page or chosen.

use std::time::Duration;

use gisel_messages::INPUT_BYTES;
use gisel_state::{File, head_with_run_line};
use leptos::task::spawn_local;
use web_sys::FileList;

use crate::browser;
use crate::client::Client;
use crate::store::Actions;

pub fn open(list: FileList, engine: Client, act: Actions) {
    let handles: Vec<_> = (0..list.length()).filter_map(|index| list.get(index)).collect();
    spawn_local(async move {
        let (mut files, mut refusals) = (Vec::new(), Vec::new());
        for handle in handles {
            match read(&handle, engine).await {
                Ok(file) => files.push(file),
                Err(why) => refusals.push(format!("{} could not be opened: {why}", handle.name())),
            }
        }
        act.change(|workspace| {
            workspace.open_files(files);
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
