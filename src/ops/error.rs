//! The error type of every use case.

use std::io;

use crate::base::{InputError, PresetName};
use crate::emit::UnrepresentableValue;
use crate::runner::RunError;
use crate::storage::WriteError;
use crate::verify::VerifyError;

/// An error that prevents a command from completing. A failed check is a finding, not an error.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Input(#[from] InputError),
    /// Saving would overwrite this preset, and the user has not confirmed that.
    #[error("preset {0} already exists. To overwrite its settings, pass --force")]
    PresetExists(PresetName),
    #[error(transparent)]
    UnrepresentableValue(#[from] UnrepresentableValue),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Verify(#[from] VerifyError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("failed to serialize a TOML file: {0}")]
    Serialize(#[from] toml::ser::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}
