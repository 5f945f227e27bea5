//! Builds the machine that a session is solved for: the installs, and the project's requirements.

use std::sync::Arc;

use super::error::CommandError;
use super::evaluation::Evaluation;
use crate::base::HostPath;
use crate::detect::{DetectOptions, DetectionResult, InstallCallback, detect_with_callback};
use crate::machine::{Machine, ProjectInfo};
use crate::scan::inspect_source_tree;
use crate::session::{MachineSource, Session, Workspace};

#[derive(Clone)]
pub struct DetectedSession {
    pub session: Session,
    pub machine: Machine,
}

impl DetectedSession {
    /// Runs detection for `session`, or takes the machine from its machine file.
    pub fn from_session(session: Session) -> Self {
        let installs = detect_installs(&session, None).machine;
        Self::from_installs(session, installs)
    }

    /// Reuses `installs` from an earlier detection with the same search paths.
    fn from_installs(session: Session, installs: Machine) -> Self {
        Self { machine: add_project_info(&session, installs), session }
    }

    pub fn create_evaluation(&self) -> Evaluation<'_> {
        Evaluation::new(&self.session, &self.machine)
    }
}

/// The results of detection, keyed by its options.
#[derive(Default)]
pub struct DetectionCache(Vec<(DetectOptions, Machine)>);

impl DetectionCache {
    pub fn insert_installs(&mut self, session: &Session, installs: Machine) {
        self.0.push((session.build_detect_options(), installs));
    }

    /// Runs detection for `session`, unless the cache has a result for the same options.
    pub fn detect_session(&mut self, session: Session) -> DetectedSession {
        let options = session.build_detect_options();
        if let Some((_, installs)) = self.0.iter().find(|(key, _)| *key == options) {
            return DetectedSession::from_installs(session, installs.clone());
        }
        let installs = detect_installs(&session, None).machine;
        self.0.push((options, installs.clone()));
        DetectedSession::from_installs(session, installs)
    }
}

/// Finds the installs. This is the slow part of detection, and depends only on the search paths.
pub fn detect_installs(session: &Session, on_install: Option<InstallCallback>) -> DetectionResult {
    if let Some(machine) = session.machine_source.get_file_machine() {
        let machine = machine.clone();
        return DetectionResult { machine, searched_paths: Vec::new(), skipped_paths: Vec::new() };
    }
    let host = Arc::clone(&session.workspace.host);
    detect_with_callback(host, &session.build_detect_options(), on_install)
}

/// Adds the project's requirements to `installs`. They depend on the target and its options.
pub fn add_project_info(session: &Session, installs: Machine) -> Machine {
    let Session { workspace, machine_source, configuration } = session;
    let Workspace { host, source_dir, project, .. } = &**workspace;
    let mut machine = machine_source.get_file_machine().cloned().unwrap_or(installs);
    if let Some(project) = project {
        // Only a machine file can specify the location of the source tree on its machine.
        let path = if machine_source.is_detection() {
            project.path.clone()
        } else {
            machine.project_info.take().and_then(|project| project.path)
        };
        let project = machine.project_info.insert(ProjectInfo { path, ..project.clone() });
        let defines = &configuration.get_settings().defines;
        inspect_source_tree(host.as_ref(), source_dir, &configuration.target, defines, project);
    }
    if project.is_some() || configuration.get_overrides().target.is_some() {
        machine.project_info.get_or_insert_default().target =
            Some(configuration.target.name.clone());
    }
    if let Some(compiler) = configuration.get_locked_compiler()
        && let Some(path) = &compiler.path
        && machine.compilers.iter().flatten().all(|detected| detected.path != compiler.path)
        && path.starts_with(source_dir)
        && host.get_file_type(path).is_ok()
    {
        machine.compilers.get_or_insert_default().push(compiler.clone());
    }
    machine
}

/// Adds `path` to the search paths of `session` and of every later command.
pub fn save_search_path(session: &mut Session, path: &HostPath) -> Result<(), CommandError> {
    if let MachineSource::Detection { saved_search_paths } = &mut session.machine_source {
        saved_search_paths.push(path.clone());
    }
    Ok(session.workspace.storage.save_search_path(path)?)
}
