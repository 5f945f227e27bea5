//! Memoizes file system queries for the duration of one detection. Many locations, detectors and
//! symlinks lead to the same paths.

use std::sync::{Arc, Mutex, OnceLock};

use fnv::FnvHashMap;

use crate::base::{HostPath, Os, lock_mutex};
use crate::host::{FileType, Host, HostError};

/// The entry names of a directory, sorted.
pub type DirectoryListing = Arc<[String]>;

pub struct FileCache {
    host: Arc<dyn Host>,
    file_types: PathCache<FileType>,
    canonical_paths: PathCache<HostPath>,
    listings: PathCache<DirectoryListing>,
}

impl FileCache {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self {
            host,
            file_types: PathCache::new(),
            canonical_paths: PathCache::new(),
            listings: PathCache::new(),
        }
    }

    pub fn get_file_type(&self, path: &HostPath) -> Result<FileType, HostError> {
        self.file_types.get_or_query(path, || self.host.get_file_type(path))
    }

    /// On Linux, resolves one component at a time, so that each directory is resolved only once.
    /// Other systems also normalize letter case, for which they need the whole path.
    pub fn canonicalize_path(&self, path: &HostPath) -> Result<HostPath, HostError> {
        /// Limits the recursion for paths that are read from files.
        const MAX_COMPONENT_COUNT: usize = 64;

        self.canonical_paths.get_or_query(path, || {
            let name = path.get_file_name();
            if self.host.get_os() == Os::Linux
                && path.is_absolute()
                && name != ".."
                && (2..=MAX_COMPONENT_COUNT).contains(&path.get_components().count())
                && let Some(parent) = path.get_parent()
            {
                self.host.canonicalize_entry(&self.canonicalize_path(&parent)?.join_path(name))
            } else {
                self.host.canonicalize_path(path)
            }
        })
    }

    /// Resolves the symlinks in all components of `path` except the last.
    pub fn canonicalize_parent(&self, path: &HostPath) -> Result<HostPath, HostError> {
        let parent = path.get_parent().ok_or(HostError::NotFound)?;
        Ok(self.canonicalize_path(&parent)?.join_path(path.get_file_name()))
    }

    pub fn read_directory(&self, directory: &HostPath) -> Result<DirectoryListing, HostError> {
        self.listings.get_or_query(directory, || {
            let mut names = self.host.read_directory(directory)?;
            names.sort_unstable();
            Ok(names.into())
        })
    }
}

type CacheEntry<T> = Arc<OnceLock<Result<T, HostError>>>;

/// Keyed by the path's text, which is cheaper to hash than a case-insensitive `HostPath`.
struct PathCache<T>(Mutex<FnvHashMap<String, CacheEntry<T>>>);

impl<T: Clone> PathCache<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// The map is unlocked while `query` runs, so a query that blocks affects only its own `path`.
    fn get_or_query(
        &self,
        path: &HostPath,
        query: impl FnOnce() -> Result<T, HostError>,
    ) -> Result<T, HostError> {
        let entry = Arc::clone(lock_mutex(&self.0).entry(path.as_str().to_owned()).or_default());
        entry.get_or_init(query).clone()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::host::RealHost;

    #[test]
    fn canonical_paths_equal_those_of_host() {
        let directory = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(directory.path().join("real/bin")).unwrap();
        std::fs::write(directory.path().join("real/bin/g++"), "").unwrap();
        let symlinks =
            [("bin", "real/bin"), ("real/bin/c++", "g++"), ("loop", "loop"), ("dangling", "none")];
        for (link, target) in symlinks {
            symlink(target, directory.path().join(link)).unwrap();
        }
        let root = HostPath::from_native(directory.path()).unwrap();
        let cache = FileCache::new(Arc::new(RealHost));
        for path in ["bin/c++", "bin/../bin/g++", "bin/..", "bin/g++/x", "loop/x", "dangling"] {
            let path = root.join_path(path);
            assert_eq!(cache.canonicalize_path(&path), RealHost.canonicalize_path(&path), "{path}");
        }
    }
}
