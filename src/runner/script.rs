//! Runs the script as a child process and reads its output.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_with::skip_serializing_none;

use super::log::BuildLog;
use super::progress::BuildProgress;
use crate::base::{PresetName, decode_bytes, string_enum};
use crate::emit::WARNING_PREFIX;
use crate::host::BuildProcess;
use crate::layout::{LOG_FILE, get_preset_file_path, get_script_name};
use crate::model::{Finding, Problem};
use crate::storage::{Storage, WriteError};

/// A longer line is split.
const MAX_LINE_BYTES: u64 = 64 << 10;

/// The interval at which a script without output is checked for exit and cancellation.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    CreateLog(#[from] WriteError),
    #[error("failed to run `{script}`: {source}")]
    Io { script: String, source: io::Error },
}

string_enum! {
    pub enum BuildStatus: "build status" {
        Passed = "passed",
        Failed = "failed",
        Interrupted = "interrupted",
    }
}

pub enum ScriptEvent<'a> {
    /// A line of output.
    Line(&'a str),
    /// A warning from the script itself. It is also sent as a `Line`.
    Warning(&'a str),
    /// Sent after each line, and periodically while there is no output.
    Progress(&'a BuildProgress),
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
pub struct BuildResult {
    pub status: BuildStatus,
    /// The step that failed or was interrupted.
    #[serde(rename = "step")]
    pub failed_step: Option<String>,
    #[serde(rename = "seconds")]
    pub elapsed_seconds: f64,
    /// Relative to the source directory.
    #[serde(rename = "log")]
    pub log_path: String,
    /// After a success, the script's usage instructions. After a failure without a recognized error
    /// line, the last lines of the log.
    #[serde(rename = "output")]
    pub output_lines: Vec<String>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

/// Runs the build script of `preset` until it exits or `cancel_flag` is set. A failure is diagnosed
/// against `problem`, for which the script was generated.
pub fn run_build_script(
    storage: &Storage,
    preset: &PresetName,
    problem: &Problem,
    cancel_flag: &AtomicBool,
    on_event: &mut dyn FnMut(ScriptEvent),
) -> Result<BuildResult, RunError> {
    let script = get_preset_file_path(preset, get_script_name(problem.machine.os));
    let to_run_error = |source| RunError::Io { script: script.clone(), source };
    let log_path = get_preset_file_path(preset, LOG_FILE);
    let log_file = storage.create_log_file(&log_path)?;

    tracing::debug!(script, log_path, "starting build script");
    let (output, writer) = io::pipe().map_err(to_run_error)?;
    let mut monitor = ScriptMonitor::new();
    let process = BuildProcess::spawn_script(storage.require_source_dir()?, &script, writer)
        .map_err(to_run_error)?;
    let status = monitor
        .wait_for_exit(process, output, log_file, cancel_flag, on_event)
        .map_err(to_run_error)?;
    tracing::debug!(%status, "build script exited");
    Ok(monitor.into_result(status, problem, log_path))
}

/// The state that is accumulated from a script's output.
struct ScriptMonitor {
    start_time: Instant,
    log: BuildLog,
    progress: BuildProgress,
}

impl ScriptMonitor {
    fn new() -> Self {
        Self {
            start_time: Instant::now(),
            log: BuildLog::default(),
            progress: BuildProgress::default(),
        }
    }

    fn wait_for_exit(
        &mut self,
        mut process: BuildProcess,
        output: io::PipeReader,
        log_file: impl Write + Send + 'static,
        cancel_flag: &AtomicBool,
        on_event: &mut dyn FnMut(ScriptEvent),
    ) -> io::Result<BuildStatus> {
        let (sender, receiver) = mpsc::sync_channel(1024);
        let reader = thread::Builder::new().spawn(move || copy_lines(output, log_file, &sender))?;
        let status = loop {
            if cancel_flag.load(Ordering::Relaxed) {
                process.terminate_tree();
                break BuildStatus::Interrupted;
            }
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(line) => {
                    on_event(ScriptEvent::Line(&line));
                    if line.starts_with(WARNING_PREFIX) {
                        on_event(ScriptEvent::Warning(&line));
                    }
                    self.log.push_line(&line);
                    self.progress.update_from_line(&line, self.start_time.elapsed());
                }
                // A compiler server can keep the pipe open long after the script has exited.
                Err(RecvTimeoutError::Timeout) if !process.has_exited()? => {
                    self.progress.elapsed = self.start_time.elapsed();
                }
                Err(_) if process.wait_for_success()? => break BuildStatus::Passed,
                Err(_) => break BuildStatus::Failed,
            }
            on_event(ScriptEvent::Progress(&self.progress));
        };
        if reader.is_finished() {
            reader.join().unwrap_or(Ok(()))?;
        }
        Ok(status)
    }

    fn into_result(self, status: BuildStatus, problem: &Problem, log_path: String) -> BuildResult {
        let step_name = self.progress.step_name;
        let has_failed_step = status != BuildStatus::Passed && !step_name.is_empty();
        let mut result = BuildResult {
            status,
            failed_step: has_failed_step.then_some(step_name),
            elapsed_seconds: (self.start_time.elapsed().as_secs_f64() * 10.0).round() / 10.0,
            log_path,
            output_lines: Vec::new(),
            findings: Vec::new(),
        };
        match status {
            BuildStatus::Passed => result.output_lines = self.log.into_success_output(),
            BuildStatus::Failed => {
                let failure = self.log.diagnose_failure(problem, &result.log_path);
                result.output_lines = failure.tail_lines;
                result.findings = failure.findings;
            }
            BuildStatus::Interrupted => {}
        }
        result
    }
}

/// Copies `output` to `log_file` and, line by line, to `sender`. An error in writing `log_file` is
/// returned at the end, so that it does not stop the build.
fn copy_lines(
    output: impl Read,
    mut log_file: impl Write,
    sender: &SyncSender<String>,
) -> io::Result<()> {
    let mut reader = BufReader::new(output);
    let mut line = Vec::new();
    let mut write_result = Ok(());
    while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        write_result = write_result.and_then(|()| log_file.write_all(&line));
        sender.send(decode_bytes(&line).trim_end().to_owned()).ok();
        line.clear();
    }
    write_result
}
