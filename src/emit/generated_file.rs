//! Generated files and their paths.

#[derive(Debug, Clone, PartialEq)]
pub struct GeneratedFile {
    /// Relative to the source directory, with forward slashes.
    pub path: String,
    pub contents: String,
}

impl GeneratedFile {
    pub fn new(path: impl Into<String>, contents: impl Into<String>) -> Self {
        Self { path: path.into(), contents: contents.into() }
    }
}
