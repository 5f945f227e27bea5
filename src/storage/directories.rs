//! The directories in which toolfit stores files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::documents::read_document_if_exists;
use super::error::WriteError;
use super::files::{read_regular_file, reject_symlinks_below};
use crate::base::{HostPath, InputError, TextDocument};
use crate::host::Host;
use crate::layout::TEAM_CONFIG_DIR;

/// The location of the user's presets, targets, lessons and saved search paths.
#[derive(Debug, Clone, Default)]
pub struct UserConfig {
    /// `None` if the user has no home directory.
    pub directory: Option<PathBuf>,
}

impl UserConfig {
    /// Uses `TOOLFIT_CONFIG_DIR` if it is set, and otherwise the platform's default directory.
    pub fn from_environment() -> Self {
        let directory = match std::env::var_os("TOOLFIT_CONFIG_DIR") {
            Some(directory) if !directory.is_empty() => Some(PathBuf::from(directory)),
            _ => directories::ProjectDirs::from("", "", "toolfit")
                .map(|project_dirs| project_dirs.config_dir().to_owned()),
        };
        Self { directory: directory.and_then(|directory| std::path::absolute(directory).ok()) }
    }
}

/// toolfit's files in one source directory and in the user's configuration directory.
///
/// The storage of a simulated host has neither directory: every read finds no file, and every write
/// fails with [`WriteError::NotLocal`].
#[derive(Debug, Clone, Default)]
pub struct Storage {
    source_dir: Option<PathBuf>,
    config_dir: Option<PathBuf>,
}

impl Storage {
    /// Returns the storage for `source_dir` on `host`, which is empty unless `host` is local.
    pub fn new(host: &dyn Host, source_dir: &HostPath, user_config: &UserConfig) -> Self {
        if host.is_local() {
            Self::from_local_path(source_dir.as_native_path(), user_config)
        } else {
            Self::default()
        }
    }

    pub fn from_local_path(source_dir: &Path, user_config: &UserConfig) -> Self {
        Self { source_dir: Some(source_dir.to_owned()), config_dir: user_config.directory.clone() }
    }

    /// Returns the source directory for an operation that modifies it.
    pub fn require_source_dir(&self) -> Result<&Path, WriteError> {
        self.get_source_dir().ok_or(WriteError::NotLocal)
    }

    pub(super) fn get_source_dir(&self) -> Option<&Path> {
        self.source_dir.as_deref()
    }

    /// Resolves `relative` against the source directory.
    pub(super) fn get_source_path(&self, relative: &str) -> Option<PathBuf> {
        Some(self.source_dir.as_ref()?.join(relative))
    }

    /// Resolves `relative` against the team's configuration directory.
    pub(super) fn get_team_config_path(&self, relative: &str) -> Option<PathBuf> {
        Some(self.get_source_path(TEAM_CONFIG_DIR)?.join(relative))
    }

    /// Resolves `relative` against the user's configuration directory.
    pub(super) fn get_user_config_path(&self, relative: &str) -> Option<PathBuf> {
        Some(self.config_dir.as_ref()?.join(relative))
    }

    pub fn has_source_path(&self, relative: &str) -> bool {
        self.get_source_path(relative).is_some_and(|path| path.exists())
    }

    /// Reads a text file in the source directory. Returns `None` if it is not a regular file.
    pub fn read_source_document(&self, relative: &str) -> Result<Option<TextDocument>, InputError> {
        self.get_source_path(relative).map_or(Ok(None), read_document_if_exists)
    }

    /// Reads a file that is about to be overwritten or removed. Returns `None` if it is missing.
    pub(super) fn read_existing_file(&self, relative: &str) -> Result<Option<Vec<u8>>, WriteError> {
        let Some(source_dir) = self.get_source_dir() else { return Ok(None) };
        let path = source_dir.join(relative);
        reject_symlinks_below(source_dir, &path)?;
        match read_regular_file(&path) {
            Ok(contents) => Ok(Some(contents)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Creates or truncates a file in the source directory that is written incrementally.
    pub fn create_log_file(&self, relative: &str) -> Result<impl Write + use<>, WriteError> {
        let source_dir = self.require_source_dir()?;
        let path = source_dir.join(relative);
        reject_symlinks_below(source_dir, &path)?;
        Ok(fs_err::File::create(path)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::{RealHost, ReplayHost};

    #[test]
    fn simulated_host_cannot_read_or_write_local_files() {
        let directory = tempfile::tempdir().unwrap();
        fs_err::write(directory.path().join("file"), "local").unwrap();
        let source_dir = HostPath::from_native(directory.path()).unwrap();
        let user_config = UserConfig { directory: Some(directory.path().to_owned()) };
        assert!(Storage::new(&RealHost, &source_dir, &user_config).has_source_path("file"));

        let storage = Storage::new(&ReplayHost::new(RealHost.get_os()), &source_dir, &user_config);
        assert!(storage.read_source_document("file").unwrap().is_none());
        assert_eq!(storage.get_user_config_path("file"), None);
        assert!(matches!(storage.create_log_file("file"), Err(WriteError::NotLocal)));
    }
}
