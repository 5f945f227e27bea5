//! Read access to a source tree through the host.

use crate::base::HostPath;
use crate::host::Host;
use crate::target::ContentMarker;

/// A source directory on `host`. Its methods take a path that is absolute or relative to `root`,
/// and treat an I/O error like a missing file.
#[derive(Clone, Copy)]
pub struct SourceTree<'a> {
    pub host: &'a dyn Host,
    pub root: &'a HostPath,
}

impl SourceTree<'_> {
    fn resolve_path(self, path: &str) -> HostPath {
        HostPath::new(path).to_absolute(self.root)
    }

    pub fn read_file(self, path: &str) -> Option<String> {
        self.host.read_to_string(&self.resolve_path(path)).ok()
    }

    pub fn has_path(self, path: &str) -> bool {
        self.host.get_file_type(&self.resolve_path(path)).is_ok()
    }

    pub fn contains_marker(self, marker: &ContentMarker) -> bool {
        self.read_file(&marker.file).is_some_and(|contents| contents.contains(&marker.text))
    }

    /// Returns whether the directory `path` is empty or missing.
    pub fn is_empty_directory(self, path: &str) -> bool {
        self.host.read_directory(&self.resolve_path(path)).unwrap_or_default().is_empty()
    }
}
