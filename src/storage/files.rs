//! File system primitives.

use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use super::error::WriteError;
use crate::base::MAX_FILE_BYTES;

pub fn is_directory(path: &Path) -> bool {
    path.is_dir()
}

/// Returns the entries of `directory`, or none if it cannot be read.
pub fn iter_directory(directory: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    std::fs::read_dir(directory).into_iter().flatten().flatten()
}

/// Returns the `*.toml` files in `directory`, sorted by name.
pub fn list_toml_files(directory: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = iter_directory(directory)
        .filter(is_file_entry)
        .map(|entry| entry.path())
        .filter(|path| has_extension(path, "toml"))
        .collect();
    files.sort();
    files
}

/// The directory listing includes the file type, so only a symbolic link needs a `stat` call.
fn is_file_entry(entry: &DirEntry) -> bool {
    entry.file_type().is_ok_and(|file_type| file_type.is_file()) || entry.path().is_file()
}

pub fn has_extension(path: &Path, expected: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(expected))
}

/// Reads `path`, unless it is a device, a pipe, a directory, or larger than [`MAX_FILE_BYTES`].
pub fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs_err::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "`{}` is not a regular file of at most {} MiB",
            path.display(),
            MAX_FILE_BYTES >> 20
        )));
    }
    fs_err::read(path)
}

/// Writes to `path` in place, so that it may be a device such as `/dev/stdout`.
pub fn write_file(path: &Path, text: &str) -> io::Result<()> {
    fs_err::write(path, text)
}

pub fn reject_symlink(path: &Path) -> Result<(), WriteError> {
    if path.is_symlink() { Err(WriteError::Symlink(path.to_owned())) } else { Ok(()) }
}

/// Fails if `path`, or one of its ancestors below `root`, is a symbolic link. A source tree is
/// untrusted, and could link to any file of the user.
pub fn reject_symlinks_below(root: &Path, path: &Path) -> Result<(), WriteError> {
    path.ancestors().take_while(|ancestor| *ancestor != root).try_for_each(reject_symlink)
}
