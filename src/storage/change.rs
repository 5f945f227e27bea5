//! A pending change to one file.

use super::error::{FileConflict, WriteConflict};
use crate::base::decode_bytes;

#[derive(Debug, Clone)]
pub struct FileChange {
    /// Relative to the source directory, with forward slashes.
    pub path: String,
    /// `None` if the file does not exist.
    pub old_contents: Option<Vec<u8>>,
    pub new_contents: Vec<u8>,
    pub conflict: Option<WriteConflict>,
}

impl FileChange {
    /// Creates a change that has no conflict.
    pub fn new(path: &str, old_contents: Option<Vec<u8>>, new_contents: impl AsRef<[u8]>) -> Self {
        let new_contents = new_contents.as_ref().to_vec();
        Self { path: path.to_owned(), old_contents, new_contents, conflict: None }
    }

    pub fn needs_write(&self) -> bool {
        self.old_contents.as_ref() != Some(&self.new_contents)
    }

    pub fn get_conflict(&self) -> Option<FileConflict> {
        Some(FileConflict { reason: self.conflict.clone()?, path: self.path.clone() })
    }

    /// Returns a unified diff that ignores carriage returns.
    pub fn format_diff(&self) -> String {
        let decode_text = |bytes: &[u8]| decode_bytes(bytes).replace('\r', "");
        let old_text = self.old_contents.as_deref().map(decode_text).unwrap_or_default();
        let new_text = decode_text(&self.new_contents);
        let old_name = if self.old_contents.is_some() { &self.path } else { "/dev/null" };
        similar::TextDiff::from_lines(&old_text, &new_text)
            .unified_diff()
            .header(old_name, &self.path)
            .to_string()
    }
}
