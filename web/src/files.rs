//! Opens a file that was dropped on the page or chosen.

use std::time::Duration;

use gisel_messages::{INPUT_BYTES, Setup};
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

use crate::app::{App, Tab};
use crate::{browser, sync};

pub fn open(app: App, files: Option<FileList>) {
    let Some(file) = files.and_then(|files| files.get(0)) else { return };
    spawn_local(async move {
        match read(&file).await {
            Ok(text) => place(app, &file.name(), text),
            Err(reason) => {
                app.alert.set(Some(format!("{} could not be opened: {reason}", file.name())))
            }
        }
    });
}

async fn read(file: &File) -> Result<String, String> {
    if file.size() > INPUT_BYTES as f64 {
        return Err(format!("it is over the page's limit of {} MiB.", INPUT_BYTES >> 20));
    }
    let buffer =
        JsFuture::from(file.array_buffer()).await.map_err(|_| "the browser could not read it.")?;
    let text = gisel_mir::text::decode(Uint8Array::new(&buffer).to_vec());
    // A large file takes long enough to read that loading it should be a task of its own.
    browser::sleep(Duration::ZERO).await;
    text.map_err(|error| format!("{}; {}", error.message, error.help.unwrap_or_default()))
}

fn place(app: App, name: &str, text: String) {
    app.alert.set(None);
    if name.ends_with(".gisel") {
        return app
            .open_fragment(&format!("#{}", text.trim().rsplit('#').next().unwrap_or_default()));
    }
    let setup = app.setup.get_untracked();
    if name.ends_with(".td") {
        app.open_new(Setup { rules: text, ..setup });
        app.tab.set(Tab::Rules);
    } else {
        sync::follow_run_line(app, &text);
        app.open_new(Setup { input: text, function: None, ..setup });
        app.tab.set(Tab::Input);
    }
}
