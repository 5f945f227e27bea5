//! Decides which programs detection may run and which libraries it may load. The source directory
//! is untrusted, and so is anything that is reachable only through its files and symlinks.

use super::file_cache::FileCache;
use super::options::DetectOptions;
use crate::base::HostPath;
use crate::host::{FileType, Host};
use crate::layout::{STATE_DIR, TEAM_CONFIG_DIR};

/// The conventional names of a virtual environment in a source directory.
pub const VENV_NAMES: [&str; 4] = [".venv", "venv", "env", ".env"];

/// The directory in which vcpkg installs a project's dependencies in manifest mode.
pub const VCPKG_INSTALLED_DIR: &str = "vcpkg_installed";

const PROJECT_MARKERS: [&str; 7] = [
    "CMakeLists.txt",
    ".git",
    STATE_DIR,
    TEAM_CONFIG_DIR,
    "Makefile",
    "pyproject.toml",
    "setup.py",
];

/// All paths are canonical.
pub struct TrustPolicy {
    untrusted_roots: Vec<HostPath>,
    /// Files directly in the current directory are untrusted, because they may be downloads.
    current_dir: Option<HostPath>,
    /// The UNC search paths. These can come from a preset, which may be in the source directory.
    network_shares: Vec<HostPath>,
    trusted_paths: Vec<HostPath>,
}

impl TrustPolicy {
    pub fn new(host: &dyn Host, files: &FileCache, options: &DetectOptions) -> Self {
        let resolve_path = |path: &HostPath| files.canonicalize_path(path).ok();
        let home_dir = host.get_home_dir().as_ref().and_then(resolve_path);
        let current_dir = host.get_current_dir().as_ref().and_then(resolve_path);
        let source_dir = resolve_path(&options.source_directory);

        // The home directory contains the user's installs, so it stays trusted even if it is a
        // project.
        let can_be_untrusted = |directory: &HostPath| {
            directory.get_parent().is_some()
                && !home_dir.as_ref().is_some_and(|home_dir| home_dir.starts_with(directory))
        };
        let untrusted_roots = source_dir
            .iter()
            .chain(&current_dir)
            .filter(|directory| can_be_untrusted(directory))
            .flat_map(|directory| find_untrusted_roots(files, directory))
            .filter(can_be_untrusted)
            .collect();

        // Trusting a directory that contains many projects does not extend to this project's files.
        let is_source_dir_ancestor = |path: &HostPath| {
            source_dir.as_ref().is_some_and(|source| source != path && source.starts_with(path))
        };
        let trusted_paths = options
            .trusted_paths
            .iter()
            .flat_map(|path| [files.canonicalize_path(path), files.canonicalize_parent(path)])
            .flatten()
            .filter(|path| !is_source_dir_ancestor(path))
            .collect();

        let network_shares = options.search_paths.iter().filter(|path| path.is_unc_path());
        Self {
            untrusted_roots,
            current_dir: current_dir.filter(|directory| !is_system_program_directory(directory)),
            network_shares: network_shares.filter_map(resolve_path).collect(),
            trusted_paths,
        }
    }

    /// Returns the reason that a file must not be run, if any. `entry` is its path with the last
    /// component unresolved. That is checked as well as `canonical_file`, because a symlink selects
    /// the program, and a library loads its dependencies from the directory of the symlink.
    pub fn get_denial_reason(
        &self,
        canonical_file: &HostPath,
        entry: Option<&HostPath>,
    ) -> Option<&'static str> {
        let is_under = |roots: &[HostPath]| {
            roots.iter().any(|root| {
                canonical_file.starts_with(root) || entry.is_some_and(|path| path.starts_with(root))
            })
        };
        if is_under(&self.trusted_paths) {
            None
        } else if is_under(&self.untrusted_roots) || canonical_file.get_parent() == self.current_dir
        {
            Some("it is in the source directory or the current directory")
        } else if is_under(&self.network_shares) {
            Some("it is on a network share that is specified only by a configuration file")
        } else {
            None
        }
    }
}

fn is_system_program_directory(directory: &HostPath) -> bool {
    ["/usr/bin", "/usr/local/bin"].contains(&directory.as_str())
        || directory.has_file_name("System32")
}

/// Returns the project in `directory`, its parent projects and its git repository. If `directory`
/// has no project file, only the subdirectories that detection searches are returned for it.
fn find_untrusted_roots(files: &FileCache, directory: &HostPath) -> Vec<HostPath> {
    let get_entry_type =
        |parent: &HostPath, name: &str| files.get_file_type(&parent.join_path(name)).ok();
    let mut roots = Vec::new();
    if PROJECT_MARKERS.iter().any(|marker| get_entry_type(directory, marker).is_some()) {
        roots.push(directory.clone());
    } else {
        for name in VENV_NAMES.into_iter().chain([VCPKG_INSTALLED_DIR]) {
            let subdirectory = directory.join_path(name);
            // A symlink such as `.venv` may point to another subdirectory.
            if let Ok(target) = files.canonicalize_path(&subdirectory)
                && target.starts_with(directory)
            {
                roots.push(target);
            }
            roots.push(subdirectory);
        }
    }
    roots.extend(
        directory
            .iter_ancestors()
            .skip(1)
            .take_while(|ancestor| get_entry_type(ancestor, "CMakeLists.txt").is_some()),
    );
    roots.extend(
        directory
            .iter_ancestors()
            .find(|ancestor| get_entry_type(ancestor, ".git") == Some(FileType::Directory)),
    );
    roots
}
