//! Reading the input and writing the output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Status, messages};

const BUFFER_BYTES: usize = 16 << 10;

/// Decodes as [`gisel::decode`] does, but as it reads, so that a large file is not held twice.
pub fn read(path: &str) -> Result<String, Status> {
    // One byte more than the limit is enough for the engine to refuse an endless stream, and
    // UTF-16 may take two for each.
    let most = 2 * (gisel::INPUT_LIMIT as u64 + 2);
    let mut text = String::new();
    let decoded = |bytes: &mut dyn Read, text: &mut String| {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
        decoder.build_with_buffer(bytes.take(most), vec![0; BUFFER_BYTES])?.read_to_string(text)
    };
    let read = match path {
        "-" => decoded(&mut io::stdin(), &mut text),
        _ => File::open(path).and_then(|mut file| {
            text.reserve(file.metadata()?.len().min(most) as usize + 1);
            decoded(&mut file, &mut text)
        }),
    };
    read.map_err(|error| messages::failure(path, &format!("cannot read it: {error}"), None))?;
    Ok(text)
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
    write_pieces(path, [text].into_iter())
}

pub fn write_pieces<'t>(
    path: Option<&str>,
    mut pieces: impl Iterator<Item = &'t str>,
) -> Result<(), Status> {
    let mut fill = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(4 * BUFFER_BYTES, out);
        pieces.try_for_each(|piece| out.write_all(piece.as_bytes()))?;
        out.flush()
    };
    let path = path.unwrap_or("-");
    let written = match path {
        "-" => fill(&mut io::stdout()),
        _ => replace(Path::new(path), fill),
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
fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::symlink_metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        return fill(&mut File::create(path)?);
    }
    if existing.is_some() {
        // Renaming would get round a file's being read-only.
        File::options().write(true).open(path)?;
    }
    let draft = path.with_file_name(format!(".gisel-{}.tmp", std::process::id()));
    let mut file = File::create_new(&draft)?;
    fill(&mut file)
        .and_then(|()| existing.map_or(Ok(()), |it| file.set_permissions(it.permissions())))
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
