//! Every path under `.toolfit/`, `.config/toolfit/` and `build-toolfit/`.
//!
//! Paths use forward slashes and are relative to the source directory, unless stated otherwise.

use crate::base::{Os, PresetName};

/// Contains the generated files of every preset.
pub const STATE_DIR: &str = ".toolfit";
/// Contains the name of the active preset.
pub const ACTIVE_PRESET_FILE: &str = ".toolfit/active";
/// The advisory lock that serializes writes to one source directory.
pub const WRITE_LOCK_FILE: &str = ".toolfit/.lock";
/// Contains one numbered subdirectory for each write that overwrote a user's file.
pub const BACKUPS_DIR: &str = ".toolfit/backups";

/// The parent of the default build directories.
pub const BUILD_ROOT_DIR: &str = "build-toolfit";
/// Excludes [`STATE_DIR`] or [`BUILD_ROOT_DIR`] from version control, relative to that directory.
pub const GITIGNORE_FILE: &str = ".gitignore";
pub const USER_PRESETS_FILE: &str = "CMakeUserPresets.json";

/// The configuration that a team commits. The user's configuration directory has the same
/// subdirectories.
pub const TEAM_CONFIG_DIR: &str = ".config/toolfit";
pub const PRESETS_SUBDIR: &str = "presets";
pub const TARGETS_SUBDIR: &str = "targets";
pub const LESSONS_SUBDIR: &str = "lessons";
/// The saved search paths, relative to the user's configuration directory.
pub const SEARCH_PATHS_FILE: &str = "places.toml";

// Relative to a preset's directory.
pub const CACHE_FILE: &str = "cache.cmake";
pub const CHECK_FILE: &str = "check.cmake";
pub const HOOK_FILE: &str = "project.cmake";
pub const PROPERTY_SHEET_FILE: &str = "toolfit.props";
pub const LOG_FILE: &str = "build.log";
pub const CMD_ENVIRONMENT_FILE: &str = "env.cmd";
pub const SH_ENVIRONMENT_FILE: &str = "env.sh";
pub const PATCHES_SUBDIR: &str = "compat";

/// Records the selection in a build directory that the script does not configure itself. Relative
/// to the build directory.
pub const STAMP_FILE: &str = "toolfit-selection.txt";
/// The object files of build systems that do not run CMake, relative to the build directory.
pub const OBJECT_DIR: &str = "toolfit-obj";

/// CMake's cache, relative to the build directory.
pub const CMAKE_CACHE_FILE: &str = "CMakeCache.txt";
/// CMake's internal files, relative to the build directory.
pub const CMAKE_FILES_DIR: &str = "CMakeFiles";

/// Returns the directory of the files that are generated for `preset`.
pub fn get_preset_directory(preset: &PresetName) -> String {
    format!("{STATE_DIR}/{preset}")
}

/// Returns the path of `file_name` in the directory of `preset`.
pub fn get_preset_file_path(preset: &PresetName, file_name: &str) -> String {
    format!("{STATE_DIR}/{preset}/{file_name}")
}

pub fn get_lockfile_path(preset: &PresetName) -> String {
    get_preset_file_path(preset, "selection.toml")
}

/// Returns the build directory of `preset` when `build_dir` is not set.
pub fn get_default_build_dir(preset: &PresetName) -> String {
    format!("{BUILD_ROOT_DIR}/{preset}")
}

pub fn get_script_name(os: Os) -> &'static str {
    if os == Os::Windows { "build_win.cmd" } else { "build_unix.sh" }
}

/// Returns the name of the entries for `preset` in [`USER_PRESETS_FILE`].
pub fn format_cmake_preset_name(preset: &PresetName) -> String {
    format!("toolfit-{preset}")
}
