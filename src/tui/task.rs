//! Detection, verification and builds, which run on a background thread to avoid blocking the UI.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::component::Install;
use crate::machine::Machine;
use crate::model::{Finding, Verdict};
use crate::ops::{
    CommandError, DetectedSession, PresetEntry, detect_installs, list_presets, run_build,
    verify_selection,
};
use crate::render::{
    StyledLine, TextStyle, render_build_progress, render_build_result, render_check_report,
    render_probe_result,
};
use crate::runner::{BuildStatus, ScriptEvent};
use crate::session::{Session, SessionOptions};

/// A task blocks once this many of its events are waiting for the UI.
pub const EVENT_QUEUE_CAPACITY: usize = 1024;

pub enum BackgroundTask {
    Detect {
        session: Session,
        /// If set, the presets for these options are listed too.
        preset_list_options: Option<SessionOptions>,
    },
    Verify(DetectedSession),
    Build {
        detected_session: DetectedSession,
        cancel_flag: Arc<AtomicBool>,
    },
}

pub enum TaskEvent {
    /// Sent while detection is running.
    InstallFound {
        label: String,
        path: String,
    },
    DetectionFinished {
        installs: Box<Machine>,
        presets: Vec<PresetEntry>,
    },
    LogLine(StyledLine),
    Progress(StyledLine),
    Finished(Box<TaskResult>),
}

/// The result of a build or a verification.
pub struct TaskResult {
    pub status: BuildStatus,
    pub lines: Vec<StyledLine>,
    pub findings: Vec<Finding>,
}

impl TaskEvent {
    /// Returns whether the task will send further events.
    pub fn is_intermediate(&self) -> bool {
        !matches!(self, Self::DetectionFinished { .. } | Self::Finished(_))
    }
}

impl BackgroundTask {
    pub fn run_to_completion(self, send_event: impl Fn(TaskEvent) + Clone + Send + Sync + 'static) {
        let result = match self {
            Self::Detect { session, preset_list_options } => {
                return run_detection_task(&session, preset_list_options, send_event);
            }
            Self::Verify(detected_session) => run_verify_task(&detected_session, &send_event),
            Self::Build { detected_session, cancel_flag } => {
                run_build_task(&detected_session, &cancel_flag, &send_event)
            }
        };
        send_event(TaskEvent::Finished(Box::new(result.unwrap_or_else(TaskResult::from_error))));
    }
}

impl TaskResult {
    fn from_error(error: CommandError) -> Self {
        let line = StyledLine::new(0, TextStyle::Error, "error: ")
            .with_span(TextStyle::Plain, error.to_string());
        Self { status: BuildStatus::Failed, lines: vec![line], findings: Vec::new() }
    }
}

fn run_detection_task(
    session: &Session,
    preset_list_options: Option<SessionOptions>,
    send_event: impl Fn(TaskEvent) + Clone + Send + Sync + 'static,
) {
    let send_install_event = send_event.clone();
    let on_install = Box::new(move |install: &dyn Install| {
        let path = install.get_path().map(ToString::to_string).unwrap_or_default();
        send_install_event(TaskEvent::InstallFound { label: install.format_label(), path });
    });
    let installs = detect_installs(session, Some(on_install)).machine;
    let mut presets = Vec::new();
    // Reopen the workspace, because the project or a target file may have been edited.
    if let Some(options) = preset_list_options
        && let Ok(workspace) = session.workspace.reopen_directory(&options)
        && let Ok(report) = list_presets(&workspace, &options, Some((session, &installs)))
    {
        presets = report.presets;
    }
    send_event(TaskEvent::DetectionFinished { installs: Box::new(installs), presets });
}

fn run_verify_task(
    detected_session: &DetectedSession,
    send_event: &(impl Fn(TaskEvent) + Sync),
) -> Result<TaskResult, CommandError> {
    let report = verify_selection(&detected_session.create_evaluation(), &|result| {
        for line in render_probe_result(result) {
            send_event(TaskEvent::LogLine(line));
        }
    })?;
    let has_failed = report.check_report.verdict == Verdict::Fail;
    Ok(TaskResult {
        status: if has_failed { BuildStatus::Failed } else { BuildStatus::Passed },
        lines: render_check_report(&report.check_report),
        findings: report.check_report.findings,
    })
}

fn run_build_task(
    detected_session: &DetectedSession,
    cancel_flag: &AtomicBool,
    send_event: &impl Fn(TaskEvent),
) -> Result<TaskResult, CommandError> {
    let evaluation = detected_session.create_evaluation();
    let result = run_build(&evaluation, cancel_flag, &mut |event| match event {
        ScriptEvent::Line(line) => {
            send_event(TaskEvent::LogLine(StyledLine::from_plain_text(0, line)))
        }
        ScriptEvent::Progress(progress) => {
            send_event(TaskEvent::Progress(render_build_progress(progress)))
        }
        ScriptEvent::Warning(_) => {}
    })?;
    Ok(TaskResult {
        status: result.status,
        lines: render_build_result(&result),
        findings: result.findings,
    })
}
