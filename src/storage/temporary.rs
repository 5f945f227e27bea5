//! A temporary directory in which a child process runs.

use std::io;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::base::HostPath;

/// Dropping this value removes the directory and its contents.
pub struct TemporaryDirectory(TempDir);

impl TemporaryDirectory {
    /// Creates a directory in `parent`, which defaults to the system's temporary directory.
    pub fn create_directory(prefix: &str, parent: Option<&str>) -> io::Result<Self> {
        let parent = parent.map_or_else(std::env::temp_dir, PathBuf::from);
        tempfile::Builder::new().prefix(prefix).tempdir_in(parent).map(Self)
    }

    pub fn get_path(&self) -> HostPath {
        HostPath::new(&self.0.path().to_string_lossy())
    }

    pub fn write_file(&self, file_name: &str, text: &str) -> io::Result<()> {
        fs_err::write(self.0.path().join(file_name), text)
    }
}
