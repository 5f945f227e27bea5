//! Checks who created the CMake cache in a build directory, and clears a stale one.

use super::directories::Storage;
use super::error::WriteError;
use super::files::read_regular_file;
use crate::base::{HostPath, decode_bytes};
use crate::layout::{CMAKE_CACHE_FILE, CMAKE_FILES_DIR, STAMP_FILE};
use crate::plan::STAMP_VARIABLE;
use std::path::Path;

#[derive(Debug, Clone)]
pub struct BuildDirectory {
    pub path: HostPath,
    /// Whether the user set `build_dir`.
    pub is_custom: bool,
    /// A cache without this stamp is stale. With `None`, the cache is never cleared.
    pub expected_stamp: Option<String>,
}

struct CmakeCache<'a> {
    build_dir: &'a Path,
    text: String,
}

impl<'a> CmakeCache<'a> {
    fn read_from_directory(build_dir: &'a Path) -> Option<Self> {
        let bytes = read_regular_file(&build_dir.join(CMAKE_CACHE_FILE)).ok()?;
        Some(Self { build_dir, text: decode_bytes(&bytes) })
    }

    fn get_internal_path(&self, name: &str) -> Option<&Path> {
        let mut lines = self.text.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(":INTERNAL=")).map(Path::new)
    }

    /// Returns whether the cache was moved or copied from another directory, which CMake rejects.
    fn is_relocated(&self) -> bool {
        self.get_internal_path("CMAKE_CACHEFILE_DIR")
            .is_some_and(|original_dir| !is_same_path(original_dir, self.build_dir))
    }

    /// Returns whether toolfit did not create this cache for `source_dir`.
    fn is_unmanaged(&self, source_dir: &Path) -> bool {
        if !self.text.contains(STAMP_VARIABLE) && !self.build_dir.join(STAMP_FILE).exists() {
            return true;
        }
        // A cache that was copied with its source tree names the original tree, and may be cleared.
        !self.is_relocated()
            && self
                .get_internal_path("CMAKE_HOME_DIRECTORY")
                .is_some_and(|home_dir| home_dir.exists() && !is_same_path(home_dir, source_dir))
    }
}

fn is_same_path(left: &Path, right: &Path) -> bool {
    fs_err::canonicalize(left).ok() == fs_err::canonicalize(right).ok()
}

impl Storage {
    /// Returns whether `build_dir` has a CMake cache that toolfit did not create for this source
    /// directory.
    pub fn contains_unmanaged_cache(&self, build_dir: &HostPath) -> bool {
        let Some(source_dir) = self.get_source_dir() else { return false };
        CmakeCache::read_from_directory(build_dir.as_native_path())
            .is_some_and(|cache| cache.is_unmanaged(source_dir))
    }
}

impl BuildDirectory {
    /// Removes the same files as `cmake --fresh` if the cache was created for another selection or
    /// directory. Returns whether it did.
    pub(super) fn clear_stale_cache(&self, source_dir: &Path) -> Result<bool, WriteError> {
        let build_dir = self.path.as_native_path();
        let Some(stamp) = &self.expected_stamp else { return Ok(false) };
        let Some(cache) = CmakeCache::read_from_directory(build_dir) else { return Ok(false) };
        let is_current = cache.text.contains(stamp) && !cache.is_relocated();
        if is_current || (self.is_custom && cache.is_unmanaged(source_dir)) {
            return Ok(false);
        }
        // Remove the cache last, so that the next run completes an interrupted removal.
        let cmake_files_dir = build_dir.join(CMAKE_FILES_DIR);
        if cmake_files_dir.exists() {
            fs_err::remove_dir_all(cmake_files_dir)?;
        }
        fs_err::remove_file(build_dir.join(CMAKE_CACHE_FILE))?;
        tracing::debug!(build_dir = %self.path, "cleared stale CMake cache");
        Ok(true)
    }
}
