//! A command to run on a host, and its output.

use std::fmt;
use std::time::Duration;

use crate::base::HostPath;

#[derive(Debug, Clone, PartialEq)]
pub enum HostProgram {
    Path(HostPath),
    /// toolfit's own executable. Drivers are loaded in a child process, so that a broken driver
    /// cannot crash or block the parent.
    CurrentExe,
}

impl fmt::Display for HostProgram {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) => path.fmt(f),
            Self::CurrentExe => f.write_str("toolfit"),
        }
    }
}

#[derive(Debug, Clone)]
pub struct HostCommand {
    pub program: HostProgram,
    pub args: Vec<String>,
    /// `None` selects `/` or `%SystemRoot%`, so that no library is loaded from the current
    /// directory.
    pub working_directory: Option<HostPath>,
    pub timeout: Duration,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct CommandOutput {
    /// `None` if the process was terminated by a signal.
    pub exit_code: Option<i32>,
    /// Standard output and standard error, interleaved.
    pub text: String,
}

impl CommandOutput {
    pub fn is_success(&self) -> bool {
        self.exit_code == Some(0)
    }
}
