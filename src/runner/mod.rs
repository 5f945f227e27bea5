//! Runs a generated build script, reports its progress, and writes its output to a log file.

mod log;
mod progress;
mod script;

pub use self::progress::BuildProgress;
pub use self::script::{BuildResult, BuildStatus, RunError, ScriptEvent, run_build_script};
