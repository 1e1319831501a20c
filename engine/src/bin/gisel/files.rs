//! Reading the input and writing the output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::{Status, messages};

pub fn read(path: &str) -> Result<String, Status> {
    // One byte more than the limit is enough for the engine to refuse an endless stream.
    let most = gisel::INPUT_LIMIT as u64 + 1;
    let mut bytes = Vec::new();
    let read = match path {
        "-" => io::stdin().take(most).read_to_end(&mut bytes),
        _ => File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(most) as usize + 1);
            file.take(most).read_to_end(&mut bytes)
        }),
    };
    read.map_err(|error| messages::failure(path, &format!("cannot read it: {error}"), None))?;
    gisel::decode(bytes)
        .map_err(|error| messages::failure(path, &error.message, error.help.as_deref()))
}

/// One of the files that make up a text.
pub struct Part {
    pub name: String,
    pub start: usize,
}

/// Adds the files to `text`. A comment stands between two, which also ends a diff's last hunk.
pub fn join<'p>(
    paths: impl Iterator<Item = &'p str>,
    text: &mut String,
) -> Result<Vec<Part>, Status> {
    let mut parts = Vec::new();
    for path in paths {
        if !parts.is_empty() {
            *text += "\n//---\n\n";
        }
        let name = if path == "-" { "<stdin>" } else { path };
        parts.push(Part { name: name.into(), start: text.len() });
        *text += &read(path)?;
    }
    Ok(parts)
}

/// Writes to standard output unless a file is named.
pub fn write(path: Option<&str>, text: &str) -> Result<(), Status> {
    let path = path.unwrap_or("-");
    let written = match path {
        "-" => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
        _ => replace(Path::new(path), text),
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let name = if path == "-" { "<stdout>" } else { path };
            Err(messages::failure(name, &format!("cannot write it: {error}"), None))
        }
        _ => Ok(()),
    }
}

/// A regular file is replaced whole or not at all. A device, pipe or link is written through.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::symlink_metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        return fs::write(path, text);
    }
    if existing.is_some() {
        // Renaming would get round a file's being read-only.
        File::options().write(true).open(path)?;
    }
    let draft = path.with_file_name(format!(".gisel-{}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    file.write_all(text.as_bytes())
        .and_then(|()| existing.map_or(Ok(()), |it| file.set_permissions(it.permissions())))
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
