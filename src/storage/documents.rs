//! Reads text files of limited size.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::base::{InputError, MAX_FILE_BYTES, TextDocument, decode_bytes};

/// Reads a file that the user named, which may be a pipe.
pub fn read_document(path: impl AsRef<Path>) -> Result<TextDocument, InputError> {
    let name = path.as_ref().display();
    let mut bytes = Vec::new();
    File::open(&path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| create_read_error(&name, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let message = format!("the file exceeds the size limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(InputError::new(name, message));
    }
    Ok(TextDocument::new(name, decode_bytes(&bytes)))
}

/// Reads a file that the user did not name. Returns `None` unless `path` is a regular file, because
/// reading through a link to a terminal or a pipe could block forever.
pub fn read_document_if_exists(path: impl AsRef<Path>) -> Result<Option<TextDocument>, InputError> {
    if path.as_ref().is_file() { read_document(path).map(Some) } else { Ok(None) }
}

/// `error` must not come from `fs_err`, whose message would repeat `name`.
pub fn create_read_error(name: impl Display, error: &io::Error) -> InputError {
    InputError::new(name, format!("failed to read the file: {error}"))
}
