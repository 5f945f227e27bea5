//! `toolfit diagnose`.

use std::path::Path;

use super::detection::DetectedSession;
use super::open::open_session;
use crate::base::InputError;
use crate::diagnose::{Diagnosis, DiagnosisContext, diagnose_log};
use crate::session::SessionOptions;
use crate::storage::scan_input;

/// Diagnoses the log, cache or project file at `path`. With `options`, the fixes refer to the
/// installs of that session's machine.
pub fn diagnose_input(
    path: &Path,
    options: Option<&SessionOptions>,
) -> Result<Diagnosis, InputError> {
    let scan = scan_input(path)?;
    let Some(options) = options else {
        return Ok(diagnose_log(&scan, DiagnosisContext::UnknownMachine));
    };
    let detected = DetectedSession::from_session(open_session(options)?);
    Ok(diagnose_log(&scan, DiagnosisContext::LocalMachine(&detected.create_evaluation().problem)))
}
