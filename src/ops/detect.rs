//! `toolfit detect`.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::detection::{add_project_info, detect_installs};
use super::error::CommandError;
use crate::base::HostPath;
use crate::host::{Host, RealHost, RecordingHost, ReplayHost};
use crate::machine::Machine;
use crate::session::{Session, SessionOptions, Workspace};
use crate::storage::{UserConfig, read_document, write_file};

pub struct DetectRequest<'a> {
    /// A host file to detect on instead of this machine.
    pub replay_file: Option<&'a Path>,
    /// The host file to record into.
    pub record_file: Option<&'a Path>,
    /// The machine file to save the result as.
    pub save_file: Option<&'a Path>,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct DetectReport {
    pub machine: Machine,
    /// The home directory on `machine`, if it is known.
    #[serde(skip)]
    pub home_dir: Option<HostPath>,
    #[serde(skip)]
    pub searched_paths: Vec<String>,
    #[serde(skip)]
    pub skipped_paths: Vec<String>,
}

pub fn detect_machine(
    options: &SessionOptions,
    request: &DetectRequest,
) -> Result<DetectReport, CommandError> {
    let host: Arc<dyn Host> = match request.replay_file {
        Some(file) => Arc::new(ReplayHost::from_document(&read_document(file)?)?),
        None => Arc::new(RealHost),
    };
    let report = match request.record_file {
        Some(file) => {
            let recorder = Arc::new(RecordingHost::new(host));
            let report = detect_on_host(recorder.clone(), options)?;
            write_file(file, &toml::to_string(&recorder.get_recording())?)?;
            report
        }
        None => detect_on_host(host, options)?,
    };
    if let Some(file) = request.save_file {
        write_file(file, &report.machine.to_shareable_toml(report.home_dir.as_ref())?)?;
    }
    Ok(report)
}

fn detect_on_host(
    host: Arc<dyn Host>,
    options: &SessionOptions,
) -> Result<DetectReport, CommandError> {
    let workspace =
        Workspace::open_directory(Arc::clone(&host), UserConfig::from_environment(), options)?;
    let session = Session::from_options(workspace, options)?;
    let result = detect_installs(&session, None);
    Ok(DetectReport {
        machine: add_project_info(&session, result.machine),
        home_dir: if session.machine_source.is_detection() { host.get_home_dir() } else { None },
        searched_paths: result.searched_paths,
        skipped_paths: result.skipped_paths,
    })
}
