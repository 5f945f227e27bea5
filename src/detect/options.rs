//! The inputs of detection.

use std::time::Duration;

use crate::base::HostPath;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(6);

#[derive(Debug, Clone, PartialEq)]
pub struct DetectOptions {
    /// Its virtual environments are searched, but its programs are not run.
    pub source_directory: HostPath,
    /// Additional paths to search: an install root, a directory of install roots, or a file.
    pub search_paths: Vec<HostPath>,
    /// The paths that the user specified directly, as opposed to through a file. Programs under
    /// them may be run even if they are in `source_directory`.
    pub trusted_paths: Vec<HostPath>,
    /// The time limit for one job, such as scanning a directory or inspecting an install.
    pub timeout: Duration,
}

impl DetectOptions {
    pub fn new(source_directory: HostPath) -> Self {
        Self {
            source_directory,
            search_paths: Vec::new(),
            trusted_paths: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
        }
    }
}
