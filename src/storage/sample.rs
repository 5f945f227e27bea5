//! Extracts the embedded sample project.

use super::error::WriteError;
use super::files::iter_directory;
use super::transaction::replace_files;
use crate::base::{HostPath, InputError, list_assets};
use crate::host::Host;

/// Extracts the sample into `directory`, which must be missing, be empty, or contain the sample.
pub fn extract_sample_project(host: &dyn Host, directory: &HostPath) -> Result<(), WriteError> {
    if !host.is_local() {
        return Err(WriteError::NotLocal);
    }
    let path = directory.as_native_path();
    let files = list_assets("sample");
    if files.iter().all(|file| path.join(file.file_name).is_file()) {
        return Ok(());
    }
    if iter_directory(path).next().is_some() {
        let message = "the directory is not empty. Choose a new directory for the sample";
        return Err(InputError::new(directory, message).into());
    }
    replace_files(path, files.iter().map(|file| (file.file_name, file.text)))
}
