//! A source directory, and everything about it that is independent of the preset.

use std::sync::Arc;

use super::options::SessionOptions;
use crate::base::{HostPath, InputError, Os};
use crate::host::{FileType, Host, ReplayHost};
use crate::machine::ProjectInfo;
use crate::scan::{matches_source_tree, read_project_info};
use crate::storage::{Storage, UserConfig};
use crate::target::{Target, TargetRegistry};

pub struct Workspace {
    pub host: Arc<dyn Host>,
    pub source_dir: HostPath,
    /// `None` if `source_dir` contains no project.
    pub project: Option<ProjectInfo>,
    pub targets: TargetRegistry,
    pub storage: Storage,
    user_config: UserConfig,
}

impl Workspace {
    /// Opens the source directory of `options` on `host`.
    pub fn open_directory(
        host: Arc<dyn Host>,
        user_config: UserConfig,
        options: &SessionOptions,
    ) -> Result<Arc<Self>, InputError> {
        let source_dir = resolve_source_dir(host.as_ref(), options)?;
        let storage = Storage::new(host.as_ref(), &source_dir, &user_config);
        let targets = storage.load_targets()?;
        let project = read_project_info(host.as_ref(), &source_dir, &targets)?;
        Ok(Arc::new(Self { host, source_dir, project, targets, storage, user_config }))
    }

    /// Opens the source directory of `options` with the same host and user configuration.
    pub fn reopen_directory(&self, options: &SessionOptions) -> Result<Arc<Self>, InputError> {
        Self::open_directory(Arc::clone(&self.host), self.user_config.clone(), options)
    }

    /// Creates a workspace that has no files and cannot be written.
    pub(super) fn create_simulated(os: Os, source_dir: HostPath) -> Arc<Self> {
        Arc::new(Self {
            host: Arc::new(ReplayHost::new(os)),
            source_dir,
            project: None,
            targets: TargetRegistry::get_built_in_targets().clone(),
            storage: Storage::default(),
            user_config: UserConfig::default(),
        })
    }

    /// Returns whether the project was identified as `target`, or has all of its markers.
    pub fn matches_target(&self, target: &Target) -> bool {
        self.project.as_ref().is_some_and(|project| {
            project.target.as_ref() == Some(&target.name)
                || matches_source_tree(target, self.host.as_ref(), &self.source_dir, project)
        })
    }

    pub fn get_current_dir(&self) -> HostPath {
        self.host.get_current_dir().unwrap_or_else(|| self.source_dir.clone())
    }

    /// Resolves a path that the user typed against the current directory.
    pub fn resolve_user_path(&self, text: &str) -> HostPath {
        expand_path(self.host.as_ref(), text, &self.get_current_dir())
    }

    /// Resolves a path in a preset against the source directory.
    pub fn resolve_preset_path(&self, text: &str) -> HostPath {
        expand_path(self.host.as_ref(), text, &self.source_dir)
    }

    /// Returns whether `directory` is the source directory or one of its ancestors, with either
    /// path separator and after resolving symbolic links.
    pub(super) fn is_inside_directory(&self, directory: &HostPath) -> bool {
        let directory = if directory.is_absolute() {
            directory.to_absolute(&self.source_dir)
        } else {
            HostPath::new(&directory.as_str().replace('\\', "/")).to_absolute(&self.source_dir)
        };
        if self.source_dir.starts_with(&directory) {
            return true;
        }
        match (
            self.host.canonicalize_path(&self.source_dir),
            self.host.canonicalize_path(&directory),
        ) {
            (Ok(source_dir), Ok(directory)) => source_dir.starts_with(&directory),
            _ => false,
        }
    }
}

/// Returns the absolute source directory of `options`, which need not exist.
pub fn resolve_source_dir(
    host: &dyn Host,
    options: &SessionOptions,
) -> Result<HostPath, InputError> {
    let current_dir = host.get_current_dir().ok_or_else(|| {
        InputError::new("current directory", "it was deleted, or its path is not valid Unicode")
    })?;
    let source_dir = expand_path(host, options.source_dir.as_deref().unwrap_or("."), &current_dir);
    if host.get_file_type(&source_dir) == Ok(FileType::File) {
        let message =
            format!("{source_dir} is a file. Pass the directory that contains CMakeLists.txt");
        return Err(InputError::new("--source", message));
    }
    Ok(source_dir)
}

/// Resolves `text` against `base_dir`. Expands `~`, and strips the quotes that "Copy as path" in
/// Windows Explorer adds.
fn expand_path(host: &dyn Host, text: &str, base_dir: &HostPath) -> HostPath {
    let text = text.trim().trim_matches('"');
    if let Some(relative) = text.strip_prefix('~')
        && (relative.is_empty() || relative.starts_with(['/', '\\']))
        && let Some(home_dir) = host.get_home_dir()
    {
        return home_dir.join_path(relative).to_absolute(base_dir);
    }
    HostPath::new(text).to_absolute(base_dir)
}
