//! How a script detects and clears a build directory that was used for another selection.

use crate::layout::{CMAKE_CACHE_FILE, CMAKE_FILES_DIR, OBJECT_DIR, STAMP_FILE};

/// All paths are relative to the build directory.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CacheInvalidation {
    /// The file that contains the stamp.
    pub stamp_file: &'static str,
    /// Whether the script writes `stamp_file`. Otherwise the configure step does.
    pub writes_stamp_file: bool,
    /// The CMake cache to delete if the stamp differs.
    pub cache_file: Option<&'static str>,
    /// The directory to delete if the stamp differs.
    pub stale_directory: &'static str,
    pub comment: &'static str,
}

impl CacheInvalidation {
    /// For a build whose configure step the script runs itself.
    pub(super) const DIRECT_CMAKE: Self = Self {
        stamp_file: CMAKE_CACHE_FILE,
        writes_stamp_file: false,
        cache_file: Some(CMAKE_CACHE_FILE),
        stale_directory: CMAKE_FILES_DIR,
        comment: "CMake never replaces cached compilers, so clear the cache of another selection.",
    };

    /// For a build in which another program runs CMake.
    pub(super) const INDIRECT_CMAKE: Self =
        Self { stamp_file: STAMP_FILE, writes_stamp_file: true, ..Self::DIRECT_CMAKE };

    /// For a build without CMake.
    pub(super) const OBJECT_FILES: Self = Self {
        stamp_file: STAMP_FILE,
        writes_stamp_file: true,
        cache_file: None,
        stale_directory: OBJECT_DIR,
        comment: "Delete object files that were compiled for another selection.",
    };
}
