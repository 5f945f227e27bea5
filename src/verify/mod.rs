//! Verifies a selection by compiling, linking and running one probe program for each component, in
//! a temporary directory and in the environment of the build script.

mod commands;
mod findings;
mod outcome;
mod probe;
mod result;
mod script;

pub use self::findings::add_probe_failures;
pub use self::probe::{VerifyError, run_probes};
pub use self::result::{ProbeResult, ProbeStatus};
