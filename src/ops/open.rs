//! Opens a session, and creates the directories that a new user starts from.

use std::path::Path;
use std::sync::Arc;

use super::error::CommandError;
use crate::base::{HostPath, InputError, PresetName};
use crate::host::RealHost;
use crate::scan::read_project_info;
use crate::session::{Session, SessionOptions, Workspace, resolve_source_dir};
use crate::storage::{Storage, UserConfig, extract_sample_project, reject_symlink};

/// The output directory for an example machine, relative to the current directory.
pub const EXAMPLE_DIR: &str = "toolfit-example";

pub fn open_local_workspace(options: &SessionOptions) -> Result<Arc<Workspace>, InputError> {
    Workspace::open_directory(Arc::new(RealHost), UserConfig::from_environment(), options)
}

/// Opens a session on the machine that toolfit runs on.
pub fn open_session(options: &SessionOptions) -> Result<Session, InputError> {
    Session::from_options(open_local_workspace(options)?, options)
}

/// Unlike [`open_local_workspace`], succeeds even if the project or a target file is invalid.
pub fn open_local_storage(options: &SessionOptions) -> Result<Storage, InputError> {
    let source_dir = resolve_source_dir(&RealHost, options)?;
    Ok(Storage::new(&RealHost, &source_dir, &UserConfig::from_environment()))
}

/// Opens the storage of `source_dir`, for a command that needs no session.
pub fn open_storage_at(source_dir: &Path) -> Storage {
    Storage::from_local_path(source_dir, &UserConfig::from_environment())
}

/// Opens the first valid preset, for use when the active preset is invalid or was removed.
pub fn open_fallback_session(
    workspace: &Arc<Workspace>,
    options: &SessionOptions,
) -> Option<Session> {
    let names = workspace.storage.list_presets().into_iter().map(|status| status.name);
    [PresetName::default()].into_iter().chain(names).find_map(|name| {
        Session::from_options(Arc::clone(workspace), &options.with_only_preset(&name)).ok()
    })
}

pub fn has_active_preset(session: &Session) -> bool {
    session.workspace.storage.has_active_preset()
}

/// Fails unless `directory` contains a project.
pub fn require_project(workspace: &Workspace, directory: &HostPath) -> Result<(), InputError> {
    match read_project_info(workspace.host.as_ref(), directory, &workspace.targets)? {
        Some(_) => Ok(()),
        None => Err(InputError::new(directory, "no CMakeLists.txt was found")),
    }
}

/// Extracts the sample project into `directory`.
pub fn extract_sample(workspace: &Workspace, directory: &HostPath) -> Result<(), CommandError> {
    Ok(extract_sample_project(workspace.host.as_ref(), directory)?)
}

/// Returns the options for trying the example machine `name` in [`EXAMPLE_DIR`].
pub fn create_example_options(name: &str) -> Result<SessionOptions, CommandError> {
    reject_symlink(Path::new(EXAMPLE_DIR))?;
    Ok(SessionOptions {
        source_dir: Some(EXAMPLE_DIR.into()),
        machine_file: Some(name.into()),
        is_fresh: true,
        ..SessionOptions::default()
    })
}
