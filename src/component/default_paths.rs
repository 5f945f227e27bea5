//! Default paths for the installs of a hand-written machine file. An omitted path is assumed to be
//! the location that the vendor's installer uses for that version.

use super::install::Install;
use crate::base::{HostPath, Os};

pub trait DefaultPaths: Install + Clone {
    /// Sets each unspecified path that can be derived from the kind, version and root directory.
    fn fill_default_paths(&mut self, os: Os);

    /// Returns a copy with the default paths filled in. A detected install is returned unchanged:
    /// detection records every file that exists, so an unspecified path is really missing.
    fn with_default_paths(&self, os: Os) -> Self {
        let mut install = self.clone();
        if self.get_origins().is_empty() {
            install.fill_default_paths(os);
        }
        install
    }
}

/// Sets `path` to `root/relative` if it is `None`.
pub fn set_default_subpath(
    path: &mut Option<HostPath>,
    root: &HostPath,
    relative: impl AsRef<str>,
) {
    path.get_or_insert_with(|| root.join_path(relative));
}

/// Returns the library directory relative to `root`. For `/usr`, assumes Debian's multiarch layout.
pub fn get_unix_library_dir(root: &HostPath) -> &'static str {
    if root.as_str() == "/usr" { "lib/x86_64-linux-gnu" } else { "lib" }
}
