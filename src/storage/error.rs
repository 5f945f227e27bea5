//! The errors of writing and removing files.

use std::io;
use std::path::PathBuf;

use itertools::Itertools;

use crate::base::{InputError, Os};
use crate::cmake::MalformedPresetsError;
use crate::layout::BACKUPS_DIR;

/// The reason why overwriting a file requires `--force`.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum WriteConflict {
    #[error("was not written by toolfit")]
    Unmanaged,
    #[error("was edited after toolfit wrote it")]
    Modified,
    #[error("was generated for {}", .0.get_display_name())]
    OsMismatch(Os),
    #[error(transparent)]
    MalformedPresets(MalformedPresetsError),
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{path} {reason}")]
pub struct FileConflict {
    /// Relative to the source directory.
    pub path: String,
    pub reason: WriteConflict,
}

/// An `io::Error` without a `path` beside it comes from `fs_err`, and names its operation and path.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error(
        "nothing was written:\n  {}\nMove the file, or pass --force to overwrite it and keep a \
         backup in {BACKUPS_DIR}.",
        .0.iter().join("\n  ")
    )]
    Conflicts(Vec<FileConflict>),
    #[error(
        "nothing was written: {} is a symbolic link, and toolfit writes only inside the source \
         directory. To build in another directory, set build_dir",
        .0.display()
    )]
    Symlink(PathBuf),
    #[error("nothing was written: the source directory is on a simulated host")]
    NotLocal,
    #[error("nothing was written: {0}")]
    Io(#[from] io::Error),
    #[error("nothing was written: failed to write `{}`: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error(
        "only some files were written: failed to write `{}`: {source}. Run the command again",
        path.display()
    )]
    PartialWrite { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Remove(io::Error),
    #[error("failed to serialize a TOML file: {0}")]
    Serialize(#[from] toml::ser::Error),
    /// The destination, or the file to update, is unusable.
    #[error(transparent)]
    Input(#[from] InputError),
}
