//! The error type for invalid user input.

use std::fmt;

/// Invalid input, with its location: a file and line, or a command-line option.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {message}")]
pub struct InputError {
    pub location: String,
    pub message: String,
}

impl InputError {
    pub fn new(location: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self { location: location.to_string(), message: message.to_string() }
    }
}
